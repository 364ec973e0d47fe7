"""What a claim says once each conditional is written as a ratio of marginals."""

from collections import Counter
from fractions import Fraction

from indep.kernel.core.language import Claim, Equation, Independence, Probability, Product
from indep.kernel.core.model import Model

# The logarithm of a product of probabilities, as the power of each marginal in it.
Powers = dict[frozenset[str], Fraction]


def powers_of(claim: Claim) -> Powers | None:
    """None unless it is an independence, or equates two products of probabilities."""
    powers: Counter[frozenset[str]] = Counter()
    if isinstance(claim, Independence) and not claim.context:
        powers.update(map(frozenset, (claim.x + claim.y + claim.z, claim.z)))
        powers.subtract(map(frozenset, (claim.x + claim.z, claim.y + claim.z)))
        return _nonzero(powers)
    if not isinstance(claim, Equation):
        return None
    pending = [(claim.left, 1), (claim.right, -1)]
    while pending:
        node, sign = pending.pop()
        if isinstance(node, Product):
            pending += [(f, sign) for f in node.factors] + [(d, -sign) for d in node.divisors]
        elif isinstance(node, Probability) and not any(s for _, s in node.events + node.given):
            powers[frozenset(dict(node.events + node.given))] += sign
            powers[frozenset(dict(node.given))] -= sign
        else:
            return None
    return _nonzero(powers)


def powers_of_factorization(model: Model) -> Powers:
    powers = Counter([frozenset(model.states)])
    powers.subtract(frozenset(factor.scope) for factor in model.factors)
    powers.update(frozenset(factor.scope[:-1]) for factor in model.factors)
    return _nonzero(powers)


def _nonzero(powers: Counter[frozenset[str]]) -> Powers:
    return {names: Fraction(power) for names, power in powers.items() if names and power}
