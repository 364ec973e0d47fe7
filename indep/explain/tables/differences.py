"""The two numbers that should have been equal."""

import re
from fractions import Fraction

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Claim,
    Independence,
    Inequality,
    Proportional,
    has_logarithm,
    operands,
    writes_logarithm,
)
from indep.kernel.core.model import States
from indep.kernel.core.question import Question
from indep.kernel.tables.evaluate import Comparison
from indep.kernel.tables.logpolynomial import Exact, LogPolynomial
from indep.kernel.tables.logsum import LogSum
from indep.render.blocks import Block, Formulas, Row, Text
from indep.render.figures import approximate, column, in_decimals
from indep.text.printing.notation import Math, abridged, applied
from indep.text.printing.printer import cell_of, events_of, printed

_ROUNDING = Fraction(1, 10**6)
_LONGEST_SIDE = 70  # pieces
# How a value stands to a number if the comparison fails, with the number on the right or the left.
_INSTEAD = {
    "<": ("not below", "not above"),
    "<=": ("above", "below"),
    ">": ("not above", "not below"),
    ">=": ("below", "above"),
    "!=": ("equal to", "equal to"),
}


def two_numbers(
    question: Question,
    claim: Claim,
    failure: Comparison,
    learning: str = "should change nothing, but these two differ:",
    states: States | None = None,
) -> list[Block]:
    """`states` are the counterexample's, and `learning` ends the sentence on an independence."""
    cell = failure.cell
    if isinstance(claim, Independence):
        # A given variable that the cell leaves out is independent of all, so any state will do.
        declared = question.model.states if question.model else {}
        at = {name: ((states or {}).get(name) or declared.get(name) or "0")[0] for name in claim.z}
        at |= {**cell, **dict(claim.context)}
        x, y, z = ([(n, at[n]) for n in p if n in at] for p in (claim.x, claim.y, claim.given))
        scale = failure.margins[0] * failure.margins[1]
        values = Fraction(failure.left, scale), Fraction(failure.right, scale)
        sides = [applied("P", events_of(x), events_of(given, 10)) for given in (z + y, z)]
        lead = Text("Learning ", events_of(y), f" {learning}")
    else:
        sides = [abridged(printed(side), _LONGEST_SIDE) for side in operands(claim)]
        if isinstance(claim, Proportional):
            return _ratios(sides, failure)
        if has_logarithm(claim):
            is_in_bits = not (writes_logarithm(claim) or question.setting.nats)
            return _with_logarithms(sides, failure, is_in_bits)
        if all(map(_is_number, sides)):
            return [Text("This is false by arithmetic.")]
        values = Fraction(failure.left), Fraction(failure.right)
        where = ("At ", cell_of(cell, 12), " the") if cell else ("The",)
        is_inequality = isinstance(claim, Inequality)
        lead = Text(*where, " inequality fails:" if is_inequality else " two sides differ:")
    rows = [Row(value, (), side) for side, value in zip(sides, column(values), strict=True)]
    if _is_number(sides[0]) != _is_number(sides[1]):  # a number is its own value
        (row,), (number,) = [r for r in rows if not _is_number(r.left)], filter(_is_number, sides)
        verb = "and not "
        if isinstance(claim, Inequality):
            verb = f"which is {_INSTEAD[claim.sign][_is_number(sides[0])]} "
        written = Math(token for token in number if token.kind != "space")
        rows = [row._replace(reason=(verb, written))]
    blocks: list[Block] = [lead, Formulas(rows)]
    gap = abs(values[0] - values[1])
    if 0 < gap < _ROUNDING * max(map(abs, values)):
        remark = f"The difference is only {approximate(gap, 2)}, but it is exact."
        if question.model is not None and question.model.fixed:
            remark += (
                " That is the size of float rounding. If the entries were rounded, enter exact"
                ' values instead: whole weights, Fraction(1, 3), or text such as "1/3".'
            )
        blocks.append(Text(remark))
    return blocks


def _is_number(side: Math) -> bool:
    return bool(re.fullmatch(r"-?[\d.]+( ?/ ?\d+)?", str(side)))


def _ratios(sides: list[Math], failure: Comparison) -> list[Block]:
    compared = (*failure.margins, failure)
    values = iter(column([value for each in compared for value in (each.left, each.right)]))
    rows = []
    for each in compared:
        where = ("at ", cell_of(each.cell, 12)) if each.cell else ()
        rows += [Row(next(values), where, sides[0]), Row(next(values), (), sides[1])]
    if failure.margins:
        return [Text("The two sides are not in the same ratio at these states:"), Formulas(rows)]
    return [Text("No positive factor turns one side into the other:"), Formulas(rows)]


def _in_bits(value: LogSum | Fraction) -> tuple[Fraction, bool]:
    """With whether it is exact, as it is if only powers of 2 stand under its logarithms."""
    budget = Budget()
    reduced = (LogSum(()) + value).in_lowest_terms(budget)
    if all(number.bit_count() == 1 for number in reduced.terms):
        terms = (weight * (number.bit_length() - 1) for number, weight in reduced.terms.items())
        return sum(terms, Fraction(0)), True
    nats, one_bit = (amount.estimate(30, budget)[0] for amount in (reduced, LogSum(()) + 1))
    return nats / one_bit, False


def _as_number(value: Exact) -> tuple[Fraction, bool]:
    """With whether it is exact, as it is if no term has a logarithm left."""
    reduced = LogPolynomial.of(value).in_lowest_terms(Budget())
    if not any(reduced.terms):
        return sum(reduced.terms.values(), Fraction(0)), True
    return reduced.estimate(30, Budget())[0], False


def _with_logarithms(sides: list[Math], failure: Comparison, is_in_bits: bool) -> list[Block]:
    numbers = list(map(_in_bits if is_in_bits else _as_number, (failure.left, failure.right)))
    if is_exact := all(is_rational for _, is_rational in numbers):
        values = column([number for number, _ in numbers])
    else:
        values = [in_decimals(number, 8, is_rational) for number, is_rational in numbers]
    rows = [Row(value, (), side) for side, value in zip(sides, values, strict=True)]
    rows = [row for row in rows if not _is_number(row.left)]  # a number is its own value
    where = ("At ", cell_of(failure.cell, 12), " the") if failure.cell else ("The",)
    subject, verb = ("two sides", "are") if len(rows) > 1 else ("value", "is")
    lead = Text(*where, f" {subject}{' in bits' if is_in_bits else ''} {verb}:")
    remark = [] if is_exact else [Text("The comparison is exact, though what is shown is rounded.")]
    return [lead, Formulas(rows), *remark]
