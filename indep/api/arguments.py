"""What callers pass, read into a question."""

from collections.abc import Iterable, Mapping
from numbers import Integral

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Claim, GraphClaim
from indep.models.states import StateChoices, read_states
from indep.text.declarations import Declarations, header_word
from indep.text.reading import Reading, read_question

Claims = str | Claim | Iterable[str | Claim]


def numbered(claims: Claims, noun: str) -> list[tuple[str, object]]:
    """Each with its place. A set has no order, so it is sorted to give one answer on every run."""
    if isinstance(claims, str | bytes) or not isinstance(claims, Iterable):
        return [(f"the {noun}", claims)]
    listed = sorted(claims, key=str) if isinstance(claims, set | frozenset) else claims
    return [(f"{noun} {number}", claim) for number, claim in enumerate(listed, 1)]


def switch(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name}={value!r} is neither True nor False")
    return value


def declarations_of(positive: object, states: StateChoices | None = None) -> Declarations:
    named = list(map(str, states)) if isinstance(states, Mapping) else []
    chosen = read_states(states, named) if named or not isinstance(states, Integral) else {}
    return Declarations(positive=switch("positive", positive), states=chosen)


def read_without_model(
    premises: list[tuple[str, object]],
    claims: list[tuple[str, object]],
    positive: object,
    states: StateChoices | None = None,
    gaussian: object = False,
    budget: Budget | None = None,
) -> tuple[list[Claim], list[Claim], Reading]:
    """One count as `states` is for each variable that has none declared."""
    declarations = declarations_of(positive, states)
    declarations.gaussian = switch("gaussian", gaussian)
    if isinstance(states, Integral):
        declarations.default = read_states(states, ["each"])["each"]
    stated, asked, reading = read_question(premises, claims, declarations, budget=budget)
    places = [place for place, text in premises if not header_word(text)] + [p for p, _ in claims]
    for place, claim in zip(places, [*stated, *asked], strict=True):
        if isinstance(claim, GraphClaim) and reading.setting.model is None:
            raise InputError(f"{place}: a claim about a graph needs a model; use the model's check")
    return stated, asked, reading
