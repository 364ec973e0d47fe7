"""Counterexamples among the linear models on a graph: weights on active paths, and 0 elsewhere."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import pairwise
from random import Random

from indep.graphs.separation import separation_of
from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.language import Independence
from indep.kernel.core.model import Factor, Model
from indep.kernel.gaussian.matrices import Pair, inverse
from indep.search.gaussian.problem import Problem
from indep.search.gaussian.realising import MAX_DENSE
from indep.search.independence.triples import bits, readings

_TRIES = 8


def along_paths(
    model: Model,
    failing: Iterable[Independence],
    named: Iterable[str],
    budget: Budget,
    avoid: Container[str] = (),
) -> Iterator[Gaussian]:
    """Unit weights first. Several paths may cancel, so then random ones."""
    graph, edges, random = separation_of(model), dict[Pair, None](), Random(0)
    for statement in failing:
        budget.spend(len(model.states))
        if (path := graph.active_path(statement.x, statement.y, statement.z, avoid)) is None:
            return
        for a, b in (edge for walk in (path.nodes, *path.routes) for edge in pairwise(walk)):
            backwards = b in model.parents[a] if model.directed else b < a
            edges[(b, a) if backwards else (a, b)] = None
    used = {*named, *(name for edge in edges for name in edge)}
    names = [name for name in model.states if name in used or len(model.states) <= MAX_DENSE]
    for attempt in range(_TRIES if edges else 1):
        weights = {edge: random.randint(1, 1 + attempt**2) for edge in edges}
        yield _linear_model(names, weights, model.directed, budget)


def unseparated(problem: Problem) -> Model:
    """The undirected graph of the pairs that no premise sets apart."""
    variables = problem.variables
    later = {bit: problem.everything & -2 * bit for bit in bits(problem.everything)}
    for x, y, _ in (reading for premise in problem.premises for reading in readings(premise)):
        for bit in bits(x):
            later[bit] &= ~y
    joined = (a | b for a, others in later.items() for b in (0, *bits(others)))
    factors = tuple(Factor(tuple(variables.spell(pair))) for pair in joined)
    return Model("markov", dict.fromkeys(variables.names), factors)


def _linear_model(
    names: list[str], weights: Mapping[Pair, int], directed: bool, budget: Budget
) -> Gaussian:
    """From its precision: a sum of squares, of each variable's noise or each edge's difference."""
    squares = {name: {name: 1} for name in names}
    entries: defaultdict[Pair, int] = defaultdict(int)
    for (a, b), weight in weights.items():
        if directed:
            squares[b][a] = -weight
        else:
            entries[a, b] -= weight
            entries[a, a] += weight
            entries[b, b] += weight
    if not directed:  # one anchored variable in each component is enough, and keeps numbers small
        squares = {name: squares[name] for name in _anchors(names, weights)}
    for form in squares.values():
        budget.spend(len(form) ** 2)
        for a, b in ((a, b) for a in form for b in form if a <= b):
            entries[a, b] += form[a] * form[b]
    listed = tuple((a, b, Fraction(value)) for (a, b), value in entries.items() if value)
    sparse = Gaussian(tuple(names), precision=listed)
    if len(names) > MAX_DENSE:
        return sparse
    rows = inverse(sparse.rows(budget), budget)
    dense = tuple(tuple(rows[a].get(b, Fraction(0)) for b in names) for a in names)
    return Gaussian(tuple(names), dense)


def _anchors(names: list[str], edges: Iterable[Pair]) -> list[str]:
    import networkx

    graph = networkx.Graph(list(edges))
    graph.add_nodes_from(names)
    return [min(component) for component in networkx.connected_components(graph)]
