"""In what is said of a question about every size, names such as X_{1:t} need no quotes."""

from collections.abc import Iterable
from dataclasses import replace

from indep.kernel.core.sizes import Sizes
from indep.render.blocks import Block, Formulas, Heading, Prose, Row, Text
from indep.text.printing.notation import Math
from indep.text.printing.ranges import with_members


def with_members_set(blocks: Iterable[Block], sizes: Sizes | None) -> list[Block]:
    return [block if sizes is None else _block(block, sizes) for block in blocks]


def _block(block: Block, sizes: Sizes) -> Block:
    def prose(parts: Prose) -> Prose:
        return tuple(with_members(p, sizes) if isinstance(p, Math) else p for p in parts)

    match block:
        case Heading(formula=formula):
            return replace(block, formula=with_members(formula, sizes))
        case Text():
            return Text(*prose(block.parts))
        case Formulas(rows):
            return Formulas(
                [
                    Row(with_members(right, sizes), prose(reason), with_members(left, sizes))
                    for right, reason, left in rows
                ]
            )
    return block
