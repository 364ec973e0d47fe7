"""A proof by signs, told directly where one identity or some arithmetic will do."""

from contextlib import suppress

from indep.explain.core.outline import Outline, Writer
from indep.explain.signs.bounds import comparison
from indep.explain.signs.cases import by_cases
from indep.explain.signs.posteriors import calculation
from indep.explain.signs.vocabulary import Vocabulary
from indep.explain.tables.values import computed_values
from indep.kernel.core.check import Derivation
from indep.kernel.core.definedness import required
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import (
    Applied,
    Equation,
    Independence,
    Not,
    Parameter,
    events_in,
    nodes_in,
)
from indep.kernel.signs.conditions import FALSE
from indep.render.blocks import Block, Formulas, Text
from indep.render.figures import counted
from indep.text.printing.notation import Math, abridged, named
from indep.text.printing.printer import events_of, printed

_LONGEST_PREMISE = 160  # pieces


def signs(step: Derivation) -> list[Block]:
    goal = step.goal
    settled_by = step.details[1].get(FALSE)  # the claim or a premise, if the tables alone decide it
    if settled_by is not None and settled_by >= 0:
        premise = abridged(printed(goal.premises[settled_by]), _LONGEST_PREMISE)
        return [Text("The premise ", premise, " cannot hold here, so it implies anything.")]
    if settled_by is not None:
        has_symbol = any(isinstance(node, Applied | Parameter) for node in nodes_in(goal.claim))
        if not (has_symbol or any(events_in(goal.claim))):
            return [Text("This is arithmetic.")]
        if values := computed_values(goal):
            return values
    with suppress(CertificateError, LimitError):
        if blocks := _directly(Vocabulary(step)):
            return blocks
    return by_cases(step)


def _directly(vocabulary: Vocabulary) -> list[Block]:
    claim, (left, right, _) = vocabulary.step.goal.claim, vocabulary.claim
    if not (blocks := calculation(vocabulary) or comparison(vocabulary)):
        return []
    lead: list[str | Math] = []
    if vocabulary.states:
        lead += "Take any ", events_of(vocabulary.states.items()), ". "
    if any(isinstance(node, Independence) for node in nodes_in(claim)):
        lead += "With two states each, the independence says ", printed(Equation(left, right)), ". "
    if isinstance(blocks[0], Formulas):
        is_partial = any(required(left) + required(right)) and not isinstance(claim, Not)
        opening = "Now" if lead else "Proof"
        lead.append(f"{opening}, wherever both sides are defined:" if is_partial else f"{opening}:")
    return [Text(*lead), *blocks] if lead else blocks


def responses(step: Derivation) -> Outline:
    source = step.rule.source
    count = counted(len(step.parts[0].goal.setting.declared[source] or ()), "way")
    return [
        Text(
            "However many states ",
            named(source),
            " has, all that matters is how its children then "
            f"respond to their other parents. That can be in {count}, so take these as its states.",
        ),
        step.parts[0],
    ]


WRITERS: dict[str, Writer] = {"signs": signs, "responses": responses}
