"""One reading, or none: a text that can be read in several ways is answered only if they agree."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import TypeVar

from indep.api.follow_ups import contradict, is_proved
from indep.api.verdict import Verdict
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Claim
from indep.kernel.core.question import Question
from indep.text.elaborate.ambiguity import AmbiguityError, ambiguous, likeliest
from indep.text.elaborate.passes import Reading
from indep.text.reading import Asked, QuestionText

Content = TypeVar("Content")
Result = TypeVar("Result")

# Beyond this many lines, a refutation is not held against the text without each of them.
MOST_LINES_TO_LEAVE_OUT = 60


def reasonable(
    readings: Sequence[Reading[Content]],
    premises_of: Callable[[Content], Iterable[Claim]],
    timeout: float | None,
) -> list[Reading[Content]]:
    """Without those that make a single premise impossible, if another does not."""
    if len(readings) == 1:
        return list(readings)
    shared = set[Claim].intersection(*(set(premises_of(r.content)) for r in readings))

    def is_possible(reading: Reading[Content]) -> bool:
        particular = (p for p in premises_of(reading.content) if p not in shared)
        return not any(contradict((premise,), reading.setting, timeout) for premise in particular)

    usual = [reading for reading in readings if not reading.is_last_resort]
    possible = list(filter(is_possible, usual))
    if not possible:
        possible = [r for r in readings if r.is_last_resort and is_possible(r)]
    return likeliest(possible or readings)


def agreed(
    readings: Sequence[Reading[Content]],
    answer: Callable[[Reading[Content]], Result],
    outcome: Callable[[Result], str],
) -> tuple[Reading[Content], Result]:
    """The first reading with its answer, if each has the same outcome."""
    answered, errors = [], []
    for reading in readings:
        try:
            answered.append((reading, answer(reading)))
        except InputError as error:
            errors.append(error)
    if not answered:
        raise errors[0]
    outcomes = [outcome(result) for _, result in answered] if len(answered) > 1 else []
    if len(set(outcomes)) > 1:
        raise ambiguous([reading for reading, _ in answered], outcomes)
    return answered[0]


def question_in(reading: Reading[Asked]) -> Question:
    premises, (claim,) = reading.content
    return Question(claim, tuple(premises), reading.setting)


def verdict_on(
    text: QuestionText,
    ask: Callable[[Question, Budget, tuple[str, ...]], Verdict],
    budget: Budget,
    question_of: Callable[[Reading[Asked]], Question] = question_in,
    outcome: Callable[[Verdict], str] = attrgetter("status"),
) -> Verdict:
    """`ask` takes the notes on the reading too."""
    readings = reasonable(text.readings(), lambda asked: asked.premises, budget.timeout)

    def answer(reading: Reading[Asked]) -> Verdict:
        allowance = budget if len(readings) == 1 else budget.renewed()
        return ask(question_of(reading), allowance, reading.notes)

    reading, verdict = agreed(readings, answer, outcome)
    if verdict.status == "refuted" and reading.depends_on_others:
        for position, rival in _readings_without_one(text, reading):
            if is_proved(question_of(rival), budget.timeout):
                raise turned_by(text.premises[position][0] or "a premise", reading.notes)
    return verdict


def _readings_without_one(
    text: QuestionText, whole: Reading[Asked]
) -> Iterator[tuple[int, Reading[Asked]]]:
    """For each premise without which the other lines are read in another way."""
    premises, claims = whole.content
    for position in range(len(premises) if len(premises) <= MOST_LINES_TO_LEAVE_OUT else 0):
        others = Asked(premises[:position] + premises[position + 1 :], claims)
        with suppress(InputError):
            rival = likeliest(text.readings(without=position))[0]
            if rival.content != others or rival.setting.states != whole.setting.states:
                yield position, rival


def turned_by(place: str, notes: Sequence[str], claim: str = "the claim") -> InputError:
    """A line that is added can only make more follow, unless it changes what the others say."""
    shown = [note for note in notes if note.startswith("Read") and "any state" not in note]
    return AmbiguityError(
        f"{claim} is proved without {place}, and refuted with it, since that line changes how the "
        f"others are read. {''.join(f'{note} ' for note in shown[:3])}Leave it out, or declare "
        "what the names are, as in `event A`, or put one in quotes"
    )
