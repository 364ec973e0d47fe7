"""In what is said of a question about every size, names such as X_{1:t} need no quotes."""

from collections.abc import Iterable

from indep.kernel.core.sizes import Sizes
from indep.render.blocks import Block, with_formulas
from indep.text.printing.ranges import with_members


def with_members_set(blocks: Iterable[Block], sizes: Sizes | None) -> list[Block]:
    if sizes is None:
        return list(blocks)
    return [with_formulas(block, lambda line: with_members(line, sizes)) for block in blocks]
