"""A line of the surface tree, with each member of a family under its one name."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NoReturn

from indep.kernel.core.sizes import Index, Span
from indep.kernel.sizes.members import Difference, Members, Relatives, Stretch, simple_parts, single
from indep.text.elaborate.choices import Choices
from indep.text.elaborate.families import bare_binder, indexed_by, uses_letter
from indep.text.elaborate.sums import without_trailing_factors
from indep.text.sizes.mentions import LineMentions
from indep.text.sizes.roles import Family, Roles
from indep.text.sizes.surface import (
    ONE_SIZE,
    NotGeneralError,
    Tree,
    key_of,
    letters_in,
    ordered_index,
    with_parts,
    written_index,
)
from indep.text.syntax import tree
from indep.text.syntax.entries import KINSHIP_OF, NO_EVENTS


def span_of(written: tree.Span) -> Span:
    return Span(written.counter, ordered_index(written.first), ordered_index(written.last))


def _refuse(node: tree.Node, cause: str) -> NoReturn:
    raise node.at.error(cause, NotGeneralError)


@dataclass
class Translation:
    roles: Roles
    choices: Choices
    dag: str | None  # its stem
    vectors: Collection[str] = ()  # the names that stand for a whole family, as x may
    notes: dict[str, None] = field(default_factory=dict)

    def check_letters(self, line: tree.Node, letters: Collection[str] = ()) -> None:
        """A size or a general index stands only in the index of a family's member."""
        match line:
            case tree.Repeated(spans=spans) | tree.GraphLine(spans=spans):
                if isinstance(line, tree.GraphLine) or self._stays_general(line):
                    letters = {*letters, *(span.counter for span in spans)}
            case tree.Ranged(span=span, body=body):
                if self._counts(span.counter, body) or self._is_open(span):
                    letters = {*letters, span.counter}
            case tree.Over(binders=binders, body=body) if self._counts(bare_binder(binders), body):
                self.check_letters(body, {*letters, bare_binder(binders) or ""})
                return
            case tree.ForAll(claim=claim):
                self.check_letters(claim, letters)
                return
            case tree.Name(quoted=False) if not self._family(line):
                self._check_name(line, {*letters, *self.roles.sizes})
        parts = [part for name, part in vars(line).items() if name not in ("at", "function")]
        for part in tree.walk(parts, tree.Node):
            self.check_letters(part, letters)

    def _check_name(self, name: tree.Name, letters: Collection[str]) -> None:
        if name.text in letters:
            cause = (
                f"{name.text} is an index here, and cannot stand as a number, a state or a variable"
            )
            _refuse(name, f"{cause}; to sum over all states write sum_X, or {ONE_SIZE}")
        for label in letters_in(name.subscripts):
            word = label.lstrip("0123456789")
            if word in letters or (word and set(word) <= set(letters)):
                for below in name.subscripts:
                    ordered_index(below)
                _refuse(
                    name, f"only a variable can have an index that runs to any size; {ONE_SIZE}"
                )

    def translated(self, node: Tree) -> Tree:
        return self._node(node)  # type: ignore[return-value]

    def _node(self, node: tree.Node) -> tree.Node:
        match node:
            case tree.Repeated():
                return self._repeated(node)
            case tree.ForAll():
                return self._for_all(node)
            case tree.Ranged() if self._counts(node.span.counter, node.body) or self._is_open(
                node.span
            ):
                return self._ranged(node)
            case tree.Over() if self._counts(bare_binder(node.binders), node.body):
                return self._node(self._with_ends(node))
            case tree.Name() | tree.Row() | tree.Relatives() | tree.Without() if self._has_member(
                node
            ):
                return self._group(node)
            case tree.Stated() if self._has_member(node.name):
                return self._stated(node)
            case tree.Stated():
                return node
            case tree.Call(arguments=arguments):
                if self._has_member(arguments):
                    _refuse(node, f"a function of a family's members needs one size; {ONE_SIZE}")
                return node
            case (
                tree.Information()
                | tree.Moment()
                | tree.Marked()
                | tree.Complement()
                | tree.Power()
            ):
                self._check(node)
            case tree.Do():
                _refuse(node, f"do(...) cannot be asked of every size; {ONE_SIZE}")
            case tree.Relatives() | tree.SameSet():
                _refuse(node, "with sizes, only the members of a `dag` have relatives; list them")
            case tree.Intersection() if self._has_member(node):
                _refuse(node, NO_EVENTS)
            case tree.Union(parts=parts) if self._has_member(node):
                sets = tree.Relatives, tree.Group, tree.IndexRange, tree.Others
                if not any(isinstance(part, sets) for part in tree.walk(parts)):
                    _refuse(node, f"a family of any size has no events; {ONE_SIZE}")
                return self._node(tree.Group(node.at, parts))
        return with_parts(node, self._node)

    def _check(self, node: tree.Node) -> None:
        if isinstance(node, tree.Power):
            labels = (n for n in tree.walk(node.exponent) if isinstance(n, tree.Label))
            if any(label.text in self.roles.sizes for label in labels):
                _refuse(
                    node, rf"a size cannot be a power; write \prod_{{i=1}}^{{N}}, or {ONE_SIZE}"
                )
        elif isinstance(node, tree.Information):
            for name in tree.walk(node):
                family = self._family(name) if isinstance(name, tree.Name) else None
                if family and isinstance(name, tree.Name) and name.stem[0] != family.stem[0]:
                    _refuse(name, f"this is one state; for the average write {family.stem}...")
        elif any(self._family(n) for n in tree.walk(node) if isinstance(n, tree.Name)):
            _refuse(node, f"a family of any size has no named states or numbers; {ONE_SIZE}")

    # Ranges

    def _counts(self, letter: str | None, body: tree.Node) -> bool:
        return bool(letter) and any(map(self._family, indexed_by(body, letter or "")))

    def _is_open(self, span: tree.Span) -> bool:
        labels = (n for n in tree.walk([span.first, span.last]) if isinstance(n, tree.Label))
        return not all(label.text.isdecimal() for label in labels)

    def _stays_general(self, node: tree.Repeated) -> bool:
        return any(self._counts(s.counter, node.claim) or self._is_open(s) for s in node.spans)

    def _repeated(self, node: tree.Repeated) -> tree.Claim:
        if not self._stays_general(node):
            return replace(node, claim=self.translated(node.claim))
        claim = self.translated(node.claim)
        for place, span in reversed(list(enumerate(node.spans))):
            if span.counter and not uses_letter(
                [node.claim, node.spans[place + 1 :]], span.counter
            ):
                raise _unused(span)
            claim = tree.EachOf(span.at, span_of(span), claim)
        return claim

    def _for_all(self, node: tree.ForAll) -> tree.Claim:
        """A position and a value are general already."""
        names = tuple(
            entry
            for entry in node.names.entries
            if not self._has_member(entry)
            and (letter := bare_binder(tree.Group(entry.at, (entry,)))) not in self.roles.sizes
            and not self._counts(letter, node.claim)
        )
        claim = self.translated(node.claim)
        return tree.ForAll(node.at, claim, replace(node.names, entries=names)) if names else claim

    def _ranged(self, node: tree.Ranged) -> tree.Node:
        if node.operator == "product" and (shorter := without_trailing_factors(self.choices, node)):
            return self._node(shorter)
        if not uses_letter(node.body, node.span.counter):
            raise _unused(node.span)
        return tree.Spanned(node.at, node.operator, span_of(node.span), self.translated(node.body))

    def _with_ends(self, node: tree.Over) -> tree.Expression:
        letter, at = bare_binder(node.binders) or "", node.at
        listed = LineMentions()
        listed.collect(node.body, {})
        named = [m for m in listed.mentions if letter in m.letters and m.key in self.roles.families]
        _, first, last = self.roles.span_of(letter, named)
        is_shorter = any(self.roles.families[m.key][1:] != (first, last) for m in named)
        has_next = any(self.roles.has_next_member(m.key) for m in named)
        if is_shorter or has_next:
            end = Index(last.letter) if has_next else last
            example = rf"\{node.operator[:4]}_{{{letter}={first}}}^{{{end}}}"
            _refuse(node, f"it is not plain where {letter} starts and ends; write {example}")

        def ranged(low: Index, high: Index) -> tree.Ranged:
            span = tree.Span(at, letter, written_index(at, low), written_index(at, high))
            return tree.Ranged(at, node.operator, span, node.body)

        if node.excluded is None:
            return ranged(first, last)
        gap = ordered_index(node.excluded)
        parts = (1, ranged(first, gap.plus(-1))), (1, ranged(gap.plus(1), last))
        return tree.Terms(at, parts) if node.operator == "sum" else tree.Factors(at, parts)

    # Members

    def _family(self, name: tree.Name) -> Family | None:
        if name.quoted:
            return None
        if name.subscripts:
            return self.roles.families.get(key_of(name))
        is_vector = name.stem.rstrip("'") in self.vectors
        return self.roles.families.get(key_of(name) + "_") if is_vector else None

    def _has_member(self, entry: tree.Entry | None) -> bool:
        return any(self._family(n) for n in tree.walk(entry) if isinstance(n, tree.Name))

    def _group(self, entry: tree.Entry) -> tree.Entry:
        if isinstance(entry, tree.Row) and entry.lead:
            return self.translated(tree.Group(entry.at, (entry.lead, replace(entry, lead=None))))
        name = entry.start if isinstance(entry, tree.Row) else entry
        primes = "'" * name.stem.count("'") + name.primes if isinstance(name, tree.Name) else ""
        names = [tree.Name(entry.at, str(m), (), primes, quoted=True) for m in self.members(entry)]
        return names[0] if len(names) == 1 else tree.Group(entry.at, tuple(names))

    def _stated(self, node: tree.Stated) -> tree.Entry:
        """X_t = x_t says no more than x_t."""
        is_value = self._family(node.state) and node.state.stem != node.name.stem
        if (
            node.relation != "="
            or not is_value
            or self.members(node.state) != self.members(node.name)
        ):
            _refuse(
                node,
                "a family of any size has no named states; "
                f"write X_t or X_t=x_t for any state, or {ONE_SIZE}",
            )
        return self._group(node.state)

    def members(self, entry: tree.Entry) -> Sequence[Members]:
        match entry:
            case tree.Name() if family := self._family(entry):
                return self._named(entry, family)
            case tree.Row(lead=None, start=start, end=end) if key_of(start) == key_of(end):
                ends = [part for name in (start, end) for part in self.members(name)]
                firsts = sorted(part.first for part in ends if isinstance(part, Stretch))
                return [Stretch(ends[0].stem, firsts[0], firsts[-1])]
            case tree.Group(entries=parts) | tree.Union(parts=parts):
                return [members for part in parts for members in self.members(part)]
            case tree.Relatives(kinship=kinship, of=of):
                return [self._relatives(entry, kinship, self.members(of))]
            case tree.Without(whole=whole, removed=removed):
                return [
                    self._less(entry, part, self.members(removed)) for part in self.members(whole)
                ]
        _refuse(entry, "only members of families can stand here; list the variables")

    def _named(self, name: tree.Name, family: Family) -> Sequence[Members]:
        stem, first, last = family
        match name.subscripts:
            case ():
                self.notes[f"Read {name.stem} as {Stretch(stem, first, last)}."] = None
                return [Stretch(stem, first, last)]
            case (tree.IndexRange(first=low, last=high),):
                return [Stretch(stem, ordered_index(low), ordered_index(high))]
            case (tree.Others(relation=relation, index=written),):
                index = ordered_index(written)
                first = self.roles.first_named(family)
                before = Stretch(stem, first, index if relation == "<=" else index.plus(-1))
                after = Stretch(stem, index if relation == ">=" else index.plus(1), last)
                return (
                    [before, after] if relation == "!=" else [before if "<" in relation else after]
                )
            case (tree.IndexProduct(factors=(tree.Label(text=word), of)),) if (
                word.lower() in KINSHIP_OF
            ):
                centre = single(stem, ordered_index(of))
                return [self._relatives(name, KINSHIP_OF[word.lower()], [centre])]
            case (below,):
                return [single(stem, ordered_index(below))]
        _refuse(name, f"a family of any size has one index, and a grid has two; {ONE_SIZE}")

    def _relatives(self, node: tree.Node, kinship: str, of: Sequence[Members]) -> Members:
        centre = of[0] if len(of) == 1 else None
        if not isinstance(centre, Stretch) or not centre.is_single:
            _refuse(node, f"with sizes, {kinship}(...) is of one variable; list the others apart")
        family = next(
            family for family in self.roles.families.values() if family.stem == centre.stem
        )
        if kinship == "pred":
            return Stretch(family.stem, family.first, centre.first.plus(-1))
        if centre.stem != self.dag:
            fix = f"add the line `dag {Stretch(*family)}` for any graph, or list the variables"
            _refuse(node, f"with sizes, only the members of a `dag` have relatives; {fix}")
        return Relatives(kinship, centre.stem, centre.first)

    def _less(self, node: tree.Node, whole: Members, removed: Sequence[Members]) -> Members:
        if any(isinstance(part, Difference) for part in removed):
            _refuse(node, "take the sets away one after another, as in A ∖ B ∖ C")
        base, *gone = simple_parts(whole)
        gone += (
            part for members in removed for part in simple_parts(members) if part.stem == base.stem
        )
        return Difference(base, tuple(gone)) if gone else base


def _unused(span: tree.Span) -> Exception:
    return span.at.error(f"the index {span.counter} is not used; write it as in X_{span.counter}")
