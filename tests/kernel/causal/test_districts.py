from kernel.building import graph, parse_expression

from indep.kernel.causal.districts import Projection, parents_first
from indep.kernel.core.budget import Budget


def projected(text, names):
    return Projection(graph(text), names, Budget())


def test_each_ancestor_comes_once_and_after_its_parents():
    assert parents_first({"A": "", "B": "A", "C": "BA", "D": "C"}, "CB") == ["A", "B", "C"]


def test_parents_and_causes_are_reached_through_hidden_variables_alone():
    hidden = "U [hidden]; V [hidden]; T [hidden]"
    projection = projected(
        f"{hidden}; A -> U -> V -> B -> C -> D; A -> B; T -> C; U -> E; T -> F", "CE"
    )
    assert projection.order == ["A", "B", "C", "E"]
    assert [projection.parents[name] for name in projection.order] == [(), ("A",), ("B",), ("A",)]
    assert [projection.causes[name] for name in projection.order] == [(), ("U",), ("T",), ("U",)]


def test_districts_and_ancestors_stay_within_their_set():
    projection = projected("A -> B -> C -> D; A <-> D; D <-> B", "D")
    assert projection.districts("DCBA") == [("A", "B", "D"), ("C",)]
    assert projection.districts("ABC") == [("A",), ("B",), ("C",)]
    assert projection.above("D", "ABC") == set("ABCD") and projection.above("D", "AC") == set("CD")


def test_a_condition_needs_only_the_districts_that_reach_the_outcome():
    projection = projected("X -> A -> W -> Y; B -> Y; B -> V; C -> V; D -> X", "YWV")
    for query, wanted in (("P(Y | do(X))", "AWBY"), ("P(Y | do(X), W, V)", "BYCV")):
        assert sorted(projection.needed(parse_expression(query))) == [
            (name,) for name in sorted(wanted)
        ]
