"""`factorizes` with one hidden root: the distribution is a mixture of fixed responses, or not."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import lcm, prod
from typing import Any

from indep.inference.conditional import conditional_table
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Addition,
    Expression,
    GraphClaim,
    Inequality,
    Probability,
    Product,
)
from indep.kernel.core.model import Cell, Factor, Instance, Model
from indep.kernel.core.question import Question
from indep.kernel.core.rule import expect_type, model_of
from indep.kernel.graphs.hidden_causes import Constraint, Realisation, over
from indep.kernel.signs.parametrizations import with_responses
from indep.kernel.tables.counterexample import Counterexample
from indep.kernel.tables.instances import joint_of
from indep.kernel.tables.joint import Joint
from indep.search.core.linear import INFINITY, combination, minimise
from indep.search.core.scheduler import (
    DECIDES,
    PROVES,
    Cost,
    Finding,
    Job,
    Search,
    proved,
    refuted,
    undecided,
)
from indep.search.signs.tables import count_responses
from indep.search.tables.on_models import Refuter

_MOST_RESPONSES = 5_000
_INSTANCES = 4


class Mixture:
    """The tables of the variables that the root is no parent of can be read off the distribution.

    What is left of each outcome's probability, `wanted`, is linear in the responses' weights.
    """

    def __init__(self, graph: Model, joint: Joint, budget: Budget) -> None:
        (self.root,), self.graph, self.budget = graph.hidden, graph, budget
        self.names, self.model = graph.observed, with_responses(graph, self.root, budget)
        self.others = [name for name in self.names if self.root not in graph.parents[name]]
        self.tables = [conditional_table(joint, graph.tables[name].scope) for name in self.others]
        self.wanted: dict[Cell, Fraction] = {}
        budget.spend(100 * prod(len(joint.states[name]) for name in self.names))
        for cell in product(*(joint.states[name] for name in self.names)):
            at = dict(zip(self.names, cell, strict=True))
            if known := prod(_entry(table, at) for table in self.tables):
                self.wanted[cell] = joint.probability(at, {}) / known
        self.children = [self.model.tables[n] for n in self.names if n not in self.others]
        self.states = self.model.states[self.root] or ()
        budget.spend(10 * len(self.states) * len(self.wanted) * len(self.children))
        places = {cell: dict(zip(self.names, cell, strict=True)) for cell in self.wanted}
        self.responses: list[Any] = [
            {
                c: 1
                for c, at in places.items()
                if all(_entry(t, at | {self.root: state}) for t in self.children)
            }
            for state in self.states
        ]

    def realisation(self) -> Instance | None:
        """A network on the graph with this distribution, if the responses mix to it."""
        target: Any = {cell: value for cell, value in self.wanted.items() if value} | {None: 1}
        weights = combination(
            target, [], [response | {None: 1} for response in self.responses], self.budget
        )
        if weights is None:
            return None
        used = {state: weight for state, weight in zip(self.states, weights, strict=True) if weight}
        labels = self.graph.states[self.root] or tuple(map(str, range(len(used))))
        if len(used) > len(labels):
            return None
        # A state with no weight still needs rows, and any response will do.
        chosen = dict(zip(labels, [*used, *[self.states[0]] * len(labels)], strict=False))
        prior: Any = {
            (label,): weight for label, weight in zip(labels, used.values(), strict=False)
        }
        factors = [Factor((self.root,), prior), *self.tables]
        for table in self.children:
            rows = (table.rows or {}).items()
            relabelled = {
                (new, *c[1:]): v for new, old in chosen.items() for c, v in rows if c[0] == old
            }
            factors.append(Factor(table.scope, relabelled))
        states: Any = {**self.graph.states, self.root: labels}
        return Instance(states, tuple(factors))

    def broken_inequality(self) -> Inequality | None:
        """Weights on the outcomes, by which the distribution most outscores every response."""
        cells, count = list(self.wanted), len(self.responses)
        columns: list[Any] = [
            {n: 1 for n, response in enumerate(self.responses) if c in response} for c in cells
        ]
        costs = [-float(value) + 1e-9 for value in self.wanted.values()]
        bounds = [(0.0, 1.0)] * len(cells) + [(0.0, INFINITY)]
        rows: Any = dict.fromkeys(range(count), (-INFINITY, 0.0))
        solution = minimise(
            [*costs, 1], [*columns, dict.fromkeys(rows, -1)], bounds, rows, self.budget
        )
        if solution is None:
            return None
        for most in (1, 12, 1000):
            rough = (Fraction(weight).limit_denominator(most) for weight in solution)
            weights = {cell: weight for cell, weight in zip(cells, rough, strict=False) if weight}
            bound = max(
                sum(weights.get(cell, 0) for cell in response) for response in self.responses
            )
            if sum(weight * self.wanted[cell] for cell, weight in weights.items()) > bound:
                scale = lcm(*(weight.denominator for weight in weights.values()))
                terms = tuple((1, self._term(c, weight * scale)) for c, weight in weights.items())
                score = Addition(terms) if len(terms) > 1 else terms[0][1]
                return Inequality(score, Fraction(bound * scale), "<=")
        return None

    def _term(self, cell: Cell, times: Fraction) -> Expression:
        at = dict(zip(self.names, cell, strict=True))

        def events(names: Any) -> tuple[tuple[str, str], ...]:
            return tuple((name, at[name]) for name in names)

        roots = [name for name in self.others if not self.graph.parents[name]]
        above = Probability(events(name for name in self.names if name not in roots), events(roots))
        below = tuple(
            Probability(events([name]), events(self.graph.parents[name]))
            for name in self.others
            if name not in roots
        )
        if times != 1:
            return Product((times, above), below)
        return Product((above,), below) if below else above


def _entry(table: Factor, at: Mapping[str, str]) -> Any:
    return (table.rows or {}).get(tuple(at[name] for name in table.scope), 0)


def _run(job: Job) -> Iterator[Finding]:
    question, model, refuter = job.question, model_of(job.question), Refuter(job)
    graph = expect_type(question.claim, GraphClaim, "expected a claim about a graph").graph
    numeric = all(factor.numeric for factor in model.factors)
    for _ in range(_INSTANCES if model.symbols and not numeric else 1):
        instance = refuter.any_instance()
        if instance is None:
            continue
        joint = joint_of(question.setting, instance, job.budget)
        setting = over(graph, joint.states)
        assert setting.model is not None
        if count_responses(setting.model, min(graph.hidden)) > _MOST_RESPONSES:
            yield undecided(f"stopped at the limit of {_MOST_RESPONSES:,} responses.")
            return
        mixture = Mixture(setting.model, joint, job.budget)
        if numeric and (network := mixture.realisation()):
            yield proved(Realisation(network), guess=True)
        elif claim := mixture.broken_inequality():
            child = job.child(Question(claim, (), setting), wanted=PROVES, without=frozenset())
            if proof := child.solve().rule:
                yield refuted(instance, Constraint(claim, proof, Counterexample()), guess=True)


def _applies(job: Job) -> bool:
    claim = job.question.claim
    if not isinstance(claim, GraphClaim) or claim.relation != "factorizes":
        return False
    graph = claim.graph
    return graph.directed and len(graph.hidden) == 1 and not graph.parents[min(graph.hidden)]


MIXTURES = Search("mixtures of fixed responses", _applies, Cost.MODERATE, _run, DECIDES)
