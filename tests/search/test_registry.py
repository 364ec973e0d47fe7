"""Each search earns its place, and one question gets one answer."""

from functools import cache

import pytest
from search import needed_for_densities, needed_for_models, needed_for_sizes, needed_for_statements
from search.ablation import answer_and_work, status_and_work
from support.processes import under_another_hash_seed

from indep.kernel.core.budget import Budget
from indep.kernel.core.schema import write
from indep.search.core.scheduler import PROVES, Cost, Job, Plan, Quota, Search
from indep.search.gaussian import searches as gaussian
from indep.search.independence import searches as independence
from indep.search.registry import SEARCHES

NEEDED = needed_for_statements.NEEDED | needed_for_models.NEEDED | needed_for_sizes.NEEDED
NEEDED |= needed_for_densities.NEEDED
ON_STATEMENTS = (*independence.SEARCHES, *gaussian.SEARCHES)


def name_of(search):
    return search.name


@cache
def by_all_searches(search):
    """The answer to the question that needs this search, and the work that it took."""
    return answer_and_work(NEEDED[search](), SEARCHES)


def test_each_search_has_a_question_that_needs_it():
    assert [search.name for search in SEARCHES if search not in NEEDED] == []


@pytest.mark.parametrize("search", NEEDED, ids=name_of)
def test_without_the_search_twice_the_work_does_not_answer_its_question(search):
    answer, work = by_all_searches(search)
    assert answer.status != "unknown"
    others = [other for other in SEARCHES if other is not search]
    assert status_and_work(NEEDED[search](), others, 2 * work)[0] == "unknown"


@pytest.mark.parametrize("search", ON_STATEMENTS, ids=name_of)
def test_a_search_on_statements_needs_no_other_to_have_run(search):
    assert Job(NEEDED[search](), Budget(), Plan([search])).solve().status != "unknown"


@pytest.mark.parametrize(("most", "expected"), [(Cost.LONG, [1, 5, 9]), (Cost.QUICK, [1])])
def test_each_quota_has_its_turn_in_its_class_of_cost(most, expected):
    allowed = []

    def run(job):
        allowed.append(job.steps().left)
        job.steps().spend(10)

    quotas = (Quota(Cost.LONG, 9), Quota(Cost.INSTANT, 1)), (Quota(Cost.MODERATE, 5),)
    searches = [Search("counting", bool, turns, run, PROVES) for turns in quotas]
    answer = Job(NEEDED[independence.COIN](), Budget(), Plan(searches, most=most)).solve()
    assert allowed == expected
    assert answer.notes == ("Counting met the limit on effort.",)


def evidence_for(search):
    judgement = by_all_searches(search)[0].judgement
    return f"{judgement.certificate} {write(judgement.witness)}"


ANSWER_BACKWARDS = """
from search.test_registry import NEEDED, evidence_for

for search in reversed(NEEDED):
    print(evidence_for(search))
"""


def test_answers_depend_neither_on_hashes_nor_on_what_was_asked_before():
    backwards = under_another_hash_seed(ANSWER_BACKWARDS).splitlines()
    assert backwards[::-1] == list(map(evidence_for, NEEDED))
