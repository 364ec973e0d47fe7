"""Many questions of the axioms about the same premises, with the closure made once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence, Names
from indep.kernel.core.logic import Premise
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.independence.derivation import write_steps
from indep.search.independence.facts import Facts
from indep.search.independence.goal import number_premises
from indep.search.independence.triples import Triple, Variables

MAX_CLOSURE = 10_000  # elementary statements


class AxiomClosure:
    """Raises QuotaError if there are more than `most` elementary statements."""

    def __init__(
        self, premises: Sequence[Independence], positive: bool, budget: Budget, most: int
    ) -> None:
        self.variables = Variables(premises)
        self._numbers, self._count = number_premises(premises, self.variables), len(premises)
        self._facts = Facts(list(self._numbers), positive, StepQuota(budget, most))
        self._proofs: dict[Triple, Rule] = {}

    def __contains__(self, claim: Independence) -> bool:
        if not (claim.x and claim.y):
            return True
        named = all(name in self.variables.bit for name in claim.x + claim.y + claim.z)
        return named and self.variables.encode(claim) in self._facts.closure

    def members(self) -> Iterator[Triple]:
        return self._facts.closure.members()

    def elementary(self) -> list[Independence]:
        """The members that are about two single variables."""
        return list(map(self.variables.decode, self._facts.closure.origin))

    def prove(self, claim: Independence, budget: Budget) -> Rule | None:
        if not (claim.x and claim.y):
            return Premise()
        if claim not in self:
            return None
        goal = self.variables.encode(claim)
        if goal not in self._proofs and (derivation := self._facts.derive(goal, budget)):
            proof = write_steps(derivation, goal, self.variables, self._numbers, self._count)
            self._proofs[goal] = proof
        return self._proofs[goal]


@lru_cache(maxsize=16)
def _closed(
    premises: tuple[tuple[Names, Names, Names], ...], positive: bool
) -> AxiomClosure | None:
    try:
        return AxiomClosure([Independence(*p) for p in premises], positive, Budget(), MAX_CLOSURE)
    except QuotaError:
        return None


def closure_of(question: Question) -> AxiomClosure | None:
    """Of the plain premises, if it is small. Any other says nothing here, but keeps its place."""
    plain = tuple(  # bare tuples hash quickly
        (p.x, p.y, p.z) if isinstance(p, Independence) and not p.context else ((), (), ())
        for p in question.premises
    )
    return _closed(plain, question.positive)
