"""CPDAGs, MAGs and PAGs, against the DAGs that they stand for."""

from collections import Counter
from itertools import combinations, islice, permutations
from random import Random

import networkx
import pytest
from oracle.interventions import random_graph

from indep import BayesNet, GraphClass, InputError, MarkovNet, check_proof, load, verify


def separations(graph, names):
    return {
        (a, b, given)
        for a, b in combinations(names, 2)
        for size in range(len(names) - 1)
        for given in combinations([n for n in names if n not in (a, b)], size)
        if graph.separated(a, b, given)
    }


def test_the_members_are_just_the_equivalent_dags():
    rng, count = Random(4), 0
    for _ in range(15):
        text, names = random_graph(rng, 4, 0, 0.6, 0)
        net = BayesNet(text)
        edges, shown = list(net.graph.edges), net.essential_graph()
        turned = {
            frozenset(tuple(sorted(edge, key=order.index)) for edge in edges)
            for order in permutations(names)
        }
        dags = {arcs: BayesNet("; ".join([*names, *map(" -> ".join, arcs)])) for arcs in turned}
        same = [arcs for arcs in dags if separations(dags[arcs], names) == separations(net, names)]
        assert Counter(frozenset(member.graph.edges) for member in shown.members()) == Counter(same)
        assert GraphClass(str(shown)) == shown
        assert separations(GraphClass(str(shown)), names) == separations(net, names)
        count += len(same)
    assert count > 40


def test_the_first_of_very_many_members_come_at_once():
    whole = GraphClass("; ".join(f"V{a} -- V{b}" for a, b in combinations(range(12), 2)))
    assert all(networkx.is_directed_acyclic_graph(n.graph) for n in islice(whole.members(), 3))


def test_a_mag_has_the_independences_of_its_network_and_decides_equivalence():
    rng, tally, nets = Random(5), Counter(), []
    for _ in range(40):
        text, names = random_graph(rng, 4, 1, 0.45, 0.2)
        nets.append((net := BayesNet(text), apart := separations(net, names)))
        assert separations(net.mag(), names) == apart
        assert separations(GraphClass(str(net.mag()), "mag"), names) == apart
    for (first, one), (second, other) in combinations(nets, 2):
        if len(one ^ other) < 3:
            assert bool(first.equivalent(second)) == (one == other)
            tally[one == other] += 1
    assert min(tally[True], tally[False]) > 10


def test_a_discriminating_path_tells_two_graphs_apart():
    first = BayesNet("A -> Q <-> V <-> Y; Q -> Y")
    assert not first.equivalent(BayesNet("A -> Q <-> V -> Y; Q -> Y"))
    assert first.equivalent(BayesNet("A <-> Q <-> V <-> Y; Q -> Y"))


def test_equivalence_with_hidden_variables_on_thirty_observed():
    chain = "V_i -> V_{i+1} for i = 1..29\n"
    net = BayesNet(chain + "V_1 <-> V_2")
    assert verify(net.equivalent(MarkovNet(chain.replace("->", "--"))).to_dict())
    assert not net.equivalent(BayesNet(chain + "V_20 <-> V_21"))


def read(tmp_path, text, suffix="dagitty"):
    (path := tmp_path / f"graph.{suffix}").write_text(text)
    return load(path)


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        ("pag { x @-@ y @-@ z }", "x _||_ z | y", "x _||_ z"),
        ("pag { a @-> c <-@ b c -> d }", "a _||_ d | c", "a _||_ b | d"),
        ("pdag { z -- x -> y x <- c -> y z -- c }", "z _||_ y | x, c", "z _||_ y | x"),
        ("mag { a -- x -> y <-> z }", "a _||_ y | x", "a _||_ y"),
        ("mag { a -- b -- c -- d -- a d -> e }", "a _||_ c | b, d", "a _||_ c | b"),
    ],
)
def test_a_class_answers_independences_with_evidence(tmp_path, text, true, false):
    graph = read(tmp_path, text)
    assert verify(graph.check(true).to_dict()) and not verify(graph.check(false).to_dict())
    listed = list(graph.independencies())
    assert listed and set(listed) <= set(graph.independencies("all"))
    assert all(
        graph.check(claim) and graph.separated(claim.x, claim.y, claim.z) for claim in listed
    )
    assert GraphClass(str(graph), graph.kind) == graph


def test_mixed_graph_text_loads_as_a_class(tmp_path):
    assert read(tmp_path, "A -- B -> D <- C", "txt") == GraphClass("A -- B -> D <- C")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A -- B -- C -- D -- A", "no member"),
        ("A -> B -> C -> A; C -- D", "cycle"),
        ("A -> B -> C; A <-> C", "no ancestor"),
        ("A <-> B -- C", "a line and an arrowhead"),
        ("A <-> B <-> C <-> D; B -> D; C -> A", "nothing separates"),
        ("A -> B; A -- B", "joined twice"),
        ("A @-> B @-@ C", "members may differ|no member"),
        ("A @-> Q -> Y; Q <-@ V @-> Y", "members may differ"),
    ],
)
def test_a_graph_with_no_one_class_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        GraphClass(text)


@pytest.mark.parametrize("text", ["pdag { X -- Y }", "mag { X -> Y }", "pag { X @-> Y }"])
def test_a_question_on_which_members_may_differ_is_refused(tmp_path, text):
    graph = read(tmp_path, text)
    for call in (
        lambda: graph.identify("P(Y | do(X))"),
        lambda: graph.prob("P(Y | do(X))"),
        lambda: graph.check("P(Y | do(X)) = P(Y | X)"),
        lambda: check_proof(f'model "{tmp_path}/graph.dagitty"\nhave a: P(Y | do(X)) = P(Y | X)'),
    ):
        with pytest.raises(InputError, match="may differ"):
            call()
