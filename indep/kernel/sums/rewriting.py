"""Rules that put another equation in the place of the claim, or draw statements from a premise.

An equation says nothing where a side is undefined. So a new goal must be defined wherever the claim
is, or it could hold for no reason; most guards here are for that.

Of densities, read "almost all states" for "all states". An integral ignores a null set, so nothing
else changes, except that one may diverge: each rule that brings one in shows that it does not.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import filterfalse
from typing import Any, Literal

from indep.kernel.calculus.relations import is_product, relation
from indep.kernel.calculus.terms import conditional, exponents
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import (
    SURE,
    Atom,
    is_defined,
    is_unsigned,
    masked_by_zero,
    required,
    top,
    unbound,
)
from indep.kernel.core.errors import CertificateError, require, require_of_setting
from indep.kernel.core.integrals import converges, has_further_state, has_integral, is_off_diagonal
from indep.kernel.core.language import (
    Addition,
    Applied,
    Claim,
    Equation,
    Event,
    Expression,
    Independence,
    Inequality,
    Names,
    Numeric,
    Probability,
    Product,
    Slot,
    Sum,
    event_of,
    events_in,
    free_names,
    has_logarithm,
    rebuilt,
    slot_of,
)
from indep.kernel.core.question import Question, pick
from indep.kernel.core.rule import WITH_DENSITIES, Outcome, Rule, expect_type

Blocks = tuple[tuple[Names, Names], ...]  # each set of variables with its parents


def _sides(claim: Claim) -> list[Expression]:
    equation = expect_type(claim, Equation, "this rule is for equations")
    return [equation.left, equation.right]


def _check_convergence(goal: Question, *expressions: Expression) -> None:
    finite = all(converges(expression, goal.setting.continuous) for expression in expressions)
    require_of_setting(finite, "an integral or an entropy of the premise may be infinite")


def _same(first: Expression, second: Expression) -> bool:
    if isinstance(first, Probability) and isinstance(second, Probability):
        return (top(first), set(first.given)) == (top(second), set(second.given))
    return first == second


@dataclass(frozen=True)
class Substitution(Rule):
    """An equation holds if it does with one side of a premise put for the other, in one `side`.

    Wherever the claim is defined and the old expression matters to its value, the new one is shown
    to be defined too. The premise makes them equal there, so the side keeps its value. A premise
    holds at all states, and so also under a sum. Under an integral the new expression has no minus
    in it, so that what converged term by term still does.
    """

    name, allows = "substitution", WITH_DENSITIES
    premise: int
    side: int
    flipped: bool
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        sides = _sides(goal.claim)
        old, new = _sides(pick(goal.premises, self.premise))
        if self.flipped:
            old, new = new, old
        _check_convergence(goal, new)
        if has_logarithm(new) and not has_logarithm(old):
            masked = masked_by_zero(goal.claim, budget, goal.positive)
            require(not masked, "a logarithm that is zero masks nothing")
        if has_integral(goal.claim, goal.setting.continuous):
            require_of_setting(is_unsigned(new), "the terms of what is put in may diverge")

        def put(node: Expression, known: list[Atom]) -> Expression:
            budget.spend(10)
            if _same(node, old):
                safe = is_defined(new, known + required(old), goal.positive, budget)
                require(safe, "what is put in may be undefined where the claim is not")
                return new
            if isinstance(node, Product):  # where a marginal is zero, no other factor matters
                kept = (f for f in node.factors if not _same(f, old))
                beside = [top(f) for f in kept if isinstance(f, Probability) and not f.given]
                factors = tuple(put(factor, known + beside) for factor in node.factors)
                return Product(factors, tuple(put(divisor, known) for divisor in node.divisors))
            inside = unbound(known, node.names) if isinstance(node, Sum) else known
            return rebuilt(node, lambda operand: put(operand, inside))

        changed = put(pick(sides, self.side, "side"), required(sides[0]) + required(sides[1]))
        sides[self.side] = changed
        return Outcome([(goal.about(Equation(*sides)), self.proof)])


@dataclass(frozen=True)
class Multiple(Rule):
    """An equation a = b holds if a - m c = b - m d does, for a premise c = d.

    The multiple m is a number `times` the marginals `above`, over the marginals `below`. It is
    shown to be defined wherever the claim is, as are c and d. So there m c = m d. Of densities,
    the integrals in c and d are shown to converge.
    """

    name, allows = "multiple", WITH_DENSITIES
    premise: int
    times: Fraction
    above: tuple[tuple[Event, ...], ...]
    below: tuple[tuple[Event, ...], ...]
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        premise = pick(goal.premises, self.premise)
        sides, others = _sides(goal.claim), _sides(premise)
        above, below = (tuple(map(Probability, part)) for part in (self.above, self.below))
        multiple = Product((self.times, *above), below)
        _check_convergence(goal, *others)
        apart = (is_off_diagonal(e, goal.setting.continuous) for e in self.above + self.below)
        require_of_setting(all(apart), "a density has two values of one variable")
        named = {*events_in(goal.claim), *events_in(premise)}
        require(named.issuperset(events_in(multiple)), "the multiple has new events")
        known = required(sides[0]) + required(sides[1])
        safe = all(is_defined(part, known, goal.positive, budget) for part in (multiple, *others))
        require(safe, "what is subtracted may be undefined where the claim is not")
        rests = (
            Addition(((1, side), (-1, Product((multiple, other)))))
            for side, other in zip(sides, others, strict=True)
        )
        return Outcome([(goal.about(Equation(*rests)), self.proof)])


@dataclass(frozen=True)
class Crossing(Rule):
    """An equation a / c = b / d holds if a d = b c does. Only divisors that hold a sum are moved.

    Where the claim is defined, each divisor has a value that is not zero. So both sides have been
    multiplied by one nonzero number. Of densities it is finite, as the claim has a value.
    """

    name, allows = "crossing", WITH_DENSITIES
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        left, right = (s if isinstance(s, Product) else Product((s,)) for s in _sides(goal.claim))

        def crossed(side: Product, opposite: Product) -> Product:
            moved = tuple(filterfalse(is_product, opposite.divisors))
            return Product(side.factors + moved, tuple(filter(is_product, side.divisors)))

        equation = Equation(crossed(left, right), crossed(right, left))
        return Outcome([(goal.about(equation), self.proof)])


@dataclass(frozen=True)
class Summed(Rule):
    """A premise gives another: taken `at` some states, times a marginal, and summed `over` others.

    Where the marginal is zero both sides are, and elsewhere both must be defined. So the new
    equation holds at every state before it is summed. Of densities its integrals must converge, and
    no continuous variable is moved if it has two values, since they might meet on a null set.
    """

    name, allows = "summed", WITH_DENSITIES
    premise: int
    at: tuple[tuple[Slot, Event], ...]
    times: tuple[Event, ...]
    over: tuple[Slot, ...]
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        new = {event_of(slot): event for slot, event in self.at}
        require(all(old[0] == event[0] for old, event in new.items()), "a variable is replaced")
        require(set(goal.events) >= {*new.values(), *self.times}, "there are new events")
        sides = [at_states(side, new, budget) for side in _sides(pick(goal.premises, self.premise))]
        if continuous := goal.setting.continuous:
            _check_convergence(goal, *sides)
            may_meet = bool(new) and has_further_state(goal.premises[self.premise], continuous)
            apart = is_off_diagonal(self.times, continuous) and not may_meet
            require_of_setting(apart, "two values of a continuous variable may meet")
        if self.times or self.over:
            known: list[Atom] = [frozenset(self.times)]
            safe = all(is_defined(side, known, goal.positive, budget) for side in sides)
            require(safe, "the premise may be undefined at some of the states")
        if self.times:
            sides = [Product((Probability(self.times), side)) for side in sides]
        if self.over:
            require(len(set(self.over)) == len(self.over), "a sum repeats a variable")
            require(set(self.over) <= set(free_names(Equation(*sides))), "a sum is over nothing")
            sides = [Sum(self.over, side) for side in sides]
        return Outcome([(goal.about(goal.claim, [Equation(*sides)]), self.proof)])


def at_states(node: Expression, new: Mapping[Event, Event], budget: Budget) -> Expression:
    """The expression with some free states replaced."""
    budget.spend(10 + len(new))
    if isinstance(node, Probability):
        return Probability(
            *(
                tuple(new.get(event, event) for event in events)
                for events in (node.events, node.given)
            )
        )
    if isinstance(node, Applied):
        return Applied(node.name, tuple(new.get(event, event) for event in node.arguments))
    if isinstance(node, Numeric):
        event = new.get(event_of(node.slot), event_of(node.slot))
        require(not isinstance(event[1], str), "a number is taken at a named state")
        return Numeric(slot_of(event))
    if isinstance(node, Sum):
        bound = set(map(event_of, node.names))
        new = {old: event for old, event in new.items() if old not in bound}
        require(bound.isdisjoint(new.values()), "a sum would capture a state")
    return rebuilt(node, lambda operand: at_states(operand, new, budget))


@dataclass(frozen=True)
class Order(Rule):
    """a = b holds if a <= b and a >= b do; and a != b if the strict inequality with `sign` does.

    All of these speak of the same states, those where both sides are defined. Of densities,
    two null sets make one.
    """

    name, allows = "order", WITH_DENSITIES
    proofs: tuple[Rule, ...]
    sign: Literal["<", ">"] | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = goal.claim
        if isinstance(claim, Equation) and self.sign is None:
            wanted = [Inequality(claim.left, claim.right, sign) for sign in ("<=", ">=")]
        elif isinstance(claim, Inequality) and claim.sign == "!=" and self.sign:
            wanted = [replace(claim, sign=self.sign)]
        else:
            raise CertificateError("this rule is for = and !=")
        require(len(wanted) == len(self.proofs), "each inequality needs one proof")
        return Outcome(zip(map(goal.about, wanted), self.proofs, strict=True))


def defining_equation(claim: Independence) -> Equation:
    x, y, z = (tuple((name, None) for name in part) for part in (claim.x, claim.y, claim.z))
    given = z + claim.context
    return Equation(
        Probability(x + y, given), Product((Probability(x, given), Probability(y, given)))
    )


@dataclass(frozen=True)
class Unfolding(Rule):
    """x _||_ y | z holds if P(x, y | z) = P(x | z) P(y | z) does.

    Where z is possible, this is the definition divided by P(z) squared. Elsewhere that says 0 = 0.
    Of densities too, since almost everywhere P(x, z) is zero if P(z) is.
    """

    name, allows = "unfolding", WITH_DENSITIES
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(
            goal.claim, Independence, "only an independence has a defining equation"
        )
        return Outcome([(goal.about(defining_equation(claim)), self.proof)])


def ordered_statements(blocks: Blocks, context: tuple[Any, ...] = ()) -> list[Independence]:
    """Each block is independent of the earlier ones, given its parents."""
    earlier: Names = ()
    statements = []
    for names, parents in blocks:
        require(set(parents) <= set(earlier), "a block's parents are not earlier")
        require(set(names).isdisjoint(earlier), "a variable is in two blocks")
        others = tuple(name for name in earlier if name not in parents)
        statements.append(Independence(names, others, parents, context))
        earlier += names
    return statements


@dataclass(frozen=True)
class Ordering(Rule):
    """A premise that rearranges to P(V) = the product of P(block | parents) gives each of the
    ordered statements, and so the proof inside may use them as further premises.

    The premise is defined at each possible outcome of V, so the two sides agree there. That uses
    up all the probability, so they agree everywhere, and the distribution factorizes. Of
    densities: the product integrates to at most 1, so it is zero almost wherever the density is.
    """

    name, allows = "ordering", WITH_DENSITIES
    premise: int
    blocks: Blocks
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        premise = expect_type(
            pick(goal.premises, self.premise), Equation, "the premise is no equation"
        )
        stated = relation(premise, [SURE], budget)
        require(
            all(isinstance(slot, str) for slot in free_names(premise)), "the premise has primes"
        )
        context = tuple(
            dict.fromkeys(event for event in events_in(premise) if event[1] is not None)
        )
        budget.spend(len(self.blocks) ** 2)
        statements = ordered_statements(self.blocks, context)
        known = set(goal.events).issuperset((name, None) for s in statements for name in s.x)
        require(known, "a block has a new variable")

        def events(names: Sequence[str]) -> Atom:
            return frozenset((name, None) for name in names)

        whole, given = events([n for s in statements for n in s.x]), frozenset(context)
        require(all(atom <= whole | given for atom in stated.atoms), "the blocks miss a variable")
        joint = [conditional(whole, given)]
        tables = [conditional(events(s.x), events(s.z) | given) for s in statements]
        same = stated.powers in (exponents(joint, tables), exponents(tables, joint))
        require(same, "the premise is not this factorization")
        return Outcome([(goal.about(goal.claim, statements), self.proof)])
