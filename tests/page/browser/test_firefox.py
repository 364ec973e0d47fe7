"""A short visit in the Firefox that INDEP_FIREFOX names.

Playwright needs its own build of Firefox, or a newer one than Debian's. So this speaks Marionette,
which Firefox has built in: JSON over a local socket, each message after its length and a colon.
"""

import json
import socket
import subprocess
import time

import pytest

PATIENCE = 180  # seconds
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
RESULT = "section:not([hidden]) .result"


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self._receive()  # its greeting
        self.command("NewSession", timeouts={"implicit": 1000 * PATIENCE})

    def _receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))

    def command(self, name, /, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        *_, error, reply = self._receive()
        assert not error, error
        return reply and reply.get("value")

    def on(self, selector, name, /, **parameters):
        """It waits for the element to be there."""
        (element,) = self.command("FindElement", using="css selector", value=selector).values()
        return self.command(name, id=element, **parameters)

    def type(self, selector, text):
        self.on(selector, "ElementClear")
        self.on(selector, "ElementSendKeys", text=text)

    def status(self):
        settled = f"{RESULT}[data-status]:not([data-status=working])"
        return self.on(settled, "GetElementAttribute", name="data-status")


@pytest.fixture
def firefox(program, address, tmp_path):
    settings = (f'user_pref("{key}", {json.dumps(value)});' for key, value in PREFERENCES.items())
    (tmp_path / "user.js").write_text("\n".join(settings))
    command = [program("INDEP_FIREFOX"), "--headless", "--marionette", "--profile", tmp_path]
    port, deadline = tmp_path / "MarionetteActivePort", time.monotonic() + PATIENCE
    with subprocess.Popen(command) as process:
        try:
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < deadline, "it did not start"
                time.sleep(0.1)
            with socket.create_connection(
                ("127.0.0.1", int(port.read_text())), 2 * PATIENCE
            ) as link:
                yield Firefox(link.makefile("rwb"))
        finally:
            process.terminate()


def test_a_claim_a_proof_and_a_reload(firefox, address):
    firefox.command("Navigate", url=address)
    assert firefox.status() == "proved"
    firefox.type("#claim", "S _||_ R | W")
    assert firefox.status() == "refuted"
    assert "Counterexample" in firefox.on(RESULT, "GetElementText")
    firefox.on("#proof-tab", "ElementClick")
    firefox.type("#proof", "have a: X _||_ Y")
    assert firefox.status() == "invalid"
    assert firefox.on("#proof-view .copy > div", "GetElementAttribute", name="class") == "refuted"
    firefox.on("#proof-examples button", "ElementClick")
    firefox.command("Refresh")
    firefox.on("#undo:enabled", "ElementClick")
    assert firefox.on("#proof", "GetElementProperty", name="value") == "have a: X _||_ Y"
