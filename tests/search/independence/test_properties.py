"""Random questions against distributions and graphs whose answers are worked out another way."""

from itertools import combinations, product
from random import Random

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from search.independence.asking import prove, question
from search.independence.auditing import audited, elementary, holds, statements, unused_steps

from indep import implies
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence, Not, Or
from indep.search.independence.catalogue import stored
from indep.search.independence.copying import prove_by_copy
from indep.search.independence.four_variables import STATEMENTS
from indep.search.independence.triples import bits, subsets

seeds = st.integers(0, 10**6).map(Random)
quick = settings(max_examples=40, derandomize=True, deadline=None)


def random_distribution(random, names, positive):
    """Functions of a few coins, or a sparse product of potentials: both have independences."""
    if positive:
        scopes = [random.sample(names, random.randint(2, 3)) for _ in range(random.randint(1, 4))]
        cells = [dict(zip(names, c, strict=True)) for c in product("01", repeat=len(names))]
        return [(c, 2 ** sum(sum(int(c[n]) for n in s) % 2 for s in scopes)) for c in cells]
    points = list(product((0, 1), repeat=3))
    forms = [[a ^ b for a, b, _ in points], [a & b for a, b, _ in points]]
    forms += [[a | b for a, b, _ in points], [b ^ c for _, b, c in points]]
    forms += map(list, zip(*points, strict=True))
    columns = {name: random.sample(forms, random.randint(1, 2)) for name in names}
    return [
        (
            {
                name: str(sum(f[n] << k for k, f in enumerate(forms)))
                for name, forms in columns.items()
            },
            1,
        )
        for n in range(len(points))
    ]


@quick
@given(seeds, st.booleans())
def test_nothing_proved_fails_in_a_distribution_that_meets_the_premises(random, positive):
    rows = random_distribution(random, "ABCDE", positive)
    true = [s for s in elementary("ABCDE") if holds(rows, s)]
    premises = random.sample(true, random.randint(len(true) // 2, len(true)))
    for claim in random.sample(statements("ABCDE"), 6):
        proof = prove(question(premises, claim, positive))
        assert proof is None or holds(rows, claim)


@pytest.mark.parametrize("positive", [False, True])
def test_no_copy_step_proves_what_a_stored_distribution_refutes(positive):
    random = Random(1)
    choices = [(copied, over) for copied in (*bits(15), 3, 6) for over in subsets(15 ^ copied)]
    for table in stored(positive):
        assert table.is_positive or not positive
        true = list(filter(table.holds, STATEMENTS))
        false = [s for s in STATEMENTS if s not in true]
        for copied, over in random.sample(choices, 5):
            premises = [*true, (15, 0, 0)]  # says nothing, but names all four
            assert not prove_by_copy(
                premises, random.choice(false), copied, over, positive, Budget()
            )


@settings(quick, max_examples=80)
@given(seeds, st.booleans())
def test_contexts_dependences_and_alternatives_are_sound(random, positive):
    rows = random_distribution(random, "ABCD", positive)

    def statement():
        s = random.choice(statements("ABCD"))
        if s.z and random.random() < 0.4:
            s = Independence(s.x, s.y, s.z[1:], ((s.z[0], random.choice("01")),))
        return Not(s) if random.random() < 0.2 else s

    def claim():
        return Or((statement(), statement())) if random.random() < 0.2 else statement()

    premises = [p for p in (claim() for _ in range(8)) if holds(rows, p)]
    asked = claim()
    assert audited(implies(premises, asked, positive=positive)) != "proved" or holds(rows, asked)


def local_statements(random, size, ordered):
    names = [f"v{n}" for n in range(size)]
    random.shuffle(names)
    graph = nx.DiGraph()
    graph.add_nodes_from(names)
    density = random.choice((2, 3, 4)) / size
    graph.add_edges_from(pair for pair in combinations(names, 2) if random.random() < density)
    premises = []
    for place, name in enumerate(names):
        below = nx.descendants(graph, name) | {name}
        before = names[:place] if ordered else [other for other in names if other not in below]
        parents = tuple(graph.predecessors(name))
        premises.append(
            Independence((name,), tuple(n for n in before if n not in parents), parents)
        )
    random.shuffle(premises)
    return graph, premises


@settings(quick, max_examples=80)
@given(seeds, st.sampled_from([4, 6, 9, 25]), st.booleans(), st.booleans())
def test_local_statements_imply_exactly_the_d_separations(random, size, ordered, positive):
    graph, premises = local_statements(random, size, ordered)
    for _ in range(4):
        a, b, *rest = random.sample(list(graph), random.randint(2, min(size, 6)))
        x, z = (a, *rest[:1][: random.randint(0, 1)]), tuple(rest[1:])
        verdict = implies(premises, Independence(x, (b,), z), positive=positive)
        separated = nx.is_d_separator(graph, set(x), {b}, set(z))
        assert verdict.status == ("proved" if separated else "refuted")
        if separated and verdict.certificate["kind"] != "premise":
            assert not unused_steps(verdict.certificate, len(premises))
