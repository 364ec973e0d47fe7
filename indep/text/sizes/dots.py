"""Dots that run up to a letter: X_1, ..., X_n is a range, and P(X_1) ... P(X_n) a product."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from indep.kernel.core.sizes import Index
from indep.text.sizes.surface import (
    NotGeneralError,
    Tree,
    index_of,
    key_of,
    letters_in,
    unused_letter,
    with_letters,
    with_parts,
    written_index,
)
from indep.text.syntax import tree
from indep.text.syntax.indexed import name_from_text

Signed = tuple[int, tree.Expression]
Operator = Literal["sum", "product"]

_LATEST_START = 9
_LONGEST_LISTED = 100
_WRITE_A_RANGE = r"write the general term, as in \prod_{i=1}^{N} P(X_i | X_{1:i-1})"


def without_dots(line: Tree) -> Tree:
    def opened(node: Tree) -> tree.Node:
        node = with_parts(node, opened)
        match node:
            case tree.Name(closing=True):
                name = name_from_text(node.at, node.stem[:-1])
                return name if name.subscripts else node
            case tree.Row():
                return _range(node)
            case tree.Factors(factors=parts) if _has_dots(parts):
                return replace(node, factors=tuple(_filled(list(parts), "product", line)))
            case tree.Terms(terms=parts) if _has_dots(parts):
                terms = _filled(list(parts), "sum", line)
                return terms[0][1] if len(terms) == 1 else replace(node, terms=tuple(terms))
        return node

    return opened(line)  # type: ignore[return-value]


def _only_index(name: tree.Name | None) -> Index | None:
    return index_of(name.subscripts[0]) if name and len(name.subscripts) == 1 else None


def _range(row: tree.Row) -> tree.Entry:
    start, end = _only_index(row.start), _only_index(row.end)
    if not (start and end and (start.letter or end.letter)) or row.start.stem != row.end.stem:
        return row
    lead = _only_index(row.lead) if row.lead and row.lead.stem == row.start.stem else None
    if start.letter == end.letter:
        is_falling = start.offset > end.offset
    else:
        is_falling = not end.letter or (start.letter.isupper() and not end.letter.isupper())
    others = [row.lead] if row.lead else []
    if lead == start.plus(1 if is_falling else -1):
        start, others = lead, []
    elif lead and not lead.letter and not start.letter:
        raise row.at.error("the names before the dots do not go in steps of one; write them out")
    ends = (
        written_index(row.at, index) for index in ((end, start) if is_falling else (start, end))
    )
    whole = replace(row.start, subscripts=(tree.IndexRange(row.at, *ends),))
    return tree.Group(row.at, (*others, whole)) if others else whole


def _has_dots(parts: Sequence[Signed]) -> bool:
    return any(isinstance(part, tree.Dots) for _, part in parts)


def _filled(parts: list[Signed], operator: Operator, line: tree.Node) -> list[Signed]:
    while _has_dots(parts):
        place = next(n for n, (_, part) in enumerate(parts) if isinstance(part, tree.Dots))
        dots, before, after = parts[place][1], parts[:place], parts[place + 1 :]
        counter = unused_letter(letters_in(line))
        if not after:
            parts = _open_ended(before, operator, counter, line, dots)
        elif joined := _closed(before, after, operator, counter):
            parts = joined
        elif joined := _closed(after[::-1], before[::-1], operator, counter):
            parts = joined[::-1]
        else:
            cause = f"the terms beside the dots are not of one form; {_WRITE_A_RANGE}"
            raise dots.at.error(cause, NotGeneralError)
    return parts


def _closed(
    early: list[Signed], late: list[Signed], operator: Operator, counter: str
) -> list[Signed] | None:
    """The last term gives the form. The range takes in each neighbour that has that form."""
    sign, last = late[0]
    for letter in sorted(filter(str.isalpha, letters_in(last)) if sign > 0 else ()):
        body = with_letters(last, {letter: Index(counter)})
        for start in range(_LATEST_START + 1):
            if taken := _count_alike(early[::-1], body, counter, Index("", start), -1):
                more = _count_alike(late, body, counter, Index(letter), 1)
                ends = Index("", start - taken + 1), Index(letter, more - 1)
                return [*early[:-taken], _ranged(operator, counter, ends, body), *late[more:]]
    return None


def _ranged(
    operator: Operator, counter: str, ends: tuple[Index, Index], body: tree.Expression
) -> Signed:
    at = body.at
    span = tree.Span(at, counter, *(written_index(at, end) for end in ends))
    return 1, tree.Bracketed(at, tree.Ranged(at, operator, span, body))


def _count_alike(
    terms: Sequence[Signed], body: tree.Expression, counter: str, start: Index, step: int
) -> int:
    for count, (sign, term) in enumerate(terms):
        wanted = with_letters(body, {counter: start.plus(step * count)})
        if sign < 0 or _content(term) != _content(wanted):
            return count
    return len(terms)


def _content(part: object) -> Hashable:
    """What it says, however its sets are written."""
    if isinstance(part, tree.Group) or part is None:
        return frozenset(_listed(part))
    if isinstance(part, tree.Node):
        skipped = ("at", "function", "bold")
        return type(part), *(_content(v) for name, v in vars(part).items() if name not in skipped)
    return tuple(map(_content, part)) if isinstance(part, tuple) else part


def _listed(entry: tree.Entry | None) -> Iterator[Hashable]:
    match entry:
        case None:
            return
        case tree.Group(entries=parts):
            yield from (member for part in parts for member in _listed(part))
        case tree.Row(lead=lead, start=start, end=end) if start.subscripts and end.subscripts:
            yield from _listed(lead)
            yield from _members(start, index_of(start.subscripts[0]), index_of(end.subscripts[0]))
        case tree.Name(subscripts=(tree.IndexRange(first=first, last=last),)):
            yield from _members(entry, index_of(first), index_of(last))
        case tree.Name(subscripts=(tree.Others(relation="<", index=written),)):
            index = index_of(written)
            yield from _members(entry, Index("", 1), index and index.plus(-1))
        case tree.Name(subscripts=(below,)) if only := index_of(below):
            yield from _members(entry, only, only)
        case _:
            yield _content(entry)


def _members(name: tree.Name, first: Index | None, last: Index | None) -> Iterator[Hashable]:
    stem = name.stem, name.primes
    if (
        first
        and last
        and first.letter == last.letter
        and last.offset - first.offset < _LONGEST_LISTED
    ):
        yield from ((stem, first.plus(k)) for k in range(last.offset - first.offset + 1))
    else:
        yield stem, first, last


def _open_ended(
    terms: list[Signed], operator: Operator, counter: str, line: tree.Node, dots: tree.Node
) -> list[Signed]:
    """P(X_1) P(X_2 | X_1) P(X_3 | X_1, X_2) ... goes on to the end of a range on its line."""
    last = terms[-1][1]
    numbered = [
        n for n in tree.walk(last) if isinstance(n, tree.Name) and (n.label or "").isdecimal()
    ]
    ends = _ends_of_ranges(line, {key_of(name) for name in numbered})
    fits: dict[Hashable, list[Signed]] = {}
    if len(ends) == 1 and len(terms) > 1:
        number = max(int(name.label or 0) for name in numbered)
        for body in (_general(last, number, counter, grows) for grows in (True, False)):
            taken = _count_alike(terms[::-1], body, counter, Index("", number), -1)
            if taken >= max(1, len(terms) - 1):
                ranged = _ranged(operator, counter, (Index("", number - taken + 1), *ends), body)
                fits[_content(body)] = [*terms[:-taken], ranged]
    if len(fits) != 1:
        cause = f"it is not plain how these dots go on, or where they end; {_WRITE_A_RANGE}"
        raise dots.at.error(cause, NotGeneralError)
    return next(iter(fits.values()))


def _ends_of_ranges(line: tree.Node, keys: set[str]) -> tuple[Index, ...]:
    """Those with a letter that no product or sum on the line counts."""
    entries = [_range(n) if isinstance(n, tree.Row) else n for n in tree.walk(line, tree.Ranged)]
    names = (
        n for n in tree.walk(entries, tree.Ranged) if isinstance(n, tree.Name) and key_of(n) in keys
    )
    ranges = (below for name in names for below in name.subscripts)
    ends = (index_of(below.last) for below in ranges if isinstance(below, tree.IndexRange))
    return tuple({end for end in ends if end and end.letter})


def _general(term: Tree, number: int, counter: str, grows: bool) -> Tree:
    """Each number moves with the counter, or with `grows` each list from 1 gets longer."""

    def moved(node: tree.Node) -> tree.Node:
        if isinstance(node, tree.Label) and node.text.isdecimal():
            return written_index(node.at, Index(counter, int(node.text) - number))
        if not (grows and isinstance(node, tree.Chance | tree.Information) and node.given):
            return with_parts(node, moved)
        names = (n for n in tree.walk(node.given) if isinstance(n, tree.Name))
        at, given = node.at, list[tree.Entry]()
        past = tree.IndexRange(at, tree.Label(at, "1"), written_index(at, Index(counter, -1)))
        for name in names:
            given.append(replace(name, subscripts=(past,)) if name.subscripts else name)
        return replace(with_parts(node, moved), given=tree.Group(at, tuple(dict.fromkeys(given))))

    return moved(term)  # type: ignore[return-value]
