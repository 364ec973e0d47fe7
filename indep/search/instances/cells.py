"""The cell at which a claim fails most visibly in one distribution."""

from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from itertools import islice, product
from math import prod
from random import Random

from indep.kernel.core.language import (
    And,
    Claim,
    Equation,
    Independence,
    Inequality,
    Slot,
    alternatives,
    event_of,
    free_names,
)
from indep.kernel.core.logic import Alternative
from indep.kernel.core.model import ancestors
from indep.kernel.core.rule import Rule
from indep.kernel.tables.counterexample import Counterexample
from indep.kernel.tables.evaluate import (
    Assignment,
    Comparison,
    compare_all,
    compare_table,
    holds,
    mismatch,
)
from indep.kernel.tables.joint import Joint

_FEW_CELLS = 4096
_FEW_CELLS_OF_AN_EQUATION = 128
_FEW_TABLES = 12
_SAMPLES = 3
_MOST_PAIRS = 30


def failure(
    joint: Joint,
    claim: Claim,
    rng: Random,
    ends: Iterable[tuple[str, str]] = (),
    thorough: bool = False,
) -> Rule | None:
    """The proof that the claim fails in this distribution, if it is seen to."""
    if isinstance(claim, And):
        for index, part in enumerate(claim.parts):
            if proof := failure(joint, part, rng, ends, thorough):
                return Alternative((), index, proof)
        return None
    cells: list[Assignment | None] = []
    for part in alternatives(claim):
        if isinstance(part, Independence | Equation | Inequality):
            cell = failing_cell(joint, part, rng, ends, thorough)
            if cell is None:
                return None
            cells.append(cell)
        elif holds(joint, part):
            return None
        else:
            cells.append(None)
    return Counterexample(tuple(cells))


def failing_cell(
    joint: Joint,
    claim: Independence | Equation | Inequality,
    rng: Random,
    ends: Iterable[tuple[str, str]] = (),
    thorough: bool = False,
) -> Assignment | None:
    """None if the claim holds; unless `thorough`, also if a sample of an equation's cells does.

    One failing cell refutes, and with its states as evidence it costs far less than the table.
    `ends` are pairs of variables that are worth trying first.
    """
    if not isinstance(claim, Independence):
        return _cell_of_comparison(joint, claim, rng, thorough)
    if cell := _sampled_cell(joint, claim, rng, ends):
        return cell
    clearest = _clearest(compare_all(joint, claim))
    return dict(clearest.cell) if clearest else None


def _cell_of_comparison(
    joint: Joint, claim: Equation | Inequality, rng: Random, thorough: bool
) -> Assignment | None:
    slots = free_names(claim)
    small = _cell_count(joint, (event_of(slot)[0] for slot in slots)) <= _FEW_CELLS_OF_AN_EQUATION
    cells: list[Assignment | None] = []
    if not small:
        cells += [_sample_slots(joint, slots, rng) for _ in range(2 * _SAMPLES)]
    if small or thorough:
        cells.append(None)  # which stands for every cell
    for cell in cells:
        if failing := mismatch(joint, claim, cell):
            return dict(failing.cell)
    return None


def _sampled_cell(
    joint: Joint, claim: Independence, rng: Random, ends: Iterable[tuple[str, str]]
) -> Assignment | None:
    """Where the whole table is costly: a failure at a few sampled states of the given variables."""
    x, y, z = (tuple(n for n in p if n in joint.mentioned) for p in (claim.x, claim.y, claim.z))
    tables = len(joint.needed(x + y + claim.given))
    if not x or not y or tables <= 1:
        return None
    if tables <= _FEW_TABLES and _cell_count(joint, x + y + z) <= _FEW_CELLS:
        return None
    parts = [(x, y)]
    if _cell_count(joint, x + y) > _FEW_CELLS:
        pairs = [pair for pair in ends if pair[0] in x and pair[1] in y]
        parts = [((a,), (b,)) for a, b in [*pairs, *islice(product(x, y), _MOST_PAIRS)]]
    samples = {tuple(_sample(joint, z, rng).items()): None for _ in range(_SAMPLES)}
    if not z and parts == [(x, y)]:
        return None  # that is the whole table
    for (left, right), sample in product(parts, samples):
        table = joint.weights(left + right, dict(sample) | dict(claim.context))
        if clearest := _clearest(compare_table(table, Independence(left, right), joint.budget)):
            return {**clearest.cell, **dict(sample)}
    return None


def _cell_count(joint: Joint, names: Iterable[str]) -> int:
    return prod(len(joint.states[name]) for name in names)


def _clearest(comparisons: Iterator[Comparison]) -> Comparison | None:
    """The largest difference, or the largest so far once one is easy to see."""
    best, size = None, -1.0
    for count, comparison in enumerate(comparisons):
        if comparison.left != comparison.right:
            gap = abs(comparison.left - comparison.right) / prod(comparison.margins)
            if gap > size:
                best, size = comparison, gap
        if count > 100 and size > 0.01:
            break
    return best


def _sample_slots(joint: Joint, slots: tuple[Slot, ...], rng: Random) -> Assignment:
    """One outcome for the first states of the variables, and another for each number of primes."""
    events = list(map(event_of, slots))
    drawn = {
        primes: _sample(joint, tuple(n for n, s in events if s == primes), rng)
        for primes in dict.fromkeys(s for _, s in events)
    }
    return {slot: drawn[state][name] for slot, (name, state) in zip(slots, events, strict=True)}


def _sample(joint: Joint, names: tuple[str, ...], rng: Random) -> dict[str, str]:
    """States of positive probability in a Bayesian network; elsewhere, states likely to have it."""
    drawn: dict[str, str] = {}
    if joint.directed:
        above = {name: joint.parents.get(name, ()) for name in ancestors(joint.parents, names)}
        joint.budget.spend(20 * len(above))
        for name in TopologicalSorter(above).static_order():
            states = joint.states[name]
            if name in joint.table_of:
                rows, scale = joint.table_of[name].integers
                row = tuple(drawn[parent] for parent in above[name])
                states = rng.choices(states, [rows.get((*row, s), 0) / scale for s in states])
            drawn[name] = rng.choice(states)
    else:
        for factor in joint.factors:
            agreeing = [
                cell
                for cell in factor.rows or ()
                if all(drawn.get(n, s) == s for n, s in zip(factor.scope, cell, strict=True))
            ]
            joint.budget.spend(len(factor.rows or ()))
            drawn.update(zip(factor.scope, rng.choice(agreeing or [()]), strict=False))
    return {name: drawn.get(name, joint.states[name][0]) for name in names}
