"""Which readings of a text are reasonable, and what to say if several are."""

from collections.abc import Sequence
from typing import TypeVar

from indep.kernel.core.errors import InputError
from indep.text.elaborate.choices import Option
from indep.text.elaborate.passes import Reading

Content = TypeVar("Content")


class AmbiguityError(InputError):
    """The text can be read in several ways."""


def likeliest(readings: Sequence[Reading[Content]]) -> list[Reading[Content]]:
    """Those with the fewest names that are used only once."""
    if len(readings) == 1:
        return list(readings)
    usual = [reading for reading in readings if not reading.is_last_resort] or readings
    fewest = min(reading.lone_names for reading in usual)
    return [reading for reading in usual if reading.lone_names == fewest]


def only_reading(readings: Sequence[Reading[Content]]) -> Reading[Content]:
    first, *others = likeliest(readings)
    if others:
        raise ambiguous([first, *others])
    return first


def ambiguous(readings: Sequence[Reading[Content]], outcomes: Sequence[str] = ()) -> InputError:
    """Names each reading, its outcome if it has one, and how to choose it."""
    shared = set[Option].intersection(*(set(reading.options) for reading in readings))
    count = "two" if len(readings) == 2 else len(readings)
    lines = [f"the text has {count} readings{', with different answers' if outcomes else ''}:"]
    for position, reading in enumerate(readings):
        options = [option for option in reading.options if option not in shared]
        outcome = f"{outcomes[position]} " if outcomes else ""
        meaning = " and ".join(option.meaning for option in options)
        choice = " and ".join(dict.fromkeys(option.choice for option in options))
        lines.append(f"  {outcome}where {meaning}; for that, {choice}")
    return AmbiguityError("\n".join(lines))
