"""The search for why a claim holds only because some comparison in it is nowhere defined."""

from collections.abc import Iterator
from fractions import Fraction
from typing import cast

from indep.api.presuppositions import (
    conditions_for_a_value,
    divisors_of,
    is_not_false,
    is_true,
    nowhere,
    presupposed,
)
from indep.api.undefined import (
    WORK_TO_SEEK,
    WORK_TO_SHOW_A_ZERO,
    holds_by_algebra,
    nowhere_defined,
    zero_divisor,
)
from indep.checker.every_size import at_typical_size
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import (
    And,
    Claim,
    Comparing,
    Equation,
    Independence,
    Inequality,
    Logarithm,
    Node,
    Not,
    Or,
    conjuncts,
    is_constant,
    negation,
    nodes_in,
)
from indep.kernel.core.question import Question
from indep.search.core.scheduler import DECIDES, PROVES, Cost, Job, Plan
from indep.search.registry import SEARCHES
from indep.text.elaborate.building import any_of
from indep.text.printing.notation import abridged
from indep.text.printing.printer import printed

_FALSE = Equation(Fraction(0), Fraction(1))
_MOST_PARTS = 20
_MOST_TO_SHOW = 60


def _finite(question: Question, clock: Budget) -> Question:
    """What says nothing at a small size is as good as refused for every size."""
    try:
        return at_typical_size(question, clock.renewed(WORK_TO_SEEK), growth=2)
    except (LimitError, CertificateError):
        return Question(Independence((), ()))


def remarks_on_divisors(question: Question, clock: Budget) -> Iterator[str]:
    """The first part of the claim that always divides by zero."""
    question = _finite(question, clock)
    budget = clock.renewed(WORK_TO_SHOW_A_ZERO)
    for part in conjuncts(question.claim):
        divisor = zero_divisor(question.about(part), budget, _is_quickly_proved)
        if divisor is not None:
            yield f"This {_fault(part, divisor)}, so it says nothing."
            return


def why_vacuous(question: Question, clock: Budget) -> str | None:
    """Why the claim says nothing, if it needs a comparison that never has a value."""
    question = _finite(question, clock)
    budget = clock.renewed(max(WORK_TO_SEEK, 2 * clock.spent))
    premises: tuple[Claim, ...] | None = None
    for comparison, before, others in _doubtful(question.claim, question.positive, (), ()):
        premises = presupposed(question).premises if premises is None else premises
        reached = [is_not_false(negation(part), question.positive) for part in before]
        cause = _why_undefined(
            Question(comparison, (*premises, *reached), question.setting), budget
        )
        if cause is None:
            continue
        # It is idle if another alternative always holds, as one does if nothing meets the premises.
        rest = any_of([is_true(part, question.positive) for part in others] or [_FALSE])
        if not (premises or others) or not _is_proved(
            Question(rest, premises, question.setting), clock.renewed(WORK_TO_SEEK)
        ):
            return cause
    return None


def why_a_premise_is_void(question: Question, clock: Budget) -> str | None:
    """Why a premise cannot be true, if the setting alone leaves it with no value."""
    budget = clock.renewed(max(WORK_TO_SEEK, 2 * clock.spent))
    for premise in question.premises:
        if cause := why_vacuous(Question(premise, (), question.setting), budget):
            return f"the premise {cause}"
    return None


def _doubtful(
    claim: Claim, positive: bool, before: tuple[Claim, ...], others: tuple[Claim, ...]
) -> Iterator[tuple[Comparing, tuple[Claim, ...], tuple[Claim, ...]]]:
    """Each comparison that may be undefined, with the alternatives before it and all beside it."""
    stated = claim.denied if isinstance(claim, Not) else claim
    if isinstance(stated, Comparing):
        if conditions_for_a_value(stated, positive):
            yield stated, before, others
    elif isinstance(stated, And | Or):
        parts = stated.parts if stated is claim else tuple(map(negation, stated.parts))
        either = isinstance(stated, Or) == (stated is claim)
        for number, part in enumerate(parts):
            earlier = parts[max(0, number - _MOST_PARTS) : number] if either else ()
            later = parts[number + 1 : number + _MOST_PARTS] if either else ()
            yield from _doubtful(part, positive, (*before, *earlier), (*others, *earlier, *later))


def _why_undefined(question: Question, budget: Budget) -> str | None:
    """For a comparison that is seen to be undefined at each state of each instance."""
    comparison = cast(Comparing, question.claim)
    is_proved = _is_quickly_proved if question.premises else holds_by_algebra
    divisor = zero_divisor(question, budget, is_proved)
    if divisor is None:
        if not (nowhere_defined(question, budget) or _ruled_out(question, budget)):
            return None
        possible = [d for d in divisors_of(comparison) if not is_constant(d)][:_MOST_PARTS]
        zeros = (question.about(Equation(d, Fraction(0))) for d in possible)
        divisor = next(
            (d for d, zero in zip(possible, zeros, strict=True) if _is_proved(zero, budget)), None
        )
    cause = (
        "at every state it divides by zero, or conditions on an impossible event"
        if divisor is None
        else f"it {_fault(comparison, divisor)}"
    )
    return f"{_abridged(comparison)} is nowhere defined, so it is neither true nor false: {cause}"


def _fault(claim: Claim, zero: Node) -> str:
    logarithms = (node for node in nodes_in(claim) if isinstance(node, Logarithm))
    is_argument = any(node.argument == zero for node in logarithms)
    verb = "takes the logarithm of" if is_argument else "divides by"
    return f"{verb} {_abridged(zero)}, which is always zero"


def _ruled_out(question: Question, budget: Budget) -> bool:
    """Whether the premises leave the comparison with no value. Independences alone cannot."""
    comparison, model = cast(Comparing, question.claim), question.model
    numeric = any(not isinstance(premise, Independence) for premise in question.premises)
    if not (numeric or (question.premises and model is not None and model.fixed)):
        return False
    conditions = conditions_for_a_value(comparison, question.positive)
    if set(conditions).issubset(question.premises):
        return False
    plain = all(isinstance(condition, Inequality) for condition in conditions)
    undefined = any_of(map(negation, conditions)) if plain else nowhere(comparison)
    return _is_proved(question.about(undefined), budget)


def _is_proved(question: Question, budget: Budget) -> bool:
    """A counterexample is sought too, since that ends the search soonest."""
    plan = Plan(SEARCHES, DECIDES, Cost.MODERATE)
    spent = budget.expired or budget.spent >= budget.work - WORK_TO_SHOW_A_ZERO
    return not spent and Job(question, budget, plan).solve().status == "proved"


def _abridged(node: Node) -> str:
    return str(abridged(printed(node), _MOST_TO_SHOW))


def _is_quickly_proved(question: Question, budget: Budget) -> bool:
    return Job(question, budget, Plan(SEARCHES, PROVES, Cost.QUICK)).solve().status == "proved"
