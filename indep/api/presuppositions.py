"""What a writer takes for granted: that a comparison which is supposed true has a value.

To the kernel a comparison holds wherever it is undefined, so `P(A | B) = 0.9` holds if B is
impossible. A writer counts it as neither true nor false there, with Kleene's three-valued `not`,
`and` and `or`, and asks whether the claim can be false where the premises are true. That question
is written out here in the kernel's language.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import is_defined, masked_by_zero
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import (
    Addition,
    And,
    Claim,
    Comparing,
    Equation,
    Expression,
    Inequality,
    Intervention,
    Logarithm,
    Node,
    Not,
    Or,
    Probability,
    Product,
    Sign,
    conjuncts,
    events_in,
    free_names,
    is_constant,
    negation,
    operands,
)
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.kernel.tables.evaluate import holds
from indep.kernel.tables.instances import joint_of
from indep.text.elaborate.building import all_of, any_of

_OPPOSITE: dict[Sign, Sign] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def divisors_of(node: Node) -> Iterator[Expression]:
    """Those whose being zero leaves the whole undefined, with no zero factor to mask it."""
    if isinstance(node, Probability):
        if node.given:
            yield Probability(node.given)
    elif isinstance(node, Intervention):
        if node.given:
            yield Intervention(node.given, node.do)
    elif isinstance(node, Logarithm):
        yield node.argument
        yield from divisors_of(node.argument)
    elif isinstance(node, Product):
        yield from node.divisors
        factors = [factor for factor in node.factors if not is_constant(factor)]
        for part in (*node.divisors, *(factors if len(factors) == 1 else ())):
            yield from divisors_of(part)
    else:
        yield from (divisor for part in operands(node) for divisor in divisors_of(part))


def conditions_for_a_value(comparison: Comparing, positive: bool) -> list[Claim]:
    """Claims that all hold, beside the comparison, just where it is true at some state."""
    budget = Budget()
    # Some outcome of the free variables is possible.
    outcome = frozenset(event for event in events_in(comparison, free=True) if event[1] is None)
    sides = comparison.left, comparison.right
    if all(is_defined(side, [outcome], positive, budget) for side in sides):
        return []
    divisors = [d for d in dict.fromkeys(divisors_of(comparison)) if not is_constant(d)]
    if masked_by_zero(comparison, budget, positive) or any(map(free_names, divisors)):
        return [Not(_opposite(comparison))]
    return [
        Inequality(divisor, Fraction(0), ">" if isinstance(divisor, Probability) else "!=")
        for divisor in divisors
    ]


def _opposite(comparison: Comparing) -> Claim:
    """It holds together with the comparison only where that is undefined at every state."""
    left, right = comparison.left, comparison.right
    if isinstance(comparison, Equation):
        return Inequality(left, right, "!=")
    if isinstance(comparison, Inequality):
        sign = _OPPOSITE.get(comparison.sign)
        return Inequality(left, right, sign) if sign else Equation(left, right)
    return nowhere(comparison)


def nowhere(comparison: Comparing) -> Claim:
    """That the comparison is undefined at every state."""
    both = Addition(((1, comparison.left), (1, comparison.right)))
    return Inequality(both, both, "!=")


def is_true(claim: Claim, positive: bool) -> Claim:
    """That the claim holds, and not merely for want of a value."""
    if isinstance(claim, Comparing):
        return all_of([claim, *conditions_for_a_value(claim, positive)])
    if isinstance(claim, Not):
        denied = is_not_false(claim.denied, positive)
        return claim if denied == claim.denied else negation(denied)
    if isinstance(claim, And | Or):
        return _rejoined(claim, [is_true(part, positive) for part in claim.parts])
    return claim


def is_not_false(claim: Claim, positive: bool) -> Claim:
    """That the claim holds, or fails merely for want of a value."""
    if isinstance(claim, Not):
        denied = is_true(claim.denied, positive)
        return claim if denied == claim.denied else any_of(map(negation, conjuncts(denied)))
    if isinstance(claim, And | Or):
        return _rejoined(claim, [is_not_false(part, positive) for part in claim.parts])
    return claim


def _rejoined(claim: And | Or, parts: list[Claim]) -> Claim:
    if tuple(parts) == claim.parts:
        return claim
    join = all_of if isinstance(claim, And) else any_of
    flat = join(parts)
    return join(dict.fromkeys(flat.parts)) if isinstance(flat, And | Or) else flat


def presupposed(question: Question) -> Question:
    """Is the claim false in no instance in which the premises are true?"""
    if question.setting.sizes is not None:  # that is asked where one size is written out
        return question
    premises, added = [], list[Claim]()
    for premise in question.premises:
        true = is_true(premise, question.positive)
        stated, needed = set(conjuncts(premise)), conjuncts(true)
        if stated.issubset(needed):
            added += [part for part in needed if part not in stated]
        premises.append(premise if stated.issubset(needed) else true)
    known = {part for premise in premises for part in conjuncts(premise)} if added else set()
    premises += [part for part in dict.fromkeys(added) if part not in known]
    claim = is_not_false(question.claim, question.positive)
    return Question(claim, tuple(premises), question.setting)


def also_refutes(refutation: Judgement, meant: Question, budget: Budget) -> bool:
    """Whether the counterexample is seen to serve for the question with its presuppositions."""
    asked, instance = refutation.question, refutation.instance
    if meant == asked:
        return True
    if instance is not None:
        with suppress(LimitError, CertificateError):
            joint, stated = joint_of(asked.setting, instance, budget), set(asked.premises)
            met = all(holds(joint, premise) for premise in meant.premises if premise not in stated)
            return met and (meant.claim == asked.claim or not holds(joint, meant.claim))
    return False
