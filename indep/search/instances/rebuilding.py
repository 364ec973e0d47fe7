"""A refutation made again with another counterexample, which the kernel checks afresh."""

from dataclasses import replace
from random import Random

from indep.kernel.core.budget import Budget
from indep.kernel.core.model import Instance
from indep.kernel.judgement import Judgement
from indep.kernel.sizes.written_out import AtSize
from indep.kernel.tables.counterexample import Counterexample
from indep.kernel.tables.instances import joint_of
from indep.search.instances.cells import failure


def refuted_again(refutation: Judgement, instance: Instance, budget: Budget) -> Judgement:
    """The same question, at the same size if it has one. The kernel's refusal is raised."""
    finite = (refutation.at_size or refutation).question
    joint = joint_of(finite.setting, instance, budget)
    proof = failure(joint, finite.claim, Random(0)) or Counterexample()
    if isinstance(refutation.rule, AtSize):
        proof = replace(refutation.rule, proof=proof)
    return Judgement(refutation.question, "refuted", proof, instance, budget)
