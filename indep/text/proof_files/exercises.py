"""An exercise, and a submission read under the exercise's own header lines."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from indep.checker.goals import exactly, value_in
from indep.checker.proof_state import MODEL, Task
from indep.checker.reasons import REASONS, is_its_equation, restates
from indep.checker.several import MOST_USES
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError
from indep.kernel.core.language import (
    Claim,
    Equation,
    Expression,
    Probability,
    conjuncts,
    events_in,
)
from indep.kernel.core.model import Model
from indep.kernel.core.question import Question
from indep.kernel.core.schema import write
from indep.text.elaborate.ambiguity import likeliest, only_reading
from indep.text.elaborate.passes import Reading
from indep.text.graph_text import Graph, open_model, parse_graph
from indep.text.names import quote
from indep.text.proof_files.citations import NAMED, read_allowed
from indep.text.proof_files.lines import QUOTED, LineError, Source, grouped
from indep.text.proof_files.scripts import Loader, ProofText, Script, on_line
from indep.text.syntax.headers import is_definition

_STATES = ("binary", "states")


class RejectedError(InputError):
    """A submission was read, and is wrong. After any other InputError, a person must mark it."""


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


def _understood_states(script: Script) -> list[str]:
    """The named states of a variable are all that it has, if their given probabilities come to 1.

    So are 0 and 1, if it names no other, and gives the probability of just one of them. Only the
    assumptions count, since a goal may be set to show that there could be a further state.
    """
    named: dict[str, dict[str, Fraction]] = {}  # with the probability of each, or 0
    assumed = (entry for entry in script.entries if entry.label)
    in_goal = {
        event for entry in script.entries if not entry.label for event in events_in(entry.claim)
    }
    for entry in assumed if script.setting.sizes is None else ():
        for part in conjuncts(entry.claim):
            term, number = value_in(part) or (None, None)
            for name, state in events_in(part):
                if isinstance(state, str) and not script.setting.declared.get(name):
                    is_given = term == Probability(((name, state),), ())
                    chances = named.setdefault(name, {})
                    chances[state] = (
                        _exactly(number) if is_given else chances.get(state, Fraction())
                    )
    return [
        f"{quote(name)}: {', '.join(map(quote, sorted(chances)))}"
        for name, chances in named.items()
        if len(chances) > 1 and (total := sum(chances.values()))
        if all(state in chances for of, state in in_goal if of == name and isinstance(state, str))
        if total == 1 or (chances.keys() == {"0", "1"} and not all(chances.values()))
    ]


def _exactly(number: Expression | None) -> Fraction:
    with suppress(CertificateError):  # it divides by zero
        return exactly(number or Fraction())
    return Fraction()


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

        def read_alone() -> list[Reading[Script]]:
            alone = ProofText(
                self._groups, lambda name: self._models.setdefault(name, load(name)), clock=clock
            )
            return likeliest(alone.readings())

        self.readings = read_alone()
        if understood := _understood_states(self.readings[0].content):
            self._groups += [[Source(goals[0].number, "states", "", s, None)] for s in understood]
            self.readings = read_alone()
        script = self.readings[0].content
        (goal,) = (entry.claim for entry in script.entries if not entry.label)
        self.script = replace(script, entries=[entry for entry in script.entries if entry.label])
        reasons = tuple(name for name in NAMED if name in allowed or not limits)
        self.task = Task(goal, reasons, _size_of_step(self._lines))

    @property
    def labels(self) -> list[str]:
        return [line.label for (line,) in self._groups if line.label]

    def is_goal_line(self, text: str) -> bool:
        """Whether it is the goal, as the exercise spells it."""
        return ("goal", "".join(text.split())) in map(_spelled, self._lines)

    def read(self, groups: list[list[Source]], clock: Budget) -> Script:
        """A submission's lines, after the exercise's assumptions."""
        added = [group for group in groups if not self._repeats(group[0], clock)]
        for line, *_ in added:
            if line.keyword not in ("have", "assume", "goal", "qed", *_STATES):
                raise _added(line)
            with on_line(line.number):
                if is_definition(line.body):
                    raise InputError("a submission has no abbreviations; write it out")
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
        restated = set()
        for line, entry in zip(stated, (e for e in rest if e.role == "assume"), strict=True):
            wanted = [known[line.label]] if line.label in known else list(known.values())
            if entry.claim in ([self.task.goal] if line.keyword == "goal" else wanted):
                continue
            if line.keyword == "goal" or not self._spells_out(entry.claim, wanted, clock):
                raise _added(line)
            restated.add(entry.label)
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
        entries = [replace(e, role="step") if e.label in restated else e for e in kept]
        return replace(script, entries=entries)

    def _spells_out(self, claim: Claim, granted: list[Claim], clock: Budget) -> bool:
        """Whether it is an assumption in another form, or the model's factorization."""
        setting, budget = self.script.setting, clock.renewed()
        if setting.sizes is not None or not isinstance(claim, Equation):
            return False
        return REASONS["factorization"].fits(Question(claim, (), setting), budget) or any(
            restates(claim, part, budget) or is_its_equation(part, claim, budget)
            for fact in granted
            for part in conjuncts(fact)
        )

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


def _added(line: Source) -> RejectedError:
    what = {"assume": "adds or changes an assumption", "goal": "changes the goal"}
    cause = what.get(line.keyword, f"adds or changes a `{line.keyword}` line")
    return RejectedError(
        f"line {line.number}: the submission {cause}; "
        "it may only repeat the exercise's header lines"
    )
