"""The complete adjustment criterion (Shpitser, VanderWeele and Robins, 2010).

A set is valid exactly if it has nothing forbidden, and separates X from Y once the first edge of
each proper causal path is removed (van der Zander, Liśkiewicz and Textor, 2019).
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from indep.graphs.paths import Path, describe
from indep.graphs.separation import Separation, separation_of
from indep.graphs.separators import minimal_separators
from indep.kernel.causal.interventions import sets_of
from indep.kernel.core.language import (
    Claim,
    Equation,
    Intervention,
    Probability,
    Product,
    Slot,
    Sum,
    event_of,
)
from indep.kernel.core.model import Factor, Model, ancestors


class OpenPath(NamedTuple):
    """A path that is not causal and stays open, and the variables that open its colliders."""

    path: Path
    below: tuple[str, ...]


class Adjustment:
    """The criterion for the effect of x on y."""

    def __init__(
        self,
        graph: Separation,
        x: Collection[str],
        y: Collection[str],
        barred: Collection[str] = (),
    ) -> None:
        """No set may have a variable that is `barred`."""
        self.graph, self.x, self.y = graph, graph.in_order(x), graph.in_order(y)
        exposures = set(x)
        children = {
            name: [child for child in below if child not in exposures]
            for name, below in graph.children.items()
        }
        above = ancestors({**graph.parents, **dict.fromkeys(x, ())}, y)
        self.causal = (ancestors(children, x).keys() & above) - exposures
        self.forbidden = ancestors(children, self.causal).keys() - set(y)
        tables = tuple(
            Factor((*(p for p in parents if name not in self.causal or p not in exposures), name))
            for name, parents in graph.parents.items()
        )
        unusable = graph.model.hidden | self.forbidden | set(barred).difference(x, y)
        self.back_doors = Separation(Model("bayes", graph.model.states, tables, unusable))

    def minimal(self) -> Iterator[frozenset[str]]:
        return minimal_separators(self.back_doors, self.x, self.y)

    def every(self) -> Iterator[frozenset[str]]:
        """Variable by variable, in or out. A branch is entered only if it holds a valid set."""
        graph, ends = self.back_doors, {*self.x, *self.y}
        pool = [name for name in graph.model.observed if name not in ends]
        pending: list[tuple[tuple[str, ...], int]] = [((), 0)]
        while pending:
            chosen, decided = pending.pop()
            # If any set between these bounds separates, then the largest among the ancestors does.
            above = ancestors(graph.parents, [*ends, *chosen])
            largest = [*chosen, *(name for name in pool[decided:] if name in above)]
            if not graph.separated(self.x, self.y, largest):
                continue
            if decided == len(pool):
                yield frozenset(chosen)
            else:
                pending += [((*chosen, pool[decided]), decided + 1), (chosen, decided + 1)]

    def open_path(self, adjusted: Collection[str]) -> OpenPath | None:
        active = self.back_doors.active_path(self.x, self.y, adjusted)
        if active is None:
            return None
        below = tuple(name for route in active.routes for name in route)
        return OpenPath(describe(self.graph, active.nodes, adjusted), below)


class Attempt(NamedTuple):
    """A claim that an effect is found by adjusting for some variables."""

    criterion: Adjustment
    adjusted: tuple[str, ...]

    def culprits(self) -> list[str]:
        """Enough variables for a counterexample: an open path, or the causal ones and below."""
        criterion = self.criterion
        if open_path := criterion.open_path(self.adjusted):
            return list(dict.fromkeys([*open_path.path.nodes, *open_path.below]))
        above = ancestors(criterion.graph.parents, [*criterion.y, *self.adjusted])
        return [*criterion.x, *criterion.y, *(n for n in above if n in criterion.forbidden)]


def attempted_adjustment(model: Model, claim: Claim) -> Attempt | None:
    """If the claim is P(Y | do(X)) = sum_Z P(Y | X, Z) P(Z), in any order and with any Z."""
    if not isinstance(claim, Equation):
        return None
    for query, formula in ((claim.left, claim.right), (claim.right, claim.left)):
        if not isinstance(query, Intervention) or query.given:
            continue
        bound: list[Slot] = []
        while isinstance(formula, Sum):
            bound, formula = [*bound, *formula.names], formula.body
        factors = (
            formula.factors if isinstance(formula, Product) and not formula.divisors else (formula,)
        )
        written = [
            (set(factor.events), set(factor.given))
            for factor in factors
            if isinstance(factor, Probability)
        ]
        z = set(map(event_of, bound))
        wanted = [(set(query.events), z.union(query.do))]
        if z:
            wanted.append((z, set()))
        (y, x, _), adjusted = sets_of(query), tuple(event_of(slot)[0] for slot in bound)
        distinct = len({*x, *y, *adjusted}) == len(x + y + adjusted)
        if distinct and len(written) == len(factors) and wanted in (written, written[::-1]):
            return Attempt(Adjustment(separation_of(model), x, y), adjusted)
    return None
