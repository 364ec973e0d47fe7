"""Proofs that the partial covariances can have no signs, by backtracking with backjumps."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

from indep.kernel.gaussian.rules import signs_clash
from indep.search.core.quota import StepQuota
from indep.search.core.scheduler import Proof
from indep.search.independence.derivation import AxiomUse, Spelling
from indep.search.independence.triples import Triple, bits, elementary, ordered

MAX_ORIENTED = 6  # variables
_EITHER = (False, True)


class _Relation(NamedTuple):
    terms: tuple[Triple, Triple, Triple, Triple]  # the first is the second plus a product
    third: tuple[int, bool, bool]


class _Tree(NamedTuple):
    """A split with a tree for each sign, or a relation that clashes."""

    at: Triple | _Relation
    uses: frozenset[Triple]
    branches: dict[int, "_Tree"]


@cache
def _relations(everything: int) -> dict[Triple, list[_Relation]]:
    found = defaultdict(list)
    for a, b, k in elementary(everything):
        for c, with_b, with_a in product(bits(everything ^ a ^ b ^ k), _EITHER, _EITHER):
            factors = ordered(a, c, k | b * with_b), ordered(b, c, k | a * with_a)
            relation = _Relation(((a, b, k), (a, b, k | c), *factors), (c, with_b, with_a))
            for term in relation.terms:
                found[term].append(relation)
    return found


class _Search:
    def __init__(self, everything: int, quota: StepQuota) -> None:
        self.relations, self.quota = _relations(everything), quota
        self.signs: dict[Triple, int] = {}
        self.barred: dict[Triple, dict[int, _Tree]] = {own: {} for own in self.relations}
        self.clashes: Counter[Triple] = Counter()

    def choose(self, pair: Triple, sign: int) -> list[tuple[Triple, int]]:
        """Give the signs of other pairs that this bars."""
        self.quota.spend(4)
        signs, barred = self.signs, []
        signs[pair] = sign
        for relation in self.relations[pair]:
            known = list(map(signs.get, relation.terms))
            for place in range(4) if 0 < known.count(None) <= 2 else ():
                if known[place] is not None:
                    continue
                other = relation.terms[place]
                for own in (0, 1, -1):
                    trial = [*known[:place], own, *known[place + 1 :]]
                    if own not in self.barred[other] and signs_clash(*trial):
                        self.barred[other][own] = _leaf(relation, trial)
                        barred.append((other, own))
        return barred

    def refute(self) -> _Tree | None:
        waiting = (own for own in self.barred if own not in self.signs)
        pair = max(waiting, key=self._urgency, default=None)
        if pair is None:
            return None
        branches: dict[int, _Tree] = {}
        signed = [a | b for (a, b, _), sign in self.signs.items() if sign]
        tied = all(any(own & side for own in signed) for side in pair[:2])
        for sign in (1, -1, 0) if tied else (1, 0):
            if (tree := self.barred[pair].get(sign)) is None:
                barred = self.choose(pair, sign)
                tree = self.refute()
                del self.signs[pair]
                for other, own in barred:
                    del self.barred[other][own]
            if tree is None or pair not in tree.uses:
                return tree
            branches[sign] = tree
        uses = frozenset().union(*(tree.uses for tree in branches.values())) - {pair}
        self.clashes.update(uses | {pair})
        return _Tree(pair, uses, branches)

    def _urgency(self, pair: Triple) -> tuple[int, int]:
        barred = len(self.barred[pair])
        return barred * (barred > 1), (1 + self.clashes[pair]) * (1 + barred)


def _leaf(relation: _Relation, signs: list[int | None]) -> _Tree:
    """One zero factor makes the other needless."""
    factors = (2,) if signs[2] == 0 else (3,) if signs[3] == 0 else (2, 3)
    return _Tree(relation, frozenset(relation.terms[n] for n in (0, 1, *factors)), {})


def _steps(tree: _Tree, signed: int, spelling: Spelling) -> list[Proof]:
    at, third = tree.at, None
    if isinstance(at, _Relation):
        third = [*spelling.names(at.third[0]), *at.third[1:]]
        at = at.terms[0]
    (a,), (b,), given = spelling.statement(at)
    steps = [{"a": a, "b": b, "given": given, "third": third}]
    sides = at[0] | at[1]
    for sign in () if third else (0, 1) if sides & ~signed else (0, 1, -1):
        steps += _steps(tree.branches[sign], signed | sides * abs(sign), spelling)
    return steps


def prove_by_signs(
    zeros: Iterable[Triple], goal: Triple, everything: int, quota: StepQuota
) -> AxiomUse | None:
    """All are about two single variables, and the zeros are closed under the axioms."""
    search = _Search(everything, quota)
    for zero in zeros:
        search.choose(zero, 0)
        search.clashes.update(term for own in search.relations[zero] for term in own.terms)
    search.choose(goal, 1)
    if (tree := search.refute()) is None:
        return None

    def write(spelling: Spelling) -> Proof:
        return {"kind": "orientation", "steps": _steps(tree, goal[0] | goal[1], spelling)}

    return AxiomUse(goal, tuple(sorted(tree.uses - {goal})), write)
