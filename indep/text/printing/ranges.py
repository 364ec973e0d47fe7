"""Indices, ranges and models for every size, as text."""

import re

from indep.kernel.core.sizes import Index, Sizes, Span
from indep.kernel.sizes.members import Stretch, spelled_by
from indep.text.printing.notation import Math, Token, exactly, joined, math, named, one, words


def printed_index(index: Index) -> Math:
    if not index.letter:
        return math("-" if index.offset < 0 else "", exactly(abs(index.offset)))
    if not index.offset:
        return named(index.letter)
    return math(named(index.letter), "+" if index.offset > 0 else "-", exactly(abs(index.offset)))


def printed_bound(low: Index, high: Index) -> Math:
    """That low <= high, with a letter alone on the left."""
    if low.letter:
        return math(named(low.letter), " <= ", printed_index(high.plus(-low.offset)))
    return math(printed_index(Index(high.letter)), " >= ", printed_index(low.plus(-high.offset)))


def printed_span(span: Span) -> Math:
    if not span.counter:
        return printed_bound(span.first, span.last)
    ends = printed_index(span.first), one("sign", ".."), printed_index(span.last)
    return math(named(span.counter), " = ", *ends)


def repeated(line: Math, spans: list[Span] | tuple[Span, ...]) -> Math:
    return (
        math(line, " ", words("for"), " ", joined(", ", map(printed_span, spans)))
        if spans
        else line
    )


def big_operator(operator: str, span: Span) -> Math:
    start = math(named(span.counter), "=", printed_index(span.first))
    sign = one("sum", "sum" if operator == "sum" else "prod", start)
    return math(sign, one("power", str(span.last)))


def with_members(line: Math, sizes: Sizes | None = None) -> Math:
    """The names that stand for members of a family are set as such, and need no quotes."""

    def token(old: Token) -> Token:
        if old.kind in ("name", "quoted") and old.under:  # a further state, as in x'
            name = old.under[0].text
            return _members(name) if _is_of_family(name, sizes) else old
        if old.kind in ("name", "quoted") and _is_of_family(old.text, sizes):
            return _members(old.text)
        return old._replace(under=with_members(Math(old.under), sizes)) if old.under else old

    return Math(map(token, line))


def _members(name: str) -> Token:
    """An upper index goes in brackets, as in x^{(i)}."""
    return Token("members", re.sub(r"\^\{?([\w:+-]+)\}?", r"^{(\1)}", name))


def _is_of_family(name: str, sizes: Sizes | None) -> bool:
    members = spelled_by(name)
    return members is not None and (sizes is None or members.stem in sizes.families)


def graph_lines_of(sizes: Sizes) -> list[Math]:
    """The `model` lines of a template, or the `dag` line."""
    template = sizes.template
    if sizes.dag is not None:
        return [math(words("dag"), " ", named(str(Stretch(sizes.dag, *sizes.families[sizes.dag]))))]
    if template is None:
        return []
    sign, ends = " -> " if template.directed else " -- ", set[str]()
    lines = []
    for edges in template.edges:
        lines.append(repeated(math(named(edges.tail), sign, named(edges.head)), edges.spans))
        ends |= {edges.tail, edges.head}
    stems = {members.stem for name in ends if (members := spelled_by(name))}
    lone = [name for name in template.others if name not in ends]
    lone += [str(Stretch(stem, *r)) for stem, r in sizes.families.items() if stem not in stems]
    return [math(words("model"), " ", line) for line in (*lines, *map(named, lone))]
