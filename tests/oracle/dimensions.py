"""Dimensions of models on binary variables: ranks of Jacobians at a point, modulo a prime."""

from itertools import combinations, product
from math import prod
from random import Random

import networkx
from flint import nmod_mat

PRIME = 2**61 - 1


def mixed_graphs(names):
    """Each set of arrows that follow this order, with each set of confounded pairs."""
    pairs = list(combinations(names, 2))
    choices = [c for size in range(len(pairs) + 1) for c in combinations(pairs, size)]
    return product(choices, choices)


def as_text(names, arrows, confounded):
    return "; ".join([*names, *map(" -> ".join, arrows), *map(" <-> ".join, confounded)])


def hidden_model(names, arrows, confounded, hidden_states=3):
    """The dimension of the distributions that the graph has, with hidden causes of this size."""
    random = Random(0)
    parents = {
        name: [a for a, b in arrows if b == name] + [pair for pair in confounded if name in pair]
        for name in names
    }
    # Each hidden cause is uniform, up to a constant: its children's tables can make up for that.
    chances, columns = {}, {}
    for number, cell in enumerate(product((0, 1), repeat=len(names))):
        for hidden in product(range(hidden_states), repeat=len(confounded)):
            at = dict(zip([*names, *confounded], cell + hidden, strict=True))
            rows = [(name, *(at[parent] for parent in parents[name])) for name in names]
            for row in rows:
                if row not in chances:
                    chances[row], columns[row] = random.randrange(PRIME), [0] * 2 ** len(names)
            entries = [chances[row] if at[row[0]] else 1 - chances[row] for row in rows]
            for place, row in enumerate(rows):
                others = prod(entries[:place] + entries[place + 1 :])
                columns[row][number] += others if at[row[0]] else -others
    return nmod_mat([[v % PRIME for v in column] for column in columns.values()], PRIME).rank()


def independence_model(names, arrows, confounded):
    """The dimension of the distributions with the graph's independences.

    It has a parameter for each set in which no two variables can be separated given the others
    (Hu and Evans, 2020). networkx does the separating.
    """
    dag = networkx.DiGraph([*arrows, *((pair, end) for pair in confounded for end in pair)])
    dag.add_nodes_from(names)
    sets = [set(s) for size in range(len(names) + 1) for s in combinations(names, size)]
    separations = [
        ({a, b}, given)
        for a, b in combinations(names, 2)
        for given in sets
        if not given & {a, b} and networkx.is_d_separator(dag, {a}, {b}, given)
    ]
    return sum(not any(pair <= s <= pair | given for pair, given in separations) for s in sets[1:])
