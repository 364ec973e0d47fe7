"""Indices and ranges, which turn one written name into the names of variables."""

from __future__ import annotations

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from unicodedata import normalize

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import OversizeError
from indep.text.clock import STEPS_FOR_A_PIECE
from indep.text.conventions import family_key
from indep.text.syntax import tree
from indep.text.syntax.source import Place

MAX_EXPANSION = 2_000_000  # names, numbers and probabilities, in one question or graph

Indices = Mapping[str, int]
Linear = Counter[str]  # an integer under "", and the multiple of each letter that is not bound

_LARGEST_INDEX = 10**15
_MULTIPLE = re.compile(r"([0-9]{1,15})([^\W\d].*)?")
_ENDS_IN_NUMBER = re.compile(r"(.*?)([0-9]{1,9})")
_COMPARISONS = {
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Expansion:
    """Spells out names, counts what the text expands to, and notes which indices are used."""

    def __init__(self, clock: Budget | None = None) -> None:
        self.clock = clock  # where reading counts against a budget
        self.size = 0
        self.used: set[str] = set()
        self.families: Mapping[str, Sequence[int]] | None = None  # their numbers, once known
        self.declared_words: Callable[[], Iterable[str]] = tuple
        self._spellings: dict[str, str] | None = None

    def grow(self, at: Place, count: int = 1) -> None:
        self.size += count
        if self.size > MAX_EXPANSION:
            cause = f"the text expands past the limit of {MAX_EXPANSION:,} pieces"
            raise at.error(cause, OversizeError)
        self.pay(count)

    def pay(self, pieces: int) -> None:
        if self.clock is not None:
            self.clock.spend(STEPS_FOR_A_PIECE * pieces)

    def linear(self, index: tree.Index, indices: Indices) -> Linear:
        total: Linear = Counter()
        match index:
            case tree.Label(text=text):
                times, letter = 1, text
                if multiple := _MULTIPLE.fullmatch(text):
                    times, letter = int(multiple[1]), multiple[2] or ""
                elif text[0].isdigit():
                    raise _no_index(index)
                if letter in indices:
                    self.used.add(letter)
                    times, letter = times * indices[letter], ""
                total[letter] = times
            case tree.IndexSum(terms=terms):
                for sign, term in terms:
                    total.update({n: sign * k for n, k in self.linear(term, indices).items()})
            case tree.IndexProduct(factors=factors):
                total[""] = 1
                for factor in factors:
                    number, total = sorted((total, self.linear(factor, indices)), key=any)
                    if any(number) or abs(number[""]) > _LARGEST_INDEX:
                        raise _no_index(index)
                    total = Counter({name: times * number[""] for name, times in total.items()})
        return total

    def value(self, index: tree.Index, indices: Indices) -> int | None:
        """None if it depends on a letter that is not bound."""
        form = self.linear(index, indices)
        return None if _free_letters(form) else form[""]

    def integer(self, index: tree.Index, indices: Indices, at: Place) -> int:
        form = self.linear(index, indices)
        if letters := _free_letters(form):
            name = letters[0]
            raise at.error(f"{name} has no value here; write a number, or add `for {name} = 1..5`")
        return form[""]

    def between(self, first: tree.Index, last: tree.Index, indices: Indices, at: Place) -> range:
        numbers = range(self.integer(first, indices, at), self.integer(last, indices, at) + 1)
        self.grow(at, max(0, numbers.stop - numbers.start))
        return numbers

    def instances(self, spans: Sequence[tree.Span], indices: Indices) -> Iterator[Indices]:
        """The values of the indices, for each repetition."""
        if not spans:
            yield indices
            return
        span, *inner = spans
        if not span.counter:
            raise span.at.error("this needs a range such as i = 1..5")
        for value in self.between(span.first, span.last, indices, span.at):
            yield from self.instances(inner, {**indices, span.counter: value})

    def repetitions(self, spans: Sequence[tree.Span]) -> Iterator[Indices]:
        """For a whole line, which must use each index and have an instance."""
        self.used, is_empty = set(), True
        for indices in self.instances(spans, {}):
            is_empty = False
            yield indices
        for span in spans:
            if is_empty:
                raise span.at.error("this range is empty")
            if span.counter not in self.used:
                index = span.counter
                raise span.at.error(f"the index {index} is not used; write it as in X_{index}")

    def names(self, name: tree.Name, indices: Indices) -> list[str]:
        """Several for a range, or none."""
        self.grow(name.at)
        if not name.subscripts:
            return [self._in_one_form(name.stem + name.primes)]
        each = [self._subscripts(name, below, indices) for below in name.subscripts]
        self.grow(name.at, prod(map(len, each)) - 1)
        spelled = (f"{name.stem}{'_'.join(below)}{name.primes}" for below in product(*each))
        return list(map(self._in_one_form, spelled))

    def name(self, name: tree.Name, indices: Indices) -> str:
        names = self.names(name, indices)
        if len(names) != 1:
            raise name.at.error("a range cannot stand here; write one name")
        return names[0]

    def _in_one_form(self, name: str) -> str:
        """Of the ways to encode an accent, the one that is declared or else was met first."""
        if name.isascii():
            return name
        if self._spellings is None:
            declared = [word for word in self.declared_words() if not word.isascii()]
            self._spellings = {normalize("NFC", word): word for word in declared}
            self._spellings |= {word: word for word in declared}
        return self._spellings.get(name) or self._spellings.setdefault(normalize("NFC", name), name)

    def _subscripts(self, name: tree.Name, below: tree.Subscript, indices: Indices) -> list[str]:
        match below:
            case tree.IndexRange(first=first, last=last):
                numbers = self.between(first, last, indices, name.at)
                if numbers and numbers.start < 0:
                    raise _out_of_range(name.at, numbers.start)
                return list(map(str, numbers))
            case tree.Others():
                return self._others(name, below, indices)
        return [self._spelled(below, indices, name.at)]

    def _others(self, name: tree.Name, below: tree.Others, indices: Indices) -> list[str]:
        """With no numbered members, x_{-i} is one variable: all the others together."""
        family = (self.families or {}).get(family_key(name.stem), ())
        number = self.value(below.index, indices)
        if number is not None and family and (number in family or below.relation != "!="):
            compare = _COMPARISONS[below.relation]
            self.grow(name.at, len(family))
            return [str(member) for member in family if compare(member, number)]
        if self.families is not None and (family or number is not None):
            raise name.at.error(
                "this could be one variable or several of the numbered ones; list them, "
                f"as in {name.stem}{{1:3}}, or give the index a range with `for`"
            )
        sign = "-" if below.relation == "!=" else below.relation
        return [f"{{{sign}{self._spelled(below.index, indices, name.at).strip('{}')}}}"]

    def _spelled(self, index: tree.Index, indices: Indices, at: Place) -> str:
        if isinstance(index, tree.Label) and index.text.isalnum():
            text = index.text
            if text.lstrip("0123456789") not in indices:
                if set(text) <= indices.keys():
                    raise at.error(f"write the indices {text} with a comma between them, in braces")
                return text
        if isinstance(index, tree.IndexProduct):  # as in ψ_{x y}
            words = [factor.text for factor in index.factors if isinstance(factor, tree.Label)]
            if len(words) == len(index.factors) and all(
                w.isalpha() and w not in indices for w in words
            ):
                return "".join(words)
        form = self.linear(index, indices)
        letters = sorted(_free_letters(form))
        if not letters and form[""] < 0:
            raise _out_of_range(at, form[""])
        terms = [_signed_multiple(form[letter], letter) for letter in letters]
        if form[""] or not letters:
            terms.append(f"{form['']:+}")
        whole = "".join(terms).lstrip("+")
        return whole if whole.isalnum() else f"{{{whole}}}"

    def row(self, row: tree.Row, indices: Indices) -> list[str]:
        first, last = (self._numbered(end, indices) for end in (row.start, row.end))
        at = row.end.at
        if not (first and last and first[0] == last[0]):
            if last is None and first and row.end.stem == first[0] and row.end.label:
                self.integer(tree.Label(at, row.end.label), indices, at)
            raise at.error("dots need two numbered ends, as in X_1, ..., X_5")
        stem, lead = first[0], row.lead
        ahead = self._numbered(lead, indices) if lead else None
        gap = self._difference(last[1], first[1])
        low, high = (self.integer(end[1], indices, at) for end in (first, last))
        step = self._difference(first[1], ahead[1]) if ahead and ahead[0] == stem else None
        if step in (1, -1) and (gap is None or gap * step >= 0):
            low, lead = low - step, None
        elif step and (abs(step) == 1 or (high - low) * step > 0):
            raise at.error("the names before the dots do not go in steps of one; write them out")
        elif gap is not None:
            step = 1 if gap >= 0 else -1
        elif self.value(last[1], {}) in (0, 1):
            step = -1
        elif self.value(first[1], {}) in (0, 1) or low <= high:
            step = 1
        else:
            raise at.error(f"these dots run from {low} down to {high}; write a range as X_{{i:5}}")
        numbers = range(low, high + step, step)
        self.grow(at, max(0, (high - low) * step + 1))
        if numbers and min(numbers[0], numbers[-1]) < 0:
            raise _out_of_range(at, min(numbers[0], numbers[-1]))
        leading = self.names(lead, indices) if lead else []
        return [*leading, *(f"{stem}{number}" for number in numbers)]

    def _difference(self, first: tree.Index, second: tree.Index) -> int | None:
        """If it is the same whatever the indices are."""
        return self.value(tree.IndexSum(first.at, ((1, first), (-1, second))), {})

    def _numbered(self, name: tree.Name, indices: Indices) -> tuple[str, tree.Index] | None:
        """The stem of a name that ends in an integer, and that integer."""
        match name.subscripts:
            case (tree.Label() | tree.IndexSum() | tree.IndexProduct() as index,):
                is_padded = re.fullmatch("0[0-9]+", name.label or "")
                if not (name.primes or is_padded) and self.value(index, indices) is not None:
                    return name.stem, index
        if any(isinstance(below, tree.IndexRange | tree.Others) for below in name.subscripts):
            return None
        text = name.stem[:-1] if name.closing else self.name(name, indices)
        parts = _ENDS_IN_NUMBER.fullmatch(text)
        if parts is None or re.fullmatch("0[0-9]+", parts[2]):
            return None
        return parts[1], tree.Label(name.at, parts[2])

    def plain_names(self, entry: tree.Entry, indices: Indices) -> list[str]:
        """A list of names and ranges, as a header line has."""
        match entry:
            case tree.Name():
                return self.names(entry, indices)
            case tree.Row():
                return self.row(entry, indices)
            case tree.Group(entries=parts):
                return [name for part in parts for name in self.plain_names(part, indices)]
        raise entry.at.error("only names and ranges can stand here")


def _free_letters(form: Linear) -> list[str]:
    return [letter for letter, times in form.items() if letter and times]


def _signed_multiple(times: int, letter: str) -> str:
    if abs(times) == 1:
        return f"+{letter}" if times > 0 else f"-{letter}"
    return f"{times:+}{letter}"


def _no_index(index: tree.Index) -> Exception:
    return index.at.error("this is no index; write an integer expression such as i+1")


def _out_of_range(at: Place, number: int) -> Exception:
    return at.error(f"the index is out of range: it comes to {number}")
