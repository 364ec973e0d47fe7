"""Names that stand as factors: functions, constants, abbreviations, symbols and numbers."""

import re
from difflib import get_close_matches
from fractions import Fraction

from indep.kernel.core.errors import OversizeError
from indep.kernel.core.language import Applied, Event, Expression, Numeric, Parameter
from indep.kernel.core.schema import MAX_NESTING
from indep.text.conventions import ADDED_CONSTANTS
from indep.text.elaborate.building import signed, times
from indep.text.elaborate.context import Context, ExpressionReader, Scope
from indep.text.elaborate.declarations import Definition
from indep.text.elaborate.reals import factors_here, free_number
from indep.text.elaborate.sets import placed, plain_events, variables
from indep.text.names import listing, lowered, quote, spelled_out
from indep.text.syntax import tree
from indep.text.syntax.macros import FAMILIES, INSTEAD, NAME_THE_WEIGHT, NO_FAMILIES


def read_call(
    context: Context, node: tree.Call, scope: Scope, read: ExpressionReader
) -> Expression:
    name, model = context.naming.single(node.name, scope.indices), context.declarations.model
    if node.arguments is None and name in scope.numbers:
        return signed(scope.numbers[name])
    if node.arguments is None and name in scope.indices:
        context.expansion.used.add(name)
        return signed(Fraction(scope.indices[name]))
    if model is not None and name in model.symbols:
        return _symbol(context, node, name)
    if (defined := defined_name(context, name)) is None:
        if node.arguments is None and (number := _number(context, node, name, scope)) is not None:
            return number
        raise node.at.error(undeclared(context, node, name))
    definition = context.declarations.definitions[defined]
    arguments = _arguments(context, node, scope)
    wanted = variables(context, definition.parameters, Scope(definition.indices))
    given = tuple(variable for variable, _ in arguments)
    if definition.body is None and given != wanted and len(set(given)) == len(given) == len(wanted):
        note = f"{quote(defined)} is one function wherever it stands, so variables that take one "
        context.resolver.notes[f"{note}place in it share their states."] = None
    elif given != wanted:
        shown = f"{quote(defined)}({listing(wanted)})" if wanted else quote(defined)
        raise node.at.error(f"it is declared as {shown}; give just those variables, in that order")
    if definition.body is None:
        return Applied(defined, tuple(arguments))
    return _written_out(
        context, node, definition, _scope_of_body(context, node, definition, arguments, scope), read
    )


def _number(context: Context, node: tree.Call, name: str, scope: Scope) -> Expression | None:
    """A variable that stands as a number, or in a mean several that are run together."""
    factors: list[Expression] = []
    for part in factors_here(context, name, scope):
        if part in scope.numbers:
            factors.append(signed(scope.numbers[part]))
        elif part in scope.reals:
            factors.append(Numeric(scope.reals[part]))
        elif context.functions.get(part) == ():
            factors.append(Applied(part))
        else:
            return free_number(context, node, name, scope)
    return times(factors)


def defined_name(context: Context, name: str) -> str | None:
    """\\psi_1, ψ_1 and psi1 are one function."""

    def spelling(text: str) -> str:
        return spelled_out(text).replace("_", "").replace("var", "")

    definitions = context.declarations.definitions
    if name in definitions:
        return name
    alike = [other for other in definitions if spelling(other) == spelling(name)]
    return alike[0] if len(alike) == 1 else None


def _arguments(context: Context, node: tree.Call, scope: Scope) -> list[Event]:
    """Inside P(...) a bare event occurs, and elsewhere a bare name is at any state."""
    arguments: list[Event] = []
    for entry in node.arguments.entries if node.arguments else ():
        events = plain_events(context, entry, scope, occurring=False)
        if context.resolver.occurs and not scope.averaging:
            for name, state in plain_events(context, entry, scope):
                if (name, state) not in events:
                    raise entry.at.error(
                        f"the event {quote(name)} could occur here, or be at any state; "
                        f"write {quote(name)}={state} or {quote(name)}={lowered(name)}"
                    )
        arguments += events
    return arguments


def _scope_of_body(
    context: Context, call: tree.Call, definition: Definition, arguments: list[Event], scope: Scope
) -> Scope:
    if scope.depth >= MAX_NESTING:
        cause = f"abbreviations nest deeper than the limit of {MAX_NESTING}, or in a circle"
        raise call.at.error(cause, OversizeError)
    put = dict(scope.put)
    for name in context.usage.mentions if scope.ranged else ():
        if name in scope.ranged or lowered(name) in scope.ranged:
            put[name, None] = placed(context, (name, None), scope)
    put |= {(event[0], None): event for event in arguments}
    return Scope(definition.indices, put, depth=scope.depth + 1)


def _written_out(
    context: Context, call: tree.Call, definition: Definition, scope: Scope, read: ExpressionReader
) -> Expression:
    """Each is read once, so that abbreviations that double meet the limit at once."""
    assert definition.body is not None
    key, size = (id(definition), frozenset(scope.put.items()), scope.depth), context.expansion.size
    if key in context.written_out:
        context.expansion.grow(call.at, context.written_out[key][1])
    else:
        outer, context.spelled = context.spelled, set()
        body = read(context, definition.body, scope)
        context.written_out[key] = body, context.expansion.size - size, context.spelled
        context.spelled = outer
    body, _, spelled = context.written_out[key]
    context.spelled |= spelled
    return body


def _symbol(context: Context, node: tree.Call, name: str) -> Expression:
    if name in context.declarations.definitions:
        raise node.at.error(f"{quote(name)} is a symbol of the model; do not declare it")
    if node.arguments is not None:
        raise node.at.error(f"{quote(name)} is a symbol of the model; to multiply, write *")
    if not context.declarations.with_symbols:
        raise node.at.error("a proof file cannot name the model's symbols; use check()")
    return Parameter(name)


def undeclared(context: Context, node: tree.Call, name: str) -> str:
    return f"{quote(name)} is not declared; {_how_to_declare(context, node, name)}"


def _how_to_declare(context: Context, node: tree.Call, name: str) -> str:
    if name.lower() in INSTEAD and name.lower() != "sim":
        return INSTEAD[name.lower()]
    if (
        FAMILIES.fullmatch(name)
        and node.arguments is not None
        and name not in context.usage.mentions
    ):
        return f"{NO_FAMILIES}, or declare `function {quote(name)}`"
    if name in ADDED_CONSTANTS:
        return "write a proportion without logarithms, as in p(x, z) ∝_{z} p(z | x)"
    if name.startswith("E_"):
        return NAME_THE_WEIGHT
    if name == "V" and node.arguments is not None:
        return "write Var for a variance, or declare `function V`"
    if name in ("p", "q", "P", "Q") and node.arguments is None:
        return f"give a distribution its variables, as in {name}(x), or declare `constant {name}`"
    if re.match(r"(?i:sum$|sum_)|Σ", name):
        return "write a sum with an underscore, as in sum_Y P(X, Y)"
    if nearest := get_close_matches(name[:200], context.declarations.definitions, n=1):
        return f"did you mean {quote(nearest[0])}?"
    if node.arguments is not None:
        return f"declare it, as in `function {quote(name)}`"
    variable = context.resolver.variable(name) or name
    if name in context.usage.bound and variable in context.usage.mentions:
        return f"for it to be a number, add a line like `states {quote(variable)}: 3`"
    if name in context.usage.mentions:
        return f"a variable stands inside P(...), as in P({quote(name)}), or inside E[...]"
    fix = f"declare it, as in `constant {quote(name)}`; for a normaliser that may vary, write ∝"
    return f"write a product with a space or *, or {fix}" if name == "x" else fix
