"""Indices and ranges, which turn one written name into the names of variables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import OversizeError
from indep.text.clock import STEPS_FOR_A_PIECE
from indep.text.scanner import Place, Span, Word

MAX_EXPANSION = 2_000_000  # names, numbers and probabilities, in one question or graph

Indices = Mapping[str, int]
Linear = Counter[str]  # an integer under "", and the multiple of each index that is not bound

_BARE_SUBSCRIPT = re.compile(r"(.*_)([^\W_]+)('*)")
_TOKEN = re.compile(r"[0-9]{1,15}|[^\W\d_]\w*|\S")


class Expansion:
    """Counts what the text expands to, and which indices have been used."""

    def __init__(self, clock: Budget | None = None) -> None:
        self.clock = clock  # where reading counts against a budget
        self.size, self.used, self.expanded = 0, set[str](), False
        self.seen: set[str] = set()  # every name and state, but for those that are `closing`
        self.closing: set[str] = set()  # those that end a line with a dot
        self.stops: set[str] = set()  # those among them whose dot is a full stop

    def grow(self, at: Place, count: int = 1) -> None:
        self.size += count
        if self.size > MAX_EXPANSION:
            raise at.error(
                f"the text expands past the limit of {MAX_EXPANSION:,} pieces", OversizeError
            )
        self.pay(count)

    def pay(self, pieces: int) -> None:
        if self.clock is not None:
            self.clock.spend(STEPS_FOR_A_PIECE * pieces)

    def _linear(self, text: str, indices: Indices, at: Place) -> Linear:
        tokens = ["", *_TOKEN.findall(text.replace("−", "-"))[::-1]]
        fault = f"{text} is no index; write an integer expression such as i+1"

        def total(depth: int) -> Linear:
            found: Linear = Counter()
            while True:
                sign = -1 if tokens[-1] in ("+", "-") and tokens.pop() == "-" else 1
                term = factor(depth)
                while tokens[-1] not in ("", "+", "-", ")"):
                    tokens[-1:] = [token for token in tokens[-1:] if token != "*"]
                    number, term = sorted((term, factor(depth)), key=lambda own: any(own))
                    if any(number) or abs(number[""]) > 10**15:
                        raise at.error(fault)
                    term = Counter({name: times * number[""] for name, times in term.items()})
                found.update({name: sign * times for name, times in term.items()})
                if tokens[-1] not in ("+", "-"):
                    return found

        def factor(depth: int) -> Linear:
            token = tokens.pop() if tokens[-1] else ""
            if token == "(" and depth < 10:
                inner = total(depth + 1)
                if tokens.pop() == ")":
                    return inner
            elif token.isdecimal() or token in indices:
                self.used.add(token)
                return Counter({"": indices[token] if token in indices else int(token)})
            elif token[:1].isalpha():
                return Counter({token: 1})
            raise at.error(fault)

        found = total(0)
        if tokens[-1]:
            raise at.error(fault)
        return found

    def integer(self, text: str, indices: Indices, at: Place) -> int:
        found = self._linear(text, indices, at)
        for name in (name for name, times in found.items() if name and times):
            raise at.error(f"{name} has no value here; write a number, or add `for {name} = 1..5`")
        return found[""]

    def between(self, first: str, last: str, indices: Indices, at: Place) -> range:
        numbers = range(self.integer(first, indices, at), self.integer(last, indices, at) + 1)
        self.expanded = True
        self.grow(at, max(0, numbers.stop - numbers.start))
        return numbers

    def instances(self, spans: Sequence[Span], indices: Indices) -> Iterator[Indices]:
        """The values of the indices, for each repetition."""
        if not spans:
            yield indices
            return
        (index, first, last), *others = spans
        for value in self.between(first, last, indices, index.at):
            yield from self.instances(others, {**indices, index.text: value})

    def repetitions(self, spans: Sequence[Span]) -> Iterator[Indices]:
        """For a whole line, which must use each index and have an instance."""
        self.used, count = set(), 0
        for count, indices in enumerate(self.instances(spans, {}), 1):  # noqa: B007
            yield indices
        for index, *_ in spans:
            if not count:
                raise index.at.error("this range is empty")
            if index.text not in self.used:
                raise index.at.error(
                    f"the index {index.text} is not used; write it as in X_{index.text}"
                )

    def _index(self, text: str, indices: Indices, at: Place) -> str:
        text = text.strip()
        if (
            text.isalnum()
            and text not in indices
            and not any(c in indices for c in text[-1:] if text[0].isdigit())
        ):
            if set(text) <= indices.keys():
                raise at.error(f"write the indices {text} with a comma between them, in braces")
            return text
        found = self._linear(text, indices, at)
        names = [
            f"{times:+}{name}" if abs(times) > 1 else "+-"[times < 0] + name
            for name, times in sorted(found.items())
            if name and times
        ]
        if not names and found[""] < 0:
            raise at.error(f"the index {text} is out of range: it comes to {found['']}")
        whole = ("".join(names) + (f"{found['']:+}" if found[""] or not names else "")).lstrip("+")
        return whole if whole.isalnum() else f"{{{whole}}}"

    def names(self, word: Word, indices: Indices) -> list[str]:
        """Several for a range, or none."""
        if word.closing:
            self.closing.add(word.text)
            return [word.text[:-1] if word.text in self.stops else word.text]
        found = self._names(word, indices)
        self.seen.update(found)
        return found

    def find_stops(self, declared: Iterable[str]) -> set[str]:
        """A name may end in a dot. It is a full stop if the name is elsewhere only without it."""
        known = self.seen.union(declared)
        folded = {name.lower() for name in known}
        self.stops = {name for name in self.closing - known if name[:-1].lower() in folded}
        return self.stops

    def _names(self, word: Word, indices: Indices) -> list[str]:
        self.grow(word.at)
        stem, below, primes = word.text, word.subscript, word.primes
        if below is None:
            found = _BARE_SUBSCRIPT.fullmatch(stem) if indices and not word.quoted else None
            if found is None or not (found[2] in indices or set(found[2]) <= indices.keys()):
                return [stem + primes]
            stem, below, primes = found.groups()
        each = []
        for part in below.split(","):
            first, colon, last = part.partition(":")
            numbers = self.between(first, last, indices, word.at) if colon else None
            if numbers and numbers.start < 0:
                raise word.at.error(
                    f"the index {first} is out of range: it comes to {numbers.start}"
                )
            each.append(
                [self._index(part, indices, word.at)]
                if numbers is None
                else list(map(str, numbers))
            )
        self.grow(word.at, prod(map(len, each)) - 1)
        return [f"{stem}{'_'.join(own)}{primes}" for own in product(*each)]

    def name(self, word: Word, indices: Indices) -> str:
        found = self.names(word, indices)
        if len(found) != 1:
            raise word.at.error("a range cannot stand here; write one name")
        return found[0]

    def _numbered(self, word: Word, indices: Indices) -> tuple[str, str] | None:
        """The stem of a name that ends in an integer, and the text of that integer."""
        below = word.subscript
        if word.closing:  # a numbered name has no dot at its end
            word = word._replace(text=word.text[:-1], closing=False)
        if below is not None and not (word.primes or set(below) & set(",:")):
            whole = all(name in indices for name in re.findall(r"[^\W\d_]\w*", below))
            found = (word.text, below) if whole else None
        else:
            stem, _, text = word.text.rpartition("_")
            found = (stem + "_", text) if stem and text in indices and not word.quoted else None
            text = "" if found or ":" in (below or "") else self.name(word, indices)
            if digits := re.fullmatch(r"(.*?)([0-9]{1,9})", text):
                found = digits[1], digits[2]
        return None if found and re.fullmatch("0[0-9]+", found[1]) else found

    def row(self, lead: Word | None, start: Word, end: Word, indices: Indices) -> list[str]:
        """The names of `lead, start, ..., end`. The lead may set the step, or be any other name."""
        ahead, first, last = (own and self._numbered(own, indices) for own in (lead, start, end))
        at = end.at
        if not (first and last and first[0] == last[0]):
            raise at.error("dots need two numbered ends, as in X_1, ..., X_5")

        def fixed(text: str) -> int | None:
            """Its value, if that is the same whatever the indices are."""
            found = self._linear(text, {}, at)
            return None if any(found[name] for name in found if name) else found[""]

        gap = fixed(f"{last[1]}-({first[1]})")
        low, high = (self.integer(own[1], indices, at) for own in (first, last))
        step = fixed(f"{first[1]}-({ahead[1]})") if ahead and ahead[0] == first[0] else None
        if step in (1, -1) and (gap is None or gap * step >= 0):
            low, lead = low - step, None
        elif step and (abs(step) == 1 or (high - low) * step > 0):
            raise at.error("the names before the dots do not go in steps of one; write them out")
        elif gap is not None:
            step = 1 if gap >= 0 else -1
        elif fixed(last[1]) in (0, 1):
            step = -1
        elif fixed(first[1]) in (0, 1) or low <= high:
            step = 1
        else:
            raise at.error(f"these dots run from {low} down to {high}; write a range as X_{{i:5}}")
        least, most = (low, high)[::step]
        numbers = self.between(str(least), str(most), {}, at)[::step]
        if numbers and min(numbers[0], numbers[-1]) < 0:
            raise at.error("the index is out of range: it falls below 0")
        return [*(self.names(lead, indices) if lead else ()), *(f"{first[0]}{n}" for n in numbers)]
