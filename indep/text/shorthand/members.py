"""E[X_i] = 0 beside a claim about X_1 and X_2 is meant of each i, but does not say which."""

from indep.text.names import listing
from indep.text.shorthand.draft import Draft, nodes_of
from indep.text.syntax import tree

_COUNTERS = ("i", "j", "k", "n", "t")


def check_counters_have_ranges(draft: Draft) -> None:
    """A letter that nothing binds is part of a name, so such a premise would go unused."""
    if draft.declarations.model or draft.has_header("model"):
        return
    supposed = list(nodes_of([premise for _, premise in draft.premises], tree.Name))
    asked = list(nodes_of([claim for _, claim in draft.claims], tree.Name))
    known = {name.text for name in supposed}
    for _, premise in draft.premises:
        if not isinstance(premise, tree.Chain | tree.ForAll):
            continue
        for name in nodes_of(premise, tree.Name):
            if name.label not in _COUNTERS or not _is_only_a_subscript(draft, name, supposed):
                continue
            family = (other for other in asked if other.stem == name.stem)
            members = {m.text: int(m.label) for m in family if m.label and m.label.isdecimal()}
            if members and known.isdisjoint(members):
                low, high = min(members.values()), max(members.values())
                raise name.at.error(
                    f"{name.text} would be one variable, apart from {listing(list(members))}; "
                    f"to say this of each, end the line with `for {name.label} = {low}..{high}`; "
                    "if it is another variable, put it in double quotes"
                )


def _is_only_a_subscript(draft: Draft, name: tree.Name, supposed: list[tree.Name]) -> bool:
    """Its letter is in no claim, no range and no arithmetic, and no sum runs over it."""
    letter = name.label
    uses = sum(label.text == letter for label in draft.nodes(tree.Label))
    if uses > sum(other.label == letter for other in supposed):
        return False
    binders = nodes_of([over.binders for over in draft.nodes(tree.Over)], tree.Name)
    is_bound = any(letter in (binder.text, binder.label) for binder in binders)
    return not is_bound and all(span.counter != letter for span in draft.nodes(tree.Span))
