"""An exercise, and a submission read under the exercise's own header lines."""

import re
from dataclasses import replace

from indep.checker.proof_state import MODEL, Task
from indep.checker.several import MOST_USES
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.kernel.core.schema import write
from indep.text.elaborate.ambiguity import likeliest, only_reading
from indep.text.graph_text import Graph, open_model, parse_graph
from indep.text.proof_files.citations import NAMED, read_allowed
from indep.text.proof_files.lines import QUOTED, LineError, Source, grouped, without_comment
from indep.text.proof_files.scripts import Loader, ProofText, Script, on_line
from indep.text.syntax.headers import is_definition

_COUNTEREXAMPLE = re.compile(
    r"^[ \t\ufeff]*counter[- ]?example[ \t:,;]*(?:#.*)?(?=\r?$)", re.IGNORECASE | re.MULTILINE
)
_LINE_END = re.compile(r"\r\n?|\n")
# A rule or a fence of Markdown, or a sentence with no number in it.
_NO_ROW = re.compile(r"[-|:+=` ]*|(?:[^\W\d]+,? ){2,}[^\W\d]+[.!]")
_STATES = ("binary", "states")


def _spelled(line: Source) -> tuple[str, str]:
    return line.keyword, "".join(line.body.split()).lstrip(":")


def _shape(model: Model) -> object:
    factors = {(frozenset(f.scope), model.directed and f.scope[-1]) for f in model.factors}
    return factors, model.hidden, dict(model.states)


def _size_of_step(lines: list[Source]) -> int | None:
    """The number on the `steps` line, if it is more than 1."""
    size = 1
    for place, line in enumerate(line for line in lines if line.keyword == "steps"):
        number = line.after_colon.strip()
        if place > 0:
            raise LineError(line.number, "an exercise has one `steps` line")
        if number not in map(str, range(1, MOST_USES + 1)):
            cause = f"`steps` takes a whole number from 1 to {MOST_USES}, as in `steps 3`"
            raise LineError(line.number, cause)
        size = int(number)
    return size if size > 1 else None


class Exercise:
    """Nothing but the exercise's own `model` line can make it open a file."""

    def __init__(
        self,
        text: str,
        load: Loader,
        clock: Budget | None = None,
    ) -> None:
        """It is read alone, and submissions are held to the first of its readings."""
        self.text, groups = text, grouped(text, "exercise")
        self._models: dict[str, Model] = {}  # by file name; submissions are read with these alone
        for line in (first for first, *_ in groups if first.keyword in ("have", "qed")):
            raise LineError(
                line.number, "an exercise has no steps; keep the answer in another file"
            )
        goals = [first for first, *_ in groups if first.keyword == "goal"]
        if len(goals) != 1:
            number = goals[1].number if goals else max(1, len(text.rstrip().split("\n")))
            raise LineError(number, "an exercise has one `goal` line, as in `goal X _||_ Y | Z`")
        self._lines, allowed = [first for first, *_ in groups], []
        self.first_line = self._lines[0].number  # a title and remarks may stand above it
        for line in (limits := [line for line in self._lines if line.keyword == "allow"]):
            with on_line(line.number):
                allowed += read_allowed(line.body)
        # Lines of the exercise that have no label are cited by no number of the submission's.
        self._groups = [
            [replace(line, label=f"#0.{line.number}") if line.label.startswith("#") else line]
            for line in self._lines
            if line.keyword not in ("allow", "steps")
        ]
        alone = ProofText(
            self._groups, lambda name: self._models.setdefault(name, load(name)), clock=clock
        )
        self.readings = likeliest(alone.readings())
        script = self.readings[0].content
        (goal,) = (entry.claim for entry in script.entries if not entry.label)
        self.script = replace(script, entries=[entry for entry in script.entries if entry.label])
        reasons = tuple(name for name in NAMED if name in allowed or not limits)
        self.task = Task(goal, reasons, _size_of_step(self._lines))

    def table_in(self, text: str, clock: Budget) -> str | None:
        """The table of an answer that is a counterexample, on the lines where it stands."""
        heading = _COUNTEREXAMPLE.search(text)
        if heading is None:
            return None
        before = grouped(text[: heading.start()], "submission")
        for line in (first for first, *_ in before if first.keyword == "have"):
            raise LineError(line.number, "an answer is a proof or a counterexample, and not both")
        self._joined(before, clock)
        above = len(_LINE_END.findall(text, 0, heading.end()))
        rows = (row[: len(without_comment(row))] for row in _LINE_END.split(text[heading.end() :]))
        return "\n" * above + "\n".join("" if _NO_ROW.fullmatch(row) else row for row in rows)

    def read(self, text: str, clock: Budget) -> Script:
        groups = grouped(text, "submission")
        script = self._joined(groups, clock)
        if all(first.keyword != "have" for first, *_ in groups):
            raise InputError(
                "the proof has no steps; write one claim on each line, "
                "or the word `counterexample` alone on a line and then a table"
            )
        return script

    def _joined(self, groups: list[list[Source]], clock: Budget) -> Script:
        added = [group for group in groups if not self._repeats(group[0], clock)]
        for line, *_ in added:
            if line.keyword not in ("have", "assume", "goal", "qed", *_STATES):
                raise _added(line)
            with on_line(line.number):
                if is_definition(line.body):
                    raise _added(replace(line, keyword="let"))
        granted = self.script.entries
        stated = [line for line, *_ in added if line.keyword in ("assume", "goal")]
        # An assumption is compared once it is read, so it goes by another label until then.
        known = {entry.label: entry.claim for entry in granted}
        renamed = [
            [replace(g[0], label=f"#again{g[0].number}"), *g[1:]]
            if g[0].keyword == "assume" and g[0].label in known
            else g
            for g in added
        ]
        joined = ProofText(
            [*self._groups, *renamed], self._models.__getitem__, len(self._groups), clock
        )
        script = only_reading(joined.readings(settled=self.readings[0].context)).content
        first, rest = script.entries[: len(granted) + 1], script.entries[len(granted) + 1 :]
        for line, entry in zip(stated, (e for e in rest if e.role == "assume"), strict=True):
            wanted = [known[line.label]] if line.label in known else list(known.values())
            if entry.claim not in ([self.task.goal] if line.keyword == "goal" else wanted):
                raise _added(line)
        same = [e.claim for e in first if e.label] == list(known.values())
        same = same and [e.claim for e in first if not e.label] == [self.task.goal]
        if not same or write(script.setting) != write(self.script.setting):
            for line in (g[0] for g in added if g[0].keyword in _STATES):
                raise _added(line)
            raise InputError(
                "its names change how the exercise is read; "
                "use the exercise's own, in their letter case"
            )
        kept = (e for e in script.entries if e.label and not e.label.startswith("#again"))
        return replace(script, entries=list(kept))

    def _repeats(self, line: Source, clock: Budget) -> bool:
        if line.keyword in ("have", "qed") or line.by is not None:
            return False
        if any(
            _spelled(given) == _spelled(line) and line.label in (given.label, f"#{line.number}")
            for given in self._lines
        ):
            return True
        body = line.after_colon
        if (
            line.keyword == MODEL
            and isinstance(self.script.model, Graph)
            and not QUOTED.fullmatch(body.strip())
        ):
            with on_line(line.number):
                return _shape(open_model(parse_graph(body, clock))) == _shape(
                    open_model(self.script.model)
                )
        return False


def _added(line: Source) -> LineError:
    what = {"assume": "adds or changes an assumption", "goal": "changes the goal"}
    cause = what.get(line.keyword, f"adds or changes a `{line.keyword}` line")
    return LineError(
        line.number, f"the submission {cause}; it may only repeat the exercise's header lines"
    )
