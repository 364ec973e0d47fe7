from dataclasses import replace
from fractions import Fraction

import pytest
from kernel.building import (
    BINARY,
    COPY,
    FAIR,
    NOISY,
    PARITY,
    TERNARY,
    TIED,
    P,
    bayes,
    instance,
    markov,
    refute,
    rejected,
    table,
)

from indep.kernel.core.budget import Budget
from indep.kernel.core.model import Factor, Instance
from indep.kernel.tables.instances import complete


@pytest.mark.parametrize(
    ("claim", "given", "witness", "complaint"),
    [
        ("A _||_ B", "", instance(PARITY), "does not fail"),
        ("not A _||_ B", "", instance(COPY), "does not fail"),
        ("A _||_ B or A _||_ C", "", instance(COPY), "does not fail"),
        ("P(A | B=1) = 2", "", instance(table("B", 1, 0)), "does not fail"),
        ("A _||_ B", "A _||_ C; A _||_ B", instance(COPY), "fails a premise"),
        ("A _||_ B", "not A _||_ C", instance(COPY), "fails a premise"),
        ("A _||_ B", "P(A, B) = 0.25", instance(COPY), "fails a premise"),
        ("A _||_ B", "", instance(COPY, C=()), "missing or repeated"),
        ("sum_A P(A) = 1", "", instance(FAIR, A=("0", "1", "1")), "missing or repeated"),
        ("A _||_ B", "", instance(TIED), "not of numbers"),
        ("A _||_ B", "", instance(table("AB", 1, -1, 1, 1)), "not positive"),
        ("A _||_ B", "", Instance({"A": BINARY}, (COPY,)), "unknown variable"),
        ("P(C=2) = 0", "", instance(COPY), "lacks a state"),
        ("A _||_ B", "A _||_ B | C=2", instance(COPY), "lacks a state"),
        ("1 = 2", "", instance(table("A", 1, 0), table("A", 0, 1)), "all weights are zero"),
        ("A _||_ B", "", instance(COPY, parameters={"p": 1}), "not the symbols"),
    ],
)
def test_what_refutes_no_implication(claim, given, witness, complaint):
    with rejected(complaint):
        refute(claim, witness, given)


def test_a_claim_about_a_graph_has_no_cells():
    with rejected("does not allow graph"):
        refute("imap: A; B", instance(COPY), model=bayes("A", "AB"))


@pytest.mark.parametrize("model", [None, bayes("A", "AB")])
def test_positivity_is_demanded_only_if_assumed(model):
    assert refute("A _||_ B", instance(FAIR, COPY), model=model)
    assert refute("A _||_ B", instance(FAIR, NOISY), model=model, positive=True)
    with rejected("has a zero"):
        refute("A _||_ B", instance(FAIR, COPY), model=model, positive=True)


@pytest.mark.parametrize(
    ("model", "witness"),
    [
        (bayes("A", "C", "ACB"), instance(COPY)),
        (bayes("A", "AB", A=None), instance(table("AB", 1, 0, 0, 1, 0, 1, A=TERNARY), A=TERNARY)),
        (bayes("A", NOISY), instance(NOISY, FAIR)),
        (bayes("A", NOISY), Instance({}, (NOISY,))),
        (bayes("A", NOISY), instance(table("AB", "2/3", "1/3", "1/3", "2/3"))),
        (bayes("A", TIED, symbols={"p": ("real",)}), instance(NOISY, parameters={"p": "2/3"})),
        (bayes("A", TIED), instance(table("AB", 0, 1, "1/3", "2/3"), parameters={"p": 0})),
        (markov("A", "ABC"), instance(NOISY, table("BA", 2, 1, 1, 2))),
        (markov("AB", COPY), instance(COPY, NOISY)),
    ],
)
def test_instances_of_models(model, witness):
    assert refute("A _||_ B", witness, model=model)


def test_a_variable_in_no_table_has_the_states_of_the_model_or_else_two():
    model = markov("A", "B", A=TERNARY, B=None)
    (sides,) = refute("P(A=2) = P(B=1)", instance(), model=model).details
    assert (sides.left, sides.right) == (Fraction(1, 3), Fraction(1, 2))


@pytest.mark.parametrize(
    ("model", "witness", "complaint"),
    [
        (bayes("A", "AB", A=TERNARY), instance(COPY), "states are not the model's"),
        (bayes("A", "B"), instance(COPY), "does not fit the graph"),
        (bayes("B", "BA"), instance(COPY), "does not fit the graph"),
        (bayes("A", "AB"), instance(table("AB", 2, 1, 1, 2)), "does not sum to 1"),
        (bayes("A", "AB"), instance(COPY, NOISY), "two tables"),
        (bayes("A", NOISY), instance(NOISY, COPY), "two tables"),
        (bayes("A", NOISY), instance(COPY), "changes a table"),
        (bayes("A", NOISY), instance(table("BA", "2/3", "1/3", "1/3", "2/3")), "changes a table"),
        (bayes("A", NOISY), instance(), "lacks a table"),
        (bayes("A", TIED), instance(NOISY, parameters={"p": "1/3"}), "changes a table"),
        (bayes("A", TIED), instance(TIED, parameters={"p": "1/3"}), "not of numbers"),
        (bayes("A", TIED), instance(NOISY, parameters={"p": "2/3", "q": 1}), "not the symbols"),
        (markov("AC", "BC"), instance(NOISY), "does not fit the graph"),
        (markov("AB"), instance(COPY), "does not fit the graph"),
        (markov(NOISY), instance(NOISY, NOISY), "does not fit the graph"),
        (
            markov(TIED, symbols={"p": ("real", "integer")}),
            instance(NOISY, parameters={"p": "2/3"}),
            "breaks its assumptions",
        ),
        (
            markov(table("AB", ("^", P, -1), 1, 1, 1)),
            instance(NOISY, parameters={"p": 0}),
            "divide by zero",
        ),
        (
            bayes("A", TIED),
            instance(table("AB", 2, -1, "1/3", "2/3"), parameters={"p": 2}),
            "not positive",
        ),
    ],
)
def test_what_is_no_instance_of_the_model(model, witness, complaint):
    with rejected(complaint):
        refute("A _||_ B", witness, model=model)


def test_an_instance_inside_a_certificate_is_completed_by_the_model():
    model = bayes("A", TIED, "BC", "D", C=None, D=None)
    free, states = [table("C", 0, 0, 1, C=TERNARY)], {"C": TERNARY, "D": ("only",)}
    with rejected("symbol has no value"):
        complete(model, free, states, {}, Budget())
    witness = complete(model, free, states, {"p": Fraction(2, 3)}, Budget())
    assert witness.states == {"A": BINARY, "B": BINARY, "C": TERNARY, "D": ("only",)}
    assert [factor.rows for factor in witness.factors] == [NOISY.rows, {("2",): 1}]
    assert refute("A _||_ B", witness, model=model)


@pytest.mark.parametrize("rows", [{("0", "0"): 0}, {("0", "0"): -Fraction(1, 2)}, {("0", "2"): 1}])
def test_each_value_and_state_of_a_function_counts(rows):
    values = Factor(("A", "B"), {cell: Fraction(value) for cell, value in rows.items()})
    with rejected("a function has a bad row"):
        refute("A _||_ B", replace(instance(COPY), functions={"f": values}), "function f(A, B)")


def test_a_table_is_of_some_variable():
    with rejected("not of numbers"):
        refute("A _||_ B", instance(COPY, Factor((), {(): Fraction(1)})))
