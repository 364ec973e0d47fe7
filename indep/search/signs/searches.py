"""The search itself: try each choice of tables, with more work each time round."""

from collections.abc import Callable, Iterable, Iterator

from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Independence, Inequality, nodes_in
from indep.kernel.signs.rules import translated
from indep.search.calculus.deduction import Deduction, has_comparison
from indep.search.core.connectives import is_logical
from indep.search.core.scheduler import (
    DECIDES,
    Cost,
    Finding,
    Job,
    Search,
    proved,
    refuted,
    undecided,
)
from indep.search.signs.counterexamples import instance_at, rounded
from indep.search.signs.tables import MAX_ENTRIES, Choice, choices, is_polynomial
from indep.search.signs.tree import Tree

_FIRST_WORK, _LATER_WORK = 1_000_000, 8_000_000


class Attempts:
    def __init__(self, job: Job) -> None:
        self.job, self._settled = job, False
        self._left: list[Choice] = []

    def first(self) -> Iterator[Finding]:
        return self._each(choices(self.job), False)

    def later(self) -> Iterator[Finding]:
        left, self._left = self._left, []
        return self._each(left, True)

    def _each(self, every: Iterable[Choice], thorough: bool) -> Iterator[Finding]:
        wanted = self.job.plan.wanted
        for choice in every if not self._settled else ():
            for finding in (
                self._attempt(choice, thorough) if choice.proves or "refuted" in wanted else ()
            ):
                # Other tables would only give the same answer, which nobody wants.
                sure = finding.status == "proved" or (finding.instance and not choice.source)
                if sure and finding.status not in wanted:
                    self._settled = True
                    return
                yield finding

    def _attempt(self, choice: Choice, thorough: bool) -> Iterator[Finding]:
        job = self.job
        room = job.budget.work - job.budget.spent
        budget = job.budget.renewed(min(room // 2, _LATER_WORK if thorough else _FIRST_WORK))
        try:
            space, sources = translated(choice.question, choice.premises, choice.blocks, budget)
            if len(space.ring.labels) > MAX_ENTRIES + 20:
                yield undecided(f"stopped at the limit of {MAX_ENTRIES} unknown entries.")
                return
            tree = Tree(space, list(sources), thorough)
            closed = tree.grow()
        except (LimitError, OverflowError) as limit:
            self._left.append(choice)
            job.budget.spend(budget.spent)
            cause = limit if isinstance(limit, LimitError) else "numbers too large for floats"
            yield undecided(f"stopped at {cause}.")
            return
        job.budget.spend(budget.spent)
        space.budget = space.ring.budget = space.joint.budget = job.budget
        if closed is not None:
            if choice.proves:
                proof = choice.proof(tree.certificate(closed))
                yield proved(job.shared(Deduction).wrap(proof) if choice.blocks else proof)
        elif tree.point is None:
            self._left.append(choice)
        elif not choice.unfixed and (choice.blocks is None or job.question.model is None):
            found = instance_at(job.question, choice, space, tree.point)
            smaller = rounded(found) if job.question.model is None and found.factors else ()
            yield from (refuted(own, guess=True) for own in (*smaller, found))


def _applies(job: Job) -> bool:
    question = job.question
    if not is_polynomial(question.claim):
        return False
    if question.model is None:
        return bool(question.setting.states or has_comparison(question))
    return bool(
        question.premises
        or has_comparison(question)
        or not isinstance(question.claim, Independence)
    )


def _cost(job: Job) -> Cost | None:
    """Early where the question has what other searches know nothing of: order, or fixed states."""
    question, declared = job.question, job.question.setting.declared
    if not _applies(job):
        return None
    nodes = (node for claim in (question.claim, *question.premises) for node in nodes_in(claim))
    if any(isinstance(node, Inequality) for node in nodes):
        return Cost.QUICK
    if not any(declared.get(name) for name, _ in question.events):
        return Cost.LONG
    assumed = question.model is None or not all(map(is_logical, question.premises))
    return Cost.QUICK if assumed and has_comparison(question) else Cost.MODERATE


def _search(cost: Cost, run: Callable[[Attempts], Iterator[Finding]], *when: Cost) -> Search:
    return Search(
        "the signs of polynomials",
        lambda job: job.shared(_cost) in when,
        cost,
        lambda job: run(job.shared(Attempts)),
        DECIDES,
        "polynomial",
    )


EARLY = _search(Cost.QUICK, Attempts.first, Cost.QUICK)
LATE = (
    _search(Cost.MODERATE, Attempts.first, Cost.MODERATE),
    _search(Cost.MODERATE, Attempts.later, Cost.QUICK, Cost.MODERATE),
    _search(Cost.LONG, Attempts.first, Cost.LONG),
)
