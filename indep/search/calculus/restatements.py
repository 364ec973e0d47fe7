"""Other equations that would give the claim.

A premise that is a plain product is used as a relation between marginals. One that holds a sum or
a number is put into the claim as it stands, or a multiple of it is subtracted.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice, product
from typing import Any, cast

from indep.kernel.calculus.relations import is_product
from indep.kernel.calculus.terms import Expander, Term, exponents
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import SURE, required
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    Addition,
    Claim,
    Equation,
    Product,
    event_of,
    events_in,
    free_names,
    nodes_in,
    operands,
    slot_of,
)
from indep.kernel.core.question import Question
from indep.kernel.sums.rewriting import Crossing, Multiple, Substitution, Summed
from indep.search.calculus.candidates import ordered
from indep.search.calculus.vectors import size_then_text
from indep.search.calculus.wrappers import Wrapper, restated

_MOST_BY_SUBSTITUTION = 24
_MOST_MULTIPLES = 12
_MOST_FOR_EACH_CONSEQUENCE = 4

Restatement = tuple[Question, list[Wrapper]]  # with the steps that lead to it


def restatements(question: Question, budget: Budget) -> Iterator[Restatement]:
    """The question itself, and then the others, those with fewest steps first."""
    equations = {i: p for i, p in enumerate(question.premises) if isinstance(p, Equation)}
    awkward = {i: p for i, p in equations.items() if not is_product(p) or _has_number(p)}
    steps: list[Wrapper] = [Crossing] if _divides_by_sum(question.claim) else []
    if awkward:
        steps += [step for index in equations for step in _substitutions(index)]
    yield from _by_repeated_steps(question, steps, budget)
    yield from islice(_by_multiples(question, awkward, budget), _MOST_MULTIPLES)
    for consequence in islice(_consequences(question, awkward), _MOST_MULTIPLES):
        yield from _by_consequence(question, consequence, budget)


def _substitutions(premise: int) -> Iterator[Wrapper]:
    for side, flipped in product((0, 1), (True, False)):
        yield partial(Substitution, premise, side, flipped)


def _by_repeated_steps(
    question: Question, steps: list[Wrapper], budget: Budget
) -> Iterator[Restatement]:
    queue: list[Restatement] = [(question, [])]
    seen = {question.claim}
    for goal, route in queue:
        yield goal, route
        if len(queue) >= _MOST_BY_SUBSTITUTION:
            continue
        for step in steps:
            changed = restated(goal, step, budget)
            if changed and changed.claim not in seen:
                seen.add(changed.claim)
                queue.append((changed, [*route, step]))


def _by_multiples(
    question: Question, premises: Mapping[int, Equation], budget: Budget
) -> Iterator[Restatement]:
    for index, premise in reversed(list(premises.items())):
        for step in _multiples(question.claim, premise, index, budget):
            if changed := restated(question, step, budget):
                yield changed, [step]


def _by_consequence(
    question: Question, consequence: Wrapper, budget: Budget
) -> Iterator[Restatement]:
    """Add a consequence of a premise to the premises, and use it once."""
    richer = restated(question, consequence, budget)
    if richer is None:
        return
    index, added = len(question.premises), cast(Equation, richer.premises[-1])
    multiples = islice(_multiples(question.claim, added, index, budget), _MOST_FOR_EACH_CONSEQUENCE)
    for use in (*multiples, *_substitutions(index)):
        changed = restated(richer, use, budget)
        if changed and changed.claim != question.claim:
            yield changed, [consequence, use]


def _consequences(question: Question, premises: Mapping[int, Equation]) -> Iterator[Wrapper]:
    """Each premise at the claim's states, and summed over what is not free in the claim."""
    asked = list(dict.fromkeys(events_in(question.claim, free=True)))
    for index, premise in reversed(list(premises.items())):
        options = {
            slot: [event for event in asked if event[0] == event_of(slot)[0]]
            for slot in free_names(premise)
        }
        over = tuple(slot for slot, events in options.items() if not events)
        placed = [slot for slot in options if slot not in over]
        conditions = ordered(SURE.union(*required(premise.left), *required(premise.right)))
        for chosen in islice(product(*map(options.__getitem__, placed)), 4):
            at = dict(zip(placed, chosen, strict=True))
            moved = tuple((slot, event) for slot, event in at.items() if event != event_of(slot))
            times = tuple(
                event if isinstance(event[1], str) else at.get(slot_of(event), event)
                for event in conditions
            )
            if over or times:
                yield partial(Summed, index, moved, times, over)
            if moved:
                yield partial(Summed, index, moved, (), ())


def _multiples(claim: Claim, premise: Equation, index: int, budget: Budget) -> Iterator[Wrapper]:
    """Each multiple that turns a sum-free term of the premise into one of the claim."""
    pairs = product(_plain_terms(claim, budget), _plain_terms(premise, budget))
    ratios = [(a.coefficient / b.coefficient, exponents(a.pieces, b.pieces)) for a, b in pairs]
    ratios += [(Fraction(sign), {}) for sign in (1, -1)]
    ratios.sort(key=lambda ratio: len(ratio[1]))
    for times, items in dict.fromkeys((n, frozenset(powers.items())) for n, powers in ratios):
        powers = sorted(items, key=lambda item: size_then_text(item[0]))
        above = tuple(tuple(ordered(atom)) for atom, power in powers for _ in range(int(power)))
        below = tuple(tuple(ordered(atom)) for atom, power in powers for _ in range(-int(power)))
        yield partial(Multiple, index, times, above, below)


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
    return any(isinstance(part, Fraction) for part in nodes_in(node))
