"""Proofs that no values of the tables' entries meet the premises and fail the claim."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, require
from indep.kernel.core.language import Names, events_in, negation, nodes_in
from indep.kernel.core.question import Question, Setting, Trait, pick
from indep.kernel.core.rule import DISCRETE, Outcome, Rule, model_of
from indep.kernel.core.wellformed import check_node
from indep.kernel.polynomials.rational import RationalFunction
from indep.kernel.signs import parametrizations
from indep.kernel.signs.conditions import (
    ANY,
    FALSE,
    Condition,
    Junction,
    Signs,
    Term,
    Vanishing,
    members,
    narrowed,
    size,
)
from indep.kernel.signs.sign_conditions import Translation
from indep.kernel.sums.rewriting import Blocks, ordered_statements
from indep.kernel.tables.evaluate import SIGNS, sign_of

MAX_NESTED_CASES = 150


@dataclass(frozen=True)
class Branch:
    """Each step narrows the signs of a polynomial: by an identity, or else by the question.

    If it ends in a `split`, two branches follow: the polynomial has that sign, and it has not.
    """

    steps: tuple[tuple[int | None, int], ...]
    split: tuple[int, Literal["<", "=", ">"]] | None


class Narrowing(NamedTuple):
    """A condition leaves a polynomial only these signs."""

    number: int
    signs: Signs
    reason: Condition


class Followed(NamedTuple):
    """A branch as it was checked, in the translation's numbers."""

    supposed: tuple[int, Signs] | None
    steps: list[Narrowing]
    cases: list[Followed]


def conjuncts_of(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, Junction) and condition.every else (condition,)


@dataclass(frozen=True)
class PolynomialSigns(Rule):
    """The claim holds if the polynomials that a counterexample would give can have no signs.

    The tables are those of `blocks` by the chain rule, or else the model's. Any counterexample
    gives values to their entries, at which the conditions from the `premises`, the denied claim and
    the tables all hold. So do the `identities`, which are checked by expanding them. A step drops
    only signs with which one of these cannot hold, and a split covers all signs. So if each branch
    ends with a polynomial that has no sign left, there is no counterexample.

    A polynomial is a sum of terms in the generators, and an identity a sum of terms in the
    polynomials that is zero. The rule shows the translation, where each condition comes from (a
    premise, the claim as -1, or the tables as None), and the branches as they were followed.
    """

    name, allows = "signs", DISCRETE
    premises: tuple[int, ...]
    polynomials: tuple[tuple[Term, ...], ...]
    identities: tuple[tuple[Term, ...], ...]
    branches: tuple[Branch, ...]  # in the order of a walk that takes each case to its end
    blocks: Blocks | None = None
    proofs: tuple[Rule, ...] | None = None  # that each block is independent of the earlier ones
    unfixed: Names | None = None  # with blocks: these are taken to have any number of states

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        blocks = self.blocks or ()
        require(all(names for names, _ in blocks), "a block is empty")
        budget.spend(10 * len(blocks) * sum(len(names) for names, _ in blocks))
        statements = ordered_statements(blocks)
        require(len(statements) == len(self.proofs or ()), "each block needs one proof")
        for statement in statements:
            check_node(statement, goal.setting)
        asked = goal if self.unfixed is None else with_any_states(goal, self.unfixed)
        translation, sources = translated(asked, self.premises, self.blocks, budget)
        generators = list(translation.ring.generators.values())
        values = list(_sums(self.polynomials, generators, translation))
        numbers = [translation.number(value.top) for value in values]
        require(not any(_sums(self.identities, values, translation)), "an identity is false")
        identities = [
            Vanishing(
                tuple((times, tuple(numbers[n] for n in factors)) for times, factors in terms)
            )
            for terms in self.identities
        ]
        walk = _Walk(iter(self.branches), numbers, identities, sources, budget)
        constants = {
            number: Signs({sign_of(sum(polynomial.coeffs()), budget)})
            for number, polynomial in enumerate(translation.polynomials)
            if polynomial.is_constant()
        }
        followed = walk.follow(constants, None, MAX_NESTED_CASES)
        require(next(walk.branches, None) is None, "a branch is left over")
        subgoals = zip(map(goal.about, statements), self.proofs or (), strict=True)
        return Outcome(subgoals, (translation, sources, followed))


def with_any_states(goal: Question, names: Names) -> Question:
    """A wider question: it has no model, and these variables have any number of states."""
    freed, declared = set(names), goal.setting.declared.items()
    states = {name: listed for name, listed in declared if listed and name not in freed}
    return replace(goal, setting=replace(goal.setting, model=None, states=states))


def translated(
    goal: Question, premises: tuple[int, ...], blocks: Blocks | None, budget: Budget
) -> tuple[Translation, dict[Condition, int | None]]:
    """The conditions that any counterexample meets, each with its source."""
    claims = {-1: negation(goal.claim)} | {n: pick(goal.premises, n) for n in premises}
    listed = list(claims.values())
    for claim in listed:
        budget.spend(20 * sum(1 for _ in chain(nodes_in(claim), events_in(claim))))
    if blocks is None:
        translation = parametrizations.of_model(goal, listed, budget)
    else:
        translation = parametrizations.of_blocks(goal, listed, blocks, budget)
    sources: dict[Condition, int | None] = {}
    for number, claim in claims.items():
        sources |= dict.fromkeys(conjuncts_of(translation.condition(claim, True)), number)
    return translation, sources | {
        part: None for fact in translation.facts for part in conjuncts_of(fact)
    }


def _sums(
    each: tuple[tuple[Term, ...], ...], values: list[RationalFunction], translation: Translation
) -> Iterator[RationalFunction]:
    """The value of each list of terms, whose factors are numbers of the `values`."""
    for terms in each:
        products = []
        for times, factors in terms:
            chosen = [pick(values, number, "polynomial") for number in factors]
            products.append(translation.product_of([translation.ring.lift(times), *chosen]))
        yield translation.sum_of(products)


class _Walk:
    """Follows the branches of a proof. `holding` has the conditions on each polynomial."""

    def __init__(
        self,
        branches: Iterator[Branch],
        numbers: list[int],
        identities: list[Vanishing],
        conditions: dict[Condition, int | None],
        budget: Budget,
    ) -> None:
        self.branches, self.numbers, self.identities = branches, numbers, identities
        self.budget, self.absurd = budget, FALSE in conditions
        self.holding = defaultdict(list)
        for condition in conditions:
            for number in dict.fromkeys(members(condition)):
                self.holding[number].append(condition)

    def follow(
        self, before: dict[int, Signs], supposed: tuple[int, Signs] | None, depth_left: int
    ) -> Followed:
        branch = next(self.branches, None)
        if branch is None or not depth_left:
            raise CertificateError("a case has no branch, or lies too deep")
        self.budget.spend(10 + len(before) // 8)
        known, steps = dict(before), []
        if supposed:
            known.update([supposed])
        for identity, polynomial in branch.steps:
            number = pick(self.numbers, polynomial, "polynomial")
            if identity is None:
                reasons = self.holding[number]
            else:
                reasons = [pick(self.identities, identity, "identity")]
            for reason in reasons:
                self.budget.spend(10 + 10 * size(reason))
                signs = narrowed(reason, number, known)
                if signs != known[number]:
                    steps.append(Narrowing(number, signs, reason))
                    known[number] = signs
        if branch.split is None:
            require(self.absurd or not all(known.values()), "a case ends with no contradiction")
            return Followed(supposed, steps, [])
        number, sign = pick(self.numbers, branch.split[0], "polynomial"), SIGNS[branch.split[1]]
        halves = known.get(number, ANY) & sign, known.get(number, ANY) - sign
        cases = [self.follow(known, (number, half), depth_left - 1) for half in halves]
        return Followed(supposed, steps, cases)


@dataclass(frozen=True)
class Responses(Rule):
    """The claim holds if it does with a root's states replaced by its children's response
    functions.

    The question may not name the root, which can have any number of states. The new model gives the
    other variables every distribution that the old one does; see `with_responses`.
    """

    name, needs, allows = "responses", Trait.MODEL, Trait.ZEROS | Trait.POSITIVE | Trait.STATES
    source: str
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        return Outcome([(responding(goal, self.source, budget), self.proof)])


def responding(goal: Question, source: str, budget: Budget) -> Question:
    """Fixed responses have zeros, so the new question is asked of all distributions."""
    require(source not in dict(goal.events), "the question names the source")
    model = parametrizations.with_responses(model_of(goal), source, budget)
    return replace(goal, setting=Setting("any", model))
