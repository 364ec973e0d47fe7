"""Which variables are continuous."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Expression, Integral, Slot, Sum, event_of
from indep.kernel.sizes.rewriting import variable_or_stem
from indep.text.conventions import as_typeset, family_key
from indep.text.elaborate.choices import Option
from indep.text.elaborate.context import Context
from indep.text.elaborate.reals import factors_in_name
from indep.text.names import listing, quote
from indep.text.syntax import tree


def continuous_variables(context: Context) -> frozenset[str]:
    """Those that are declared so, or integrated; and in one reading those of unknown kind too.

    What holds if they are all continuous holds if only some are, since a table is a density on unit
    boxes. So two readings cover every mixture.
    """
    usage, declarations = context.usage, context.declarations
    # Books write f for a density or a mass function. Only an inequality can tell the two apart.
    may_be_density = usage.has_density_f and not usage.has_only_equations
    if not (usage.integrated or declarations.continuous or may_be_density):
        return frozenset()
    sizes = declarations.sizes
    known = _variables(
        context, [*usage.mentions, *context.declared, *(sizes.families if sizes else ())]
    )
    known = {
        name: None
        for name in known
        if name not in usage.numeric or factors_in_name(context, name) == [name]
    }
    continuous = {*_variables(context, usage.integrated), *_declared(context, known)}
    summed = _variables(context, usage.summed)
    if "f" in usage.outcomes and "f" not in usage.unnamed_letters:
        summed |= _variables(context, usage.outcomes.get("P", ()))  # beside f_X(x), P is no density
    doubtful = [
        name
        for name in known
        if name not in continuous and name not in summed and not _has_states(context, name)
    ]
    if not (usage.integrated or may_be_density):
        # `continuous X` beside X itself may or may not cover X_1.
        doubtful = [
            n for n in doubtful if any(_is_named_after(n, c) for c in declarations.continuous)
        ]
    if doubtful:
        names = listing([_shown(context, name) for name in doubtful], 6)
        are = "is" if len(doubtful) == 1 else "are"
        if not context.choices.pick(
            Option(f"{names} {are} continuous", f"add the line `continuous {names}`"),
            Option(f"{names} {are} discrete", f"add the line `discrete {names}`"),
        ):
            continuous.update(doubtful)
    if both := continuous.intersection(_named(context, declarations.discrete, known)):
        raise InputError(f"{quote(min(both))} cannot be both discrete and continuous")
    return frozenset(continuous)


def _shown(context: Context, name: str) -> str:
    sizes = context.declarations.sizes
    return name.removesuffix("_") if sizes and name in sizes.families else name


def _key(context: Context, variable: str) -> str:
    """A family of any size is continuous as a whole, and goes by its stem."""
    sizes = context.declarations.sizes
    return variable if sizes is None else variable_or_stem(variable, sizes)


def _variables(context: Context, written: Iterable[str]) -> dict[str, None]:
    resolver, variables = context.resolver, dict[str, None]()
    for text in written:
        with suppress(InputError):  # the second pass says it, with its place
            event = resolver.stands_for.get(text) or resolver.indexed.get(text)
            variables[_key(context, event[0] if event else resolver.variable(text) or text)] = None
    return variables


def _has_states(context: Context, name: str) -> bool:
    resolver = context.resolver
    if context.declared.get(name) or name in resolver.occurs:
        return True
    if any(name == variable for variable, _ in resolver.stands_for.values()):
        return True
    if name in _named(context, context.declarations.discrete, [name]):
        return True
    return any(
        isinstance(resolver.state(name, text), str) for text in resolver.written_states(name)
    )


def _declared(context: Context, known: Iterable[str]) -> set[str]:
    return set(_named(context, context.declarations.continuous, known))


def _named(context: Context, listed: Sequence[str], known: Iterable[str]) -> Iterator[str]:
    """The variables that a header line means. X may mean x, or all of X_1, X_2 and so on."""
    declarations = context.declarations
    declared = {as_typeset(n).lower() for n in declarations.continuous + declarations.discrete}
    declared -= {as_typeset(name).lower() for name in listed}
    for name in listed:
        spelling = as_typeset(name)
        same = [other for other in known if as_typeset(other) == spelling]
        alike = [other for other in known if as_typeset(other).lower() == spelling.lower()]
        members = [
            other
            for other in known
            if _is_named_after(other, name) and as_typeset(other).lower() not in declared
        ]
        yield from same or alike or members or [name]


def _is_named_after(name: str, letter: str) -> bool:
    """As x_1, x_t, x' and x^1 are after X."""
    stem = re.escape(family_key(as_typeset(letter)).removesuffix("_"))
    mark = "[_^']" if stem[-1:].isdecimal() else "[_^'0-9]"  # X_12 is not named after X_1
    return bool(re.match(stem + mark, family_key(as_typeset(name))))


def over(context: Context, slots: Iterable[Slot], body: Expression) -> Expression:
    """A sum over the discrete ones of an integral over the continuous ones."""
    names = tuple(dict.fromkeys(slots))
    integrated = tuple(slot for slot in names if is_continuous(context, slot))
    if summed := tuple(slot for slot in names if slot not in integrated):
        return Sum(summed, Integral(integrated, body) if integrated else body)
    return Integral(integrated, body) if integrated else body


def is_continuous(context: Context, slot: Slot) -> bool:
    return bool(context.continuous) and _key(context, event_of(slot)[0]) in context.continuous


def check_kind(context: Context, node: tree.Over | tree.Integral, slots: Iterable[Slot]) -> None:
    for slot in slots:
        name = event_of(slot)[0]
        if isinstance(node, tree.Over) and is_continuous(context, slot):
            raise node.at.error(rf"{quote(name)} is continuous here; write \int, and no sum")
        if isinstance(node, tree.Integral) and context.declared.get(name):
            raise node.at.error(
                f"{quote(name)} has states, so write a sum; "
                "for densities, give the graph in a `model` line"
            )
        if isinstance(node, tree.Integral) and not is_continuous(context, slot):
            raise node.at.error(f"{quote(name)} is discrete here; write a sum")
