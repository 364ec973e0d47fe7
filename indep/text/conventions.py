"""The habits of books that the reader follows, and that the printer must therefore steer round."""

import re
from enum import IntEnum
from fractions import Fraction
from unicodedata import normalize

from indep.kernel.core.language import (
    Expression,
    Intervention,
    Probability,
    Slot,
    intervenes,
    nodes_in,
    slot_of,
)
from indep.text.names import lowered, spelled_out

# The states of a variable that can be an event: it fails, it occurs.
TRUTH_VALUES = (("0", "1"), ("false", "true"), ("no", "yes"), ("f", "t"))
LIKE_NOTHING = ("Ø", "ø", "phi", "φ", "ϕ", "0", "none", "nothing", "empty")  # as a condition
DISTRIBUTIONS = frozenset("pq")  # in either case, as in the cross entropy H(p, q)
# As the only state of its variable, as in P(Y=c), one of these may be meant as each state.
STATE_LETTERS = frozenset("abcijkl")
ADDED_CONSTANTS = ("const", "const.", "constant")  # as in log p(x) + const
SURE_EVENTS = ("Ω", "Omega")
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}

_NUMBERED = re.compile(r"(.+[_^])(0|[1-9][0-9]{0,8})")
_SMALL_DIGITS = re.compile("[₀-₉]+")
_TO_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


class OneState(IntEnum):
    """How plainly a line shows that a name in it stands for one state, and not for each."""

    NO = 0
    AS_A_LAST_RESORT = 1
    PERHAPS = 2
    SURELY = 3


def beside_number(relation: str, number: Fraction, is_alone: bool) -> OneState:
    """For a probability on the left of that relation. Only 1/k can be its value at each state."""
    is_equality = relation in ("=", "≈")
    if not 0 < number < 1:
        fixes_value = is_equality or number == {">=": 1, "<=": 0}.get(relation)
        return OneState.SURELY if is_alone and fixes_value and 0 <= number <= 1 else OneState.NO
    if relation == "!=" or not (is_alone or is_equality):
        return OneState.NO
    if number.numerator == 1 and (relation, number.denominator) != (">", 2):
        return OneState.PERHAPS
    return OneState.SURELY


def proportional_in(left: Expression, free: tuple[Slot, ...]) -> list[Slot] | None:
    """What the factor of a proportion is free of, if its left side shows that."""
    if isinstance(left, Intervention) or (isinstance(left, Probability) and left.given):
        return [slot_of(event) for event in left.events if not isinstance(event[1], str)]
    has_bar = any(isinstance(node, Probability) and node.given for node in nodes_in(left))
    return None if has_bar or intervenes(left) else list(free)


def numbered(name: str) -> tuple[str, int] | None:
    """X_1 as X_ and 1."""
    parts = _NUMBERED.fullmatch(name)
    return (parts[1], int(parts[2])) if parts else None


def family_key(stem: str) -> str:
    """X_1 and x_2 are of one family, since x_2 may be a value of X_2."""
    return stem.lower()


def as_typeset(name: str) -> str:
    """Names that look alike on the page, as θ and \\theta or X₁ and X_1 do, give the same."""
    if name.isascii():
        return name
    return _SMALL_DIGITS.sub(lambda small: "_" + small[0].translate(_TO_DIGITS), spelled_out(name))


def with_underscore(name: str) -> str | None:
    """X_1, for X1."""
    parts = re.fullmatch(r"([^\W\d_])([0-9]+)", name)
    return f"{parts[1]}_{parts[2]}" if parts else None


def complemented(name: str) -> str | None:
    """A, for Ā or A'."""
    parts = name if name.isascii() else normalize("NFD", name)
    has_bar = parts[-1:] in ("\u0304", "\u0305") and len(parts) == 2
    return parts[:-1] if has_bar else name[:-1] if name.endswith("'") else None


def is_lower_case(name: str) -> bool:
    return name[:1].islower() and name == lowered(name)


def is_generic_state(state: str, variable: str) -> bool:
    """As x_i is, in X = x_i."""
    stem, _, letter = state.rpartition("_")
    return stem == lowered(variable) and len(letter) == 1 and letter.islower()


def indicated(name: str) -> str | None:
    """A, for I_A."""
    return name[2:] if name.startswith("I_") else None


def looks_like_variable(state: str, variable: str) -> bool:
    """Whether X=Y or X_1=X_2 compares two variables, even if the second stands nowhere else."""
    if state == variable:
        return False
    if {state, variable} <= set("UVWXYZ"):
        return True
    first, second = numbered(variable), numbered(state)
    return bool(first and second and first[0] == second[0] and not is_lower_case(state))
