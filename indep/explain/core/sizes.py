"""All that a question about every size ranges over, in words."""

from indep.kernel.core.sizes import Index, Sizes
from indep.kernel.sizes.members import Stretch
from indep.kernel.sizes.order import order_of
from indep.text.printing.ranges import printed_bound


def every_size(sizes: Sizes) -> str:
    """It stands before the distributions that are asked of."""
    order = order_of(sizes)
    least = (printed_bound(Index("", order.least(n)), Index(n)) for n in sizes.letters)
    bounds = [f"every {bound}" for bound in least] + [f"every {name}" for name in sizes.positions]
    others = [
        str(printed_bound(*pair))
        for pair in sizes.conditions
        if pair[0].letter or pair[1].letter not in sizes.letters
    ]
    families = ", ".join(str(Stretch(stem, *ends)) for stem, ends in sizes.families.items())
    limits = f" with {' and '.join(others)}" if others else ""
    graphs = ", every DAG that has parents first" if sizes.dag else ""
    return f"{' and '.join(bounds) or 'one size'}{limits} (the variables {families}){graphs}, and "
