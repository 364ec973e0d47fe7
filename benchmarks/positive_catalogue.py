"""Regenerate indep/search/independence/positive.json, the positive distributions on four variables.

    python benchmarks/positive_catalogue.py

Three searches fill it: random networks and fields, products of sparse contrasts, and Newton's
method on what is still open. Floats only propose; each table is measured exactly. The seeds are
fixed, but the last search may find other tables with another linear-algebra library.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from math import lcm, prod
from pathlib import Path

import numpy as np

from indep.kernel.core.budget import Budget
from indep.kernel.core.question import Question, Setting
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.core.scheduler import PROVES, Job, Plan
from indep.search.independence import catalogue
from indep.search.independence.elementary import ElementaryClosure
from indep.search.independence.four_variables import RELABELLINGS, STATEMENTS, pattern, relabel
from indep.search.independence.generic import generic_tables
from indep.search.independence.shannon import sets_of
from indep.search.independence.triples import Variables, bits, places, support
from indep.search.independence.weights import WeightTable, shrink
from indep.search.registry import SEARCHES

BUDGET = Budget()
ALL = (1 << len(STATEMENTS)) - 1
CONTRASTS = {
    2: [[1, -1]],
    3: [[1, 0, -1], [1, -2, 1], [1, -1, 0], [0, 1, -1]],
    4: [[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]],
}


def statements(true: int) -> list:
    return [STATEMENTS[place] for place in places(true)]


@cache
def orbit(true: int) -> frozenset[int]:
    return frozenset(pattern(relabel(s, order) for s in statements(true)) for order in RELABELLINGS)


def graphoid_types() -> list[int]:
    """One of each graphoid, up to relabelling."""
    seen, types = {0}, [0]
    for true in types:
        for more in bits(ALL ^ true):
            closed = ElementaryClosure(statements(true | more), True, StepQuota(BUDGET, 100))
            if (structure := pattern(closed.origin)) not in seen:
                seen |= orbit(structure)
                types.append(structure)
    return types


def is_provable(true: int, claim: int) -> bool:
    letters = Variables([], "ABCD")
    claim, *premises = map(letters.decode, (*statements(claim), *statements(true)))
    question = Question(claim, tuple(premises), Setting("positive"))
    return Job(question, Budget(), Plan(SEARCHES, PROVES)).solve().status == "proved"


def size(table: WeightTable) -> tuple[int, int]:
    return len(table.rows), sum(table.rows.values())


class Shelf:
    """The smallest table seen for each set of statements."""

    def __init__(self) -> None:
        self.tables: dict[int, WeightTable] = {}
        self.patterns: set[int] = set()

    def unrefuted(self, true: int) -> int:
        left = ALL
        for other in self.patterns:
            left &= other if other & true == true else ALL
        return left & ~true

    def is_better(self, true: int, measure: tuple[int, int]) -> bool:
        known = self.tables.get(min(orbit(true)))
        return known is None or measure < size(known)

    def add(self, table: WeightTable) -> None:
        true = pattern(filter(table.holds, STATEMENTS))
        if table.is_positive and self.is_better(true, size(table)):
            table = shrink(table, statements(true), statements(ALL ^ true), True, BUDGET)
            self.tables[min(orbit(true))] = table
            self.patterns |= orbit(true)


def table_of(weights: np.ndarray) -> WeightTable:
    cells = product(*map(range, weights.shape))
    return WeightTable.of(catalogue.LETTERS, zip(cells, weights.ravel().tolist(), strict=True))


def add_contrasts(shelf: Shelf, random: np.random.Generator) -> None:
    """One batch of products of factors, each a constant plus a few products of contrasts."""
    shape = random.choice([2, 2, 2, 2, 3, 4], 4).tolist() if random.random() < 0.6 else [2] * 4
    batch, factors = 200_000 // prod(shape), int(random.integers(1, 6))
    terms = int(random.integers(1, 8 // factors + 1))
    level = int(random.choice([2, 3, 4] if terms == 1 else [3, 4, 6, 8, 9]))

    def term() -> np.ndarray:
        value = random.choice([1, -1, 1, -1, 2, -2][: 4 if level == 2 else 6], batch)
        for axis, states in enumerate(shape):
            vectors = np.array([[1] * states] * len(CONTRASTS[states]) + CONTRASTS[states]).T
            along = [states if other == axis else 1 for other in range(4)]
            value = value * vectors[:, random.integers(len(vectors.T), size=batch)].reshape(
                *along, -1
            )
        return value

    weights = prod(level + sum(term() for _ in range(terms)) for _ in range(factors))
    weights = weights[..., weights.min(axis=(0, 1, 2, 3)) > 0]
    weights //= np.gcd.reduce(weights.reshape(prod(shape), -1))
    margin = [weights.sum(axis=tuple(places(15 ^ names)), keepdims=True) for names in range(16)]
    trues = sum(
        (margin[a | b | k] * margin[k] == margin[a | k] * margin[b | k]).all(axis=(0, 1, 2, 3)) << n
        for n, (a, b, k) in enumerate(STATEMENTS)
    )
    totals = margin[0].ravel()
    order = np.argsort(totals, kind="stable")
    for best in order[np.unique(trues[order], return_index=True)[1]]:
        if shelf.is_better(int(trues[best]), (prod(shape), int(totals[best]))):
            shelf.add(table_of(weights[..., best]))


@cache
def events(shape: tuple[int, ...]) -> list[np.ndarray]:
    """For each set of variables, which cells agree with which on it."""
    cells = np.array(list(product(*map(range, shape))))
    return [(cells[:, None, places(s)] == cells[None, :, places(s)]).all(axis=2) for s in range(16)]


class Equations:
    """Each says that a product of two probabilities is a given multiple of another such."""

    def __init__(self, shape: tuple[int, ...], true: int) -> None:
        self.events = events(shape)
        self.rows: list[tuple[list[np.ndarray], float]] = []
        for statement in statements(true):
            for cell in np.unique(self.events[support(statement)].argmax(axis=1)):
                self.push([names for names, _ in sets_of(statement)], cell, 1)

    def push(self, sets: list[int], cell: int, ratio: float) -> None:
        self.rows.append(([self.events[names][cell] for names in sets], np.log(ratio)))

    def solve(self, logs: np.ndarray) -> np.ndarray | None:
        """Damped Newton steps on the logarithms of the weights."""
        masks = np.array([row[0] for row in self.rows], dtype=float)
        targets, signs = np.array([row[1] for row in self.rows]), np.array([1, 1, -1, -1])
        for _ in range(50):
            parts = masks * np.exp(logs)
            sums = parts.sum(axis=2)
            errors = np.log(sums) @ signs - targets
            slopes = np.einsum("rkc,rk->rc", parts, signs / sums)
            if (error := np.linalg.norm(errors)) < 1e-14:
                self.slopes = slopes
                return logs
            damped = slopes.T @ slopes + (0.01 * error + 1e-13) * np.eye(len(logs))
            logs = logs - np.linalg.solve(damped, slopes.T @ errors)
            if np.ptp(logs) > 10:
                break
        return None


def in_floats(
    true: int, claim: int, shape: tuple[int, ...], random: np.random.Generator
) -> tuple[Equations, np.ndarray] | None:
    """The premises' equations, and a solution of them at which the claim clearly fails."""
    equations = Equations(shape, true)
    sets = [names for names, _ in sets_of(*statements(claim))]
    equations.push(sets, 0, random.choice([1.1, 1.3]))
    logs = equations.solve(random.normal(size=prod(shape)) * 0.7)
    equations.rows.pop()
    return None if logs is None or equations.solve(logs) is None else (equations, logs)


def newton_tables(
    true: int, claim: int, shape: tuple[int, ...], random: np.random.Generator
) -> Iterator[WeightTable]:
    """Solve in floats, then round conditional probabilities until one solution is left."""
    if (solved := in_floats(true, claim, shape, random)) is None:
        return
    equations, logs = solved
    order = random.permutation(catalogue.LETTERS).tolist()
    for number, variable in enumerate(order):
        given = sum(order[:number])
        for cell in random.permutation(np.unique(events(shape)[given | variable].argmax(axis=1))):
            weights = np.exp(logs)
            above, below = (
                weights * events(shape)[names][cell] for names in (given | variable, given)
            )
            slope = above / above.sum() - below / below.sum()
            rank = np.linalg.matrix_rank(equations.slopes, 1e-6)
            if np.linalg.matrix_rank(np.vstack([equations.slopes, slope]), 1e-6) == rank:
                continue
            for most in (3, 5, 8, 12, 24, 60):
                if 0 < (ratio := Fraction(above.sum() / below.sum()).limit_denominator(most)) < 1:
                    equations.push([given | variable, 0, given, 0], cell, float(ratio))
                    if (moved := equations.solve(logs)) is not None:
                        logs = moved
                        break
                    equations.rows.pop()
    weights = np.exp(logs).reshape(shape)
    exact = np.full(shape, Fraction(1))
    for number, variable in enumerate(order):
        later = tuple(places(sum(order[number + 1 :])))
        margin = weights.sum(axis=later, keepdims=True)
        conditional = margin / margin.sum(axis=variable.bit_length() - 1, keepdims=True)
        exact = exact * np.vectorize(lambda p: Fraction(p).limit_denominator(10**6))(conditional)
    scale = lcm(*(value.denominator for value in exact.ravel()))
    table = table_of(np.vectorize(int, otypes=[object])(exact * scale))
    if all(map(table.holds, statements(true))):
        yield table


def add_newton(shelf: Shelf, true: int, shapes: list, random: np.random.Generator) -> None:
    for turn, shape in enumerate(shapes):
        if left := list(bits(shelf.unrefuted(true))):
            for table in newton_tables(true, left[turn % len(left)], shape, random):
                shelf.add(table)


def main() -> None:
    shelf, random = Shelf(), np.random.default_rng(0)
    types = graphoid_types()
    for true in types:
        with suppress(QuotaError):
            for table in generic_tables(statements(true), 15, StepQuota(BUDGET, 20_000)):
                shelf.add(table)
    for _ in range(1500):
        add_contrasts(shelf, random)
    for true in sorted(types, key=lambda true: -true.bit_count()):
        if any(is_provable(true, claim) for claim in bits(shelf.unrefuted(true))):
            continue
        small = [tuple(random.choice([2, 2, 2, 3], 4).tolist()) for _ in range(300)]
        add_newton(shelf, true, small, random)
        if claim := next(bits(shelf.unrefuted(true)), 0):
            larger = sorted(set(permutations((2, 2, 3, 4)))) * 20
            promising = [shape for shape in larger if in_floats(true, claim, shape, random)]
            add_newton(shelf, true, (promising * 1000)[:1000], random)
        if left := shelf.unrefuted(true):
            print(f"open: {statements(true)} and {statements(left)}", flush=True)
    kept, lines = Shelf(), []
    for true, table in sorted(shelf.tables.items(), key=lambda item: size(item[1])):
        if kept.unrefuted(true):
            kept.patterns |= orbit(true)
            cells, weights = zip(*sorted(table.spread(catalogue.LETTERS)), strict=True)
            lines.append(json.dumps([[state + 1 for state in cells[-1]], weights]))
    target = Path(catalogue.__file__).with_name("positive.json")
    target.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
    print(f"{len(lines)} tables")


if __name__ == "__main__":
    main()
