"""indep verify."""

import json

import pytest
from support.command import assert_refused, run


def saved(*arguments):
    return run("check", "X -> Z <- Y", *arguments, "--json").stdout


def test_valid_certificates_exit_zero_whether_they_prove_or_refute(tmp_path):
    (file := tmp_path / "verdicts.json").write_text(saved("X _||_ Y", "X _||_ Y | Z"))
    result = run("verify", file)
    assert result.exit_code == 0
    assert [line.split()[-1] for line in result.stdout.splitlines()] == ["proved", "refuted"]


def test_json_that_another_program_laid_out():
    text = json.dumps(json.loads(saved("X _||_ Y | Z")), indent=2, sort_keys=True)
    assert run("verify", "-", stdin=text).exit_code == 0


@pytest.mark.parametrize(("claim", "other"), [("X _||_ Y", "X _||_ Z"), ("X _||_ Z", "X _||_ Y")])
def test_one_invalid_certificate_exits_one(claim, other):
    good = saved(claim)
    result = run("verify", "-", stdin=good + good.replace(claim, other))
    assert result.exit_code == 1
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["valid", "invalid"]


def test_an_unknown_comes_back_as_unknown():
    assert run("verify", "-", stdin=saved("X _||_ Z", "--timeout", "0")).exit_code == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), ("refuted: X _||_ Y", "--json"), ("[1]", "--json"), ("[" * 100_000, "--json")],
    ids=["empty", "text", "list", "deep"],
)
def test_what_is_not_a_verdict_is_bad_input(text, cause):
    assert_refused(run("verify", "-", stdin=text), cause)


def test_a_missing_file(tmp_path):
    assert_refused(run("verify", tmp_path / "absent.json"), "absent.json")


def test_a_misspelt_status_is_named_as_the_cause():
    printed = run("check", "X -> Y", "X _||_ Y", "--json").stdout
    result = run("verify", "-", stdin=printed.replace('"refuted"', '"Refuted"'))
    assert result.exit_code == 1
    assert "in \"status\": expected ('proved', 'refuted'," in result.stdout


def test_a_list_of_verdicts(tmp_path):
    (file := tmp_path / "list.json").write_text(f"[{saved('X _||_ Y')}, {saved('X _||_ Z')}]")
    assert run("verify", file).stdout.count("valid certificate") == 2
