"""Counterexamples with uneven weights, fitted in floats and then made exact.

A fit to the premises is thinned to few outcomes, and their weights are pinned one by one to simple
ratios. The weights that cannot be pinned follow from the others, and are often rational too.
"""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from fractions import Fraction
from itertools import compress, product
from math import lcm
from random import Random
from typing import Any

from indep.search.core.quota import StepQuota
from indep.search.independence.triples import Triple, places
from indep.search.independence.weights import WeightTable

MAX_FITTED = 7  # variables
_MOST_OUTCOMES = 200
_MOST_TO_PIN = 24
_PINNINGS = 5
_NEGLIGIBLE = 3e-5
_PATIENCE = 8  # steps in which a fit must gain a twentieth
Cell = tuple[int, ...]


class _Fit:
    """Levenberg-Marquardt steps on the square roots of some outcomes' weights.

    A statement's errors are sqrt P(x,y,z) - sqrt P(x,z) P(y|z). The last statement is the goal,
    whose errors must have a length of at least `margin`.
    """

    def __init__(
        self, cells: Sequence[Cell], statements: Sequence[Triple], margin: float, quota: StepQuota
    ) -> None:
        import numpy

        self.cells, self.statements, self.margin, self.quota = cells, statements, margin, quota
        self.numpy, grid = numpy, numpy.array(cells)
        quota.spend(len(statements) * (100 + 3 * len(cells)))
        strides, blocks = (grid.max() + 1) ** numpy.arange(grid.shape[1]), []
        for x, y, z in statements:
            xz, yz, given = (grid[:, places(s)] @ strides[places(s)] for s in (x | z, y | z, z))
            a, b = (numpy.unique(keys, return_index=True)[1] for keys in (xz, yz))
            i, j = numpy.nonzero(given[a, None] == given[b])
            left, right = xz[a[i], None] == xz, yz[b[j], None] == yz
            blocks.append([left & right, left, right, given[a[i], None] == given])
        self.sums = numpy.concatenate(blocks, axis=1).astype(float)
        self.goal_rows = len(blocks[-1][0])

    def trimmed(self, roots: Any) -> tuple["_Fit", Any]:
        """Itself and the point, without the outcomes that have next to no weight there."""
        kept = roots > _NEGLIGIBLE
        cells = list(compress(self.cells, kept))
        return _Fit(cells, self.statements, self.margin, self.quota), roots[kept]

    def _errors(self, roots: Any, slopes: bool) -> Any:
        """The errors to bring to zero, or their derivatives."""
        numpy, split = self.numpy, -self.goal_rows
        self.quota.spend(40 + self.sums.size // (300 if slopes else 3000))
        xyz, xz, yz, z = self.sums @ roots**2 + 1e-40
        found, wanted = xyz**0.5, (xz * yz / z) ** 0.5
        misses, total = found - wanted, numpy.linalg.norm(roots)
        dependence = numpy.linalg.norm(misses[split:]) + 1e-30
        lack = min(0, dependence - self.margin * total)
        if not slopes:
            return numpy.append(misses[:split], [lack, total - 1])
        rates = numpy.array([1 / found, -wanted / xz, -wanted / yz, wanted / z])
        rows = numpy.einsum("kr,krn->rn", rates, self.sums) * roots
        towards = misses[split:] @ rows[split:] / dependence - self.margin * roots / total
        return numpy.vstack([rows[:split], towards * (lack < 0), roots / total])

    def solved(self, roots: Any, close: float, steps: int = 40, moves: Any = None) -> Any:
        """A point nearby whose errors are within `close`, or None. It moves only along `moves`."""
        numpy = self.numpy
        errors, damping, lengths = self._errors(roots, False), 0.01, []
        for step in range(steps):
            lengths.append(length := numpy.linalg.norm(errors))
            if length < close:
                return abs(roots)
            if step >= _PATIENCE and length > 0.95 * lengths[-_PATIENCE]:
                return None
            slopes = self._errors(roots, True)
            slopes = slopes if moves is None else slopes @ moves
            normal, descent = slopes.T @ slopes, slopes.T @ errors
            for _ in range(8):
                self.quota.spend(len(normal) ** 2 // 100)
                damped = normal + (damping * length + 1e-13) * numpy.eye(len(normal))
                move = numpy.linalg.solve(damped, descent)
                tried = roots - (move if moves is None else moves @ move)
                if numpy.linalg.norm(own := self._errors(tried, False)) < length:
                    roots, errors, damping = tried, own, damping / 3
                    break
                damping *= 6
            else:
                return None
        return None


def _thinned(fit: _Fit, roots: Any) -> tuple[_Fit, Any]:
    """The lightest outcomes are dropped while a fit remains: many at once, and then one by one."""
    needed: set[Cell] = set()
    share = len(roots) // 6
    fit, roots = fit.trimmed(roots)
    while spare := [n for n in roots.argsort() if fit.cells[n] not in needed]:
        tried = roots.copy()
        tried[spare[: max(share, 1)]] = 0
        if (tried := fit.solved(tried, 1e-11)) is not None:
            fit, roots = fit.trimmed(tried)
            share = min(share, len(roots) // 6)
        elif share > 1:
            share //= 3
        elif len(needed) < _MOST_TO_PIN:
            needed.add(fit.cells[spare[0]])
        else:
            break
    return fit, roots


def _simple_near(ratio: float) -> list[Fraction]:
    power = 1 if ratio > 1 else -1
    near = (Fraction(ratio**power).limit_denominator(most) ** power for most in (1, 2, 6))
    return list(dict.fromkeys([Fraction(1), *near]))


def _pinned(fit: _Fit, roots: Any, random: Random) -> list[Fraction]:
    """Each weight as a multiple of one of them."""
    numpy = fit.numpy
    base, *others = random.sample(range(len(roots)), len(roots))
    pins = numpy.eye(len(roots))[base]  # the pinned roots keep these proportions
    for place in others:
        for ratio in _simple_near(float(roots[place] / roots[base]) ** 2):
            more = pins.copy()
            more[place] = float(ratio) ** 0.5
            moves = numpy.column_stack([more, numpy.eye(len(roots))[:, more == 0]])
            start = numpy.where(more, more * roots[base], roots)
            found = fit.solved(start, 1e-13, 30, moves)
            if found is not None and found.min() > _NEGLIGIBLE:
                pins, roots = more, found
                break
    return [Fraction(float(root / roots[base]) ** 2).limit_denominator(10_000) for root in roots]


def _exact_tables(fit: _Fit, roots: Any, random: Random) -> list[WeightTable]:
    """Guesses, those with the smallest weights first."""
    fit.margin *= 0.7  # room to move
    fit, roots = _thinned(fit, roots)
    fit.margin /= 2
    tables = []
    for _ in range(_PINNINGS if len(roots) <= _MOST_TO_PIN else 0):
        weights = _pinned(fit, roots, random)
        scale = lcm(*(weight.denominator for weight in weights))
        rows = [(cell, int(w * scale)) for cell, w in zip(fit.cells, weights, strict=True) if w]
        tables.append(WeightTable.of([1 << place for place in range(len(fit.cells[0]))], rows))
    return sorted(tables, key=lambda table: sum(table.rows.values()))


def _one_thread() -> AbstractContextManager[object]:
    """On a busy machine, BLAS's threads make such small products ten times as slow."""
    if sys.platform == "emscripten":  # a browser has no threads, and the page lacks the library
        return nullcontext()
    from threadpoolctl import threadpool_limits

    limited: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limited


def fitted_table(
    premises: Sequence[Triple], goal: Triple, size: int, quota: StepQuota
) -> WeightTable:
    """It tries new starts until the effort runs out."""
    import numpy

    random = Random(0)
    choices = [2] * size + [3, 3] if size > 5 else [2, 2, 3, 3, 4]
    with _one_thread(), numpy.errstate(all="ignore"):
        while True:
            cells = list(product(*(range(random.choice(choices)) for _ in range(size))))
            cells = random.sample(cells, min(len(cells), _MOST_OUTCOMES))
            fit = _Fit(cells, [*premises, goal], random.choice((0.03, 0.05, 0.08)), quota)
            start = numpy.array([random.random() for _ in cells]) ** random.choice((0.2, 1, 3))
            with suppress(numpy.linalg.LinAlgError):
                roots = fit.solved(start / numpy.linalg.norm(start), 1e-7, 120)
                for table in () if roots is None else _exact_tables(fit, roots, random):
                    if table.refutes(premises, [goal], quota):
                        return table
