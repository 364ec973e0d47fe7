"""A whole question, taken apart into independences of which one must follow.

A dependence in the claim is one more premise, and a dependence among the premises is one more
alternative. Counterexamples to the alternatives multiply into one for them all.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Independence, alternatives, events_in
from indep.kernel.core.logic import Alternative, Contradiction
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.kernel.independence.axioms import Context, within
from indep.search.core.connectives import CONTRADICTORY, denied_statement, has_cases, is_logical
from indep.search.core.scheduler import Finding, Job, proved, refuted
from indep.search.independence.derivation import Derivation, write_steps
from indep.search.independence.goal import Goal, number_premises
from indep.search.independence.namings import instance_of, namings
from indep.search.independence.products import combine
from indep.search.independence.triples import Triple, Variables, ordered
from indep.search.independence.weights import MAX_OUTCOMES, WeightTable
from indep.search.instances.fitting import fitted

Wrapper = Callable[[Rule], Rule]  # a step towards the claim, still without its inner proof


class _Route(NamedTuple):
    """A goal whose derivation would prove the claim, once it is numbered and wrapped."""

    goal: Goal
    numbers: dict[Triple, int]
    premise_count: int
    wrappers: list[Wrapper]  # innermost first


class Implication:
    """The goals of a question, and the findings that their settlements add up to."""

    def __init__(self, job: Job) -> None:
        question = job.question
        self.question, self.budget = question, job.budget
        dependences = enumerate(map(denied_statement, alternatives(question.claim)))
        supposed = {number: statement for number, statement in dependences if statement}
        self.premises = question.premises + tuple(supposed.values())
        self.stated = [p for p in self.premises if isinstance(p, Independence)]
        self._targets = list(_targets(question, tuple(supposed)))
        mentioned = [*self.stated, *(target for target, _ in self._targets)]
        others = [
            c for c in (question.claim, *question.premises) if not isinstance(c, Independence)
        ]
        contexts = [statement for statement in mentioned if statement.context]
        events = [e for claim in (*contexts, *others, *job.plan.also) for e in events_in(claim)]
        self.variables = Variables(mentioned, [name for name, _ in events])
        self.named: dict[str, list[str]] = {}  # the states that the question speaks of
        for name, state in dict.fromkeys(events):
            if isinstance(state, str):
                self.named.setdefault(name, []).append(state)
        self.numbers = number_premises(self.premises, self.variables)
        self.goals: dict[object, Goal] = {}
        self._routes = [route for target in self._targets for route in self._routes_to(*target)]
        # Tables for all the goals of one of these lists make a candidate for a counterexample.
        self._to_refute = [
            [self._goal(target, numbers) for target, _ in self._targets]
            for numbers in (self._plain_premises() if "refuted" in job.plan.wanted else ())
        ]

    def open_goals(self) -> list[Goal]:
        return [goal for goal in self.goals.values() if goal.settlement is None]

    def _goal(self, statement: Independence, numbers: dict[Triple, int]) -> Goal:
        self.budget.spend(1 + len(numbers) // 8)
        key = triple, premises = self.variables.encode(statement), tuple(numbers)
        if key not in self.goals:
            self.goals[key] = Goal(premises, triple, self.question.positive, self.budget)
        return self.goals[key]

    def _routes_to(self, target: Independence, wrappers: list[Wrapper]) -> Iterator[_Route]:
        """With a context: through all its states, or given all or a part of it."""
        if not target.context:
            yield _Route(
                self._goal(target, self.numbers), self.numbers, len(self.premises), wrappers
            )
            return
        inner = [p.context for p in self.stated if set(p.context) <= set(target.context)]
        for context in dict.fromkeys(tuple(sorted(c)) for c in ((), *inner, target.context)):
            fixed = tuple(name for name, _ in context)
            view = within(Question(target, self.premises), fixed)
            if isinstance(view.claim, Independence):
                numbers = number_premises(view.premises, self.variables)
                goal = self._goal(view.claim, numbers)
                yield _Route(
                    goal, numbers, len(view.premises), [partial(Context, fixed), *wrappers]
                )

    def _plain_premises(self) -> Iterator[dict[Triple, int]]:
        """What to refute from: all, some or no contexts are widened to all states."""
        if any(premise.context for premise in self.stated):
            asked = {event for target, _ in self._targets for event in target.context}
            for kept in (self.stated, [p for p in self.stated if set(p.context) <= asked]):
                triples = (ordered(*self.variables.encode(p)) for p in kept if p.x and p.y)
                yield dict.fromkeys(triples, 0)
        yield self.numbers

    def proofs(self) -> Iterator[Finding]:
        for goal, numbers, count, wrappers in self._routes:
            if not isinstance(goal.settlement, Derivation):
                continue
            proof = write_steps(goal.settlement, goal.triple, self.variables, numbers, count)
            for wrapper in wrappers:
                proof = wrapper(proof)
            if isinstance(proof, Contradiction) and not proof.supposed:
                yield proved(proof, CONTRADICTORY)
            else:
                yield proved(proof)

    def counterexamples(self) -> Iterator[Finding]:
        """Each candidate is offered once, when the last of its goals has a table."""
        for goals in list(self._to_refute):
            tables = [goal.settlement for goal in goals if isinstance(goal.settlement, WeightTable)]
            if len(tables) < len(goals):
                continue
            self._to_refute.remove(goals)
            premises = goals[0].premises if goals else list(self.numbers)
            triples = [goal.triple for goal in goals]
            factors = combine(tables, premises, triples, self.question.positive, self.budget)
            if factors is None:
                raise LimitError(f"the limit of {MAX_OUTCOMES:,} outcomes in one counterexample")
            for instance in self._instances(factors):
                yield refuted(instance, guess=self._asks_more_than_statements())

    def _asks_more_than_statements(self) -> bool:
        question, setting = self.question, self.question.setting
        plain = all(map(is_logical, question.premises)) and not has_cases(question)
        return bool(self.named or setting.functions or setting.states) or not plain

    def _instances(self, tables: Sequence[WeightTable]) -> Iterator[Instance]:
        candidates: Iterable[Instance] = ()
        if not self.named:
            candidates = [instance_of(tables, self.variables)]
        elif len(tables) == 1:
            candidates = namings(tables[0], self.variables, self.named, self.question.positive)
        for candidate in candidates:
            yield from fitted(self.question, candidate, self.budget)


def _targets(
    question: Question, supposed: tuple[int, ...]
) -> Iterator[tuple[Independence, list[Wrapper]]]:
    """The independences of which any one gives the claim, each with the steps that get there."""
    for number, denied in enumerate(map(denied_statement, question.premises)):
        if denied:
            yield denied, [partial(Contradiction, supposed, number)]
    parts = alternatives(question.claim)
    for number, part in enumerate(parts):
        if isinstance(part, Independence):
            yield part, [partial(Alternative, supposed, number)] if len(parts) > 1 else []
