"""One tab on the site, worked as a user would."""

import json
from pathlib import Path
from urllib.parse import urlencode


class Visit:
    def __init__(self, context, address):
        self.context, self.address = context, address
        self.requests, self.faults, self.links = [], [], 0
        context.on("request", lambda request: self.requests.append(request.url))
        self.page = context.new_page()
        self.page.set_default_timeout(180_000)
        self.page.on("pageerror", self.faults.append)
        self.page.on("dialog", lambda dialog: (self.faults.append(dialog), dialog.dismiss()))
        self.result = self.page.locator("section:not([hidden]) .result")

    def status(self):
        """Once there is one."""
        settled = self.result.and_(self.page.locator(":not([data-status=working])"))
        return settled.get_attribute("data-status")

    def _until_replaced(self, action):
        self.page.evaluate(
            "void (window.taken = new Promise(r => addEventListener('replaced', r, {once: true})))"
        )
        action()
        self.page.evaluate("taken.then(() => null)")

    def follow(self, **question):
        """A link, in this tab, so that Python need not start again."""
        self.links += 1  # the same address again would be no navigation
        fragment = urlencode(question | {"n": self.links})
        self._until_replaced(lambda: self.page.evaluate("own => location.hash = own", fragment))

    def ask(self, **question):
        self.follow(**question)
        return self.status()

    def open(self, field, name, data):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        self._until_replaced(lambda: self.page.set_input_files(field, file))
        return self.status()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def download(self, name):
        with self.page.expect_download() as started:
            self.button(name).click()
        return Path(started.value.path())

    def saved(self):
        return json.loads(self.download("JSON").read_bytes())

    def marks(self):
        rows = self.page.locator(".numbered .copy > div")
        classes = rows.evaluate_all("rows => rows.map(row => row.className)")
        return {line: status for line, status in enumerate(classes, 1) if status}
