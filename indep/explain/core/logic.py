"""The steps of logic, which hold whatever the claims are about."""

from indep.explain.core.outline import Outline, Writer, stating, the_first_few
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Equation, Independence
from indep.render.blocks import Prose, Text
from indep.text.printing.notation import joined
from indep.text.printing.printer import printed


def premise(step: Derivation) -> Outline:
    claim, premises = step.goal.claim, step.goal.premises
    if isinstance(claim, Equation) and claim.left == claim.right:
        return [Text("The two sides are the same.")]
    if isinstance(claim, Independence) and not (claim.x and claim.y):
        return [Text("One side is empty, so it always holds.")]
    if isinstance(claim, Independence) and claim in premises:
        given = premises[premises.index(claim)]
        if isinstance(given, Independence) and set(given.x) != set(claim.x):
            return [Text("It follows by symmetry from ", printed(given), ".")]
    return [Text("It is a premise.")]


def _supposition(step: Derivation) -> Prose:
    (rest,) = step.parts
    supposed = joined(" and ", map(printed, rest.goal.premises[len(step.goal.premises) :]))
    return ("Suppose ", supposed, ". ") if supposed else ()


def _is_known(step: Derivation) -> bool:
    """Whether the claim is a premise, a lemma, a case or what is supposed."""
    return step.goal.claim in step.goal.premises


def alternative(step: Derivation) -> Outline:
    (rest,), supposition = step.parts, _supposition(step)
    chosen = printed(rest.goal.claim)
    if _is_known(rest):
        return [Text(*supposition, "We know ", chosen, ", which is one of the alternatives.")]
    return [*stating(*supposition, "It is enough to show", formula=chosen), rest]


def contradiction(step: Derivation) -> Outline:
    (rest,), supposition = step.parts, _supposition(step)
    shown = printed(rest.goal.claim)
    if _is_known(rest):
        return [Text(*supposition, "We know both ", shown, " and its negation, a contradiction.")]
    lead = "For a contradiction with what is assumed, we show"
    return [*stating(*supposition, lead, formula=shown), rest]


def cases(step: Derivation) -> Outline:
    def case(number: int, part: Derivation) -> Outline:
        supposed = part.goal.premises[step.rule.premise]
        heading = f"Case {number}: ", printed(supposed), "."
        if supposed == part.goal.claim:
            return [Text(*heading, " That is the claim.")]
        is_alternative = part.rule.name == "alternative" and not part.rule.supposed
        if is_alternative and part.parts[0].goal.claim == supposed:
            return [Text(*heading, " That is one of the alternatives in the claim.")]
        return [Text(*heading), part]

    return the_first_few([case(*numbered) for numbered in enumerate(step.parts, 1)], "case")


def parts(step: Derivation) -> Outline:
    distinct = {part.goal.claim: part for part in step.parts}
    if len(distinct) == 1:
        return step.parts[:1]
    sections: list[Outline] = [
        [*stating(f"Part {number}:", formula=printed(claim)), part]
        for number, (claim, part) in enumerate(distinct.items(), 1)
    ]
    return the_first_few(sections, "part")


def lemmas(step: Derivation) -> Outline:
    *earlier, rest = step.parts
    proved = [part for part in earlier if part.rule.name != "premise"]
    if not proved:
        return [rest]
    only_independences = all(isinstance(part.goal.claim, Independence) for part in proved)
    if only_independences and isinstance(step.goal.claim, Equation):
        # The calculation names each independence where it is used.
        return [rest, _source_of(proved, step)]
    sections: list[Outline] = [
        [*stating("Lemma:", formula=printed(part.goal.claim)), part] for part in proved
    ]
    outline = the_first_few(sections, "lemma")
    if _is_known(rest):
        return [*outline, Text("That is the claim.")]
    if rest.rule.name in ("cases", "alternative", "contradiction", "parts"):  # these have headings
        return [*outline, rest]
    return [*outline, *stating("It remains to show", formula=printed(rest.goal.claim)), rest]


def _source_of(independences: list[Derivation], step: Derivation) -> Text:
    source = "the premises"
    if all(part.rule.name == "factor" for part in independences):
        source = "the model's factorization"
    elif step.goal.model is not None:
        source = "the model and the premises" if step.goal.premises else "the model"
    if len(independences) == 1:
        return Text("Here ", printed(independences[0].goal.claim), f" follows from {source}.")
    return Text(f"Each independence that is used here follows from {source}.")


WRITERS: dict[str, Writer] = {
    "premise": premise,
    "lemmas": lemmas,
    "alternative": alternative,
    "contradiction": contradiction,
    "cases": cases,
    "parts": parts,
}
