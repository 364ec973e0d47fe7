"""Hidden variables have any number of states, and lists range over the observed ones."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import definitions
from support.checking import audited, decided, statement, triples, with_hidden_parents
from support.sampling import examples

from indep import BayesNet, InputError, MarkovNet
from indep.strategies import dags, statements, undirected_graphs

OBSERVED = "ABCD"
FIVE_OR_SIX = {"min_variables": 5, "max_variables": 6}


@st.composite
def bidirected(draw):
    graph = draw(dags(min_variables=4, max_variables=4)).graph
    pairs = draw(st.lists(st.sampled_from(list(combinations(OBSERVED, 2))), min_size=1, max_size=3))
    edges = [*map(" -> ".join, graph.edges), *map(" <-> ".join, pairs)]
    return BayesNet("; ".join([*OBSERVED, *edges]))


NAMED = (dags(**FIVE_OR_SIX) | undirected_graphs(**FIVE_OR_SIX)).map(
    lambda net: type(net)(net.graph, hidden=set(net.variables) - set(OBSERVED))
)
HIDDEN = NAMED | bidirected()
VISIBLE = dags(min_variables=4, max_variables=4)


def separations(net):
    graph = with_hidden_parents(net) if isinstance(net, BayesNet) else net.graph
    return definitions.separations(graph, OBSERVED)


@examples(100)
@given(HIDDEN, st.data())
def test_an_independence_is_proved_exactly_when_separated(net, data):
    claim = data.draw(statements(net, elementary=True))
    truth = triples([claim]) <= separations(net)
    assert net.separated(claim.x, claim.y, claim.z) == truth
    assert audited(net.check(claim)) == decided(truth)


@examples(80)
@given(HIDDEN)
def test_lists_and_separators_range_over_observed_variables(net):
    holding = separations(net)
    assert triples(net.independencies("all")) == holding
    minimal = {
        (x, y, z)
        for x, y, z in holding
        if not any((x, y, fewer) in holding for fewer in definitions.subsets(z) if fewer != z)
    }
    assert triples(net.independencies("minimal")) == minimal
    assert triples(net.independencies("pairwise")) <= holding
    for local in net.independencies("local"):
        assert triples(statement((local.x, [far], local.z)) for far in local.y) <= holding
    for x, y in combinations(OBSERVED, 2):
        sizes = [len(z) for first, second, z in holding if first + second == (x, y)]
        smallest = net.minimum_separator(x, y)
        assert (None if smallest is None else len(smallest)) == min(sizes, default=None)
        assert smallest is None or ((x,), (y,), tuple(sorted(smallest))) in holding


@examples(40)
@given(HIDDEN)
def test_the_blanket_is_the_smallest_observed_set_that_separates(net):
    holding = separations(net)
    smallest = next(
        given
        for given in definitions.subsets("BCD")
        if all((("A",), (other,), given) in holding for other in "BCD" if other not in given)
    )
    assert net.markov_blanket("A") == set(smallest)


@examples(55)
@given(HIDDEN, HIDDEN | VISIBLE)
def test_maps_compare_separations_among_observed_variables(first, second):
    ours, theirs = separations(first), separations(second)
    assert audited(first.equivalent(second)) == decided(ours == theirs)
    assert audited(first.is_imap(second)) == decided(ours <= theirs)
    assert audited(second.is_imap(first)) == decided(theirs <= ours)


def test_a_hidden_collider_with_nothing_observed_below_it_joins_nothing():
    assert BayesNet("A -> H <- C", hidden=["H"]).markov_blanket("A") == set()
    assert BayesNet("A -> H <- C; H -> D", hidden=["H"]).markov_blanket("A") == {"C", "D"}
    local = BayesNet("A <- U -> H <- C", hidden=["U", "H"]).independencies("local")
    assert list(map(str, local)) == ["A _||_ C", "C _||_ A"]


def test_a_confounded_chain_has_no_perfect_dag():
    assert BayesNet("A -> B <-> C <- D").perfect_map(BayesNet) is None
    assert list(BayesNet("A <-> B").perfect_map(BayesNet).graph.nodes) == ["A", "B"]


def test_an_identity_that_needs_a_binary_hidden_variable_is_not_proved():
    # Through a hidden variable with two states, the 3 by 3 table of X and Y has rank two.
    def term(columns):
        return " ".join(f"P(X={row}, Y={column})" for row, column in enumerate(columns))

    even, odd = (" + ".join(map(term, c.split())) for c in ("012 120 201", "021 102 210"))

    def status(**count):
        net = BayesNet("X <- U -> Y", hidden=["U"], states={"X": 3, "Y": 3, **count})
        return audited(net.check(f"{even} = {odd}"))

    assert (status(U=2), status(U=3), status()) == ("proved", "refuted", "refuted")


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("X _||_ Y | U", "proved"),
        ("X _||_ Y | U=any", "proved"),
        ("P(X, Y) = sum_U P(U) P(X | U) P(Y | U)", "proved"),
        ("P(X, Y) = P(X) P(Y | X)", "proved"),
        ("X _||_ Y", "refuted"),
        ("not X _||_ Y", "refuted"),
        ("P(U=0) + P(U=1) = 1", "refuted"),
        ("sum_U 1 = 2", "refuted"),
    ],
)
def test_claims_on_a_hidden_common_cause(claim, status):
    assert audited(BayesNet("X <- U -> Y", hidden=["U"]).check(claim)) == status


def test_an_unnamed_hidden_parent_is_in_the_graph_but_is_no_variable():
    net = BayesNet("U -> A; U -> B; B <-> C", hidden=["U"])
    assert set(net.graph) - {"B<->C"} == set(net.variables) == {"U", "A", "B", "C"}
    assert net.hidden == {"U"}
    assert net.parameter_count() is None


@pytest.mark.parametrize("kind", [BayesNet, MarkovNet])
def test_a_hidden_variable_may_be_named_zero(kind):
    assert kind([(0, 1), (0, 2)], hidden=0).hidden == {"0"}


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda net: net.prob("P(X=1)"), "any number of states"),
        (lambda net: net.cpt("X"), "any number of states"),
        (lambda net: net.markov_blanket("U"), "U is hidden"),
        (lambda net: net.minimum_separator("U", "X"), "U is hidden"),
        (lambda net: net.minimal_imap(["U", "X", "Y"]), "hidden U"),
        (lambda net: net.essential_graph(), "observed"),
    ],
)
def test_questions_that_a_hidden_variable_rules_out(ask, cause):
    with pytest.raises(InputError, match=cause):
        ask(BayesNet("X <- U -> Y", hidden=["U"]))


def test_large_graphs_with_hidden_variables_are_refuted_or_stop_at_the_stated_limit():
    chain = " -> ".join(f"X{index}" for index in range(30))
    confounded, direct = BayesNet(f"{chain}; X0 <-> X2"), BayesNet(f"{chain}; X0 -> X2")
    assert confounded.equivalent(BayesNet(chain)).status == "refuted"
    assert confounded.is_imap(BayesNet(f"{chain}; X5 -> X20")).status == "refuted"
    assert confounded.equivalent(confounded).status == "proved"
    assert confounded.equivalent(direct).status == "proved"
    verdict = confounded.is_imap(direct)
    assert verdict.status == "unknown" and "limit of 13 observed" in verdict.notes[0]
