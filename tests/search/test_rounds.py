"""The budget is shared in growing rounds. Work is counted here, and never timed."""

from itertools import pairwise

import pytest
from search.ablation import status_and_work
from support.minors import TREE, vanishing_minor

from indep import BayesNet, implies
from indep.kernel.core.budget import BULK, Budget, ShareError
from indep.kernel.core.errors import LimitError
from indep.kernel.core.logic import Premise
from indep.search.core.scheduler import PROVES, Cost, Job, Plan, Quota, Search, proved
from indep.search.core.shares import part_of
from indep.search.polynomials.expansion import POLYNOMIAL
from indep.search.registry import SEARCHES

QUESTION = implies(["X _||_ Y"], "X _||_ Y")._question


class Worker:
    """A search that takes so many steps, and then proves the question or finds nothing."""

    def __init__(self, steps, *quotas, proves=False, **options):
        self.steps, self.proves, self.done, self.turns = steps, proves, 0, []
        self.search = Search(f"worker {steps}", bool, quotas, self.run, PROVES, **options)

    def run(self, job):
        self.turns.append(job.quota)
        for _ in range(self.steps // 5000):
            job.budget.spend(5000)
            self.done += 5000
        if self.proves:
            yield proved(Premise())


def solve(*workers, budget=None):
    return Job(QUESTION, budget or Budget(), Plan([w.search for w in workers])).solve()


@pytest.mark.parametrize("needed", [10_000, 60_000, 300_000, 1_000_000, 5_000_000])
def test_a_slow_search_takes_a_bounded_multiple_of_the_work_of_the_one_that_answers(needed):
    slow = Worker(50_000_000, Quota(Cost.QUICK))
    answering = Worker(needed, Quota(Cost.MODERATE), proves=True)
    assert solve(slow, answering).status == "proved"
    assert slow.done <= 5 * needed


def test_interrupted_work_is_not_charged_so_an_answer_near_the_limit_is_still_found():
    worker = Worker(9_900_000, Quota(Cost.QUICK), proves=True)
    assert solve(worker, budget=Budget(work=10_000_000)).status == "proved"
    assert len(worker.turns) > 1


def test_a_search_that_gives_up_says_so_and_takes_no_later_turn():
    first = Quota(Cost.QUICK, gives_up=True)
    worker = Worker(50_000_000, first, Quota(Cost.LONG), proves=True)
    assert solve(worker).notes == ("Worker 50000000 met the limit on effort.",)
    assert worker.done < 1_000_000
    assert set(worker.turns) == {first}


def test_a_later_turn_waits_until_the_earlier_one_has_ended():
    first, second = Quota(Cost.QUICK), Quota(Cost.MODERATE)
    worker = Worker(200_000, first, second)
    solve(worker)
    assert worker.turns == [first, first, first, second]


def test_a_paced_search_is_never_interrupted():
    worker = Worker(1_000_000, Quota(Cost.QUICK), proves=True, paced=True)
    assert solve(worker).status == "proved"
    assert len(worker.turns) == 1


def test_only_what_an_interrupted_turn_used_is_made_again():
    made = []

    def kept(_job):
        made.append("kept")

    def spoiled(_job):
        made.append("spoiled")

    def using(make, steps, cost):
        def run(job):
            job.shared(make)
            job.budget.spend(steps)
            return ()

        return Search("using", bool, cost, run, PROVES)

    searches = [
        using(kept, 1, Cost.INSTANT),
        using(spoiled, 30_000, Cost.QUICK),
        using(kept, 1, Cost.LONG),
    ]
    Job(QUESTION, Budget(), Plan(searches)).solve()
    assert made == ["kept", "spoiled", "spoiled"]


def test_a_smaller_question_is_interrupted_with_the_turn_that_asked_it():
    inner = Worker(50_000_000, Quota(Cost.QUICK))

    def ask_child(job):
        job.child(job.question, searches=[inner.search]).solve()
        return ()

    outer = Search("asking", bool, Cost.QUICK, ask_child, PROVES)
    answering = Worker(10_000, Quota(Cost.MODERATE), proves=True)
    budget = Budget()
    assert Job(QUESTION, budget, Plan([outer, answering.search])).solve().status == "proved"
    assert inner.done <= 25_000
    budget.spend(10_000_000)  # no share is left behind


def test_a_share_counts_bulk_by_its_time_and_not_what_was_refused():
    budget = Budget(work=100 * BULK)
    budget.share = 10
    budget.spend_in_bulk(4 * BULK)
    with pytest.raises(LimitError):
        budget.spend_in_bulk(1000 * BULK)
    with pytest.raises(ShareError):
        budget.spend(7)
    with part_of(budget, 100, pace=4) as part:
        part.spend(8)
    assert (budget.share, budget.spent) == (4, 4 * BULK + 8)


def test_a_minor_on_a_tree_does_not_wait_for_the_laws_of_probability():
    question = BayesNet(**TREE).check(vanishing_minor(3), method="polynomial")._question
    status, alone = status_and_work(question, [POLYNOMIAL])
    assert status == "proved"
    assert status_and_work(question, SEARCHES, 5 * alone)[0] == "proved"


def test_a_polynomial_with_too_many_terms_is_not_begun():
    chain = BayesNet(pairwise(f"X{number}" for number in range(40)))
    verdict = chain.check("X0 _||_ X39 | X20", method="polynomial")
    assert "The polynomial method would pass the work limit" in str(verdict)
