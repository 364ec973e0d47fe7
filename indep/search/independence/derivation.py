"""Proofs under construction, and how they are written as certificates."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, replace

from indep.kernel.core.language import Names
from indep.kernel.core.logic import Lemma, Lemmas, Premise
from indep.kernel.core.rule import Rule
from indep.kernel.independence.axioms import Axiom, Axioms
from indep.search.independence.triples import Frame, Triple, Variables, dominates, ordered, readings


@dataclass(frozen=True)
class Spelling:
    """The names that a step's letters stand for, and those given throughout."""

    spell: Callable[[int], Iterable[str]]
    taken: Container[str]  # the names that a copy must avoid
    common: Names = ()

    def names(self, letters: int) -> Names:
        return tuple(self.spell(letters))

    def given(self, letters: int) -> Names:
        return self.names(letters) + self.common

    def statement(self, triple: Triple) -> tuple[Names, Names, Names]:
        return self.names(triple[0]), self.names(triple[1]), self.given(triple[2])

    def inside(self, frame: Frame) -> Spelling:
        common = self.given(frame.common)
        return Spelling(lambda letters: self.names(frame.lift(letters)), self.taken, common)


@dataclass(frozen=True)
class AxiomUse:
    """An axiom by its name, or any other argument with the function that writes it down."""

    claim: Triple
    uses: tuple[Triple, ...]
    rule: str | Callable[[Spelling], Rule]

    def lifted(self, frame: Frame) -> AxiomUse:
        claim, *uses = map(frame.lift_triple, (self.claim, *self.uses))
        rule = self.rule
        step = AxiomUse(claim, tuple(uses), rule)
        if isinstance(rule, str):
            return step
        return replace(step, rule=lambda spelling: rule(spelling.inside(frame)))


class Derivation:
    """Steps in order. The first way to reach a statement stands, so nothing is circular."""

    def __init__(self, premises: Iterable[Triple]) -> None:
        self.premises = dict.fromkeys(ordered(*premise) for premise in premises)
        self.steps: dict[Triple, AxiomUse] = {}

    def __contains__(self, triple: Triple) -> bool:
        return (key := ordered(*triple)) in self.premises or key in self.steps

    def add(self, step: AxiomUse) -> None:
        if step.claim not in self:
            self.steps[ordered(*step.claim)] = step

    def weaken(self, strong: Triple, weak: Triple) -> None:
        """Reach a statement from one that dominates it: drop variables, then give others."""
        x, y, z = weak
        current = next(r for r in readings(strong) if not (x & ~r[0] or y & ~r[1]))
        a, b, c = current
        for rule, following in (
            ("decomposition", (a, b & (y | z), c)),
            ("decomposition", (a & (x | z), b & (y | z), c)),
            ("weak_union", (a & (x | z), y, z & ~a)),
            ("weak_union", weak),
        ):
            self.add(AxiomUse(following, (current,), rule))
            current = following

    def contract(self, x: int, y: int, w: int, z: int, first: Triple, second: Triple) -> None:
        """x _||_ y, w | z, from statements that dominate x _||_ y | z and x _||_ w | z, y."""
        self._join("contraction", (x, y | w, z), {(x, y, z): first, (x, w, z | y): second})

    def intersect(self, x: int, y: int, w: int, z: int, first: Triple, second: Triple) -> None:
        """The same, when the first dominates only x _||_ y | z, w."""
        self._join("intersection", (x, y | w, z), {(x, y, z | w): first, (x, w, z | y): second})

    def _join(self, rule: str, claim: Triple, sources: Mapping[Triple, Triple]) -> None:
        for weak, strong in sources.items():
            self.weaken(strong, weak)
        self.add(AxiomUse(claim, tuple(sources), rule))

    def needed(self, goal: Triple, known: Container[Triple] = ()) -> list[AxiomUse]:
        """The steps that the goal rests on, in order, short of those that are known."""
        wanted, steps = {ordered(*goal)}, []
        for key, step in reversed(self.steps.items()):
            if key in wanted and key not in known:
                steps.append(step)
                wanted.update(ordered(*used) for used in step.uses)
        return steps[::-1]

    def leaves(self, goal: Triple) -> list[Triple]:
        """The premises that the goal rests on."""
        used = {ordered(*t) for step in self.needed(goal) for t in step.uses} | {ordered(*goal)}
        return [premise for premise in self.premises if premise in used]

    def lifted(self, goal: Triple, frame: Frame, premises: Iterable[Triple]) -> Derivation:
        """The same proof about the frame's sets, from premises that dominate its own."""
        outer = Derivation(premises)
        for leaf in map(frame.lift_triple, self.leaves(goal)):
            if leaf not in outer:
                outer.weaken(next(p for p in outer.premises if dominates(p, leaf)), leaf)
        for step in self.needed(goal):
            outer.add(step.lifted(frame))
        return outer


def write_steps(
    derivation: Derivation,
    goal: Triple,
    variables: Variables,
    numbers: Mapping[Triple, int],
    count: int,
) -> Rule:
    """The certificate, for a question with `count` premises that are numbered as given."""
    spelling = Spelling(variables.spell, variables.bit)
    steps = derivation.needed(goal) if goal[0] and goal[1] else []
    if not steps:
        return Premise()
    # A step that is no axiom is a lemma, and so is each statement that it uses.
    beyond_axioms = [step for step in steps if not isinstance(step.rule, str)]
    cited = {ordered(*triple) for step in beyond_axioms for triple in (step.claim, *step.uses)}
    cited.add(ordered(*goal))
    numbered = dict(numbers)
    lemmas: list[Lemma] = []
    for step in steps:
        key = ordered(*step.claim)
        if key not in cited:
            continue
        if isinstance(step.rule, str):
            run = derivation.needed(key, numbered)
            proof = _write_axioms(run, spelling, dict(numbered), count + len(lemmas))
        else:
            proof = step.rule(spelling)
        numbered[key] = count + len(lemmas)
        lemmas.append(Lemma(variables.decode(step.claim), proof))
    last = lemmas.pop().proof
    return Lemmas(tuple(lemmas), last) if lemmas else last


def _write_axioms(
    steps: list[AxiomUse], spelling: Spelling, numbered: dict[Triple, int], count: int
) -> Rule:
    written = []
    for number, step in enumerate(steps, count):
        cited = tuple(numbered[ordered(*used)] for used in step.uses)
        written.append(Axiom(str(step.rule), cited, spelling.statement(step.claim)))
        numbered[ordered(*step.claim)] = number
    return Axioms(tuple(written))
