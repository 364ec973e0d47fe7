"""Large models stay cheap, and what is too large answers unknown and names its limit."""

import networkx
import pytest

from indep import BayesNet, Distribution, LimitError, MarkovNet, verify

WIDE = BayesNet([(f"X{i}", "Y") for i in range(60)] + [("Y", "Z")])


def grid(side):
    return MarkovNet(networkx.convert_node_labels_to_integers(networkx.grid_2d_graph(side, side)))


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("X0 _||_ X1", "proved"),
        ("X0 _||_ Z | Y", "proved"),
        ("P(X0, Z | Y) = P(X0 | Y) P(Z | Y)", "proved"),
        ("X0 _||_ X1 | Z", "refuted"),
        ("not X0 _||_ Y", "refuted"),
        ("P(X0, Y) = P(X0) P(Y)", "refuted"),
        ("X0 _||_ Y | " + ", ".join(f"X{i}" for i in range(1, 60)), "refuted"),
    ],
)
def test_sixty_parents_cost_nothing(claim, status):
    verdict = WIDE.check(claim)
    assert verdict.status == verify(verdict.to_dict()).status == status
    assert len(str(verdict)) < 3000


def test_sixty_parents_until_their_table_is_asked_for():
    assert WIDE.parameter_count() == 2**60 + 62
    assert len(WIDE.cpt("Z")) == 4
    for ask in (lambda: WIDE.cpt("Y"), lambda: WIDE.prob("P(Y=1)")):
        with pytest.raises(LimitError, match="limit"):
            ask()


def test_a_computation_too_large_is_unknown_and_names_its_budget():
    verdict = WIDE.check("X0 _||_ Z | Y", method="polynomial")
    assert verdict.status == verify(verdict.to_dict()).status == "unknown"
    assert "work limit of 60,000,000 steps" in " ".join(verdict.notes)


def test_an_equation_with_too_many_cells_is_never_refuted_for_that():
    names = [f"V{i}" for i in range(40)]
    copies = Distribution(names, {(0,) * 40: 1, (1,) * 40: 1})
    verdict = copies.check(f"P({', '.join(names)}) = P({', '.join(reversed(names))})")
    assert verdict.status == "proved" or "limit" in " ".join(verdict.notes)


def test_a_long_cycle_is_an_imap_of_a_table_that_factorizes_over_it():
    cycle = MarkovNet(networkx.cycle_graph(30))
    copies = Distribution(cycle.variables, {(0,) * 30: 1, (1,) * 30: 1})
    assert copies.factorizes(cycle)
    assert cycle.is_imap(copies).status == "proved"


@pytest.mark.parametrize(
    "ask",
    [
        lambda net, **limit: net.check("0 _||_ 8", **limit),
        lambda net, **limit: net.check("0 _||_ 8 | 1, 3", **limit),
        lambda net, **limit: net.check("P(0, 8) = P(0) P(8)", **limit),
        lambda net, **limit: net.is_imap(net, **limit),
        lambda net, **limit: net.is_minimal_imap(net, **limit),
        lambda net, **limit: net.factorizes(net, **limit),
        lambda net, **limit: net.equivalent(net, **limit),
    ],
)
def test_a_timeout_that_has_passed_gives_unknown(ask):
    verdict = ask(grid(3), timeout=0)
    assert verdict.status == "unknown"
    assert "timeout" in " ".join(verdict.notes)
    assert ask(grid(3), timeout=3600).status != "unknown"


@pytest.mark.parametrize(
    "ask",
    [
        lambda net: net.prob("P(0=1)", timeout=0),
        lambda net: net.partition_function(timeout=0),
        lambda net: net.minimal_imap(timeout=0),
        lambda net: net.check("0 _||_ 8").counterexample.perfect_map(BayesNet, timeout=0),
    ],
)
def test_a_call_without_a_verdict_raises_at_its_timeout(ask):
    with pytest.raises(LimitError, match="timeout"):
        ask(grid(3))


def test_a_timeout_stops_an_expansion_that_is_under_way():
    verdict = grid(12).check("0 _||_ 143 | 1, 12", method="polynomial", timeout=0.2)
    assert verdict.status == "unknown"


@pytest.mark.parametrize("kind", [BayesNet, MarkovNet])
def test_a_long_chain_needs_no_recursion_and_prints_short(kind):
    net = kind([(i, i + 1) for i in range(1500)])
    for claim, status in (("0 _||_ 1500 | 700", "proved"), ("0 _||_ 1500", "refuted")):
        verdict = net.check(claim)
        assert verdict.status == verify(verdict.to_dict()).status == status
        assert len(str(verdict)) < 3000
