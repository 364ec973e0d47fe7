"""Proofread a whole document."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from indep.documents.parts import Directive, Document
from indep.documents.reading import read_document
from indep.kernel.core.budget import Budget
from indep.proofreading.claims import claims_in
from indep.proofreading.judging import SectionJudge
from indep.proofreading.report import DocumentReport

Progress = Callable[[int, int], None]  # it takes how many formulas are done, and of how many

_FEW_FORMULAS = 20  # these take no time worth showing


def proofread(
    source: str | os.PathLike[str], format: str | None = None, *, timeout: float | None = None
) -> DocumentReport:
    r"""Check each formula about probability in a LaTeX or Markdown text, or in a notebook.

    `source` is the text, or a `Path` to it. `format` is "latex", "markdown" or "notebook"; without
    it the suffix decides, or else the content. After `timeout` seconds, what is left is unknown.

    >>> report = proofread(r"So $p(a, b) = p(a) p(b \mid a)$, and $p(a \mid b) = p(b \mid a)$.")
    >>> [formula.status for formula in report.formulas]
    ['proved', 'refuted']
    """
    clock = Budget(timeout)
    document = read_document(source, format)
    with progress_bar() as progress:
        return report_on(document, clock, progress)


def report_on(document: Document, clock: Budget, progress: Progress) -> DocumentReport:
    sections = [list(claims_in(section)) for section in document.sections]
    total = sum(not isinstance(part, Directive) for section in sections for part in section)
    formulas = []
    for section in sections:
        judge = SectionJudge(clock)
        for part in section:
            if isinstance(part, Directive):
                judge.obey(part)
            else:
                formulas.append(judge.judge(part))
                progress(len(formulas), total)
    return DocumentReport(formulas, document.warnings)


@contextmanager
def progress_bar(label: str = "proofreading") -> Iterator[Progress]:
    """It is shown only on a terminal, and leaves no trace there."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, visible=False)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, visible=total > _FEW_FORMULAS
        )
