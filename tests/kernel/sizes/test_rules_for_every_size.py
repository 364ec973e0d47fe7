"""Each guard of the rules about sizes, tripped."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from indep import CertificateError, implies
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Each, Equation, Independence, Probability
from indep.kernel.core.logic import Lemma, Lemmas, Premise
from indep.kernel.core.question import Question
from indep.kernel.core.sizes import Edges, Index, Span
from indep.kernel.judgement import Judgement
from indep.kernel.sizes.blocks import Blocks, Division, Use, divide
from indep.kernel.sizes.order import Order
from indep.kernel.sizes.positions import Compare, Position, at_general_position
from indep.kernel.sizes.telescoping import Run, Telescoping, paired, summed, telescoped
from indep.kernel.sizes.written_out import AtSize, written_out
from indep.text.elaborate.declarations import Declarations
from indep.text.reading import QuestionText

CHAIN = "model X_{i-1} -> X_i for i = 2..N"
DAG, FACTORIZES = "dag X_{1:N}", "P(X_{1:N}) = prod_{i=1}^N P(X_i | pa(X_i))"
N, T, ONE, TWO = Index("N"), Index("t"), Index("", 1), Index("", 2)
UP = Run(Span("i", ONE, N))


def question(*lines):
    *premises, claim = (("", line) for line in lines)
    reading, *_ = QuestionText(premises, [claim], Declarations()).readings()
    return Question(reading.content.claims[0], tuple(reading.content.premises), reading.setting)


def at_position(*lines):
    goal = question(*lines)
    while isinstance(goal.claim, Each):
        goal = at_general_position(goal)
    return goal


def with_sizes(goal, **changes):
    return replace(
        goal, setting=replace(goal.setting, sizes=replace(goal.setting.sizes, **changes))
    )


def chance(events, given=""):
    return Probability(*(tuple((name, None) for name in part.split()) for part in (events, given)))


def refuses(complaint):
    return pytest.raises(CertificateError, match=complaint)


def holds(pair, at):
    low, high = (at[index.letter] + index.offset for index in pair)
    return low <= high


def test_an_order_knows_just_what_holds_at_all_whole_values():
    rng, letters, checks = Random(0), ("", "a", "b"), 0
    for _ in range(150):
        pairs = [
            tuple(Index(rng.choice(letters), rng.randint(-1, 1)) for _ in "ab") for _ in range(4)
        ]
        *conditions, (low, high) = pairs
        each = ({"": 0, "a": a, "b": b} for a, b in product(range(-9, 10), repeat=2))
        models = [at for at in each if all(holds(pair, at) for pair in conditions)]
        order = Order().given(*conditions)
        assert order.possible == bool(models)
        assert order.shows(low, high) == all(holds((low, high), at) for at in models)
        checks += bool(models)
    assert checks > 50


def test_an_edge_passes_over_a_block_that_may_be_empty():
    goal = at_position(CHAIN, "X_s _||_ X_t | X_{s+1:t-1} for t = 2..N, s = 1..t-1")
    assert "X_s" in divide(goal, Division(), Budget()).question.model.parents["X_t"]


def test_blocks_on_a_cycle_are_joined_and_share_their_parents():
    goal = at_position("model S_t -> A_t -> S_{t+1}", "S_t _||_ A_{t+1:N} for t = 1..N")
    parents = divide(goal, Division(), Budget()).question.model.parents
    assert parents["S_{t+1:N}"] == ("A_t",) and set(parents["A_{t+1:N}"]) == {"A_t", "S_{t+1:N}"}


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
    with refuses(complaint):
        divide(at_position(*lines), division, Budget())


@pytest.mark.parametrize(
    ("premise", "complaint"),
    [
        ("P(X_{1:N}) = prod_{i=2}^N P(X_i | X_{i-1})", "not covered just once"),
        ("P(X_{1:N}) = P(X_1) prod_{i=1}^N P(X_i)", "not covered just once"),
        ("P(X_{1:N}) = P(X_{1:N-2}) prod_{i=N-1}^N P(X_{1:i})", "does not follow the counter"),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_i | X_{-i})", "may form a cycle"),
        ("P(X_{1:N}, W) = P(W | X_1) prod_{i=1}^N P(X_i | W)", "may form a cycle"),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_i | W)", "not on the left side"),
        ("P(X_{1:N}, W) = prod_{i=1}^N P(X_i)", "different variables"),
        ("P(X_{1:N}, W) = P(W) P(W) prod_{i=1}^N P(X_i)", "two conditionals"),
        ("P(X_{1:N} | W=1) = prod_{i=1}^N P(X_i | W=1)", "about all states"),
        ("P(X_{1:N}) = (prod_{i=1}^N P(X_i)) / P(X_1)", "no factorization"),
        ("P(X_{1:N}) = sum_{i=1}^N P(X_i)", "no factorization"),
        ("P(X_{1:N}) <= prod_{i=1}^N P(X_i)", "no factorization"),
    ],
)
def test_only_a_factorization_gives_a_model(premise, complaint):
    with refuses(complaint):
        divide(question(premise, "H(X_{1:N}) = 0"), Division(factorization=0), Budget())


def test_a_general_position_is_a_new_letter():
    goal = question("H(X_t) = 0 for t = 1..N")
    with refuses("letter is in use"):
        at_general_position(at_general_position(goal).about(goal.claim))
    with refuses("letter is in use"):
        at_general_position(goal, earlier="N")
    with refuses("not about each position"):
        at_general_position(question("H(X_{1:N}) = 0"))
    assert at_general_position(goal, "s").premises[0].span == Span("s", ONE, T.plus(-1))


def test_a_lemma_cannot_bring_in_a_letter():
    goal, stray = question("H(X_t) = H(X_t) for t = 1..N"), Equation(chance("X_t"), chance("X_t"))
    with refuses("t has no value"):
        Judgement(goal, "proved", Lemmas((Lemma(stray, Premise()),), Position(Premise())))
    with refuses("t has no value"):
        Judgement(goal, "proved", Compare(T, ONE, Premise(), Premise()))


@pytest.mark.parametrize(
    ("claim", "changes", "complaint"),
    [
        (
            "P(X_{1:N}) = prod_{i=1}^N P(X_i | W)",
            {"partial": chance("X_{1:i}", "W")},
            "may be undefined",
        ),
        (
            "P(X_{1:N} | W) = sum_W prod_{i=1}^N P(X_i | W)",
            {"partial": chance("X_{1:i}", "W")},
            "summed over",
        ),
        (
            "P(X_{1:N} | Y_1) = prod_{i=1}^N P(X_i | Y_i)",
            {"partial": chance("X_{1:i}", "Y_{1:i}")},
            "may be undefined",
        ),
        ("P(X_{1:N}) = sum_{i=1}^N P(X_i)", {}, "a sum is no product"),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_i)", {"products": ()}, "there is no product"),
        (
            "P(X_{1:N}) = prod_{i=1}^N P(X_i)",
            {"start": (chance("X_1"),)},
            "does not have these factors",
        ),
        ("P(X_{1:N}) = prod_{i=2}^N P(X_i)", {}, "shorter than the induction"),
        (
            "P(X_{1:N}) = prod_{i=3}^N P(X_i)",
            {"run": Run(Span("i", Index("", 3), N))},
            "may run backwards",
        ),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_i)", {"run": Run(Span("N", ONE, N))}, "letter is in use"),
        (
            "P(X_{1:N}) = prod_{i=1}^N P(X_i)",
            {"run": Run(Span("i", ONE, TWO))},
            "cannot be aligned",
        ),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_i)", {"partial": chance("X_{1:i+1}")}, "out of range"),
    ],
)
def test_a_wrong_induction_on_a_product_is_refused(claim, changes, complaint):
    goal = question(claim)
    side = goal.claim.right
    indexed = side if hasattr(side, "span") else side.body
    with refuses(complaint):
        telescoped(
            goal, replace(Telescoping(UP, (indexed,), (), chance("X_{1:i}")), **changes), Budget()
        )


def test_terms_are_added_only_where_that_keeps_the_comparison():
    with refuses("cannot be added"):
        summed(question("H(X_{1:N}) != sum_{i=1}^N H(X_i)"), UP, Fraction(0), Budget())
    with refuses("may be undefined"):
        summed(question("1 = sum_{i=1}^N P(X_i)"), UP, chance("X_{1:i}", "W"), Budget())
    with refuses("there is no sum"):
        summed(question("H(X_{1:N}) = 0"), UP, Fraction(0), Budget())
    with refuses("no equation"):
        paired(question("prod_{i=1}^N P(X_i) <= prod_{i=1}^N P(X_i | W)"), UP, Budget())
    step, rest = summed(question("0 < sum_{i=1}^N H(X_i)"), UP, Fraction(0), Budget())
    assert (step.claim.claim.sign, rest.claim.sign) == ("<=", "<")


def test_one_size_refutes_and_never_proves():
    judgement = implies([DAG], FACTORIZES)._judgement
    goal, size, table = judgement.question, judgement.rule, judgement.witness
    assert Judgement(goal, "refuted", size, table).at_size.status == "refuted"
    with refuses("not sound"):
        Judgement(goal, "proved", replace(size, proof=Premise()))
    with refuses("proves none"):
        size.apply(goal, Budget())
    with refuses("at which size"):
        Judgement(goal, "refuted", size.proof, table)
    with refuses("does not fail"):
        Judgement(goal, "refuted", replace(size, parents={"X_1": (), "X_2": ("X_1",)}), table)
    for wrong, complaint in [
        (AtSize({"N": 0}, {}, size.proof), "not asked at these sizes"),
        (AtSize({}, size.parents, size.proof), "not asked at these sizes"),
        (replace(size, parents=None), "a DAG is given"),
        (replace(size, parents={"X_1": ()}), "other variables"),
        (replace(size, parents={"X_1": ("X_2",), "X_2": ()}), "comes after its child"),
    ]:
        with refuses(complaint):
            Judgement(goal, "refuted", wrong, table)


def test_an_empty_range_is_written_out_as_nothing():
    goal = question("P(X_{2:N} | W) = sum_{X_{2:N}} prod_{i=2}^N P(X_i)")
    assert written_out(goal, {"N": 1}, None, Budget()).claim == Equation(
        chance("W", "W"), Fraction(1)
    )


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
        (with_sizes(goal, conditions=((N, Index("", 0)),)), "no size is left"),
        (with_sizes(goal, positions=("t",)), "no least value"),
        (with_sizes(goal, families={"X_": (Index("", -1), N)}), "negative index"),
        (with_sizes(goal, template=replace(template, edges=(*template.edges, backwards))), "cycle"),
    ]:
        with refuses(complaint):
            Judgement(wrong, "proved", proof)


def test_each_block_of_a_continuous_family_is_continuous_whatever_its_name():
    goal = at_position(DAG, "continuous X_{1:N}", "H(pa(X_t)) >= 0 for t = 1..N")
    divided = divide(goal, Division(), Budget())
    assert divided.question.setting.continuous == {block.name for block in divided.blocks}
    assert "pa(X_t)" in divided.question.setting.continuous


def test_an_induction_names_no_state_that_the_question_lacks():
    goal = question("P(X_{1:N}) = prod_{i=1}^N P(X_i)")
    partial = Probability((("X_{1:i}", None), ("W", "2")))
    with refuses("names a new state"):
        telescoped(goal, Telescoping(UP, (goal.claim.right,), (), partial), Budget())


def test_a_family_is_not_continuous_for_being_named_like_one_that_is():
    goal = question("H(X_{1:N}) >= 0")
    goal = with_sizes(goal, families={"X_": (ONE, N), "X_a_": (ONE, N)})
    goal = replace(goal, setting=replace(goal.setting, continuous=frozenset(["X_"])))
    assert written_out(goal, {"N": 1}, None, Budget()).setting.continuous == {"X_1"}
