"""What was asked."""

from collections.abc import Callable

from indep.explain.core.scope import scope_of
from indep.kernel.core.language import Node
from indep.kernel.core.question import Question
from indep.render.blocks import Block, Heading, Row, Text, some
from indep.text.printing.notation import Math, abridged
from indep.text.printing.spelling import headers_of

_MOST_PREMISES = 12
_LONGEST_HEADING = 300  # pieces


def opening(question: Question, status: str, spelled: Callable[[Node], Math]) -> list[Block]:
    headers = list(headers_of(question.setting, spelled))
    stated = [*headers, *map(spelled, question.premises[:_MOST_PREMISES])]
    rows = [Row(abridged(line, _LONGEST_HEADING)) for line in stated]
    heading = Heading(status, abridged(spelled(question.claim), _LONGEST_HEADING))
    scope = f"Asked of {scope_of(question.setting, question.claim)}"
    if not rows:
        return [heading, Text(f"{scope}.")]
    total = len(headers) + len(question.premises)
    return [heading, Text(f"{scope}, given:"), some(rows, _MOST_PREMISES, total)]
