"""Information inequalities with a conditionally independent copy; see docs/implication.md.

Some variables a get a copy a', drawn from P(a | over) independently of all else. P' is the law
with a' in place of a, and D(S) is the divergence of P' from P on the set S.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Independence, Names, Triple
from indep.kernel.core.model import OPTIONAL
from indep.kernel.core.question import Question
from indep.kernel.core.rule import DISCRETE, Outcome, Rule
from indep.kernel.independence.inequality import Balance, Bound, Given, Set, Terms


@dataclass(frozen=True)
class Copy(Rule):
    """As for an inequality, with what the construction says of entropies and divergences."""

    name, allows = "copy", DISCRETE
    copy: Mapping[str, str]
    over: Names
    equal: tuple[Triple, ...]
    finite: tuple[Triple, ...]
    premises: Terms
    averaged: Terms
    independent: tuple[tuple[Fraction, tuple[Names]], ...]
    factored: tuple[tuple[Fraction, tuple[Triple, ...]], ...]
    monotone: tuple[tuple[Fraction, tuple[Names, Names]], ...]
    terms: Terms
    given: Given | None = None
    twins: Names | None = field(default=None, metadata=OPTIONAL)

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        copy_of, over = self.copy, frozenset(self.over)
        original = {new: old for old, new in copy_of.items()}
        copied, copies = frozenset(copy_of), frozenset(original)
        named = {name for name, _ in goal.events}.union(
            s for _, s in self.given or () if isinstance(s, str)
        )
        fresh = len(copies) == len(copied) and copies.isdisjoint(named | copied | over)
        require(fresh, "each copy needs a new name of its own")
        require(copied.isdisjoint(over), "a variable is copied over itself")
        equal = [copied | over]  # P' = P on the subsets of these, and on sets with nothing copied
        finite: list[Set] = []  # D is finite where P' = P, and on the subsets of these

        def is_equal(names: Set) -> bool:
            budget.spend(len(equal) + len(finite))
            return names.isdisjoint(copied) or any(names <= known for known in equal)

        def is_finite(names: Set) -> bool:
            return is_equal(names) or goal.positive or any(names <= known for known in finite)

        def entropy(names: Set) -> Hashable:
            unprimed = frozenset(original.get(name, name) for name in names)
            return unprimed if names.isdisjoint(copied) and is_equal(unprimed) else names

        def primed_entropy(names: Set) -> Hashable:
            return entropy(frozenset(copy_of.get(name, name) for name in names))

        def divergence(names: Set) -> Hashable:
            require(names.isdisjoint(copies), "a divergence is over a copy")
            require(is_finite(names), "a divergence may be infinite")
            return "zero" if is_equal(names) else ("D", names)

        balance = Balance(goal, budget, entropy)
        if self.twins is not None:  # show a' _||_ a | u: then P(a | over) has no variance given u
            require(over.issuperset(self.twins), "twins are given more than the copy was")
            screened = Independence(tuple(copied), tuple(over.difference(self.twins)), self.twins)
            require(goal.claim == screened, "independent twins give another statement")
            pair = tuple(copied), tuple(copies), self.twins
            balance.bound = Bound([(Fraction(1), pair)], Fraction(0), "<=")
        for x, y, z in map(balance.premise, self.equal):
            require(x <= copied and y.isdisjoint(copied), "P' may lack an independence")
            if not over <= z:  # x' _||_ y | over, z as drawn, and contraction takes `over` away
                require(z.isdisjoint(copied), "P' may lack an independence")
                balance.premise((tuple(over - z), tuple(y), tuple(z)))
            require(is_equal(x | z) and is_equal(y | z), "P' and P may differ on a factor")
            equal.append(x | y | z)
        for x, y, z in map(balance.premise, self.finite):
            require(is_finite(x | z) and is_finite(y | z), "a factor's divergence may be infinite")
            finite.append(x | y | z)
        for weight, (others,) in balance.weighted(self.independent, signed=True):
            require(copies.isdisjoint(others), "a copy is not independent of itself")
            balance.add(-weight, (copies, others, over), entropy)
        for weight, data in balance.weighted(self.averaged, signed=True):
            balance.add(-weight, balance.premise(data), primed_entropy)
            balance.add(-weight, balance.premise(data), divergence)
        for weight, data in balance.weighted(self.factored, signed=True):
            require(goal.positive, "a factorization needs positivity")
            require(data, "a factorization needs premises")
            pieces = {whole := frozenset().union(*data[0])}
            for x, y, z in map(balance.premise, data):
                require(
                    x | y | z == whole, "the premises of a factorization differ in their variables"
                )
                budget.spend(len(pieces) * len(whole))
                pieces = {piece - side for piece in pieces for side in (x, y)}
            require(all(map(is_equal, pieces)), "P' and P may differ on a factor")
            for key, sign in ((primed_entropy, 1), (divergence, 1), (entropy, -1)):
                balance.sums[key(whole)] -= sign * weight
        for weight, (smaller, more) in balance.weighted(self.monotone, signed=False):
            balance.sums[divergence(frozenset([*smaller, *more]))] += weight
            balance.sums[divergence(frozenset(smaller))] -= weight
        left = balance.remainder(self.premises, self.terms, self.given)
        require(set(left) <= {"zero"}, "the entropies and divergences do not cancel")
        return Outcome()
