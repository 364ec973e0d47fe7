"""The first pass: note how each name is used, taking it at face value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from typing import assert_never

from indep.kernel.core import language
from indep.text.conventions import DISTRIBUTIONS, MIRRORED, OneState, numbered
from indep.text.elaborate.declarations import Declarations, Definition
from indep.text.elaborate.entries import Entries, EntryCollector, Reach, Seen, bare_names
from indep.text.elaborate.event_signs import note_comparison, note_number
from indep.text.elaborate.families import bare_binder, indexed_by, split_for_all, with_ends
from indep.text.elaborate.naming import Naming
from indep.text.elaborate.numbers import arithmetic_value
from indep.text.elaborate.usage import EventSign, NameUsage
from indep.text.elaborate.witnesses import factors_of
from indep.text.names import lowered
from indep.text.syntax import tree


def is_function(chance: tree.Chance, declarations: Declarations) -> bool:
    """Whether what looks like a probability is a declared function."""
    if chance.function is None:
        return False
    name = chance.function.name
    return any(
        defined.startswith(name.stem) if name.subscripts else defined in (name.text, chance.letter)
        for defined in declarations.definitions
    )


class Collector:
    def __init__(self, declarations: Declarations, naming: Naming) -> None:
        self.declarations, self.naming, self.expansion = declarations, naming, naming.expansion
        self.usage = NameUsage()
        self.usage.fix(declarations.states)
        self.usage.whole.update(
            n for name in declarations.continuous for n in (name, lowered(name))
        )
        self.plain_equations: Collection[tree.ForSome] = ()
        self._probabilities: list[Seen] = []  # those of the current line
        self._entries = EntryCollector(self.usage, naming, declarations.sizes is not None)
        self._is_premise = False
        self._opened: set[str] = set()  # the abbreviations that are used
        self._pending_bodies: list[Definition] = []
        for definition in declarations.definitions.values():
            if definition.body is None:
                self._parameters(definition)

    def line(self, node: tree.Claim | tree.Expression | language.Node, is_premise: bool) -> None:
        self._probabilities, self._is_premise = [], is_premise
        self._entries.under_set_signs = []
        self.usage.has_premise |= is_premise
        if not isinstance(node, tree.Node):
            names = list(dict(language.events_in(node)))
            self.expansion.pay(1)
            self.usage.fix(names)
            self.usage.exact.update(names)
            self.usage.quoted.update(names)
            self.usage.unclosed.update(names)
        elif isinstance(node, tree.Expression):
            self._expression(node, Reach({}))
        else:
            self._claim(node, Reach({}))
        beside = tuple(bare_names(self._probabilities)) if self._entries.under_set_signs else ()
        for name in dict.fromkeys(self._entries.under_set_signs):
            sign = EventSign(OneState.SURELY, (name,), beside, by_number=False)
            self.usage.event_signs.append(sign)
            beside = beside if name in self.declarations.events else ()

    # Claims

    def _claim(self, node: tree.Claim, reach: Reach) -> None:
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
                    self._entries.whole((f.arguments for f in factors if f.arguments), reach)
                case tree.SameSet():
                    self._entries.whole([node.relatives, node.listed], reach)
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

    def _for_all(self, node: tree.ForAll, reach: Reach) -> None:
        self.usage.needs_families = True
        spans, names = list[tree.Span](), node.names
        if self.expansion.families is not None:
            spans, names = split_for_all(node, self.expansion.families)
        for indices in self.expansion.instances(spans, reach.indices):
            inner = reach._replace(indices=indices)
            general = self._entries.listed(names, inner)
            self.usage.general.update(general)
            self.usage.bound.update(general)
            self._claim(node.claim, inner)

    def _statement(self, node: tree.Statement, reach: Reach) -> None:
        entries = Entries()
        for group in (*node.sides, node.given):
            self._entries.entry(group, reach, entries, unites_sets=True)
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
        self._probabilities.append(Seen(entries, Entries()))

    def _chain(self, node: tree.Chain, reach: Reach) -> None:
        sides = [node.first, *(link.right for link in node.links)]
        seen = [self._probabilities_in(side, reach) for side in sides]
        self.usage.compared.append(tuple(bare_names(chance for side in seen for chance in side)))
        numbers = list(map(arithmetic_value, sides))
        equal_since = 0  # the first of the sides that are equal to the present one
        for position, link in enumerate(node.links):
            self.usage.relations.add(link.relation)
            if link.free_of is not None:
                self._entries.entry(link.free_of, reach, Entries())
            left, right = numbers[position], numbers[position + 1]
            if right is not None:
                for side in range(equal_since, position + 1):
                    note_number(
                        self.usage,
                        sides[side],
                        link.relation,
                        right,
                        seen[side],
                        link.at,
                        self._is_premise,
                    )
                equal_since = position + 1
            elif left is not None:
                relation = MIRRORED.get(link.relation, link.relation)
                note_number(
                    self.usage,
                    link.right,
                    relation,
                    left,
                    seen[position + 1],
                    link.at,
                    self._is_premise,
                )
            note_comparison(
                self.usage,
                sides[position],
                link,
                seen[position] + seen[position + 1],
                self._is_premise,
            )
            if link.relation != "=":
                equal_since = position + 1

    def _probabilities_in(self, node: tree.Expression, reach: Reach) -> list[Seen]:
        before = len(self._probabilities)
        self._expression(node, reach)
        return self._probabilities[before:]

    # Expressions

    def _expression(self, node: tree.Expression, reach: Reach) -> None:
        self.expansion.grow(node.at)
        match node:
            case tree.Number() | tree.Dots():
                pass
            case tree.Chance():
                self._chance(node, reach)
            case tree.Call():
                self._call(node, reach)
            case tree.Information():
                self._information(node, reach)
            case tree.Moment():
                self.usage.has_mean = True
                for part in node.parts:
                    self._expression(part, reach._replace(in_mean=True))
                if node.given is not None:
                    self._entries.entry(node.given, reach, given := Entries())
                    self.usage.given_in_means.update(given.every)
            case tree.Logarithm():
                self.usage.has_natural_logarithm |= node.natural
                is_number = reach.in_mean and not isinstance(node.argument, tree.Chance)
                self._expression(node.argument, reach._replace(in_mean=is_number))
            case tree.Weighted():
                weights = self._probabilities_in(node.weight, reach)
                outcome = [name for events, _ in weights for name in events.every]
                self.usage.whole.update(outcome)
                self.usage.bound.update(outcome)
                self._expression(node.body, reach._replace(in_mean=False))
            case tree.Integral():
                self._bind(node, reach, self.usage.integrated)
            case tree.Power():
                if reach.in_mean:
                    self.usage.raised_in_means.add(type(node.base))
                self._expression(node.base, reach)
            case tree.Bracketed(inner=inner) | tree.Spanned(body=inner):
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

    def _information(self, node: tree.Information, reach: Reach) -> None:
        self.usage.has_entropy = True
        names = self._entries.whole([*node.sides, node.given], reach)
        if node.is_differential:
            self.usage.integrated.update(self._entries.listed(node.sides[0], reach))
        if len(node.sides) == 1 and {name.lower() for name in names} <= DISTRIBUTIONS:
            self.usage.letters_in_entropies.update(dict.fromkeys(names, node.at))

    def _chance(self, node: tree.Chance, reach: Reach) -> None:
        if node.function is not None and is_function(node, self.declarations):
            self._call(node.function, reach)
            return
        events, given = Entries(), Entries()
        self._entries.entry(node.events, reach, events, subtracts_events=True)
        if node.given is not None:
            self._entries.entry(node.given, reach, given)
        labels = (part.text for part in tree.walk(node.events) if isinstance(part, tree.Label))
        if node.parameter in reach.indices and node.parameter not in labels:  # unlike p_i(x_i)
            raise node.at.error(
                f"this is one distribution for each {node.parameter}, and a question is about one; "
                "write a condition, as in p(x | K=1)"
            )
        self._letter(node, events.every)
        if reach.in_mean:
            self.usage.averaged_letters.add(node.letter)
        if node.is_inclusion:
            self.usage.inclusions.append((events.every, node.at))
        else:
            self.usage.in_probabilities.update(events.every, given.every)
        self.usage.side_by_side(events.every + given.every)
        self._probabilities.append(Seen(events, given))

    def _letter(self, node: tree.Chance, outcome: list[str]) -> None:
        usage, letter = self.usage, node.letter
        usage.letters.setdefault((letter, node.parameter), node)
        usage.outcomes[letter].update(outcome)
        usage.lines_of[letter].add(node.at.source)
        if node.given is not None or node.names_variables:
            usage.conditioned_letters.add(letter)
        if not node.names_variables:
            usage.unnamed_letters.add(letter)
        if letter == "f":
            usage.widths_of_f.add(len(outcome))

    def _call(self, node: tree.Call, reach: Reach) -> None:
        name = self.naming.single(node.name, reach.indices)
        self._entries.note_ending(node.name, [name])
        definition = self.declarations.definitions.get(name)
        if node.arguments is not None:
            self._entries.whole([node.arguments], reach)
            if definition and definition.is_open:
                self.usage.first_arguments.setdefault(name, (node.arguments, reach.indices))
        elif reach.in_mean and definition is None and name not in reach.indices:
            declared = self.declarations.declared
            is_product = name not in declared and all(letter in declared for letter in name)
            numbers = list(name) if is_product else [name]
            self.usage.fix(numbers)
            self.usage.numeric.update(numbers)
            self.usage.numeric_at.setdefault(name, node.at)
            self.usage.quoted_numbers.update(numbers if node.name.quoted else ())
            self.usage.whole.update(numbers)
            self.usage.exact.update(numbers)
        if definition and definition.body and name not in self._opened:
            self._opened.add(name)
            self._pending_bodies.append(definition)

    def _parameters(self, definition: Definition) -> list[str]:
        return self._entries.whole([definition.parameters], Reach(definition.indices))

    def abbreviations(self) -> None:
        """The bodies of those that the lines use, each once."""
        while self._pending_bodies:
            definition = self._pending_bodies.pop()
            parameters = frozenset(map(lowered, self._parameters(definition)))
            if definition.body is not None:
                self._expression(definition.body, Reach(definition.indices, parameters))

    def _terms(self, terms: Iterable[tuple[tree.Expression, Reach]]) -> None:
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

    def _ranged(self, node: tree.Ranged, reach: Reach) -> None:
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

    def _over(self, node: tree.Over, reach: Reach) -> None:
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

    def _bind(self, node: tree.Over | tree.Integral, reach: Reach, kind: set[str]) -> None:
        names = self._entries.listed(node.binders, reach)
        self.usage.bound.update(names)
        self.usage.whole.update(names)
        stated = (part for part in tree.walk(node.body) if isinstance(part, tree.Stated))
        holders = {part.state.text: part.name.text for part in stated}  # as X holds k in P(X=k)
        kind.update(holders.get(name, name) for name in names)
        # A name in lower case may be a mere state, as k is in sum_k P(X=k).
        self.usage.mentions.update(name for name in names if name != lowered(name))
        # The x of sum_x x p(x) is a state, also inside a mean, where a number is else a variable.
        summed = reach.summed.union(map(lowered, names))
        self._expression(node.body, reach._replace(summed=summed, in_mean=False))
