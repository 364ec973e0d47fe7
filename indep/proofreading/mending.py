"""Slips of the pen, undone: one wrong name, one wrong index, one wrong sign."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, permutations, product

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import (
    Addition,
    Comparing,
    Event,
    Expression,
    Inequality,
    Information,
    Integral,
    Probability,
    Product,
    Proportional,
    Sum,
    event_of,
    events_in,
    slot_of,
)
from indep.kernel.judgement import Judgement
from indep.kernel.tables.instances import joint_of
from indep.proofreading.asking import WORK, proof_of
from indep.proofs.edits import Edit, anywhere, is_small, may_be_true
from indep.text.printing.printer import slots_of, write_claim

_MOST_EDITS = 400
_MOST_PROOFS = 5


def mended(refuted: Judgement, clock: Budget, lead: str) -> str:
    """The first small change that is proved to make it true, in words; or nothing."""
    question, claim = refuted.question, refuted.question.claim
    if refuted.instance is None or not isinstance(claim, Comparing) or not is_small(claim):
        return ""
    joint = joint_of(question.setting, refuted.instance, clock.renewed(10 * WORK))

    with suppress(LimitError):
        changes = islice(_changes(claim), _MOST_EDITS)
        likely = (change for change in changes if may_be_true(change[0], question.setting, joint))
        for new, cause in islice(likely, _MOST_PROOFS):
            if proof_of(question.about(new), clock):
                return f"{cause}. {lead}: {write_claim(new)}."
    return ""


def _changes(claim: Comparing) -> Iterator[tuple[Comparing, str]]:
    if isinstance(claim, Inequality):
        yield replace(claim, left=claim.right, right=claim.left), "The inequality is turned round"
    events = list(dict.fromkeys(events_in(claim)))
    editor = partial(_edits, events=events)
    # The left side is more often what was asked for, so the slip is sought on the right.
    for right, cause in anywhere(claim.right, editor):
        if right != claim.left:
            yield replace(claim, right=right), cause
    yield replace(claim, right=Addition(((-1, claim.right),))), "A minus sign is lost"
    for event in events if isinstance(claim, Proportional) else ():
        factor = Probability((event,))
        cause = f"The factor {write_claim(factor)} is dropped"
        yield replace(claim, right=Product((claim.right, factor))), cause
    for left, cause in anywhere(claim.left, editor):
        if left != claim.right:
            yield replace(claim, left=left), cause


def _edits(node: Expression, events: list[Event]) -> Iterator[Edit]:
    if isinstance(node, Probability | Information):
        for new in _with_other_name(node, events):
            yield new, f"{write_claim(node)} should be {write_claim(new)}"
    elif isinstance(node, Sum):
        slots = [slot_of(event) for event in events if not isinstance(event[1], str)]
        for old, slot in product(node.names, slots):
            if slot not in node.names:
                names = tuple(slot if name == old else name for name in node.names)
                indices = f"over {slots_of([slot])}, and not {slots_of([old])}"
                cause = f"The {_operator(node)} should be {indices}"
                yield replace(node, names=names), cause
        for event in map(event_of, node.names):
            weight = Probability((event,))
            cause = f"The {_operator(node)} lacks the weight {write_claim(weight)}"
            body = (
                node.body.factors
                if isinstance(node.body, Product) and not node.body.divisors
                else (node.body,)
            )
            yield replace(node, body=Product((weight, *body))), cause
    elif isinstance(node, Addition):
        for place, (sign, term) in enumerate(node.terms):
            terms = (*node.terms[:place], (-sign, term), *node.terms[place + 1 :])
            yield Addition(terms), f"{write_claim(term)} has the wrong sign"
    elif isinstance(node, Product):
        for above, below in product(node.factors, node.divisors):
            factors = tuple(below if factor is above else factor for factor in node.factors)
            divisors = tuple(above if divisor is below else divisor for divisor in node.divisors)
            cause = f"{write_claim(above)} and {write_claim(below)} have changed places"
            yield Product(factors, divisors), cause


def _operator(node: Sum) -> str:
    return "integral" if isinstance(node, Integral) else "sum"


def _with_other_name(node: Probability | Information, events: list[Event]) -> Iterator[Expression]:
    present = list(dict.fromkeys(events_in(node)))
    for old, new in product(present, events):
        if isinstance(node, Probability) and new not in present:
            if old in node.events:
                yield replace(node, events=tuple(new if e == old else e for e in node.events))
            if old in node.given:
                yield replace(node, given=tuple(new if e == old else e for e in node.given))
        elif isinstance(node, Information) and new not in present:
            yield _renamed(node, {old[0]: new[0]})
    if isinstance(node, Information):
        for (first, _), (second, _) in permutations(present, 2):
            yield _renamed(node, {first: second, second: first})


def _renamed(node: Information, new: dict[str, str]) -> Information:
    x, y, z = (tuple(new.get(name, name) for name in side) for side in (node.x, node.y, node.z))
    return Information(x, y, z)
