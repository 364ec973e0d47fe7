"""Proofs that add up conditional informations, or the logarithms of marginals."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any, Literal, NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require, require_of_setting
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
    writes_logarithm,
)
from indep.kernel.core.numbers import bit_length, whole_if_possible
from indep.kernel.core.question import Question, Trait, pick
from indep.kernel.core.rule import ANY_FAMILY, WITH_DENSITIES, Outcome, Rule, expect_type
from indep.kernel.core.wellformed import has_information

Set = frozenset[str]
Terms = tuple[tuple[Fraction, Triple], ...]  # informations, each with its weight
Given = tuple[tuple[Fraction, int | str], ...]  # weighted premises by number, or variables by name

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
# What left minus right is multiplied by, and how that then compares with zero.
_AS_UPPER_BOUND: dict[str, tuple[int, Literal["<=", "<", "="]]] = {
    "=": (1, "="),
    "<": (1, "<"),
    "<=": (1, "<="),
    ">": (-1, "<"),
    ">=": (-1, "<="),
}


class Bound(NamedTuple):
    """The sum of these informations, plus a constant, is at most 0, below 0, or exactly 0."""

    terms: list[tuple[Fraction, Triple]]
    constant: Fraction
    sign: Literal["<=", "<", "="]


def _linear(node: Expression, times: Fraction) -> Iterator[tuple[Fraction, Triple | None]]:
    """A multiple of the expression, as weighted informations. None stands for the number 1."""
    if isinstance(node, Information):
        yield times, (node.x, node.y, node.z)
    elif isinstance(node, Addition):
        for sign, term in node.terms:
            yield from _linear(term, times if sign > 0 else -times)
    elif isinstance(node, Product):
        *numbers, last = sorted(node.factors, key=has_information)
        plain = not any(map(has_information, (*numbers, *node.divisors)))
        require(plain, "an entropy is multiplied or divided by another")
        above, below = prod(map(_number, numbers)), prod(map(_number, node.divisors))
        require(below, "an entropy is divided by zero")
        yield from _linear(last, times * above / below)
    else:
        yield times * expect_type(node, Fraction, "this is no sum of entropies"), None


def _number(node: Expression) -> Fraction:
    """The value of an expression that has no entropy."""
    return sum((weight for weight, _ in _linear(node, Fraction(1))), Fraction(0))


def bound_of(claim: Claim) -> Bound | None:
    """What a claim says of entropies. No state is free in one, so its denial is a bound too."""
    denied = isinstance(claim, Not)
    stated = claim.denied if isinstance(claim, Not) else claim
    if isinstance(stated, Independence) and not stated.context:
        information = stated.x, stated.y, stated.z
        if denied:
            return Bound([(Fraction(-1), information)], Fraction(0), "<")
        return Bound([(Fraction(1), information)], Fraction(0), "<=")
    if not isinstance(stated, Equation | Inequality) or not has_information(stated):
        return None
    if writes_logarithm(stated):
        return None
    sign: str = stated.sign if isinstance(stated, Inequality) else "="
    if sign == "!=" or (sign == "=" and denied):
        return None
    if denied:
        sign = _OPPOSITE[sign]
    times, bound_sign = _AS_UPPER_BOUND[sign]
    parts = [*_linear(stated.left, Fraction(times)), *_linear(stated.right, Fraction(-times))]
    constant = sum((weight for weight, triple in parts if triple is None), Fraction(0))
    return Bound([(weight, triple) for weight, triple in parts if triple], constant, bound_sign)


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
        self.sums: defaultdict[Any, Fraction | int] = defaultdict(int)

    def premise(self, triple: Triple) -> tuple[Set, Set, Set]:
        """The three sets of an independence, which must be a premise."""
        stated = Independence(*triple)
        require(stated in self.premises, "a statement taken to hold is not a premise")
        return frozenset(stated.x), frozenset(stated.y), frozenset(stated.z)

    def weighted(
        self, rows: Iterable[tuple[Fraction, Any]], *, signed: bool
    ) -> Iterator[tuple[Fraction, Any]]:
        """The rows, paid for. Unless `signed`, no weight may be negative."""
        for weight, data in rows:
            self.budget.spend(20 + bit_length(weight) ** 2 // 1000 + sum(map(len, data)))
            require(signed or weight >= 0, "an inequality has a negative weight")
            yield weight, data

    def add(self, weight: Fraction, parts: Any, key: Callable[[Set], Hashable]) -> None:
        """Add a multiple of I(x; y | z), as four entropies."""
        x, y, z = map(frozenset, parts)
        times = whole_if_possible(weight)
        for names, sign in ((x | z, 1), (y | z, 1), (x | y | z, -1), (z, -1)):
            self.sums[key(names)] += sign * times

    def _given_bound(self, source: int | str) -> Bound:
        """A premise on entropies, by number; or by name, H(X) <= log2 of its states, rounded up.

        In nats an entropy is smaller, so that bound holds too.
        """
        if isinstance(source, str):
            declared = self.question.setting.declared.get(source)
            states = expect_type(declared, tuple, "the states are open")
            most = Fraction((len(states) - 1).bit_length())
            return Bound([(Fraction(1), ((source,), (source,), ()))], -most, "<=")
        premise = pick(self.question.premises, source)
        self.budget.spend(20 * len(list(nodes_in(premise))))
        return expect_type(bound_of(premise), Bound, "a premise is no bound on entropies")

    def _subtract_given(self, given: Given) -> None:
        """Subtract these bounds. What remains of the constant must then give the claim's."""
        constant, strict = self.bound.constant, False
        for weight, source in given:
            bound = self._given_bound(source)
            require(weight >= 0 or bound.sign == "=", "an inequality has a negative weight")
            scaled = ((weight * times, triple) for times, triple in bound.terms)
            for times, triple in self.weighted(scaled, signed=True):
                self.add(-times, triple, self.key)
            constant -= weight * bound.constant
            strict = strict or (bound.sign == "<" and weight > 0)
        enough = constant < 0 or (constant == 0 and (strict or self.bound.sign != "<"))
        require(enough, "the constants do not give the bound")

    def remainder(self, premises: Terms, terms: Terms, given: Given | None = None) -> list[Any]:
        """The keys that do not cancel."""
        self._subtract_given(given or ())
        for weight, triple in self.weighted(self.bound.terms, signed=True):
            self.add(weight, triple, self.key)
        for weight, triple in self.weighted(premises, signed=True):
            self.add(-weight, self.premise(triple), self.key)
        for weight, triple in self.weighted(terms, signed=False):
            self.add(weight, triple, self.key)
        return [key for key, total in self.sums.items() if total]


@dataclass(frozen=True)
class Shannon(Rule):
    """A bound on entropies holds if it is a weighted sum of things that are at most zero.

    Those are the informations of `premises`, which are zero; the `given` bounds; and minus the
    `terms`, since no information is negative. An independence is the bound I(x; y | z) <= 0. For
    Gaussians H is the logarithm of a principal minor. The same then holds of I(x; y | z) if x and y
    are disjoint, but H(x | z) may be negative, and so is refused as a term.

    So it is for any continuous variable. Of densities, a comparison of entropies speaks only where
    all are finite, and there they can be cancelled. An independence or a denial speaks elsewhere
    too, and is refused as the claim.
    """

    name, allows = "inequality", ANY_FAMILY | Trait.DENSITIES
    premises: Terms
    terms: Terms
    given: Given | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        apart = not goal.gaussian or all(set(x).isdisjoint(y) for _, (x, y, _) in self.terms)
        require(apart, "the entropy of a Gaussian may be negative")
        if continuous := goal.setting.continuous:
            compares = isinstance(goal.claim, Equation | Inequality)
            require_of_setting(compares, "the entropies of densities may be infinite")
            shared = (set(x).intersection(y).difference(z) for _, (x, y, z) in self.terms)
            require_of_setting(
                all(map(continuous.isdisjoint, shared)), "the entropy of a density may be negative"
            )
        uncancelled = Balance(goal, budget, frozenset).remainder(
            self.premises, self.terms, self.given
        )
        require(not uncancelled, "the entropies do not cancel")
        return Outcome()


@dataclass(frozen=True)
class Logarithms(Rule):
    """Without zeros, x _||_ y | z holds if the premises cancel each marginal that joins x and y.

    A premise a _||_ b | c says log P(ac) + log P(bc) - log P(abc) - log P(c) = 0 at each outcome,
    which is the relation that `Balance` keeps for entropies. So log P(xyz) is a combination of log
    P(xz), log P(yz), log P(z) and those of the sets that do not cancel. If none of these meets both
    x and y, fixing the other variables anywhere gives P(x,y,z) = f(x,z) g(y,z).
    Of positive densities all this holds almost everywhere, so almost any fixed states will do.
    """

    name, needs, allows = "logarithms", Trait.POSITIVE, WITH_DENSITIES & ~Trait.ZEROS
    premises: Terms

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(goal.claim, Independence, "the claim is not an independence")
        uncancelled = Balance(goal, budget, frozenset).remainder(self.premises, ())
        apart = all(names.isdisjoint(claim.x) or names.isdisjoint(claim.y) for names in uncancelled)
        require(apart, "a marginal joins the two sides")
        return Outcome()
