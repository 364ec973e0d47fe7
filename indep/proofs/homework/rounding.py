"""A decimal after `=` that is the true value rounded is read with ≈, and never as an exact fact."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from typing import cast

from indep.checker.given_numbers import is_arithmetic, rewritten
from indep.checker.goals import exactly, value_in
from indep.checker.laws import Rewrite
from indep.checker.proof_state import Line
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    And,
    Claim,
    Equation,
    Expression,
    Inequality,
    conjuncts,
    operands,
)
from indep.text.proof_files.lines import Source

# Whether a line is meant as the second claim, which has ≈, and not as the first.
IsRounded = Callable[[Claim, Claim], bool]

_MOST_OFF = Fraction(1, 20)  # as far as rounding to two digits can move a number
_BEFORE_NO_DECIMAL = re.compile(
    r"(?:≈|\\approx)(?=\s*(?:[\d.]+\s*(?:[-+*/×·(]|\\(?:times|cdot))|[(Pp]|\\[dt]?frac))"
)
_DECIMAL = re.compile(
    r"(?<![<>!:])=(?=\s*(?:\d*\.\d+(?:\s*\\?%)?|\d+\s*\\?%)\s*(?:$|[=≈]|\\approx))"
)


def with_exact_signs(groups: list[list[Source]]) -> tuple[list[list[Source]], set[int]]:
    """With = for ≈ before what is no decimal, and the numbers of those lines."""
    exact = [[replace(s, body=_BEFORE_NO_DECIMAL.sub("=", s.body)) for s in g] for g in groups]
    return exact, {s.number for g in groups for s in g if _BEFORE_NO_DECIMAL.search(s.body)}


def with_approximations(groups: list[list[Source]]) -> list[list[Source]]:
    """With ≈ before each decimal that is a whole side of a step."""
    return [
        [
            replace(line, body=_DECIMAL.sub("≈", line.body)) if group[0].keyword == "have" else line
            for line in group
        ]
        for group in groups
    ]


def as_meant(
    exact: Sequence[Line], loose: Sequence[Line], is_rounded: IsRounded, asides: Collection[str]
) -> list[Line]:
    """Each line of `exact`, or its like in `loose`. An aside that is a chain is its two ends."""
    lines: list[Line] = []
    links: list[Claim] = []
    # Each decimal so far, with what it stands for.
    rounded: dict[Fraction, Expression] = dict(_roundings_of_givens(exact))
    for line, other in zip(exact, loose, strict=True):
        if line.role == "ends":
            line, links = replace(line, claim=_rounded_ends(links) or line.claim), []
            if line.label not in asides:
                line = _after_exact_part(lines, line)
        elif line.claim != other.claim and is_rounded(line.claim, other.claim):
            line = other
        elif meant := _with_exact_values(line.claim, other.claim, rounded, is_rounded):
            line = replace(line, claim=meant)
        if line.role != "assume" and (shown := decimal_in(line.claim)) is not None:
            rounded.setdefault(shown, cast(Inequality, conjuncts(line.claim)[0]).left)
        if line.role == "link":
            links.append(line.claim)
        if line.label not in asides:
            lines.append(line)
        elif line.role != "link":
            lines.append(replace(line, role="aside"))
    return lines


def _roundings_of_givens(lines: Sequence[Line]) -> Iterator[tuple[Fraction, Expression]]:
    """0.333 for a given 1/3, and 0.667 for its complement."""
    assumed = (part for line in lines if line.role == "assume" for part in conjuncts(line.claim))
    for _, number in filter(None, map(value_in, assumed)):
        with suppress(CertificateError):  # it divides by zero
            for chance in (exactly(number), 1 - exactly(number)):
                if round(chance, 9) != chance and chance > Fraction(1, 10):  # two digits show
                    yield from ((round(chance, digits), chance) for digits in (2, 3, 4))


def _with_exact_values(
    exact: Claim, loose: Claim, rounded: Mapping[Fraction, Expression], is_rounded: IsRounded
) -> Claim | None:
    """A later step that computes with a rounded number means the value that was rounded."""
    for claim in dict.fromkeys((exact, loose)):
        meant = claim
        for decimal, value in reversed(list(rounded.items())):
            meant = rewritten(meant, Rewrite(decimal, value))
        if meant != claim and is_rounded(exact, meant):
            return meant
    return None


def conditions_on_rounding(exact: Claim, rounded: Claim, goal: Claim) -> list[Claim]:
    """0.18 = 0.2 is a slip, unless the goal is rounded so. With = the two must be near."""
    shown = decimal_in(rounded)
    if shown is None or shown == decimal_in(goal) or not isinstance(exact, Equation):
        return []
    value = cast(Inequality, conjuncts(rounded)[0]).left
    low, high = sorted(shown * (1 + sign * _MOST_OFF) for sign in (-1, 1))
    if low < 0:
        return []
    return [Inequality(value, low, ">"), Inequality(value, high, "<")]


def decimal_in(claim: Claim) -> Fraction | None:
    """The number after the ≈, if the claim is a rounding."""
    if not is_rounding(claim):
        return None
    bounds = (operands(bound)[1] for bound in conjuncts(claim))
    return sum((bound for bound in bounds if isinstance(bound, Fraction)), Fraction()) / 2


def _after_exact_part(lines: list[Line], ends: Line) -> Line:
    """In a = b ≈ 0.8, a = b is a fact too. So the chain that `lines` end in is cut before the ≈."""
    start = next(place for place, line in enumerate(lines) if line.label == ends.label)
    links = (link.claim for link in lines[start:])
    exact = cast(list[Equation], list(takewhile(lambda link: isinstance(link, Equation), links)))
    cut = start + len(exact)
    if not exact or cut == len(lines) or not is_rounding(lines[cut].claim):
        return ends
    label = f"#{lines[cut].line}.0{cut}"
    exact_ends = replace(ends, claim=Equation(exact[0].left, exact[-1].right))
    lines[cut:] = [exact_ends, *(replace(link, label=label) for link in lines[cut:])]
    return replace(ends, label=label, cites=None)


def is_rounding(claim: Claim) -> bool:
    parts = conjuncts(claim)
    return isinstance(claim, And) and all(
        isinstance(part, Inequality) and is_arithmetic(part.right) for part in parts
    )


def _rounded_ends(links: list[Claim]) -> Claim | None:
    """If the chain ends in a rounded number, its first side rounds to that."""
    while links and isinstance(last := links[-1], Equation) and isinstance(last.left, Fraction):
        links = links[:-1]  # as in 0.06 = 6%
    if not (links and isinstance(first := links[0], Equation) and is_rounding(links[-1])):
        return None
    if not all(isinstance(link, Equation) or is_rounding(link) for link in links):
        return None
    bounds = (part for part in conjuncts(links[-1]) if isinstance(part, Inequality))
    return And(tuple(replace(bound, left=first.left) for bound in bounds))
