"""A proof for every size, as a book gives it: a general position, cases, base and step."""

from collections.abc import Iterator, Sequence
from math import inf

from indep.explain.core.needs import is_evident
from indep.explain.core.outline import Outline, Writer, stating, the_first_few
from indep.explain.sizes.blocks import blocks
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Each, Equation, Probability
from indep.kernel.core.rule import expect_type
from indep.kernel.core.sizes import AtMost, Index, Span
from indep.kernel.sizes.members import Stretch, members_of
from indep.kernel.sizes.order import Order, order_of
from indep.kernel.sizes.rewriting import names_in
from indep.kernel.sizes.written_out import sizes_of
from indep.render.blocks import Text
from indep.text.printing.notation import Math, joined, listed, math, named, words
from indep.text.printing.printer import printed
from indep.text.printing.ranges import printed_bound, printed_index, printed_span

_MOST_CASES = 3


def _span_of(step: Derivation) -> Span:
    return expect_type(step.goal.claim, Each, "there is no range").span


def _is_general_position(step: Derivation) -> bool:
    return step.rule.name == "position" and step.rule.earlier is None


def position(step: Derivation) -> Outline:
    if step.rule.earlier is not None:
        span = _span_of(step)
        lead = "Use strong induction on ", named(span.counter), ". Fix ", printed_span(span)
        hypothesis = ", and suppose that the claim holds at each smaller ", named(span.counter)
        return [Text(*lead, *hypothesis, " of that range."), *step.parts]
    spans = []
    while _is_general_position(step):
        spans.append(_span_of(step))
        (step,) = step.parts
    verb = "Fix any " if spans[0].counter else "Let "
    return [Text(verb, joined(", ", map(printed_span, spans)), "."), step]


def _cases(
    step: Derivation, conditions: tuple[AtMost, ...] = ()
) -> Iterator[tuple[tuple[AtMost, ...], Derivation]]:
    """The cases within cases, in one list."""
    if step.rule.name != "compare":
        yield conditions, step
        return
    low, high = step.rule.low, step.rule.high
    for condition, part in zip(((low, high), (high.plus(1), low)), step.parts, strict=True):
        yield from _cases(part, (*conditions, condition))


def _described(conditions: Sequence[AtMost], known: Order) -> Math:
    """Without the conditions that the others imply, and with `=` where a bound is attained."""
    kept = list(conditions)
    for condition in conditions:
        others = [other for other in kept if other != condition]
        if known.given(*others).shows(*condition):
            kept = others
    order, bounds = known.given(*kept), []
    for low, high in kept:
        if order.difference(high, low) == 0:
            first, second = (low, high) if low.letter else (high, low)
            bounds.append(_at(first.letter, second.plus(-first.offset)))
        else:
            bounds.append(printed_bound(low, high))
    return joined(math(" ", words("and"), " "), dict.fromkeys(bounds))


def _at(letter: str, index: Index) -> Math:
    return math(named(letter), " = ", printed_index(index))


def _narrowness(order: Order, conditions: Sequence[AtMost]) -> int:
    """In how many of the conditions the two indices are kept close together."""
    return sum(order.most(high, low) < inf for low, high in conditions)


def compare(step: Derivation) -> Outline:
    """The most general cases come first, as those show the idea."""
    known = order_of(sizes_of(step.goal))
    cases = sorted(_cases(step), key=lambda case: _narrowness(known.given(*case[0]), case[0]))
    sections: list[Outline] = [
        [Text(f"Case {number} of {len(cases)}: ", _described(conditions, known), "."), part]
        for number, (conditions, part) in enumerate(cases, 1)
    ]
    return the_first_few(sections, "case", _MOST_CASES)


def _cancels(step: Derivation) -> bool:
    """Whether the same terms stand on both sides, once what is empty is left out."""
    for _, case in _cases(step):
        claim = (case.parts[0] if case.rule.name == "blocks" else case).goal.claim
        chance = claim.left if isinstance(claim, Equation) and claim.right == 1 else None
        is_sure = isinstance(chance, Probability) and set(chance.events) <= set(chance.given)
        if not (is_sure or is_evident(claim)):
            return False
    return True


def _base(step: Derivation, start: Math) -> Outline:
    claim, sizes = step.goal.claim, sizes_of(step.goal)
    lead = "Base case, ", start, ":"
    if isinstance(claim, Equation) and claim.left == claim.right:
        return stating(*lead, " both sides are", formula=printed(claim.left))
    if not _cancels(step):
        return [*stating(*lead, formula=printed(claim)), step]
    members = ((name, members_of(name, sizes)) for name in dict.fromkeys(names_in(claim)))
    empty = [
        name
        for name, run in members
        if isinstance(run, Stretch) and order_of(sizes).shows(run.last.plus(1), run.first)
    ]
    verb = "is" if len(empty) == 1 else "are"
    reason = (", as ", listed(empty), f" {verb} empty") if empty else ()
    return [Text(*lead, " ", printed(claim), *reason, ".")]


def _at_each_step(general: Derivation, *lead: str | Math) -> Outline:
    """The statement gives the range, so its proof need not."""
    proof = general.parts[0] if _is_general_position(general) else general
    return [*stating(*lead, formula=printed(general.goal.claim)), proof]


def _conclusion(rest: Derivation, *lead: str | Math) -> Outline:
    if _cancels(rest):
        return [Text(*lead, " gives the claim.")]
    return [*stating(*lead, " reduces the claim to", formula=printed(rest.goal.claim)), rest]


def telescope(step: Derivation) -> Outline:
    (base, general, rest), how = step.parts, step.rule.telescoping
    run, counter = how.run, named(how.run.span.counter)
    kind, way = ("downward induction", "down") if run.downward else ("induction", "up")
    lead = f"We show by {kind} on ", counter, f" that the factors {way} to ", counter
    return [
        *stating(*lead, " multiply to", formula=printed(how.partial)),
        *_base(base, _at(run.span.counter, run.before_start)),
        *_at_each_step(general, "Inductive step:"),
        *_conclusion(rest, "That ends the induction. Taking ", _at(run.span.counter, run.end)),
    ]


def termwise(step: Derivation) -> Outline:
    base, general = step.parts
    outline = _at_each_step(general, "Compare the products factor by factor:")
    if _cancels(base):
        return outline
    return [
        *outline,
        *stating("For the other factors, show", formula=printed(base.goal.claim)),
        base,
    ]


def summation(step: Derivation) -> Outline:
    (general, rest), counter = step.parts, named(step.rule.run.span.counter)
    lead = "Compare the sums term by term:"
    if step.rule.partial != 0:
        lead = "Compare each term with that of a telescoping sum:"
    return [*_at_each_step(general, lead), *_conclusion(rest, "Summing over ", counter)]


def log_products(step: Derivation) -> Outline:
    (rest,) = step.parts
    lead = "A sum of logarithms is the logarithm of a product"
    if is_evident(rest.goal.claim):
        return [Text(f"{lead}, so the two sides are the same.")]
    return [*stating(f"{lead}, so the claim is", formula=printed(rest.goal.claim)), rest]


WRITERS: dict[str, Writer] = {
    "log_products": log_products,
    "position": position,
    "compare": compare,
    "blocks": blocks,
    "telescope": telescope,
    "termwise": termwise,
    "summation": summation,
    "at_size": lambda step: step.parts,
}
