"""What is written for Lean, and what is refused. None of this needs Lean."""

import json
import os
import re
from dataclasses import dataclass, replace

import pytest
import sympy
from support.command import assert_refused, run

from indep import BayesNet, InputError, MarkovNet, Verdict, check_proof, grade, implies
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence
from indep.kernel.core.question import Question, Setting
from indep.kernel.judgement import Judgement
from indep.lean import elimination, project, tables
from indep.lean.names import Names
from indep.lean.refusals import require_stateable
from indep.lean.statement import Statement

CHAIN = BayesNet("X -> Y -> Z")
COIN = BayesNet("X -> Y").with_cpts({"X": [0.25, 0.75], "Y": {"X=0": [1, 0], "X=1": [0.5, 0.5]}})


def claim_of(verdict, folder):
    verdict.to_lean(folder)
    return (folder / "Claim.lean").read_text("utf-8")


def question_in(text):
    return " ".join(text.partition("∀ d : Dist K,")[2].partition("def Claim")[0].split())


def save(result, folder):
    (folder / "saved.json").write_text(json.dumps(result.to_dict()))
    return folder / "saved.json"


@pytest.mark.parametrize(
    ("ask", "question"),
    [
        (
            lambda: implies(["X _||_ Y | Z", "X _||_ Z | Y"], "X _||_ Y, Z", positive=True),
            "d.Positive variables → d.Indep [V.X] [V.Y] [V.Z] → d.Indep [V.X] [V.Z] [V.Y] → "
            "d.Indep [V.X] [V.Y, V.Z] []",
        ),
        (
            lambda: implies(["X _||_ Y | Z=a"], "X _||_ Y | Z=b"),
            "(∀ v ∈ [V.Z], d.states v ≥ 2) → d.IndepIn [V.X] [V.Y] [] [«Z=a»] → "
            "d.IndepIn [V.X] [V.Y] [] [«Z=b»]",
        ),
        (
            lambda: implies(["states X: 3", "not X _||_ Y"], "X _||_ Z or not Y _||_ Z"),
            "(∀ v ∈ [V.X], d.states v = 3) → ¬d.Indep [V.X] [V.Y] [] → "
            "(d.Indep [V.X] [V.Z] [] ∨ ¬d.Indep [V.Y] [V.Z] [])",
        ),
        (
            lambda: MarkovNet("X -- Y -- Z").check("X _||_ Z"),
            "d.MarkovNet variables potentials (0 < ·) [] → (∀ v ∈ variables, d.states v = 2) → "
            "d.Indep [V.X] [V.Z] []",
        ),
        (
            lambda: CHAIN.check("P(X, Y) = P(X) P(Y | X)"),
            "d.BayesNet graph [] → (∀ v ∈ variables, d.states v = 2) → "
            "d.Factorizes [(V.Y, [V.X]), (V.X, [])]",
        ),
    ],
)
def test_the_statement_is_the_question(ask, question, tmp_path):
    verdict = ask()
    text = claim_of(verdict, tmp_path)
    assert question_in(text) == question
    assert f"-- {verdict.status.title()}: {verdict.claim}\n" in text
    assert text.endswith(", Question K\n" if verdict else ", ¬Question K\n")
    assert project.imports_of(text) == ["Spec"]


def test_a_refutation_states_the_numbers_of_the_model(tmp_path):
    text = claim_of(COIN.check("X _||_ Y"), tmp_path)
    assert "d.BayesNet graph tables" in text
    assert "(V.X, ⟨[V.X], 4, [([0], 1), ([1], 3)]⟩)" in text
    assert "(V.Y, ⟨[V.X, V.Y], 2, [([0, 0], 2), ([1, 0], 1), ([1, 1], 1)]⟩)" in text


def test_a_refutation_says_which_values_the_symbols_have(tmp_path):
    p = sympy.Symbol("p")
    mirrored = BayesNet("X -> Y").with_cpts({"Y": {"X=0": [p, 1 - p], "X=1": [1 - p, p]}})
    verdict = mirrored.check("X _||_ Y")
    assert f"at p = {verdict.parameters['p']}." in claim_of(verdict, tmp_path)


def test_a_proof_says_that_it_holds_for_all_tables(tmp_path):
    verdict = CHAIN.with_cpts({"X": [0.25, 0.75]}).check("X _||_ Z | Y", method="factor")
    text = claim_of(verdict, tmp_path)
    assert "for any states and any tables" in text
    assert question_in(text) == "d.BayesNet graph [] → d.Indep [V.X] [V.Z] [V.Y]"


def test_names_stay_apart_and_on_their_lines():
    variables = ("a»b", "a\\u00bbb", "a\nb", "a\\u000ab", "a\u2028b", "a=b", "a")
    claim = Independence(variables[:2], variables[2:5], (), (("a=b", "c"), ("a", "b=c")))
    lines = Names(Question(claim)).definitions(variables)
    defined = [re.match(r"def (V\.a|(?:V\.)?«[^«»]*») ", line)[1] for line in lines]
    assert len(set(defined)) == 9 and all(line.isprintable() for line in lines)


def test_the_definitions_fit_on_a_screen_and_the_library_has_no_hole():
    assert len(project.library("Spec").splitlines()) <= 60
    for file in (project.files("indep.lean") / "library").iterdir():
        code = re.sub(r"/-.*?-/|--.*?\n", "", file.read_text("utf-8"), flags=re.DOTALL)
        assert not re.search(r"\b(sorry|native_decide|axiom|unsafe|implemented_by)\b", code)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: implies([], "P(X | Y) P(Y) = P(Y | X) P(X)"), "the rule equation has no proof"),
        (lambda: CHAIN.check("X _||_ Z | Y", method="polynomial"), "the rule polynomial"),
        (lambda: implies([], "P(X | Y) = P(Y | X)"), r"no independence.*\(rules: counterexample"),
        (lambda: CHAIN.check("P(X, Z) = P(X) P(Z)"), "has to meet or fail an equation"),
        (lambda: implies(["X _||_ Y"], "I(X; Y) <= 0"), "no independence"),
        (lambda: implies(["X _||_ Y, Z"], "X _||_ Y", gaussian=True), "about Gaussians"),
        (lambda: implies(["function f(X)", "X _||_ Y, Z"], "X _||_ Y"), "functions"),
        (lambda: implies(["continuous X", "X _||_ Y, Z"], "X _||_ Y"), "continuous"),
        (lambda: implies(["X _||_ Y_{1:n}"], "Y_{1:n} _||_ X"), "size"),
        (lambda: CHAIN.check("P(Z | do(X)) = P(Z)"), "interventions"),
        (lambda: CHAIN.is_imap(BayesNet("X -> Y <- Z")), "about a graph"),
    ],
)
def test_what_has_no_export_is_refused_with_its_cause(ask, cause, tmp_path):
    with pytest.raises(InputError, match=f"cannot be exported to Lean: .*{cause}"):
        ask().to_lean(tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_unknown_verdict_is_refused(tmp_path):
    verdict = Verdict(Judgement(CHAIN.check("X _||_ Z")._question, "unknown"), Budget())
    with pytest.raises(InputError, match="unknown verdict"):
        verdict.to_lean(tmp_path)


def test_no_part_of_a_question_is_dropped():
    @dataclass(frozen=True)
    class Narrower(Setting):
        even: bool = True

    question = CHAIN.check("X _||_ Z | Y")._question
    bounded = replace(question.model, admissible=((("symbol", "p"),),))
    for setting, cause in [
        (replace(question.setting, model=bounded), "bounded"),
        (replace(question.setting, family="quantum"), "quantum"),
        (replace(question.setting, instance="anything"), "'instance'"),
        (Narrower(), "Narrower"),
    ]:
        with pytest.raises(InputError, match=cause):
            Statement(replace(question, setting=setting), holds=True)
    require_stateable(question)


@pytest.mark.parametrize(("module", "limit"), [(tables, "MAX_ROWS"), (elimination, "MAX_WORK")])
def test_a_counterexample_past_a_limit_is_refused(module, limit, monkeypatch, tmp_path):
    monkeypatch.setattr(module, limit, 4)
    with pytest.raises(InputError, match="limit of 4"):
        COIN.check("X _||_ Y").to_lean(tmp_path)


def test_only_an_earlier_export_is_written_over(tmp_path):
    CHAIN.check("X _||_ Z").to_lean(tmp_path)
    assert "-- Proved" in claim_of(CHAIN.check("X _||_ Z | Y"), tmp_path)
    (tmp_path / "Proof.lean").write_text("my work")
    with pytest.raises(InputError, match=r"Proof\.lean: this file is not from an earlier export"):
        CHAIN.check("X _||_ Z").to_lean(tmp_path)
    assert (tmp_path / "Proof.lean").read_text() == "my work"
    assert "-- Proved" in (tmp_path / "Claim.lean").read_text("utf-8")


def test_a_folder_that_cannot_be_written_is_bad_input(tmp_path):
    (tmp_path / "file").touch()
    for folder in (tmp_path / "file", "", None, "a\0b"):
        with pytest.raises(InputError):
            CHAIN.check("X _||_ Z").to_lean(folder)


def test_the_command_writes_what_the_method_does(tmp_path):
    verdict = CHAIN.check("X _||_ Z | Y")
    assert run("lean", save(verdict, tmp_path), tmp_path / "command").exit_code == 0
    verdict.to_lean(tmp_path / "method")
    written = [
        {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()}
        for name in ("command", "method")
    ]
    assert written[0] == written[1]
    assert written[0].keys() == {
        *(f"{module}.lean" for module in ("Spec", "Claim", "Proof", "Check", "Basic", "Factor")),
        *("lakefile.toml", "lean-toolchain"),
    }


def test_the_command_refuses_what_is_not_one_valid_result(tmp_path):
    saved = CHAIN.check("X _||_ Z | Y").to_dict()
    for data, cause in [
        ([saved, saved], "it holds 2 results"),
        (saved | {"certificate": {"kind": "premise"}}, "its certificate is invalid"),
        (grade("goal P(A) = P(A)", "have a: P(A) = P(A)").to_dict(), "a grade cannot be exported"),
        (check_proof("have a: P(X) = sum_Y P(X, Y)").to_dict(), "line 1 cannot be exported"),
        (check_proof("assume a: X _||_ Y\nhave b: Y _||_ X by contraction a").to_dict(), "line 2"),
    ]:
        assert_refused(run("lean", "-", tmp_path / "out", stdin=json.dumps(data)), cause)
    assert not (tmp_path / "out").exists()


def test_a_missing_lean_is_bad_input(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = run("lean", save(CHAIN.check("X _||_ Z"), tmp_path), tmp_path / "out", "--check")
    assert result.exit_code == 2 and "no `lean` on the path" in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for Lean is a shell script")
@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("echo 'type mismatch'; exit 1", "type mismatch"),
        ("echo \"'checked' depends on axioms: [sorryAx]\"", "did not list the standard axioms"),
        ("exit 0", f"for Lean {project.VERSION}"),
    ],
)
def test_the_check_fails_unless_lean_lists_the_standard_axioms(script, said, tmp_path, monkeypatch):
    (tmp_path / "lean").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "lean").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    result = run("lean", save(CHAIN.check("X _||_ Z"), tmp_path), tmp_path / "out", "--check")
    assert result.exit_code == 1 and said in result.stderr and "accepts it" not in result.stdout
