"""What all commands share: options, output and exit codes."""

import json
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from itertools import chain, repeat
from typing import Annotated, ParamSpec

import typer

import indep
from indep.api.verdict import Verdict
from indep.cli.exits import (
    BAD_INPUT,
    INTERRUPTED,
    PIPE_CLOSED,
    PROVED,
    REFUTED,
    UNKNOWN,
    Finished,
    report_fault,
)
from indep.formats.files import decode, read_text
from indep.kernel.core.errors import InputError, LimitError
from indep.text.names import printable

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON that `indep verify` rechecks.")]
Gaussian = Annotated[
    bool, typer.Option("--gaussian", help="Ask about Gaussians, or linear models on the graph.")
]
AsProof = Annotated[bool, typer.Option("--proof", help="Print what is proved as a proof file.")]
Latex = Annotated[bool, typer.Option("--latex", help="Print LaTeX, which needs only amsmath.")]
Positive = Annotated[bool, typer.Option("--positive", help="Only distributions with no zero.")]
Timeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Answer unknown after this long.")
]

Arguments = ParamSpec("Arguments")


def exit_code(statuses: Iterable[str]) -> int:
    """The code of the worst of several answers."""
    distinct = set(statuses)
    if distinct & {"refuted", "invalid"}:
        return REFUTED
    return UNKNOWN if "unknown" in distinct else PROVED


def read_input(file: str) -> str:
    """The text of a file, or for "-" of standard input, which is decoded as a file is."""
    return decode(sys.stdin.buffer.read(), "standard input") if file == "-" else read_text(file)


def complain(message: object, label: str = "error") -> None:
    with suppress(OSError):
        print(f"{label}:", "\n".join(map(printable, str(message).split("\n"))), file=sys.stderr)


def writer(as_json: bool, as_proof: bool, latex: bool) -> Callable[[Verdict], None]:
    """A function that prints verdicts in the chosen form: JSON one a line, others set apart."""
    if [as_json, as_proof, latex].count(True) > 1:
        raise InputError("--json, --proof and --latex all print to standard output; choose one")
    gaps = chain([""], repeat("" if as_json else "\n"))

    def write(verdict: Verdict) -> None:
        if as_json:
            text = json.dumps(verdict.to_dict())
        elif as_proof and verdict.status == "proved":
            text = indep.write_proof(verdict).rstrip()
        else:
            text = verdict.to_latex() if latex else str(verdict)
        print(next(gaps) + text)

    return write


def guarded(command: Callable[Arguments, int]) -> Callable[Arguments, None]:
    """Turn a command's result, or whatever it raises, into an exit code. A crash is never 1."""

    @wraps(command)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        try:
            code = command(*arguments, **options)
            sys.stdout.flush()
        except InputError as error:
            complain(error)
            code = BAD_INPUT
        except LimitError as limit:
            complain(f"stopped at {limit}", "unknown")
            code = UNKNOWN
        except KeyboardInterrupt:
            complain("interrupted", "unknown")
            code = INTERRUPTED
        except OSError as error:  # files raise InputError, so this is the standard output
            if isinstance(error, BrokenPipeError):
                code = PIPE_CLOSED
            else:
                complain(f"cannot write the answer: {error.strerror}")
                code = BAD_INPUT
        except Exception:
            code = report_fault()
        raise Finished(code)

    return run
