"""Steps that restate a question, and wait for a proof of what it has become."""

from collections.abc import Callable, Mapping, Sequence

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Independence
from indep.kernel.core.logic import Lemma, Lemmas, Premise
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule

Wrapper = Callable[[Rule], Rule]  # a rule with all its fields but the proof of its one subgoal


def restated(question: Question, step: Wrapper, budget: Budget) -> Question | None:
    """What the step makes of the question, if it applies."""
    try:
        subgoal, _ = next(iter(step(Premise()).apply(question, budget).subgoals))
    except CertificateError:
        return None
    return subgoal


def wrapped(steps: Sequence[Wrapper], proof: Rule) -> Rule:
    """A proof of the first question, from one of the question that the steps lead to."""
    for step in reversed(steps):
        proof = step(proof)
    return proof


def with_lemmas(lemmas: Mapping[Independence, Rule], proof: Rule, sees: int | None = None) -> Rule:
    """A proof that does without the further premises, from a proof of each of them."""
    if not lemmas:
        return proof
    return Lemmas(tuple(Lemma(claim, reason, sees) for claim, reason in lemmas.items()), proof)
