"""Notation means what a book means by it, or is refused with the place, the cause and the fix."""

import json

import pytest

from indep import BayesNet, InputError, implies, verify
from indep.text.elaborate.declarations import Declarations
from indep.text.printing.printer import write_claim
from indep.text.reading import read_question

F = ["function f(X), g(X, Y)", "binary X"]
EVENTS = ["event A, B"]
CHAIN = ["model X_i -> X_{i+1} for i = 1..3"]


def read(premises, claim):
    return read_question([("", p) for p in premises], [("", claim)], Declarations())[1][0]


@pytest.mark.parametrize(
    ("premises", "text", "meaning"),
    [
        (["X_A _||_ X_B"], "p(x_A | x_B)", "P(X_A | X_B)"),
        (["X_t _||_ X_T"], "p(x_t | x_T')", "P(X_t | X_T=x_T')"),
        ([], r"P(\mathbf{X} | X_{1,2})", "P(X | X_1_2)"),
        ([], "P(A~|~B)~P(B)", "P(A | B) P(B)"),
        ([], r"P(A \mid \emptyset)", "P(A)"),
        ([], r"\underbrace{P(A) P(B)}_{\text{prior}} P(C)", "P(A) P(B) P(C)"),
        ([], "P(A) / P(B) * (P(C) / P(D))", "P(A) P(C) / P(B) / P(D)"),
        ([], "P(Y, X_4, ..., X_2)", "P(Y, X_4, X_3, X_2)"),
        ([], "P(X_5, X_1, ..., X_3)", "P(X_5, X_1, X_2, X_3)"),
        ([], "P(X_1=0, ..., X_3=0)", "P(X_1=0, X_2=0, X_3=0)"),
        ([], r"P(X_2 | X_1) \cdots P(X_4 | X_3)", "P(X_2 | X_1) P(X_3 | X_2) P(X_4 | X_3)"),
        ([], r"H(X_1 | Y) + \dots + H(X_3 | Y)", "H(X_1 | Y) + H(X_2 | Y) + H(X_3 | Y)"),
        ([], r"\sum_{x_1} \cdots \sum_{x_3} P(X_{1:3})", "sum_{X_1, X_2, X_3} P(X_1, X_2, X_3)"),
        (
            [],
            r"\prod_{i=1}^{3} P(X_i | X_{i-1}, ..., X_1)",
            "P(X_1) P(X_2 | X_1) P(X_3 | X_2, X_1)",
        ),
        (
            [],
            r"\prod_{i=1}^{3} P(X_i | X_1, X_2, ..., X_{i-1})",
            "P(X_1) P(X_2 | X_1) P(X_3 | X_1, X_2)",
        ),
        (CHAIN, r"P(X_2 | X_{1:4} \setminus X_2)", "P(X_2 | X_1, X_3, X_4)"),
        (EVENTS, "P(¬A | B^c)", "P(A=0 | B=0)"),
        (EVENTS, "P(A ∩ not B)", "P(A=1, B=0)"),
        (EVENTS, "P(A ∖ B)", "P(A=1, B=0)"),
        (EVENTS, "P(A ∪ B)", "P(A=0, B=1) + P(A=1)"),
        (EVENTS, r"P(\overline{A \cup B})", "P(A=0, B=0)"),
        (EVENTS, "E[A P(A)]", "0 P(A=1) P(A=0) + 1 P(A=1) P(A=1)"),
        (["states X: 3"], "P(X >= 1)", "P(X=1) + P(X=2)"),
        (["states X: 3"], "E[X^2]", "P(X=1) + 4 P(X=2)"),
        (["states X: 3"], "sum_x x p(x)", "0 P(X=0) + 1 P(X=1) + 2 P(X=2)"),
        (["binary X, Y"], "Cov(X, Y | Z)", "E[X Y | Z] - E[X | Z] E[Y | Z]"),
        (F, "p(x) E[f(X)]", "P(X) sum_X f(X) P(X)"),
        (F, "sum_x E[g(x, Y)]", "sum_X sum_Y g(X, Y) P(Y)"),
        (F, "E[X f(x')]", "0 f(x') P(X=0) + 1 f(x') P(X=1)"),
    ],
)
def test_an_expression_means(premises, text, meaning):
    actual, wanted = (read(premises, f"{side} >= 0") for side in (text, meaning))
    assert write_claim(actual) == write_claim(wanted)


def test_an_inner_expectation_binds_its_own_variable():
    assert implies(F, "E[X E[f(X)]] = E[X] E[f(X)]").status == "proved"
    assert implies(F, "E[X E[f(X)]] = E[X f(X)]").status == "refuted"


@pytest.mark.parametrize(
    ("premises", "text", "printed"),
    [
        (["p(a, b, c) = p(a) p(b) p(c)"], "a ⊥ b | c.", "a _||_ b | c"),
        (["binary C"], "A ⊥ B | C=1.", "A _||_ B | C=1"),
        (["model A -> C. -> B; C"], "A ⊥ B | C.", "A _||_ B | C."),
        (["C. ⊥ C"], "A ⊥ B | C.", "A _||_ B | C."),
        ([], r"(A \bigci B) \rightarrow (B \bot A). \tag 1", "not A _||_ B or B _||_ A"),
        ([], r"P(A) \stackrel{(a)}{=} P(B)", "P(A) = P(B)"),
        ([], "P(A=1) ≈ 4.0%", "P(A=1) >= 0.0395 and P(A=1) < 0.0405"),
    ],
)
def test_a_claim_means(premises, text, printed):
    assert write_claim(read(premises, text)) == printed


@pytest.mark.parametrize(
    ("premises", "text", "place", "cause", "fix"),
    [
        ([], r"P(A \midd B) = 1", r"\midd", "is not known", r"did you mean \mid?"),
        ([], r"p(\tilde x_1) = 1", r"\tilde", "is not known", "write x'"),
        (CHAIN, "X_i _||_ X_{i+2} for i = 1..3", "X_{i+2}", "at i = 3", "shorten the range"),
        ([], "P(X_{1:2n}) = P(Y)", "2n", "cannot be ordered", "give the size a number"),
        ([], "P(A, B) = f(A) P(B)", "f(A)", "f is not declared", "`function f`"),
        (F, "P(X) = g(Y)", "g(Y", "declared as g(X, Y)", "in that order"),
        ([], "P(Ab, AB) = p(ab)", "ab)", "could be a state of Ab, AB", "Ab=ab"),
        (["states Y: x, z"], "P(X, Y) = p(x, Y)", "x, Y", "name of a state", '"x" for a variable'),
        (["X _||_ Z"], "p(x) > 0 => p(x | Z) > 0", "=>", "free on both sides", "write X"),
        ([], "P(A | ~B) = 1", "~B", "a complement", "¬"),
        ([], "P(A) ~= 0.3", "~=", "`about`", "≈"),
        ([], "P(∅) = 0", "∅", "the impossible event", "write 0 or 1"),
        (EVENTS, "P(A ∪ ∅) = P(A)", "∅", "the impossible event", "write 0 or 1"),
        (["X _||_ Z"], "H(x | Y) <= H(Y)", "x |", "is one state", "write X"),
        ([], "sum_y P(X=y, Y=y) = 1", "y, Y", "summed as a state of Y", "sum over a range"),
        ([], r"\sum_{t=1}^{3} P(X_t | T) = 1", "T)", "at the state t, or free", "T=t"),
        ([], "P(X_{1,2}) = P(X_1, X_2)", "X_{1,2}", "or several", 'write "X_1_2"'),
        ([], "p(x_1 | x_{-i}) = 1", "x_{-i}", "or several", "list them"),
        ([], "P(X | V ∖ X) = 1", "V", "is one variable", "list what is left"),
        ([], "P(X_1, X_3, ..., X_7) = 1", "X_7", "steps of one", "write them out"),
        ([], "P(X_1) P(X_3) … P(X_7) = 1", "…", "steps of one", "write them out"),
        ([], "P(X_1) P(Y_1) … P(X_4) P(Y_4) = 1", "…", "only in their numbers", "use a range"),
        (["states X: 3"], "P(¬X) = 0", "X)", "each of its states", "X=2"),
        ([], "P(X > 1) = 0", "X >", "needs the states of X", "`states X: 3`"),
        (["states X: low, high"], "Var(X) = 1", "Var", "low of X is no number", "X: 0, 1, 2"),
        (F, "E[X f(x)] = 1", "E[", "x beside it is ambiguous", "write x'"),
        ([], "P(A) ≈ P(B)", "≈", "followed by a decimal", "rounds"),
    ],
)
def test_an_error_gives_the_place_the_cause_and_the_fix(premises, text, place, cause, fix):
    with pytest.raises(InputError) as raised:
        implies(premises, text)
    message, line, caret = str(raised.value).split("\n")
    assert line[caret.index("^") :].startswith(place)
    assert cause in message
    assert fix in message


@pytest.mark.parametrize(
    ("premises", "text", "message"),
    [
        (["binary X"], "P(X=2) = 0", "unknown state 2 of X; choose from 0, 1"),
        (["states X: low, high"], "P(X != hihg) = 0", "did you mean high"),
        (["binary X", "states X: 3"], "P(X) = 0", "already has the states 0, 1"),
        (["binary X, Y."], "X _||_ Y", "leave out the full stop"),
        ([], "P(X_1) … P(X_999999) = 1", "limit of 200,000"),
        ([], "P(X_{1:999999999}) = 1", "limit of 2,000,000"),
    ],
)
def test_an_error_names_what_is_allowed(premises, text, message):
    with pytest.raises(InputError, match=message):
        implies(premises, text)


def test_a_name_that_ends_in_a_dot_keeps_it():
    assert BayesNet("A -> GDP. -> B").check("A _||_ B | GDP.")


def test_a_file_of_format_1_keeps_its_reading_of_lower_case_names():
    """There x and y were variables of their own, so the premise said nothing about them."""
    premise, claim = "X _||_ Y", "P(x, y) = P(x) P(y)"
    cells = [[["0", "0"], "1/2"], [["1", "1"], "1/2"]]
    saved = {
        "format": 1,
        "status": "refuted",
        "claim": claim,
        "premises": [premise],
        "positive": False,
        "model": None,
        "certificate": {"kind": "counterexample", "cells": [{"x": "0", "y": "0"}]},
        "counterexample": {
            "states": {name: ["0", "1"] for name in "XYxy"},
            "factors": [{"scope": ["x", "y"], "rows": cells}],
            "parameters": {},
        },
        "notes": [],
    }
    old = verify(saved)
    assert (old.status, old.claim) == ("refuted", 'P("x", "y") = P("x") P("y")')
    assert verify(json.loads(json.dumps(old.to_dict()))).status == "refuted"
    assert implies(old.premises, old.claim).status == "refuted"
    assert implies([premise], claim).status == "proved"


def test_states_may_have_subscripts():
    verdict = implies(["states X: x_{1}, x_{2}"], "P(X=x_1) + P(X=x_2) = 1")
    assert (verdict.status, verdict.premises) == ("proved", ("states X: x_1, x_2",))


def test_a_further_state_may_be_written_with_the_variable_in_quotes():
    claim = """P(X) = P(X="X"') or P(Y) = P(X="X"')"""
    assert implies([], claim).claim == claim
    assert implies([], """sum_{"X"'} P("X"') = 1""").claim == "sum_{x'} P(X=x') = 1"
    for wrong in ("""P(X="Y"') = 1""", """"X"' _||_ Y""", """P("X"'=1) = 1"""):
        with pytest.raises(InputError, match="further state"):
            implies([], wrong)


def test_a_product_of_states_is_multiplied_out():
    assert implies(["binary X, Y"], "E[X Y] <= 1").claim == "P(X=1, Y=1) <= 1"


def test_a_last_number_in_brackets_is_no_factor():
    with pytest.raises(InputError, match="equation's number"):
        implies([], "2 P(A) = P(A) (2)")
    assert implies([], "P(A) (2) = 2 P(A)")
    assert implies([], "(0.5) (0.2) (10) = (0.25) (4)")
