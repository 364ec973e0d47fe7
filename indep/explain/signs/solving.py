"""A value as a sum of given terms, or as a product of given factors, in exact arithmetic."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from indep.explain.signs.terms import Quantity, Term, as_fraction, as_number
from indep.explain.signs.vocabulary import Vocabulary
from indep.kernel.polynomials.rational import RationalFunction

_COST_OF_A_GAP = 10**9  # of each unit by which a sum misses the value


def as_sum(
    value: RationalFunction, terms: Sequence[Term], vocabulary: Vocabulary, is_strict: bool = False
) -> list[Term] | None:
    """Positive multiples of a few short terms that add up to the value.

    For a strict inequality, a term that is a mere number is made as large as it can be.
    """
    values = [*(vocabulary.value([term]) for term in terms), value]
    common = vocabulary.ring.one
    for each in values:
        common = vocabulary.ring.times(common, each.bottom / common.gcd(each.bottom))
    rows: dict[Any, dict[int, Fraction]] = {}
    for column, each in enumerate(values):
        polynomial = vocabulary.ring.times(each.top, common / each.bottom)
        for monomial, times in zip(polynomial.monoms(), polynomial.coeffs(), strict=True):
            rows.setdefault(tuple(monomial), {})[column] = as_fraction(times)
    costs = [_cost(term, is_strict) if term.above else -1000 * is_strict for term in terms]
    weights = _cheapest(list(rows.values()), costs, vocabulary)
    chosen = [terms[column].scaled(weight) for column, weight in sorted(weights.items())]
    return None if vocabulary.value(chosen) - value else chosen


def _cost(term: Term, is_strict: bool) -> int:
    """A strict inequality needs a positive term, so for it those are cheaper."""
    length = sum(20 + len(quantity.shown) // 4 for quantity in term.above + term.below)
    return length // 2 if is_strict and 0 not in term.signs else length


def _cheapest(
    rows: list[dict[int, Fraction]], costs: list[int], vocabulary: Vocabulary
) -> dict[int, Fraction]:
    """The simplex method. In each row, the column after the last is the right-hand side."""
    last = len(costs)
    vocabulary.budget.spend(2 * last * len(rows))
    rows = [{c: -v for c, v in row.items()} if row.get(last, 0) < 0 else row for row in rows]
    gains = {
        column: Fraction(_COST_OF_A_GAP * sum(row.get(column, 0) for row in rows) - cost)
        for column, cost in enumerate(costs)
    }
    basis: dict[int, int] = {}  # the column that each row solves for
    while max((gains.get(column, 0) for column in range(last)), default=0) > 0:
        entering = max(range(last), key=lambda column: gains.get(column, 0))
        ratios = [
            (row.get(last, 0) / row[entering], place in basis, place)
            for place, row in enumerate(rows)
            if row.get(entering, 0) > 0
        ]
        if not ratios:  # no cost is least, since the premises contradict each other
            break
        _, _, leaving = min(ratios)
        pivot = {column: v / rows[leaving][entering] for column, v in rows[leaving].items()}
        for row in (*rows, gains):
            if times := row.get(entering):
                vocabulary.budget.spend(15 * len(pivot))
                for column, entry in pivot.items():
                    row[column] = row.get(column, 0) - times * entry
                    if not row[column]:
                        del row[column]
        rows[leaving], basis[leaving] = pivot, entering
    return {column: rows[place][last] for place, column in basis.items() if last in rows[place]}


def as_product(value: RationalFunction, vocabulary: Vocabulary) -> Term | None:
    """Premises and squares take the factors that no probability has; probabilities the rest."""
    probabilities = [*vocabulary.conditionals, *vocabulary.marginals]
    known = [quantity.value.top for quantity in vocabulary.marginals]
    above: list[Quantity] = []
    below: list[Quantity] = []
    for quantity in (*vocabulary.premises, *vocabulary.other_factors):
        core = vocabulary.without(quantity.value.top, known)
        while not core.is_constant() and (core / value.top.gcd(core)).is_constant():
            above.append(quantity)
            value /= quantity.value
    if not vocabulary.without(value.top, known).is_constant():
        return None
    while (times := as_number(value)) is None:
        choices = [(value / quantity.value, quantity, above) for quantity in probabilities]
        choices += [(value * quantity.value, quantity, below) for quantity in vocabulary.marginals]
        choices = [choice for choice in choices if _degrees(choice[0]) < _degrees(value)]
        if not choices:
            return None
        value, quantity, side = min(choices, key=lambda choice: _degrees(choice[0]))
        side.append(quantity)
    return Term(times, tuple(sorted(above, key=lambda q: bool(q.sides))), tuple(below))


def _degrees(value: RationalFunction) -> tuple[int, int]:
    """In all, and then of the denominator, which fewer quantities can remove."""
    below = int(value.bottom.total_degree())
    return int(value.top.total_degree()) + below, below
