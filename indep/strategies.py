"""Hypothesis strategies for graphs, distributions and claims, to test conjectures with.

Variables are named A, B, C and so on. Examples shrink towards fewer variables, states, edges and
possible outcomes, and smaller weights.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from operator import mul
from string import ascii_uppercase
from typing import Any

try:
    from hypothesis import strategies as st
except ImportError as error:
    raise ImportError("indep.strategies needs hypothesis: pip install hypothesis") from error

from indep.api import BayesNet, Distribution, MarkovNet
from indep.api.arguments import switch
from indep.api.base import BaseModel
from indep.api.network import Network
from indep.api.statement import Statement
from indep.api.vacuity import why_vacuous
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Event
from indep.kernel.core.question import Question
from indep.models.states import BINARY, read_names, refuse_repeats
from indep.text.elaborate.declarations import Declarations
from indep.text.names import listing, quote
from indep.text.printing.printer import write_events
from indep.text.reading import QuestionText

__all__ = [
    "claims",
    "dags",
    "distributions",
    "equations",
    "numeric_networks",
    "statements",
    "undirected_graphs",
]

_States = Mapping[str, Sequence[str]]
_Variables = BaseModel | Iterable[Any]

_Outcomes = list[tuple[int, ...]]

_LARGEST_WEIGHT = 5
_MOST_DICE = 4

# Hypothesis takes longer to build and validate a strategy than to draw from it, so those that are
# drawn from in loops are built once.
_COIN = st.booleans()
_MOSTLY = st.sampled_from([False, True, True])
_SELDOM = st.sampled_from([False, False, False, True])
_POSITIVE_WEIGHT = st.sampled_from(range(1, _LARGEST_WEIGHT + 1))
_WEIGHT = st.sampled_from([0, 0, 0, 1, *range(1, _LARGEST_WEIGHT + 1)])


def dags(
    *,
    min_variables: int = 2,
    max_variables: int = 5,
    min_states: int = 2,
    max_states: int = 2,
    hidden: bool = False,
) -> st.SearchStrategy[BayesNet]:
    """Bayesian networks with free tables. Any labelled DAG of these sizes can be drawn.

    With `hidden`, any two variables may also have a hidden cause. Those are named U1, U2 and so on,
    and do not count towards `max_variables`.
    """
    sizes = _Sizes(min_variables, max_variables, min_states, max_states)
    return _dag(sizes, switch("hidden", hidden))


def undirected_graphs(
    *, min_variables: int = 2, max_variables: int = 5, min_states: int = 2, max_states: int = 2
) -> st.SearchStrategy[MarkovNet]:
    """Markov networks with free factors."""
    return _undirected(_Sizes(min_variables, max_variables, min_states, max_states))


def numeric_networks(
    graphs: Network | st.SearchStrategy[Network], *, positive: bool = False
) -> st.SearchStrategy[BayesNet | MarkovNet]:
    """A network, or one from a strategy, with small fractions in all its tables.

    Unless `positive`, zeros are common.
    """
    source = graphs if isinstance(graphs, st.SearchStrategy) else st.just(graphs)
    return source.flatmap(lambda graph: _numeric(graph, positive))


def distributions(
    *,
    min_variables: int = 2,
    max_variables: int = 4,
    min_states: int = 2,
    max_states: int = 2,
    positive: bool = False,
) -> st.SearchStrategy[Distribution]:
    """Exact joint tables, with zeros unless `positive`.

    Arbitrary weights seldom have an independence, so a table has a few weighted outcomes, or is
    the joint of a network, or has variables that are functions of fair coins: parities, copies and
    other linear codes, and switches. Those give the independences that no graph shows.
    """
    sizes = _Sizes(min_variables, max_variables, min_states, max_states)
    networks = numeric_networks(_dag(sizes) | _undirected(sizes), positive=positive)
    kinds = [_table(sizes, positive), networks.map(_joint)]
    if max_states > 1 and max_variables > 2:
        designs = [_linear_code(sizes)]
        if max_variables > 3:
            designs.append(_selector(sizes))
        if max_states > 2:
            designs.append(_record(sizes))
        kinds += [_of_outcomes(design, sizes, positive) for design in designs]
    # one_of would give each kind of network a share of its own.
    return st.sampled_from(kinds).flatmap(lambda kind: kind)


def statements(
    variables: _Variables, *, elementary: bool = False, contexts: bool = False
) -> st.SearchStrategy[Statement]:
    """Independences over a model's observed variables, or over binary ones with these names.

    With `elementary` each side is one variable. With `contexts` a condition may fix a state.
    """
    return _statement(_states_of(variables, least=2), elementary, contexts)


def equations(variables: _Variables) -> st.SearchStrategy[str]:
    """Equations as text: near misses of laws of probability, and arbitrary expressions."""
    states = _states_of(variables, least=1)
    arbitrary = _arbitrary_equation(tuple((name, tuple(labels)) for name, labels in states.items()))
    model = variables._data if isinstance(variables, BaseModel) else None

    def has_a_value(text: str) -> bool:
        reading, *others = QuestionText([], [("", text)], Declarations(model)).readings()
        if others or reading.depends_on_others:  # as in P(A) = 0.3, where A is an event
            return False
        question = Question(reading.content.claims[0], (), reading.setting)
        return why_vacuous(question, Budget()) is None

    if len(states) == 1:
        return arbitrary.filter(has_a_value)
    return (_near_law(states) | _factorization(list(states)) | arbitrary).filter(has_a_value)


def claims(variables: _Variables) -> st.SearchStrategy[str]:
    """Claims of each kind as text: independences, dependences, alternatives and equations."""
    states = _states_of(variables, least=2)
    independence = _statement(states, False, True).map(str)
    either = independence | independence.map("not {}".format)
    alternatives = st.lists(either, min_size=2, max_size=3).map(" or ".join)
    return (
        either | alternatives | equations(variables if isinstance(variables, BaseModel) else states)
    )


@dataclass(frozen=True)
class _Sizes:
    min_variables: int
    max_variables: int
    min_states: int
    max_states: int

    def __post_init__(self) -> None:
        if not 1 <= self.min_variables <= self.max_variables <= len(ascii_uppercase):
            raise InputError(
                f"min_variables={self.min_variables} and max_variables={self.max_variables} "
                f"must be in order, from 1 to {len(ascii_uppercase)}"
            )
        if not 1 <= self.min_states <= self.max_states:
            raise InputError(
                f"min_states={self.min_states} and max_states={self.max_states} "
                "must be in order, from 1 up"
            )


def _variables(draw: st.DrawFn, sizes: _Sizes) -> tuple[dict[int, str], dict[str, int]]:
    """The name in each slot that is used, and each name's number of states.

    Graphs and tables are drawn over all the slots, so that shrinking can drop any one variable
    and leave the rest as they are.
    """
    slots = range(sizes.max_variables)
    fixed = sizes.min_variables == sizes.max_variables
    used = [slot for slot in slots if fixed or draw(_MOSTLY)]
    used += [slot for slot in slots if slot not in used][: max(0, sizes.min_variables - len(used))]
    names = dict(zip(sorted(used), ascii_uppercase, strict=False))
    count = st.integers(sizes.min_states, sizes.max_states)
    counts = [draw(count) for _ in slots]
    return names, {name: counts[slot] for slot, name in names.items()}


@lru_cache
def _orders(count: int) -> st.SearchStrategy[list[int]]:
    return st.permutations(range(count))


def _graph_text(draw: st.DrawFn, names: dict[int, str], order: Sequence[int], sign: str) -> str:
    pairs = [pair for pair in combinations(order, 2) if draw(_COIN)]
    edges = [f"{names[a]} {sign} {names[b]}" for a, b in pairs if a in names and b in names]
    return "; ".join([*names.values(), *edges])


@st.composite
def _dag(draw: st.DrawFn, sizes: _Sizes, hidden: bool = False) -> BayesNet:
    names, counts = _variables(draw, sizes)
    order = draw(_orders(sizes.max_variables))
    lines, causes = [_graph_text(draw, names, order, "->")], list[str]()
    for a, b in combinations(range(sizes.max_variables), 2) if hidden else ():
        if draw(_SELDOM) and a in names and b in names:
            causes.append(f"U{len(causes) + 1}")
            lines.append(f"{names[a]} <- {causes[-1]} -> {names[b]}")
    counts |= dict.fromkeys(causes, sizes.max_states)
    return BayesNet("; ".join(lines), states=counts, hidden=causes)


@st.composite
def _undirected(draw: st.DrawFn, sizes: _Sizes) -> MarkovNet:
    names, counts = _variables(draw, sizes)
    return MarkovNet(_graph_text(draw, names, range(sizes.max_variables), "--"), states=counts)


def _weights(draw: st.DrawFn, size: int, positive: bool, sure: int | None = None) -> list[int]:
    """Weights that are not all zero; the one at `sure` is not."""
    weights = [draw(_POSITIVE_WEIGHT if positive else _WEIGHT) for _ in range(size)]
    if sure is None and not any(weights):
        sure = draw(st.integers(0, size - 1))
    if sure is not None:
        weights[sure] = weights[sure] or 1
    return weights


@st.composite
def _numeric(draw: st.DrawFn, graph: Network, positive: bool) -> BayesNet | MarkovNet:
    if not isinstance(graph, BayesNet | MarkovNet):
        raise InputError(f"expected a BayesNet or a MarkovNet, not {type(graph).__name__}")
    states = {name: labels for name, labels in graph.states.items() if labels}
    if unbounded := graph.states.keys() - states.keys():
        raise InputError(f"{quote(min(unbounded))} has any number of states; fix them with states=")
    if isinstance(graph, MarkovNet):
        # All the factors allow one outcome, so their product is not zero everywhere.
        allowed = {name: draw(st.sampled_from(labels)) for name, labels in states.items()}
        free, factors = graph.symbolic(), {}
        for scope in free.scopes:
            cells = list(product(*(states[name] for name in scope)))
            sure = cells.index(tuple(allowed[name] for name in scope))
            factors[scope] = dict(
                zip(cells, _weights(draw, len(cells), positive, sure), strict=True)
            )
        return free.with_factors(factors)
    tables: dict[str, dict[str, list[Fraction]]] = {name: {} for name in states}
    for name, rows in tables.items():
        parents = list(graph.graph.pred[name])
        for above in product(*(states[parent] for parent in parents)):
            weights = _weights(draw, len(states[name]), positive)
            row = [Fraction(weight, sum(weights)) for weight in weights]
            rows[write_events(zip(parents, above, strict=True))] = row
    return graph.with_cpts(tables)


@st.composite
def _table(draw: st.DrawFn, sizes: _Sizes, positive: bool) -> Distribution:
    """Some weighted outcomes; if `positive`, on top of a weight of 1 everywhere."""
    names, counts = _variables(draw, sizes)
    outcome = st.tuples(*[st.integers(0, sizes.max_states - 1)] * sizes.max_variables)
    weights = Counter(product(*map(range, counts.values())) if positive else ())
    weighted = st.tuples(outcome, st.integers(1, _LARGEST_WEIGHT))
    for states, weight in draw(st.lists(weighted, min_size=0 if positive else 1)):
        weights[tuple(states[slot] % counts[name] for slot, name in names.items())] += weight
    return Distribution(list(counts), weights, states=counts)


@st.composite
def _linear_code(draw: st.DrawFn, sizes: _Sizes) -> _Outcomes:
    """Some fair dice, and sums of their multiples modulo a prime. A sum of one die is a copy."""
    count = draw(st.integers(max(3, sizes.min_variables), sizes.max_variables))
    prime = draw(st.sampled_from([p for p in (2, 3, 5) if p <= sizes.max_states]))
    dice = draw(st.integers(1, min(count - 1, _MOST_DICE)))
    rolls = list(product(range(prime), repeat=dice))
    sums = [draw(st.sampled_from(rolls[1:])) for _ in range(count - dice)]
    return [(*roll, *(sum(map(mul, roll, times)) % prime for times in sums)) for roll in rolls]


def _selector(sizes: _Sizes) -> st.SearchStrategy[_Outcomes]:
    """One coin chooses which of two others is copied."""
    return _with_copies([(x, y, z, y if z else x) for x, y, z in product((0, 1), repeat=3)], sizes)


def _record(sizes: _Sizes) -> st.SearchStrategy[_Outcomes]:
    """A variable of three states tells one coin, and at one side of that the other too."""
    return _with_copies([(x, y, 1 + y if x else 0) for x, y in product((0, 1), repeat=2)], sizes)


@st.composite
def _with_copies(draw: st.DrawFn, outcomes: _Outcomes, sizes: _Sizes) -> _Outcomes:
    width = len(outcomes[0])
    missing = max(0, sizes.min_variables - width)
    copied = draw(st.lists(st.integers(0, width - 1), min_size=missing, max_size=missing))
    return [(*outcome, *(outcome[place] for place in copied)) for outcome in outcomes]


@st.composite
def _of_outcomes(
    draw: st.DrawFn, design: st.SearchStrategy[_Outcomes], sizes: _Sizes, positive: bool
) -> Distribution:
    """Equally likely outcomes, with the variables in any order; if `positive`, on an even floor."""
    outcomes = draw(design)
    order = draw(_orders(len(outcomes[0])))
    needed = [1 + max(outcome[place] for outcome in outcomes) for place in order]
    counts = [max(count, sizes.min_states) for count in needed]
    weights = dict.fromkeys(product(*map(range, counts)) if positive else (), Fraction(1))
    for outcome in outcomes:
        # To split a state by chance, for the sake of min_states, changes no independence.
        choices = map(range, (outcome[place] for place in order), counts, needed)
        cells = list(product(*choices))
        for cell in cells:
            weights[cell] = weights.get(cell, 0) + Fraction(_LARGEST_WEIGHT, len(cells))
    states = dict(zip(ascii_uppercase, counts, strict=False))
    return Distribution(list(states), weights, states=states)


def _joint(network: BayesNet | MarkovNet) -> Distribution:
    return Distribution(network.variables, network.prob(f"P({listing(network.variables)})"))


def _states_of(variables: _Variables, least: int) -> _States:
    if isinstance(variables, BaseModel):
        hidden = variables.hidden if isinstance(variables, Network) else ()
        states = {n: labels for n, labels in variables.states.items() if labels and n not in hidden}
    else:
        names = read_names(variables)
        refuse_repeats(names, "the variables")
        states = dict.fromkeys(names, BINARY)
    if len(states) < least:
        raise InputError(f"this needs {least} or more observed variables, and has {len(states)}")
    return states


@st.composite
def _statement(draw: st.DrawFn, states: _States, elementary: bool, contexts: bool) -> Statement:
    first, second, *others = draw(st.permutations(list(states)))
    roles = ["absent", "given"]
    if contexts:
        roles.append("fixed")
    if not elementary:
        roles += ["x", "y"]
    role = {first: "x", second: "y"} | {name: draw(st.sampled_from(roles)) for name in others}
    x, y, z, fixed = (
        tuple(name for name in states if role[name] == wanted)
        for wanted in ("x", "y", "given", "fixed")
    )
    return Statement(x, y, z, tuple((name, draw(st.sampled_from(states[name]))) for name in fixed))


def _probability(events: Sequence[Event], given: Sequence[Event] = ()) -> str:
    return f"P({write_events(events)}{' | ' if given else ''}{write_events(given)})"


@lru_cache
def _arbitrary_equation(states: tuple[tuple[str, tuple[str, ...]], ...]) -> st.SearchStrategy[str]:
    expression = _expression(dict(states))
    return st.builds("{} = {}".format, expression, expression)


def _expression(states: _States) -> st.SearchStrategy[str]:
    name = st.sampled_from(list(states))
    event = name.flatmap(lambda n: st.tuples(st.just(n), st.none() | st.sampled_from(states[n])))
    probability = st.builds(
        _probability, st.lists(event, min_size=1, max_size=2), st.lists(event, max_size=2)
    )
    return st.recursive(
        probability | st.sampled_from(["1", "0", "2", "0.5"]),
        lambda part: (
            st.builds("({} {} {})".format, part, st.sampled_from("*/+-"), part)
            | st.builds("(sum_{} {})".format, name.map(quote), part)
        ),
        max_leaves=4,
    )


@st.composite
def _factorization(draw: st.DrawFn, names: list[str]) -> str:
    """The chain rule, with some conditions left out."""
    order = draw(st.permutations(names))[: draw(st.integers(2, len(names)))]
    events: list[Event] = [(name, None) for name in order]
    factors = [
        _probability([event], [earlier for earlier in events[:index] if draw(_COIN)])
        for index, event in enumerate(events)
    ]
    return f"{_probability(events)} = {' '.join(factors)}"


@st.composite
def _near_law(draw: st.DrawFn, states: _States) -> str:
    """An equation that an independence gives, at least where nothing is zero."""
    statement = draw(_statement(states, False, True))
    x, y, z = ([(name, None) for name in part] for part in (statement.x, statement.y, statement.z))
    given, p = [*z, *statement.context], _probability
    laws = [
        f"{p(x, [*y, *given])} = {p(x, given)}",
        f"{p(x + y, given)} = {p(x, given)} {p(y, given)}",
        f"{p([*x, *y, *given])} = {p(x, given)} {p([*y, *given])}",
        f"{p(x, y)} = {p([*x, *given])} / {p(given or y)}",
        f"{p(x + y)} = sum_{{{listing(statement.z or statement.y)}}} {p(x, z)} {p([*y, *given])}",
    ]
    return draw(st.sampled_from(laws))
