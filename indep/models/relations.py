"""sympy's relations as claims. What cannot be translated exactly is refused."""

import re
import sys
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from indep.kernel.core.errors import InputError, OversizeError
from indep.kernel.core.language import (
    Addition,
    Claim,
    Equation,
    Expression,
    Inequality,
    Parameter,
    negation,
)
from indep.kernel.core.model import Entry, Model
from indep.models.symbols import Symbols, from_sympy
from indep.models.table_symbols import require_known, tables_holding, with_spelled
from indep.text.elaborate.building import all_of, any_of, times
from indep.text.names import QUOTED_OR_UNCLOSED, printable, unquote

_MOST_LEAVES = 200_000  # once each power is written as a product
_SETTLED = (
    "sympy had already reduced a relation to {}, from the assumptions of its symbols, so that "
    "is all that was checked. To keep it, write it as sympy.Ge(a, b, evaluate=False)."
)


def with_relations(model: Model, lines: Sequence[Any]) -> tuple[Model, list[Any], list[str]]:
    """The model in which their symbols have names, the lines as claims, and any remarks."""
    if any(isinstance(line, bool) for line in lines):
        raise InputError(
            "a claim is text or a sympy relation, not bool; == and != only compare the forms of "
            "two expressions, so write sympy.Eq(a, b) or sympy.Ne(a, b)"
        )
    # A verdict writes the symbol of a free entry in quotes, and that must read back.
    texts = (line for line in lines if isinstance(line, str) and ('"P(' in line or '"phi(' in line))
    quoted = [unquote(name) for text in texts for name in re.findall(QUOTED_OR_UNCLOSED, text)]
    model = with_spelled(model, tables_holding(model, quoted)) if quoted else model
    sympy = sys.modules.get("sympy")  # it is slow to import, and without it there is no relation
    relations = [line for line in lines if sympy and isinstance(line, sympy.Basic)]
    if not sympy or not relations:
        return model, list(lines), []
    reader = _Reader()
    claims = [reader.claim(line) if isinstance(line, sympy.Basic) else line for line in lines]
    model = with_spelled(model, tables_holding(model, reader.symbols))
    require_known(model, reader.symbols)
    settled = (line for line in relations if line is sympy.true or line is sympy.false)
    return model, claims, [_SETTLED.format(line) for line in settled]


class _Reader:
    def __init__(self) -> None:
        self.symbols: Symbols = {}

    def claim(self, relation: Any) -> Claim:
        import sympy

        if relation is sympy.true or relation is sympy.false:
            return Equation(Fraction(0), Fraction(0 if relation else 1))
        if isinstance(relation, sympy.Rel):
            return self._comparison(relation.lhs, relation.rel_op, relation.rhs)
        if not isinstance(
            relation, sympy.And | sympy.Or | sympy.Not | sympy.Implies | sympy.Equivalent
        ):
            raise InputError(
                f"{_shown(relation)} is no relation; compare it, as in e >= 0 or sympy.Eq(e, 0)"
            )
        parts = [self.claim(part) for part in relation.args]
        if isinstance(relation, sympy.Not):
            return negation(parts[0])
        if isinstance(relation, sympy.Implies):
            return any_of([negation(parts[0]), parts[1]])
        if isinstance(relation, sympy.Equivalent):
            cycle = zip(parts, [*parts[1:], parts[0]], strict=True)
            return all_of(any_of([negation(first), second]) for first, second in cycle)
        return all_of(parts) if isinstance(relation, sympy.And) else any_of(parts)

    def _comparison(self, left: Any, sign: Any, right: Any) -> Claim:
        import sympy

        if sign in (">", ">=") and (left.has(sympy.Abs) or right.has(sympy.Abs)):
            return self._comparison(right, sign.replace(">", "<"), left)
        if sign in ("<", "<=") and (inner := _within_bars(left)) is not None:
            return all_of(self._comparison(side, sign, right) for side in (inner, -inner))
        if sign in ("<", "<=") and (inner := _within_bars(right)) is not None:
            return any_of(self._comparison(left, sign, side) for side in (inner, -inner))
        sides = self._side(left), self._side(right)
        return Equation(*sides) if sign == "==" else Inequality(*sides, sign)

    def _side(self, expression: Any) -> Expression:
        import sympy

        if floats := expression.atoms(sympy.Float):
            number = f"{float(min(floats)):g}"
            raise InputError(
                f"the float {number} may already have been rounded, and a verdict is exact; write "
                f"sympy.Rational('{number}')"
            )
        if expression.has(sympy.Derivative):
            raise InputError("a derivative is still unevaluated; call .doit() on it first")
        if expression.has(sympy.Abs):
            raise InputError("an absolute value must be one whole side of <, <=, > or >=")
        if functions := [f for f in expression.atoms(sympy.Function) if f.func is not sympy.exp]:
            raise InputError(
                f"{_shown(functions[0])} cannot be computed exactly; a relation may have sums, "
                "products, quotients and whole powers of the model's symbols"
            )
        entry = from_sympy(expression, self.symbols)
        if _leaves(entry) > _MOST_LEAVES:
            raise OversizeError(f"the relation is past the limit of {_MOST_LEAVES:,} factors")
        return _expression(entry)


def _within_bars(side: Any) -> Any:
    """The x of which this is |x|, or None. sympy makes 2*Abs(a)/b**2 of abs(2*a/b**2)."""
    import sympy

    factors, has_bars = [], False
    for factor in sympy.Mul.make_args(side):
        base, power = factor.as_base_exp()
        if isinstance(base, sympy.Abs) and power.is_Integer:
            factors.append(base.args[0] ** power)
            has_bars = True
        elif factor.is_nonnegative or power.is_even or base.is_nonnegative:
            factors.append(factor)
        else:
            return None
    return sympy.Mul(*factors, evaluate=False) if has_bars else None


def _shown(expression: Any) -> str:
    return printable(str(expression))[:200]


def _leaves(entry: Entry) -> int:
    if isinstance(entry, Fraction) or entry[0] == "symbol":
        return 1
    return (
        _leaves(entry[1]) * abs(int(entry[2])) if entry[0] == "^" else sum(map(_leaves, entry[1:]))
    )


def _expression(entry: Entry) -> Expression:
    sign, size = _signed(entry)
    return size if sign > 0 else Addition(((-1, size),))


def _signed(entry: Entry) -> tuple[int, Expression]:
    """In the shape that the same formula has when it is read from text."""
    if isinstance(entry, Fraction):
        divisors = [Fraction(entry.denominator)] if entry.denominator > 1 else []
        return -1 if entry < 0 else 1, times([Fraction(abs(entry.numerator))], divisors)
    operator, *parts = entry
    if operator == "symbol":
        return 1, Parameter(parts[0])
    if operator == "+":
        terms = sorted(map(_signed, parts), key=lambda term: -term[0])
        return 1, Addition(tuple(terms))
    sign, above, below = 1, list[Expression](), list[Expression]()
    for part in parts if operator == "*" else [entry]:
        if isinstance(part, Fraction):
            sign *= -1 if part < 0 else 1
            above += [Fraction(abs(part.numerator))] if abs(part.numerator) != 1 else []
            below += [Fraction(part.denominator)] if part.denominator > 1 else []
        elif part[0] == "^":
            (above if part[2] > 0 else below).extend([_expression(part[1])] * abs(part[2]))
        else:
            above.append(_expression(part))
    return sign, times(above, below)
