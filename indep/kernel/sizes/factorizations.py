"""A premise such as P(X_{1:N}) = P(X_1) prod_i P(X_i | X_{i-1}), read as a graph for each size.

Let P(A | W) be a product of conditionals, which have each variable of A before the bar exactly
once, and have no cycle. Extend each conditional in any way to the states where it is undefined.
Their product with P(W) is then a distribution Q. Where P is positive every factor is defined, so
Q = P there; and since both sum to 1, Q = P everywhere. So P factorizes, whatever its zeros are.
"""

from collections.abc import Iterable, Sequence
from itertools import permutations, product
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import (
    Claim,
    Equation,
    Event,
    Expression,
    Indexed,
    Probability,
    Product,
)
from indep.kernel.core.rule import expect_type
from indep.kernel.core.sizes import Edges, Index, Sizes, Span
from indep.kernel.sizes.graphs import is_acyclic
from indep.kernel.sizes.members import Relatives, Stretch, members_of, single
from indep.kernel.sizes.order import Order
from indep.kernel.sizes.rewriting import variable_or_stem

_NO_FACTORIZATION = "the premise is no factorization"


class Conditional(NamedTuple):
    """One for each value of the counter, if there is one."""

    children: list[str]
    parents: list[str]
    spans: tuple[Span, ...] = ()


class Factorized(NamedTuple):
    """The variables and families that it covers, and its edges.

    The children of one conditional are joined both ways, so that a quotient keeps them together.
    """

    covered: set[str]
    edges: list[Edges] | None  # None for those of the DAG


def factorized(premise: Claim, sizes: Sizes, order: Order, budget: Budget) -> Factorized:
    """Raise CertificateError unless the premise is such a factorization, at each size."""
    equation = expect_type(premise, Equation, _NO_FACTORIZATION)
    left, right = equation.left, equation.right
    if not isinstance(left, Probability):
        left, right = right, left
    whole = _conditional(left, ())
    tables = [Conditional(whole.parents, []), *_conditionals(right, ())]
    size = sum(len(table.children) + len(table.parents) for table in (whole, *tables))
    budget.spend(20 * size**2)
    covered = _covered([Conditional(whole.children + whole.parents, [])], sizes, order)
    require(covered == _covered(tables, sizes, order), "the two sides have different variables")
    if _is_over_the_dag(tables, sizes):
        return Factorized(covered, None)
    parents = {variable_or_stem(name, sizes) for table in tables for name in table.parents}
    require(parents <= covered, "a condition is not on the left side")
    edges = [Edges(*pair, t.spans) for t in tables for pair in product(t.parents, t.children)]
    require(is_acyclic(edges, order, sizes, budget), "the conditionals may form a cycle")
    edges += [Edges(*pair, t.spans) for t in tables for pair in permutations(t.children, 2)]
    edges += [Edges(child, child) for t in tables if not t.spans for child in t.children]
    return Factorized(covered, edges)


def _names(events: Sequence[Event]) -> list[str]:
    require(all(state is None for _, state in events), "a factorization is about all states")
    return [name for name, _ in events]


def _conditional(factor: Expression, spans: tuple[Span, ...]) -> Conditional:
    table = expect_type(factor, Probability, _NO_FACTORIZATION)
    return Conditional(_names(table.events), _names(table.given), spans)


def _conditionals(side: Expression, spans: tuple[Span, ...]) -> list[Conditional]:
    if isinstance(side, Product) and not side.divisors:
        return [table for factor in side.factors for table in _conditionals(factor, spans)]
    if isinstance(side, Indexed) and side.operator == "product" and not spans:
        return _conditionals(side.body, (side.span,))
    return [_conditional(side, spans)]


def _is_over_the_dag(tables: Sequence[Conditional], sizes: Sizes) -> bool:
    condition, *others = tables
    if sizes.dag is None or condition.children or len(others) != 1 or not others[0].spans:
        return False
    children, parents, ((counter, *_),) = others[0]
    member, above = single(sizes.dag, Index(counter)), Relatives("pa", sizes.dag, Index(counter))
    return (children, parents) == ([str(member)], [str(above)])


def _covered(tables: Iterable[Conditional], sizes: Sizes, order: Order) -> set[str]:
    """The variables and the whole families that the children are, each exactly once."""
    others: list[str] = []
    stretches: dict[str, list[Stretch]] = {}
    for table in tables:
        for name in table.children:
            if members_of(name, sizes) is None and not table.spans:
                others.append(name)
            else:
                stretch = _stretch_of(name, table.spans, sizes)
                stretches.setdefault(stretch.stem, []).append(stretch)
    require(len(set(others)) == len(others), "a variable has two conditionals")
    for stem, pieces in stretches.items():
        require(_tile(pieces, *sizes.families[stem], order), "a family is not covered just once")
    return {*others, *stretches}


def _stretch_of(name: str, spans: tuple[Span, ...], sizes: Sizes) -> Stretch:
    """All that a child is, as the counter runs."""
    child = expect_type(members_of(name, sizes), Stretch, _NO_FACTORIZATION)
    if not spans:
        return child
    ((counter, first, last),), shift = spans, child.first.offset
    require(
        child.is_single and child.first.letter == counter, "a child does not follow the counter"
    )
    return Stretch(child.stem, first.plus(shift), last.plus(shift))


def _tile(pieces: Sequence[Stretch], first: Index, last: Index, order: Order) -> bool:
    """Whether each starts where another stops, from first to last, and none runs backwards."""
    remaining = [piece for piece in pieces if not order.shows(piece.last.plus(1), piece.first)]
    while remaining:
        following = next((p for p in remaining if order.difference(p.first, first) == 0), None)
        if following is None or not order.shows(first, following.last.plus(1)):
            return False
        remaining.remove(following)
        first = following.last.plus(1)
    return order.difference(last.plus(1), first) == 0
