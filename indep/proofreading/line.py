"""A parsed formula, and what its written form shows that its meaning does not."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from indep.documents.parts import Place
from indep.text.syntax import tree

Letter = tuple[str, str]  # of a probability, with its parameter
USUAL: Letter = ("P", "")


@dataclass(frozen=True)
class Line:
    """A formula that is parsed, with the header lines that it needs."""

    node: tree.Claim
    headers: tuple[str, ...]
    letter: Letter | None  # None if it has no probability, but say an entropy
    is_in_chain: bool = False  # the links before its last only set what a proportion is free of
    has_other_letters: bool = False
    definitions: tuple[Place, ...] = ()  # of the names in it that are written out

    @property
    def first_side(self) -> tree.Expression | None:
        return self.node.first if isinstance(self.node, tree.Chain) else None

    @property
    def functions(self) -> set[str]:
        """The header lines of those that may be any, and of constants."""
        return {header for header in self.headers if not header.startswith("let ")}

    @property
    def has_defined_constant(self) -> bool:
        return any(re.match(r"let [^(=]*=", header) for header in self.headers)

    @property
    def compares_two_moments(self) -> bool:
        """As Var(X) = E[X] does, which says something of X and is no law."""
        if not isinstance(self.node, tree.Chain) or self.headers:
            return False
        sides = self.node.first, self.node.links[-1].right
        moments = ([p for p in tree.walk(side) if isinstance(p, tree.Moment)] for side in sides)
        return all(len(listed) == 1 for listed in moments)

    @property
    def puts_in_numbers(self) -> bool:
        """As E[X] E[Y] = 2 E[Y] does: on the right a number is new, and a term is gone."""
        if not isinstance(self.node, tree.Chain):
            return False
        sides = self.node.first, self.node.links[-1].right
        left, right = (set(tree.walk(side, tree.Chance, tree.Moment)) for side in sides)
        if any(isinstance(part, tree.Over | tree.Integral) for part in left | right):
            return False
        before, after = (
            {p for p in s if isinstance(p, tree.Chance | tree.Moment)} for s in (left, right)
        )
        return (
            bool(after) and after < before and any(isinstance(p, tree.Number) for p in right - left)
        )

    @property
    def doubt(self) -> str:
        """In p(v_t | v_{1:u}), only the prose says whether t comes after u."""
        for chance in (part for part in tree.walk(self.node) if isinstance(part, tree.Chance)):
            rows = [
                name
                for name in names_in(chance)
                if any(tree.IndexRange is type(s) for s in name.subscripts)
            ]
            ends = [(row.stem, _letters(row)) for row in rows]
            ends += [
                (p.end.stem, _letters(p)) for p in tree.walk(chance) if isinstance(p, tree.Row)
            ]
            for name in (name for name in names_in(chance) if name not in rows and _letters(name)):
                if any(
                    stem == name.stem and not _letters(name) & letters for stem, letters in ends
                ):
                    return f"{name.text} may lie within the range beside it, or outside"
        return ""


def is_weighted_by_q(node: tree.Claim) -> bool:
    """A q that weighs a mean or a divergence, as in the ELBO, is no mere function."""
    weights = [part.weight for part in tree.walk(node) if isinstance(part, tree.Weighted)]
    return any(isinstance(weight, tree.Chance) and weight.letter == "q" for weight in weights)


def names_in(root: object) -> Iterable[tree.Name]:
    return (part for part in tree.walk(root) if isinstance(part, tree.Name))


def _letters(root: object) -> set[str]:
    labels = (part.text for part in tree.walk(root) if isinstance(part, tree.Label))
    return {label for label in labels if label.isalpha()}
