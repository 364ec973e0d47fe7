"""Exact points of small fractions in one case, found by rounding points of floats."""

from collections.abc import Iterator, Sequence
from typing import Any

from indep.kernel.signs.conditions import ANY, NONZERO, Condition, Signs, may_hold, members
from indep.search.signs.cases import Case

_DENOMINATORS = (
    2,
    3,
    4,
    5,
    6,
    8,
    10,
    12,
    16,
    20,
    30,
    50,
    100,
    200,
    1000,
    10**4,
    10**5,
    10**6,
    10**8,
)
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
        place = {m: n for n, m in enumerate(dict.fromkeys(m for own in each for m in own))}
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
            if (fit := self._fit(values, _CLOSE)).any() and margin < 0.05:
                return points[fit]
            self.budget.spend(600 + starts * self.weights.size * self.count // 400)
            slopes = (monomials[:, None, :] * self.weights) @ self.powers / points[:, None, :]
            lengths = numpy.linalg.norm(slopes, axis=2) + 1e-30
            misses = numpy.where(self.equal, 0, margin) - values / lengths
            active = self.equal | (misses > 0)
            slopes *= (active / lengths)[:, :, None]
            turned = slopes.transpose(0, 2, 1)
            normal = turned @ slopes + (margin / 4 + 1e-6) * numpy.eye(self.count)
            moves = numpy.linalg.solve(normal, turned @ (misses * active)[:, :, None])[:, :, 0]
            points = points + moves.clip(
                -0.3 - abs(points) * (abs(points) > 1), 0.3 + abs(points) * (abs(points) > 1)
            )
        return points[self._fit(self._monomials(points) @ self.weights.T, 1e-9)]

    def find(self, conditions: Sequence[Condition], thorough: bool) -> list[Any] | None:
        with self.numpy.errstate(all="ignore"):
            try:
                found = self._descend(*((32, 90, 1) if thorough else (8, 24, 0)))
            except self.numpy.linalg.LinAlgError:
                return None
            self.seen = bool(len(found))
            tries = zip(range(_MOST_EXACT_TRIES), self._rounded(found), strict=False)
            exact = (self._completed(point) for _, point in tries)
            return next((p for p in exact if p and self._meets(p, conditions)), None)

    def _rounded(self, found: Any) -> Iterator[list[Any]]:
        number = self.case.identities.space.ring.number
        for denominator in _DENOMINATORS if len(found) else ():
            tops = self.numpy.rint(found * denominator)
            values = self._monomials(tops / denominator) @ self.weights.T
            values[abs(values) < 1e-15] = 0
            fit = self._fit(values, _CLOSE) & self.numpy.isfinite(tops).all(axis=1)
            # A zero that nothing calls for makes a counterexample look like a trick.
            clear = fit & ((values > 0) | self.equal).all(axis=1)
            for row in tops[clear if denominator < 100 else fit][:3]:
                yield [number(int(top), denominator) for top in row]

    def _completed(self, point: list[Any]) -> list[Any] | None:
        for _, generator, slope, rest in reversed(self.case.solved):
            if not (divisor := slope(*point)):
                return None
            point[generator] = -rest(*point) / divisor
        return point

    def _meets(self, point: list[Any], conditions: Sequence[Condition]) -> bool:
        polynomials, known = self.case.identities.polynomials, {}
        for number in {number for own in conditions for number in members(own)}:
            self.budget.spend(40 + 5 * len(polynomials[number]))
            value = polynomials[number](*point)
            known[number] = Signs({(value > 0) - (value < 0)})
        return all(may_hold(own, known) for own in conditions)
