import pytest
from kernel.building import prove, rejected

from indep.kernel.core.errors import CertificateError

PREMISES = "A _||_ B; A _||_ B | C; C _||_ D | A; C _||_ D | B"
# A string stands for a list of one-letter names here; a is the copy of A.
PROOF = {
    "kind": "copy",
    "copy": {"A": "a"},
    "over": "CD",
    "equal": [],
    "finite": [("A", "B", ""), ("A", "B", "C")],
    "premises": [("1", ("C", "D", "A")), ("1", ("C", "D", "B"))],
    "independent": [("1", ["AB"])],
    "averaged": [("1", ("A", "B", "")), ("-1", ("A", "B", "C"))],
    "factored": [],
    "monotone": [("1", ("AB", "C"))],
    "terms": [("1", ("C", "D", "Ba")), ("1", ("A", "a", "BCD")), ("1", ("B", "a", "D"))],
}


def check(given=PREMISES, claim="C _||_ D", positive=False, **changes):
    prove(claim, PROOF | changes, given, positive=positive)


def test_a_conditional_ingleton_inequality():
    check()
    check(positive=True, finite=[])


@pytest.mark.parametrize("key", ["premises", "independent", "averaged", "monotone", "terms"])
def test_every_row_is_needed(key):
    for dropped in PROOF[key]:
        with pytest.raises(CertificateError, match="do not cancel"):
            check(**{key: [row for row in PROOF[key] if row != dropped]})


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"claim": "A _||_ D"}, "do not cancel"),
        ({"copy": {"A": "B"}}, "new name"),
        ({"copy": {"A": "a", "B": "a"}}, "new name"),
        ({"copy": {"A": "a", "a": "b"}}, "new name"),
        ({"over": "CDa"}, "new name"),
        ({"given": PREMISES + "; a _||_ A"}, "new name"),
        ({"over": "ACD"}, "over itself"),
        ({"finite": []}, "a divergence may be infinite"),
        ({"finite": [("C", "D", "B"), ("A", "B", "D")]}, "not a premise"),
        ({"over": "D"}, "factor's divergence may be infinite"),
        ({"equal": [("B", "A", "")]}, "may lack an independence"),
        ({"equal": [("A", "B", "")]}, "not a premise"),
        ({"copy": {"A": "a", "B": "b"}, "over": "", "equal": [("A", "B", "")]}, "may lack"),
        ({"copy": {"A": "a", "C": "c"}, "over": "D", "equal": [("A", "B", "C")]}, "may lack"),
        ({"over": "", "equal": [("A", "B", "C")]}, "may differ on a factor"),
        ({"independent": [("1", ["Ba"])]}, "not independent of itself"),
        ({"averaged": [("1", ("A", "D", ""))]}, "not a premise"),
        ({"monotone": [("-1", ("AB", "C"))]}, "negative weight"),
        ({"monotone": [("1", ("aB", "C"))]}, "over a copy"),
        ({"monotone": [("1", ("ABC", "D"))]}, "may be infinite"),
        ({"factored": [("1", [("A", "B", "C")])]}, "needs positivity"),
        ({"factored": [("1", [("A", "B", "C"), ("A", "B", "")])], "positive": True}, "differ in"),
        ({"factored": [("1", [("A", "B", "C")])], "over": "D", "positive": True}, "may differ"),
        ({"factored": [("1", [])], "positive": True}, "needs premises"),
        ({"factored": [("1", [("A", "B", "D")])], "positive": True}, "not a premise"),
    ],
)
def test_each_guard(changes, complaint):

    with pytest.raises(CertificateError, match=complaint):
        check(**changes)


ROWS = ["equal", "finite", "premises", "independent", "averaged", "factored", "monotone", "terms"]
NOTHING, ABC = "{} _||_ {}", ("A", "B", "C")
TWO_COPIES = {"A": "a", "E": "e"}


def alone(claim, given="", positive=False, **rows):
    """Each kind of row by itself. A is copied over C as a, unless a test says otherwise."""
    proof = {"kind": "copy", "copy": {"A": "a"}, "over": "C"} | dict.fromkeys(ROWS, ()) | rows
    return prove(claim, proof, given, positive=positive)


def test_the_copy_stands_for_the_original_only_where_the_laws_are_equal():
    rows = {"independent": [("1", ["B"])]}
    assert alone("A _||_ B | C", "A _||_ B | C", equal=[ABC], **rows)
    with rejected("do not cancel"):
        alone("A _||_ B | C", **rows)


def test_the_copy_does_not_stand_for_an_original_beside_it():
    with rejected("do not cancel"):
        alone("A _||_ B | C", independent=[("1", ["A"])], terms=[("1", ("A", "A", "BC"))])


def test_an_independence_given_less_than_the_copy_was_drawn_from():
    assert alone(NOTHING, "A _||_ B | C; D _||_ B | C", over="CD", equal=[ABC])
    with rejected("not a premise"):
        alone(NOTHING, "A _||_ B | C", over="CD", equal=[ABC])


@pytest.mark.parametrize(
    ("given", "rows", "complaint"),
    [
        ("A, B _||_ D | C", {"equal": [("AB", "D", "C")]}, "may lack"),
        ("A _||_ B | C, E", {"equal": [("A", "B", "CE")], "copy": TWO_COPIES}, "may differ"),
        ("C _||_ B | A", {"finite": [("C", "B", "A")]}, "may be infinite"),
    ],
)
def test_both_sides_of_a_premise_are_examined(given, rows, complaint):
    with rejected(complaint):
        alone(NOTHING, given, **rows)


def test_part_of_what_is_copied_may_be_a_side():
    assert alone(NOTHING, "A _||_ B | C", copy=TWO_COPIES, equal=[ABC])


def test_an_identity_may_have_a_negative_weight():
    assert alone(NOTHING, independent=[("1", ["B"]), ("-1", ["B"])])


@pytest.mark.parametrize(("weight", "rest"), [("1", "0"), ("-1", "2")])
def test_a_factorization_and_an_average_add_up_to_the_premise(weight, rest):
    rows = {"averaged": [(weight, ABC)], "premises": [(rest, ABC)], "positive": True}
    assert alone("A _||_ B | C", "A _||_ B | C", factored=[(weight, [ABC])], **rows)
    with rejected("do not cancel"):
        alone("A _||_ B | C", "A _||_ B | C", factored=[("3", [ABC])], **rows)


def test_long_lists_of_premises_are_paid_for():
    assert alone(NOTHING, "A _||_ B | C", equal=[ABC] * 50) > 1000
    assert alone(NOTHING, "A _||_ B | C", True, factored=[("0", [ABC] * 50)]) > 400


def test_a_copy_is_not_a_variable_whose_states_are_counted():
    with rejected("new name"):
        prove("C _||_ D", PROOF | {"given": [("0", "a")]}, PREMISES + "; binary a")


# I(A; a | C) = I(A; D | C) + I(A; a | C, D) - I(A; D | C, a)
TWINS = {"over": "CD", "twins": ["C"], "independent": [("1", ["A"])]}
TWINS |= {"premises": [("1", ("A", "D", "C"))], "terms": [("1", ("A", "D", "Ca"))]}


def test_a_copy_that_is_independent_of_its_original_was_drawn_from_nothing_more():
    assert alone("D _||_ A | C", "A _||_ D | C", **TWINS)


@pytest.mark.parametrize(
    ("claim", "changes", "complaint"),
    [
        ("A _||_ D | C", {"twins": None}, "do not cancel"),
        ("A _||_ C, D", {"twins": []}, "do not cancel"),
        ("A _||_ D | B, C", {"twins": ["B", "C"]}, "given more than the copy"),
        ("A _||_ D", {}, "another statement"),
        ("A _||_ B, D | C", {}, "another statement"),
        ("A, B _||_ D | C", {}, "another statement"),
        ("I(A; D) <= 0", {}, "another statement"),
    ],
)
def test_twins_give_just_their_own_statement(claim, changes, complaint):
    with rejected(complaint):
        alone(claim, "A _||_ D | C", **TWINS | changes)


def test_twins_that_share_little_are_not_independent():
    proof = PROOF | dict.fromkeys(ROWS, ()) | TWINS | {"premises": [], "given": [("1", 0)]}
    assert prove("A _||_ D | C", proof, ["I(A; D | C) <= 0"])
    with rejected("constants"):
        prove("A _||_ D | C", proof, ["I(A; D | C) <= 1"])
