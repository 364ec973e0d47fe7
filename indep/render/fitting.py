"""Tables of LaTeX cells, cut and folded to fit across a page."""

import re
from itertools import zip_longest

_GAP = 2  # between columns, in letters
_PIECE = re.compile(r"\\[a-zA-Z]+|\\.|.", re.S)
_UNSEEN = re.compile(r"\\(?:text|math[a-z]+|left|right|frac|[,!])|[{}^_ ]")
_BRACED = r"((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*)"
_FRACTION = re.compile(rf"\\frac\{{{_BRACED}\}}\{{{_BRACED}\}}")


def width(latex: str) -> float:
    """An estimate, in lower-case letters. Capitals and spaced signs take more."""
    return sum(
        _piece_width(piece) for piece in _PIECE.findall(latex) if not _UNSEEN.fullmatch(piece)
    )


def _piece_width(piece: str) -> float:
    if piece in ("+", "-", r"\mid", r"\quad"):
        return 2
    return 1.5 if piece.isupper() or piece == "=" else 1


def _words(latex: str) -> list[str]:
    """The stretches that stay on one line: a group in braces, an entry P(A = 0), or 20 digits."""
    words, braces, brackets, digits = [""], 0, 0, 0
    for piece in _PIECE.findall(latex):
        if piece == "{":
            braces += 1
        elif piece == "}":
            braces -= 1
        elif piece == "(" and (brackets or words[-1].endswith(("P", "phi", "phi "))):
            brackets += 1
        elif piece == ")" and brackets:
            brackets -= 1
        digits = digits + 1 if piece.isdecimal() else 0
        words[-1] += piece
        if not braces and ((piece == " " and not brackets) or (digits and digits % 20 == 0)):
            words.append("")
    return words


def folded(latex: str, room: float) -> list[str]:
    """A cell in lines. Tall brackets and fractions cannot span lines, so they are flattened."""
    if width(latex) <= room:
        return [latex]
    flat = _FRACTION.sub(r"(\1) / (\2)", re.sub(r"\\(?:left|right)(?=[()])", "", latex))
    lines = [""]
    for word in _words(flat):
        if lines[-1] and width(lines[-1] + word) > room:
            lines.append(r"\quad ")
        lines[-1] += word
    return lines


def fitted(table: list[list[str]], keys: int, room: int) -> list[tuple[list[str], list[list[str]]]]:
    """Parts of a table, each a header and lines. Each repeats the first `keys` columns."""
    widths = [max(map(width, column)) + _GAP for column in zip(*table, strict=True)]
    if sum(widths) <= room + _GAP:
        return [(table[0], table[1:])]
    if sum(widths[:keys]) > room / 2:  # too wide to repeat, so the rows get numbers
        table = [[f"({number})" if number else "", *row] for number, row in enumerate(table)]
        widths, keys = [5 + _GAP, *widths], 1
    spare = room - sum(widths[:keys])
    groups: list[list[int]] = [[]]
    for column in range(keys, len(widths)):
        if groups[-1] and sum(widths[index] for index in (*groups[-1], column)) > spare + _GAP:
            groups.append([])
        groups[-1].append(column)
    parts = []
    for group in groups:
        header, *rows = ([row[index] for index in (*range(keys), *group)] for row in table)
        cells = ([folded(cell, spare) for cell in row] for row in rows)
        parts.append(
            (header, [list(line) for row in cells for line in zip_longest(*row, fillvalue="")])
        )
    return parts
