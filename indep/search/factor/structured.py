"""Independences that come from inside tables: zeros, repeated rows, products and ties."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from math import prod

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Independence, Names
from indep.kernel.core.model import Factor, Model, ancestors
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.rule import Rule, expect_type, model_of
from indep.kernel.factor.structure import Coarsening, EachState, Structure, at_state, coarsen
from indep.kernel.factor.table_structure import exact_entries, ignores, restrict
from indep.kernel.tables.elimination import Weights, observe
from indep.search.core.scheduler import PROVES, Cost, Finding, Job, Quota, Search, proved
from indep.search.core.shares import part_of
from indep.search.core.walk import walk
from indep.search.factor.samples import Sample, View, plainly_needs_each_parent, samples_of

_MOST_CASES = 256
_MOST_NESTED_CASES = 8
_MOST_KEPT = 60
_MANY_VARIABLES = 30
_FEW_OUTCOMES = 256


class Reduction:
    """A model's tables, as they are in the context of one claim."""

    def __init__(self, model: Model, claim: Independence, budget: Budget) -> None:
        self.model, self.claim, self.budget = model, claim, budget
        self.samples, self.asked = samples_of(model), claim.x + claim.y + claim.given
        self.known = set(claim.given)
        self.possible = {name: frozenset([state]) for name, state in claim.context}
        self.steps: list[tuple[Factor, str]] = []  # each table with the variable that it narrowed
        self.ignored: dict[str, Names] = {}  # for a child, the parents that its table ignores
        self.weighed: dict[str, None] = {}  # narrowed by a child, so no longer summing to 1
        self.opened: list[Factor] = []  # the fixed tables that the left group has met

    def sample(self, factor: Factor) -> Sample:
        if factor not in self.samples:
            self.samples[factor] = Sample(self.model, factor, self.budget)
        return self.samples[factor]

    def view(self, factor: Factor) -> View:
        return self.sample(factor).view(self.possible, self.known, self.budget)

    def narrow(self) -> bool:
        """Follow the zeros as far as they lead. False if they rule out the context."""
        model = self.model
        near = model.fixed
        if model.directed:
            near = tuple(map(model.tables.__getitem__, ancestors(model.parents, self.asked)))
        self.budget.spend(len(near))
        waiting = {f: None for f in near if f.rows is not None and not f.is_full(model.states)}
        with_zeros = set(waiting)
        while waiting:
            factor, _ = waiting.popitem()
            self.budget.spend(5)
            for name, states, determined in self.view(factor).changes(self.budget):
                self.steps.append((factor, name))
                if not states:
                    return False
                self.possible[name] = states
                if determined:
                    self.known.add(name)
                if name != factor.scope[-1]:
                    self.weighed[name] = None
                waiting.update({f: None for f in model.factors_of[name] if f in with_zeros})
        return True

    def _idle_parents(self, factor: Factor) -> Names:
        whole = self.possible.keys().isdisjoint(factor.scope)
        if whole and plainly_needs_each_parent(self.model, factor):
            return ()
        return self.view(factor).ignored(self.budget)

    def kept(self) -> Names:
        """The claim's variables, and those that their tables really depend on."""
        given = set(self.claim.given)

        def needed_parents(name: str) -> Names:
            factor = self.model.tables[name]
            idle = () if factor.rows is None else self._idle_parents(factor)
            if not idle:
                return factor.scope[:-1]
            if not given.issuperset(idle):
                self.ignored[name] = tuple(parent for parent in idle if parent not in given)
            return tuple(parent for parent in factor.scope[:-1] if parent not in idle)

        return tuple(walk(dict.fromkeys(self.asked) | self.weighed, needed_parents).nodes)

    def _tied_to(self, name: str, factor: Factor) -> Names:
        """The variables of a fixed table that cannot be parted from this one."""
        child = factor.scope[-1]
        if not self.model.directed or child in self.known or child in self.weighed:
            return next(block for block in self.view(factor).blocks(self.budget) if name in block)
        # While its rows sum to 1, a table is a product only by ignoring parents.
        idle = self.ignored.get(child)
        if not idle:
            return factor.scope
        return () if name in idle else tuple(other for other in factor.scope if other not in idle)

    def left(self, kept: set[str] | None) -> Names | None:
        """All that the tables tie to the first set, unless that reaches the second."""
        placed_whole: set[Factor] = set()

        def tied_to(name: str) -> Iterator[str]:
            for factor in self.model.factors_of[name]:
                if factor in placed_whole or (kept is not None and factor.scope[-1] not in kept):
                    continue
                if factor.rows is None:
                    placed_whole.add(factor)
                    yield from factor.scope
                else:
                    self.opened.append(factor)
                    yield from self._tied_to(name, factor)

        starts = (name for name in self.claim.x if name not in self.known)
        group = walk(starts, tied_to, avoiding=self.known, goals=set(self.claim.y))
        return tuple(group.nodes) if group.goal is None else None

    def _steps_for(self, needed: set[str]) -> tuple[tuple[int, str], ...]:
        """Only the narrowings that these variables rest on."""
        used = []
        for factor, name in reversed(self.steps):
            if name in needed:
                used.append((factor, name))
                needed.update(factor.scope)
        if not used:
            return ()
        numbers = {factor: number for number, factor in enumerate(self.model.factors)}
        return tuple((numbers[factor], name) for factor, name in reversed(used))

    def proof(self) -> Structure | None:
        model = self.model
        if not self.narrow():
            _, impossible = self.steps[-1]
            return Structure(self._steps_for({impossible}), ignored=(), left=())
        kept = self.kept() if model.directed else None
        children = None if kept is None else set(kept)
        left = self.left(children)
        if left is None:
            return None
        needed = {*self.asked, *(n for child in self.ignored for n in model.tables[child].scope)}
        if self.steps:
            group = set(left)
            met = (f for name in left for f in model.factors_of[name])
            counted = (f for f in met if children is None or f.scope[-1] in children)
            needed.update(n for f in counted if not group.issuperset(f.scope) for n in f.scope)
        ignored = tuple((child, name) for child, idle in self.ignored.items() for name in idle)
        return Structure(self._steps_for(needed), ignored, left, kept)


def structure_proof(
    model: Model, claim: Independence, budget: Budget, nested: int = _MOST_NESTED_CASES
) -> Rule | None:
    """One split of the tables, or else one for each state of some given variables."""
    cases = 0

    def attempt(claim: Independence, room: int) -> Rule | None:
        nonlocal cases
        cases += 1
        reduction = Reduction(model, claim, budget)
        split = reduction.proof()
        if split or not room or not claim.z:
            return split
        tables = [*reduction.opened, *(f for name in claim.z for f in model.factors_of[name])]
        given = set(claim.z)
        switches = (n for f in tables if f.rows is not None for n in f.scope if n in given)
        switch = next(switches, None)
        if switch is None:
            return None
        proofs = []
        for state in model.states[switch] or ():
            if cases > _MOST_CASES:
                return None
            proof = attempt(at_state(claim, switch, state), room - 1)
            if proof is None:
                return None
            proofs.append(proof)
        return EachState(switch, tuple(proofs))

    return attempt(claim, nested)


def without_idle_parents(model: Model, claim: Independence, budget: Budget) -> Model:
    """A network with the same probabilities in the claim's context, and perhaps fewer edges."""
    if not model.directed or model.solved:  # a row that is cut out may tie symbols
        return model
    reduction, tables = Reduction(model, claim, budget), dict(model.tables)
    reduction.kept()
    for child, idle in reduction.ignored.items():
        exact = restrict(exact_entries(tables[child], budget), reduction.possible, budget)
        first = {}
        for name in idle:
            states = model.states[name] or ()
            if ignores(exact, name, len(states), budget):
                first[name] = states[0]
        tables[child] = Factor(*observe(Weights(exact.scope, tables[child].rows or {}), first))
    return replace(model, factors=tuple(tables.values())) if reduction.ignored else model


def _claim(job: Job) -> Independence:
    return expect_type(job.question.claim, Independence, "the claim is no independence")


def _structure(job: Job) -> Iterator[Finding]:
    model = model_of(job.question)
    # On numbers alone, computing a claim mostly costs less than a failed search through cases.
    numeric = len(model.fixed) == len(model.factors) and not model.symbols
    nested = 0 if numeric else _MOST_NESTED_CASES
    work = (job.budget.work - job.budget.spent) // 8  # leave room for others
    with part_of(job.budget, work) as part:
        proof = structure_proof(model, _claim(job), part, nested)
    if proof:
        yield proved(proof, guess=bool(model.symbols))  # symbols were only sampled


def _children_first(parents: dict[str, Names]) -> list[str]:
    waiting = Counter(chain.from_iterable(parents.values()))
    order = [name for name in parents if name not in waiting]
    for name in order:
        for parent in parents[name]:
            waiting[parent] -= 1
            if not waiting[parent]:
                order.append(parent)
    return order


def _is_tiny(model: Model, names: Names) -> bool:
    return prod(len(model.states[name] or ()) for name in names) <= _FEW_OUTCOMES


def _around(model: Model, order: list[str], core: set[str]) -> Names:
    """The core, and each variable above it that leads to more than one that is kept."""
    exits: dict[str, set[str]] = {name: set() for name in order}
    kept = []
    for name in order:
        if name in core or len(exits[name]) > 1:
            kept.append(name)
            exits[name] = {name}
        for parent in model.parents[name]:
            exits[parent] |= exits[name]
    return tuple(reversed(kept))


def _coarsening(job: Job) -> Iterator[Finding]:
    """Early, it is tried only where a large network becomes a tiny one."""
    early = job.quota.cost is Cost.QUICK
    model, claim = model_of(job.question), _claim(job)
    asked = claim.x + claim.y + claim.given
    above = {name: model.parents[name] for name in ancestors(model.parents, asked)}
    fixed = [model.tables[name] for name in above if model.tables[name].rows is not None]
    if not fixed or (len(fixed) == len(above) and all(f.numeric for f in fixed)):
        return  # the factor method, or plain arithmetic, has the last word
    if early and len(above) <= _MANY_VARIABLES:
        return  # a counterexample, which is the likelier, costs little here
    job.budget.spend(10 * len(above))
    order = _children_first(above)
    # First let numbers count only in and just above the tables that have symbols or zeros.
    marked = [f for f in fixed if not f.numeric or not f.is_full(model.states)]
    beside = {name for factor in marked for name in factor.scope}
    choices = [f for f in fixed if f.scope[-1] in beside], fixed
    cores = ({*asked, *(name for factor in tables for name in factor.scope)} for tables in choices)
    for kept in dict.fromkeys(_around(model, order, core) for core in cores):
        due = early == (len(above) > _MANY_VARIABLES and _is_tiny(model, kept))
        if due and len(kept) < min(len(above), _MOST_KEPT):
            try:
                question = Question(claim, (), Setting(model=coarsen(model, kept, job.budget)))
            except CertificateError:
                continue
            if proof := job.child(question, wanted=PROVES, only="polynomial").solve().rule:
                yield proved(Coarsening(kept, proof))


def _applies(job: Job) -> bool:
    model = job.question.model
    several = model is not None and model.kind != "table" and bool(model.fixed)
    sound = job.question.traits in Structure.allows
    return several and sound and isinstance(job.question.claim, Independence)


_NAME = "the structure of the tables"
STRUCTURE = Search(_NAME, _applies, Cost.QUICK, _structure, PROVES, "structure")
COARSENING = Search(
    _NAME,
    lambda job: _applies(job) and model_of(job.question).directed,
    (Quota(Cost.QUICK), Quota(Cost.MODERATE)),
    _coarsening,
    PROVES,
    "structure",
)
