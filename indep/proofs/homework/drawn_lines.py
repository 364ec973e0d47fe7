"""What only several lines together show: fractions drawn with dashes, and bare line numbers."""

import re

from indep.proofs.homework.formulas import CHANCE
from indep.proofs.homework.passages import RELATION

Lines = list[tuple[int, str]]

_BAR = re.compile(r"[-─—]{3,}(?!>)")
_WIDEST_DRAWING = 300
_RULE = re.compile(r"\s*[-=_*~─—]{3,}\s*")
_LEADING_NUMBER = re.compile(r"\s*\[?(?:\d\.)?(?P<count>\d{1,2})\]?(?=\s+(?:[^\W\d]|= ))")


def without_drawing(lines: Lines) -> Lines:
    lines = _with_numbers_as_labels(_with_fractions_in_line(lines))
    return [(number, "" if _RULE.fullmatch(line) else line) for number, line in lines]


def _with_numbers_as_labels(lines: Lines) -> Lines:
    """A number before a formula is no factor of it, if such numbers count the lines."""
    leading = {place: _LEADING_NUMBER.match(line) for place, (_, line) in enumerate(lines)}
    numbered = {place: match for place, match in leading.items() if match}
    counts = [int(match["count"]) for match in numbered.values()]
    if len(counts) < 2 or counts != list(range(1, len(counts) + 1)):
        return lines
    lines = list(lines)
    for place, match in numbered.items():
        number, line = lines[place]
        lines[place] = number, f"{match['count']}.{line[match.end() :]}"
    return lines


def _with_fractions_in_line(lines: Lines) -> Lines:
    """A fraction may be drawn on three lines, with dashes for its bar."""
    lines = list(lines)
    for place in range(1, len(lines) - 1):
        number, line = lines[place]
        bars = list(_BAR.finditer(line)) if len(line) < _WIDEST_DRAWING else []
        if not bars or not RELATION.search(line):
            continue
        above, below = (_at_bars(lines[place + step][1], bars) for step in (-1, 1))
        if not (above and below):
            continue
        for bar, over, under in reversed(list(zip(bars, above, below, strict=True))):
            line = f"{line[: bar.start()]}(({over}) / ({under})){line[bar.end() :]}"
        lines[place - 1 : place + 2] = (number - 1, " "), (number, line), (number + 1, " ")
    return lines


def _at_bars(line: str, bars: list[re.Match[str]]) -> list[str]:
    """What stands at each bar. Nothing, unless each piece of the line meets one bar of its own."""
    if RELATION.search(CHANCE.sub("", line)):
        return []
    pieces = list(re.finditer(r"\S+(?: \S+)*", line))
    met = [[bar for bar in bars if bar.start() < p.end() and p.start() < bar.end()] for p in pieces]
    return [piece[0] for piece in pieces] if met == [[bar] for bar in bars] else []
