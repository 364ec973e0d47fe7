import pytest
from kernel.building import PREMISE, judge, prove

from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.errors import InputError, LimitError


def test_work_may_be_used_up_but_not_passed():
    budget = Budget(work=1000)
    budget.spend(998)
    budget.spend()
    with pytest.raises(LimitError, match="work limit of 1,000 steps"):
        budget.spend(2)
    assert budget.spent == 999
    budget.spend()
    with pytest.raises(LimitError, match="work limit"):
        budget.spend()


def test_the_default_work_limit():
    with pytest.raises(LimitError, match="work limit of 60,000,000 steps"):
        Budget().spend(10**9)


def test_the_timeout_counts_from_the_start(monkeypatch):
    clock = iter([100, 102.4, 102.5])
    monkeypatch.setattr("indep.kernel.core.budget.monotonic", lambda: next(clock))
    budget = Budget(timeout=2.5)
    budget.spend()
    with pytest.raises(LimitError, match=r"timeout of 2\.5 s"):
        budget.spend()


def test_extreme_timeouts():
    Budget(timeout=10**400).spend()
    with pytest.raises(LimitError, match="timeout of 0 s"):
        Budget(timeout=0).spend()


@pytest.mark.parametrize("timeout", [-0.5, "1", float("nan"), [1]])
def test_a_timeout_is_a_number_of_seconds(timeout):
    with pytest.raises(InputError, match="not a number of seconds"):
        Budget(timeout)


def test_the_table_limit():
    check_size(2_000_000)
    with pytest.raises(LimitError, match="table limit of 2,000,000 entries"):
        check_size(2_000_001)


def test_a_renewed_budget_has_new_work_and_the_old_deadline():
    budget = Budget(timeout=100, work=5)
    budget.spend(5)
    renewed = budget.renewed(7)
    assert (renewed.spent, renewed.work, renewed.deadline) == (0, 7, budget.deadline)


def test_with_no_timeout_it_never_expires():
    assert not Budget().expired


def test_steps_in_bulk_weigh_less_in_the_effort_of_a_judgement():
    budget = Budget()
    assert budget.effort == budget.in_bulk == 0
    budget.spend(5)
    budget.spend_in_bulk(64 * 63)
    assert (budget.spent, budget.effort) == (5 + 64 * 63, 5 + 63)
    assert judge("1 = 1", "proved", PREMISE, budget=budget).effort == prove("1 = 1", PREMISE)
