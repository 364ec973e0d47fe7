"""All that can be asked. The classes are a closed set: each `match` ends in `assert_never`.

Each class declares its `_saved_kind`, which stands in saved files and so may never change.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, repeat
from typing import Literal, NamedTuple, assert_never

from indep.kernel.core.errors import well_formed
from indep.kernel.core.model import Model
from indep.kernel.core.sizes import Span

Names = tuple[str, ...]


class Primed(NamedTuple):
    """A further free state of a variable, as in x' and x''."""

    primes: int


Event = tuple[str, str | Primed | None]  # a variable at a named state, or at a free one
Slot = str | tuple[str, Primed]  # a free state: a variable's first goes by the variable's name
Sign = Literal["<", "<=", ">", ">=", "!="]
Triple = tuple[Names, Names, Names]  # x _||_ y | z, as certificates write it
Kinship = Literal["pa", "ch", "nd", "nondescendants", "an", "de", "ne", "mb"]
GraphRelation = Literal["imap", "minimal_imap", "factorizes", "equivalent"]


@dataclass(frozen=True)
class Probability:
    _saved_kind = "probability"

    events: tuple[Event, ...]
    given: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Intervention:
    """P(events | do(...), given), in the network from which the tables of `do` are cut out.

    It is no kind of `Probability`, so that nothing can take it for one.
    """

    _saved_kind = "intervention"

    events: tuple[Event, ...]
    do: tuple[Event, ...]
    given: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Product:
    _saved_kind = "product"

    factors: tuple[Expression, ...]
    divisors: tuple[Expression, ...] = ()


@dataclass(frozen=True)
class Addition:
    _saved_kind = "addition"

    terms: tuple[tuple[int, Expression], ...]  # each with its sign, 1 or -1


@dataclass(frozen=True)
class Sum:
    _saved_kind = "sum"

    names: tuple[Slot, ...]
    body: Expression


@dataclass(frozen=True)
class Integral(Sum):
    """A sum over continuous variables is an integral. This is one that is also printed as such."""

    _saved_kind = "integral"


@dataclass(frozen=True)
class Logarithm:
    """To base 2, or to base e if it is `natural`. Only a positive number has one."""

    _saved_kind = "logarithm"

    argument: Expression
    natural: bool = False


@dataclass(frozen=True)
class Numeric:
    """A free state as a number. The states of its variable are any distinct real numbers."""

    _saved_kind = "numeric"

    slot: Slot


@dataclass(frozen=True)
class Applied:
    """A declared function, which is never negative; with no arguments, a positive constant.

    It may be applied to other variables than its own. Those that take one place share their states.
    """

    _saved_kind = "applied"

    name: str
    arguments: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Parameter:
    """A symbol of the model's tables."""

    _saved_kind = "parameter"

    name: str


@dataclass(frozen=True)
class Information:
    """I(x; y | z) in the setting's unit. The sets may overlap: H(x | z) is I(x; x | z)."""

    _saved_kind = "information"

    x: Names
    y: Names
    z: Names = ()


@dataclass(frozen=True, eq=False)
class Independence:
    """P(x,y,z) P(z) = P(x,z) P(y,z) at all states that agree with the context.

    Two statements are equal if they differ only by symmetry and the order of names.
    """

    _saved_kind = "independence"

    x: Names
    y: Names
    z: Names = ()
    context: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        names = self.x + self.y + self.given
        well_formed(len(set(names)) == len(names), "a statement names a variable twice")

    @property
    def given(self) -> Names:
        return self.z + tuple([name for name, _ in self.context]) if self.context else self.z

    def _key(self) -> object:
        sides = frozenset((frozenset(self.x), frozenset(self.y)))
        return sides, frozenset(self.z), frozenset(self.context)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Independence) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


@dataclass(frozen=True)
class Equation:
    """The two sides are equal at all states where both are defined."""

    _saved_kind = "equation"

    left: Expression
    right: Expression


@dataclass(frozen=True)
class SameSet(Equation):
    """As in pa(C) = {A, B}. Two sets are equal if as many names are in either as are in both.

    Its sides are those two counts, so that any rule may take it for an equation. It is well formed
    only if they are the counts that the model's graph gives; see kinship.py.
    """

    _saved_kind = "same_set"

    kinship: Kinship
    of: Names
    listed: Names


@dataclass(frozen=True)
class Inequality:
    """It holds at all states where both sides are defined."""

    _saved_kind = "inequality"

    left: Expression
    right: Expression
    sign: Sign


@dataclass(frozen=True)
class Proportional:
    """Where both are defined, the sides differ by a positive factor that is free of `names`."""

    _saved_kind = "proportional"

    left: Expression
    right: Expression
    names: tuple[Slot, ...]


@dataclass(frozen=True)
class Not:
    _saved_kind = "not"

    denied: Claim


@dataclass(frozen=True)
class Or:
    _saved_kind = "or"

    parts: tuple[Claim, ...]


@dataclass(frozen=True)
class And:
    _saved_kind = "and"

    parts: tuple[Claim, ...]


@dataclass(frozen=True)
class GraphClaim:
    """How the model stands to a graph. Only the graph's hidden variables may have states."""

    _saved_kind = "graph_claim"

    relation: GraphRelation
    graph: Model


@dataclass(frozen=True)
class Identifiable:
    """On the model's graph, with any numbers of states, the observed distribution fixes this."""

    _saved_kind = "identifiable"

    query: Intervention


@dataclass(frozen=True)
class Indexed:
    """A sum or a product over an index, in a question about every size."""

    _saved_kind = "indexed"

    operator: Literal["sum", "product"]
    span: Span
    body: Expression


@dataclass(frozen=True)
class Each:
    """The claim holds at each value of the counter; with no counter, if the span is not empty."""

    _saved_kind = "each"

    span: Span
    claim: Claim


Leaf = Fraction | Probability | Intervention | Applied | Parameter | Information | Numeric
Expression = Leaf | Product | Addition | Sum | Integral | Logarithm | Indexed
Comparing = Equation | Inequality | Proportional
Claim = Independence | Comparing | SameSet | Not | Or | And | GraphClaim | Identifiable | Each
Node = Claim | Expression


def operands(node: Node) -> tuple[Node, ...]:
    match node:
        case Independence() | Probability() | Information():  # the commonest come first
            return ()
        case Equation(left, right) | Inequality(left, right) | Proportional(left, right):
            return left, right
        case Product(factors, divisors):
            return factors + divisors
        case Addition(terms):
            return tuple([term for _, term in terms])
        case Not(inner) | Sum(_, inner) | Identifiable(inner) | Logarithm(inner):
            return (inner,)
        case Each(_, inner) | Indexed(_, _, inner):
            return (inner,)
        case Or(parts) | And(parts):
            return parts
        case Intervention() | Applied() | Parameter() | GraphClaim() | Numeric() | Fraction():
            return ()
    assert_never(node)


def nodes_in(node: Node) -> Iterator[Node]:
    """The node and all within it, in reading order."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(operands(node))


def rebuilt(node: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """The expression with each of its operands changed."""
    match node:
        case Probability() | Intervention() | Fraction() | Applied() | Parameter() | Information():
            return node
        case Numeric():
            return node
        case Sum(_, body):
            return replace(node, body=change(body))
        case Indexed(operator, span, body):
            return Indexed(operator, span, change(body))
        case Logarithm(argument, natural):
            return Logarithm(change(argument), natural)
        case Product(factors, divisors):
            return Product(tuple(map(change, factors)), tuple(map(change, divisors)))
        case Addition(terms):
            return Addition(tuple((sign, change(term)) for sign, term in terms))
    assert_never(node)


def events_in(node: Node, *, free: bool = False) -> Iterator[Event]:
    """Each mention of a variable; with `free`, those that no sum binds."""
    match node:
        case Independence(x, y, z, context):
            yield from zip(x + y + z, repeat(None))
            yield from context
        case Probability(events, given):
            yield from events + given
        case Information(x, y, z):
            if not free:
                yield from zip(x + y + z, repeat(None))
        case Intervention(events, do, given):
            yield from events + do + given
        case Identifiable(query):
            yield from events_in(query)
        case Each(_, inner) | Indexed(_, _, inner):
            yield from events_in(inner, free=free)
        case Applied(_, arguments):
            yield from arguments
        case Numeric(slot):
            yield event_of(slot)
        case Logarithm(argument):
            yield from events_in(argument, free=free)
        case Sum(names, body):
            bound = dict.fromkeys(map(event_of, names))
            if not free:
                yield from bound
            yield from (event for event in events_in(body, free=free) if event not in bound)
        case Equation(left, right) | Inequality(left, right) | Proportional(left, right):
            yield from chain(events_in(left, free=free), events_in(right, free=free))
        case (
            Product() | Addition() | Not() | Or() | And() | GraphClaim() | Parameter() | Fraction()
        ):
            for operand in operands(node):
                yield from events_in(operand, free=free)
        case _:
            assert_never(node)


def event_of(slot: Slot) -> Event:
    return (slot, None) if isinstance(slot, str) else slot


def slot_of(event: Event) -> Slot:
    return (event[0], event[1]) if isinstance(event[1], Primed) else event[0]


def free_names(node: Node) -> tuple[Slot, ...]:
    """The states over which a claim ranges."""
    free = (event for event in events_in(node, free=True) if not isinstance(event[1], str))
    return tuple(dict.fromkeys(map(slot_of, free)))


def parameters_in(node: Node) -> list[str]:
    return [part.name for part in nodes_in(node) if isinstance(part, Parameter)]


def intervenes(*nodes: Node) -> bool:
    return any(isinstance(part, Intervention) for node in nodes for part in nodes_in(node))


def has_logarithm(root: Node) -> bool:
    """Whether its value may be irrational. An entropy is a sum of logarithms."""
    return any(isinstance(node, Logarithm | Information) for node in nodes_in(root))


def writes_logarithm(root: Node) -> bool:
    return any(isinstance(node, Logarithm) for node in nodes_in(root))


def numeric_variables(*roots: Node) -> list[str]:
    """Those whose states stand as numbers."""
    nodes = (node for root in roots for node in nodes_in(root) if isinstance(node, Numeric))
    return list(dict.fromkeys(event_of(node.slot)[0] for node in nodes))


def is_constant(node: object) -> bool:
    """Whether it is a positive number, given or declared."""
    if isinstance(node, Fraction):
        return node > 0
    return isinstance(node, Applied) and not node.arguments


def negation(claim: Claim) -> Claim:
    return claim.denied if isinstance(claim, Not) else Not(claim)


def alternatives(claim: Claim) -> tuple[Claim, ...]:
    """The claim says that at least one of these holds."""
    if isinstance(claim, Not) and isinstance(claim.denied, And):
        return tuple(map(negation, claim.denied.parts))
    return claim.parts if isinstance(claim, Or) else (claim,)


def conjuncts(claim: Claim) -> tuple[Claim, ...]:
    """The claim says that all of these hold."""
    return tuple(map(negation, alternatives(negation(claim))))
