"""A joint distribution in other layouts than one row for each outcome, as such rows."""

import re
from collections.abc import Collection, Iterator
from fractions import Fraction

from indep.proofs.homework.formulas import CHANCE

Rows = list[tuple[int, list[str]]]  # each with its line; the first is the header

WEIGHTS = re.compile(
    r"(?:joint|(?:joint )?(?:p|pr|prob|probability|weight|mass))\.?\s*(?:[(\[].*[)\]])?",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"(?i:total|sum|Σ|(?:all |any )?(?:other\w*|else|rest)(?: \w+)?)[:.]?")
_NOTES = re.compile(r"(?i:note|comment|remark|reason|description|calculation|working)s?")
_ASSIGNED = re.compile(r"(\w+) ?= ?(-?\w+)")
NUMBER = r"\d*\.?\d+(?: ?/ ?\d+| ?%)?"
_GOES_ON = r" ?(?:[-+*/×·\d]|cdot|times)|\.\d"
LISTED = re.compile(rf"(?:(?:{CHANCE.pattern}) ?= ?){{1,64}}(?P<weight>{NUMBER})(?!{_GOES_ON})")
_OUTCOME = re.compile(
    r"^[- ]*(?:\d+[.)] +)?\(?([\w= ]{1,40},[\w=, ]{1,200}?)\)? ?"
    r"(?::|->|→|with probability|w\.p\.|,? +(?:[pP]|prob\w*) ?=) ?"
)
_ORDER = re.compile(r"\((\w+(?:, ?\w+)+)\)")


def one_row_each(rows: Rows, names: Collection[str]) -> Rows:
    """`names` are the exercise's, in lower case."""
    if len(rows) < 2:
        return rows
    if len({len(cells) for _, cells in rows}) == 1:
        rows = _from_grid(rows, names) or _upright(rows)
    rows = _stacked([row for row in rows if not _is_summary(row[1])])
    return _with_joint_alone(_without_tuples(rows, names))


def _is_summary(cells: list[str]) -> bool:
    """A total, or a row that says that all other outcomes have no probability."""
    words = [cell for cell in cells if cell]
    return len(words) == 2 and bool(_SUMMARY.fullmatch(words[0])) and number_in(words[1]) in (0, 1)


def _upright(rows: Rows) -> Rows:
    """With the probabilities in the last row, each outcome has a column."""
    if not WEIGHTS.fullmatch(rows[-1][1][0]) or any(map(WEIGHTS.fullmatch, rows[0][1][1:])):
        return rows
    return [
        (rows[0][0], list(column)) for column in zip(*(cells for _, cells in rows), strict=True)
    ]


def _from_grid(rows: Rows, names: Collection[str]) -> Rows:
    """Headings such as Z=0 along the top. Down the side are X=0, or the states under an X."""
    header = rows[0][1]
    top = [states_in(cell, names) for cell in header]
    side = sum(not states for states in top)
    if not (0 < side < len(top) - 1 and all(top[side:])):
        return []
    outcomes = []
    for number, cells in rows[1:]:
        headed = zip(header[:side], cells, strict=False)
        down = states_in(",".join(c if "=" in c else f"{h}={c}" for h, c in headed), names)
        if not down:
            return []
        weights = zip(top[side:], cells[side:], strict=True)
        outcomes += [(number, down | along, weight) for along, weight in weights]
    return _from_outcomes(outcomes)


def states_in(text: str, names: Collection[str]) -> dict[str, str]:
    pairs = [_ASSIGNED.fullmatch(part.strip()) for part in text.strip("()").split(",")]
    states = {pair[1]: pair[2] for pair in pairs if pair and pair[1].casefold() in names}
    return states if len(states) == len(pairs) else {}


def _from_outcomes(outcomes: list[tuple[int, dict[str, str], str]]) -> Rows:
    """Those that name the most variables. The others are marginals."""
    header = max((list(states) for _, states, _ in outcomes), key=len)
    rows = [
        (number, [*map(states.__getitem__, header), weight])
        for number, states, weight in outcomes
        if states.keys() == set(header)
    ]
    return [(rows[0][0], [*header, "probability"]), *rows]


def _stacked(rows: Rows) -> Rows:
    """Two halves may stand side by side."""
    header = rows[0][1]
    half = len(header) // 2
    if header[:half] != header[half:]:
        return rows
    halves = ((n, part) for n, cells in rows[1:] for part in (cells[:half], cells[half:]))
    return [(rows[0][0], header[:half]), *halves]


def _without_tuples(rows: Rows, names: Collection[str]) -> Rows:
    """The first column may be headed (X, Y), or XY."""
    first = rows[0][1][0]
    split = _parts if "," in first else list
    if first.casefold() in names or not all(name.casefold() in names for name in split(first)):
        return rows
    return [(n, [*split(cells[0]), *cells[1:]]) for n, cells in rows] if first else rows


def _parts(listed: str) -> list[str]:
    return [part.strip() for part in listed.strip("()").split(",")]


def _with_joint_alone(rows: Rows) -> Rows:
    """The factors may have columns of their own, and a cell may show its working."""
    header = [re.sub(r"^(\w+) ?=.*[^\d\s].*", r"\1", cell) for cell in rows[0][1]]  # Z = X + Y
    weighed = [place for place, cell in enumerate(header) if re.match(r"\w+ ?\(", cell)]
    joints = [place for place in weighed if not re.search(r"\||mid", header[place])]
    joint = max(joints, key=lambda place: header[place].count(","), default=None)
    factors = set(weighed) - {joint} if joint is not None else set()
    factors |= {place for place, cell in enumerate(header) if _NOTES.fullmatch(cell)}
    body = [(n, [cell.rpartition("=")[2].strip() for cell in cells]) for n, cells in rows[1:]]
    return [
        (number, [cell for place, cell in enumerate(cells) if place not in factors])
        for number, cells in ((rows[0][0], header), *body)
    ]


def listed_in(lines: list[str], names: Collection[str]) -> Rows:
    """From P(X=0, Y=0) = P(X=1, Y=1) = 1/2, if the probabilities come to 1."""
    outcomes = list(_outcomes_in(lines, names))
    rows = _from_outcomes(outcomes) if outcomes else []
    once = {tuple(cells): (number, cells) for number, cells in rows}
    rows = list(once.values())
    return rows if sum(number_in(cells[-1]) or 0 for _, cells in rows[1:]) == 1 else []


def _outcomes_in(
    lines: list[str], names: Collection[str]
) -> Iterator[tuple[int, dict[str, str], str]]:
    """In p(0, 1), the variables are in the order of the first list of them all."""
    lists = (_parts(listed[1]) for listed in _ORDER.finditer("\n".join(lines)))
    order = next((part for part in lists if set(map(str.casefold, part)) == set(names)), [])
    for number, line in enumerate(lines, 1):
        for equation in LISTED.finditer(_OUTCOME.sub(r"P(\1) = ", line)):
            for chance in CHANCE.finditer(equation[0]):
                values = _parts(chance["events"])
                is_tuple = len(values) == len(order) and all(map(str.isdecimal, values))
                states = states_in(chance["events"], names)
                if states := dict(zip(order, values, strict=True)) if is_tuple else states:
                    yield number, states, equation["weight"]


def number_in(cell: str) -> Fraction | None:
    if len(cell) > 50 or not re.fullmatch(NUMBER, cell):
        return None
    above, _, below = cell.replace("%", "/100").partition("/")
    return Fraction(above) / int(below or 1) if int(below or 1) else None
