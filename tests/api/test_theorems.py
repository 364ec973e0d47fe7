"""The theorems that relate graphs to distributions, against brute force."""

from functools import cache

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import definitions
from support.checking import audited, decided, joint_of, statement, triples
from support.sampling import examples

from indep import BayesNet, Distribution, InputError, MarkovNet
from indep.strategies import dags, distributions, numeric_networks, undirected_graphs

FOUR = {"min_variables": 4, "max_variables": 4}
CYCLE = MarkovNet("A -- B -- C -- D -- A")
GRAPHS = dags(**FOUR) | undirected_graphs(**FOUR) | st.just(CYCLE)
MODELS = distributions(**FOUR) | numeric_networks(GRAPHS)
# Few outcomes have many independences, and often ones that no graph has.
SPARSE = st.dictionaries(
    st.tuples(*[st.integers(0, 1)] * 4), st.integers(1, 2), min_size=2, max_size=10
).map(lambda weights: Distribution(list("ABCD"), weights, states=2))


@cache
def patterns(kind):
    """The separations of each graph on four nodes."""
    every = definitions.all_dags if kind is BayesNet else definitions.all_undirected_graphs
    return {frozenset(definitions.separations(graph)) for graph in every("ABCD")}


def is_minimal_imap(graph, holding):
    return definitions.separations(graph) <= holding and not any(
        definitions.separations(networkx.restricted_view(graph, [], [edge])) <= holding
        for edge in graph.edges
    )


@examples(70)
@given(MODELS | SPARSE, dags(**FOUR))
def test_a_dag_is_an_imap_exactly_when_the_distribution_factorizes(p, net):
    joint = joint_of(p)
    truth = definitions.separations(net.graph) <= joint.independences()
    assert definitions.factorizes(joint, net.graph) == truth
    assert audited(net.is_imap(p)) == audited(p.factorizes(net)) == decided(truth)


@examples(25)
@given(
    distributions(**FOUR, positive=True) | numeric_networks(GRAPHS, positive=True),
    undirected_graphs(**FOUR) | st.just(CYCLE),
)
def test_hammersley_clifford(p, net):
    truth = definitions.factorizes(joint_of(p), net.graph)
    assert audited(net.is_imap(p)) == audited(p.factorizes(net)) == decided(truth)


@examples(50)
@given(SPARSE | numeric_networks(CYCLE) | MODELS, st.just(CYCLE) | undirected_graphs(**FOUR))
def test_undirected_imaps_and_factorizations_with_zeros(p, net):
    joint = joint_of(p)
    markov = definitions.separations(net.graph) <= joint.independences()
    assert audited(net.is_imap(p)) == decided(markov)
    assert audited(p.factorizes(net)) == decided(definitions.factorizes(joint, net.graph))


@examples(25)
@given(numeric_networks(GRAPHS))
def test_separation_is_sound(net):
    holding = joint_of(net).independences()
    assert triples(net.independencies("all")) <= holding


@examples(10)
@given(GRAPHS)
def test_separation_is_complete(net):
    for triple in definitions.elementary(net.variables):
        if not net.separated(*triple):
            saved = net.check(statement(triple)).to_dict()
            assert not definitions.counterexample(saved).independent(*triple)


@examples(35)
@given(GRAPHS, GRAPHS)
def test_imaps_of_a_symbolic_model(model, net):
    holding = definitions.separations(model.graph)
    truth = definitions.separations(net.graph) <= holding
    assert audited(net.is_imap(model)) == audited(model.factorizes(net)) == decided(truth)
    assert audited(net.is_minimal_imap(model)) == decided(is_minimal_imap(net.graph, holding))


@examples(35)
@given(MODELS | SPARSE, GRAPHS)
def test_is_minimal_imap(p, net):
    truth = is_minimal_imap(net.graph, joint_of(p).independences())
    assert audited(net.is_minimal_imap(p)) == decided(truth)


@examples(30)
@given(MODELS | SPARSE, st.permutations("ABCD"))
def test_removing_any_edge_of_a_minimal_imap_breaks_it(p, order):
    net = p.minimal_imap(order)
    assert all(order.index(parent) < order.index(child) for parent, child in net.graph.edges)
    assert is_minimal_imap(net.graph, joint_of(p).independences())
    assert audited(net.is_minimal_imap(p)) == "proved"


@examples(30)
@given(MODELS | SPARSE)
def test_the_minimal_undirected_imap_is_given_exactly_when_there_is_just_one(p):
    holding = joint_of(p).independences()
    imaps = [pattern for pattern in patterns(MarkovNet) if pattern <= holding]
    sparsest = max(imaps, key=len)
    if all(pattern <= sparsest for pattern in imaps):
        assert definitions.separations(p.minimal_undirected_imap().graph) == sparsest
    else:
        with pytest.raises(InputError, match="zeros"):
            p.minimal_undirected_imap()


@pytest.mark.parametrize("kind", [BayesNet, MarkovNet])
@examples(60)
@given(MODELS | SPARSE | GRAPHS | numeric_networks(GRAPHS, positive=True))
def test_perfect_map_agrees_with_trying_all_graphs(kind, p):
    symbolic = not isinstance(p, Distribution) and p == p.symbolic()
    holding = definitions.separations(p.graph) if symbolic else joint_of(p).independences()
    network, reason = p.perfect_map(kind), p.why_no_perfect_map(kind)
    if holding in patterns(kind):
        assert type(network) is kind and reason is None
        assert definitions.separations(network.graph) == holding
    else:
        assert network is None and reason


@examples(25)
@given(distributions(min_states=1, max_states=3) | SPARSE)
def test_a_distribution_lists_all_its_independences(p):
    assert triples(p.independencies()) == joint_of(p).independences()


@examples(25)
@given(numeric_networks(dags(max_variables=4, max_states=3)))
def test_moralizing_keeps_the_distribution(net):
    moral = net.moralize()
    assert networkx.utils.edges_equal(moral.graph.edges, networkx.moral_graph(net.graph).edges)
    assert joint_of(moral).table == joint_of(net).table
    assert moral.partition_function() == 1
