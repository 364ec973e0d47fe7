"""A walk among networks of constants, coins, copies and parities, in any setting.

Random tables almost never meet a premise that is an equation, and these often do. The walk starts
from independent coins. Each move changes a variable near a requirement that is not yet met, and
is kept unless it breaks more requirements than it mends.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import NamedTuple

from indep.graphs.separation import separation_of
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    Claim,
    GraphClaim,
    Identifiable,
    Independence,
    Names,
    alternatives,
    conjuncts,
    events_in,
    numeric_variables,
)
from indep.kernel.core.model import Factor, Instance
from indep.kernel.tables.evaluate import holds
from indep.kernel.tables.instances import admit, complete, joint_of
from indep.search.calculus.deduction import has_comparison
from indep.search.core.scheduler import REFUTES, Cost, Finding, Job, Quota, Search, refuted
from indep.search.instances import gates
from indep.search.instances.cells import failure
from indep.search.instances.fillings import path_scopes, states_with
from indep.search.instances.functions import with_fitted_functions, with_functions
from indep.search.instances.gates import Gate, must_be_positive
from indep.search.instances.parameters import Parameters, Point
from indep.search.instances.stated import Stated, stated_numbers, with_numbers
from indep.search.instances.variants import WIDTHS

_MOVES_FROM_ONE_START = 30
_CHANCE_OF_A_WORSE_MOVE = 0.1
_MOST_DRAWS = 6
_MOST_INPUTS = 3
_MOST_CHOICES_TO_UNDO = 12
_NUMBERS = ("-1", "1"), ("0", "2"), ("1", "2")


class _Choice(NamedTuple):
    """What is chosen for one variable. Its gate uses the first two of its states."""

    states: Names
    gate: Gate | None = None  # or else it is uniform
    width: Fraction = Fraction(1)  # of its boxes, if it is continuous


_Network = Mapping[str, _Choice]  # a variable that it leaves out is uniform


class _Requirement(NamedTuple):
    claim: Claim
    must_hold: bool
    names: Sequence[str]


class _Walk:
    """Seeded, so that one question always gets the same counterexample."""

    def __init__(self, job: Job) -> None:
        self.job, self.budget, self.rng = job, job.budget, Random(0)
        self.question = question = job.question
        self.model, self.setting = question.model, question.setting
        wanted = [(part, False) for part in alternatives(question.claim)]
        wanted += [(part, True) for premise in question.premises for part in conjuncts(premise)]
        self.requirements = [
            _Requirement(claim, must_hold, list(dict(events_in(claim))))
            for claim, must_hold in wanted
        ]
        self.named: dict[str, dict[str, None]] = {}
        for name, state in (*question.events, *(e for c in job.plan.also for e in events_in(c))):
            states = self.named.setdefault(name, {})
            if isinstance(state, str):
                states[state] = None
        self.numeric = {*numeric_variables(question.claim, *question.premises)}
        self.stated = list(filter(self._fits_a_table, stated_numbers(question.premises)))
        self.numbers: list[Stated] = []
        self.parameters = Parameters(self.model, self.budget, self.rng) if self.model else None
        self.point: Point = {}

    def search(self) -> Iterator[Finding]:
        steps = self.job.steps()
        while self._start_again():
            network: _Network = {}
            moved, unmet, seen = network, self.requirements, set[Hashable]()
            for _ in range(_MOVES_FROM_ONE_START):
                spent = self.budget.spent
                allowed = len(unmet) + (self.rng.random() < _CHANCE_OF_A_WORSE_MOVE)
                instance = self._instance(moved)
                broken = self._unmet(instance, allowed)
                if broken == []:
                    yield from self._findings(self._plainest(moved, instance))
                elif broken is not None:
                    network, unmet = moved, broken
                moved = self._next(network, unmet, seen)
                steps.spend(self.budget.spent - spent)

    def _start_again(self) -> bool:
        """With new values for the model's symbols, if any can be found."""
        # To write a premise's number into a table meets it, but may tie the hands of the walk.
        self.numbers = [number for number in self.stated if self.rng.random() < 0.6]
        if self.parameters is None or not self.parameters.model.symbols:
            return True
        point = self.parameters.next_point(inside=self.rng.random() < 0.5)
        point = point or self.parameters.next_point(inside=False)
        self.point = point or {}
        return point is not None

    def _choice(self, name: str, network: _Network) -> _Choice:
        if name in network:
            return network[name]
        return _Choice(self.setting.declared.get(name) or states_with(self.named.get(name, ()), 2))

    def _instance(self, network: _Network) -> Instance:
        self.budget.spend(100 + 20 * len(self.named))

        def states(name: str) -> Names:
            return self._choice(name, network).states

        tables = []
        for name in dict.fromkeys([*network, *(number.name for number in self.numbers)]):
            gate = self._choice(name, network).gate
            positive = must_be_positive(self.question, name)
            table = (gate or Gate()).table(name, states, positive, self.budget)
            stated = with_numbers(table, self.numbers, states)
            if gate or stated.rows != table.rows:
                tables.append(stated)
        names = [*self.named, *network, *(name for table in tables for name in table.scope)]
        all_states = {name: self.setting.declared.get(name) or states(name) for name in names}
        instance = Instance(all_states, tuple(tables))
        if self.model is not None:
            instance = complete(self.model, tables, all_states, self.point, self.budget)
        if widths := {name: c.width for name, c in network.items() if c.width != 1}:
            instance = replace(instance, widths=widths)
        return self._with_functions(instance) if self.setting.functions else instance

    def _with_functions(self, instance: Instance) -> Instance:
        """Either they follow the distribution, or it follows them."""
        with suppress(CertificateError):
            if self.rng.random() < 0.5:
                return with_fitted_functions(self.question, instance, self.budget)
            return with_functions(self.question, instance, self.rng, self.budget)
        return instance

    def _unmet(self, instance: Instance, most: int) -> list[_Requirement] | None:
        """None if there are more than `most`, or if it is no distribution."""
        unmet = []
        with suppress(CertificateError):
            for table in self._free_tables(instance):
                table.validate(instance.states, None)
            joint = joint_of(self.setting, instance, self.budget)
            for requirement in self.requirements:
                if holds(joint, requirement.claim) != requirement.must_hold:
                    unmet.append(requirement)
                    if len(unmet) > most:
                        return None
            return unmet
        return None

    def _free_tables(self, instance: Instance) -> Sequence[Factor]:
        return instance.factors[len(self.model.fixed) if self.model else 0 :]

    def _plainest(self, network: _Network, instance: Instance) -> Instance:
        """Without the moves that turned out to be needless."""
        for name in list(network)[:_MOST_CHOICES_TO_UNDO]:
            fewer = {other: choice for other, choice in network.items() if other != name}
            if self._unmet(plainer := self._instance(fewer), 0) is not None:
                network, instance = fewer, plainer
        return instance

    def _findings(self, instance: Instance) -> Iterator[Finding]:
        try:
            joint = admit(self.question, instance, self.budget)
        except CertificateError:
            return
        if proof := failure(joint, self.question.claim, self.rng, thorough=True):
            yield refuted(instance, proof)

    def _fits_a_table(self, number: Stated) -> bool:
        """A walk meets a chance of 0 or 1 unaided, so it is written only into its own table."""
        given = {name for name, _ in number.given}
        hosts = self._inputs_of(number.name)
        return any(0 < number.value < 1 or given.issubset(inputs) for inputs in hosts)

    def _is_free(self, name: str) -> bool:
        return bool(self._inputs_of(name))

    def _inputs_of(self, name: str) -> list[list[str]]:
        """For each free table that could hold its gate, the other variables of that table."""
        if self.model is None:
            return [[other for other in self.named if other != name]]
        model = self.model
        hosts = [model.tables[name]] if model.directed else model.factors_of[name]
        return [[n for n in host.scope if n != name] for host in hosts if host.rows is None]

    def _next(self, network: _Network, unmet: list[_Requirement], seen: set[Hashable]) -> _Network:
        """To test a network costs far more than to draw one, so a few draws seek a new one."""
        seen.add(frozenset(network.items()))
        for _ in range(_MOST_DRAWS):
            moved = {**network, **self._move(self.rng.choice(unmet), network)}
            moved = {name: new for name, new in moved.items() if new != self._choice(name, {})}
            if frozenset(moved.items()) not in seen:
                break
        seen.add(frozenset(moved.items()))
        return moved

    def _move(self, requirement: _Requirement, network: _Network) -> _Network:
        rng, names = self.rng, requirement.names or list(self.named)
        if not names:
            return {}
        if self.model is not None and len(names) > 1 and rng.random() < 0.25:
            return self._along_a_path(names, network)
        name = rng.choice(names)
        while rng.random() < 0.25 and (neighbours := self._neighbours(name, network)):
            name = rng.choice(neighbours)
        choice, roll = self._choice(name, network), rng.random()
        if name in self.setting.continuous and roll < 0.3:
            return {name: choice._replace(width=rng.choice(WIDTHS))}
        if roll > 0.65 and (other_states := self._other_states(name)):
            return {name: choice._replace(states=rng.choice(other_states))}
        return {name: choice._replace(gate=self._gate(name))} if self._is_free(name) else {}

    def _neighbours(self, name: str, network: _Network) -> Sequence[str]:
        """Those that its distribution depends on directly."""
        if self.model is None:
            return (self._choice(name, network).gate or Gate()).inputs
        if self.model.directed:
            return self.model.parents[name]
        return [other for factor in self.model.factors_of[name] for other in factor.scope]

    def _along_a_path(self, names: Sequence[str], network: _Network) -> _Network:
        """Copies and parities that make two of the variables dependent, however far apart."""
        assert self.model is not None
        graph, (first, second) = separation_of(self.model), self.rng.sample(names, 2)
        given = [n for n in names if n not in (first, second) and self.rng.random() < 0.5]
        self.budget.spend(5 * len(self.model.states))
        path = graph.active_path((first,), (second,), given, graph.constants)
        changes = {}
        for *inputs, name in path_scopes(self.model, [path] if path else []):
            if inputs:
                parity = gates.parity_of(len(inputs))
                is_negated = self.rng.random() < 0.2
                gate = Gate(tuple(inputs), gates.negated(parity) if is_negated else parity)
                changes[name] = self._choice(name, network)._replace(gate=gate)
        return changes

    def _other_states(self, name: str) -> list[Names]:
        """Another two for its gate; other numbers; or only one, where no constant has a table."""
        usual, named = self._choice(name, {}).states, self.named.get(name, {})
        others = [tuple(self.rng.sample(usual, len(usual)))] if len(usual) > 2 else []
        if self.setting.declared.get(name) is None:
            if name in self.numeric and not named:
                others += _NUMBERS
            if must_be_positive(self.question, name) and len(named) <= 1:
                others.append(tuple(named) or usual[:1])
        return others and [usual, *others]

    def _gate(self, name: str) -> Gate | None:
        rng = self.rng
        possible = rng.choice(self._inputs_of(name))
        count = min(rng.choice((0, 0, 0, 1, 1, 1, 2, 2, _MOST_INPUTS)), len(possible))
        if not count:
            quarters = rng.choice((gates.FAIR, rng.choice(gates.BIASED), *gates.CONSTANTS))
            return None if quarters == gates.FAIR else Gate((), quarters)
        quarters, roll = gates.parity_of(count), rng.random()
        if roll < 0.2:
            quarters = tuple(rng.choice((0, 2, 4)) for _ in quarters)
        elif roll < 0.5 and count == 2:
            quarters = rng.choice((gates.AND, gates.OR))
        if rng.random() < 0.25:
            quarters = gates.negated(quarters)
        if rng.random() < 0.2:
            quarters = gates.with_noise(quarters)
        return Gate(tuple(sorted(rng.sample(possible, count), key=possible.index)), quarters)


def _applies(job: Job) -> bool:
    """Independences alone have searches of their own, which are complete or nearly so."""
    question, model = job.question, job.question.model
    if isinstance(question.claim, GraphClaim | Identifiable):
        return False
    if model is None:
        return has_comparison(question)
    is_plain = isinstance(question.claim, Independence) and not question.premises
    return len(model.fixed) < len(model.factors) and not is_plain


SIMPLEST = Search(
    "constants, coins, copies and parities",
    _applies,
    (Quota(Cost.MODERATE, 40_000, gives_up=True), Quota(Cost.LONG, 200_000, gives_up=True)),
    lambda job: job.shared(_Walk).search(),
    REFUTES,
    causal=True,
)
