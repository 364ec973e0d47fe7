"""Totals that stand in a table among its outcomes."""

import re
from fractions import Fraction

from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell
from indep.text.names import quote

Totals = dict[Cell, Fraction]

# "all" in small letters is a state, as in none, some, all.
TOTAL = re.compile(
    r"(?:(?:grand|row|col|column|sub)[ _-]?)?(?:totals?|sums?):?|(?-i:All|ALL)|\(all\)|overall"
    r"|margin(?:al)?|gesamt|insgesamt|summe|totale|totaal|somme|suma|Σ",
    re.I,
)


def possible_margin(totals: Totals) -> str | None:
    """In a list of outcomes, a state that is named like a total and adds up as one."""
    for index, states in enumerate(_states(totals)):
        for state in filter(TOTAL.fullmatch, states):
            if len(states) > 2 and _adds_up(totals, index, state):
                return state
    cells = list(totals)
    for cell in (cells[0], cells[-1]):
        for state in filter(TOTAL.fullmatch, cell):
            is_grand_total = len(cell) > 1 and all(map(TOTAL.fullmatch, cell))
            if is_grand_total or (len(cells) > 2 and 2 * totals[cell] == sum(totals.values())):
                return state
    return None


def without_margins(totals: Totals) -> Totals:
    """A two-way table without its rows and columns of totals."""
    fix = "if it is a state, list the outcomes one a row, with a column count"
    states = _states(totals)
    margins = [(i, s) for i, axis in enumerate(states) for s in axis if TOTAL.fullmatch(s)]
    inner = {c: v for c, v in totals.items() if not any(c[i] == state for i, state in margins)}
    for index, state in margins:
        stated = {cell: value for cell, value in totals.items() if cell[index] == state}
        if not _adds_up(inner | stated, index, state):
            cause = f"the entries under {quote(state)} are not the sums of the others"
            raise InputError(f"{cause}; correct or remove them, or {fix}")
    last = states[0][-1]
    # A number or a short word is likelier a state that adds up by chance than a foreign "Total".
    if not margins and len(last) > 3 and last.isalpha() and min(map(len, states)) > 2:  # noqa: SIM102
        if all(_adds_up(totals, index, last) for index in range(len(states))):
            cause = f"the entries under {quote(last)} are the sums of the others"
            raise InputError(f"{cause}; if they are margins, name them Total, and {fix}")
    return inner


def _states(totals: Totals) -> list[list[str]]:
    return [list(dict.fromkeys(column)) for column in zip(*totals, strict=True)]


def _adds_up(totals: Totals, index: int, state: str) -> bool:
    """Counts must add up exactly; shares may have been rounded."""
    stated: Totals = {}
    summed: Totals = {}
    for cell, value in totals.items():
        rest = cell[:index] + cell[index + 1 :]
        into = stated if cell[index] == state else summed
        into[rest] = into.get(rest, 0) + value
    whole = all(value.denominator == 1 for value in totals.values())
    slack = 0 if whole else sum(stated.values()) / 50
    pairs = [(value, summed[rest]) for rest, value in stated.items() if rest in summed]
    return bool(pairs) and all(abs(value - total) <= slack for value, total in pairs)
