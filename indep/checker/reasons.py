"""Whether a step is one use of a named reason. That it is true is checked apart from this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

from indep.checker import laws
from indep.checker.do_calculus import uses_of
from indep.checker.uninterpreted import Uninterpreted, chances_in, put
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    Claim,
    Comparing,
    Equation,
    Independence,
    Inequality,
    Not,
    Sum,
    conjuncts,
    nodes_in,
)
from indep.kernel.core.question import Question
from indep.kernel.gaussian.rules import is_weak_transitivity
from indep.kernel.graphs.separation import is_blocked
from indep.kernel.independence.axioms import AXIOMS, GAUSSIAN_AXIOMS, is_instance

FACT = "fact"  # the reason of a step that cites one label and names no rule


class Reason(NamedTuple):
    """`fits` is given the step as a question, whose premises are the facts that it cites."""

    facts: tuple[int, ...]  # how many it may cite
    fits: Callable[[Question, Budget], bool]
    of_model: bool = False
    gaussian: bool = False  # it holds only for Gaussians


def _axiom(rule: str) -> Reason:
    def fits(step: Question, budget: Budget) -> bool:
        budget.spend(100)
        if rule == "symmetry" and isinstance(step.claim, Not):
            return step.premises == (step.claim,)
        stated = map(conjuncts, step.premises)
        pools = [[part for part in parts if isinstance(part, Independence)] for parts in stated]
        if len(pools) == 1 and len(pools[0]) > 1:  # one label for several facts
            pools *= GAUSSIAN_AXIOMS[rule][0]
        return all(
            isinstance(part, Independence)
            and any(is_instance(rule, inputs, part) for inputs in product(*pools))
            for part in conjuncts(step.claim)
        )

    return Reason(tuple(range(GAUSSIAN_AXIOMS[rule][0], 0, -1)), fits)


def _weak_transitivity(step: Question, budget: Budget) -> bool:
    facts = [part for premise in step.premises for part in conjuncts(premise)]
    budget.spend(100 + 10 * len(facts) ** 2)
    return any(is_weak_transitivity(*pair, step.claim) for pair in combinations(facts, 2))


def _comparisons(step: Question) -> list[Comparing]:
    """All of the claim, if it is comparisons: a rounded value is two."""
    comparisons = [part for part in conjuncts(step.claim) if isinstance(part, Comparing)]
    return comparisons if len(comparisons) == len(conjuncts(step.claim)) else []


def _holds_by_form(claims: Sequence[Comparing], step: Question, algebra: Uninterpreted) -> bool:
    try:
        return bool(claims) and all(algebra.shows(claim, step.positive) for claim in claims)
    except CertificateError:  # a divisor is formally zero
        return False


def _algebra(step: Question, budget: Budget) -> bool:
    """With a fact, the step is that fact rearranged."""
    if step.premises:
        return any(restates(step.claim, fact, budget) for fact in conjuncts(step.premises[0]))
    return is_rearranging(step, budget)


def is_rearranging(step: Question, budget: Budget) -> bool:
    return _holds_by_form(_comparisons(step), step, Uninterpreted(budget))


def holds_after_one(step: Question, rewrites: Iterable[laws.Rewrite], budget: Budget) -> bool:
    """Whether one of the rewrites leaves mere rearranging, where the step was more than that."""
    claims = _comparisons(step)
    if not claims or _holds_by_form(claims, step, Uninterpreted(budget)):
        return False
    for old, new in rewrites:
        changed = [
            replace(claim, left=put(claim.left, old, new), right=put(claim.right, old, new))
            for claim in claims
        ]
        if _holds_by_form(changed, step, Uninterpreted(budget)):
            return True
    return False


def _by_law(name: str, step: Question, budget: Budget) -> bool:
    return holds_after_one(
        step, laws.LAWS[name](chances_in(step.claim), step.setting, budget), budget
    )


def _law(name: str, of_model: bool = False) -> Reason:
    return Reason((0,), lambda step, budget: _by_law(name, step, budget), of_model)


def _marginalize(step: Question, budget: Budget) -> bool:
    claims = _comparisons(step)
    if _by_law("marginalize", step, budget):
        return True
    if isinstance(step.claim, Inequality) and holds_after_one(
        step, laws.bounds(chances_in(step.claim), budget), budget
    ):
        return True
    summed = any(isinstance(node, Sum) for node in nodes_in(step.claim))
    if not summed or _holds_by_form(claims, step, Uninterpreted(budget)):
        return False
    wholes = chances_in(step.claim)  # one of them may be summed to 1
    return any(_holds_by_form(claims, step, Uninterpreted(budget, whole)) for whole in wholes)


def _d_separation(step: Question, budget: Budget) -> bool:
    if isinstance(step.claim, Independence) and step.model is not None:
        return is_blocked(step.model, step.claim, budget)
    return _by_law("d_separation", step, budget)


def restates(claim: Claim, fact: Claim, budget: Budget) -> bool:
    """Whether the two say the same, once terms or factors are moved from side to side."""
    if claim == fact:
        return True
    if not (isinstance(claim, Equation | Inequality) and type(claim) is type(fact)):
        return False
    algebra = Uninterpreted(budget)
    try:
        first, second = (
            algebra.cleared(algebra.difference(c.left, c.right)) for c in (claim, fact)
        )
    except CertificateError:
        return False
    if not first or len(first) != len(second):
        return False
    lead = dict([next(iter(second.items()))])
    ratios = (algebra.multiply([{m: t}, algebra.inverse(lead)]) for m, t in first.items())
    return any(algebra.multiply([second, ratio]) == first for ratio in ratios)


def is_its_equation(statement: Claim, equation: Claim, budget: Budget) -> bool:
    if not (isinstance(statement, Independence) and isinstance(equation, Equation)):
        return False
    forms = laws.of_independence(statement, chances_in(equation))
    return any(restates(equation, Equation(*form), budget) for form in forms)


def _fact(step: Question, budget: Budget) -> bool:
    claim, present = step.claim, chances_in(step.claim)
    return claim == step.premises[0] or any(
        restates(claim, fact, budget)
        or is_its_equation(claim, fact, budget)
        or holds_after_one(step, laws.of_fact(fact, present, budget), budget)
        for fact in conjuncts(step.premises[0])
    )


def _definition(step: Question, budget: Budget) -> bool:
    if not step.premises:
        return _by_law("definition", step, budget)
    kinds = {isinstance(claim, Independence) for claim in (step.claim, step.premises[0])}
    restated = kinds == {True} and step.claim == step.premises[0]  # as I(X; Y) = 0 is
    return restated or (len(kinds) == 2 and _fact(step, budget))


def _do_calculus(rule: int) -> Reason:
    def fits(step: Question, budget: Budget) -> bool:
        return holds_after_one(
            step, uses_of(rule, chances_in(step.claim), step.setting, budget), budget
        )

    return Reason((0,), fits, of_model=True)


REASONS: Mapping[str, Reason] = {
    "algebra": Reason((0, 1), _algebra),
    FACT: Reason((1,), _fact),
    "definition": Reason((0, 1), _definition),
    "product_rule": _law("product_rule"),
    "bayes": _law("bayes"),
    "marginalize": Reason((0,), _marginalize),
    "factorization": _law("factorization", of_model=True),
    **{rule: _axiom(rule) for rule in AXIOMS},
    "d_separation": Reason((0,), _d_separation, of_model=True),
    **{f"rule_{number}": _do_calculus(number) for number in (1, 2, 3)},
    "composition": _axiom("composition")._replace(gaussian=True),
    "weak_transitivity": Reason((2, 1), _weak_transitivity, gaussian=True),
}
