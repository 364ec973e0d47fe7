"""Whether a comparison holds only because it is nowhere defined."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import cast

from indep.kernel.calculus.relations import is_product
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import top
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import (
    Addition,
    And,
    Claim,
    Comparing,
    Equation,
    Expression,
    Independence,
    Inequality,
    Node,
    Not,
    Or,
    Probability,
    Product,
    Sum,
    conjuncts,
    events_in,
    is_constant,
    negation,
    nodes_in,
)
from indep.kernel.core.logic import Premise
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.wellformed import has_information
from indep.kernel.graphs.maps import is_positive
from indep.kernel.judgement import Judgement
from indep.kernel.polynomials.rational import joint_for
from indep.kernel.sums.tables import Tables
from indep.kernel.tables.evaluate import compare_all
from indep.models.states import BINARY
from indep.search.core.scheduler import DECIDES, PROVES, Cost, Job, Plan
from indep.search.presuppositions import (
    also_refutes,
    conditions_for_a_value,
    divisors_of,
    is_not_false,
    is_true,
    nowhere,
    presupposed,
)
from indep.search.registry import SEARCHES
from indep.text.building import any_of
from indep.text.notation import abridged
from indep.text.printer import printed

_FALSE = Equation(Fraction(0), Fraction(1))
_WORK_TO_SEEK = 3_000_000
_WORK_TO_SHOW_A_ZERO = 100_000
_MOST_PARTS = 20
_MOST_TO_SHOW = 60


def remarks_on_vacuity(judgement: Judgement, clock: Budget) -> Iterator[str]:
    """For a verdict that was not asked for just now, such as one that was saved."""
    question = judgement.question
    if judgement.status == "proved" and nowhere_defined(question, clock.renewed(_WORK_TO_SEEK)):
        yield (
            "The equation is nowhere defined, so it holds only vacuously: at every state it "
            "divides by zero, or conditions on an impossible event."
        )
    elif judgement.instance is not None and not also_refutes(
        judgement, presupposed(question), clock.renewed()
    ):
        yield "The counterexample may rest on a comparison that is undefined in it; ask again."


def remarks_on_divisors(question: Question, clock: Budget) -> Iterator[str]:
    """The first part of the claim that always divides by zero."""
    budget = clock.renewed(_WORK_TO_SHOW_A_ZERO)
    for part in conjuncts(question.claim):
        if (divisor := _zero_divisor(question.about(part), budget, True)) is not None:
            yield f"This divides by {_shown(divisor)}, which is always zero, so it says nothing."
            return


def why_vacuous(question: Question, clock: Budget) -> str | None:
    """Why the claim says nothing, if it needs a comparison that never has a value."""
    budget = clock.renewed(max(_WORK_TO_SEEK, 2 * clock.spent))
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
            Question(rest, premises, question.setting), clock.renewed(_WORK_TO_SEEK)
        ):
            return cause
    return None


def why_a_premise_is_void(question: Question, clock: Budget) -> str | None:
    """Why a premise cannot be true, if the setting alone leaves it with no value."""
    budget = clock.renewed(max(_WORK_TO_SEEK, 2 * clock.spent))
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
    divisor = _zero_divisor(question, budget, bool(question.premises))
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
        else f"it divides by {_shown(divisor)}, which is always zero"
    )
    return f"{_shown(comparison)} is nowhere defined, so it is neither true nor false: {cause}"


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
    spent = budget.expired or budget.spent >= budget.work - _WORK_TO_SHOW_A_ZERO
    return not spent and Job(question, budget, plan).solve().status == "proved"


def _shown(node: Node) -> str:
    return str(abridged(printed(node), _MOST_TO_SHOW))


def nowhere_defined(question: Question, budget: Budget) -> bool:
    """Whether it is seen to be undefined at every state of every instance."""
    claim, model = question.claim, question.model
    if not isinstance(claim, Comparing) or has_information(claim):
        return False
    if _zero_divisor(question, budget) is not None:
        return True
    sums = any(isinstance(node, Sum) for node in nodes_in(claim))
    zeros = model and not is_positive(model) and model.fixed
    if not (
        _may_be_empty(claim)
        or (zeros and (sums or any(s is not None for _, s in events_in(claim))))
    ):
        return False  # it is defined at each possible outcome, and one is possible
    if model is None or None in model.states.values():
        # Only a sum or a hidden variable can tell two further states from any number.
        if sums or (model and model.hidden):
            return False
        model = _generic(claim, question.setting)
    with suppress(LimitError, CertificateError):
        joint = joint_for(model, claim, budget)
        return next(compare_all(joint, claim), None) is None
    return False


def _zero_divisor(question: Question, clock: Budget, search: bool = False) -> Expression | None:
    """A divisor that the laws of probability, the model and the premises make zero everywhere.

    Without `search` it takes only the kernel's algebra, as verifying a saved verdict may.
    """
    if not isinstance(question.claim, Comparing):
        return None
    stated = [
        side
        for premise in question.premises
        if isinstance(premise, Equation) and 0 in (premise.left, premise.right)
        for side in (premise.left, premise.right)
        if isinstance(side, Probability) and not side.given
    ]
    budget = clock.renewed(_WORK_TO_SHOW_A_ZERO)
    for divisor in divisors_of(question.claim):
        if divisor == 0:
            return divisor
        if isinstance(divisor, Probability):
            named = [event for event in divisor.events if isinstance(event[1], str)]
            clash = len(dict(named)) < len(set(named))
            if clash or any(top(own) <= top(divisor) for own in stated):
                return divisor
        elif _may_cancel(divisor):
            with suppress(LimitError, CertificateError):
                if _holds(question.about(Equation(divisor, Fraction(0))), budget, search):
                    return divisor
    return None


def _holds(zero: Question, budget: Budget, search: bool) -> bool:
    if search:
        return bool(Job(zero, budget, Plan(SEARCHES, PROVES, Cost.QUICK)).solve().proof)
    names = tuple(dict(events_in(zero.claim))) or ("X",)
    rule = Tables() if zero.model else Tables(None, ((names, ()),), (Premise(),))
    rule.apply(zero, budget)
    return True


def _may_cancel(divisor: Expression) -> bool:
    return any(
        (isinstance(node, Fraction) and not node)
        or (isinstance(node, Addition) and any(sign < 0 for sign, _ in node.terms))
        or (isinstance(node, Probability) and len(top(node)) > len(dict(events_in(node))))
        for node in nodes_in(divisor)
    )


def _may_be_empty(claim: Comparing) -> bool:
    """Whether it has a divisor that is no plain product, or an event that no outcome meets."""
    for node in nodes_in(claim):
        if isinstance(node, Probability) and len(top(node)) > len(dict(events_in(node))):
            return True
        if isinstance(node, Product) and not all(map(is_product, node.divisors)):
            return True
    return False


def _generic(claim: Comparing, setting: Setting) -> Model:
    """Free tables, with two states beside the named ones where the number is open."""
    model = setting.model
    states = (
        dict(model.states) if model else {n: setting.states.get(n) for n, _ in events_in(claim)}
    )
    for name in [name for name, own in states.items() if own is None]:
        named = sorted({s for other, s in events_in(claim) if other == name and isinstance(s, str)})
        longest = max(named, key=len, default="")
        states[name] = (*named, *(longest + state for state in BINARY))
    if model is None:
        return Model("markov", states, (Factor(tuple(states)),) if states else ())
    return Model(model.kind, states, model.factors)
