"""Whether a step about every size is one use of a reason. The kernel checks that it is true.

A reason is about the form of a step, and one typical size shows that form.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from indep.inference.sizes import members_at
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    Claim,
    Comparing,
    Each,
    Expression,
    Independence,
    Indexed,
    conjuncts,
    events_in,
    rebuilt,
)
from indep.kernel.core.question import Question
from indep.kernel.core.sizes import Index, Sizes
from indep.kernel.sizes.order import order_of
from indep.kernel.sizes.rewriting import all_of, says_nothing, substituted
from indep.kernel.sizes.written_out import Parents, sizes_of, written_out

Fits = Callable[[Question, Budget], bool]

_GROWTH = 7  # past the least size
_MOST_POSITIONS = 7


def at_typical_size(question: Question, budget: Budget, growth: int = _GROWTH) -> Question:
    """A question with no sizes stays as it is."""
    sizes = question.setting.sizes
    if sizes is None:
        return question
    order, values = order_of(sizes), {}
    for letter in sizes.free:
        least = order.least(letter)
        room = order.most(Index(letter), Index("", least))
        value = least + int(min(growth, room / 2))
        order = order.given((Index(letter), Index("", value)), (Index("", value), Index(letter)))
        values[letter] = value
    return written_out(question, values, _typical_dag(sizes, values), budget)


def _typical_dag(sizes: Sizes, values: dict[str, int]) -> Parents | None:
    """In it, most variables have relatives of each kind, and neighbours that are none."""
    if sizes.dag is None:
        return None
    names = members_at(sizes, sizes.dag, values)
    return {name: tuple(names[max(0, n - 3) : max(0, n - 1)]) for n, name in enumerate(names)}


def fits_in_general(fits: Fits, is_form: Fits, step: Question, budget: Budget) -> bool:
    """It may be one use in all, or one at each position, or one on each factor or term.

    `is_form` tells whether a claim is mere rearranging, as one at the end of a range may be.
    """

    def at_most_positions(claim: Claim) -> bool:
        with suppress(CertificateError):
            typical = at_typical_size(step.about(claim), budget)
            parts = [part for part in conjuncts(typical.claim) if not says_nothing(part)]
            parts = parts[:: 1 + len(parts) // _MOST_POSITIONS]
            answers = [fits(_with_parts_of_facts(typical.about(part)), budget) for part in parts]
            forms = [is_form(Question(part, (), typical.setting), budget) for part in parts]
            return 2 * sum(answers) > len(parts) - sum(forms) and any(answers)
        return False

    return all(
        at_most_positions(part) or any(map(at_most_positions, _termwise(part, sizes_of(step))))
        for part in conjuncts(step.claim)
    )


def _with_parts_of_facts(step: Question) -> Question:
    """In an equation, "given the parents, the other predecessors are idle" is one use of a fact."""
    if len(step.premises) != 1 or not isinstance(step.claim, Comparing):
        return step
    named, facts = dict(events_in(step.claim)), conjuncts(step.premises[0])
    parts = [
        replace(
            fact, x=tuple(n for n in fact.x if n in named), y=tuple(n for n in fact.y if n in named)
        )
        for fact in facts
        if isinstance(fact, Independence)
    ]
    return replace(step, premises=(all_of([*facts, *parts]),)) if parts else step


def _termwise(claim: Claim, sizes: Sizes) -> Iterator[Claim]:
    """If the sides differ only in the terms of some ranges, what the claim says of those terms."""
    if isinstance(claim, Each):
        yield from (Each(claim.span, inner) for inner in _termwise(claim.claim, sizes))
    if not isinstance(claim, Comparing):
        return
    (left, lefts), (right, rights) = map(_frame, (claim.left, claim.right))
    if left != right:
        return
    terms: list[Claim] = []
    for first, second in zip(lefts, rights, strict=True):
        with suppress(CertificateError):
            body = substituted(second.body, {second.span.counter: Index(first.span.counter)}, sizes)
            terms.append(Each(first.span, replace(claim, left=first.body, right=body)))
    if terms and len(terms) == len(lefts):
        yield all_of(terms)


def _frame(side: Expression) -> tuple[Expression, list[Indexed]]:
    """The side without the terms and counters of its ranges, and those ranges."""
    ranges: list[Indexed] = []

    def emptied(node: Expression) -> Expression:
        if not isinstance(node, Indexed):
            return rebuilt(node, emptied)
        ranges.append(node)
        return Indexed(node.operator, node.span._replace(counter=""), Fraction(1))

    return emptied(side), ranges


def alike_in_general(
    is_alike: Callable[[Claim, Claim], bool], wanted: Question, claim: Claim, budget: Budget
) -> bool:
    """Whether the claim has the form of the wanted one, at each position of the first sizes."""

    def is_alike_at(growth: int) -> bool:
        goals = conjuncts(at_typical_size(wanted, budget, growth).claim)
        parts = conjuncts(at_typical_size(wanted.about(claim), budget, growth).claim)
        return all(says_nothing(g) or any(is_alike(g, part) for part in parts) for g in goals)

    return wanted.claim == claim or all(map(is_alike_at, (3, 2, 1, 0)))
