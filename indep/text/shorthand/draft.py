"""A question while its shorthand is being opened."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import events_in
from indep.text.conventions import as_typeset
from indep.text.elaborate.declarations import Declarations
from indep.text.names import quote
from indep.text.syntax import tree
from indep.text.syntax.latex import source_of

Kind = TypeVar("Kind", bound=tree.Node)
Line = tuple[str, Any]  # a tree or a node of the kernel's, after its place in words


def nodes_of(root: object, kind: type[Kind]) -> Iterator[Kind]:
    return (node for node in tree.walk(root) if isinstance(node, kind))


def call_in(node: tree.Node) -> tree.Call | None:
    """f(x) is parsed as a probability, which may turn out to be a function."""
    if isinstance(node, tree.Chance):
        return node.function if node.letter == "f" and not node.names_variables else None
    return node if isinstance(node, tree.Call) else None


def bare_name(node: tree.Node) -> str | None:
    """The name that stands here as a number."""
    is_bare = isinstance(node, tree.Call) and node.arguments is None and not node.name.quoted
    return node.name.text if isinstance(node, tree.Call) and is_bare else None


def free_names(root: tree.Node) -> Iterator[tree.Name]:
    """The variables of its probabilities that have no number for a state, and no sum over them."""
    for node in tree.walk(root, tree.Chance, tree.Over, tree.Integral, tree.Weighted):
        match node:
            case tree.Chance():
                fixed = [s for s in nodes_of(node, tree.Stated) if s.state.text.isdecimal()]
                numbered = set(nodes_of(fixed, tree.Name))
                names = nodes_of([node.events, node.given], tree.Name)
                yield from (name for name in names if name not in numbered)
            case tree.Over() | tree.Integral():
                yield from _apart_from(node.binders, free_names(node.body))
            case tree.Weighted():
                outcome = [chance.events for chance in nodes_of(node.weight, tree.Chance)]
                yield from _apart_from(outcome, (*free_names(node.weight), *free_names(node.body)))


def _apart_from(binders: object, names: Iterable[tree.Name]) -> Iterator[tree.Name]:
    bound = {name.text.lower() for name in nodes_of(binders, tree.Name)}
    return (name for name in names if name.text.lower() not in bound)


@dataclass
class Draft:
    premises: list[Line]
    claims: list[Line]
    headers: list[tuple[str, str, str]]  # each with its place and its keyword
    declarations: Declarations  # what the caller gave as arguments
    notes: list[str] = field(default_factory=list)

    @cached_property
    def _nodes(self) -> list[tree.Node]:
        return list(tree.walk([node for _, node in (*self.premises, *self.claims)]))

    def nodes(self, kind: type[Kind]) -> list[Kind]:
        return [node for node in self._nodes if isinstance(node, kind)]

    def rewrite(self, replacement: Callable[[tree.Node], tree.Node | None]) -> None:
        for lines in (self.premises, self.claims):
            lines[:] = [(place, _rewritten(node, replacement)) for place, node in lines]
        self.__dict__.pop("_nodes", None)

    def set_premises(self, premises: list[Line]) -> None:
        self.premises = premises
        self.__dict__.pop("_nodes", None)

    def put_in(self, head: tree.Expression, body: tree.Expression) -> None:
        self.rewrite(lambda node: tree.Bracketed(node.at, body) if node == head else None)
        name = quote(next(nodes_of(head, tree.Name)).text)
        self.notes.append(f"Read the premise on {name} as its definition, and put it in.")

    def add_header(self, place: str, keyword: str, text: str) -> None:
        self.headers.append((place, keyword, text))
        self.__dict__.pop("_declared", None)

    def has_header(self, *keywords: str) -> bool:
        return any(keyword in keywords for _, keyword, _ in self.headers)

    @cached_property
    def _declared(self) -> set[str]:
        model = self.declarations.model
        words = {*self.declarations.declared, *(model.symbols if model else ())}
        for _, _, text in self.headers:
            with suppress(InputError):  # it is reported where the line is read
                words.update(re.findall(r"\w+", source_of(text).plain))
        return {_spelling(word) for word in words}

    def is_declared(self, name: str) -> bool:
        """Whether the model or any header line has this word."""
        return _spelling(name) in self._declared

    def variables(self) -> set[str]:
        """The names that stand where a variable or a state does."""
        lines = (node for _, node in (*self.premises, *self.claims))
        built = (node for node in lines if not isinstance(node, tree.Node))
        names = {name for node in built for name, _ in events_in(node)}
        return names | {name.text for name in nodes_of(self.nodes(tree.Group), tree.Name)}

    def probabilities(self) -> list[tree.Chance]:
        """Without f(x), which beside p or q is a function."""
        return [chance for chance in self.nodes(tree.Chance) if call_in(chance) is None]

    def is_free(self, name: str) -> bool:
        """Whether it can be given a meaning."""
        return not self.is_declared(name) and name not in self.variables()


def _spelling(name: str) -> str:
    return as_typeset(name).replace("_", "").replace("var", "")


def _rewritten(node: Any, replacement: Callable[[tree.Node], tree.Node | None]) -> Any:
    return tree.replaced(node, replacement) if isinstance(node, tree.Node) else node
