"""Searches that take a question apart at `and`, `or` and `not`."""

from collections.abc import Iterator
from math import prod

from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Claim, Independence, Not, alternatives, conjuncts, negation
from indep.kernel.core.logic import cases, is_given, supposing
from indep.kernel.core.question import Question
from indep.kernel.core.schema import write
from indep.search.core.scheduler import (
    DECIDES,
    EVERY_FAMILY,
    PROVES,
    Answer,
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
    number, denied = next(
        (n, s) for n, s in enumerate(map(denied_statement, question.premises)) if s
    )
    most = min(job.plan.most, Cost.MODERATE)
    child = job.child(question.about(denied), wanted=PROVES, only="statements", most=most)
    if proof := child.solve().proof:
        step = {"kind": "contradiction", "supposed": [], "premise": number, "proof": proof}
        yield proved(step, CONTRADICTORY)


def _alternatives(job: Job) -> Iterator[Finding]:
    question, parts = job.question, alternatives(job.question.claim)
    place: dict[Claim, int] = {}
    for index, part in enumerate(parts):  # a statement equals its mirror image; keep the first
        place.setdefault(part, index)
    for part, index in place.items():
        if negation(part) in place:
            yield proved(
                {
                    "kind": "alternative",
                    "supposed": [place[negation(part)]],
                    "index": index,
                    "proof": GIVEN,
                }
            )
    for part, index in place.items() if question.model else ():
        if proof := job.child(question.about(part), wanted=DECIDES).solve().proof:
            yield proved({"kind": "alternative", "supposed": [], "index": index, "proof": proof})
    # If all the others fail, one must hold. That is the same question, so it may also refute.
    for index in (
        sorted(place.values(), key=lambda n: isinstance(parts[n], Not))
        if not is_logical(question.claim)
        else ()
    ):
        others = tuple(number for number in place.values() if number != index)
        answer = job.child(supposing(question, others, job.budget).about(parts[index])).solve()
        if answer.proof:
            yield proved(
                {
                    "kind": "alternative",
                    "supposed": list(others),
                    "index": index,
                    "proof": answer.proof,
                }
            )
        yield from _carried_over(answer)


def _carried_over(answer: Answer) -> Iterator[Finding]:
    """A counterexample to a smaller question, as one to the whole."""
    if (instance := answer.judgement.witness) is not None:
        yield refuted(instance, guess=True)


def _parts(job: Job) -> Iterator[Finding]:
    proofs, also = [], (*job.plan.also, job.question.claim)
    for index, part in enumerate(conjuncts(job.question.claim)):
        answer = job.child(job.question.about(part), also=also).solve()
        proofs.append(answer.proof)
        if answer.status == "refuted":
            step = {
                "kind": "alternative",
                "supposed": [],
                "index": index,
                "proof": answer.judgement.certificate,
            }
            yield refuted(answer.judgement.witness, step, guess=True)
        elif answer.status == "unknown":
            yield undecided(f"left part {index + 1} open.", *answer.notes)
            job.budget.spend(0)
            if "refuted" not in job.plan.wanted:
                return
    if all(proofs):
        yield proved({"kind": "parts", "proofs": proofs})


def _unsplit(job: Job) -> list[Claim]:
    """The conjuncts of premises that are not yet premises, nor already taken case by case."""
    question = job.question
    several = (parts for parts in map(conjuncts, question.premises) if parts[1:])
    found = dict.fromkeys(part for parts in several for part in parts)
    stated = {*question.premises, *job.plan.also} if found else set()
    return [part for part in found if part not in stated]


def _split(job: Job) -> Iterator[Finding]:
    parts = _unsplit(job)
    answer = job.child(job.question.about(job.question.claim, parts)).solve()
    lemmas = [
        {"claim": write(part), "proof": GIVEN, "sees": len(job.question.premises)} for part in parts
    ]
    if answer.proof:
        yield proved({"kind": "lemmas", "lemmas": lemmas, "proof": answer.proof}, *answer.notes)
    elif answer.status == "refuted" and answer.judgement.derivation:
        yield refuted(answer.judgement.witness, answer.judgement.certificate, guess=True)
    yield undecided("found nothing.", *answer.notes)


def _denials(job: Job) -> Iterator[Finding]:
    """Suppose that the claim fails, and prove what a premise denies."""
    question = job.question
    supposed = (0,) * isinstance(question.claim, Not)
    richer = supposing(question, supposed, job.budget)
    for number, premise in enumerate(question.premises):
        if isinstance(premise, Not) and not (
            denied_statement(premise) and all(map(is_logical, richer.premises))
        ):
            inner = job.child(
                richer.about(premise.denied),
                wanted=PROVES,
                without=job.plan.without | {"denials"},
                most=min(job.plan.most, Cost.MODERATE),
            )
            if proof := inner.solve().proof:
                step = {
                    "kind": "contradiction",
                    "supposed": list(supposed),
                    "premise": number,
                    "proof": proof,
                }
                yield proved(step, *[CONTRADICTORY] * (not supposed))


def _cases(job: Job) -> Iterator[Finding]:
    premises = job.question.premises
    if prod(len(alternatives(premise)) for premise in premises) > MAX_CASES:
        raise LimitError(f"the limit of {MAX_CASES} cases among the premises' alternatives")
    number = next(n for n, premise in enumerate(premises) if len(alternatives(premise)) > 1)
    answers, also = [], (*job.plan.also, premises[number])
    for case in cases(job.question, number):
        answers.append(answer := job.child(case, also=also).solve())
        if answer.status == "refuted":
            yield refuted(answer.judgement.witness, answer.judgement.certificate, guess=True)
        elif answer.status == "unknown":
            yield undecided("left a case open.", *answer.notes)
    if all(answer.status == "proved" for answer in answers):
        notes = [CONTRADICTORY] * all(CONTRADICTORY in answer.notes for answer in answers)
        proofs = [answer.proof for answer in answers]
        yield proved({"kind": "cases", "premise": number, "proofs": proofs}, *notes)


GIVEN = {"kind": "premise"}
PREMISE = Search(
    "the premises",
    lambda job: is_given(job.question),
    Cost.INSTANT,
    lambda _: [proved(GIVEN)],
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
    lambda job: conjuncts(job.question.claim)[1:],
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
    lambda job: (
        alternatives(claim := job.question.claim)[1:]
        and (job.question.model or not is_logical(claim))
    ),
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
