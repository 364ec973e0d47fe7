import pytest
from kernel.building import atom, atoms, parse_claim, rejected

from indep.kernel.calculus.relations import relation
from indep.kernel.calculus.terms import conditional
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError


def related(premise, at="", work=10**6):
    return relation(parse_claim(premise), atoms(at), Budget(work=work))


def powers(above, below):
    return dict.fromkeys(atoms(above), 1) | dict.fromkeys(atoms(below), -1)


def test_a_conditional_needs_its_condition_and_is_zero_with_the_joint_event():
    assert list(conditional(atom("A"), atom("B"))) == atoms("B/A B/A B/B")


def test_an_independence_at_given_events():
    stated = related("A _||_ B | C, D=1", "A=0/B/C#2 D=1")
    first, second, whole, given = atoms("A=0 C#2 D=1/B C#2 D=1/A=0 B C#2 D=1/C#2 D=1")
    assert stated == (
        [((first, second), whole)],
        [whole],
        {whole: 1, given: 1, first: -1, second: -1},
    )


def test_decomposition_and_weak_union_are_built_in():
    assert related("A, C _||_ B, D", "A/B/").powers == powers("A B", "A/B")
    assert related("A, C _||_ B, D", "A/B/C D").powers == powers("A B C D/C D", "A C D/B C D")


@pytest.mark.parametrize(
    ("premise", "at", "complaint"),
    [
        ("A _||_ B", "A C/B/", "not the premise's"),
        ("A _||_ B", "A/B C/", "not the premise's"),
        ("A _||_ B", "A/A/", "not the premise's"),
        ("A _||_ B", "A/B/C", "not the premise's"),
        ("A _||_ B | C", "A/B/", "not the premise's"),
        ("A _||_ B | C=1", "A/B/C=0", "not the premise's"),
        ("A _||_ B | C=1", "A/B/C", "not the premise's"),
        ("A _||_ B | C=1", "A/B/", "leaves the premise's context"),
        ("A _||_ B", "A/B", "three events"),
        ("not A _||_ B", "A/B/", "gives no relation"),
        ("P(A) = P(B) + P(C)", "", "gives no relation"),
        ("P(A) = sum_B P(B | A)", "", "gives no relation"),
        ("P(A) = 0", "", "gives no relation"),
        ("P(A) = 2 P(B)", "", "constant factor"),
    ],
)
def test_what_a_premise_does_not_say(premise, at, complaint):
    with rejected(complaint):
        related(premise, at)


def test_an_equation_at_given_values():
    stated = related("2 P(A | B) = 2 P(C) / P(D)", "A=1")
    assert stated.atoms == atoms("A=1 B/C/D")
    assert stated.powers == powers("A=1 B/D", "B/C")
    rules = [(set(needed) - {atom("")}, gained) for needed, gained in stated.rules]
    assert rules == [
        (set(atoms("A=1 B/D")), atom("C")),
        (set(atoms("A=1 B/D")), atom("D")),
        (set(atoms("B/C/D")), atom("A=1 B")),
    ]


def test_a_relation_is_paid_for():
    with pytest.raises(LimitError):
        related("P(A)" * 40 + " = " + "P(B)" * 40, work=9000)


def test_a_primed_state_has_its_own_value():
    assert related("P(A) = P(A=a')", "A=0/A=1").powers == powers("A=0", "A=1")
