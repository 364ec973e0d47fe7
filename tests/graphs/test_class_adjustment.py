"""A set is listed for a class exactly if it is valid in each DAG that the class stands for."""

from collections import Counter
from itertools import combinations
from random import Random

import networkx
import pytest
from oracle import classes, pags

from indep import BayesNet, GraphClass, InputError, load


def agrees(graph, dags, names, label, queries):
    """How many of the queries have a valid set."""
    count = 0
    for x, y in queries:
        valid = classes.valid_in_all(dags, names, x, y)
        exposures, outcomes = [label(n) for n in x], [label(n) for n in y]
        wanted = Counter(frozenset(map(label, z)) for z in valid)
        assert Counter(graph.adjustment_sets(exposures, outcomes, "all")) == wanted, (graph, x, y)
        least = Counter(z for z in wanted if not any(other < z for other in wanted))
        assert Counter(graph.adjustment_sets(exposures, outcomes)) == least, (graph, x, y)
        count += bool(valid)
    return count


def compare_cpdags(count, seed=0):
    """Half of them have some more arrows, as from what is known beforehand."""
    random, names, with_sets = Random(seed), list("ABCDE"), 0
    for trial in range(count):
        order = random.sample(names, len(names))
        edges = [pair for pair in combinations(order, 2) if random.random() < 0.55]
        essential = BayesNet("; ".join([*names, *map(" -> ".join, edges)])).essential_graph()
        known = [e for e in edges if e in essential.arrows or (trial % 2 and random.random() < 0.3)]
        lines = [(" -> " if edge in known else " -- ").join(edge) for edge in edges]
        graph = GraphClass("; ".join([*names, *lines]))
        dags = [networkx.DiGraph(member.graph) for member in graph.members()]
        queries = random.sample(list(classes.queries(names)), 8)
        with_sets += agrees(graph, dags, names, str, queries)
    return with_sets


def compare_mags_and_pags(size, share, seed=0):
    random, names, with_sets = Random(seed), range(size), Counter()
    for skeleton in (graph for graph in networkx.graph_atlas_g() if len(graph) == size):
        by_class = {}
        for mag in pags.ancestral_graphs(list(skeleton.edges)):
            if all(">" in (mark, mag[edge[::-1]]) for edge, mark in mag.items()):
                apart = pags.separations(names, mag)
                if pags.is_maximal(size, mag, apart):
                    by_class.setdefault(apart, []).append(mag)
        for mags in by_class.values():
            if len(mags) > 150 * share or random.random() > share:
                continue
            members = [classes.dags_of_mag(names, mag) for mag in mags]
            pag = {e: m if all(mag[e] == m for mag in mags) else "@" for e, m in mags[0].items()}
            chosen = random.randrange(len(mags))
            for kind, marks, dags in (
                ("mag", mags[chosen], members[chosen]),
                ("pag", pag, [dag for some in members for dag in some]),
            ):
                graph = GraphClass(pags.as_text(size, marks), kind)
                queries = classes.queries(names)
                with_sets[kind] += agrees(graph, dags, names, "ABCDE".__getitem__, queries)
    return with_sets


def test_a_cpdag_agrees_with_its_members():
    assert compare_cpdags(40) > 60


def test_mags_and_pags_agree_with_their_members():
    assert min(compare_mags_and_pags(4, 0.3).values()) > 20


def test_an_arrow_that_may_hide_a_common_cause_has_no_set(tmp_path):
    assert list(GraphClass("X -> Y", "mag").adjustment_sets("X", "Y")) == []
    assert list(GraphClass("I @-> X <-@ J; X -> Y").adjustment_sets("X", "Y")) == [frozenset()]
    path = tmp_path / "graph.dagitty"
    for text, sets in (("X -> Y", []), ("I -> X -> Y", [frozenset()])):
        path.write_text(f"mag {{ {text} }}")
        assert list(load(path).adjustment_sets("X", "Y")) == sets


@pytest.mark.parametrize(
    ("graph", "arguments", "cause"),
    [
        (GraphClass("A -- X -> Y", "mag"), ("X", "Y"), "selection"),
        (GraphClass("X -- Y"), ("X", "Z"), "unknown variable"),
        (GraphClass("X -- Y"), ("X", "X"), "both sides"),
        (GraphClass("X -- Y"), ("X", "Y", "some"), "kind of list"),
    ],
)
def test_bad_arguments(graph, arguments, cause):
    with pytest.raises(InputError, match=cause):
        graph.adjustment_sets(*arguments)
