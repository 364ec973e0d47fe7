"""One tab on the site, worked as a user would."""

import json
from pathlib import Path
from urllib.parse import urlencode

MARKUP = "<img src=x onerror=alert(1)></svg><script>alert(2)</script>"
# Each step keeps the searches busy for seconds.
LONG_PROOF = "binary A, B, C, D\nassume a: A _||_ B | C\nassume b: A _||_ D | B\n" + "".join(
    f"have s{n}: P(A=0 | D=0)^3 P(B=1 | C=0) <= P(A=0, B=1) + P(C=1 | D=0)^2 + {500 + n}/1000\n"
    for n in range(200)
)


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

    def go(self, **question):
        """The site, or a link into it, as a new page."""
        self.page.goto(f"{self.address}#{urlencode(question)}" if question else self.address)
        return self.started()

    def reload(self):
        self.page.reload()
        return self.started()

    def started(self):
        self.page.locator(".result[data-status]").first.wait_for(state="attached")
        return self

    def focused(self):
        return self.page.evaluate("(e => e.id || e.textContent)(document.activeElement)")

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
        self._until_replaced(lambda: self.page.evaluate("hash => location.hash = hash", fragment))

    def ask(self, **question):
        self.follow(**question)
        return self.status()

    def choose(self, field, name, data, others=()):
        files = [
            {"name": name, "mimeType": "application/octet-stream", "buffer": data}
            for name, data in [(name, data), *others]
        ]
        self._until_replaced(lambda: self.page.set_input_files(field, files))

    def open(self, field, name, data):
        self.choose(field, name, data)
        return self.status()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def download(self, name):
        with self.page.expect_download() as started:
            self.button(name).click()
        self.downloaded = started.value.suggested_filename
        return Path(started.value.path())

    def saved(self):
        return json.loads(self.download("JSON").read_bytes())

    def marks(self):
        rows = self.page.locator("section:not([hidden]) .numbered .copy > div")
        classes = rows.evaluate_all("rows => rows.map(row => row.className)")
        return {line: status for line, status in enumerate(classes, 1) if status}
