"""Chains of relations, link by link."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, cast

from indep.kernel.core.language import (
    And,
    Claim,
    Equation,
    Event,
    Expression,
    Inequality,
    Probability,
    Product,
    Proportional,
    Sign,
    free_names,
    nodes_in,
    slot_of,
    writes_logarithm,
)
from indep.kernel.core.numbers import read_number
from indep.kernel.core.wellformed import NO_PROPORTION
from indep.text.conventions import proportional_in
from indep.text.elaborate.building import equation, signed, times
from indep.text.elaborate.calls import defined_name
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.expressions import read_expression
from indep.text.elaborate.logarithms import check_divergences, check_not_pointwise
from indep.text.elaborate.sets import plain_events
from indep.text.elaborate.stretches import uncounted
from indep.text.syntax import tree

_NORMALISERS = ("alpha", "α", "alpha'", "α'")


class _Side(NamedTuple):
    value: Expression
    is_scaled: bool  # by an undeclared α, which is left out of the value


class ChainReader:
    """The first side sets what the factor of each proportion may depend on."""

    def __init__(self, context: Context, first: tree.Expression, scope: Scope) -> None:
        self.context, self.scope = context, scope
        self.first = self.last = self._side(first)
        self.links: list[tree.Link] = []

    def read(self, link: tree.Link) -> Claim:
        """The next link."""
        left, right = self.last, self._side(link.right)
        if left.is_scaled or right.is_scaled:
            if link.relation not in ("=", "∝"):
                raise link.at.error("an undeclared α stands only in an equation; add `constant α`")
            link = replace(link, relation="∝")
        check_divergences(self.context, [left.value, right.value], link.at)
        if self.context.usage.has_entropy:
            check_not_pointwise(self.context, [left.value, right.value], link.at)
        self.last = right
        self.links.append(link)
        return self._related(left.value, link, right.value)

    def ends(self) -> Claim | None:
        """What the chain says of its two ends, if its relations combine into one."""
        link = _whole_relation(self.links)
        return self._related(self.first.value, link, self.last.value) if link else None

    def _side(self, node: tree.Expression) -> _Side:
        factors = node.factors if isinstance(node, tree.Factors) else ()
        others = tuple(part for part in factors if not self._is_normaliser(part[1]))
        if len(others) == len(factors) or not others:
            return _Side(read_expression(self.context, node, self.scope), False)
        return _Side(read_expression(self.context, tree.Factors(node.at, others), self.scope), True)

    def _is_normaliser(self, node: tree.Expression) -> bool:
        if not (isinstance(node, tree.Call) and node.arguments is None):
            return False
        name, model = node.name.text, self.context.declarations.model
        if name not in _NORMALISERS or node.name.quoted or (model and name in model.symbols):
            return False
        return defined_name(self.context, name) is None and name not in self.context.usage.mentions

    def _related(self, left: Expression, link: tree.Link, right: Expression) -> Claim:
        match link.relation:
            case "=":
                return equation(left, right)
            case "≈":
                return _rounding(left, link)
            case "∝":
                return self._proportion(left, link, right)
        return Inequality(left, right, cast(Sign, link.relation))

    def _proportion(self, left: Expression, link: tree.Link, right: Expression) -> Claim:
        if writes_logarithm(Equation(left, right)):
            raise link.at.error(NO_PROPORTION)
        first = self.first.value
        wanted = proportional_in(first, free_names(Equation(left, right)))
        if link.free_of is not None:
            events = plain_events(self.context, link.free_of, self.scope, occurring=False)
            wanted = list(map(slot_of, events))
        elif wanted is None:
            raise link.at.error(
                "it is not plain what the factor may depend on; "
                "put one P(...) on the left, or write ∝_{A}"
            )
        elif not wanted:
            raise link.at.error(
                "each state before the bar is fixed, so the factor could be anything; "
                "leave one free, as in P(C | x), or write ∝_{x}"
            )
        else:
            left = self._where_first_is_defined(left, right)
        if (sizes := self.context.declarations.sizes) is not None:
            return Proportional(left, right, uncounted(wanted, (first, left, right), sizes))
        free = free_names(Equation(left, right))
        return Proportional(left, right, tuple(s for s in dict.fromkeys(wanted) if s in free))

    def _where_first_is_defined(self, left: Expression, right: Expression) -> Expression:
        """A link may drop a factor that is zero only where the first side has no value.

        Dividing by the first's condition leaves those states out, and changes no proportion.
        """
        first = self.first.value
        if not isinstance(first, Probability) or _is_product_rule(left, right):
            return left
        conditions = (
            n.given for n in nodes_in(Equation(left, right)) if isinstance(n, Probability)
        )
        if not first.given or any(set(first.given) <= set(given) for given in conditions):
            return left
        return times([left], [Probability(first.given)])


def _is_product_rule(left: Expression, right: Expression) -> bool:
    """Whether the two are plainly equal, so that no factor is dropped."""
    powers: Counter[frozenset[Event]] = Counter()
    for sign, side in ((1, left), (-1, right)):
        if isinstance(side, Product) and side.divisors:
            return False
        for factor in side.factors if isinstance(side, Product) else [side]:
            if not isinstance(factor, Probability):
                return False
            powers[frozenset(factor.events + factor.given)] += sign
            powers[frozenset(factor.given)] -= sign
    return not any(power for events, power in powers.items() if events)


def _rounding(left: Expression, link: tree.Link) -> Claim:
    number, sign = link.right, 1
    if isinstance(number, tree.Terms) and len(number.terms) == 1:
        sign, number = number.terms[0]
    if not isinstance(number, tree.Number):
        raise link.at.error("≈ is followed by a decimal, to whose digits the left side rounds")
    scale, value = 100 if number.percent else 1, read_number(number.digits)
    half = Fraction(10) ** int(Decimal(number.digits).as_tuple().exponent) / 2
    low, high = ((value + step) / scale for step in (-half, half))
    if sign < 0:
        at_most = Inequality(left, signed(-low), "<=" if value else "<")
        return And((at_most, Inequality(left, signed(-high), ">")))
    return And((Inequality(left, signed(low), ">=" if value else ">"), Inequality(left, high, "<")))


def _whole_relation(links: list[tree.Link]) -> tree.Link | None:
    others = [link for link in links if link.relation != "="]
    signs = {link.relation for link in others}
    if not others or (len(others) == 1 and (signs != {"≈"} or others[0] is links[-1])):
        return (others or links)[0]
    combines = signs <= {"<", "<="} or signs <= {">", ">="} or signs == {"∝"}
    return min(others, key=lambda link: len(link.relation)) if combines else None
