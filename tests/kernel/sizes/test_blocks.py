"""The finite question that stands for all sizes."""

from fractions import Fraction

import pytest
from kernel.building import rejected
from kernel.goals import left_by, printed, question
from kernel.sizes.indices import CHAIN, DAG, FACTORIZES, ONE, N, T, at_position, chance, with_sizes

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Each, Equation, Independence, Indexed, Probability
from indep.kernel.core.logic import Premise
from indep.kernel.core.sizes import Index, Span
from indep.kernel.sizes.blocks import Blocks, Division, Use, divide, fact_at
from indep.kernel.sizes.order import order_of


def finite(division, *lines):
    (goal,) = left_by(Blocks(division, Premise()), at_position(*lines))
    assert goal.setting.sizes is None
    return goal


def scopes(goal):
    return [" ".join(factor.scope) for factor in goal.model.factors]


def test_a_template_gives_a_model_on_blocks():
    claim = "X_{1:t-1} _||_ X_{t+1:N} | X_t for t = 1..N"
    chain, path = (finite(Division(), model, claim) for model in (CHAIN, CHAIN.replace(">", "-")))
    assert chain.model.directed and scopes(chain) == ["X_{1:t-1}", "X_{1:t-1} X_t", "X_t X_{t+1:N}"]
    assert not path.model.directed and scopes(path) == ["X_{1:t-1} X_t", "X_{t+1:N} X_t"]
    assert finite(Division(), claim).model is None


def test_an_edge_passes_over_a_block_that_may_be_empty():
    goal = at_position(CHAIN, "X_s _||_ X_t | X_{s+1:t-1} for t = 2..N, s = 1..t-1")
    assert "X_s" in divide(goal, Division(), Budget()).question.model.parents["X_t"]


def test_blocks_on_a_cycle_are_joined_and_share_their_parents():
    goal = at_position("model S_t -> A_t -> S_{t+1}", "S_t _||_ A_{t+1:N} for t = 1..N")
    parents = divide(goal, Division(), Budget()).question.model.parents
    assert parents["S_{t+1:N}"] == ("A_t",) and set(parents["A_{t+1:N}"]) == {"A_t", "S_{t+1:N}"}


def test_what_a_factorization_leaves_out_may_depend_on_everything():
    premise = "P(X_{1:N}, W) = P(W) prod_{i=1}^N P(X_i | W)"
    lines = "states S: 2", "function f(F)", premise, "X_1 _||_ X_{2:N}, Y_{1:N} | V"
    assert scopes(finite(Division(factorization=0), *lines)) == [
        "W",
        "W X_1",
        "W X_{2:N}",
        "W X_1 X_{2:N} V",
        "W X_1 X_{2:N} V S",
        "W X_1 X_{2:N} V S F",
        "W X_1 X_{2:N} V S F Y_1",
        "W X_1 X_{2:N} V S F Y_1 Y_{2:N}",
    ]


def test_the_factorization_over_the_dag_gives_a_model_round_a_centre():
    goal = finite(Division(factorization=0), DAG, FACTORIZES, "H(pa(X_t)) = 0 for t = 1..N")
    assert [factor.scope for factor in goal.model.factors] == [
        ("pa(X_t)",),
        ("pa(X_t)", "X_{1:t-1} ∖ pa(X_t)"),
        ("pa(X_t)", "X_t"),
        ("pa(X_t)", "X_{1:t-1} ∖ pa(X_t)", "X_t", "X_{t+1:N}"),
    ]


def test_round_a_member_the_joint_is_a_function_of_its_blanket_times_one_without_it():
    lines = DAG, "constant c", FACTORIZES, "H(X_t) = H(Y_t) for t = 1..N"
    goal = finite(Division(factorization=0, around=T), *lines)
    assert goal.model is None
    assert goal.setting.functions == {
        "c": (),
        "f": ("X_t", "mb(X_t) ∖ X_{t:N}", "mb(X_t) ∖ X_{1:t}"),
        "g": (
            "mb(X_t) ∖ X_{t:N}",
            "X_{1:t-1} ∖ mb(X_t)",
            "mb(X_t) ∖ X_{1:t}",
            "X_{t+1:N} ∖ mb(X_t)",
        ),
    }
    (premise,), (_, blanket, rest) = goal.premises, goal.setting.functions.values()
    assert {name for name, _ in premise.left.events} == {*blanket, *rest}
    assert [tuple(dict(f.arguments)) for f in premise.right.factors] == [blanket, rest]
    with rejected("the DAG has one variable"):
        alone = with_sizes(at_position(*lines), conditions=((ONE, T), (T, N), (N, ONE)))
        divide(alone, Division(factorization=0, around=T), Budget())


def test_each_fact_is_used_at_its_positions():
    premises = "A _||_ B and B _||_ C", "H(X_s) = H(X_u) for u = 2..N, s = 1..u-1"
    goal = at_position(*premises, "H(X_t) = 0 for t = 2..N")
    divided = divide(goal, Division((Use(2, (T, T.plus(-1))), Use(1))), Budget())
    assert list(divided.used) == list(divided.question.premises)
    assert list(map(printed, divided.used)) == ['H("X_{t-1}") = H(X_t)', "B _||_ C"]
    for outside in ((T, T), (T, Index(""))):
        with rejected("outside its range"):
            divide(goal, Division((Use(2, outside),)), Budget())
    with rejected("v has no value"):
        divide(goal, Division((Use(2, (Index("v"),)),)), Budget())


def test_a_range_with_no_counter_gives_no_value_to_the_numbers_in_it():
    sizes = question("H(X_{1:N}) = 0").setting.sizes
    first = Equation(chance("X_1"), chance("W"))
    assert fact_at(Each(Span("", ONE, N), first), [N], sizes, order_of(sizes)) == first


@pytest.mark.parametrize(
    ("lines", "division", "complaint"),
    [
        (["H(X_s) = H(X_t) for s = 1..N, t = 1..N"], Division(), "order of two positions"),
        (
            ["H(X_t) = 0 for t = 2..N", "H(X_t) = 0 for t = 1..N"],
            Division((Use(0, (T,)),)),
            "outside its range",
        ),
        (["H(X_1) = 0", "H(X_t) = 0 for t = 1..N"], Division((Use(0, (T,)),)), "no range left"),
        (["H(W) = 0 for N >= 2", "H(X_{1:N}) = 0"], Division((Use(0),)), "no fixed length"),
        (["H(X_t) = 0 for t = 1..N"], Division(cuts=(Index("u"),)), "u has no value"),
        (["H(X_t) = 0 for t = 1..N"], Division(around=T), "there is no DAG"),
        ([DAG, FACTORIZES, "H(X_1) = 0"], Division((), (), 0, Index("#")), "# has no value"),
        ([DAG, "H(X_t) = 0 for t = 1..N"], Division(around=T), "has no factorization"),
        (
            [DAG, FACTORIZES, "H(X_t) = 0 for t = 1..N"],
            Division((), (), 0),
            "no variable's relatives",
        ),
        (
            [DAG, FACTORIZES, "H(X_t) = 0 for t = 1..N"],
            Division((), (), 0, T.plus(1)),
            "order of two|not in the DAG",
        ),
        (
            [DAG, "H(pa(X_t)) = H(pa(X_{t-1})) for t = 2..N"],
            Division(),
            "relatives of two variables",
        ),
        (
            [DAG, "constant f", FACTORIZES, "H(X_t) = 0 for t = 1..N"],
            Division((), (), 0, T),
            "name is taken",
        ),
        ([DAG, "X_{1:t-1} _||_ nd(X_t) for t = 1..N"], Division(), "both sides"),
    ],
)
def test_a_wrong_division_is_refused(lines, division, complaint):
    with rejected(complaint):
        divide(at_position(*lines), division, Budget())


def test_what_only_a_lemma_or_a_case_can_bring_is_refused():
    goal = question("P(X_{1:N}, W=0) = 1")
    divide(goal, Division(), Budget())
    power = Indexed("product", Span("i", ONE, N), chance("W"))
    for wrong, complaint in [
        (goal.about(Equation(power, chance("W"))), "no fixed length"),
        (with_sizes(goal, conditions=((N, Index("")),)), "no size is left"),
        (goal.about(goal.claim, [Independence(("X_t",), ("W",))]), "t has no value"),
        (goal.about(Equation(Probability((("X_1", "0"),)), Fraction(1))), "a block has no states"),
        (question(CHAIN, "H(X_1) = 0").about(goal.claim), "unknown variable"),
    ]:
        with rejected(complaint):
            divide(wrong, Division(), Budget())


def test_only_the_factorization_over_the_dag_says_anything_of_a_blanket():
    chain = "P(X_{1:N}) = prod_{i=1}^N P(X_i | X_{1:i-1})"
    with rejected("has no factorization"):
        finite(Division(factorization=0, around=T), DAG, chain, "H(X_t) = 0 for t = 1..N")


def test_an_entropy_that_may_be_zero_stands_only_beside_what_is_defined():
    finite(Division(), "H(X_{2:N}) P(A) log(2) + P(A) P(A | B) P(C | D) = 1")
    finite(Division(), "(H(X_{2:N}) + P(A | B)) P(A) = log(2)")
    with rejected("an entropy that is zero"):
        finite(Division(), "H(X_{2:N}) P(A) P(A | B) = log(2)")


def test_each_block_of_a_continuous_family_is_continuous_whatever_its_name():
    goal = at_position(DAG, "continuous X_{1:N}", "H(pa(X_t)) >= 0 for t = 1..N")
    divided = divide(goal, Division(), Budget())
    assert divided.question.setting.continuous == {block.name for block in divided.blocks}
    assert "pa(X_t)" in divided.question.setting.continuous


def test_nothing_becomes_continuous_or_ceases_to_be():
    goal = finite(Division(), "continuous X_{1:N}, W", "H(X_{1:N}, Y_{1:N}, V, W) = 0")
    assert goal.setting.continuous == {"X_{1:N}", "W"}
