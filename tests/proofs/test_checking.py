import json
import pickle
from pathlib import Path

import pytest
from oracle import definitions

from indep import BayesNet, CertificateError, InputError, check_proof, save, verify

TESTS = Path(__file__).parents[1]
EXAMPLES = sorted((TESTS.parent / "examples" / "proofs").rglob("*.proof"))

# What the first line of each file says: the status, and the steps that it names.
CASES = {
    "beyond_the_axioms": ("valid", {5: "proved"}),
    "chain": ("valid", {}),
    "collider": ("invalid", {3: "refuted", 4: "proved", 5: "refuted"}),
    "contraction": ("valid", {}),
    "factorization_to_imap": ("valid", {}),
    "from_premises": ("valid", {}),
    "intersection": ("invalid", {4: "refuted"}),
    "intersection_positive": ("valid", {}),
    "wrong_rule": ("invalid", {3: "unjustified", 4: "proved"}),
    "zero_trap": ("invalid", {4: "refuted", 5: "proved", 6: "proved", 7: "refuted"}),
    "zero_trap_short": ("invalid", {4: "refuted"}),
}


def case(name):
    return (TESTS / "cases" / "proofs" / f"{name}.proof").read_text()


def statuses(report):
    return {step.line: step.status for step in report.steps}


def saved(report):
    return json.loads(json.dumps(report.to_dict()))


@pytest.mark.parametrize("name", CASES)
def test_each_case_gives_what_its_first_line_says(name):
    status, steps = CASES[name]
    report = check_proof(case(name))
    assert report.status == status and bool(report) == (status == "valid")
    assert statuses(report).items() >= steps.items()
    assert statuses(verify(saved(report))) == statuses(pickle.loads(pickle.dumps(report)))
    assumed = [line.split(":")[1].strip() for line in case(name).split("\n") if "assume" in line]
    for step in (step for step in report.steps if step.status == "refuted"):
        joint = definitions.counterexample(step.verdict.to_dict())
        assert all(map(joint.holds, assumed)) and not joint.holds(step.claim)
        assert step.counterexample.check(step.claim).status == "refuted"


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_are_valid(path):
    report = check_proof(path)
    assert (report.status, report.unused) == ("valid", ())
    assert verify(saved(report)).status == "valid"


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.replace("   ", "\t"),
        lambda text: text.replace("_||_", "⫫").replace(" | ", "\u00a0∣ ").replace("->", "→"),
        lambda text: text.replace("have", "Have").replace("by ", "BY ").replace("weak_", "Weak "),
        lambda text: text.replace("sum_", "∑_").replace("\n", "  # as before\n"),
    ],
)
@pytest.mark.parametrize("name", ["factorization_to_imap", "wrong_rule", "zero_trap"])
def test_other_ways_of_typing_change_nothing(name, retype):
    assert statuses(check_proof(retype(case(name)))) == statuses(check_proof(case(name)))


def test_blank_lines_only_move_the_line_numbers():
    spaced = check_proof(case("zero_trap").replace("\n", "\n\n"))
    assert statuses(spaced) == {2 * n - 1: s for n, s in CASES["zero_trap"][1].items()}


HEADER = "assume a: X _||_ Y | Z\nassume b: X _||_ W | Y, Z\n"


@pytest.mark.parametrize(
    ("step", "status", "reason"),
    [
        ("X _||_ Y, W | Z by weak_union a, b", "unjustified", "`by contraction a, b`"),
        ("X _||_ Y, W | Z by contraction a", "unjustified", "`by contraction a, b`"),
        ("X _||_ Y, W | Z by a", "unjustified", "`by a, b`"),
        ("X _||_ W | Z by contraction a, b", "unjustified", "`by a, b`"),
        ("X _||_ Y, V | Z by contraction a", "refuted", "X _||_ V | Z, Y"),
        ("P(X | Y, Z) = P(X | Z) by b", "unjustified", "`by a`"),
        ("P(X, Y) = P(X) P(Y | X) by symmetry a", "unjustified", "not symmetry"),
        ("X _||_ Y", "refuted", "false"),
        ("X _||_ Y, W | Z by intersection a, b", "unjustified", "no `positive` line"),
    ],
)
def test_a_bad_step_is_told_what_would_give_it(step, status, reason):
    (checked,) = check_proof(f"{HEADER}have c: {step}").steps
    assert checked.status == status and reason in checked.reason


def test_a_step_that_leans_on_a_bad_one_is_not_established():
    report = check_proof(
        f"{HEADER}have c: X _||_ Y, W | Z by symmetry a\n"
        "have d: X _||_ W | Z by decomposition c\nhave e: X _||_ W | Z by a, b, d\n"
        "have f: X _||_ W | Z"
    )
    assert statuses(report) == {3: "unjustified", 4: "unjustified", 5: "unjustified", 6: "proved"}
    assert "cites c, which was not proved" in report.steps[1].reason


def test_the_model_is_a_fact_only_where_it_is_cited_or_nothing_is():
    report = check_proof(
        "model X -> Z -> Y\nhave a: P(X) = sum_Y P(X, Y)\n"
        "have b: X _||_ Y | Z by a\nhave c: X _||_ Y | Z"
    )
    assert statuses(report) == {2: "proved", 3: "unjustified", 4: "proved"}
    assert "`by model`" in report.steps[1].reason


def test_a_model_and_assumptions_work_together():
    header = "model X -> Z -> Y\nassume a: X _||_ Z\n"
    report = check_proof(header + "have b: X _||_ Y by model, a\nhave c: Z _||_ Y")
    assert statuses(report) == {3: "proved", 4: "refuted"}
    assert definitions.counterexample(report.steps[1].verdict.to_dict()).holds("X _||_ Z")


def test_graph_text_means_any_number_of_states():
    (step,) = check_proof("model X -> Y\nhave a: P(X=0) + P(X=1) = 1").steps
    assert step.status == "refuted" and len(step.counterexample.states["X"]) > 2


def test_a_counterexample_under_positive_has_no_zero():
    (step,) = check_proof("positive\nmodel X -> Z <- Y\nhave a: X _||_ Y | Z").steps
    assert len(definitions.counterexample(step.verdict.to_dict()).table) == 8


def test_a_model_file_is_found_beside_the_proof_and_keeps_its_numbers(tmp_path):
    idle = {"X": [0.5, 0.5], "Y": {"X=0": [0.4, 0.6], "X=1": [0.4, 0.6]}}
    save(BayesNet("X -> Y").with_cpts(idle), tmp_path / "idle.json")
    path = tmp_path / "idle.proof"
    path.write_text('model "idle.json"\nhave a: X _||_ Y by model\nhave b: P(Y=1) = 0.5')
    report = check_proof(path)
    (tmp_path / "idle.json").unlink()
    assert statuses(verify(saved(report))) == {2: "proved", 3: "refuted"}


def test_a_chain_passes_through_a_middle_that_is_always_defined():
    middle = "sum_Z P(X | Z) P(Y, Z) P(Z)"
    report = check_proof(
        f"assume a: P(X) P(X) = {middle}\nassume b: {middle} = P(Y) + P(Y)\n"
        f"have c: P(X) P(X)\n = {middle} by a\n = P(Y) + P(Y) by b"
    )
    assert report.status == "valid"


def test_unused_assumptions_are_mentioned():
    report = check_proof(f"{HEADER}assume u: X _||_ V\nhave c: Y _||_ X | Z")
    assert report.status == "valid" and report.unused == ("b", "u")
    assert "line 3: note: assumption u is not used" in str(report)


def test_a_counterexample_says_when_it_turns_on_a_further_state_or_on_letter_case():
    text = str(check_proof('have a: P(A) = P(A, B=0) + P(A, B=1)\nhave b: P("x") = P(X)'))
    assert "a further state, B=2" in text and "x and X are different variables" in text


def test_an_assumption_may_be_wholly_about_further_variables():
    header = "model A -> B -> C\nassume a: X _||_ Y\n"
    report = check_proof(
        header + "have b: A _||_ C | B by model\nhave c: Y _||_ X\nhave d: X _||_ A"
    )
    assert statuses(verify(saved(report))) == {3: "proved", 4: "proved", 5: "refuted"}
    for mistyped in ("a _||_ c", "A _||_ X"):
        with pytest.raises(InputError, match="line 2: unknown variable"):
            check_proof(header.replace("X _||_ Y", mistyped) + "have b: A _||_ C | B")


def test_a_dependence_is_symmetric_too():
    report = check_proof("assume a: not X _||_ Y\nhave b: not Y _||_ X by symmetry (a)")
    assert verify(saved(report)).status == "valid"


def test_wrong_homework_with_numbers_is_refuted():
    report = check_proof(
        "model D -> T\nassume a: P(D=1) = 1/100\nassume b: P(T=1 | D=1) = 0.9\n"
        "have c: P(D=1, T=1)\n = P(T=1 | D=1) P(D=1)\n = 0.9 * (1/100) by a, b\n = 0.09"
    )
    assert statuses(report) == {4: "refuted", 5: "proved", 6: "proved", 7: "refuted"}


def test_a_timeout_leaves_steps_unknown():
    report = check_proof(case("chain"), timeout=0)
    assert report.status == "unknown" and "timeout" in report.steps[0].reason
    with pytest.raises(ValueError, match="neither"):
        bool(report)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "have c: X _||_ Y by a, q", "line 3: unknown label q"),
        (HEADER + "have a: X _||_ Y", "line 3: the label a is already used on line 1"),
        (HEADER + "have c: X _||_ Y by d\nhave d: X _||_ Y", "line 3: d comes later, on line 4"),
        (HEADER + "have c: P(X)\n = P(X) by c", "line 4: the citation is circular"),
        (HEADER + "have c: X _||_ Y by contracton a, b", "line 3: .* did you mean contraction"),
        (HEADER, "line 2: the proof has no steps"),
        ("", "line 1: the proof has no steps"),
        ("have c: X _||_ Y by model", "no `model` line"),
        ("have c: X _||_ Y by", "needs a reason"),
        ("Homework 3\nhave c: X _||_ Y", "line 1: .* begins with #"),
        ("have c: P(X) = P(X) by bayes, algebra", "a step has one reason"),
        (HEADER + "have c: X _||_ Y by a, decomposition", "the rule comes first"),
        ("have c: P(X) =\n P(X)", "the = begins the next line"),
        ("model A, B -> C\nhave c: A _||_ C", "line 1: the comma beside A is ambiguous"),
        ("homework.proof", "pathlib.Path"),
        ("have X _||_ Y", "line 1: expected a label"),
        ("have c: X _||_ Y\n = P(X)", "not an equation"),
        ("= P(X)", "line 1: .* continues a step"),
        ("have c: P(X)\n  = P(X |)", "line 2: column 10"),
        ("model A -> B -> A\nhave c: A _||_ B", "line 1: the graph has a cycle"),
        ("model A -> Bee\nhave c: A _||_ Be", "line 2: unknown variable Be; did you mean Bee"),
        ('model "missing.bif"\nhave c: A _||_ B', "line 1: missing.bif: cannot read"),
        ("assume a: X _||_ Y by b\nhave c: X _||_ Y", "line 1: only a step"),
    ],
)
def test_bad_input_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        check_proof(text)


def first_step(**changes):
    return lambda data: data["steps"][0].update(changes)


@pytest.mark.parametrize(
    ("name", "forge"),
    [
        ("wrong_rule", lambda data: data.update(status="valid")),
        ("wrong_rule", lambda data: data["steps"][0].update(data["steps"][1], line=3)),
        ("chain", lambda data: data.update(text=data["text"].replace("Z -> Y", "Z <- Y"))),
        ("chain", lambda data: data.update(text=data["text"].replace("by model", "by b"))),
        ("chain", lambda data: data["steps"].pop()),
        ("chain", first_step(status="unjustified")),
        ("from_premises", lambda d: d.update(text=d["text"].replace("by b", "by a"))),
        ("intersection_positive", lambda d: d.update(text=d["text"].replace("positive", ""))),
        ("zero_trap", lambda data: data.update(text=data["text"] + "positive")),
    ],
)
def test_a_forged_report_is_rejected(name, forge):
    data = saved(check_proof(case(name)))
    forge(data)
    with pytest.raises(CertificateError):
        verify(data)


def test_a_report_that_ran_out_of_time_verifies():
    text = "assume a: X _||_ Y, Z\nhave b: X _||_ Y by weak_union a"
    text += "\nhave c: X _||_ Z by decomposition a"
    report = check_proof(text, timeout=0)
    assert [step.status for step in verify(report.to_dict()).steps] == ["unjustified", "unknown"]
