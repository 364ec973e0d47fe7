"""The `indep` command. It imports nothing slow until it can catch Ctrl-C."""

import gc
import io
import os
import sys

from indep.cli.exits import (
    BAD_INPUT,
    INTERRUPTED,
    PIPE_CLOSED,
    PROVED,
    REFUTED,
    Finished,
    report_fault,
)


def _prepare_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file or a pipe gets UTF-8, where Windows would use its code page. A terminal keeps
            # its encoding, which may not have every script.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def main() -> None:
    _prepare_streams()
    try:
        code = _run()
    except KeyboardInterrupt:
        code = INTERRUPTED
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # or Python would try again at exit, and change the code
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)


def _run() -> str | int | None:
    try:
        gc.disable()  # importing makes no garbage, and looking for some slows every start
        from indep.cli.commands import run

        gc.freeze()
        gc.enable()
        run()
    except SystemExit as ended:
        if isinstance(ended, Finished) or ended.code != REFUTED:
            return ended.code
        # typer ends with 1 on a closed pipe and on Ctrl-C, and 1 would read as refuted.
        return PIPE_CLOSED if isinstance(ended.__context__, OSError) else INTERRUPTED
    except OSError:  # the help or the usage could not be written
        return BAD_INPUT
    except Exception:
        return report_fault()
    return PROVED
