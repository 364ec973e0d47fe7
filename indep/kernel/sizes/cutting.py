"""Cutting each family into finitely many blocks, so that each name stands for whole blocks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.sizes import Edges, Index, Sizes
from indep.kernel.sizes.graphs import HEAD, TAIL, Edge, order_at_edge
from indep.kernel.sizes.members import (
    Difference,
    Members,
    Relatives,
    Stretch,
    members_of,
    simple_parts,
    single,
)
from indep.kernel.sizes.order import Order, ascending, between, undecided_pair
from indep.kernel.sizes.rewriting import variable_or_stem

# How a member of a DAG can stand to another, the centre. Each member is of exactly one kind.
# A spouse is a parent of a child of the centre, and is neither its parent nor its child.
CENTRE = "centre"
_BEFORE = ("parent", "ancestor", "ancestor and spouse", "earlier", "earlier spouse")
_AFTER = ("child", "descendant", "descendant and spouse", "later", "later spouse")
_ANCESTORS, _DESCENDANTS = frozenset(_BEFORE[:3]), frozenset(_AFTER[:3])
_NONDESCENDANTS = frozenset(_BEFORE + _AFTER) - _DESCENDANTS
_BLANKET = frozenset(["parent", "child", *(kind for kind in _BEFORE + _AFTER if "spouse" in kind)])
KINDS = {
    "pa": frozenset(["parent"]),
    "ch": frozenset(["child"]),
    "ne": frozenset(["parent", "child"]),
    "mb": _BLANKET,
    "an": _ANCESTORS,
    "de": _DESCENDANTS,
    "nondescendants": _NONDESCENDANTS,
    "nd": _NONDESCENDANTS - {"parent"},
}


@dataclass(frozen=True)
class Block:
    """The members of a stretch; around a centre in a DAG, those of them that are of some kinds."""

    name: str
    stretch: Stretch
    kinds: frozenset[str] = frozenset()


def _parts(names: Iterable[str], sizes: Sizes) -> list[Stretch | Relatives]:
    named = (members_of(name, sizes) for name in dict.fromkeys(names))
    return [part for members in named if members for part in simple_parts(members)]


def cuts_for(names: Iterable[str], sizes: Sizes, order: Order) -> list[Index]:
    """A cut at an index falls just before it. What is surely empty needs none."""
    stretches = [
        single(part.stem, part.centre) if isinstance(part, Relatives) else part
        for part in _parts(names, sizes)
    ]
    stretches = [part for part in stretches if not _is_empty(part, order)]
    stretches += [Stretch(stem, *ends) for stem, ends in sizes.families.items()]
    return list(dict.fromkeys(cut for s in stretches for cut in (s.first, s.last.plus(1))))


def _is_empty(stretch: Stretch, order: Order) -> bool:
    return order.shows(stretch.last.plus(1), stretch.first)


class Cutting:
    """At each value of the letters, and for each DAG, the blocks part each family.

    The cuts are in a known order, with ties allowed, and a family's ends are among them. So the
    stretches between neighbours are disjoint and cover it, and any of them may be empty. Both ends
    of a name's stretch are cuts too, so it is the union of those that lie between them.
    """

    def __init__(
        self,
        names: Sequence[str],
        more: Sequence[Index],
        sizes: Sizes,
        order: Order,
        budget: Budget,
    ) -> None:
        self.sizes, self.order, self.budget = sizes, order, budget
        cuts = [*cuts_for(names, sizes, order), *more]
        budget.spend(10 * len(cuts) ** 2 * (1 + len(sizes.families)))
        require(undecided_pair(order, cuts) is None, "the order of two positions is not known")
        relatives = [part for part in _parts(names, sizes) if isinstance(part, Relatives)]
        self.centre = self._centre_of(relatives)
        self._kinships = list(dict.fromkeys(part.kinship for part in relatives))
        self.blocks: list[Block] = []
        for (start, end), stem in product(pairwise(ascending(order, cuts)), sizes.families):
            last = start if order.difference(end, start) == 1 else end.plus(-1)
            if self._lies_in(stretch := Stretch(stem, start, last), *sizes.families[stem]):
                self.blocks += self._blocks_of(stretch)
        self.blocks = list(map(self._well_named, self.blocks))

    def _centre_of(self, relatives: Sequence[Relatives]) -> Index | None:
        for part in relatives:
            require(part.stem == self.sizes.dag, "only the members of the DAG have relatives")
            first, last = self.sizes.families[part.stem]
            exists = self._lies_in(single(part.stem, part.centre), first, last)
            require(exists, "a variable with relatives is not in the DAG")
            same = self.order.difference(part.centre, relatives[0].centre) == 0
            require(same, "the relatives of two variables cannot be cut apart")
        return relatives[0].centre if relatives else None

    def _lies_in(self, stretch: Stretch, first: Index, last: Index) -> bool:
        return self.order.shows(first, stretch.first) and self.order.shows(stretch.last, last)

    def _blocks_of(self, stretch: Stretch) -> list[Block]:
        """Around a centre, kinds that no name tells apart stay together."""
        centre, order = self.centre, self.order
        if centre is None or stretch.stem != self.sizes.dag:
            return [Block(str(stretch), stretch)]
        is_before = order.shows(stretch.last.plus(1), centre)
        if not is_before and not order.shows(centre.plus(1), stretch.first):
            return [Block(str(stretch), stretch, frozenset([CENTRE]))]
        groups: dict[tuple[bool, ...], list[str]] = {}
        for kind in _BEFORE if is_before else _AFTER:
            groups.setdefault(tuple(kind in KINDS[k] for k in self._kinships), []).append(kind)
        if len(groups) == 1:
            return [Block(str(stretch), stretch, frozenset(*groups.values()))]
        # No stretch is spelled with a number before a letter, so these names are new.
        return [
            Block(f"{stretch.stem}{number}{kinds[0][:2]}", stretch, frozenset(kinds))
            for number, kinds in enumerate(groups.values(), len(self.blocks) + 1)
        ]

    def _well_named(self, block: Block) -> Block:
        """By a name such as pa(X_i), if there is one that stands for this block and no other."""
        if self.centre is None or block.name == str(block.stretch):
            return block
        named = [Relatives(kinship, block.stretch.stem, self.centre) for kinship in self._kinships]
        inside = [part for part in named if self._holds(part, block)]
        beside = [other for other in self.blocks if other.stretch == block.stretch]
        outside = tuple(
            part
            for part in named
            if part not in inside and any(self._holds(part, other) for other in beside)
        )
        before = Stretch(
            block.stretch.stem, self.sizes.families[block.stretch.stem][0], self.centre
        )
        candidates: list[Members] = [*inside, *(Difference(part, (before,)) for part in inside)]
        if outside:
            candidates += [
                *(Difference(part, outside) for part in inside),
                Difference(block.stretch, outside),
            ]
        after = replace(before, first=self.centre, last=self.sizes.families[before.stem][1])
        candidates += [Difference(part, (after,)) for part in inside]
        for members in candidates:
            if self.variables(str(members)) == [block.name]:
                return replace(block, name=str(members))
        return block

    def variables(self, name: str) -> list[str]:
        """The blocks of a name for which the cuts were made; any other variable stays as it is."""
        members = members_of(name, self.sizes)
        if members is None:
            return [name]
        return [block.name for block in self.blocks if self._holds(members, block)]

    def _holds(self, members: Members, block: Block) -> bool:
        if members.stem != block.stretch.stem:
            return False
        if isinstance(members, Difference):
            removed = any(self._holds(part, block) for part in members.removed)
            return not removed and self._holds(members.whole, block)
        if isinstance(members, Relatives):
            return block.kinds <= KINDS[members.kinship]
        return self._lies_in(block.stretch, members.first, members.last)

    def quotient(self, template: Iterable[Edges]) -> Iterator[Edge]:
        """Two blocks are joined if an edge joins members of theirs, at any value of the letters."""
        for edges in template:
            at_edge = order_at_edge(edges, self.order, self.sizes)
            for tail, at_tail in self._ends(edges.tail, TAIL, at_edge):
                for head, _ in self._ends(edges.head, HEAD, at_tail):
                    if head != tail:
                        yield tail, head

    def _ends(self, name: str, end: Index, order: Order) -> Iterator[tuple[str, Order]]:
        self.budget.spend(100 * len(self.blocks))
        stem = variable_or_stem(name, self.sizes)
        if members_of(name, self.sizes) is None and order.possible:
            yield name, order
        for block in self.blocks:
            if block.stretch.stem == stem:
                inside = order.given(*between(block.stretch.first, end, block.stretch.last))
                if inside.possible:
                    yield block.name, inside

    def quotient_of_any_dag(self) -> Iterator[Edge]:
        """Two blocks are joined if, in some DAG, an edge could join members of theirs."""
        require(self.centre is not None, "no variable's relatives are named")
        blocks = [block for block in self.blocks if block.stretch.stem == self.sizes.dag]
        for tail, head in product(blocks, blocks):
            backwards = self.order.shows(head.stretch.last, tail.stretch.first)
            kinds = product(tail.kinds, head.kinds)
            if tail != head and not backwards and any(_may_be_parent(*pair) for pair in kinds):
                yield tail.name, head.name


def _may_be_parent(tail: str, head: str) -> bool:
    if CENTRE in (tail, head):
        return tail == "parent" or head == "child"
    if tail in _DESCENDANTS and head not in _DESCENDANTS:
        return False
    if head in _ANCESTORS and tail not in _ANCESTORS:
        return False
    return head != "child" or tail in _BLANKET
