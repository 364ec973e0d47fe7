"""Surface expressions in the kernel's language, with each abbreviation written out."""

from math import log10
from typing import assert_never

from indep.kernel.core.errors import OversizeError
from indep.kernel.core.language import Addition, Expression, Indexed, Product
from indep.kernel.core.numbers import MAX_DIGITS, bit_length
from indep.text.elaborate.building import times
from indep.text.elaborate.calls import read_call
from indep.text.elaborate.collecting import is_function
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.logarithms import read_logarithm, read_weighted
from indep.text.elaborate.moments import read_moment
from indep.text.elaborate.numbers import exact_value
from indep.text.elaborate.powers import with_power_moved
from indep.text.elaborate.probabilities import read_chance, read_information
from indep.text.elaborate.sums import read_over, read_ranged
from indep.text.syntax import tree

_LARGEST_POWER = 1000


def read_expression(context: Context, node: tree.Expression, scope: Scope) -> Expression:
    context.expansion.grow(node.at)
    match node:
        case tree.Chance():
            if node.function is not None and is_function(node, context.declarations):
                return read_call(context, node.function, scope, read_expression)
            return read_chance(context, node, scope)
        case tree.Number():
            return _number(context, node)
        case tree.Bracketed():
            return read_expression(context, node.inner, scope)
        case tree.Terms():
            terms = ((sign, read_expression(context, term, scope)) for sign, term in node.terms)
            return Addition(tuple(terms))
        case tree.Factors():
            parts = ((power, read_expression(context, part, scope)) for power, part in node.factors)
            return times(part if power > 0 else Product((), (part,)) for power, part in parts)
        case tree.Power():
            return _power(context, node, scope)
        case tree.Logarithm():
            return read_logarithm(context, node, scope, read_expression)
        case tree.Weighted():
            return read_weighted(context, node, scope, read_expression)
        case tree.Over() | tree.Integral():
            return read_over(context, node, scope, read_expression)
        case tree.Ranged():
            return read_ranged(context, node, scope, read_expression)
        case tree.Spanned():
            return Indexed(node.operator, node.span, read_expression(context, node.body, scope))
        case tree.Dots():
            raise node.at.error(r"these dots have no end here; end them at a number")
        case tree.Call():
            return read_call(context, node, scope, read_expression)
        case tree.Moment():
            return read_moment(context, node, scope, read_expression)
        case tree.Information():
            return read_information(context, node, scope)
    assert_never(node)


def _number(context: Context, node: tree.Number) -> Expression:
    value = exact_value(node)
    context.bits += bit_length(value)
    if context.bits * log10(2) > 2 * MAX_DIGITS:
        raise OversizeError(f"the numbers pass the limit of {2 * MAX_DIGITS:,} digits in all")
    return value


def _power(context: Context, node: tree.Power, scope: Scope) -> Expression:
    if moved := with_power_moved(context, node, scope):
        return read_expression(context, moved, scope)
    expansion = context.expansion
    power = expansion.integer(node.exponent, scope.indices, node.at)
    if abs(power) > _LARGEST_POWER:
        raise node.at.error(f"a power is past the limit of {_LARGEST_POWER:,}", OversizeError)
    size = expansion.size
    copies = [read_expression(context, node.base, scope)] * abs(power)
    expansion.grow(node.at, (expansion.size - size) * max(0, abs(power) - 1))
    return times(copies) if power >= 0 else times([], copies)
