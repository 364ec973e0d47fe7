"""Exact points of small fractions in one case, found by rounding points of floats."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from indep.kernel.signs.conditions import ANY, NONZERO, Condition, Signs, may_hold, members
from indep.search.signs.cases import Case
from indep.search.signs.identities import sign_of

_SMALL_DENOMINATORS = (2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30, 50)
_DENOMINATORS = (*_SMALL_DENOMINATORS, 100, 200, 1000, 10**4, 10**5, 10**6, 10**8)
_MOST_EXACT_TRIES = 40
_CLOSE = 1e-11


class Points:
    """Gauss-Newton steps from many starts at once, towards a margin that keeps shrinking."""

    def __init__(self, case: Case) -> None:
        import numpy

        self.case, self.budget, self.numpy = case, case.budget, numpy
        polynomials = case.identities.polynomials
        signed = [n for n in case.live if case.known.get(n, ANY) not in (ANY, NONZERO)]
        self.count = len(case.identities.generators)
        self.budget.spend(2000 + (10 + self.count) * sum(len(polynomials[n]) for n in signed))
        each = [dict(polynomials[number].terms()) for number in signed]
        place = {m: n for n, m in enumerate(dict.fromkeys(m for terms in each for m in terms))}
        self.powers = numpy.array([list(map(int, m)) for m in place], float).reshape(-1, self.count)
        self.weights = numpy.zeros((len(signed), len(place)))
        for row, (number, terms) in enumerate(zip(signed, each, strict=True)):
            scale = max(map(abs, terms.values())) * (sum(case.known[number]) or 1)
            self.weights[row, [place[m] for m in terms]] = [
                float(c / scale) for c in terms.values()
            ]
        self.equal = numpy.array([not sum(case.known[number]) for number in signed], bool)
        self.strict = numpy.array([0 not in case.known[number] for number in signed], bool)
        self.seen = False  # whether floats met all the conditions

    def _monomials(self, points: Any) -> Any:
        self.budget.spend(300 + len(points) * self.powers.size // 12)
        return (points[:, None, :] ** self.powers).prod(axis=2)

    def _fit(self, values: Any, slack: float) -> Any:
        wrong = self.numpy.where(self.strict, values <= 0, values < -slack)
        return ~self.numpy.where(self.equal, abs(values) > slack, wrong).any(axis=1)

    def _descend(self, starts: int, rounds: int, seed: int) -> Any:
        numpy = self.numpy
        points = numpy.random.default_rng(seed).uniform(0.02, 0.98, (starts, self.count))
        for margin in numpy.geomspace(0.08, 1e-7, rounds):
            points = numpy.where(points == 0, 1e-12, points)
            monomials = self._monomials(points)
            values = monomials @ self.weights.T
            fit = self._fit(values, _CLOSE)
            if fit.any() and margin < 0.05:
                return points[fit]
            self.budget.spend(600 + starts * self.weights.size * self.count // 400)
            slopes = (monomials[:, None, :] * self.weights) @ self.powers / points[:, None, :]
            lengths = numpy.linalg.norm(slopes, axis=2) + 1e-30
            misses = numpy.where(self.equal, 0, margin) - values / lengths
            active = self.equal | (misses > 0)
            slopes *= numpy.where(active, 1 / lengths, 0)[:, :, None]
            turned = slopes.transpose(0, 2, 1)
            normal = turned @ slopes + (margin / 4 + 1e-6) * numpy.eye(self.count)
            moves = numpy.linalg.solve(normal, turned @ numpy.where(active, misses, 0)[:, :, None])[
                :, :, 0
            ]
            longest = 0.3 + numpy.where(abs(points) > 1, abs(points), 0)
            points = points + moves.clip(-longest, longest)
        return points[self._fit(self._monomials(points) @ self.weights.T, 1e-9)]

    def find(self, conditions: Sequence[Condition], thorough: bool) -> list[Any] | None:
        with self.numpy.errstate(all="ignore"):
            try:
                if thorough:
                    rough = self._descend(starts=32, rounds=90, seed=1)
                else:
                    rough = self._descend(starts=8, rounds=24, seed=0)
            except self.numpy.linalg.LinAlgError:
                return None
            self.seen = len(rough) > 0
            if not self.seen:
                return None
            exact = map(self._completed, islice(self._rounded(rough), _MOST_EXACT_TRIES))
            return next((p for p in exact if p and self._meets(p, conditions)), None)

    def _rounded(self, rough: Any) -> Iterator[list[Any]]:
        number = self.case.identities.space.ring.number
        for denominator in _DENOMINATORS:
            tops = self.numpy.rint(rough * denominator)
            values = self._monomials(tops / denominator) @ self.weights.T
            values[abs(values) < 1e-15] = 0
            fit = self._fit(values, _CLOSE) & self.numpy.isfinite(tops).all(axis=1)
            # A zero that nothing calls for makes a counterexample look like a trick.
            clear = fit & ((values > 0) | self.equal).all(axis=1)
            for row in tops[clear if denominator in _SMALL_DENOMINATORS else fit][:3]:
                yield [number(int(top), denominator) for top in row]

    def _completed(self, point: list[Any]) -> list[Any] | None:
        """With exact values for the generators that the case has solved for."""
        for _, generator, slope, rest in reversed(self.case.solved):
            divisor = slope(*point)
            if not divisor:
                return None
            point[generator] = -rest(*point) / divisor
        return point

    def _meets(self, point: list[Any], conditions: Sequence[Condition]) -> bool:
        polynomials, known = self.case.identities.polynomials, {}
        for number in {number for condition in conditions for number in members(condition)}:
            self.budget.spend(40 + 5 * len(polynomials[number]))
            value = polynomials[number](*point)
            known[number] = Signs({sign_of(value)})
        return all(may_hold(condition, known) for condition in conditions)
