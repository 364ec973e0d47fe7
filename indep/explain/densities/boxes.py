"""Continuous variables in a proof, and in a counterexample."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from indep.explain.core.outline import Outline, Writer, saying
from indep.kernel.core.check import Derivation
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question
from indep.render.blocks import Block, Text
from indep.text.printing.notation import exactly, listed, named


def boxes(question: Question, instance: Instance) -> Iterator[Block]:
    """How to read the tables of a counterexample as a density."""
    by_width: dict[Fraction, list[str]] = {}
    for name in dict.fromkeys([*dict(question.events), *instance.states]):
        if name in question.setting.continuous:
            by_width.setdefault((instance.widths or {}).get(name, Fraction(1)), []).append(name)
    for width, names in by_width.items():
        ends = ["from k to k + 1"] if width == 1 else ["from k to k + 1 times ", exactly(width)]
        yield Text(
            "The state k of ",
            listed(names, 12),
            " stands for the interval ",
            *ends,
            ", over which its probability is spread evenly.",
        )


def remark_on_sums(question: Question, blocks: Sequence[Block]) -> list[Block]:
    """The steps of a proof are the same for both kinds of variable, and are written as sums."""
    has_sums = question.setting.continuous and "text='sum'" in repr(blocks)
    return [Text("Above, a sum over a continuous variable is an integral.")] if has_sums else []


def discrete(step: Derivation) -> Outline:
    return [Text("The claim is about the discrete variables alone."), *step.parts]


def exhaustion(step: Derivation) -> Outline:
    lead = "Write each marginal as a sum over the states of ", named(step.rule.variable), "."
    return [Text(*lead), *step.parts]


WRITERS: dict[str, Writer] = {
    "exhaustion": exhaustion,
    "discrete": discrete,
    "dominated": saying(
        "No density is negative, so a sum over a discrete variable is at least each of its terms."
    ),
}
