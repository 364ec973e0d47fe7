"""Proofs that split at weak transitivity until each case holds a goal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from indep.kernel.core.language import Or
from indep.kernel.core.logic import Cases, Lemma, Lemmas
from indep.kernel.core.rule import Rule
from indep.kernel.gaussian.rules import WeakTransitivity
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.gaussian.gaussoids import Case, Fork, compose
from indep.search.gaussian.problem import Problem, pairs
from indep.search.independence.derivation import Derivation, write_steps
from indep.search.independence.saturation import saturate
from indep.search.independence.triples import Triple, ordered

Means = Literal["axioms", "inequalities", "signs"]  # each includes those before it

_MOST_NESTED_FORKS = 60


class Argument(NamedTuple):
    """The steps to a goal; or those to a fork's inputs, with an argument for each option."""

    steps: Derivation
    end: Triple | Fork
    uses: frozenset[Triple]  # premises, and the options chosen on the way here
    branches: tuple[Argument, ...] = ()


def argue(
    problem: Problem, case: Case, quota: StepQuota, means: Means, depth: int = 0
) -> Argument | None:
    """Reach a goal; else split at a fork; else learn something by dearer means, and try again."""
    while True:
        if goal := _reached(problem, case):
            steps = case.derivation([goal], quota.budget)
            return Argument(steps, goal, frozenset(steps.leaves(goal)))
        if fork := _best_fork(problem, case):
            break
        if not _learn(problem, case, quota, means):
            return None
    if depth > _MOST_NESTED_FORKS:
        raise QuotaError
    branches: list[Argument] = []
    for option in fork.options:
        branch = argue(problem, case.choosing(option, quota), quota, means, depth + 1)
        if branch is None or option not in branch.uses:  # the second: the fork was not needed
            return branch
        branches.append(branch)
    steps = case.derivation(fork.inputs, quota.budget)
    uses = {used for given in fork.inputs for used in steps.leaves(given)}
    for branch in branches:
        uses |= branch.uses.difference(fork.options)
    return Argument(steps, fork, frozenset(uses), tuple(branches))


def _learn(problem: Problem, case: Case, quota: StepQuota, means: Means) -> bool:
    wanted = (pair for goal in problem.goals for pair in pairs(goal))
    if means != "axioms" and case.add_inequalities(problem.goals, quota):
        return True
    return means == "signs" and case.add_signs(wanted, quota)


def _reached(problem: Problem, case: Case) -> Triple | None:
    return next((goal for goal in problem.goals if goal in case), None)


def _best_fork(problem: Problem, case: Case) -> Fork | None:
    """One with an option that is part of a goal, if there is any."""
    wanted = {pair for goal in problem.goals for pair in pairs(goal)}
    return max(case.forks(), key=lambda fork: len(wanted & {*fork.options}), default=None)


def open_cases(problem: Problem, root: Case, quota: StepQuota) -> Iterator[Case]:
    """The cases that no argument closes. Any counterexample lies in one of them."""
    pending = [root]
    while pending:
        case = pending.pop()
        if _reached(problem, case):
            continue
        if fork := _best_fork(problem, case):
            pending += [case.choosing(option, quota) for option in fork.options]
        elif case.add_inequalities(problem.goals, quota):
            pending.append(case)
        else:
            yield case


def pair_by_pair(problem: Problem, goal: Triple, quota: StepQuota) -> Argument | None:
    """With no closure, so that statements may be wide: the graphoid axioms, then composition."""
    steps = saturate(problem.premises, goal, True, quota) if goal[0] and goal[1] else None
    if steps is None:
        steps = Derivation(problem.premises)
        for pair in pairs(goal):
            quota.spend(1 + len(problem.premises) // 8)
            if (derivation := saturate(problem.premises, pair, True, quota)) is None:
                return None
            for step in derivation.needed(pair):
                steps.add(step)
        compose(goal, steps)
    return Argument(steps, goal, frozenset())


def certificate(problem: Problem, argument: Argument) -> Rule:
    return problem.supposing(_written(problem, argument, problem.numbers, len(problem.stated)))


def _written(
    problem: Problem, argument: Argument, numbers: Mapping[Triple, int], count: int
) -> Rule:
    """For a question with `count` premises, numbered as given."""
    steps, end, _, branches = argument
    variables, numbers = problem.variables, dict(numbers)
    if not isinstance(end, Fork):
        return problem.concluding(end, write_steps(steps, end, variables, numbers, count))
    lemmas, known = [], dict(numbers)
    for given in (given for given in end.inputs if given not in numbers):
        proof = write_steps(steps, given, variables, numbers, count)
        lemmas.append(Lemma(variables.decode(given), proof, count))
        known[given] = count + len(lemmas) - 1
    either = Or(tuple(map(variables.decode, end.options)))
    split = WeakTransitivity((known[end.inputs[0]], known[end.inputs[1]]))
    place = count + len(lemmas)
    lemmas.append(Lemma(either, split))
    proofs = [
        _written(problem, branch, numbers | {ordered(*option): place}, place + 1)
        for option, branch in zip(end.options, branches, strict=True)
    ]
    return Lemmas(tuple(lemmas), Cases(place, tuple(proofs)))
