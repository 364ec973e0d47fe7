"""Variables that stand as numbers, though their states are not declared."""

import re
from collections.abc import Sequence

from indep.kernel.core.language import Expression, Numeric, slot_of
from indep.text.conventions import is_lower_case
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.sets import Member, free_event
from indep.text.names import in_quotes, lowered, quote, run_together, spelled_out
from indep.text.syntax import tree
from indep.text.syntax.source import Place

_USUALLY_CONSTANT = re.compile(r"(?:[a-dkmn]|alpha|beta|gamma|lambda|mu|sigma)(?:_.*)?")
_RUN_TOGETHER = re.compile(r"[a-zA-Z](?:_?[0-9]+)?(?:[A-Z](?:_?[0-9]+)?){1,3}|[a-z]{2}")


def factors_in_name(context: Context, name: str) -> list[str]:
    """In a mean, XY is X times Y if the question has those."""
    usage, definitions = context.usage, context.declarations.definitions
    if name in context.declared or name in definitions or name in usage.outside_means:
        return [name]
    parts = list(name) if name.isalpha() else run_together(name)
    known = (
        part in context.declared or part in usage.mentions or part in definitions for part in parts
    )
    return parts if len(parts) > 1 and all(known) else [name]


def factors_here(context: Context, name: str, scope: Scope) -> list[str]:
    """Outside a mean only constants run together, as in 2ab."""
    parts = factors_in_name(context, name)
    are_constants = all(context.functions.get(part) == () for part in parts)
    return parts if scope.averaging or are_constants else [name]


def check_is_variable(context: Context, name: str, at: Place) -> None:
    """A name that only means mention may well be a constant, or a product."""
    usage = context.usage
    has_capital = any(other != name and lowered(other) == name for other in usage.mentions)
    if has_capital:
        raise at.error(f"{name} could be one state, or be averaged over; write its capital")
    if name in context.declared or name in usage.outside_means or name in usage.quoted_numbers:
        return
    if _RUN_TOGETHER.fullmatch(name) and spelled_out(name) not in ("mu", "nu", "xi", "pi"):
        raise at.error(
            f"for a product write {' '.join(name)}, or for one variable {in_quotes(name)}"
        )
    is_beside_capitals = is_lower_case(name) and not all(map(is_lower_case, usage.numeric))
    if is_beside_capitals or _USUALLY_CONSTANT.fullmatch(spelled_out(name)):
        raise at.error(
            f"{quote(name)} could be a constant or a variable; "
            f"add the line `constant {quote(name)}`, or write {in_quotes(name)}"
        )


def check_none_looks_fixed(context: Context, names: Sequence[str], at: Place) -> None:
    """Of the numbers that one mean averages over. The x of E[x Y] may be meant as one state."""
    if all(map(is_lower_case, names)):
        return
    for name in filter(is_lower_case, names):
        if name not in context.declared and name not in context.usage.quoted_numbers:
            raise at.error(
                f"beside a capital, {name} could stay fixed in this mean, or be averaged over; "
                f"put it before the mean, or write {in_quotes(name)}"
            )


def free_number(context: Context, node: tree.Call, name: str, scope: Scope) -> Expression | None:
    """The Y of E[X Y | Y] = Y E[X | Y], which is a number there and is given."""
    usage, resolver = context.usage, context.resolver
    variable = resolver.variable(name) or name
    given = {resolver.variable(text) or text for text in usage.given_in_means}
    numeric = {part for text in usage.numeric for part in factors_in_name(context, text)}
    if variable not in numeric or variable not in given or context.declared.get(variable):
        return None
    event = free_event(context, Member(name, node.at), scope)
    return None if isinstance(event[1], str) else Numeric(slot_of(event))
