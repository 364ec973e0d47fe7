"""The one test that a model or a question is well formed, for constructors and `verify` alike."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from math import log10, prod
from random import Random
from typing import Any, assert_never
from weakref import WeakSet

from indep.kernel import gaussians
from indep.kernel.budget import Budget
from indep.kernel.errors import IllFormedError, LimitError, OversizeError, well_formed
from indep.kernel.interventions import check_causal, check_intervention
from indep.kernel.joint import Joint, NoOutcomeError
from indep.kernel.language import (
    Addition,
    And,
    Applied,
    Comparing,
    Equation,
    Expression,
    GraphClaim,
    Identifiable,
    Independence,
    Inequality,
    Information,
    Intervention,
    Node,
    Not,
    Or,
    Parameter,
    Primed,
    Probability,
    Product,
    Proportional,
    Sum,
    events_in,
    free_names,
    nodes_in,
    operands,
)
from indep.kernel.model import (
    ASSUMPTIONS,
    Entry,
    Factor,
    Model,
    ReadOnly,
    is_bare,
    symbols_in,
    value_of,
)
from indep.kernel.numbers import MAX_DIGITS, bit_length
from indep.kernel.question import Question, Setting
from indep.kernel.symbolic import Ring

MAX_STATES = 100_000
MAX_POWER = 10_000
MAX_DEPTH = 100  # of a claim's tree
WORK_ON_ENTRIES = 20_000_000

_WORK_TO_SEEK_A_POSSIBLE_OUTCOME = 1_000_000
_UNSOLVED: Mapping[str, Entry] = ReadOnly()
_passed: WeakSet[Model] = WeakSet()


class UnknownNameError(IllFormedError):
    """Its arguments are a variable that the model lacks, or a variable and a state it lacks."""

    def __str__(self) -> str:
        return f"the question names an unknown {'state' if self.args[1:] else 'variable'}"


def check_question(question: Question, budget: Budget) -> None:
    claim, model = question.claim, question.model
    well_formed(question.setting.instance is None, "a question has no instance")
    if model is not None:
        check_model(model, budget)
    gaussians.check_setting(question.setting, budget)
    _check_declarations(question.setting)
    if question.setting.causal:
        check_causal(question, budget)
    if isinstance(claim, Identifiable):
        check_node(claim.query, question.setting)
        _check_primes(question)
        return
    if question.gaussian or not isinstance(claim, GraphClaim):
        for own in (claim, *question.premises):
            check_node(own, question.setting)
        _check_primes(question)
        return
    if model is None or question.premises or question.setting != Setting(model=model):
        raise IllFormedError("a claim about a graph needs a model, and stands alone")
    graph = claim.graph
    bare = not graph.fixed and not any(graph.states[name] for name in graph.observed)
    well_formed(bare and graph.kind != "table", "the graph of a claim has tables or states")
    odd = ", ".join(map(repr, sorted(set(graph.observed) ^ set(model.observed))[:8]))
    well_formed(not odd, f"the two models have different variables: only one has {odd}")
    tabular = claim.relation == "equivalent" and model.kind == "table"
    well_formed(not tabular, "a Distribution has no graph to compare; use perfect_map")


def _check_primes(question: Question) -> None:
    """A primed value prints as x', which must not also be a name."""
    primed = [(name, own) for name, own in question.events if isinstance(own, Primed)]
    taken = {part for event in question.events for part in event} if primed else set()
    for name, state in primed:
        text = name.lower() + "'" * state.primes
        clash = text in taken or text in (question.setting.declared.get(name) or ())
        well_formed(not clash, f"{text!r} is both a name and a further state of {name!r}")


def _check_declarations(setting: Setting) -> None:
    for name, states in setting.states.items():
        well_formed(
            0 < len(set(states)) == len(states) <= MAX_STATES, "states are missing or repeated"
        )
        well_formed(setting.declared.get(name) == states, f"the model gives {name!r} other states")
    for function, scope in setting.functions.items():
        taken = (scope and function in ("P", "H", "I")) or function.startswith(("sum_", "prod_"))
        well_formed(not taken, f"{function!r} is part of the notation; rename that function")
        well_formed(len(set(scope)) == len(scope), "a function names a variable twice")
        for name in (name for name in scope if setting.model and name not in setting.declared):
            raise UnknownNameError(name)


def check_node(root: Node, setting: Setting) -> None:
    """A claim or an expression is one that the language can say, about the model's variables."""
    if setting.family == "gaussian":
        gaussians.check_claim(root)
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


def _check_tree(root: Node, setting: Setting) -> None:
    level, bits = [root], 0
    for _ in range(MAX_DEPTH):
        well_formed(all(_has_shape(node, setting) for node in level), "a claim cannot be written")
        bits += sum(bit_length(node) for node in level if isinstance(node, Fraction))
        if not (level := [operand for node in level for operand in operands(node)]):
            break
    else:
        raise OversizeError(f"a claim is deeper than the limit of {MAX_DEPTH}")
    if bits * log10(2) > 2 * MAX_DIGITS:
        raise OversizeError(f"the numbers pass the limit of {2 * MAX_DIGITS:,} digits in all")


def check_linear(root: Node) -> None:
    for node in (node for node in nodes_in(root) if node is root or isinstance(node, Comparing)):
        if isinstance(node, Comparing | Expression) and has_information(node):
            linear = not isinstance(node, Proportional) and all(
                map(_is_linear, operands(node) if isinstance(node, Comparing) else [node])
            )
            well_formed(linear, "entropies may only be added, multiplied by numbers and compared")


def has_information(root: Node) -> bool:
    return any(isinstance(node, Information) for node in nodes_in(root))


def _is_linear(node: Node) -> bool:
    if isinstance(node, Product):
        single = sum(map(has_information, node.factors)) < 2
        if not single or not all(isinstance(own, Fraction) and own for own in node.divisors):
            return False
    plain = isinstance(node, Fraction | Information | Addition | Product)
    return plain and all(map(_is_linear, operands(node)))


def _has_shape(node: Node, setting: Setting) -> bool:
    match node:
        case Independence() | Equation() | Inequality():
            return True
        case Proportional(names=names):
            return len(set(names)) == len(names) and set(names) <= set(free_names(node))
        case Applied(name, arguments):
            return setting.functions.get(name) == tuple(variable for variable, _ in arguments)
        case Parameter(name):
            return (
                setting.model is not None
                and name in setting.model.symbols
                and name not in setting.functions
            )
        case Information(x, y, z):
            return bool(x and y) and all(len(set(own)) == len(own) for own in (x, y, z))
        case Probability(events):
            return bool(events)
        case Product(factors):  # in text, brackets round a product change nothing
            return bool(factors) and not any(isinstance(factor, Product) for factor in factors)
        case Addition(terms):
            signs = [sign for sign, _ in terms]
            return signs not in ([], [1]) and set(signs) <= {1, -1}
        case Sum(names):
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


def check_model(model: Model, clock: Budget) -> None:
    """What `Model` itself leaves unchecked, since it costs more or a claim's graph may lack it."""
    if model in _passed:
        return
    well_formed(model.states, "the model has no variables")
    held = {name for factor in model.factors for name in factor.scope}
    for name, states in model.states.items():
        well_formed(name in held, f"{name!r} is in no table")
        if len(states or ()) > MAX_STATES:
            raise OversizeError(f"{name!r} has more than the limit of {MAX_STATES:,} states")
    single = len(model.factors) == len(model.fixed) == 1 and not model.hidden
    well_formed(single or model.kind != "table", "a joint table is one fixed factor, none hidden")
    _check_symbols(model.symbols)
    budget = clock.renewed(WORK_ON_ENTRIES)
    well_formed(not (model.directed and model.admissible), "conditional tables bound their symbols")
    named = (set(symbols_in(entry)) for entry in model.bounds)
    well_formed(
        all(n and n <= model.symbols.keys() for n in named), "a bound is on no known symbol"
    )
    for entry in model.bounds:
        check_formula(entry, budget, model.solved)
    for factor in (factor for factor in model.fixed if not factor.numeric):
        _check_formulas(factor, model, budget)
    for name in model.solved:
        well_formed("above_one" not in model.symbols[name], "a row does not sum to 1")
    if not model.directed and not _has_outcome(model, budget):
        raise NoOutcomeError
    _passed.add(model)


def _check_symbols(symbols: Mapping[str, tuple[str, ...]]) -> None:
    for name, known in symbols.items():
        well_formed(ASSUMPTIONS.keys() >= set(known), "a symbol has an unknown assumption")
        met = (all(ASSUMPTIONS[word](Fraction(n)) for word in known) for n in (-1, 0, 2))
        well_formed(any(met), "the assumptions of a symbol contradict each other")
        exponential = name.startswith("exp(") and name.endswith(")") and "positive" in known
        well_formed(exponential or not {"exp", "above_one"} & set(known), "a symbol is no exp()")
        both = f"exp({name})" in symbols
        well_formed(not both, f"{name!r} may stand inside exp() or outside it, but not both")


def _check_formulas(factor: Factor, model: Model, budget: Budget) -> None:
    for entry in {entry for entry in (factor.rows or {}).values() if isinstance(entry, tuple)}:
        named = set(symbols_in(entry))
        well_formed(named, "a formula has no symbol; write it as a number")
        well_formed(named <= model.symbols.keys(), "a table entry has an undeclared symbol")
        check_formula(entry, budget, model.solved)
    for row in factor.by_parents().values() if model.directed else ():
        summing = is_bare(row) or is_zero(("+", Fraction(-1), *row), budget)
        well_formed(summing, "a row does not sum to 1")


def check_formula(entry: Entry, budget: Budget, solved: Mapping[str, Entry] = _UNSOLVED) -> None:
    if isinstance(entry, Fraction) or entry[0] == "symbol":
        return
    for part in entry[1:2] if entry[0] == "^" else entry[1:]:
        check_formula(part, budget, solved)
    if entry[0] == "^" and abs(entry[2]) > MAX_POWER:
        raise OversizeError(f"a power is past the limit of {MAX_POWER:,}")
    if entry[0] == "^" and entry[2] < 0:
        well_formed(not is_zero(entry[1], budget, solved), "the entry divides by zero")


def _summands(entry: Entry, times: Fraction) -> Iterator[tuple[Entry, Fraction]]:
    if isinstance(entry, Fraction):
        yield Fraction(1), times * entry
    elif entry[0] == "+":
        yield from (summand for part in entry[1:] for summand in _summands(part, times))
    elif entry[0] == "*" and any(numbers := [p for p in entry[1:] if isinstance(p, Fraction)]):
        rest = [part for part in entry[1:] if not isinstance(part, Fraction)] or [Fraction(1)]
        yield from _summands(("*", *rest) if rest[1:] else rest[0], times * prod(numbers))
    else:
        yield entry, times


def is_zero(entry: Entry, budget: Budget, solved: Mapping[str, Entry] = _UNSOLVED) -> bool:
    """Whatever its symbols are. Like terms cancel unexpanded, and one nonzero value settles it."""
    totals: Any = Counter()
    for summand, times in _summands(entry, Fraction(1)):
        totals[summand] += times
    rest = ("+", Fraction(0), *(("*", times, own) for own, times in totals.items() if times))
    own = {name: solved.get(name, ("symbol", name)) for name in symbols_in(rest)}
    names, random = sorted({name for form in own.values() for name in symbols_in(form)}), Random(0)

    def at(point: Mapping[str, Any]) -> Any:
        return value_of(rest, {n: value_of(form, point, budget) for n, form in own.items()}, budget)

    try:
        with suppress(ZeroDivisionError):
            point = {name: Fraction(random.randrange(2, 1000)) for name in names}
            if (value := at(point)) or not names:
                return not value
        return not at(Ring(names, budget).generators)
    except LimitError as limit:
        raise OversizeError(f"computing an entry stopped at {limit}") from None


def _has_outcome(model: Model, budget: Budget) -> bool:
    """Whether the zeros of the factors leave some outcome, as far as a short search can tell."""
    if model.kind == "table" and model.symbols:
        return not is_zero(("+", *(model.factors[0].rows or {}).values()), budget)
    gaps = [factor for factor in model.fixed if not factor.is_full(model.states)]
    supports = [Factor(f.scope, dict.fromkeys(f.rows or (), Fraction(1))) for f in gaps]
    with suppress(LimitError):
        budget = budget.renewed(_WORK_TO_SEEK_A_POSSIBLE_OUTCOME)
        return not gaps[1:] or bool(Joint(model.states, supports, False, budget).partition())
    return True
