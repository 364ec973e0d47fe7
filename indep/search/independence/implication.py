"""A whole question, taken apart into independences of which one must follow.

A dependence in the claim is one more premise, and a dependence among the premises is one more
alternative. Counterexamples to the alternatives multiply into one for them all.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Independence, alternatives, events_in
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question
from indep.kernel.independence.axioms import within
from indep.search.core.connectives import CONTRADICTORY, denied_statement, has_cases, is_logical
from indep.search.core.scheduler import Finding, Job, Proof, proved, refuted
from indep.search.independence.derivation import Derivation, write_steps
from indep.search.independence.goal import Goal, number_premises
from indep.search.independence.namings import instance_of, namings
from indep.search.independence.products import combine
from indep.search.independence.triples import Triple, Variables, ordered
from indep.search.independence.weights import MAX_OUTCOMES, WeightTable
from indep.search.instances.fitting import fitted


class _Route(NamedTuple):
    """An attempt whose derivation would do, once it is numbered and wrapped, innermost first."""

    attempt: Goal
    numbers: dict[Triple, int]
    premises: int
    wrappers: list[Proof | None]


class Implication:
    def __init__(self, job: Job) -> None:
        self.question, self.budget = question, _ = job.question, job.budget
        parts = alternatives(question.claim)
        supposed = {n: denied for n, denied in enumerate(map(denied_statement, parts)) if denied}
        self.premises = question.premises + tuple(supposed.values())
        self.stated = [p for p in self.premises if isinstance(p, Independence)]
        self.goals: list[tuple[Independence, Proof | None]] = [
            (denied, {"kind": "contradiction", "supposed": list(supposed), "premise": number})
            for number, denied in enumerate(map(denied_statement, question.premises))
            if denied
        ]
        choice = {"kind": "alternative", "supposed": list(supposed)}
        for number, part in enumerate(parts):
            if isinstance(part, Independence):
                self.goals.append((part, choice | {"index": number} if parts[1:] else None))
        mentioned = [*self.stated, *(goal for goal, _ in self.goals)]
        others = [
            c for c in (question.claim, *question.premises) if not isinstance(c, Independence)
        ]
        contexts = [statement for statement in mentioned if statement.context]
        events = [e for claim in (*contexts, *others, *job.plan.also) for e in events_in(claim)]
        self.variables = Variables(mentioned, [name for name, _ in events])
        self.named: dict[str, list[str]] = {}
        for name, state in dict.fromkeys(events):
            if isinstance(state, str):
                self.named.setdefault(name, []).append(state)
        self.numbers = number_premises(self.premises, self.variables)
        self.attempts: dict[object, Goal] = {}
        self._routes = [route for goal in self.goals for route in self._routes_to(*goal)]
        self._readings = [
            [self._attempt(goal, numbers) for goal, _ in self.goals]
            for numbers in (self._plain_premises() if "refuted" in job.plan.wanted else ())
        ]
        self.offered = False  # whether some table has met the plain statements

    def _attempt(self, goal: Independence, numbers: dict[Triple, int]) -> Goal:
        self.budget.spend(1 + len(numbers) // 8)
        key = triple, premises = self.variables.encode(goal), tuple(numbers)
        if key not in self.attempts:
            self.attempts[key] = Goal(premises, triple, self.question.positive, self.budget)
        return self.attempts[key]

    def _routes_to(self, goal: Independence, wrapper: Proof | None) -> Iterator[_Route]:
        if not goal.context:
            attempt = self._attempt(goal, self.numbers)
            yield _Route(attempt, self.numbers, len(self.premises), [wrapper])
            return
        inner = [p.context for p in self.stated if set(p.context) <= set(goal.context)]
        for context in dict.fromkeys(tuple(sorted(c)) for c in ((), *inner, goal.context)):
            fixed = [name for name, _ in context]
            view = within(Question(goal, self.premises), fixed)
            if isinstance(view.claim, Independence):
                numbers = number_premises(view.premises, self.variables)
                wrappers = [{"kind": "context", "fixed": fixed}, wrapper]
                yield _Route(
                    self._attempt(view.claim, numbers), numbers, len(view.premises), wrappers
                )

    def _plain_premises(self) -> Iterator[dict[Triple, int]]:
        """What to refute from: all, some or no contexts are widened to all states."""
        if any(premise.context for premise in self.stated):
            asked = {event for goal, _ in self.goals for event in goal.context}
            for kept in (self.stated, [p for p in self.stated if set(p.context) <= asked]):
                triples = (ordered(*self.variables.encode(p)) for p in kept if p.x and p.y)
                yield dict.fromkeys(triples, 0)
        yield self.numbers

    def proofs(self) -> Iterator[Finding]:
        for attempt, numbers, count, wrappers in self._routes:
            if isinstance(attempt.found, Derivation):
                proof = write_steps(attempt.found, attempt.goal, self.variables, numbers, count)
                for wrapper in filter(None, wrappers):
                    proof = {**wrapper, "proof": proof}
                alone = proof["kind"] == "contradiction" and not proof["supposed"]
                yield proved(proof, *[CONTRADICTORY] * alone)

    def counterexamples(self) -> Iterator[Finding]:
        """With contexts, equations or cases they are guesses, which the kernel must sort out."""
        question = self.question
        for attempts in list(self._readings):
            found = [
                attempt.found for attempt in attempts if isinstance(attempt.found, WeightTable)
            ]
            if len(found) < len(attempts):
                continue
            self._readings.remove(attempts)
            premises = attempts[0].premises if attempts else list(self.numbers)
            goals = [attempt.goal for attempt in attempts]
            tables = combine(found, premises, goals, question.positive, self.budget)
            if tables is None:
                raise LimitError(f"the limit of {MAX_OUTCOMES:,} outcomes in one counterexample")
            self.offered = True
            plain = all(map(is_logical, question.premises)) and not has_cases(question)
            for instance in self.instances(tables):
                yield refuted(
                    instance,
                    guess=bool(self.named or question.setting.functions or question.setting.states)
                    or not plain,
                )

    def instances(self, tables: Sequence[WeightTable]) -> Iterator[Instance]:
        found: Iterable[Instance] = ()
        if not self.named:
            found = [instance_of(tables, self.variables)]
        elif len(tables) == 1:
            found = namings(tables[0], self.variables, self.named, self.question.positive)
        return (own for instance in found for own in fitted(self.question, instance, self.budget))
