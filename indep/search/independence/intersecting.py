"""The axioms, with intersection wherever premises such as P(Y, Z) > 0 allow it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence, Names
from indep.kernel.core.logic import Premise
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.kernel.independence.axioms import Axiom, Axioms
from indep.kernel.independence.supports import can_intersect, nonzero_in
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.independence.axiom_closure import MAX_CLOSURE, AxiomClosure

Use = tuple[Independence, Independence, Independence]  # two statements, and their intersection
Context = tuple[tuple[str, str], ...]

_STEPS = 1_000_000


class Intersections:
    """What the premises that have one context give, by the axioms."""

    def __init__(self, question: Question, context: Context, budget: Budget) -> None:
        self._premises, self._context, self._budget = question.premises, context, budget
        self._quota = StepQuota(budget, _STEPS)
        self._nonzero = list(nonzero_in(question.premises))
        self._uses: list[Use] = []
        self._closures: list[AxiomClosure] = []  # before each use, and after the last
        self._growing = self._grow()

    def prove(self, claim: Independence) -> Rule | None:
        """None also if no intersection was found, as other searches then do as well."""
        while not (self._uses and _plain(claim) in self._closures[-1]):
            if next(self._growing, None) is None:
                return None
        return self._written(claim)

    def _grow(self) -> Iterator[Use]:
        with suppress(QuotaError):
            self._closures.append(self._closed([]))
            while use := next(self._new_uses(), None):
                self._closures.append(self._closed([*self._uses, use]))
                self._uses.append(use)
                yield use

    def _closed(self, uses: Sequence[Use]) -> AxiomClosure:
        return AxiomClosure(self._statements(uses), False, self._budget, MAX_CLOSURE)

    def _statements(self, uses: Sequence[Use]) -> list[Independence]:
        """Without their context. A premise that says nothing here keeps its place."""
        return [
            _plain(fact)
            if isinstance(fact, Independence) and set(fact.context) == set(self._context)
            else Independence((), ())
            for fact in (*self._premises, *(use[2] for use in uses))
        ]

    def _new_uses(self) -> Iterator[Use]:
        closure = self._closures[-1]
        for x, y, z, given in self._candidates():
            self._quota.spend(30)
            first = Independence(x, y, given + z, self._context)
            second = Independence(x, z, given + y, self._context)
            whole = Independence(x, y + z, given, self._context)
            if (
                _plain(second) in closure
                and _plain(first) in closure
                and _plain(whole) not in closure
                and can_intersect(first, second, self._nonzero, self._budget)
            ):
                yield first, second, whole

    def _candidates(self) -> Iterator[tuple[Names, Names, Names, Names]]:
        """The sets x, y, z and w. Whole premises come first, as they make the shortest proofs."""
        stated = _both_ways(fact for fact in self._statements(self._uses) if fact.x and fact.z)
        for one, other in combinations(stated, 2):
            self._quota.spend(5)
            x = tuple(name for name in one.x if name in other.x)
            y = tuple(name for name in one.y if name in other.z)
            z = tuple(name for name in other.y if name in one.z)
            if x and y and z:
                given = (name for name in dict.fromkeys(one.z + other.z) if name not in y + z)
                yield x, y, z, tuple(given)
        for fact in _both_ways(self._closures[-1].elementary()):
            for place, name in enumerate(fact.z):
                yield fact.x, fact.y, (name,), fact.z[:place] + fact.z[place + 1 :]

    def _written(self, claim: Independence) -> Rule:
        """One run of the axioms, with only the steps that the claim rests on."""
        count = len(self._premises)
        steps: list[Axiom] = []
        places = {fact: place for place, fact in enumerate(self._premises)}

        def derive(statement: Independence) -> int:
            """Its number among the premises and the steps."""
            if statement in places:
                return places[statement]
            plain = _plain(statement)
            stage = next(n for n, closure in enumerate(self._closures) if plain in closure)
            if stage and statement == self._uses[stage - 1][2]:
                cited = list(map(derive, self._uses[stage - 1][:2]))
                return add("intersection", cited, statement)
            proof = self._closures[stage].prove(plain, self._budget)
            facts = [*self._premises, *(use[2] for use in self._uses[:stage])]
            for step in proof.steps if isinstance(proof, Axioms) else ():
                derived = Independence(*step.claim, self._context)
                facts.append(derived)
                if derived not in places:
                    inputs = (facts[number] for number in step.from_)
                    cited = [derive(fact) for fact in inputs if isinstance(fact, Independence)]
                    add(step.rule, cited, derived)
            return places[statement]

        def add(rule: str, cited: list[int], statement: Independence) -> int:
            places[statement] = count + len(steps)
            steps.append(Axiom(rule, tuple(cited), (statement.x, statement.y, statement.z)))
            return places[statement]

        derive(claim)
        return Axioms(tuple(steps)) if steps else Premise()


def _both_ways(facts: Iterable[Independence]) -> list[Independence]:
    return [way for fact in facts for way in (fact, Independence(fact.y, fact.x, fact.z))]


def _plain(statement: Independence) -> Independence:
    return Independence(statement.x, statement.y, statement.z)


def may_intersect(question: Question) -> bool:
    """With no zeros at all, the other searches have intersection already."""
    return question.setting.family == "any" and any(True for _ in nonzero_in(question.premises))
