"""The first pass: note how each name is used, taking it at face value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, assert_never

from indep.kernel.core import language
from indep.text.conventions import MIRRORED, OneState, beside_number, numbered
from indep.text.elaborate.declarations import Declarations, Definition
from indep.text.elaborate.families import bare_binder, indexed_by, split_for_all, with_ends
from indep.text.elaborate.indices import Indices
from indep.text.elaborate.naming import Naming
from indep.text.elaborate.numbers import arithmetic_value
from indep.text.elaborate.stretches import is_empty
from indep.text.elaborate.usage import EventSign, NameUsage
from indep.text.elaborate.witnesses import factors_of
from indep.text.names import lowered
from indep.text.syntax import tree
from indep.text.syntax.source import Place


class _Reach(NamedTuple):
    """What is bound at a place in the tree."""

    indices: Indices
    summed: frozenset[str] = frozenset()  # in lower case
    in_mean: bool = False


@dataclass
class _Entries:
    """The names on one side of a bar."""

    bare: list[str] = field(default_factory=list)  # with no state, and not summed
    stated: list[tuple[str, str]] = field(default_factory=list)
    every: list[str] = field(default_factory=list)


class _Seen(NamedTuple):
    """One probability."""

    events: _Entries
    given: _Entries


def is_function(chance: tree.Chance, declarations: Declarations) -> bool:
    """Whether what looks like a probability is a declared function."""
    if chance.function is None:
        return False
    name = chance.function.name
    return any(
        defined.startswith(name.stem) if name.subscripts else defined in (name.text, chance.letter)
        for defined in declarations.definitions
    )


def is_union_of_sets(union: tree.Union) -> bool:
    """As in pa(X) ∪ {Y}, where ∪ joins no events."""
    kinds = tree.Relatives, tree.Row, tree.IndexRange, tree.Others
    return any(isinstance(node, kinds) for node in tree.walk(union))


class Collector:
    def __init__(self, declarations: Declarations, naming: Naming) -> None:
        self.declarations, self.naming, self.expansion = declarations, naming, naming.expansion
        self.usage = NameUsage()
        self.usage.fix(declarations.states)
        self.usage.whole.update(
            n for name in declarations.continuous for n in (name, lowered(name))
        )
        self.plain_equations: Collection[tree.ForSome] = ()
        self._probabilities: list[_Seen] = []  # those of the current line
        self._set_notation: list[str] = []  # its names that stand under ∩, ∪ or a complement
        self._is_premise = False
        self._opened: set[str] = set()  # the abbreviations that are used
        self._pending_bodies: list[Definition] = []
        for definition in declarations.definitions.values():
            if definition.body is None:
                self._parameters(definition)

    def line(self, node: tree.Claim | tree.Expression | language.Node, is_premise: bool) -> None:
        self._probabilities, self._set_notation, self._is_premise = [], [], is_premise
        if not isinstance(node, tree.Node):
            names = list(dict(language.events_in(node)))
            self.expansion.pay(1)
            self.usage.fix(names)
            self.usage.exact.update(names)
            self.usage.quoted.update(names)
            self.usage.unclosed.update(names)
        elif isinstance(node, tree.Expression):
            self._expression(node, _Reach({}))
        else:
            self._claim(node, _Reach({}))
        beside = tuple(_bare_names(self._probabilities)) if self._set_notation else ()
        for name in dict.fromkeys(self._set_notation):
            sign = EventSign(OneState.SURELY, (name,), beside, by_number=False)
            self.usage.event_signs.append(sign)
            beside = beside if name in self.declarations.events else ()

    # Claims

    def _claim(self, node: tree.Claim, reach: _Reach) -> None:
        # It is the second pass that refuses deep nesting, so this one may not recurse.
        pending = [node]
        while pending:
            match node := pending.pop():
                case tree.Statement():
                    self._statement(node, reach)
                case tree.Chain():
                    self._chain(node, reach)
                case tree.ForSome() if node in self.plain_equations:
                    self._chain(node.claim, reach)
                case tree.ForSome():
                    chance, factors = factors_of(node)
                    self._chance(chance, reach)
                    self._whole((f.arguments for f in factors if f.arguments), reach)
                case tree.SameSet():
                    self._whole([node.relatives, node.listed], reach)
                case tree.Denial():
                    self._is_premise = False  # what follows is no longer simply laid down
                    pending.append(node.denied)
                case tree.Connected():
                    self._is_premise &= node.connective == "and"
                    pending += reversed(node.parts)
                case tree.Lines():
                    pending += reversed(node.claims)
                case tree.EachOf():
                    pending.append(node.claim)
                case tree.Provided():
                    pending += (node.condition, node.claim)
                case tree.Repeated():
                    for indices in self.expansion.instances(node.spans, reach.indices):
                        self._claim(node.claim, reach._replace(indices=indices))
                case tree.ForAll():
                    self._for_all(node, reach)
                case _:
                    assert_never(node)

    def _for_all(self, node: tree.ForAll, reach: _Reach) -> None:
        self.usage.needs_families = True
        spans, names = list[tree.Span](), node.names
        if self.expansion.families is not None:
            spans, names = split_for_all(node, self.expansion.families)
        for indices in self.expansion.instances(spans, reach.indices):
            inner = reach._replace(indices=indices)
            general = self._listed(names, inner)
            self.usage.general.update(general)
            self.usage.bound.update(general)
            self._claim(node.claim, inner)

    def _statement(self, node: tree.Statement, reach: _Reach) -> None:
        entries = _Entries()
        for group in (*node.sides, node.given):
            self._entry(group, reach, entries, unites_sets=True)
        self.usage.variables.update(entries.every)
        for name, state in entries.stated:
            if state == lowered(name) != name:
                self.usage.contexts.add((name, state))
            else:
                self.usage.literal.add(state)
        match node.given.entries:
            case (tree.Name(quoted=False) as only,):
                self.usage.sole_conditions[only.text] = only.at
        self.usage.side_by_side(entries.every)
        self._probabilities.append(_Seen(entries, _Entries()))

    def _chain(self, node: tree.Chain, reach: _Reach) -> None:
        sides = [node.first, *(link.right for link in node.links)]
        seen = [self._probabilities_in(side, reach) for side in sides]
        self.usage.compared.append(tuple(_bare_names(chance for side in seen for chance in side)))
        numbers = list(map(arithmetic_value, sides))
        equal_since = 0  # the first of the sides that are equal to the present one
        for position, link in enumerate(node.links):
            if link.free_of is not None:
                self._entry(link.free_of, reach, _Entries())
            left, right = numbers[position], numbers[position + 1]
            if right is not None:
                for side in range(equal_since, position + 1):
                    self._measured(sides[side], link.relation, right, seen[side], link.at)
                equal_since = position + 1
            elif left is not None:
                relation = MIRRORED.get(link.relation, link.relation)
                self._measured(link.right, relation, left, seen[position + 1], link.at)
            self._compared(sides[position], link, seen[position] + seen[position + 1])
            if link.relation != "=":
                equal_since = position + 1

    def _probabilities_in(self, node: tree.Expression, reach: _Reach) -> list[_Seen]:
        before = len(self._probabilities)
        self._expression(node, reach)
        return self._probabilities[before:]

    def _measured(
        self,
        side: tree.Expression,
        relation: str,
        number: Fraction,
        probabilities: list[_Seen],
        at: Place,
    ) -> None:
        """Probabilities that are compared with a number."""
        hint = beside_number(relation, number, _is_alone(side))
        if not hint or relation == "∝":
            return
        is_fixed = self._is_premise and relation == "=" and _is_alone(side)
        for events, given in probabilities:
            for pair in events.stated + given.stated:
                self.usage.measured[pair] = max(hint, self.usage.measured.get(pair, hint))
            if not events.bare:
                continue
            # Beside a named state, a variable may well be meant at each of its states.
            strength = min(hint, OneState.PERHAPS) if events.stated else hint
            place = at if is_fixed and strength == OneState.SURELY else None
            is_uniform = is_fixed and len(events.every) == 1 and not given.stated
            size = number.denominator if is_uniform and number.numerator == 1 else None
            sign = EventSign(strength, tuple(events.bare), tuple(given.bare), place, size)
            self.usage.event_signs.append(sign)

    def _compared(self, left: tree.Expression, link: tree.Link, seen: list[_Seen]) -> None:
        """Some comparisons of probabilities cannot hold at every state, as they sum to 1."""
        right, strength = link.right, OneState.NO
        is_strict = link.relation in ("<", ">")
        are_alone = isinstance(left, tree.Chance) and isinstance(right, tree.Chance)
        if is_strict and are_alone and len(seen) == 2 and _have_same_events(*seen):
            strength = OneState.SURELY
        elif not self._is_premise or link.relation in ("∝", "!="):
            return
        elif link.relation == "=" and _is_plain_sum(left) and arithmetic_value(right) == 1:
            strength = OneState.PERHAPS
        elif not _is_alone(left) or arithmetic_value(right) is None:
            has_number = any(isinstance(node, tree.Number) for node in tree.walk([left, right]))
            strength = OneState.AS_A_LAST_RESORT if is_strict or has_number else OneState.NO
        for events, given in seen if strength else ():
            if events.bare:
                sign = EventSign(strength, tuple(events.bare), tuple(given.bare))
                self.usage.event_signs.append(sign)

    # Expressions

    def _expression(self, node: tree.Expression, reach: _Reach) -> None:
        self.expansion.grow(node.at)
        match node:
            case tree.Number() | tree.Dots():
                pass
            case tree.Chance():
                self._chance(node, reach)
            case tree.Call():
                self._call(node, reach)
            case tree.Information():
                self.usage.has_entropy = True
                self._whole([*node.sides, node.given], reach)
            case tree.Moment():
                for part in node.parts:
                    self._expression(part, reach._replace(in_mean=True))
                if node.given is not None:
                    self._entry(node.given, reach, given := _Entries())
                    self.usage.given_in_means.update(given.every)
            case tree.Logarithm():
                self.usage.has_natural_logarithm |= node.natural
                self._expression(node.argument, reach)
            case tree.Weighted():
                weights = self._probabilities_in(node.weight, reach)
                outcome = [name for events, _ in weights for name in events.every]
                self.usage.whole.update(outcome)
                self.usage.bound.update(outcome)
                self._expression(node.body, reach)
            case tree.Integral():
                self._bind(node, reach, self.usage.integrated)
            case tree.Bracketed(inner=inner) | tree.Power(base=inner) | tree.Spanned(body=inner):
                self._expression(inner, reach)
            case tree.Factors():
                for _, factor in node.factors:
                    self._expression(factor, reach)
            case tree.Terms():
                self._terms((term, reach) for _, term in node.terms)
            case tree.Ranged():
                self._ranged(node, reach)
            case tree.Over():
                self._over(node, reach)
            case _:
                assert_never(node)

    def _chance(self, node: tree.Chance, reach: _Reach) -> None:
        if node.function is not None and is_function(node, self.declarations):
            self._call(node.function, reach)
            return
        self.usage.letters.setdefault((node.letter, node.parameter), node)
        if node.given is not None or node.names_variables:
            self.usage.conditioned_letters.add(node.letter)
        events, given = _Entries(), _Entries()
        self._entry(node.events, reach, events, subtracts_events=True)
        if node.given is not None:
            self._entry(node.given, reach, given)
        self.usage.side_by_side(events.every + given.every)
        self._probabilities.append(_Seen(events, given))

    def _call(self, node: tree.Call, reach: _Reach) -> None:
        name = self.naming.single(node.name, reach.indices)
        self._note_ending(node.name, [name])
        definition = self.declarations.definitions.get(name)
        if node.arguments is not None:
            self._whole([node.arguments], reach)
            if definition and definition.is_open:
                self.usage.first_arguments.setdefault(name, (node.arguments, reach.indices))
        elif reach.in_mean and definition is None and name not in reach.indices:
            declared = self.declarations.declared
            is_product = name not in declared and all(letter in declared for letter in name)
            numbers = list(name) if is_product else [name]
            self.usage.fix(numbers)
            self.usage.numeric.update(numbers)
            self.usage.quoted_numbers.update(numbers if node.name.quoted else ())
            self.usage.whole.update(numbers)
            self.usage.exact.update(numbers)
        if definition and definition.body and name not in self._opened:
            self._opened.add(name)
            self._pending_bodies.append(definition)

    def _parameters(self, definition: Definition) -> list[str]:
        return self._whole([definition.parameters], _Reach(definition.indices))

    def abbreviations(self) -> None:
        """The bodies of those that the lines use, each once."""
        while self._pending_bodies:
            definition = self._pending_bodies.pop()
            parameters = frozenset(map(lowered, self._parameters(definition)))
            if definition.body is not None:
                self._expression(definition.body, _Reach(definition.indices, parameters))

    def _terms(self, terms: Iterable[tuple[tree.Expression, _Reach]]) -> None:
        """If each has another member of a family, as in total probability, that may partition."""
        terms_with: Counter[str] = Counter()
        members: set[str] = set()
        for term, reach in terms:
            names = set()
            for events, given in self._probabilities_in(term, reach):
                if len(events.every) + len(given.every) > 1:
                    names.update(events.bare + given.bare)
            for name in names - members:
                if parts := numbered(name):
                    terms_with[parts[0]] += 1
            members |= names
        self.usage.added_up.update(stem for stem, count in terms_with.items() if count > 1)

    def _ranged(self, node: tree.Ranged, reach: _Reach) -> None:
        counter = node.span.counter
        self.usage.bound.add(counter)
        inner = reach._replace(summed=reach.summed | {counter})
        each = self.expansion.instances([node.span], reach.indices)
        bodies = ((node.body, inner._replace(indices=indices)) for indices in each)
        if node.operator == "sum":
            self._terms(bodies)
        else:
            for body, instance in bodies:
                self._expression(body, instance)

    def _over(self, node: tree.Over, reach: _Reach) -> None:
        letter, families = bare_binder(node.binders), self.expansion.families
        indexed = indexed_by(node.body, letter) if letter else []
        if indexed or node.operator == "product" or node.excluded is not None:
            self.usage.needs_families = True
            if families is None:
                return
            if ranged := with_ends(node, families, self.declarations.model):
                if isinstance(ranged, tree.Factors) and node.excluded is None:  # over the model
                    self.usage.diminished.update(name.stem[:-1] for name in indexed)
                self._expression(ranged, reach)
                return
        for entry in node.binders.entries:
            if index := bare_binder(tree.Group(entry.at, (entry,))):
                stems = (name.stem for name in indexed_by(node.body, index) if name.label == index)
                self.usage.summed_letters.update((stem, index) for stem in stems)
        self._bind(node, reach, self.usage.summed)

    def _bind(self, node: tree.Over | tree.Integral, reach: _Reach, kind: set[str]) -> None:
        names = self._listed(node.binders, reach)
        self.usage.bound.update(names)
        self.usage.whole.update(names)
        stated = (part for part in tree.walk(node.body) if isinstance(part, tree.Stated))
        holders = {part.state.text: part.name.text for part in stated}  # as X holds k in P(X=k)
        kind.update(holders.get(name, name) for name in names)
        # A name in lower case may be a mere state, as k is in sum_k P(X=k).
        self.usage.mentions.update(name for name in names if name != lowered(name))
        self._expression(node.body, reach._replace(summed=reach.summed.union(map(lowered, names))))

    # Entries

    def _whole(self, groups: Iterable[tree.Entry], reach: _Reach) -> list[str]:
        entries = _Entries()
        for group in groups:
            self._entry(group, reach, entries, unites_sets=True)
        self.usage.whole.update(entries.every)
        if len(entries.every) > 1:
            self.usage.together.add(frozenset(entries.every))
        return entries.every

    def _listed(self, group: tree.Group, reach: _Reach) -> list[str]:
        """Names that are bound, which is not yet a mention of a variable."""
        mentions, entries = self.usage.mentions, _Entries()
        self.usage.mentions = Counter()
        self._entry(group, reach, entries, unites_sets=True)
        mentions.update(name for name in self.usage.mentions if name in self.usage.exact)
        self.usage.mentions = mentions
        return entries.every

    def _names(self, node: tree.Name | tree.Row, reach: _Reach) -> list[str]:
        usage = self.usage
        if isinstance(node, tree.Name) and node.quoted and node.primes:
            usage.further.add(node.primes)
            node = tree.Name(node.at, node.stem, quoted=True)
        names = self.naming.variables(node, reach.indices)
        usage.mentions.update(names)
        usage.outside_means.update(names)
        self._note_ending(node, names)
        if isinstance(node, tree.Name):
            if node.quoted:
                usage.variables.update(names)
                usage.exact.update(names)
                usage.quoted.update(names)
            elif node.stem[:1].isdecimal() and node.stem.replace(".", "").isdecimal():
                usage.numerals.setdefault(node.stem, node.at)
            if node.bold and len(names) == 1:
                usage.bold.setdefault(names[0], node.at)
            if any(isinstance(below, tree.Others) for below in node.subscripts):
                usage.needs_families = True
        return names

    def _note_ending(self, node: tree.Name | tree.Row, names: list[str]) -> None:
        is_closing = isinstance(node, tree.Name) and node.closing
        (self.usage.closing if is_closing else self.usage.unclosed).update(names)

    def _entry(
        self,
        node: tree.Entry,
        reach: _Reach,
        into: _Entries,
        unites_sets: bool = False,
        subtracts_events: bool = False,
    ) -> None:
        match node:
            case tree.Name() | tree.Row():
                names = self._names(node, reach)
                if self.declarations.sizes is not None:  # as Y_{N+1:N}, which is no event
                    names = [name for name in names if not is_empty(name)]
                into.every += names
                if not (isinstance(node, tree.Name) and node.quoted and node.primes):
                    into.bare += (name for name in names if lowered(name) not in reach.summed)
            case tree.Stated():
                self._stated(node, reach, into)
            case tree.Marked():
                for name in self._names(node.name, reach):
                    self.usage.marks[name].setdefault(node.mark, node.at)
                    into.every.append(name)
            case tree.Group(entries=parts):
                for part in parts:
                    self._entry(part, reach, into, unites_sets, subtracts_events)
            case tree.Do():
                self._entry(node.actions, reach, into)
            case tree.Relatives():
                self._whole([node.of], reach)
            case tree.Union(parts=parts) if unites_sets or is_union_of_sets(node):
                for part in parts:
                    self._entry(part, reach, into, unites_sets)
            case tree.Union(parts=parts) | tree.Intersection(parts=parts):
                self._events(parts, reach, into)
            case tree.Complement():
                self._events([node.part], reach, into)
            case tree.Without():
                self._without(node, reach, into, subtracts_events)
            case _:
                assert_never(node)

    def _events(self, parts: Iterable[tree.Entry], reach: _Reach, into: _Entries) -> None:
        before = len(into.bare)
        for part in parts:
            self._entry(part, reach, into, subtracts_events=True)
        self._set_notation += into.bare[before:]

    def _without(
        self, node: tree.Without, reach: _Reach, into: _Entries, subtracts_events: bool
    ) -> None:
        whole = _Entries()
        self._entry(node.whole, reach, whole, unites_sets=not subtracts_events)
        if isinstance(node.whole, tree.Name) and len(whole.every) == 1:
            self.usage.diminished.update(whole.every)
            if subtracts_events and not _is_member(node.removed, node.whole):
                self._set_notation += whole.bare
                self._events([node.removed], reach, into)
                into.bare += whole.bare
                return
        self._entry(node.removed, reach, _Entries(), unites_sets=True)

    def _stated(self, node: tree.Stated, reach: _Reach, into: _Entries) -> None:
        usage, state = self.usage, node.state
        self._names(node.name, reach)
        if state.quoted and state.primes:
            usage.further.add(state.primes)
            return
        for name, text in self.naming.pairs(node, reach.indices):
            self._note_ending(state, [text])
            into.every.append(name)
            usage.with_state.add(name)
            if "'" in name:
                usage.variables.add(name)
            if state.quoted:
                usage.literal.add(text)
            is_summed = not reach.summed.isdisjoint((text, text.rpartition("_")[2]))
            if state.quoted or not (is_summed or text in reach.indices):
                usage.states[name].add(text)
                into.stated.append((name, text))


def _bare_names(probabilities: Iterable[_Seen]) -> list[str]:
    return list(
        dict.fromkeys(n for events, given in probabilities for n in events.bare + given.bare)
    )


def _is_alone(side: tree.Expression) -> bool:
    return (
        _is_alone(side.inner) if isinstance(side, tree.Bracketed) else isinstance(side, tree.Chance)
    )


def _is_plain_sum(side: tree.Expression) -> bool:
    if isinstance(side, tree.Ranged):
        return side.operator == "sum" and _is_alone(side.body)
    return isinstance(side, tree.Terms) and all(s > 0 and _is_alone(t) for s, t in side.terms)


def _have_same_events(first: _Seen, second: _Seen) -> bool:
    is_all_free = len(first.events.bare) == len(first.events.every)
    return is_all_free and set(first.events.bare) == set(second.events.bare)


def _is_member(removed: tree.Entry, whole: tree.Name) -> bool:
    """As in x ∖ x_1 or V ∖ {X}, which are no differences of events."""
    if isinstance(removed, tree.Name):
        return removed.stem.lower() == f"{whole.text.lower()}_"
    return isinstance(removed, tree.Group | tree.Relatives) and whole.text == "V"
