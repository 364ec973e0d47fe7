from random import Random

import pytest
from kernel.sparse_tables import by_enumeration, full, random_tables

from indep import BayesNet
from indep.inference.packed import eliminate_packed
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import FaultError, LimitError
from indep.kernel.tables.elimination import Weights, eliminate


@pytest.mark.parametrize("seed", range(40))
def test_sums_of_products_agree_with_enumeration(seed):
    tables, names = random_tables(Random(seed))
    assert eliminate_packed(tables, names, Budget()) == by_enumeration(tables, names)


def test_rows_come_in_the_order_that_the_kernel_gives_them():
    for seed in range(300):
        tables, names = random_tables(Random(seed))
        packed, plain = (how(tables, names, Budget()) for how in (eliminate_packed, eliminate))
        assert list(packed.rows.items()) == list(plain.rows.items())


def test_an_empty_table_makes_the_product_empty():
    assert eliminate_packed([full("AB"), Weights(("B",), {})], "A", Budget()) == (("A",), {})


def test_a_long_chain_reuses_its_fields():
    chain = [full((f"v{n}", f"v{n + 1}")) for n in range(600)]
    assert eliminate_packed(chain, (), Budget(work=10_000)).rows == {(): 2**601}


@pytest.mark.parametrize(("work", "complaint"), [(5000, "work limit"), (10**6, "table limit")])
def test_a_large_product_stops_midway(monkeypatch, work, complaint):
    monkeypatch.setattr("indep.kernel.core.budget.MAX_TABLE", 5000)
    with pytest.raises(LimitError, match=complaint):
        eliminate_packed([full("ABCDEFG"), full("HIJKLMN")], "ABCDEFGHIJKLMN", Budget(work=work))


def test_a_fault_in_packing_cannot_refute_a_true_claim(monkeypatch):
    half = [0.5, 0.5]
    noisy = {"B=0": [0.25, 0.75], "B=1": [0.75, 0.25]}
    net = BayesNet("A -> B -> C").with_cpts(
        {"A": half, "B": {"A=0": half, "A=1": half}, "C": noisy}
    )

    def dependent(tables, names, budget):
        return Weights(tuple(names), {(state,) * len(names): 1 for state in "01"})

    monkeypatch.setattr("indep.inference.packed.eliminate_packed", dependent)
    with pytest.raises(FaultError, match="the kernel rejects"):
        net.check("A _||_ C", method="polynomial")
