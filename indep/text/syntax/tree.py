"""The surface tree: what was written, with its abbreviations, and where."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from indep.kernel.core import sizes
from indep.text.syntax.source import Place


@dataclass(frozen=True)
class Node:
    at: Place = field(compare=False, repr=False)


def walk(root: object, *closed: type[Node]) -> Iterator[Node]:
    """Each node of a tree, or of a list of trees, but for those inside a node of a closed kind."""
    pending = [root]
    for item in pending:
        if isinstance(item, Node):
            yield item
            if not isinstance(item, closed):
                pending += (part for name, part in vars(item).items() if name != "at")
        elif isinstance(item, tuple | list):
            pending += item


def replaced(root: Any, replacement: Callable[[Node], Node | None]) -> Any:
    """A copy of a tree, with other nodes in the place of those for which one is given."""
    if isinstance(root, Node):
        parts = {name: part for name, part in vars(root).items() if name != "at"}
        return replacement(root) or replace(
            root, **{name: replaced(part, replacement) for name, part in parts.items()}
        )
    return tuple(replaced(part, replacement) for part in root) if isinstance(root, tuple) else root


# Indices


@dataclass(frozen=True)
class Label(Node):
    """A number, a letter or a word. One that nothing binds is part of a name."""

    text: str


@dataclass(frozen=True)
class IndexSum(Node):
    terms: tuple[tuple[int, Index], ...]  # each with its sign


@dataclass(frozen=True)
class IndexProduct(Node):
    factors: tuple[Index, ...]


Index = Label | IndexSum | IndexProduct


@dataclass(frozen=True)
class IndexRange(Node):
    first: Index
    last: Index


@dataclass(frozen=True)
class Others(Node):
    """The subscript of x_{-i} or x_{<i}: the members of a family that so compare with one."""

    relation: Literal["!=", "<", "<=", ">", ">="]
    index: Index


Subscript = Index | IndexRange | Others


@dataclass(frozen=True)
class Name(Node):
    """A name or a state. With subscripts, the stem ends in the _ or ^ that they follow."""

    stem: str
    subscripts: tuple[Subscript, ...] = ()
    primes: str = ""  # those after the subscripts or the quotation marks
    quoted: bool = False
    closing: bool = False  # it ends a line with a dot, which may be a full stop
    bold: bool = field(default=False, compare=False)
    variant_of: str = field(default="", compare=False)  # y, for \tilde y or y^*

    @property
    def label(self) -> str | None:
        """Its subscript, if that is one number, letter or word."""
        match self.subscripts:
            case (Label(text=text),):
                return text
        return None

    @property
    def text(self) -> str:
        """As it is spelled with no index bound; the stem, if a subscript needs working out."""
        return self.stem if (label := self.label) is None else self.stem + label + self.primes


@dataclass(frozen=True)
class Image(Name):
    """g(X), where a variable stands. The stem is g."""

    arguments: tuple[Name, ...] = ()


@dataclass(frozen=True)
class Span(Node):
    """An index that runs between two ends, both included. With no counter, first <= last."""

    counter: str
    first: Index
    last: Index


# Sets of variables, and events


@dataclass(frozen=True)
class Stated(Node):
    """X = 1, or X > 1."""

    name: Name
    relation: str
    state: Name


@dataclass(frozen=True)
class Marked(Node):
    """A state that is written on its variable's letter: +r, -r or r^1."""

    name: Name
    mark: str


@dataclass(frozen=True)
class Group(Node):
    """Entries with commas between."""

    entries: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Row(Node):
    """lead, start, ..., end. The lead may set the step, or be any other name."""

    lead: Name | None
    start: Name
    end: Name


Kinship = Literal["pa", "ch", "nd", "nondescendants", "an", "de", "ne", "mb", "pred"]


@dataclass(frozen=True)
class Relatives(Node):
    kinship: Kinship
    of: Group


@dataclass(frozen=True)
class Without(Node):
    whole: Entry
    removed: Entry


@dataclass(frozen=True)
class Union(Node):
    parts: tuple[Entry, ...]


@dataclass(frozen=True)
class Intersection(Node):
    parts: tuple[Entry, ...]


@dataclass(frozen=True)
class Complement(Node):
    part: Entry
    of_letter: Literal["first", "last"] | None = None  # if its name is several run together


@dataclass(frozen=True)
class Do(Node):
    actions: Group


Entry = (
    Name
    | Stated
    | Marked
    | Group
    | Row
    | Relatives
    | Without
    | Union
    | Intersection
    | Complement
    | Do
)


# Expressions


@dataclass(frozen=True)
class Number(Node):
    digits: str
    percent: bool = False


@dataclass(frozen=True)
class Chance(Node):
    """A probability, unless its letter is declared as a function."""

    letter: str  # "P" for each of its usual spellings
    events: Group
    given: Group | None = None
    parameter: str = ""  # as in p_θ(x) or p(x; θ)
    function: Call | None = None  # the same text, read as a declared function
    names_variables: bool = False  # in a subscript, as in p_X(x)
    is_inclusion: bool = False  # it is that of what A ⊆ B rules out


@dataclass(frozen=True)
class Call(Node):
    """A function, an abbreviation, a constant, a symbol, or a variable that stands as a number."""

    name: Name
    arguments: Group | None = None


@dataclass(frozen=True)
class Information(Node):
    """An entropy has one side, and a mutual information two."""

    sides: tuple[Group, ...]
    given: Group
    is_differential: bool = False  # h(X), which shows that X is continuous


@dataclass(frozen=True)
class Moment(Node):
    kind: Literal["E", "Var", "Cov"]
    parts: tuple[Expression, ...]
    given: Group | None


@dataclass(frozen=True)
class Bracketed(Node):
    inner: Expression


@dataclass(frozen=True)
class Terms(Node):
    terms: tuple[tuple[int, Expression], ...]  # each with its sign


@dataclass(frozen=True)
class Factors(Node):
    factors: tuple[tuple[int, Expression], ...]  # each with its power: 1, or -1 for a divisor
    is_fraction: bool = False  # it is set with a bar, which encloses it as brackets would


@dataclass(frozen=True)
class Power(Node):
    base: Expression
    exponent: Index


@dataclass(frozen=True)
class Over(Node):
    """A sum or a product with no ends: over states, or over the indices of a family."""

    operator: Literal["sum", "product"]
    binders: Group
    body: Expression
    excluded: Index | None = None  # as in j ≠ i


@dataclass(frozen=True)
class Ranged(Node):
    operator: Literal["sum", "product"]
    span: Span
    body: Expression


@dataclass(frozen=True)
class Dots(Node):
    """Among factors or terms, where a letter leaves open how many there are."""


@dataclass(frozen=True)
class Spanned(Node):
    """A sum or a product in a question about every size, once its range is settled."""

    operator: Literal["sum", "product"]
    span: sizes.Span
    body: Expression


@dataclass(frozen=True)
class Integral(Node):
    binders: Group
    body: Expression


@dataclass(frozen=True)
class Logarithm(Node):
    argument: Expression
    natural: bool
    may_end_early: bool = False  # it may be of the first factor alone


@dataclass(frozen=True)
class Weighted(Node):
    """The mean of the body under the weight; for a divergence, that of log(weight / body)."""

    weight: Expression
    body: Expression
    is_divergence: bool


Expression = (
    Number
    | Integral
    | Logarithm
    | Weighted
    | Chance
    | Call
    | Information
    | Moment
    | Bracketed
    | Terms
    | Factors
    | Power
    | Over
    | Ranged
    | Dots
    | Spanned
)


# Claims


@dataclass(frozen=True)
class Statement(Node):
    """The sides are mutually independent. With the sign _||_ there are two."""

    sides: tuple[Group, ...]
    given: Group


@dataclass(frozen=True)
class Link(Node):
    relation: str
    right: Expression
    free_of: Group | None = None  # as in ∝_{A}


@dataclass(frozen=True)
class Chain(Node):
    first: Expression
    links: tuple[Link, ...]


@dataclass(frozen=True)
class SameSet(Node):
    """MB(X) = {A, B}."""

    relatives: Relatives
    listed: Group


@dataclass(frozen=True)
class Denial(Node):
    denied: Claim


Connective = Literal["and", "or", "=>", "<=", "<=>"]


@dataclass(frozen=True)
class Connected(Node):
    connective: Connective
    parts: tuple[Claim, ...]


@dataclass(frozen=True)
class Arrows(Connected):
    """The independences of X → Y → Z, where no words say that it is a Markov chain."""


@dataclass(frozen=True)
class Lines(Node):
    """Claims on lines of their own."""

    claims: tuple[Claim, ...]


@dataclass(frozen=True)
class Repeated(Node):
    claim: Claim
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class ForAll(Node):
    claim: Claim
    names: Group


@dataclass(frozen=True)
class Provided(Node):
    """A claim, and beside it that some probability is not zero."""

    claim: Claim
    condition: Chain
    worded: bool  # with `if` or its kin, and not just after a comma


@dataclass(frozen=True)
class EachOf(Node):
    """A claim in a question about every size, once its range is settled."""

    span: sizes.Span
    claim: Claim


@dataclass(frozen=True)
class ForSome(Node):
    """There are such functions."""

    claim: Chain
    functions: tuple[Name, ...]


Claim = (
    ForSome
    | EachOf
    | Statement
    | Chain
    | SameSet
    | Denial
    | Connected
    | Lines
    | Repeated
    | ForAll
    | Provided
)


# Header lines


@dataclass(frozen=True)
class StatesLine(Node):
    keyword: Literal["binary", "event", "states", "partition", "continuous", "discrete"]
    names: Group
    states: tuple[Name | Row, ...] | None
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class FunctionsLine(Node):
    """`function`, `constant`, or with a body `let`."""

    heads: tuple[Call, ...]
    body: Expression | Group | None
    spans: tuple[Span, ...]


# Graphs


@dataclass(frozen=True)
class Vertex(Node):
    name: Name | Row
    hidden: bool = False
    size: int = 0  # its number of states, if that is given


@dataclass(frozen=True)
class Path(Node):
    """Sets of vertices, each after the edge that leads to it. The first has none."""

    steps: tuple[tuple[str, tuple[Vertex, ...]], ...]


@dataclass(frozen=True)
class GraphLine(Node):
    paths: tuple[Path, ...]
    spans: tuple[Span, ...]
