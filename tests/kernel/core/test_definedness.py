from itertools import permutations, product

import pytest
from kernel.building import BINARY, atom, atoms, enumerated, outcomes, parse_expression

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import Possible, is_defined, required
from indep.kernel.core.errors import LimitError

# An expression, what is possible where it is defined, and what is where it is also nonzero.
REQUIRED = [
    ("2", None, None),
    ("P(A | B)", "B", "A B"),
    ("2 P(A | B)", "B", "A B"),
    ("0 * P(A | B)", None, "A B"),
    ("2 / P(A)", "A", "A"),
    ("P(A | B) / P(C | A)", "A C/B", "A C/A B"),
    ("P(A | B, C) P(A | B)", "B", "A B C/A B"),
    ("P(A | B) P(C) / P(A)", "A/", "A/A B/C"),
    ("P(A | B) + P(A | C)", "B/C", "B/C"),
    ("2 (P(A | B) + P(A | C))", "B/C", "B/C"),
    ("(P(A | B) + P(A | C)) P(A | B)", "B", "B/C/A B"),
    ("sum_B P(A | B, C)", "C", "A C"),
    ("sum_B P(A | B=1)", "B=1", "A B=1"),
]


@pytest.mark.parametrize(("text", "defined", "nonzero"), REQUIRED)
def test_what_an_expression_requires(text, defined, nonzero):
    expression = parse_expression(text)
    assert required(expression) == ([] if defined is None else atoms(defined))
    assert required(expression, True) == ([] if nonzero is None else atoms(nonzero))


# An expression, events that make it defined, and events that do not.
DEFINED = [
    ("P(A | B)", "B C", "A/C"),
    ("1 + P(A | B) - P(A | C)", "B/C", "B"),
    ("P(A | B) P(B | C)", "C", "A"),
    ("P(C | A, B) P(A | B) P(B) / 2 / P(C)", "C", "A B"),
    ("P(A) (1 + P(C | B))", "B", "A"),
    ("P(A) / P(B | C)", "B C", "B/C"),
    ("P(A) / P(A)", "A", "B"),
    ("sum_B P(A | C) P(B | C)", "B C", "A B"),
]


@pytest.mark.parametrize(("text", "enough", "too_few"), DEFINED)
def test_where_an_expression_is_defined(text, enough, too_few):
    expression = parse_expression(text)
    assert is_defined(expression, atoms(enough), False, Budget())
    assert not is_defined(expression, atoms(too_few), False, Budget())
    assert is_defined(expression, [], True, Budget())


@pytest.mark.parametrize("text", ["1 / 0", "sum_B P(A | B)", "1 / (P(A) - P(B))"])
def test_what_no_possible_event_makes_defined(text):
    assert not is_defined(parse_expression(text), atoms("A B"), False, Budget())


@pytest.mark.parametrize("support", ["000", "000 011", "001 010 100", "000 010 101 111"])
def test_the_two_tables_above_are_true_of_distributions_with_zeros(support):
    joint = enumerated(dict.fromkeys("ABC", BINARY), [outcomes("ABC", support)])

    def possible(events, at):
        parts = [] if events is None else atoms(events)
        return all(joint.probability({n: state or at[n] for n, state in part}) for part in parts)

    for at, (text, defined, nonzero) in product(joint.cells("ABC"), REQUIRED):
        value = joint.value(text, at)
        assert value is None or possible(nonzero if value else defined, at), text
    for at, (text, enough, _) in product(joint.cells("ABC"), DEFINED):
        assert not possible(enough, at) or joint.value(text, at) is not None, text


def possible(known, rules=(), positive=False, work=10**6):
    listed = [(atoms(needed), atom(gained)) for needed, gained in rules]
    return Possible(atoms(known), listed, positive, Budget(work=work))


def test_parts_of_a_possible_event_are_possible():
    known = possible("A B=1/C")
    assert all(map(known.has, atoms("/A/B=1/A B=1/C")))
    assert not any(map(known.has, atoms("B/B=0/A C/D")))
    assert Possible([], [], False, Budget()).has(atom(""))


def test_rules_apply_in_any_order_once_all_their_conditions_hold():
    rules = [("D", "E"), ("A/B", "C"), ("C", "D"), ("A/F", "G"), ("E", "A")]
    assert possible("A/B", rules).atoms == atoms("/A/B/C/D/E")
    assert possible("A", rules).atoms == atoms("/A")
    for order in permutations(rules[:3]):
        assert possible("A/B", order).has(atom("E"))


def test_positivity_gives_no_variable_two_values():
    known = possible("", positive=True)
    assert known.has(atom("A B=1 C#0"))
    assert not any(map(known.has, atoms("A=0 A=1/A A=1/A A#0")))


def test_rules_are_paid_for():
    with pytest.raises(LimitError):
        possible("A", [("A", "A")] * 100, work=50)
