"""Equations that are factorizations, and so amount to a list of independences."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from indep.kernel.calculus.relations import is_product, relation
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import SURE, Atom
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Claim, Equation, Independence
from indep.kernel.core.question import Question
from indep.search.calculus.restatements import after
from indep.search.calculus.vectors import subtract
from indep.search.core.scheduler import Proof

_MOST_ORDERINGS = 150  # each wraps the proof once more, and the kernel limits that depth


def _names(atom: Atom) -> list[str]:
    return sorted(name for name, state in atom if state is None)


def _blocks(equation: Equation, budget: Budget) -> list[Any] | None:
    """Peel off, last first, variables that stand in the whole and in just one other marginal."""
    found = relation(equation, [SURE], budget)
    powers, remaining, blocks = found.powers, SURE.union(*found.atoms), []
    while True:
        budget.spend(sum(map(len, powers)))
        whole = SURE.union(*powers)
        if cancelled := _names(remaining - whole):  # these may depend on all that came before
            blocks.append([cancelled, _names(whole)])
        if not powers:
            return blocks[::-1]
        sign = powers.pop(whole, 0)
        counts = Counter(event for atom in powers for event in atom)
        alone = frozenset(e for e, count in counts.items() if count == 1 and e[1] is None)
        family = next((atom for atom in powers if powers[atom] == -sign and atom & alone), None)
        if family is None:
            return None
        del powers[family]
        blocks.append([_names(family & alone), _names(family - alone)])
        remaining = whole - (family & alone)
        subtract(powers, Fraction(sign), {family - alone: Fraction(1)})
        subtract(powers, Fraction(-sign), {remaining: Fraction(1)})
        powers.pop(SURE, None)


def _ordering(question: Question, index: int, budget: Budget) -> tuple[Proof, Question] | None:
    premise = question.premises[index]
    if not isinstance(premise, Equation) or not is_product(premise):
        return None
    try:
        if (blocks := _blocks(premise, budget)) is None:
            return None
        step: Proof = {"kind": "ordering", "premise": index, "blocks": blocks}
    except CertificateError:
        return None
    richer = after(step, question, budget)
    return (step, richer) if richer else None


def with_orderings(question: Question, budget: Budget) -> tuple[Question, Callable[[Proof], Proof]]:
    """The question with the independences that its equations give as further premises, and a
    function that turns a proof of that question into a proof of this one.
    """
    steps: list[Proof] = []
    for index in reversed(range(len(question.premises))):
        if len(steps) < _MOST_ORDERINGS and (found := _ordering(question, index, budget)):
            steps.append(found[0])
            question = found[1]

    def wrap(proof: Proof) -> Proof:
        for step in reversed(steps):
            proof = {**step, "proof": proof}
        return proof

    return question, wrap


def implied_statements(claim: Claim, budget: Budget) -> list[Independence]:
    """The independences that an equation gives, if it is a factorization."""
    found = _ordering(Question(claim, (claim,)), 0, budget)
    premises = found[1].premises if found else ()
    return [s for s in premises if isinstance(s, Independence) and s.x and s.y]
