"""What to tell the author of a step that is not proved."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, combinations

from indep.checker.proof_state import MODEL, Line, ProofState, Use
from indep.checker.reasons import FACT, REASONS
from indep.kernel.core.language import (
    Equation,
    Expression,
    Independence,
    Not,
    alternatives,
    conjuncts,
    negation,
    nodes_in,
    operands,
)
from indep.kernel.core.question import Question
from indep.kernel.independence.axioms import AXIOMS, is_instance
from indep.kernel.judgement import Judgement
from indep.proofs.homework.rounding import decimal_in
from indep.proofs.recipes import Single
from indep.proofs.stepping import single_steps
from indep.text.printing.printer import write_claim

_NEEDS_POSITIVE = "Intersection can fail where there are zeros, and there is no `positive` line."
_MOST_FACTS = 24
_MOST_LABELS = 12


def _labels(labels: Sequence[str]) -> str:
    listed = ", ".join(map(_spoken, labels[:_MOST_LABELS]))
    return f"{listed}, ..." if len(labels) > _MOST_LABELS else listed


def _spoken(label: str) -> str:
    """A line with no label goes by its number; those of an exercise are numbered from 0."""
    if label.startswith("#0."):
        return f"the assumption on line {label[3:]} of the exercise"
    return f"line {label[1:]}" if label.startswith("#") else label


def _lacks_positivity(proof_state: ProofState, entry: Line) -> bool:
    """Whether the step would be a use of intersection under a `positive` line."""
    if proof_state.positive:
        return False
    choices: Iterable[Sequence[str]] = [entry.cites or ()]
    if entry.rule == "intersection" and entry.cites is None:
        latest = list(proof_state.facts)[-_MOST_FACTS:]
        choices = chain(combinations(latest, 1), combinations(latest, 2))
    return any(proof_state.fits_rule(entry, "intersection", labels) for labels in choices)


def _lacks_gaussian(proof_state: ProofState, entry: Line) -> str:
    if entry.rule and REASONS[entry.rule].gaussian and proof_state.setting.family != "gaussian":
        return f"{entry.rule} holds only for Gaussians, and there is no `gaussian` line."
    return ""


def _bad_citations(proof_state: ProofState, entry: Line) -> str:
    unproved = proof_state.unproved_citations(entry)
    if not unproved:
        return ""
    verb = "was" if len(unproved) == 1 else "were"
    return f"It cites {_labels(unproved)}, which {verb} not proved."


def for_false_step(proof_state: ProofState, entry: Line, links_hold: bool) -> str:
    if _lacks_positivity(proof_state, entry):
        return _NEEDS_POSITIVE
    if lack := _lacks_gaussian(proof_state, entry):
        return f"The step is false: {lack}"
    if entry.role == "ends" and not isinstance(entry.claim, Equation):
        return "What the chain says of its two ends is false."
    if entry.role == "ends" and links_hold:
        return (
            "Each link holds wherever it is defined, but the two ends differ at states where the "
            "middle of the chain is undefined."
        )
    if entry.role == "ends":
        return "The two ends of the chain are not equal."
    if proof_state.task is not None and entry.claim == Not(proof_state.task.goal):
        return (
            "The step is false in some distribution that the exercise allows. If you mean that the "
            "goal does not follow, hand in the line `counterexample` and then a table."
        )
    causes = _bad_citations(proof_state, entry), _missing_fact(proof_state, entry)
    return " ".join(["The step is false.", *filter(None, causes)])


def for_rounded_value(proof_state: ProofState, entry: Line) -> str:
    """A step that computes with a number that was rounded before is false, but may be fair."""
    if proof_state.task is None:
        return ""
    chain = [line.claim for line in proof_state.lines if line.label == entry.label]
    claims = chain if entry.role == "ends" else [entry.claim]
    sides = [side for claim in claims for part in conjuncts(claim) for side in operands(part)]
    for middle in filter(None, map(decimal_in, proof_state.facts.values())):
        if any(side != middle and middle in nodes_in(side) for side in sides):
            return (
                f"It computes with the rounded {write_claim(middle)}, and so is not exact. "
                "Use the exact value, or have a person mark it."
            )
    return ""


def _what_would_do(needs: Sequence[str] | None) -> str:
    if needs is None:
        return ""
    if not needs:
        return " It is true by the laws of probability alone, with no `by`."
    return f" It is true, and `by {_labels(needs)}` would give it."


def for_miscited_step(
    proof_state: ProofState,
    entry: Line,
    near: Sequence[str],
    cited_enough: bool,
    needs: Sequence[str] | None,
) -> str:
    """`needs` are facts from which it does follow, if any were found."""
    cites = entry.cites or ()
    if bad := _bad_citations(proof_state, entry):
        return bad + _what_would_do(needs)
    if entry.rule == "intersection" and not proof_state.positive:
        return _NEEDS_POSITIVE + _what_would_do(needs)
    opening = f"It is not {entry.rule} of {_labels(cites)}."
    rules = [r for r in AXIOMS if r != "intersection" or proof_state.positive]
    rules.sort(key=lambda rule: rule != entry.rule)
    choices = [cites, *((*cites, n) for n in near), *combinations(cites, 1), *combinations(near, 1)]
    for labels in [*choices, *combinations(near, 2)]:
        for rule in rules:
            if proof_state.fits_rule(entry, rule, labels):
                return f"{opening} It is true, and `by {rule} {_labels(labels)}` would give it."
    opening = f"{opening} {_missing_fact(proof_state, entry)}".strip()
    return opening + _what_would_do(cites if cited_enough else needs)


def _written(use: Use) -> str:
    """As a student would type it. A fact with no label of its own is found without being cited."""
    labels = [label for label in use.labels if label != MODEL]
    typed = [label for label in labels if re.fullmatch(r"[^#].*|#\d+", label)]
    cited = ", ".join(map(_spoken, labels)) if typed == labels else ""
    if use.rule == FACT:
        return f"`by {cited or ('assumption' if labels else 'substitution')}`"
    return f"`by {f'{use.rule} {cited}'.strip()}`"


def for_step_with_no_reason(proof_state: ProofState, entry: Line, proof: Judgement | None) -> str:
    """It is not one use of the reason that it names, or of any that is allowed."""
    allowed = [FACT, *proof_state.task.allow] if proof_state.task else list(REASONS)
    rules = sorted((r for r in REASONS if r in allowed), key=lambda rule: rule != entry.rule)
    opening = _why_the_reason_fails(proof_state, entry, allowed)
    if right := proof_state.find_use(entry, rules, None):
        return f"{opening} The right reason is {_written(right)}."
    unnamed = replace(entry, rule=None, cites=None)
    if unnamed != entry and proof_state.task and proof_state.use_among(unnamed, rules):
        return f"{opening} It passes if you leave the reason out."
    if entry.rule is None or entry.rule in allowed:
        forbidden = [rule for rule in REASONS if rule not in allowed]
        if use := proof_state.find_use(entry, forbidden, None):
            opening += f" It is one use of {use.rule}, which this exercise does not allow."
    elif proof_state.find_use(entry, [entry.rule], None):
        return opening
    if proof is None:
        return f"{opening} {_missing_fact(proof_state, entry)}".strip()
    return f"{opening} {_how_to_split(proof_state, entry, allowed)}"


def _why_the_reason_fails(proof_state: ProofState, entry: Line, allowed: Sequence[str]) -> str:
    if entry.rule is None and proof_state.task and (most := proof_state.task.steps):
        if proof_state.leaps_to_goal(entry):
            return "It goes to the goal straight from what the exercise gives, and is not one use."
        means = "what it cites" if entry.cites else "the allowed reasons"
        return f"No way was found to get it in at most {most} uses of {means}."
    if entry.rule is None:
        return f"It is not one use of {'what it cites' if entry.cites else 'any allowed reason'}."
    if entry.rule not in allowed:
        return f"This exercise does not allow {entry.rule}."
    if entry.rule == "intersection" and not proof_state.positive:
        return _NEEDS_POSITIVE
    if lack := _lacks_gaussian(proof_state, entry):
        return f"The reason {lack}"
    cited = f" on {_labels(entry.cites)}" if entry.cites else ""
    return f"It is not one use of {entry.rule}{cited}."


def _how_to_split(proof_state: ProofState, entry: Line, allowed: Sequence[str]) -> str:
    """For a true step that is more than one use of a reason: the first line of a way to it."""
    if proof_state.setting.sizes is not None:
        return "It is true, but too large for one step."
    steps = _way_to(proof_state, entry, allowed)
    if not steps:
        return "It is true, but too large for one step."
    opening = f"It is true, but too large: it can be done in {len(steps)} steps."
    first = steps[0]
    if (
        entry.role == "link"
        and first.link
        and operands(first.claim)[:1] == operands(entry.claim)[:1]
    ):
        middle = f"`= {write_claim(operands(first.claim)[1])}`"
        start = _line_before(proof_state, entry)
        if start.line != entry.line:
            return f"{opening} Put this line before it: {middle}, {_written(first.use)}."
        if start.role == "link":
            return f"{opening} Put this between its two sides: {middle}."
    place = "its chain" if entry.role == "link" and not _begins_chain(proof_state, entry) else "it"
    line = f"`{write_claim(first.claim)}`, {_written(first.use)}"
    return f"{opening} Put this line before {place}: {line}."


def _line_before(proof_state: ProofState, link: Line) -> Line:
    """The link before it, or else the ends of its chain, which are on the chain's first line."""
    chain = [line for line in proof_state.lines if line.label == link.label]
    return chain[next(place for place, line in enumerate(chain) if line is link) - 1]


def _begins_chain(proof_state: ProofState, link: Line) -> bool:
    line = _line_before(proof_state, link)
    return line.role == "ends" and line.line == link.line


def _way_to(proof_state: ProofState, entry: Line, allowed: Sequence[str]) -> list[Single]:
    """The lines that are still to be written. The first cites no other of them.

    A link stands as the equation from its chain's start, which goes on from the line before.
    """
    facts, is_link = proof_state.facts, entry.role == "link"
    setting, clock = proof_state.setting, proof_state.clock
    ways: list[list[Single]] = []
    # The way from the assumptions alone stays the same while its hints are followed.
    for known in (
        [facts] if is_link or facts == proof_state.assumptions else [proof_state.assumptions, facts]
    ):
        steps = _from_chain_starts(single_steps(entry.claim, known, setting, allowed, clock) or [])
        written = [place for place, step in enumerate(steps) if proof_state.is_stated(step.claim)]
        remaining = steps[written[-1] + 1 :] if written and not is_link else steps
        if len(remaining) < 2:
            continue
        first = remaining[0]
        line = Line("step", entry.line, "", first.claim)
        if use := proof_state.find_use(line, allowed, None) or proof_state.use_among(line, allowed):
            is_plain = proof_state.fits_rule(line, use.rule, use.labels)
            shown = use if is_plain else Use(first.use.rule, ())
            ways.append([first._replace(use=shown), *remaining[1:]])
            if written:
                break
    return min(ways, key=len, default=[])


def _from_chain_starts(steps: list[Single]) -> list[Single]:
    starts: dict[str, Expression] = {}
    return [
        step._replace(
            claim=replace(step.claim, left=starts.setdefault(step.label, step.claim.left))
        )
        if step.link and isinstance(step.claim, Equation)
        else step
        for step in steps
    ]


def _missing_fact(proof_state: ProofState, entry: Line) -> str:
    """The second input of a contraction or an intersection, of which one input is cited."""
    claim = entry.claim
    if not isinstance(claim, Independence):
        return ""
    for fact in map(proof_state.facts.get, entry.cites or ()):
        if not isinstance(fact, Independence):
            continue
        for x, y in ((claim.x, claim.y), (claim.y, claim.x)):
            rest = tuple(name for name in y if name not in fact.x + fact.y)
            half = tuple(name for name in y if name not in rest)
            for given in (claim.z, claim.z + half) if rest and half else ():
                other = Independence(x, rest, given, claim.context)
                if is_instance(entry.rule or "", [fact, other], claim):
                    return f"For {entry.rule} it would also need the fact {write_claim(other)}."
    return ""


def for_gap(proof_state: ProofState, entry: Line, needs: Sequence[str] | None) -> str:
    cited = proof_state.cited_facts(entry)
    opening = (
        f"It does not follow from {_labels(cited) if cited else 'the laws of probability'} alone."
    )
    if _lacks_positivity(proof_state, entry):
        opening += f" {_NEEDS_POSITIVE}"
    if proof_state.task and needs:  # citing them all would not be one use
        return f"{opening} It is true, but too large for one step."
    return opening + _what_would_do(needs)


def for_undefined_terms(asked: Question, meant: Question) -> str:
    """For a step that fails only where a comparison has no value."""
    stated = {*asked.premises, *alternatives(asked.claim)}
    needed = [premise for premise in meant.premises if premise not in stated]
    needed += [negation(part) for part in alternatives(meant.claim) if part not in stated]
    fix = ", ".join(f"`{write_claim(claim)}`" for claim in dict.fromkeys(needed[:3]))
    return f"It was seen to fail only where a term is undefined. To rule that out, assume {fix}."


def for_unknown_step(limit: str, needs: Sequence[str] | None) -> str:
    missing = (
        "No proof from what it cites" if needs is not None else "No proof and no counterexample"
    )
    opening = limit or f"{missing} was found. Smaller steps may go through."
    return opening + _what_would_do(needs)
