"""A proof by signs: each polynomial in table entries, its sign, and why."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from math import prod

from indep.explain.core.outline import Outline, Writer
from indep.explain.signs.posteriors import posterior
from indep.explain.tables.values import computed_values
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Applied, Probability
from indep.kernel.core.model import Cell, Factor
from indep.kernel.signs.conditions import FALSE, NONZERO, ZERO, Signs, Vanishing
from indep.kernel.signs.rules import Followed, Narrowing
from indep.kernel.tables.evaluate import SIGNS
from indep.render.blocks import Block, Prose, Row, Text, some
from indep.render.figures import counted
from indep.text.names import listing
from indep.text.printing.notation import (
    Math,
    abridged,
    applied,
    exactly,
    joined,
    math,
    named,
    one,
    words,
)
from indep.text.printing.printer import events_of, printed

_MOST_LINES = 20
_LONGEST = 160  # pieces
_MOST_TERMS_TO_SUBSTITUTE = 60

# A monomial lists its generators; ~g stands for 1 minus the generator g.
Terms = dict[tuple[int, ...], Fraction]


def signs(step: Derivation) -> list[Block]:
    if worked := posterior(step):
        return worked
    space, sources, followed = step.details
    settled_by = sources.get(FALSE)  # the claim or a premise, if the entries alone decide it
    if settled_by is not None and settled_by >= 0:
        premise = abridged(printed(step.goal.premises[settled_by]), _LONGEST)
        return [Text("The premise ", premise, " cannot hold here, so it implies anything.")]
    if settled_by is not None and (values := computed_values(step.goal)):
        return values
    opening = "Write each probability in the entries of the model's tables."
    if step.rule.blocks is not None:
        tables = (
            Probability(tuple((n, None) for n in members), tuple((n, None) for n in above))
            for members, above in step.rule.blocks
        )
        lead: Prose = (
            "Write each probability in the entries of ",
            joined(" ", map(printed, tables), 8),
            ".",
        )
    else:
        lead = (opening,)
    if space.lumped:
        lead += (
            f" Of the states of {listing(space.lumped, 6)}, keep apart those that are named, and "
            "those at which the claim might fail, called s1 and so on. Lump the rest into one.",
        )
    lines = groupby(_Writer(step).rows(followed, 0, set()), key=lambda row: row.right)
    rows = [next(repeats) for _, repeats in lines]
    if not rows:
        return [Text(*lead, f" Then the claim holds {_range_of_entries(step)}.")]
    known = "Every entry is positive" if step.goal.positive else "No entry is negative"
    if _symbols_in(step):
        known += ", and each symbol is in its range"
    return [Text(*lead, f" {known}. Suppose that the claim fails:"), some(rows, _MOST_LINES)]


def _symbols_in(step: Derivation) -> list[str]:
    model = step.goal.model
    return [name for name in model.symbols if name in step.details[0].ring.labels] if model else []


def _range_of_entries(step: Derivation) -> str:
    model = step.goal.model
    if step.rule.blocks is not None or model is None or not model.fixed:
        return "whatever the entries are"
    ranges = ["the model's numbers"] if any(table.numeric for table in model.fixed) else []
    if symbols := _symbols_in(step):
        ranges.append(f"every admissible value of {listing(symbols, 6)}")
    if len(model.fixed) < len(model.factors):
        ranges.append("any entries in the free tables")
    return f"with {' and '.join(ranges) or 'the entries that the model gives'}"


def responses(step: Derivation) -> Outline:
    source = step.rule.source
    count = counted(len(step.parts[0].goal.setting.declared[source] or ()), "way")
    return [
        Text(
            "However many states ",
            named(source),
            " has, all that matters is how its children then "
            f"respond to their other parents. That can be in {count}, so take these as its states.",
        ),
        step.parts[0],
    ]


class _Writer:
    """Writes the lines of a proof by signs. A polynomial goes by its number in the space."""

    def __init__(self, step: Derivation) -> None:
        self.step, (self.space, self.sources, followed) = step, step.details
        sums = (
            narrowing.reason.terms
            for narrowing in _steps(followed)
            if isinstance(narrowing.reason, Vanishing)
        )
        # The polynomials that an identity gives as a number times a product of several others.
        self.factored = {
            terms[0][1][0]: (-terms[1][0] / terms[0][0], terms[1][1])
            for terms in sums
            if len(terms) == 2
            and len(terms[0][1]) == 1
            and len(terms[1][1]) > 1
            and terms[0][0]
            and terms[1][0]
        }
        self.labels = self.space.ring.labels

    def _entry(self, table: Factor, cell: Cell) -> Math:
        model, events = self.space.model, list(zip(table.scope, cell, strict=True))
        if not model.directed:
            return applied("phi", events_of(events))
        child = events[-1:]
        if self.step.rule.blocks is not None:  # the child stands for the members of a block
            members = (t for t in model.factors_of[table.scope[-1]] if t is not table)
            child = [(t.scope[1], c[1]) for t in members for c in t.rows if c[0] == cell[-1]]
        return applied("P", events_of(child), events_of(events[:-1]))

    def _generator(self, number: int) -> Math:
        label = self.labels[max(number, ~number)]
        if isinstance(label, str):
            return words(label)
        if isinstance(label[0], str):
            scope = self.step.goal.setting.functions[label[0]]
            return printed(Applied(label[0], tuple(zip(scope, label[1], strict=True))))
        table, cell = label
        last = self.space.model.states[table.scope[-1]][-1]
        return self._entry(table, cell if number >= 0 else (*cell[:-1], last))

    @cached_property
    def _rows_of_tables(self) -> list[list[int]]:
        rows = defaultdict(list)
        for number, label in enumerate(self.labels if self.space.model.directed else ()):
            if isinstance(label[0], Factor):
                rows[label[0], label[1][:-1]].append(number)
        return list(rows.values())

    def _terms(self, number: int) -> Terms:
        """With the last entry of a row in place of another, wherever that is shorter."""
        polynomial = self.space.polynomials[number]
        terms = {
            tuple(g for g, power in enumerate(powers) for _ in range(power)): Fraction(str(times))
            for powers, times in zip(polynomial.monoms(), polynomial.coeffs(), strict=True)
        }
        for row in self._rows_of_tables if len(terms) <= _MOST_TERMS_TO_SUBSTITUTE else ():
            if used := [g for g in row if any(g in monomial for monomial in terms)]:
                rewritten = _substituted(
                    terms, used[0], [~used[0], *(g for g in row if g != used[0])]
                )
                if len(rewritten) < len(terms) or (len(row) == 1 and len(rewritten) == len(terms)):
                    terms = rewritten
        return terms

    def _polynomial(self, number: int) -> tuple[int, Math, bool]:
        """A sign, the polynomial times that sign, and whether it is a sum."""
        if number in self.factored:
            times, factors = self.factored[number]
            written = list(map(self._expanded, factors))
            times *= prod(sign for sign, _, _ in written)
            parts = _powers(
                math("(", factor, ")") if several else factor for _, factor, several in written
            )
            return -1 if times < 0 else 1, _sum([(abs(times), parts)]), False
        return self._expanded(number)

    def _expanded(self, number: int) -> tuple[int, Math, bool]:
        terms = self._terms(number)
        sign = -1 if 2 * sum(times < 0 for times in terms.values()) > len(terms) else 1
        ordered = sorted(terms.items(), key=lambda term: (sign * term[1] < 0, not term[0]))
        products = ((sign * t, _powers(map(self._generator, monomial))) for monomial, t in ordered)
        return sign, abridged(_sum(products), _LONGEST), len(terms) > 1

    def _signed(self, number: int, signs: Signs) -> Math:
        sign, formula, _ = self._polynomial(number)
        relation = next(r for r, allowed in SIGNS.items() if allowed == {sign * s for s in signs})
        return math(formula, f" {relation} 0")

    def _identity(self, identity: Vanishing) -> Math | None:
        """None if it only scales, or if its two sides read the same."""
        terms: list[tuple[Fraction, Math]] = []
        for times, factors in identity.terms:
            written = list(map(self._polynomial, factors))
            times *= prod(sign for sign, _, _ in written)
            alone = len(written) == 1 and not terms and abs(times) == 1
            parts = (
                math("(", factor, ")") if several and not alone else factor
                for _, factor, several in written
                if str(factor) != "1"
            )
            if all(str(factor) != "0" for _, factor, _ in written):
                terms.append((times, _powers(parts)))
        has_product = any(len(factors) > 1 for _, factors in identity.terms)
        if len(terms) < 2 or (len(terms) == 2 and not has_product):
            return None
        (lead, left), *rest = terms
        right = _sum((-times / lead, product) for times, product in rest)
        same = sorted(map(str, left)) == sorted(map(str, right))
        return None if same else abridged(math(left or "1", " = ", right), 2 * _LONGEST)

    def _because(self, step: Narrowing, zeros: set[int]) -> Prose:
        if isinstance(step.reason, Vanishing):
            match step.reason.terms:
                case ((_, (whole,)), (_, parts)) if self.factored.get(whole, (0, ()))[1] == parts:
                    plain = step.number == whole and step.signs
                    return () if plain else ("by the signs of the other factors",)
                case (_, (_, (_, equation)), (_, (_,))) if equation in zeros and step.signs:
                    return "putting in ", self._signed(equation, ZERO)
            identity = self._identity(step.reason)
            return ("as ", identity) if identity else ()
        source = self.sources[step.reason]
        if source is None:
            return ()
        if source < 0:
            return ("as the claim fails",)
        premise = printed(self.step.goal.premises[source])
        if step.signs and str(premise) == str(self._signed(step.number, step.signs)):
            return ("a premise",)
        return "by ", abridged(premise, 60)

    def _ending(self, step: Narrowing, reason: Prose) -> tuple[Math, Prose]:
        if self.sources.get(step.reason) == -1:
            return words("Then the claim holds after all."), ()
        # An empty reason is an identity that only scales: two lines differ on one polynomial.
        return words("a contradiction"), reason or ("by the signs that are known",)

    def rows(self, branch: Followed, depth: int, zeros: set[int]) -> Iterator[Row]:
        narrowings = [
            *(narrowing[:2] for narrowing in branch.steps),
            *filter(None, [branch.supposed]),
        ]
        zeros = zeros | {number for number, signs in narrowings if signs == ZERO}
        indent = math("  " * depth)
        if branch.supposed and branch.supposed[1]:
            yield Row(
                math("  " * (depth - 1), words("Case"), " ", self._signed(*branch.supposed), ":")
            )
        last = {
            step.number: step for step in branch.steps if step.signs and step.reason in self.sources
        }
        for step in branch.steps:
            reason = self._because(step, zeros)
            if not step.signs:
                ending, reason = self._ending(step, reason)
                yield Row(math(indent, ending), reason)
                return
            overtaken = step.signs == NONZERO and last.get(step.number, step) is not step
            if reason and not overtaken and not self.space.polynomials[step.number].is_constant():
                yield Row(math(indent, self._signed(step.number, step.signs)), reason)
        for case in branch.cases:
            yield from self.rows(case, depth + 1, zeros)


def _steps(branch: Followed) -> Iterator[Narrowing]:
    yield from branch.steps
    for case in branch.cases:
        yield from _steps(case)


def _substituted(terms: Terms, old: int, others: list[int]) -> Terms:
    """Put 1 minus the others in place of a generator."""
    collected: defaultdict[tuple[int, ...], Fraction] = defaultdict(Fraction)
    pending = list(terms.items())
    while pending and len(pending) < 5_000:
        monomial, times = pending.pop()
        if old not in monomial:
            collected[tuple(sorted(monomial, key=lambda g: max(g, ~g)))] += times
            continue
        rest = list(monomial)
        rest.remove(old)
        pending += [(tuple(rest), times), *(((*rest, other), -times) for other in others)]
    return terms if pending else {monomial: times for monomial, times in collected.items() if times}


def _powers(factors: Iterable[Math]) -> Math:
    counts = Counter(factors).items()
    return joined(
        " ", (math(factor, one("power", str(n))) if n > 1 else factor for factor, n in counts)
    )


def _sum(terms: Iterable[tuple[Fraction, Math]]) -> Math:
    pieces: list[str | Math] = []
    for times, product in terms:
        plus, minus = (" + ", " - ") if pieces else ("", "-")
        sign = minus if times < 0 else plus
        factors = [product] if product else []
        if abs(times) != 1 or not product:
            factors.insert(0, exactly(abs(times)))
        pieces += [sign, joined(" ", factors)]
    return math(*pieces) if pieces else math("0")


WRITERS: dict[str, Writer] = {"signs": signs, "responses": responses}
