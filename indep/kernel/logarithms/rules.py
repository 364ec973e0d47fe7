"""Rules that take some logarithms out of a comparison. No other rule knows what a logarithm is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import lcm, prod
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import is_defined, is_unsigned, required, unbound
from indep.kernel.core.errors import CertificateError, require, require_of_setting
from indep.kernel.core.integrals import converges
from indep.kernel.core.language import (
    Addition,
    Claim,
    Equation,
    Event,
    Expression,
    Inequality,
    Information,
    Logarithm,
    Names,
    Probability,
    Product,
    Slot,
    event_of,
    events_in,
    is_constant,
    rebuilt,
    writes_logarithm,
)
from indep.kernel.core.question import Question, Trait, pick
from indep.kernel.core.rule import WITH_DENSITIES, Outcome, Rule, expect_type
from indep.kernel.core.wellformed import check_node
from indep.kernel.logarithms.terms import (
    ONE,
    ZERO,
    Comparison,
    LogTerm,
    logarithms_of,
    product_of,
    summed,
    without,
)

MAX_POWER = 64
MAX_OUTCOMES = 16


def comparison_of(goal: Question) -> Comparison:
    if not isinstance(goal.claim, Equation | Inequality):
        raise CertificateError("the claim compares nothing")
    return goal.claim


@dataclass(frozen=True)
class Group:
    """Terms by number, whose weights are multiples of the first's, once that is summed as they are.

    With `bits`, that many times log 2 joins the group, and is taken from the rest.
    """

    terms: tuple[tuple[int, Fraction], ...]
    bits: Fraction = ZERO


class Gathered(NamedTuple):
    """If the `conditions` hold, the group is the sum over `bound` of weight * log(above / below),
    divided by a positive whole number. Where the weight is not zero, both products are positive.
    """

    conditions: list[Claim]
    bound: tuple[Slot, ...]
    weight: Expression
    above: Expression
    below: Expression
    rest: Comparison


def gathered(goal: Question, group: Group, budget: Budget) -> Gathered:
    """Call the first weight W. Each condition says that a term's weight is m > 0 times the sum of W
    over the states that the term lacks, and so the term is m times the sum of W times its
    logarithm. W is never negative. So where it is not zero no such sum is, and each logarithm is
    defined.
    """
    claim, numbers = comparison_of(goal), [number for number, _ in group.terms]
    require(numbers and len(set(numbers)) == len(numbers), "a term is missing or repeated")
    every = logarithms_of(claim, budget)
    chosen = [(pick(every, number, "logarithm"), times) for number, times in group.terms]
    first, added = chosen[0][0], []
    if group.bits:
        sign, size = 1 if group.bits > 0 else -1, abs(group.bits)
        chosen.append((LogTerm(sign, (), size, Logarithm(Fraction(2))), size))
        added.append((-sign, size))
    require(goal.setting.sizes is None or not first.bound, "with sizes, a term is summed")
    require(is_unsigned(first.weight), "the weight may be negative")
    require(len({term.logarithm.natural for term, _ in chosen}) == 1, "the bases differ")
    scale = lcm(*(times.denominator for _, times in chosen))
    conditions: list[Claim] = []
    products: dict[int, list[Expression]] = {1: [], -1: []}
    for term, times in chosen:
        require(0 < times * scale <= MAX_POWER, "a multiple is not positive, or is too large")
        require(set(term.bound) <= set(first.bound), "a term is summed over more than the first")
        total = summed((slot for slot in first.bound if slot not in term.bound), first.weight)
        if len(term.bound) < len(first.bound):
            _check_finite(total, goal)
        conditions.append(Equation(term.weight, product_of([times, total])))
        products[term.sign] += [term.logarithm.argument] * int(times * scale)
    above, below = product_of(products[1]), product_of(products[-1])
    rest = without(claim, numbers, added)
    return Gathered(conditions, first.bound, first.weight, above, below, rest)


def _check_finite(total: Expression, goal: Question) -> None:
    require_of_setting(converges(total, goal.setting.continuous), "an integral may diverge")


def _outcome(goal: Question, claims: list[Claim], proofs: tuple[Rule, ...]) -> Outcome:
    require(len(claims) == len(proofs), "each claim that is left needs one proof")
    return Outcome(zip(map(goal.about, claims), proofs, strict=True))


@dataclass(frozen=True)
class Gathering(Rule):
    """Logarithms with one weight add up to the logarithm of a quotient of two products.

    If the products are equal the group is zero, and the claim holds if it does without it. With
    `ordered`, the products compare as the claim's sides do, and the rest is an equation: a
    logarithm is increasing, and the weight is not negative. A strict order needs a positive number
    as weight.

    Of densities, each term converges absolutely where the claim is defined, so its integrals may be
    taken in any order (Fubini), and what holds almost everywhere holds under them. With sizes, a
    name may be part of another, so no term may be summed over states; the rest holds at each size.
    """

    name, allows = "gathering", WITH_DENSITIES | Trait.SIZES
    group: Group
    ordered: bool
    proofs: tuple[Rule, ...]

    def claims(self, goal: Question, budget: Budget) -> list[Claim]:
        claim, whole = comparison_of(goal), gathered(goal, self.group, budget)
        if not self.ordered:
            return [*whole.conditions, Equation(whole.above, whole.below), whole.rest]
        is_weak = isinstance(claim, Inequality) and claim.sign in ("<=", ">=")
        require(is_weak or (is_constant(whole.weight) and not whole.bound), "a weight may be zero")
        products = replace(claim, left=whole.above, right=whole.below)
        return [*whole.conditions, products, Equation(whole.rest.left, whole.rest.right)]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        return _outcome(goal, self.claims(goal, budget), self.proofs)


@dataclass(frozen=True)
class Exponential(Rule):
    """A premise that only adds logarithms gives A / B = A / A, for the products of its two sides.

    That has a value just where no argument is zero or undefined. None is negative, so there the
    premise has a value too, and says that A = B. Each other rule here works on the claim, and this
    on a premise. Of densities, it is the same at almost all states.
    """

    name, allows = "exponential", WITH_DENSITIES
    premise: int
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        premise = expect_type(pick(goal.premises, self.premise), Equation, "it is no equation")
        terms = logarithms_of(premise, budget)
        rest = without(premise, range(len(terms)))
        require(terms and rest.left == rest.right == 0, "the premise has more than logarithms")
        require(len({term.logarithm.natural for term in terms}) == 1, "the bases differ")
        products: dict[int, list[Expression]] = {1: [], -1: []}
        for sign, bound, weight, logarithm in terms:
            require(not bound and weight == 1, "a logarithm has a weight")
            require(is_unsigned(logarithm.argument), "an argument may be negative")
            products[sign].append(logarithm.argument)
        above, below = product_of(products[1]), product_of(products[-1])
        given = Equation(product_of([above], [below]), product_of([above], [above]))
        return Outcome([(goal.about(goal.claim, [given]), self.proof)])


@dataclass(frozen=True)
class Gibbs(Rule):
    """The sum of W log(W / Q) is not negative, if Q is not, and has the same total as W.

    Where W is positive, ln(Q / W) <= Q / W - 1. Multiplied by W and summed, the right side is at
    most the total of Q less that of W. The group is shown to be such a sum, or for `<=` its
    negative, and the rest must compare as the claim does. If W is always zero, so is the group.
    Otherwise the logarithms are defined at some state, which may help to show that Q is defined at
    all.

    It is the same with integrals, since both totals are shown to be finite.
    """

    name, allows = "gibbs", WITH_DENSITIES
    group: Group
    other: Expression
    proofs: tuple[Rule, ...]

    def claims(self, goal: Question, budget: Budget) -> list[Claim]:
        claim, whole, other = comparison_of(goal), gathered(goal, self.group, budget), self.other
        sign = expect_type(claim, Inequality, "the claim is no inequality").sign
        require(sign in ("<=", ">="), "Gibbs' inequality is not strict")
        check_node(other, goal.setting)
        named = {*events_in(claim, free=True), *map(event_of, whole.bound)}
        require(named.issuperset(events_in(other)), "the other weight has new events")
        require(is_unsigned(other), "the other weight may be negative")
        somewhere = [whole.weight, whole.above, whole.below]
        known = unbound((e for part in somewhere for e in required(part, True)), whole.bound)
        require(
            is_defined(other, known, goal.positive, budget), "the other weight may be undefined"
        )
        totals = [summed(whole.bound, weight) for weight in (other, whole.weight)]
        for total in totals:
            _check_finite(total, goal)
        larger, smaller = whole.above, whole.below
        if sign == "<=":
            larger, smaller = smaller, larger
        ratio = Equation(product_of([whole.weight, smaller]), product_of([other, larger]))
        return [*whole.conditions, ratio, Equation(*totals), whole.rest]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        return _outcome(goal, self.claims(goal, budget), self.proofs)


@dataclass(frozen=True)
class Entropy(Rule):
    """The sum over S of P(S) log P(A | B) is -H(A | B), if S holds A and B: that is its definition.

    The term's weight is shown to be `times` P(S). Its argument is a product of such probabilities,
    which are all positive where P(S) is, so the logarithm splits. Of densities, the claim speaks
    only where all entropies are finite, and there the integral splits too.
    """

    name, allows = "entropy", WITH_DENSITIES
    term: int
    times: Fraction
    proofs: tuple[Rule, ...]

    def claims(self, goal: Question, budget: Budget) -> list[Claim]:
        claim = comparison_of(goal)
        term = pick(logarithms_of(claim, budget), self.term, "logarithm")
        require(term.logarithm.natural == goal.setting.nats, "the base is not the entropies' unit")
        outcome = tuple(map(event_of, term.bound))
        require(outcome and len(dict(outcome)) == len(outcome), "the sum is over no outcomes")
        require(self.times > 0, "the multiple is not positive")
        added: list[tuple[int, Expression]] = []
        for power, factor in _powers(term.logarithm.argument, 1):
            require(set(outcome) >= set(events_in(factor)), "a probability is not averaged")
            x, given = _names(factor.events), _names(factor.given)
            added.append((-term.sign * power, product_of([self.times, Information(x, x, given)])))
        weight = product_of([self.times, Probability(outcome)])
        return [Equation(term.weight, weight), without(claim, [self.term], added)]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        return _outcome(goal, self.claims(goal, budget), self.proofs)


@dataclass(frozen=True)
class Surprisal(Rule):
    """A comparison with a logarithm holds if it does with each entropy written as its sum.

    I(x; y | z) is the sum of P(x, y, z) log [P(x, y | z) / (P(x | z) P(y | z))], which has a value
    wherever the information has: an impossible outcome counts for nothing. With `by_state` the sum
    is written out, over declared states. This is `entropy` the other way round, which cannot start
    from a term that is not there.
    """

    name, allows = "surprisal", WITH_DENSITIES
    by_state: bool
    proofs: tuple[Rule, ...]

    def claims(self, goal: Question, budget: Budget) -> list[Claim]:
        def change(node: Expression) -> Expression:
            budget.spend(20)
            if isinstance(node, Information):
                return self._sum_for(node, goal, budget)
            return rebuilt(node, change)

        claim = comparison_of(goal)
        require(writes_logarithm(claim), "the claim has no logarithm")
        return [replace(claim, left=change(claim.left), right=change(claim.right))]

    def _sum_for(self, node: Information, goal: Question, budget: Budget) -> Expression:
        names, nats = tuple(dict.fromkeys(node.x + node.y + node.z)), goal.setting.nats
        if not self.by_state:
            sign, term = _surprisal(node, dict.fromkeys(names), nats)
            total = summed(names, term)
            return total if sign > 0 else Addition(((sign, total),))
        states = [goal.setting.declared.get(name) or () for name in names]
        require(0 < prod(map(len, states)) <= MAX_OUTCOMES, "the states are open, or too many")
        budget.spend(100 * MAX_OUTCOMES)
        cells = (dict(zip(names, cell, strict=True)) for cell in product(*states))
        return Addition(((1, ZERO), *(_surprisal(node, cell, nats) for cell in cells)))

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        return _outcome(goal, self.claims(goal, budget), self.proofs)


def _surprisal(
    node: Information, at: Mapping[str, str | None], nats: bool
) -> tuple[int, Expression]:
    """The term of one outcome, with its sign."""

    def given_z(names: Names) -> Probability:
        events, given = (tuple((n, at[n]) for n in dict.fromkeys(part)) for part in (names, node.z))
        return Probability(events, given)

    weight = Probability(tuple(at.items()))
    if node.x == node.y:
        return -1, Product((weight, Logarithm(given_z(node.x), nats)))
    ratio = Product((given_z(node.x + node.y),), (given_z(node.x), given_z(node.y)))
    return 1, Product((weight, Logarithm(ratio, nats)))


def _powers(argument: Expression, power: int) -> list[tuple[int, Probability]]:
    if isinstance(argument, Product):
        parts = [(f, power) for f in argument.factors] + [(d, -power) for d in argument.divisors]
        return [pair for part, exponent in parts for pair in _powers(part, exponent)]
    if isinstance(argument, Probability):
        return [(power, argument)]
    require(argument == ONE, "the argument is no product of probabilities")
    return []


def _names(events: Iterable[Event]) -> tuple[str, ...]:
    return tuple(dict(events))
