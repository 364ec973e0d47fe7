"""Blocks part each family, and their edges are those of the members, at each size and DAG."""

from dataclasses import replace
from itertools import product

import networkx as nx
import pytest
from kernel.building import rejected
from kernel.sizes.indices import ONE, TWO, N, T
from soundness.every_size import sets_around

from indep.kernel.core.budget import Budget
from indep.kernel.core.sizes import Edges, Index, Sizes, Span
from indep.kernel.sizes.cutting import Cutting, cuts_for
from indep.kernel.sizes.members import KINSHIPS
from indep.kernel.sizes.order import order_of

TWO_FAMILIES = Sizes(("N",), {"X_": (ONE, N), "Y_": (Index(""), N)}, ((ONE, T), (T, N)), ("t",))
CENTRE = Index("i")
ANY_DAG = Sizes(("N",), {"X_": (ONE, N)}, ((ONE, CENTRE), (CENTRE, N)), ("i",), dag="X_")
NAMED = [*(f"{kinship}(X_i)" for kinship in KINSHIPS), "X_i", "X_{1:i-1}", "X_{i+1:N}"]


def cut(names, sizes, *more):
    return Cutting(names, more, sizes, order_of(sizes), Budget())


def block_names(names, sizes, *more):
    return " ".join(block.name for block in cut(names, sizes, *more).blocks)


def test_a_family_is_cut_where_a_name_starts_or_stops():
    assert (
        block_names(["X_t", "W"], TWO_FAMILIES)
        == "Y_0 X_{1:t-1} Y_{1:t-1} X_t Y_t X_{t+1:N} Y_{t+1:N}"
    )
    assert block_names([], TWO_FAMILIES, N) == "Y_0 X_{1:N-1} Y_{1:N-1} X_N Y_N"
    order = order_of(TWO_FAMILIES)
    assert cuts_for(["X_{t+1:t}"], TWO_FAMILIES, order) == cuts_for([], TWO_FAMILIES, order)


@pytest.mark.parametrize(("after", "last"), [(0, "X_t"), (1, "X_{t:N}")])
def test_a_block_is_named_as_one_member_only_if_it_is_one(after, last):
    conditions = (ONE, T), (T.plus(after), N), (N, T.plus(after))
    sizes = Sizes(("N",), {"X_": (ONE, N)}, conditions, ("t",))
    assert block_names([], sizes, T) == f"X_{{1:t-1}} {last}"


def test_a_name_is_the_blocks_of_those_members_that_exist():
    expected = {
        "X_{0:t}": ["X_{1:t-1}", "X_t"],
        "X_{1:N+3} ∖ X_t ∖ X_{1:t-1}": ["X_{t+1:N}"],
        "X_{t+1:t}": [],
        "Y_t": ["Y_t"],
        "W": ["W"],
    }
    cutting = cut(list(expected), TWO_FAMILIES)
    assert {name: cutting.variables(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("tail", "head", "joined"),
    [
        ("X_s", "X_{s+1}", "X_{1:t-1}>X_t X_t>X_{t+1:N}"),
        ("X_{s+2}", "X_s", "X_t>X_{1:t-1} X_{t+1:N}>X_{1:t-1} X_{t+1:N}>X_t"),
        ("X_s", "Y_s", "X_{1:t-1}>Y_{1:t-1} X_t>Y_t X_{t+1:N}>Y_{t+1:N}"),
        ("W", "X_1", "W>X_{1:t-1} W>X_t"),
        ("X_{N+1}", "W", ""),
    ],
)
def test_two_blocks_are_joined_if_an_edge_ever_joins_their_members(tail, head, joined):
    edges = Edges(tail, head, (Span("s", ONE, N),))
    assert " ".join(map(">".join, cut(["X_t"], TWO_FAMILIES).quotient([edges]))) == joined


def test_an_empty_range_gives_no_edge():
    assert not list(cut([], TWO_FAMILIES).quotient([Edges("V", "W", (Span("s", TWO, ONE),))]))


def kinds_of_edges():
    """In some DAGs, round each centre: which sets hold a member, and which hold its child."""
    members, edges = set(), set()
    drawn = [nx.gnp_random_graph(7, 0.35, seed).edges for seed in range(150)]
    rare = [(1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (3, 6), (1, 5)]  # 5 is a spouse of 3
    for graph in map(nx.DiGraph, (*drawn, rare, [*rare, (1, 6)])):
        for centre in graph:
            sets = sets_around(graph, centre)
            sets["nondescendants(X_i)"] = sets["nd(X_i)"] | sets["pa(X_i)"]
            held = {n: frozenset(name for name in NAMED if n in sets[name]) for n in graph}
            members.update(held.values())
            edges.update((held[tail], held[head]) for tail, head in graph.edges)
    return members, edges


def test_round_a_centre_the_blocks_and_their_edges_are_those_that_some_dag_has():
    cutting, (members, edges) = cut(NAMED, ANY_DAG), kinds_of_edges()
    held = {
        block.name: frozenset(name for name in NAMED if block.name in cutting.variables(name))
        for block in cutting.blocks
    }
    assert len(held) == len(members) and set(held.values()) == members
    joined = {(held[tail], held[head]) for tail, head in cutting.quotient_of_any_dag()}
    assert joined == {(tail, head) for tail, head in edges if tail != head}


@pytest.mark.parametrize(
    ("names", "blocks"),
    [
        (["pa(X_i)"], ["pa(X_i)", "X_{1:i-1} ∖ pa(X_i)", "X_i", "X_{i+1:N}"]),
        (
            ["ne(X_i)"],
            [
                "ne(X_i) ∖ X_{i:N}",
                "X_{1:i-1} ∖ ne(X_i)",
                "X_i",
                "ne(X_i) ∖ X_{1:i}",
                "X_{i+1:N} ∖ ne(X_i)",
            ],
        ),
        (
            ["nd(X_i)"],
            [
                "X_{1:i-1} ∖ nd(X_i)",
                "nd(X_i) ∖ X_{i:N}",
                "X_i",
                "X_{i+1:N} ∖ nd(X_i)",
                "nd(X_i) ∖ X_{1:i}",
            ],
        ),
        (
            ["nondescendants(X_i)"],
            [
                "X_{1:i-1}",
                "X_i",
                "X_{i+1:N} ∖ nondescendants(X_i)",
                "nondescendants(X_i) ∖ X_{1:i}",
            ],
        ),
        (
            ["pa(X_i)", "an(X_i)"],
            ["pa(X_i)", "an(X_i) ∖ pa(X_i)", "X_{1:i-1} ∖ pa(X_i) ∖ an(X_i)", "X_i", "X_{i+1:N}"],
        ),
        (
            ["ne(X_i)", "mb(X_i)"],
            [
                "ne(X_i) ∖ X_{i:N}",
                "X_{1:i-1} ∖ ne(X_i) ∖ mb(X_i)",
                "X_3an",
                "X_i",
                "ne(X_i) ∖ X_{1:i}",
                "X_{i+1:N} ∖ ne(X_i) ∖ mb(X_i)",
                "X_7de",
            ],
        ),
        (
            ["an(X_i)", "mb(X_i)", "de(X_i)"],
            [
                "X_1pa",
                "an(X_i) ∖ mb(X_i)",
                "X_{1:i-1} ∖ an(X_i) ∖ mb(X_i)",
                "X_4ea",
                "X_i",
                "X_6ch",
                "de(X_i) ∖ mb(X_i)",
                "X_{i+1:N} ∖ mb(X_i) ∖ de(X_i)",
                "X_9la",
            ],
        ),
    ],
)
def test_kinds_that_no_name_tells_apart_are_one_block_with_a_plain_name(names, blocks):
    assert [block.name for block in cut(names, ANY_DAG).blocks] == blocks


def test_blocks_that_stay_together_keep_the_edges_of_each_kind():
    edges = cut(["ch(X_i)"], ANY_DAG).quotient_of_any_dag()
    assert sorted(map(" > ".join, edges)) == [
        "X_i > ch(X_i)",
        "X_{1:i-1} > X_i",
        "X_{1:i-1} > X_{i+1:N} ∖ ch(X_i)",
        "X_{1:i-1} > ch(X_i)",
        "X_{i+1:N} ∖ ch(X_i) > ch(X_i)",
        "ch(X_i) > X_{i+1:N} ∖ ch(X_i)",
    ]


def test_single_members_beside_the_centre_are_split_by_kind_and_not_joined():
    sizes = replace(ANY_DAG, conditions=((TWO, CENTRE), (CENTRE.plus(1), N)))
    cutting = cut(["ne(X_i)", "X_{i-1}", "X_{i+1}"], sizes)
    before, after = map(cutting.variables, ("X_{i-1}", "X_{i+1}"))
    assert (before, after) == (["X_3pa", "X_{i-1} ∖ ne(X_i)"], ["X_6ch", "X_{i+1} ∖ ne(X_i)"])
    edges = set(cutting.quotient_of_any_dag())
    assert edges.isdisjoint([*product(before, before), *product(after, after)])
    assert [block.name for block in cutting.blocks] == [
        "X_1pa",
        "X_{1:i-2} ∖ ne(X_i)",
        "X_3pa",
        "X_{i-1} ∖ ne(X_i)",
        "X_i",
        "X_6ch",
        "X_{i+1} ∖ ne(X_i)",
        "X_8ch",
        "X_{i+2:N} ∖ ne(X_i)",
    ]


def test_another_family_is_no_part_of_the_dag():
    cutting = cut(["pa(X_i)"], replace(ANY_DAG, families=TWO_FAMILIES.families))
    assert cutting.variables("Y_{1:i}") == ["Y_{1:i-1}", "Y_i"]
    assert not any("Y" in tail + head for tail, head in cutting.quotient_of_any_dag())


@pytest.mark.parametrize(
    ("names", "complaint"),
    [
        (["X_i", "X_1"], "order of two positions"),
        (["pa(Y_i)"], "only the members of the DAG"),
        (["pa(X_{N+1})"], "not in the DAG"),
        (["pa(X_1)", "pa(X_0)"], "not in the DAG"),
    ],
)
def test_what_cannot_be_cut_is_refused(names, complaint):
    with rejected(complaint):
        cut(names, replace(ANY_DAG, families=TWO_FAMILIES.families))
