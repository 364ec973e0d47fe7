"""The weakest independences that give a formula."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import islice

from indep.checker import laws
from indep.checker.uninterpreted import chances_in
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import (
    Comparing,
    Expression,
    Independence,
    Probability,
    conjuncts,
    events_in,
    has_logarithm,
    nodes_in,
    numeric_variables,
)
from indep.kernel.core.question import Question
from indep.kernel.graphs.separation import elementary
from indep.proofreading.asking import WORK, ask
from indep.proofreading.trials import mutual_independence
from indep.search.core.scheduler import DECIDES, Cost

Needs = tuple[Independence, ...]

_MOST_SINGLES = 30
_MOST_TRIALS = 120
_MOST_NAMES = 12
_MOST_NAMES_FOR_ALL_PAIRS = 4


def needs_of(question: Question, clock: Budget) -> Needs:
    """Together they are proved to give it, and no one step of weakening was seen to keep that."""
    parts = conjuncts(question.claim)
    if all(isinstance(part, Independence) for part in parts):
        return tuple(part for part in parts if isinstance(part, Independence))
    search = _Search(question, clock)
    if len(search.names) > _MOST_NAMES:
        return ()
    with suppress(LimitError):
        for needs in search.candidates():
            if needs and search.suffices(needs):
                return search.weakened(needs)
    return ()


class _Search:
    def __init__(self, question: Question, clock: Budget) -> None:
        self.question, self.clock, self.trials = question, clock, 0
        self.names = list(dict(events_in(question.claim)))

    def suffices(self, needs: Needs) -> bool:
        self.trials += 1
        if self.trials > _MOST_TRIALS:
            return False
        question = replace(self.question, premises=needs)
        has_entropy = has_logarithm(question.claim)
        most = Cost.MODERATE if has_entropy or numeric_variables(question.claim) else Cost.QUICK
        return ask(question, self.clock, DECIDES, most, WORK // 4).status == "proved"

    def candidates(self) -> Iterator[Needs]:
        claim, budget = self.question.claim, self.clock.renewed(WORK)
        present = chances_in(claim)
        if isinstance(claim, Comparing):
            changed = set(chances_in(claim.left)) ^ set(chances_in(claim.right))
            near = tuple(laws.suspected([p for p in present if p in changed], budget))
            yield from ((statement,) for statement in near[:_MOST_SINGLES])
            yield near if len(near) > 1 else ()
            yield from (_of_factorization(side) for side in (claim.right, claim.left))
        if len(self.names) <= _MOST_NAMES_FOR_ALL_PAIRS:
            yield from ((pair,) for pair in islice(elementary(self.names, budget), _MOST_SINGLES))
        yield mutual_independence(self.names)

    def weakened(self, needs: Needs) -> Needs:
        while weaker := next(filter(self.suffices, _weaker(needs)), None):
            needs = weaker
        return needs


def _of_factorization(side: Expression) -> Needs:
    """If it is a product of conditionals: each variable is free of the earlier, given its own."""
    factors = [node for node in nodes_in(side) if isinstance(node, Probability)]
    parents = {tuple(dict(f.events)): tuple(dict(f.given)) for f in factors}
    block_of = {name: block for block in parents for name in block}
    if len(block_of) != sum(map(len, parents)):
        return ()
    graph = {b: [block_of.get(name, (name,)) for name in given] for b, given in parents.items()}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError:
        return ()
    earlier = [name for block in order if block not in parents for name in block]
    needs = []
    for block in (block for block in order if block in parents):
        if others := tuple(name for name in earlier if name not in parents[block]):
            needs.append(Independence(block, others, parents[block]))
        earlier += block
    return tuple(needs)


def _weaker(needs: Needs) -> Iterator[Needs]:
    """One statement dropped, or one of its variables dropped or moved behind the bar."""
    for position in range(len(needs) if len(needs) > 1 else 0):
        yield needs[:position] + needs[position + 1 :]
    for position, statement in enumerate(needs):
        for side, names in (("x", statement.x), ("y", statement.y)):
            for name in names if len(names) > 1 else ():
                rest = tuple(other for other in names if other != name)
                x, y = (rest, statement.y) if side == "x" else (statement.x, rest)
                for given in (statement.z, (*statement.z, name)):
                    yield (*needs[:position], Independence(x, y, given), *needs[position + 1 :])
