"""What all rules have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple, TypeVar

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.model import Model
from indep.kernel.core.question import Question, Trait

Shape = TypeVar("Shape")

# For a rule that is sound in each distribution on finitely many states, taken one at a time.
DISCRETE = (
    Trait.ZEROS | Trait.POSITIVE | Trait.MODEL | Trait.STATES | Trait.FUNCTIONS | Trait.INSTANCE
)
# For one that is sound in each Gaussian too.
ANY_FAMILY = DISCRETE | Trait.GAUSSIAN
# For one that is sound of densities too. Its docstring says why.
WITH_DENSITIES = DISCRETE | Trait.DENSITIES
# What a rule about `do` needs.
ON_A_NETWORK = Trait.MODEL | Trait.CAUSAL


class Outcome(NamedTuple):
    subgoals: Iterable[tuple[Question, Rule]] = ()  # the goals that remain, each with its proof
    details: Any = None  # what the rule computed, for explanations


class Rule(ABC):
    """One step of a certificate. Its fields are its arguments, and the proofs of what it leaves.

    The kernel refuses it unless the goal has each trait in `needs`, and none beyond `allows`.
    """

    name: ClassVar[str]
    needs: ClassVar[Trait] = Trait(0)
    allows: ClassVar[Trait] = Trait(0)

    @abstractmethod
    def apply(self, goal: Question, budget: Budget) -> Outcome:
        """Raise CertificateError unless the goal holds once those that are left do."""


class DerivedRule(Rule):
    """A rule that adds nothing to trust: the kernel calls only `expand`, and checks the result."""

    @abstractmethod
    def expand(self, goal: Question, budget: Budget) -> Rule:
        """Another proof of the very same goal. Raise CertificateError if the rule does not fit."""

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        return Outcome([(goal, self.expand(goal, budget))])


def expect_type(value: object, shape: type[Shape], complaint: str) -> Shape:
    """The guard of a rule that is for one kind of claim."""
    if not isinstance(value, shape):
        raise CertificateError(complaint)
    return value


def model_of(goal: Question) -> Model:
    return expect_type(goal.model, Model, "there is no model")
