"""The steps of logic, which hold whatever the claims are about."""

from indep.explain.core.outline import Outline, Writer, under_headings
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Equation, Independence
from indep.render.blocks import Text
from indep.text.printing.notation import joined
from indep.text.printing.printer import printed


def premise(step: Derivation) -> Outline:
    claim = step.goal.claim
    if isinstance(claim, Equation) and claim.left == claim.right:
        return [Text("The two sides are the same.")]
    empty = isinstance(claim, Independence) and not (claim.x and claim.y)
    return [Text("One side is empty, so it always holds." if empty else "It is a premise.")]


def _indirect(step: Derivation, opening: str, ending: str) -> Outline:
    """The opening gives way to what the step supposes, if it supposes anything."""
    (rest,) = step.parts
    supposed = joined("; ", map(printed, rest.goal.premises[len(step.goal.premises) :]))
    lead = ("Suppose ", supposed, ". Then ") if supposed else (opening,)
    if rest.goal.claim in rest.goal.premises:  # it may be a premise, a case or what is supposed
        return [Text(*lead, printed(rest.goal.claim), ending, " That is already known.")]
    return [Text(*lead, printed(rest.goal.claim), ending), rest]


def alternative(step: Derivation) -> Outline:
    return _indirect(step, "One alternative is enough: ", " holds.")


def contradiction(step: Derivation) -> Outline:
    return _indirect(step, "By the other premises, ", " holds, which a premise denies.")


def cases(step: Derivation) -> Outline:
    number = step.rule.premise
    return under_headings(
        step.parts, lambda case: Text("Case ", printed(case.goal.premises[number]), ".")
    )


def parts(step: Derivation) -> Outline:
    return under_headings(step.parts, lambda part: Text("To show: ", printed(part.goal.claim), "."))


def lemmas(step: Derivation) -> Outline:
    *earlier, rest = step.parts
    goal = step.goal
    proved = [part for part in earlier if part.rule.name != "premise"]
    only_independences = all(isinstance(part.goal.claim, Independence) for part in proved)
    if not (proved and only_independences and isinstance(goal.claim, Equation)):
        return [
            *under_headings(proved, lambda part: Text("Lemma: ", printed(part.goal.claim), ".")),
            rest,
        ]
    # The chain of equalities names each independence where it is used.
    sources = []
    if goal.model is not None:
        sources.append("the model's tables")
    if goal.premises:
        sources.append("the premises")
    if all(part.rule.name == "factor" for part in proved):
        sources = ["splitting the model's tables in two"]
    return [rest, Text(f"Each independence follows from {' and '.join(sources)}.")]


WRITERS: dict[str, Writer] = {
    "premise": premise,
    "lemmas": lemmas,
    "alternative": alternative,
    "contradiction": contradiction,
    "cases": cases,
    "parts": parts,
}
