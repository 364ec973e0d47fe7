"""Logarithms, and what abbreviates a sum of them: divergences, and entropies at one state."""

from dataclasses import replace
from fractions import Fraction

from indep.kernel.core.language import (
    Addition,
    Event,
    Expression,
    Information,
    Logarithm,
    Names,
    Probability,
    Product,
    free_names,
    slot_of,
)
from indep.text.conventions import is_lower_case
from indep.text.elaborate.building import kept_apart, times
from indep.text.elaborate.choices import Option
from indep.text.elaborate.context import Context, ExpressionReader, Scope
from indep.text.elaborate.continuous import over
from indep.text.names import in_quotes, lowered
from indep.text.syntax import tree
from indep.text.syntax.source import Place

_WHOLE = Option("log is of the whole product after it", "put that product in brackets")
_FIRST = Option("log is of the first factor alone", "put that factor in brackets")


def read_logarithm(
    context: Context, node: tree.Logarithm, scope: Scope, read: ExpressionReader
) -> Expression:
    argument = node.argument
    is_product = isinstance(argument, tree.Factors) and not argument.is_fraction
    if node.may_end_early and is_product and context.choices.pick(_WHOLE, _FIRST):
        assert isinstance(argument, tree.Factors)
        (_, first), *others = argument.factors
        shorter = tree.Logarithm(node.at, first, node.natural)
        return read(context, tree.Factors(node.at, ((1, shorter), *others)), scope)
    return Logarithm(read(context, argument, scope), node.natural)


def as_summand(body: tree.Expression) -> tree.Expression:
    """A logarithm that opens a sum over states may have its weight after it."""
    if isinstance(body, tree.Logarithm) and isinstance(body.argument, tree.Factors):
        return replace(body, may_end_early=True)
    return body


def read_weighted(
    context: Context, node: tree.Weighted, scope: Scope, read: ExpressionReader
) -> Expression:
    """It averages over what stands before the bars of its weight. The conditions stay free."""
    spelled = set(context.spelled)
    weight = read(context, node.weight, scope)
    factors = weight.factors if isinstance(weight, Product) and not weight.divisors else [weight]
    chances = [factor for factor in factors if isinstance(factor, Probability)]
    outcome = [event for chance in chances for event in chance.events]
    if len(chances) < len(factors) or any(isinstance(state, str) for _, state in outcome):
        raise node.weight.at.error("write the distribution as p(x | y), with no state of x fixed")
    free = (name for name, state in outcome if state is None and not context.declared.get(name))
    reals = {text: name for name in free for text in (name, lowered(name))}
    body = read(context, node.body, replace(scope, reals={**scope.reals, **reals}))
    if node.is_divergence:
        body = Logarithm(times([weight], [body]), context.nats)
    elif isinstance(body, Product) and body.divisors:
        body = kept_apart(body)
    context.spelled = spelled | context.spelled.difference(outcome)
    total = over(context, map(slot_of, outcome), times([weight, body]))
    if node.is_divergence:
        context.divergences.add(total)
    return total


def check_divergences(context: Context, sides: list[Expression], at: Place) -> None:
    """Some books average D(p(y | x) || p(y)) over x. Beside a term with no x, that may be meant."""
    if not context.divergences:
        return
    terms = [term for side in sides for term in _terms(side)]
    others = [term for term in terms if term not in context.divergences]
    outside = {slot for term in others for slot in free_names(term)}
    for slot in (slot for term in terms for slot in free_names(term) if slot not in outside):
        if isinstance(slot, str) and any(slot not in free_names(term) for term in terms):
            state = lowered(slot)
            raise at.error(
                f"a divergence given {state} may be at each {state}, or averaged over it; for the "
                f"average write E_{{p({state})}}[D(...)], and for each {state} write out its sum"
            )


def check_not_pointwise(context: Context, sides: list[Expression], at: Place) -> None:
    """Beside a bare log p(x), the H(x) or I(x; y) of some books is a value at one state."""
    terms = [term for side in sides for term in _terms(side)]
    entropic = {n for term in terms if isinstance(term, Information) for n in term.x + term.y}
    logarithms = (term for term in terms if isinstance(term, Logarithm))
    for name in (slot for term in logarithms for slot in free_names(term) if slot in entropic):
        if isinstance(name, str) and is_lower_case(name) and name not in context.usage.quoted:
            raise at.error(
                f"the entropy or information of {name} may be the average, or that at one state; "
                f"write {in_quotes(name)} for the first, or a logarithm for the second"
            )


def _terms(value: Expression) -> list[Expression]:
    """What is added or multiplied in it, numbers aside."""
    if isinstance(value, Addition):
        return [term for _, part in value.terms for term in _terms(part)]
    if isinstance(value, Product):
        return [term for part in (*value.factors, *value.divisors) for term in _terms(part)]
    return [] if isinstance(value, Fraction) else [value]


def information_at(
    context: Context, sides: list[Names], given: Names, states: tuple[Event, ...]
) -> Expression:
    """An entropy or an information in the distribution given some states."""

    def events(*parts: Names) -> tuple[Event, ...]:
        return tuple(dict.fromkeys((name, None) for part in parts for name in part))

    conditions = events(given) + states
    argument: Expression = Probability(events(*sides), conditions)
    if len(sides) > 1:
        argument = times([argument], [times(Probability(events(s), conditions) for s in sides)])
    outcome = events(*sides, given)
    term = times([Probability(outcome, states), Logarithm(argument, context.nats)])
    total = over(context, map(slot_of, outcome), term)
    return total if len(sides) > 1 else Addition(((-1, total),))
