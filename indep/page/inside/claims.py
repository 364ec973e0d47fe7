"""A claim about a model, or about what premises imply."""

import re
from functools import partial
from typing import Any

from indep.api.implies import implies
from indep.kernel.core.errors import InputError
from indep.page.inside.models import model_of
from indep.page.inside.replies import Reply, exported, located_error

_PLACE = re.compile(r"(?:premise|assumption) (\d+): (?:(column \d+): )?|the claim: ")


def check_claim(model: dict[str, Any] | None, premises: str, claim: str) -> Reply:
    """The premises stand one on a line. Beside a model they are what `assume` takes."""
    lines = enumerate(premises.split("\n"), 1)
    stated = {
        number: line for number, line in lines if line.strip() and not line.lstrip().startswith("#")
    }
    source = None if model is None else model_of(**model)[0]
    try:
        if source is None:
            verdict = implies(list(stated.values()), claim)
        else:
            verdict = source.check(claim, assume=list(stated.values()))
    except InputError as error:
        return Reply({"error": _placed(str(error), list(stated), premises, claim)})
    response = {"status": verdict.status, "summary": verdict.claim, "html": verdict._repr_html_()}
    return Reply(response, partial(exported, [verdict]))


def _placed(message: str, numbers: list[int], premises: str, claim: str) -> dict[str, Any]:
    """A premise goes by its line here, and not by its number."""
    effect = ""
    if "do(" in claim:
        effect = "To ask whether data fix an effect, put `identifiable:` in front"
    message = message.replace("For the value of one, use prob()", effect)
    if place := _PLACE.match(message):
        message = message[place.end() :]
    if place and place[1]:
        where = ", ".join(filter(None, (f"line {numbers[int(place[1]) - 1]}", place[2])))
        return located_error(f"{where}: {message}", "premises", premises)
    in_claim = located_error(message, "claim", claim)
    in_premises = located_error(message, "premises", premises)
    return in_premises if in_premises["line"] and not in_claim["line"] else in_claim
