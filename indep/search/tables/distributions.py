"""Candidate counterexamples with no model, for questions that hold equations.

An equation may fail only away from symmetry, so beside copies of one coin these are networks
with random tables, on graphs chosen to meet the premises.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import chain, combinations, islice, permutations, product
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
from indep.search.core.scheduler import REFUTES, Cost, Finding, Job, Quota, Search, refuted
from indep.search.independence.catalogue import stored
from indep.search.independence.namings import instance_of
from indep.search.independence.triples import Frame, Variables, bits
from indep.search.independence.weights import WeightTable
from indep.search.instances.cells import failure
from indep.search.instances.fillings import random_table, states_with
from indep.search.instances.fitting import fitted
from indep.search.instances.stated import stated_numbers, with_numbers
from indep.search.instances.variants import variants

_MOST_VARIABLES = 10
_MOST_COINS = 200
_MOST_LEADS, _MOST_FOR_EACH_LEAD = 3, 40
_MOST_OUTCOMES_IN_ONE_TABLE = 64


class Distributions:
    """Supplies of candidates for one question. Seeded, so they are the same on every run."""

    def __init__(self, job: Job) -> None:
        self.budget, self.rng, also = job.budget, Random(0), job.plan.also
        self.question = question = job.shared(Deduction).question  # with what its equations give
        self.named: dict[str, dict[str, None]] = {}
        for name, state in (*question.events, *(e for claim in also for e in events_in(claim))):
            states = self.named.setdefault(name, {})
            if isinstance(state, str):
                states[state] = None
        self.numbers = stated_numbers(question.premises)
        self.asked = list(dict.fromkeys(name for name, _ in events_in(question.claim)))
        near = (p for p in question.premises if any(n in self.asked for n, _ in events_in(p)))
        around = dict.fromkeys([*self.asked, *(name for p in near for name, _ in events_in(p))])
        most = max(_MOST_VARIABLES, len(self.asked))
        self.around = list(around | dict.fromkeys(self.named))[:most]

    def states(self, count: int) -> dict[str, tuple[str, ...]]:
        declared = self.question.setting.states
        return {
            name: declared.get(name) or states_with(named, count)
            for name, named in self.named.items()
        }

    def with_named_states(self, instance: Instance) -> Instance:
        missing = {n: states for n, states in self.states(2).items() if n not in instance.states}
        return replace(instance, states={**instance.states, **missing})

    def coins(self) -> Iterator[Instance]:
        """One coin for some variables; the others uniform, or constant."""
        states = self.states(2)
        sets = (c for size in range(len(self.around) + 1) for c in combinations(self.around, size))
        for chosen, constant in product(islice(sets, _MOST_COINS), (False, True)):
            self.budget.spend(10 * len(states))
            fixed = [name for name in self.around if constant and name not in chosen]
            heads = tuple(states[name][0] for name in (*chosen, *fixed))
            tails = (*(states[name][-1] for name in chosen), *(states[name][0] for name in fixed))
            rows = {heads: Fraction(1), tails: Fraction(2 if constant else 1)}
            yield Instance(states, (Factor((*chosen, *fixed), rows),) if chosen or fixed else ())

    def stored(self) -> Iterator[Instance]:
        """The extreme distributions on four variables, with the others constant."""
        variables = list(bits((1 << len(self.around)) - 1))
        for table in stored(self.question.positive)[:40]:
            seen = set()
            for order in islice(permutations(bits(15 | sum(variables)), 4), 120):
                placed = WeightTable.of(variables, table.lifted(Frame(order)).spread(variables))
                key = (placed.scope, *placed.rows.items())
                if key not in seen:
                    seen.add(key)
                    yield instance_of([placed], Variables([], self.around))

    def networks(self, count: int) -> Iterator[Instance]:
        for attempt in range(count):
            states = self.states(3 if attempt % 5 == 4 else 2)
            names = self.asked if attempt % 4 == 0 else self.around
            style = ("two", "two", "zeros")[attempt % 3]
            if self.question.positive or attempt % 5 == 4:
                style = "full"
            scopes = self._graph(names, density=min(1, 0.4 + attempt / 8))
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
        """As one joint table, which is easier to read, if that is small."""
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
        instances = (finding.instance for finding in child.findings() if finding.instance)
        yield from islice(instances, _MOST_FOR_EACH_LEAD)


def guesses(job: Job, instances: Iterable[Instance]) -> Iterator[Finding]:
    """Those that fail the claim: it is cheaper to test than the premises, and more often amiss."""
    question, supply = job.question, job.shared(Distributions)
    for candidate in instances:
        completed = supply.with_named_states(candidate)
        each = (
            fitted(question, v, job.budget, supply.rng)
            for v in variants(question, completed, supply.rng)
        )
        for instance in chain.from_iterable(each):
            try:
                joint = admit(Question(question.claim, (), question.setting), instance, job.budget)
            except CertificateError:
                continue
            if proof := failure(joint, question.claim, supply.rng):
                yield refuted(instance, proof, guess=True)


def _search(
    name: str,
    cost: Cost | tuple[Quota, ...],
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


STORED = _search(
    "the distributions on four variables",
    Cost.QUICK,
    lambda job: job.shared(Distributions).stored(),
    _has_entropy,
)
COINS = _search(
    "copies of a coin",
    (Quota(Cost.QUICK, gives_up=True),),
    lambda job: job.shared(Distributions).coins(),
)
LEADS = _search("failures of the independences that the claim needs", Cost.LONG, _from_leads)
NETWORKS = _search(
    "random networks",
    (Quota(Cost.QUICK, 12, gives_up=True), Quota(Cost.LONG, 150, gives_up=True)),  # in networks
    lambda job: job.shared(Distributions).networks(job.quota.steps),
)
SPARSE = _search(
    "random sparse tables",
    (Quota(Cost.LONG, gives_up=True),),
    lambda job: job.shared(Distributions).sparse(600),
)
