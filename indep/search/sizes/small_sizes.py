"""The question written out at small sizes, and with small DAGs, to find where it fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, islice

from indep.inference.sizes import Case, cases
from indep.kernel.core.errors import CertificateError, IllFormedError, InputError
from indep.kernel.core.language import Claim, Each, Indexed, nodes_in
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.sizes import Index
from indep.kernel.sizes.factorizations import factorized
from indep.kernel.sizes.graphs import network
from indep.kernel.sizes.members import indices_of, members_of
from indep.kernel.sizes.order import order_of
from indep.kernel.sizes.rewriting import names_in
from indep.kernel.sizes.written_out import AtSize, sizes_of, written_out
from indep.kernel.tables.counterexample import Counterexample
from indep.search.core.scheduler import Cost, Finding, Job, refuted, undecided
from indep.search.sizes.finite import FiniteAnswers

# By the class of cost: how far to go past the least size, and how many DAGs to try at one size.
_REACH = {Cost.QUICK: (3, 8), Cost.MODERATE: (4, 64), Cost.LONG: (6, 1024)}
_SMALL_GROWTH = 2
_SHORT_LAG = 3
_MOST_LAGS = 4


class SmallSizes:
    def __init__(self, job: Job) -> None:
        self.job, self.sizes = job, sizes_of(job.question)
        order = order_of(self.sizes)
        self.least = {size: order.least(size) for size in self.sizes.letters}

    def search(self, cost: Cost) -> Iterator[Finding]:
        reach, most_dags = _REACH[cost]
        left_open: list[Case] = []
        for growth in sorted({*range(reach + 1), *self._past_long_lags()}):
            each = cases(self.sizes, growth, self.job.budget)
            chosen = list(each if self.sizes.dag is None else islice(each, most_dags + 1))
            is_cut_short = self.sizes.dag is not None and len(chosen) > most_dags
            if is_cut_short and cost < Cost.LONG:
                return
            for case in chosen:
                finding = self._decide(case, cost if growth <= reach else Cost.QUICK)
                if finding.status == "unknown" and self._deserves_more(cost, growth, left_open):
                    finding = self._decide(case, self.job.plan.most)
                if finding.status == "refuted":
                    yield finding
                    return
                if finding.status == "unknown":
                    left_open.append(case)
            if is_cut_short:
                return
            if not left_open and growth <= reach:
                yield undecided(self._proved_up_to(growth))

    def _deserves_more(self, cost: Cost, growth: int, left_open: Sequence[Case]) -> bool:
        """A small case costs less than the larger ones would, and is the better counterexample."""
        return cost < self.job.plan.most and growth <= _SMALL_GROWTH and not left_open

    def _proved_up_to(self, growth: int) -> str:
        limits = " and ".join(f"{size} = {least + growth}" for size, least in self.least.items())
        return f"proved the claim at each size up to {limits}, which is no proof for every size"

    def _decide(self, case: Case, most: Cost) -> Finding:
        job = self.job
        try:
            question = written_out(job.question, case.values, case.parents, job.budget)
        except IllFormedError as error:
            where = ", ".join(f"{letter} = {value}" for letter, value in case.values.items())
            raise InputError(f"at {where}, {error}; take it out of one") from None
        if (on_graph := self._on_its_graph(case)) is not None:
            judgement = job.shared(FiniteAnswers).answer(on_graph, most)
            if judgement.instance is not None:
                proof = AtSize(case.values, case.parents, Counterexample())
                return refuted(_on_all_variables(judgement.instance, question), proof, guess=True)
            return Finding(judgement.status)
        judgement = job.shared(FiniteAnswers).answer(question, most)
        if judgement.status == "refuted" and judgement.rule is not None:
            return refuted(judgement.witness, AtSize(case.values, case.parents, judgement.rule))
        return Finding(judgement.status)

    def _on_its_graph(self, case: Case) -> Question | None:
        """With the DAG as a model, in place of the premise that P factorizes over it.

        That is the same question, and its counterexamples are found sooner and are simpler.
        """
        asked, parents = self.job.question, case.parents
        others = tuple(premise for premise in asked.premises if not self._factorizes(premise))
        if parents is None or others == asked.premises:
            return None
        rest = written_out(replace(asked, premises=others), case.values, parents, self.job.budget)
        if rest.setting != Setting() or not parents.keys() >= dict(rest.events).keys():
            return None
        edges = [(parent, child) for child, above in parents.items() for parent in above]
        return replace(rest, setting=Setting(model=network(list(parents), edges, {})))

    def _factorizes(self, premise: Claim) -> bool:
        try:
            return (
                factorized(premise, self.sizes, order_of(self.sizes), self.job.budget).edges is None
            )
        except CertificateError:
            return False

    def _past_long_lags(self) -> set[int]:
        """A long lag, or two in a row, first fits into a family of about that size."""
        offsets = sorted({abs(index.offset) for index in _indices(self.job.question)})
        long = [offset for offset in offsets if offset >= _SHORT_LAG][-_MOST_LAGS:]
        lengths = {*long, *map(sum, combinations_with_replacement(long, 2))}
        least = min(self.least.values(), default=0)
        growths = {length + more - least for length in lengths for more in range(4)}
        return {growth for growth in growths if growth > 0 and self.sizes.dag is None}


def _on_all_variables(instance: Instance, question: Question) -> Instance:
    """Those that the counterexample does not need are constant."""
    constant = dict.fromkeys(dict(question.events), ("0",))
    return replace(instance, states=constant | dict(instance.states))


def _indices(question: Question) -> Iterator[Index]:
    sizes, lines = sizes_of(question), (question.claim, *question.premises)
    names = [name for line in lines for name in names_in(line)]
    spans = [n.span for line in lines for n in nodes_in(line) if isinstance(n, Each | Indexed)]
    for edges in sizes.template.edges if sizes.template else ():
        names += [edges.tail, edges.head]
        spans += edges.spans
    for members in (members_of(name, sizes) for name in names):
        yield from indices_of(members) if members else ()
    yield from (end for span in spans for end in (span.first, span.last))
