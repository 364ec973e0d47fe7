"""Whole questions from text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError, OversizeError
from indep.kernel.core.language import (
    Claim,
    GraphClaim,
    GraphRelation,
    Independence,
    Intervention,
    Node,
)
from indep.kernel.core.model import Model
from indep.kernel.core.question import Setting, family_of
from indep.kernel.core.wellformed import UnknownNameError
from indep.text.clock import ReadingClock
from indep.text.elaborate.ambiguity import only_reading
from indep.text.elaborate.claims import read_claim
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.declarations import Declarations
from indep.text.elaborate.expressions import read_expression
from indep.text.elaborate.indices import Expansion
from indep.text.elaborate.passes import Reading, Written, readings_of
from indep.text.graph_text import Graph, add_graph_text, open_model, parse_graph
from indep.text.names import BARE_NAME, BEFORE_WORD, QUOTED_NAME, quote, unknown_name
from indep.text.plain import plain_probability, plain_statements
from indep.text.plain_entropies import plain_entropies
from indep.text.shorthand.draft import Draft
from indep.text.shorthand.opening import open_shorthand
from indep.text.sizes.checks import checked_in_general
from indep.text.sizes.general import Ways, all_readings, read_in_general
from indep.text.sizes.lines import General, Header, Role, Stated
from indep.text.syntax import tree
from indep.text.syntax.claims import parse_claim_text, parse_expression_text
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.headers import header_word, is_definition
from indep.text.syntax.indexed import read_name
from indep.text.syntax.sequences import check_no_graph_is_drawn

Placed = tuple[str, object]  # a text, after its place in words

_UNDERSCORE = r"(?:_|\}\\_\\text\{)"
_GRAPH_CLAIM = re.compile(
    rf"{BEFORE_WORD}(imap|minimal{_UNDERSCORE}imap|factorizes|equivalent)\s*:\}}?"
)
IDENTIFIABLE = re.compile(rf"{BEFORE_WORD}identifiable\s*:\}}?")
_ASSUME = re.compile(rf"\s*assume\s++(?:{BARE_NAME}\s*:)?(?=\s*[\w(\"$\\])", re.IGNORECASE)
_MAKES_CLAIM = re.compile(r"[⊥⫫⟂]|_\|\|?_|\\(?:perp|indep)|\b[Pp]r?\s*\(")


class Asked(NamedTuple):
    premises: list[Claim]
    claims: list[Any]  # or expressions


class QuestionText:
    """Premises, among which header lines may stand, and claims or expressions."""

    def __init__(
        self,
        premises: Sequence[Placed],
        claims: Sequence[Placed],
        declarations: Declarations,
        expression: bool = False,
        budget: Budget | None = None,
        parts_claims: bool = False,
    ) -> None:
        """With `parts_claims`, each line of a claim is a claim of its own, as with premises."""
        self.declarations = declarations
        self.clock = declarations.expansion.clock = ReadingClock(budget) if budget else None
        self.premises: list[tuple[str, tree.Claim | Node]] = []
        self.claims: list[tuple[str, tree.Claim | tree.Expression | Node]] = []
        self._notes: tuple[str, ...] = ()
        self._is_plain = self._read_plain(premises, claims, expression)
        if self._is_plain:
            return
        headers, others = _headers_apart(premises)
        for place, text in others:
            declarations.expansion.pay(1)
            with located(place):
                premise = syntax_of(_unlabelled(text), self.clock, is_premise=True)
                self.premises += ((place, line) for line in _lines_of(premise))
        for place, text in claims:
            with located(place):
                if expression:
                    self.claims.append((place, parse_expression_text(cast(str, text), self.clock)))
                elif is_definition(text):
                    raise InputError("a definition is no claim; put it among the premises")
                else:
                    claim = syntax_of(text, self.clock)
                    lines = _lines_of(claim) if parts_claims else [claim]
                    self.claims += ((place, line) for line in lines)
        check_no_graph_is_drawn([node for _, node in (*self.premises, *self.claims)])
        if declarations.allows_sizes and not expression:  # the claims then stay in their setting
            open_shorthand(draft := Draft(self.premises, self.claims, headers, declarations))
            self.premises, self._notes = draft.premises, tuple(draft.notes)
        self._headers = [
            Header(keyword, text, partial(located, place)) for place, keyword, text in headers
        ]
        self._given = replace(declarations.copy(), definitions=dict(declarations.definitions))
        self._ways = self._in_general(self.premises)
        if self._ways[1] is not None:
            self._read_headers(headers)

    def _in_general(self, premises: Sequence[tuple[str, object]]) -> Ways:
        roles: tuple[tuple[Role, Sequence[tuple[str, object]]], ...] = (
            ("premise", premises),
            ("claim", self.claims),
        )
        lines = [
            Stated(node, role, partial(located, place))
            for role, placed in roles
            for place, node in placed
            if isinstance(node, tree.Claim)
        ]
        return read_in_general(self._headers, lines, self._given)

    def _read_headers(self, headers: Sequence[tuple[str, str, str]]) -> None:
        self._read_model([(place, text) for place, keyword, text in headers if keyword == "model"])
        for place, keyword, rest in headers:
            if keyword != "model":
                with located(place):
                    self.declarations.add(keyword, rest)

    def _read_model(self, lines: Sequence[tuple[str, str]]) -> None:
        declarations, graph = self.declarations, Graph()
        for place, text in lines:
            with located(place):
                if declarations.model is not None:
                    raise InputError("there is already a model; ask the other model instead")
                if re.fullmatch(QUOTED_NAME, text.strip()):
                    raise InputError(
                        "a model file cannot be named here; "
                        "load it, and use its check(..., assume=...)"
                    )
                add_graph_text(graph, text, self.clock)
        if lines:
            with located(lines[-1][0]):
                declarations.model = open_model(graph, self.clock)
                for name, states in list(declarations.states.items()):  # given as an argument
                    declarations.declare_states(name, states)

    def _read_plain(
        self, premises: Sequence[Placed], claims: Sequence[Placed], expression: bool
    ) -> bool:
        """The short cut, which is taken only if every line is plain."""
        declarations, nodes = self.declarations, list[Any]()
        if declarations.default or declarations.gaussian or declarations.continuous:
            return False
        if not expression:
            texts = [text for _, text in (*premises, *claims)]
            nodes = plain_statements(texts, declarations.declared) or []
            if not (nodes or declarations.declared):
                nodes = plain_entropies(texts) or []
        elif not premises and (node := plain_probability(claims[0][1], declarations.declared)):
            nodes = [node]
        declarations.expansion.pay(len(nodes))
        placed = [
            (place, node) for (place, _), node in zip((*premises, *claims), nodes, strict=False)
        ]
        self.premises, self.claims = placed[: len(premises)], placed[len(premises) :]
        return bool(nodes)

    def readings(self, without: int | None = None) -> list[Reading[Asked]]:
        """`without` is the position of a premise to leave out."""
        if self._is_plain:
            asked: Any = ([node for _, node in lines] for lines in (self.premises, self.claims))
            return [Reading(Asked(*asked), self._setting())]
        premises = [line for position, line in enumerate(self.premises) if position != without]
        lines = [Written(node, True, partial(located, place)) for place, node in premises]
        lines += [Written(node, False, partial(located, place)) for place, node in self.claims]
        ways = self._ways if without is None or not self._ways[0] else self._in_general(premises)
        if not ways[0] and (bare := self._without_notation(lines)) is not None:
            return [Reading(Asked(bare[: len(premises)], bare[len(premises) :]), self._setting())]

        def read(general: General | None) -> list[Reading[Asked]]:
            written = _in_place(lines, general.nodes) if general else lines

            def elaborate(context: Context) -> Asked:
                claims = [_elaborated(context, line) for line in written]
                return Asked(claims[: len(premises)], claims[len(premises) :])

            return readings_of((general or self).declarations, written, elaborate)

        return [replace(r, notes=self._notes + r.notes) for r in all_readings(ways, read)]

    def _without_notation(self, lines: Sequence[Written]) -> list[Any] | None:
        """The lines, if they are in the kernel's language and nothing else needs reading."""
        declarations = self.declarations
        if declarations.definitions or declarations.default:
            return None
        if declarations.gaussian or declarations.continuous:
            return None
        nodes = [line.node for line in lines]
        return None if any(isinstance(node, tree.Node) for node in nodes) else nodes

    def _setting(self) -> Setting:
        declarations = self.declarations
        return Setting(family_of(declarations.positive), declarations.model, declarations.states)


def _headers_apart(premises: Sequence[Placed]) -> tuple[list[tuple[str, str, str]], list[Placed]]:
    """The header lines, each with its place and its keyword; and the premises that are left."""
    headers, others = [], []
    for place, whole in premises:
        for text in _split_at_headers(whole):
            with located(place):
                word = header_word(text) or (("let", 0) if is_definition(text) else None)
            if word:
                headers.append((place, word[0], " " * word[1] + str(text)[word[1] :]))
            else:
                others.append((place, text))
    return headers, others


def _in_place(lines: Sequence[Written], claims: Sequence[tree.Claim]) -> list[Written]:
    """With these for the lines that are claims in text."""
    new = iter(claims)
    return [x._replace(node=next(new)) if isinstance(x.node, tree.Claim) else x for x in lines]


def _elaborated(context: Context, line: Written) -> Any:
    if not isinstance(line.node, tree.Node):
        return line.node
    context.is_assuming = line.is_premise
    with line.located():
        if isinstance(line.node, tree.Expression):
            return read_expression(context, line.node, Scope())
        claim = read_claim(context, line.node, Scope())
        return checked_in_general(claim, context)


def _lines_of(claim: tree.Claim | Claim) -> Sequence[tree.Claim | Claim]:
    return claim.claims if isinstance(claim, tree.Lines) else [claim]


def _split_at_headers(text: object) -> Iterator[object]:
    """One text may hold several lines, of which some are header lines. A graph may fill several."""
    if not isinstance(text, str) or "\n" not in text.strip():
        yield text
        return
    block, keyword = "", None
    for line in text.splitlines(keepends=True):
        word = header_word(line)
        is_claim = bool(_MAKES_CLAIM.search(line)) and keyword not in (None, "let")
        if block.strip() and (word or is_claim or _ASSUME.match(line)):
            yield block
            block, keyword = "", None
        block += line
        keyword = word[0] if word else keyword
    yield block


def _unlabelled(text: object) -> object:
    label = _ASSUME.match(text) if isinstance(text, str) else None
    return " " * label.end() + label.string[label.end() :] if label else text


def syntax_of(
    claim: object, clock: Budget | None = None, is_premise: bool = False
) -> tree.Claim | Claim:
    if isinstance(claim, Independence):
        return Independence(claim.x, claim.y, claim.z, claim.context)
    if isinstance(claim, Claim | tree.Claim):
        return claim
    if not isinstance(claim, str):
        raise InputError(f"a claim is text such as 'A _||_ B | C', not {type(claim).__name__}")
    if match := _GRAPH_CLAIM.match(claim):
        graph = parse_graph(" " * match.end() + claim[match.end() :], clock)
        relation = cast(GraphRelation, re.sub(_UNDERSCORE, "_", match[1]))
        return GraphClaim(relation, graph.bare_model())
    return parse_claim_text(claim, clock, is_premise)


def read_question(
    premises: Sequence[Placed],
    claims: Sequence[Placed],
    declarations: Declarations,
    expression: bool = False,
    budget: Budget | None = None,
) -> tuple[list[Any], list[Any], Reading[Asked]]:
    """Where there is no answer by which to compare readings, there must be just one."""
    declarations.allows_sizes = False
    reading = only_reading(
        QuestionText(premises, claims, declarations, expression, budget).readings()
    )
    return *reading.content, reading


def read_query(text: object, model: Model) -> tuple[Intervention, Reading[Asked]]:
    """A causal effect. `identifiable:` may stand in front, as in the claim of its verdict."""
    if not isinstance(text, str):
        raise InputError(f"a query is text such as 'P(Y | do(X))', not {type(text).__name__}")
    start = word.end() if (word := IDENTIFIABLE.match(text)) else 0
    asked = [("", " " * start + text[start:])]
    _, (query,), reading = read_question([], asked, Declarations(model), True)
    if not isinstance(query, Intervention):
        raise InputError("a query is one probability with a do, such as P(Y | do(X), W)")
    return query, reading


def parse_claim(claim: str | Claim) -> Claim:
    """One claim, as a question of its own."""
    return cast(Claim, read_question([], [("", claim)], Declarations())[1][0])


def parse_events(text: str) -> tuple[tuple[str, str | None], ...]:
    """Read `A=0, B=1`, with each name at face value."""
    cursor, expansion, events = Cursor(text), Expansion(), list[tuple[str, str | None]]()
    while not events or cursor.take(","):
        name = expansion.name(read_name(cursor), {})
        state = expansion.name(read_name(cursor, is_state=True), {}) if cursor.take("=") else None
        events.append((name, state))
    cursor.finish("a comma or =")
    return tuple(events)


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
