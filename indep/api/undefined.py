"""Comparisons that are nowhere defined, as far as that can be seen with no search."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from indep.api.presuppositions import (
    also_refutes,
    divisors_of,
    presupposed,
)
from indep.kernel.calculus.relations import is_product
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import top
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import (
    Addition,
    Comparing,
    Equation,
    Expression,
    Probability,
    Product,
    Sum,
    events_in,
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

WORK_TO_SEEK = 3_000_000
WORK_TO_SHOW_A_ZERO = 100_000


def remarks_on_vacuity(judgement: Judgement, clock: Budget) -> Iterator[str]:
    """For a verdict that was not asked for just now, such as one that was saved."""
    judgement = judgement.at_size or judgement
    question = judgement.question
    if judgement.status == "proved" and nowhere_defined(question, clock.renewed(WORK_TO_SEEK)):
        yield (
            "The equation is nowhere defined, so it holds only vacuously: at every state it "
            "divides by zero, or conditions on an impossible event."
        )
    elif judgement.instance is not None and not also_refutes(
        judgement, presupposed(question), clock.renewed()
    ):
        yield "The counterexample may rest on a comparison that is undefined in it; ask again."


def nowhere_defined(question: Question, budget: Budget) -> bool:
    """Whether it is seen to be undefined at every state of every instance."""
    claim, model = question.claim, question.model
    if not isinstance(claim, Comparing) or has_information(claim) or question.setting.sizes:
        return False
    if zero_divisor(question, budget, holds_by_algebra) is not None:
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


def zero_divisor(
    question: Question, clock: Budget, is_proved: Callable[[Question, Budget], bool]
) -> Expression | None:
    """A divisor that the laws of probability, the model and the premises make zero everywhere."""
    if not isinstance(question.claim, Comparing):
        return None
    stated = [
        side
        for premise in question.premises
        if isinstance(premise, Equation) and 0 in (premise.left, premise.right)
        for side in (premise.left, premise.right)
        if isinstance(side, Probability) and not side.given
    ]
    budget = clock.renewed(WORK_TO_SHOW_A_ZERO)
    for divisor in divisors_of(question.claim):
        if divisor == 0:
            return divisor
        if isinstance(divisor, Probability):
            named = [event for event in divisor.events if isinstance(event[1], str)]
            clash = len(dict(named)) < len(set(named))
            if clash or any(top(impossible) <= top(divisor) for impossible in stated):
                return divisor
        elif _may_cancel(divisor):
            with suppress(LimitError, CertificateError):
                if is_proved(question.about(Equation(divisor, Fraction(0))), budget):
                    return divisor
    return None


def holds_by_algebra(zero: Question, budget: Budget) -> bool:
    """By the kernel's normal form for sums alone."""
    names = tuple(dict(events_in(zero.claim))) or ("X",)
    rule = Tables() if zero.model else Tables(None, ((names, ()),), (Premise(),))
    try:
        rule.apply(zero, budget)
    except CertificateError:
        return False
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
    for name in [name for name, declared in states.items() if declared is None]:
        named = sorted({s for other, s in events_in(claim) if other == name and isinstance(s, str)})
        longest = max(named, key=len, default="")
        states[name] = (*named, *(longest + state for state in BINARY))
    if model is None:
        return Model("markov", states, (Factor(tuple(states)),) if states else ())
    return Model(model.kind, states, model.factors)
