"""What books say of a row of variables: that they are independent, or a Markov chain."""

import re
from contextlib import suppress

from indep.kernel.core.errors import InputError
from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.entries import Within, read_entries
from indep.text.syntax.tokens import DEPENDENT, INDEPENDENT, RELATIONS

_LINKS = ("->", "<->", "-")
_IS_MARKOV = re.compile(r"(?:is|forms?|are)\s+an?\s+Markov\s+[Cc]hain\b")
_LONGEST_LISTED = 100
_CHAIN_OR_GRAPH = "add the words `is a Markov chain`, or give a graph in a `model` line"


def independent_members(row: tree.Row, given: tree.Group, in_pairs: bool) -> tree.Claim | None:
    """X_1, ..., X_n are independent if each is independent of those before it."""
    if (ends := _ends(row)) is None:
        return None
    at, (first, last) = row.at, ends
    later, earlier = _counters([row, given])
    spans = [tree.Span(at, later.text, _shifted(first, 1), last)]
    if in_pairs:
        spans.append(tree.Span(at, earlier.text, first, _shifted(later, -1)))
    others = earlier if in_pairs else tree.IndexRange(at, first, _shifted(later, -1))
    statement = tree.Statement(at, (_member(row, later), _member(row, others)), given)
    return tree.Repeated(at, statement, tuple(spans))


def read_markov_chain(cursor: Cursor, is_premise: bool) -> tree.Claim | None:
    """A whole text such as X → Y → Z. If something else stands here, nothing is taken.

    As a claim it needs the words, since it could be about the edges of a model.
    """
    at, start = cursor.place, cursor.token
    signs = (*_LINKS, *RELATIONS, INDEPENDENT, DEPENDENT)
    link = next((token.text for token in cursor.ahead(start) if token.text in signs), None)
    groups: list[tree.Group | None] = []  # None for the dots
    with suppress(InputError):
        while link in _LINKS and (not groups or cursor.take(link)):
            groups.append(None if cursor.take("...") else read_entries(cursor, Within.SET))
    is_worded = len(groups) > 2 and cursor.take_pattern(_IS_MARKOV)
    cursor.take(".")
    if not (2 < len(groups) <= _LONGEST_LISTED and cursor.at_end):
        cursor.token = start
        return None
    listed = [group for group in groups if group is not None]
    may_list_edges = any(len(group.entries) > 1 for group in listed[1:-1])  # as Z → X, Z → Y
    if not is_worded and (not is_premise or link == "<->" or may_list_edges):
        raise at.error(_CHAIN_OR_GRAPH)
    if len(listed) < len(groups):
        return _long_chain(listed, groups[-2] is None and groups.count(None) == 1)
    statements = (
        tree.Statement(at, (tree.Group(at, tuple(listed[:now])), listed[now + 1]), listed[now])
        for now in range(1, len(listed) - 1)
    )
    return (tree.Connected if is_worded else tree.Arrows)(at, "and", tuple(statements))


def check_no_graph_is_drawn(lines: list[object]) -> None:
    """Two rows of arrows may be one graph, unless the question is one of information theory."""
    chains = [line for line in lines if isinstance(line, tree.Arrows)]
    if len(chains) > 1 and not any(isinstance(n, tree.Information) for n in tree.walk(lines)):
        raise chains[1].at.error(_CHAIN_OR_GRAPH)


def _long_chain(listed: list[tree.Group], ends_after_dots: bool) -> tree.Claim:
    """X_1 → X_2 → ... → X_n."""
    at = listed[0].at
    names = [entry for group in listed for entry in group.entries if isinstance(entry, tree.Name)]
    if ends_after_dots and len(names) == len(listed) in (2, 3):
        row = tree.Row(at, names[0] if len(names) == 3 else None, *names[-2:])
        if ends := _ends(row):
            (first, last), (now, _) = ends, _counters(row)
            past = _member(row, tree.IndexRange(at, first, _shifted(now, -2)))
            statement = tree.Statement(
                at, (past, _member(row, now)), _member(row, _shifted(now, -1))
            )
            span = tree.Span(at, now.text, _shifted(first, 1), last)
            return tree.Repeated(at, statement, (span,))
    raise at.error("write a long chain as X_1 -> X_2 -> ... -> X_n")


def _ends(row: tree.Row) -> tuple[tree.Index, tree.Index] | None:
    """None unless it counts up by one from a number."""
    names = [name for name in (row.lead, row.start, row.end) if name is not None]
    if len({(name.stem, name.primes, len(name.subscripts)) for name in names}) > 1:
        return None
    labels = [name.label or "" for name in names[:-1]]
    if not all(label.isdecimal() and len(label) < 10 for label in labels):
        return None
    first, last = names[0].subscripts[0], row.end.subscripts[0]
    goes_by_one = int(labels[-1]) - int(labels[0]) == len(labels) - 1
    is_falling = (row.end.label or "").isdecimal() and float(row.end.label or 0) < int(labels[-1])
    if goes_by_one and not is_falling and isinstance(first, tree.Index):
        return (first, last) if isinstance(last, tree.Index) else None
    return None


def _counters(root: object) -> list[tree.Label]:
    """Two letters that are not in use there."""
    nodes = list(tree.walk(root))
    taken = {node.text for node in nodes if isinstance(node, tree.Label | tree.Name)}
    letters = (letter * count for count in range(1, len(taken) + 2) for letter in "ijkl")
    return [tree.Label(nodes[0].at, letter) for letter in letters if letter not in taken][:2]


def _shifted(index: tree.Index, by: int) -> tree.Index:
    at = index.at
    return tree.IndexSum(at, ((1, index), (1 if by > 0 else -1, tree.Label(at, str(abs(by))))))


def _member(row: tree.Row, below: tree.Subscript) -> tree.Group:
    return tree.Group(row.at, (tree.Name(row.at, row.start.stem, (below,), row.start.primes),))
