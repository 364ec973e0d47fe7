"""All that the gaussoid axioms give from some statements."""

from collections.abc import Iterator

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Independence
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.gaussian.gaussoids import Case, common_consequences
from indep.search.gaussian.problem import Problem
from indep.search.gaussian.splitting import argue, certificate
from indep.search.independence.elementary import ElementaryClosure
from indep.search.independence.goal import number_premises
from indep.search.independence.triples import Triple, Variables


class GaussoidClosure:
    """Raises QuotaError if its cases hold more than `most` elementary statements in all."""

    def __init__(self, premises: tuple[Independence, ...], budget: Budget, most: int) -> None:
        self.variables, self._premises, self._most = Variables(premises), premises, most
        stated = list(number_premises(premises, self.variables))
        common = common_consequences(stated, StepQuota(budget, most))
        self._closure = ElementaryClosure(common, True, StepQuota(budget, 2 * most))

    def __contains__(self, claim: Independence) -> bool:
        if not (claim.x and claim.y):
            return True
        named = all(name in self.variables.bit for name in claim.x + claim.y + claim.z)
        return named and self.variables.encode(claim) in self._closure

    def members(self) -> Iterator[Triple]:
        return self._closure.members()

    def prove(self, claim: Independence, budget: Budget) -> Rule | None:
        if claim not in self:
            return None
        problem = Problem(Question(claim, self._premises))
        quota = StepQuota(budget, 10 * self._most)
        try:
            argument = argue(problem, Case(problem.premises, quota), quota, "axioms")
        except QuotaError:
            raise LimitError("the limit on the cases of one derivation") from None
        return certificate(problem, argument) if argument else None
