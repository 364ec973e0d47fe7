"""On large graphs, maps and local statements are decided from the tables near each variable."""

from itertools import pairwise
from random import Random

import networkx
import pytest

from indep import BayesNet, MarkovNet, check_proof, verify, write_proof

NAMES = [f"X{n}" for n in range(150)]
EDGES = list(pairwise(NAMES))


def verified(verdict):
    assert str(verdict) and verify(verdict.to_dict()).status == verdict.status
    return verdict.status


@pytest.mark.parametrize("source", [BayesNet, MarkovNet])
def test_a_chain_turned_round_is_a_map_with_no_list_of_statements(source):
    verdict = BayesNet((b, a) for a, b in EDGES).is_imap(source(EDGES))
    assert (verified(verdict), list(verdict.rules)) == ("proved", ["subgraph"])


@pytest.mark.parametrize("kind", [BayesNet, MarkovNet])
def test_a_missing_edge_and_a_needless_one(kind):
    edges = EDGES[:20]
    assert verified(kind(edges[:9] + edges[10:]).is_imap(kind(edges))) == "refuted"
    assert verified(kind(edges).is_minimal_imap(kind(edges))) == "proved"
    assert verified(kind([*edges, ("X3", "X5")]).is_minimal_imap(kind(edges))) == "refuted"


@pytest.mark.parametrize("kind", [BayesNet, MarkovNet])
def test_a_local_statement_has_a_short_proof_that_prints_as_the_long_one(kind, monkeypatch):
    net, claim = kind(EDGES), "X120 _||_ X149 | X148"
    short = net.check(claim)
    assert verified(short) == "proved" and "X7" not in str(short.to_dict()["certificate"])
    assert check_proof(write_proof(short)).status == "valid"
    monkeypatch.setattr("indep.search.factor.splitting._FEW_TABLES", 1000)
    assert str(short) == str(net.check(claim))


def test_nearby_statements_in_a_deep_graph_agree_with_networkx():
    random = Random(0)
    skips = [(a, b) for a, b in zip(NAMES, NAMES[2:], strict=False) if random.random() < 0.4]
    net = BayesNet(EDGES + skips + [(name, f"{name}y") for name in NAMES])
    graph, statuses = networkx.DiGraph(net.graph), []
    for _ in range(80):
        start = random.randrange(105, 144)
        near = [name + end for name in NAMES[start : start + 5] for end in ("", "y")]
        x, y, *given = random.sample(near, random.randint(3, 7))
        statuses.append(net.check(f"{x} _||_ {y} | {', '.join(given)}").status)
        assert (statuses[-1] == "proved") == networkx.is_d_separator(graph, x, y, set(given))
    assert 10 < statuses.count("proved") < 70
