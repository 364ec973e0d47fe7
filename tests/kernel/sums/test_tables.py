import pytest
from kernel.building import CHAIN, COIN, PATH, PREMISE, ask, bayes, prove, rejected

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Equation, Parameter
from indep.kernel.sums.normal_form import TableEntry
from indep.kernel.sums.tables import Factored

FUNCTIONS = "function f(A, B); function g(B, C); function h(A); constant K"
GIBBS = "P(A, B, C) = f(A, B) g(B, C) / K"


def by_premise(claim, premise=GIBBS, **setting):
    return prove(claim, {"kind": "tables", "premise": 0}, f"{FUNCTIONS}; {premise}", **setting)


def by_blocks(claim, *blocks, given="", **setting):
    proof = {"kind": "tables", "blocks": blocks, "proofs": [PREMISE] * len(blocks)}
    return prove(claim, proof, f"{FUNCTIONS};{given}", **setting)


@pytest.mark.parametrize(
    ("claim", "premise"),
    [
        ("K = sum_{A, B, C} f(A, B) g(B, C)", GIBBS),
        ("P(A | B, C) = f(A, B) / (sum_A f(A, B))", GIBBS),
        ("P(A | B, C) ∝ f(A, B)", GIBBS),
        ("P(a, b, c) P(a', b, c') = P(a, b, c') P(a', b, c)", GIBBS),
        ("P(A=0, A=1) = 0", GIBBS),
        ("P(A) ∝ K P(A)", GIBBS),
        ("P(A, B) ∝_{A} P(A | B)", GIBBS),
        ("P(A, B) / P(B) ∝_{A} P(A, B, C) / P(C | A, B) / P(B)", GIBBS),
        ("1 / K = 1 / (sum_{A, B, C} f(A, B) g(B, C))", GIBBS),
        ("K K = (sum_{A, B, C} f(A, B) g(B, C)) K", GIBBS),
        ("sum_A h(A) = 1/2", "2 h(A) = P(A)"),
        ("sum_A h(A) = K K", "P(A) = h(A) / K / K"),
        ("sum_A 1 = 3", "P(A) = 1/3"),
        ("P(A | B) = P(A)", "P(A | B) ∝ h(A)"),
        ("P(A | B) = P(A)", "P(A, B) = P(A) P(B)"),
    ],
)
def test_what_follows_from_a_product(claim, premise):
    assert by_premise(claim, premise)


@pytest.mark.parametrize(
    ("claim", "premise", "complaint"),
    [
        ("A _||_ C | B", GIBBS, "no equation"),
        ("P(A | C) = P(A)", GIBBS, "differ in the tables"),
        ("sum_A h(A) = 1", "P(A) ∝ h(A)", "differ in the tables"),
        ("P(A, B) = f(A, B)", "P(A | B) = f(A, B)", "differ in the tables"),
        ("P(B) = P(B=b')", "P(A | B) = h(A)", "differ in the tables"),
        ("sum_A 1 = sum_B 1", GIBBS, "differ in the tables"),
        ("P(A, D) = P(A) P(D)", GIBBS, "outside the factorization"),
        ("P(A, A=0) = 0", GIBBS, "two values of one variable"),
        ("P(A, A=a') = 0", GIBBS, "two values of one variable"),
        ("H(A) = H(A)", GIBBS, "no rational function"),
        ("1 / (K - K) = 1", GIBBS, "always zero"),
        ("h(A) (1 / h(A) + 0) = 1", GIBBS, "hide a division by zero"),
        ("P(B) (P(A) / P(B) + 0) = P(A)", GIBBS, "hide a division by zero"),
        ("P(A | B) ∝ 0 - P(A, B)", GIBBS, "not one positive product"),
        ("P(A | B) ∝ 0 - P(A, B) / 2", GIBBS, "not one positive product"),
        ("P(A | B) ∝ P(A, B) sum_A h(A)", GIBBS, "may vary, or be zero"),
        ("P(A | B) ∝_{A, B} P(A, B)", GIBBS, "may vary, or be zero"),
        ("P(A | B) (1 / h(A) + 0) = 1", GIBBS, "hide a division by zero"),
        ("P(A | B) ∝ 0", GIBBS, "not one positive product"),
        ("P(A | B) ∝ P(A, B) + 1", GIBBS, "not one positive product"),
        ("P(A | B) ∝ P(A, B) h(A)", GIBBS, "may vary, or be zero"),
        ("P(A | B) ∝ P(A, B) g(B, C)", GIBBS, "may vary, or be zero"),
        ("P(A | B) ∝ P(A, B) h(A=0)", GIBBS, "may vary, or be zero"),
        ("P(A | B) ∝ P(A, B) P(B=b')", GIBBS, "may vary, or be zero"),
    ],
)
def test_what_does_not(claim, premise, complaint):
    with rejected(complaint):
        by_premise(claim, premise)


@pytest.mark.parametrize(
    "premise",
    [
        "A _||_ B",
        "P(A) <= h(A)",
        "h(A) = h(A)",
        "h(A) ∝ P(A)",
        "P(A, B=0) = h(A)",
        "P(A) = h(A=a')",
        "P(A) = h(A) h(A=0)",
        "P(A | A) = h(A)",
        "P(A) = f(A, B)",
        "P(A, B) ∝_{A} h(A)",
        "P(A, B) = f(A, B) / h(A)",
        "P(A) = h(A) + 1",
        "P(A) = 0 h(A)",
        "P(A) = sum_B f(A, B)",
    ],
)
def test_what_is_no_factorization(premise):
    with rejected("no factorization"):
        by_premise("1 = 1", premise)


def test_a_function_may_be_zero_where_no_probability_is():
    assert by_premise("P(B) (P(A) / P(B) + 0) = P(A)", positive=True)
    with rejected("hide a division by zero"):
        by_premise("h(A) (1 / h(A) + 0) = 1", positive=True)


def test_blocks_leave_their_independences_to_be_proved():
    claim, blocks = "P(C | A, B) = P(C | B)", (("A", ""), ("B", "A"), ("C", "B"))
    assert by_blocks(claim, *blocks, given="C _||_ A | B")
    with rejected("not a premise"):
        by_blocks(claim, *blocks)


@pytest.mark.parametrize(
    ("blocks", "complaint"),
    [
        ([("", "")], "block is empty"),
        ([("A", "B")], "not earlier"),
        ([("A", ""), ("A", "")], "in two blocks"),
        ([("B", "")], "outside the factorization"),
        ([("A", ""), ("Q", "A")], "unknown variable"),
        ([("AA", "")], "twice"),
    ],
)
def test_odd_blocks(blocks, complaint):
    with rejected(complaint):
        by_blocks("P(A) = P(A)", *blocks, model=CHAIN)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({}, "no model"),
        ({"blocks": [("A", "")]}, "needs one proof"),
        ({"proofs": [PREMISE]}, "needs one proof"),
        ({"premise": 0, "blocks": []}, "two factorizations"),
        ({"premise": 1}, "no such premise"),
    ],
)
def test_there_is_one_factorization(fields, complaint):
    with rejected(complaint):
        prove("1 = 1", {"kind": "tables"} | fields, "P(A) = 1")


@pytest.mark.parametrize("model", [CHAIN, PATH])
def test_the_tables_of_a_model(model):
    assert prove("P(C | A) = sum_B P(C | B) P(B | A)", {"kind": "tables"}, model=model)
    with rejected("differ in the tables"):
        prove("P(C | A) = P(C)", {"kind": "tables"}, model=model)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("sum_A h(A) / (sum_A h(A))", "sum_A 1"),
        ("sum_A h(A) h(A)", "(sum_A h(A)) (sum_A h(A))"),
        ("sum_{a'} h(A) h(A=a')", "sum_A h(A) h(A)"),
        ("sum_A 1 / (sum_{a'} 1 / (h(A) + 2 h(A=a')))", "sum_A 1 / (sum_{a'} 1 / (3 h(A=a')))"),
        (
            "sum_A 1 / (sum_{a'} 1 / (h(A) + 2 h(A=a')))",
            "sum_A 1 / (sum_{a'} 1 / (2 h(A) + h(A=a')))",
        ),
        *(
            (outer.format("1 + h(A) f(A=a', B)"), outer.format("1 + h(A=a') f(A, B)"))
            for outer in (
                "sum_A 1 / (sum_{{a'}} 1 / ({}))",
                "sum_A h(A) / (sum_{{a'}} 1 / ({}))",
                "sum_A 1 / (K + sum_{{a'}} 1 / ({}))",
            )
        ),
        (
            "sum_{A, a', a''} 1 / (h(A) + h(A=a') f(A=a'', B) + K f(A=a', B))",
            "sum_{A, a', a''} 1 / (h(A) + h(A=a'') f(A=a'', B) + K f(A=a', B))",
        ),
        ("sum_A P(A) P(A)", "1"),
        ("sum_A P(A, B)", "1"),
    ],
)
def test_a_sum_captures_no_label(left, right):
    with rejected("differ in the tables"):
        by_blocks(f"{left} = {right}", ("AB", ""))


def test_the_name_of_a_bound_state_does_not_count():
    assert by_blocks("sum_A 1 / (1 + h(A)) = sum_{a'} 1 / (1 + h(A=a'))", ("A", ""))


def test_the_product_of_undirected_tables_is_normalised():
    assert prove("sum_A P(A) = 1", {"kind": "tables"}, model=PATH)


def test_whole_tables_have_no_symbols():
    with rejected("have no symbols"):
        prove(Equation(*[Parameter("p")] * 2), {"kind": "tables"}, model=bayes(COIN))


def test_a_block_depends_on_its_parents():
    with rejected("differ in the tables"):
        by_blocks("P(B | A) = P(B)", ("A", ""), ("B", "A"))
    with rejected("a block is empty"):
        by_blocks("1 = 1", ("A", ""), ("", ""))


def test_a_conditional_fixes_no_constant():
    with rejected("differ in the tables"):
        by_premise("P(A, B) = K P(A, B)", "P(A | B) = f(A, B) / K")
    assert by_premise("sum_{A, B} P(A, B) = 1", "P(A | B) = f(A, B) / K")


@pytest.mark.parametrize(
    ("left", "right", "same"),
    [
        ("1 / (1 + h(A)) + h(A) / (1 + h(A))", "1", True),
        ("1 / (1 + h(A)) + h(A) / (1 + h(A))", "2", False),
        ("1 / (2 + 4 h(A))", "(1 / (1 + 2 h(A))) / 2", True),
        ("(3 + 2 h(A)) / (3 + 2 h(A))", "1", True),
        ("(2 K + 3 h(A)) / (2 K + 3 h(A))", "1", True),
        ("1 / (1 + h(A))", "1", False),
        ("1 / (1 + 1 / (1 + K))", "(1 + K) / (2 + K)", True),
        ("1 / (1 + K) / (1 + K) + 1", "(2 + 2 K + K K) / (1 + 2 K + K K)", True),
        ("sum_A K / (K + K h(A))", "sum_A 1 / (1 + h(A))", True),
        ("sum_A 1 / (1 / K + h(A) / K)", "K sum_A 1 / (1 + h(A))", True),
        ("sum_A h(A) / (h(A) + h(A) h(A))", "sum_A 1 / (1 + h(A))", True),
        ("sum_A 1 / (K + h(A))", "(sum_A 1 / (1 + h(A) / K)) / K", True),
        ("sum_B sum_A f(A, B)", "sum_A sum_B f(A, B)", True),
        ("sum_B (sum_A f(A, B)) (sum_A f(A, B))", "sum_{A, a', B} f(A, B) f(A=a', B)", True),
        ("sum_B (sum_A f(A, B)) (sum_A f(A, B))", "sum_{A, B} f(A, B) f(A, B)", False),
        ("sum_B 1 / (sum_A f(A, B))", "sum_B 1", False),
        ("sum_{A, B} f(A, B) / (sum_A f(A, B))", "sum_B 1", True),
        (
            "sum_{A, B} h(A) h(A) / (sum_A f(A, B))",
            "(sum_A h(A) h(A)) sum_B 1 / (sum_A f(A, B))",
            True,
        ),
        ("sum_{A, B, C} f(A, B) g(B, C) / (sum_A f(A, B)) / (sum_C g(B, C))", "sum_B 1", True),
        ("sum_{A, B} P(A) P(B | A)", "1", True),
        ("sum_B P(B | A) P(B | A)", "1", False),
    ],
)
def test_fractions_and_sums_have_one_form(left, right, same):
    algebra = Factored([TableEntry("a", ("A",), 1), TableEntry("b", ("A", "B"), 1)], Budget())
    claim = ask(f"{left} - ({right}) = 0", FUNCTIONS).claim
    assert (not algebra.cleared(algebra.value(claim.left, {}))) == same


@pytest.mark.parametrize("factor", ["K", "P(B)", "P(B | C) P(B)"])
def test_a_factor_is_constant_or_made_of_marginals_that_the_left_side_needs(factor):
    assert by_blocks(f"P(A | B, C) ∝ P(A | B, C) {factor}", ("ABC", ""))
