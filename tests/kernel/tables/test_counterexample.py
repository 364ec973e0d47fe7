from fractions import Fraction

from kernel.building import COPY, PARITY, TERNARY, instance, refute, rejected, table


def cells(*listed):
    return {"kind": "counterexample", "cells": list(listed)}


def test_the_failure_of_each_alternative_is_returned():
    claim = "A _||_ B | C or not A _||_ B"
    first, second = refute(
        claim, instance(PARITY), "A _||_ C; not A _||_ B, C or A _||_ B, C"
    ).details
    assert (first.cell, first.left, first.right) == (dict.fromkeys("ABC", "0"), 2, 1)
    assert second is None


def test_a_given_cell_is_the_only_one_examined():
    witness = instance(table("A", 1, 1, 2, A=TERNARY), A=TERNARY)
    assert refute("P(A) = 0.25", witness, proof=cells({"A": "2"})).details[0].left == Fraction(1, 2)
    with rejected("does not fail"):
        refute("P(A) = 0.25", witness, proof=cells({"A": "1"}))


def test_no_cell_shows_that_a_dependence_fails():
    with rejected("no one cell"):
        refute("not A _||_ B", instance(COPY), proof=cells({"A": "0"}))


def test_each_alternative_needs_its_cell():
    with rejected("needs one cell"):
        refute("A _||_ B or A _||_ C", instance(COPY), proof=cells({"A": "0", "B": "0"}))
