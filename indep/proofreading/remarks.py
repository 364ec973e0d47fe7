"""What to say of a formula. The searches for needs and repairs run only when it is asked for."""

import re
from collections.abc import Sequence
from fractions import Fraction

from indep.api.follow_ups import as_expression
from indep.api.presuppositions import presupposed
from indep.documents.parts import Place
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Equation, Independence, Inequality, conjuncts, free_names
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.kernel.tables.evaluate import evaluate
from indep.kernel.tables.instances import joint_of
from indep.proofreading.arithmetic import shown, value_of
from indep.proofreading.asking import WORK, ask, refutation_of
from indep.proofreading.formula import Remark
from indep.proofreading.mending import mended
from indep.proofreading.needs import needs_of
from indep.proofs.repairs import repairs
from indep.search.core.scheduler import PROVES, REFUTES
from indep.text.printing.printer import write_claim


def cause_of(error: InputError) -> str:
    """The reader points at a column of the expanded text, which is not the author's."""
    lines = str(error).split("\n")
    cause = re.sub(r"^(?:line \d+, )?column \d+: ", "", lines[0])
    if len(lines) == 3 and lines[2].strip() == "^":
        near = lines[1][len(lines[2]) - 1 :].strip()[:24]
        cause = f"{cause} (at `{near}`)" if near else cause
    else:
        cause = " ".join([cause, *(line.strip() for line in lines[1:])])
    return f"It was not read: {cause}."


def lines_of(places: Sequence[Place], here: Place) -> str:
    places = sorted(set(places), key=lambda place: (place.file, place.cell or 0, place.line))
    if all(place._replace(line=here.line) == here for place in places):
        numbers = [str(place.line) for place in places]
        return f"line {numbers[0]}" if len(numbers) == 1 else f"lines {_and(numbers)}"
    return _and([str(place) for place in places])


def _and(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def on_needs(question: Question, small: Question, timeout: float | None) -> Remark:
    """Of a claim about every size, they are those of one small size."""
    needs = tuple(map(write_claim, needs_of(small, Budget(timeout))))
    if all(isinstance(part, Independence) for part in conjuncts(small.claim)):
        return Remark("It lays down an independence.", needs)
    if not needs:
        return Remark("It does not always hold, and no independences were found that give it.")
    size = "At a small size it" if question.setting.sizes else "It"
    return Remark(f"{size} rests on {'; '.join(needs)}.", needs)


def on_slip(
    lead: str, refutation: Judgement | None, in_context: Question | None, timeout: float | None
) -> Remark:
    """A repair that always holds comes first, and then one that earlier lines would give.

    The `refutation` has dependent variables if it can, and so shows a wrong repair at once.
    """
    clock = Budget(timeout)
    general = refutation and (refutation.at_size or refutation)
    fix = mended(general, clock, "So corrected, it is true") if general else ""
    if not fix and in_context is not None and (given := refutation_of(in_context, clock)):
        fix = mended(given.at_size or given, clock, "So corrected, it follows from earlier lines")
    if fix or general is None or general.instance is None:
        return Remark(f"{lead} {fix}".strip())
    return Remark(" ".join([lead, *repairs(general, clock)]))


def on_number(why: str, question: Question, timeout: float | None) -> Remark:
    """It may begin a new example, so it is no slip; but say if earlier numbers fix another."""
    claim, clock = conjuncts(question.claim)[0], Budget(timeout)
    if not isinstance(claim, Equation | Inequality) or free_names(claim):
        return Remark(why)
    refutation = ask(presupposed(question), clock, REFUTES, work=3 * WORK)
    if refutation.instance is None:
        return Remark(why)
    value = evaluate(joint_of(question.setting, refutation.instance, Budget()), claim.left, {}, {})
    if not isinstance(value, Fraction):
        return Remark(why)
    fixed = presupposed(question.about(Equation(claim.left, as_expression(value))))
    if ask(fixed, clock, PROVES, work=3 * WORK).status != "proved":
        return Remark(why)
    return Remark(f"{why} By the numbers of earlier lines it would be {shown(value)}.")


def on_arithmetic(claim: Equation) -> str:
    left, right = value_of(claim.left), value_of(claim.right)
    if left is None or right is None:
        return "The arithmetic is wrong."
    return f"The arithmetic is wrong: the left side is {shown(left)}, and the right {shown(right)}."
