"""What the writer of one rule's explanation returns."""

from collections.abc import Callable, Sequence

from indep.kernel.core.check import Derivation
from indep.render.blocks import Block, Text

# A derivation among the blocks stands for its explanation, which its rule's writer will give.
Outline = Sequence[Block | Derivation]
Writer = Callable[[Derivation], Outline]

_MOST_PARTS = 5


def saying(sentence: str) -> Writer:
    """The writer for a rule of which there is always the same to say."""
    return lambda _: [Text(sentence)]


def under_headings(parts: Sequence[Derivation], heading: Callable[[Derivation], Text]) -> Outline:
    """The first few parts of a proof, and a count of the others."""
    outline: list[Block | Derivation] = []
    for part in parts[:_MOST_PARTS]:
        outline += [heading(part), part]
    if len(parts) > _MOST_PARTS:
        outline.append(Text(f"The certificate has {len(parts) - _MOST_PARTS:,} more."))
    return outline
