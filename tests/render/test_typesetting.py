import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from support.sampling import CHARACTERS

from indep import BayesNet, Distribution, MarkovNet, implies
from indep.render.blocks import Formulas, Grid, Heading, Row, Text, formulas
from indep.render.html import as_html
from indep.render.latex import as_latex, as_math, formula
from indep.text.names import printable, quote
from indep.text.printing.notation import applied, joined, listed, math, named, words
from indep.text.printing.printer import printed
from indep.text.reading import parse_claim

PERP = r"\mathrel{\perp\!\!\!\perp}"
AWKWARD = ["<b>&amp;</b>", "$x$ 50%", r"\(\oops{", '[*#}^~_`"', "\x1b[31m\n", "é α--", "a _||_ b"]
SPRINKLER = BayesNet("C -> S -> W; C -> R -> W")


def everything(names):
    """One of each thing that displays, with these names for variables, states and a symbol."""
    a, b, c = names
    p = sympy.Symbol(a)
    net = BayesNet([(a, b), (b, c)], states={a: [b, c]})
    fixed = net.with_cpts({a: [p, 1 - p]})
    x, y, z = map(quote, names)
    return [
        fixed,
        MarkovNet([(a, b), (b, c)]),
        Distribution([a, b], {(a, b): p, (c, c): 1}),
        net.cpt(b),
        fixed.cpt(a),
        next(net.independencies()),
        net.check(f"{x} _||_ {z}"),
        net.check(f"{x} _||_ {z} | {y}"),
        net.check(f"P({x}) = sum_{y} P({x}, {y})"),
        implies([f"{x} _||_ {y}, {z}"], f"{x} _||_ {y} | {z}"),
    ]


def shown(html):
    return "".join(ElementTree.fromstring(html).itertext())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("X, Y _||_ Z | U=1", rf"X, Y {PERP} Z \mid U{{=}}1"),
        ("not A _||_ {}", rf"\text{{not}}\ A {PERP} \emptyset"),
        ("sum_{C, R} P(C|R) P(R) = 1", r"\sum_{C, R} P(C \mid R)\, P(R) = 1"),
        ("imap: X_1 -> wet_grass", r"\text{imap:}\ X_{1} \rightarrow \mathit{wet\_grass}"),
        ("sum_W _||_ 2e3", rf"\mathit{{sum\_W}} {PERP} \mathit{{2e3}}"),
        (
            'A _||_ "5% -> x"',
            rf'A {PERP} \texttt{{"}}\text{{5}}\%\text{{ -}}{{>}}\text{{ x}}\texttt{{"}}',
        ),
    ],
)
def test_formula(text, expected):
    assert formula(printed(parse_claim(text))) == expected


def test_a_name_that_looks_like_a_number_is_not_set_as_one():
    verdict = BayesNet("2e3 -> B", states={"B": ["1e5", "x"]}).check("2e3 _||_ B")
    assert "times" not in verdict.to_latex()


def test_columns_line_up_under_wide_names():
    lines = str(Distribution(["雨天", "B"], {("晴", 0): 1, ("x", 1): 1}).table()).splitlines()
    assert {cell_len(line.rsplit("   ", 1)[0].rstrip()[:-1]) for line in lines} == {9}


@given(st.text(st.sampled_from(list('\\{}$%&#^_~"[]*(). =|QP1\n')) | st.characters(), max_size=24))
def test_no_text_can_break_out_of_latex(text):
    shown = math(named(text), " ", words(text))
    rows = Formulas([Row(shown, (text, shown), shown)])
    blocks = [Heading("proved", shown), Text(text, shown), rows, Grid([text], [[shown]])]
    for latex in (as_latex(blocks), as_math(blocks)[1:-1]):
        bare = re.sub(r"\\[^a-zA-Z]", "", latex)
        assert not set(bare) & set("%$#")
        depth = 0
        for brace in re.findall("[{}]", bare):
            depth += 1 if brace == "{" else -1
            assert depth >= 0
        assert depth == 0
        assert r"\Q" not in bare
        assert latex.replace("\n", "").isprintable()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_with_amsmath_alone(tmp_path):
    things = [t for start in (0, 2, 4) for t in everything(AWKWARD[start : start + 3])]
    body = "\n\n".join(f"{thing.to_latex()}\n\n{thing._repr_latex_()}" for thing in things)
    source = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}"
    (tmp_path / "paper.tex").write_text(source + "\n\\end{document}", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]


def test_a_chain_aligns_at_its_equals_signs():
    first = Row(math("= P(A) P(B | A)"), ("chain rule",), math("P(A, B)"))
    chain = Formulas([first, Row(math("= P(A) P(B)"))])
    assert as_latex([chain]).splitlines()[1:-1] == [
        r"  P(A, B) &= P(A)\, P(B \mid A) && \text{chain rule} \\",
        r"  &= P(A)\, P(B)",
    ]


def test_a_long_formula_is_broken_between_factors_and_loses_none():
    factors = [applied("P", named(f"x{i}"), listed([f"y{i}", f"z{i}"])) for i in range(30)]
    rows = as_latex([formulas([joined(" ", factors)])]).splitlines()[1:-1]
    assert len(rows) > 5
    assert all(sum(formula(factor) in row for row in rows) == 1 for factor in factors)


def test_a_long_table_is_cut_into_pages_with_a_header_each():
    latex = as_latex([Grid(["n"], [[str(n)] for n in range(100)])])
    assert latex.count(r"\text{n}") == 3
    assert re.findall("[0-9]+", latex) == [str(n) for n in range(100)]


@settings(max_examples=15)
@given(
    st.lists(
        st.sampled_from([*AWKWARD, "שלום", "雨"]) | st.text(CHARACTERS, min_size=1, max_size=6),
        min_size=3,
        max_size=3,
        unique=True,
    )
)
def test_names_stay_text_in_html_and_svg(names):
    plain = {"div", "p", "span", "i", "sub", "sup", "bdi", "table", "tr", "th", "td"}
    plain |= {"svg", "g", "rect", "circle", "path", "polygon", "text", "tspan", "title"}
    things = everything(names)
    for thing in things:
        page = ElementTree.fromstring(thing._repr_html_())
        assert {element.tag.rpartition("}")[2] for element in page.iter()} <= plain
        # MathJax finds a formula only within one run of text.
        assert all(len(run) == 1 for run in page.itertext() if "$" in run or "\\" in run)
    assert all(printable(name) in shown(things[0].to_svg()) for name in names)
    assert printable(names[0]) in shown(things[2]._repr_html_())


def test_html_has_all_that_the_printed_verdict_has():
    for claim in ("S _||_ R | C", "S _||_ R | C, W"):
        verdict = SPRINKLER.check(claim)
        printed = re.findall(r"[A-Za-z0-9]+", str(verdict).replace("sum_", ""))
        remaining = iter(re.findall(r"[A-Za-z0-9]", shown(verdict._repr_html_())))
        assert all(character in remaining for character in "".join(printed))


def test_signs_are_typeset_except_inside_a_quoted_name():
    edge = math(named("a -> b"), " -> ", named("X_1"))
    html = as_html([Text("So ", edge, "."), formulas([edge])])
    assert shown(html).split("\n")[1:4:2] == ['So "a -> b" → X1.', '"a -> b" → X1']


def test_a_network_shows_its_given_tables_and_a_table_its_exact_values():
    theta = sympy.Symbol("theta")
    net = SPRINKLER.with_cpts({"C": [theta, 1 - theta], "S": {"C=0": [0.3, 0.7], "C=1": [1, 0]}})
    assert r"\theta & 1 - \theta" in net.to_latex()
    assert r"\text{0} & 0.3 & 0.7" in net.to_latex()
    assert r"\frac{7 \theta}{10}" in net.prob("P(S)").to_latex()
    assert next(SPRINKLER.independencies()).to_latex() == rf"$C {PERP} W \mid S, R$"


def test_greek_words_accents_and_signs_in_names_become_commands():
    net = BayesNet("λόγος -> Βροχή", states={"Βροχή": ["≤5", "≥6", "−1", "Việt"]})
    assert net.to_latex().isascii() and net.cpt("Βροχή").to_latex().isascii()


def test_a_wide_table_is_cut_into_parts_that_lose_no_cell():
    latex = BayesNet("A -> B", states={"B": 10}).cpt("B").to_latex()
    assert latex.count(r"\begin{array}") == latex.count("\n  \\text{A} & ") > 1
    # Each free entry stands in its own cell, and again in the last cell of its row.
    assert all(latex.count(rf"P(B{{=}}{state} \mid A{{=}}1)") == 2 for state in range(9))
    assert r"& 1 - P(B{=}0 \mid A{=}1) - " in latex
    assert max(line.count(r"\mid") for line in latex.splitlines()) <= 4
