"""Searches that take a question apart at `and`, `or` and `not`."""

from collections.abc import Iterator
from math import prod

from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Claim, Independence, Not, alternatives, conjuncts, negation
from indep.kernel.core.logic import (
    Alternative,
    Cases,
    Contradiction,
    Lemma,
    Lemmas,
    Parts,
    Premise,
    cases,
    is_given,
    supposing,
)
from indep.kernel.core.question import Question
from indep.search.core.scheduler import (
    DECIDES,
    EVERY_FAMILY,
    PROVES,
    Cost,
    Finding,
    Job,
    Search,
    proved,
    refuted,
    undecided,
)

MAX_CASES = 256
CONTRADICTORY = "The premises contradict each other, so they imply everything."


def denied_statement(claim: Claim) -> Independence | None:
    """S, if the claim is `not S` for an independence S."""
    return (
        claim.denied if isinstance(claim, Not) and isinstance(claim.denied, Independence) else None
    )


def is_logical(claim: Claim) -> bool:
    """Whether it is alternatives among independences and dependences."""
    return all(isinstance(p, Independence) or denied_statement(p) for p in alternatives(claim))


def has_cases(question: Question) -> bool:
    return any(len(alternatives(premise)) > 1 for premise in question.premises)


def _contradiction(job: Job) -> Iterator[Finding]:
    """Looked for first, or a claim that follows anyway would hide it."""
    question = job.question
    denials = enumerate(map(denied_statement, question.premises))
    number, denied = next((number, statement) for number, statement in denials if statement)
    most = min(job.plan.most, Cost.MODERATE)
    child = job.child(question.about(denied), wanted=PROVES, only="statements", most=most)
    if proof := child.solve().rule:
        yield proved(Contradiction((), number, proof), CONTRADICTORY)


def _has_alternatives(job: Job) -> bool:
    """With no model, alternatives among statements are left to the searches on statements."""
    claim = job.question.claim
    return len(alternatives(claim)) > 1 and (
        job.question.model is not None or not is_logical(claim)
    )


def _alternatives(job: Job) -> Iterator[Finding]:
    question, parts = job.question, alternatives(job.question.claim)
    place: dict[Claim, int] = {}
    for index, part in enumerate(parts):  # a statement equals its mirror image; keep the first
        place.setdefault(part, index)
    for part, index in place.items():
        if negation(part) in place:
            yield proved(Alternative((place[negation(part)],), index, Premise()))
    if question.model:
        for part, index in place.items():
            if proof := job.child(question.about(part), wanted=DECIDES).solve().rule:
                yield proved(Alternative((), index, proof))
    if not is_logical(question.claim):
        yield from _supposing_the_others_fail(job, list(place.values()))


def _supposing_the_others_fail(job: Job, indices: list[int]) -> Iterator[Finding]:
    """Then the last alternative must hold. That is the same question, so it may also refute."""
    parts = alternatives(job.question.claim)
    for index in sorted(indices, key=lambda number: isinstance(parts[number], Not)):
        others = tuple(number for number in indices if number != index)
        answer = job.child(supposing(job.question, others, job.budget).about(parts[index])).solve()
        if answer.rule:
            yield proved(Alternative(others, index, answer.rule))
        if answer.judgement.witness is not None:
            yield refuted(answer.judgement.witness, guess=True)


def _parts(job: Job) -> Iterator[Finding]:
    parts, also = conjuncts(job.question.claim), (*job.plan.also, job.question.claim)
    proofs = []
    for index, part in enumerate(parts):
        answer = job.child(job.question.about(part), also=also).solve()
        if answer.rule:
            proofs.append(answer.rule)
        elif answer.status == "refuted" and (refutation := answer.judgement.rule):
            yield refuted(answer.judgement.witness, Alternative((), index, refutation), guess=True)
        elif answer.status == "unknown":
            yield undecided(f"left part {index + 1} open.", *answer.notes)
            job.budget.spend(0)
            if "refuted" not in job.plan.wanted:
                return
    if len(proofs) == len(parts):
        yield proved(Parts(tuple(proofs)))


def _unsplit(job: Job) -> list[Claim]:
    """The conjuncts of premises that are not yet premises, nor already taken case by case."""
    question = job.question
    conjunctions = [parts for parts in map(conjuncts, question.premises) if len(parts) > 1]
    if not conjunctions:
        return []
    stated = {*question.premises, *job.plan.also}
    distinct = dict.fromkeys(part for parts in conjunctions for part in parts)
    return [part for part in distinct if part not in stated]


def _split(job: Job) -> Iterator[Finding]:
    parts = _unsplit(job)
    answer = job.child(job.question.about(job.question.claim, parts)).solve()
    if answer.rule:
        lemmas = tuple(Lemma(part, Premise(), len(job.question.premises)) for part in parts)
        yield proved(Lemmas(lemmas, answer.rule), *answer.notes)
    elif answer.status == "refuted" and answer.judgement.derivation:
        yield refuted(answer.judgement.witness, answer.judgement.rule, guess=True)
    yield undecided("found nothing.", *answer.notes)


def _denials(job: Job) -> Iterator[Finding]:
    """Suppose that the claim fails, and prove what a premise denies."""
    question = job.question
    supposed = (0,) if isinstance(question.claim, Not) else ()
    notes = [] if supposed else [CONTRADICTORY]
    richer = supposing(question, supposed, job.budget)
    for number, premise in enumerate(question.premises):
        if not isinstance(premise, Not):
            continue
        if denied_statement(premise) and all(map(is_logical, richer.premises)):
            continue  # the searches on statements try that
        child = job.child(
            richer.about(premise.denied),
            wanted=PROVES,
            without=job.plan.without | {"denials"},
            most=min(job.plan.most, Cost.MODERATE),
        )
        if proof := child.solve().rule:
            yield proved(Contradiction(supposed, number, proof), *notes)


def _cases(job: Job) -> Iterator[Finding]:
    premises = job.question.premises
    if prod(len(alternatives(premise)) for premise in premises) > MAX_CASES:
        raise LimitError(f"the limit of {MAX_CASES} cases among the premises' alternatives")
    number = next(n for n, premise in enumerate(premises) if len(alternatives(premise)) > 1)
    answers, also = [], (*job.plan.also, premises[number])
    for case in cases(job.question, number):
        answer = job.child(case, also=also).solve()
        answers.append(answer)
        if answer.status == "refuted":
            yield refuted(answer.judgement.witness, answer.judgement.rule, guess=True)
        elif answer.status == "unknown":
            yield undecided("left a case open.", *answer.notes)
    proofs = tuple(answer.rule for answer in answers if answer.rule)
    if len(proofs) == len(answers):
        contradictory = all(CONTRADICTORY in answer.notes for answer in answers)
        notes = [CONTRADICTORY] if contradictory else []
        yield proved(Cases(number, proofs), *notes)


PREMISE = Search(
    "the premises",
    lambda job: is_given(job.question),
    Cost.INSTANT,
    lambda _: [proved(Premise())],
    PROVES,
    causal=True,
    families=EVERY_FAMILY,
)
CONTRADICTION = Search(
    "the search for a contradiction",
    lambda job: not job.question.model and any(map(denied_statement, job.question.premises)),
    Cost.INSTANT,
    _contradiction,
    PROVES,
    causal=True,
)
PARTS = Search(
    "the proof of each part",
    lambda job: len(conjuncts(job.question.claim)) > 1,
    Cost.INSTANT,
    _parts,
    DECIDES,
    families=EVERY_FAMILY,
    whole=True,
    causal=True,
)
SPLIT = Search(
    "the premises one by one",
    _unsplit,
    Cost.INSTANT,
    _split,
    DECIDES,
    families=EVERY_FAMILY,
    whole=True,
    causal=True,
)
ALTERNATIVES = Search(
    "the search for a proof of one alternative",
    _has_alternatives,
    Cost.QUICK,
    _alternatives,
    DECIDES,
    causal=True,
    families=EVERY_FAMILY,
)
DENIALS = Search(
    "the search for a contradiction",
    lambda job: any(isinstance(premise, Not) for premise in job.question.premises),
    Cost.MODERATE,
    _denials,
    PROVES,
    "denials",
    causal=True,
)
CASES = Search(
    "the argument by cases",
    lambda job: has_cases(job.question),
    Cost.QUICK,
    _cases,
    DECIDES,
    causal=True,
    families=EVERY_FAMILY,
)
