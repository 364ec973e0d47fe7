"""Decide a claim about how a graph stands to a model."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice

from indep.graphs.equivalence import difference, orient
from indep.graphs.separation import Separation, separation_of
from indep.graphs.separators import minimal_separators
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import Claim, GraphClaim, Independence, Names
from indep.kernel.core.model import Instance, Model
from indep.kernel.core.rule import expect_type, model_of
from indep.kernel.core.schema import write
from indep.kernel.graphs.maps import Subgraph, basis, is_positive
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
from indep.text.printer import write_claim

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


def _triple(statement: Independence) -> object:
    return write((statement.x, statement.y, statement.z))


class _MapSearch:
    def __init__(self, job: Job) -> None:
        self.job, self.question, self.budget = job, job.question, job.budget
        claim = expect_type(job.question.claim, GraphClaim, "expected a claim about a graph")
        self.relation, self.graph = claim.relation, Separation(claim.graph)
        self.source = separation_of(model_of(job.question))

    def _decide(self, claim: Claim, most: Cost = Cost.LONG) -> Answer:
        most = min(most, self.job.plan.most)
        return self.job.child(self.question.about(claim), without=frozenset(), most=most).solve()

    def _basis(self) -> tuple[str, Names]:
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
            if (first := next(suspects, None)) is None:
                yield proved({"kind": "subgraph", "order": list(order)})
                return
            suspects = chain([first], suspects)
        else:
            near = self.graph.neighbours
            pairs = (pair for factor in model.factors for pair in combinations(factor.scope, 2))
            suspects = (
                Independence((a,), (b,), tuple(near[a])) for a, b in pairs if b not in near[a]
            )
        for statement in islice(suspects, _MOST_SUSPECTS):
            if (answer := self._decide(statement, Cost.QUICK)).status == "refuted":
                yield _failure(statement, answer)

    def markov(self) -> Iterator[Finding]:
        with suppress(CertificateError):
            Subgraph().apply(self.question, self.budget)
            yield proved({"kind": "subgraph"})
        if len(self.graph.model.states) > _FEW_TO_LIST and not self.graph.model.hidden:
            yield from self._from_the_factors()
        kind, order = self._basis()
        if self.graph.model.hidden:
            for statement in _first_separations(self.graph, self.budget):
                if (answer := self._decide(statement)).status == "refuted":
                    yield _failure(statement, answer)
            _check_few_observed(self.graph)
        # Where the long list is needed for a proof, the short one may still refute.
        for tried in ["pairwise", kind] if kind == "global" else [kind]:
            if tried == "global":
                if self.relation == "factorizes":
                    return
                with suppress(LimitError):  # a factorization spares the exponential list
                    if len(self.source.model.states) > _FEW_VARIABLES:
                        yield from (f for f in self.potentials() if f.status == "proved")
            proofs = []
            for statement in basis(self.graph.model, tried, order, self.budget):
                answer = self._decide(statement)
                if answer.status == "refuted":
                    yield _failure(statement, answer)
                elif answer.status == "unknown":
                    yield undecided(f"left {write_claim(statement)} undecided.", *answer.notes)
                proofs.append(answer.proof)
            if all(proofs) and self.graph.model.hidden and self.relation == "factorizes":
                yield undecided(
                    "found that they hold, but with hidden variables that is not enough"
                )
            elif all(proofs) and tried == kind:
                ordered = {"order": list(order)} if order else {}
                yield proved({"kind": "markov", "basis": kind, "proofs": proofs, **ordered})

    def potentials(self) -> Iterator[Finding]:
        """With zeros the Markov property is not enough: look at the table itself."""
        graph, model = self.graph.model, self.source.model
        if graph.directed or graph.hidden:
            return
        refuter = Refuter(self.job)
        numeric = all(factor.numeric for factor in model.factors)
        for _ in range(1 if numeric else _INSTANCES_TO_FACTOR):
            if instance := refuter.any_instance():
                table = joint_of(self.question.setting, instance, self.budget).weights(
                    model.observed, {}
                )
                if not table.rows:
                    continue
                found = factorization(table, maximal_cliques(graph, self.budget), self.budget)
                if found["kind"] == "unfactorable":
                    yield refuted(instance, found)
                elif numeric:
                    yield proved(found)

    def _imap(self, graph: Model) -> Finding:
        answer = self._decide(GraphClaim("imap", graph))
        found = answer.judgement
        return Finding(answer.status, found.certificate, found.instance, answer.notes)

    def minimal(self) -> Iterator[Finding]:
        whole = self._imap(self.graph.model)
        if whole.status != "proved":
            yield whole
            return
        witnesses = []
        for edge in sorted(map(sorted, edges(self.graph.model))):
            edge, finding = self._without(edge)
            if finding.status == "proved":
                yield refuted(
                    None, {"kind": "redundant", "edge": edge, "proof": finding.certificate}
                )
            if not isinstance(finding.instance, Instance):
                yield undecided("left an edge undecided.", *finding.notes)
                return
            free = finding.instance.factors[len(self.source.model.fixed) :]
            states = {n: finding.instance.states[n] for factor in free for n in factor.scope}
            own = write(replace(finding.instance, states=states, factors=free))
            witnesses.append({"edge": edge, "instance": own, "proof": finding.certificate})
        yield proved({"kind": "minimal", "edges": witnesses, "proof": whole.certificate})

    def _without(self, edge: list[str]) -> tuple[list[str], Finding]:
        """Whether the graph is an I-map without an edge. Its two ends are the first suspects.

        The edge is given back with that end first of which a local statement fails.
        """
        graph = self.graph.model
        if len(graph.states) > _FEW_TO_LIST:
            if graph.directed:
                name, other = edge if edge[1] in graph.parents[edge[0]] else edge[::-1]
            else:
                name, other = sorted(edge, key=lambda end: len(graph.factors_of[end]))
            local = local_statement(graph, name, other, self.budget)
            if local and (answer := self._decide(local)).status == "refuted":
                return [name, other], _failure(local, answer)
        smaller = Separation(without_edge(graph, frozenset(edge)))
        if smaller.model.hidden.isdisjoint(edge):
            for given in islice(minimal_separators(smaller, edge[:1], edge[1:]), 1):
                statement = Independence((edge[0],), (edge[1],), smaller.in_order(given))
                if (answer := self._decide(statement)).status == "refuted":
                    return edge, _failure(statement, answer)
        return edge, self._imap(smaller.model)

    def equivalent(self) -> Iterator[Finding]:
        first, second = self.source, self.graph
        if not (first.model.hidden or second.model.hidden):
            found = difference(first, second, self.budget)
        elif same_pattern(first.model, second.model):
            found = None
        else:
            differing = (
                s
                for s in _hidden_suspects(first, second, self.budget)
                if first.separated(s.x, s.y, s.z) != second.separated(s.x, s.y, s.z)
            )
            found = next(differing, None)
        if found is None:
            yield proved({"kind": "equivalent"})
        else:
            yield refuted(None, {"kind": "difference", "statement": _triple(found)})


def _failure(statement: Independence, answer: Answer) -> Finding:
    found = answer.judgement
    proof = {"kind": "separation", "statement": _triple(statement), "proof": found.certificate}
    return refuted(found.instance, proof)


def _search(name: str, run: Callable[[_MapSearch], Iterator[Finding]], *relations: str) -> Search:
    def applies(job: Job) -> bool:
        return isinstance(claim := job.question.claim, GraphClaim) and claim.relation in relations

    return Search(name, applies, Cost.MODERATE, lambda job: run(job.shared(_MapSearch)), DECIDES)


ABOUT_GRAPHS = (
    _search("the test of the graph's statements", _MapSearch.markov, "imap", "factorizes"),
    _search("the search for potentials", _MapSearch.potentials, "factorizes"),
    _search("the test of each edge", _MapSearch.minimal, "minimal_imap"),
    _search("the comparison of the graphs", _MapSearch.equivalent, "equivalent"),
)
