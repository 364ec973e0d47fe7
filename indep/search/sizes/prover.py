"""A proof for every size: fix a general position, telescope, cut, and ask the finite question."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    Claim,
    Comparing,
    Each,
    Indexed,
    Not,
    alternatives,
    conjuncts,
    negation,
    nodes_in,
    writes_logarithm,
)
from indep.kernel.core.logic import (
    Alternative,
    Contradiction,
    Lemma,
    Lemmas,
    Parts,
    Premise,
    is_given,
    supposing,
)
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.kernel.core.sizes import AtMost, Index, Span
from indep.kernel.sizes.blocks import Blocks, Division, divide, facts_of
from indep.kernel.sizes.logarithms import LogProducts, with_products
from indep.kernel.sizes.order import order_of
from indep.kernel.sizes.positions import Compare, Position, at_general_position, order_cases
from indep.kernel.sizes.rewriting import has_range, length_of, substituted, unrolled
from indep.kernel.sizes.telescoping import (
    Run,
    Summation,
    Telescope,
    Termwise,
    paired,
    summed,
    telescoped,
)
from indep.kernel.sizes.wellformed import check_line
from indep.kernel.sizes.written_out import sizes_of
from indep.search.core.scheduler import Cost, Job
from indep.search.logarithms.gathering import LogarithmProver
from indep.search.sizes.divisions import Attempt, attempts, division_for
from indep.search.sizes.finite import FiniteAnswers
from indep.search.sizes.orderings import factorizations
from indep.search.sizes.partials import (
    fresh_letter,
    open_ranges,
    partial_sums,
    runs,
    telescopings,
)

_LONGEST_WRITTEN_OUT = 6  # a range that is known to be no longer is taken one length at a time
_MOST_CONDITIONS = 60

Method = Callable[[Question], Rule | None]


@dataclass(frozen=True)
class Prover:
    job: Job
    most: Cost  # of the searches for each finite question
    with_lemmas: bool = True

    def prove(self, goal: Question) -> Rule | None:
        self.job.budget.spend(500)
        if is_given(goal):
            return Premise()
        sizes, claim = sizes_of(goal), goal.claim
        order = order_of(sizes)
        if isinstance(claim, Each) and length_of(claim.span, order) != 0:
            return _first(goal, [self._at_position])
        if not has_range(unrolled(claim, order, sizes, self.job.budget)):
            return _first(goal, [self._by_blocks, self._by_lemma, self._widely, self._by_denial])
        if isinstance(claim, Comparing):
            return _first(goal, [self._by_logarithms, self._without_ranges, self._by_factorization])
        if len(conjuncts(claim)) > 1:
            proofs = self._each(map(goal.about, conjuncts(claim)))
            return None if proofs is None else Parts(tuple(proofs))
        return _first(goal, [self._an_alternative, self._by_denial])

    def _each(self, goals: Iterable[Question], method: Method | None = None) -> list[Rule] | None:
        proofs = []
        for goal in goals:
            proof = (method or self.prove)(goal)
            if proof is None:
                return None
            proofs.append(proof)
        return proofs

    def _in_cases(self, goal: Question, doubt: AtMost, method: Method) -> Rule | None:
        if len(sizes_of(goal).conditions) > _MOST_CONDITIONS:
            return None
        proofs = self._each(order_cases(goal, *doubt), method)
        return None if proofs is None else Compare(*doubt, *proofs)

    def _by_logarithms(self, goal: Question) -> Rule | None:
        """A claim about sums of logarithms becomes one about products."""
        if not writes_logarithm(goal.claim):
            return None
        restated = with_products(goal, self.job.budget)
        proof = LogarithmProver(self.prove, self.job.budget).prove(restated)
        return LogProducts(proof) if proof and restated.claim != goal.claim else proof

    def _at_position(self, goal: Question) -> Rule | None:
        proof = self.prove(at_general_position(goal))
        if proof is not None:
            return Position(proof)
        return self._by_induction(goal) if self._may_induct(goal) else None

    def _may_induct(self, goal: Question) -> bool:
        repeated = any(isinstance(fact, Each) for fact in facts_of(goal))
        return self.with_lemmas and repeated and self.most > Cost.QUICK

    def _by_induction(self, goal: Question) -> Rule | None:
        earlier = _unused_letter(goal)
        proof = replace(self, with_lemmas=False).prove(at_general_position(goal, earlier))
        return None if proof is None else Position(proof, earlier)

    def _an_alternative(self, goal: Question) -> Rule | None:
        parts = alternatives(goal.claim)
        for index, part in enumerate(parts if len(parts) > 1 else ()):
            others = tuple(other for other in range(len(parts)) if other != index)
            proof = self.prove(supposing(goal, others, self.job.budget).about(part))
            if proof is not None:
                return Alternative(others, index, proof)
        if isinstance(goal.claim, Not) and len(parts) == 1:
            supposed = supposing(goal, (0,), self.job.budget)
            for number, premise in enumerate(goal.premises):
                if isinstance(premise, Not) and (
                    proof := self.prove(supposed.about(premise.denied))
                ):
                    return Contradiction((0,), number, proof)
        return None

    def _by_denial(self, goal: Question) -> Rule | None:
        """A premise that denies something of every position is in no finite question."""
        for number, premise in enumerate(goal.premises if self.with_lemmas else ()):
            if isinstance(premise, Not) and has_range(premise):
                proof = replace(self, with_lemmas=False).prove(goal.about(negation(premise)))
                if proof is not None:
                    return Contradiction((), number, proof)
        return None

    def _by_blocks(self, goal: Question) -> Rule | None:
        return self._attempt(attempts(goal, False, self.job.budget), goal)

    def _widely(self, goal: Question) -> Rule | None:
        if self.most <= Cost.QUICK:
            return None
        return self._attempt(attempts(goal, True, self.job.budget), goal)

    def _attempt(self, pending: Sequence[Attempt], goal: Question) -> Rule | None:
        """Once cases are told apart, each takes up the attempts from that one on."""
        for place, attempt in enumerate(pending):
            try:
                division = division_for(goal, attempt, self.job.budget)
                if not isinstance(division, Division):
                    return self._in_cases(goal, division, partial(self._attempt, pending[place:]))
                finite = divide(goal, division, self.job.budget).question
            except CertificateError:
                continue
            if (proof := self._finite_proof(finite)) is not None:
                return Blocks(division, proof)
        return None

    def _finite_proof(self, question: Question) -> Rule | None:
        """A counterexample to it shows nothing of the claim, but ends this attempt early."""
        answer = self.job.shared(FiniteAnswers).answer(question, self.most)
        return answer.rule if answer.status == "proved" else None

    def _by_lemma(self, goal: Question) -> Rule | None:
        return _first(goal, [self._by_factorization, self._for_each_length])

    def _with_lemma(self, goal: Question, lemma: Claim, method: Method) -> Rule | None:
        """What follows from the lemma is tried first, since that fails sooner."""
        try:
            check_line(lemma, goal.setting, self.job.budget)
        except CertificateError:
            return None
        rest = replace(self, with_lemmas=False).prove(goal.about(goal.claim, [lemma]))
        proof = rest and method(goal.about(lemma))
        return Lemmas((Lemma(lemma, proof),), rest) if proof and rest else None

    def _by_factorization(self, goal: Question) -> Rule | None:
        order, plain = order_of(sizes_of(goal)), replace(self, with_lemmas=False)
        for lemma, needs in factorizations(goal) if self.with_lemmas else ():
            if not order.given(*needs).possible or lemma in (goal.claim, *goal.premises):
                continue
            if doubt := next((need for need in needs if not order.shows(*need)), None):
                return self._in_cases(goal, doubt, self.prove)
            if proof := self._with_lemma(goal, lemma, plain.prove):
                return proof
        return None

    def _for_each_length(self, goal: Question) -> Rule | None:
        """The claim with a position in the place of its size, by induction."""
        sizes, letter = sizes_of(goal), _unused_letter(goal)
        for size in sizes.letters if self._may_induct(goal) and not sizes.positions else ():
            general = substituted(goal.claim, {size: Index(letter)}, sizes)
            least = order_of(sizes).least(size)
            lemma = Each(Span(letter, Index("", least), Index(size)), general)
            if general != goal.claim and (
                proof := self._with_lemma(goal, lemma, self._by_induction)
            ):
                return proof
        return None

    def _without_ranges(self, goal: Question) -> Rule | None:
        order = order_of(sizes_of(goal))
        for _, first, last in (indexed.span for indexed in open_ranges(goal.claim, order)):
            most = order.most(last, first)
            if most != inf and most < _LONGEST_WRITTEN_OUT:
                return self._in_cases(goal, (last, first.plus(int(most) - 1)), self.prove)
        direct = replace(self, with_lemmas=False)
        for run, make_goals, make_rule in _inductions(goal, self.job):
            _, first, last = run.span
            if not order.decides(first, last.plus(1)):
                return self._in_cases(goal, (first, last.plus(1)), self._case_of_range)
            try:
                proofs = direct._each(make_goals())
            except CertificateError:
                continue
            if proofs is not None:
                return make_rule(*proofs)
        return None

    def _case_of_range(self, goal: Question) -> Rule | None:
        return replace(self, with_lemmas=False).prove(goal)


def _first(goal: Question, methods: Iterable[Method]) -> Rule | None:
    for method in methods:
        try:
            if (proof := method(goal)) is not None:
                return proof
        except CertificateError:  # the rule does not fit this goal
            continue
    return None


def _unused_letter(goal: Question) -> str:
    ranges = (node for node in nodes_in(goal.claim) if isinstance(node, Each | Indexed))
    return fresh_letter([*sizes_of(goal).free, *(node.span.counter for node in ranges)])


def _inductions(
    goal: Question, job: Job
) -> Iterator[tuple[Run, Callable[[], list[Question]], Callable[..., Rule]]]:
    """Each way to be rid of some ranges: its run, the goals that it leaves, and its rule."""
    sizes, claim, budget = sizes_of(goal), goal.claim, job.budget
    assert isinstance(claim, Comparing)
    order = order_of(sizes)
    ranges = open_ranges(claim, order)
    sums = [indexed for indexed in ranges if indexed.operator == "sum"]
    for whole in runs(sums, sizes):
        counter, first, last = whole.span
        # A term such as H(X_N) has no value before the start, so the first step may be the base.
        later = (
            Span(counter, first, last.plus(-1))
            if whole.downward
            else Span(counter, first.plus(1), last)
        )
        for run in (whole, whole._replace(span=later)):
            for total in partial_sums(claim, run, sizes):
                if run is whole or order.shows(first, last):
                    yield (
                        run,
                        partial(summed, goal, run, total, budget),
                        partial(Summation, run, total),
                    )
    if sums:
        return
    if open_ranges(claim.left, order) and open_ranges(claim.right, order):
        for run in runs(ranges, sizes):
            yield run, partial(paired, goal, run, budget), partial(Termwise, run)
    for how in telescopings(claim, sizes, order):
        yield how.run, partial(telescoped, goal, how, budget), partial(Telescope, how)
