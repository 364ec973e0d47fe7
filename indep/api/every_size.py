"""A refutation at one size, as its writer meant it where a comparison may have no value."""

from collections.abc import Callable
from dataclasses import replace

from indep.api.presuppositions import also_refutes, presupposed
from indep.kernel.core.budget import Budget
from indep.kernel.core.question import Question
from indep.kernel.core.rule import expect_type
from indep.kernel.judgement import Judgement
from indep.kernel.sizes.written_out import AtSize
from indep.kernel.tables.counterexample import Counterexample

ONLY_WHERE_UNDEFINED = "It was seen to fail only where a comparison that it needs has no value."


def as_meant(
    refutation: Judgement, refute: Callable[[Question], Judgement | None], clock: Budget
) -> Judgement | None:
    """It, or another at its size, in which each comparison that is supposed true has a value."""
    at_size = expect_type(refutation.at_size, Judgement, "there is no size")
    meant = presupposed(at_size.question)
    if also_refutes(at_size, meant, clock.renewed()):
        return refutation
    better = refute(meant)
    if better is None or better.status != "refuted":
        return None
    size = replace(expect_type(refutation.rule, AtSize, "there is no size"), proof=Counterexample())
    return Judgement(refutation.question, "refuted", size, better.witness, clock.renewed())
