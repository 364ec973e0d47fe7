"""Candidate counterexamples on a model, simplest first. The kernel decides which are real."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random

from indep.graphs.separation import ActivePath, separation_of
from indep.inference.packed import with_packing
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    GraphClaim,
    Independence,
    alternatives,
    events_in,
    parameters_in,
)
from indep.kernel.core.model import Factor, Instance
from indep.kernel.core.rule import model_of
from indep.kernel.tables.counterexample import Counterexample
from indep.kernel.tables.instances import admit, complete
from indep.search.core.connectives import denied_statement
from indep.search.core.scheduler import REFUTES, Cost, Finding, Job, Quota, Search, refuted
from indep.search.factor.splitting import factor_proof
from indep.search.instances.cells import failure
from indep.search.instances.fillings import parity_table, path_scopes, random_table
from indep.search.instances.functions import with_functions
from indep.search.instances.parameters import Parameters, Point
from indep.search.instances.stated import stated_numbers, with_numbers
from indep.search.instances.variants import variants
from indep.search.polynomials.expansion import has_fixed_states
from indep.search.tables.roots import roots

_MOST_TABLES_TO_SHRINK = 30
_MOST_SUSPECTS = 6
_ROUNDS_OF_ROOTS = 5


class Refuter:
    """Seeded, so that one question always gets the same counterexample."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.question, self.budget, self.leads = job.question, job.budget, job.leads
        self.model = model_of(job.question)
        self.graph, self.parts = separation_of(self.model), alternatives(job.question.claim)
        self.denials = list(filter(None, map(denied_statement, self.parts)))
        self.events = job.question.events + tuple(e for c in job.plan.also for e in events_in(c))
        self.named: dict[str, dict[str, None]] = {}
        for name, state in self.events:
            if isinstance(state, str):
                self.named.setdefault(name, {})[state] = None
        self.open_count = 2  # the number of states to give a variable that may have any
        self.attempts = 0

    @cached_property
    def rng(self) -> Random:
        return Random(0)

    @cached_property
    def parameters(self) -> Parameters:
        return Parameters(self.model, self.budget, self.rng)

    @cached_property
    def paths(self) -> list[ActivePath]:
        """An active path for each independence that is claimed, or that a proof lacked."""
        claimed = [part for part in self.parts if isinstance(part, Independence)]
        suspects = [*claimed, *dict.fromkeys(self.leads)][:_MOST_SUSPECTS]
        paths = (self.graph.active_path(s.x, s.y, s.given, self.graph.constants) for s in suspects)
        return [path for path in paths if path is not None]

    @cached_property
    def relevant(self) -> list[Factor]:
        """The tables that the question depends on."""
        if not self.model.directed:
            return list(self.model.factors)
        names = self.graph.relevant(name for name, _ in self.events)
        return [self.model.tables[name] for name in names]

    @cached_property
    def numeric(self) -> bool:
        """Whether there is in effect one instance, so that no other need be tried."""
        claims = self.question.claim, *self.question.premises
        varying = self.question.setting.functions or any(map(parameters_in, claims))
        return not varying and all(f.numeric for f in self.relevant)

    @property
    def hopeless(self) -> bool:
        """With no active path, the search for a failure of an independence can be spared."""
        return isinstance(self.question.claim, Independence) and not self.paths

    def _states(self, name: str) -> Sequence[str]:
        """Those that the question names come first, so that two states are mostly enough."""
        declared = self.model.states[name]
        if declared is None:
            states = {**self.named.get(name, {}), **dict.fromkeys(map(str, range(self.open_count)))}
            return sorted(list(states)[: max(self.open_count, len(self.named.get(name, ())))])
        if name in self.named and len(declared) > 2:
            self.budget.spend(len(declared) // 8)
            return list(self.named[name] | dict.fromkeys(declared))
        return declared

    def _instance(self, free: Sequence[Factor], point: Point) -> Instance:
        names = [*self.named, *(name for factor in free for name in factor.scope)]
        states = {n: tuple(self._states(n)) for n in names if self.model.states[n] is None}
        instance = complete(self.model, free, states, point, self.budget)
        if self.question.setting.functions:
            return with_functions(self.question, instance, self.rng, self.budget)
        return instance

    def _point(self, inside: bool = True) -> Point | None:
        """Values for the symbols, new ones each time; `inside`, if possible, with no zero entry."""
        if not self.model.symbols:
            return {}
        self.attempts += 1
        move = self.attempts > 1
        point = self.parameters.next_point(inside=inside, move=move)
        return self.parameters.next_point(inside=False) if point is None and inside else point

    def any_instance(self) -> Instance | None:
        point = self._point()
        return None if point is None else self._instance((), point)

    def denial(self) -> Iterator[Finding]:
        """A dependence that the tables rule out fails in any instance, however large."""
        denied = denied_statement(self.question.claim)
        proof = factor_proof(self.model, denied) if denied else None
        if proof and (instance := self.any_instance()):
            yield refuted(instance, proof, guess=True)

    def _parities(self, scopes: list[tuple[str, ...]], noisy: bool) -> list[Factor]:
        def possible(name: str) -> Sequence[str]:
            coin = self.model.tables[name].rows is None and not noisy
            return self._states(name)[:2] if coin else self._states(name)

        rows = possible if self.model.directed else None
        return [parity_table(scope, self._states, rows, noisy, self.budget) for scope in scopes]

    def simple(self) -> Iterator[Finding]:
        """Copies and parities along an active path, or failing that uniform tables."""
        point = None if self.hopeless else self._point()
        if point is None:
            return
        claim, model, noisy = self.question.claim, self.model, self.question.positive
        for path in self.paths:
            scopes = path_scopes(model, [path])
            if not scopes:
                continue
            instance = self._instance(self._parities(scopes, noisy), point)
            if isinstance(claim, Independence) and not model.fixed and path is self.paths[0]:
                # With every variable in its first state, all copies and parities agree.
                names = (path.nodes[0], path.nodes[-1], *claim.z)
                cell = {name: self._states(name)[0] for name in names}
                yield refuted(instance, Counterexample((cell,)), guess=bool(self.question.premises))
            yield from self._tested(instance)
        if len(self.parts) > 1 and (scopes := path_scopes(model, self.paths)):
            yield from self._tested(self._instance(self._parities(scopes, True), point))
        yield from self._tested(self._instance((), point))

    def random(self) -> Iterator[Finding]:
        """Random small fractions: on the paths alone and on all tables, with and without zeros."""
        if self.hopeless or self.numeric:
            return
        everywhere = [factor.scope for factor in self.relevant if factor.rows is None]
        numbers = stated_numbers(self.question.premises)
        on_paths = path_scopes(self.model, self.paths) or everywhere
        count = self.job.quota.steps
        for attempt in range(count):
            style = ("two", "full", "zeros")[attempt % 3]
            if self.question.positive:
                style = "full"
            self.open_count = 2 + attempt // 6 % 5
            scopes = on_paths if attempt % 4 == 3 or (attempt < 2 and count < 10) else everywhere
            if (self.denials or self.question.premises) and attempt % 2:
                scopes = [self._thinned(scope) for scope in scopes]
            self.budget.spend(100 + 100 * len(scopes))
            point = self._point(inside=style != "zeros")
            if point is None:
                return
            directed = self.model.directed
            free = [
                random_table(s, self._states, directed, style, self.rng, self.budget)
                for s in scopes
            ]
            if directed:
                free = [with_numbers(table, numbers, self._states) for table in free]
            for finding in self._tested(self._instance(free, point)):
                yield self._shrunk(finding, free, point)

    def roots(self) -> Iterator[Finding]:
        """For a dependence: values of the user's symbols that are solved for, not guessed."""
        if not self.model.symbols:
            return
        fixed = [denied for denied in self.denials if has_fixed_states(self.model, denied)]
        for denied in fixed * _ROUNDS_OF_ROOTS:
            for point in roots(self.parameters, denied):
                with suppress(CertificateError):  # the root may make an entry divide by zero
                    yield from self._tested(self._instance((), point))

    def _thinned(self, scope: tuple[str, ...]) -> tuple[str, ...]:
        """Fewer edges make more independences hold."""
        return (*(name for name in scope[:-1] if self.rng.random() < 0.6), scope[-1])

    def _tested(self, instance: Instance) -> Iterator[Finding]:
        for variant in variants(self.question, instance, self.rng):
            yield from self._tested_as_it_is(variant)

    def _tested_as_it_is(self, instance: Instance) -> Iterator[Finding]:
        try:
            joint = with_packing(admit(self.question, instance, self.budget))
        except CertificateError:
            return
        ends = [(path.nodes[0], path.nodes[-1]) for path in self.paths]
        if proof := failure(joint, self.question.claim, self.rng, ends, self.numeric):
            yield refuted(instance, proof)

    def _shrunk(self, finding: Finding, free: list[Factor], point: Point) -> Finding:
        """Make uniform each table that the failure does not need."""
        if len(free) > _MOST_TABLES_TO_SHRINK:
            return finding
        for factor in list(free):
            fewer = [other for other in free if other is not factor]
            if smaller := next(self._tested(self._instance(fewer, point)), None):
                finding, free = smaller, fewer
        return finding


def _search(cost: Cost | tuple[Quota, ...], run: Callable[[Refuter], Iterator[Finding]]) -> Search:
    def applies(job: Job) -> bool:
        return job.question.model is not None and not isinstance(job.question.claim, GraphClaim)

    name = "the search for a counterexample"
    return Search(name, applies, cost, lambda job: run(job.shared(Refuter)), REFUTES)


DENIAL = _search(Cost.QUICK, Refuter.denial)
SIMPLE = _search(Cost.QUICK, Refuter.simple)
ROOTS = _search(Cost.MODERATE, Refuter.roots)
_INSTANCES = Quota(Cost.QUICK, 6), Quota(Cost.LONG, 150, gives_up=True)
RANDOM = _search(_INSTANCES, Refuter.random)
