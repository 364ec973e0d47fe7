"""All that a question about every size ranges over, in words."""

from indep.kernel.core.sizes import Sizes
from indep.kernel.sizes.members import Stretch
from indep.kernel.sizes.order import order_of
from indep.text.printing.ranges import printed_bound


def every_size(sizes: Sizes) -> str:
    """It stands before the distributions that are asked of."""
    order = order_of(sizes)
    letters = [f"every {size} from {order.least(size)} up" for size in sizes.letters]
    letters += [f"every {position}" for position in sizes.positions]
    bounds = [
        str(printed_bound(low, high))
        for low, high in sizes.conditions
        if low.letter or high.letter not in sizes.letters
    ]
    families = ", ".join(str(Stretch(stem, *ends)) for stem, ends in sizes.families.items())
    parts = [f"{families} for {' and '.join(letters)}" if letters else families]
    if bounds:
        parts.append(f"with {' and '.join(bounds)}")
    if sizes.dag is not None:
        parts.append("every DAG that has parents first")
    return f"{', '.join(parts)}, and "
