"""What the writer of one rule's explanation returns."""

from collections.abc import Callable, Sequence

from indep.kernel.core.check import Derivation
from indep.render.blocks import WIDTH, Block, Text, formulas, plain
from indep.render.figures import counted
from indep.text.printing.notation import Math

# A derivation among the blocks stands for its explanation, which its rule's writer will give.
Outline = Sequence[Block | Derivation]
Writer = Callable[[Derivation], Outline]

_MOST_PARTS = 5


def saying(sentence: str) -> Writer:
    """The writer for a rule of which there is always the same to say."""
    return lambda _: [Text(sentence)]


def stating(*words: str | Math, formula: Math) -> list[Block]:
    """A sentence that ends in a formula, which is displayed if the two would not fit on a line."""
    if len(plain((*words, formula))) < WIDTH - 1:
        return [Text(*words, " ", formula, ".")]
    return [Text(*words, *([] if plain(words).endswith(":") else [":"])), formulas([formula])]


def the_first_few(sections: Sequence[Outline], noun: str, most: int = _MOST_PARTS) -> Outline:
    """The first cases, parts or lemmas of a proof, and a count of the others."""
    if len(sections) == most + 1:  # to count just one would save little
        most += 1
    outline = [entry for section in sections[:most] for entry in section]
    if len(sections) > most:
        outline.append(
            Text(f"The certificate has {counted(len(sections) - most, f'more {noun}')}.")
        )
    return outline
