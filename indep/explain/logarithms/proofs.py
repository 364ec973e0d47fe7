"""Steps that take logarithms out of a claim."""

from indep.explain.core.outline import Outline, Writer
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Equation, events_in
from indep.render.blocks import Block, Text, formulas
from indep.text.printing.printer import printed


def _says_something(part: Derivation) -> bool:
    claim = part.goal.claim
    is_truism = isinstance(claim, Equation) and claim.left == claim.right
    return not is_truism and any(events_in(claim))


def _shown(lead: str, *parts: Derivation) -> list[Block | Derivation]:
    outline: list[Block | Derivation] = []
    for part in filter(_says_something, parts):
        outline += [Text(lead), formulas([printed(part.goal.claim)]), part]
    return outline


def _weights(parts: list[Derivation]) -> list[Block]:
    claims = dict.fromkeys(part.goal.claim for part in parts if _says_something(part))
    if not claims:
        return []
    return [
        Text("The logarithms can be given one weight, since:"),
        formulas(map(printed, claims), 6),
    ]


def gathering(step: Derivation) -> Outline:
    *conditions, products, rest = step.parts
    lead = "A sum of logarithms is the logarithm of a product."
    return [
        *_weights(conditions),
        *(
            _shown(
                f"{lead} So these must compare:"
                if step.rule.ordered
                else f"{lead} So they cancel if:",
                products,
            )
            or [Text(f"{lead} So they cancel.")]
        ),
        *_shown("What is left to show is:", rest),
    ]


def gibbs(step: Derivation) -> Outline:
    *conditions, _, totals, rest = step.parts
    lead = "By Gibbs' inequality, a sum of W log(W / Q) is not negative if Q and W have one total:"
    return [
        *_weights(conditions),
        *(_shown(lead, totals) or [Text("The logarithms cancel.")]),
        *_shown("What is left to show is:", rest),
    ]


def entropy(step: Derivation) -> Outline:
    rest = step.parts[-1]
    if rest.rule.name == "entropy":
        return [rest]
    return [
        Text("By the definition of entropy, the claim is:"),
        formulas([printed(rest.goal.claim)]),
        rest,
    ]


def exponential(step: Derivation) -> Outline:
    (rest,) = step.parts
    lead = Text("Without its logarithms, ", printed(step.goal.premises[step.rule.premise]), " is:")
    return [lead, formulas([printed(rest.goal.premises[-1])]), rest]


WRITERS: dict[str, Writer] = {
    "exponential": exponential,
    "gathering": gathering,
    "gibbs": gibbs,
    "entropy": entropy,
    "surprisal": entropy,
}
