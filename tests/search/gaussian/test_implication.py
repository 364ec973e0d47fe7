import json
import pickle
from pathlib import Path
from random import Random

import pytest
from oracle.minors import World, elementary, real_checks, text
from support.command import run

from indep import InputError, check_proof, closure, construct, implies, verify, write_proof
from indep.proofs import grade
from indep.search.gaussian.catalogue import structures

CASES = json.loads((Path(__file__).parents[2] / "cases" / "gaussian.json").read_text())
BOTH = ["A _||_ B", "A _||_ C"]
COLLIDER = ["A _||_ B", "A _||_ B | C"]


def saved(result):
    return json.loads(json.dumps(result.to_dict()))


def test_the_cases():
    rules = set()
    for case in CASES:
        verdict = implies(case["premises"], case["claim"], gaussian=True)
        assert verdict.status == ("proved" if case["holds"] else "refuted"), case
        data = saved(verdict)
        assert real_checks(data)
        if not rules.issuperset(verdict.rules):
            again = verify(data), pickle.loads(pickle.dumps(verdict))
            assert [saved(other) | {"notes": data["notes"]} for other in again] == [data, data]
            assert all("Gaussian" in text for text in (str(verdict), verdict.to_latex()))
            assert "Gaussian" in verdict._repr_html_()
            rules.update(verdict.rules)
    assert rules >= {"weak_transitivity", "inequality", "orientation", "minors"}


def test_the_stored_matrices_have_629_structures():
    every, worlds = elementary(), [World("ABCD", rows) for rows in structures().values()]
    assert all(world.is_definite() for world in worlds)
    assert len({tuple(map(world.holds, every)) for world in worlds}) == 629


def test_any_formula_on_four_variables_is_decided():
    rng, statuses = Random(0), []

    def formula(depth):
        if not depth or rng.random() < 0.55:
            return "not " * (rng.random() < 0.15) + text(rng.choice(elementary()))
        return f"({formula(depth - 1)}) {rng.choice(('or', 'or', 'and'))} ({formula(depth - 1)})"

    for _ in range(50):
        verdict = implies([formula(1) for _ in range(rng.randint(2, 7))], formula(2), gaussian=True)
        statuses.append((verdict.status, real_checks(saved(verdict)) > 0))
        assert verdict.status != "unknown" and str(verdict)
    assert min(statuses.count((status, True)) for status in ("proved", "refuted")) > 8


def test_alternatives_hold_together_though_neither_does():
    either = ["A _||_ C", "B _||_ C"]
    assert not any(implies(COLLIDER, option, gaussian=True) for option in either)
    assert implies(COLLIDER, " or ".join(either), gaussian=True)
    assert not implies(COLLIDER, " or ".join(either))
    assert construct(COLLIDER, either, gaussian=True).status == "impossible"
    assert construct(COLLIDER, either).status == "found"
    denials = [f"not {option}" for option in either]
    assert implies([COLLIDER[0], *denials], f"not {COLLIDER[1]}", gaussian=True)
    assert "contradict" in implies([*COLLIDER, *denials], "A _||_ D", gaussian=True).notes[0]


def test_long_cycles_and_wide_statements():
    cycle = [f"X{n} _||_ X{(n + 1) % 30} | X{(n + 2) % 30}" for n in range(30)]
    assert implies(cycle, "X0 _||_ X1", gaussian=True)
    assert not implies(cycle[1:], "X0 _||_ X1", gaussian=True)
    past = [", ".join(f"X{m}" for m in range(n)) for n in range(50)]
    chain = [f"X{n + 1} _||_ {past[n]} | X{n}" for n in range(1, 50)]
    assert not implies(chain, "X0 _||_ X50", gaussian=True)
    many = [f"Y{n}" for n in range(40)]
    assert implies([f"X _||_ {n}" for n in many], f"X _||_ {', '.join(many)}", gaussian=True)
    verdict = implies([f"X _||_ {n}" for n in many[1:]], f"X _||_ {', '.join(many)}", gaussian=True)
    assert len(verdict.counterexample.variables) == 41
    assert not verdict.counterexample.check("X _||_ Y0")


def test_a_counterexample_is_printed_saved_and_checked():
    verdict = implies(["gaussian", "A _||_ B"], "A _||_ B | C")
    assert "fails, since Cov(A, B | C) = -1/3" in str(verdict)
    assert set(saved(verdict)["counterexample"]) == {"variables", "covariance"}
    matrix = verdict.counterexample
    assert matrix.check("A _||_ B") and not matrix.check("A _||_ B | C")
    assert pickle.loads(pickle.dumps(matrix)) == matrix
    assert construct("A _||_ B", "A _||_ B | C", gaussian=True).distribution == matrix


def test_closure():
    assert "A _||_ B, C" in closure(BOTH, gaussian=True)
    assert "A _||_ B, C" not in closure(BOTH, positive=True)
    rng, by_cases = Random(1), 0
    for _ in range(40):
        premises = list(map(text, rng.sample(elementary(), 4)))
        for member in list(closed := closure(premises, gaussian=True))[-4:]:
            verdict = closed.derivation(member)
            assert real_checks(saved(verdict))
            by_cases += "cases" in verdict.rules
    assert by_cases


@pytest.mark.parametrize(
    ("premise", "claim"),
    [
        ("binary A", "A _||_ B"),
        ("event A", "A _||_ B"),
        ("function f(A)", "A _||_ B"),
        ("A _||_ B | C=1", "A _||_ B"),
        ("A _||_ B", "P(A, B) = P(A) P(B)"),
        ("A _||_ B", "H(A) >= 0"),
        ("A _||_ B", "A _||_ B or 1 = 1"),
    ],
)
def test_what_is_discrete_is_refused(premise, claim):
    with pytest.raises(InputError, match="no states, events or tables"):
        implies([premise], claim, gaussian=True)
    line = f"assume a: {premise}" if "_||_" in premise else premise
    with pytest.raises(InputError, match="no states, events or tables"):
        check_proof(f"{line}\ngaussian\nhave b: {claim}")


def test_other_options_and_names():
    with pytest.raises(InputError, match="no states"):
        implies([], "A _||_ B", gaussian=True, states=2)
    with pytest.raises(InputError, match="neither True nor False"):
        implies([], "A _||_ B", gaussian="no")
    assert verify(saved(implies(BOTH, "A _||_ B, C", gaussian=True, positive=True)))
    assert "gaussian" not in saved(implies(["gaussian _||_ B"], "B _||_ gaussian"))
    assert implies(BOTH, "A _||_ B, C", gaussian=True, timeout=0).status == "unknown"


PROOF = """gaussian
assume a: A _||_ B
assume b: A _||_ B | C
assume c: A _||_ D
have d: A _||_ B, D by composition a, c
have e: A _||_ C or B _||_ C by weak transitivity a, b
have f: A _||_ B | D by weak_union d
have g: A _||_ D | B by d
have h: A _||_ B, D by intersection f, g
"""


def test_proof_files():
    report = check_proof(PROOF)
    assert report.status == verify(saved(report)).status == "valid"
    assert "Gaussian" in report.to_latex()
    discrete = check_proof(PROOF.removeprefix("gaussian"))
    assert [step.status for step in discrete.steps[:2]] == ["refuted"] * 2
    assert "holds only for Gaussians" in discrete.steps[0].reason
    wrong = "have i: A _||_ C by a, b\nhave j: B _||_ A | D by a\n"
    wrong += "have k: B _||_ A | D by composition a, c"
    report = check_proof(PROOF + wrong)
    assert [step.status for step in verify(saved(report)).steps[-3:]] == [
        "refuted",
        "unjustified",
        "unjustified",
    ]
    assert not report.steps[-3].counterexample.check("A _||_ C")
    assert check_proof("assume composition: A _||_ B\nhave b: B _||_ A by composition")


def test_written_proofs_keep_the_family():
    for premises, claim in ((BOTH, "A _||_ B | C"), (COLLIDER, "A _||_ C or B _||_ C")):
        written = write_proof(implies(premises, claim, gaussian=True))
        assert written.startswith("gaussian\n") and check_proof(written)


def test_exercises():
    exercise = "assume a: A _||_ B\nassume b: A _||_ C\ngoal A _||_ B, C\nallow composition"
    assert grade(f"gaussian\n{exercise}", "A _||_ B, C by composition").accepted
    assert not grade(exercise, "A _||_ B, C by composition").accepted
    assert not grade(exercise, "gaussian\nA _||_ B, C by composition").accepted
    parity = "counterexample\nA,B,C,probability\n0,0,0,1\n0,1,1,1\n1,0,1,1\n1,1,0,1"
    assert grade(exercise, parity).accepted
    assert not grade(f"gaussian\n{exercise}", parity).accepted


def test_the_command():
    asked = ("implies", *BOTH, "--then", "A _||_ B, C")
    assert [run(*asked, *more).exit_code for more in ((), ("--gaussian",))] == [1, 0]
    shown = run("check", "A -> B <- C", "A _||_ C | B", "--gaussian")
    assert shown.exit_code == 1 and "covariance matrix" in shown.output
    assert run("check", "A -> B", "P(A) = P(A)", "--gaussian").exit_code == 2
