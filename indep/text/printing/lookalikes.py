"""What the reader would take for something else, if it were printed as it stands."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import prod

from indep.kernel.core.language import (
    Addition,
    And,
    Equation,
    Expression,
    Independence,
    Inequality,
    Intervention,
    Names,
    Node,
    Not,
    Or,
    Probability,
    Product,
    events_in,
    free_names,
    nodes_in,
    operands,
)
from indep.text.conventions import (
    DISTRIBUTIONS,
    LIKE_NOTHING,
    MIRRORED,
    STATE_LETTERS,
    SURE_EVENTS,
    as_typeset,
    beside_number,
    complemented,
    family_key,
    indicated,
    is_generic_state,
    is_lower_case,
    looks_like_variable,
    numbered,
    with_underscore,
)
from indep.text.names import lowered, run_together


def like_other_names(nodes: Sequence[Node], declared: Mapping[str, Names | None]) -> set[str]:
    """Variables that look like several, or like states, and states that look like variables."""
    events = {event for node in nodes if not operands(node) for event in events_in(node)}
    names = {name for name, _ in events}
    state_counts = Counter(name for name, state in events if isinstance(state, str))
    lookalikes = {
        state
        for name, state in events
        if isinstance(state, str)
        and state not in (declared.get(name) or ())
        and (
            state in names
            or state in declared
            or state == lowered(name) != name
            or looks_like_variable(state, name)
            or is_generic_state(state, name)
            or (state in STATE_LETTERS and state_counts[name] == 1)
        )
    }
    if not all(isinstance(node, Independence | Not | And | Or) for node in nodes):
        lookalikes.update(name for name in names if name.replace(".", "").isdecimal())
    undeclared = [name for name in names if name not in declared]
    if not undeclared:
        return lookalikes
    known = names.union(declared)
    folded = {name.lower() for name in known}
    typeset = Counter(map(as_typeset, known))
    families = Counter(family_key(ends[0]) for name in known if (ends := numbered(name)))
    letters = Counter(part for name in undeclared for part in run_together(name))
    states = {state for listed in declared.values() for state in listed or ()}
    added_up = set(_added_up(nodes))
    for name in undeclared:
        parts, member = run_together(name), numbered(name)
        is_word = len(name) in (2, 3) and name.islower() and folded.issuperset(name)
        if (
            any(part.lower() in folded or letters[part] > 1 for part in parts)
            or is_word
            or name in SURE_EVENTS
            or indicated(name) in known
            or folded == DISTRIBUTIONS
            or (name in LIKE_NOTHING and not all(map(str.isdecimal, names)))
            or max(families[family_key(name.rstrip("'") + joint)] for joint in "_^") > 1
            or typeset[as_typeset(name)] > 1
            or with_underscore(name) in known
            or complemented(name) in known
            or (name in states and not name.isdecimal())
            or (member and member[0] in added_up)
            or (member and is_lower_case(name) and member[0][:-1] in folded)
        ):
            lookalikes.add(name)
    return lookalikes


def _added_up(nodes: Sequence[Node]) -> Iterator[str]:
    """The stems of which several terms of one sum have other members, as in total probability."""
    for node in nodes:
        if isinstance(node, Addition):
            chances = (n for n in nodes_in(node) if isinstance(n, Probability | Intervention))
            names = {
                name for chance in chances for name, state in events_in(chance) if state is None
            }
            stems = Counter(parts[0] for name in names if (parts := numbered(name)))
            yield from (stem for stem, count in stems.items() if count > 1)


def like_events(claim: Node) -> list[str]:
    """The variables of a claim that would be read as events, unless it says `for all`."""
    names: dict[str, None] = {}
    for node in nodes_in(claim):
        if isinstance(node, Equation | Inequality) and _suggests_events(node):
            chances = (n for n in nodes_in(node) if isinstance(n, Probability | Intervention))
            before_bar = {
                name for chance in chances for name, state in chance.events if state is None
            }
            names |= {s: None for s in free_names(node) if isinstance(s, str) and s in before_bar}
    return list(names)


def _suggests_events(node: Equation | Inequality) -> bool:
    relation: str = node.sign if isinstance(node, Inequality) else "="
    left, right = node.left, node.right
    if _value(left) is not None:
        left, right, relation = right, left, MIRRORED.get(relation, relation)
    is_alone = isinstance(left, Probability | Intervention)
    if (number := _value(right)) is not None:
        is_total = relation == "=" and number == 1 and isinstance(left, Addition)
        return is_total or bool(beside_number(relation, number, is_alone))
    if not isinstance(left, Probability | Intervention):
        return False
    is_alike = isinstance(right, Probability | Intervention) and {
        lowered(name) for name, _ in left.events
    } == {lowered(name) for name, _ in right.events}
    return relation in ("<", ">") and is_alike


def _value(node: Expression) -> Fraction | None:
    """That of an expression made of numbers alone."""
    if isinstance(node, Fraction):
        return node
    if isinstance(node, Addition):
        parts = node.terms
    elif isinstance(node, Product):
        parts = (*((1, factor) for factor in node.factors), *((-1, d) for d in node.divisors))
    else:
        return None
    values = []
    for sign, part in parts:
        if (value := _value(part)) is None or value.denominator.bit_length() > 400:
            return None
        values.append((sign, value))
    if isinstance(node, Addition):
        return sum((sign * value for sign, value in values), Fraction(0))
    if len(values) > 50 or not all(value or power > 0 for power, value in values):
        return None
    return prod((value**power for power, value in values), start=Fraction(1))
