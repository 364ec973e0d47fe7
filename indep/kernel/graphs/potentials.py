"""Whether a table with zeros is a product over cliques (Geiger, Meek and Sturmfels)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Names, negation
from indep.kernel.core.model import Cell, Instance
from indep.kernel.core.numbers import bit_length
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import Outcome, Rule, expect_type, model_of
from indep.kernel.graphs.maps import ABOUT_A_GRAPH, graph_in
from indep.kernel.graphs.separation import are_cliques, edges, maximal_cliques
from indep.kernel.tables.elimination import Weights, eliminate, picker, project
from indep.kernel.tables.instances import joint_of
from indep.kernel.tables.joint import Joint


def supported(table: Weights, cliques: Sequence[Names], budget: Budget) -> Weights:
    """The outcomes at which no clique's marginal is zero."""
    parts = [Weights(c, dict.fromkeys(project(table, c).rows, 1)) for c in cliques]
    return eliminate(parts, table.scope, budget)


def _power_product(pairs: Iterable[tuple[Fraction, Fraction | int]], budget: Budget) -> Fraction:
    result = Fraction(1)
    for base, power in pairs:
        budget.spend_on_number(abs(int(power)) * bit_length(base) + bit_length(result))
        result *= base ** int(power)
    return result


@dataclass(frozen=True)
class Potentials(Rule):
    """A model of numbers factorizes over an undirected graph if these potentials give its weights.

    Each cell of each clique has a product of rational `powers` of positive `bases`, which is a
    real number. At each possible outcome these multiply to its weight. The potentials are set to
    zero where a clique's marginal is, and that must account for every impossible outcome. A graph
    over which the model factorizes is an I-map too.
    """

    name, needs, allows = "potentials", ABOUT_A_GRAPH, Trait.ZEROS
    cliques: tuple[Names, ...]
    bases: tuple[Fraction, ...]
    powers: tuple[tuple[tuple[Cell, tuple[Fraction, ...]], ...], ...]  # by clique, cell and base

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        graph, model = graph_in(goal.claim, "imap", "factorizes"), model_of(goal)
        cliques, covered = self.cliques, {name for clique in self.cliques for name in clique}
        budget.spend(sum(2 * len(clique) ** 2 for clique in cliques))
        require(not graph.directed and are_cliques(cliques, edges(graph)), "these are not cliques")
        require(covered == set(graph.observed), "the cliques miss a variable")
        require(model.numeric, "the model is not numeric")
        table = Joint.of(model, budget).weights(model.observed, {})
        possible = supported(table, cliques, budget)
        require(len(possible.rows) == len(table.rows), "a zero is unexplained")
        self._check_weights(table, budget)
        return Outcome()

    def _check_weights(self, table: Weights, budget: Budget) -> None:
        require(all(base > 0 for base in self.bases), "a base is not positive")
        require(len(self.powers) == len(self.cliques), "each clique needs its powers")
        potentials = [
            (picker(table.scope, clique), dict(rows))
            for clique, rows in zip(self.cliques, self.powers, strict=True)
        ]
        for cell, weight in table.rows.items():
            by_clique = [rows.get(part(cell), ()) for part, rows in potentials]
            complete = all(len(powers) == len(self.bases) for powers in by_clique)
            require(complete, "a cell lacks its powers")
            budget.spend(len(by_clique) * len(self.bases))
            totals = [sum(of_base) for of_base in zip(*by_clique, strict=True)]
            require(all(total.denominator == 1 for total in totals), "a power is not whole")
            value = _power_product(zip(self.bases, totals, strict=True), budget)
            require(value == weight, "the potentials give another weight")


@dataclass(frozen=True)
class Unfactorable(Rule):
    """The instance is no product over the cliques of an undirected graph, for one of two reasons.

    - `outcome` is impossible, though its part on each maximal clique is possible. Some potential
      would have to be zero there, and would make that part impossible.
    - `binomial` gives possible outcomes whole powers, which add up to zero on each cell of each
      maximal clique. Any potentials would cancel from the product of those powers, but it is not 1.
    """

    name, needs, allows = "unfactorable", ABOUT_A_GRAPH | Trait.INSTANCE, Trait.ZEROS
    variables: Names
    outcome: Cell | None = None
    binomial: tuple[tuple[Cell, int], ...] | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        graph = graph_in(negation(goal.claim), "factorizes")
        require(not graph.directed and not graph.hidden, "this is for plain undirected graphs")
        require(sorted(self.variables) == sorted(graph.states), "the variables differ")
        require((self.outcome is None) != (self.binomial is None), "give an outcome or a binomial")
        instance = expect_type(goal.setting.instance, Instance, "there is no instance")
        joint, cliques = joint_of(goal.setting, instance, budget), maximal_cliques(graph, budget)

        def probability(cell: Cell, names: Names) -> Fraction:
            require(len(cell) == len(self.variables), "an outcome has the wrong length")
            part = dict(zip(names, picker(self.variables, names)(cell), strict=True))
            require(all(part[name] in joint.states[name] for name in part), "an unknown state")
            return Fraction(joint.probability(part, part))

        if self.outcome is not None:
            require(not probability(self.outcome, self.variables), "the outcome is possible")
            unexplained = all(probability(self.outcome, clique) for clique in cliques)
            require(unexplained, "a clique explains the zero")
            return Outcome()
        powers = [(probability(cell, self.variables), n) for cell, n in self.binomial or ()]
        for clique in cliques:
            counts: Counter[Cell] = Counter()
            for cell, power in self.binomial or ():
                counts[picker(self.variables, clique)(cell)] += power
            require(not any(counts.values()), "the two products use different potentials")
        require(all(p for p, _ in powers), "the products hold an impossible outcome")
        require(_power_product(powers, budget) != 1, "the two products are equal")
        return Outcome()
