"""Other equations that would give the claim.

A premise that is a plain product is used as a relation between marginals. One that holds a sum or
a number is put into the claim as it stands, or a multiple of it is subtracted.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import Any, cast

from indep.derived import read_rule
from indep.kernel.calculus.relations import is_product
from indep.kernel.calculus.terms import Expander, Term, exponents
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import SURE, required
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    Addition,
    Claim,
    Equation,
    Event,
    Product,
    event_of,
    events_in,
    free_names,
    nodes_in,
    operands,
    slot_of,
)
from indep.kernel.core.numbers import write_number
from indep.kernel.core.question import Question
from indep.kernel.core.schema import write
from indep.search.calculus.candidates import ordered
from indep.search.calculus.vectors import size_then_text
from indep.search.core.scheduler import Proof

_MOST_BY_SUBSTITUTION = 24
_MOST_MULTIPLES = 12

Restatement = tuple[Question, list[Proof]]  # with the steps that lead to it


def restatements(question: Question, budget: Budget) -> Iterator[Restatement]:
    """The question itself, and then the others, those with fewest steps first."""
    equations = {i: p for i, p in enumerate(question.premises) if isinstance(p, Equation)}
    awkward = {i: p for i, p in equations.items() if not is_product(p) or _has_number(p)}
    steps: list[Proof] = [{"kind": "crossing"}] * _divides_by_sum(question.claim)
    steps += [
        {"kind": "substitution", "premise": index, "side": side, "flipped": flipped}
        for index, side, flipped in product(equations if awkward else (), (0, 1), (True, False))
    ]
    found: list[Restatement] = [(question, [])]
    seen = {question.claim}
    for goal, route in found:
        yield goal, route
        for step in steps if len(found) < _MOST_BY_SUBSTITUTION else ():
            if (changed := after(step, goal, budget)) and changed.claim not in seen:
                seen.add(changed.claim)
                found.append((changed, [*route, step]))
    multiples = (
        (changed, [step])
        for index, premise in reversed(awkward.items())
        for step in _multiples(question.claim, premise, index, budget)
        if (changed := after(step, question, budget))
    )
    yield from islice(multiples, _MOST_MULTIPLES)
    for step in islice(_consequences(question, awkward), _MOST_MULTIPLES):
        if richer := after(step, question, budget):
            last, new = len(question.premises), cast(Equation, richer.premises[-1])
            puts = (
                {"kind": "substitution", "premise": last, "side": side, "flipped": f}
                for side in (0, 1)
                for f in (True, False)
            )
            for use in (*islice(_multiples(question.claim, new, last, budget), 4), *puts):
                if (changed := after(use, richer, budget)) and changed.claim != question.claim:
                    yield changed, [step, use]


def _consequences(question: Question, premises: Mapping[int, Equation]) -> Iterator[Proof]:
    """Each premise at the claim's states, and summed over what is not free in the claim."""
    asked = list(dict.fromkeys(events_in(question.claim, free=True)))
    for index, premise in reversed(list(premises.items())):
        slots = free_names(premise)
        options = [[e for e in asked if e[0] == event_of(slot)[0]] for slot in slots]
        over = [slot for slot, own in zip(slots, options, strict=True) if not own]
        for chosen in islice(product(*filter(None, options)), 4):
            at = dict(zip((slot for slot in slots if slot not in over), chosen, strict=True))
            moved = {slot: event for slot, event in at.items() if event != event_of(slot)}
            needs = SURE.union(*required(premise.left), *required(premise.right))
            times = [
                at.get(slot_of(cast(Event, e)), e) if not isinstance(e[1], str) else e
                for e in ordered(needs)
            ]
            step = {"kind": "summed", "premise": index, "at": write(tuple(moved.items()))}
            if over or times:
                yield {**step, "times": write(times), "over": write(over)}
            if moved:
                yield {**step, "times": [], "over": []}


def after(step: Proof, question: Question, budget: Budget) -> Question | None:
    """What a rule that restates the question makes of it, if it applies."""
    rule = read_rule({**step, "proof": {"kind": "premise"}})
    with suppress(CertificateError):
        changed: Question = next(iter(rule.apply(question, budget).subgoals))[0]
        return changed
    return None


def _multiples(claim: Claim, premise: Equation, index: int, budget: Budget) -> Iterator[Proof]:
    """Each multiple that turns a sum-free term of the premise into one of the claim."""
    pairs = product(_plain_terms(claim, budget), _plain_terms(premise, budget))
    ratios = [(a.coefficient / b.coefficient, exponents(a.pieces, b.pieces)) for a, b in pairs]
    ratios += [(Fraction(sign), {}) for sign in (1, -1)]
    ratios.sort(key=lambda ratio: len(ratio[1]))
    for times, items in dict.fromkeys((n, frozenset(powers.items())) for n, powers in ratios):
        powers = sorted(items, key=lambda item: size_then_text(item[0]))
        above, below = (
            [write(ordered(atom)) for atom, n in powers for _ in range(sign * int(n))]
            for sign in (1, -1)
        )
        multiple = {"times": write_number(times), "above": above, "below": below}
        yield {"kind": "multiple", "premise": index, **multiple}


def _plain_terms(claim: Claim, budget: Budget) -> list[Term]:
    with suppress(CertificateError):
        if isinstance(claim, Equation):
            difference = Addition(((1, claim.left), (-1, claim.right)))
            return [term for term in Expander(list, budget).terms(difference, {}) if not term.bound]
    return []


def _divides_by_sum(claim: Claim) -> bool:
    products = (side for side in operands(claim) if isinstance(side, Product))
    return not all(is_product(divisor) for side in products for divisor in side.divisors)


def _has_number(node: Any) -> bool:
    return any(isinstance(own, Fraction) for own in nodes_in(node))
