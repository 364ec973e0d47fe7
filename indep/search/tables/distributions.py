"""Candidate counterexamples with no model, for questions that hold equations.

An equation may fail only away from symmetry, so beside copies of one coin these are networks
with random tables, on graphs chosen to meet the premises.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, islice, permutations, product
from math import prod
from random import Random

from indep.graphs.separation import Separation
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Equation, Independence, events_in
from indep.kernel.core.model import Factor, Instance, Model
from indep.kernel.core.question import Question
from indep.kernel.core.wellformed import has_information
from indep.kernel.tables.instances import admit
from indep.kernel.tables.joint import Joint
from indep.search.calculus.deduction import Deduction, has_comparison
from indep.search.core.connectives import is_logical
from indep.search.core.scheduler import REFUTES, Cost, Finding, Job, Search, refuted
from indep.search.independence.catalogue import stored
from indep.search.independence.namings import instance_of
from indep.search.independence.triples import Frame, Variables, bits
from indep.search.independence.weights import WeightTable
from indep.search.instances.cells import failure
from indep.search.instances.fillings import random_table
from indep.search.instances.fitting import fitted
from indep.search.instances.stated import stated_numbers, with_numbers

_MOST_VARIABLES = 10
_MOST_COINS = 200
_MOST_LEADS, _MOST_FOR_EACH_LEAD = 3, 40
_MOST_OUTCOMES_IN_ONE_TABLE = 64


class Distributions:
    def __init__(self, job: Job) -> None:
        self.budget, self.rng, also = job.budget, Random(0), job.plan.also
        self.question = question = job.shared(Deduction).question  # with what its equations give
        self.named: dict[str, dict[str, None]] = {}
        for name, state in (*question.events, *(e for claim in also for e in events_in(claim))):
            self.named.setdefault(name, {}).update({state: None} if isinstance(state, str) else {})
        self.numbers = stated_numbers(question.premises)
        self.own = list(dict.fromkeys(name for name, _ in events_in(question.claim)))
        near = (p for p in question.premises if any(n in self.own for n, _ in events_in(p)))
        around = dict.fromkeys([*self.own, *(name for p in near for name, _ in events_in(p))])
        self.around = list(around | dict.fromkeys(self.named))[
            : max(_MOST_VARIABLES, len(self.own))
        ]

    def states(self, count: int) -> dict[str, tuple[str, ...]]:
        """The states that the question names, and beyond two one that it does not."""
        return {
            name: self.question.setting.states.get(name)
            or tuple(
                sorted(
                    islice(
                        own | dict.fromkeys(map(str, range(len(own) + count))),
                        max(count, len(own) + (count > 2)),
                    )
                )
            )
            for name, own in self.named.items()
        }

    def with_named_states(self, instance: Instance) -> Instance:
        missing = {n: own for n, own in self.states(2).items() if n not in instance.states}
        return replace(instance, states={**instance.states, **missing})

    def coins(self) -> Iterator[Instance]:
        """One coin for some variables; the others uniform, or constant."""
        states = self.states(2)
        sets = (c for size in range(len(self.around) + 1) for c in combinations(self.around, size))
        for chosen, constant in product(islice(sets, _MOST_COINS), (False, True)):
            self.budget.spend(10 * len(states))
            fixed = [name for name in self.around if constant and name not in chosen]
            rows = {
                (*(states[n][-side] for n in chosen), *(states[n][0] for n in fixed)): Fraction(
                    1 + side * constant
                )
                for side in (0, 1)
            }
            yield Instance(states, (Factor((*chosen, *fixed), rows),) if chosen or fixed else ())

    def stored(self) -> Iterator[Instance]:
        """The extreme distributions on four variables, with the others constant."""
        own_bits = list(bits((1 << len(self.around)) - 1))
        for table in stored(self.question.positive)[:40]:
            seen = set()
            for order in islice(permutations(bits(15 | sum(own_bits)), 4), 120):
                own = WeightTable.of(own_bits, table.lifted(Frame(order)).spread(own_bits))
                if (key := (own.scope, *own.rows.items())) not in seen:
                    seen.add(key)
                    yield instance_of([own], Variables([], self.around))

    def networks(self, count: int, densest: float = 1) -> Iterator[Instance]:
        for attempt in range(count):
            states = self.states(3 if attempt % 5 == 4 else 2)
            names = self.own if attempt % 4 == 0 else self.around
            style = (
                "full"
                if self.question.positive or attempt % 5 == 4
                else ("two", "two", "zeros")[attempt % 3]
            )
            scopes = self._graph(names, density=min(densest, 0.4 + attempt / 8))
            factors = [
                random_table(s, states.__getitem__, True, style, self.rng, self.budget)
                for s in scopes
            ]
            factors = [with_numbers(f, self.numbers, states.__getitem__) for f in factors]
            yield self._multiplied(Instance(states, tuple(factors)), names)

    def sparse(self, count: int) -> Iterator[Instance]:
        """A few outcomes at random, which meet some premises that no graph does."""
        for attempt in range(count if self.around else 0):
            states = self.states(2 + attempt % 4 // 3)
            self.budget.spend(10 * len(states))
            cells = (
                tuple(self.rng.choice(states[n]) for n in self.around)
                for _ in range(2 + attempt % 4)
            )
            rows = {cell: Fraction(self.rng.randint(1, 1 + attempt % 3)) for cell in cells}
            yield Instance(states, (Factor(tuple(self.around), rows),))

    def _graph(self, names: Sequence[str], density: float) -> list[tuple[str, ...]]:
        """The scopes of a random DAG that separates each independence among the premises."""
        order = self.rng.sample(names, len(names))
        parents: dict[str, tuple[str, ...]] = dict.fromkeys(order, ())
        # A variable with stated numbers has just the parents that they are conditioned on.
        stated = [number for number in self.numbers if number.name in parents]
        for number in stated:
            given = (name for name, _ in number.given if name in parents and name != number.name)
            parents[number.name] = tuple(dict.fromkeys([*parents[number.name], *given]))
        try:
            order = list(TopologicalSorter(parents).static_order())
        except CycleError:
            parents = dict.fromkeys(order, ())
        wanted = [
            [[name for name in part if name in parents] for part in (p.x, p.y, p.given)]
            for p in self.question.premises
            if isinstance(p, Independence)
        ]
        wanted = [parts for parts in wanted if parts[0] and parts[1]]
        pairs = [p for p in combinations(order, 2) if all(p[1] != n.name for n in stated)]
        for parent, child in self.rng.sample(
            pairs, min(round(len(pairs) * density), 4 * len(order))
        ):
            self.budget.spend(30 * (len(order) + len(wanted)))
            denser = parents | {child: (*parents[child], parent)}
            factors = tuple(Factor((*above, name)) for name, above in denser.items())
            graph = Separation(Model("bayes", dict.fromkeys(order), factors))
            if all(graph.separated(*parts) for parts in wanted):
                parents = denser
        return [(*above, name) for name, above in parents.items()]

    def _multiplied(self, instance: Instance, names: Sequence[str]) -> Instance:
        if (
            not names
            or prod(len(instance.states[name]) for name in names) > _MOST_OUTCOMES_IN_ONE_TABLE
        ):
            return instance
        table = Joint(instance.states, instance.factors, False, self.budget).weights(names, {})
        total = sum(table.rows.values()) or 1
        rows = {cell: Fraction(weight, total) for cell, weight in sorted(table.rows.items())}
        return replace(instance, factors=(Factor(table.scope, rows),))


def _from_leads(job: Job) -> Iterator[Instance]:
    """Distributions that fail an independence which the claim seems to need."""
    deduction = job.shared(Deduction)
    question = deduction.question
    if isinstance(question.claim, Equation) and "proved" not in job.plan.wanted:
        deque(deduction.quickly(), 0)
    leads = [question.claim] if is_logical(question.claim) else job.leads
    for lead in list(dict.fromkeys(leads))[:_MOST_LEADS]:
        child = job.child(question.about(lead), wanted=REFUTES, only="statements")
        found = (finding.instance for _, finding in child.findings() if finding.instance)
        yield from islice(found, _MOST_FOR_EACH_LEAD)


def guesses(job: Job, instances: Iterable[Instance]) -> Iterator[Finding]:
    """Those that fail the claim: it is cheaper to test than the premises, and more often amiss."""
    question, supply = job.question, job.shared(Distributions)
    for found in instances:
        for instance in fitted(question, supply.with_named_states(found), job.budget, supply.rng):
            try:
                joint = admit(Question(question.claim, (), question.setting), instance, job.budget)
            except CertificateError:
                continue
            if proof := failure(joint, question.claim, supply.rng):
                yield refuted(instance, proof, guess=True)


def _search(
    name: str,
    cost: Cost,
    source: Callable[[Job], Iterator[Instance]],
    when: Callable[[Question], object] = bool,
) -> Search:
    def applies(job: Job) -> bool:
        question = job.question
        beyond = has_comparison(question) or question.setting.states
        return bool(question.model is None and beyond and when(question))

    return Search(name, applies, cost, lambda job: guesses(job, source(job)), REFUTES)


def _has_entropy(question: Question) -> bool:
    return any(map(has_information, (question.claim, *question.premises)))


EARLY = (
    _search(
        "the distributions on four variables",
        Cost.QUICK,
        lambda job: job.shared(Distributions).stored(),
        _has_entropy,
    ),
    _search("copies of a coin", Cost.QUICK, lambda job: job.shared(Distributions).coins()),
    _search("random networks", Cost.QUICK, lambda job: job.shared(Distributions).networks(12)),
)
LATE = (
    _search("failures of the independences that the claim needs", Cost.LONG, _from_leads),
    _search("random networks", Cost.LONG, lambda job: job.shared(Distributions).networks(150)),
    _search("random sparse tables", Cost.LONG, lambda job: job.shared(Distributions).sparse(600)),
    # An equation among the premises may say an independence in words that were not recognised.
    _search(
        "random networks",
        Cost.LONG,
        lambda job: job.shared(Distributions).networks(40, densest=0.67),
        lambda question: any(isinstance(own, Equation) for own in question.premises),
    ),
)
