"""Random networks with structured tables planted in them, and certificates right and wrong."""

from fractions import Fraction
from itertools import product
from math import prod

from kernel.building import BINARY, TERNARY, P, Q, one_minus

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.schema import write
from indep.search.factor.structured import Reduction

KINDS = ("free", "free", "numbers", "zeros", "function", "product", "switch", "repeated", "tied")


def _row(rng, count, least=1):
    weights = [rng.randint(least, 3) for _ in range(count)]
    weights[rng.randrange(count)] += 1
    return [Fraction(weight, sum(weights)) for weight in weights]


def table(rng, kind, scope, states):
    *parents, child = scope
    count, rows, memory = len(states[child]), {}, {}
    if kind == "free":
        return Factor(scope)
    used = [place for place in range(len(parents)) if rng.random() < 0.5]
    for cell in product(*(states[name] for name in parents)):
        if kind == "function":
            row = rng.sample([Fraction(1), *[Fraction(0)] * (count - 1)], count)
        elif kind == "product":
            off = prod(
                memory.setdefault(cause, _row(rng, 2)[0]) for cause in enumerate(cell)
            ) / Fraction(2)
            row = [off, *((1 - off) * share for share in _row(rng, count - 1))]
        elif kind == "switch" and len(cell) > 1:
            chosen = 1 + int(cell[0]) % (len(cell) - 1)
            row = memory.setdefault((cell[0], cell[chosen]), _row(rng, count, rng.randint(0, 1)))
        elif kind in ("repeated", "tied"):
            symbol = rng.choice((P, Q, ("*", P, Q)))
            tied = [symbol, one_minus(symbol), *[Fraction(0)] * (count - 2)]
            new = tied if kind == "tied" else _row(rng, count)
            row = memory.setdefault(tuple(cell[place] for place in used), new)
        else:
            row = _row(rng, count, 0 if kind == "zeros" else 1)
        rows |= {(*cell, s): entry for s, entry in zip(states[child], row, strict=True) if entry}
    return Factor(scope, rows)


def network(rng, names, kinds=KINDS, undirected=0.0):
    states = {name: rng.choice((BINARY, BINARY, TERNARY)) for name in names}
    factors = []
    for place, name in enumerate(names):
        parents = rng.sample(list(names[:place]), min(place, rng.choice((1, 2, 2, 3))))
        factors.append(table(rng, rng.choice(kinds), (*parents, name), states))
    symbols = {name: () for factor in factors for name in factor.symbols}
    kind = "markov" if rng.random() < undirected else "bayes"
    return Model(kind, states, tuple(factors), frozenset(), symbols)


def statement(rng, model, most_given=2):
    x, y, *rest = rng.sample(list(model.states), len(model.states))
    sides = [[x], [y]]
    if rest and rng.random() < 0.2:
        rng.choice(sides).append(rest.pop())
    given = rest[: rng.randint(0, most_given)]
    context = {n: rng.choice(("0", *model.states[n])) for n in given if rng.random() < 0.6}
    z = tuple(name for name in given if name not in context)
    return Independence(*map(tuple, sides), z, tuple(context.items()))


def certificate(rng, model, claim):
    """What the search finds; else a guess, with every narrowing and some of what it saw."""
    reduction = Reduction(model, claim, Budget())
    if (proof := reduction.proof()) and rng.random() < 0.7:
        return write(proof)
    named = claim.x + claim.y + claim.given
    kept = [name for name in model.states if name in named or rng.random() < 0.5]
    edges = [[child, name] for child in kept if model.directed for name in model.parents[child]]
    left = (n for n in model.states if n in claim.x or (n not in named and rng.random() < 0.5))
    return {
        "narrowed": [[model.factors.index(factor), name] for factor, name in reduction.steps],
        "ignored": [edge for edge in edges if edge[1] not in kept],
        "left": [name for name in left if name not in reduction.known],
        "kept": kept if model.directed else None,
    }
