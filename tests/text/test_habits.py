"""The habits of books, each read as its writer means it. The case files are model-labelled."""

import json
from pathlib import Path

import pytest
from support.command import run
from sympy import Rational

from indep import BayesNet, InputError, check_proof, closure, construct, grade, implies, verify

CASES = Path(__file__).parents[1] / "cases"
COLLIDER = ["model A -> C <- B; C -> D"]
CHAIN = ["model x_1 -> x_2 -> x_3"]


def cases(name):
    return json.loads((CASES / f"{name}.json").read_text("utf-8"))


@pytest.mark.parametrize("case", cases("habits"), ids=lambda case: case["id"])
def test_a_proof_in_the_habits_of_books(case):
    report = check_proof(case["proof"])
    assert report.status == case["expect"]
    assert next((s.line for s in report.steps if s.status != "proved"), None) == case["bad_line"]
    assert verify(json.loads(json.dumps(report.to_dict()))).status == case["expect"]


@pytest.mark.parametrize("case", cases("misreadings"), ids=lambda case: case["id"])
def test_what_was_misread(case):
    exec(case["python"], {})


@pytest.mark.parametrize("case", cases("textbook_lines"), ids=lambda case: case["claim"][:40])
def test_a_line_from_a_textbook(case):
    try:
        status = implies(case["premises"], case["claim"]).status
    except InputError:
        status = "refused"
    assert status == case["expect"]


@pytest.mark.parametrize(
    ("premises", "text", "meaning"),
    [
        ([], "P(A ∩ B) = P(A) P(B | A)", "P(A=1, B=1) = P(A=1) P(B=1 | A=1)"),
        ([], "P(E) = P(EF) + P(EF^c)", "P(E=1) = P(E=1, F=1) + P(E=1, F=0)"),
        ([], r"P(\bar A B) <= P(B)", "P(B=1, A=0) <= P(B=1)"),
        ([], "P(Ā) = 1 - P(A)", "P(A=0) = 1 - P(A=1)"),
        ([], "P(A ∩ Ω) = P(A)", "P(A=1) = P(A=1)"),
        ([], r"P(\bigcap_{i=1}^{2} A_i) <= P(A_1)", "P(A_1=1, A_2=1) <= P(A_1=1)"),
        ([], "A ⊆ B", "P(A=1, B=0) = 0"),
        ([], "A and B are disjoint", "P(A=1, B=1) = 0"),
        ([], "A ⊥ B^c", "P(A=1, B=0) = P(A=1) P(B=0)"),
        (["P(A) = 0.3"], "P(A) = P(B)", "P(A=1) = P(B=1)"),
        (["Rain ⊥ W"], "P(rain | W) = 0.3", "P(Rain=1 | W) = 0.3"),
        (["R ⊥ T"], "P(+r | -t) = P(r^1)", "P(R=1 | T=0) = P(R=1)"),
        ([], "P(T+ | D^-) + P(T⁻ | D^{-}) > 0", "P(T=1 | D=0) + P(T=0 | D=0) > 0"),
        (["binary R"], "P(r_1) + P(r_0) = 1", "P(R=1) + P(R=0) = 1"),
        (["states W: sun, rain"], "P(sun) > 0", "P(W=sun) > 0"),
        (["S ⊥ T"], "P(s = 1) > 0", "P(S=1) > 0"),
        (['"s" ⊥ S'], "P(s = 1) > 0", "P(s=1) > 0"),
        ([], r"p(x) = \sum_k p(x | C_k) p(C_k)", "P(x) = sum_C P(x | C) P(C)"),
        (["partition B_1, B_2"], r"\sum_i P(B_i) = 1", "P(B=1) + P(B=2) = 1"),
        ([], "X ⊥ YW | Z => X ⊥ Y | Z", "not X _||_ Y, W | Z or X _||_ Y | Z"),
        (CHAIN, r"p(x_2 | x_{-2}) \propto p(\mathbf{x})", "P(x_2 | x_1, x_3) ∝ P(x_1, x_2, x_3)"),
        (CHAIN, r"x_3 ⊥ x_{\setminus 3}", "x_3 _||_ x_1, x_2"),
        ([], "P(X_1 | X) > 0 and X_1 ⊥ X_2", 'P(X_1 | "X") > 0 and X_1 _||_ X_2'),
        ([], "P(X_1...X_3) > 0", "P(X_1, X_2, X_3) > 0"),
        ([], "p(x_1, y_1, ..., x_3, y_3) > 0", "P(x_1, x_2, x_3, y_1, y_2, y_3) > 0"),
        (["states X, Y: 1..2"], "P(X = Y) > 0", "P(X=1, Y=1) + P(X=2, Y=2) > 0"),
        (["states X: 1..6"], "P(X ∈ {1, 2}) > 0", "P(X=1) + P(X=2) > 0"),
        ([], "p_{Y|X}(y|x) p_X(x) = p_{XY}(x, y)", "P(Y | X) P(X) = P(X, Y)"),
        ([], r"q(x; \theta) = \sum_z q_\theta(x, z)", "P(x) = sum_z P(x, z)"),
        ([], r"P(A | b) = \alpha P(A, b)", "P(A | b) ∝ P(A, b)"),
        ([], r"\forall x, y: p(x | y) > 0", "P(x | y) > 0"),
        ([], r"P(A | B) = P(A) \quad \text{if } P(B) > 0", "P(A | B) = P(A)"),
        ([], r"A ⊥ B, \quad A ⊥ C \\ B ⊥ C", "A _||_ B and A _||_ C and B _||_ C"),
        (["m(b) := sum_a p(a, b)"], "m(b) = p(b)", "sum_a P(a, b) = P(b)"),
        (["let S = {A, B}"], "C ⊥ S ∖ A", "C _||_ B"),
        (["function f"], "P(A, B) ∝ f(A, B)", "P(A, B) ∝ f(A, B)"),
        (COLLIDER, r"D ⊥ NonDescendants(D) | \mathrm{Pa}_G(D)", "D _||_ A, B | C"),
        (COLLIDER, "D ⊥ NonDescendants(D)", "D _||_ A, C, B"),
        (COLLIDER, "an(C) ⊥ de(C) | ne(D)", "A, B _||_ D | C"),
        (COLLIDER, "D ⊥ A | pa_D", "D _||_ A | C"),
        (COLLIDER, "MB(A) = {B, C}", "A _||_ D | B, C"),
        (
            COLLIDER,
            r"P(X) = \prod_i P(X_i | pa(X_i))",
            "P(A, C, B, D) = P(A) P(C | A, B) P(B) P(D | C)",
        ),
        (
            [],
            r"\prod_{t=1}^{2} P(X_t) \prod_{t=1}^{2} P(Y_t) > 0",
            "P(X_1) P(X_2) P(Y_1) P(Y_2) > 0",
        ),
        ([], r"(X ⊥ Y) \in I(P)", "X _||_ Y"),
        ([], "X is not independent of Y given Z and W", "not X _||_ Y | Z, W"),
        ([], "X, Y and Z are independent", "X _||_ Y, Z and Y _||_ Z"),
        (["model A -> B", "model B -> C"], "C ⊥ nd(C) | pa(C)", "C _||_ A | B"),
        ([], "θ ⊥ X and \\theta ⊥ Y", "θ _||_ X and θ _||_ Y"),
        (["binary A"], "P(A=1) = 0.25.", "P(A=1) = 0.25"),
    ],
)
def test_a_habit_means(premises, text, meaning):
    assert implies(premises, text, timeout=0).claim == meaning


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("MB(A) = {B, C}", "proved"),
        ("MB(A) = {C}", "refuted"),
        ("MB(A) = {B, C, D}", "refuted"),
        ("Parents(C) = {A, B}", "proved"),
        ("Parents(C) = {A}", "refuted"),
        ("pa_A = ∅, ch_C = {D}", "proved"),
    ],
)
def test_a_claim_about_a_set_of_the_model(claim, status):
    assert implies(COLLIDER, claim).status == status


def test_a_false_claim_about_a_set_is_shown_as_asked_with_the_true_set():
    text = str(implies(COLLIDER, "pa(C) = {A}"))
    assert text.startswith("refuted: pa(C) = {A}\n")
    assert text.endswith("In the model's graph, pa(C) = {A, B}.") and "2 = " not in text


def test_each_link_of_a_proportion_is_judged_where_the_first_side_is_defined():
    net = BayesNet("a -> b -> c -> d")
    assert net.check("p(b | a, c, d) ∝ p(a, b, c, d) ∝ p(b | a) p(c | b)")
    assert not net.check("p(b | a, c, d) ∝ p(a, b, c, d) ∝ p(b | a)")


def test_the_lines_of_one_text_are_premises_of_their_own():
    verdict = implies("binary A, B\nP(A=1) = 0.5\nA ⊥ B\nP(B=1) = 0.2", "P(A=1, B=1) = 0.1")
    assert (verdict.status, len(verdict.premises)) == ("proved", 5)
    assert construct("A ⊥ B", "A ⊥ C\nB ⊥ C").verdict.claim == "A _||_ C or B _||_ C"


def test_every_verb_reads_events():
    rows = {"D=0": ["0.95", "0.05"], "D=1": ["0.1", "0.9"]}
    net = BayesNet("D -> T").with_cpts({"D": ["0.99", "0.01"], "T": rows})
    assert net.prob("P(D ∩ T)") == Rational(9, 1000)
    assert net.check("P(T | D) = 0.9")
    assert construct(["P(A ∩ B) = 0.3", "P(A) = 0.2"]).status == "impossible"
    assert run("implies", "P(D)=0.01", "P(T|D)=0.9", "--then", "P(T)=0.9").exit_code == 1
    exercise = "assume a: P(A ∩ B) = P(A) P(B)\ngoal P(A, B) = P(B) P(A)"
    assert grade(exercise, "P(A, B) = P(B) P(A)  by a").accepted


def test_a_name_has_one_form_however_its_accent_is_encoded():
    composed, apart = "Caf\u00e9", "Cafe\u0301"
    assert BayesNet(f"{apart} -> B; {composed} -> C").variables == (apart, "B", "C")
    assert BayesNet([(composed, "B")]).check(f'"{apart}" _||_ B').status == "refuted"
    net = BayesNet(f"{apart} -> B; C")
    assert net.separated(composed, "C")
    rows = {f"{composed}=0": [1, 0], f"{composed}=1": [0, 1]}
    assert net.with_cpts({composed: ["1/4", "3/4"], "B": rows}).prob("P(B=0)") == Rational(1, 4)
    assert implies([f"{composed} _||_ B"], f"B _||_ {apart}")


def test_a_statement_of_a_closure_is_read_alone():
    assert "C _||_ AB" in closure(["AB _||_ C", "A _||_ D"])


@pytest.mark.parametrize(
    ("claim", "fix"),
    [("P(D | T) = 0.154", "P(D=1 | T=1) ≈ 0.154"), ("P(T) = 0.0585 and 2/13 = 0.15", "≈ 0.15")],
)
def test_a_claim_that_fails_only_by_rounding_says_so_first(claim, fix):
    test = ["P(D) = 0.01", "P(T | D) = 0.9", "P(T | ¬D) = 0.05"]
    text = " ".join(str(implies(test, claim)).split())
    remark = text.partition("= 0.05 ")[2]
    assert remark.startswith("It fails only by rounding") and fix in remark
    assert implies(test, "≈".join(claim.rsplit("=", 1)))
    assert "rounding" not in str(implies(test, claim.replace("0.15", "0.16")))
