import json

import pytest

from indep import InputError
from indep.documents.parts import Directive, Mathematics, Prose
from indep.documents.reading import format_of, read_document
from indep.documents.statements import statements_in


def parts(source, format=None, kind=Mathematics):
    sections = read_document(source, format).sections
    return [part for section in sections for part in section.parts if isinstance(part, kind)]


def squeezed(text):
    return "".join(text.split())


def formulas(source, format=None):
    return [(part.place.line, squeezed(part.latex)) for part in parts(source, format)]


def statements(latex):
    return [statement for part in parts(latex, "latex") for statement in statements_in(part)]


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]})


def test_each_delimiter_of_latex():
    text = "$a$ \\(b\\)\n\\[c\\] $$d$$\n\\begin{gather*}e\\end{gather*} $f$$g$ \\$5"
    assert formulas(text, "latex") == [
        *[(1, "a"), (1, "b"), (2, "c"), (2, "d")],
        *[(3, "e"), (3, "f"), (3, "g")],
    ]


def test_what_latex_does_not_typeset_is_left_out():
    text = (
        "% $a$\n\\verb|$b$| \\begin{verbatim}\n$c$\n\\end{verbatim}\n\\iffalse $d$ \\fi\n"
        "5\\% $e % =f\n$ \\end{document} $g$"
    )
    assert formulas(text, "latex") == [(6, "e")]


@pytest.mark.parametrize(
    ("definition", "use", "meaning"),
    [
        (r"\newcommand{\pr}[2]{P(#1|#2)}", r"\pr{A}B", "P(A|B)"),
        (r"\newcommand\pr[2][Q]{#1(#2)}", r"\pr{A}\pr[P]{B}", "Q(A)P(B)"),
        (r"\def\pr#1#2{P(#2,#1)}", r"\pr AB", "P(B,A)"),
        (r"\DeclareMathOperator*{\pr}{Pr}", r"\pr(A)", r"\operatorname{Pr}(A)"),
        (r"\let\old\Pr \renewcommand{\Pr}[1]{\old(#1)}", r"\Pr{A}", r"\Pr(A)"),
        (r"\NewDocumentCommand{\pr}{m m}{P(#1|#2)}", r"\pr{A}{B}", "P(A|B)"),
        (r"\DeclarePairedDelimiter{\br}{(}{)}", r"P\br{A}", "P(A)"),
        (r"\def\ind{\rotatebox[origin=c]{90}{$\models$}}", r"A\ind B", r"A\perpB"),
        (r"\def\dep{\not\!\perp\!\!\!\perp}", r"A\dep B", r"A\not\perpB"),
        (r"\def\x{a}\providecommand{\x}{b}", r"\x", "a"),
        (r"\def\x{\ifmmode\x\fi}", r"\x", r"\x"),
    ],
)
def test_macros(definition, use, meaning):
    assert formulas(f"{definition}\n${use}$", "latex") == [(2, meaning)]


def test_a_macro_may_open_a_display():
    text = "\\def\\be{\\begin{equation}}\\def\\ee{\\end{equation}}\n\\be a \\ee"
    assert formulas(text, "latex") == [(2, "a")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\\def\\a{\\b}\\def\\b{\\a}\n$\\a$", "line 2: the macro .* expands without end"),
        ("\\def\\a#1{\\a{#1#1}}\n\\a{x}", "line 2: the macro .* expands without end"),
        ("\n\\begin{align} a \n\\section{B}", r"line 2: \\begin\{align\} is never closed"),
        ("\\begin{verbatim} $a$", r"line 1: \\begin\{verbatim\} is never closed"),
    ],
)
def test_broken_latex_is_refused_with_its_place(text, cause):
    with pytest.raises(InputError, match=cause):
        read_document(text, "latex")


def test_a_lone_dollar_spoils_only_its_paragraph():
    document = read_document("$a = \n\n$b$", "latex")
    assert document.warnings == ["line 1: $ is never closed"]
    assert [bool(part.problem) for part in document.sections[0].parts] == [True, False]


def test_input_shares_macros_and_keeps_places(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "mine.sty").write_text("\\newcommand{\\x}{y}")
    (tmp_path / "parts" / "one.tex").write_text("\n\n$\\x$")
    (tmp_path / "main.tex").write_text("\\usepackage{mine}\\input{parts/one}\n$z$")
    places = [(p.place.file[-7:], p.place.line, p.latex) for p in parts(tmp_path / "main.tex")]
    assert places == [("one.tex", 3, "y"), ("ain.tex", 2, "z")]


def test_input_reads_nothing_outside_the_folder(tmp_path):
    (folder := tmp_path / "paper").mkdir()
    (outside := tmp_path / "outside.tex").write_text("$secret$")
    (folder / "link.tex").symlink_to(outside)
    (folder / "main.tex").write_text(f"\\input{{../outside}}\\input{{{outside}}}\\input{{link}}")
    document = read_document(folder / "main.tex")
    assert not document.sections[0].parts and len(document.warnings) == 3
    assert "a text has no folder" in read_document(f"\\input{{{outside}}}").warnings[0]


def test_a_circle_of_inputs_is_named(tmp_path):
    (tmp_path / "a.tex").write_text("\\input{b}")
    (tmp_path / "b.tex").write_text("\n\\include{a}")
    with pytest.raises(InputError, match=r"b.tex:2: .*circle: a.tex -> b.tex -> a.tex"):
        read_document(tmp_path / "a.tex")


def test_markdown_leaves_code_prices_and_front_matter_alone():
    text = (
        "---\ntitle: $a$\n---\n`$b$` costs $5 or $6.\n\n```\n$c$\n```\n\n    $d$\n\n"
        "<!-- $e$ -->\n$f$ \\(g\\) a ` tick\n\n$$\nh\n=\ni\n$$\n\n> $$j\n> k$$\n\n```math\nl\n```"
    )
    assert formulas(text, "markdown") == [(13, "f"), (13, "g"), (15, "h=i"), (21, "jk"), (25, "l")]


def test_sections_prose_and_directives():
    for text in (
        "\\section{One}\nSome % indep: binary X\n\\subsection*{Two}",
        "# One\nSome <!-- indep: binary X -->\n## Two",
    ):
        assert [section.title for section in read_document(text).sections] == ["", "One", "Two"]
        assert [(d.place.line, d.text) for d in parts(text, kind=Directive)] == [(2, "binary X")]
        assert [prose.text.strip() for prose in parts(text, kind=Prose)] == ["Some"]


def test_a_notebook_has_cells_in_its_places():
    text = notebook(("markdown", "$\\def\\x{y}$"), ("code", "$a$"), ("markdown", ["\n", "$\\x$"]))
    assert format_of(text) == "notebook"
    assert [(str(part.place), part.latex) for part in parts(text)] == [("cell 3:2", "y")]


@pytest.mark.parametrize("text", ['{"cells": [', "[]", '{"cells": [1]}', notebook(("markdown", 3))])
def test_a_broken_notebook_is_refused(text):
    with pytest.raises(InputError, match="the notebook is broken"):
        read_document(text, "notebook")


@pytest.mark.parametrize(
    ("rows", "texts"),
    [
        (r"a &= b \\ &\quad \times c \\ &= d.", [r"a = b \times c = d"]),
        (r"a &= b \cdot \\ & \cdot c", [r"a = b \cdot c"]),
        (r"a &= b \\ & c", ["a = b c"]),
        (r"a &= \Big( b \\ & + c \Big) \\ d &= e", ["a = (b + c)", "d = e"]),
        (r"a &= b, & c &= d \\ e \\ &= f", ["a = b", "c = d", "e = f"]),
        (r"a = b \quad \text{and} \quad c \le d", ["a = b", r"c \le d"]),
        (r"a, b \perp c \qquad d \perp e", [r"a, b \perp c", r"d \perp e"]),
        (r"a = b \iff c = d", [r"a = b \iff c = d"]),
        (r"a &= b \\ \Rightarrow c &= d", ["a = b", "c = d"]),
        (r"P(X = 1) &={} \sum_{i=1} b", [r"P(X = 1) = \sum_{i=1} b"]),
    ],
)
def test_rows_become_statements(rows, texts):
    read = statements(rf"\begin{{align}}{rows}\end{{align}}")
    assert [squeezed(statement.text) for statement in read] == list(map(squeezed, texts))


def test_links_have_lines_reasons_and_labels():
    (statement,) = statements(
        "\\begin{align}\na &=\n b && \\text{(chain rule)} \\label{one}\\\\\n"
        "&\\overset{\\text{Bayes}}{=} c \\\\\n"
        "\\text{(sum rule)} && = d \\quad \\forall x\\end{align}"
    )
    assert [(link.place.line, link.right, link.reason) for link in statement.links] == [
        *[(3, "b", "chain rule"), (4, "c", "Bayes"), (5, "d", "sum rule")]
    ]
    assert (statement.links[0].labels, statement.qualifier) == (["one"], "\\forall x")
