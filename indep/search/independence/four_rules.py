"""The rules on four variables that Shannon's inequalities miss (Matúš and Studený).

Those that need positivity were found by trying each copy on each graphoid on four variables.

Only the statements are stored, with the copy to make. A rule's certificate is solved for when it
is first used, and its letters may stand for sets under a common condition.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.search.core.quota import StepQuota
from indep.search.independence.copying import prove_by_copy
from indep.search.independence.derivation import AxiomUse
from indep.search.independence.elementary import ElementaryClosure
from indep.search.independence.four_variables import (
    RELABELLINGS,
    STATEMENTS,
    letters,
    pattern,
    read,
    relabel,
)
from indep.search.independence.triples import Frame, Triple, subsets, support

# Premises, conclusion, and the variable to copy over a set.
_RULES = (
    ("AB AB|C CD|A CD|B", "CD", "A|CD"),
    ("AB AC|D CD|A CD|B", "AC", "C|B"),
    ("AB AC|D CD|A CD|B", "CD", "C|B"),
    ("AB AB|D AC|D CD|B", "AC", "A|D"),
    ("AB AC|D AD|C CD|B", "AC", "D|B"),
    ("AB AC|D AD|C CD|B", "AD", "C|B"),
    ("AB AC|D BD|C CD|B", "AC", "B|AC"),
    ("AB AC|D BC|D CD|B", "AC", "B|AD"),
    ("AB AB|C AC|D CD|B", "AC", "A|D"),
    ("AB|C AC|D BD|C CD|B", "AC|B", "B|C"),
    ("AB|C AB|D AC|D CD|B", "AC|B", "A|D"),
    ("AB|C AC|D AD|C CD|B", "AC|B", "D|B"),
    ("AB|C AC|D CD|A CD|B", "AC|B", "C|B"),
    ("AB|C AC|D BC|D CD|B", "AC|B", "B|AD"),
    ("AB AB|C AB|D CD|AB", "AB|CD", "A|CD"),
    ("AB|C AB|D AC|D CD|AB", "AC|BD", "A|D"),
    ("AB AB|C AC|D CD|AB", "AC|BD", "A|D"),
    ("AB|C AC|D BD|C CD|AB", "AC|BD", "B|C"),
    ("AB|C AC|D AD|C CD|AB", "AC|BD", "A|C"),
    ("AB|C AC|D CD|A CD|AB", "AC|BD", "A|BD"),
    ("AB|C AC|D BC|D CD|AB", "AC|BD", "C|D"),
)
_POSITIVE_RULES = (
    ("AB AB|C AD|C CD|AB", "AD", "C|B"),
    ("AB AB|CD AC CD|AB", "AB|C", "C|B"),
    ("AB AB|CD CD|A CD|AB", "AB|C", "A|"),
    ("AB AC BC|AD AD|BC", "AB|C", "A|"),
    ("AB|C AB|D CD|A CD|AB", "AB", "A|"),
    ("AB|C AB|CD AD|B CD|A", "AD|C", "A|B"),
    ("AB AC|D AC|BD BD|C BD|AC", "AB|C", "C|A"),
)
_solved: dict[int, AxiomUse | None] = {}


class _RelabelledRule(NamedTuple):
    """Its premises and conclusion are patterns, and its number is its place among the rules."""

    premises: int
    conclusion: int
    number: int
    relabelling: Frame


@cache
def _relabelled_rules() -> list[_RelabelledRule]:
    return [
        _RelabelledRule(
            pattern(relabel(read(text), order) for text in premises.split()),
            pattern([relabel(read(conclusion), order)]),
            number,
            order,
        )
        for number, (premises, conclusion, _) in enumerate(_RULES + _POSITIVE_RULES)
        for order in RELABELLINGS
    ]


def _step(rule: _RelabelledRule, frame: Frame, budget: Budget) -> AxiomUse | None:
    if rule.number not in _solved:
        premises, conclusion, copy = (_RULES + _POSITIVE_RULES)[rule.number]
        stated = list(map(read, premises.split()))
        copied, over = letters(copy[0]), letters(copy[1:])
        goal, positive = read(conclusion), rule.number >= len(_RULES)
        _solved[rule.number] = prove_by_copy(stated, goal, copied, over, positive, budget)
    step = _solved[rule.number]
    return step and step.lifted(rule.relabelling).lifted(frame)


@lru_cache(maxsize=65_536)
def _conclusions(held: int, positive: bool) -> list[_RelabelledRule]:
    """The rules that add something, one after another, to this pattern of statements."""
    applied = []
    for rule in _relabelled_rules() if held.bit_count() >= 4 else ():
        allowed = positive or rule.number < len(_RULES)
        if allowed and held & rule.premises == rule.premises and not held & rule.conclusion:
            held |= rule.conclusion
            applied.append(rule)
    return applied


def _frames(
    known: Sequence[Triple], blocks: Sequence[int], positive: bool, quota: StepQuota
) -> Iterator[Frame]:
    """Every rule has a premise with one letter given, or if it needs positivity, perhaps two."""
    seen = set()
    for triple in known:
        x, y, z = triple
        free = [block for block in blocks if not block & support(triple)]
        given = [block for block in blocks if not block & ~z]
        for third in given:
            quota.spend(len(blocks))
            for fourth in free + [block for block in given if positive and not block & third]:
                frame = tuple(sorted((x, y, third, fourth))), z & ~(third | fourth)
                if frame not in seen:
                    seen.add(frame)
                    yield Frame(*frame)


def apply_rules(
    known: Sequence[Triple], holding: ElementaryClosure, quota: StepQuota, everything: int = 0
) -> Iterator[tuple[Triple, partial[AxiomUse | None]]]:
    """New statements, each with the call that justifies it.

    A letter stands for a side of a known statement, or for any subset of `everything`.
    """
    blocks = sorted(
        {*(side for triple in known for side in triple[:2]), *subsets(everything)} - {0}
    )
    holds = cache(holding.__contains__)  # what is learnt meanwhile may wait for the next round
    for frame in _frames(known, blocks, holding.positive, quota):
        quota.spend(100)
        lifts = [0]
        for block in frame.blocks:
            lifts += [mask | block for mask in lifts]
        lifted = [(lifts[a], lifts[b], lifts[k] | frame.common) for a, b, k in STATEMENTS]
        held = sum(1 << place for place, triple in enumerate(lifted) if holds(triple))
        for rule in _conclusions(held, holding.positive):
            conclusion = lifted[rule.conclusion.bit_length() - 1]
            yield conclusion, partial(_step, rule, frame, quota.budget)
