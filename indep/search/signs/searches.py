"""The search itself: try each choice of tables, with more work each time round."""

from collections.abc import Iterator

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
    Quota,
    Search,
    proved,
    refuted,
    undecided,
)
from indep.search.core.shares import part_of
from indep.search.signs.counterexamples import instance_at, rounded
from indep.search.signs.tables import MAX_ENTRIES, Choice, choices, is_polynomial
from indep.search.signs.tree import Tree

_FIRST_WORK, _THOROUGH_WORK = 1_000_000, 8_000_000  # for each choice of tables
_PACE = 4  # most of the work is done inside FLINT


class Attempts:
    """The choices of tables for one question, and which of them are still open."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._settled = False
        self._begun = False
        self._open: list[Choice] = []

    def next_round(self) -> Iterator[Finding]:
        """Every choice the first time, and after that those that reached no end."""
        if self._settled:
            return
        remaining = self._open if self._begun else choices(self.job)
        self._begun, self._open = True, []
        wanted, work = self.job.plan.wanted, self.job.quota.steps
        for choice in remaining:
            if not choice.proves and "refuted" not in wanted:
                continue
            for finding in self._attempt(choice, work):
                # Other tables would only give the same answer, which nobody wants.
                sure = finding.status == "proved" or (finding.instance and not choice.source)
                if sure and finding.status not in wanted:
                    self._settled = True
                    return
                yield finding

    def _attempt(self, choice: Choice, work: int) -> Iterator[Finding]:
        job = self.job
        room = job.budget.work - job.budget.spent
        try:
            with part_of(job.budget, min(room // 2, work), _PACE) as part:
                space, sources = translated(choice.question, choice.premises, choice.blocks, part)
                is_too_large = len(space.ring.labels) > MAX_ENTRIES + 20
                if not is_too_large:
                    tree = Tree(space, list(sources), thorough=work >= _THOROUGH_WORK)
                    closed = tree.grow()
        except (LimitError, OverflowError) as limit:
            self._open.append(choice)
            cause = limit if isinstance(limit, LimitError) else "numbers too large for floats"
            yield undecided(f"stopped at {cause}.")
            return
        if is_too_large:
            yield undecided(f"stopped at the limit of {MAX_ENTRIES} unknown entries.")
            return
        space.budget = space.ring.budget = space.joint.budget = job.budget
        if closed is not None:
            if choice.proves:
                proof = choice.proof(tree.argument(closed))
                yield proved(job.shared(Deduction).wrap(proof) if choice.blocks else proof)
        elif tree.point is None:
            self._open.append(choice)
        elif not choice.unfixed and (choice.blocks is None or job.question.model is None):
            instance = instance_at(job.question, choice, space, tree.point)
            smaller = rounded(instance) if job.question.model is None and instance.factors else ()
            yield from (refuted(candidate, guess=True) for candidate in (*smaller, instance))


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


def _first_turn(job: Job) -> Cost | None:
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


def _is_due(job: Job) -> bool:
    first = job.shared(_first_turn)
    if job.quota.steps >= _THOROUGH_WORK:
        return first is not None and first <= job.quota.cost
    return first is job.quota.cost


def _search(*quotas: Quota) -> Search:
    return Search(
        "the signs of polynomials",
        _is_due,
        quotas,
        lambda job: job.shared(Attempts).next_round(),
        DECIDES,
        "polynomial",
    )


# Two entries, as the early turn comes before the searches for counterexamples and the others after.
EARLY_SIGNS = _search(Quota(Cost.QUICK, _FIRST_WORK))
SIGNS = _search(
    Quota(Cost.MODERATE, _FIRST_WORK),
    Quota(Cost.MODERATE, _THOROUGH_WORK),
    Quota(Cost.LONG, _FIRST_WORK),
)
