import pytest
from kernel.building import COPY, FAIR, PREMISE, ask, bayes, judge, prove, rejected

from indep.kernel.core.question import Setting

FORK, HIDDEN = "Z -> X -> Y; Z -> Y", "Z [hidden]; Z -> X -> Y; Z -> Y"
ADJUSTED = "P(Y | do(X)) = sum_Z P(Y | X, Z) P(Z)"
NUMBERS = bayes(FAIR, COPY)


def truncation(*added):
    return {"kind": "truncation", "added": list(added)}


@pytest.mark.parametrize(
    "claim",
    [
        ADJUSTED,
        "P(Z | do(X)) = P(Z)",
        "P(Y | do(X), Z) = P(Y | X, Z)",
        "P(Y | do(X, Z)) + P(X) = P(X) + P(Y | do(X), Z)",
        "sum_Y P(Y | do(X)) = 1",
        "P(Y, Z | do(X)) = P(Z) (P(X, Y, Z) / P(X, Z))",
    ],
)
def test_an_identity_in_the_tables(claim):
    assert prove(claim, truncation(), model=FORK)


@pytest.mark.parametrize(
    ("claim", "complaint"),
    [
        ("P(Y | do(X)) = P(Y | X)", "differ"),
        ("P(Y | do(X)) = P(Y)", "differ"),
        ("P(Z | do(X)) = -P(Z)", "differ"),
        ("P(Z | do(X)) <= P(Z)", "no equation"),
    ],
)
def test_what_is_no_identity(claim, complaint):
    with rejected(complaint):
        prove(claim, truncation(), model=FORK)


def test_it_shows_the_value_of_the_left_side():
    claim, given = "P(Z | do(X)) = 1/2", "P(Z) = 1/2"
    algebra, value = judge(
        claim, "proved", truncation([0, 1]), None, given, model=FORK
    ).derivation.details
    assert value == algebra.value(ask(given).claim.left, {})


def test_a_premise_is_added_with_its_sign():
    claim, given = "P(Y | do(X), Z) = P(Y | Z)", "P(Y | X, Z) = P(Y | Z); X _||_ Y"
    assert prove(claim, truncation([0, 1]), given, model=FORK)
    for added, complaint in (([0, -1], "differ"), ([1, 1], "no equation"), ([2, 1], "no such")):
        with rejected(complaint):
            prove(claim, truncation(added), given, model=FORK)


@pytest.mark.parametrize(
    ("divisor", "setting", "sure"),
    [
        ("P(B)", {}, True),
        ("P(B | do(A))", {}, True),
        ("P(B | A) + 2 P(A)", {}, True),
        ("sum_A P(B | A) / P(A)", {}, True),
        ("P(B) - P(A)", {}, False),
        ("P(B) + P(B=0) f(B)", {}, False),
        ("P(B) + P(B=0 | B=1)", {}, False),
        ("P(U)", {}, False),
        ("P(B | U)", {}, False),
        ("P(U)", {"positive": True}, True),
        ("P(B)", {"model": NUMBERS}, False),
        ("P(B)", {"model": NUMBERS, "positive": True}, True),
    ],
)
def test_a_divisor_that_may_be_zero(divisor, setting, sure):
    """It stands neither beside a factor that may be zero, nor in a premise."""
    setting = {"model": "U [hidden]; U -> A -> B"} | setting
    quotient, headers = f"P(A | do(B)) / ({divisor})", ["function f(B)"]
    alone, beside = f"2 ({quotient} + 1)", f"P(A) ({quotient} + 1)"
    cases = {
        "may hide a division": (f"{beside} = {beside}", truncation(), headers),
        "may be undefined": (f"{alone} = 1", truncation([0, 1]), [*headers, f"{alone} = 1"]),
    }
    for complaint, case in cases.items():
        if sure:
            assert prove(*case, **setting)
        else:
            with rejected(complaint):
                prove(*case, **setting)
    if "B=1" not in divisor:
        assert prove(f"{alone} = {alone}", truncation(), headers, **setting)


def test_the_conditions_of_a_premise_are_possible():
    seen, done = "P(A) = P(A | B)", "P(A) = P(A | do(B))"
    assert prove(done, truncation([0, 1]), done, model=NUMBERS)
    assert prove(seen, truncation([0, 1]), seen, model="A -> B", causal=True)
    for claim, model in ((seen, NUMBERS), ("P(Y | do(X), Z) = P(Y)", HIDDEN)):
        with rejected("may be undefined"):
            prove(claim, truncation([0, 1]), claim, model=model, causal=True)


def left_by(positive, claim, given="", model=HIDDEN):
    proof = {"kind": "observational", "positive": positive, "proof": PREMISE}
    return (
        judge(claim, "proved", proof, None, given, model=model, causal=True)
        .derivation.parts[0]
        .goal
    )


def test_a_claim_with_no_do_keeps_the_premises_that_still_mean_something():
    claim, given = "X _||_ Y", "X _||_ Y; X _||_ Z; P(Y | do(X)) = P(Y)"
    whole, seen = left_by(False, claim, given), left_by(True, claim, given)
    assert whole.premises == ask(claim, given).premises[:2] and whole.model and not whole.positive
    assert seen == ask(claim, claim, positive=True) and not whole.setting.causal


def test_only_the_states_of_observed_variables_stay_declared():
    model = bayes("Z", "ZX", hidden="Z")
    setting = left_by(True, "P(X) = P(X)", "binary X, Z; function f(X)", model).setting
    assert setting == Setting("positive", None, {"X": ("0", "1")}, {"f": ("X",)})


@pytest.mark.parametrize(
    ("positive", "claim", "given", "model", "complaint"),
    [
        (False, "P(Y | do(X)) = P(Y | do(X))", "", FORK, "not about what is observed"),
        (True, "P(Z) = P(Z)", "", HIDDEN, "not about what is observed"),
        (True, "P(B) = P(B)", "", NUMBERS, "may have a zero"),
        (True, "P(X) = P(X)", "function f(Z)", HIDDEN, "of a hidden variable"),
    ],
)
def test_what_is_not_observational(positive, claim, given, model, complaint):
    with rejected(complaint):
        left_by(positive, claim, given, model)
    assert not positive or left_by(False, claim, given, model)
