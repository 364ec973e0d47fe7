"""No answer reaches a false goal, whatever the policy on steps lets through."""

import json
from itertools import product
from pathlib import Path
from random import Random

import pytest
from oracle import definitions
from support import questions

from indep import CertificateError, check_proof, grade, verify
from indep.checker.proof_state import ProofState
from indep.proofs import examiner, stepping

RELEASED = json.loads((Path(__file__).parents[1] / "fixtures" / "grades.json").read_text("utf-8"))
ZERO = "(P(X|Y) - P(X,Y)/P(Y))"
NAMES = "XYZ"
FALSE = {
    "a divisor that is always zero": (
        "goal P(X | Y) = P(Y | X)",
        f"P(X|Y) {ZERO} = P(Y|X) {ZERO}\nP(X|Y) {ZERO} / {ZERO} = P(Y|X)",
    ),
    "a divisor that may be zero": (
        "assume a: P(X) P(Y=0) = P(Z) P(Y=0)\ngoal P(X) = P(Z)",
        "P(X) P(Y=0) / P(Y=0) = P(Z)",
    ),
    "a state that need not exist": ("positive\ngoal P(X=0) < 1", "P(X=0) + 0 P(X=1) < 1"),
}


def saved(report):
    return json.loads(json.dumps(report.to_dict()))


@pytest.mark.parametrize("trick", FALSE)
def test_a_false_goal_is_not_accepted(trick):
    graded = grade(*FALSE[trick])
    assert not graded.accepted and "goal" in graded.why
    assert verify(saved(graded)).status == graded.status
    with pytest.raises(CertificateError):
        verify(saved(graded) | {"status": "valid", "accepted": True})


def test_a_false_goal_is_rejected_and_the_student_is_told_what_to_hand_in():
    graded = grade(*FALSE["a divisor that is always zero"])
    assert graded.status == "invalid" and "`counterexample`" in graded.why


def test_a_goal_is_not_called_false_for_want_of_a_value_in_an_assumption():
    graded = grade("event A, B\nassume a: P(A | B) = 1/2\ngoal P(A) > 0", "P(A) > 0")
    assert "is false" not in graded.why and not graded.accepted
    text = "P(A) + P(A | B) / (P(A) - P(A)) > 0\nP(A) > 0"
    assert "is false" not in grade(graded.to_dict()["exercise"], text).why


def test_zero_over_zero_does_not_earn_a_true_goal_either():
    right = "(P(Y|X) P(X) / P(Y))"
    text = f"P(X|Y) {ZERO} = {right} {ZERO}\nP(X|Y) {ZERO} / {ZERO} = {right}"
    graded = grade(f"goal P(X | Y) = {right}\nallow definition, algebra", text)
    assert not graded.accepted


@pytest.mark.parametrize("title", RELEASED["false"])
def test_a_released_grade_that_accepted_a_false_goal_is_refused(title):
    assert RELEASED["false"][title]["accepted"]
    with pytest.raises(CertificateError):
        verify(RELEASED["false"][title])


@pytest.mark.parametrize("title", RELEASED["honest"])
def test_a_rearranged_goal_is_accepted_now_and_as_it_was_released(title):
    data = RELEASED["honest"][title]
    opened, again = verify(data), grade(data["exercise"], data["text"])
    assert opened.accepted and verify(saved(opened)).accepted
    assert again.accepted and verify(saved(again)).accepted


@pytest.mark.parametrize(
    "forged", [{"uses": [99]}, {"certificate": {"kind": "premise"}}, {"status": "refuted"}]
)
def test_a_forged_conclusion_is_refused(forged):
    data = RELEASED["honest"]["uncancelled"]
    data = saved(grade(data["exercise"], data["text"]))
    with pytest.raises(CertificateError):
        verify(data | {"conclusion": data["conclusion"] | forged})


def distributions(rng):
    cells = list(product("01", repeat=len(NAMES)))
    for _ in range(12):
        weights = {cell: rng.choice((0, 0, 1, 2, 5)) for cell in cells} | {rng.choice(cells): 1}
        yield definitions.Joint(dict.fromkeys(NAMES, "01"), weights)


def chance(rng):
    names = rng.sample(NAMES, rng.randint(1, 3))
    cut = rng.randint(1, len(names))
    return questions.probability(names[:cut], names[cut:])


def false_goal(rng, joints):
    while True:
        left, right = chance(rng), chance(rng)
        if not all(joint.holds(f"{left} = {right}") for joint in joints):
            return left, right


def cheat(rng, left, right):
    a, b = rng.sample(NAMES, 2)
    zero = rng.choice(
        (
            f"(P({a}|{b}) - P({a},{b})/P({b}))",
            f"(P({a},{b}) - P({a}|{b}) P({b}))",
            f"(P({a}) - sum_{b} P({a},{b}))",
        )
    )
    first = f"{left} {zero} = {right} {zero}"
    return rng.choice(
        (
            [first, f"{left} {zero} / {zero} = {right}"],
            [first, f"{right} = {left} {zero} / {zero}"],
            [first, f"{left} {zero} / {zero} = {right} {zero} / {zero}", f"{left} = {right}"],
            [f"{left} = {left} {zero} / {zero} = {right} {zero} / {zero} = {right}"],
            [first],
        )
    )


@pytest.mark.parametrize("lax", [False, True], ids=["the real policy", "any policy"])
def test_no_random_false_goal_is_accepted(lax, monkeypatch):
    if lax:
        monkeypatch.setattr(examiner, "remarks_on_divisors", lambda *_: ())
        monkeypatch.setattr(ProofState, "needs_reason", lambda *_: False)
        monkeypatch.setattr(ProofState, "reaches_goal", lambda *_: True)
    monkeypatch.setattr(examiner, "repairs", lambda *_: [])  # only hints depend on these two
    monkeypatch.setattr(stepping, "_WORK", 20_000)
    rng, every_step_proved = Random(1), 0
    joints = list(distributions(rng))
    for _ in range(16):
        left, right = false_goal(rng, joints)
        graded = grade(f"goal {left} = {right}", "\n".join(cheat(rng, left, right)))
        assert not graded.accepted and not verify(saved(graded)).accepted
        every_step_proved += all(step.status == "proved" for step in graded.steps)
    assert every_step_proved >= 2  # there the test of the goal was all that stood in the way


def test_no_proof_file_passes_through_what_is_undefined_to_a_false_claim(monkeypatch):
    monkeypatch.setattr(examiner, "repairs", lambda *_: [])
    rng, compared = Random(2), 0
    joints = list(distributions(rng))
    for _ in range(15):
        left, right = false_goal(rng, joints)
        lines = [*cheat(rng, left, right), f"{left} = {right}"]
        report = check_proof("\n".join(f"have s{n}: {line}" for n, line in enumerate(lines)))
        assert report.status == "invalid" and report.steps[-1].status == "refuted"
        for step, joint in product(report.steps, joints):
            if step.status == "proved":
                assert joint.holds(step.claim), step.claim
                compared += any(True for _ in joint.sides(step.claim))
    assert compared > 50
