"""A counterexample is as small as a lecturer would make it, and still means what was asked."""

from fractions import Fraction

from indep import implies, verify


def outcomes(verdict):
    return [Fraction(str(value)) for value in verdict.counterexample.table().values() if value]


def test_four_rows_of_a_parity_take_the_place_of_a_random_table():
    verdict = implies(["P(A|B) = P(A)"], "P(A|B,C) = P(A|C)")
    assert outcomes(verdict) == [Fraction(1, 4)] * 4
    assert verify(verdict.to_dict()).status == "refuted"


def test_a_positive_counterexample_keeps_every_outcome_and_gets_small_weights():
    verdict = implies(["P(A|B) = P(A)"], "P(A|B,C) = P(A|C)", positive=True)
    assert len(outcomes(verdict)) == 8
    assert max(value.denominator for value in outcomes(verdict)) <= 12


def test_shrinking_never_leaves_a_premise_without_a_value():
    premises = ["event A, B, C", "P(A | B, C) = 0.9", "P(A | not B, C) = 0.35"]
    table = implies(premises, "P(A) = 0.5").counterexample
    assert table.prob("P(A=1 | B=1, C=1)") * 10 == 9
    assert table.prob("P(A=1 | B=0, C=1)") * 20 == 7
