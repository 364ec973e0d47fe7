"""Continuous variables in a proof, and in a counterexample."""

from collections.abc import Iterator
from fractions import Fraction

from indep.explain.core.outline import Outline, Writer
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Inequality, Names, Probability, events_in, nodes_in
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question
from indep.kernel.core.rule import expect_type
from indep.render.blocks import Block, Prose, Text
from indep.text.printing.notation import Math, exactly, joined, listed, math, named
from indep.text.printing.printer import printed

_MOST_INTERVALS = 4


def boxes(question: Question, instance: Instance) -> Iterator[Block]:
    """How to read the tables of a counterexample as a density."""
    alike: dict[tuple[Fraction, Names], list[str]] = {}
    for name in dict.fromkeys([*dict(question.events), *instance.states]):
        if name in question.setting.continuous:
            width = (instance.widths or {}).get(name, Fraction(1))
            alike.setdefault((width, instance.states.get(name, ("0", "1"))), []).append(name)
    for (width, states), names in alike.items():
        yield Text(
            *("For ", listed(names, 12), ", ", *_intervals(width, states)),
            ", on which the density is constant.",
        )


def _intervals(width: Fraction, states: Names) -> Prose:
    def interval(state: str) -> Math:
        start = Fraction(state) * width
        return math("[", exactly(start), ", ", exactly(start + width), ")")

    if len(states) == 1:
        return "the state ", listed(states), " stands for the interval ", interval(states[0])
    shown = joined(", ", map(interval, states), _MOST_INTERVALS)
    return "the states ", listed(states, _MOST_INTERVALS), " stand for the intervals ", shown


def discrete(step: Derivation) -> Outline:
    return [Text("The claim is about the discrete variables alone."), *step.parts]


def exhaustion(step: Derivation) -> Outline:
    lead = "Write each marginal as a sum over the states of ", named(step.rule.variable), "."
    return [Text(*lead), *step.parts]


def dominated(step: Derivation) -> Outline:
    claim = expect_type(step.goal.claim, Inequality, "the claim is no inequality")
    low, high = (claim.left, claim.right) if claim.sign == "<=" else (claim.right, claim.left)
    if low == 0:
        return [Text("No density or probability is negative, and nothing is subtracted.")]
    smaller, larger = (
        [node for node in nodes_in(side) if isinstance(node, Probability)] for side in (low, high)
    )
    for factor in list(larger):
        if factor in smaller:
            smaller.remove(factor)
            larger.remove(factor)
    term, total = smaller[0], printed(larger[0]) if larger else math("1")
    kept = dict(events_in(larger[0])) if larger else dict(term.given)
    if not (discrete := [name for name, _ in term.events if name not in kept]):
        return [Text("The two sides are equal.")]
    reason = "The sum of ", printed(term), " over the discrete ", listed(discrete), " is ", total
    return [Text(*reason, ". No term is negative, so each is at most that sum.")]


WRITERS: dict[str, Writer] = {
    "exhaustion": exhaustion,
    "discrete": discrete,
    "dominated": dominated,
}
