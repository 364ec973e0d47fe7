"""What a proof needs, and what needs no proof."""

from collections import Counter
from dataclasses import replace

from indep.kernel.core.errors import CertificateError, InputError
from indep.kernel.core.language import Claim, Equation, Expression, Independence, Inequality
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.kernel.entailment import entails
from indep.kernel.judgement import Judgement
from indep.kernel.sizes.telescoping import terms_of


def needed_premises(question: Question, proof: Rule | None) -> list[int]:
    """Those without which the kernel rejects the same certificate, left out one after another."""
    # Rules cite premises by number, so one that says nothing holds the place of each that goes.
    blank, kept = Independence((), ()), list(question.premises)
    for index, premise in enumerate(question.premises):
        kept[index] = blank
        try:
            Judgement(replace(question, premises=tuple(kept)), "proved", proof)
        except (CertificateError, InputError):
            kept[index] = premise
    return [index for index, premise in enumerate(kept) if premise is not blank]


def is_evident(claim: Claim) -> bool:
    """Whether its terms cancel as they stand, or its sides differ only in the order of things."""
    if not isinstance(claim, Equation | Inequality):
        return False
    if isinstance(claim, Inequality) and claim.sign not in ("<=", ">="):
        return False
    signs: Counter[Expression] = Counter()
    for sign, term in terms_of(claim.left) + terms_of(claim.right, -1):
        signs[term] += sign
    if all(term == 0 or not count for term, count in signs.items()):
        return True
    return entails(Question(claim, (replace(claim, right=claim.left),)), ())
