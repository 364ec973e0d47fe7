from dataclasses import FrozenInstanceError, fields
from fractions import Fraction

import pytest
from kernel.building import (
    ask,
    atom,
    bayes,
    instance,
    parse_claim,
    parse_expression,
    rejected,
    table,
)

from indep.kernel.core.language import (
    Independence,
    Primed,
    Sum,
    alternatives,
    conjuncts,
    events_in,
    free_names,
    intervenes,
    negation,
    nodes_in,
)


@pytest.mark.parametrize(
    "parts", ["AA/B/", "A/A/", "A/B/A", "A/B/B", "A/B/CC", "A/B/Z", "Z/B/", "A/Z/"]
)
def test_a_variable_has_one_role(parts):
    with rejected("names a variable twice"):
        Independence(*map(tuple, parts.split("/")), context=(("Z", "1"),))


def test_statements_are_equal_up_to_symmetry_and_order():
    first = parse_claim("A, B _||_ C | D, E, F=0, G=1")
    second = parse_claim("C _||_ B, A | G=1, E, F=0, D")
    assert first == second
    assert hash(first) == hash(second)


def test_other_statements_differ():
    texts = ["A _||_ B", "A _||_ C", "C _||_ B", "A _||_ B, C", "A, C _||_ B", "not A _||_ B"]
    texts += ["A _||_ B | C", "A _||_ B | C=0", "A _||_ B | C=1"]
    claims = list(map(parse_claim, texts))
    assert [claims.count(claim) for claim in claims] == [1] * len(claims)


@pytest.mark.parametrize(
    ("text", "every", "free"),
    [
        ("A _||_ B | C, D=1", "A B C D=1", "ABC"),
        ("not A _||_ B or C _||_ A", "A B C", "ABC"),
        ("P(A | B=1) / P(C) = 1 - P(D)", "A B=1 C D", "ACD"),
        ("sum_{A, C} P(A, B, A=1) = 1", "A A=1 B C", "B"),
        ("sum_A P(A) = P(B | A)", "A B", "BA"),
        ("sum_A sum_B P(A, B) = sum_C P(D) sum_E P(E)", "A B C D E", "D"),
        ("imap: A -> B", "", ""),
    ],
)
def test_the_variables_of_a_claim(text, every, free):
    assert set(events_in(parse_claim(text))) == atom(every)
    assert free_names(parse_claim(text)) == tuple(free)


def test_alternatives():
    first, second = parse_claim("A _||_ B"), parse_claim("not A _||_ C")
    assert alternatives(parse_claim("A _||_ B or not A _||_ C")) == (first, second)
    assert alternatives(second) == (second,)


def test_a_search_cannot_alter_the_question():
    claims = ["A _||_ B", "not A _||_ B", "A _||_ B or A _||_ C", "1 = 1", "imap: A -> B"]
    values = [*map(parse_claim, claims), ask("1 = 1"), bayes("A"), table("A", 1, 1), instance()]
    values += map(parse_expression, ["P(A)", "2 P(A)", "1 - P(A)", "sum_A P(A)"])
    for value in values:
        with pytest.raises(FrozenInstanceError):
            setattr(value, fields(value)[0].name, None)


def test_a_negation_turns_alternatives_into_conjuncts():
    parts = ["A _||_ B", "not A _||_ C"]
    either, both = (ask({"kind": kind, "parts": parts}).claim for kind in ("or", "and"))
    opposite = parse_claim("not A _||_ B"), parse_claim("A _||_ C")
    assert conjuncts(negation(either)) == alternatives(negation(both)) == opposite
    assert conjuncts(both) == alternatives(either)
    assert conjuncts(either) == (either,) and alternatives(both) == (both,)


def test_the_events_of_an_intervention_and_of_an_information():
    done, information = map(parse_expression, ("P(A | do(B), C=1)", "I(A; B | C)"))
    assert list(events_in(done)) == [("A", None), ("B", None), ("C", "1")]
    assert list(events_in(information)) == [(name, None) for name in "ABC"]
    assert free_names(information) == ()
    assert intervenes(information, Sum(("A",), done)) and not intervenes(information)


def test_a_primed_state_has_a_slot_of_its_own():
    assert free_names(parse_claim("P(A) = P(A=a')")) == ("A", ("A", Primed(1)))


def test_nodes_come_in_reading_order():
    assert [n for n in nodes_in(parse_claim("1 + 2 = 3")) if type(n) is Fraction] == [1, 2, 3]
