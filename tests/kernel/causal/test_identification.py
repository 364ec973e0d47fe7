from random import Random

import pytest
from kernel.building import FAIR, NOISY, bayes, effect, graph, judge, prove, rejected
from oracle.interventions import World

from indep.kernel.causal.identification import MAX_ROUTE
from indep.kernel.core.errors import LimitError
from indep.kernel.core.schema import write
from indep.text.printing.printer import write_claim

FORK, FRONT_DOOR = "Z -> X -> Y; Z -> Y", "X -> Z -> Y; X <-> Y"
NAPKIN = "W -> Z -> X -> Y; W <-> X; W <-> Y"
TOTAL = "P(Y | do(X))"


def back_door(adjusted=""):
    return {"kind": "back_door", "adjusted": adjusted}


def districts(routes):
    """A slash stands between two routes, and a space between two parts of one."""
    return {"kind": "districts", "routes": [list(map(list, r.split())) for r in routes.split("/")]}


FORMULAS = [
    ("X -> Y", TOTAL, back_door(), "P(Y | X)"),
    ("Y -> X", TOTAL, back_door(), "P(Y)"),
    (FORK, TOTAL, back_door("Z"), "sum_Z P(Y | X, Z) P(Z)"),
    (FORK, "P(Y | do(X), Z)", back_door(), "P(Y | X, Z)"),
    (FORK, "P(Y | do(X, Z))", back_door(), "P(Y | X, Z)"),
    (f"W -> {FORK}", "P(Y=1 | do(X=0), W)", back_door("Z"), "sum_Z P(Y=1 | X=0, Z, W) P(Z | W)"),
    ("V -> X -> Y", "P(Y | do(V, X))", back_door(), "P(Y | X)"),
    (FORK, TOTAL, districts("Z/"), "sum_Z P(Y | X, Z) P(Z)"),
    (FORK, "P(Y | do(Z, X))", districts(""), "P(Y | Z, X)"),
    (FORK, "P(X, Y | do(Z))", districts("/"), "P(Y, X | Z)"),
    (FRONT_DOOR, TOTAL, districts("/Y"), "sum_Z P(Z | X) sum_X P(Y | X, Z) P(X)"),
    (FRONT_DOOR, "P(Y=1 | do(X=0))", districts("/Y"), "sum_Z P(Z | X=0) sum_X P(Y=1 | X, Z) P(X)"),
    (
        f"{NAPKIN}; Y -> V; Y <-> V",
        "P(V | do(X))",
        districts("XYV"),
        "(sum_Y sum_W P(X, V, Y | Z, W) P(W)) / (sum_W P(X | Z, W) P(W))",
    ),
    (NAPKIN, TOTAL, districts("XY"), "(sum_W P(X, Y | Z, W) P(W)) / (sum_W P(X | Z, W) P(W))"),
    (
        f"V -> T -> {NAPKIN}; V <-> Z; V <-> Y",
        TOTAL,
        districts("WZXY XY"),
        "(sum_W P(X | Z, W, T) P(W | T) (sum_V P(Y | X, Z, W, T, V) P(Z | W, V) P(V))"
        " / (sum_V P(Z | W, V) P(V))) / (sum_W P(X | Z, W, T) P(W | T))",
    ),
    ("X -> Z -> Y; X -> Y; Z <-> Y", "P(Y | do(X), Z)", districts(""), "P(Y | X, Z)"),
    (
        "X -> W; Y -> W",
        "P(Y | do(X), W)",
        districts("/"),
        "P(W | X, Y) P(Y) / (sum_Y P(W | X, Y) P(Y))",
    ),
    ("X -> W; X <-> W; Y", "P(Y | do(X), W)", districts(""), "P(Y)"),
    ("A -> C; D -> B; C <-> D", "P(A, C | do(D), B)", districts("/C"), "P(C, A)"),
    (
        "A -> D; A -> B; D -> C; E -> B",
        "P(A | do(D), C, B)",
        districts("//"),
        "P(A) (sum_E P(B | E, A) P(E)) / (sum_{A, E} P(B | E, A) P(E) P(A))",
    ),
    (
        "B -> C -> D; A -> D; A <-> C",
        "P(D | do(B, A))",
        districts("C/"),
        "sum_C P(D | A, C) P(C | B)",
    ),
    (
        "C -> D; C -> B -> A; C -> A; B <-> C",
        "P(D | do(B), A)",
        districts("C//"),
        "(sum_C P(A | B, C) P(D, C)) / (sum_C P(A | B, C) P(C))",
    ),
    (
        "A -> C -> B -> D; C <-> D",
        "P(B | do(C), A, D)",
        districts("/D"),
        "P(B | C) (sum_C P(D | C, B, A) P(C | A)) / (sum_B P(B | C) sum_C P(D | C, B, A) P(C | A))",
    ),
    (
        "A -> C -> B; A -> D -> B; A <-> B",
        "P(C | do(A), B)",
        districts("//B"),
        "P(C | A) (sum_D P(D | A) sum_A P(B | A, D, C) P(A))"
        " / (sum_{C, D} P(D | A) P(C | A) sum_A P(B | A, D, C) P(A))",
    ),
    (
        "E -> B -> D; E -> D; A -> C; A <-> B; B <-> C; C <-> E",
        "P(D, E | do(B), C)",
        districts("EAC//A"),
        "P(D | B, E) P(E) (sum_A P(C | A, E) P(A)) / (sum_{E, A} P(C, A, E) P(A) / P(A | E))",
    ),
]


@pytest.mark.parametrize(("text", "query", "proof", "formula"), FORMULAS)
def test_a_formula_has_the_value_of_its_effect(text, query, proof, formula):
    model, claim = graph(text), effect(query)
    shown = judge(claim, "proved", proof, model=model).derivation.details
    assert write_claim(shown) == formula
    equation = write({"left": claim.query, "right": shown})
    assert World.random(write(model), Random(0)).meets(equation, model.observed)


@pytest.mark.parametrize(
    ("text", "query", "proof", "complaint"),
    [
        (FORK, TOTAL, back_door(), "a back door is open"),
        ("X -> Y; X <-> Y", TOTAL, back_door(), "a back door is open"),
        ("X -> Y; X <-> Z; Z <-> Y", TOTAL, back_door("Z"), "a back door is open"),
        ("X -> Y; X <-> W; W <-> Y", "P(Y | do(X), W)", back_door(), "a back door is open"),
        ("X -> Z -> Y", TOTAL, back_door("Z"), "a descendant"),
        ("X -> Y -> W", "P(Y | do(X), W)", back_door(), "a descendant"),
        ("X -> W; Y -> W; X <-> W", "P(Y | do(X), W)", back_door(), "a descendant"),
        (f"{FORK}; Z [hidden]; W", TOTAL, back_door("WZ"), "not further observed"),
        *(
            (FORK, TOTAL, back_door(covariates), "not further")
            for covariates in ("Q", "X", "Y", "ZZ")
        ),
        (FORK, "P(Y | do(X), Z)", back_door("Z"), "not further observed"),
        (FRONT_DOOR, TOTAL, districts(""), "each district needs one route"),
        (FRONT_DOOR, TOTAL, districts("/"), "does not reach"),
        (FRONT_DOOR, TOTAL, districts("/X"), "out of turn"),
        (FRONT_DOOR, TOTAL, districts("/ZY"), "out of turn"),
        ("X -> Y; X <-> Y", TOTAL, districts("Y"), "out of turn"),
        (NAPKIN, TOTAL, districts("WXY"), "does not reach"),
    ],
)
def test_a_formula_that_does_not_follow(text, query, proof, complaint):
    with rejected(complaint):
        prove(effect(query), proof, model=text)


def test_the_limit_on_a_route():
    assert prove(effect(TOTAL), districts("/" + "Y " * MAX_ROUTE), model=FRONT_DOOR)
    with pytest.raises(LimitError, match="100 sums on the way"):
        prove(effect(TOTAL), districts("/" + "Y " * (MAX_ROUTE + 1)), model=FRONT_DOOR)


@pytest.mark.parametrize("proof", [back_door(), districts("")])
def test_an_equation_is_the_effect_and_its_formula(proof):
    plain = "P(B | do(A)) = P(B | A)"
    assert prove(plain, proof, model="A -> B") and prove(plain, proof, model=bayes(FAIR, "AB"))
    for claim, model, complaint in (
        ("P(B | do(A)) = P(B)", "A -> B", "not this formula"),
        ("P(B | A) = P(B | do(A))", "A -> B", "about no effect"),
        ("P(B | do(A)) < P(B | A)", "A -> B", "about no effect"),
        (plain, bayes(FAIR, NOISY), "may have a zero"),
        (plain, "A -> B; B [hidden]", "hidden one"),
        ("P(B=0 | do(A), B=1) = P(B=0 | A, B=1)", "A -> B", "repeats a variable"),
    ):
        with rejected(complaint):
            prove(claim, proof, model=model)
    with rejected("about no effect"):
        judge(effect("P(B | do(A))"), "refuted", proof, model="A -> B")
