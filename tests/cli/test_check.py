"""indep check, and what all commands share."""

import json
import os
import subprocess
import sys

import pytest
from oracle import definitions
from support.command import assert_refused, run

import indep

COLLIDER = "X -> Z <- Y"
PROVED, REFUTED = "X _||_ Y", "X _||_ Y | Z"
# True, but only because Y has two states, which the factor method does not use.
OPEN = "P(X, Y=0) + P(X, Y=1) = P(X)"
IDLE = """network idle { }
variable A { type discrete [ 2 ] { no, yes }; }
variable B { type discrete [ 2 ] { no, yes }; }
probability ( A ) { table 0.5, 0.5; }
probability ( B | A ) {
  (no) 0.4, 0.6;
  (yes) 0.4, 0.6;
}
"""


@pytest.mark.parametrize(
    ("claims", "statuses", "code"),
    [
        ([PROVED], ["proved"], 0),
        ([REFUTED], ["refuted"], 1),
        ([OPEN], ["unknown"], 3),
        ([PROVED, OPEN], ["proved", "unknown"], 3),
        ([OPEN, REFUTED, PROVED], ["unknown", "refuted", "proved"], 1),
    ],
)
def test_exit_codes_and_one_json_object_a_line(claims, statuses, code):
    arguments = ["check", COLLIDER, *claims, "--method", "factor"]
    as_text, as_json = run(*arguments), run(*arguments, "--json")
    assert as_text.exit_code == as_json.exit_code == code
    objects = list(map(json.loads, as_json.stdout.splitlines()))
    assert [(o["status"], o["claim"]) for o in objects] == list(zip(statuses, claims, strict=True))
    assert all(f"{o['status']}: {o['claim']}" in as_text.stdout for o in objects)


def test_json_is_self_contained():
    saved = json.loads(run("check", COLLIDER, REFUTED, "--json").stdout)
    assert (saved["format"], saved["premises"], saved["positive"]) == (2, [], False)
    assert not definitions.counterexample(saved).holds(REFUTED)


def test_undirected_graph_text():
    assert run("check", "X -- Z -- Y", "X _||_ Y | Z").exit_code == 0
    assert run("check", "X -- Z -- Y", "X _||_ Y").exit_code == 1


def test_states():
    assert run("check", COLLIDER, OPEN).exit_code == 0
    assert run("check", COLLIDER, OPEN, "--states", "Y=3").exit_code == 1


def test_a_file_is_asked_about_its_numbers_unless_symbolic(tmp_path):
    (file := tmp_path / "idle.bif").write_text(IDLE)
    assert run("check", file, "A _||_ B").exit_code == 0
    assert run("check", file, "A _||_ B", "--symbolic").exit_code == 1


def test_a_timeout_is_unknown():
    result = run("check", COLLIDER, REFUTED, "--timeout", "0")
    assert result.exit_code == 3 and "timeout" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([COLLIDER, PROVED, "X _||_"], "^"),
        ([COLLIDER, PROVED, "x _||_ Y"], "did you mean X?"),
        ([COLLIDER, PROVED, "imap: X -> Y"], "different variables"),
        (["A -> B -> A", "A _||_ B"], "A -> B -> A"),
        (["A -> B -- C <- D", "A _||_ B"], "no member"),
        (["missing.bif", PROVED], "missing.bif"),
        (["missing", PROVED], "file"),
        ([COLLIDER], "claim"),
        ([COLLIDER, PROVED, "--method", "guess"], "guess"),
        ([COLLIDER, PROVED, "--timeout", "-1"], "timeout"),
        ([COLLIDER, PROVED, "--states", "X"], "NAME=COUNT"),
        ([COLLIDER, PROVED, "--jsno"], "--jsno"),
    ],
)
def test_bad_input_is_refused_before_any_verdict(arguments, cause):
    assert_refused(run("check", *arguments), cause)


@pytest.mark.parametrize(
    ("row", "cause"), [("(yes) 0.4, 0.9;", "line 7"), ("", "A=yes")], ids=["bad", "missing"]
)
def test_a_bad_or_missing_row_is_named_with_its_line(tmp_path, row, cause):
    (file := tmp_path / "bad.bif").write_text(IDLE.replace("(yes) 0.4, 0.6;", row))
    result = run("check", file, "A _||_ B")
    assert_refused(result, cause)
    assert "line" in result.stderr


@pytest.mark.parametrize("fault", [KeyError, ValueError, RecursionError, indep.CertificateError])
def test_a_crash_never_reads_as_refuted(monkeypatch, fault):
    def crash(*_, **__):
        raise fault

    monkeypatch.setattr(indep.BayesNet, "check", crash)
    result = run("check", COLLIDER, PROVED)
    assert (result.exit_code, result.stdout) == (4, "")
    assert "fault in indep" in result.stderr


@pytest.mark.parametrize("command", [[], ["check"], ["show"], ["verify"]])
def test_help_has_examples(command):
    result = run(*command, "--help")
    assert result.exit_code == 0
    assert "Example" in result.stdout and " ".join(["indep", *command]) in result.stdout


def test_version():
    result = run("--version")
    assert (result.exit_code, result.stdout) == (0, f"indep {indep.__version__}\n")


def test_a_real_process_under_an_encoding_without_the_script(tmp_path):
    command = [sys.executable, "-m", "indep", "check", "雨 -> B", "雨 ⊥ B"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    result = subprocess.run(command, capture_output=True, env=environment, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (1, b"")
    assert result.stdout.decode().startswith("refuted: 雨")
