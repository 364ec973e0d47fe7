import inspect
import sys
from itertools import pairwise

import pytest

from indep.kernel.causal.estimands import Estimands, Term, quotient
from indep.kernel.causal.identification import _marginal
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.text.printing.printer import write_claim


def algebra():
    return Estimands({name: place for place, name in enumerate("ABCDE")}, "", Budget())


def formula(text):
    """`AB|C D / A` is P(A, B | C) P(D) / P(A)."""

    def terms(words):
        pairs = (word.partition("|")[::2] for word in words.split())
        return [{Term(frozenset(head), frozenset(head + given)): 1} for head, given in pairs]

    return quotient(*map(terms, text.split("/")))


def text_of(body):
    return write_claim(algebra().written(body, {}))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("A B|A C|AB", "ABC"),
        ("/ A|C B|AC", "/ AB|C"),
        ("AB|C / A|C", "B|AC"),
        ("ABC D / A B", "BC|A D / B"),
        ("A / AB", "A / AB"),
        ("AB|C / A", "AB|C / A"),
        ("AB / C", "AB / C"),
        ("A / B|A", "A / B|A"),
        ("A A B|A", "A A B|A"),
        ("A|B B|A", "A|B B|A"),
        ("A B|A AB", "AB AB"),
        ("A B|A / AB", ""),
        ("A B|A B A|B AB AB", "AB AB AB AB"),
        ("A|B AB|C AC / A", "A|B AB|C C|A"),
    ],
)
def test_the_product_rule_merges_terms(before, after):
    assert algebra().merged(formula(before)) == formula(after)


@pytest.mark.parametrize(
    ("tables", "kept", "summed", "wanted"),
    [
        ("A; B|A; C|B", "A", "BC", "P(A)"),
        ("A; B|A; C|B", "B", "AC", "P(B)"),
        ("A; B|A; C|B", "C", "AB", "P(C)"),
        ("A; B; C|A; D|B", "CD", "AB", "P(D) P(C)"),
        ("A; B; C|AB", "C", "AB", "sum_{A, B} P(C | B, A) P(B) P(A)"),
        ("A; B; C|AB", "BC", "A", "P(B) sum_A P(C | B, A) P(A)"),
        ("A; B|A; C|B; D|AC", "D", "ABC", "sum_{A, B, C} P(D | C, A) P(C | B) P(B, A)"),
        ("A; B; C; D|AC; E|BC", "DE", "AB", "(sum_B P(E | C, B) P(B)) sum_A P(D | C, A) P(A)"),
        ("A; B|A; C / B|A", "BC", "A", "P(C)"),
        ("A; B; C|A; D|BC", "CD", "AB", "P(C) sum_B P(D | C, B) P(B)"),
        ("A|D; B / A|D; C|A", "BC", "A", "P(B) sum_A P(C | A)"),
        ("A|D; B A|D", "B", "A", "P(B) sum_A P(A | D) P(A | D)"),
    ],
)
def test_a_sum_holds_only_what_it_must(tables, kept, summed, wanted):
    network = dict(zip("ABCDE", map(formula, tables.split(";")), strict=False))
    assert text_of(algebra().total(network.get, kept, summed)) == wanted


def test_how_a_formula_is_written():
    assert [text_of(formula(text)) for text in ("", "/ A", "A A / B B")] == [
        "1",
        "1 / P(A)",
        "P(A) P(A) / P(B) / P(B)",
    ]


def test_the_limit_on_nested_sums():
    body = formula("A")
    for _ in range(13):
        assert text_of(body)
        body = {Term(frozenset("A"), frozenset(), frozenset(body.items())): 1}
    with pytest.raises(LimitError, match="12 sums"):
        text_of(body)


def test_a_sum_is_not_taken_for_a_probability():
    """Its `head` is bound, and neither merges with a condition nor counts as an outcome."""
    estimands, network = algebra(), dict(zip("ABC", map(formula, ("A", "B", "C|AB")), strict=True))
    inner = estimands.total(network.get, "C", "A")
    assert [term.free for term in inner] == [{"B", "C"}]
    beside = formula("AB") | {Term(frozenset("C"), frozenset("AB"), frozenset(inner.items())): 1}
    assert estimands.merged(beside) == beside
    network = {"A": {}, "B": {}, "C": inner, "D": formula("D|AB")}
    wanted = "sum_{A, B} P(D | B, A) sum_A P(C | B, A) P(A)"
    assert text_of(estimands.total(network.get, "CD", "AB")) == wanted


def test_what_is_set_is_written_first_in_the_order_of_the_query():
    rank = {name: place for place, name in enumerate("ABCD")}
    for exposures, wanted in (("AB", "P(D | B, A, C)"), ("BA", "P(D | A, B, C)")):
        written = Estimands(rank, exposures, Budget()).written(formula("D|ABC"), {})
        assert write_claim(written) == wanted
    assert algebra().written({}, {}) == 1


def test_a_marginal_network_keeps_a_conditional_only_if_no_term_of_it_is_summed():
    network = {"A": formula("A"), "B": formula("B"), "C": formula("BC|A / B"), "D": formula("D|C")}
    marginal = _marginal(algebra(), network.get, tuple("BCD"), {"A"})
    assert marginal("C") == formula("BC / B") and marginal("D") is network["D"]


def test_a_long_chain_of_marginals_needs_no_deep_recursion():
    names = [f"V{number}" for number in range(300)]
    algebra = Estimands({name: place for place, name in enumerate(names)}, (), Budget())
    chain = {Term(frozenset([b]), frozenset([a, b])): 1 for a, b in pairwise(names)}
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 100)
    try:
        assert algebra._sum(set(names[1:]), chain) == {}
    finally:
        sys.setrecursionlimit(limit)
