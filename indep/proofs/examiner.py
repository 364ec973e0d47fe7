"""The search for evidence about each step."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from indep.api.counterexamples import as_meant, simplified
from indep.api.presuppositions import presupposed
from indep.api.vacuity import remarks_on_divisors, why_vacuous
from indep.checker.compound import is_in_potentials
from indep.checker.proof_state import MODEL, Evidence, Line, ProofState, StepStatus, Use
from indep.derived import judge
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import Equation, Independence, events_in
from indep.kernel.core.logic import Premise
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.kernel.core.schema import write
from indep.kernel.independence.axioms import AXIOMS, Axiom, Axioms
from indep.kernel.judgement import Judgement
from indep.kernel.sums.rewriting import Substitution
from indep.proofs import hints
from indep.proofs.repairs import repairs
from indep.search.core.scheduler import DECIDES, PROVES, REFUTES, Cost, Job, Plan
from indep.search.registry import SEARCHES
from indep.search.signs.searches import EARLY_SIGNS

# A step with no `by` tries the facts nearest to it first, so that a long proof takes linear time.
_NEAREST = (6, 24)
_MOST_FACTS_TO_PRUNE = 24
# Most facts turn out to be needed. The signs of polynomials often show that with a counterexample,
# so they go first, and save the time that each search for a proof would take to fail.
_PROVERS = [search for search in SEARCHES if "proved" in search.gives and search is not EARLY_SIGNS]
_PRUNING = Plan((EARLY_SIGNS, *_PROVERS), DECIDES, Cost.QUICK)


class Examiner:
    """Each search or check has its own allowance of work, and all share one deadline."""

    def __init__(self, proof_state: ProofState, clock: Budget) -> None:
        self.proof_state, self.clock = proof_state, clock
        self.used: set[str] = set()
        self.reasons: dict[int, str] = {}  # by the identity of a line
        self.limit = ""  # what last stopped a search on this step
        self._links = Counter(line.label for line in proof_state.lines if line.role == "link")
        # For each variable, the assumptions and the proved steps that name it.
        self._naming: dict[tuple[str, bool], list[str]] = {}
        self._place: dict[str, int] = {}
        self._false: list[tuple[Line, Judgement]] = []

    def walk(self) -> list[tuple[Line, StepStatus, Evidence]]:
        """Repairs are sought last, so that under a timeout they cost no step its verdict."""
        steps = self.proof_state.walk(self.examine)
        for entry, refutation in self._false:
            remarks = repairs(refutation, self.clock)
            self.reasons[id(entry)] = " ".join([self.reasons[id(entry)], *remarks])
        return steps

    def examine(self, entry: Line) -> Evidence:
        self.limit = ""
        self.used.update(entry.cites or ())
        try:
            evidence, self.reasons[id(entry)] = self._evidence_and_reason(entry)
        except LimitError as limit:
            evidence = Evidence(open=not self.proof_state.is_read_off(entry))
            self.reasons[id(entry)] = f"The test of its reason stopped at {limit}."
        return evidence

    def _evidence_and_reason(self, entry: Line) -> tuple[Evidence, str]:
        if self.clock.expired:
            if self.proof_state.is_read_off(entry) and self.proof_state.is_miscited(entry):
                return Evidence(), f"It is not {entry.rule} of what it cites."
            late = f"It was not tried, as the timeout of {self.clock.timeout:g} s had passed."
            return Evidence(open=True), late
        if self.proof_state.is_miscited(entry):
            return self._explain(entry)
        if self.proof_state.task and entry.role != "ends":
            # What is nowhere defined is true, and could be rearranged into any equation.
            for remark in remarks_on_divisors(self.proof_state.header_question(entry), self.clock):
                return Evidence(open=True), remark
        proof = self._prove_as_cited(entry)
        if not proof:
            return self._explain(entry)
        graded = self.proof_state.task is not None
        cause = None if graded else why_vacuous(self.proof_state.header_question(entry), self.clock)
        if cause:
            return Evidence(open=True), f"{cause}."
        return proof, ""

    def _explain(self, entry: Line) -> tuple[Evidence, str]:
        """Why a step is not proved."""
        proof_state = self.proof_state
        # A true step has no counterexample, so do not spend the search on it.
        tried = entry.cites is None and not proof_state.needs_reason(entry)
        proof_from_all = None if tried else self._prove_from_all(entry)
        refutation = (
            self._refute(proof_state.header_question(entry)) if proof_from_all is None else None
        )
        if refutation is not None and (remark := hints.for_rounded_value(proof_state, entry)):
            return Evidence(open=True), remark
        if refutation is not None:
            whole = len(proof_state.links) == self._links[entry.label]
            reason = hints.for_false_step(proof_state, entry, whole)
            if entry.role != "ends" and refutation.instance is not None:
                self._false.append((entry, refutation))
            return Evidence(refutation=simplified(refutation, self.clock)), reason
        needs = (
            None
            if proof_from_all is None
            else self._pruned(entry, proof_from_all.uses, proof_from_all.uses)
        )
        cited = proof_state.cited_facts(entry)
        if proof_state.is_miscited(entry):
            if not proof_state.unproved_citations(entry) and (
                proof_state.task or entry.rule not in AXIOMS or not entry.cites
            ):
                proof = proof_from_all.proof if proof_from_all else None
                return Evidence(), hints.for_step_with_no_reason(proof_state, entry, proof)
            enough = (
                proof_from_all is not None and self._prove(entry, cited, quick=False) is not None
            )
            near = self._nearest(entry, _NEAREST[-1])
            return Evidence(), hints.for_miscited_step(proof_state, entry, near, enough, needs)
        if not tried and (gap := self._refute(proof_state.question(entry, cited))):
            return Evidence(gap=gap), hints.for_gap(proof_state, entry, needs)
        zero = " ".join(remarks_on_divisors(proof_state.header_question(entry), self.clock))
        return Evidence(), hints.for_unknown_step(zero or self.limit, needs)

    def _prove_as_cited(self, entry: Line) -> Evidence | None:
        proof_state = self.proof_state
        if proof_state.needs_reason(entry) and (use := proof_state.use_of(entry)):
            self.used.update(use.labels)
            if proof_state.may_lean_on_all(entry):
                return self._prove_leaning(entry, use)
            return self._prove_by_axiom(entry, use) or self._prove(entry, use.labels, quick=False)
        if entry.role == "ends" and proof_state.task and (evidence := self._prove_by_links(entry)):
            return evidence
        if entry.cites is None:
            evidence = self._prove_from_all(entry)
        else:
            evidence = self._prove(entry, proof_state.cited_facts(entry), quick=False)
        if evidence is None and entry.role == "ends":
            evidence = self._prove_by_links(entry)
        # Only the report on a valid proof, and no grade, says which assumptions were not used.
        is_reported = proof_state.task is None and proof_state.status == "valid"
        if evidence is not None and entry.cites is None and is_reported:
            assumed = (label for label in evidence.uses if label in proof_state.assumptions)
            unused = [label for label in assumed if label not in self.used]
            self.used.update(self._pruned(entry, evidence.uses, unused))
        return evidence

    def _prove_leaning(self, entry: Line, use: Use) -> Evidence | None:
        """Cancelling a factor that is zero has the form of a step, and shows as a gap."""
        if evidence := self._prove(entry, use.labels, quick=True):
            return evidence
        cited = self.proof_state.question(entry, use.labels)
        setting, granted = self.proof_state.setting, self.proof_state.assumptions.values()
        is_free = setting.family == "any" and not (setting.model and setting.model.fixed)
        if is_free and all(isinstance(fact, Independence) for fact in granted):
            # The exercise forces no zero, so a gap that needs one is only about undefined terms.
            cited = replace(cited, setting=replace(cited.setting, family="positive"))
        # No factor of a positive probability is zero, so there a gap is only about undefined terms.
        may_cancel_zero = setting.family != "positive" or not all(
            map(is_in_potentials, cited.premises)
        )
        if may_cancel_zero and self._solve(cited, Plan(SEARCHES, REFUTES, Cost.QUICK)):
            return None
        return self._prove_from_all(entry) or self._prove(entry, use.labels, quick=False)

    def _prove_by_axiom(self, entry: Line, use: Use) -> Evidence | None:
        claim = entry.claim
        if use.rule not in AXIOMS or not isinstance(claim, Independence):
            return None
        axiom = Axiom(use.rule, tuple(range(len(use.labels))), (claim.x, claim.y, claim.z))
        return self._checked(entry, use.labels, Axioms((axiom,)))

    def _prove_by_links(self, entry: Line) -> Evidence | None:
        """Step through the chain if each middle is defined; else let the links serve as facts."""
        links = list(self.proof_state.links)
        if len(links) == self._links[entry.label]:
            for proof in _through_chain(len(links)):
                if evidence := self._checked(entry, links, proof):
                    return evidence
        if entry.cites is None:
            facts = self._nearest(entry, _NEAREST[-1])
        else:
            facts = self.proof_state.cited_facts(entry)
        quick = isinstance(entry.claim, Equation)
        return self._prove(entry, [*links, *facts], quick=quick) if links else None

    def _checked(self, entry: Line, uses: Sequence[str], proof: Rule) -> Evidence | None:
        question = self.proof_state.question(entry, uses)
        try:
            # It is read from plain data, as `verify` will read it.
            judgement = judge(question, "proved", write(proof), None, self.clock.renewed())
        except CertificateError:
            return None
        except LimitError as limit:
            self.limit = f"The check stopped at {limit}."
            return None
        return Evidence(judgement, tuple(uses))

    def _prove(self, entry: Line, uses: Sequence[str], quick: bool) -> Evidence | None:
        most = Cost.QUICK if quick else Cost.MODERATE
        proof = self._solve(self.proof_state.question(entry, uses), Plan(SEARCHES, PROVES, most))
        return Evidence(proof, tuple(uses)) if proof else None

    def _prove_from_all(self, entry: Line) -> Evidence | None:
        for count in _NEAREST:
            if len(self.proof_state.facts) > count:
                evidence = self._prove(entry, self._nearest(entry, count), quick=True)
                if evidence:
                    return evidence
        everything = [
            label for label in (*self.proof_state.facts, MODEL) if self.proof_state.is_fact(label)
        ]
        return self._prove(entry, everything, quick=False)

    def _nearest(self, entry: Line, count: int) -> list[str]:
        """The facts that share most variables with the step, the latest first, and the model."""
        self._index_new_facts()
        names = dict.fromkeys(name for name, _ in events_in(entry.claim))
        chosen = []
        for assumed in (True, False):
            shared = Counter(
                n for name in names for n in self._naming.get((name, assumed), [])[-count:]
            )
            chosen += sorted(shared, key=lambda n: (shared[n], self._place[n]))[-count // 2 :]
        chosen.sort(key=self._place.__getitem__)
        return [*chosen, MODEL] if self.proof_state.is_fact(MODEL) else chosen

    def _index_new_facts(self) -> None:
        facts = self.proof_state.facts
        latest_first = list(islice(reversed(facts), len(facts) - len(self._place)))
        for label in reversed(latest_first):
            self._place[label] = len(self._place)
            is_assumed = label in self.proof_state.assumptions
            for name in dict.fromkeys(name for name, _ in events_in(facts[label])):
                self._naming.setdefault((name, is_assumed), []).append(label)

    def _pruned(self, entry: Line, uses: Sequence[str], doubtful: Sequence[str]) -> list[str]:
        """The facts without those doubtful ones that the proof can do without."""
        kept = list(uses)
        for label in doubtful if len(doubtful) <= _MOST_FACTS_TO_PRUNE else ():
            fewer = [other for other in kept if other != label]
            answer = self._solve(self.proof_state.question(entry, fewer), _PRUNING)
            if answer is not None and answer.status == "proved":
                kept = fewer
        return kept

    def _refute(self, question: Question) -> Judgement | None:
        """A counterexample counts only if each comparison that it needs true has a value in it."""
        plan = Plan(SEARCHES, REFUTES)
        if (refutation := self._solve(question, plan)) is None:
            return None
        better = as_meant(refutation, lambda meant: self._solve(meant, plan), self.clock)
        if better is None and refutation.at_size is None:
            self.limit = hints.for_undefined_terms(question, presupposed(question))
        return better

    def _solve(self, question: Question, plan: Plan) -> Judgement | None:
        judgement, notes = Job(question, self.clock.renewed(), plan).solve()
        self.limit = next((note for note in notes if "stopped at" in note), self.limit)
        return None if judgement.status == "unknown" else judgement


def _through_chain(links: int) -> Iterator[Rule]:
    """Rewrite the left side by each link but the last; or the right, by each but the first."""
    forward: Rule = Premise()
    for number in reversed(range(links - 1)):
        forward = Substitution(premise=number, side=0, flipped=False, proof=forward)
    yield forward
    backward: Rule = Premise()
    for number in range(1, links):
        backward = Substitution(premise=number, side=1, flipped=True, proof=backward)
    yield backward
