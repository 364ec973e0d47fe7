"""Proof files: their lines, labels and citations. The claims in them are read by the grammar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from indep.checker.proof_state import MODEL, Line
from indep.checker.reasons import REASONS
from indep.kernel.causal.interventions import check_causal
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Claim, events_in, intervenes
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.wellformed import check_node
from indep.kernel.independence.axioms import AXIOMS
from indep.text.building import all_of
from indep.text.citations import read_citation
from indep.text.declarations import Declarations
from indep.text.elaborator import Elaborator
from indep.text.events import Scope
from indep.text.graph_text import Graph, open_model, parse_graph
from indep.text.indices import Expansion
from indep.text.lines import QUOTED, LineError, Source, grouped
from indep.text.names import unquote
from indep.text.parser import RELATION, Parser
from indep.text.reading import ONE_MODEL, as_released, elaborate, syntax_of, with_hints
from indep.text.scanner import Syntax

_OF_MODEL = [name for name, reason in REASONS.items() if reason.of_model]


@dataclass
class Script:
    """The entries stand in the order of checking: a chain's links come before its ends."""

    released: bool  # whether it is read as format 1 was
    model: Graph | str | None  # a graph, or the name of a file
    entries: list[Line]
    setting: Setting
    notes: tuple[str, ...]  # how it was read


def parse_proof(
    text: str, load: Callable[[str], Model], released: bool = False, clock: Budget | None = None
) -> Script:
    """`load` gives the model that a file name stands for."""
    groups = grouped(text, "proof")
    require_steps(groups, text)
    return script_of(groups, load, released, clock=clock)


def require_steps(groups: list[list[Source]], text: str) -> None:
    if all(first.keyword != "have" for first, *_ in groups):
        last = max(1, len(text.rstrip().split("\n")))
        raise LineError(last, "the proof has no steps; a step is written `have LABEL: CLAIM`")


def script_of(
    groups: list[list[Source]],
    load: Callable[[str], Model],
    released: bool = False,
    granted: int = 0,
    clock: Budget | None = None,
) -> Script:
    """The first `granted` groups are an exercise's, and so come before every line."""
    labels: dict[str, int] = {}
    for place, (first, *_) in enumerate(groups):
        if first.label in labels:
            where = f"on line {labels[first.label]}" if labels[first.label] else "in the exercise"
            raise LineError(first.number, f"the label {first.label} is already used {where}")
        if first.label:
            labels[first.label] = first.number if place >= granted else 0
    steps = [group for group in groups if group[0].keyword in ("assume", "have", "goal")]
    headers = [first for first, *_ in groups if first.keyword not in ("assume", "have", "goal")]
    declarations, model = _declared(headers, load, released, clock)
    drafts = []
    for group in steps:
        if clock is not None:
            clock.spend(0)
        drafts.append(_Draft(group, labels, model is not None, released, clock))

    def work(reader: Elaborator) -> list[Line]:
        return [line for draft in drafts for line in draft.lines(reader)]

    entries, (setting, notes) = elaborate(declarations, work, released)
    if setting.causal:
        _check_causal(entries, setting, bool(granted))
    elif setting.model is not None:
        setting = replace(setting, model=_widened(setting.model, [e for e in entries if e.label]))
    for entry in entries:
        with on_line(entry.line), with_hints(setting):
            check_node(entry.claim, setting)
    return Script(released, model, entries, setting, notes)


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


def _declared(
    headers: list[Source], load: Callable[[str], Model], released: bool, clock: Budget | None
) -> tuple[Declarations, Graph | str | None]:
    declarations, model, first = (
        Declarations(expansion=Expansion(clock), with_symbols=False),
        None,
        0,
    )
    for line in sorted(headers, key=lambda line: line.keyword != MODEL):
        body = line.body.replace(":", " ", 1) if line.body.lstrip().startswith(":") else line.body
        with on_line(line.number):
            if line.by is not None:
                raise InputError("only a step has a `by`")
            if line.keyword in ("positive", "qed") and line.body.strip():
                raise InputError(f"nothing follows the word {line.keyword}")
            if released and line.keyword not in (MODEL, "positive", "qed"):
                raise InputError("format 1 has no such line")
            if line.keyword == MODEL and model is not None:
                raise InputError(f"the model is already given on line {first}; {ONE_MODEL}")
            if line.keyword == MODEL:
                file, first = QUOTED.fullmatch(body.strip()), line.number
                model = unquote(file[0]) if file else parse_graph(body, clock)
                declarations.model = (
                    load(model) if isinstance(model, str) else open_model(model, clock)
                )
            elif line.keyword != "qed":
                declarations.add(line.keyword, body)
    return declarations, model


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


class _Draft:
    """An assumption or a step, parsed but not yet elaborated."""

    def __init__(
        self,
        group: list[Source],
        labels: dict[str, int],
        has_model: bool,
        released: bool,
        clock: Budget | None,
    ) -> None:
        self.first, self.labels, self.has_model = group[0], labels, has_model
        self.released = released
        self.links: list[tuple[Source, Syntax]] = []
        first, *rest = group
        with on_line(first.number):
            if first.keyword != "have" and first.by is not None:
                raise InputError("only a step has a `by`")
            parser = Parser(first.body, released, clock)
            if rest and not parser.is_statement():
                start = parser.expression()
                opens = first.by is not None or parser.sees(RELATION)
                node: Syntax | Claim = (
                    parser.chain(start) if opens else Syntax("chain", start.at, (start,))
                )
                parser.finish()
            elif rest:
                raise InputError("the next line begins with =, but this step is not an equation")
            else:
                node = syntax_of(first.body, released, clock)
            if not isinstance(node, Syntax):
                raise InputError("a proof is about independences and equations, not about graphs")
            self.node = as_released(node, released)
        if first.keyword == "have" and node.kind == "chain" and (rest or node.parts[2:]):
            self.links = [(first, link) for link in node.parts[1:]]
        for line in rest:
            with on_line(line.number):
                parser = Parser(line.body, released, clock)
                self.links += [
                    (line, link) for link in as_released(parser.chain(None), released).parts[1:]
                ]
                if parser.sees(r",?\s*for\s"):
                    raise InputError("`for` repeats one line; write the whole chain on it")
                parser.take(r"[.,]\s*$")
                parser.finish()

    def lines(self, reader: Elaborator) -> list[Line]:
        first, scope, found = self.first, Scope(), []
        with on_line(first.number):
            if not self.links:
                role: Literal["assume", "step"] = "step" if first.keyword == "have" else "assume"
                return [self._entry(role, first, first, reader.claim(self.node, scope))]
            head = left = reader.expression(self.node.parts[0], scope)
        for line, link in self.links:
            with on_line(line.number):
                right = reader.expression(link.parts[0], scope)
                found.append(
                    self._entry("link", first, line, reader.link(head, left, link, right, scope))
                )
                left = right
        whole = _whole_relation([link for _, link in self.links])
        with on_line(first.number):
            claim = (
                reader.link(head, head, whole, left, scope)
                if whole
                else all_of(own.claim for own in found)
            )
        cited = [
            link.cites for link in found if link.cites is not None and link.rule not in _OF_MODEL
        ]
        cites = tuple(dict.fromkeys(label for own in cited for label in own))
        return [
            *found,
            Line(
                "ends",
                first.number,
                first.label,
                claim,
                None,
                cites if len(cited) == len(found) else None,
            ),
        ]

    def _entry(
        self, role: Literal["assume", "step", "link"], first: Source, line: Source, claim: Claim
    ) -> Line:
        if line.by is None:
            return Line(role, line.number, first.label, claim)
        rule, cites = read_citation(line.by, self.labels, first.label, first.number, self.has_model)
        if self.released and (rule not in (None, *AXIOMS) or cites is None):
            raise InputError("format 1 has no such reason")
        return Line(role, line.number, first.label, claim, rule, cites)


def _whole_relation(links: list[Syntax]) -> Syntax | None:
    """What a chain says of its two ends, if its relations combine into one."""
    others = [link for link in links if link.kind != "="]
    signs = {link.kind for link in others}
    if not others or (len(others) == 1 and (signs != {"≈"} or others[0] is links[-1])):
        return (others or links)[0]
    combines = signs <= {"<", "<="} or signs <= {">", ">="} or signs == {"∝"}
    return min(others, key=lambda link: len(link.kind)) if combines else None
