"""What every search for the repair of a false claim needs: edits, and a cheap test of them."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

from indep.kernel.core.errors import CertificateError, InputError
from indep.kernel.core.language import Claim, Comparing, Expression, events_in, operands, rebuilt
from indep.kernel.core.question import Setting
from indep.kernel.core.wellformed import check_node
from indep.kernel.tables.evaluate import compare_all, holds
from indep.kernel.tables.joint import Joint

Edit = tuple[Expression, str]  # a new expression, and what was wrong with the old one
Editor = Callable[[Expression], Iterator[Edit]]

MOST_VARIABLES = 8


def is_small(claim: Claim) -> bool:
    """Whether it has few enough variables for its edits to be listed."""
    return len(dict(events_in(claim))) <= MOST_VARIABLES


def anywhere(node: Expression, editor: Editor) -> Iterator[Edit]:
    """The expression with one of its parts edited."""
    yield from editor(node)
    parts = cast(tuple[Expression, ...], operands(node))
    for place, operand in enumerate(parts):
        for new, cause in anywhere(operand, editor):
            yield _with_operands(node, [*parts[:place], new, *parts[place + 1 :]]), cause


def _with_operands(node: Expression, parts: Sequence[Expression]) -> Expression:
    remaining = iter(parts)
    return rebuilt(node, lambda _: next(remaining))


def may_be_true(edited: Claim, setting: Setting, counterexample: Joint) -> bool:
    """It must at least hold in the counterexample, which is far cheaper to test than to prove."""
    try:
        check_node(edited, setting)
        if not holds(counterexample, edited):
            return False
        # An edit that leaves it undefined mends nothing.
        return not isinstance(edited, Comparing) or any(compare_all(counterexample, edited))
    except (InputError, CertificateError):
        return False
