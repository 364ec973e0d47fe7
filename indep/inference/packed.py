"""Variable elimination with each cell packed into one integer.

It computes what the kernel's `eliminate` does, nearly twice as fast on large tables. A cell has a
field of bits for each variable, so that `&` with a mask picks some of its states, and `|` joins
two cells that agree.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count, repeat
from typing import Any

from indep.inference.order import good_order
from indep.kernel.core.budget import Budget, check_size
from indep.kernel.tables.elimination import (
    STEPS_BETWEEN_PAYMENTS,
    Weights,
    eliminate,
    prune,
    weight_cost,
)
from indep.kernel.tables.joint import Joint

Packed = tuple[int, dict[int, Any]]  # the mask of a table's variables, and its rows


def with_packing(joint: Joint) -> Joint:
    """The same joint, which from now on computes its marginals here."""
    joint.eliminate = eliminate_packed
    return joint


def eliminate_packed(tables: Sequence[Weights], names: Sequence[str], budget: Budget) -> Weights:
    """The product of the tables, summed over every variable but `names`. It lists no zero."""
    if len(tables) < 2:
        return eliminate(tables, names, budget)
    tables = list(tables)
    states = prune(tables, budget)
    if states is None:
        return Weights(tuple(names), {})
    sizes = {name: len(left) for name, left in states.items()}
    scopes = [table.scope for table in tables]
    order = good_order(scopes, sizes, frozenset(names), budget)
    turn_of = (dict.fromkeys(names, len(order)) | dict(zip(order, count()))).__getitem__

    def bucket_of(scope: Collection[str]) -> int:
        """That of its first variable to be summed out. The last bucket is for the rest."""
        return min(map(turn_of, scope)) if scope else len(order)

    homes = list(map(bucket_of, scopes))
    in_bucket: list[set[str]] = [set() for _ in range(len(order) + 1)]
    for scope, home in zip(scopes, homes, strict=True):
        in_bucket[home].update(scope)
    sums = _plan_sums(order, in_bucket, bucket_of, budget)
    masks = _assign_fields(names, sums, sizes)
    codes = {
        name: dict(zip(states[name], count(0, mask & -mask), strict=False))  # its lowest bit
        for name, mask in masks.items()
    }

    buckets: list[list[Packed]] = [[] for _ in in_bucket]
    for table, home in zip(tables, homes, strict=True):
        buckets[home].append((sum(map(masks.__getitem__, table.scope)), _pack(table, codes)))
    for (name, _, destination), bucket in zip(sums, buckets, strict=False):
        buckets[destination].append(_multiply_all(bucket, masks[name], budget))
        bucket.clear()
    _, packed = _multiply_all(buckets[-1], 0, budget)

    budget.spend(len(packed) * (1 + len(names) // 4))
    fields = [(masks[name], {code: state for state, code in codes[name].items()}) for name in names]
    rows = {
        tuple([state_of[cell & mask] for mask, state_of in fields]): weight
        for cell, weight in packed.items()
        if weight
    }
    return Weights(tuple(names), rows)


# A variable to sum out, the scope of the resulting table, and the bucket to which that goes.
_Sum = tuple[str, set[str], int]


def _plan_sums(
    order: Sequence[str],
    in_bucket: list[set[str]],
    bucket_of: Callable[[Collection[str]], int],
    budget: Budget,
) -> list[_Sum]:
    """Run the elimination on scopes alone. It uses up `in_bucket`, each bucket's variables."""
    sums = []
    for name, scope in zip(order, in_bucket, strict=False):
        budget.spend(1 + len(scope) // 4)
        scope.remove(name)
        destination = bucket_of(scope)
        in_bucket[destination] |= scope
        sums.append((name, scope, destination))
    return sums


def _assign_fields(
    kept: Sequence[str], sums: Sequence[_Sum], sizes: Mapping[str, int]
) -> dict[str, int]:
    """A mask for each variable. Two share bits only if no product will ever hold them both."""
    masks: dict[str, int] = {}
    start = 0
    for name in dict.fromkeys(kept):
        width = (sizes[name] - 1).bit_length()
        masks[name] = ((1 << width) - 1) << start
        start += width
    for name, neighbours, _ in reversed(sums):
        taken = sum(map(masks.__getitem__, neighbours))
        mask = (1 << (sizes[name] - 1).bit_length()) - 1
        while mask & taken:
            mask <<= 1
        masks[name] = mask
    return masks


def _pack(table: Weights, codes: Mapping[str, Mapping[str, int]]) -> dict[int, Any]:
    encodings, rows = [codes[name] for name in table.scope], table.rows.items()
    match encodings:  # the commonest widths are written out, for speed
        case [first]:
            return {first[a]: weight for (a,), weight in rows}
        case [first, second]:
            return {first[a] + second[b]: weight for (a, b), weight in rows}
        case [first, second, third]:
            return {first[a] + second[b] + third[c]: weight for (a, b, c), weight in rows}
    columns = zip(encodings, zip(*table.rows, strict=True), strict=True)
    encoded = [map(encoding.__getitem__, column) for encoding, column in columns]
    cells = map(sum, zip(repeat(0), *encoded))  # the zero serves a table with no variable
    return dict(zip(cells, table.rows.values(), strict=False))


def _multiply_all(bucket: list[Packed], summed: int, budget: Budget) -> Packed:
    """The product of one or more tables, smallest first, summed over the fields of a mask."""
    bucket.sort(key=lambda table: len(table[1]))
    product = bucket[0] if len(bucket) > 1 else (0, {0: 1})
    for table in bucket[1:-1]:
        product = _multiply(table, product, 0, budget)
    largest = bucket[-1]
    if len(largest[1]) < len(product[1]):
        return _multiply(product, largest, summed, budget)
    return _multiply(largest, product, summed, budget)


def _multiply(first: Packed, second: Packed, summed: int, budget: Budget) -> Packed:
    """The product of two tables, summed over the fields of a mask. The second is indexed."""
    (mask, first_rows), (other_mask, second_rows) = first, second
    shared, kept = mask & other_mask, (mask | other_mask) & ~summed
    cost = weight_cost(first_rows) * weight_cost(second_rows) * (1 + kept.bit_length() // 256)
    budget.spend(len(first_rows) * cost)
    rows: dict[int, Any] = {}
    sum_at = rows.get
    if shared == other_mask:  # each cell has at most one partner
        if not summed:
            return kept, {
                cell: weight * second_rows[key]
                for cell, weight in first_rows.items()
                if (key := cell & shared) in second_rows
            }
        for cell, weight in first_rows.items():
            if (key := cell & shared) in second_rows:
                if (so_far := sum_at(whole := cell & kept)) is None:
                    rows[whole] = weight * second_rows[key]
                else:
                    rows[whole] = so_far + weight * second_rows[key]
        return kept, rows
    partners_at = defaultdict(list)
    for cell, weight in second_rows.items():
        partners_at[cell & shared].append((cell & kept, weight))
    unpaid, most_unpaid = len(second_rows), STEPS_BETWEEN_PAYMENTS // cost
    for cell, weight in first_rows.items():
        start, partners = cell & kept, partners_at.get(cell & shared, ())
        unpaid += len(partners)
        if unpaid > most_unpaid:
            budget.spend(unpaid * cost)
            check_size(len(rows) + len(partners))
            unpaid = 0
        for end, other_weight in partners:
            if (so_far := sum_at(whole := start | end)) is None:
                rows[whole] = weight * other_weight
            else:
                rows[whole] = so_far + weight * other_weight
    budget.spend(unpaid * cost)
    return kept, rows
