"""A circuit of parities as a network's tables."""

from fractions import Fraction
from itertools import count, islice, product
from math import prod

from indep.kernel.causal.parities import NOISE, Circuit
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
    own = dict.fromkeys([*first, *(declared or ())])
    spare = (state for state in map(str, count()) if state not in own)
    return (*own, *islice(spare, max(0, size - len(own))))[:size]


def tables_of(circuit: Circuit, model: Model, query: Intervention) -> Instance:
    """A variable's state is numbered by its bits. Its table names only the parents that it uses."""
    gates: dict[str, list[int]] = {name: [] for name in model.states}
    places = []
    for number, gate in enumerate(circuit):
        places.append(len(gates[gate.variable]))
        gates[gate.variable].append(number)
    scopes = {
        name: (*dict.fromkeys(circuit[i].variable for n in own for i in circuit[n].inputs), name)
        for name, own in gates.items()
    }
    check_size(sum(1 << min(64, sum(len(gates[n]) for n in own)) for own in scopes.values()))
    named = {name: [state] for name, state in events_in(query) if isinstance(state, str)}
    states = {
        name: _names(1 << max(1, len(own)), named.get(name, []), model.states[name])
        for name, own in gates.items()
    }
    factors = []
    for name, scope in scopes.items():
        own, rows = [circuit[number] for number in gates[name]], {}
        for given in product(*(range(len(states[parent])) for parent in scope[:-1])):
            at = dict(zip(scope, given, strict=False))
            base = [sum(at[circuit[i].variable] >> places[i] & 1 for i in g.inputs) for g in own]
            cell = tuple(states[parent][value] for parent, value in at.items())
            for coins in product(*([_COINS[gate.coin] for gate in own] or [_COINS["fair"]])):
                bits = zip(base or [0], coins, strict=True)
                value = sum(
                    (bit + coin) % 2 << place for place, (bit, (coin, _)) in enumerate(bits)
                )
                rows[*cell, states[name][value]] = prod((p for _, p in coins), start=Fraction(1))
        factors.append(Factor(scope, rows))
    return Instance(states, tuple(factors))
