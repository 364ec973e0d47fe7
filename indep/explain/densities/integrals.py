"""A proof takes the same steps for sums and integrals. Here its sums become integrals."""

from collections.abc import Collection, Sequence
from itertools import groupby

from indep.kernel.core.check import Derivation
from indep.text.printing.notation import Math, Token, joined, math, one, summed

_ENDS_OF_A_TERM = {"+", "-", "=", "<", "<=", ">", ">=", "!=", "∝", "~", ",", ";"}
_DEPTHS = {"(": 1, "[": 1, ")": -1, "]": -1}


def continuous_in(step: Derivation) -> frozenset[str]:
    """The variables of this step that have densities, and those of the goals that it leaves."""
    if step.goal.gaussian and step.goal.model is not None:
        return frozenset(step.goal.model.states)
    return step.goal.setting.continuous.union(*(p.goal.setting.continuous for p in step.parts))


def with_integrals(formula: Math, continuous: Collection[str]) -> Math:
    """As in `sum_c ∫ P(c, z) dz` for `sum_{c, z} P(c, z)`."""
    for start, token in enumerate(formula):
        slots = _slots(token.under) if token[:2] == ("sum", "sum") else []
        if integrated := [slot for slot in slots if _variable(slot) in continuous]:
            end = _end_of_term(formula, start + 2)
            body = with_integrals(Math(formula[start + 2 : end]), continuous)
            integral = math(one("sign", "∫"), " ", body, *(math(" d", s) for s in integrated))
            discrete = joined(", ", (slot for slot in slots if slot not in integrated))
            rest = with_integrals(Math(formula[end:]), continuous)
            return math(Math(formula[:start]), summed(discrete, integral), rest)
    return formula


def _slots(bound: Sequence[Token]) -> list[Math]:
    pieces = groupby(bound, key=lambda token: token[:2] in (("sign", ","), ("space", " ")))
    slots = [Math(tokens) for is_comma, tokens in pieces if not is_comma]
    is_index = any(token[:2] == ("sign", "=") for token in bound)
    return [] if is_index else slots


def _variable(slot: Math) -> str:
    """A further state, as in x', has its variable under it."""
    return (slot[0].under or slot)[0].text


def _end_of_term(formula: Math, start: int) -> int:
    depth = 0
    for place, token in enumerate(formula[start:], start):
        depth += _DEPTHS.get(token.text, 0) if token.kind == "sign" else 0
        if depth < 0:
            return place
        is_end = token.kind == "sign" and token.text in _ENDS_OF_A_TERM
        is_word = token.kind == "words" and token.text in ("and", "or", "for")
        if depth == 0 and (is_end or is_word or token[:2] == ("function", "d")):
            return place - 1 if formula[place - 1].kind == "space" else place
    return len(formula)
