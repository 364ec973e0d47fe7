"""Proofs that the partial covariances can have no signs, by backtracking with backjumps."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

from indep.kernel.core.rule import Rule
from indep.kernel.gaussian.rules import Orientation, SignStep, signs_clash
from indep.search.core.quota import StepQuota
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
    relations = defaultdict(list)
    for a, b, k in elementary(everything):
        for c, with_b, with_a in product(bits(everything ^ a ^ b ^ k), _EITHER, _EITHER):
            factors = ordered(a, c, k | b if with_b else k), ordered(b, c, k | a if with_a else k)
            relation = _Relation(((a, b, k), (a, b, k | c), *factors), (c, with_b, with_a))
            for term in relation.terms:
                relations[term].append(relation)
    return relations


class _SignSearch:
    """Signs chosen so far, and for each pair the signs that they bar, with the reason."""

    def __init__(self, everything: int, quota: StepQuota) -> None:
        self.relations, self.quota = _relations(everything), quota
        self.signs: dict[Triple, int] = {}
        self.barred: dict[Triple, dict[int, _Tree]] = {pair: {} for pair in self.relations}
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
                for other_sign in (0, 1, -1):
                    trial = [*known[:place], other_sign, *known[place + 1 :]]
                    if other_sign not in self.barred[other] and signs_clash(*trial):
                        self.barred[other][other_sign] = _leaf(relation, trial)
                        barred.append((other, other_sign))
        return barred

    def refute(self) -> _Tree | None:
        waiting = (pair for pair in self.barred if pair not in self.signs)
        pair = max(waiting, key=self._urgency, default=None)
        if pair is None:
            return None
        branches: dict[int, _Tree] = {}
        signed = [a | b for (a, b, _), sign in self.signs.items() if sign]
        tied = all(any(sides & side for sides in signed) for side in pair[:2])
        for sign in (1, -1, 0) if tied else (1, 0):
            if (tree := self.barred[pair].get(sign)) is None:
                barred = self.choose(pair, sign)
                tree = self.refute()
                del self.signs[pair]
                for other, other_sign in barred:
                    del self.barred[other][other_sign]
            if tree is None or pair not in tree.uses:
                return tree
            branches[sign] = tree
        uses = frozenset().union(*(tree.uses for tree in branches.values())) - {pair}
        self.clashes.update(uses | {pair})
        return _Tree(pair, uses, branches)

    def _urgency(self, pair: Triple) -> tuple[int, int]:
        barred = len(self.barred[pair])
        return barred if barred > 1 else 0, (1 + self.clashes[pair]) * (1 + barred)


def _leaf(relation: _Relation, signs: list[int | None]) -> _Tree:
    """One zero factor makes the other needless."""
    zeros = [place for place in (2, 3) if signs[place] == 0]
    factors = [zeros[0]] if zeros else [2, 3]
    return _Tree(relation, frozenset(relation.terms[n] for n in (0, 1, *factors)), {})


def _steps(tree: _Tree, signed: int, spelling: Spelling) -> list[SignStep]:
    """The tree in preorder. A variable outside `signed` can change sign, which spares a branch."""
    if isinstance(tree.at, _Relation):
        (a,), (b,), given = spelling.statement(tree.at.terms[0])
        letter, with_b, with_a = tree.at.third
        (c,) = spelling.names(letter)
        return [SignStep(a, b, given, (c, with_b, with_a))]
    (a,), (b,), given = spelling.statement(tree.at)
    steps = [SignStep(a, b, given, None)]
    sides = tree.at[0] | tree.at[1]
    for sign in (0, 1) if sides & ~signed else (0, 1, -1):
        steps += _steps(tree.branches[sign], signed | sides if sign else signed, spelling)
    return steps


def prove_by_signs(
    zeros: Iterable[Triple], goal: Triple, everything: int, quota: StepQuota
) -> AxiomUse | None:
    """All are about two single variables, and the zeros are closed under the axioms."""
    search = _SignSearch(everything, quota)
    for zero in zeros:
        search.choose(zero, 0)
        search.clashes.update(
            term for relation in search.relations[zero] for term in relation.terms
        )
    search.choose(goal, 1)
    if (tree := search.refute()) is None:
        return None

    def write(spelling: Spelling) -> Rule:
        return Orientation(tuple(_steps(tree, goal[0] | goal[1], spelling)))

    return AxiomUse(goal, tuple(sorted(tree.uses - {goal})), write)
