"""The steps that open shorthand, in their order."""

from indep.text.shorthand import (
    actions,
    bare_letters,
    definitions,
    distributions,
    entropies,
    means,
    members,
    products,
    quantities,
)
from indep.text.shorthand.draft import Draft
from indep.text.syntax import tree

_STEPS = (
    members.check_counters_have_ranges,
    actions.read_hats,
    definitions.read_definitions,
    products.read_long_intersections,
    products.read_factorizations,
    products.read_added_constants,
    entropies.read_differential_entropies,
    entropies.read_functions_of_variables,
    bare_letters.give_letters_their_variables,
    distributions.read_second_distribution,
    means.bracket_means,
    quantities.put_in_definitions,
    means.declare_constants_and_functions,
)
# Some steps look at the whole question for each of its parts. What books write is far smaller.
_MOST_NODES = 1_000


def open_shorthand(draft: Draft) -> None:
    for step in _STEPS:
        if len(draft.nodes(tree.Node)) > _MOST_NODES:
            return
        step(draft)
