"""Decide a claim about how a graph stands to a model."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice
from typing import Literal

from indep.graphs.equivalence import difference, orient
from indep.graphs.separation import Separation, separation_of
from indep.graphs.separators import minimal_separators
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import Claim, GraphClaim, Independence, Names, Triple
from indep.kernel.core.model import Instance, Model
from indep.kernel.core.rule import Rule, expect_type, model_of
from indep.kernel.graphs.maps import (
    Difference,
    Equivalent,
    FailedSeparation,
    Markov,
    Minimal,
    Redundant,
    Subgraph,
    Witness,
    basis,
    is_positive,
)
from indep.kernel.graphs.potentials import Unfactorable
from indep.kernel.graphs.separation import (
    distinguishing_statements,
    edges,
    local_statement,
    maximal_cliques,
    same_pattern,
    uncovered_independences,
    without_edge,
)
from indep.kernel.tables.instances import joint_of
from indep.search.core.scheduler import (
    DECIDES,
    Answer,
    Cost,
    Finding,
    Job,
    Search,
    proved,
    refuted,
    undecided,
)
from indep.search.graphs.cliques import factorization
from indep.search.tables.on_models import Refuter
from indep.text.printing.printer import write_claim

Basis = Literal["ordered", "pairwise", "global", "elementary"]

MAX_OBSERVED = 13  # beyond this, the list of all statements passes the work limit

_INSTANCES_TO_FACTOR = 5
_FEW_VARIABLES = 6
_FEW_TO_LIST = 13  # so many statements are quick to check, and say more than a sum does
_MOST_SUSPECTS = 3


def _first_separations(graph: Separation, budget: Budget) -> Iterator[Independence]:
    """One minimal separator for each pair that has any: where two graphs most often part."""
    for x, y in combinations(graph.model.observed, 2):
        budget.spend(50 * len(graph.model.states))
        for given in islice(minimal_separators(graph, [x], [y]), 1):
            yield Independence((x,), (y,), graph.in_order(given))


def _check_few_observed(graph: Separation) -> None:
    if len(graph.model.observed) > MAX_OBSERVED:
        raise LimitError(f"the limit of {MAX_OBSERVED} observed variables beside hidden ones")


def _hidden_suspects(
    first: Separation, second: Separation, budget: Budget
) -> Iterator[Independence]:
    for graph in (first, second):
        yield from _first_separations(graph, budget)
    yield from distinguishing_statements(first.model, second.model, budget)


def _triple(statement: Independence) -> Triple:
    return statement.x, statement.y, statement.z


class _MapSearch:
    """Each relation comes down to independence statements, which the other searches decide."""

    def __init__(self, job: Job) -> None:
        self.job, self.question, self.budget = job, job.question, job.budget
        claim = expect_type(job.question.claim, GraphClaim, "expected a claim about a graph")
        self.relation, self.graph = claim.relation, Separation(claim.graph)
        self.source = separation_of(model_of(job.question))

    def _decide(self, claim: Claim, most: Cost = Cost.LONG) -> Answer:
        most = min(most, self.job.plan.most)
        return self.job.child(self.question.about(claim), without=frozenset(), most=most).solve()

    def _failures(
        self, statements: Iterable[Independence], most: Cost = Cost.LONG
    ) -> Iterator[Finding]:
        """A refutation of the graph from each of its statements that fails."""
        for statement in statements:
            answer = self._decide(statement, most)
            if answer.status == "refuted":
                yield _failure(statement, answer)

    def _basis(self) -> tuple[Basis, Names]:
        """The shortest list of statements that suffices for this graph and model, and its order."""
        graph = self.graph
        if graph.model.hidden:
            return "elementary", ()
        if graph.directed:
            return "ordered", graph.topological
        if order := orient({name: set(near) for name, near in graph.neighbours.items()}, set()):
            return "ordered", tuple(order)
        return "pairwise" if is_positive(self.source.model) else "global", ()

    def _from_the_factors(self) -> Iterator[Finding]:
        """A basis is quadratic in all, so first look at where the factors stick out."""
        graph, model = self.graph.model, self.source.model
        if model.hidden:
            return
        suspects: Iterator[Independence]
        if graph.directed:
            order = tuple(graph.depths)
            suspects = uncovered_independences(model, graph, order, self.budget)
            first = next(suspects, None)
            if first is None:
                yield proved(Subgraph(order))
                return
            suspects = chain([first], suspects)
        else:
            near = self.graph.neighbours
            pairs = (pair for factor in model.factors for pair in combinations(factor.scope, 2))
            suspects = (
                Independence((a,), (b,), tuple(near[a])) for a, b in pairs if b not in near[a]
            )
        yield from self._failures(islice(suspects, _MOST_SUSPECTS), Cost.QUICK)

    def markov(self) -> Iterator[Finding]:
        """Whether the model has each independence that the graph shows."""
        with suppress(CertificateError):
            Subgraph().apply(self.question, self.budget)
            yield proved(Subgraph())
        if len(self.graph.model.states) > _FEW_TO_LIST and not self.graph.model.hidden:
            yield from self._from_the_factors()
        kind, order = self._basis()
        if self.graph.model.hidden:
            yield from self._failures(_first_separations(self.graph, self.budget))
            _check_few_observed(self.graph)
        if kind == "global":
            # The long list is needed for a proof, but the short one may still refute.
            yield from (f for f in self._each_statement("pairwise", order) if f.status != "proved")
            if self.relation == "factorizes":
                return
            if len(self.source.model.states) > _FEW_VARIABLES:
                with suppress(LimitError):  # a factorization spares the exponential list
                    yield from (f for f in self.potentials() if f.status == "proved")
        yield from self._each_statement(kind, order)

    def _each_statement(self, kind: Basis, order: Names) -> Iterator[Finding]:
        proofs = []
        for statement in basis(self.graph.model, kind, order, self.budget):
            answer = self._decide(statement)
            if answer.status == "refuted":
                yield _failure(statement, answer)
            elif answer.status == "unknown":
                yield undecided(f"left {write_claim(statement)} undecided.", *answer.notes)
            proofs.append(answer.rule)
        if not all(proofs):
            return
        if self.graph.model.hidden and self.relation == "factorizes":
            yield undecided("found that they hold, but with hidden variables that is not enough")
        else:
            yield proved(Markov(kind, tuple(filter(None, proofs)), order or None))

    def potentials(self) -> Iterator[Finding]:
        """With zeros the Markov property is not enough: look at the table itself."""
        graph, model = self.graph.model, self.source.model
        if graph.directed or graph.hidden:
            return
        refuter = Refuter(self.job)
        numeric = all(factor.numeric for factor in model.factors)
        for _ in range(1 if numeric else _INSTANCES_TO_FACTOR):
            instance = refuter.any_instance()
            if instance is None:
                continue
            joint = joint_of(self.question.setting, instance, self.budget)
            table = joint.weights(model.observed, {})
            if not table.rows:
                continue
            proof = factorization(table, maximal_cliques(graph, self.budget), self.budget)
            if isinstance(proof, Unfactorable):
                yield refuted(instance, proof)
            elif numeric:
                yield proved(proof)

    def _imap(self, graph: Model) -> Finding:
        answer = self._decide(GraphClaim("imap", graph))
        judgement = answer.judgement
        return Finding(answer.status, judgement.rule, judgement.instance, answer.notes)

    def minimal(self) -> Iterator[Finding]:
        """Whether the graph is an I-map, and is none without any one edge."""
        whole = self._imap(self.graph.model)
        if whole.status != "proved":
            yield whole
            return
        witnesses = []
        for first, second in sorted(map(sorted, edges(self.graph.model))):
            edge, finding = self._without(first, second)
            if finding.status == "proved":
                yield refuted(None, Redundant(edge, _proof(finding)))
            if not isinstance(finding.instance, Instance):
                yield undecided("left an edge undecided.", *finding.notes)
                return
            free = finding.instance.factors[len(self.source.model.fixed) :]
            states = {n: finding.instance.states[n] for factor in free for n in factor.scope}
            instance = replace(finding.instance, states=states, factors=free)
            witnesses.append(Witness(edge, instance, _proof(finding)))
        yield proved(Minimal(tuple(witnesses), _proof(whole)))

    def _without(self, first: str, second: str) -> tuple[tuple[str, str], Finding]:
        """Whether the graph is an I-map without an edge. Its two ends are the first suspects.

        The edge is given back with that end first of which a local statement fails.
        """
        graph, edge = self.graph.model, (first, second)
        if len(graph.states) > _FEW_TO_LIST:
            if graph.directed:
                name, other = edge if second in graph.parents[first] else (second, first)
            else:
                name, other = sorted(edge, key=lambda end: len(graph.factors_of[end]))
            local = local_statement(graph, name, other, self.budget)
            if local and (failure := next(self._failures([local]), None)):
                return (name, other), failure
        smaller = Separation(without_edge(graph, frozenset(edge)))
        if smaller.model.hidden.isdisjoint(edge):
            separators = islice(minimal_separators(smaller, [first], [second]), 1)
            statements = (
                Independence((first,), (second,), smaller.in_order(s)) for s in separators
            )
            if failure := next(self._failures(statements), None):
                return edge, failure
        return edge, self._imap(smaller.model)

    def equivalent(self) -> Iterator[Finding]:
        """Whether the two graphs show the same independences."""
        first, second = self.source, self.graph
        if not (first.model.hidden or second.model.hidden):
            statement = difference(first, second, self.budget)
        elif same_pattern(first.model, second.model):
            statement = None
        else:
            differing = (
                s
                for s in _hidden_suspects(first, second, self.budget)
                if first.separated(s.x, s.y, s.z) != second.separated(s.x, s.y, s.z)
            )
            statement = next(differing, None)
        if statement is None:
            yield proved(Equivalent())
        else:
            yield refuted(None, Difference(_triple(statement)))


def _proof(finding: Finding) -> Rule:
    assert isinstance(finding.certificate, Rule)
    return finding.certificate


def _failure(statement: Independence, answer: Answer) -> Finding:
    """The graph's refutation, from that of one of its statements."""
    proof = answer.judgement.rule
    assert proof is not None
    return refuted(answer.judgement.instance, FailedSeparation(_triple(statement), proof))


def _search(name: str, run: Callable[[_MapSearch], Iterator[Finding]], *relations: str) -> Search:
    def applies(job: Job) -> bool:
        claim = job.question.claim
        return isinstance(claim, GraphClaim) and claim.relation in relations

    return Search(name, applies, Cost.MODERATE, lambda job: run(job.shared(_MapSearch)), DECIDES)


MARKOV = _search("the test of the graph's statements", _MapSearch.markov, "imap", "factorizes")
POTENTIALS = _search("the search for potentials", _MapSearch.potentials, "factorizes")
MINIMAL = _search("the test of each edge", _MapSearch.minimal, "minimal_imap")
EQUIVALENT = _search("the comparison of the graphs", _MapSearch.equivalent, "equivalent")
