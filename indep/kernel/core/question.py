"""A question, and what it ranges over."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from functools import cache, cached_property, reduce
from itertools import chain, compress
from operator import or_
from typing import Literal, TypeVar

from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import require
from indep.kernel.core.language import Claim, Event, GraphClaim, Identifiable, Names, Not, events_in
from indep.kernel.core.model import Instance, Model, States
from indep.kernel.core.sizes import Sizes

Item = TypeVar("Item")
Witness = Instance | Gaussian
Family = Literal["any", "positive", "gaussian"]


class Trait(Flag):
    """What sets one question apart from another. A rule lists those that it needs or allows."""

    ZEROS = auto()  # distributions on finitely many states
    POSITIVE = auto()  # those among them that have no zero
    GAUSSIAN = auto()  # positive definite covariance matrices
    MODEL = auto()
    STATES = auto()  # some are declared
    FUNCTIONS = auto()
    INSTANCE = auto()  # narrowed to one distribution, in order to refute
    GRAPH = auto()  # the claim is about a graph, and so not about one distribution at a time
    CAUSAL = auto()  # `do` may stand, and the observed distribution has no zero
    SIZES = auto()  # it is asked of every size, and a name may stand for many variables
    DENSITIES = auto()  # some variables are continuous; see integrals.py


_FAMILIES = {"any": Trait.ZEROS, "positive": Trait.POSITIVE, "gaussian": Trait.GAUSSIAN}
_FURTHER = (
    Trait.MODEL,
    Trait.STATES,
    Trait.FUNCTIONS,
    Trait.INSTANCE,
    Trait.CAUSAL,
    Trait.GRAPH,
    Trait.SIZES,
    Trait.DENSITIES,
)


@cache  # arithmetic on flags is slow
def _traits(family: Family, *has_further: bool) -> Trait:
    return reduce(or_, compress(_FURTHER, has_further), _FAMILIES[family])


def family_of(positive: bool, gaussian: bool | None = False) -> Family:
    if gaussian:
        return "gaussian"
    return "positive" if positive else "any"


@dataclass(frozen=True)
class Setting:
    """The distributions that a question ranges over, before its premises narrow them."""

    family: Family = "any"
    model: Model | None = None
    states: States = field(default_factory=dict)
    functions: Mapping[str, Names] = field(default_factory=dict)  # each with its variables
    instance: Witness | None = None
    causal: bool = False  # there is a `do` in the question, or anywhere in its proof file
    matrix: Gaussian | None = None  # the one Gaussian that is asked about
    sizes: Sizes | None = None
    continuous: frozenset[str] = frozenset()  # the variables in which P is a density
    nats: bool = False  # the unit of entropies, which is otherwise the bit

    @property
    def declared(self) -> Mapping[str, Names | None]:
        """The states of each variable, where they are fixed."""
        return self.states if self.model is None else self.model.states

    @property
    def has_model(self) -> bool:
        """Whether there is one, or one for each size."""
        return self.model is not None or bool(self.sizes and self.sizes.template)

    def without_model(self) -> Setting:
        """Without its network, a `do` would mean nothing."""
        if self.causal:
            return self
        sizes = self.sizes and replace(self.sizes, template=None)
        return replace(self, model=None, instance=None, matrix=None, sizes=sizes)


@dataclass(frozen=True)
class Question:
    """Does the claim hold in every instance of the setting that meets the premises?"""

    claim: Claim
    premises: tuple[Claim, ...] = ()
    setting: Setting = Setting()

    @property
    def positive(self) -> bool:
        return self.setting.family == "positive"

    @property
    def gaussian(self) -> bool:
        return self.setting.family == "gaussian"

    @property
    def model(self) -> Model | None:
        return self.setting.model

    @property
    def traits(self) -> Trait:
        setting = self.setting
        stated = self.claim.denied if isinstance(self.claim, Not) else self.claim
        return _traits(
            setting.family,
            setting.model is not None,
            bool(setting.states),
            bool(setting.functions),
            setting.instance is not None or setting.matrix is not None,
            setting.causal,
            isinstance(stated, GraphClaim | Identifiable),
            setting.sizes is not None,
            bool(setting.continuous),
        )

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """Each variable and each state that is mentioned, once."""
        return tuple(dict.fromkeys(chain(*map(events_in, (self.claim, *self.premises)))))

    def about(self, claim: Claim, also: Iterable[Claim] = ()) -> Question:
        """Another claim, under these premises and perhaps more."""
        return Question(claim, self.premises + tuple(also), self.setting)


def names_new_state(claim: Claim, question: Question) -> bool:
    """To name a state is to say that it exists, which may be more than the question grants."""
    declared = question.setting.declared
    undeclared = {
        (name, state)
        for name, state in events_in(claim)
        if isinstance(state, str) and not declared.get(name)
    }
    return bool(undeclared) and not undeclared.issubset(question.events)


def pick(items: Sequence[Item], index: int, what: str = "premise") -> Item:
    """What a certificate cites by number. A negative number does not count from the end."""
    require(0 <= index < len(items), f"there is no such {what}")
    return items[index]
