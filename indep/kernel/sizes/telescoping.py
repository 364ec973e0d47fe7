"""Products and sums over an index, by induction on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, require, require_of_setting
from indep.kernel.core.language import (
    Addition,
    Claim,
    Comparing,
    Each,
    Equation,
    Event,
    Expression,
    Indexed,
    Inequality,
    Information,
    Probability,
    Product,
    Sum,
    event_of,
    nodes_in,
    rebuilt,
)
from indep.kernel.core.question import Question, Trait, names_new_state
from indep.kernel.core.rule import Outcome, Rule, expect_type
from indep.kernel.core.sizes import Index, Sizes, Span
from indep.kernel.core.wellformed import has_information
from indep.kernel.sizes.members import Stretch, members_of
from indep.kernel.sizes.order import Order, order_of, within
from indep.kernel.sizes.positions import AT_EACH_SIZE
from indep.kernel.sizes.rewriting import plus, substituted, times, variable_or_stem
from indep.kernel.sizes.wellformed import check_letters_of, check_line
from indep.kernel.sizes.written_out import sizes_of

Term = tuple[int, Expression]  # with its sign


class Run(NamedTuple):
    """The counter of an induction, which goes down its span if `downward`."""

    span: Span
    downward: bool = False

    @property
    def previous(self) -> Index:
        return Index(self.span.counter, 1 if self.downward else -1)

    @property
    def before_start(self) -> Index:
        return self.span.last.plus(1) if self.downward else self.span.first.plus(-1)

    @property
    def end(self) -> Index:
        return self.span.first if self.downward else self.span.last


class Induction:
    """A run that never goes backwards past its start, and so has last - first + 1 steps."""

    def __init__(self, run: Run, goal: Question, budget: Budget) -> None:
        check_letters_of(goal, budget)
        self.run, self.goal, self.budget, self.sizes = run, goal, budget, sizes_of(goal)
        self.order = order_of(self.sizes)
        counter, first, last = run.span
        require(counter and counter not in self.sizes.free, "the counter's letter is in use")
        require(self.order.shows(first, last.plus(1)), "the range may run backwards")

    def at(self, expression: Expression, index: Index) -> Expression:
        return substituted(expression, {self.run.span.counter: index}, self.sizes)

    def aligned(self, indexed: Indexed) -> tuple[list[Expression], Expression]:
        """Its terms before the run starts, and its term at each step. The two end together."""
        (counter, first, last), run, order = indexed.span, self.run, self.order
        shift = order.difference(first if run.downward else last, run.end)
        longer = order.difference(last if run.downward else first, run.before_start)
        if shift is None or longer is None:
            raise CertificateError("two ranges cannot be aligned")
        extra = longer - shift + 1 if run.downward else shift - longer + 1
        require(extra >= 0, "a range is shorter than the induction")
        self.budget.spend(100 * extra)
        early = [last.plus(-k) if run.downward else first.plus(k) for k in range(extra)]
        *before, general = (
            substituted(indexed.body, {counter: index}, self.sizes)
            for index in (*early, Index(run.span.counter, shift))
        )
        return before, general

    def subgoal(self, claim: Claim) -> Question:
        """What a certificate supplies is in it, so it passes the door as a claim would."""
        check_line(claim, self.goal.setting, self.budget)
        require(not names_new_state(claim, self.goal), "the induction names a new state")
        return self.goal.about(claim)

    def step(self, claim: Claim) -> Question:
        return self.subgoal(Each(self.run.span, claim))


def factors_of(side: Expression) -> Product:
    return side if isinstance(side, Product) else Product((side,))


@dataclass(frozen=True)
class Telescoping:
    """Some factors that stand together in the claim, and their product up to each step.

    `below` are products that those are divided by. With `apart`, each product of quotients in the
    claim is first written as a quotient of two products, which changes no value and no divisor.
    """

    run: Run
    products: tuple[Indexed, ...]
    start: tuple[Expression, ...]
    partial: Probability
    below: tuple[Indexed, ...] = ()
    apart: bool = False


@dataclass(frozen=True)
class Telescope(Rule):
    """A product of g(i) is F at its end, if F starts right and F(i) = F(i-1) g(i) at each step.

    Equality where defined is not transitive, so fix states at which the claim is defined. There
    each F(i) is defined: `_check_defined` sees to that. Suppose that the chosen factors have a
    value. Then none of their divisors is zero, and either all are defined, so that induction gives
    F(end), or one of them is zero. In that case F is zero from its step on, since a zero factor
    makes the step's right side zero even where g(i) is undefined. So F(end) has the factors' value
    wherever they have one. To give a value to what had none changes no value round it, so the new
    claim is defined at those states too, and has the same two sides. An empty run is its base.
    """

    name, needs, allows = "telescope", Trait.SIZES, AT_EACH_SIZE
    telescoping: Telescoping
    base: Rule
    step: Rule
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        goals = telescoped(goal, self.telescoping, budget)
        return Outcome(zip(goals, (self.base, self.step, self.proof), strict=True))


def telescoped(goal: Question, how: Telescoping, budget: Budget) -> list[Question]:
    """The base, the step, and the claim without those products."""
    claim, run, partial = goal.claim, how.run, how.partial
    if not isinstance(claim, Comparing):
        raise CertificateError("the claim compares nothing")
    induction = Induction(run, goal, budget)
    require(how.products, "there is no product")
    operators = {product.operator for product in (*how.products, *how.below)}
    require(operators == {"product"}, "a sum is no product")
    _check_defined(partial, claim, induction)
    above, below = ([induction.aligned(p) for p in part] for part in (how.products, how.below))
    early = times(
        [*how.start, *(term for before, _ in above for term in before)],
        [term for before, _ in below for term in before],
    )
    later = times(
        [induction.at(partial, run.previous), *(general for _, general in above)],
        [general for _, general in below],
    )
    sides = [quotients_apart(side) if how.apart else side for side in (claim.left, claim.right)]
    left, right = (_replaced(side, how, induction.at(partial, run.end)) for side in sides)
    require([left, right] != sides, "the claim does not have these factors")
    return [
        induction.subgoal(Equation(induction.at(partial, run.before_start), early)),
        induction.step(Equation(partial, later)),
        induction.subgoal(replace(claim, left=left, right=right)),
    ]


def quotients_apart(node: Expression) -> Expression:
    if isinstance(node, Indexed):
        body = factors_of(node.body)
        if node.operator == "sum" or not body.divisors:
            return node
        above, below = (replace(node, body=times(part)) for part in (body.factors, body.divisors))
        return Product((above,), (below,))
    changed = rebuilt(node, quotients_apart)
    return times(changed.factors, changed.divisors) if isinstance(changed, Product) else changed


def _replaced(node: Expression, how: Telescoping, whole: Expression) -> Expression:
    """Among factors or among divisors; not inside another range, whose counter one might have."""
    chosen, below = Counter[Expression]([*how.products, *how.start]), Counter[Expression](how.below)
    factors, divisors = Counter(factors_of(node).factors), Counter(factors_of(node).divisors)
    if chosen <= factors and below <= divisors:
        return times([whole, *(factors - chosen).elements()], (divisors - below).elements())
    if chosen <= divisors and not below:
        return times(factors.elements(), [whole, *(divisors - chosen).elements()])
    if isinstance(node, Indexed):
        return node
    return rebuilt(node, lambda operand: _replaced(operand, how, whole))


def _check_defined(partial: Probability, claim: Comparing, induction: Induction) -> None:
    """At each step its condition is part of that of a side, and no sum moves it."""
    if not partial.given:
        return
    sizes, (counter, first, last) = induction.sizes, induction.run.span
    ends = (first, last.plus(1)) if induction.run.downward else (first.plus(-1), last)
    order = induction.order.given(*within(Span(counter, *ends)))
    conditions = [side.given for side in (claim.left, claim.right) if isinstance(side, Probability)]
    require(
        any(all(_is_among(e, given, sizes, order) for e in partial.given) for given in conditions),
        "the partial product may be undefined where the claim is not",
    )
    sums = (node for node in nodes_in(claim) if isinstance(node, Sum))
    bound = {variable_or_stem(event_of(slot)[0], sizes) for node in sums for slot in node.names}
    moved = any(variable_or_stem(name, sizes) in bound for name, _ in partial.given)
    require(not moved, "a condition of the partial product is summed over")


def _is_among(event: Event, given: Sequence[Event], sizes: Sizes, order: Order) -> bool:
    part = members_of(event[0], sizes)
    if not isinstance(part, Stretch):
        return event in given
    inhabited = order.given((part.first, part.last))
    wholes = (members_of(name, sizes) for name, state in given if state == event[1])
    return any(
        inhabited.shows(whole.first, part.first) and inhabited.shows(part.last, whole.last)
        for whole in wholes
        if isinstance(whole, Stretch) and whole.stem == part.stem
    )


@dataclass(frozen=True)
class Termwise(Rule):
    """Two products are equal if they are so factor by factor, also under the same sums over states.

    Where both have a value, no divisor is zero. If all factors are defined they agree in pairs.
    Otherwise one side has a zero factor. The other then has a zero factor too, or has all its
    factors defined, and among them the partner of that zero. Either way both sides are zero.
    """

    name, needs, allows = "termwise", Trait.SIZES, AT_EACH_SIZE
    run: Run
    base: Rule
    step: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        return Outcome(zip(paired(goal, self.run, budget), (self.base, self.step), strict=True))


def paired(goal: Question, run: Run, budget: Budget) -> list[Question]:
    """That the other factors are equal, and that the terms are."""
    claim = expect_type(goal.claim, Equation, "the claim is no equation")
    induction, left, right = Induction(run, goal, budget), claim.left, claim.right
    while isinstance(left, Sum) and isinstance(right, Sum) and set(left.names) == set(right.names):
        left, right = left.body, right.body
    others, terms = [], []
    for side in map(factors_of, (left, right)):
        fixed: list[Expression] = []
        general: list[Expression] = []
        for factor in side.factors:
            if isinstance(factor, Indexed) and factor.operator == "product":
                before, term = induction.aligned(factor)
                fixed += before
                general.append(term)
            else:
                fixed.append(factor)
        others.append(times(fixed, side.divisors))
        terms.append(times(general))
    return [induction.subgoal(Equation(*others)), induction.step(Equation(*terms))]


@dataclass(frozen=True)
class Summation(Rule):
    """The sums in a comparison are compared term by term, up to the steps of a `partial` sum F.

    The step says that F(i) - F(i-1), with the left terms, compares with the right terms. Adding up
    the steps leaves F(end) - F(start), and adding the remaining goal then gives the claim. Where
    the claim is defined so is each term of it, and F is defined there too, so no step is vacuous.
    Of densities, a claim with an entropy speaks only where all entropies are finite.
    """

    name, needs, allows = "summation", Trait.SIZES, AT_EACH_SIZE
    run: Run
    partial: Expression
    step: Rule
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        goals = summed(goal, self.run, self.partial, budget)
        return Outcome(zip(goals, (self.step, self.proof), strict=True))


def terms_of(side: Expression, sign: int = 1) -> list[Term]:
    if not isinstance(side, Addition):
        return [(sign, side)]
    return [inner for outer, term in side.terms for inner in terms_of(term, sign * outer)]


def summed(goal: Question, run: Run, partial: Expression, budget: Budget) -> list[Question]:
    """The step, and the claim without its sums."""
    claim = goal.claim
    denies_equality = isinstance(claim, Inequality) and claim.sign == "!="
    if denies_equality or not isinstance(claim, Equation | Inequality):
        raise CertificateError("such comparisons cannot be added")
    induction = Induction(run, goal, budget)
    total = all(isinstance(node, Fraction | Information | Addition) for node in nodes_in(partial))
    require(total, "the partial sum may be undefined")
    if goal.setting.continuous and has_information(partial):
        require_of_setting(has_information(claim), "the partial sum may be infinite")
    rests: list[list[Term]] = [[], []]
    steps: list[list[Term]] = [[], []]
    for side, rest, step in zip((claim.left, claim.right), rests, steps, strict=True):
        for sign, term in terms_of(side):
            if isinstance(term, Indexed) and term.operator == "sum":
                before, general = induction.aligned(term)
                rest += [(sign, early) for early in before]
                step += terms_of(general, sign)
            else:
                rest.append((sign, term))
    require(any(steps), "there is no sum")
    steps[0] += terms_of(partial) + terms_of(induction.at(partial, run.previous), -1)
    rests[1] += terms_of(induction.at(partial, run.end))
    rests[1] += terms_of(induction.at(partial, run.before_start), -1)
    each = replace(claim, left=plus(steps[0]), right=plus(steps[1]))
    if isinstance(each, Inequality):  # a run may be empty, so the strictness is left to the rest
        each = replace(each, sign="<=" if "<" in each.sign else ">=")
    remaining = replace(claim, left=plus(rests[0]), right=plus(rests[1]))
    return [induction.step(each), induction.subgoal(remaining)]
