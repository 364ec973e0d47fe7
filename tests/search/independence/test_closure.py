import pickle
from random import Random

import pytest
from search.independence.asking import prove, question
from search.independence.auditing import (
    audited,
    axiom_closure,
    elementary,
    statements,
    unused_steps,
)

from indep import InputError, LimitError, Statement, closure
from indep.kernel.core.budget import Budget
from indep.kernel.judgement import Judgement
from indep.search.core.quota import StepQuota
from indep.search.core.scheduler import Cost
from indep.search.independence.derivation import Derivation, write_steps
from indep.search.independence.elementary import ElementaryClosure
from indep.search.independence.triples import Variables, ordered

CHAIN = ["c _|_ a | b", "d _|_ a,b | c", "e _|_ a,b,c | d", "f _|_ a,b,c,d | e"]
CHAIN.append("g _|_ a,b,c,d,e | f")


def closed_sets(size, positive):
    """Ganter's enumeration: each closed set is reached once, from a smaller one."""
    every = [str(spelled(claim)) for claim in elementary("ABCD"[:size])]
    pending, count = [([], 0)], 0
    while pending:
        basis, start = pending.pop()
        count += 1
        closed = closure(basis, positive=positive)
        missing = [number for number, text in enumerate(every) if text not in closed]
        for number in (number for number in missing if number >= start):
            larger = closure([*basis, every[number]], positive=positive)
            if next(n for n in missing if every[n] in larger) == number:
                pending.append(([*basis, every[number]], number + 1))
    return count


@pytest.mark.parametrize(
    ("size", "positive", "count"), [(3, False, 22), (4, False, 26_424), (4, True, 6_482)]
)
def test_the_numbers_of_semigraphoids_and_graphoids(size, positive, count):
    assert closed_sets(size, positive) == count


@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_members_and_derivations_agree_with_the_axioms_applied_blindly(seed, positive):
    random, every = Random(seed), statements("ABCDE")
    premises = random.sample(every, 2) + random.sample(elementary("ABCDE"), 6)
    expected, closed = axiom_closure(premises, positive), closure(premises, positive=positive)
    assert set(closed) == expected
    assert len(closed) == len(expected)
    for claim in random.sample(every, 40):
        assert (claim in closed) == (claim in expected)
        assert (prove(question(premises, claim, positive), Cost.QUICK) is not None) == (
            claim in expected
        )
        if claim in expected and claim not in premises:
            assert not unused_steps(closed.derivation(claim).certificate, len(premises))


@pytest.mark.parametrize("positive", [False, True])
def test_the_long_way_round_through_elementary_statements_is_valid_too(positive):
    premises = tuple(Random(3).sample(statements("ABCDE"), 8))
    variables = Variables(premises)
    numbers = {ordered(*variables.encode(premise)): n for n, premise in enumerate(premises)}
    closed = ElementaryClosure(numbers, positive, StepQuota(Budget(), 1000))
    for claim in axiom_closure(premises, positive):
        derivation, goal = Derivation(numbers), variables.encode(claim)
        closed.derive(goal, derivation)
        proof = write_steps(derivation, goal, variables, numbers, len(premises))
        assert Judgement(question(premises, claim, positive), "proved", proof)


def test_no_conditioning_variable_is_dropped():
    closed = closure(["k _|_ m | n,t", "k _|_ n"])
    assert sorted(map(str, closed)) == ["k _||_ m | n, t", "k _||_ n"]
    assert "k _|_ m" not in closed


def test_a_chain_of_seven():
    closed = closure(CHAIN)
    assert len(closed) == len(set(closed)) == 1141
    assert sum(len(s.x) == len(s.y) == 1 for s in closed) == 351
    assert all(isinstance(member, Statement) for member in closed)
    assert audited(closed.derivation("a _|_ g | d")) == "proved"
    assert pickle.loads(pickle.dumps(closed)) == closed


def test_closures_compare_as_sets():
    premises = ["A _||_ B | C", "A _||_ C | B"]
    assert closure(premises) < closure(premises, positive=True) == closure("A _||_ B, C")
    assert not closure([])
    assert "A _||_ {}" in closure([])
    assert "A _||_ Q" not in closure(premises)


def test_a_closure_too_large_is_refused_before_it_is_built():
    with pytest.raises(LimitError, match="ask implies"):
        closure("X _||_ " + ", ".join(f"Y{n}" for n in range(200)))
    with pytest.raises(LimitError, match="timeout"):
        closure(CHAIN, timeout=0)


def test_many_variables_are_fine_when_the_closure_is_small():
    assert len(closure([f"X{n} _||_ X{n + 1} | X{n + 2}" for n in range(300)])) == 300


@pytest.mark.parametrize("text", ["not A _||_ B", "A _||_ B | C=1", "P(A) = P(A | B)"])
def test_only_plain_independences_are_taken(text):
    with pytest.raises(InputError, match=r"statement 2: .* not a plain independence"):
        closure(["A _||_ B", text])


def test_a_stranger_has_no_derivation():
    with pytest.raises(InputError, match="not in the closure"):
        closure(CHAIN).derivation("a _||_ g")


@pytest.mark.parametrize("positive", [False, True])
def test_a_small_closure_is_the_same_set_in_the_same_words_as_by_the_general_route(positive):
    random, every = Random(5), statements("CAEBD")
    for _ in range(40):
        stated = random.sample(every, random.randrange(4))
        given = random.choice([list, tuple, set])(
            random.choice([spelled(s), str(spelled(s))]) for s in stated
        )
        small = closure(given, positive=positive)
        general = closure(given, positive=positive, timeout=1000)
        assert type(small) is not type(general)
        assert small == general == small == closure(stated[::-1], positive=positive)
        assert hash(small) == hash(general) == hash(frozenset(small))
        assert list(map(str, small)) == list(map(str, general))
        assert list(small.elementary()) == list(general.elementary())
        assert (repr(small), len(small), bool(small)) == (
            repr(general),
            len(general),
            bool(general),
        )
        assert pickle.loads(pickle.dumps([small, *small])) == [general, *small]


def spelled(claim):
    return Statement(claim.x, claim.y, claim.z)


def outcome(premises, **options):
    try:
        closed = closure(premises, **options)
    except InputError as error:
        return str(error)
    return sorted(map(str, closed)), "A _||_ B" in closed, "b _||_ a" in closed


@pytest.mark.parametrize(
    "premises",
    [
        ["A _||_ B", "a _||_ C | B"],
        ["a _||_ b", "a _||_ c | b"],
        ["X_1 _||_ X1", "X_01 _||_ B"],
        ["A _||_ A"],
        ["A _||_ B | rest", "C _||_ D"],
        ["positive", "A _||_ B | C", "A _||_ C | B"],
        ["positive _||_ B"],
        ["not _||_ B"],
        ["AB _||_ C", "A _||_ B"],
        [Statement("A, B", "C"), Statement("a", "A")],
        [Statement("A", "B", context={"C": 1})],
        ["A _||_ B", 3],
    ],
    ids=str,
)
def test_remembered_readings_change_no_reading(premises):
    assert outcome(iter(premises)) == outcome(premises) == outcome(premises, timeout=1000)


def test_small_closures_on_different_names_differ():
    assert closure(["A _||_ B"]) != closure(["A _||_ C"])
