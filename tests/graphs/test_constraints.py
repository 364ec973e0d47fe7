"""The equations beyond a graph's independences. benchmarks/constraints.py has all small graphs."""

import json
from pathlib import Path

import pytest
from oracle import dimensions

from indep import BayesNet, LimitError

CASES = json.loads((Path(__file__).parents[1] / "cases" / "constraints.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_known_graphs(case):
    net = BayesNet(case["graph"])
    equations = list(net.constraints())
    assert bool(equations) == case["has_constraint"]
    assert all(map(net.check, equations))
    if "equation" in case:
        assert bool(net.check(case["equation"])) == case["holds"]


def test_there_is_an_equation_just_where_the_dimension_falls_short():
    every = dimensions.mixed_graphs("ABCD")
    graphs = [(arrows, pairs) for arrows, pairs in every if 2 < len(arrows) < 5 and len(pairs) == 1]
    with_equations = 0
    for arrows, confounded in graphs:
        graph = "ABCD", arrows, confounded
        net = BayesNet(dimensions.as_text(*graph))
        equations = list(net.constraints())
        wanted = dimensions.independence_model(*graph)
        assert bool(equations) == all(dimensions.hidden_model(*graph, n) < wanted for n in (2, 4))
        assert all(map(net.check, equations))
        with_equations += bool(equations)
    assert with_equations


def test_an_equation_fails_in_a_graph_with_the_same_independences():
    graph = 'a -> "b c" -> E -> I; U [hidden] -> {"b c" I}'
    net, rival = (BayesNet(text, states={"a": 3}) for text in (graph, f"{graph}; a -> I"))
    assert net.equivalent(rival)
    statuses = [(net.check(e).status, rival.check(e).status) for e in net.constraints()]
    assert statuses == [("proved", "refuted")] * 2


def test_the_list_is_lazy_and_honours_the_timeout():
    net = BayesNet("X_i -> X_{i+1} for i = 1..59; X_i <-> X_{i+2} for i = 1..58")
    assert net.check(next(net.constraints()))
    with pytest.raises(LimitError, match="timeout"):
        list(net.constraints(timeout=0))
