"""A position in a row of tokens."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.schema import MAX_NESTING
from indep.text.syntax.advice import advice
from indep.text.syntax.latex import source_of
from indep.text.syntax.macros import MACROS, Macros
from indep.text.syntax.source import NEW_ROW, WIDE_GAP, Place
from indep.text.syntax.tokens import CLOSING, DEPENDENT, INDEPENDENT, RELATIONS, Token, token_at

_MAKES_A_CLAIM = (*RELATIONS, INDEPENDENT, DEPENDENT, "⊆", "⊇")
_RAISED = re.compile(r"\b([a-z])(?:_1|_\{1\})?\^(?:\{?[nm]\b|\{[ijk]\s*-)")
_ONLY_LOWERED = re.compile(r"\b([a-z])_(?:[a-z]\b|\{[a-z][^{}]{0,8}\})(?!\^)")


class Cursor:
    """Tokens are cut as they are asked for, since the grammar may take just the front of a word:
    `2P` is a name in a set, and a number and a letter in a product.
    """

    def __init__(self, text: str, clock: Budget | None = None, macros: Macros = MACROS) -> None:
        self._clock = clock
        self.source = source_of(text, macros)
        self._tokens: dict[int, Token] = {}
        self.token = self._token_at(0)
        self.depth = 0
        self.open_integrals = 0  # that still wait for their differentials
        self.filled = 0  # how many nodes dots have stood for
        self.past_relation = False  # the claim that is being read has its sign, and so could end

    def _token_at(self, offset: int) -> Token:
        if offset not in self._tokens:
            if self._clock is not None:
                self._clock.spend(0)
            self._tokens[offset] = token_at(self.source.plain, offset)
        return self._tokens[offset]

    def after(self, token: Token) -> Token:
        return self._token_at(token.end)

    @property
    def following(self) -> Token:
        return self.after(self.token)

    @property
    def place(self) -> Place:
        return Place(self.source, self.token.start)

    @property
    def at_end(self) -> bool:
        return self.token.kind == "end"

    def sees(self, *texts: str) -> bool:
        return self.token.text in texts

    def advance(self) -> Token:
        taken, self.token = self.token, self._token_at(self.token.end)
        return taken

    def take(self, *texts: str) -> Token | None:
        return self.advance() if self.token.text in texts else None

    def take_attached(self, *texts: str) -> Token | None:
        return None if self.token.gap else self.take(*texts)

    def sees_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.source.plain, self.token.start)

    def take_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """For what need not end where a token does."""
        if match := self.sees_pattern(pattern):
            self.token = self._token_at(match.end())
        return match

    def expect(self, text: str, wanted: str | None = None) -> Token:
        if self.token.text != text:
            raise self.unexpected(wanted or text)
        return self.advance()

    def finish(self, wanted: str = "the end") -> None:
        if not self.at_end:
            raise self.unexpected(wanted)

    def unexpected(self, wanted: str) -> InputError:
        plain = self.source.plain
        offset = min(self.token.start, len(plain.rstrip()))
        cause = (
            f"the text ends too soon; expected {wanted}" if self.at_end else f"expected {wanted}"
        )
        fix = advice(plain, offset, wanted)
        return Place(self.source, offset).error(f"{cause}; {fix}" if fix else cause)

    @contextmanager
    def nested(self, opening: Token | None = None) -> Iterator[None]:
        """One level deeper. With an `opening` bracket, its partner must follow what is read."""
        self.depth += 1
        try:
            if self.depth > MAX_NESTING:
                cause = f"brackets and sums nest deeper than the limit of {MAX_NESTING}"
                raise self.place.error(cause)
            yield
            if opening is not None:
                self.expect(CLOSING[opening.text])
        finally:
            self.depth -= 1

    @cached_property
    def _partners(self) -> dict[int, Token]:
        """The closing bracket of each opening one, by where that starts."""
        partners, opened = {}, []
        token = self._token_at(0)
        while token.kind != "end":
            if token.text in CLOSING:
                opened.append(token.start)
            elif token.text in CLOSING.values() and opened:
                partners[opened.pop()] = token
            token = self.after(token)
        return partners

    @cached_property
    def has_upper_ends(self) -> bool:
        """Whether one letter stands both as in X^n or X^{i-1}, and as in X_i."""
        plain = self.source.plain.lower()
        return not set(_RAISED.findall(plain)).isdisjoint(_ONLY_LOWERED.findall(plain))

    def past_bracket(self, opening: Token) -> Token:
        closing = self._partners.get(opening.start)
        return self.after(closing) if closing else self._token_at(len(self.source.plain))

    def ahead(self, token: Token) -> Iterator[Token]:
        """From this token to the end of the enclosing bracket, without what inner ones hold."""
        while token.kind != "end" and token.text not in CLOSING.values():
            yield token
            token = self.past_bracket(token) if token.text in CLOSING else self.after(token)

    def begins_claim(self, first: Token) -> bool:
        """Whether a whole claim stands between this token and the next break."""
        breaks = [NEW_ROW]
        if NEW_ROW not in first.gap:
            breaks += [WIDE_GAP, "\n"]
        for token in self.ahead(first):
            if token is first:
                if token.text in _MAKES_A_CLAIM:
                    return False
            elif any(mark in token.gap for mark in breaks):
                return False
            elif token.text in _MAKES_A_CLAIM or token.text in ("is", "are"):
                return True
        return False
