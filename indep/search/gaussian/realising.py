"""Counterexamples: a matrix on some of the variables, with the others independent of all."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, combinations, islice
from random import Random

from indep.kernel.core.covariance import Gaussian
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.gaussian.catalogue import look_up
from indep.search.gaussian.problem import Problem, pairs
from indep.search.gaussian.solving import solutions
from indep.search.independence.triples import Frame, Triple, bits, restricted, support, union

MAX_DENSE = 40  # variables in a covariance matrix that is written out
_MOST_SUBSETS = 200
_SMALL_ENTRY = 30


class View:
    """What is left of a problem when only the kept variables are correlated."""

    def __init__(self, problem: Problem, holding: Iterable[Triple], kept: int) -> None:
        self.problem, self.kept, self.size = problem, kept, kept.bit_count()
        frame = Frame(tuple(bits(kept)))
        cut = map(frame.lower_triple, restricted(holding, kept))
        self.holding = list(dict.fromkeys(pair for triple in cut for pair in pairs(triple)))
        self.failing = [frame.lower_triple(goal) for goal in problem.goals]

    def gaussian(self, matrix: Sequence[Sequence[int]]) -> Gaussian:
        variables = self.problem.variables
        place = {name: number for number, name in enumerate(variables.spell(self.kept))}
        names = tuple(sorted(variables.names if len(variables.names) <= MAX_DENSE else place))

        def entry(a: str, b: str) -> Fraction:
            return Fraction(matrix[place[a]][place[b]] if a in place and b in place else a == b)

        return Gaussian(names, tuple(tuple(entry(a, b) for b in names) for a in names))


def _can_fail(problem: Problem, kept: int) -> bool:
    return all(x & kept and y & kept for x, y, _ in problem.goals)


def from_catalogue(
    problem: Problem, holding: Sequence[Triple], quota: StepQuota
) -> Iterator[Gaussian]:
    """On each four variables, those of the goals first. With no more than four, it misses none."""
    asked = union(x | y for x, y, _ in problem.goals)
    near = union(names for names in map(support, (*holding, *problem.goals)) if names & asked)
    order = [*bits(asked), *bits(near & ~asked), *bits(problem.everything & ~near)]
    subsets = map(union, islice(combinations(order, min(4, len(order))), 50 * _MOST_SUBSETS))
    for kept in islice((names for names in subsets if _can_fail(problem, names)), _MOST_SUBSETS):
        quota.spend(10 + len(holding) // 4)
        view = View(problem, holding, kept)
        for matrix in islice(look_up(view.holding, view.failing), 1):
            yield view.gaussian(matrix)


def _subsets(problem: Problem, holding: Sequence[Triple], random: Random) -> Iterator[int]:
    """The goals' variables with ever more of those that statements tie to them, and then all."""
    kept = union(map(support, problem.goals))
    while kept.bit_count() <= MAX_DENSE:
        yield kept
        more = kept | union(names for names in map(support, holding) if names & kept)
        if more == kept:
            return
        kept = more if random.random() < 0.7 else kept | random.choice(list(bits(more & ~kept)))


def by_solving(
    problem: Problem, cases: Sequence[Sequence[Triple]], quota: StepQuota
) -> Iterator[Gaussian]:
    """Take turns among the cases, each a list of statements to meet, until the effort is spent."""
    random = Random(0)
    while True:
        for holding in cases:
            quota.spend(1 + len(holding))
            subsets = list(_subsets(problem, holding, random))
            for kept in dict.fromkeys(chain(subsets[:1], subsets[-1:], subsets[1:3])):
                view = View(problem, holding, kept)
                starts = solutions(view.size, view.holding, view.failing, random, quota)
                for matrix in filter(None, islice(starts, 12 if kept == subsets[-1] else 3)):
                    yield view.gaussian(_smallest(matrix, starts))


def _smallest(matrix: list[list[int]], starts: Iterator[list[list[int]] | None]) -> list[list[int]]:
    """A few more starts often give numbers that are easier to read."""

    def largest(candidate: list[list[int]]) -> int:
        return max(map(max, candidate), default=0)

    with suppress(QuotaError):
        for other in islice(starts, 150 if len(matrix) < 9 else 6):
            if largest(matrix) <= _SMALL_ENTRY:
                break
            matrix = min(matrix, other or matrix, key=largest)
    return matrix
