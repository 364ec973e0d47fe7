"""Abbreviations with an index, such as `let alpha_t(Z_t) = P(Z_t, Y_{1:t})`, put in where used."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import OversizeError
from indep.kernel.core.schema import MAX_NESTING
from indep.kernel.core.sizes import Index
from indep.text.names import spelled_out
from indep.text.sizes.dots import without_dots
from indep.text.sizes.surface import (
    NotGeneralError,
    Tree,
    index_of,
    key_of,
    letters_in,
    ordered_index,
    with_letters,
    with_parts,
)
from indep.text.syntax import tree
from indep.text.syntax.headers import parse_functions_line

_MOST_USES = 2_000


def name_of(head: tree.Name) -> str:
    return spelled_out(head.stem)


def _is_indexed(line: tree.FunctionsLine) -> bool:
    """Whether it has a free letter in a subscript; that of its own name, if it has one there."""
    (head,), is_finite = line.heads, all(map(str.isdecimal, letters_in(line.spans)))
    names = (node for node in tree.walk([head.arguments, line.body]) if isinstance(node, tree.Name))
    letters = set(filter(str.isalpha, letters_in([name.subscripts for name in names])))
    if line.spans and is_finite:
        return False
    return head.name.label in letters if head.name.subscripts else bool(letters)


@dataclass
class Abbreviations:
    lines: dict[str, tree.FunctionsLine] = field(default_factory=dict)
    uses: int = 0

    def take(self, text: str, clock: Budget | None) -> bool:
        """What follows `let`, if it has an index. Any other is read as at one size."""
        line = parse_functions_line("let", text, clock)
        return (
            _is_indexed(line) and self.lines.setdefault(name_of(line.heads[0].name), line) is line
        )

    def bodies(self) -> list[tree.Expression | tree.Group]:
        return [without_dots(line.body) for line in self.lines.values() if line.body]

    def opened(self, node: Tree, depth: int = 0) -> Tree:
        call = node.function if isinstance(node, tree.Chance) else node
        if isinstance(node, tree.Name) and not node.quoted and self._is_set(node):
            call = tree.Call(node.at, node)
        if not isinstance(call, tree.Call) or name_of(call.name) not in self.lines:
            return with_parts(node, lambda part: self.opened(part, depth))
        self.uses += 1
        if depth >= MAX_NESTING or self.uses > _MOST_USES:
            cause = f"abbreviations nest deeper than the limit of {MAX_NESTING}, or in a circle"
            raise call.at.error(cause, OversizeError)
        line = self.lines[name_of(call.name)]
        (head,), body = line.heads, line.body
        assert body is not None
        values: dict[str, Index] = {}
        if head.name.label is not None and call.name.subscripts:
            values[head.name.label] = ordered_index(call.name.subscripts[0])
        if _variables(call) != _variables(with_letters(head, values)):
            raise call.at.error(
                "give just the variables that it is declared with, in that order and at its index",
                NotGeneralError,
            )
        written = self.opened(with_letters(body, values), depth + 1)
        is_set = isinstance(written, tree.Group)
        return cast(
            Tree, written if is_set else tree.Bracketed(call.at, cast(tree.Expression, written))
        )

    def _is_set(self, name: tree.Name) -> bool:
        line = self.lines.get(name_of(name))
        return line is not None and isinstance(line.body, tree.Group)


def _variables(call: tree.Call) -> list[object]:
    """A value in lower case is its variable. A named or a further state is not."""
    variables: list[object] = []
    for entry in without_dots(call.arguments).entries if call.arguments else ():
        if not isinstance(entry, tree.Name):
            variables.append(entry)
            continue
        ends = (
            end
            for below in entry.subscripts
            for end in (
                (below.first, below.last) if isinstance(below, tree.IndexRange) else (below,)
            )
        )
        primes = entry.stem.count("'") + len(entry.primes)
        variables.append((key_of(entry), primes, [index_of(end) or end for end in ends]))
    return variables
