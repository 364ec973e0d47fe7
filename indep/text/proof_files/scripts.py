"""Proof files: their lines, labels and citations. The claims in them are read by the grammar."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from indep.checker.proof_state import MODEL, Line
from indep.checker.reasons import REASONS
from indep.kernel.causal.interventions import check_causal
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Claim, Each, events_in, intervenes
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.sizes import Span
from indep.kernel.core.wellformed import check_node
from indep.text.elaborate.building import all_of
from indep.text.elaborate.chains import ChainReader
from indep.text.elaborate.claims import read_claim
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.declarations import Declarations
from indep.text.elaborate.indices import Expansion
from indep.text.elaborate.passes import Reading, Written, readings_of
from indep.text.graph_text import Graph, add_graph_text, open_model
from indep.text.names import unquote
from indep.text.proof_files.citations import read_citation
from indep.text.proof_files.lines import QUOTED, LineError, Source, grouped
from indep.text.reading import syntax_of, with_hints
from indep.text.sizes.checks import checked_in_general
from indep.text.sizes.general import Ways, all_readings, read_in_general
from indep.text.sizes.lines import General, Header, Role, Stated
from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.expressions import read_expression, read_links
from indep.text.syntax.headers import is_definition
from indep.text.syntax.indexed import sees_quantifier
from indep.text.syntax.statements import sees_statement

Loader = Callable[[str], Model]  # it gives the model that a file name stands for

_OF_MODEL = [name for name, reason in REASONS.items() if reason.of_model]
_ROLES: dict[str, Role] = {"assume": "premise", "have": "step", "goal": "claim"}
_STEPS = tuple(_ROLES)


@dataclass
class Script:
    """The entries stand in the order of checking: a chain's links come before its ends."""

    model: Graph | str | None  # a graph, or the name of a file
    entries: list[Line]
    setting: Setting
    notes: tuple[str, ...]  # how it was read


def proof_text(text: str, load: Loader, clock: Budget | None = None) -> ProofText:
    groups = grouped(text, "proof")
    proof = ProofText(groups, load, clock=clock)
    if all(draft.first.keyword != "have" for draft in proof.drafts):
        last = max(1, len(text.rstrip().split("\n")))
        raise LineError(last, "the proof has no steps; a step is written `have LABEL: CLAIM`")
    return proof


class ProofText:
    """The first `granted` groups are an exercise's, and so come before every line."""

    def __init__(
        self,
        groups: list[list[Source]],
        load: Loader,
        granted: int = 0,
        clock: Budget | None = None,
    ) -> None:
        self._is_submission = granted > 0
        labels = _labels(groups, granted)
        groups = list(map(_with_let, groups))
        headers = [first for first, *_ in groups if first.keyword not in _STEPS]
        self._declarations = Declarations(expansion=Expansion(clock), with_symbols=False)
        has_model = any(line.keyword == MODEL for line in headers)
        citable = _Citable(labels, {line.label for line in headers}, has_model)
        _check_headers(headers)
        self.drafts = [
            _Draft(group, citable, clock) for group in groups if group[0].keyword in _STEPS
        ]
        self._headers = [
            Header(line.keyword, line.after_colon, partial(on_line, line.number))
            for line in headers
            if line.keyword != "qed"
        ]
        self._ways = self._in_general(self.drafts)
        is_finite = self._ways[1] is not None
        self._model = _read_headers(headers, self._declarations, load) if is_finite else None

    def _in_general(self, drafts: list[_Draft]) -> Ways:
        expansion = Expansion(self._declarations.expansion.clock)
        given = Declarations(expansion=expansion, with_symbols=False)
        return read_in_general(self._headers, [draft.stated() for draft in drafts], given)

    def readings(
        self, without: int | None = None, settled: Context | None = None
    ) -> list[Reading[Script]]:
        """`without` is the position of a draft to leave out."""
        drafts = [draft for position, draft in enumerate(self.drafts) if position != without]
        ways = self._ways if without is None or not self._ways[0] else self._in_general(drafts)
        if settled is not None and ways[0]:  # an exercise is read alone
            sizes = settled.declarations.sizes
            same = [general for general in ways[0] if general.declarations.sizes == sizes]
            is_finite = sizes is None and ways[1] is not None
            ways = ([], ()) if is_finite else (same or ways[0], None)
        return all_readings(ways, partial(self._readings, drafts, settled))

    def _readings(
        self, drafts: list[_Draft], settled: Context | None, general: General | None
    ) -> list[Reading[Script]]:
        declarations = general.declarations if general else self._declarations
        if general is not None:
            drafts = list(map(_Draft.in_general, drafts, general.nodes))
        lines = [line for draft in drafts for line in draft.written()]

        def elaborate(context: Context) -> list[Line]:
            return [line for draft in drafts for line in draft.lines(context)]

        readings, errors = [], []
        for reading in readings_of(declarations, lines, elaborate, settled):
            try:
                script = Script(self._model, reading.content, reading.setting, reading.notes)
                script = checked(script, self._is_submission)
            except InputError as error:
                errors.append(error)
            else:
                options, context = reading.options, reading.context
                readings.append(Reading(script, script.setting, script.notes, options, context))
        if not readings:
            raise errors[0]
        return readings


def checked(script: Script, is_submission: bool = False) -> Script:
    """Each claim is one that the kernel can be asked."""
    entries, setting = script.entries, script.setting
    if setting.causal:
        _check_causal(entries, setting, is_submission)
    elif setting.model is not None:
        setting = replace(setting, model=_widened(setting.model, [e for e in entries if e.label]))
    for entry in entries:
        with on_line(entry.line), with_hints(setting):
            check_node(entry.claim, setting)
    return replace(script, setting=setting)


def _labels(groups: list[list[Source]], granted: int) -> dict[str, int]:
    """The line of each; 0 for those of the exercise."""
    labels: dict[str, int] = {}
    for place, (first, *_) in enumerate(groups):
        if first.label in labels:
            where = f"on line {labels[first.label]}" if labels[first.label] else "in the exercise"
            raise LineError(first.number, f"the label {first.label} is already used {where}")
        if first.label:
            labels[first.label] = first.number if place >= granted else 0
    return labels


def _with_let(group: list[Source]) -> list[Source]:
    """A step such as m(b) := ... is a `let`."""
    first = group[0]
    with on_line(first.number):
        if first.keyword not in ("assume", "have") or not is_definition(first.body):
            return group
        if len(group) > 1:
            raise InputError("a definition is no chain; begin a new step for what it equals")
    return [replace(first, keyword="let")]


def _check_causal(entries: list[Line], setting: Setting, exercise: bool) -> None:
    """One `do` changes what the whole file is about, which a submission may not."""
    acting = [entry for entry in entries if intervenes(entry.claim)] or entries
    with on_line(acting[0].line):
        check_causal(Question(acting[0].claim, (), setting), Budget())
        if exercise and all(entry.label and entry.role != "assume" for entry in acting):
            raise InputError("the exercise has no do(...), so a step may have none")


@contextmanager
def on_line(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error if isinstance(error, LineError) else LineError(number, error) from None


def _check_headers(headers: list[Source]) -> None:
    for line in headers:
        if line.by is not None:
            raise LineError(line.number, "only a step has a `by`")
        if line.keyword in ("positive", "qed") and line.body.strip():
            raise LineError(line.number, f"nothing follows the word {line.keyword}")


def _read_headers(
    headers: list[Source], declarations: Declarations, load: Loader
) -> Graph | str | None:
    model = _read_model([line for line in headers if line.keyword == MODEL], declarations, load)
    for line in headers:
        if line.keyword not in (MODEL, "qed"):
            with on_line(line.number):
                declarations.add(line.keyword, line.after_colon)
    return model


def _read_model(
    lines: list[Source], declarations: Declarations, load: Loader
) -> Graph | str | None:
    """Several lines make one graph."""
    graph, clock = Graph(), declarations.expansion.clock
    for line in lines:
        with on_line(line.number):
            if file := QUOTED.fullmatch(line.after_colon.strip()):
                if len(lines) > 1:
                    raise InputError("a model file is the whole model; keep just one `model` line")
                declarations.model = load(unquote(file[0]))
                return unquote(file[0])
            add_graph_text(graph, line.after_colon, clock)
    if not lines:
        return None
    with on_line(lines[-1].number):
        declarations.model = open_model(graph, clock)
    return graph


def _widened(model: Model, entries: list[Line]) -> Model:
    """With the variables of any assumption that is wholly about others than the model's.

    Each may depend on everything before it, so that nothing is asserted of it.
    """
    known = {name.casefold() for name in model.states}
    assumed = ([n for n, _ in events_in(e.claim)] for e in entries if e.role == "assume")
    apart = (names for names in assumed if known.isdisjoint(map(str.casefold, names)))
    extra = dict.fromkeys(name for names in apart for name in names)
    if not extra or not model.directed:
        return model
    names = (*model.states, *extra)
    factors = (Factor(names[:end]) for end in range(len(model.states) + 1, len(names) + 1))
    return replace(model, states={**model.states, **extra}, factors=(*model.factors, *factors))


@dataclass
class _Citable:
    labels: dict[str, int]
    definitions: set[str]  # the labels of those that are written out, and so are no facts
    has_model: bool


class _Draft:
    """An assumption or a step, parsed but not yet elaborated."""

    def __init__(self, group: list[Source], citable: _Citable, clock: Budget | None) -> None:
        first, *rest = group
        self.first, self.citable = first, citable
        self.links: list[tuple[Source, tree.Link]] = []
        self.spans: list[Span] = []  # over which each link of a chain is repeated
        with on_line(first.number):
            if first.keyword != "have" and first.by is not None:
                raise InputError("only a step has a `by`")
            node = (
                self._opening(Cursor(first.body, clock)) if rest else syntax_of(first.body, clock)
            )
            if not isinstance(node, tree.Node):
                raise InputError("a proof is about independences and equations, not about graphs")
        self.node: tree.Claim = node
        if (
            first.keyword == "have"
            and isinstance(node, tree.Chain)
            and (rest or len(node.links) > 1)
        ):
            self.links = [(first, link) for link in node.links]
            for line in rest:
                with on_line(line.number):
                    self.links += [(line, link) for link in _continuation(Cursor(line.body, clock))]
            self.node = replace(node, links=tuple(link for _, link in self.links))

    def _opening(self, cursor: Cursor) -> tree.Chain:
        """The first line of a chain, which may be its first side alone."""
        if sees_statement(cursor):
            raise InputError("the next line begins with =, but this step is not an equation")
        start = read_expression(cursor)
        if self.first.by is None and cursor.at_end:
            return tree.Chain(start.at, start, ())
        return tree.Chain(start.at, start, _continuation(cursor))

    def stated(self) -> Stated:
        role = _ROLES[self.first.keyword]
        return Stated(self.node, role, partial(on_line, self.first.number))

    def in_general(self, node: tree.Claim) -> _Draft:
        """The same step, as it is read for every size."""
        draft, spans = copy(self), []
        while self.links and isinstance(node, tree.EachOf):
            spans.append(node.span)
            node = node.claim
        draft.node, draft.spans = node, spans
        if self.links and isinstance(node, tree.Chain):
            draft.links = list(zip((line for line, _ in self.links), node.links, strict=True))
        return draft

    def _whole(self, claim: Claim, context: Context) -> Claim:
        for span in reversed(self.spans):
            claim = Each(span, claim)
        return checked_in_general(claim, context)

    def written(self) -> list[Written]:
        first = self.first
        return [Written(self.node, first.keyword == "assume", partial(on_line, first.number))]

    def lines(self, context: Context) -> list[Line]:
        first = self.first
        context.is_assuming = first.keyword == "assume"
        with on_line(first.number):
            if not (self.links and isinstance(self.node, tree.Chain)):
                role: Literal["assume", "step"] = "step" if first.keyword == "have" else "assume"
                claim = self._whole(read_claim(context, self.node, Scope()), context)
                return [self._entry(role, first, claim)]
            chain = ChainReader(context, self.node.first, Scope())
        links = []
        for line, link in self.links:
            with on_line(line.number):
                links.append(self._entry("link", line, self._whole(chain.read(link), context)))
        with on_line(first.number):
            ends = chain.ends()
            claim = self._whole(ends, context) if ends else all_of(link.claim for link in links)
        cited = [
            link.cites for link in links if link.cites is not None and link.rule not in _OF_MODEL
        ]
        cites = tuple(dict.fromkeys(label for labels in cited for label in labels))
        is_cited = len(cited) == len(links)
        return [
            *links,
            Line("ends", first.number, first.label, claim, None, cites if is_cited else None),
        ]

    def _entry(self, role: Literal["assume", "step", "link"], line: Source, claim: Claim) -> Line:
        first, citable = self.first, self.citable
        if line.by is None:
            return Line(role, line.number, first.label, claim)
        rule, cites = read_citation(
            line.by, citable.labels, first.label, first.number, citable.has_model
        )
        facts = tuple(label for label in cites or () if label not in citable.definitions)
        return Line(role, line.number, first.label, claim, rule, facts or None, line.in_words)


def _continuation(cursor: Cursor) -> tuple[tree.Link, ...]:
    links = read_links(cursor)
    if sees_quantifier(cursor):
        raise InputError("`for` repeats one line; write the whole chain on it")
    cursor.take(".", ",")
    cursor.finish()
    return links
