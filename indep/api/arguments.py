"""What callers pass, read into a question."""

from collections.abc import Iterable, Mapping
from numbers import Integral

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Claim, GraphClaim
from indep.kernel.core.question import Setting, family_of
from indep.models.states import StateChoices, read_states
from indep.text.elaborate.ambiguity import only_reading
from indep.text.elaborate.declarations import Declarations
from indep.text.plain import plain_statements
from indep.text.reading import Placed, QuestionText
from indep.text.syntax.headers import header_word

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


def text_without_model(
    premises: list[Placed],
    claims: list[Placed],
    positive: object,
    states: StateChoices | None = None,
    gaussian: object = False,
    budget: Budget | None = None,
    parts_claims: bool = False,
    allows_sizes: bool = True,
) -> QuestionText:
    """One count as `states` is for each variable that has none declared."""
    declarations = declarations_of(positive, states)
    declarations.gaussian, declarations.allows_sizes = switch("gaussian", gaussian), allows_sizes
    if isinstance(states, Integral):
        declarations.default = read_states(states, ["each"])["each"]
    text = QuestionText(premises, claims, declarations, budget=budget, parts_claims=parts_claims)
    for place, line in (*text.premises, *text.claims):
        if isinstance(line, GraphClaim) and declarations.model is None:
            raise InputError(f"{place}: a claim about a graph needs a model; use the model's check")
    return text


def read_statements(
    statements: list[Placed],
    positive: object,
    gaussian: object = False,
    budget: Budget | None = None,
) -> tuple[list[Claim], Setting]:
    """Each is read alone, so that it means the same in every list."""
    if gaussian is False and (plain := plain_statements((text for _, text in statements), {})):
        return list(plain), Setting(family_of(switch("positive", positive)))
    headers = [line for line in statements if header_word(line[1])]
    setting = only_reading(
        text_without_model(headers, [], positive, None, gaussian, budget).readings()
    ).setting
    claims: list[Claim] = []
    for line in statements:
        if not header_word(line[1]):
            text = text_without_model(
                headers, [line], positive, None, gaussian, budget, True, allows_sizes=False
            )
            claims += only_reading(text.readings()).content.claims
    return claims, setting
