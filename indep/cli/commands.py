"""The commands, and the options that they share."""

import warnings
from collections.abc import Callable
from typing import Annotated

import typer

import indep
from indep.cli import computing, effects, grading, lean, page, proofreading, reasoning, with_models
from indep.cli.running import complain, guarded

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
_COMMANDS: list[Callable[..., int]] = [
    with_models.check,
    with_models.show,
    effects.identify,
    computing.prob,
    computing.convert,
    reasoning.implies,
    computing.closure,
    computing.construct,
    reasoning.proof,
    proofreading.proofread,
    grading.grade,
    reasoning.verify,
    lean.lean,
    page.page,
]
for command in _COMMANDS:
    app.command()(guarded(command))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"indep {indep.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Exact proofs and counterexamples for independence in graphical models.

    \b
    Examples:
      indep check "X -> Z <- Y" "X _||_ Y" "X _||_ Y | Z"
      indep show asia.bif
      indep implies "X _||_ Y, W" --then "X _||_ Y | W"
      indep proof homework/*.proof
      indep proofread notes.tex
      indep grade chain.exercise class/ --csv
      indep page site --serve

    \b
    Exit codes:
      0 proved or valid   1 refuted or invalid   2 bad input   3 unknown   4 a fault of ours
    """


def run() -> None:
    warnings.showwarning = lambda message, *_, **__: complain(message, "warning")
    app(prog_name="indep")
