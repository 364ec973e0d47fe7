"""Comparisons of entropies that use no notation, read at once like the texts of `plain`."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import cast

from indep.kernel.core.language import (
    Addition,
    Claim,
    Expression,
    Inequality,
    Information,
    Product,
    Sign,
)
from indep.text.conventions import DISTRIBUTIONS
from indep.text.elaborate.building import equation
from indep.text.plain import are_simple, whole_match

_CAPITAL = r"[A-Z](?:_?(?:0|[1-9][0-9]{0,2}))?"
_CAPITALS = rf"{_CAPITAL}(?:, ?{_CAPITAL})*+"
_INFORMATION = rf"(?:H\(|I\({_CAPITALS} ?; ?){_CAPITALS}(?: ?\| ?{_CAPITALS})?\)"
_MULTIPLE = rf"(?:[1-9][0-9]{{0,2}} ?)?{_INFORMATION}"
_ENTROPIES = rf"(0|{_MULTIPLE}(?: ?[-+] ?{_MULTIPLE})*+)"
_COMPARISON = re.compile(rf"{_ENTROPIES} ?([<>]=?|=) ?{_ENTROPIES}")
_PARTS_OF_TERM = re.compile(r"([-+]?) ?([0-9]*) ?[HI]\(([^;|)]+);?([^|)]*)\|?([^)]*)\)")


def plain_entropies(texts: Iterable[object]) -> list[Claim] | None:
    """Such as `2 H(X | Z) <= I(X; Y) + H(Y1, Y2)`, in capitals, with no name twice in a term."""
    claims, every_name = list[Claim](), set[str]()
    for text in texts:
        if not (match := whole_match(_COMPARISON, text)):
            return None
        left, right = (
            _sum_of_entropies(match[1], every_name),
            _sum_of_entropies(match[3], every_name),
        )
        if left is None or right is None:
            return None
        sign = cast(Sign, match[2])
        claims.append(equation(left, right) if match[2] == "=" else Inequality(left, right, sign))
    # Beside X1, a bare X may stand for all such variables.
    is_doubtful = any(len(name) > 1 and name[0] in every_name for name in every_name)
    is_doubtful |= set(map(str.lower, every_name)) == DISTRIBUTIONS  # as in H(P, Q)
    return claims if every_name and are_simple(every_name) and not is_doubtful else None


def _sum_of_entropies(text: str, every_name: set[str]) -> Expression | None:
    """It adds its variables to `every_name`."""
    terms: list[tuple[int, Expression]] = []
    for sign, multiple, *parts in _PARTS_OF_TERM.findall(text):
        x, y, z = [tuple(part.replace(",", " ").split()) for part in parts]
        if len(names := {*x, *y, *z}) < len(x + y + z):
            return None
        every_name |= names
        information = Information(x, y or x, z)
        term = Product((Fraction(int(multiple)), information)) if multiple else information
        terms.append((-1 if sign == "-" else 1, term))
    if len(terms) > 1:
        return Addition(tuple(terms))
    return terms[0][1] if terms else Fraction(0)
