"""Tables as the kernel wants them: with names, and with the states that contexts speak of."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product
from math import prod

from indep.kernel.core.model import Factor, Instance
from indep.search.independence.triples import Variables
from indep.search.independence.weights import MAX_OUTCOMES, WeightTable

MAX_LISTED = 24  # with more variables than this, the constant ones are left out
MAX_NAMINGS = 200


def instance_of(
    tables: Sequence[WeightTable],
    variables: Variables,
    labels: Mapping[str, Sequence[str]] | None = None,
) -> Instance:
    """A factor for each table; they share no variable. `labels` lists a variable's states."""
    labels, bit = labels or {}, variables.bit
    counts = {v: n for table in tables for v, n in zip(table.scope, table.counts, strict=True)}
    listed = sorted(n for n in bit if len(bit) <= MAX_LISTED or bit[n] in counts or n in labels)
    states = {n: tuple(labels.get(n) or map(str, range(counts.get(bit[n], 1)))) for n in listed}
    factors = []
    for table in tables:
        first = table is tables[0]
        scope = [n for n in listed if bit[n] in table.scope or (first and bit[n] not in counts)]
        total = sum(table.rows.values())
        rows = {
            tuple(states[n][s] for n, s in zip(scope, cell, strict=True)): Fraction(weight, total)
            for cell, weight in sorted(table.spread([bit[name] for name in scope]))
        }
        if scope:
            factors.append(Factor(tuple(scope), rows))
    return Instance(states, tuple(factors))


def namings(
    table: WeightTable, variables: Variables, named: Mapping[str, Sequence[str]], positive: bool
) -> Iterator[Instance]:
    """Guesses at where the named states go: each is one of the table's states, or a new one."""
    counts = dict(zip(table.scope, table.counts, strict=True))
    sizes = {name: counts.get(variables.bit[name], 1) for name in named}
    choices = [list(islice(_labellings(named[n], sizes[n], named[n]), MAX_NAMINGS)) for n in named]
    for choice in islice(product(*choices), MAX_NAMINGS):
        labels = dict(zip(named, choice, strict=True))
        grown = {variables.bit[name]: len(states) for name, states in labels.items()}
        if not positive:
            yield instance_of([table], variables, labels)
        elif prod({**counts, **grown}.values()) <= MAX_OUTCOMES:
            yield instance_of([_filled(table, grown)], variables, labels)


def _labellings(unused: Sequence[str], size: int, taken: Sequence[str]) -> Iterator[list[str]]:
    """Names for `size` states, followed by the named states that were not used for them."""
    if not size:
        yield list(unused)
        return
    spare = next(str(n) for n in range(len(taken) + 1) if str(n) not in taken)
    for label in (*unused, spare):
        for rest in _labellings([s for s in unused if s != label], size - 1, [*taken, label]):
            yield [label, *rest]


def _filled(table: WeightTable, grown: Mapping[int, int]) -> WeightTable:
    """At each new state, the other variables are independent and keep their marginals."""
    counts = dict(zip(table.scope, table.counts, strict=True)) | dict(grown)
    scope = sorted(counts)
    rows = dict(table.spread(scope))
    free = [place for place, variable in enumerate(scope) if variable not in grown]
    marginals: Counter[tuple[int, int]] = Counter()
    for cell, weight in rows.items():
        marginals.update({(place, cell[place]): weight for place in free})
    total = sum(rows.values())
    weights = (
        (
            cell,
            rows.get(cell, 0) * total ** len(free)
            or total * prod(marginals[p, cell[p]] for p in free),
        )
        for cell in product(*(range(counts[variable]) for variable in scope))
    )
    return WeightTable.of(scope, weights)
