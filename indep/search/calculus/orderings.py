"""Equations that are factorizations, and so amount to a list of independences."""

from collections import Counter
from fractions import Fraction
from functools import partial

from indep.kernel.calculus.relations import is_product, relation
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import SURE, Atom
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Claim, Equation, Independence, Names
from indep.kernel.core.question import Question
from indep.kernel.sums.rewriting import Blocks, Ordering
from indep.search.calculus.vectors import subtract
from indep.search.calculus.wrappers import Wrapper, restated, wrapped

_MOST_ORDERINGS = 150  # each wraps the proof once more, and the kernel limits that depth


def _names(atom: Atom) -> Names:
    return tuple(sorted(name for name, state in atom if state is None))


def _blocks(equation: Equation, budget: Budget) -> Blocks | None:
    """Peel off, last first, variables that stand in the whole and in just one other marginal."""
    stated = relation(equation, [SURE], budget)
    powers, remaining = stated.powers, SURE.union(*stated.atoms)
    blocks: list[tuple[Names, Names]] = []
    while True:
        budget.spend(sum(map(len, powers)))
        whole = SURE.union(*powers)
        if cancelled := _names(remaining - whole):  # these may depend on all that came before
            blocks.append((cancelled, _names(whole)))
        if not powers:
            return tuple(reversed(blocks))
        sign = powers.pop(whole, 0)
        counts = Counter(event for atom in powers for event in atom)
        alone = frozenset(e for e, count in counts.items() if count == 1 and e[1] is None)
        family = next((atom for atom in powers if powers[atom] == -sign and atom & alone), None)
        if family is None:
            return None
        del powers[family]
        blocks.append((_names(family & alone), _names(family - alone)))
        remaining = whole - (family & alone)
        subtract(powers, Fraction(sign), {family - alone: Fraction(1)})
        subtract(powers, Fraction(-sign), {remaining: Fraction(1)})
        powers.pop(SURE, None)


def _ordering(question: Question, index: int, budget: Budget) -> tuple[Wrapper, Question] | None:
    """The step that adds the independences of one premise, and the question with them."""
    premise = question.premises[index]
    if not isinstance(premise, Equation) or not is_product(premise):
        return None
    try:
        blocks = _blocks(premise, budget)
    except CertificateError:
        return None
    if blocks is None:
        return None
    step = partial(Ordering, index, blocks)
    richer = restated(question, step, budget)
    return (step, richer) if richer else None


def with_orderings(question: Question, budget: Budget) -> tuple[Question, Wrapper]:
    """The question with the independences that its equations give as further premises, and a
    function that turns a proof of that question into a proof of this one.
    """
    steps: list[Wrapper] = []
    for index in reversed(range(len(question.premises))):
        if len(steps) == _MOST_ORDERINGS:
            break
        if ordering := _ordering(question, index, budget):
            step, question = ordering
            steps.append(step)
    return question, partial(wrapped, steps)


def implied_statements(claim: Claim, budget: Budget) -> list[Independence]:
    """The independences that an equation gives, if it is a factorization."""
    ordering = _ordering(Question(claim, (claim,)), 0, budget)
    if ordering is None:
        return []
    _, richer = ordering
    return [s for s in richer.premises if isinstance(s, Independence) and s.x and s.y]
