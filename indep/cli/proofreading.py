"""The command that proofreads documents."""

import json
from typing import Annotated

import typer

from indep.cli.exits import BAD_INPUT, PROVED, REFUTED
from indep.cli.outputs import check_output
from indep.cli.running import AsJson, Timeout, complain, read_input
from indep.formats.files import as_path, files_in, in_file, write_whole
from indep.kernel.core.errors import InputError


def proofread(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE", help="LaTeX, Markdown or notebooks; or folders of them."),
    ],
    show_all: Annotated[
        bool, typer.Option("--all", help="Print every formula, and not only the refuted.")
    ] = False,
    as_json: AsJson = False,
    html: Annotated[
        str | None, typer.Option(metavar="REPORT", help="Write a page of all the formulas.")
    ] = None,
    timeout: Timeout = None,
) -> int:
    """Find the slips in the probability of a paper or of lecture notes.

    The exit code is 1 if a formula is refuted, 2 if a file cannot be read, and otherwise 0.

    \b
    Examples:
      indep proofread notes.tex
      indep proofread lectures/*.md --html report.html
    """
    # Imported here, so that the other commands start without them.
    from indep.proofreading.formula import Formula, tally
    from indep.proofreading.report import DocumentReport
    from indep.proofreading.running import proofread as report_on

    if show_all and as_json:
        raise InputError("--all and --json both print every formula; choose one")
    files = [file for given in files for file in _documents(given)]
    if html is not None:
        check_output(html, "html", files)
    formulas: list[Formula] = []
    warnings: list[str] = []
    unread = 0
    for file in dict.fromkeys(files):
        try:
            report = report_on(read_input(file) if file == "-" else as_path(file), timeout=timeout)
        except InputError as error:
            complain(error)
            unread += 1
            continue
        for warning in report.warnings:
            complain(warning, "warning")
        warnings += report.warnings
        # A chapter may be named beside the file that inputs it.
        seen = {formula.file for formula in formulas}
        for formula in (formula for formula in report.formulas if formula.file not in seen):
            formulas.append(formula)
            if as_json:
                print(json.dumps(formula.to_dict()))
            elif show_all or formula.status == "refuted":
                print(formula, end="\n\n" if formula.status == "refuted" else "\n")
    if unread == len(set(files)):
        return BAD_INPUT
    if html is not None:
        write_whole(html, DocumentReport(formulas, warnings).to_html())
    if not as_json:
        print(tally(formulas))
    if unread:
        return BAD_INPUT
    return REFUTED if any(formula.status == "refuted" for formula in formulas) else PROVED


def _documents(given: str) -> list[str]:
    from indep.documents.reading import SUFFIXES

    path = as_path(given)
    if given == "-" or not path.is_dir():
        return [given]
    files = [str(file) for file in files_in(path) if file.suffix.lower() in SUFFIXES]
    if not files:
        raise in_file(given, "this folder has no LaTeX, Markdown or notebook file")
    return files
