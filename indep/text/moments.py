"""Expectations, variances and covariances, written out as sums over declared states."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Addition,
    Expression,
    Product,
    Sum,
    event_of,
    free_names,
    is_constant,
    nodes_in,
)
from indep.kernel.tables.evaluate import evaluate
from indep.kernel.tables.joint import Joint
from indep.text.building import plus, times
from indep.text.cases import Cube, number_of
from indep.text.events import Scope
from indep.text.names import lowered, quote
from indep.text.scanner import Syntax, walk

if TYPE_CHECKING:
    from indep.text.expressions import ExpressionReader


def moment(
    reader: ExpressionReader,
    node: Syntax,
    word: str,
    parts: Sequence[Syntax],
    given: Syntax | None,
    scope: Scope,
) -> Expression:
    if len(parts) != 1 + (word == "Cov"):
        raise node.at.error("write E[X Y | Z], Var(X | Z) or Cov(X, Y | Z)")
    reader.expansion.expanded = True
    if word not in ("Var", "Cov"):
        return _mean(reader, node, parts[0], given, scope)
    first, second = parts[0], parts[-1]
    both = _mean(reader, node, Syntax("*", node.at, ([first, second], [])), given, scope)
    return Addition(
        ((1, both), (-1, times(_mean(reader, node, own, given, scope) for own in (first, second))))
    )


def _mean(
    reader: ExpressionReader, node: Syntax, body: Syntax, given: Syntax | None, scope: Scope
) -> Expression:
    """The body's value at each outcome of its variables, times that outcome's chance, summed."""
    names = list(dict.fromkeys(_numbers_in(reader, body, scope)))
    reader.survey.fix(names if reader.values is None else ())
    for name in (name for name in names if not reader.declared.get(name)):
        raise node.at.error(
            f"the states of {quote(name)} must be numbers; "
            f"declare them, as in `states {quote(name)}: 3`"
        )
    states = [reader.declared[name] or () for name in names]
    reader.expansion.grow(node.at, prod(map(len, states)))
    entries = tuple(p.parts[0] if p.kind == "do" else p for p in (given.parts if given else ()))
    conditions = reader.cases(Syntax("all", node.at, entries), scope)
    fixed = {e[0] for cube in conditions for e in cube if e[1] is None}
    averaged, held = _entries(reader, body, scope)
    averaged.update(names)
    for name in sorted(averaged & held):
        raise node.at.error(
            f"{quote(name)} is averaged over here, so {lowered(name)} beside it is ambiguous; "
            f"write {lowered(name)}' for a state that stays fixed"
        )
    # Whatever binds them outside, these variables start afresh.
    outer = {old: new for old, new in scope.put.items() if old[1] or old[0] not in averaged}
    ranged = scope.ranged - averaged - set(map(lowered, averaged))
    terms = []
    for cell in product(*states):
        cube = tuple(zip(names, cell, strict=True))
        numbers = {name: number_of(name, state, node.at) for name, state in cube}
        put = dict(outer)
        put.update(((e[0], None), e) for e in cube if e[0] not in reader.declarations.events)
        inner = replace(scope, numbers=numbers, put=put, ranged=ranged, averaging=True)
        if (value := _multiplied(reader.expression(body, inner))) != 0:
            impossible = all(_excludes(condition, cube) for condition in conditions)
            if _divides_by_zero(value) and impossible:
                continue
            value = _weightless_where_undefined(reader, value)
            random = [
                s
                for s in (free_names(value) if reader.values else ())
                if isinstance(s, str) and s not in fixed and s not in held
            ]
            chance = reader.probability(node, [(*cube, *map(event_of, random))], given, scope)
            term = chance if value == 1 else times([value, chance])
            terms.append(Sum(tuple(random), term) if random else term)
    return plus(terms or [times([Fraction(0)])])


def _excludes(condition: Cube, outcome: Cube) -> bool:
    states = dict(outcome)
    return any(isinstance(s, str) and states.get(name, s) != s for name, s in condition)


def _divides_by_zero(value: Expression) -> bool:
    """As 1/X does at the state 0."""
    divisors = value.divisors if isinstance(value, Product) else ()
    numbers = [divisor for divisor in divisors if _is_arithmetic(divisor)]
    return any(not evaluate(Joint({}, (), False, Budget()), number, {}, {}) for number in numbers)


def _is_arithmetic(value: Expression) -> bool:
    return all(isinstance(node, Fraction | Addition | Product) for node in nodes_in(value))


def _weightless_where_undefined(reader: ExpressionReader, value: Expression) -> Expression:
    """A mean ignores impossible outcomes. A zero factor rescues a sum, but not a divisor."""
    if not isinstance(value, Product):
        return value
    varying = not all(is_constant(d) or _is_arithmetic(d) for d in value.divisors)
    if _divides_by_zero(value) or (varying and not reader.declarations.positive):
        return Addition(((1, value), (1, Fraction(0))))
    return value


def _multiplied(value: Expression) -> Expression:
    """1 * 0 is 0, so that E[X Y] has no idle terms."""
    if isinstance(value, Product) and not value.divisors:
        numbers = [own for own in value.factors if isinstance(own, Fraction)]
        if len(numbers) == len(value.factors):
            return prod(numbers, start=Fraction(1))
    return value


def _entries(reader: ExpressionReader, body: Syntax, scope: Scope) -> tuple[set[str], set[str]]:
    """The variables that the body writes as such, and those of which it writes a value."""
    averaged, held = set[str](), set[str]()
    inner = [
        node.parts[2] for node in walk(body, "moment", "range", "prod") if node.kind == "moment"
    ]
    for node in walk([body, inner] if reader.values else (), "moment", "range", "prod"):
        if node.kind in ("range", "prod"):
            for indices in reader.expansion.instances(node.parts[:1], scope.indices):
                more = _entries(reader, node.parts[1], replace(scope, indices=indices))
                averaged, held = averaged | more[0], held | more[1]
        elif node.kind == "event":
            for name, sure, _ in reader.members([node], scope):
                if node.parts[2]:
                    event = reader.stated_event(name, node.parts[2], Scope(scope.indices))
                else:
                    event = reader.named_event(name, sure, node.at, Scope())
                if event[1] is None:
                    (averaged if event[0] == name and not node.parts[2] else held).add(event[0])
    return averaged, held


def _numbers_in(reader: ExpressionReader, node: Any, scope: Scope) -> Iterator[str]:
    """The variables that stand as numbers in the body of an expectation."""
    if isinstance(node, Syntax) and node.kind == "call" and not node.parts[1]:
        name = reader.expansion.name(node.parts[0], scope.indices)
        if (
            name not in reader.functions
            and name not in reader.declarations.abbreviations
            and name not in scope.indices
        ):
            yield from (
                name
                if name not in reader.declared and all(c in reader.declared for c in name)
                else [name]
            )
    elif isinstance(node, Syntax) and node.kind in ("range", "prod"):
        for indices in reader.expansion.instances(node.parts[:1], scope.indices):
            yield from _numbers_in(reader, node.parts[1], replace(scope, indices=indices))
    elif isinstance(node, Syntax):
        yield from _numbers_in(
            reader, node.parts if node.kind in ("+", "*", "^", "()") else (), scope
        )
    elif isinstance(node, tuple | list):
        yield from (name for part in node for name in _numbers_in(reader, part, scope))
