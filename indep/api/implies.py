"""Whether premises imply a claim in every distribution."""

from indep.api.arguments import Claims, numbered, text_without_model
from indep.api.asking import ask
from indep.api.readings import verdict_on
from indep.api.verdict import Verdict
from indep.explain.core.remarks import remarks_on_names
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Claim
from indep.kernel.core.question import Question
from indep.models.states import StateChoices


def implies(
    premises: Claims,
    claim: str | Claim,
    *,
    positive: bool = False,
    gaussian: bool = False,
    states: StateChoices | None = None,
    timeout: float | None = None,
) -> Verdict:
    """Does the claim hold in every distribution, on finitely many states, that meets the premises?

    Header lines such as "binary X" may stand among the premises. With `positive`, only
    distributions with no zero count. The problem is undecidable in general, so the verdict may be
    unknown; for independences on four variables, with zeros allowed, it never is. With `gaussian`
    it is asked of every positive definite covariance matrix instead.

    >>> implies(["X _||_ Y | Z", "X _||_ Z | Y"], "X _||_ Y, Z").status
    'refuted'
    >>> implies(["X _||_ Y | Z", "X _||_ Z | Y"], "X _||_ Y, Z", positive=True).status
    'proved'
    """
    budget = Budget(timeout)
    text = text_without_model(
        numbered(premises, "premise"), [("the claim", claim)], positive, states, gaussian, budget
    )

    def answer(question: Question, budget: Budget, notes: tuple[str, ...]) -> Verdict:
        return ask(question, budget, None, *notes, *remarks_on_names(question))

    return verdict_on(text, answer, budget)
