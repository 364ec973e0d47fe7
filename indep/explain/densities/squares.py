"""An inequality between means, by completing a square."""

from indep.explain.core.needs import is_evident
from indep.explain.core.outline import Outline, Writer, stating
from indep.kernel.core.check import Derivation
from indep.render.blocks import Text
from indep.text.printing.printer import printed


def squares(step: Derivation) -> Outline:
    (equation,) = step.parts
    fact = "No square is negative, nor is the mean of one."
    if is_evident(equation.goal.claim):
        return [Text(fact)]
    return [
        *stating(fact, " So it is enough to show", formula=printed(equation.goal.claim)),
        equation,
    ]


WRITERS: dict[str, Writer] = {"squares": squares}
