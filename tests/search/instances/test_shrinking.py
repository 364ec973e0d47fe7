"""A counterexample is as small as a lecturer would make it, and still means what was asked."""

from fractions import Fraction
from unittest.mock import patch

from indep import BayesNet, check_proof, implies, verify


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


def entries(verdict):
    """Of the tables that were chosen for the counterexample, as `verify` reads them."""
    saved = verdict.to_dict()
    assert verify(saved).status == "refuted"
    return [[entry for _, entry in table["rows"]] for table in saved["counterexample"]["factors"]]


def test_tables_of_a_network_become_copies():
    verdict = implies(["model W -> X -> Y; W -> Z"], "P(W | Y) = P(W)")
    assert entries(verdict) == [["1", "1"], ["1", "1"]]


def test_confounding_is_shown_by_two_noisy_copies():
    verdict = BayesNet("Z -> X -> Y; Z -> Y").check("P(Y | do(X)) = P(Y | X)")
    assert entries(verdict) == [["3/4", "1/4", "1/4", "3/4"]] * 2


def test_five_states_become_two():
    premises = ["model Z -> Y; Z -> X -> W; Z -> W", "Z _||_ X | Y", "P(Z | do(X)) = P(Z | X)"]
    saved = implies(premises, "X _||_ Y | W").to_dict()
    assert {len(states) for states in saved["counterexample"]["states"].values()} == {2}


def test_potentials_become_small_whole_weights():
    verdict = implies(["model Z -- W; Z -- Y", "not Y _||_ W"], "P(Y=1) = 1/2")
    assert {entry for table in entries(verdict) for entry in table} <= {"1", "2", "3"}


def test_the_tables_of_the_model_are_left_as_they_are():
    net = BayesNet("Z -> X -> Y; Z -> Y").with_cpts({"Z": [0.37, 0.63]})
    first, *others = entries(net.check("P(Y | do(X)) = P(Y | X)"))
    assert first == ["37/100", "63/100"]
    assert {entry for table in others for entry in table} == {"1/4", "3/4"}


def test_a_claim_about_a_chance_is_not_refuted_by_a_constant_where_a_coin_will_do():
    table = implies([], "P(A | B) = P(B | A)").counterexample
    assert table.check("H(A) > 0 and H(B) > 0").status == "proved"


def test_a_false_step_gets_the_four_rows_too():
    report = check_proof("assume a: P(A|B) = P(A)\nhave s: P(A|B,C) = P(A|C)")
    assert outcomes(report.steps[-1]) == [Fraction(1, 4)] * 4
    assert verify(report.to_dict()).status == "invalid"


def test_a_counterexample_at_one_size_is_shrunk_there():
    verdict = implies(["model X_t -> X_{t+1} for t = 1..T-1"], "P(X_T | X_1) = P(X_T) for T >= 3")
    assert verdict.sizes == {"T": 3}
    assert entries(verdict) == [["1", "1"], ["1", "1"]]


def test_functions_get_small_values_and_the_distribution_follows_them():
    premises = ["positive", "function f(A, B), g(B, C)", "P(A, B, C) ∝ f(A, B) g(B, C)"]
    verdict = implies(premises, "P(B | A) = f(A, B) / sum_B f(A, B)")
    assert max(value.denominator for value in outcomes(verdict)) <= 12
    assert set(verdict.functions["f"].values()) == {1}


def test_a_counterexample_that_is_costly_to_check_is_left_alone():
    chain = BayesNet("X_i -> X_{i+1} for i = 1..300")
    with patch("indep.api.counterexamples.shrunk", side_effect=AssertionError):
        assert chain.check("P(X_301 | X_1) = P(X_301)").status == "refuted"


def test_a_variable_with_no_table_has_its_states_named_unless_it_is_a_fair_coin():
    verdict = implies(["model X -- Y; Z -- W", "Var(X) = 1"], "Cov(Z, W) = 0")
    assert "The others are uniform, with X in {" in str(verdict)
    assert "The others" not in str(implies(["model X -- Y; Z -- W", "X _||_ Y"], "Z _||_ W"))


def test_a_random_table_of_many_rows_comes_down_within_the_budget():
    verdict = implies(["Cov(Z, X) > 0"], "X _||_ Y | Z")
    assert len(outcomes(verdict)) <= 4
    assert max(value.denominator for value in outcomes(verdict)) <= 8


def test_where_no_small_change_keeps_an_independence_it_starts_again_from_coins():
    verdict = implies(["X _||_ Z | Y", "P(Z=1 | X=1) > P(Z=1)"], "P(Y=1 | Z=1) = 1")
    assert max(value.denominator for value in outcomes(verdict)) <= 8
