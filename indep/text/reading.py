"""Whole questions from text."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError, OversizeError
from indep.kernel.core.language import (
    Claim,
    GraphClaim,
    GraphRelation,
    Independence,
    Intervention,
    Node,
    events_in,
)
from indep.kernel.core.model import Model
from indep.kernel.core.question import Setting, family_of
from indep.kernel.core.wellformed import UnknownNameError
from indep.text.clock import ReadingClock
from indep.text.declarations import Declarations, header_word
from indep.text.elaborator import Elaborator
from indep.text.events import Scope
from indep.text.graph_text import open_model, parse_graph
from indep.text.indices import Expansion
from indep.text.names import BARE_NAME, BEFORE_WORD, QUOTED_NAME, lowered, quote, unknown_name
from indep.text.parser import Parser
from indep.text.plain import plain_probability, plain_statement
from indep.text.scanner import Syntax, Word
from indep.text.values import Survey, Values

Result = TypeVar("Result")

ONE_MODEL = "write all its edges on one line, with semicolons between the parts"

_UNDERSCORE = r"(?:_|\}\\_\\text\{)"
_GRAPH_CLAIM = re.compile(
    rf"{BEFORE_WORD}(imap|minimal{_UNDERSCORE}imap|factorizes|equivalent)\s*:\}}?"
)
IDENTIFIABLE = re.compile(rf"{BEFORE_WORD}identifiable\s*:\}}?")
_ASSUME = re.compile(rf"\s*assume\s++(?:{BARE_NAME}\s*:)?(?=\s*[\w(\"$\\])", re.IGNORECASE)
_RELEASED_KINDS = {
    "independence",
    "not",
    "or",
    "chain",
    "=",
    "event",
    "set",
    "all",
    "P",
    "number",
    "()",
    "+",
    "*",
    "sum",
}


class Reading(NamedTuple):
    setting: Setting
    notes: tuple[str, ...]  # how the text was read


def elaborate(
    declarations: Declarations, work: Callable[[Elaborator], Result], released: bool = False
) -> tuple[Result, Reading]:
    """Do the work once to see how the whole question uses its names, and again to read them."""
    remarks = declarations.keep_graph_alone() if declarations.gaussian else ()
    survey, expansion = Survey(), declarations.expansion
    size, model = expansion.size, declarations.model
    survey.fix(declarations.states)
    if not released:
        work(Elaborator(declarations, survey, None))
        if expansion.closing and expansion.find_stops(_declared_words(declarations)):
            survey, expansion.size = Survey(), size
            survey.fix(declarations.states)
            work(Elaborator(declarations, survey, None))
    # A lower-case name may be a value of any variable of the model, unless each is surely its own.
    sure = survey.plain >= survey.variables.keys() and not (
        survey.states or survey.bound or declarations.default
    )
    if model is not None and any(
        name not in model.states or (not sure and name == lowered(name))
        for name in (*survey.variables, *survey.bound)
    ):
        survey.fix(model.states)
    if declarations.default is not None:
        values = Values(survey, declarations.declared, released)
        hidden = model.hidden if model else ()
        for name in [
            n for n in (model.states if model else survey.variables) if not values.variable(n)
        ]:
            if not declarations.declared.get(name) and name not in hidden:
                declarations.declare_states(name, declarations.default)
    values, model = Values(survey, declarations.declared, released), declarations.model
    expansion.size, reader = size, Elaborator(declarations, survey, values)
    result = work(reader)
    setting = Setting(
        family_of(declarations.positive, declarations.gaussian),
        model,
        dict(declarations.states),
        reader.functions,
        causal=reader.causal,
    )
    stops = (f"Read the dot after {name[:-1]} as a full stop." for name in sorted(expansion.stops))
    return result, Reading(setting, (*remarks, *stops, *values.notes))


def _declared_words(declarations: Declarations) -> Iterator[str]:
    for name, states in declarations.declared.items():
        yield from (name, *(states or ()))
    yield from declarations.default or ()


def syntax_of(claim: object, released: bool = False, clock: Budget | None = None) -> Syntax | Claim:
    if isinstance(claim, Independence):
        return Independence(claim.x, claim.y, claim.z, claim.context)
    if isinstance(claim, Claim):
        return claim
    if not isinstance(claim, str):
        raise InputError(f"a claim is text such as 'A _||_ B | C', not {type(claim).__name__}")
    if match := _GRAPH_CLAIM.match(claim):
        graph = parse_graph(" " * match.end() + claim[match.end() :], clock)
        if released and graph.sizes:
            raise InputError("format 1 gives a hidden variable no size")
        return GraphClaim(
            cast(GraphRelation, re.sub(_UNDERSCORE, "_", match[1])), graph.bare_model()
        )
    return as_released(Parser(claim, released, clock).whole_claim(), released)


def as_released(root: Syntax, released: bool) -> Syntax:
    """With `released`, refuse what the first release could not read."""
    pending: list[Any] = [root] * released
    for node in pending:
        if isinstance(node, Syntax):
            long = node.kind == "chain" and len(node.parts) > 2
            if (
                node.kind not in _RELEASED_KINDS
                or long
                or (node.kind == "event" and node.parts[1] != "=")
            ):
                raise node.at.error("format 1 has no such notation")
            pending += node.parts
        elif isinstance(node, Word) and node.subscript is not None:
            raise node.at.error("format 1 has no such notation")
        elif isinstance(node, tuple | list) and not isinstance(node, Word):
            pending += node
    return root


def read_question(
    premises: Sequence[tuple[str, object]],
    claims: Sequence[tuple[str, object]],
    declarations: Declarations,
    expression: bool = False,
    budget: Budget | None = None,
) -> tuple[list[Any], list[Any], Reading]:
    """Premises, among which header lines may stand, and claims; each with its place in words."""
    clock = declarations.expansion.clock = ReadingClock(budget) if budget else None
    headers = [(place, text, word) for place, text in premises if (word := header_word(text))]
    for place, text, (keyword, start) in sorted(headers, key=lambda own: own[2][0] != "model"):
        with located(place):
            rest = " " * start + str(text)[start:]
            if keyword == "model":
                _add_model(declarations, rest)
            else:
                declarations.add(keyword, rest)
    stated = [(place, _unlabelled(text)) for place, text in premises if not header_word(text)]
    nodes: list[tuple[str, Syntax | Node]] = []
    for place, text in stated:
        declarations.expansion.pay(1)
        with located(place):
            nodes.append((place, plain_statement(text) or syntax_of(text, clock=clock)))
    for place, text in claims:
        with located(place):
            if not expression:
                nodes.append((place, plain_statement(text) or syntax_of(text, clock=clock)))
            else:
                plain = None if premises else plain_probability(text, declarations.declared)
                nodes.append((place, plain or _expression(text, clock)))

    def work(reader: Elaborator) -> list[Any]:
        found: list[Any] = []
        for number, (place, node) in enumerate(nodes):
            if not isinstance(node, Syntax):
                reader.expansion.pay(1)
                reader.survey.fix(names := dict(events_in(node)))
                reader.expansion.seen.update(names)
                found.append(node)
                continue
            with located(place):
                if expression and number >= len(stated):
                    found.append(reader.expression(node, Scope()))
                else:
                    found.append(reader.claim(node, Scope()))
        return found

    found, reading = elaborate(declarations, work)
    return found[: len(stated)], found[len(stated) :], reading


def read_query(text: object, model: Model) -> tuple[Intervention, Reading]:
    """A causal effect. `identifiable:` may stand in front, as in the claim of its verdict."""
    if not isinstance(text, str):
        raise InputError(f"a query is text such as 'P(Y | do(X))', not {type(text).__name__}")
    start = found.end() if (found := IDENTIFIABLE.match(text)) else 0
    asked = [("", " " * start + text[start:])]
    _, (query,), reading = read_question([], asked, Declarations(model), True)
    if not isinstance(query, Intervention):
        raise InputError("a query is one probability with a do, such as P(Y | do(X), W)")
    return query, reading


def _unlabelled(text: object) -> object:
    found = _ASSUME.match(text) if isinstance(text, str) else None
    return " " * found.end() + found.string[found.end() :] if found else text


def _add_model(declarations: Declarations, text: str) -> None:
    if declarations.model is not None:
        raise InputError(f"there is already a model; {ONE_MODEL}")
    if re.fullmatch(QUOTED_NAME, text.strip()):
        raise InputError(
            "a model file cannot be named here; load it, and use its check(..., assume=...)"
        )
    clock = declarations.expansion.clock
    declarations.model = open_model(parse_graph(text, clock), clock)
    for name, states in list(declarations.states.items()):  # those given as an argument
        declarations.declare_states(name, states)


def _expression(text: Any, clock: Budget | None) -> Syntax:
    parser = Parser(text, clock=clock)
    found = parser.expression()
    parser.finish()
    return found


def parse_claim(claim: str | Claim) -> Claim:
    """One claim, as a question of its own."""
    found: Claim = read_question([], [("", claim)], Declarations())[1][0]
    return found


def parse_released_claim(text: str) -> Claim:
    """As the first release read it: each name is what it looks like."""
    node = syntax_of(text, released=True)
    if not isinstance(node, Syntax):
        return node
    return elaborate(Declarations(), lambda reader: reader.claim(node, Scope()), released=True)[0]


def parse_events(text: str) -> tuple[tuple[str, str | None], ...]:
    """Read `A=0, B=1`, with each name at face value."""
    parser, found = Parser(text), list[tuple[str, str | None]]()
    while not found or parser.take(","):
        name = parser.word()
        state = parser.word(state=True) if parser.take("=") else None
        found.append((Expansion().name(name, {}), state and Expansion().name(state, {})))
    parser.finish("a comma or =")
    return tuple(found)


class _Rewording:
    """Raises another InputError in the place of one, where `reword` gives one."""

    def __init__(self, reword: Callable[[InputError], InputError | None]) -> None:
        self.reword = reword

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if isinstance(error, InputError) and (better := self.reword(error)):
            raise better from None


def located(place: str) -> _Rewording:
    """Put the place in front of an error."""

    def placed(error: InputError) -> InputError | None:
        kind = OversizeError if isinstance(error, OversizeError) else InputError
        return kind(f"{place}: {error}") if place else None

    return _Rewording(placed)


def with_hints(setting: Setting) -> _Rewording:
    """Where the kernel's door refuses a name, offer the nearest one."""

    def hinted(error: InputError) -> InputError | None:
        if not isinstance(error, UnknownNameError):
            return None
        name, *state = error.args
        if not state:
            return unknown_name("variable", name, setting.declared)
        return unknown_name("state", state[0], setting.declared[name] or (), f" of {quote(name)}")

    return _Rewording(hinted)
