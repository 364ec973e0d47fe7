"""Questions about graphs that users of other tools reported wrong answers to."""

from support.checking import audited, decided

from indep import BayesNet, Distribution, MarkovNet
from indep.text.reading import parse_claim


def network(edges):
    return (MarkovNet if "--" in edges else BayesNet)(edges.replace(" ", ";"))


def table(joint):
    return Distribution(joint["vars"], {tuple(k): weight for k, weight in joint["weights"].items()})


def parsed(texts):
    return set(map(parse_claim, texts))


def test_the_short_list_has_each_minimal_separator_of_each_missing_edge(field_cases):
    case, answer = field_cases("listing")[0]
    assert set(network(case["graph"]).independencies("minimal")) == parsed(answer)


def test_the_list_has_statements_with_nothing_given(field_cases):
    case, answer = field_cases("listing")[1]
    listed = set(network(case["graph"]).independencies("all"))
    assert {text: parse_claim(text) in listed for text in answer} == answer


def test_the_short_list_differs_from_the_complete_one(field_cases):
    case, answer = field_cases("listing")[2]
    net = network(case["graph"])
    assert sorted(map(sorted, net.minimal_separators("a", "d"))) == answer["minimal"]
    listed = {s for s in net.independencies("all") if {*s.x, *s.y} == {"a", "d"}}
    assert listed == parsed(answer["all"])


def test_local_independences(field_cases):
    ((case, answer),) = field_cases("local independences")
    listed = {s.x[0]: s for s in network(case["graph"]).independencies("local")}
    assert listed == {name: parse_claim(text) for name, text in answer.items() if text}


def test_a_collider_with_joined_parents_is_no_immorality(field_cases):
    ((case, answer),) = field_cases("I-equivalence")
    first, second = network(case["graph1"]), network(case["graph2"])
    assert audited(first.equivalent(second)) == decided(answer["equivalent"])
    for net in (first, second):
        assert set(net.independencies("all")) == parsed(answer["independences"])


def test_an_imap_needs_only_the_graph_and_the_joint(field_cases):
    case, answer = field_cases("I-map")[0]
    for edges, truth in answer.items():
        assert audited(network(edges).is_imap(table(case["joint"]))) == decided(truth)


def test_minimal_imaps(field_cases):
    case, answer = field_cases("I-map")[1]
    for order, edges in answer.items():
        imap = table(case["joint"]).minimal_imap(list(order))
        assert set(map("->".join, imap.graph.edges)) == set(edges)


def test_only_a_directed_blanket_has_co_parents(field_cases):
    ((case, answer),) = field_cases("Markov blanket")
    assert {kind: sorted(network(case[kind]).markov_blanket("x")) for kind in answer} == answer


def test_a_minimal_separator_separates(field_cases):
    case, answer = field_cases("separators")[0]
    net = network(case["graph"])
    assert net.separated("x", "y", given=["m"]) == answer["separates"]
    assert sorted(map(sorted, net.minimal_separators("x", "y"))) == answer["minimal_separators"]


def test_no_separator_differs_from_the_empty_one(field_cases):
    case, answer = field_cases("separators")[1]
    net = network(case["graph"])
    for pair, separators in answer.items():
        assert list(map(sorted, net.minimal_separators(*pair.split(",")))) == separators
        assert net.minimum_separator(*pair.split(",")) == (frozenset() if separators else None)


def test_a_cycle_of_bidirected_edges(field_cases):
    ((case, answer),) = field_cases("d-separation")
    net = network(case["graph"])
    for text, truth in answer.items():
        claim = parse_claim(text)
        assert net.separated(claim.x, claim.y, claim.z) == truth
        assert audited(net.check(text)) == decided(truth)
