"""What a claim means in one distribution: the cells at which two values must agree."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple, assert_never

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, require
from indep.kernel.core.language import (
    Addition,
    And,
    Applied,
    Claim,
    Comparing,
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
    has_logarithm,
    slot_of,
)
from indep.kernel.core.numbers import bit_length
from indep.kernel.tables.boxes import number_at, points_in_box, volume
from indep.kernel.tables.elimination import Weights, picker, project
from indep.kernel.tables.joint import Joint
from indep.kernel.tables.logpolynomial import LogPolynomial
from indep.kernel.tables.logsum import LogSum

Assignment = Mapping[Any, str]  # a state for each of some slots

# The signs of left minus right that each comparison allows.
SIGNS = {"=": {0}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}, "!=": {-1, 1}}


class Comparison(NamedTuple):
    """Two values that the claim says are equal at a cell.

    For an independence they are w(x,y,z) w(z) and w(x,z) w(y,z), for weights w. Divided by the
    two `margins`, w(y,z) w(z), they are P(x | y,z) and P(x | z).
    """

    cell: Assignment
    left: Any
    right: Any
    margins: tuple[Any, ...] = ()


def holds(joint: Joint, claim: Claim) -> bool:
    match claim:
        case Independence() | Equation() | Inequality() | Proportional():
            return mismatch(joint, claim) is None
        case Not(denied):
            return not holds(joint, denied)
        case Or(parts):
            return any(holds(joint, part) for part in parts)
        case And(parts):
            return all(holds(joint, part) for part in parts)
        case GraphClaim() | Identifiable():
            raise CertificateError("a claim about a graph has no cells")
        case Each():
            raise CertificateError("a claim about every size has no cells")
    assert_never(claim)


def mismatch(
    joint: Joint, claim: Independence | Comparing, at: Assignment | None = None
) -> Comparison | None:
    """Where the claim fails: at the given cell, or else at any."""
    joint.budget.spend(10)
    if isinstance(claim, Proportional):
        require(at is None, "a proportion does not fail at one cell")
        return _disproportion(joint, claim)
    compared = compare_all(joint, claim) if at is None else compare_at(joint, claim, at)
    allowed = SIGNS[claim.sign if isinstance(claim, Inequality) else "="]
    return next(
        (c for c in compared if sign_of(c.left - c.right, joint.budget) not in allowed), None
    )


def sign_of(value: LogSum | LogPolynomial | Fraction | int, budget: Budget) -> int:
    if isinstance(value, LogSum | LogPolynomial):
        return value.sign(budget)
    return (value > 0) - (value < 0)


def _disproportion(joint: Joint, claim: Proportional) -> Comparison | None:
    """A cell whose ratio is not positive, or is not that of an earlier one, given as `margins`."""
    others = [slot for slot in free_names(claim) if slot not in claim.names]
    first: dict[tuple[str, ...], Comparison] = {}  # at each state of the other variables
    for sides in compare_all(joint, claim):
        if not sides.left and not sides.right:
            continue
        if sides.left * sides.right <= 0:
            return sides
        earlier = first.setdefault(tuple(sides.cell[slot] for slot in others), sides)
        if sides.left * earlier.right != earlier.left * sides.right:
            return sides._replace(margins=(earlier,))
    return None


def compare_table(table: Weights, claim: Independence, budget: Budget) -> Iterator[Comparison]:
    """Every cell that is not plainly 0 = 0, from a table over x, y and z in that order."""
    x, y, z = claim.x, claim.y, claim.z
    budget.spend(3 * len(table.rows))
    with_x, with_y = project(table, x + z), project(table, y + z)
    totals = project(with_y, z).rows
    partners = defaultdict(list)
    for cell, weight in with_y.rows.items():
        partners[cell[len(y) :]].append((cell, weight))
    for cell, weight in with_x.rows.items():
        given = cell[len(x) :]
        budget.spend(len(partners[given]))
        for other, other_weight in partners[given]:
            whole, total = cell[: len(x)] + other, totals.get(given, 0)
            at = dict(zip(table.scope, whole, strict=True))
            left = table.rows.get(whole, 0) * total
            yield Comparison(at, left, weight * other_weight, (other_weight, total))


def compare_all(joint: Joint, claim: Independence | Comparing) -> Iterator[Comparison]:
    """The claim holds exactly if the two values agree in each of these."""
    if isinstance(claim, Comparing):
        for at in assignments(joint, free_names(claim)):
            yield from _compare_sides(joint, claim, at, {})
        return
    # A variable in no factor is independent of all the rest, and would only enlarge the table.
    x, y, z = (tuple(n for n in p if n in joint.mentioned) for p in (claim.x, claim.y, claim.z))
    if x and y:
        table = joint.weights(x + y + z, dict(claim.context))
        yield from compare_table(table, Independence(x, y, z), joint.budget)


def compare_at(
    joint: Joint, claim: Independence | Comparing, at: Assignment
) -> Iterator[Comparison]:
    """One cell. It may leave out some of x and y: if a part is dependent, so is the whole."""
    require(at.keys() <= set(map(slot_of, events_in(claim))), "a cell has an unknown variable")
    require(all(at[s] in joint.states[event_of(s)[0]] for s in at), "a cell has an unknown state")
    needed = free_names(claim) if isinstance(claim, Comparing) else joint.mentioned & set(claim.z)
    require(at.keys() >= set(needed), "a cell leaves out a variable")
    if isinstance(claim, Comparing):
        yield from _compare_sides(joint, claim, at, at)
        return
    x, y = (tuple(name for name in side if name in at) for side in (claim.x, claim.y))
    evidence = {name: at[name] for name in claim.z if name in joint.mentioned} | dict(claim.context)
    table = joint.weights(x + y, evidence)
    cell = tuple(at[name] for name in x + y)
    with_x, with_y, total = (
        project(table, part).rows.get(picker(x + y, part)(cell), 0) for part in (x, y, ())
    )
    whole_cell = dict(zip(x + y, cell, strict=True)) | evidence
    yield Comparison(whole_cell, table.rows.get(cell, 0) * total, with_x * with_y, (with_y, total))


def _compare_sides(
    joint: Joint, claim: Comparing, at: Assignment, pinned: Assignment
) -> Iterator[Comparison]:
    left, right = (evaluate(joint, side, at, pinned) for side in (claim.left, claim.right))
    if left is not None and right is not None:
        yield Comparison(at, left, right)


def assignments(joint: Joint, names: Sequence[Slot]) -> Iterator[dict[Slot, str]]:
    states = [joint.states[event_of(slot)[0]] for slot in names]
    joint.budget.spend(prod(map(len, states)) * (10 + len(names)))
    for cell in product(*states):
        yield dict(zip(names, cell, strict=True))


def evaluate(joint: Joint, expression: Expression, at: Assignment, pinned: Assignment) -> Any:
    """The value of an expression at the given states, or None where it is undefined.

    `pinned` changes no value. It has the states that will not vary, which makes inference cheaper.
    """
    joint.budget.spend(20)
    match expression:
        case Fraction():
            joint.budget.spend_on_number(bit_length(expression))
            return expression
        case Probability(events, given):
            condition = _probability(joint, given, at, pinned)
            if not condition:
                return None
            both = _probability(joint, events + given, at, pinned)
            _pay_to_combine(joint, [both, condition])
            if joint.widths:
                return (
                    both / condition / volume(joint, (name for name, _ in set(events) - set(given)))
                )
            return both / condition
        case Intervention(events, do, given):
            cut = joint.without(frozenset(name for name, _ in do))
            return evaluate(cut, Probability(events, do + given), at, pinned)
        case Applied(name, arguments):
            require(name in joint.functions, "a function has no values")
            cell = tuple(state_at(event, at) for event in arguments)
            return (joint.functions[name].rows or {}).get(cell, Fraction(0))
        case Parameter(name):
            require(name in joint.parameters, "a symbol has no value")
            return joint.parameters[name]
        case Information():
            return _information(joint, expression)
        case Numeric(slot):
            return number_at(joint, slot, at)
        case Logarithm(argument, natural):
            require(type(joint) is Joint, "a logarithm needs numbers")
            value = evaluate(joint, argument, at, pinned)
            return None if value is None or value <= 0 else LogPolynomial.log(value, natural)
        case Sum(names) if any(event_of(slot)[0] in joint.widths for slot in names):
            return _integral(joint, expression, at, pinned)
        case Sum(names, body):
            unbound = {name: state for name, state in pinned.items() if name not in names}
            values = [
                evaluate(joint, body, {**at, **c}, unbound) for c in assignments(joint, names)
            ]
            return None if any(value is None for value in values) else _total(joint, values)
        case Addition(signed):
            terms = [(sign, evaluate(joint, term, at, pinned)) for sign, term in signed]
            if any(value is None for _, value in terms):
                return None
            return _total(joint, [sign * value for sign, value in terms])
        case Product():
            return _product(joint, expression, at, pinned)
        case Indexed():
            raise CertificateError("a range of any length has no one value")
    assert_never(expression)


def _information(joint: Joint, node: Information) -> LogSum | LogPolynomial:
    """To spread a state over a box adds the logarithm of its width to an entropy."""
    x, y, z = node.x, node.y, node.z
    first, second, whole, condition = (joint.entropy(n) for n in (x + z, y + z, x + y + z, z))
    size = volume(joint, set(x).intersection(y).difference(z))
    spread = (size.numerator, Fraction(1)), (size.denominator, Fraction(-1))
    subtracted = [(n, -weight) for part in (whole, condition) for n, weight in part.terms.items()]
    bits = LogSum([*first.terms.items(), *second.terms.items(), *subtracted, *spread])
    return LogPolynomial.log(Fraction(2), natural=True) * bits if joint.nats else bits


def _integral(joint: Joint, node: Sum, at: Assignment, pinned: Assignment) -> Any:
    """Box by box. In each, all is constant but the variables that stand as numbers."""
    unbound = {name: state for name, state in pinned.items() if name not in node.names}
    values = []
    for cell in assignments(joint, node.names):
        for weight, point in points_in_box(joint, node, cell):
            value = evaluate(joint, node.body, {**at, **cell, **point}, unbound)
            if value is None:
                return None
            values.append(weight * value)
    return _total(joint, values)


def _product(joint: Joint, expression: Product, at: Assignment, pinned: Assignment) -> Any:
    divisors = [evaluate(joint, divisor, at, pinned) for divisor in expression.divisors]
    if not all(divisors):
        return None
    factors = [evaluate(joint, factor, at, pinned) for factor in expression.factors]
    defined = [value for value in factors if value is not None]
    if len(defined) == len(factors):
        _pay_to_combine(joint, defined + divisors)
        return prod(defined, start=Fraction(1)) / prod(divisors)
    # A zero factor masks an undefined one. A factor with symbols may vanish somewhere, and only
    # there is the product defined, so wherever it has a value that value is zero.
    masking = (
        value
        for factor, value in zip(expression.factors, factors, strict=True)
        if value is not None and not has_logarithm(factor)
    )
    return Fraction(0) if any(map(joint.may_vanish, masking)) else None


def _pay_to_combine(joint: Joint, values: list[Any]) -> None:
    """The result may be as long as all of them together."""
    fractions = [value for value in values if type(value) is Fraction]
    joint.budget.spend_on_number(sum(map(bit_length, fractions)))
    joint.budget.spend(sum(4 * len(value.terms) for value in values if type(value) is LogSum))
    sizes = [len(value.terms) for value in values if type(value) is LogPolynomial]
    if sizes:
        joint.budget.spend(8 * (sum(sizes) + prod(sizes)))


def _total(joint: Joint, values: list[Any]) -> Any:
    total, *others = values
    for value in others:
        _pay_to_combine(joint, [total, value])
        total = sum([total, value])
    return total


def state_at(event: Event, at: Assignment) -> str:
    return event[1] if isinstance(event[1], str) else at[slot_of(event)]


def cell_of(events: Sequence[Event], at: Assignment) -> dict[str, str] | None:
    """The state of each variable, or None if the events give one variable two states."""
    pairs = {(event[0], state_at(event, at)) for event in events}
    cell = dict(pairs)
    return cell if len(cell) == len(pairs) else None


def _probability(joint: Joint, events: Sequence[Event], at: Assignment, pinned: Assignment) -> Any:
    if not events:
        return Fraction(1)
    cell = cell_of(events, at)
    if cell is None:
        return Fraction(0)
    stated = {name: state for name, state in events if isinstance(state, str)}
    return joint.probability(cell, {**pinned, **stated})
