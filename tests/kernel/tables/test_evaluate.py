from fractions import Fraction
from itertools import combinations, product

import pytest
from kernel.building import (
    BINARY,
    TERNARY,
    ask,
    enumerated,
    outcomes,
    parse_claim,
    parse_expression,
    rejected,
    table,
)

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Independence, Parameter, negation
from indep.kernel.tables.elimination import Weights
from indep.kernel.tables.evaluate import compare_all, compare_at, compare_table, evaluate, holds
from indep.kernel.tables.joint import Joint

STATES = {"A": BINARY, "B": BINARY, "C": BINARY, "D": TERNARY}  # D is in no table
TABLES = {
    "positive": table("ABC", 1, 2, 3, 5, 7, 11, 13, 17),
    "parity": outcomes("ABC", "000 011 101 110"),
    "copies": outcomes("ABC", "000 111 111"),
    "context": table("ABC", 1, 1, 2, 0, 3, 0, 6, 1),
    "constant": outcomes("ABC", "000 100 100"),
}


@pytest.fixture(params=TABLES)
def joints(request):
    factors = [TABLES[request.param]]
    return Joint(STATES, factors, False, Budget()), enumerated(STATES, factors)


def test_independences_agree_with_the_definition(joints):
    joint, expected = joints
    for roles in product("xyz01-", "xy-", "xyz01-", "xz"):
        x, y, z = (
            tuple(n for n, r in zip(STATES, roles, strict=True) if r == role) for role in "xyz"
        )
        context = tuple((n, r) for n, r in zip(STATES, roles, strict=True) if r in BINARY)
        compared = compare_all(joint, Independence(x, y, z, context))
        holds = all(sides.left == sides.right for sides in compared)
        assert holds == expected.independent(x, y, z, context), roles


@pytest.mark.parametrize("text", ["A _||_ B | C", "C _||_ A | B=0", "A, C _||_ B", "A _||_ C, B"])
def test_the_two_values_are_conditional_probabilities(joints, text):
    (joint, expected), claim = joints, parse_claim(text)
    p = expected.probability
    cells = expected.cells(claim.x + claim.y + claim.z)
    single = [sides for at in cells for sides in compare_at(joint, claim, at)]
    for sides in (*single, *compare_all(joint, claim)):
        at = sides.cell | dict(claim.context)
        x, y, z = ({n: at[n] for n in part} for part in (claim.x, claim.y, claim.given))
        if p(y | z):
            scale = sides.margins[0] * sides.margins[1]
            assert Fraction(sides.left, scale) == p(x | y | z) / p(y | z)
            assert Fraction(sides.right, scale) == p(x | z) / p(z)
        else:
            assert sides.left == sides.right == 0


def test_a_cell_may_leave_out_part_of_a_side_but_not_of_the_condition():
    joint = Joint(STATES, [TABLES["parity"]], False, Budget())
    at = {"A": "0", "B": "0", "C": "0"}
    (sides,) = compare_at(joint, parse_claim("A, D _||_ B | C"), at)
    assert sides == (at, 2, 1, (1, 2))
    assert list(compare_at(joint, parse_claim("A _||_ B | C, D"), at)) == [sides]
    with rejected("leaves out a variable"):
        list(compare_at(joint, parse_claim("A _||_ B | C"), {"A": "0", "B": "0"}))


@pytest.mark.parametrize("text", ["A _||_ B", "P(A) = P(B)"])
def test_a_cell_has_known_states(text):
    joint = Joint(STATES, [TABLES["parity"]], False, Budget())
    with rejected("unknown state"):
        list(compare_at(joint, parse_claim(text), {"A": "0", "B": "2"}))


@pytest.mark.parametrize(
    "text",
    [
        "P(A, B=1 | C)",
        "P(A=0, A=1) + 2 P(A | A=1)",
        "P(A | B=0, B=1)",
        "1 - P(A | B) - P(C)",
        "P(B) P(A | B)",
        "P(C) P(A | B) P(A)",
        "P(A, B) / P(B) / P(C | A)",
        "0 / P(B)",
        "P(B) (P(A) / P(B))",
        "(P(C) - P(B)) P(A | B)",
        "sum_B P(A | B) P(B)",
        "sum_B P(A | B)",
        "P(A) sum_{A, D} P(A, C) P(A=1)",
    ],
)
def test_values_agree_with_the_definition(joints, text):
    (joint, expected), expression = joints, parse_expression(text)
    for at in expected.cells("ABC"):
        for pinned in ({}, at):
            assert evaluate(joint, expression, at, pinned) == expected.value(text, at)


@pytest.mark.parametrize("text", ["P(A | B) = P(A | C)", "sum_A P(A, B) = P(D)"])
def test_an_equation_is_compared_where_both_sides_are_defined(joints, text):
    joint, expected = joints
    compared = list(compare_all(joint, parse_claim(text)))
    assert sorted((c.left, c.right) for c in compared) == sorted(expected.sides(text))
    for sides in compared:
        assert list(compare_at(joint, parse_claim(text), sides.cell)) == [sides]


@pytest.mark.parametrize(
    ("text", "work"),
    [
        ("sum_{A, B, C, D} 1 = 1", 700),
        (" + ".join("1" * 50) + " = 50", 500),
        ("1e9999 = 1", 500),
        ("A _||_ B | C", 47),
    ],
)
def test_cells_and_operations_are_paid_for(text, work):
    joint = Joint(STATES, [TABLES["positive"]], False, Budget(work=work))
    with pytest.raises(LimitError):
        list(compare_all(joint, parse_claim(text)))


def test_weights_may_cancel_as_polynomials_do():
    weights = Weights(("A", "B"), {("0", "0"): 1, ("1", "1"): -1})
    compared = compare_table(weights, parse_claim("A _||_ B"), Budget())
    assert [(c.left, c.right) for c in compared] == [(0, 1), (0, -1), (0, -1), (0, 1)]


def test_variables_in_no_table_and_stated_events_enlarge_no_table():
    names = [f"v{n}" for n in range(30)]
    states = STATES | dict.fromkeys(names, BINARY)
    joint = Joint(states, [TABLES["parity"]], False, Budget(work=1000))
    assert len(list(compare_all(joint, Independence(("A", *names), ("B",))))) == 4
    event = parse_expression(f"P({'=0, '.join(names)}=0)")
    assert evaluate(joint, event, {}, {}) == Fraction(1, 2**30)


def test_a_cell_names_only_variables_of_the_claim():
    joint = Joint(STATES, [TABLES["parity"]], False, Budget())
    with rejected("unknown variable"):
        list(compare_at(joint, parse_claim("A _||_ B"), dict.fromkeys("ABC", "0")))
    with rejected("has no cells"):
        holds(joint, parse_claim("imap: A -> B"))


@pytest.mark.parametrize(("kind", "combine"), [("or", any), ("and", all)])
def test_connectives(joints, kind, combine):
    joint, expected = joints
    for parts in combinations(["A _||_ B", "not A _||_ C | B", "P(A | C) = P(A)"], 2):
        claim = ask({"kind": kind, "parts": list(parts)}).claim
        truth = combine(map(expected.holds, parts))
        assert (holds(joint, claim), holds(joint, negation(claim))) == (truth, not truth)


def joint_over(*factors):
    return Joint(STATES, factors, False, Budget())


@pytest.mark.parametrize(
    ("sign", "wanted"),
    [("<", "1"), ("<=", "12"), ("=", "2"), (">=", "23"), (">", "3"), ("!=", "13")],
)
def test_each_comparison(sign, wanted):
    true = (n for n in "123" if holds(joint_over(), parse_claim(f"{n} {sign} 2")))
    assert "".join(true) == wanted


@pytest.mark.parametrize(
    "claim",
    [
        "I(A; B) = 0",
        "I(A; B | C) = 1",
        "H(A, B) = 2",
        "H(A | B, C) = 0",
        "H(A | C) = 1",
        "I(A, B; C) = 1",
        "I(C; A, B) = 1",
    ],
)
def test_the_informations_of_a_parity(claim):
    assert holds(joint_over(TABLES["parity"]), parse_claim(claim))


def test_a_proportion_fails_where_just_one_side_is_zero():
    for claim in ("P(A) ∝ 1", "1 ∝_{A} P(A)", "P(A) ∝_{A} 1"):
        assert not holds(joint_over(table("A", 1, 0)), parse_claim(claim))


def test_a_symbol_has_the_value_that_is_given():
    joint = joint_over()
    with rejected("a symbol has no value"):
        evaluate(joint, Parameter("p"), {}, {})
    joint.parameters = {"p": Fraction(1, 3)}
    assert evaluate(joint, Parameter("p"), {}, {}) == Fraction(1, 3)
