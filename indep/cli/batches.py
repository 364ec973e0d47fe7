"""Many claims at once: reading them from a file, and showing how far the work has got."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from indep.api.arguments import numbered
from indep.api.readings import agreed, question_in
from indep.cli.running import read_input
from indep.formats.files import in_file
from indep.kernel.core.budget import Budget
from indep.kernel.core.model import Model
from indep.kernel.wellformed import check_question
from indep.text.elaborate.ambiguity import likeliest
from indep.text.elaborate.declarations import Declarations
from indep.text.elaborate.passes import Reading
from indep.text.names import printable
from indep.text.reading import Asked, QuestionText, located, with_hints

# A spreadsheet pads rows with separators, and quotes a cell that holds a comma. Neither can be
# part of a claim: none starts or ends with a separator, or is one quoted name.
_PADDING = ",; \r\t\u00a0\u200b\ufeff"
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


def read_claims(
    typed: list[str], file: str | None, model: Model, assumed: list[str], timeout: float | None
) -> list[tuple[str, str]]:
    """Each claim, with its place in the file or "". All are read before any is checked."""
    batch = [*((text, "") for text in typed), *([] if file is None else _lines(file))]
    for text, place in batch:
        asked = QuestionText(numbered(assumed, "assumption"), [(place, text)], Declarations(model))
        agreed(likeliest(asked.readings()), partial(_check_names, place), str)
    return batch


def _check_names(place: str, reading: Reading[Asked]) -> None:
    with located(place), with_hints(reading.setting):
        check_question(question_in(reading), Budget())


def _lines(file: str) -> list[tuple[str, str]]:
    name = "standard input" if file == "-" else printable(file)
    whole = read_input(file)
    lines = []
    for number, line in enumerate(whole.split("\n"), 1):
        text = line.strip(_PADDING)
        if cell := _QUOTED_CELL.fullmatch(text):
            text = cell[1].replace('""', '"')
        if text.strip() and not text.lstrip().startswith("#"):
            lines.append((text, f"{name}, line {number}"))
    if not lines:
        raise in_file(name, "it has no claims; write one a line, such as A _||_ B | C")
    return lines


@contextmanager
def progress(total: int, wanted: bool) -> Iterator[Callable[[str], None]]:
    """A function to call with each status. On a terminal it moves a bar and keeps a tally."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda status: None
        return
    from rich import progress as bars
    from rich.console import Console

    tally: Counter[str] = Counter()
    bar = bars.Progress(
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
        bars.TextColumn("{task.description}"),
        console=Console(stderr=True, soft_wrap=True),
        # Verdicts scroll above the bar, but never leave a pipe or a file for the terminal.
        redirect_stdout=sys.stdout.isatty(),
    )
    task = bar.add_task("", total=total)

    def advance(status: str) -> None:
        tally[status] += 1
        words = ", ".join(f"{count:,} {name}" for name, count in sorted(tally.items()))
        bar.update(task, advance=1, description=words)

    with bar:
        yield advance
