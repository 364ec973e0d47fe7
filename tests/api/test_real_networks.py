"""Claims about the networks of the bnlearn repository, with symbols and with their own numbers."""

import json
from itertools import islice, product
from random import Random

import networkx
import pytest
from support.checking import decided

from indep import Statement, load, verify

pytestmark = pytest.mark.filterwarnings("ignore:.*missed a sum of 1")


def random_claims(net, count):
    """Half are about variables near each other, where most paths are active."""
    random, skeleton = Random(0), networkx.Graph(net.graph)
    for index in range(count):
        near = networkx.single_source_shortest_path_length(
            skeleton, random.choice(net.variables), 3
        )
        names = random.sample(list(near) if index % 2 and len(near) > 7 else net.variables, 7)
        yield Statement(
            tuple(names[: random.choice([1, 1, 2])]),
            tuple(names[2 : random.choice([3, 3, 4])]),
            tuple(names[4 : random.randint(4, 7)]),
        )


def separated(net, claim):
    """By the moral graph of the ancestors, since networkx's own test can take exponential time."""
    names = {*claim.x, *claim.y, *claim.z}
    kept = names.union(*(networkx.ancestors(net.graph, name) for name in names))
    moral = networkx.moral_graph(net.graph.subgraph(kept).copy())
    moral.remove_nodes_from(claim.z)
    return not any(networkx.has_path(moral, x, y) for x, y in product(claim.x, claim.y))


@pytest.mark.parametrize("file", ["alarm.bif", "andes.bif", "link.bif", "munin.bif.gz"])
def test_symbolic_claims_are_all_decided_and_verified(networks, file):
    net, statuses = load(networks / "bif" / file, symbolic=True), set()
    for claim in random_claims(net, 50):
        verdict = net.check(claim)
        assert verdict.status == decided(separated(net, claim)), claim
        assert verify(verdict.to_dict()).status == verdict.status
        statuses.add(verdict.status)
    assert statuses == {"proved", "refuted"}


@pytest.mark.parametrize("file", ["alarm.bif", "insurance.bif", "hepar2.bif"])
def test_claims_about_the_numbers_are_all_decided(networks, file):
    net = load(networks / "bif" / file)
    for index, claim in enumerate(random_claims(net, 40)):
        verdict = net.check(claim)
        assert verdict.status in (["proved"] if separated(net, claim) else ["proved", "refuted"])
        if index % 8 == 0:
            assert verify(json.loads(json.dumps(verdict.to_dict()))).status == verdict.status
            assert len(str(verdict).splitlines()) < 200


def test_check_finds_the_edges_of_insurance_that_do_not_affect_their_child(networks):
    net = load(networks / "bif" / "insurance.bif")
    reported, idle = set(), set()
    for parent, child in net.graph.edges:
        others = tuple(name for name in net.graph.pred[child] if name != parent)
        if net.check(Statement((child,), (parent,), others)):
            reported.add((parent, child))
        table, seen = net.cpt(child), {}
        place = table.variables.index(parent)
        if all(seen.setdefault(c[:place] + c[place + 1 :], v) == v for c, v in table.items()):
            idle.add((parent, child))
    assert idle and reported == idle


def test_the_refutation_on_alarm_can_be_followed(networks):
    net = load(networks / "bif" / "alarm.bif")
    text = str(net.check("HYPOVOLEMIA _||_ LVFAILURE | CVP"))
    assert "HYPOVOLEMIA -> LVEDVOLUME <- LVFAILURE" in text
    assert "because CVP below it is given" in text
    for line in text.splitlines()[-2:]:
        expression, value = line.split(" = ", 1)
        assert str(net.prob(expression)) == value.split()[0]
    assert len(text.splitlines()) < 40


def test_the_first_minimal_independences_of_munin_come_without_the_rest(networks):
    net = load(networks / "bif" / "munin.bif.gz", symbolic=True)
    first = list(islice(net.independencies("minimal"), 1000))
    assert len(set(first)) == 1000
    for claim in first[::50]:
        assert separated(net, claim)
        for dropped in claim.z:
            assert not net.separated(claim.x, claim.y, set(claim.z) - {dropped})


def test_the_graph_of_asia_is_a_minimal_imap_of_its_numbers_but_no_perfect_map(networks):
    # "either" is a function of its parents, which makes independences that no graph shows.
    net = load(networks / "bif" / "asia.bif")
    assert net.is_minimal_imap(net)
    assert net.check("xray _||_ dysp | tub, lung") and not net.separated(
        "xray", "dysp", ["tub", "lung"]
    )
    assert net.perfect_map(type(net)) is None
