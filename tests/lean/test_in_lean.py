"""Lean accepts a sample of each kind of export, and nothing false.

INDEP_LEAN names the `lean` to run. benchmarks/lean_exports.py makes the long runs.
"""

import json
import os
import shutil
from pathlib import Path

import pytest
from lean import sampling
from lean.batches import Lean
from support import corpus
from support.command import run

from indep import BayesNet, InputError, MarkovNet, check_proof, implies
from indep.lean import project
from indep.lean.proofs import EXPORTED_RULES
from indep.lean.statement import Statement
from indep.lean.theorems import Theorem, of_verdict
from indep.text.names import in_quotes

if "INDEP_LEAN" not in os.environ:
    REASON = "INDEP_LEAN does not name a Lean to check the exports with; .ci/run sets it"
    pytest.skip(REASON, allow_module_level=True)

AWKWARD = ["-/ #exit /-", "»\n#exit\n«", "sorry", "fun", "Type", "d", "K", "rec", "X.Y", "\u202eé"]
PROOFS = [
    corpus.PROOFS["rules"],
    "assume a: X _||_ Y\nassume b: X _||_ Z | Y\nhave c: X _||_ Z by a\n"
    "have d: Y _||_ Z\nhave e: Y _||_ X",
    "positive\nmodel X -> Y -> Z\nhave a: X _||_ Z | Y=1 by model\nhave b: X _||_ Z\n"
    "have c: P(X, Y, Z) = P(X) P(Y | X) P(Z | Y) by model",
]


@pytest.fixture(scope="module")
def lean(request):
    program = shutil.which(os.environ["INDEP_LEAN"])
    assert program, "INDEP_LEAN names no program"
    return Lean(program, request.config.cache.mkdir(f"lean-{project.VERSION}"))


def exportable(verdicts):
    for verdict in verdicts:
        try:
            yield verdict, of_verdict(verdict._judgement)
        except InputError:
            continue


def assert_accepted(lean, theorems):
    for theorem, result in zip(theorems, lean.results(theorems), strict=True):
        assert result.accepted, "\n".join([*theorem, result.messages])


def test_each_rule_and_each_kind_of_question(lean):
    drawn = (sampling.verdict(seed, kind) for kind in sampling.KINDS for seed in (1, 2))
    potential = {(0, 0): 1, (0, 1): 0, (1, 0): 2, (1, 1): 3}
    cycle = MarkovNet("A -- B -- C -- D -- A; E").with_factors({("A", "B"): potential})
    with_zeros = [cycle.check("A _||_ C, E"), cycle.check("A _||_ C | B, D", method="factor")]
    with_lemma = implies(["X _||_ Y and X _||_ Z | Y"], "X _||_ Z")
    exports = list(exportable([*corpus.verdicts().values(), *drawn, *with_zeros, with_lemma]))
    assert {rule for verdict, _ in exports for rule in verdict.rules} > EXPORTED_RULES
    assert_accepted(lean, [theorem for _, theorem in exports])


def test_awkward_names_and_proof_files(lean, tmp_path):
    first, second, *others = map(in_quotes, AWKWARD)
    given = ", ".join([f"{others[0]}={first}", f"{others[1]}={second}", *others[2:]])
    verdicts = [
        implies([f"{first} _||_ {second} | {given}"], f"{second} _||_ {first} | {given}"),
        implies([], f"{first} _||_ {second} | {others[0]}={second}"),
    ]
    theorems = [of_verdict(verdict._judgement) for verdict in verdicts]
    for text in PROOFS:
        assert (
            run("lean", "-", tmp_path, stdin=json.dumps(check_proof(text).to_dict())).exit_code == 0
        )
        files = ((tmp_path / name).read_text("utf-8") for name in ("Claim.lean", "Proof.lean"))
        theorems.append(Theorem(*(text.partition("\n\n")[2] for text in files)))
    assert_accepted(lean, theorems)


def test_a_counterexample_refutes_the_statement_that_a_proof_would_have(lean):
    """The statement is made as for a proof, with no sight of the counterexample."""
    kinds = (
        sampling.plain,
        sampling.contexts,
        sampling.connectives,
        sampling.hidden,
        sampling.markov,
    )
    verdicts = (sampling.verdict(seed, kind) for kind in kinds for seed in range(10, 15))
    theorems = []
    for verdict, theorem in exportable(v for v in verdicts if v.status == "refuted"):
        affirmed = (
            Statement(verdict._question, holds=True).text().replace("def Claim", "def Affirmed")
        )
        denied = "def Claim : Prop := ∀ (K : Type) [OrderedField K], ¬Question K"
        absurd = "example : ¬Affirmed := fun affirmed => proof Rat (affirmed Rat)"
        theorems.append(Theorem(f"{affirmed}\n{denied}", f"{theorem.proof}\n{absurd}"))
    assert len(theorems) >= 5
    assert_accepted(lean, theorems)


def test_no_false_forgery_is_accepted(lean):
    originals = [verdict.to_dict() for verdict, _ in exportable(corpus.verdicts().values())]
    forged = list(sampling.forgeries(originals, 60))
    results = lean.results([theorem for _, theorem in forged])
    outcomes = [
        (sampling.truth_of_status(data), r.accepted)
        for (data, _), r in zip(forged, results, strict=True)
    ]
    assert all(result.well_stated for result in results)
    assert ("false", True) not in outcomes
    assert outcomes.count(("false", False)) >= 5 and ("true", True) in outcomes


def test_the_command_and_its_guard_on_axioms(lean, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(lean.program).parent), prepend=os.pathsep)
    saved = json.dumps(BayesNet("X -> Z <- Y").check("X _||_ Y").to_dict())
    result = run("lean", "-", tmp_path, "--check", stdin=saved)
    assert result.exit_code == 0 and "Lean accepts it" in result.stdout

    check = project.library("Check").partition("\n\n")[2]
    holes = ("sorry", "by native_decide", "cheat")
    theorems = [
        Theorem("abbrev Claim := 1 < 2", f"axiom cheat : Claim\ntheorem proof : Claim := {hole}")
        for hole in holes
    ]
    for theorem in theorems:
        (tmp_path / "Hole.lean").write_text("\n".join([*theorem, check]), "utf-8")
        finished = lean.run(tmp_path / "Hole.lean")
        assert finished.returncode == 1 and "does not match" in finished.stdout
