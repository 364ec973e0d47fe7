"""The two methods, separation, networkx, sympy and brute force all give one answer."""

import os
from collections import defaultdict
from itertools import permutations, product
from random import Random

import networkx
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from oracle import definitions
from support.checking import audited, decided, joint_of, statement
from support.sampling import examples

from indep import BayesNet, InputError, MarkovNet
from indep.api import data_of
from indep.search.factor.splitting import factor_proof
from indep.strategies import (
    claims,
    dags,
    distributions,
    equations,
    numeric_networks,
    statements,
    undirected_graphs,
)

# How many times a question on four nodes is asked, under other names. With 24, none is left out.
NAMINGS = int(os.environ.get("INDEP_NAMINGS", "2"))


def small_graphs(**sizes):
    return dags(min_variables=3, **sizes) | undirected_graphs(min_variables=3, **sizes)


@examples(40)
@given(dags(min_variables=3, max_variables=6, max_states=3), st.data())
def test_factor_method_is_d_separation(net, data):
    claim = data.draw(statements(net))
    truth = networkx.is_d_separator(net.graph, set(claim.x), set(claim.y), set(claim.z))
    assert net.separated(claim.x, claim.y, claim.z) == truth
    assert audited(net.check(claim, method="factor")) == decided(truth)


@examples(40)
@given(small_graphs(max_variables=4, max_states=3) | dags(min_variables=5), st.data())
def test_both_methods_are_separation(net, data):
    claim = data.draw(statements(net, contexts=True))
    truth = definitions.separated(net.graph, claim.x, claim.y, claim.given)
    assert net.separated(claim.x, claim.y, claim.given) == truth
    for method in ("factor", "polynomial"):
        verdict = net.check(claim, method=method)
        assert audited(verdict) == decided(truth)
        assert verdict.certificate["kind"] == (method if truth else "counterexample")


def up_to_names(graphs):
    """Each pair of a graph and an elementary statement, under a few namings of its nodes."""
    alike = defaultdict(list)
    for graph, (x, y, z) in product(graphs, definitions.elementary("ABCD")):
        edge = list if graph.is_directed() else sorted
        rest = set("ABCD") - {*x, *y}
        orders = (a + b for a, b in product(permutations(x + y), permutations(rest)))
        shape = min(
            (sorted(map(order.index, z)), sorted(edge(map(order.index, e)) for e in graph.edges))
            for order in orders
        )
        alike[repr(shape)].append((graph, (x, y, z)))
    rng = Random(0)
    return [pair for pairs in alike.values() for pair in rng.sample(pairs, len(pairs))[:NAMINGS]]


def test_separation_and_factor_proofs_on_all_dags_on_four_nodes():
    graphs, triples = list(definitions.all_dags("ABCD")), list(definitions.elementary("ABCD"))
    assert (len(graphs), len(triples)) == (543, 24)
    for graph in graphs:
        net = BayesNet(graph)
        for x, y, z in triples:
            claim = statement((x, y, z))
            truth = networkx.is_d_separator(graph, set(x), set(y), set(z))
            assert net.separated(x, y, z) == truth, (net, claim)
            assert (factor_proof(data_of(net), claim) is not None) == truth, (net, claim)


def test_verdicts_on_all_dags_on_four_nodes():
    # The two methods refute by one search, so the polynomial method stands for both.
    for graph, triple in up_to_names(definitions.all_dags("ABCD")):
        net, claim = BayesNet(graph), statement(triple)
        truth = networkx.is_d_separator(graph, *map(set, triple))
        verdict = net.check(claim, method="polynomial")
        assert verdict.status == decided(truth), (net, claim)
        if not truth:
            instance = verdict.to_dict()["counterexample"]
            for *parents, child in (factor["scope"] for factor in instance["factors"]):
                assert set(parents) <= set(graph.pred[child])
            joint = definitions.joint(instance, states=dict.fromkeys("ABCD"))
            assert not joint.independent(*triple), (net, claim)


def test_separation_and_verdicts_on_all_undirected_graphs_on_four_nodes():
    graphs = list(definitions.all_undirected_graphs("ABCD"))
    for graph in graphs:
        net = MarkovNet(graph)
        separated = {triple for triple in definitions.elementary("ABCD") if net.separated(*triple)}
        assert separated == definitions.separations(graph)
    for graph, triple in up_to_names(graphs):
        truth = definitions.separated(graph, *triple)
        assert audited(MarkovNet(graph).check(statement(triple))) == decided(truth)


@examples(15)
@given(dags(min_variables=3, max_variables=3), st.data())
def test_sympy_simplifies_the_identity_to_zero_exactly_when_separated(net, data):
    claim = data.draw(statements(net))

    def p(names):
        return net.prob(f"P({', '.join(f'{name}=1' for name in names)})") if names else 1

    x, y, z = claim.x, claim.y, claim.z
    difference = sympy.expand(p(x + y + z) * p(z) - p(x + z) * p(y + z))
    assert (difference == 0) == net.separated(x, y, z)


@examples(120)
@given(
    numeric_networks(small_graphs(max_variables=4, min_states=1, max_states=3))
    | numeric_networks(small_graphs(max_variables=5))
    | distributions(min_states=1, max_states=3),
    st.data(),
)
def test_every_claim_about_numbers_is_decided_as_brute_force_decides_it(model, data):
    joint = joint_of(model)
    for claim in data.draw(st.lists(claims(model), min_size=3, max_size=3)):
        assert audited(model.check(claim)) == decided(joint.holds(claim)), claim


@examples(50)
@given(numeric_networks(small_graphs(max_variables=3)) | distributions(max_variables=3), st.data())
def test_an_equation_is_refused_exactly_if_it_is_nowhere_defined(model, data):
    free = BayesNet("; ".join(model.variables), states=model.states)
    equation = data.draw(equations(free) | st.just(f"P({model.variables[0]}) / 0 = 1"))
    if next(joint_of(model).sides(equation), None) is None:
        with pytest.raises(InputError, match="nowhere defined"):
            model.check(equation)
    else:
        assert model.check(equation).status != "unknown"


@examples(35)
@given(small_graphs(max_variables=3), st.data())
def test_what_is_proved_of_symbols_holds_of_numbers_with_zeros(graph, data):
    claim = data.draw(claims(graph))
    method = data.draw(st.sampled_from([None, "factor", "polynomial"]))
    if audited(graph.check(claim, method=method)) == "proved":
        instances = numeric_networks(graph, positive=isinstance(graph, MarkovNet))
        for _ in range(4):
            assert joint_of(data.draw(instances)).holds(claim)


@examples(50)
@given(numeric_networks(dags(min_variables=3, max_variables=4)), st.data())
def test_partly_numeric_networks(numeric, data):
    kept = data.draw(st.lists(st.sampled_from(numeric.variables), min_size=1, unique=True))
    tables = {name: numeric.cpt(name) for name in kept}
    partly = numeric.symbolic().with_cpts(tables)
    independence = data.draw(statements(partly, contexts=True))
    assert audited(partly.check(independence)) != "unknown"
    for claim in (str(independence), data.draw(claims(partly))):
        if audited(partly.check(claim)) == "proved":
            for _ in range(3):
                assert joint_of(data.draw(numeric_networks(partly)).with_cpts(tables)).holds(claim)


@examples(70)
@given(small_graphs(max_variables=4, min_states=1), st.data())
def test_a_variable_with_one_state_carries_no_dependence(net, data):
    claim = data.draw(statements(net))
    varying = net.graph.subgraph(name for name in net.variables if len(net.states[name]) > 1)
    x, y, z = ([name for name in part if name in varying] for part in (claim.x, claim.y, claim.z))
    assert audited(net.check(claim)) == decided(definitions.separated(varying, x, y, z))


@examples(35)
@given(numeric_networks(small_graphs(max_variables=4, max_states=3)), st.data())
def test_prob_is_the_brute_force_value(net, data):
    claim = data.draw(statements(net, contexts=True))
    condition = ", ".join([*claim.y, *(f"{name}={state}" for name, state in claim.context)])
    expression = f"P({', '.join(claim.x)} | {condition})"
    table, joint = net.prob(expression), joint_of(net)
    for at in joint.cells(table.variables):
        value = joint.value(expression, at)
        assert table[tuple(at.values())] == (sympy.nan if value is None else sympy.Rational(value))


@pytest.mark.parametrize("claim", ["A _||_ C", "A _||_ B | C", "P(A, C) = P(A) P(C)"])
@examples(15)
@given(numeric_networks(BayesNet("A -> B -> C")))
def test_conditions_vanish_exactly_where_the_claim_holds(claim, numeric):
    free = numeric.symbolic()
    values = {
        symbol: numeric.cpt(name)[cell]
        for name in free.variables
        for cell, symbol in free.cpt(name).items()
        if symbol.is_Symbol
    }
    vanish = all(condition.xreplace(values) == 0 for condition in free.check(claim).conditions)
    assert vanish == joint_of(numeric).holds(claim)
