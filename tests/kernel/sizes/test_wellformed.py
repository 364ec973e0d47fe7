"""That a question about every size means something at each size."""

from dataclasses import replace
from fractions import Fraction

import pytest
from kernel.building import rejected
from kernel.goals import question
from kernel.sizes.indices import CHAIN, DAG, ONE, TWO, N, T, chance, with_setting, with_sizes

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import OversizeError
from indep.kernel.core.language import (
    Applied,
    Each,
    Equation,
    Independence,
    Indexed,
    Numeric,
    Probability,
    Proportional,
    Sum,
)
from indep.kernel.core.logic import Premise
from indep.kernel.core.sizes import Edges, Index, Span, Template
from indep.kernel.judgement import Judgement
from indep.kernel.sizes.blocks import Blocks, Division
from indep.kernel.sizes.graphs import network
from indep.kernel.sizes.wellformed import check_letters_of, check_sizes

ONE_NUMBER, ZERO = Fraction(1), Index("")
LETTERS = tuple("abcdefghijklmnopq")


def check(goal):
    check_sizes(goal, Budget())


def says(node):
    return Equation(node, ONE_NUMBER)


def test_the_door_refuses_what_blocks_would_not_keep():
    goal = question(CHAIN, "X_1 _||_ X_{3:N} | X_2")
    template, proof = goal.setting.sizes.template, Blocks(Division(), Premise())
    backwards = Edges("X_N", "X_1")
    stated = Probability((("X_1", "0"),))
    for wrong, complaint in [
        (replace(goal, setting=replace(goal.setting, family="gaussian")), "Gaussians cannot"),
        (replace(goal, setting=replace(goal.setting, causal=True)), "do.* cannot"),
        (replace(goal, setting=replace(goal.setting, states={"X_1": ("0",)})), "no fixed states"),
        (goal.about(Equation(stated, stated)), "none of its states"),
        (goal.about(Independence(("X_1",), ("X_{N+1}",))), "out of range"),
        (goal.about(Independence(("X_1",), ("X_{01}",))), "named like a member"),
        (goal.about(Independence(("X_1",), ("pa(X_2)",))), "needs a line `dag"),
        (with_sizes(goal, families={"X_": (Index("", -1), N)}), "negative index"),
        (with_sizes(goal, template=replace(template, edges=(*template.edges, backwards))), "cycle"),
    ]:
        with rejected(complaint):
            Judgement(wrong, "proved", proof)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"model": network("W", [], {})}, "a model of one size"),
        ({"functions": {"f": ("X_1",)}}, "no functions"),
        ({"states": {"X_a1": ("0",)}}, "named like a member"),
        ({"continuous": frozenset(["X_1"])}, "only as a whole"),
        ({"continuous": frozenset(["X_a1"])}, "named like a member"),
    ],
)
def test_a_declaration_is_of_no_member(changes, complaint):
    goal = question("continuous X_{1:N}, V", "states W: 2", "function f(W)", "H(X_{1:N}) = 0")
    check(goal)
    with rejected(complaint):
        check(with_setting(goal, **changes))


def template(*edges, others=("W",), directed=True):
    return {"template": Template(directed, others, edges)}


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"letters": ("N", "N")}, "listed twice"),
        ({"letters": ("N", "n1")}, "no letter"),
        ({"conditions": ((T, N),)}, "t has no value"),
        ({"positions": ("s", "t"), "conditions": ((ONE, T),)}, "no least value"),
        ({"conditions": ((N, ZERO),)}, "no size is left"),
        ({"families": {}}, "no family"),
        ({"families": {"X_": (ONE, N), "Y": (ONE, N)}}, "no proper stem"),
        (
            {"families": {"X_": (ONE, T)}, "positions": ("t",), "conditions": ((ONE, T),)},
            "t has no",
        ),
        ({"families": {"X_": (Index("", 3), N)}}, "runs backwards"),
        ({"dag": "Y_"}, "on no family"),
        ({"dag": "X_", **template()}, "keep just one"),
        (template(others=("W", "W")), "a variable twice"),
        (template(others=("W", "X_1")), "a variable twice"),
        (template(others=("X_a1",)), "named like a member"),
        (template(Edges("W", "X_s", (Span("s", ONE, T),))), "t has no value"),
        (template(Edges("W", "X_1", (Span("#0", ONE, N),))), "no letter"),
        (template(Edges("W", "X_t")), "t has no value"),
        (template(Edges("V", "X_1")), "unknown variable"),
        (template(Edges("X_1", "X_1")), "cycle"),
    ],
)
def test_letters_families_and_edges_are_checked(changes, complaint):
    with rejected(complaint):
        check(with_sizes(question("H(X_{1:N}) = 0"), **changes))


@pytest.mark.parametrize(
    "changes",
    [
        {"families": {"X_": (ZERO, N), "Y_": (TWO, N)}},
        {"positions": ("t",), "conditions": ((ONE, T),)},
        {"letters": ("N", *LETTERS[:11])},
        {"conditions": ((N, Index("", 1_000_000)),)},
        template(Edges("W", "X_s", (Span("t", ONE, N), Span("s", ONE, T)))),
        template(Edges("X_1", "X_N"), Edges("X_N", "X_1"), directed=False),
    ],
)
def test_what_is_just_within_the_rules_passes(changes):
    check(with_sizes(question("H(X_{1:N}) = 0"), **changes))


@pytest.mark.parametrize(
    "changes", [{"letters": ("N", *LETTERS[:12])}, {"conditions": ((Index("", -1_000_001), N),)}]
)
def test_letters_and_numbers_are_limited(changes):
    with pytest.raises(OversizeError):
        check(with_sizes(question("H(X_{1:N}) = 0"), **changes))


# These pass `check_node`, as a lemma must, and so the rules look for them again.
STRAY = [
    (says(chance("X_t")), "t has no value"),
    (says(Sum(("X_t",), chance("W"))), "t has no value"),
    (Proportional(chance("W"), chance("W"), ("X_t",)), "t has no value"),
    (Each(Span("t", ONE, T), says(chance("X_t"))), "t has no value"),
    (Each(Span("1", ONE, N), says(chance("W"))), "no letter"),
    (says(chance("X_a1")), "named like a member"),
    (says(Applied("f", (("X_1", None),))), "no functions"),
]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        *STRAY,
        (says(Probability(())), "cannot be written"),
        (says(Numeric("X_1")), "no one number"),
        (Each(Span("N", ONE, ONE), says(chance("W"))), "another use"),
        (says(chance("X_0")), "out of range"),
        (says(chance("X_2")), "out of range"),
        (says(chance("pa(X_2)")), "out of range"),
    ],
)
def test_a_line_names_only_what_exists(line, complaint):
    goal = question(DAG, "function f(W)", "H(X_{1:N}) = 0")
    for wrong in (goal.about(line), goal.about(goal.claim, [line])):
        with rejected(complaint):
            check(wrong)


@pytest.mark.parametrize(("line", "complaint"), STRAY)
def test_a_rule_looks_again_for_what_a_lemma_may_have_brought(line, complaint):
    goal = question("function f(W)", "H(X_{1:N}) = 0")
    with rejected(complaint):
        check_letters_of(goal.about(goal.claim, [line]), Budget())


def test_a_range_gives_its_letter_and_its_bounds_to_what_is_inside_it():
    goal = question(DAG, "function f(W)", "P(W=0) f(W) E[V] = P(X_{2:N})")
    product = Indexed("product", Span("t", TWO, N), chance("pa(X_t) X_{t-1} X_2"))
    inside = goal.about(Each(Span("", TWO, N), Each(Span("", ONE, N), says(chance("X_2")))))
    for fine in (goal, goal.about(says(product)), inside):
        check(fine)
        check_letters_of(fine, Budget())


def test_positions_cannot_pile_up_past_the_limit():
    with pytest.raises(OversizeError):
        check_letters_of(with_sizes(question("H(X_{1:N}) = 0"), positions=LETTERS), Budget())


def test_a_template_has_all_the_variables():
    goal = with_sizes(question("H(X_{1:N}, W) = 0"), **template())
    check(goal)
    with rejected("unknown variable"):
        check(goal.about(says(chance("V"))))
