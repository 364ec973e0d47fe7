import json
import pickle

import pytest
from bs4 import BeautifulSoup
from support.command import assert_refused, run

from indep import CertificateError, check_proof, proofread, verify

NOTES = (
    "$p(a, b) = p(a) p(b)$\n$p(a | b) = p(a)$\n$p(a | b) = p(b | a)$\n"
    "$p(a) = \\text{<script>alert(1)</script>} \\what$\n"
)


@pytest.fixture
def notes(tmp_path):
    (path := tmp_path / "notes.md").write_text(NOTES)
    return path


def test_the_command_prints_only_the_refuted(notes):
    result = run("proofread", notes)
    assert result.exit_code == 1 and result.stdout.startswith(f"{notes}:3: refuted: p(a | b) =")
    assert result.stdout.endswith("4 formulas: 1 proved, 1 assumed, 1 refuted, 1 skipped\n")
    assert f"{notes}:1: assumed" in run("proofread", notes, "--all").stdout


def test_clean_notes_pass(tmp_path):
    (tmp_path / "notes.tex").write_text("$p(a, b) = p(a) p(b)$ and $p(a) = \\what$")
    assert run("proofread", tmp_path).exit_code == 0


def test_a_broken_file_stops_no_other(notes):
    (broken := notes.with_name("broken.ipynb")).write_text("{")
    result = run("proofread", broken, notes)
    assert result.exit_code == 2 and "broken" in result.stderr and "refuted" in result.stdout


def test_json_is_verified(notes):
    printed = run("proofread", notes, "--json").stdout
    saved = list(map(json.loads, printed.splitlines()))
    assert [verify(one).status for one in saved] == ["assumed", "proved", "refuted", "skipped"]
    assert saved[0]["needs"] == ["a _||_ b"] and run("verify", "-", stdin=printed).exit_code == 0
    for forged in ({**saved[2], "status": "proved"}, {**saved[3], "status": "refuted"}):
        with pytest.raises(CertificateError, match="its verdict does not show that"):
            verify(forged)


def test_the_page_stands_alone_and_keeps_text_as_text(notes):
    page = notes.with_name("report.html")
    for _ in range(2):  # it may replace its own
        assert run("proofread", notes, "--html", page).exit_code == 1
    soup = BeautifulSoup(page.read_text("utf-8"), "html.parser")
    assert [article["class"] for article in soup("article")][:2] == [["refuted"], ["assumed"]]
    assert not soup(["script", "link", "img"]) and "<script>" in soup.get_text()


def test_the_page_replaces_no_other_file(notes):
    assert_refused(run("proofread", notes, "--html", notes), "this command reads that file")
    (other := notes.with_name("index.html")).write_text("<!DOCTYPE html><p>mine")
    assert_refused(run("proofread", notes, "--html", other), "it is there already")


def test_a_report_pickles_and_prints():
    report = pickle.loads(pickle.dumps(proofread(NOTES)))
    assert str(report) == str(proofread(NOTES)) and report.formulas[0].needs == ["a _||_ b"]
    assert "swapped" in report.to_latex() and "swapped" in report._repr_html_()


ALIGN = r"""\begin{align*}
  p(x, y, z) &= p(x) p(y | x) \\
     &\quad \times p(z | x, y) && \text{chain rule} \\
     &= p(x) p(y | x) p(z | y)
\end{align*}"""


def test_a_pasted_block_is_a_proof():
    report = check_proof(f"assume a: X _||_ Z | Y\n{ALIGN}")
    assert report.status == verify(report.to_dict()).status == "valid"
    steps = check_proof(ALIGN).steps
    assert [(step.line, step.status) for step in steps[1:]] == [(2, "proved"), (4, "refuted")]


def test_pasted_rows_need_no_environment():
    assert check_proof("p(a, b) &= p(a) p(b | a) \\\\\n&= p(b) p(a | b)").status == "valid"


def test_a_claim_beside_a_pasted_block_is_not_passed_over():
    with pytest.raises(ValueError, match="line 1: this claim is in no display"):
        check_proof(f"Since $p(x) = p(x, y)$,\n{ALIGN}")
