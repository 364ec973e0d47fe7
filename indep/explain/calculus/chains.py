"""The moves of an equation's proof, as two chains of equalities that meet."""

import re
from itertools import count, groupby
from typing import Any

from indep.explain.core.outline import Writer
from indep.kernel.calculus.terms import Piece, Term
from indep.kernel.core.check import Derivation
from indep.kernel.core.definedness import Atom
from indep.kernel.core.language import Addition, Primed, Probability, events_in, nodes_in, operands
from indep.kernel.core.question import Question
from indep.render.blocks import Block, Formulas, Prose, Row, Text, some
from indep.render.figures import number_style
from indep.text.printing.notation import (
    Math,
    abridged,
    applied,
    joined,
    math,
    named,
    summed,
)
from indep.text.printing.printer import events_of, printed

_MOST_PIECES = 10
_MOST_LINES = 14
_LONGEST_REASON = 120  # pieces
_BY_DEFINITION = ("by the definition of a conditional",)
_REARRANGING = ("by algebra",)

Line = tuple[Math, Prose]  # a term, and why it equals the one before


def equation(step: Derivation) -> list[Block]:
    (terms, results), goal = step.details, step.goal
    chains: list[list[Line]] = [[(_term(term), ())] for term in terms]
    merges = []
    for (name, place, *details), result in zip(step.rule.moves, results, strict=True):
        if name == "merge":
            merges.append(_reason(goal, details[1]))
        elif name == "refine":
            chains[place].append((_term(result), _reason(goal, details[1])))
        else:
            reason = f"summing {'out' if name == 'sum' else 'over'} ", named(details[-1][0])
            chains[place].append((_term(result), reason))
    blocks: list[Block] = []
    if step.rule.divisors:
        blocks.append(Text("The sums in the denominators are taken first."))
    several = any(isinstance(side, Addition) for side in operands(goal.claim))
    if len(terms) != 2 or len(merges) != 1 or terms[0].coefficient < 0 or several:
        return [*blocks, *_term_by_term(goal, chains, merges)]
    left, right = chains
    # The right side's moves are read backwards, so each reason belongs one line lower.
    back = [*merges, *(reason for _, reason in right[:0:-1])]
    lines = left + [(term, why) for (term, _), why in zip(right[::-1], back, strict=True)]
    lines = _without_repeats(lines)
    if len(lines) == 1:
        return [*blocks, Text("Both sides come to ", lines[0][0], ", wherever they are defined.")]
    if len(lines) > _MOST_LINES:
        more = f"{len(lines) - _MOST_LINES + 1:,} more steps"
        lines[_MOST_LINES - 3 : -2] = [(math("..."), (more,))]
    rows = [Row(math("= " if i else "  ", term), why) for i, (term, why) in enumerate(lines)]
    opening = "Proof, for any number of states, and wherever both sides are defined:"
    return [*blocks, Text(opening), Formulas(rows)]


def _without_repeats(lines: list[Line]) -> list[Line]:
    return [next(same) for _, same in groupby(lines, key=lambda line: line[0])]


def _term_by_term(goal: Question, chains: list[list[Line]], merges: list[Prose]) -> list[Block]:
    """Where the sides have several terms: those that change, and why the rest then cancel."""
    if not any(events_in(goal.claim)):
        return [Text("This is arithmetic.")]
    rows = []
    for (term, _), *steps in map(_without_repeats, chains):
        for number, (result, reason) in enumerate(steps):
            rows.append(Row(math("= ", result), reason, term if number == 0 else Math()))
    has_quotient = any(re.search(r"\||/ [(P]", str(chain[-1][0])) for chain in chains)
    needless = [_REARRANGING] if has_quotient else [_REARRANGING, _BY_DEFINITION]
    reasons = [why for why in dict.fromkeys(merges) if why not in needless]
    cited = [part for why in reasons for part in (", and ", *why)][1:]
    ending = (", ", *cited, ".") if cited else (".",)
    if not rows:
        return [Text("Multiplied out, the terms of the two sides cancel", *ending)]
    return [
        Text("Multiply out both sides, and simplify these terms:"),
        some(list(dict.fromkeys(rows)), _MOST_LINES),
        Text("Then the terms of the two sides cancel", *ending),
    ]


def _reason(goal: Question, uses: Any) -> Prose:
    """The facts that change the product; failing those, the ones that settle its zeros."""
    numbers = [index for index, _, power in uses if power] or [use[0] for use in uses]
    facts = (abridged(printed(goal.premises[n]), _LONGEST_REASON) for n in dict.fromkeys(numbers))
    if numbers:
        return "by ", joined("; ", facts, 5)
    if any(isinstance(node, Probability) and node.given for node in nodes_in(goal.claim)):
        return _BY_DEFINITION
    return _REARRANGING


def _term(term: Term) -> Math:
    free = {
        e for piece in term.pieces for e in piece.top if e[1] is None or isinstance(e[1], Primed)
    }
    taken = {(name, value.primes if isinstance(value, Primed) else 0) for name, value in free}
    names: dict[Any, Math] = {}
    for event in sorted(term.bound):
        primes = next(number for number in count() if (event[0], number) not in taken)
        taken.add((event[0], primes))
        names[event] = math(named(event[0]), "'" * primes)

    def events(atom: Atom) -> Math:
        each = (
            names.get((n, v)) or events_of([(n, str(v) if isinstance(v, int) else v)])
            for n, v in atom
        )
        return joined(", ", sorted(each, key=str), 10)

    def sides(piece: Piece) -> tuple[Math, ...]:
        up, down = piece.up, piece.down
        if up == down:
            return Math(), Math()
        if down and down < up:
            return applied("P", events(up - down), events(down)), Math()
        if up and up < down:
            return Math(), applied("P", events(down - up), events(up))
        return tuple(applied("P", events(atom)) if atom else Math() for atom in (up, down))

    fractions = [sides(piece) for piece in term.pieces]
    above = [numerator for numerator, _ in fractions if numerator]
    below = [denominator for _, denominator in fractions if denominator]
    if abs(term.coefficient) != 1:
        number = number_style({0: term.coefficient})(abs(term.coefficient))
        bracketed = "/" in str(number) and (above or below)
        above.insert(0, math("(", number, ")") if bracketed else number)
    whole = summed(joined(", ", names.values(), 8), joined(" ", above, _MOST_PIECES) or math("1"))
    divisor = joined(" ", below, _MOST_PIECES)
    if len(below) > 1:
        return math(whole, " / (", divisor, ")")
    return joined(" / ", [whole, *below])


WRITERS: dict[str, Writer] = {"equation": equation}
