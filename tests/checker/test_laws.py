"""The instances of each law that are offered for a step in which some probabilities stand."""

import pytest
from kernel.building import PATH, ask, parse_expression

from indep.checker import laws
from indep.checker.uninterpreted import chances_in, marked
from indep.kernel.core.budget import Budget
from indep.text.printing.printer import write_claim


def standing(text):
    return chances_in(marked(parse_expression(text)))


def written(rewrites):
    return "; ".join(sorted({f"{write_claim(old)} = {write_claim(new)}" for old, new in rewrites}))


CHAIN = {"model": "A -> B -> C"}


@pytest.mark.parametrize(
    ("law", "present", "setting", "wanted"),
    [
        ("definition", "P(A | B, C) P(A, B | C)", {}, "P(A | B, C) = P(A, B | C) / P(B | C)"),
        ("definition", "P(A | B, C) P(B | C)", {}, "P(A | B, C) = P(A, B | C) / P(B | C)"),
        ("definition", "P(A | B, C) P(A | C) P(D) P(B | D)", {}, "P(B | D) = P(B, D) / P(D)"),
        ("definition", "P(A | C) P(A, C | C)", {}, ""),
        (
            "bayes",
            "P(A | B, C) P(B | A, C)",
            {},
            "P(A | B, C) = P(B | A, C) P(A | C) / P(B | C); "
            "P(B | A, C) = P(A | B, C) P(B | C) / P(A | C)",
        ),
        ("bayes", "P(A | B) P(B, C | A) P(C | A, B)", {}, ""),
        (
            "product_rule",
            "P(A, B | C) P(A | C) P(B | A, C) P(B) P(A | B)",
            {},
            "P(A, B | C) = P(A | C) P(B | A, C)",
        ),
        ("product_rule", "P(A, B, C) P(A) P(B | A)", {}, ""),
        ("product_rule", "P(A, B) P(A, C) P(B | A, C)", {}, ""),
        (
            "marginalize",
            "P(A=0 | C) P(A=0, B | C) P(A=0, D)",
            {},
            "P(A=0 | C) = sum_B P(A=0, B | C)",
        ),
        ("marginalize", "P(A) P(A, B, C=0)", {}, ""),
        (
            "marginalize",
            "P(A=0, B | C)",
            {"given": "binary A, B"},
            "P(A=0, B | C) = P(B | C) - P(A=1, B | C)",
        ),
        ("factorization", "P(A, B=0, C)", CHAIN, "P(A, B=0, C) = P(A) P(B=0 | A) P(C | B=0)"),
        ("factorization", "P(A, B, C | A) P(A, A=0, B, C) P(A, B)", CHAIN, ""),
        ("factorization", "P(A, B, C)", {"model": PATH}, ""),
        ("factorization", "P(A, B, C)", {}, ""),
        ("d_separation", "P(A, C | B) P(A | B)", CHAIN, "P(A, C | B) = P(A | B) P(C | B)"),
        (
            "d_separation",
            "P(C | A, B) P(C | B)",
            CHAIN | {"causal": True},
            "P(C | A, B) = P(C | B)",
        ),
        ("d_separation", "P(C | do(B), A) P(C | do(B))", CHAIN | {"causal": True}, ""),
        ("d_separation", "P(C | do(A), B) P(C | B)", CHAIN | {"causal": True}, ""),
        ("d_separation", "P(C | A, B) P(C | B)", {}, ""),
    ],
)
def test_a_law(law, present, setting, wanted):
    model_setting = ask("1 = 1", **setting).setting
    assert written(laws.LAWS[law](standing(present), model_setting, Budget())) == wanted


def test_bounds():
    present = standing("P(A) P(A, B) P(A, D | C)")
    wanted = ["1 - P(A)", "1 - P(A, B)", "1 - P(A, D | C)", "P(A, B) + P(A)"]
    pairs = zip([*present, present[0]], map(parse_expression, wanted), strict=True)
    assert list(laws.bounds(present, Budget())) == list(pairs)


@pytest.mark.parametrize(
    ("present", "wanted"),
    [
        ("P(A | B, C) P(A | C)", "A _||_ B | C"),
        ("P(A, B | C) P(A | C)", "A _||_ B | C"),
        ("P(A, B | C) P(A) P(D | C)", ""),
        ("P(A | B) P(A | C)", ""),
        ("P(A | A=0) P(A)", ""),
    ],
)
def test_the_independences_that_could_relate_two_probabilities(present, wanted):
    assert "; ".join(map(write_claim, laws.suspected(standing(present), Budget()))) == wanted


@pytest.mark.parametrize(
    ("fact", "present", "wanted"),
    [
        (
            "A _||_ B | C",
            "P(A=0 | B, C) P(B | A, C=1)",
            "P(A=0 | B, C) = P(A=0 | C); P(B | A, C=1) = P(B | C=1)",
        ),
        (
            "A _||_ B | C",
            "P(A, B, C) P(A, B | C) P(C | A, B)",
            "P(A, B | C) = P(A | C) P(B | C); P(A, B, C) = P(A, C) P(B, C) / P(C)",
        ),
        ("A _||_ B", "P(A, B)", "P(A, B) = P(A) P(B)"),
        ("P(A | B) = P(C)", "P(A=0 | B=1)", "P(A=0 | B=1) = P(C)"),
        ("P(A=0) = P(B)", "P(A=1) P(B=1)", "P(B=1) = P(A=0)"),
        ("P(A) P(B) P(C) P(D) = 1", "P(B=0)", "P(B=0) = 1 / P(A) / P(C) / P(D)"),
        ("P(A) / P(B) = 2", "P(A=0)", "P(A=0) = 2 P(B)"),
        (
            "P(A) = P(A, B) + sum_A P(A, C)",
            "P(A=0)",
            "P(A, B) + sum_A P(A, C) = P(A); P(A=0) = P(A=0, B) + sum_A P(A, C)",
        ),
        ("P(A) <= P(B)", "P(A)", ""),
    ],
)
def test_a_fact(fact, present, wanted):
    assert written(laws.of_fact(ask(fact).claim, standing(present), Budget())) == wanted
