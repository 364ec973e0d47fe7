"""Steps that take logarithms out of a claim."""

from collections.abc import Sequence
from dataclasses import replace

from indep.explain.core.needs import is_evident
from indep.explain.core.outline import Outline, Writer, stating
from indep.kernel.core.budget import Budget
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Claim, Equation, events_in, writes_logarithm
from indep.kernel.core.rule import expect_type
from indep.kernel.logarithms.rules import comparison_of, gathered
from indep.kernel.logarithms.terms import logarithms_of, product_of
from indep.kernel.sizes.rewriting import plus
from indep.kernel.sizes.telescoping import terms_of
from indep.render.blocks import Block, Text, formulas
from indep.text.printing.notation import Math, math
from indep.text.printing.printer import printed

_PRODUCT_RULE = math("log(a b) = log(a) + log(b)")


def _without_zeros(step: Derivation) -> Math:
    claim = comparison_of(step.goal)
    left, right = (
        plus([(sign, term) for sign, term in terms_of(side) if term != 0])
        for side in (claim.left, claim.right)
    )
    return printed(replace(claim, left=left, right=right))


def _showing(part: Derivation, *lead: str | Math) -> Outline:
    """A comparison of numbers needs no argument."""
    statement = stating(*lead, formula=_without_zeros(part))
    claim = part.goal.claim
    return [*statement, part] if any(events_in(claim)) or writes_logarithm(claim) else statement


def _remainder(rest: Derivation) -> Outline:
    return [] if is_evident(rest.goal.claim) else _showing(rest, "It remains to show")


def _weights(lead: str, conditions: Sequence[Derivation]) -> list[Block]:
    claims = dict.fromkeys(part.goal.claim for part in conditions)
    shown = [printed(claim) for claim in claims if any(events_in(claim)) and not is_evident(claim)]
    if len(shown) == 1:
        return stating(lead, formula=shown[0])
    return [Text(f"{lead}:"), formulas(shown, 6)] if shown else []


def _common_weight(conditions: Sequence[Derivation]) -> list[Block]:
    return _weights("The logarithms can be put under one sum, since", conditions)


def gathering(step: Derivation) -> Outline:
    *conditions, products, rest = step.parts
    group = step.rule.group
    is_partial = writes_logarithm(rest.goal.claim)
    subject = "some of the logarithms" if is_partial else "the logarithms"
    if group.bits and is_evident(products.goal.claim):
        argument: Outline = [Text("Use ", math("log(2) = 1"), ".")]
    elif is_evident(products.goal.claim):
        argument = [Text("By ", _PRODUCT_RULE, f", {subject} cancel.")]
    elif step.rule.ordered:
        argument = _showing(products, "The logarithm is increasing, so it is enough to show")
    elif len(group.terms) > 2 or group.bits:
        argument = _showing(products, "By ", _PRODUCT_RULE, f", {subject} cancel if")
    else:
        argument = _showing(products, f"{subject.capitalize()} cancel if")
    conditions = [part for part in conditions if part.goal.claim != products.goal.claim]
    return [*_common_weight(conditions), *argument, *_remainder(rest)]


def gibbs(step: Derivation) -> Outline:
    *conditions, _, totals, rest = step.parts
    weight = gathered(step.goal, step.rule.group, Budget()).weight
    statement = Text(
        *("By Gibbs' inequality, the total of ", math("W log(W / Q)"), " is at least 0 if "),
        *(math("W"), " and ", math("Q"), " have the same total. Apply it to"),
    )
    choice = formulas([math("W = ", printed(weight)), math("Q = ", printed(step.rule.other))])
    agreement = [] if is_evident(totals.goal.claim) else _showing(totals, "The totals agree:")
    return [*_common_weight(conditions), statement, choice, *agreement, *_remainder(rest)]


def entropy(step: Derivation) -> Outline:
    """Several sums in a row may be recognised as entropies."""
    weights, rest = [], step
    while rest.rule.name == "entropy":
        weight, rest = rest.parts
        weights.append(weight)
    return [*_weights("For the weights, use", weights), *_by_definition(rest)]


def _by_definition(rest: Derivation) -> Outline:
    if is_evident(rest.goal.claim):
        return [Text("The claim holds by the definition of entropy.")]
    return _showing(rest, "By the definition of entropy, the claim is")


def exponential(step: Derivation) -> Outline:
    """The kernel derives A / B = A / A, which has no value at a zero. A reader expects A = B."""
    (rest,), premise = step.parts, step.goal.premises[step.rule.premise]
    terms = logarithms_of(expect_type(premise, Equation, "it is no equation"), Budget())
    left, right = (
        product_of([term.logarithm.argument for term in terms if term.sign == sign])
        for sign in (1, -1)
    )
    plain = Equation(left, right)
    lead = "Exponentiate ", printed(premise), ". Wherever that is defined, it gives"
    return [*stating(*lead, formula=printed(plain)), _citing(rest, rest.goal.premises[-1], plain)]


def _citing(step: Derivation, old: Claim, new: Claim) -> Derivation:
    premises = tuple(new if premise is old else premise for premise in step.goal.premises)
    parts = tuple(_citing(part, old, new) for part in step.parts)
    return step._replace(goal=replace(step.goal, premises=premises), parts=parts)


WRITERS: dict[str, Writer] = {
    "exponential": exponential,
    "gathering": gathering,
    "gibbs": gibbs,
    "entropy": entropy,
    "surprisal": lambda step: _by_definition(step.parts[0]),
}
