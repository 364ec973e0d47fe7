"""A text with sizes in it: its families, their ranges, and its lines with each member named."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.sizes import AtMost, Index, Sizes, Span
from indep.kernel.sizes.members import Stretch
from indep.kernel.sizes.order import order_of, within
from indep.kernel.sizes.wellformed import check_ranges
from indep.text.elaborate.choices import Choices, Option
from indep.text.elaborate.declarations import Declarations
from indep.text.sizes.abbreviations import Abbreviations
from indep.text.sizes.customs import check_first_terms, check_next_member, with_positions_apart
from indep.text.sizes.dots import without_dots
from indep.text.sizes.lines import General, Header, Located, Stated
from indep.text.sizes.mentions import (
    LineMentions,
    keys_with_counted_others,
    keys_with_overlap,
    looks_back,
    mentions_in,
    mentions_in_graph,
)
from indep.text.sizes.relatives import with_relatives
from indep.text.sizes.roles import Roles, has_arithmetic
from indep.text.sizes.states import over_states
from indep.text.sizes.surface import (
    ONE_SIZE,
    NotGeneralError,
    key_of,
    letters_in,
    unused_letter,
    with_letters,
)
from indep.text.sizes.templates import TemplateReader, graph_without_dots
from indep.text.sizes.translation import Translation
from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.entries import Within, read_entries
from indep.text.syntax.graphs import graph_lines
from indep.text.syntax.headers import parse_functions_line, parse_states_line

_OVER_STATES = Option(
    "a sum runs over all the states of one variable", r"leave out its ends, as in \sum_k"
)


def only_there(letters: Sequence[str]) -> Option:
    letter = letters[0]
    return Option(
        f"the premises hold only at the claim's own {letter}",
        f"put a number in the place of {letter}",
    )


def _every(letters: Sequence[str]) -> Option:
    letter = letters[0]
    return Option(
        f"the premises hold at every {letter}",
        f"give each premise a range, as in `for {letter} = 2..N-1`",
    )


@dataclass
class _Line:
    node: tree.Claim
    role: str
    located: Located
    mentions: LineMentions


class SizedText:
    def __init__(
        self, headers: Sequence[Header], lines: Sequence[Stated], declarations: Declarations
    ) -> None:
        self.declarations, self.clock = declarations, declarations.expansion.clock
        self.graph: list[tuple[tree.GraphLine, Located]] = []
        self.dag: tuple[tree.Name, Located] | None = None
        self.headers: list[Header] = []  # those that the declarations read as usual
        self._abbreviations = Abbreviations()
        for header in headers:
            with header.located():
                self._read_header(header)
        self.lines = []
        self._misuse: InputError | None = None
        for node, role, located in lines:
            try:
                with located():
                    node = self._abbreviations.opened(node)
            except InputError as error:  # which at one size may be no error
                self._misuse = self._misuse or error
            with located():
                node = with_relatives(without_dots(node), self.dag and self.dag[0].stem)
                self.lines.append(_Line(node, role, located, mentions_in(node)))
        self.model = [mentions_in_graph(line) for line, _ in self.graph]
        if self.dag is not None:
            self.model.append(listed := LineMentions())
            listed.collect(self.dag[0], {})
            listed.sizes.update(*(mention.letters for mention in listed.mentions))
        bodies = map(mentions_in, self._abbreviations.bodies())
        every = [*bodies, *self.model, *(line.mentions for line in self.lines)]
        premises = [line.mentions for line in self.lines if line.role == "premise"]
        self.is_general = self.dag is not None or any(listed.is_general for listed in every)
        # In a lone claim, X_{t+1} says the same as a position and as a name.
        self.has_positions = any(map(has_arithmetic, every if self.graph else premises))
        mentions = [mention for listed in every for mention in listed.mentions]
        self.is_general |= bool(keys_with_overlap(mentions))
        self.has_positions |= bool(keys_with_counted_others(mentions))
        self.shared: list[str] = []

    def _read_header(self, header: Header) -> None:
        if header.keyword == "model":
            for line in graph_lines(header.text, self.clock):
                self.graph += ((part, header.located) for part in graph_without_dots(line))
        elif header.keyword == "dag":
            self.dag = self._family_of_dag(header.text), header.located
        elif header.keyword != "let" or not self._abbreviations.take(header.text, self.clock):
            self.headers.append(header)

    def _family_of_dag(self, text: str) -> tree.Name:
        cursor = Cursor(text, self.clock)
        at, entries = cursor.place, without_dots(read_entries(cursor, Within.SET)).entries
        cursor.take(".")
        cursor.finish()
        if self.dag is not None:
            raise at.error("there is already a graph; keep just one")
        match entries:
            case (tree.Name(subscripts=(tree.IndexRange(),)) as name,):
                return name
        raise at.error("`dag` takes one range of variables, as in `dag X_{1:N}`")

    def read(self, choices: Choices) -> General:
        if self._misuse is not None:
            raise self._misuse
        premises = [line.mentions for line in self.lines if line.role == "premise"]
        claims = [line.mentions for line in self.lines if line.role != "premise"]
        with self.lines[0].located():
            roles = Roles(self.model, premises, claims)
            if not roles.families:
                raise NotGeneralError(
                    "a size counts variables in P(...), H(...), I(...) or an independence, and "
                    f"no numbers or states; {ONE_SIZE}"
                )
        lines = self._with_positions_renamed(roles, choices)
        dag = self.dag and roles.families[key_of(self.dag[0])].stem
        translation = Translation(roles, choices, dag)
        template = TemplateReader(translation)
        for line, located in self.graph:
            with located():
                translation.check_letters(line)
                template.add(line)
        translation.vectors = self._vectors(roles, template)
        self._check_families_are_in_model(roles)
        self._check_ends(translation)
        sizes = Sizes(
            tuple(roles.sizes),
            {stem: (first, last) for stem, first, last in roles.families.values()},
            positions=self._shared_positions(roles, lines, choices),
            template=template.template() if self.graph else None,
            dag=dag,
        )
        sizes = self._with_conditions(sizes, roles, lines)
        with (self.graph[-1][1] if self.graph else self.dag[1] if self.dag else lines[0].located)():
            check_ranges(sizes, self.clock or Budget())
        nodes = []
        for stated in lines:
            with stated.located():
                nodes.append(self._translated(stated, translation, sizes))
        declarations = self._declarations(roles, sizes)
        return General(nodes, declarations, choices.taken, tuple(translation.notes))

    def as_sums_over_states(self) -> General | None:
        """The finite question, if nothing but the ends of some sums speaks of a size."""
        nodes = [over_states(line.node) for line in self.lines]
        is_changed = nodes != [line.node for line in self.lines]
        if self.graph or self.dag or not is_changed:
            return None
        listed = list(map(mentions_in, nodes))
        if any(line.is_general or has_arithmetic(line) for line in listed):
            return None
        declarations = self.declarations.copy()
        declarations.definitions = dict(declarations.definitions)
        for keyword, text, located in self.headers:
            with located():
                declarations.add(keyword, text)
        return General(nodes, declarations, (_OVER_STATES,), ())

    def _with_positions_renamed(self, roles: Roles, choices: Choices) -> list[_Line]:
        """The t of a premise may be a position, though it ends a product in the claim."""
        premises = [line.mentions for line in self.lines if line.role == "premise"]
        fixed = {size for listed in (*self.model, *premises) for size in listed.sizes}
        singly = {
            s for listed in premises for m in listed.mentions if not m.is_range for s in m.letters
        }
        doubtful = sorted(s for s in singly.intersection(roles.sizes) - fixed if s.islower())
        if not doubtful or choices.pick(_every(doubtful), only_there(doubtful)):
            return self.lines
        taken = letters_in([line.node for line in self.lines])
        renamed = {}
        for letter in doubtful:
            taken.add(fresh := unused_letter(taken))
            renamed[letter] = Index(fresh)
        nodes = (
            with_letters(x.node, renamed) if x.role == "premise" else x.node for x in self.lines
        )
        return [
            replace(line, node=node, mentions=mentions_in(node))
            for line, node in zip(self.lines, nodes, strict=True)
        ]

    def _shared_positions(
        self, roles: Roles, lines: Sequence[_Line], choices: Choices
    ) -> tuple[str, ...]:
        letters: list[dict[str, None]] = [{}, {}]
        for line in lines:
            letters[line.role == "premise"] |= dict.fromkeys(
                roles.positions_in(line.mentions.mentions)
            )
        self.shared = [letter for letter in letters[1] if letter in letters[0]]
        is_shared = self.shared and choices.pick(_every(self.shared), only_there(self.shared))
        return tuple(self.shared) if is_shared else ()

    def _needs(self, mentions: LineMentions, roles: Roles, sizes: Sizes) -> Iterator[AtMost]:
        for mention, need in roles.needs(mentions.mentions):
            if not order_of(sizes).given(need).possible:
                family = Stretch(*roles.families[mention.key])
                raise mention.name.at.error(
                    f"no size leaves a case: this is never among {family}; "
                    "change the index, or widen the model's range"
                )
            yield need
        for position in roles.positions_in(mentions.mentions):
            if position in sizes.positions:
                yield from within(roles.span_of(position, mentions.mentions))

    def _with_conditions(self, sizes: Sizes, roles: Roles, lines: Sequence[_Line]) -> Sizes:
        binding = [(x.mentions, x.located) for x in lines if x.role != "step"]
        binding += zip(self.model, (located for _, located in self.graph), strict=False)
        for mentions, located in binding:
            with located():
                for need in list(self._needs(mentions, roles, sizes)):
                    if not order_of(sizes).shows(*need):
                        sizes = replace(sizes, conditions=(*sizes.conditions, need))
        # A later condition may make an earlier one idle.
        for need in sizes.conditions:
            fewer = replace(sizes, conditions=tuple(c for c in sizes.conditions if c != need))
            sizes = fewer if order_of(fewer).shows(*need) else sizes
        return sizes

    def _translated(self, line: _Line, translation: Translation, sizes: Sizes) -> tree.Claim:
        roles, mentions = translation.roles, line.mentions.mentions
        positions = [p for p in roles.positions_in(mentions) if p not in sizes.positions]
        spans = [roles.span_of(position, mentions) for position in positions]
        order = order_of(sizes).given(*(pair for span in spans for pair in within(span)))
        translation.check_letters(line.node, roles.positions_in(mentions))
        claim = inner = translation.translated(line.node)
        while isinstance(inner, tree.EachOf):
            order, inner = order.given(*within(inner.span)), inner.claim
        claim = with_positions_apart(claim, mentions, roles, translation.choices)
        for need in sorted(set(self._needs(line.mentions, roles, sizes)), reverse=True):
            if not order.shows(*need):
                spans.append(Span("", *need))
                order = order.given(need)
        for span in reversed(spans):
            claim = tree.EachOf(claim.at, span, claim)
        return claim

    def _vectors(self, roles: Roles, template: TemplateReader) -> set[str]:
        """x beside x_i is all of them, unless it stands in one list with some."""
        vectors, alone = set(), {name.lower() for name in template.others}
        holders = tree.Chance, tree.Statement, tree.Information
        for node in tree.walk([line.node for line in self.lines], *holders):
            if isinstance(node, holders):
                parts = list(tree.walk(node, tree.Without, tree.Call))
                names = [name for name in parts if isinstance(name, tree.Name) and not name.quoted]
                keys = {key_of(name) for name in names if name.subscripts}
                alone |= {key_of(name) for name in names if key_of(name) + "_" in keys}
                bare = (n for n in tree.walk(node) if isinstance(n, tree.Name) and not n.subscripts)
                vectors |= {n.stem.rstrip("'") for n in bare if key_of(n) + "_" in roles.families}
        return {name for name in vectors if name.lower() not in alone}

    def _check_ends(self, translation: Translation) -> None:
        supposed = [m for x in self.lines if x.role == "premise" for m in x.mentions.mentions]
        known = [m for listed in self.model for m in listed.mentions if not looks_back(m)]
        for line in self.lines:
            known += (
                m for m in line.mentions.mentions if line.role == "premise" or not looks_back(m)
            )
        for line in self.lines:
            with line.located():
                check_first_terms(line.node, known, translation.vectors)
                if line.role == "claim" and not self.graph:
                    check_next_member(supposed, line.mentions.mentions, translation.roles)

    def _check_families_are_in_model(self, roles: Roles) -> None:
        known = {mention.key for listed in self.model for mention in listed.mentions}
        for line in self.lines if self.graph else ():
            for mention in line.mentions.mentions:
                if mention.key in roles.families and mention.key not in known:
                    with line.located():
                        stem = roles.families[mention.key].stem
                        raise mention.name.at.error(
                            f"the model has no family {stem}...; add it there"
                        )

    def _declarations(self, roles: Roles, sizes: Sizes) -> Declarations:
        """Its model has only the variables that are in no family, so that their names are known."""
        declarations = self.declarations.copy()
        declarations.definitions, declarations.sizes = dict(declarations.definitions), sizes
        if sizes.template and sizes.template.others:
            others = sizes.template.others
            states = {name: declarations.states.get(name) for name in others}
            declarations.model = Model("bayes", states, tuple(Factor((name,)) for name in others))
        for keyword, text, located in self.headers:
            with located():
                self._check_about_no_family(keyword, text, roles)
                declarations.add(keyword, text)
        if declarations.gaussian:
            raise NotGeneralError(f"Gaussians cannot be asked of every size; {ONE_SIZE}")
        fixed = (name for name in declarations.states if name.startswith(tuple(sizes.families)))
        if declarations.default or any(fixed):
            raise NotGeneralError(_NO_STATES)
        return declarations

    def _check_about_no_family(self, keyword: str, text: str, roles: Roles) -> None:
        line: tree.Node
        if keyword in ("function", "constant", "let"):
            line = parse_functions_line(keyword, text, self.clock)
        elif keyword in ("binary", "event", "states", "partition"):
            line = parse_states_line(keyword, text, self.clock)
        else:
            return
        for name in tree.walk(line):
            if isinstance(name, tree.Name) and name.subscripts and key_of(name) in roles.families:
                raise name.at.error(_NO_STATES, NotGeneralError)


_NO_STATES = (
    "a family of any size has any numbers of states, and no declared functions; leave the "
    f"declaration out, since a proof then covers it too, or {ONE_SIZE}"
)
