import pytest
from kernel.building import PREMISE, atoms, bayes, prove, rejected


def substitute(claim, given, side=0, flipped=False, **setting):
    proof = {"kind": "substitution", "premise": 0, "side": side, "flipped": flipped}
    return prove(claim, proof | {"proof": PREMISE}, given, **setting)


def test_substitution_reaches_every_operand():
    pattern = "1 - P(C) (sum_A {0} P(D)) / {0}"
    old, new = pattern.format("P(A | B)"), pattern.format("P(A)")
    assert substitute(f"{old} = {new}", "P(A | B) = P(A)")
    assert substitute(f"{new} = {old}", "P(A) = P(A | B)", side=1, flipped=True)


def test_substitution_is_paid_for():
    claim = "1 + " * 20 + "1 = 21"
    with_rule = substitute(claim, f"P(A) = P(B); {claim}")
    assert with_rule > 2 * prove(claim, PREMISE, claim) + 200


@pytest.mark.parametrize("side", [-1, 2])
def test_an_equation_has_two_sides(side):
    with rejected("no such side"):
        substitute("P(A) = P(B)", "P(A) = P(B)", side)


def test_substitution_ignores_the_order_of_events():
    assert substitute("P(B, A | D, C) = 0.5", "P(A, B | C, D) = 0.5")
    assert substitute("P(D) + P(A) P(B) = P(D) + P(C)", "P(A) P(B) = P(C)")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("P(A) + P(C | B) = P(A | B) + P(C | B)", "P(A) = P(A | B)"),
        ("P(A) = P(A | B)", "P(A) = P(A | B)"),
        ("P(A) + P(C | B) = 1", "P(A) = P(A | B); P(A | B) + P(C | B) = 1"),
        ("P(D) P(A | B) = 1", "P(A | B) = P(C | B); P(D) P(C | B) = 1"),
    ],
)
def test_what_is_put_in_is_defined_where_the_claim_or_what_it_replaces_is(claim, given):
    assert substitute(claim, given)


@pytest.mark.parametrize(
    ("claim", "given", "complaint"),
    [
        ("A _||_ B", "P(A) = P(B)", "for equations"),
        ("P(A) = P(B)", "A _||_ B", "for equations"),
        ("P(A | B) = 0.5", "P(A, B) = 0.5", "not a premise"),
        ("P(A | B) = 0.5", "P(C | B) = 0.5", "not a premise"),
        ("P(A) = 1", "P(A) = P(A | B=1); P(A | B=1) = 1", "may be undefined"),
        ("sum_B P(A) = P(C | B)", "P(A) = P(A | B); sum_B P(A | B) = P(C | B)", "may be undefined"),
    ],
)
def test_invalid_substitutions(claim, given, complaint):
    with rejected(complaint):
        substitute(claim, given)


def test_positivity_makes_conditionals_defined():
    assert substitute("P(A) = 1", "P(A) = P(A | B=1); P(A | B=1) = 1", positive=True)


def subtract(claim, given, above="", below="", **setting):
    multiple = {"times": "2", "above": atoms(above), "below": atoms(below) if below else []}
    proof = {"kind": "multiple", "premise": 0, **multiple}
    merges = [["merge", 0, 1, []], ["merge", 2, 3, []]]
    inside = {"kind": "equation", "divisors": [], "moves": merges}
    return prove(claim, proof | {"proof": inside}, given, **setting)


def test_a_multiple_of_a_premise_is_subtracted_side_by_side():
    assert subtract("2 P(A) P(A | B) = 2 P(A) P(C)", "P(A | B) = P(C) + 0", "A", positive=True)
    assert subtract("2 P(A) / P(C) = 2 P(B) / P(C)", "P(A) = P(B)", below="C")
    assert subtract("2 P(A | C) = 2 P(B | D)", "P(A | C) = P(B | D)")


@pytest.mark.parametrize(
    ("claim", "given", "multiple", "complaint"),
    [
        ("A _||_ B", "P(A) = P(B)", {}, "for equations"),
        ("P(A) = P(B)", "A _||_ B", {}, "for equations"),
        ("3 P(A) = 2 P(B)", "P(A) = P(B)", {}, "do not cancel"),
        ("2 P(A) = 2 P(B)", "P(A) = P(B)", {"above": "C"}, "new events"),
        ("2 P(A) = 2 P(B)", "P(A) = P(B)", {"below": "A=7"}, "new events"),
        ("2 = 2 P(B | A)", "P(A) = P(A, B)", {"below": "A B"}, "may be undefined"),
        ("2 P(A) = 2", "P(A) P(B) / P(B) = 1", {}, "may be undefined"),
        ("2 = 2 P(A)", "1 = P(A) P(B) / P(B)", {}, "may be undefined"),
    ],
)
def test_invalid_multiples(claim, given, multiple, complaint):
    with rejected(complaint):
        subtract(claim, given, **multiple)


def test_a_multiple_is_of_a_premise():
    with rejected("no such premise"):
        subtract("2 P(A) = 2 P(B)", "")


def test_crossing_moves_the_divisors_that_hold_sums():
    crossing = {"kind": "crossing", "proof": PREMISE}
    claim = "P(A) / P(B) / (1 + P(C)) = P(D) / (sum_A P(A, B))"
    assert prove(claim, crossing, "P(A) (sum_A P(A, B)) / P(B) = P(D) (1 + P(C))")
    assert prove("P(A) P(B) / (1 + P(C)) = P(D)", crossing, "P(A) P(B) = P(D) (1 + P(C))")
    with rejected("not a premise"):
        prove(claim, crossing, "P(A) (1 + P(C)) / P(B) = P(D) (sum_A P(A, B))")
    with rejected("for equations"):
        prove("A _||_ B", crossing, "A _||_ B")


def test_an_independence_unfolds_to_its_equation():
    unfolding = {"kind": "unfolding", "proof": PREMISE}
    equation = "P(A, B | C, D=1) = P(A | C, D=1) P(B | C, D=1)"
    assert prove("A _||_ B | C, D=1", unfolding, equation)
    with rejected("not a premise"):
        prove("A _||_ B | C, D", unfolding, equation)
    with rejected("only an independence"):
        prove("not A _||_ B", unfolding, "P(A, B) = P(A) P(B)")


def ordering(blocks, proof=PREMISE):
    listed = [block.split("|") for block in blocks.split()]
    return {"kind": "ordering", "premise": 0, "blocks": listed, "proof": proof}


FACTORED = "P(A, B, C) = P(A) P(B | A) P(C | B)"


@pytest.mark.parametrize(
    ("claim", "premise", "blocks"),
    [
        ("A _||_ C | B", FACTORED, "A| B|A C|B"),
        ("A _||_ C | B", FACTORED, "BC| A|B"),
        ("A _||_ C | B", "P(A, B) P(B, C) / P(B) = P(A, B, C)", "A| B|A C|B"),
        ("A _||_ B | Z=1", "P(A | B, Z=1) = P(A | Z=1)", "A| B|"),
        (FACTORED, FACTORED, "A| B|A C|B"),
    ],
)
def test_a_factorization_gives_its_ordered_statements(claim, premise, blocks):
    assert prove(claim, ordering(blocks), premise)


@pytest.mark.parametrize(
    ("claim", "premise", "blocks", "complaint"),
    [
        ("A _||_ C", FACTORED, "A| B|A C|B", "not a premise"),
        ("A _||_ B", "P(A | B, Z=1) = P(A | Z=1)", "A| B|", "not a premise"),
        ("A, B _||_ C", FACTORED, "A| B|A C|", "not this factorization"),
        ("A _||_ B", "P(A, B) = P(A | B) P(B | A)", "A|B B|A", "not earlier"),
        ("A _||_ B", "P(A, B) P(C) = P(A) P(B) P(C)", "A| B|", "miss a variable"),
        ("A _||_ B", "P(A, B) = P(A) P(A) P(B)", "A| A| B|", "two blocks"),
        ("A _||_ B", "A _||_ B", "A| B|", "no equation"),
        ("A _||_ B", "2 P(A, B) = P(A) P(B)", "A| B|", "constant factor"),
    ],
)
def test_what_a_factorization_does_not_give(claim, premise, blocks, complaint):
    with rejected(complaint):
        prove(claim, ordering(blocks), premise)


def test_the_proof_inside_keeps_the_model():
    inside = {"kind": "factor", "left": "A", "kept": "AB"}
    assert prove("A _||_ B", ordering("A|", inside), "P(A) = P(A)", model=bayes("A", "B"))


def test_blocks_are_paid_for():
    assert prove("1 = 1", ordering("| " * 100), "1 = 1") > 5000


def summed(claim, premise, at=(), times="", over="", **setting):
    times = [[name, None] for name in times]
    proof = {"kind": "summed", "premise": 0, "at": at, "times": times, "over": over}
    return prove(claim, proof | {"proof": {"kind": "premise"}}, premise, **setting)


def test_a_premise_is_taken_at_states_weighted_and_summed():
    assert summed("P(A=0 | B) = P(A=0)", "P(A | B) = P(A)", [["A", ["A", "0"]]])
    assert summed("sum_B P(B) P(A | B) = sum_B P(B) P(A)", "P(A | B) = P(A)", (), "B", "B")
    assert summed("sum_B P(A | B) = sum_B P(A)", "P(A | B) = P(A)", over="B", positive=True)
    assert summed("sum_A P(A) = P(A=0)", "sum_A P(A) = P(A)", [["A", ["A", "0"]]])


@pytest.mark.parametrize(
    ("premise", "fields", "complaint"),
    [
        ("A _||_ B", {}, "for equations"),
        ("P(A) ∝ 1", {}, "for equations"),
        ("P(A) = P(B)", {"at": [["A", ["B", None]]]}, "variable is replaced"),
        ("P(A) = P(B)", {"at": [["A", ["A", "7"]]]}, "new events"),
        ("P(A) = P(B)", {"times": "C"}, "new events"),
        ("P(A | B) = P(A)", {"over": "B"}, "may be undefined"),
        ("P(A | B) = P(A)", {"times": "A"}, "may be undefined"),
        ("sum_B P(A | B) = 1", {"times": "B"}, "may be undefined"),
        ("function f(A); 1 / f(A) = 1", {"over": "A", "positive": True}, "may be undefined"),
        ("P(A) = P(B)", {"over": "AA"}, "repeats a variable"),
        ("P(A) = P(B)", {"over": "C"}, "over nothing"),
        ("sum_A P(A) P(A=a') = P(A=a')", {"at": [[["A", [1]], ["A", None]]]}, "would capture"),
    ],
)
def test_each_guard_of_a_sum(premise, fields, complaint):
    with rejected(complaint):
        summed("1 = 2", premise, **fields)


def in_order(claim, given, count, **fields):
    return prove(claim, {"kind": "order", "proofs": [{"kind": "premise"}] * count} | fields, given)


def test_two_inequalities_make_an_equation():
    assert in_order("P(A) = P(B)", "P(A) <= P(B); P(A) >= P(B)", 2)
    with rejected("not a premise"):
        in_order("P(A) = P(B)", "P(A) <= P(B)", 2)
    with rejected("needs one proof"):
        in_order("P(A) = P(B)", "P(A) <= P(B)", 1)
    for claim in ("P(A) != P(B)", "P(A) < P(B)", "A _||_ B"):
        with rejected("for = and !="):
            in_order(claim, "P(A) < P(B)", 1)


def test_a_strict_inequality_makes_a_difference():
    assert in_order("P(A) != P(B)", "P(A) < P(B)", 1, sign="<")
    with rejected("not a premise"):
        in_order("P(A) != P(B)", "P(A) <= P(B)", 1, sign="<")
    with rejected("for = and !="):
        in_order("P(A) = P(B)", "P(A) < P(B)", 1, sign="<")


def test_an_ordering_takes_no_primes():
    proof = {"kind": "ordering", "premise": 0, "blocks": [("A", ""), ("B", "")]}
    with rejected("has primes"):
        prove("A _||_ B", proof | {"proof": {"kind": "premise"}}, "P(A, B) = P(A) P(B=b')")


def test_beside_a_marginal_it_need_be_defined_only_where_that_is_not_zero():
    given = "P(A) = P(A | B); {} P(A | B) = 1"
    assert substitute("P(B) P(A) = 1", given.format("P(B)"))
    assert substitute("P(C) P(A) + P(D | B) = 1", "P(A) = P(A | B); P(C) P(A | B) + P(D | B) = 1")
    with rejected("may be undefined"):  # P(B | C) may be undefined, and masked by P(A) = 0
        substitute("P(B | C) P(A) = 1", given.format("P(B | C)"))
    with rejected("may be undefined"):  # what is replaced does not stay beside it
        substitute("P(C) P(B) = 1", "P(B) = P(A | B); P(C) P(A | B) = 1")


def test_a_function_is_taken_at_states_too():
    assert summed("f(A=0) = 1", "function f(A); f(A) = 1", [["A", ["A", "0"]]])


def test_a_sum_may_use_every_event_and_bind_every_state():
    assert summed("sum_A P(A) P(A) = sum_A P(A) f(A)", "function f(A); P(A) = f(A)", (), "A", "A")


def test_a_strict_inequality_makes_no_other():
    with rejected("for = and !="):
        in_order("P(A) > P(B)", "P(A) < P(B)", 1, sign="<")


def test_a_block_has_no_new_variable():
    with rejected("a new variable"):
        prove("A _||_ B", ordering("A| B| Z|"), "P(A, B) = P(A) P(B)")
