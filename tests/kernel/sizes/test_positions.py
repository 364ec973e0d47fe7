"""A general position, induction, and cases by order."""

from kernel.building import rejected
from kernel.goals import left_by, printed, question
from kernel.sizes.indices import ONE, TWO, N, T, chance, with_sizes

from indep.kernel.core.language import Each, Equation
from indep.kernel.core.logic import Lemma, Lemmas, Premise
from indep.kernel.core.sizes import Span
from indep.kernel.judgement import Judgement
from indep.kernel.sizes.positions import Compare, Position, at_general_position


def test_a_general_position_is_bounded_by_its_range_alone():
    (goal,) = left_by(Position(Premise()), question("H(X_t) = 0 for t = 2..N"))
    assert goal.claim.left.x == ("X_t",) and not goal.premises
    assert goal.setting.sizes.positions == ("t",)
    assert goal.setting.sizes.conditions == ((TWO, T), (T, N))


def test_induction_supposes_the_claim_at_earlier_positions_only():
    (goal,) = left_by(Position(Premise(), "s"), question("H(X_t) = 0 for t = 2..N"))
    assert printed(*goal.premises) == "H(X_s) = 0 for s = 2..t-1"


def test_a_range_with_no_counter_gives_a_condition_and_no_induction():
    whole = question("H(X_{1:N}) = 0")
    from_two = whole.about(Each(Span("", TWO, N), whole.claim))
    assert at_general_position(from_two) == with_sizes(whole, conditions=((TWO, N),))
    with rejected("letter is in use"):
        at_general_position(from_two, "s")


def test_a_general_position_is_a_new_letter():
    goal = question("H(X_t) = 0 for t = 1..N")
    with rejected("letter is in use"):
        at_general_position(at_general_position(goal).about(goal.claim))
    for earlier in ("N", "t", ""):
        with rejected("letter is in use"):
            at_general_position(goal, earlier)
    with rejected("not about each position"):
        at_general_position(question("H(X_{1:N}) = 0"))


def test_two_cases_leave_out_no_size():
    cases = left_by(Compare(N, TWO, Premise(), Premise()), question("H(X_{1:N}) = 0"))
    assert [case.setting.sizes.conditions for case in cases] == [((N, TWO),), ((TWO.plus(1), N),)]
    assert not any(case.setting.sizes.positions for case in cases)


def test_a_lemma_cannot_bring_in_a_letter():
    goal, stray = question("H(X_t) = H(X_t) for t = 1..N"), Equation(chance("X_t"), chance("X_t"))
    with rejected("t has no value"):
        Judgement(goal, "proved", Lemmas((Lemma(stray, Premise()),), Position(Premise())))
    with rejected("t has no value"):
        Judgement(goal, "proved", Compare(T, ONE, Premise(), Premise()))
