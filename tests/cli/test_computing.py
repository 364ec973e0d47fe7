"""prob, convert, closure and construct, and what scripts need of the same results."""

import json
import os
from fractions import Fraction

import pytest
import sympy
import typer
from formats.samples import BIF, GARDEN
from support.command import assert_refused, run

import indep
from indep import BayesNet, InputError, MarkovNet, Statement, closure, implies, load, verify
from indep.cli.commands import app


@pytest.fixture
def garden(tmp_path):
    (tmp_path / "garden.bif").write_text(BIF, "utf-8")
    return tmp_path / "garden.bif"


def test_prob_gives_the_exact_value_and_a_decimal(garden):
    assert run("prob", garden, "P(Föhn=on)").stdout == "1/4 (0.25)\n"
    assert run("prob", garden, "H(Föhn)").stdout.endswith("(0.811278)\n")
    printed = json.loads(run("prob", garden, "P(Föhn=on)", "--json").stdout)
    assert printed == {"expression": "P(Föhn=on)", "value": "1/4", "decimal": "0.25"}
    assert run("prob", "A -> B", "P(A=1)").stdout == "1 - P(A=0)\n"
    assert_refused(run("prob", garden, "P(Fog=on)"), "unknown variable")


def test_prob_gives_a_table_with_undefined_cells(garden):
    asked = "P(Sky=clear) / P(Wet | Föhn=on, Sky=clear)"
    assert run("prob", garden, asked).stdout.split()[3:] == ["yes", "undefined", "no", "1/2", "0.5"]
    rows = json.loads(run("prob", garden, asked, "--json").stdout)["rows"]
    assert [(row["states"], row["value"]) for row in rows] == [(["yes"], None), (["no"], "1/2")]


def test_convert(garden, tmp_path):
    assert run("convert", garden, tmp_path / "a.json").exit_code == 0
    assert load(tmp_path / "a.json") == GARDEN
    assert run("convert", "A -> B", tmp_path / "a.out", "--to", "dot").exit_code == 0
    assert load(tmp_path / "a.out") == BayesNet("A -> B")
    assert_refused(run("convert", garden, tmp_path / "a.docx"), "cannot write")


def test_closure():
    closed = closure("A _||_ B, C")
    assert run("closure", "A _||_ B, C").stdout.splitlines() == list(map(str, closed))
    printed = json.loads(run("closure", "A _||_ B, C", "--elementary", "--json").stdout)
    assert len(printed["statements"]) == 4 and printed["complete"]
    assert run("closure", "A _||_ B, C", "--most", 1).stdout.splitlines()[1:] == ["..."]
    composed = run("closure", "A _||_ B", "A _||_ C", "--gaussian", "--elementary")
    assert "A _||_ B | C" in composed.stdout.splitlines()
    assert_refused(run("closure", "P(A) = P(B)"), "not a plain independence")


def test_construct():
    finished = run(
        "construct", "A _||_ B", "--holds", "A _||_ C", "--fails", "A _||_ B, C", "--json"
    )
    assert finished.exit_code == 0 and verify(json.loads(finished.stdout)).status == "refuted"
    none = run("construct", "A _||_ B, C", "--fails", "A _||_ B")
    assert none.exit_code == 1 and none.stdout.startswith("impossible")


def test_each_command_shows_an_example():
    for name in typer.main.get_command(app).commands:
        assert f"indep {name} " in run(name, "--help").stdout.partition("Example")[2]


def test_an_unreadable_proof_does_not_stop_the_others(tmp_path, monkeypatch):
    (tmp_path / "a.proof").write_text("have a: P(A) = P(A)")
    (tmp_path / "b.proof").write_bytes(b"\0")
    # Permissions do not bind root, so the test that typer would make is failed directly.
    monkeypatch.setattr(os, "access", lambda path, mode: "b.proof" not in str(path))
    result = run("proof", tmp_path / "a.proof", tmp_path / "b.proof")
    assert result.exit_code == 2 and "1 valid, 1 unreadable" in result.stdout


def test_a_statement_takes_names_or_collections():
    assert str(Statement("Rain", {"C", "B"}, ["D"], {"W": 1})) == "Rain _||_ B, C | D, W=1"
    assert Statement(1, 2, None) == Statement(("1",), ("2",))
    for parts in (("A", "A"), ("A", "B", ""), ("A", "B", (), "W=1"), ("A", "B", (), 3)):
        with pytest.raises(InputError):
            Statement(*parts)


def test_a_closure_is_hashed_like_the_set_of_its_members():
    closed = closure(["A _||_ B | C", "A _||_ C", "D _||_ A, B | C"])
    assert len({closed, closure(list(closed)), frozenset(closed)}) == 1
    assert sorted(map(str, closed.elementary())) == sorted(
        str(s) for s in closed if len(s.x + s.y) == 2
    )


@pytest.mark.parametrize(
    ("needed", "claim"),
    [
        (["A _||_ B | C", "A _||_ C"], "A _||_ B"),
        (["A _||_ B | C", "A _||_ C | D", "A _||_ D | E", "A _||_ E | B"], "A _||_ C | B"),
        (["P(A, B) = P(A) P(B)"], "A _||_ B"),
    ],
)
def test_a_proof_lists_the_premises_that_it_used(needed, claim):
    verdict = implies(["X _||_ Y", *needed], claim)
    assert verdict.used_premises == verdict.premises[1:]
    with pytest.raises(InputError, match="only a proof"):
        _ = indep.implies([], claim).used_premises


def test_numbers_past_4300_digits_print_beside_symbols():
    tiny = Fraction(1, 10**5000 + 7)
    table = BayesNet("X -> Y").with_cpts({"X": [tiny, 1 - tiny]}).prob("P(Y)")
    assert "0" * 4999 + "7" in str(table) and len(table.to_latex()) > 10_000
    weights = {(0,): 10**5000, (1,): 1}
    assert len(str(MarkovNet("A", factors={("A",): weights}).partition_function())) == 5001


def test_rounded_coefficients_get_the_right_advice():
    a = sympy.Symbol("a")
    with pytest.raises(InputError, match="Rational"):
        BayesNet("X", states=3).with_cpts({"X": [0.1 * a, 0.2 * a, 1 - 0.1 * a - 0.2 * a]})


def test_a_key_may_quote_any_name():
    table = BayesNet("X -> Y").cpt("Y")
    assert table['"X"=0, "Y"=0'] == table["X=0, Y=0"]
