"""Variables, states and claims as Lean spells them. A user's text stays a name or a comment."""

import re
from collections import defaultdict
from collections.abc import Iterable

from indep.kernel.core.language import And, Claim, Independence, Not, Or
from indep.kernel.core.question import Question
from indep.lean.refusals import conditionals_of
from indep.text.names import printable, quote

_BARE = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_ESCAPES = {ord(sign): f"\\u{ord(sign):04x}" for sign in "«»\\="}


def comment(text: str) -> str:
    """Only a line end closes this kind of comment, and `printable` leaves none."""
    return f"-- {printable(text)}"


def listed(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def _escaped(text: str) -> str:
    """Fit to stand between « and ». Different texts stay different."""
    return printable(text.translate(_ESCAPES))


class Names:
    """The numbers of a question's variables and states. In a network, parents come first."""

    def __init__(self, question: Question) -> None:
        model, self.declared = question.model, question.setting.declared
        if model is not None:
            variables = list(model.depths if model.directed else model.states)
        else:
            variables = sorted({*dict(question.events), *self.declared})
        self.variables = tuple(variables)
        self.parents = model.parents if model is not None and model.directed else {}
        self._numbers = {name: number for number, name in enumerate(variables)}
        self.named_states: dict[str, list[str]] = defaultdict(list)
        for name, state in question.events:
            if isinstance(state, str):
                self.named_states[name].append(state)

    def number(self, name: str) -> int:
        """A proof or a counterexample may have further variables, which get the next numbers."""
        return self._numbers.setdefault(name, len(self._numbers))

    def states(self, name: str) -> tuple[str, ...]:
        """The first states of a variable: those that are declared, or else those named."""
        return self.declared.get(name) or tuple(self.named_states.get(name, ()))

    def variable(self, name: str) -> str:
        if self.number(name) >= len(self.variables):
            return str(self.number(name))
        return f"V.{name}" if _BARE.fullmatch(name) else f"V.«{_escaped(name)}»"

    def group(self, names: Iterable[str]) -> str:
        return listed(map(self.variable, names))

    def in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(names, key=self.number))

    def bits(self, names: Iterable[str]) -> str:
        """A set as one number."""
        return hex(sum(1 << self.number(name) for name in set(names)))

    def event(self, name: str, state: str) -> str:
        if state in self.named_states.get(name, ()):
            return f"«{_escaped(name)}={_escaped(state)}»"
        return self._pair(name, state)

    def _pair(self, name: str, state: str) -> str:
        return f"({self.variable(name)}, {self.states(name).index(state)})"

    def context(self, events: Iterable[tuple[str, str]]) -> str:
        return listed(self.event(name, state) for name, state in events)

    def definitions(self, with_states: Iterable[str]) -> list[str]:
        """A comment lists the states of some variables, in the order of their numbers."""
        remarks = {
            name: "  " + comment(f"states from 0 on: {', '.join(map(quote, self.states(name)))}")
            for name in with_states
        }
        variables = [
            f"def {self.variable(name)} : Nat := {self.number(name)}{remarks.get(name, '')}"
            for name in self.variables
        ]
        events = [
            f"def {self.event(name, state)} := {self._pair(name, state)}"
            for name, states in self.named_states.items()
            for state in states
        ]
        return variables + events

    def families(self, parents: dict[str, tuple[str, ...]]) -> list[str]:
        """Each variable with its parents, children first, and spelled as in the model's graph."""
        entries = []
        for name in reversed(self.in_order(parents)):
            in_graph = self.parents.get(name, ())
            above = in_graph if set(in_graph) == set(parents[name]) else parents[name]
            entries.append(f"({self.variable(name)}, {self.group(above)})")
        return entries

    def sets(self, statement: Independence) -> str:
        return " ".join(map(self.group, (statement.x, statement.y, statement.z)))

    def proposition(self, claim: Claim, distribution: str = "d") -> str:
        if isinstance(claim, Independence):
            if claim.context:
                return f"{distribution}.IndepIn {self.sets(claim)} {self.context(claim.context)}"
            return f"{distribution}.Indep {self.sets(claim)}"
        if isinstance(claim, Not):
            return f"¬{self.proposition(claim.denied, distribution)}"
        if isinstance(claim, And | Or):
            sign = " ∧ " if isinstance(claim, And) else " ∨ "
            return f"({sign.join(self.proposition(part, distribution) for part in claim.parts)})"
        return f"{distribution}.Factorizes {listed(self.families(conditionals_of(claim)))}"
