"""Candidate relations between marginals: from the premises, and from an oracle for the rest."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice, product
from typing import Any, NamedTuple

from indep.kernel.calculus.relations import Relation, is_product, relation
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import SURE, Atom
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    Claim,
    Equation,
    Event,
    Independence,
    Primed,
    event_of,
    free_names,
)
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.search.calculus.vectors import Vector, size_then_text, subtract

# Proves a statement from the question's model and premises, or gives None.
Prover = Callable[[Independence], Rule | None]

_MOST_EVENTS_TO_ENUMERATE = 7
_MOST_VALUATIONS = 16


class Candidate(NamedTuple):
    """What a fact says of the marginals at some events."""

    fact: Claim  # a premise, or a statement that the oracle proved
    at: tuple[Atom, ...]
    relation: Relation


def ordered(atom: Atom) -> list[tuple[str, Any]]:
    return sorted(atom, key=repr)


def _valuations(atom: Atom) -> Iterator[Atom]:
    """The largest parts of a set of events that give each variable one value."""
    options: dict[str, list[Any]] = {}
    for event in ordered(atom):
        options.setdefault(event[0], []).append(event)
    return map(frozenset, islice(product(*options.values()), _MOST_VALUATIONS))


class Relations:
    """The supply of candidates for one question. It remembers what the oracle has said."""

    def __init__(self, question: Question, oracle: Prover, budget: Budget) -> None:
        self.question, self.oracle, self.budget = question, oracle, budget
        self.lemmas: dict[Claim, tuple[Independence, Rule] | None] = {}

    def _candidate(self, fact: Claim, *at: Atom) -> Iterator[Candidate]:
        self.budget.spend(50 + sum(map(len, at)))
        try:
            yield Candidate(fact, at, relation(fact, at, self.budget))
        except CertificateError:
            return

    def from_premises(self, atoms: Sequence[Atom]) -> Iterator[Candidate]:
        """Each premise on all the events at hand, and within each of the given ones."""
        worlds = dict.fromkeys([*_valuations(SURE.union(*atoms)), *atoms[:_MOST_VALUATIONS]])
        for premise, world in product(self.question.premises, worlds):
            if isinstance(premise, Independence):
                x, y, z = (
                    frozenset(event for event in world if event[0] in part)
                    for part in (premise.x, premise.y, premise.z)
                )
                if x and y and len(z) == len(premise.z):
                    yield from self._candidate(premise, x, y, z.union(premise.context))
            elif isinstance(premise, Equation) and is_product(premise):
                free = set(free_names(premise))
                yield from self._candidate(premise, frozenset(e for e in world if e[0] in free))
        for premise in self.question.premises:
            if isinstance(premise, Equation) and is_product(premise):
                slots = list(map(event_of, free_names(premise)))
                if any(state for _, state in slots):
                    yield from self._with_primes(premise, slots, ordered(SURE.union(*atoms)))

    def _with_primes(
        self, premise: Equation, slots: list[Event], events: list[Any]
    ) -> Iterator[Candidate]:
        """The premise with each of its free states at each value that its variable has here."""
        options = [[e for e in events if e[0] == name] or [(name, None)] for name, _ in slots]
        levels = [state.primes if isinstance(state, Primed) else 0 for _, state in slots]
        for chosen in islice(product(*options), 8 * _MOST_VALUATIONS):
            pairs = list(zip(levels, chosen, strict=True))
            at = (
                frozenset(event for primes, event in pairs if primes == level)
                for level in range(max(levels) + 1)
            )
            yield from self._candidate(premise, *at)

    def ask(self, x: Atom, y: Atom, z: Atom) -> Iterator[Candidate]:
        """The relation of x _||_ y | z at these events, if the oracle proves that statement."""
        names = [tuple(sorted(name for name, _ in part)) for part in (x, y, z)]
        if not (x and y) or len({*names[0], *names[1], *names[2]}) < len(x) + len(y) + len(z):
            return
        statement = Independence(names[0], names[1], names[2])
        if statement not in self.lemmas:
            proof = self.oracle(statement)
            self.lemmas[statement] = None if proof is None else (statement, proof)
        if lemma := self.lemmas[statement]:
            proved, _ = lemma
            if proved.x != statement.x:  # it was first asked as its mirror image
                x, y = y, x
            yield from self._candidate(proved, x, y, z)

    def by_peeling(self, vector: Vector) -> Iterator[Candidate]:
        """Variables that stand in just two marginals must be free of what those do not share."""
        rest = dict(vector)
        refused = set()
        while True:
            self.budget.spend(sum(map(len, rest)) // 2)
            holders: dict[Any, list[Atom]] = {}
            for atom in rest:
                for event in atom:
                    holders.setdefault(event, []).append(atom)
            groups: dict[tuple[Atom, ...], set[Any]] = {}
            for event, pair in holders.items():
                if (
                    len(pair) == 2
                    and rest[pair[0]] == -rest[pair[1]]
                    and tuple(pair) not in refused
                ):
                    groups.setdefault(tuple(pair), set()).add(event)
            if not groups:
                return
            two = min(groups, key=lambda pair: min(map(repr, groups[pair])))
            peeled = frozenset(groups[two])
            shared = two[0] & two[1]
            larger = [atom for atom in two if atom != shared]
            candidates = [
                candidate
                for atom in larger
                for candidate in self.ask(peeled, atom - shared, shared - peeled)
            ]
            if len(candidates) < len(larger):
                refused.add(two)
                continue
            yield from candidates
            for atom, candidate in zip(larger, candidates, strict=True):
                subtract(rest, Fraction(rest[atom]), candidate.relation.powers)

    def elementary(self, atoms: Sequence[Atom]) -> Iterator[Candidate]:
        """Every statement about two variables that holds among a few events."""
        whole = SURE.union(*atoms)
        worlds = [w for w in _valuations(whole) if len(w) <= _MOST_EVENTS_TO_ENUMERATE]
        worlds = worlds or sorted(
            (a for a in atoms if len(a) <= _MOST_EVENTS_TO_ENUMERATE), key=size_then_text
        )
        for world in worlds:
            events = ordered(world)
            for size in range(len(events) - 1):
                for x, y in combinations(events, 2):
                    for z in combinations([e for e in events if e not in (x, y)], size):
                        self.budget.spend(10)
                        yield from self.ask(frozenset([x]), frozenset([y]), frozenset(z))
