"""Each printed step of a direct proof is read back from the text, and tried on small distributions.

The arithmetic here shares no code with the package.
"""

import operator
import re
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

import pytest

from indep import BayesNet, implies

RELATIONS = {"=": "eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "!=": "ne"}
RELATION = r" (<=|>=|!=|=|<|>) "


class Undefined:
    """It spreads, except that zero times it is zero."""

    def __mul__(self, other):
        return Fraction(0) if other == 0 else self

    def spread(self, *_):
        return self

    __rmul__ = __mul__
    __add__ = __radd__ = __sub__ = __rsub__ = __truediv__ = __rtruediv__ = spread
    __neg__ = __pow__ = spread


UNDEFINED = Undefined()


@cache
def compiled(formula):
    tokens = re.findall(r"P\([^)]*\)|[\d.]+|\S", formula)
    code = []
    for before, token in zip([" ", *tokens], tokens, strict=False):
        if before[-1] in ")0123456789" and token[0] in "(P0123456789":
            code.append("*")
        operand = f"P({token[2:-1]!r})" if token[0] == "P" else f"Fraction({token!r})"
        code.append(operand if token[0] in "P0123456789" else token.replace("^", "**"))
    return compile("".join(code), formula, "eval")


def value(formula, outcomes):
    def count(text):
        events = set(re.findall(r"\w=\d", text))
        return sum(outcome >= events for outcome in outcomes)

    def probability(text):
        below = count(text.partition("|")[2])
        return Fraction(count(text), below) if below else UNDEFINED

    try:
        return eval(compiled(formula), {"P": probability, "Fraction": Fraction})
    except ZeroDivisionError:
        return UNDEFINED


def holds(comparison, outcomes):
    """None where a side is undefined."""
    left, relation, right = re.split(RELATION, comparison)
    sides = value(left, outcomes), value(right, outcomes)
    return None if UNDEFINED in sides else getattr(operator, RELATIONS[relation])(*sides)


def distributions(names):
    """Each is a list of equally likely outcomes, so that many have zeros."""
    cells = [set(map("{}={}".format, names, cell)) for cell in product("01", repeat=len(names))]
    return combinations_with_replacement(cells, 8 if len(names) < 3 else 4)


def steps_in(verdict):
    """The comparisons between neighbouring formulas in the chains after the premises."""
    proof = str(verdict).partition("\n\n")[2]
    previous = None
    for line in re.findall(r"(?m)^  +(?!by |as )(\S.*)", proof):
        formula = re.split(r"   +(?=[a-z])| ~ ", line)[0]
        first, *rest = re.split(RELATION, f" {formula}")
        previous = first.strip() or previous
        for relation, following in zip(rest[::2], rest[1::2], strict=True):
            yield f"{previous} {relation} {following}"
            previous = following


def wrong_steps(verdict, names):
    """Those that fail, or say nothing, where the premises hold and the claim is defined."""
    steps = list(steps_in(verdict))
    premises = [premise for premise in verdict.premises if "P(" in premise]
    allowed = [
        outcomes
        for outcomes in distributions(names)
        if all(holds(premise, outcomes) is not False for premise in premises)
        and holds(verdict.claim, outcomes)
    ]
    return steps, allowed, {s for s in steps for outcomes in allowed if not holds(s, outcomes)}


DIRECT = [
    ("P(B|A) = 0.5; P(B|not A) = 0.5", "P(B) = 0.5", "by the law of total probability"),
    ("P(B|A) >= 0.5; P(B|not A) >= 0.75", "P(B) >= 0.5", "by P(B=1 | A=1) >= 0.5"),
    ("", "P(A ∪ B) <= P(A) + P(B)", "by inclusion-exclusion <= P(A=1) + P(B=1) as a probability"),
    ("", "P(A | B) >= P(A, B)", "wherever both sides are defined"),
    ("", "P(A) P(not A) <= 1/4", "a square is not negative"),
    ("", "P(A, B, C) >= P(A) + P(B) + P(C) - 2", "by additivity"),
    ("P(A) = 0.75; P(B) = 0.5", "P(A, B) > 0", ">= 0.75 + 0.5 - 1"),
    ("P(A) = 0.75; P(B) = 0.5", "P(A | B) >= 0.5", "/ P(B=1)"),
    ("P(A | B) > P(A)", "P(B | A) > P(B)", "by Bayes' rule"),
    ("P(A | B) > P(A)", "P(A | not B) < P(A)", "< 0 by P(A=1 | B=1) > P(A=1)"),
    ("P(A | B) = P(A | not B)", "P(A | B) = P(A)", "= 0 by"),
    ("P(B | A) = 1", "P(A) <= P(B)", "(1 - P(B=1 | A=1))"),
    ("P(A) = 0", "P(A, B) = 0", "the other way round"),
    ("P(A|C) > P(B|C); P(A|not C) > P(B|not C)", "P(A) >= P(B)", "= P(B=1) by the law of total"),
    ("P(A) = 0.5; P(B|A) = 0.75; P(B|not A) = 0.25", "P(A | B) > P(A)", "0.75 > 0.5"),
    ("P(A) = 0.5; P(B|A) = 0.75; P(B) = 0.5", "P(A | B) = 0.75", "By Bayes' rule"),
    ("P(A) = 1/2; P(B|A) = 3/4; P(B) = 1/2", "P(B | not A) = 1/4", "/ (1/2)"),
    ("P(A) = 0.5; P(B) = 0.5; P(A ∪ B) = 0.875", "P(A, B) < 0.2", "By inclusion-exclusion"),
]


def words(verdict):
    assert verdict.status == "proved"
    return " ".join(str(verdict).split())


@pytest.mark.parametrize(("premises", "claim", "phrase"), DIRECT)
def test_each_step_holds_wherever_the_claim_is_asked(premises, claim, phrase):
    names = sorted(set(re.findall("[ABC]", premises + claim)))
    verdict = implies([f"event {', '.join(names)}", *filter(None, premises.split("; "))], claim)
    steps, allowed, wrong = wrong_steps(verdict, names)
    assert len(steps) > 1 and allowed and not wrong
    assert phrase in words(verdict) and "claim fails" not in words(verdict)


def test_the_reading_back_notices_a_false_step_and_an_undefined_one():
    outcomes = [{"A=1", "B=0"}, {"A=0", "B=0"}]
    assert holds("P(A=1) = 2 P(A=1 | B=0) (1 - P(B=1)) - 0.5", outcomes)
    assert holds("P(A=1) < P(A=1)^2", outcomes) is False
    assert holds("P(A=1 | B=1) >= 0", outcomes) is None


def test_a_claim_about_all_states_is_shown_at_any_one():
    verdict = implies([], "P(X, Y) <= P(X)")
    assert "P(X=x, Y=y) = P(X=x) - P(X=x, Y!=y) by additivity <= P(X=x)" in words(verdict)
    assert r"\neq" in verdict.to_latex() and "≠" in verdict._repr_html_()


def test_a_law_of_the_textbook_is_named():
    events = ["event A, B"]
    total = "P(A|B) P(B) + P(A|not B) P(not B)"
    assert words(implies(events, f"P(A) = {total}")).endswith("the law of total probability.")
    assert words(implies(events, f"P(B|A) = P(A|B) P(B) / ({total})")).endswith("Bayes' rule.")
    assert words(implies([], "0.3 < 0.5")).endswith("This is arithmetic.")


def test_an_independence_that_a_step_needs_is_cited():
    premises = ["event A, B", "P(A) = 0.5", "P(B) = 0.4", "A _||_ B"]
    assert "with A _||_ B: P(A=1, B=1) = P(A=1) P(B=1)" in words(implies(premises, "P(A,B) = 0.2"))
    chain = BayesNet("A -> B -> C").check(
        "P(C=1 | A=1) > P(C=1)",
        assume=["P(B=1 | A=1) > P(B=1)", "P(C=1 | B=1) > P(C=1)", "P(B=1) > 0"],
    )
    assert "with the model's factorization" in words(chain)


def test_a_proof_by_cases_compares_probabilities_and_says_nothing_twice():
    premises = ["event A, B, C", "A _||_ C | B", "P(B|A) > P(B|not A)", "P(C|B) > P(C|not B)"]
    verdict = implies(premises, "P(C | A) >= P(C | not A)")
    assert "P(B=0 | A=0) > P(B=0 | A=1)" in words(verdict) and "Case P(B=1) > 0" in words(verdict)
    lines = str(verdict).splitlines()
    assert all(map(operator.ne, lines, lines[1:]))


def test_each_part_of_a_claim_gets_its_own_number():
    premises = ["event A, B", "P(A) = 0.3", "P(B) = 0.4"]
    text = words(implies(premises, "P(A) > 0.2 and P(B) > 0.3"))
    assert "gives P(A=1) = 0.3" in text and "gives P(B=1) = 0.4" in text


def test_sides_are_not_called_equal_where_a_zero_masks_a_quotient():
    assert "equal" not in words(implies(["event A"], "P(A) (1 / P(A) + 1) <= 1 + P(A)"))
