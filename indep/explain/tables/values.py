"""The values behind a claim that holds in a model's own numbers."""

from contextlib import suppress
from fractions import Fraction
from itertools import islice

from indep.explain.core.outline import Writer, saying
from indep.explain.tables.differences import two_numbers
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import (
    Equation,
    Inequality,
    Not,
    events_in,
    has_logarithm,
    parameters_in,
)
from indep.kernel.core.question import Question
from indep.kernel.polynomials.rational import SymbolicJoint, joint_for
from indep.kernel.tables.evaluate import compare_all, mismatch
from indep.kernel.tables.joint import Joint
from indep.render.blocks import Block, Formulas, Row, Text
from indep.render.figures import column
from indep.text.printing.notation import abridged
from indep.text.printing.printer import cell_of, printed

_MOST_CELLS = 6
_LONGEST_SIDE = 70  # pieces


def computed_values(goal: Question) -> list[Block]:
    """Nothing, unless the claim is a comparison or its denial, and its tables are all numbers."""
    claim, model = goal.claim, goal.model
    stated = claim.denied if isinstance(claim, Not) else claim
    if model is None or not isinstance(stated, Equation | Inequality):
        return []
    names = [name for name, _ in events_in(stated)]
    if not names or not model.states.keys() >= set(names) or parameters_in(stated):
        return []
    with suppress(LimitError, CertificateError):
        joint = joint_for(model, stated, Budget())
        joint.nats = goal.setting.nats
        if isinstance(joint, SymbolicJoint):
            return []
        if not isinstance(claim, Not):
            return _sides(goal, stated, joint)
        if failure := mismatch(joint, stated):
            lead = Text("It is computed exactly from the model's numbers.")
            return [lead, *two_numbers(goal, stated, failure)]
    return []


def _sides(goal: Question, claim: Equation | Inequality, joint: Joint) -> list[Block]:
    cells = list(islice(compare_all(joint, claim), _MOST_CELLS + 1))
    if not cells:
        return []
    if has_logarithm(claim):
        return two_numbers(goal, claim, cells[0])
    entries = []
    for compared in cells[:_MOST_CELLS]:
        where = ("at ", cell_of(compared.cell, 12)) if compared.cell else ()
        for side, value in ((claim.left, compared.left), (claim.right, compared.right)):
            if any(events_in(side)):  # a number is its own value
                entries.append((Fraction(value), where, abridged(printed(side), _LONGEST_SIDE)))
    values = column([value for value, _, _ in entries])
    rows = [Row(shown, *entry[1:]) for shown, entry in zip(values, entries, strict=True)]
    blocks: list[Block] = [Text("Computed exactly from the model's numbers:"), Formulas(rows)]
    if len(cells) > _MOST_CELLS:
        blocks.append(Text("It holds at each other state where both sides are defined."))
    return blocks


WRITERS: dict[str, Writer] = {"counterexample": saying("It is computed in the counterexample.")}
