"""The ordinary question at one size, which is what a question about every size means."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

from kernel.building import rejected
from kernel.goals import printed, question
from kernel.sizes.indices import CHAIN, DAG, FACTORIZES, ONE, N, at_position, chance, with_sizes
from soundness.every_size import dags, sets_around

from indep import implies
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Equation
from indep.kernel.core.logic import Premise
from indep.kernel.core.question import Setting
from indep.kernel.core.sizes import Index
from indep.kernel.judgement import Judgement
from indep.kernel.sizes.members import name_at
from indep.kernel.sizes.written_out import AtSize, OneSize, is_allowed, written_out


def at(size, *lines):
    return written_out(question(*lines), {"N": size}, None, Budget())


def test_each_letter_has_one_value_within_the_conditions():
    sizes = at_position("H(X_t) = 0 for t = 2..N").setting.sizes
    for size, position in product(range(4), repeat=2):
        assert is_allowed(sizes, {"N": size, "t": position}) == (2 <= position <= size)
    assert not is_allowed(sizes, {"N": 3}) and not is_allowed(sizes, {"N": 3, "t": 2, "u": 1})


def test_premises_and_claim_are_written_out_and_an_empty_premise_is_dropped():
    lines = "X_t _||_ W for t = 2..N", "H(X_{1:N}) = sum_{i=1}^N H(X_i)"
    assert list(map(printed, (*at(3, *lines).premises, at(3, *lines).claim))) == [
        "X_2 _||_ W and X_3 _||_ W",
        "H(X_1, X_2, X_3) = H(X_1) + H(X_2) + H(X_3)",
    ]
    assert at(1, *lines).premises == () and at(1, *lines).setting == Setting()


def test_an_empty_range_is_written_out_as_nothing():
    goal = question("P(X_{2:N} | W) = sum_{X_{2:N}} prod_{i=2}^N P(X_i)")
    assert written_out(goal, {"N": 1}, None, Budget()).claim == Equation(
        chance("W", "W"), Fraction(1)
    )


def test_a_named_state_exists_even_where_its_range_is_empty():
    """Or else W could have one state at N = 1, though a lemma about both holds at each size."""
    lines = "P(W=2 | X_i) > 0 for i = 2..N", "P(X_{1:N}, W=0) < 1"
    assert ("W", "2") in at(1, *lines).events
    assert len(at(2, *lines).premises) == 1 and not at(1, "states W: 3", *lines).premises


def test_a_template_is_written_out():
    arrows = at(3, "states W: 2", "model W -> X_1; X_{1:i-1} -> X_i for i = 2..N", "H(W) = 0").model
    assert [factor.scope for factor in arrows.factors] == [
        ("W",),
        ("W", "X_1"),
        ("X_1", "X_2"),
        ("X_1", "X_2", "X_3"),
    ]
    assert arrows.directed and arrows.states["W"] == ("0", "1")
    lines = at(3, CHAIN.replace(">", "-"), "H(X_1) = 0").model
    assert not lines.directed
    assert [tuple(sorted(factor.scope)) for factor in lines.factors] == [
        ("X_1", "X_2"),
        ("X_2", "X_3"),
    ]


def test_each_name_is_the_members_that_networkx_finds():
    sizes = question(DAG, "H(X_1) = 0").setting.sizes
    for graph in dags(4):
        parents = {f"X_{n}": tuple(f"X_{p}" for p in graph.pred[n]) for n in graph}
        for centre in graph:
            size = OneSize(sizes, {"N": 4}, parents, Budget())
            sets = sets_around(graph, centre)
            sets["X_{0:N+1} ∖ X_i"] = sets.pop("X_{-i}")
            sets["nondescendants(X_i)"] = sets["nd(X_i)"] | sets["pa(X_i)"]
            for name, members in sets.items():
                listed = size.variables(name_at(name, {"i": Index("", centre)}, sizes))
                assert listed == [f"X_{n}" for n in sorted(members)]


def test_a_name_that_means_nothing_at_the_size_is_refused():
    size = OneSize(question(DAG, "H(X_1) = 0").setting.sizes, {"N": 1}, {"X_1": ()}, Budget())
    with rejected("has no value"):
        size.variables("X_t")
    with rejected("not in the DAG"):
        size.variables("pa(X_2)")
    with rejected("not in the DAG"):
        OneSize(replace(size.sizes, dag=None), {"N": 1}, None, Budget()).variables("pa(X_1)")


def test_one_size_refutes_and_never_proves():
    judgement = implies([DAG], FACTORIZES)._judgement
    goal, size, table = judgement.question, judgement.rule, judgement.witness
    assert Judgement(goal, "refuted", size, table).at_size.status == "refuted"
    with rejected("not sound"):
        Judgement(goal, "proved", replace(size, proof=Premise()))
    with rejected("proves none"):
        size.apply(goal, Budget())
    with rejected("at which size"):
        Judgement(goal, "refuted", size.proof, table)
    with rejected("does not fail"):
        Judgement(goal, "refuted", replace(size, parents={"X_1": (), "X_2": ("X_1",)}), table)
    for wrong, complaint in [
        (AtSize({"N": 0}, {}, size.proof), "not asked at these sizes"),
        (AtSize({}, size.parents, size.proof), "not asked at these sizes"),
        (replace(size, parents=None), "a DAG is given"),
        (replace(size, parents={"X_1": ()}), "other variables"),
        (replace(size, parents={"X_1": ("X_2",), "X_2": ()}), "comes after its child"),
    ]:
        with rejected(complaint):
            Judgement(goal, "refuted", wrong, table)


def test_a_family_is_not_continuous_for_being_named_like_one_that_is():
    goal = question("H(X_{1:N}) >= 0")
    goal = with_sizes(goal, families={"X_": (ONE, N), "X_a_": (ONE, N)})
    goal = replace(goal, setting=replace(goal.setting, continuous=frozenset(["X_"])))
    assert written_out(goal, {"N": 1}, None, Budget()).setting.continuous == {"X_1"}
