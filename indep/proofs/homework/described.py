"""A counterexample that is told over events, in conditional tables, or as coins and their copies.

Each is put into the forms that `tables_in` reads. The reading may be wrong, so the table that comes
of it is kept only if it has the numbers that the student states, and its failure is no fault.
"""

import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import product

from indep.proofs.homework.conditionals import multiplied_out, stated_chances
from indep.proofs.homework.formulas import CHANCE
from indep.proofs.homework.layouts import NUMBER, WEIGHTS, Rows, number_in
from indep.proofs.homework.tables import Table, as_equations, rows_in, tables_in

_ROUNDING = Fraction(1, 200)
_AND = re.compile(r"\\(?:cap|wedge|land)(?![a-zA-Z])|[∩∧]")
_INDEPENDENT = re.compile(
    r"independent,? (?:fair|events|coin|bits|uniform|Bern|with|of each other)"
    r"|independently|i\.?i\.?d"
)
_COIN = (
    r" ?(?:is|are|be|~|∼|sim) ?(?:an? |two |three )?(?:independent,? |i\.?i\.?d\.? )?"
    rf"(?:fair (?:coin|bit)|uniform on 0, ?1(?!,? ?\d)|Ber(?:n|noulli)? ?\((?P<chance>{NUMBER})\))"
)
_END = r"(?= ?(?:[.,;:]|and\b|$))(?!,? ?(?:with|w\.p|if|unless|except|or|but)\b)"


def described_table(text: str, names: Collection[str], events: Collection[str]) -> Table | None:
    """`names` are the exercise's variables, and `events` are those with the states 0 and 1."""
    text, lowered = _with_states(text, events), {name.casefold() for name in names}
    lines = as_equations(text.split("\n"))
    words = CHANCE.sub("P", " ".join(lines))
    conditionals = [*_from_words(words, names), *_from_tables(text, lowered), *lines]
    has_roots = sum(not given for given in _parents(conditionals, lowered)) > 1
    readings = [table.rows for table in tables_in(text, lowered, with_conditionals=False)]
    if not has_roots or _INDEPENDENT.search(words):
        readings.append(multiplied_out(conditionals, lowered))
    joints = (rows for rows in readings if rows and set(rows[0][1]) == {*names, "probability"})
    return next((Table(rows) for rows in joints if _agrees(rows, conditionals, lowered)), None)


def _with_states(text: str, events: Collection[str]) -> str:
    """With B=1 for B and B=0 for its complement, in probabilities and where a cell has no more."""
    if not events:
        return text
    name = "|".join(map(re.escape, events))
    before = r"(?:¬|\bnot |\\(?:neg|lnot|bar|overline)(?![a-zA-Z])) *"
    after = r"(?:ᶜ|\^(?:c|C|\\complement|\{(?:c|C|\\complement|\\math[a-z]+\{c\})\}))"
    complement = rf"{before}(?:\{{ *({name}) *\}}|({name})\b)|\b({name}){after}"
    text = re.sub(complement, lambda m: f" {m[1] or m[2] or m[3]}=0", _AND.sub(" , ", text))
    bare = re.compile(rf"\b({name})\b(?! ?[='^])")
    text = CHANCE.sub(lambda m: m[0].replace(m["events"], bare.sub(r"\1=1", m["events"])), text)
    return re.sub(
        rf"(?m)((?:^|[|&]|\\\\|\\hline)[ $*]*(?:{name}))(?=[ $*]*(?:[|&]|\\\\|$))", r"\1=1", text
    )


def _from_words(words: str, names: Collection[str]) -> list[str]:
    """Nothing, if a variable is described twice."""
    name = rf"\b(?:{'|'.join(map(re.escape, names))})"
    said: list[tuple[str, list[str]]] = []
    for coins in re.finditer(rf"(?P<names>{name}(?:(?:, ?|,? and ){name}){{0,7}}){_COIN}", words):
        for coin in re.findall(rf"{name}\b", coins["names"]):
            said.append((coin, [f"P({coin}=1) = {coins['chance'] or '1/2'}"]))
    equal = rf"(?: ?:?= ?| copies | is a copy of ){name}"
    for copies in re.finditer(rf"(?<![-+=*] )(?<![-+=*]){name}(?:{equal}){{1,7}}{_END}", words):
        if len(said) > len(names):
            return []
        members = re.findall(rf"{name}\b", copies[0])
        source = next((m for m in members if m in dict(said)), members[-1])
        said += [(m, _parity(m, [source], 0)) for m in members if m != source]
    for match in re.finditer(rf"({name}) ?:?= ?1 ?[-−] ?({name}){_END}", words):
        said.append((match[1], _parity(match[1], [match[2]], 1)))
    for match in re.finditer(
        rf"({name}) ?:?= ?({name}) ?(?:⊕|oplus|xor|XOR) ?({name}){_END}", words
    ):
        said.append((match[1], _parity(match[1], [match[2], match[3]], 0)))
    return [line for _, lines in said for line in lines] if len(dict(said)) == len(said) else []


def _parity(name: str, parents: list[str], offset: int) -> list[str]:
    """The conditionals of a variable that is the sum of these and the offset, modulo 2."""
    return [
        f"P({name}=1|{','.join(map('{}={}'.format, parents, row))}) = {(sum(row) + offset) % 2}"
        for row in product((0, 1), repeat=len(parents))
    ]


def _from_tables(text: str, names: Collection[str]) -> Iterator[str]:
    """The parents have columns, and each other column is headed as P(B=1 | A) is."""
    header: list[str] = []
    for cells in rows_in(text):
        if any(WEIGHTS.fullmatch(cell) and "|" in cell for cell in cells):
            header = cells
        elif len(cells) != len(header) or not all(re.search(r"\d", cell) for cell in cells):
            header = []
        else:
            columns = list(zip(header, cells, strict=True))
            stems = ((heading.removesuffix("=1"), cell) for heading, cell in columns)
            given = {stem: cell.split("=")[-1] for stem, cell in stems if stem.casefold() in names}
            for heading, cell in columns:
                asked, _, parents = heading.replace(" ", "").partition("|")
                if set(re.findall(r"[^\W\d]\w*", parents.casefold())) == set(
                    map(str.casefold, given)
                ):
                    yield f"{asked}|{','.join(map('='.join, given.items()))}) = {cell}"


def _parents(lines: list[str], names: Collection[str]) -> list[dict[str, str]]:
    """For each variable, the conditions of what is first said of it."""
    first: dict[str, dict[str, str]] = {}
    for _, asked, given, _ in stated_chances(lines, names):
        if len(asked) == 1:
            first.setdefault(next(iter(asked)), given)
    return list(first.values())


def _agrees(rows: Rows, lines: list[str], names: Collection[str]) -> bool:
    outcomes = [dict(zip(rows[0][1], cells, strict=False)) for _, cells in rows[1:]]

    def chance(states: dict[str, str]) -> Fraction:
        meeting = (outcome for outcome in outcomes if states.items() <= outcome.items())
        return Fraction(sum(number_in(outcome.get("probability", "")) or 0 for outcome in meeting))

    return all(
        abs(chance(given | asked) - value * chance(given)) <= _ROUNDING * chance(given)
        for _, asked, given, value in stated_chances(lines, names)
    )
