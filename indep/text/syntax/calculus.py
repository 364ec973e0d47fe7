"""Integrals, logarithms and divergences, as books write them."""

import re
from collections.abc import Callable

from indep.text.syntax import tree
from indep.text.syntax.chances import read_chance
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.entries import Within, read_entries
from indep.text.syntax.indexed import read_name
from indep.text.syntax.source import Place
from indep.text.syntax.states import with_upper_index

Parser = Callable[[Cursor], tree.Expression]

_INTEGRAL = re.compile(r"[∫∬∭](?:\s*(?:\.\.\.|[…⋯])\s*∫)?")
_SIGNS_IN = {"∫": 1, "∬": 2, "∭": 3}
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_END = re.compile(rf"(?P<side>[_^])\s*(?P<end>{_GROUP}|[-+]?∞|[0-9]+|[^\W\d_]{{3,}}(?!\()|[^\W_])")
_WHOLE_LINE = re.compile(r"[Rℝ](?:\^\w+)?")
_D = re.compile(r"""d(?!o\s*\()\s*(?=[^\W\d_]|")(?!\w*\()""")
_RUN_TOGETHER = re.compile(r"[^\W\d_]'*(?=d[^\W\d_]'*(?:d[^\W\d_]'*)*(?!\w))")  # the x of dxdy
LOGARITHM = re.compile(
    r"(?:(?P<natural>ln)|log(?:_(?P<base>\{[^{}]*\}|[0-9]+|[^\W\d])|(?P<two>2|₂))?)"
    r"(?=\s*[(\[{\\∑∏∫^]|\s+(?!(?:and|or|for|by)\b)[\w.]|[pP]\()"
)
_DIVERGENCE = re.compile(r"(?:D(?:_\{?\s*(?:KL|kl)\s*\}?)?|KL)\s*(?=[(\[])")
_DOUBLE_BAR = re.compile(r"[‖∥]|\|\s*\|")
_LETTER = r"(?:Pr|[PpQq])(?:_\w+|_\{\s*\w+\})?"
_DRAWN = r"(?:[\w\s,']|\{[^{}]*\})+[∼~]"  # the start of x ~ p(x)
_MEAN_UNDER = re.compile(rf"[E𝔼]_(?=\{{(?:{_DRAWN})?\s*{_LETTER}\s*[(}}]|[pq](?!\w))")
_DRAWN_FROM = re.compile(_DRAWN)


def sees_differential(cursor: Cursor) -> bool:
    return cursor.open_integrals > 0 and cursor.sees_pattern(_D) is not None


def read_integral(
    cursor: Cursor, expression: Parser, product: Parser, sees_factor: Callable[[], bool]
) -> tree.Integral | None:
    """It reaches to its differentials. If those come first or are left out, it ends like a sum."""
    at = cursor.place
    if not (sign := cursor.take_pattern(_INTEGRAL)):
        return None
    below, count = _domain(cursor, at), _SIGNS_IN[sign[0][0]]
    cursor.open_integrals += count
    try:
        with cursor.nested():
            if sees_differential(cursor):
                binders = _differentials(cursor, count, leave=0)
                body = product(cursor) if sees_factor() else tree.Number(at, "1")
            else:
                start, body = cursor.token, expression(cursor)
                binders = _differentials(cursor, count, leave=cursor.open_integrals - count)
                if not binders and below is not None:
                    cursor.token = start
                    binders, body = [tree.Name(at, below)], product(cursor)
    finally:
        cursor.open_integrals -= count
    if len(binders) < count:
        raise at.error(r"an integral names each of its variables at its end, as in \int p(x) dx")
    stems = {
        name.stem.lower().rstrip("_'") for name in tree.walk(binders) if type(name) is tree.Name
    }
    if below is not None and below.lower().partition("_")[0].rstrip("'") not in stems:
        raise _only_whole_range(at)
    return tree.Integral(at, tree.Group(at, tuple(binders)), body)


def _only_whole_range(at: Place) -> Exception:
    return at.error("an integral is over the whole range of its variable, and has no other ends")


def _domain(cursor: Cursor, at: Place) -> str | None:
    """What stands below the sign, unless that is plainly the whole line."""
    ends = {}
    while end := cursor.take_pattern(_END):
        ends[end["side"]] = re.sub(r"[\s{}]", "", end["end"])
    if "^" in ends:
        if ends.get("_") not in ("-∞", "−∞") or ends["^"] not in ("∞", "+∞"):
            raise _only_whole_range(at)
        return None
    return None if not ends or _WHOLE_LINE.fullmatch(ends["_"]) else ends["_"]


def _differentials(cursor: Cursor, least: int, leave: int) -> list[tree.Entry]:
    """Of a row of them, the last few may belong to integrals that are still open."""
    entries: list[tree.Entry] = []
    ends = []
    while sees_differential(cursor):
        name = _differential(cursor)
        if cursor.sees("...") and _D.match(cursor.source.plain, cursor.following.start):
            cursor.advance()
            entries.append(tree.Row(name.at, None, name, _differential(cursor)))
        else:
            entries.append(name)
        ends.append(cursor.token)
    taken = entries[: max(least, len(entries) - leave)]
    if taken:
        cursor.token = ends[len(taken) - 1]
    return taken


def _differential(cursor: Cursor) -> tree.Name:
    at = cursor.place
    cursor.take_pattern(_D)
    if letter := cursor.take_pattern(_RUN_TOGETHER):
        return tree.Name(at, letter[0])
    return with_upper_index(cursor, read_name(cursor))


def read_logarithm(cursor: Cursor, atom: Parser, product: Parser) -> tree.Logarithm | None:
    """It is of what is in its brackets, or else of the product up to the next logarithm."""
    at = cursor.place
    if not (head := cursor.take_pattern(LOGARITHM)):
        return None
    base = (head["base"] or "2").strip("{} ")
    if base not in ("2", "e"):
        raise at.error(r"a logarithm is to base 2, as \log, or to base e, as \ln")
    if cursor.sees("^"):
        raise at.error(r"write a power of a logarithm as (\log p(x))^2")
    natural, start = bool(head["natural"]) or base == "e", cursor.token
    with cursor.nested():
        if cursor.sees("(", "["):
            argument = atom(cursor)
            if cursor.sees("^"):
                raise at.error(r"this power is ambiguous; write (\log a)^2 or \log(a^2)")
            return tree.Logarithm(at, argument, natural)
        argument = product(cursor)
    if not isinstance(argument, tree.Factors) or argument.is_fraction:
        return tree.Logarithm(at, argument, natural)
    signs = (token.text for token in cursor.ahead(start) if token.start < cursor.token.start)
    return tree.Logarithm(at, argument, natural, "*" in signs or _may_end_early(argument))


def _may_end_early(argument: tree.Factors) -> bool:
    """Whether the later factors may well multiply the logarithm, and not its argument."""
    (_, first), (power, second), *_ = argument.factors
    if power < 0:
        return isinstance(second, tree.Number) and not isinstance(first, tree.Number)
    if isinstance(first, tree.Number | tree.Bracketed | tree.Factors):
        return True
    return any(
        isinstance(factor, tree.Integral | tree.Moment | tree.Information)
        or (isinstance(factor, tree.Over | tree.Ranged) and factor.operator == "sum")
        for _, factor in argument.factors[1:]
    )


def read_weighted(cursor: Cursor, expression: Parser, product: Parser) -> tree.Weighted | None:
    """D(p(x) ‖ p(x | y)), or a mean with its distribution below it, as in E_{p(z | x)}[...]."""
    at, start = cursor.place, cursor.token
    if cursor.take_pattern(_MEAN_UNDER):
        if brace := cursor.take("{"):
            with cursor.nested(brace):
                weight = _weight(cursor)
        else:
            weight = tree.Call(at, read_name(cursor))
        if cursor.sees_pattern(LOGARITHM):
            with cursor.nested():
                return tree.Weighted(at, weight, product(cursor), is_divergence=False)
        with cursor.nested(cursor.take("[", "(", "{") or cursor.expect("[")):
            return tree.Weighted(at, weight, expression(cursor), is_divergence=False)
    if not cursor.take_pattern(_DIVERGENCE):
        return None
    plain = cursor.source.plain
    if not any(_DOUBLE_BAR.match(plain, token.start) for token in cursor.ahead(cursor.following)):
        cursor.token = start
        return None
    with cursor.nested(cursor.advance()):
        first = expression(cursor)
        if not cursor.take_pattern(_DOUBLE_BAR):
            raise cursor.unexpected("a double bar")
        return tree.Weighted(at, first, expression(cursor), is_divergence=True)


def _weight(cursor: Cursor) -> tree.Expression:
    """p(z | x), or z ~ p(z | x). A bare letter is a call, with the variables that are drawn."""
    at, drawn = cursor.place, None
    if cursor.sees_pattern(_DRAWN_FROM):
        drawn = read_entries(cursor, Within.SET)
        cursor.advance()
    chance = read_chance(cursor)
    if chance is None:
        return tree.Call(at, read_name(cursor), drawn)
    if drawn is not None and _letters(drawn) != _letters(chance.events):
        raise at.error("what is drawn must stand before the bar, as in E_{z ~ p(z | x)}")
    return chance


def _letters(group: tree.Group) -> set[str]:
    return {name.text.lower() for name in tree.walk(group) if isinstance(name, tree.Name)}
