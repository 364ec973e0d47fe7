"""The command that writes the static site."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from indep.cli.exits import PROVED
from indep.kernel.core.errors import InputError
from indep.text.names import printable


def page(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="A new or empty one, or an earlier site.")
    ],
    exercises: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[EXERCISE...]", help="Files, or folders of .exercise files."),
    ] = None,
    serve: Annotated[
        bool, typer.Option("--serve", help="Also serve it on localhost, until Ctrl-C.")
    ] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="For --serve; else 8000, or a free one.")
    ] = None,
) -> int:
    """Write a web page where anyone can check a claim or a proof.

    Any file server can host it, and it calls no other host. Its runtime comes from the registries
    that pip and npm are set up for, and is cached.

    \b
    Examples:
      indep page site --serve
      indep page site week1/*.exercise
    """
    from indep.page.contents import contents
    from indep.page.exercises import read_exercises
    from indep.page.fetching import fetch
    from indep.page.runtime import PINS
    from indep.page.serving import server_for
    from indep.page.writing import our_files, write_site

    if port is not None and not serve:
        raise InputError("--port says where to serve; add --serve")
    our_files(folder)  # bad input is refused before anything is fetched
    built_in = read_exercises(exercises or [])
    files = contents(fetch(PINS, lambda news: print(news, file=sys.stderr)), built_in)
    write_site(folder, files)
    print(f"wrote {printable(str(folder))}: {sum(map(len, files.values())) / 1e6:.0f} MB")
    if not serve:
        print("Put it on any file server, or add --serve to try it here.")
        return PROVED
    with server_for(folder, port) as server, suppress(KeyboardInterrupt):
        print(f"serving http://127.0.0.1:{server.server_port}/ until Ctrl-C", flush=True)
        server.serve_forever()
    return PROVED
