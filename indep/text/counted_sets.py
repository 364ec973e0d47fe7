"""A claim such as pa(C) = {A} reaches the kernel as two counts. A note keeps its words."""

from collections.abc import Iterable
from fractions import Fraction

from indep.kernel.core.language import Claim, Equation

_OPENING = "The claim "


def note_on_count(asked: str, count: Equation) -> str:
    return _OPENING + asked + _ending(count)


def as_asked(claim: Claim, notes: Iterable[str]) -> str | None:
    """The claim about sets that this one is the count of, if there is just one."""
    if not isinstance(claim, Equation) or not all(
        isinstance(side, Fraction) for side in (claim.left, claim.right)
    ):
        return None
    ending = _ending(claim)
    matching = [note for note in notes if note.startswith(_OPENING) and note.endswith(ending)]
    return matching[0].removeprefix(_OPENING).removesuffix(ending) if len(matching) == 1 else None


def _ending(count: Equation) -> str:
    return f" is checked by counting: {count.left} in either set, and {count.right} in both."
