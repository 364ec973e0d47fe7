"""The moves of an equation's proof, as two chains of equalities that meet."""

from collections import Counter
from itertools import count, groupby, pairwise
from typing import Any

from indep.explain.core.outline import Writer
from indep.kernel.calculus.terms import Piece, Term
from indep.kernel.core.check import Derivation
from indep.kernel.core.definedness import Atom
from indep.kernel.core.language import (
    Addition,
    Claim,
    Event,
    Node,
    Primed,
    Product,
    Sum,
    events_in,
    nodes_in,
    operands,
    slot_of,
)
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
from indep.text.printing.printer import events_of, printed, slots_of

_MOST_PIECES = 10
_MOST_LINES = 14
_LONGEST_REASON, _LONGEST_SIDE = 120, 300  # pieces
_BY_DEFINITION = ("by the definition of a conditional probability",)
_REARRANGING = ("by algebra",)

Line = tuple[Math, Prose]  # a term, and why it equals the one before
Step = tuple[Term, Any]  # a term, and the move that gave it


def equation(step: Derivation) -> list[Block]:
    goal, chains, merges = step.goal, _chains(step), _merges(step)
    if len(chains) != 2 or len(merges) != 1 or not _is_plain(goal.claim, chains):
        return _term_by_term(step, chains, merges)
    lines = _meeting(goal, chains[0], merges[0], chains[1])
    if len(lines) == 1 and not step.rule.divisors:
        return [Text("Both sides come to ", lines[0][0], ", wherever they are defined.")]
    return _proof(goal, lines)


def through_premise(step: Derivation, premise: Claim) -> list[Block]:
    """For a claim from which a premise was subtracted: one chain, with the premise in the middle.

    Nothing, unless each side of the claim then cancels against one side of the premise.
    """
    (rest,), claim = step.parts, step.goal.claim
    if rest.rule.name != "equation" or rest.rule.divisors:
        return []
    chains = _chains(rest)
    merge_of = {frozenset(move[1:3]): move for move in _merges(rest)}
    if len(chains) != 4 or not _is_plain(claim, chains) or not _is_plain(premise, chains):
        return []
    for near, far in ((1, 3), (3, 1)):
        first, second = frozenset((0, near)), frozenset((far, 2))
        if merge_of.keys() == {first, second} and chains[2][0][0].coefficient < 0:
            before = _meeting(rest.goal, chains[0], merge_of[first], chains[near])
            (middle, _), *after = _meeting(rest.goal, chains[far], merge_of[second], chains[2])
            used = "by ", abridged(printed(premise), _LONGEST_REASON)
            return _proof(step.goal, [*before, (middle, used), *after])
    return []


def cited_premises(step: Derivation) -> list[Claim]:
    """Those that the lines of an equation's proof give as reasons."""
    moves = (move for script in (step.rule.moves, *step.rule.divisors) for move in script)
    return [step.goal.premises[number] for move in moves for number in _cited(move)]


def _chains(step: Derivation) -> list[list[Step]]:
    """What becomes of each term until it is merged with another."""
    terms, results = step.details
    chains: list[list[Step]] = [[(term, None)] for term in terms]
    for move, result in zip(step.rule.moves, results, strict=True):
        if move[0] != "merge":
            chains[move[1]].append((result, move))
    return chains


def _merges(step: Derivation) -> list[Any]:
    return [move for move in step.rule.moves if move[0] == "merge"]


def _is_plain(claim: Claim, chains: list[list[Step]]) -> bool:
    """Each side is at most one term, and so a chain's lines need no signs."""
    has_several = any(isinstance(node, Addition) for node in nodes_in(claim))
    return not has_several and chains[0][0][0].coefficient > 0


def _lines(goal: Question, chain: list[Step]) -> list[Line]:
    steps = ((new, _reason(goal, old, move, new)) for (old, _), (new, move) in pairwise(chain))
    return [(_term(term, goal), why) for term, why in [(chain[0][0], ()), *steps]]


def _meeting(goal: Question, left: list[Step], merge: Any, right: list[Step]) -> list[Line]:
    """The right side's moves are read backwards, so each belongs one line lower."""
    moves = [merge, *(move for _, move in right[:0:-1])]
    back = [(term, move) for (term, _), move in zip(right[::-1], moves, strict=True)]
    return _without_repeats(_lines(goal, left + back))


def _proof(goal: Question, lines: list[Line]) -> list[Block]:
    """It begins and ends with the sides as they were written."""
    (left, is_left_changed), (right, is_right_changed) = (
        (abridged(printed(side), _LONGEST_SIDE), _has_sum_below(side))
        for side in operands(goal.claim)
    )
    denominator = (
        f"taking the {'integral' if goal.setting.continuous else 'sum'} in the denominator",
    )
    if is_left_changed:
        lines = [(left, ()), (lines[0][0], denominator), *lines[1:]]
    if is_right_changed:
        lines = [*lines, (right, denominator)]
    lines = _without_repeats([(left, ()), *lines[1:-1], (right, lines[-1][1])])
    if len(lines) > _MOST_LINES:
        more = f"{len(lines) - _MOST_LINES + 1:,} more steps"
        lines[_MOST_LINES - 3 : -2] = [(math("..."), (more,))]
    rows = [Row(math("= " if i else "  ", term), why) for i, (term, why) in enumerate(lines)]
    scope = "" if goal.setting.continuous else " for any number of states, and"
    return [Text(f"Proof,{scope} wherever both sides are defined:"), Formulas(rows)]


def _has_sum_below(side: Node) -> bool:
    products = (node for node in nodes_in(side) if isinstance(node, Product))
    below = (part for node in products for divisor in node.divisors for part in nodes_in(divisor))
    return any(isinstance(part, Sum) for part in below)


def _without_repeats(lines: list[Line]) -> list[Line]:
    return [next(same) for _, same in groupby(lines, key=lambda line: line[0])]


def _term_by_term(step: Derivation, chains: list[list[Step]], merges: list[Any]) -> list[Block]:
    """Where the sides have several terms: those that change, and why the rest then cancel."""
    goal = step.goal
    if not any(events_in(goal.claim)):
        return [Text("This is arithmetic.")]
    rows = []
    for (term, _), *steps in (_without_repeats(_lines(goal, chain)) for chain in chains):
        for number, (result, reason) in enumerate(steps):
            rows.append(Row(math("= ", result), reason, term if number == 0 else Math()))
    ends = [chain[-1][0] for chain in chains]
    each = (_reason(goal, ends[move[1]], move, ends[move[2]]) for move in merges)
    reasons = [why for why in dict.fromkeys(each) if why != _REARRANGING]
    cited = [part for why in reasons for part in (", and ", *why)][1:]
    ending = (", ", *cited, ".") if cited else (".",)
    first = [Text("The sums in the denominators are taken first.")] if step.rule.divisors else []
    if not rows:
        return [*first, Text("Multiplied out, the terms of the two sides cancel", *ending)]
    return [
        *first,
        Text("Multiply out both sides, and simplify these terms:"),
        some(list(dict.fromkeys(rows)), _MOST_LINES),
        Text("Then the terms of the two sides cancel", *ending),
    ]


def _cited(move: Any) -> list[int]:
    """The premises that change the product; failing those, the ones that settle its zeros."""
    uses = move[3] if move[0] in ("refine", "merge") else ()
    return list(dict.fromkeys([n for n, _, power in uses if power] or [use[0] for use in uses]))


def _reason(goal: Question, old: Term, move: Any, new: Term) -> Prose:
    """Why two terms are equal, of which the move makes either from the other."""
    if move[0] in ("sum", "expand"):
        name = move[-1][0]
        verb = "integrating" if name in goal.setting.continuous else "summing"
        return f"{verb} {'out' if len(new.bound) < len(old.bound) else 'over'} ", named(name)
    if numbers := _cited(move):
        facts = (abridged(printed(goal.premises[n]), _LONGEST_REASON) for n in numbers)
        return "by ", joined("; ", facts, 5)
    before, after = (_ratios(term) for term in (old, new))
    changed = [list(ratios.elements()) for ratios in (before - after, after - before)]
    return _law(*sorted(changed, key=len))


def _ratios(term: Term) -> Counter[tuple[Atom, Atom]]:
    """Each factor's numerator and denominator, with no regard to the numbers of bound indices."""

    def plain(atom: Atom) -> Atom:
        return frozenset((name, 0 if isinstance(value, int) else value) for name, value in atom)

    return Counter((plain(p.up), plain(p.down)) for p in term.pieces if p.up != p.down)


def _law(fewer: list[tuple[Atom, Atom]], more: list[tuple[Atom, Atom]]) -> Prose:
    """The name of the law that turns some factors into others, with no premise."""
    if not any(up and down for up, down in fewer + more):
        return _REARRANGING
    if len(fewer) == 1 and fewer[0][1] < fewer[0][0]:
        whole, given = fewer[0]
        if all(down < up for up, down in more):
            return ("by the product rule" if len(more) == 2 else "by the chain rule",)
        if len(more) == 3 and any(
            up == whole and down and not given <= down < up for up, down in more
        ):
            return ("by Bayes' rule",)
    return _BY_DEFINITION


def _term(term: Term, goal: Question) -> Math:
    """Its variables stand in the order in which the claim first names them."""
    order = {name: place for place, name in enumerate(dict(events_in(goal.claim)))}
    free = {
        e for piece in term.pieces for e in piece.top if e[1] is None or isinstance(e[1], Primed)
    }
    taken = {(name, value.primes if isinstance(value, Primed) else 0) for name, value in free}
    renamed: dict[Any, Event] = {}
    for event in sorted(term.bound):
        primes = next(number for number in count() if (event[0], number) not in taken)
        taken.add((event[0], primes))
        renamed[event] = event[0], Primed(primes) if primes else None

    def events(atom: Atom) -> Math:
        each = [renamed.get((n, v)) or (n, str(v) if isinstance(v, int) else v) for n, v in atom]
        return events_of(sorted(each, key=lambda e: (order.get(e[0], len(order)), str(e))), 10)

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
    indices = joined(", ", (slots_of([slot_of(event)]) for event in renamed.values()), 8)
    whole = summed(indices, joined(" ", above, _MOST_PIECES) or math("1"))
    divisor = joined(" ", below, _MOST_PIECES)
    if len(below) > 1:
        return math(whole, " / (", divisor, ")")
    return joined(" / ", [whole, *below])


WRITERS: dict[str, Writer] = {"equation": equation}
