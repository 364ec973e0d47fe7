"""A link between plain numbers, in a chain about probability."""

import re
from fractions import Fraction

from indep.documents.parts import Place
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import (
    Equation,
)
from indep.kernel.judgement import Judgement
from indep.proofreading import remarks
from indep.proofreading.arithmetic import decimals_in, is_decimal, range_of
from indep.proofreading.asking import ask
from indep.proofreading.claims import Claimed
from indep.proofreading.notation import Notation
from indep.proofreading.outcome import Outcome

_MIXED_NUMBER = re.compile(r"[0-9]\s*\\[dt]?frac\s*\{?\s*[0-9]")
_APPROXIMATELY = ("≈", "\\approx", "\\simeq")
_LEEWAY = Fraction(1, 20)  # between two numbers that are said to be about equal


def calculation(claimed: Claimed, rounded: set[Fraction], clock: Budget) -> Outcome:
    """`rounded` has the section's decimals that are known to be rounded, and gains this link's."""
    is_approximate = claimed.relation in _APPROXIMATELY
    exact = _decided(
        claimed.left, "=" if is_approximate else claimed.relation, claimed.right, clock
    )
    claim = exact.question.claim
    if exact.status == "proved":
        return Outcome("proved", "The arithmetic is right.", exact)
    if _MIXED_NUMBER.search(claimed.text):
        raise InputError("a number beside a fraction may be a product, or a mixed number")
    if not isinstance(claim, Equation):
        return Outcome(exact.status, "The arithmetic is wrong.", exact)
    for side, number in ((claimed.left, claimed.right), (claimed.right, claimed.left)):
        if is_decimal(number) or (is_approximate and number.isdecimal()):
            if (rounding := _decided(side, "≈", number, clock)).status == "proved":
                rounded.update(decimals_in(number))
                return Outcome("proved", "The arithmetic is right, when it is rounded.", rounding)
            break
    before, after = decimals_in(claimed.left), decimals_in(claimed.right)
    known = {number: slack for number, slack in before.items() if number in rounded}
    fresh = {n: slack for n, slack in after.items() if n not in before or n in known}
    left, right = range_of(claim.left, known), range_of(claim.right, fresh)
    if left is None or right is None:
        raise InputError("it divides by zero")
    leeway = max(map(abs, left + right)) * _LEEWAY if is_approximate else 0
    if left[0] <= right[1] + leeway and right[0] <= left[1] + leeway:
        rounded.update(fresh)
        return Outcome("assumed", "It is right if its numbers are rounded ones.", exact)
    return Outcome(exact.status, remarks.on_arithmetic(claim), exact)


def _decided(left: str, relation: str, right: str, clock: Budget) -> Judgement:
    notation = Notation(clock)
    line = notation.parse(Claimed(Place("", 1), left, relation, right))
    return ask(notation.questions(line)[0], clock)
