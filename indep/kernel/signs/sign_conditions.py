"""Claims as conditions on the signs of polynomials in the entries of some tables."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple, assert_never

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, require, require_of_setting
from indep.kernel.core.language import (
    Addition,
    And,
    Applied,
    Claim,
    Each,
    Equation,
    Event,
    Expression,
    GraphClaim,
    Identifiable,
    Independence,
    Indexed,
    Inequality,
    Information,
    Intervention,
    Logarithm,
    Names,
    Not,
    Numeric,
    Or,
    Parameter,
    Probability,
    Product,
    Proportional,
    Slot,
    Sum,
    event_of,
    events_in,
    free_names,
    nodes_in,
    parameters_in,
)
from indep.kernel.core.model import Cell, Factor, Model, ancestors, symbols_in, value_of
from indep.kernel.core.numbers import bit_length
from indep.kernel.polynomials.rational import RationalFunction, SymbolicJoint
from indep.kernel.signs.conditions import (
    FALSE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    TRUE,
    ZERO,
    Condition,
    Signed,
    Signs,
    junction,
    opposite,
    size,
)
from indep.kernel.tables.evaluate import SIGNS, Assignment, cell_of, sign_of, state_at

_ASSUMED = {  # how each assumption makes a symbol compare with which number
    "positive": (">", 0),
    "exp": (">", 0),
    "above_one": (">", 1),
    "negative": ("<", 0),
    "nonzero": ("!=", 0),
    "nonnegative": (">=", 0),
    "nonpositive": ("<=", 0),
}


class Lumped(NamedTuple):
    """Of a variable with any number of states, a few are kept apart and the rest are one."""

    sure: Names  # each is a state
    single: Names  # those, and further ones that each are a state or are empty


class Case(NamedTuple):
    """Where the condition holds, an expression is defined and has this value."""

    condition: Condition
    value: RationalFunction


def _extent(value: RationalFunction) -> tuple[int, int]:
    """How many terms it has, and the bits of its longest coefficient."""
    numbers = [*value.top.coeffs(), *value.bottom.coeffs()]
    return len(numbers) - 1, max(map(bit_length, numbers))


class Translation:
    """Numbers the polynomials in a model's entries, and writes claims as conditions on them.

    `facts` hold at all admissible values of the generators. A condition may be weaker than its
    claim, but never stronger, since the conditions serve to show that no counterexample exists.
    """

    def __init__(
        self,
        model: Model,
        claims: Sequence[Claim],
        lumped: Mapping[str, Lumped],
        is_positive: Callable[[Factor, Cell], bool],
        budget: Budget,
    ) -> None:
        self.model, self.lumped, self.budget = model, lumped, budget
        names = list(dict(event for claim in claims for event in events_in(claim)))
        require(all(model.states.get(n) for n in names), "a variable has no fixed states here")
        function_values = self._function_values(claims)
        symbols = [name for claim in claims for name in parameters_in(claim)]
        require(model.symbols.keys() >= set(symbols), "these tables have no symbols")
        if symbols and model.directed:
            names += self._variables_that_bound(set(symbols))
        symbols += [name for entry in model.bounds for name in symbols_in(entry)]
        self.joint = SymbolicJoint(model, names, budget, symbols=symbols, further=function_values)
        self.ring = self.joint.ring
        self.ring.cancel_in_full()
        self.polynomials: list[Any] = []
        self._numbers: dict[str, int] = {}
        self.facts: list[Condition] = []
        self._add_assumptions()
        for function, cell in function_values:  # one with no arguments is a positive constant
            self._add_fact(self.ring.generators[function, cell], NONNEGATIVE if cell else POSITIVE)
        self._add_signs_of_entries(is_positive)

    def _function_values(self, claims: Sequence[Claim]) -> list[tuple[str, Cell]]:
        """Each function at each cell, which gets a generator."""
        scopes = {
            node.name: [name for name, _ in node.arguments]
            for claim in claims
            for node in nodes_in(claim)
            if isinstance(node, Applied)
        }
        for node in (node for claim in claims for node in nodes_in(claim)):
            if isinstance(node, Applied):
                # A lumped state stands for different ones in different variables.
                names, scope = [name for name, _ in node.arguments], scopes[node.name]
                apart = names == scope or self.lumped.keys().isdisjoint(names + scope)
                require_of_setting(apart, "a function in two places has any number of states")
        return [
            (function, tuple(cell.values()))
            for function, scope in scopes.items()
            for cell in self._cells(scope)
        ]

    def _variables_that_bound(self, symbols: set[str]) -> Iterator[str]:
        """Those whose tables hold these symbols, if they and their ancestors have fixed states."""
        model = self.model
        for table in model.fixed:
            self.budget.spend(10 + len(model.factors))
            if symbols.isdisjoint(table.symbols):
                continue
            if all(model.states[name] for name in ancestors(model.parents, table.scope)):
                yield table.scope[-1]

    def _add_assumptions(self) -> None:
        for symbol, value in self.joint.parameters.items():
            for assumption in self.model.symbols[symbol]:
                if assumption in _ASSUMED:
                    sign, number = _ASSUMED[assumption]
                    self._add_fact(value - number, SIGNS[sign])

    def _add_signs_of_entries(self, is_positive: Callable[[Factor, Cell], bool]) -> None:
        joint = self.joint
        for table in joint.used:
            cells = len(table.rows or ()) or prod(len(joint.states[name]) for name in table.scope)
            self.budget.spend(20 * cells)
            for cell, entry in joint.entries(table)[0].items():
                self._add_fact(entry, POSITIVE if is_positive(table, cell) else NONNEGATIVE)
        for bound in self.model.bounds:
            self.budget.spend(20)
            value = self.ring.lift(value_of(bound, joint.parameters, self.budget))
            self._add_fact(value, NONNEGATIVE)

    def number(self, polynomial: Any) -> int:
        """Its place in `polynomials`, where it is added if it is new."""
        self.budget.spend(20 + len(polynomial) * (4 + len(self.ring.labels) // 4))
        number = self._numbers.setdefault(str(polynomial), len(self.polynomials))
        if number == len(self.polynomials):
            self.polynomials.append(polynomial)
        return number

    def _pay_for_length(
        self, first: RationalFunction, second: RationalFunction, crossed: bool
    ) -> None:
        """The ring pays for each term as if its coefficient were short."""
        (terms, bits), (others, more) = _extent(first), _extent(second)
        each = (bits + more) // 128 + (bits + more) ** 2 // 100_000
        self.budget.spend((terms * others if crossed else terms + others) * each)

    def sum_of(self, values: Sequence[RationalFunction]) -> RationalFunction:
        if len(values) < 2:
            return values[0] if values else self.ring.lift(0)
        half = len(values) // 2
        first, second = self.sum_of(values[:half]), self.sum_of(values[half:])
        self._pay_for_length(first, second, not (first.bottom.is_one() and second.bottom.is_one()))
        return first + second

    def product_of(self, values: Sequence[RationalFunction]) -> RationalFunction:
        total = values[0] if values else self.ring.lift(1)
        for value in values[1:]:
            self._pay_for_length(total, value, True)
            total *= value
        return total

    def _signed(self, value: RationalFunction, allowed: Collection[int]) -> Condition:
        """It is right wherever the value is defined: there the denominator is not zero."""
        parts = [value.top] if value.bottom.is_one() else [value.top, value.bottom]
        if not value or all(part.is_constant() for part in parts):
            lead = prod(sum(part.coeffs()) for part in parts)
            return TRUE if sign_of(lead, self.budget) in allowed else FALSE
        kept = parts[:1] if Signs(allowed) in (ZERO, NONZERO) else parts
        return Signed(tuple(map(self.number, kept)), Signs(allowed))

    def _add_fact(self, value: RationalFunction, allowed: Collection[int]) -> None:
        """A fact about a value that is always defined."""
        self.facts.append(self._signed(value, allowed))
        if not value.bottom.is_constant():
            self.facts.append(Signed((self.number(value.bottom),), NONZERO))

    def _cells(self, slots: Sequence[Slot], kind: str = "every") -> Iterator[dict[Slot, str]]:
        """Over "every" state, or only those that `Lumped` calls "sure" or "single"."""
        states: list[Any] = [self._states(event_of(slot)[0], kind) for slot in slots]
        self.budget.spend(prod(map(len, states)) * (50 + len(slots)))
        return (dict(zip(slots, cell, strict=True)) for cell in product(*states))

    def _states(self, name: str, kind: str) -> Names | None:
        lumped = self.lumped.get(name)
        if lumped is None or kind == "every":
            return self.model.states[name]
        return lumped.sure if kind == "sure" else lumped.single

    def condition(self, claim: Claim, holds: bool) -> Condition:
        """What follows from the claim's holding, or from its failing."""
        match claim:
            case Not(denied):
                return self.condition(denied, not holds)
            case And(parts) | Or(parts):
                each = [self.condition(part, holds) for part in parts]
                return junction(isinstance(claim, And) == holds, each)
            case Independence():
                cells = list(self._independence(claim, holds))
            case Equation() | Inequality():
                cells = list(self._comparison(claim, holds))
            case Proportional() | GraphClaim() | Identifiable() | Each():
                raise CertificateError("this claim is not about the signs of polynomials")
            case _:
                assert_never(claim)
        return junction(holds, cells if holds else map(opposite, cells))

    def _independence(self, claim: Independence, holds: bool) -> Iterator[Condition]:
        """Lumping states keeps an independence, unless they are given."""
        x, y, z = ([(name, None) for name in part] for part in (claim.x, claim.y, claim.z))
        for given in self._cells(claim.z, "single"):
            for cell in self._cells(claim.x + claim.y, "every" if holds else "single"):
                both, left, right, total = (
                    self.probability([*part, *z, *claim.context], given | cell)
                    for part in (x + y, x, y, [])
                )
                yield self._signed(both * total - left * right, ZERO)

    def _comparison(self, claim: Equation | Inequality, holds: bool) -> Iterator[Condition]:
        allowed = SIGNS[claim.sign if isinstance(claim, Inequality) else "="]
        difference = Addition(((1, claim.left), (-1, claim.right)))
        for at in self._cells(free_names(claim), "sure" if holds else "single"):
            for defined, value in self.cases(difference, at):
                yield junction(False, [opposite(defined), self._signed(value, allowed)])

    def probability(self, events: Sequence[Event], at: Assignment) -> RationalFunction:
        self.budget.spend(100 + len(events))
        if not events:
            return self.ring.lift(1)
        cell = cell_of(events, at)
        return self.ring.lift(0 if cell is None else self.joint.probability(cell, {}))

    def cases(self, expression: Expression, at: Assignment) -> list[Case]:
        """Wherever the expression is defined, one of these applies. Compare `evaluate`."""
        self.budget.spend(20)
        match expression:
            case Fraction():
                self.budget.spend_on_number(bit_length(expression))
                return [Case(TRUE, self.ring.lift(expression))]
            case Probability(events, given):
                below = self.probability(given, at)
                if not below:
                    return []
                self._add_fact(below, NONNEGATIVE)
                value = self.probability(events + given, at) / below
                return [Case(self._signed(below, NONZERO), value)]
            case Applied(name, arguments):
                self.budget.spend(len(arguments))
                cell = tuple(state_at(e, at) for e in arguments)
                return [Case(TRUE, self.ring.generators[name, cell])]
            case Parameter(name):
                return [Case(TRUE, self.joint.parameters[name])]
            case Intervention():
                raise CertificateError("these polynomials know no intervention")
            case Numeric():
                raise CertificateError("these polynomials know no state as a number")
            case Information() | Logarithm():
                raise CertificateError("an entropy or a logarithm is no polynomial")
            case Sum(slots, body):
                lumped = any(event_of(slot)[0] in self.lumped for slot in slots)
                require(not lumped, "a sum is over any number of states")
                each = [self.cases(body, {**at, **cell}) for cell in self._cells(slots)]
                return self._combined(each, self.sum_of)
            case Addition(terms):
                each = [[Case(c, v * sign) for c, v in self.cases(t, at)] for sign, t in terms]
                return self._combined(each, self.sum_of)
            case Product(factors, divisors):
                return self._product([self.cases(f, at) for f in factors], divisors, at)
            case Indexed():
                raise CertificateError("a range of any length has no one value")
        assert_never(expression)

    def _product(
        self, above: list[list[Case]], divisors: Iterable[Expression], at: Assignment
    ) -> list[Case]:
        """Either all factors are defined, or one is zero and so masks another that may not be."""
        doubtful = {
            number
            for number, cases in enumerate(above)
            if all(case.condition != TRUE for case in cases)
        }
        masking = [
            Case(junction(True, [defined, self._signed(value, ZERO)]), self.ring.lift(0))
            for number, cases in enumerate(above)
            if not doubtful <= {number}
            for defined, value in cases
        ]
        below = [
            [
                Case(junction(True, [defined, self._signed(value, NONZERO)]), value**-1)
                for defined, value in self.cases(divisor, at)
                if value
            ]
            for divisor in divisors
        ]
        whole = self._combined(above, self.product_of) + masking
        return self._combined([whole, *below], self.product_of)

    def _combined(
        self,
        operands: list[list[Case]],
        operation: Callable[[Sequence[RationalFunction]], RationalFunction],
    ) -> list[Case]:
        """A case for each way to choose one case of each operand."""
        if not all(operands):
            return []
        longest = sum(max(size(condition) for condition, _ in cases) for cases in operands)
        self.budget.spend(prod(map(len, operands)) * (50 * len(operands) + 5 * longest))
        combined = []
        for chosen in product(*operands):
            defined = junction(True, (condition for condition, _ in chosen))
            if defined != FALSE:
                combined.append(Case(defined, operation([value for _, value in chosen])))
        return combined
