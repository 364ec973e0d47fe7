"""Every saved verdict, and so every rule, is swept for what no explanation should have."""

import json
import re
from itertools import pairwise
from pathlib import Path

import pytest

from indep import check_proof, implies, verify
from indep.render.blocks import Formulas, Grid, Row, Text, as_text, formulas, plain
from indep.text.printing.notation import Math, math, named, one, summed

SAVED = Path(__file__).parents[1] / "fixtures" / "format2.jsonl"
# Two signs in a row; a factor of 1; a space before a comma or a full stop.
CLUMSY = re.compile(r"[+-] -(?![->])|(?<![\w./-])1 \*|\* 1(?![\d./])|(?<![\w)])\(1\)| [,.](?= |$)")
FRACTION, DECIMAL = (re.compile(rf"(?:[=~] ?)?-?\d+{mark}\d+") for mark in ("/", r"\."))


def columns(block):
    if isinstance(block, Grid):
        return [list(map(str, column)) for column in zip(*block.rows, strict=True)]
    values = [str(row.right) for row in block.rows if row.left]
    return [[value for value in values if not re.search("[A-Za-z]", value)]]


def is_fragment(before, text, after):
    """A sentence may run into a display, and go on after one."""
    words, displays = plain(text.parts).strip(), Formulas | Grid
    starts = isinstance(text.parts[0], Math) or not words[0].islower()
    runs_on = isinstance(after, displays) and not words.endswith(".")
    return not (starts or isinstance(before, displays)) or not (runs_on or words[-1] in ".?")


def faults_in(blocks, continuous=()):
    lines = [" ".join(line.split()) for line in as_text(blocks).splitlines() if line]
    yield from (f"repeated: {first}" for first, second in pairwise(lines) if first == second)
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        shown = " ".join(as_text([block]).split())
        if isinstance(block, Text) and is_fragment(before, block, after):
            yield f"fragment: {shown}"
        if isinstance(block, Formulas | Grid) and not block.rows:
            yield "empty: a display"
        for column in columns(block) if isinstance(block, Formulas | Grid) else ():
            if any(map(FRACTION.match, column)) and any(map(DECIMAL.match, column)):
                yield f"mixed: {shown}"
        if not isinstance(block, Grid) and any(map(CLUMSY.search, as_text([block]).splitlines())):
            yield f"clumsy: {shown}"
        for bound in re.findall(r"sum_(\{.*?\}|\w+)", shown):
            if set(re.findall(r"\w+", bound)) & set(continuous):
                yield f"summed: {shown}"


def faults_of(verdict):
    return list(faults_in(verdict._argument(), verdict._question.setting.continuous))


def test_no_saved_verdict_has_a_general_fault():
    saved = dict(map(json.loads, SAVED.read_text("utf-8").splitlines()))
    verdicts = {name: verify(data) for name, data in saved.items() if "certificate" in data}
    assert len(verdicts) > 140
    faults = {name: faults_of(verdict) for name, verdict in verdicts.items()}
    assert {name: listed for name, listed in faults.items() if listed} == {}


def value(number):
    return Row(math("= ", one("number", number)), (), named("X"))


@pytest.mark.parametrize(
    ("blocks", "fault"),
    [
        ([formulas([math("P = 1"), math("P = 1")])], "repeated"),
        ([Text("That is impossible."), Text("as it fails.")], "fragment"),
        ([Text("So it gives:")], "fragment"),
        ([Text("It gives:"), formulas([])], "empty"),
        ([Formulas([value("3/7"), value("0.45")])], "mixed"),
        ([Grid(["p"], [["1/3"], ["0.5"]])], "mixed"),
        ([formulas([math("1 * P")])], "clumsy"),
        ([formulas([math("P + -P")])], "clumsy"),
        ([formulas([summed(named("x"), math("P"))])], "summed"),
    ],
)
def test_the_sweep_sees_each_fault(blocks, fault):
    assert [line.partition(":")[0] for line in faults_in(blocks, ["x"])] == [fault]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([r"p(x) = \sum_c \int p(x|z,c) p(z,c) dz"], "= sum_c ∫ P(x, c, z) dz"),
        (["continuous X", "p(x, y) <= p(x)"], "The sum of P(x, y) over the discrete y is P(x)."),
        (["H(X) >= H(X | Y)"], "H(X) - H(X | Y) = I("),
        (["I(X; Y) >= 0"], "Mutual information is never negative."),
        (["H(X) > 1", "H(X, Y) > 1"], "+ [H(X) - 1] above 0, since H(X) > 1 + H(Y | X) at least 0"),
        ([r"D(p(x|y) \| p(x)) >= 0"], "W = P(x | y) Q = P(x)"),
        (["log P(A, B) = log P(A) + log P(B)", "A _||_ B"], "it gives: P(A, B) = P(A) P(B)"),
        (["X_i _||_ W for i = 1..N", "X_{1:t} _||_ W"], "This part fails: X_1, X_2 _||_ W."),
        (["event A", "P(A) >= 0.3", "0.2 >= P(A)"], "which is above 0.2"),
        (["event A", "P(A) >= 0.3", "P(A) = 0.3"], "That distribution"),
        (
            ["dag X_{1:N}", "P(X_{1:N}) = prod_i P(X_i | pa(X_i))", "X_i _||_ X_{-i} | mb(X_i)"],
            "mb(X_i) ∖ X_{i:N} those of X_{1:i-1} that are in the Markov blanket of X_i",
        ),
    ],
)
def test_a_sentence_is_about_that_very_verdict(lines, expected):
    verdict = implies(lines[:-1], lines[-1])
    assert expected in " ".join(str(verdict).split())
    assert not faults_of(verdict)


def test_a_broken_chain_shows_one_counterexample_in_each_rendering():
    report = check_proof("have a: P(X, Y)\n = P(X) P(Y | X)\n = P(X) P(Y)")
    for shown in (str(report), report.to_latex(), report._repr_html_()):
        assert shown.count("Counterexample") == 1
