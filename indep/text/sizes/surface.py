"""Indices and indexed names in the surface tree."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from indep.kernel.core.errors import InputError
from indep.kernel.core.sizes import Index
from indep.kernel.sizes.members import LETTER
from indep.text.conventions import family_key
from indep.text.elaborate.indices import Expansion
from indep.text.syntax import tree
from indep.text.syntax.source import Place

Tree = TypeVar("Tree", bound=tree.Node)

ONE_SIZE = "give the size a number"


class NotGeneralError(InputError):
    """The text says what cannot be said of every size."""


def index_of(written: tree.Subscript) -> Index | None:
    """None unless it is a number, or one letter plus a number."""
    if not isinstance(written, tree.Index):
        return None
    if isinstance(written, tree.Label) and re.fullmatch("0[0-9]+", written.text):
        return None
    try:
        form = Expansion().linear(written, {})
    except InputError:
        return None
    letters = {letter: times for letter, times in form.items() if letter and times}
    if not letters:
        return Index("", form[""])
    (letter, times), *others = letters.items()
    is_plain = times == 1 and not others and re.fullmatch(LETTER, letter)
    return Index(letter, form[""]) if is_plain else None


def ordered_index(written: tree.Subscript) -> Index:
    index = index_of(written)
    if index is None:
        raise written.at.error(
            "this index cannot be ordered among the others; write one letter plus or minus a "
            f"number, as in i+1, or {ONE_SIZE}",
            NotGeneralError,
        )
    return index


def written_index(at: Place, index: Index) -> tree.Index:
    number = tree.Label(at, str(abs(index.offset)))
    terms: list[tuple[int, tree.Index]] = (
        [(1, tree.Label(at, index.letter))] if index.letter else []
    )
    if index.offset or not terms:
        terms.append((-1 if index.offset < 0 else 1, number))
    return terms[0][1] if len(terms) == 1 and terms[0][0] > 0 else tree.IndexSum(at, tuple(terms))


def key_of(name: tree.Name) -> str:
    """Its family, in either case and with or without primes."""
    return family_key(name.stem.replace("'", ""))


def with_parts(node: Tree, change: Callable[[Any], Any]) -> Tree:
    """The node with each node directly inside it changed."""

    def changed(part: Any) -> Any:
        if isinstance(part, tree.Node):
            return change(part)
        return tuple(map(changed, part)) if type(part) is tuple else part

    parts = {name: part for name, part in vars(node).items() if name not in ("at", "function")}
    new = replace(node, **{name: changed(part) for name, part in parts.items()})
    if isinstance(new, tree.Chance) and new != node:
        return replace(new, function=None)
    return new


def with_letters(node: Tree, values: Mapping[str, Index]) -> Tree:
    """With these put for its free index letters."""
    if isinstance(node, tree.Label) and node.text in values:
        return written_index(node.at, values[node.text])  # type: ignore[return-value]
    if isinstance(node, tree.Ranged):
        counter = node.span.counter
        if any(value.letter == counter != letter for letter, value in values.items()):
            raise node.span.at.error(
                f"{counter} has two uses here; give one of them another letter"
            )
        inner = {letter: value for letter, value in values.items() if letter != counter}
        return replace(
            node, span=with_letters(node.span, values), body=with_letters(node.body, inner)
        )
    return with_parts(node, lambda part: with_letters(part, values))


def letters_in(root: object) -> set[str]:
    """Those in its indices, whether they are free or not."""
    return {node.text for node in tree.walk(root) if isinstance(node, tree.Label)}


def unused_letter(taken: set[str], preferred: str = "ijklrs") -> str:
    letters = (letter * count for count in range(1, len(taken) + 2) for letter in preferred)
    return next(letter for letter in letters if letter not in taken)
