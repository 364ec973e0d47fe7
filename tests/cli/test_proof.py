import json
from pathlib import Path

from support.command import assert_refused, run

CASES = Path(__file__).parents[1] / "cases" / "proofs"


def test_a_report_gives_the_file_the_line_the_step_and_the_two_sides():
    result = run("proof", CASES / "collider.proof")
    assert result.exit_code == 1
    assert f"{CASES / 'collider.proof'}:4: proved: P(X, Y | Z) =" in result.stdout
    assert "collider.proof:5: refuted:" in result.stdout and "two sides differ" in result.stdout


def test_the_exit_codes():
    assert run("proof", CASES / "chain.proof").exit_code == 0
    assert run("proof", CASES / "chain.proof", "--timeout", 0).exit_code == 3
    assert_refused(run("proof", "missing.proof"), "missing.proof: cannot read")


def test_a_folder_ends_with_a_summary():
    result = run("proof", CASES)
    assert result.exit_code == 1
    assert result.stdout.splitlines()[-1] == "11 proofs: 6 valid, 5 invalid"


def test_one_unreadable_file_does_not_stop_the_others(tmp_path):
    (tmp_path / "a.proof").write_text("have a: X _||_ Y by b")
    (tmp_path / "b.PROOF").write_bytes((CASES / "chain.proof").read_text().encode("utf-16"))
    result = run("proof", tmp_path)
    assert result.exit_code == 2 and "a.proof, line 1: unknown rule or label b" in result.stderr
    assert result.stdout.splitlines()[-1] == "2 proofs: 1 valid, 1 unreadable"


def test_saved_reports_are_rechecked():
    printed = run("proof", CASES, "--json").stdout
    assert len(printed.splitlines()) == 11
    assert run("verify", "-", stdin=printed).exit_code == 0
    forged = json.loads(printed.splitlines()[-1]) | {"status": "valid"}
    assert run("verify", "-", stdin=json.dumps(forged)).exit_code == 1


def test_latex():
    assert r"\begin{align*}" in run("proof", CASES / "chain.proof", "--latex").stdout
