"""The linear models on a graph, as polynomials in the weights of its edges."""

from collections.abc import Iterable, Sequence
from functools import cache
from graphlib import TopologicalSorter
from itertools import product
from typing import Any, NamedTuple

from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Independence
from indep.kernel.core.model import Model, ancestors
from indep.kernel.graphs.separation import component, edges
from indep.text.graph_text import Graph, graph_of
from indep.text.names import quote

MAX_TERMS = 200_000  # in all that is handed to sympy
MAX_SYMBOLS = 2_000


class _Parameter(NamedTuple):
    """The symbol for one variable or one edge, which is written as v(A) or w(A->B)."""

    ends: tuple[str, ...]
    arrow: str
    letter: str


def _parameters(model: Model, graph: Graph) -> list[_Parameter]:
    """Those of the variables come first."""
    if model.directed:
        return [
            *(_Parameter((name,), "", "v") for name in graph.nodes),
            *(_Parameter(edge, "->", "w") for edge in graph.arrows),
            *(_Parameter(tuple(sorted(edge)), "<->", "c") for edge in graph.bidirected),
        ]
    lines = sorted(tuple(sorted(edge)) for edge in edges(model))
    return [
        *(_Parameter((name,), "", "k") for name in graph.nodes),
        *(_Parameter(line, "--", "k") for line in lines),
    ]


class _Matrix:
    """On some variables: a directed graph's covariance, or an undirected one's inverse of it."""

    def __init__(self, model: Model, kept: Iterable[str], budget: Budget) -> None:
        import flint
        import sympy

        graph, within = graph_of(model), set(kept)
        self.names = [name for name in graph.nodes if name in within]
        self.budget, self.terms = budget, 0
        named = set(self.names)
        listed = [symbol for symbol in _parameters(model, graph) if named.issuperset(symbol.ends)]
        if len(listed) > MAX_SYMBOLS:
            raise LimitError(f"the limit of {MAX_SYMBOLS:,} symbols in a linear model")
        self.symbols = [
            sympy.Symbol(
                f"{letter}({arrow.join(map(quote, ends))})",
                **{"real" if arrow else "positive": True},
            )
            for ends, arrow, letter in listed
        ]
        ring = flint.fmpz_mpoly_ctx.get(("x", len(listed)), "lex")
        self.zero, self.one = ring.constant(0), ring.constant(1)
        self.entries: dict[str, dict[str, Any]] = {name: {} for name in self.names}
        weights: dict[str, dict[str, Any]] = {name: {} for name in self.names}
        for (ends, arrow, _), symbol in zip(listed, ring.gens(), strict=True):
            if arrow == "->":
                weights[ends[1]][ends[0]] = symbol
            else:
                self.entries[ends[0]][ends[-1]] = self.entries[ends[-1]][ends[0]] = symbol
        if model.directed:
            self._add_treks(weights)

    def _times(self, first: Any, second: Any) -> Any:
        self.budget.spend(1 + len(first) * len(second) * (1 + len(self.symbols) // 16))
        return first * second

    def _add_treks(self, weights: dict[str, dict[str, Any]]) -> None:
        """Turn each error in turn into its variable, by adding its parents' rows and columns."""
        entries = self.entries
        for name in TopologicalSorter(weights).static_order():
            row = dict(entries[name])
            for parent, weight in weights[name].items():
                for other, value in entries[parent].items():
                    row[other] = row.get(other, self.zero) + self._times(weight, value)
            for parent, weight in weights[name].items():
                row[name] += self._times(weight, row.get(parent, self.zero))
            entries[name] = row
            for other, value in row.items():
                entries[other][name] = value

    def minor(self, rows: Sequence[str], columns: Sequence[str]) -> Any:
        """By Bareiss's elimination, in which each division is exact."""
        block = [[self.entries[a].get(b, self.zero) for b in columns] for a in rows]
        last, sign = self.one, 1
        while block:
            usable = [number for number, row in enumerate(block) if row[0] != 0]
            if not usable:
                return self.zero
            first = min(usable, key=lambda number: len(block[number][0]))
            pivot, *top = block.pop(first)
            block = [
                [
                    (self._times(pivot, entry) - self._times(lead, above)) / last
                    for entry, above in zip(rest, top, strict=True)
                ]
                for lead, *rest in block
            ]
            last, sign = pivot, sign * (-1) ** first
        return sign * last

    def to_sympy(self, polynomial: Any) -> Any:
        import sympy

        self.terms += len(polynomial)
        self.budget.spend(len(polynomial) * len(self.symbols))
        if self.terms > MAX_TERMS:
            raise LimitError(f"the limit of {MAX_TERMS:,} terms in a linear model's polynomials")
        return sympy.Add(
            *(
                sympy.Mul(
                    int(times),
                    *(s ** int(n) for s, n in zip(self.symbols, powers, strict=True) if n),
                )
                for powers, times in polynomial.terms()
            )
        )


def symbolic_covariance(model: Model, order: Sequence[str], budget: Budget) -> Any:
    from indep.models.named_matrix import NamedMatrix

    check_size(len(order) ** 2)
    matrix = _Matrix(model, order, budget)
    scale = 1 if model.directed else matrix.to_sympy(matrix.minor(order, order))

    @cache
    def entry(i: int, j: int) -> Any:
        if model.directed:
            return matrix.to_sympy(matrix.entries[order[i]].get(order[j], matrix.zero))
        rows, columns = ([*order[:n], *order[n + 1 :]] for n in (i, j))
        return matrix.to_sympy((-1) ** (i + j) * matrix.minor(rows, columns)) / scale

    places = range(len(order))
    return NamedMatrix.of(order, [[entry(min(i, j), max(i, j)) for j in places] for i in places])


def vanishing_minors(model: Model, claim: Independence, budget: Budget) -> list[Any]:
    """The claim holds where all these vanish. Factors that plainly cannot are left out."""
    import sympy

    if model.directed:
        kept: Iterable[str] = ancestors(model.parents, claim.x + claim.y + claim.z)
    else:
        kept = component(model, claim.x, claim.z, model.states)
    matrix = _Matrix(model, kept, budget)
    conditions = []
    for a, b in product(claim.x, claim.y):
        if a not in matrix.entries or b not in matrix.entries:
            continue
        rest = claim.z if model.directed else [name for name in matrix.names if name not in (a, b)]
        minor = matrix.minor([a, *rest], [b, *rest])
        if minor == 0:
            continue
        budget.spend(20 * len(minor) * len(matrix.symbols))
        factors = [
            matrix.to_sympy(factor)
            for factor, _ in minor.factor()[1]
            if not _is_principal(model, matrix, factor)
        ]
        conditions.append(sympy.Mul(*(factor for factor in factors if not factor.is_positive)))
    return list(dict.fromkeys(conditions))


def _is_principal(model: Model, matrix: _Matrix, factor: Any) -> bool:
    """Whether it is a principal minor of an undirected graph's matrix, and so positive."""
    named = [name for name, power in zip(matrix.names, factor.degrees(), strict=False) if power]
    return not model.directed and matrix.minor(named, named) in (factor, -factor)
