"""Values of the user's symbols that are solved for, so that an independence holds."""

from collections.abc import Iterator
from fractions import Fraction

from indep.kernel.core.language import Independence
from indep.kernel.core.model import Model
from indep.kernel.polynomials.rational import RationalFunction
from indep.models.foreign_numbers import as_fraction
from indep.models.values import factors_of
from indep.search.instances.parameters import Parameters, Point, with_solved
from indep.search.polynomials.expansion import differences


def roots(parameters: Parameters, claim: Independence) -> Iterator[Point]:
    """Points at which, with uniform free tables, the claim's differences vanish one by one."""
    point = parameters.next_point(inside=False)
    if point is None:
        return
    for _, difference in list(differences(parameters.model, claim, parameters.budget)):
        if not isinstance(difference, RationalFunction):
            return
        solutions = [
            with_solved(parameters.model, point | {name: root}, parameters.budget)
            for name, root in _solve(parameters.model, difference, point)
        ]
        yield from solutions
        point = parameters.rng.choice(solutions) if solutions else point


def _solve(
    model: Model, difference: RationalFunction, point: Point
) -> Iterator[tuple[str, Fraction]]:
    """Each rational root in one symbol, with the other symbols at the point."""
    import flint

    values = [
        point[label]
        if isinstance(label, str)
        else Fraction(1, len(model.states[label[0].scope[-1]] or ()))
        for label in difference.ring.labels
    ]
    exact = {index: flint.fmpq(v.numerator, v.denominator) for index, v in enumerate(values)}
    for index, label in enumerate(difference.ring.labels):
        if isinstance(label, str):
            difference.ring.pay(len(difference.top) * len(values))
            line = difference.top.subs({i: v for i, v in exact.items() if i != index})
            for part, _ in factors_of(line)[1]:
                if part.total_degree() == 1:
                    slope, offset = [*part.coeffs(), flint.fmpq(0)][:2]
                    root = -offset / slope
                    yield label, as_fraction(root)
