"""Claims about a graph: that it is an I-map of the model, a minimal one, a factorization of it,
or equivalent to the model's graph. Only here does a rule speak of separation.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, islice
from typing import Literal

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Claim, GraphClaim, Independence, Names, Not, Triple, negation
from indep.kernel.core.model import Factor, Instance, Model
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import Outcome, Rule, expect_type, model_of
from indep.kernel.graphs.separation import (
    are_cliques,
    component,
    distinguishing_statements,
    edges,
    elementary,
    local_statement,
    same_pattern,
    separated,
    uncovered_independences,
    without_edge,
)
from indep.kernel.tables.instances import complete

ABOUT_A_GRAPH = Trait.GRAPH | Trait.MODEL


def graph_in(claim: Claim, *relations: str) -> Model:
    stated = expect_type(claim, GraphClaim, "this certificate is for another kind of claim")
    require(stated.relation in relations, "this certificate is for another kind of claim")
    return stated.graph


def basis(graph: Model, kind: str, order: Names, budget: Budget) -> Iterator[Independence]:
    """Statements that give all the graph's separations ("pairwise" only given positivity)."""
    names = sorted(graph.observed)
    if kind == "elementary":
        yield from (s for s in elementary(names, budget) if separated(graph, s, budget))
        return
    require(not graph.hidden, "hidden variables need the elementary basis")
    if kind == "ordered":
        require(sorted(order) == names, "the order is no permutation")
        yield from _ordered_basis(graph, order, budget)
        return
    require(not graph.directed, "this basis is for undirected graphs")
    if kind == "pairwise":
        yield from _pairwise_basis(graph, names, budget)
    else:
        yield from _global_basis(graph, names, budget)


def _ordered_basis(graph: Model, order: Names, budget: Budget) -> Iterator[Independence]:
    """Each variable is independent of the earlier ones, given its neighbours among them."""
    joined = edges(graph)
    for index, name in enumerate(order):
        earlier = order[:index]
        budget.spend(1 + index)
        above = tuple(other for other in earlier if frozenset((name, other)) in joined)
        if graph.directed:
            require(set(above) == set(graph.parents[name]), "the order is not topological")
        else:
            budget.spend(2 * len(above) ** 2)
            require(are_cliques([above], joined), "earlier neighbours are not a clique")
        if len(above) < index:
            yield Independence((name,), tuple(n for n in earlier if n not in above), above)


def _pairwise_basis(graph: Model, names: list[str], budget: Budget) -> Iterator[Independence]:
    """Two variables with no edge are independent, given all the others."""
    joined = edges(graph)
    for x, y in combinations(names, 2):
        if frozenset((x, y)) not in joined:
            budget.spend(len(names))
            yield Independence((x,), (y,), tuple(name for name in names if name not in (x, y)))


def _global_basis(graph: Model, names: list[str], budget: Budget) -> Iterator[Independence]:
    """Each connected set is independent of the rest, given its boundary."""
    joined = edges(graph)
    graph = without_edge(graph, frozenset())  # one factor an edge, so that none sticks out of a set
    for size in range(1, len(names)):
        for part in combinations(names, size):
            budget.spend(10 * len(names) * len(part))
            boundary = [n for n in names if n not in part and any({n, m} in joined for m in part)]
            rest = tuple(name for name in names if name not in part and name not in boundary)
            if rest and len(component(graph, part[:1], (), part)) == len(part):
                yield Independence(part, rest, tuple(boundary))


def is_positive(model: Model) -> bool:
    """Whether no instance has a zero, as far as the entries show one by one."""
    symbols = [("symbol", name) for name, known in model.symbols.items() if "positive" in known]

    def has_no_zero(table: Factor) -> bool:
        if table.rows is None:
            return not model.directed  # free weights are positive, and free probabilities may be 0
        positive = (
            isinstance(entry, Fraction) or entry in symbols for entry in table.rows.values()
        )
        return table.is_full(model.states) and all(positive)

    return all(map(has_no_zero, model.factors))


@dataclass(frozen=True)
class Markov(Rule):
    """The graph is an I-map of the model if each statement of a basis holds in the model.

    - "ordered": by the chain rule, the distribution is the product of each variable given its
      earlier neighbours. Those are its parents, or a clique, so this is a factorization too.
    - "pairwise": without zeros it gives a factorization, by Hammersley and Clifford.
    - "global": a separator holds the boundary of each component that it leaves. By weak union each
      is independent of the others given it, and so they are jointly independent.
    - "elementary": any separation follows, by contraction, from separations of single variables.
    """

    name, needs, allows = "markov", ABOUT_A_GRAPH, Trait.ZEROS
    basis: Literal["ordered", "pairwise", "global", "elementary"]
    proofs: tuple[Rule, ...]
    order: Names | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        if self.basis in ("ordered", "pairwise"):
            graph = graph_in(goal.claim, "imap", "factorizes")
        else:
            graph = graph_in(goal.claim, "imap")
        enough = self.basis != "pairwise" or is_positive(model_of(goal))
        require(enough, "the pairwise property is enough only without zeros")
        statements = basis(graph, self.basis, self.order or (), budget)
        listed = list(islice(statements, len(self.proofs) + 1))
        require(len(listed) == len(self.proofs), "each statement needs one proof")
        return Outcome(zip(map(goal.about, listed), self.proofs, strict=True))


@dataclass(frozen=True)
class Subgraph(Rule):
    """The model factorizes over the graph, which is then an I-map, if its factors fit the graph.

    They do if each has only its variable's parents in the graph, or lies within a clique. With
    `order`, they come to fit as the variables are summed out; see `uncovered_independences`. A
    hidden variable must have room in the graph for the states that the model gives it.
    """

    name, needs, allows = "subgraph", ABOUT_A_GRAPH, Trait.ZEROS
    order: Names | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        graph, model = graph_in(goal.claim, "imap", "factorizes"), model_of(goal)
        budget.spend(len(model.factors))
        require(model.hidden == graph.hidden, "the hidden variables differ")
        for states, most in ((model.states[name], graph.states[name]) for name in graph.hidden):
            require(
                not most or (states and len(states) <= len(most)), "a hidden variable is too large"
            )
        if self.order is not None:
            require(graph.directed, "an order of summing is for a directed graph")
            require(sorted(self.order) == sorted(model.states), "the order is no permutation")
            fits = next(uncovered_independences(model, graph, self.order, budget), None) is None
        elif graph.directed:
            families = model.parents.items()
            fits = model.directed and all(set(p) <= set(graph.parents[n]) for n, p in families)
        else:
            budget.spend(sum(5 * len(factor.scope) ** 2 for factor in model.factors))
            fits = are_cliques((factor.scope for factor in model.factors), edges(graph))
        require(fits, "a factor of the model does not fit the graph")
        return Outcome()


@dataclass(frozen=True)
class FailedSeparation(Rule):
    """The graph is no I-map if it implies a statement that fails in the instance.

    It is then no minimal one either. Nor does the instance factorize over it, since every
    factorization meets the graph's separations.
    """

    name, needs, allows = "separation", ABOUT_A_GRAPH | Trait.INSTANCE, Trait.ZEROS
    statement: Triple
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim, statement = negation(goal.claim), Independence(*self.statement)
        graph = graph_in(claim, "imap", "minimal_imap", "factorizes")
        require(separated(graph, statement, budget), "the graph does not imply the statement")
        return Outcome([(goal.about(Not(statement)), self.proof)])


@dataclass(frozen=True)
class Witness:
    """An instance of the model in which the graph without this edge is no I-map."""

    edge: tuple[str, str]
    instance: Instance  # without the tables that the model fixes
    proof: Rule


@dataclass(frozen=True)
class Minimal(Rule):
    """An I-map is minimal if, for each edge, it is none for some instance once the edge is removed.

    That is the definition. The checker admits each instance. In place of the smaller graph it is
    enough that `local_statement` fails, which that graph implies.
    """

    name, needs, allows = "minimal", ABOUT_A_GRAPH, Trait.ZEROS
    edges: tuple[Witness, ...]
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        return Outcome(self._goals(goal, graph_in(goal.claim, "minimal_imap"), budget))

    def _goals(
        self, goal: Question, graph: Model, budget: Budget
    ) -> Iterator[tuple[Question, Rule]]:
        needed = {frozenset(witness.edge): witness for witness in self.edges}
        require(needed.keys() == edges(graph), "not every edge is shown to be needed")
        require(len(needed) == len(self.edges), "an edge is listed twice")
        for edge, witness in needed.items():
            budget.spend(20 + len(model_of(goal).fixed))
            partial, proof = witness.instance, witness.proof
            whole = complete(
                model_of(goal), partial.factors, partial.states, partial.parameters, budget
            )
            local = local_statement(graph, *witness.edge, budget)
            if (
                local
                and isinstance(proof, FailedSeparation)
                and proof.statement == (local.x, local.y, local.z)
            ):
                failing: Claim = local  # which spares building the smaller graph
                proof = proof.proof
            else:
                budget.spend(5 * len(graph.states))
                failing = GraphClaim("imap", without_edge(graph, edge))
            yield Question(Not(failing), (), replace(goal.setting, instance=whole)), proof
        yield goal.about(GraphClaim("imap", graph)), self.proof


@dataclass(frozen=True)
class Redundant(Rule):
    """By definition, the graph is no minimal I-map if it is an I-map without one of its edges."""

    name, needs, allows = "redundant", ABOUT_A_GRAPH, Trait.ZEROS
    edge: tuple[str, str]
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        graph, edge = graph_in(negation(goal.claim), "minimal_imap"), frozenset(self.edge)
        require(edge in edges(graph), "the graph has no such edge")
        return Outcome([(goal.about(GraphClaim("imap", without_edge(graph, edge))), self.proof)])


@dataclass(frozen=True)
class Equivalent(Rule):
    """Two graphs imply the same statements if they have the same edges and immoralities.

    That is the theorem of Verma and Pearl; an undirected graph counts as one with no immorality.
    With hidden variables it is also enough that they agree on `distinguishing_statements`.
    """

    name, needs, allows = "equivalent", ABOUT_A_GRAPH, Trait.ZEROS

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        first, second = graph_in(goal.claim, "equivalent"), model_of(goal)
        budget.spend(sum(len(factor.scope) ** 2 for factor in first.factors + second.factors))
        if not same_pattern(first, second):
            require(first.hidden or second.hidden, "the edges or the immoralities differ")
            for statement in distinguishing_statements(first, second, budget):
                same = separated(first, statement, budget) == separated(second, statement, budget)
                require(same, "the graphs differ on a statement")
        return Outcome()


@dataclass(frozen=True)
class Difference(Rule):
    """By definition, two graphs are not equivalent if just one of them implies a statement.

    It shows whether that one is the claim's.
    """

    name, needs, allows = "difference", ABOUT_A_GRAPH, Trait.ZEROS
    statement: Triple

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        graphs = graph_in(negation(goal.claim), "equivalent"), model_of(goal)
        first, second = (separated(g, Independence(*self.statement), budget) for g in graphs)
        require(first != second, "the graphs agree on the statement")
        return Outcome(details=first)
