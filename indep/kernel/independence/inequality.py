"""Proofs that add up conditional informations, or the logarithms of marginals."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any, Literal, NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import (
    Addition,
    Claim,
    Equation,
    Expression,
    Independence,
    Inequality,
    Information,
    Not,
    Product,
    Triple,
    nodes_in,
)
from indep.kernel.core.numbers import bit_length
from indep.kernel.core.question import Question, Trait, pick
from indep.kernel.core.rule import ANY_FAMILY, DISCRETE, Outcome, Rule, expect_type
from indep.kernel.core.wellformed import has_information

Set = frozenset[str]
Terms = tuple[tuple[Fraction, Triple], ...]  # informations, each with its weight
Given = tuple[tuple[Fraction, int | str], ...]


class Bound(NamedTuple):
    """The sum of these informations, plus a constant, is at most 0, below 0, or exactly 0."""

    terms: list[tuple[Fraction, Triple]]
    constant: Fraction
    sign: Literal["<=", "<", "="]


def _linear(node: Expression, times: Fraction) -> Iterator[tuple[Fraction, Triple | None]]:
    if isinstance(node, Information):
        yield times, (node.x, node.y, node.z)
    elif isinstance(node, Addition):
        yield from (own for sign, term in node.terms for own in _linear(term, sign * times))
    elif isinstance(node, Product):
        *numbers, last = sorted(node.factors, key=has_information)
        plain = not any(map(has_information, (*numbers, *node.divisors)))
        require(plain, "an entropy is multiplied or divided by another")
        above, below = (
            prod(sum(weight for weight, _ in _linear(own, Fraction(1))) for own in part)
            for part in (numbers, node.divisors)
        )
        require(below, "an entropy is divided by zero")
        yield from _linear(last, times * above / below)
    else:
        yield times * expect_type(node, Fraction, "this is no sum of entropies"), None


def bound_of(claim: Claim) -> Bound | None:
    """What a claim says of entropies. No state is free in one, so its denial is a bound too."""
    flip = -1 if isinstance(claim, Not) else 1
    stated = claim.denied if isinstance(claim, Not) else claim
    if isinstance(stated, Independence) and not stated.context:
        terms = [(Fraction(flip), (stated.x, stated.y, stated.z))]
        return Bound(terms, Fraction(0), "<" if flip < 0 else "<=")
    if not isinstance(stated, Equation | Inequality) or not has_information(stated):
        return None
    sign = stated.sign if isinstance(stated, Inequality) else "="
    if sign == "!=" or (sign == "=" and flip < 0):
        return None
    times = Fraction(-flip if ">" in sign else flip)
    parts = [*_linear(stated.left, times), *_linear(stated.right, -times)]
    constant = sum((weight for weight, own in parts if own is None), Fraction(0))
    strict = ("=" in sign) == (flip < 0)
    return Bound(
        [(w, own) for w, own in parts if own],
        constant,
        "=" if sign == "=" else "<" if strict else "<=",
    )


class Balance:
    """The claim's bound - the weighted premises + the weighted terms, over sets of variables.

    I(x; y | z) = H(xz) + H(yz) - H(xyz) - H(z) is never negative, and is zero exactly under
    independence. So if the entropies cancel and leave no positive constant, the bound holds. Sets
    with one `key` are known to have one entropy.
    """

    def __init__(self, question: Question, budget: Budget, key: Callable[[Set], Hashable]) -> None:
        self.bound = expect_type(
            bound_of(question.claim), Bound, "the claim is no bound on entropies"
        )
        require(self.bound.sign != "=", "an equation takes two inequalities")
        budget.spend(len(question.premises))
        self.question, self.budget, self.key = question, budget, key
        self.premises = {p for p in question.premises if isinstance(p, Independence)}
        self.sums: defaultdict[Any, Fraction] = defaultdict(Fraction)

    def premise(self, triple: Triple) -> tuple[Set, Set, Set]:
        stated = Independence(*triple)
        require(stated in self.premises, "a statement taken to hold is not a premise")
        return frozenset(stated.x), frozenset(stated.y), frozenset(stated.z)

    def weighted(
        self, rows: Iterable[tuple[Fraction, Any]], *, signed: bool
    ) -> Iterator[tuple[Fraction, Any]]:
        for weight, data in rows:
            self.budget.spend(20 + bit_length(weight) ** 2 // 1000 + sum(map(len, data)))
            require(signed or weight >= 0, "an inequality has a negative weight")
            yield weight, data

    def add(self, weight: Fraction, parts: Any, key: Callable[[Set], Hashable]) -> None:
        x, y, z = map(frozenset, parts)
        for names, sign in ((x | z, 1), (y | z, 1), (x | y | z, -1), (z, -1)):
            self.sums[key(names)] += sign * weight

    def _check_constant(self, given: Given) -> None:
        """Subtract premises on entropies, by number; or, by name, H(X) <= log2 of its states."""
        constant, strict = self.bound.constant, False
        for weight, source in given:
            if isinstance(source, str):
                states = expect_type(
                    self.question.setting.declared.get(source), tuple, "the states are open"
                )
                most = Fraction((len(states) - 1).bit_length())
                bound = Bound([(Fraction(1), ((source,), (source,), ()))], -most, "<=")
            else:
                premise = pick(self.question.premises, source)
                self.budget.spend(20 * len(list(nodes_in(premise))))
                bound = expect_type(bound_of(premise), Bound, "a premise is no bound on entropies")
            require(weight >= 0 or bound.sign == "=", "an inequality has a negative weight")
            for times, parts in self.weighted(
                ((weight * w, own) for w, own in bound.terms), signed=True
            ):
                self.add(-times, parts, self.key)
            constant -= weight * bound.constant
            strict = strict or (bound.sign == "<" and weight > 0)
        enough = constant < 0 or (constant == 0 and (strict or self.bound.sign != "<"))
        require(enough, "the constants do not give the bound")

    def remainder(self, premises: Terms, terms: Terms, given: Given | None = None) -> list[Any]:
        """The keys that do not cancel."""
        self._check_constant(given or ())
        for weight, data in self.weighted(self.bound.terms, signed=True):
            self.add(weight, data, self.key)
        for weight, data in self.weighted(premises, signed=True):
            self.add(-weight, self.premise(data), self.key)
        for weight, data in self.weighted(terms, signed=False):
            self.add(weight, data, self.key)
        return [key for key, total in self.sums.items() if total]


@dataclass(frozen=True)
class Shannon(Rule):
    """The claim's bound is a sum of those of the premises, less terms that are not negative.

    For Gaussians H is the logarithm of a principal minor, so only H(x | z) may be negative.
    """

    name, allows = "inequality", ANY_FAMILY
    premises: Terms
    terms: Terms
    given: Given | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        apart = not goal.gaussian or all(set(x).isdisjoint(y) for _, (x, y, _) in self.terms)
        require(apart, "the entropy of a Gaussian may be negative")
        left = Balance(goal, budget, frozenset).remainder(self.premises, self.terms, self.given)
        require(not left, "the entropies do not cancel")
        return Outcome()


@dataclass(frozen=True)
class Logarithms(Rule):
    """Without zeros, a premise is the same relation among the log P(set) at each outcome.

    If no set that is left meets both x and y, fixing the other variables anywhere gives
    P(x,y,z) = f(x,z) g(y,z).
    """

    name, needs, allows = "logarithms", Trait.POSITIVE, DISCRETE & ~Trait.ZEROS
    premises: Terms

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(goal.claim, Independence, "the claim is not an independence")
        left = Balance(goal, budget, frozenset).remainder(self.premises, ())
        apart = all(names.isdisjoint(claim.x) or names.isdisjoint(claim.y) for names in left)
        require(apart, "a marginal joins the two sides")
        return Outcome()
