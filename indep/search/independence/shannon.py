"""Proofs by Shannon's inequalities, and for positive distributions by logarithms."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, compress
from typing import NamedTuple, TypeVar

from indep.kernel.core.budget import Budget
from indep.kernel.core.rule import Rule
from indep.kernel.independence.inequality import Given, Logarithms, Shannon, Terms
from indep.search.core.linear import INFINITY, Form, combination, form, minimise
from indep.search.core.quota import StepQuota
from indep.search.independence.derivation import AxiomUse, Spelling
from indep.search.independence.triples import (
    Triple,
    bits,
    elementary,
    ordered,
    subsets,
    support,
    union,
)

T = TypeVar("T")
Weighted = list[tuple[Fraction, Triple]]
_SMALL_SET = 6


def sets_of(triple: Triple) -> tuple[tuple[int, int], ...]:
    """I(x; y | z), as the sets whose entropies it adds and subtracts."""
    x, y, z = triple
    return (x | z, 1), (y | z, 1), (x | y | z, -1), (z, -1)


def information(triple: Triple, key: Callable[[int], Hashable] = int, sign: int = 1) -> Form:
    """I(x; y | z) as a form in entropies. `key` tells which sets have the same entropy."""
    return form((key(names), sign * value) for names, value in sets_of(triple))


@lru_cache(maxsize=1 << 14)  # every programme on the same number of variables has the same terms
def _slack(term: Triple) -> Form:
    return information(term, sign=-1)


def write_terms(terms: Weighted, spelling: Spelling) -> Terms:
    return tuple((weight, spelling.statement(triple)) for weight, triple in terms)


def nonzero(weights: Iterable[Fraction], items: Sequence[T]) -> list[tuple[Fraction, T]]:
    """Takes one weight for each item, so that an iterator can be shared between lists."""
    return [(weight, item) for item, weight in zip(items, weights, strict=False) if weight]


class Aim(NamedTuple):
    """A form that is to be at most 0, and further forms that are: premises, and spare ones."""

    target: Form
    # Each with its source, and the sign that it has there.
    given: Sequence[tuple[int | str, int, Form]] = ()
    spare: Sequence[Form] = ()

    @property
    def columns(self) -> list[Form]:
        return [*(column for _, _, column in self.given), *self.spare]

    @property
    def costs(self) -> list[float]:
        """Below that of a term, so that a premise is used whole, and not topped up with terms."""
        return [0.5] * len(self.given) + [0.0] * len(self.spare)

    def weighted_sources(self, weights: Iterable[Fraction]) -> Given | None:
        used = nonzero(weights, self.given)
        return tuple((weight * sign, source) for weight, (source, sign, _) in used) or None


def aim_at(goal: Triple | Aim) -> tuple[Aim, Triple]:
    """With the statement that it is, or one that says nothing."""
    return (goal, (0, 0, 0)) if isinstance(goal, Aim) else (Aim(information(goal)), goal)


def prove_inequality(
    premises: Sequence[Triple], goal: Triple | Aim, terms: Sequence[Triple], budget: Budget
) -> AxiomUse | None:
    """The goal as a sum of the premises' informations, less some of the terms."""
    aim, claim = aim_at(goal)
    slack = list(map(_slack, terms))
    solution = combination(
        aim.target, list(map(information, premises)), slack + aim.columns, budget, aim.costs
    )
    if solution is None:
        return None
    weights = iter(solution)
    used, dropped = nonzero(weights, premises), nonzero(weights, terms)
    given = aim.weighted_sources(weights)

    def write(spelling: Spelling) -> Rule:
        return Shannon(write_terms(used, spelling), write_terms(dropped, spelling), given)

    return AxiomUse(claim, tuple(triple for _, triple in used), write)


def prove_by_logarithms(
    premises: Sequence[Triple], goal: Triple, budget: Budget
) -> AxiomUse | None:
    """Cancel each marginal that meets both sides of the goal."""

    def joining(triple: Triple) -> Form:
        return form((s, sign) for s, sign in sets_of(triple) if s & goal[0] and s & goal[1])

    useful = [premise for premise in premises if joining(premise)]
    weights = combination(joining(goal), list(map(joining, useful)), [], budget)
    if weights is None:
        return None
    used = nonzero(weights, useful)
    return AxiomUse(
        goal,
        tuple(triple for _, triple in used),
        lambda spelling: Logarithms(write_terms(used, spelling)),
    )


def nearby_terms(statements: Sequence[Triple], missing: int, quota: StepQuota) -> list[Triple]:
    """Terms whose four sets, but for `missing` of them, the statements already mention."""
    known = dict.fromkeys(names for triple in statements for names, _ in sets_of(triple))
    groups = [list(known)]
    if not missing and max(map(int.bit_count, known)) <= _SMALL_SET < len(known) // 100:
        # Both sets lie within a third, and small sets have fewer subsets than there are sets.
        groups = [[s for s in subsets(whole) if s in known] for whole in known]
    quota.spend(sum(len(group) ** 2 // 2 for group in groups))
    pairs = (pair for group in groups for pair in combinations(group, 2))
    terms = [
        ordered(s & ~t, t & ~s, s & t)
        for s, t in (dict.fromkeys(pairs) if len(groups) > 1 else pairs)
        if (s | t in known) + (s & t in known) + missing >= 2 and s & ~t and t & ~s
    ]
    quota.spend(100 * len(terms))
    return terms


def covered_terms(premises: Sequence[Triple]) -> list[Triple]:
    """The elementary statements that no shared coin refutes. No other can be in an inequality."""
    everything = union(map(support, premises))
    allowed = [
        coin
        for coin in subsets(everything)
        if not any(coin & x and coin & y and not coin & z for x, y, z in premises)
    ]
    holding = {v: sum(1 << n for n, c in enumerate(allowed) if c & v) for v in bits(everything)}
    return [
        (a, b, z)
        for a, b, z in elementary(everything)
        if not holding[a] & holding[b] & ~union(holding[v] for v in bits(z))
    ]


def forced_terms(
    premises: Sequence[Triple], terms: Sequence[Triple], budget: Budget
) -> list[Triple]:
    """Those that Shannon's inequalities force to zero."""
    is_forced = forced(list(map(information, terms)), list(map(information, premises)), (), budget)
    return list(compress(terms, is_forced))


def forced(
    terms: Sequence[Form], signed: Sequence[Form], unsigned: Sequence[Form], budget: Budget
) -> list[bool]:
    """A guess in floats at which informations must be 0, given forms that are 0 and at most 0.

    They are those with a positive weight in some sum of terms that the forms cancel.
    """
    negated = [{key: -value for key, value in term.items()} for term in terms]
    forms = [*negated, *negated, *unsigned, *signed]
    bounds = [(0.0, 1.0)] * len(terms) + [(0.0, INFINITY)] * (len(terms) + len(unsigned))
    bounds += [(-INFINITY, INFINITY)] * len(signed)
    costs = [-1] * len(terms) + [0] * (len(forms) - len(terms))
    rows = {key: (0, 0) for column in forms for key in column}
    weights = minimise(costs, forms, bounds, rows, budget) if terms else None
    return [weight > 0.5 for weight in weights[: len(terms)]] if weights else []
