"""Steps that put a claim or a premise in another form, and leave the rest to a further proof."""

from indep.explain.core.logic import parts
from indep.explain.core.outline import Outline, Writer
from indep.kernel.core.check import Derivation
from indep.kernel.core.logic import is_given
from indep.kernel.core.question import Question
from indep.render.blocks import Text, formulas
from indep.text.printing.printer import printed

_MOST_GAINED = 9


def _rewritten(before: str, after: str = "") -> Writer:
    """A writer of the new claim or premises. With `after`, it names the premise that is used."""

    def write(step: Derivation) -> Outline:
        (rest,), premises = step.parts, step.goal.premises
        if rest.goal.claim is step.goal.claim:
            added = rest.goal.premises[len(premises) :]
            lines = [premise for premise in added if not is_given(Question(premise))]
        else:
            lines = [rest.goal.claim]
        used = printed(premises[step.rule.premise]) if after else ""
        return [Text(before, used, after), formulas(map(printed, lines), _MOST_GAINED), rest]

    return write


WRITERS: dict[str, Writer] = {
    "ordering": _rewritten("The premise ", " is a factorization, so it gives:"),
    "substitution": _rewritten("With the premise ", " put in, what is left to show is:"),
    "multiple": _rewritten("Less a multiple of the premise ", ", what is left to show is:"),
    "crossing": _rewritten("Multiplied through by the denominators, the claim is:"),
    "summed": _rewritten("The premise ", " gives:"),
    "unfolding": _rewritten("By definition, the claim is:"),
    "order": parts,
}
