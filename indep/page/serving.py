"""A file server for one site, on this machine alone."""

import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from indep.kernel.core.errors import InputError

# A browser keeps work in progress by the address, so the same port is tried each time.
USUAL_PORT = 8000


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path: Any) -> str:
        """Windows may have been told that .js is plain text."""
        known_types = {".js": "text/javascript", ".txt": "text/plain; charset=utf-8"}
        return known_types.get(Path(path).suffix) or super().guess_type(path)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *arguments: Any) -> None:
        """Requests are not news."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # a browser asks for all the modules at once

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # as when a tab is closed
            super().handle_error(request, client_address)


def server_for(folder: Path, port: int | None = None) -> ThreadingHTTPServer:
    """With no port named, the usual one, or any that is free."""
    handler = partial(_Handler, directory=str(folder))
    try:
        return _Server(("127.0.0.1", USUAL_PORT if port is None else port), handler)
    except OSError as error:
        if port is None:
            return server_for(folder, 0)
        cause = f"cannot serve on port {port}: {error.strerror}"
        raise InputError(f"{cause}; choose another with --port") from None
