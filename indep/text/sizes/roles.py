"""Which letters are sizes and which are positions; which stems are families, and their ranges."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from indep.kernel.core.sizes import AtMost, Index, Span
from indep.text.conventions import family_key
from indep.text.sizes.mentions import (
    LineMentions,
    Mention,
    keys_with_counted_others,
    keys_with_overlap,
    looks_back,
)
from indep.text.sizes.surface import ONE_SIZE, NotGeneralError, unused_letter

_ONE = Index("", 1)


class Family(NamedTuple):
    stem: str
    first: Index
    last: Index


def _all(lines: Iterable[LineMentions]) -> list[Mention]:
    return [mention for line in lines for mention in line.mentions]


def has_arithmetic(line: LineMentions) -> bool:
    """As X_{t+1} has. A word, as in Y_{pre-1}, is no position."""
    return any(_is_shifted(mention) for mention in line.mentions)


def _is_shifted(mention: Mention) -> bool:
    shifted = any(len(index.letter) == 1 and index.offset for index in mention.written)
    return shifted and not mention.is_counted


def _looks_like_size(letter: str) -> bool:
    return letter.isupper() or letter in ("n", "m")


class Roles:
    def __init__(
        self,
        model: Sequence[LineMentions],
        premises: Sequence[LineMentions],
        claims: Sequence[LineMentions],
    ) -> None:
        """`model` has the lines of a template, or the line `dag`."""
        self._model, self._premises = _all(model), _all(premises)
        self._lines = [*model, *premises, *claims]
        self._mentions = _all(self._lines)
        self.sizes = sorted({size for line in self._lines for size in line.sizes})
        self.keys = self._family_keys()
        for key in self.keys:
            self._take_size_from_a_range(key)
        self.families = self._families()

    def _family_keys(self) -> list[str]:
        """A stem is a family if it shares an index letter with one, and so on."""
        mentions = self._mentions
        letters = {letter for line in self._lines for letter in line.bounds}
        keys = {m.key for m in mentions if (m.is_range and m.letters) or _is_shifted(m)}
        keys |= {m.key for m in mentions if m.is_counted and (m.first or m.last)}
        keys |= keys_with_overlap(mentions) | keys_with_counted_others(mentions)
        size = None
        while size != (size := len(keys) + len(letters)):
            letters.update(*(m.letters for m in mentions if m.key in keys))
            keys |= {m.key for m in mentions if m.letters & letters}
            keys.update(*(under for line in self._lines for under in line.endless if under & keys))
        return [key for key in dict.fromkeys(m.key for m in mentions) if key in keys]

    def _take_size_from_a_range(self, key: str) -> None:
        """The N of X_{1:N} is its size, unless it has one, or N is used as a position is."""
        mentions = [mention for mention in self._mentions if mention.key == key]
        if any(m.last and m.last.letter in self.sizes for m in mentions):
            return
        as_position = {m.first.letter for m in self._mentions if m.is_range and m.first}
        singly = [m for m in self._model + self._premises if not m.is_range]
        as_position.update(*(mention.letters for mention in singly))
        ends = {m.last.letter for m in mentions if m.is_range and m.last} - as_position - {""}
        in_model = {m.last.letter for m in self._model if m.is_range and m.last} & ends
        candidates = in_model or {end for end in ends if end.isupper()}
        candidates = candidates or set(filter(_looks_like_size, ends))
        if len(candidates) == 1:
            self.sizes += candidates

    def _families(self) -> dict[str, Family]:
        ranges = {key: self._written_range(key) for key in self.keys}
        open_keys = [key for key in self.keys if not self._has_range_in_model(key)]
        if any(last is None for _, last in ranges.values()) and len(self.sizes) != 1:
            letters = {index.letter for m in self._mentions for index in m.written}
            self.sizes.append(unused_letter({*letters, *self.sizes}, "NTM"))
        lasts = (
            [last for _, last in ranges.values() if last and last.letter == self.sizes[-1]]
            if self.sizes
            else []
        )
        usual = max(lasts, default=Index(self.sizes[-1]) if self.sizes else _ONE)
        start = min([_ONE, *(first for first, _ in ranges.values() if first)])
        families = {}
        for key, (first, last) in ranges.items():
            # The edges of a template hold at every position, so its families go on together.
            goes_on = key in open_keys and any(m.key == key for m in self._model)
            if last is None or (goes_on and last.letter == usual.letter):
                last = usual
            if first is None:
                first = start
            elif first > _ONE and (self._has_position(key) or first.offset > last.offset + 2):
                first = _ONE
            families[key] = Family(self._stem(key), first, last)
        return families

    def _has_position(self, key: str) -> bool:
        return any(m.key == key and m.letters.difference(self.sizes) for m in self._mentions)

    def _has_range_in_model(self, key: str) -> bool:
        in_model = [mention for mention in self._model if mention.key == key]
        return bool(in_model) and not any(self.positions_in([mention]) for mention in in_model)

    def _written_range(self, key: str) -> tuple[Index | None, Index | None]:
        """The model's, or else the widest."""
        is_fixed = self._has_range_in_model(key)
        mentions = [m for m in (self._model if is_fixed else self._mentions) if m.key == key]
        firsts = [m.first for m in mentions if m.first and not m.first.letter]
        spread = [m.first for m in mentions if m.first in firsts and (m.is_range or m.is_counted)]
        first = min(firsts, default=None)
        if not spread and first is not None:
            first = min(first, _ONE)
        lasts = [m.last for m in mentions if m.last and m.last.letter in self.sizes]
        if len({last.letter for last in lasts}) > 1:  # the t of a product up to t is within N
            lasts = [last for last in lasts if _looks_like_size(last.letter)] or lasts
            lasts = [last for last in lasts if last.letter.isupper()] or lasts
        if len(letters := sorted({last.letter for last in lasts})) > 1:
            raise mentions[-1].name.at.error(
                f"this family runs to both {letters[0]} and {letters[1]}, which cannot be ordered; "
                f"give one a range, as in `for {letters[0]} = 1..{letters[1]}`",
                NotGeneralError,
            )
        if not lasts and all(m.last and not m.last.letter for m in mentions):
            lasts = [m.last for m in mentions if m.last]
        return first, max(lasts, default=None)

    def _stem(self, key: str) -> str:
        """Beside X_1, the name x_2 is a value of X_2."""
        named = [m for m in self._model if m.key == key] or self._mentions
        stems = {m.name.stem.replace("'", "") for m in named if m.key == key}
        capitals = sorted(stem for stem in stems if stem != stem.lower()) or sorted(stems)
        if len(capitals) > 1:
            place = next(m.name.at for m in named if m.key == key)
            raise place.error(f"{capitals[0]} and {capitals[1]} differ only in case; rename one")
        return capitals[0]

    def has_next_member(self, key: str) -> bool:
        """As x_{N+1} is beside x_{1:N}, where no range takes it in."""
        last = self.families[key].last
        ends = {m.last for m in self._mentions if m.key == key and m.is_range}
        return last.offset > 0 and Index(last.letter) in ends and last not in ends

    def first_named(self, family: Family) -> Index:
        """Beside z_{1:T}, a premise with z_{t-1} from t = 1 does not mean that there is a z_0."""
        key = family_key(family.stem)
        mentions = [m for m in self._mentions if m.key == key]
        early = [m for m in mentions if m.first and not m.first.letter and m.first < _ONE]
        is_unmeant = all(looks_back(m) and m in self._premises for m in early)
        has_range = any(m.is_range and m.first == _ONE for m in mentions)
        return _ONE if early and is_unmeant and has_range else family.first

    def positions_in(self, mentions: Iterable[Mention]) -> list[str]:
        ends = (end for m in mentions if m.key in self.keys for end in (m.first, m.last))
        letters = dict.fromkeys(end.letter for end in ends if end and end.letter)
        return [letter for letter in letters if letter not in self.sizes]

    def span_of(self, position: str, mentions: Sequence[Mention]) -> Span:
        """Each value at which the variables exist. Where that is no bound, those of the family."""
        lows, highs, families = [], [], []
        for mention in mentions:
            if position in mention.letters and mention.key in self.families:
                families.append(family := self.families[mention.key])
                if mention.first and mention.first.letter == position:
                    lows.append(self.first_named(family).plus(-mention.first.offset))
                if mention.last and mention.last.letter == position:
                    highs.append(family.last.plus(-mention.last.offset))
        lows = lows or [family.first for family in families]
        highs = highs or [family.last for family in families]
        if len({high.letter for high in highs}) > 1:
            place = next(m.name.at for m in mentions if position in m.letters)
            raise place.error(
                f"{position} runs over families of different sizes, which cannot be ordered; "
                f"add a range, as in `for {position} = 1..{max(highs)}`, or {ONE_SIZE}",
                NotGeneralError,
            )
        return Span(position, max(lows), min(highs))

    def needs(self, mentions: Iterable[Mention]) -> list[tuple[Mention, AtMost]]:
        """What the sizes must be for these to exist."""
        needs = []
        for mention in mentions:
            family, first, last = self.families.get(mention.key), mention.first, mention.last
            if family is None or not mention.letters.issubset(self.sizes) or not (first and last):
                continue
            if mention.is_inhabited:
                needs += [(mention, (family.first, first)), (mention, (last, family.last))]
            elif last.letter not in ("", family.last.letter):
                needs.append((mention, (last, family.last)))
        return needs
