"""What the second pass carries with it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from indep.kernel.core.language import Event, Expression, Names, Slot
from indep.text.elaborate.choices import Choices
from indep.text.elaborate.declarations import Declarations
from indep.text.elaborate.indices import Expansion, Indices
from indep.text.elaborate.naming import Naming
from indep.text.elaborate.states import StateResolver
from indep.text.elaborate.usage import NameUsage
from indep.text.syntax import tree


@dataclass(frozen=True)
class Scope:
    """What the enclosing sums, ranges and abbreviations have bound."""

    indices: Indices = field(default_factory=dict)
    put: Mapping[Event, Event] = field(default_factory=dict)  # for a free state
    binders: Mapping[str, dict[str, Event]] = field(default_factory=dict)  # as k, in sum_k P(X=k)
    ranged: frozenset[str] = frozenset()  # indices that are states too
    numbers: Mapping[str, Fraction] = field(default_factory=dict)  # of variables, inside E[...]
    by_value: frozenset[str] = frozenset()  # variables summed in lower case, as in sum_x
    reals: Mapping[str, Slot] = field(default_factory=dict)  # numbers with no declared states
    averaging: bool = False  # inside E[...]
    depth: int = 0


@dataclass
class Context:
    """One reading of one question."""

    declarations: Declarations
    naming: Naming
    resolver: StateResolver
    choices: Choices
    functions: dict[str, Names] = field(default_factory=dict)
    spelled: set[Event] = field(default_factory=set)  # free states that are written in lower case
    continuous: frozenset[str] = frozenset()
    nats: bool = False
    plain_equations: Collection[tree.ForSome] = ()  # premises that declare their functions
    is_causal: bool = False
    is_assuming: bool = False  # the line that is being read is a premise
    bits: int = 0  # of all its numbers
    divergences: set[Expression] = field(default_factory=set)  # as they are written out
    written_out: dict[object, tuple[Expression, int, set[Event]]] = field(default_factory=dict)

    @property
    def usage(self) -> NameUsage:
        return self.resolver.usage

    @property
    def expansion(self) -> Expansion:
        return self.naming.expansion

    @property
    def declared(self) -> Mapping[str, Names | None]:
        return self.declarations.declared


# The parts of an expression are read through this, so that their modules need not import it.
ExpressionReader = Callable[[Context, tree.Expression, Scope], Expression]
