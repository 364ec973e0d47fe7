"""PAGs against the MAGs that they stand for."""

from random import Random

import networkx
from oracle.pags import ancestral_graphs, as_text, complete_pags, is_maximal, separations

from indep import GraphClass, InputError


def listed(graph):
    place = "ABCDE".index
    return {
        (*sorted(map(place, s.x + s.y)), tuple(sorted(map(place, s.z))))
        for s in graph.independencies("all")
    }


def test_every_complete_pag_on_five_nodes_has_the_independences_of_its_members():
    pags = list(complete_pags(5))
    assert len(pags) == 769
    for pag, apart in pags:
        assert listed(GraphClass(as_text(5, pag), "pag")) == apart


def test_a_pag_with_more_circles_is_refused_unless_its_members_still_agree(size=4, most=60):
    rng, accepted, refused = Random(2), 0, 0
    for skeleton in (graph for graph in networkx.graph_atlas_g() if len(graph) == size):
        graphs = [(g, separations(range(size), g)) for g in ancestral_graphs(list(skeleton.edges))]
        mags = [(g, apart) for g, apart in graphs if is_maximal(size, g, apart)]
        for mag, _ in rng.sample(mags, min(most, len(mags))):
            pag = {pair: "@" if rng.random() < 0.3 else mark for pair, mark in mag.items()}
            try:
                answer = listed(GraphClass(as_text(size, pag), "pag"))
            except InputError:
                refused += 1
                continue
            members = [apart for other, apart in mags if fits(other, pag)]
            assert set(members) <= {frozenset(answer)}, as_text(size, pag)
            accepted += bool(members)
    assert min(accepted, refused) > 50


def fits(mag, pag):
    """A member has the PAG's marks, and no collider of unjoined nodes that it does not show."""

    def colliders(graph):
        heads = [pair for pair, mark in graph.items() if mark == ">"]
        return {
            (a, v, b)
            for a, v in heads
            for b, w in heads
            if v == w and a < b and (a, b) not in graph
        }

    marked_alike = all(mark in ("@", mag[pair]) for pair, mark in pag.items())
    return marked_alike and colliders(mag) == colliders(pag)
