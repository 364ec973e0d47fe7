"""Computed values as sympy expressions, in the form in which a person would write them."""

from collections import Counter
from fractions import Fraction
from functools import cached_property
from itertools import starmap
from typing import Any, cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Equation, Expression
from indep.kernel.core.model import Cell, Factor, Model
from indep.kernel.independence.inequality import Bound, bound_of
from indep.kernel.polynomials.rational import RationalFunction, SymbolicJoint
from indep.kernel.tables.logpolynomial import LogPolynomial
from indep.kernel.tables.logsum import LogSum
from indep.models.symbols import entry_assumptions, entry_name, to_symbol, to_sympy

_MOST_TERMS_TO_FACTOR = 2_000
_HIGHEST_DEGREE_TO_FACTOR = 24
_MOST_TERMS_TO_REGROUP = 200


def factors_of(polynomial: Any) -> tuple[Any, list[tuple[Any, int]]]:
    """FLINT's factoring cannot be interrupted, so a polynomial that might be slow stays whole."""
    slow = (
        len(polynomial) > _MOST_TERMS_TO_FACTOR
        or max(polynomial.degrees()) > _HIGHEST_DEGREE_TO_FACTOR
    )
    if slow:
        return 1, [(polynomial, 1)]
    constant, factors = polynomial.factor()
    return constant, factors


class _Writer:
    """Writes FLINT's polynomials in the ring of a value."""

    def __init__(self, like: RationalFunction, model: Model) -> None:
        self.ring, self.model = like.ring, model
        self._symbols: dict[int, Any] = {}

    def symbol(self, index: int) -> Any:
        if index not in self._symbols:
            label, model = self.ring.labels[index], self.model
            if isinstance(label, str):
                self._symbols[index] = to_symbol(label, model.symbols[label])
            else:
                self._symbols[index] = to_symbol(
                    entry_name(model, *label), entry_assumptions(model)
                )
        return self._symbols[index]

    def pay(self, polynomial: Any) -> None:
        self.ring.budget.spend(len(polynomial) * (500 + len(self.ring.labels)))

    def expanded(self, polynomial: Any) -> Any:
        import sympy

        def term(powers: Any, times: Any) -> Any:
            symbols = (self.symbol(i) ** int(power) for i, power in enumerate(powers) if power)
            return sympy.Mul(_number(times), *symbols)

        return sympy.Add(*starmap(term, polynomial.terms()))

    def quotient(self, top: Any, bottom: Any) -> Any:
        import sympy

        self.pay(top)
        self.pay(bottom)
        (above, factors), (below, divisors) = self._factored(top), self._factored(bottom)
        return sympy.Mul(above / below, *factors, *(1 / divisor for divisor in divisors))

    def _factored(self, polynomial: Any) -> tuple[Any, list[Any]]:
        """A number and factors. The lowest term of each is positive: 1 - p, and not p - 1."""
        constant, parts = factors_of(polynomial)
        number, factors = _number(constant), []
        for part, power in parts:
            lowest = min(part.terms(), key=lambda term: sum(term[0]))
            sign = 1 if lowest[1] > 0 else -1
            number *= sign ** int(power)
            factors.append(self._regrouped(part * sign) ** int(power))
        return number, factors

    def _regrouped(self, polynomial: Any) -> Any:
        """By the law of total probability: p*a + (1 - p)*b, and not p*a - p*b + b."""
        import sympy

        degrees = polynomial.degrees()
        is_plain = polynomial.total_degree() < 2 or min(polynomial.coeffs()) > 0
        if is_plain or len(polynomial) > _MOST_TERMS_TO_REGROUP:
            return self.expanded(polynomial)
        for whole_row in self._rows:
            row = [index for index in whole_row if degrees[index] > 0]
            if row and all(sum(powers[i] for i in row) < 2 for powers in polynomial.monoms()):
                break
        else:
            return self.expanded(polynomial)
        entries = [self.symbol(index) for index in row]
        terms = []
        for chosen, entry in zip([*row, None], [*entries, 1 - sympy.Add(*entries)], strict=True):
            case = polynomial.subs({index: int(index == chosen) for index in row})
            if not case.is_zero():
                self.pay(case)
                number, factors = self._factored(case)
                terms.append(sympy.Mul(number, entry, *factors))
        return sympy.Add(*terms)

    @cached_property
    def _rows(self) -> list[list[int]]:
        """The generators that are entries of one row of a conditional table, parents first."""
        model, places = self.model, {label: i for i, label in enumerate(self.ring.labels)}
        if not model.directed:
            return []
        rows: dict[tuple[Factor, Cell], list[int]] = {}
        for label, index in places.items():
            if not isinstance(label, str):
                rows.setdefault((label[0], label[1][:-1]), []).append(index)
        for factor in model.fixed:
            for cell, entry in factor.rows.items() if factor.rows and factor.symbols else ():
                if isinstance(entry, tuple) and entry[0] == "symbol" and entry[1] in places:
                    rows.setdefault((factor, cell[:-1]), []).append(places[entry[1]])
        order = sorted(rows, key=lambda row: model.depths[row[0].scope[-1]])
        return [list(dict.fromkeys(rows[row])) for row in order]


def _number(value: Any) -> Any:
    import sympy

    return sympy.Rational(int(value.numerator), int(value.denominator))


def polynomial_to_sympy(polynomial: Any, like: RationalFunction, model: Model) -> Any:
    """For a polynomial whose zeros alone matter: its factors, each expanded, with FLINT's signs."""
    import sympy

    writer = _Writer(like, model)
    writer.pay(polynomial)
    constant, parts = factors_of(polynomial)
    return sympy.Mul(_number(constant), *(writer.expanded(p) ** int(power) for p, power in parts))


def symbolic_entropy(joint: SymbolicJoint, expression: Expression, model: Model) -> Any:
    """In the symbols of the tables, where none of the probabilities is zero."""
    import sympy

    bound, total = cast(Bound, bound_of(Equation(expression, Fraction(0)))), sympy.Integer(0)
    for weight, (x, y, z) in bound.terms:
        for names, sign in ((x + z, 1), (y + z, 1), (x + y + z, -1), (z, -1)):
            scope = tuple(dict.fromkeys(names))
            if not scope:
                continue
            for cell in joint.weights(scope, {}).rows:
                event = dict(zip(scope, cell, strict=True))
                probability = value_to_sympy(joint.probability(event, {}), model)
                total -= sign * to_sympy(weight, {}) * probability * sympy.log(probability)
    return total / sympy.log(2) + to_sympy(bound.constant, {})


def _logarithms(value: LogSum) -> Any:
    import sympy

    weights = Counter[Any]()
    for number, weight in value.in_lowest_terms(Budget()).terms.items():
        factors = (
            sympy.factorint(number, limit=1000, use_rho=False, use_pm1=False)
            if number < 10**30
            else {number: 1}
        )
        for base, power in factors.items():
            weights[base] += to_sympy(weight * power, {})
    return sympy.Add(
        *(w if n == 2 else w * sympy.log(n) / sympy.log(2) for n, w in weights.items())
    )


def _products_of_logarithms(value: LogPolynomial) -> Any:
    import sympy

    terms = value.in_lowest_terms(Budget()).terms.items()
    return sympy.Add(
        *(
            sympy.Mul(to_sympy(weight, {}), *(sympy.log(n) ** power for n, power in powers))
            for powers, weight in terms
        )
    )


def value_to_sympy(
    value: RationalFunction | LogPolynomial | LogSum | Fraction | int, model: Model
) -> Any:
    if isinstance(value, LogPolynomial):
        return _products_of_logarithms(value)
    if isinstance(value, LogSum):
        return _logarithms(value)
    if not isinstance(value, RationalFunction):
        return to_sympy(Fraction(value), {})
    return _Writer(value, model).quotient(value.top, value.bottom)
