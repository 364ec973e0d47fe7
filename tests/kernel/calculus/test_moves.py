import pytest
from kernel.building import atoms, prove, rejected


def events(text):
    """Terms are numbered from the left side's first to the right side's last."""
    return [sorted(map(list, atom), key=str) for atom in atoms(text)]


def uses(listed):
    return [[premise, events(at), power] for premise, at, power in listed]


def merge(*used, place=0, into=1):
    return ["merge", place, into, uses(used)]


def refine(pieces, *used, place=0):
    """Pieces are written needs/top/up/down, with commas between them."""
    return ["refine", place, [events(piece) for piece in pieces.split(",")], uses(used)]


def sum_out(index, place=0):
    return ["sum", place, *events(index)[0]]


def expand(index, piece=0, place=0):
    return ["expand", place, piece, *events(index)[0]]


def check(claim, moves, given="", divisors=(), positive=False):
    proof = {"kind": "equation", "moves": moves, "divisors": divisors}
    return prove(claim, proof, given, positive=positive)


JOIN = refine("/A B#0/A B#0/")


@pytest.mark.parametrize(
    ("claim", "moves"),
    [
        ("0 = 0 * P(A)", []),
        ("P(A, B) = P(A) P(B | A)", [merge()]),
        ("P(A | B) = P(B | A) P(A) / P(B)", [merge(place=1, into=0)]),
        ("P(A) + 2 P(A) = 3 P(A)", [merge(), merge(place=1, into=2)]),
        ("P(A) / P(A) = 1", [merge()]),
        ("sum_B P(A, B | C) P(C) = P(A, C)", [sum_out("B#0"), merge()]),
        ("sum_{A, B} P(A, B) = 1", [sum_out("B#1"), sum_out("A#0"), merge()]),
        ("sum_B P(A | B) P(B) = P(A)", [JOIN, sum_out("B#0"), merge()]),
        ("P(A) = sum_B P(A | B) P(B)", [expand("B#-1"), merge()]),
        ("P(C) P(A) = sum_B P(C) P(A, B)", [expand("B#-1", piece=1), merge()]),
        ("P(A) = sum_{B, C} P(A, B, C)", [expand("C#-1"), expand("B#-2"), merge()]),
        ("sum_A P(A) P(A) = sum_A P(A) P(A)", [merge()]),
        ("P(A | B) P(B) = P(A, B)", [refine("B/A B/A B/B, /B/B/"), merge()]),
        ("P(A, B) = P(A, B)", [refine("B/A B/A B/B, /B/B/"), merge()]),
    ],
)
def test_the_laws_of_probability(claim, moves):
    assert check(claim, moves)


@pytest.mark.parametrize(
    ("claim", "moves", "complaint"),
    [
        ("A _||_ B", [], "not an equation"),
        ("P(A) = P(B)", [], "do not cancel"),
        ("P(A) = 2 P(A)", [merge()], "do not cancel"),
        ("P(A) + P(B) = P(A)", [merge(into=2)], "do not cancel"),
        ("P(A) = 0", [merge(into=0)], "with itself"),
        ("P(A) = 0", [merge(into=-1)], "no such term"),
        ("P(A) = P(A)", [["cancel", 0, 1, []]], "malformed"),
        ("P(A) = 0", [merge(place=-1, into=0)], "no such term"),
        ("P(A) = P(A)", [merge(place=2)], "no such term"),
        ("sum_A P(A) = 1", [["sum", 0, ["A", 0.0]]], "malformed"),
        ("sum_A P(A) = 1", [["sum", 0, ["A", False]]], "malformed"),
        ("sum_A P(A) = 1", [["sum", 0, ["A", 0], [1, 0]]], "malformed"),
        ("sum_A 1 = 1", [merge()], "sums differ"),
        ("sum_A 1 = sum_B 1", [merge()], "sums differ"),
        ("P(A, B) = P(A) P(B)", [merge()], "may be zero where"),
        ("P(A) P(B) = P(A, B)", [merge()], "may be zero where"),
        ("P(A) = P(A) P(C) / P(C | C)", [merge()], "do not make the products equal"),
        ("P(A) = P(A) P(C | A)", [merge()], "may be zero where"),
        ("P(A) P(A) = P(A)", [merge()], "do not make the products equal"),
        ("P(A) = 1", [sum_out("A")], "cannot be taken"),
        ("sum_A 1 = 1", [sum_out("A#0")], "cannot be taken"),
        ("sum_A P(A) P(A) = P(A)", [sum_out("A#0")], "cannot be taken"),
        ("sum_{A, B} P(A, B) P(A) = 1", [sum_out("A#0 B#1")], "malformed"),
        ("sum_B P(A | B) = P(A)", [sum_out("B#0")], "condition or a divisor"),
        ("sum_B 1 / P(B) = 1", [sum_out("B#0")], "condition or a divisor"),
        ("sum_B P(B) / P(B) = 1", [refine("/B#0//"), sum_out("B#0")], "condition or a divisor"),
        (
            "sum_B P(A | B) / (1 / P(B)) = P(A)",
            [refine("B#0/A B#0/A B#0/"), sum_out("B#0")],
            "condition or a divisor",
        ),
        ("sum_B (1 - P(C)) P(A | B) = 1", [sum_out("B#0")], "condition or a divisor"),
        ("sum_B (1 - P(C)) (1 / P(B)) = 1", [sum_out("B#0")], "condition or a divisor"),
        ("P(A) = 1", [expand("B")], "cannot be brought in"),
        ("P(A) = 1", [expand("B=1")], "cannot be brought in"),
        ("P(A) = 1", [expand("B#0")], "cannot be brought in"),
        ("P(A) = 1", [expand("B#-1 C#-2")], "malformed"),
        ("P(A) = 1", [expand("B#-1", piece=-1)], "no such piece"),
        ("P(A) = P(A)", [merge((0, "A/B/", "1"))], "no such premise"),
        ("1 / (1 + 1) = 0.5", [], "divisor has no moves"),
        ("P(A) P(C) = 1", [expand("B#-1"), expand("B#-1", piece=1)], "cannot be brought in"),
        ("1 / P(A) = 1", [expand("B#-1")], "cannot be brought in"),
        ("P(A) = 1", [refine("/A/A/, /B/B/B")], "misshapen or has new events"),
        ("P(A) P(B) = 1", [refine("B/A/A/, /B/B/")], "misshapen"),
        ("P(A) P(B) = 1", [refine("/A/B/, /B/A/")], "misshapen"),
        ("P(A) P(B) = 1", [refine("/A/A/B, /B/B/, /B/B/")], "misshapen"),
        ("P(A) P(B) = 1", [refine("/A/A/, /B/B/, /A B//")], "new product may be zero"),
        ("P(A) = 1", [refine("A/A/A/")], "may be zero where"),
        ("P(A) = 1", [refine("/A/A/, /A/A/")], "do not make the products equal"),
    ],
)
def test_moves_that_break_the_laws(claim, moves, complaint):
    with rejected(complaint):
        check(claim, moves)


def test_a_premise_is_used_to_the_stated_power():
    given = "A _||_ C; A _||_ B"
    assert check("P(A, B) = P(A) P(B)", [merge((1, "A/B/", "1"))], given)
    assert check("P(A) P(B) = P(A, B)", [merge((1, "A/B/", "-1/2"), (1, "A/B/", "-1/2"))], given)
    assert check("P(A) P(B) = P(A, B)", [refine("/A B/A B/", (1, "A/B/", "-1")), merge()], given)
    assert check("P(A, B) = P(A) P(B)", [refine("/A/A/, /B/B/", (1, "A/B/", "1")), merge()], given)
    for power in ("0", "-1", "2"):
        with rejected("do not make the products equal"):
            check("P(A, B) = P(A) P(B)", [merge((1, "A/B/", power))], given)
    with rejected("not the premise's"):
        check("P(A, B) = P(A) P(B)", [merge((0, "A/B/", "1"))], given)


def test_an_equation_as_a_premise():
    assert check("P(A=1 | B) = P(A=1)", [merge((0, "A=1", "1"))], "P(A, B) = P(A) P(B)")


def test_a_relation_of_power_zero_only_shows_events_possible():
    assert check("P(A) = P(A)", [merge((0, "A/B/", "0"))], "A _||_ B")


def test_a_relation_may_rest_on_events_that_another_shows_possible():
    moves = [merge((0, "A/B C/", "1"), (0, "A/B C/", "-1"), (1, "B/C/", "0"))]
    assert check("P(A) P(B) P(C) = P(A) P(B) P(C)", moves, "A _||_ B, C; B _||_ C")


def test_intersection_needs_positivity():
    given, moves = "A _||_ B | C; A _||_ C | B", [merge((0, "A/B/C", "1"), (1, "A/C/B", "-1"))]
    # False if B = C and A is a noisy copy, although the two sides are zero together.
    claim = "P(A | B) P(A, B) P(A, C) = P(A | C) P(A, B) P(A, C)"
    assert check(claim, moves, given, positive=True)
    with rejected("may be 0 = 0"):
        check(claim, moves, given)


def test_every_marginal_of_a_relation_must_be_possible():
    given, moves = "P(A) P(C=1) = P(A) P(A) P(C=1)", [merge((0, "", "1"))]
    assert check("P(A) = P(A) P(A)", moves, given, positive=True)
    with rejected("may be 0 = 0"):
        check("P(A) = P(A) P(A)", moves, given)


def test_divisors_have_their_own_moves_in_reading_order():
    claim = "P(A) / (sum_B P(A, B)) / (1 + 1) = 0.5"
    scripts = [[sum_out("B#0")], [merge()]]
    assert check(claim, [merge()], divisors=scripts)
    with rejected("not one product"):
        check(claim, [merge()], divisors=[[], []])


def test_moves_are_paid_for():
    assert check("P(A) = P(A)", [expand("B#-1"), sum_out("B#-1")] * 50 + [merge()]) > 1000
