"""A whole question as text that reads back the same."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain

from indep.kernel.core.language import (
    Applied,
    Claim,
    Event,
    Independence,
    Information,
    Intervention,
    Names,
    Node,
    Or,
    Primed,
    Probability,
    Sum,
    event_of,
    events_in,
    free_names,
    nodes_in,
)
from indep.kernel.core.question import Setting
from indep.text.names import lowered, quote
from indep.text.printing.lookalikes import like_events, like_other_names
from indep.text.printing.notation import (
    Math,
    Token,
    exactly,
    joined,
    listed,
    math,
    named,
    one,
    words,
)
from indep.text.printing.printer import printed
from indep.text.printing.ranges import graph_lines_of, with_members


def headers_of(setting: Setting, spelled: Callable[[Node], Math] = printed) -> list[Math]:
    """The lines that declare its states and functions, and its graph for every size."""
    sizes = setting.sizes
    lines = [with_members(line, sizes) for line in graph_lines_of(sizes)] if sizes else []
    if setting.continuous:
        stems = sizes.families if sizes else {}
        names = (name[:-1] if name in stems else name for name in sorted(setting.continuous))
        lines.append(math(words("continuous"), " ", listed(names)))
    for name, states in setting.states.items():
        counted = states == tuple(map(str, range(len(states))))
        # A dot at the end of a name may be taken for a full stop.
        shown = joined(", ", (one("quoted" if s.endswith(".") else "name", s) for s in states))
        if counted:
            shown = exactly(len(states))
        elif len(states) == 1:
            shown = math("{", shown, "}")
        lines.append(math(words("states"), " ", named(name), ": ", shown))
    for name, scope in setting.functions.items():
        declared = spelled(_head(name, scope))
        lines.append(math(words("function" if scope else "constant"), " ", declared))
    return lines


def spelling_in(setting: Setting, claims: Sequence[Claim]) -> Callable[[Node], Math]:
    spelled, sizes = spelling(claims, setting.declared, setting.functions), setting.sizes
    return spelled if sizes is None else lambda node: with_members(spelled(node), sizes)


def spelling(
    claims: Sequence[Claim],
    declared: Mapping[str, Names | None],
    functions: Mapping[str, Names] | None = None,
) -> Callable[[Node], Math]:
    """A printer for these claims, which quotes what would else be read in another way."""
    heads = [_head(name, scope) for name, scope in (functions or {}).items()]
    nodes = [node for claim in (*claims, *heads) for node in nodes_in(claim)]
    doubtful, explicit = _like_values(nodes, declared), _unfit_for_lower_case(nodes, declared)
    doubtful |= like_other_names(nodes, declared)
    # A dot at the end of a name may be taken for a full stop.
    written = {part for claim in claims for event in events_in(claim) for part in event}
    doubtful |= {w for w in written if isinstance(w, str) and w.endswith(".") and w not in declared}

    def spelled(token: Token) -> Token:
        if token.kind == "name" and token.under:
            variable = token.under[0].text
            return Token("quoted", variable) if variable in explicit else token
        if token.kind == "name" and token.text in doubtful:
            return Token("quoted", token.text)
        return token._replace(under=Math(map(spelled, token.under))) if token.under else token

    def with_quotes(node: Node) -> Math:
        text = printed(node)
        if names := like_events(node):
            text = math(text, " ", words("for all"), " ", listed(names))
        return Math(map(spelled, text)) if doubtful or explicit else text

    return with_quotes


def _head(function: str, scope: Names) -> Applied:
    return Applied(function, tuple((name, None) for name in scope))


def _mentions(nodes: Sequence[Node], *kinds: type) -> set[Event]:
    return {event for node in nodes if isinstance(node, kinds) for event in events_in(node)}


def _bound(nodes: Sequence[Node]) -> set[Event]:
    return {event_of(slot) for node in nodes if isinstance(node, Sum) for slot in node.names}


def _like_values(nodes: Sequence[Node], declared: Mapping[str, Names | None]) -> set[str]:
    """The variables and named states that look like lower-case values."""
    events, bound = _mentions(nodes, Probability, Intervention, Applied, Information), _bound(nodes)
    if not events and not bound:
        return set()
    plain = {name for name, _ in _mentions(nodes, Independence)}
    present, summed_over = {name for name, _ in events}, {name for name, _ in bound}
    names = present | summed_over
    values = {lowered(name) for name in chain(names, plain, declared) if lowered(name) != name}
    doubtful = {
        name
        for name in names
        if lowered(name) == name and (name in values or "'" in name or name not in present)
    }
    doubtful |= {name for name, _ in _mentions(nodes, Information) if lowered(name) == name}
    doubtful = {name for name in doubtful - plain if name not in declared}
    for name, state in events:
        if isinstance(state, str) and not declared.get(name) and not state.isdecimal():
            stem = state.replace("'", "")
            if stem in values or (stem in names and stem == lowered(stem)):
                doubtful.add(state)
    return doubtful


def _unfit_for_lower_case(nodes: Sequence[Node], declared: Mapping[str, Names | None]) -> set[str]:
    """The variables whose further states would be misread or refused, if written as x'."""
    events = _mentions(nodes, Probability, Intervention, Applied, Information, Independence)
    mentioned = events | _bound(nodes)
    if not (primed := {name for name, state in mentioned if isinstance(state, Primed)}):
        return set()
    present = {name for name, _ in events}
    names = {name for name, _ in mentioned}.union(declared)
    alike = Counter(lowered(name).replace("'", "") for name in names)
    states = {state for _, state in events}.union(*(listed or () for listed in declared.values()))
    taken = {s.replace("'", "") for s in states if isinstance(s, str) and "'" in s}
    unfit = {
        name
        for name in primed
        if name not in present
        or not (low := lowered(name))[:1].islower()
        or "'" in name
        or quote(low) != low
        or alike[low] > 1
        or low in taken
    }
    for node in (node for node in nodes if isinstance(node, Or)):
        sides = Counter(slot for part in node.parts for slot in free_names(part))
        unfit |= {slot[0] for slot, count in sides.items() if count > 1 and type(slot) is tuple}
    return unfit
