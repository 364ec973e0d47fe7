from fractions import Fraction

import pytest
from kernel.building import effect, judge, prove, rejected

COINS = {"": "none", "!": "fair", "~": "noisy"}
BOW, TOTAL = "U [hidden]; U -> X -> Y; U -> Y", "P(Y | do(X))"
FIRST, SECOND = "U! X0 Y01~", "U! X! Y~"


def circuit(text):
    """`Y01~` is a bit of Y: the parity of gates 0 and 1, and a noisy coin. `!` is a fair one."""
    return [
        [word[0], [int(n) for n in word if n.isdigit()], COINS[word.lstrip("UVWXYZ0123456789")]]
        for word in text.split()
    ]


def parities(first=FIRST, second=SECOND, hedge="XY", roots="Y"):
    first, second = (
        circuit(gates) if isinstance(gates, str) else gates for gates in (first, second)
    )
    return {"kind": "parities", "first": first, "second": second, "hedge": hedge, "roots": roots}


def answers(proof, text=BOW, query=TOTAL):
    return judge(effect(query), "refuted", proof, model=text).derivation.details


COLLIDER = "U [hidden]; U -> X -> W; U -> W; Y -> W"


@pytest.mark.parametrize(
    ("proof", "text", "query", "wanted"),
    [
        (parities(), BOW, TOTAL, "1/2 3/4"),
        (parities("U! X0 Y0~", "U! X0 Y1~"), BOW, TOTAL, "1/2 3/4"),
        (parities("U! X0 Y01~ Y~", "U! X! Y~ Y~"), BOW, TOTAL, "3/8 9/16"),
        (parities("U! X0 Y01~ Y!", "U! X! Y~ Y!"), BOW, TOTAL, "1/4 3/8"),
        (parities("U! U~ X0 Y021~", "U! U~ X! Y1~"), BOW, TOTAL, "1/2 5/8"),
        (parities("U! X0 Y0~ Z2~", "U! X0 Y1~ Z2~"), f"{BOW} -> Z", "P(Z | do(X))", "1/2 5/8"),
        (parities(hedge="WY"), f"{BOW}; W -> Y; W <-> Y", "P(Y | do(X), W)", "1/2 3/4"),
        (parities(), f"{BOW}; Z", "P(Y, Z | do(X))", "1/4 3/8"),
        (parities(), f"{BOW}; Z", "P(Y | do(X), Z)", "1/2 3/4"),
        (parities(f"{FIRST} Z2~", f"{SECOND} Z2~"), f"{BOW} -> Z", "P(Z | do(X))", "1/2 5/8"),
        (
            parities("U! X0 Y! W012~", "U! X! Y! W2~", "XW", "W"),
            COLLIDER,
            "P(Y | do(X), W)",
            "1/2 3/4",
        ),
    ],
)
def test_the_two_answers(proof, text, query, wanted):
    assert answers(proof, text, query) == tuple(map(Fraction, wanted.split()))


@pytest.mark.parametrize(
    ("proof", "complaint"),
    [
        (parities(second=FIRST), "the same answer"),
        (parities(second="U! X~ Y~"), "distributions differ"),
        (parities(second="U! X! Y1~"), "distributions differ"),
        (parities(second="U! Y! X~"), "distributions differ"),
        (parities(second="U~ X! Y0~"), "distributions differ"),
        (parities("U! X0 Y01", "U! X! Y"), "has a zero"),
        (parities("U! X0 Y0", "U! X! Y1"), "has a zero"),
        (parities("U~ X0 Y0", "U~ X0 Y1"), "has a zero"),
        (parities("U! X0 Z~"), "unknown variable"),
        (parities("U! X0 Y2~"), "no earlier gate"),
        (parities("U! Y02~ X0"), "no earlier gate"),
        (parities([*circuit("U! X0"), ["Y", [0, -1], "noisy"]]), "no earlier gate"),
        (parities("U! Y! X01~"), "not of a parent"),
    ],
)
def test_false_witnesses(proof, complaint):
    with rejected(complaint):
        answers(proof)


@pytest.mark.parametrize(
    ("more", "hedge", "roots"),
    [
        ("", "XY", "XY"),
        ("", "UXY", "Y"),
        ("", "XY", "X"),
        ("", "X", "Y"),
        ("; Z -> Y; Z <-> Y", "ZY", "Y"),
        ("; Z -> Y", "XZY", "Y"),
        ("; Z -> Y; Z <-> X", "XZY", "ZY"),
        ("; Z -> W -> Y; Z <-> Y", "XZY", "Y"),
    ],
)
def test_what_is_no_hedge(more, hedge, roots):
    with rejected("no hedge"):
        answers(parities(hedge=hedge, roots=roots), BOW + more)


def test_witnesses_prove_no_identification():
    with rejected("refute identification"):
        prove(effect(TOTAL), parities(), model=BOW)


def test_a_hedge_leads_from_what_is_set_or_seen_to_roots_that_reach_the_outcome():
    with rejected("no hedge"):
        answers(parities(hedge="VZ", roots="Z"), f"{BOW}; V -> Z -> X; V <-> Z", "P(Y | do(V, X))")
    with rejected("no hedge"):
        answers(parities(hedge="ZW", roots="W"), f"{BOW}; Z -> W; Z <-> W", "P(Y | do(X), W)")
