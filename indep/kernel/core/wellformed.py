"""That a claim is one that the language can say, about the variables of its setting."""

from fractions import Fraction
from math import log10
from typing import assert_never

from indep.kernel.core.errors import IllFormedError, OversizeError, well_formed
from indep.kernel.core.integrals import check_continuous
from indep.kernel.core.kinship import same_set
from indep.kernel.core.language import (
    Addition,
    And,
    Applied,
    Comparing,
    Each,
    Equation,
    Expression,
    GraphClaim,
    Identifiable,
    Independence,
    Indexed,
    Inequality,
    Information,
    Integral,
    Intervention,
    Logarithm,
    Node,
    Not,
    Numeric,
    Or,
    Parameter,
    Primed,
    Probability,
    Product,
    Proportional,
    SameSet,
    Sum,
    event_of,
    events_in,
    free_names,
    has_logarithm,
    nodes_in,
    numeric_variables,
    operands,
    writes_logarithm,
)
from indep.kernel.core.numbers import MAX_DIGITS, bit_length, number_of_state
from indep.kernel.core.question import Setting
from indep.kernel.core.settings import check_gaussian_claim, check_intervention

MAX_STATES = 100_000
MAX_DEPTH = 100  # of a claim's tree
NO_PROPORTION = (
    "beside a logarithm, ∝ may mean a constant factor or a constant term; "
    "write the proportion without logarithms, or write the term out"
)


class UnknownNameError(IllFormedError):
    """Its arguments are a variable that the model lacks, or a variable and a state it lacks."""

    def __str__(self) -> str:
        return f"the question names an unknown {'state' if len(self.args) > 1 else 'variable'}"


def check_node(root: Node, setting: Setting) -> None:
    """A claim or an expression is one that the language can say, about the model's variables."""
    if setting.family == "gaussian":
        check_gaussian_claim(root)
    if not isinstance(root, Independence):  # which has no parts, and always has its shape
        _check_tree(root, setting)
    model, matrix, declared = setting.model, setting.matrix, setting.declared
    for name, state in dict.fromkeys(events_in(root)):
        if model is not None and name not in declared:
            raise UnknownNameError(name)
        if matrix is not None and name not in matrix.variables:
            raise UnknownNameError(name)
        if isinstance(state, str) and state not in (declared.get(name) or [state]):
            raise UnknownNameError(name, state)
        if isinstance(state, Primed):
            well_formed(0 < state.primes < 100, "too many primes")
    if not isinstance(root, Independence):
        check_linear(root)
        _check_numbered_states(root)
    if setting.continuous:
        check_continuous(root, setting.continuous)


def _check_numbered_states(root: Node) -> None:
    numeric = numeric_variables(root)
    for name, state in events_in(root) if numeric else ():
        if name in numeric and isinstance(state, str):
            complaint = f"the states of {name!r} are numbers here, and {state!r} is none"
            well_formed(number_of_state(state) is not None, complaint)


def _check_tree(root: Node, setting: Setting) -> None:
    level, bits = [root], 0
    for _ in range(MAX_DEPTH):
        well_formed(all(_has_shape(node, setting) for node in level), "a claim cannot be written")
        bits += sum(bit_length(node) for node in level if isinstance(node, Fraction))
        level = [operand for node in level for operand in operands(node)]
        if not level:
            break
    else:
        raise OversizeError(f"a claim is deeper than the limit of {MAX_DEPTH}")
    if bits * log10(2) > 2 * MAX_DIGITS:
        raise OversizeError(f"the numbers pass the limit of {2 * MAX_DIGITS:,} digits in all")


def check_linear(root: Node) -> None:
    """Each comparison or lone expression that has an entropy is linear in entropies.

    Beside logarithms, an entropy may stand wherever they may.
    """
    complaint = "entropies may only be added, multiplied by numbers and compared"
    for node in nodes_in(root):
        if isinstance(node, Comparing) and writes_logarithm(node):
            _check_logarithms(node)
        elif isinstance(node, Comparing) and has_information(node):
            linear = not isinstance(node, Proportional) and all(map(_is_linear, operands(node)))
            well_formed(linear, complaint)
    if isinstance(root, Expression) and writes_logarithm(root):
        _check_logarithms(root)
    elif isinstance(root, Expression) and has_information(root):
        well_formed(_is_linear(root), complaint)


def _check_logarithms(root: Node) -> None:
    well_formed(not isinstance(root, Proportional), NO_PROPORTION)
    for node in nodes_in(root):
        if isinstance(node, Logarithm):
            well_formed(not has_logarithm(node.argument), "a logarithm stands inside another")
        elif isinstance(node, Product):
            well_formed(not any(map(has_logarithm, node.divisors)), "a logarithm is a divisor")
            single = sum(map(has_information, node.factors)) < 2
            well_formed(single, "an entropy is multiplied by another")


def has_information(root: Node) -> bool:
    return any(isinstance(node, Information) for node in nodes_in(root))


def _is_linear(node: Node) -> bool:
    if isinstance(node, Product):
        single = sum(map(has_information, node.factors)) < 2
        if not single or not all(
            isinstance(divisor, Fraction) and divisor for divisor in node.divisors
        ):
            return False
    if isinstance(node, Indexed):
        return node.operator == "sum" and _is_linear(node.body)
    plain = isinstance(node, Fraction | Information | Addition | Product)
    return plain and all(map(_is_linear, operands(node)))


def _fits_function(name: str, variables: list[str], setting: Setting) -> bool:
    """Each variable is of the same kind as the one in whose place it stands."""
    scope, declared, continuous = setting.functions.get(name), setting.declared, setting.continuous
    if scope is None or not len(scope) == len(variables) == len(set(variables)):
        return False
    for first, second in zip(scope, variables, strict=True):
        well_formed(
            declared.get(first) == declared.get(second)
            and (first in continuous) == (second in continuous),
            f"{first!r} and {second!r} take one place in {name!r}, so declare them alike",
        )
    return True


def _has_shape(node: Node, setting: Setting) -> bool:
    match node:
        case SameSet(kinship=kinship, of=of, listed=listed) if setting.model is not None:
            return node == same_set(setting.model, kinship, of, listed)
        case Independence() | Equation() | Inequality():
            return True
        case Proportional(names=names):
            # With sizes, a name may be part of another.
            are_free = setting.sizes is not None or set(names) <= set(free_names(node))
            return len(set(names)) == len(names) and are_free
        case Each():
            return setting.sizes is not None
        case Indexed(span=span):
            return setting.sizes is not None and bool(span.counter)
        case Applied(name, arguments):
            return _fits_function(name, [variable for variable, _ in arguments], setting)
        case Numeric(slot):
            return not setting.declared.get(event_of(slot)[0])
        case Logarithm():
            return True
        case Parameter(name):
            return (
                setting.model is not None
                and name in setting.model.symbols
                and name not in setting.functions
            )
        case Information(x, y, z):
            return bool(x and y) and all(len(set(part)) == len(part) for part in (x, y, z))
        case Probability(events):
            return bool(events)
        case Product(factors):  # in text, brackets round a product change nothing
            return bool(factors) and not any(isinstance(factor, Product) for factor in factors)
        case Addition(terms):
            signs = [sign for sign, _ in terms]
            return signs not in ([], [1]) and set(signs) <= {1, -1}
        case Sum(names):
            summed = {event_of(slot)[0] for slot in names}
            is_continuous = setting.sizes is not None or summed <= setting.continuous
            if isinstance(node, Integral) and not is_continuous:
                return False
            return 0 < len(set(names)) == len(names)
        case Not(denied):
            return not isinstance(denied, Not)
        case Or(parts) | And(parts):
            return len(parts) > 1
        case Intervention():
            check_intervention(node, setting)
            return True
        case GraphClaim() | Identifiable():
            return False
        case Fraction():
            return True
    assert_never(node)
