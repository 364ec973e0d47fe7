from fractions import Fraction

import pytest
from kernel.building import parse_claim, prove, rejected

from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import Inequality, Information, Product
from indep.kernel.independence.inequality import bound_of


def rows(text):
    """Weights and statements, as in `1:A/B/C`, with one letter a variable."""
    pairs = (row.split(":") for row in text.split())
    return [[weight, list(map(list, parts.split("/")))] for weight, parts in pairs]


def check(premises, claim, kind, used, terms="", positive=False, work=10**6):
    proof = {"kind": kind, "premises": rows(used)}
    proof |= {"terms": rows(terms)} if kind == "inequality" else {}
    prove(claim, proof, premises, positive=positive, work=work)


CYCLE = "A _||_ B | C; A _||_ C | D; A _||_ D | B"
USED, TERMS = "1:A/B/C 1:A/C/D 1:A/D/B", "1:A/D/C 1:A/B/D"


def test_valid_inequalities():
    check(CYCLE, "A _||_ C | B", "inequality", USED, TERMS)
    check(CYCLE, "A _||_ C | B", "inequality", USED, "1/3:A/D/C 2/3:D/A/C 1:A/B/D")
    check("A _||_ B, C; A _||_ B", "A _||_ C | B", "inequality", "1:A/BC/ -1:A/B/")


@pytest.mark.parametrize(
    ("premises", "claim", "used", "terms", "complaint"),
    [
        (CYCLE, "A _||_ B", USED, TERMS, "do not cancel"),
        (CYCLE, "A _||_ C | B", USED, "1:A/D/C 0.999999999999999999:A/B/D", "do not cancel"),
        ("A _||_ B", "A _||_ B, C", "1:A/B/", "-1:A/C/B", "negative weight"),
        ("A _||_ B | C; A _||_ C | D", "A _||_ C | B", USED, TERMS, "not a premise"),
        ("not A _||_ B", "A _||_ B", "1:A/B/", "", "not a premise"),
        ("A _||_ B | Z=1", "A _||_ B", "1:A/B/", "", "not a premise"),
        ("A _||_ B", "A _||_ B | Z=1", "1:A/B/", "", "no bound on entropies"),
        ("A _||_ B", "not A _||_ B", "1:A/B/", "", "constants do not give"),
        ("A _||_ B", "A _||_ B", "nan:A/B/", "", "not a number"),
        ("A _||_ B", "A _||_ B", "1:A/B", "", "malformed"),
    ],
)
def test_invalid_inequalities(premises, claim, used, terms, complaint):
    with pytest.raises(CertificateError, match=complaint):
        check(premises, claim, "inequality", used, terms)


def test_terms_are_paid_for():
    with pytest.raises(LimitError):
        check(CYCLE, "A _||_ C | B", "inequality", USED, TERMS, work=50)


def test_logarithms_give_intersection_only_without_zeros():
    premises, used = "A _||_ B | C; A _||_ C | B", "1:A/B/C -1:A/C/B"
    check(premises, "A _||_ B", "logarithms", used, positive=True)
    with pytest.raises(CertificateError, match="needs positive"):
        check(premises, "A _||_ B", "logarithms", used)
    with pytest.raises(CertificateError, match="joins the two sides"):
        check(premises, "A _||_ B", "logarithms", "1:A/B/C", positive=True)
    with pytest.raises(CertificateError, match="joins the two sides"):
        check("A _||_ B; A _||_ C", "A _||_ B, C", "logarithms", "1:A/B/ 1:A/C/", positive=True)


def test_a_term_may_have_weight_zero():
    rows = {"premises": [("1", ("A", "B", ""))], "terms": [("0", ("A", "C", ""))]}
    assert prove("A _||_ B", {"kind": "inequality", **rows}, "A _||_ B")


def test_a_marginal_that_is_left_may_meet_either_side():
    proof = {"kind": "logarithms", "premises": [("1", ("A", "B", "C")), ("-1", ("A", "C", "B"))]}
    for claim in ("A _||_ B", "B _||_ A"):
        assert prove(claim, proof, "A _||_ B | C; A _||_ C | B", positive=True)


def bound(claim, premise, *given, terms=""):
    proof = {"kind": "inequality", "premises": [], "terms": rows(terms), "given": given}
    return prove(claim, proof, premise.split(" & "))


@pytest.mark.parametrize(
    ("claim", "premise", "given"),
    [
        ("H(A) < 2", "H(A) <= 1", ("1", 0)),
        ("2 > H(A)", "not H(A) >= 2", ("1", 0)),
        ("not H(A) <= 1", "2 H(A) / 3 > 2/3", ("3/2", 0)),
        ("H(A) >= 1", "H(A) = 1", ("-1", 0)),
        ("not A _||_ B", "I(A; B) > 0", ("1", 0)),
        ("I(A; B) > 0", "not A _||_ B", ("1", 0)),
        ("H(A) <= 2", "states A: 4", ("1", "A")),
        ("H(A) <= 0", "states A: 1", ("1", "A")),
    ],
)
def test_valid_bounds(claim, premise, given):
    assert bound(claim, premise, given)


@pytest.mark.parametrize(
    ("claim", "premise", "given", "complaint"),
    [
        ("H(A) < 1", "H(A) <= 1", ("1", 0), "constants do not give"),
        ("H(A) < 1", "not H(A) > 1", ("1", 0), "constants do not give"),
        ("not H(A) >= 1", "H(A) = 1", ("1", 0), "constants do not give"),
        ("H(A) < H(A)", "H(A) < 1", ("0", 0), "constants do not give"),
        ("H(A) <= 1", "states A: 3", ("1", "A"), "constants do not give"),
        ("H(A) < 1", "binary A", ("1", "A"), "constants do not give"),
        ("H(A) >= 1", "H(A) <= 1", ("-1", 0), "negative weight"),
        ("H(A) >= 1", "binary A", ("-1", "A"), "negative weight"),
        ("H(A) <= 1", "binary B", ("1", "A"), "states are open"),
        ("H(A) <= 1", "H(B) <= 1", ("1", 0), "do not cancel"),
        ("H(A) <= 1", "H(A) != 1", ("1", 0), "premise is no bound"),
        ("H(A) <= 1", "not H(A) = 1", ("1", 0), "premise is no bound"),
        ("H(A) <= 1", "P(A) <= 1", ("1", 0), "premise is no bound"),
        ("H(A) <= 1", "not A _||_ B | C=0", ("1", 0), "premise is no bound"),
        ("H(A) <= 1", "H(A) <= 1", ("1", 1), "no such premise"),
        ("H(A) = 1", "H(A) <= 1", ("1", 0), "takes two inequalities"),
        ("H(A) != 1", "H(A) <= 1", ("1", 0), "claim is no bound"),
    ],
)
def test_invalid_bounds(claim, premise, given, complaint):
    with pytest.raises(CertificateError, match=complaint):
        bound(claim, premise, given)


def test_sums_and_products_of_numbers_multiply_entropies():
    assert bound("(1 + 2) (H(A) - H(B)) <= 3", "H(A) - 1 <= H(B)", ("3", 0))


def test_one_strict_premise_makes_the_bound_strict():
    assert bound("H(A) + H(B) < 2", "H(A) < 1 & H(B) <= 1", ("1", 0), ("1", 1))


def test_a_discrete_entropy_is_not_negative():
    assert bound("H(A) >= 0", "", terms="1:A/A/")


def test_a_connective_is_no_bound():
    assert bound_of(parse_claim("H(A) <= 1 or H(B) <= 1")) is None


ENTROPY = Information(("A",), ("A",))


@pytest.mark.parametrize(
    ("factors", "divisors", "complaint"),
    [
        ((ENTROPY, Fraction(2), ENTROPY), (), "by another"),
        ((ENTROPY,), (ENTROPY,), "by another"),
        ((ENTROPY,), (Fraction(0),), "divided by zero"),
    ],
)
def test_a_bound_is_linear(factors, divisors, complaint):
    with rejected(complaint):
        bound_of(Inequality(Product(factors, divisors), Fraction(1), "<="))
