"""Which premises give a graph for each size, and which graph."""

from dataclasses import replace

import pytest
from kernel.building import rejected
from kernel.goals import question
from kernel.sizes.indices import DAG, FACTORIZES, chance

from indep.kernel.core.budget import Budget
from indep.kernel.sizes.factorizations import factorized
from indep.kernel.sizes.order import order_of


def read(*lines):
    goal = question(*lines)
    sizes = goal.setting.sizes
    return factorized(goal.claim, sizes, order_of(sizes), Budget())


@pytest.mark.parametrize(
    ("premise", "covered", "edges"),
    [
        ("P(X_{1:N}) = P(X_1) prod_{i=2}^N P(X_i | X_{i-1})", "X_", "X_{i-1}>X_i* X_1>X_1"),
        ("P(X_N) prod_{i=2}^N P(X_{i-1} | X_i) = P(X_{1:N})", "X_", "X_i>X_{i-1}* X_N>X_N"),
        ("P(X_{1:N} | V, W) = prod_{i=1}^N P(X_i | W)", "V W X_", "W>X_i* V>W W>V V>V W>W"),
        ("P(X_{1:N}, Y_{1:N}) = prod_{i=1}^N P(X_i, Y_i)", "X_ Y_", "X_i>Y_i* Y_i>X_i*"),
        ("P(X_{1:N}) = P(X_{2:N} | X_1) P(X_1)", "X_", "X_1>X_{2:N} X_{2:N}>X_{2:N} X_1>X_1"),
    ],
)
def test_each_parent_is_joined_to_each_child_and_children_to_each_other(premise, covered, edges):
    factors = read(premise)
    assert factors.covered == set(covered.split())
    assert " ".join(f"{e.tail}>{e.head}" + "*" * len(e.spans) for e in factors.edges) == edges


def test_an_empty_stretch_covers_nothing():
    goal = question("P(X_{1:N}) = prod_{i=1}^N P(X_i)")
    sizes, premise = goal.setting.sizes, replace(goal.claim, left=chance("X_{1:N} X_{N+2:N+1}"))
    assert factorized(premise, sizes, order_of(sizes), Budget()).covered == {"X_"}


def test_no_stretch_runs_backwards_over_another():
    goal = question("P(X_{1:N}) = P(X_{1:2}) prod_{i=3}^N P(X_i)")
    sizes = goal.setting.sizes
    assert factorized(goal.claim, sizes, order_of(sizes), Budget()).covered == {"X_"}
    with rejected("not covered just once"):
        factorized(goal.claim, sizes, order_of(replace(sizes, conditions=())), Budget())


def test_the_dag_gives_the_edges_only_to_its_own_factorization():
    assert read(DAG, FACTORIZES) == ({"X_"}, None)
    assert read(DAG, "P(X_{1:N}) = prod_{i=1}^N P(X_i)").edges == []
    assert read(DAG, "P(X_{1:N}) = P(X_{1:N})").edges


@pytest.mark.parametrize(
    "premise",
    [
        "P(X_{1:N}) = prod_{i=1}^N P(X_i | ch(X_i))",
        "P(X_{1:N} | W) = prod_{i=1}^N P(X_i | pa(X_i))",
        "P(X_{1:N}, W) = (prod_{i=1}^N P(X_i | pa(X_i))) P(W)",
    ],
)
def test_no_other_premise_with_relatives_is_a_factorization(premise):
    with rejected("joins ranges or members"):
        read(DAG, premise)


@pytest.mark.parametrize(
    ("premise", "complaint"),
    [
        ("P(X_{1:N}) = prod_{i=2}^N P(X_i | X_{i-1})", "not covered just once"),
        ("P(X_{1:N}) = prod_{i=1}^{N-1} P(X_i)", "not covered just once"),
        ("P(X_{1:N}) = P(X_1) prod_{i=1}^N P(X_i)", "not covered just once"),
        ("P(X_{1:N}) = P(X_{1:N-2}) prod_{i=N-1}^N P(X_{1:i})", "does not follow the counter"),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_{i:N})", "does not follow the counter"),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_1 | X_i)", "does not follow the counter"),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_i | X_{-i})", "may form a cycle"),
        ("P(X_{1:N}, W) = P(W | X_1) prod_{i=1}^N P(X_i | W)", "may form a cycle"),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_i | W)", "not on the left side"),
        ("P(X_{1:N}, W) = prod_{i=1}^N P(X_i)", "different variables"),
        ("P(X_{1:N}, W) = P(W) P(W) prod_{i=1}^N P(X_i)", "two conditionals"),
        ("P(X_{1:N}, W) = prod_{i=1}^N P(X_i, W)", "no factorization"),
        ("P(X_{1:N} | W=1) = prod_{i=1}^N P(X_i | W=1)", "about all states"),
        ("P(X_{1:N} | V, W=1) = prod_{i=1}^N P(X_i | V, W=1)", "about all states"),
        ("P(X_{1:N}) = (prod_{i=1}^N P(X_i)) / P(X_1)", "no factorization"),
        ("P(X_{1:N}) = prod_{j=1}^N prod_{i=1}^N P(X_i | Y_j)", "no factorization"),
        ("P(X_{1:N}) = sum_{i=1}^N P(X_i)", "no factorization"),
        ("P(X_{1:N}) <= prod_{i=1}^N P(X_i)", "no factorization"),
    ],
)
def test_only_a_factorization_gives_a_model(premise, complaint):
    with rejected(complaint):
        read(premise)
