"""What is wrong with a claim about every size, in the writer's terms."""

from itertools import product

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Claim, Each, Independence, Information, Node, operands
from indep.kernel.core.sizes import Index, Sizes
from indep.kernel.sizes.members import Stretch, members_of
from indep.kernel.sizes.order import Order, between, order_of, within
from indep.kernel.sizes.rewriting import names_in
from indep.kernel.sizes.wellformed import check_members
from indep.text.elaborate.context import Context
from indep.text.elaborate.probabilities import infinite_entropy, infinite_information
from indep.text.names import unknown_name
from indep.text.printing.ranges import printed_bound, printed_span

_SHARED = Index("#shared")


def checked_in_general(claim: Claim, context: Context) -> Claim:
    sizes = context.declarations.sizes
    if sizes is not None:
        families = [f"{stem}1" for stem in sizes.families]
        known = [*(sizes.template.others if sizes.template else ()), *families]
        for name in names_in(claim) if sizes.template else ():
            if sizes.template and not members_of(name, sizes) and name not in sizes.template.others:
                raise unknown_name("variable", name, known)
        check_members(claim, sizes, Budget())
        _check_cases(claim, order_of(sizes), sizes, context.continuous)
    return claim


def _check_cases(node: Node, order: Order, sizes: Sizes, continuous: frozenset[str]) -> None:
    if isinstance(node, Each):
        order = order.given(*within(node.span))
        if not order.possible:
            raise InputError(
                f"no size leaves a case with {printed_span(node.span)}; widen the range"
            )
    if isinstance(node, Independence) or (isinstance(node, Information) and node.x != node.y):
        x, y, z = (
            [part for name in names if isinstance(part := members_of(name, sizes), Stretch)]
            for names in (node.x, node.y, node.z)
        )
        for left, right in product(x, y):
            both = order.given(*_inside(left), *_inside(right))
            given = (part for part in z if part.stem == left.stem)
            is_given = any(all(both.shows(*pair) for pair in _inside(part)) for part in given)
            if left.stem != right.stem or not both.possible or is_given:
                continue
            if isinstance(node, Information) and left.stem in continuous:
                raise InputError(infinite_information(f"what {left} may share with {right}"))
            if isinstance(node, Independence):
                cause = f"{left} and {right} may be the same variable, on both sides of _||_"
                raise InputError(f"{cause}; {_how_to_part(left, right)}")
    if isinstance(node, Information) and node.x == node.y:
        _check_entropy(node, order, sizes, continuous)
    for operand in operands(node):
        _check_cases(operand, order, sizes, continuous)


def _check_entropy(
    node: Information, order: Order, sizes: Sizes, continuous: frozenset[str]
) -> None:
    for name, condition in product(node.x, node.z):
        left, right = members_of(name, sizes), members_of(condition, sizes)
        if not (isinstance(left, Stretch) and isinstance(right, Stretch)):
            continue
        is_real = left.stem == right.stem and left.stem in continuous
        if is_real and order.given(*_inside(left), *_inside(right)).possible:
            raise InputError(infinite_entropy(f"what {left} may share with {right}"))


def _inside(stretch: Stretch) -> list[tuple[Index, Index]]:
    return between(stretch.first, _SHARED, stretch.last)


def _how_to_part(left: Stretch, right: Stretch) -> str:
    early, late = sorted((left, right), key=lambda stretch: stretch.last.letter)
    if not early.last.letter and late.first.letter:
        bound = printed_bound(early.last.plus(1), late.first)
        return f"leave out that case with `for {bound}`"
    return "order their indices with ranges, as in `for i = 1..N, j = 1..i-1`"
