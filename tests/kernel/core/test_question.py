import pytest
from kernel.building import PAIR, ask, instance, parse_claim, rejected

from indep.kernel.core.language import negation
from indep.kernel.core.question import Question, Setting, Trait, pick


def test_a_question_assumes_nothing_unless_it_says_so():
    assert Question(parse_claim("A _||_ B")) == ask("A _||_ B", "", positive=False, model=None)


def test_traits():
    assert ask("A _||_ B").traits == Trait.ZEROS
    assert ask("A _||_ B", positive=True, model=PAIR).traits == Trait.POSITIVE | Trait.MODEL
    assert ask("A _||_ B", "binary A").traits == Trait.ZEROS | Trait.STATES
    assert ask("A _||_ B", "constant K").traits == Trait.ZEROS | Trait.FUNCTIONS
    claim, narrowed = parse_claim("imap: A -> B"), Setting("any", PAIR, instance=instance())
    for stated in (claim, negation(claim)):
        expected = Trait.ZEROS | Trait.MODEL | Trait.INSTANCE | Trait.GRAPH
        assert Question(stated, (), narrowed).traits == expected


def test_the_events_of_a_question_include_those_of_its_premises():
    assert ask("A _||_ B", "P(A=1) = P(A)").events == (("A", None), ("B", None), ("A", "1"))


@pytest.mark.parametrize("index", [-1, 2])
def test_an_index_does_not_wrap_round(index):
    assert [pick("ab", 0), pick("ab", 1)] == ["a", "b"]
    with rejected("no such letter"):
        pick("ab", index, "letter")


def test_a_causal_setting_keeps_its_model():
    setting = ask("A _||_ B", model=PAIR, causal=True).setting
    assert setting.without_model() == setting
