"""Where a text can be read in several ways, and how each way is gone through."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from indep.kernel.core.errors import InputError, OversizeError

MAX_READINGS = 32

Result = TypeVar("Result")


class Option(NamedTuple):
    meaning: str  # it follows the word "where"
    choice: str  # what to do so that this alone is meant
    last_resort: bool = False  # it counts only if a premise is impossible in each other reading


class Choices:
    """The answers to the doubts of one reading. Past those that are planned, it takes the first."""

    def __init__(self, plan: tuple[int, ...] = ()) -> None:
        self.plan = plan
        self.doubts: dict[tuple[Option, ...], int] = {}

    def pick(self, *options: Option) -> int:
        """The same doubt gets the same answer wherever it is met."""
        position = len(self.doubts)
        return self.doubts.setdefault(
            options, self.plan[position] if position < len(self.plan) else 0
        )

    @property
    def taken(self) -> tuple[Option, ...]:
        return tuple(options[answer] for options, answer in self.doubts.items())

    def other_plans(self) -> Iterator[tuple[int, ...]]:
        """Those that part from this one at a doubt that was not planned for."""
        answers = tuple(self.doubts.values())
        for position, options in reversed(list(enumerate(self.doubts))):
            if position >= len(self.plan):
                yield from ((*answers[:position], other) for other in range(1, len(options)))


def each_reading(read: Callable[[Choices], Result]) -> list[Result]:
    """A way of reading that meets an error is no reading. If each does, the first error stands."""
    results, errors, plans = [], [], [tuple[int, ...]()]
    for plan in plans:
        choices = Choices(plan)
        try:
            results.append(read(choices))
        except OversizeError:
            raise
        except InputError as error:
            errors.append(error)
        plans += choices.other_plans()
        if len(plans) > MAX_READINGS:
            ways = "; ".join(
                " or ".join(option.choice for option in options) for options in choices.doubts
            )
            raise InputError(f"the text has too many readings; to settle them, {ways}")
    if not results:
        raise errors[0]
    return results
