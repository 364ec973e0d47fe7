"""A circuit of parities as a network's tables."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count, islice, product
from math import prod

from indep.kernel.causal.parities import NOISE, Circuit, Gate
from indep.kernel.core.budget import check_size
from indep.kernel.core.language import Intervention, events_in
from indep.kernel.core.model import Factor, Instance, Model

_HALF = Fraction(1, 2)
_COINS = {
    "none": ((0, Fraction(1)),),
    "fair": ((0, _HALF), (1, _HALF)),
    "noisy": ((0, 1 - NOISE), (1, NOISE)),
}


def _names(size: int, first: list[str], declared: tuple[str, ...] | None) -> tuple[str, ...]:
    """The state that the query names, if any, is the one whose bits are all 0."""
    named = dict.fromkeys([*first, *(declared or ())])
    spare = (state for state in map(str, count()) if state not in named)
    return (*named, *islice(spare, max(0, size - len(named))))[:size]


def tables_of(circuit: Circuit, model: Model, query: Intervention) -> Instance:
    """A variable's state is numbered by its bits. Its table names only the parents that it uses."""
    gates: dict[str, list[Gate]] = {name: [] for name in model.states}
    bit_of_gate = []  # which bit of its variable's state each gate of the circuit sets
    for gate in circuit:
        bit_of_gate.append(len(gates[gate.variable]))
        gates[gate.variable].append(gate)
    scopes = {
        name: (
            *dict.fromkeys(circuit[i].variable for gate in gates[name] for i in gate.inputs),
            name,
        )
        for name in gates
    }
    bits_of_tables = (sum(len(gates[name]) for name in scope) for scope in scopes.values())
    check_size(sum(1 << min(64, bits) for bits in bits_of_tables))
    named = {name: [state] for name, state in events_in(query) if isinstance(state, str)}
    states = {
        name: _names(1 << max(1, len(gates[name])), named.get(name, []), model.states[name])
        for name in gates
    }
    factors = []
    for name, scope in scopes.items():
        parents, rows = scope[:-1], {}
        for numbers in product(*(range(len(states[parent])) for parent in parents)):
            given = dict(zip(parents, numbers, strict=True))
            input_sums = [
                sum((given[circuit[i].variable] >> bit_of_gate[i]) & 1 for i in gate.inputs)
                for gate in gates[name]
            ]
            cell = tuple(states[parent][number] for parent, number in given.items())
            for number, probability in _outcomes(gates[name], input_sums):
                rows[*cell, states[name][number]] = probability
        factors.append(Factor(scope, rows))
    return Instance(states, tuple(factors))


def _outcomes(gates: list[Gate], input_sums: list[int]) -> Iterator[tuple[int, Fraction]]:
    """The number of each state that these gates can give a variable, with its probability."""
    if not gates:  # a variable outside the circuit is a fair coin
        yield from _COINS["fair"]
        return
    for tosses in product(*(_COINS[gate.coin] for gate in gates)):
        bits = [(total + coin) % 2 for total, (coin, _) in zip(input_sums, tosses, strict=True)]
        number = sum(bit << place for place, bit in enumerate(bits))
        yield number, prod((probability for _, probability in tosses), start=Fraction(1))
