"""Backtracking search for a counterexample whose variables all live on one small space."""

from collections.abc import Sequence

from indep.search.core.quota import StepQuota
from indep.search.independence.spaces import Space
from indep.search.independence.triples import Triple, readings, support, union
from indep.search.independence.weights import WeightTable

MAX_DEPTH = 200


class _Joins(dict[int, int]):
    """The joint variable of each set, computed when first asked for."""

    def __init__(self, values: dict[int, int], constant: int) -> None:
        super().__init__(values)
        self[0] = constant

    def __missing__(self, names: int) -> int:
        lowest = names & -names
        self[names] = joint = self[names ^ lowest] & self[lowest]
        return joint


class Assignment:
    """A variable stays constant until a goal names it or a broken premise is given it.

    Nothing else can mend a premise, since a dependence survives when its sides grow.
    """

    def __init__(
        self, premises: Sequence[Triple], implied: Sequence[Triple], goals: Sequence[Triple]
    ) -> None:
        self.premises, self.implied, self.goals = premises, implied, goals
        self.wanted = union(map(support, goals))
        self._plans: dict[int, list[tuple[int, int, int, int]]] = {}
        self._tests: dict[tuple[int, int], list[tuple[int, int, int, bool]]] = {}

    def search(self, space: Space, quota: StepQuota) -> WeightTable | None:
        """None if the space has no counterexample."""
        values = self._extend({}, space, quota)
        return None if values is None else space.table(values)

    def _extend(
        self, values: dict[int, int], space: Space, quota: StepQuota
    ) -> dict[int, int] | None:
        assigned = sum(values)
        joins = _Joins(values, space.constant)
        variable = self._next(assigned, joins, space)
        if not variable:
            return values
        if len(values) > MAX_DEPTH:
            return None
        stock = space.stock(joins[assigned])
        work = 40 + 3 * len(self.premises)
        for goal in self.goals:
            if support(goal) & ~assigned == variable:
                xz, yz, z, given = _test(goal, assigned, variable)
                idle = set(space.sift(stock, joins[xz], joins[yz], joins[z], given))
                work += len(stock)
                stock = [value for value in stock if value not in idle]
        for xz, yz, z, given in self._tests_for(assigned, variable):
            if not stock:
                break
            work += 5
            if joins[yz] != joins[z] and not (given and joins[xz] == joins[z]):
                work += len(stock)
                stock = space.sift(stock, joins[xz], joins[yz], joins[z], given)
        quota.spend(work)
        for value in stock:
            if complete := self._extend({**values, variable: value}, space, quota):
                return complete
        return None

    def _next(self, assigned: int, joins: _Joins, space: Space) -> int:
        """The variable to choose a value for, or 0 if the rest can stay constant."""
        if choices := self.wanted & ~assigned:
            choices = (self.goals[0][0] | self.goals[0][1]) & choices or choices
            return choices & -choices
        for xz, yz, z, mending in self._open(assigned):
            if not space.independent(joins[xz], joins[yz], joins[z]):
                return mending & -mending
        return 0

    def _open(self, assigned: int) -> list[tuple[int, int, int, int]]:
        """The premises that may be broken for now, those with the fewest ways to mend first."""
        if assigned not in self._plans:
            breakable = [
                ((x | z) & assigned, (y | z) & assigned, z & assigned, z & ~assigned)
                for x, y, z in self.premises
                if x & assigned and y & assigned and z & ~assigned
            ]
            self._plans[assigned] = sorted(breakable, key=lambda entry: entry[3].bit_count())
        return self._plans[assigned]

    def _tests_for(self, assigned: int, variable: int) -> list[tuple[int, int, int, bool]]:
        """The statements whose truth this variable's value settles."""
        if (assigned, variable) not in self._tests:
            known = assigned | variable
            tests = (
                _test((x, y, z), assigned, variable)
                for x, y, z in self.implied
                if x & known and y & known and not z & ~known and (x | y | z) & variable
            )
            self._tests[assigned, variable] = sorted(set(tests), key=lambda t: (t[3], t))
        return self._tests[assigned, variable]


def _test(triple: Triple, assigned: int, variable: int) -> tuple[int, int, int, bool]:
    """The arguments of `Space.sift`, with the variable turned away from the side y."""
    x, y, z = next(reading for reading in readings(triple) if not reading[1] & variable)
    return (x | z) & assigned, (y | z) & assigned, z & assigned, bool(z & variable)
