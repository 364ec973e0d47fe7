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


class _TwoLaws:
    """What is known so far of P and P', and so which entropies and divergences are equal.

    The last three methods give the key under which a `Balance` counts such a quantity.
    """

    def __init__(self, copy_of: Mapping[str, str], over: Set, positive: bool, budget: Budget):
        self.copy_of, self.over, self.positive, self.budget = copy_of, over, positive, budget
        self.original = {new: old for old, new in copy_of.items()}
        self.copied, self.copies = frozenset(copy_of), frozenset(self.original)
        # P' = P on the subsets of these, and on sets with nothing copied.
        self.equal = [self.copied | over]
        # D is finite where P' = P, and on the subsets of these.
        self.finite: list[Set] = []

    def is_equal(self, names: Set) -> bool:
        self.budget.spend(len(self.equal) + len(self.finite))
        return names.isdisjoint(self.copied) or any(names <= known for known in self.equal)

    def is_finite(self, names: Set) -> bool:
        return self.is_equal(names) or self.positive or any(names <= known for known in self.finite)

    def extend_equal(self, premise: Triple, balance: Balance) -> None:
        """If x _||_ y | z holds in both laws, and they agree on xz and on yz, they do on xyz.

        It holds in P' by weak union if z holds `over`, since the copy is independent of all else
        given `over`. Otherwise contraction with a second premise takes `over` away.
        """
        x, y, z = balance.premise(premise)
        require(x <= self.copied and y.isdisjoint(self.copied), "P' may lack an independence")
        if not self.over <= z:
            require(z.isdisjoint(self.copied), "P' may lack an independence")
            balance.premise((tuple(self.over - z), tuple(y), tuple(z)))
        require(self.is_equal(x | z) and self.is_equal(y | z), "P' and P may differ on a factor")
        self.equal.append(x | y | z)

    def extend_finite(self, premise: Triple, balance: Balance) -> None:
        """Under x _||_ y | z, P allows an outcome if it allows its parts on xz and on yz."""
        x, y, z = balance.premise(premise)
        finite = self.is_finite(x | z) and self.is_finite(y | z)
        require(finite, "a factor's divergence may be infinite")
        self.finite.append(x | y | z)

    def entropy(self, names: Set) -> Hashable:
        """H of a set that may hold both variables and copies."""
        unprimed = frozenset(self.original.get(name, name) for name in names)
        return unprimed if names.isdisjoint(self.copied) and self.is_equal(unprimed) else names

    def primed_entropy(self, names: Set) -> Hashable:
        """H of a set under P'."""
        return self.entropy(frozenset(self.copy_of.get(name, name) for name in names))

    def divergence(self, names: Set) -> Hashable:
        require(names.isdisjoint(self.copies), "a divergence is over a copy")
        require(self.is_finite(names), "a divergence may be infinite")
        return "zero" if self.is_equal(names) else ("D", names)


@dataclass(frozen=True)
class Copy(Rule):
    """The rule `inequality`, with further terms that the copy makes zero or not negative.

    Every discrete distribution can be extended by such a copy, so what follows about the original
    variables holds of it. The mean of -log P(S) under P' is H'(S) + D(S). The further terms are:

    - `independent`: I(a'; others | over) = 0, by construction.
    - `averaged`: a premise is a linear relation among the log P(S) at each possible outcome. Its
      mean under P' is the same relation among the H'(S) + D(S), where these are finite.
    - `factored`: without zeros, premises about one set S make log P(S) a sum of functions of its
      pieces. If P' = P on each piece the two means agree, so H'(S) + D(S) = H(S).
    - `monotone`: a divergence can only grow with its set.

    With `twins`, a part u of `over`, the bound that is shown is I(a; a' | u) <= 0. The chance given
    u that a and a' are both in one state is the mean square of P(a | over), and is then also the
    square of its mean. So that has no variance given u, which is the claim a _||_ over | u.
    """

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
        laws = _TwoLaws(self.copy, frozenset(self.over), goal.positive, budget)
        self._check_names(goal, laws)
        balance = Balance(goal, budget, laws.entropy)
        if self.twins is not None:
            balance.bound = _bound_for_twins(goal, laws, self.twins)
        for premise in self.equal:
            laws.extend_equal(premise, balance)
        for premise in self.finite:
            laws.extend_finite(premise, balance)

        for weight, (others,) in balance.weighted(self.independent, signed=True):
            require(laws.copies.isdisjoint(others), "a copy is not independent of itself")
            balance.add(-weight, (laws.copies, others, laws.over), laws.entropy)
        for weight, premise in balance.weighted(self.averaged, signed=True):
            balance.add(-weight, balance.premise(premise), laws.primed_entropy)
            balance.add(-weight, balance.premise(premise), laws.divergence)
        for weight, premises in balance.weighted(self.factored, signed=True):
            whole = _factored_set(premises, laws, balance)
            balance.sums[laws.primed_entropy(whole)] -= weight
            balance.sums[laws.divergence(whole)] -= weight
            balance.sums[laws.entropy(whole)] += weight
        for weight, (smaller, more) in balance.weighted(self.monotone, signed=False):
            balance.sums[laws.divergence(frozenset([*smaller, *more]))] += weight
            balance.sums[laws.divergence(frozenset(smaller))] -= weight

        uncancelled = balance.remainder(self.premises, self.terms, self.given)
        require(set(uncancelled) <= {"zero"}, "the entropies and divergences do not cancel")
        return Outcome()

    def _check_names(self, goal: Question, laws: _TwoLaws) -> None:
        taken = {name for name, _ in goal.events} | laws.copied | laws.over
        taken.update(source for _, source in self.given or () if isinstance(source, str))
        fresh = len(laws.copies) == len(laws.copied) and laws.copies.isdisjoint(taken)
        require(fresh, "each copy needs a new name of its own")
        require(laws.copied.isdisjoint(laws.over), "a variable is copied over itself")


def _bound_for_twins(goal: Question, laws: _TwoLaws, given: Names) -> Bound:
    require(laws.over.issuperset(given), "twins are given more than the copy was")
    screened = Independence(tuple(laws.copied), tuple(laws.over.difference(given)), given)
    require(goal.claim == screened, "independent twins give another statement")
    pair = tuple(laws.copied), tuple(laws.copies), given
    return Bound([(Fraction(1), pair)], Fraction(0), "<=")


def _factored_set(premises: tuple[Triple, ...], laws: _TwoLaws, balance: Balance) -> Set:
    """The set that the premises are about. They split it into pieces on which P' = P."""
    require(laws.positive, "a factorization needs positivity")
    require(premises, "a factorization needs premises")
    whole = frozenset[str]().union(*premises[0])
    pieces = {whole}
    for x, y, z in map(balance.premise, premises):
        require(x | y | z == whole, "the premises of a factorization differ in their variables")
        laws.budget.spend(len(pieces) * len(whole))
        pieces = {piece - side for piece in pieces for side in (x, y)}
    require(all(map(laws.is_equal, pieces)), "P' and P may differ on a factor")
    return whole
