from fractions import Fraction

import pytest
from kernel.building import BINARY, PAIR, TERNARY, enumerated, outcomes, rejected, table
from oracle import definitions

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.model import Factor
from indep.kernel.polynomials.rational import SymbolicJoint
from indep.kernel.tables.elimination import Weights
from indep.kernel.tables.joint import Joint

# D is in no table. Read as a network, A is a parent with no table.
STATES = {"A": TERNARY, "B": BINARY, "C": BINARY, "D": TERNARY}
CONDITIONAL = [
    table("AB", "1/2", "1/2", 1, 0, "1/5", "4/5", A=TERNARY),
    table("BC", "1/3", "2/3", 0, 1),
]
COLLIDER = [
    table("A", "1/2", "1/3", "1/6", A=TERNARY),
    table("BAC", *[1, 0] * 4, 0, 1, 0, 1, A=TERNARY),
]
WEIGHTS = [table("AB", 1, 2, 0, 3, "1/2", 5, A=TERNARY), table("CB", 7, 0, 2, "1/3")]


@pytest.mark.parametrize(
    ("factors", "directed"), [(CONDITIONAL, True), (COLLIDER, True), (WEIGHTS, False)]
)
def test_every_probability_agrees_with_enumeration(factors, directed):
    joint, expected = Joint(STATES, factors, directed, Budget()), enumerated(STATES, factors)
    for names in definitions.subsets(STATES):
        for cell in expected.cells(names):
            for pinned in ({}, cell, {"A": "1", "C": "0", "D": "2"}):
                assert joint.probability(cell, pinned) == expected.probability(cell)


def test_a_marginal_of_a_network_needs_only_the_ancestors():
    assert Joint(STATES, CONDITIONAL, True, Budget()).needed("BD") == CONDITIONAL[:1]
    assert Joint(STATES, WEIGHTS, False, Budget()).needed("D") == WEIGHTS


def test_the_partition_function():
    assert Joint(STATES, [table("A", 1, 2, 4, A=TERNARY)], False, Budget()).partition() == 7
    clash = [table("B", 1, 0), table("B", 0, 1)]
    assert Joint(STATES, clash, False, Budget()).partition() == 0


def test_a_joint_computes_each_table_once():
    joint = Joint(STATES, WEIGHTS, False, budget := Budget())
    joint.probability({"A": "0", "B": "0"}, {"A": "1"})
    before = budget.spent
    joint.probability({"B": "1", "A": "2"}, {"A": "1"})
    joint.partition()
    assert budget.spent == before


def test_pinned_states_keep_the_table_small():
    states = {f"v{n}": BINARY for n in range(40)}
    cell = dict.fromkeys(states, "0")
    joint = Joint(states, [], True, Budget(work=1000))
    assert joint.probability(cell, cell) == Fraction(1, 2**40)


def test_a_joint_reads_nothing_that_another_computed_on_the_same_budget():
    names = [f"v{n}" for n in range(30)]
    chain = [table(names[n : n + 2], 2, 1, 1, 3 + n) for n in range(29)]
    states, budget = dict.fromkeys(names, BINARY), Budget()
    expected = Joint(states, chain, False, budget).weights(["v0"], {})
    cost = budget.spent
    lying = Joint(states, chain, False, budget)
    lying.eliminate = lambda tables, names, budget: Weights(("v0",), {("0",): 1})
    assert lying.weights(["v0"], {}) != expected
    before = budget.spent
    assert Joint(states, chain, False, budget).weights(["v0"], {}) == expected
    assert budget.spent - before == cost


def test_factors_are_paid_for():
    with pytest.raises(LimitError):
        Joint(STATES, WEIGHTS * 50, False, Budget(work=50))


def test_there_is_no_probability_without_an_outcome():
    clash = Joint(STATES, [table("B", 1, 0), table("B", 0, 1)], False, Budget())
    with rejected("all weights are zero"):
        clash.probability({"B": "0"}, {})


def test_a_cut_network_forgets_what_the_whole_had_computed():
    whole = Joint(STATES, CONDITIONAL, True, Budget())
    assert whole.probability({"B": "0"}, {}) == Fraction(17, 30)
    assert whole.without(frozenset("B")).probability({"B": "0"}, {}) == Fraction(1, 2)
    with rejected("only a directed network"):
        Joint(STATES, WEIGHTS, False, Budget()).without(frozenset("B"))


def test_only_a_fixed_table_past_the_limit_may_lack_rows(monkeypatch):
    def cut(factor, limit):
        monkeypatch.setattr("indep.kernel.tables.joint.MAX_LISTED_ROWS", limit)
        return Joint(STATES, [factor], True, Budget()).without(frozenset("A"))

    short = outcomes("ABC", "000")
    assert cut(short, 6) and cut(Factor(short.scope), 5)
    with pytest.raises(LimitError, match="under do"):
        cut(short, 5)


def test_an_entropy_needs_numbers_and_an_outcome():
    with rejected("needs numbers"):
        SymbolicJoint(PAIR, "A", Budget()).entropy("A")
    with rejected("all weights are zero"):
        Joint(STATES, [table("B", 1, 0), table("B", 0, 1)], False, Budget()).entropy("B")
