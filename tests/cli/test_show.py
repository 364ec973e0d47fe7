"""indep show."""

import pytest
from support.command import assert_refused, run

from indep.text.reading import parse_claim


def listed(result):
    assert result.exit_code == 0
    return {parse_claim(line) for line in result.stdout.splitlines() if "_||_" in line}


def test_a_bayesian_network():
    result = run("show", "C -> S -> W; C -> R -> W")
    assert "P(C) P(S | C) P(R | C) P(W | S, R)" in result.stdout
    assert "9 free parameters" in result.stdout and "has 15" in result.stdout
    assert listed(result) == {parse_claim("S _||_ R | C"), parse_claim("W _||_ C | S, R")}


def test_a_markov_network():
    result = run("show", "A -- B -- C", "--states", "B=3")
    assert "phi(A, B) phi(B, C)" in result.stdout and "8 free parameters" in result.stdout
    assert listed(result) == {parse_claim("A _||_ C | B")}


def test_hidden_variables_stay_out_of_the_list():
    assert listed(run("show", "A <- U [hidden] -> B <-> C")) == {parse_claim("A _||_ C")}


def test_a_complete_graph_has_no_independences():
    assert "no independences" in run("show", "A -> B").stdout


@pytest.mark.parametrize(
    ("kind", "count"), [("local", 2), ("pairwise", 3), ("minimal", 4), ("all", 7)]
)
def test_kinds_of_list(kind, count):
    assert len(listed(run("show", "A -> B -> C -> D", "--list", kind))) == count


def test_a_long_list_is_cut_and_says_so():
    result = run("show", "; ".join(f"V{i}" for i in range(60)), "--list", "all", "--most", "5")
    assert len(listed(result)) == 5 and "more" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["A -> "], "^"),
        (["A -> B", "--list", "locl"], "did you mean local?"),
        (["A -> B", "--most", "-1"], "--most"),
        (["A -> B", "--most", "9" * 30], "--most"),
    ],
)
def test_bad_input(arguments, cause):
    assert_refused(run("show", *arguments), cause)


def test_a_class_of_graphs_is_shown_with_its_kind():
    assert run("show", "A @-> C <-@ B").output == "PAG: A @-> C; C <-@ B\nA _||_ B\n"
