"""Variables that a file marks as selected are given in every answer."""

from itertools import combinations
from random import Random

import networkx
import pytest

from indep import InputError, check_proof, export, load, save, verify
from indep.formats.roles import marked_effect

FILES = [
    ("dagitty", "dag { S [selected] X -> S Y -> S Y -> Z }"),
    ("dagitty", "dag { S [latent, s] X -> S Y -> S Y -> Z }"),
    ("dagitty", "pdag { S [selected] X -> S Y -> S Y -- Z }"),
    ("dagitty", "X 1\nY 1\nZ 1\nS S\n\nX S\nY S Z\n"),
    ("txt", "Graph Nodes:\nX;Y;Z;[S]\n\nGraph Edges:\n1. X --> S\n2. Y --> [S]\n3. Y --> Z\n"),
]


@pytest.mark.parametrize(("suffix", "text"), FILES)
def test_selection_opens_a_collider(read, suffix, text):
    graph = read(text, suffix)
    verdict = graph.check("X _||_ Y")
    assert verify(verdict.to_dict()).status == "refuted" and "selects on S" in str(verdict)
    assert graph.check("X _||_ Z | Y") and graph.check("X _||_ Z | Y, S")
    assert not graph.separated("X", "Y") and graph.separated("X", "Z", "Y")
    assert [str(s) for s in graph.independencies()] == ["X _||_ Z | Y"]
    assert "S [selected]" in str(graph) and graph == read(text, suffix, symbolic=True)


@pytest.mark.parametrize(("suffix", "text"), FILES)
def test_nothing_answers_as_if_there_were_no_selection(read, tmp_path, suffix, text):
    graph = read(text, suffix)
    for call in (
        lambda: graph.identify("P(Y | do(X))"),
        lambda: graph.adjustment_sets("X", "Y"),
        lambda: graph.prob("P(X)"),
        lambda: graph.members(),
        lambda: graph.check("P(X, Y) = P(X) P(Y)"),
        lambda: check_proof(f'model "{tmp_path}/model.{suffix}"\nhave a: X _||_ Y'),
    ):
        with pytest.raises(InputError, match="selects on S"):
            call()
    with pytest.raises(InputError, match="S is selected"):
        graph.check("X _||_ S")
    with pytest.raises(InputError):
        export(graph, "networkx")


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        *FILES,
        ("dagitty", "dag { U [latent] S [selected] U -> X -> S X <-> S }"),
        ("dagitty", "graph { S [selected] X -- S -- Y }"),
        ("dagitty", "pag { A @-> C <-@ B C -> D E @-@ F }"),
        ("dagitty", "mag { A -- X -> Y <-> Z }"),
    ],
)
def test_saving_keeps_the_marks_or_refuses(read, tmp_path, suffix, text):
    graph = read(text, suffix)
    save(graph, tmp_path / "saved.dagitty")
    assert load(tmp_path / "saved.dagitty") == graph
    for other in ("json", "dot", "graph", "bif"):
        with pytest.raises(InputError, match=r"save it as \.dagitty"):
            save(graph, tmp_path / f"saved.{other}")
        assert not (tmp_path / f"saved.{other}").exists()


def test_selection_in_an_undirected_graph(read):
    graph = read("graph { S [selected] X -- S -- Y -- Z }", "dagitty")
    assert graph.check("X _||_ Y") and not graph.check("Y _||_ Z")
    assert {str(s) for s in graph.independencies()} == {"X _||_ Y", "X _||_ Z"}


def test_selection_against_networkx(read):
    rng, answers = Random(3), []
    for _ in range(20):
        edges = [pair for pair in combinations("UABCST", 2) if rng.random() < 0.4]
        oracle = networkx.DiGraph(edges)
        oracle.add_nodes_from("UABCST")
        arrows = " ".join(map(" -> ".join, edges))
        graph = read(f"dag {{ U [latent] A B C {{S T}} [selected] {arrows} }}", "dagitty")
        for x, y, given in [("A", "B", ""), ("A", "C", "B"), ("B", "C", "A"), ("B", "C", "")]:
            expected = networkx.is_d_separator(oracle, x, y, {*given, "S", "T"})
            assert graph.separated(x, y, list(given)) == expected
            assert bool(graph.check(f"{x} _||_ {y} | {given}".rstrip("| "))) == expected
            answers.append(expected)
    assert min(answers.count(True), answers.count(False)) > 10


def test_the_old_form_marks_an_exposure_and_an_outcome(tmp_path):
    (path := tmp_path / "old.txt").write_text("X E\nY O\nZ\n\nX Y\nZ X Y\n")
    assert marked_effect(str(path)) == (["X"], ["Y"])
