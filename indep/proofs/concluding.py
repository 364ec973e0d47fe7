"""The search for a conclusion: a proof of the goal from the steps, or a refutation of it."""

from collections.abc import Iterator
from contextlib import suppress

from indep.api.presuppositions import also_refutes, presupposed
from indep.checker.proof_state import ProofState, Steps
from indep.kernel.core.errors import LimitError
from indep.kernel.entailment import entails
from indep.proofs.conclusions import Assignment, Conclusion, goal_from, proofs_in, question_of
from indep.search.core.scheduler import PROVES, REFUTES, Cost, Job, Plan
from indep.search.registry import SEARCHES


def conclude(exercise: Assignment, proof_state: ProofState, steps: Steps) -> Conclusion | None:
    """None where the steps settle the grade by themselves, or nothing more is found."""
    question, proofs, clock = question_of(exercise), proofs_in(steps), proof_state.clock
    if proof_state.status == "invalid" or entails(question, proofs):
        return None
    assumed = tuple(place for place, line in enumerate(proof_state.lines) if line.role == "assume")
    attempts = [(assumed, REFUTES)]
    if proof_state.status == "valid":
        alike = tuple(_places_like_goal(proof_state))
        attempts = [(alike, PROVES), (assumed + alike, PROVES), *attempts, (assumed, PROVES)]
    most = Cost.LONG if proof_state.status == "valid" else Cost.MODERATE
    for uses, wanted in attempts:
        goal = goal_from(uses, exercise, proof_state)
        judgement = Job(goal, clock.renewed(), Plan(SEARCHES, wanted, most)).solve().judgement
        if judgement.status == "refuted":
            # A goal is not false merely because an assumption may have no value.
            settled = also_refutes(judgement, presupposed(question), clock.renewed())
        else:
            settled = entails(question, [*proofs, judgement])
        if settled:
            return Conclusion(judgement, uses)
    return None


def _places_like_goal(proof_state: ProofState) -> Iterator[int]:
    for place, line in enumerate(proof_state.lines):
        with suppress(LimitError):
            if proof_state.is_step(line) and proof_state.resembles_goal(line.claim):
                yield place
