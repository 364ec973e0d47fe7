"""LaTeX, Markdown and notebooks, pasted or opened."""

import json

from page.questions_of_each_kind import DOCUMENTS, ROOT

import indep

ALIGNED = r"""\begin{align}
P(A, B) &= P(A \mid B) P(B) \\
  &= P(A) P(B)
\end{align}"""


def test_an_align_block_in_the_proof_editor_gets_its_marks(visit):
    assert visit.ask(view="proof", proof=ALIGNED) == "invalid"
    assert visit.marks() == {2: "proved", 3: "refuted"}


def test_each_formula_of_an_opened_paper_has_its_mark_and_its_note(visit):
    path = ROOT / "examples" / "notes.tex"
    native = indep.proofread(path).formulas
    assert visit.open("#document-file", path.name, path.read_bytes()) == "refuted"
    badges = visit.page.locator("#document-view .note .badge").all_inner_texts()
    assert badges == [formula.status for formula in native]
    marks = visit.marks()
    assert marks.keys() == {formula.line for formula in native}
    slips = [formula.line for formula in native if formula.status == "refuted"]
    assert [line for line in marks if marks[line] == "refuted"] == sorted(set(slips))
    visit.result.get_by_role("button", name=f"Line {slips[-1]}", exact=True).click()
    assert visit.focused() == f"Line {slips[-1]}"
    saved = visit.download("JSON").read_bytes()
    assert visit.downloaded == "notes-proofread.json"
    visit.open("#certificate-file", "notes.json", saved)
    words = visit.result.locator("article > p > .badge").all_inner_texts()
    assert words.count("verified") >= len(slips) and "not verified" not in words


def test_pasted_markdown_and_a_notebook_s_cells_are_marked(visit):
    visit.page.click("#document-tab")
    visit.page.fill("#document", DOCUMENTS["Markdown"])
    assert visit.status() == "refuted"
    assert visit.marks() == {5: "proved", 7: "proved", 11: "refuted"}
    cells = [("code", ["x = 1"]), ("markdown", ["So\n", "$P(A, B) = P(B, A)$"])]
    notebook = {"cells": [{"cell_type": kind, "source": source} for kind, source in cells]}
    assert visit.open("#document-file", "n.ipynb", json.dumps(notebook).encode()) == "valid"
    assert visit.marks() == {2: "proved"}


def test_a_paper_in_several_files_is_proofread_whole(visit):
    main = rb"""\documentclass{article}
\input{parts/macros.tex}
% \input{old}
\begin{document}\include{one}\end{document}"""
    parts = {
        "macros.tex": rb"\newcommand{\given}{\mid} % with no line end",
        "one.tex": rb"$P(A \given B) = P(B \given A)$",
        "old.tex": b"$P(A) = 2$",
        "figure.png": b"\0",
    }
    assert visit.open("#document-file", "main.tex", main) == "unknown"
    assert "files together" in visit.page.inner_text("#document-view .notes")
    visit.choose("#document-file", "main.tex", main, parts.items())
    assert visit.status() == "refuted" and list(visit.marks().values()) == ["refuted"]
    assert visit.page.inner_text("#notice").startswith("The paper does not input these")
