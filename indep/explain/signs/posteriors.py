"""A claim whose probabilities the premises fix, worked out as a textbook would."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product
from math import prod

from indep.explain.signs.laws import BAYES, expansion, reason_for, with_assumptions
from indep.explain.signs.solving import as_sum
from indep.explain.signs.terms import Quantity, Term, as_number, chain, quotient
from indep.explain.signs.vocabulary import Vocabulary, is_fixed
from indep.kernel.core.check import Derivation
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import (
    Equation,
    Event,
    Expression,
    Inequality,
    Probability,
    events_in,
    rebuilt,
)
from indep.kernel.core.model import ancestors
from indep.kernel.signs.conditions import ZERO
from indep.render.blocks import Block, Formulas, Row, Text
from indep.render.figures import column
from indep.text.printing.notation import Math, joined, math
from indep.text.printing.printer import printed

_MOST_TERMS = 8
_MOST_TERMS_IN_A_QUOTIENT = 5
_MOST_PROBABILITIES = 6
_ONE = Fraction(1)


def posterior(step: Derivation) -> list[Block]:
    """Nothing, unless it is a proof by signs of a comparison whose two sides can be computed."""
    if step.rule.name == "signs" and isinstance(step.goal.claim, Equation | Inequality):
        with suppress(CertificateError, LimitError):
            return calculation(Vocabulary(step))
    return []


def calculation(vocabulary: Vocabulary) -> list[Block]:
    *sides, allowed = vocabulary.claim
    leaves = dict.fromkeys(
        leaf for side in sides for leaf in vocabulary.quantity(side).probabilities
    )
    if (
        not all(is_fixed(events_in(leaf)) for leaf in leaves)
        or not 0 < len(leaves) <= _MOST_PROBABILITIES
    ):
        return []
    numbers, blocks, values = _Numbers(vocabulary), [], {}
    for leaf in leaves:
        if not (worked := numbers.worked_out(leaf)):
            return []
        values[leaf], lines = worked
        blocks += lines

    def put_in(node: Expression) -> Expression:
        return values[node] if isinstance(node, Probability) else rebuilt(node, put_in)

    left, right = (as_number(vocabulary.quantity(put_in(side)).value) for side in sides)
    if left is None or right is None or (left > right) - (left < right) not in allowed:
        return []
    rows: list[Row] = []
    for side, value in zip(sides, (left, right), strict=True):
        if any(events_in(side)) and not isinstance(side, Probability):
            lines_of_side = [math("= ", printed(put_in(side))), _value(value, vocabulary)]
            rows += _chain(printed(side), lines_of_side).rows
    if rows:
        blocks += Text("So:" if blocks else "With the numbers put in:"), Formulas(rows)
    asked = [side for side in sides if any(events_in(side))]
    if len(asked) == 1:
        stated = math(
            printed(asked[0]), " = ", vocabulary.numeral(left if asked[0] is sides[0] else right)
        )
        return blocks or [Text("A premise gives ", stated, ".")]
    between = vocabulary.numeral(left)
    if left != right:
        between = math(between, " > " if left > right else " < ", vocabulary.numeral(right))
    conclusion = joined(" = ", [printed(sides[0]), between, printed(sides[1])])
    return [*blocks, Text("Hence ", conclusion, ".")]


def _value(number: Fraction, vocabulary: Vocabulary) -> Math:
    if "." in str(numeral := vocabulary.numeral(number)):
        return math("= ", numeral)
    return column([number, _ONE])[0]  # with enough digits to tell it from 1


def _chain(asked: Math, lines: Sequence[Math]) -> Formulas:
    """A line is left out if the next begins with it."""
    following = [*map(str, lines[1:]), ""]
    kept = [a for a, b in zip(lines, following, strict=True) if not f"{b} ".startswith(f"{a} ")]
    return chain(asked, list(map(Row, kept)))


class _Numbers:
    """The quantities whose values are stated, and the last entry of each row that lacks one."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.values: dict[Math, Fraction] = {}
        self.stated: list[Quantity] = []
        self.entries: dict[object, Quantity] = {}
        self.complements: dict[Math, list[Term]] = {}
        for premise in vocabulary.premises:
            if premise.signs == ZERO and (number := as_number(premise.sides[1].value)) is not None:
                self.stated.append(premise.sides[0])
                self._learn(premise.sides[0], number)
        for quantity in self.stated:
            if quantity.is_probability and len(quantity.probabilities[0].events) == 1:
                self._complete_row(quantity.probabilities[0])

    def _learn(self, quantity: Quantity, number: Fraction) -> None:
        self.values[quantity.shown] = number
        if quantity.is_probability:
            self.entries[_key(quantity.probabilities[0])] = quantity

    def _complete_row(self, entry: Probability) -> None:
        name = entry.events[0][0]
        if name in self.vocabulary.space.lumped or name in dict(entry.given):
            return
        states = self.vocabulary.space.model.states[name] or ()
        row = [Probability(((name, state),), entry.given) for state in states]
        missing = [other for other in row if _key(other) not in self.entries]
        if len(missing) == 1:
            others = [self.entries[_key(other)] for other in row if other not in missing]
            terms = [Term(_ONE), *(Term(-_ONE, (other,)) for other in others)]
            last = self.vocabulary.quantity(missing[0])
            self.complements[last.shown] = terms
            self._learn(last, self._total(terms))

    def _total(self, terms: Sequence[Term]) -> Fraction:
        products = (t.times * prod(self.values[q.shown] for q in t.above) for t in terms)
        return sum(products, Fraction(0))

    def _in_numbers(self, terms: Sequence[Term]) -> list[Term]:
        def numeral(quantity: Quantity) -> Quantity:
            number = self.values[quantity.shown]
            return Quantity(self.vocabulary.numeral(number), quantity.value, is_sum=number < 0)

        return [Term(term.times, tuple(map(numeral, term.above))) for term in terms]

    def _is_defined(self, term: Term) -> bool:
        """Each premise in it says something, or stands beside a probability that is 0."""
        beside = [q.value.top for q in term.above if q.is_probability]
        return all(
            self.vocabulary.is_nonzero(condition, [top for top in beside if top is not q.value.top])
            for q in term.above
            for condition in q.conditions
        )

    def _by_chain_rule(self, events: Sequence[Event]) -> Iterator[list[Quantity | None]]:
        """For each outcome that has these events, its entries, with the children's first."""
        vocabulary, at = self.vocabulary, dict(events)
        model = vocabulary.space.model
        parents = dict(model.parents) if model.directed else {}
        if vocabulary.blocks is not None:
            parents = {
                members[0]: above for members, above in vocabulary.blocks if len(members) == 1
            }
        names = ancestors(parents, at)
        ranges = {name: [at[name]] if name in at else model.states[name] or () for name in names}
        if len(at) < len(set(events)) or prod(map(len, ranges.values())) > _MOST_TERMS:
            yield [None]
            return
        order = sorted(names, key=lambda name: (-len(ancestors(parents, [name])), name))
        for cell in product(*(ranges[n][:: -1 if len(ranges[n]) == 2 else 1] for n in order)):
            state = dict(zip(order, cell, strict=True))
            given = ({(parent, state[parent]) for parent in parents.get(n, ())} for n in order)
            keys = zip(state.items(), given, strict=True)
            yield [self.entries.get((frozenset([e]), frozenset(above))) for e, above in keys]

    def _in_known(self, events: Sequence[Event]) -> list[Term] | None:
        """Their probability, as a sum of products of the quantities that have values."""
        vocabulary, value = self.vocabulary, self.vocabulary.space.probability(events, {})
        if (entry := self.entries.get(_key(Probability(tuple(events))))) is not None:
            return [Term(_ONE, (entry,))]
        outcomes = list(self._by_chain_rule(events))
        terms = [Term(_ONE, tuple(filter(None, factors))) for factors in outcomes]
        if all(map(all, outcomes)) and not vocabulary.value(terms) - value:
            return terms
        known = list({q.shown: q for q in (*self.stated, *self.entries.values())}.values())
        vocabulary.budget.spend(100 * len(known) ** 2)
        known.sort(key=lambda quantity: not quantity.conditions)
        products = [Term(_ONE, factors) for n in (0, 1, 2) for factors in combinations(known, n)]
        usable = list(filter(self._is_defined, products))
        return as_sum(value, [term.scaled(sign) for term in usable for sign in (1, -1)], vocabulary)

    def worked_out(self, asked: Probability) -> tuple[Fraction, list[Block]] | None:
        """Its value, with the calculation. One that a premise states needs none."""
        vocabulary, quantity = self.vocabulary, self.vocabulary.quantity(asked)
        entry = self.entries.get(_key(asked))
        if entry is not None and vocabulary.is_defined(Term(_ONE, (entry,))):
            if not (terms := self.complements.get(entry.shown)):
                return self.values[entry.shown], []
            lead = Text("The probabilities of a variable's states add up to 1:")
            return self._total(terms), [lead, self._shown(quantity.shown, [terms])]
        above = self._in_known(asked.events + asked.given) if self.values else None
        if above and not asked.given:
            lead = Text("By ", *reason_for(quantity, above, vocabulary), ":")
            return self._total(above), [lead, self._shown(quantity.shown, [above])]
        if not above or not (below := self._in_known(asked.given)) or not self._total(below):
            return None
        is_bayes = expansion(asked, [term._replace(below=(quantity,)) for term in above]) == BAYES
        law = with_assumptions(
            BAYES if is_bayes else "the definition of a conditional probability", vocabulary
        )
        value = self._total(above) / self._total(below)
        if len(above) + len(below) <= _MOST_TERMS_IN_A_QUOTIENT:
            lead = Text("By ", *law, ":")
            return value, [lead, self._shown(quantity.shown, [above, below])]
        names = [printed(Probability(part)) for part in (asked.events + asked.given, asked.given)]
        chains = [self._shown(names[0], [above]), self._shown(names[1], [below])]
        ratio = math("= ", names[0], " / ", names[1])
        chains.append(_chain(quantity.shown, [ratio, _value(value, vocabulary)]))
        rows = [row for each in chains for row in each.rows]
        return value, [Text("By ", *law, ":"), Formulas(rows)]

    def _shown(self, asked: Math, sums: list[list[Term]]) -> Formulas:
        """One sum, or the quotient of two: in probabilities, in numbers, and as one number."""

        def line(each: list[list[Term]]) -> Math:
            above, *below = map(self.vocabulary.written, each)
            if not below:
                return math("= ", above)
            is_sum, is_compound = (
                len(terms) > 1 or terms[0].times < 0 or any(q.is_sum for q in terms[0].above)
                for terms in each
            )
            is_compound |= len(each[1][0].above) > 1 or each[1][0].times != 1
            return math("= ", quotient(above, is_sum, below[0], is_compound))

        value = self._total(sums[0]) / prod(map(self._total, sums[1:]))
        numbers = list(map(self._in_numbers, sums))
        return _chain(asked, [line(sums), line(numbers), _value(value, self.vocabulary)])


def _key(leaf: Probability) -> object:
    return frozenset(leaf.events), frozenset(leaf.given)
