"""Plain statements about a few variables as bit patterns, read once and kept, for `closure`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from indep.api.arguments import numbered, read_statements
from indep.api.statement import Statement, as_statement
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Claim, Independence, Names
from indep.search.independence.small_closure import MAX_FEW, letters
from indep.search.independence.triples import Variables

_NAME = r"[A-Za-z][A-Za-z0-9]{0,40}(?:_[0-9]{1,9})?"
_LIST = rf" ?{_NAME}(?: ?, ?{_NAME})* ?"
_PLAIN = re.compile(rf"{_LIST}(?:_\|\|?_|⊥|⫫){_LIST}(?:\|{_LIST})?")


class NoPatternError(Exception):
    """The statements are not plain, or have too many variables. They need the usual reading."""


class _Member(Statement):
    """It is shared between closures, so its text and its hash are worked out once."""

    _identity: object
    _hash: int
    _text: str

    def __str__(self) -> str:
        return self._text

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if type(other) is _Member:
            return self._identity == other._identity
        return super().__eq__(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return Statement, (self.x, self.y, self.z)


@lru_cache(maxsize=4096)
def _member(x: Names, y: Names, z: Names) -> Statement:
    plain, member = as_statement(Independence(x, y, z)), object.__new__(_Member)
    vars(member).update(vars(plain), _identity=plain._key(), _hash=hash(plain), _text=str(plain))
    return member


def _read(texts: list[str]) -> list[Claim]:
    """Nothing if they are wrong: the usual reading then says why."""
    with suppress(InputError):
        return read_statements(numbered(texts, "statement"), False)[0]
    return []


@lru_cache(maxsize=4096)
def literal(text: str) -> Independence:
    """The statement, which must have just the names that are written."""
    for claim in _read([text]) if _PLAIN.fullmatch(text) else ():
        if isinstance(claim, Independence) and not claim.context:
            names = [*claim.x, *claim.y, *claim.z]
            if re.findall(_NAME, text) == names:
                return claim
    raise NoPatternError


@lru_cache(maxsize=4096)
def names_in(text: str) -> Names:
    claim = literal(text)
    return claim.x + claim.y + claim.z


def texts_of(statements: Iterable[Any]) -> list[str]:
    """Every call of `closure` passes here, so the two usual types cost no further call."""
    return [
        claim._text if type(claim) is _Member else claim if type(claim) is str else _text(claim)
        for claim in statements
    ]


def _text(statement: Any) -> str:
    if not isinstance(statement, Independence) or statement.context:
        raise NoPatternError
    return _spelled(statement.x, statement.y, statement.z)


@lru_cache(maxsize=4096)
def _spelled(x: Names, y: Names, z: Names) -> str:
    if names_in(text := str(_member(x, y, z))) != x + y + z:
        raise NoPatternError
    return text


class Alphabet(dict[str, int]):
    """The pattern of each text about some names. It is -1 for a text with other names."""

    def __init__(self, names: frozenset[str]) -> None:
        if len(names) > MAX_FEW:
            raise NoPatternError
        self.names, self._variables = names, Variables((), sorted(names))
        # One name may change how another is read, as X makes x one of its states.
        alone = [Independence((name,), ()) for name in names]
        if _read([f"{name} _||_ {{}}" for name in names]) != alone:
            raise NoPatternError
        self.letters = letters(len(names))
        self.hash_of = lru_cache(maxsize=32_768)(self._hash_of)
        self._statements = cache(self._spell)

    def __missing__(self, text: str) -> int:
        if not self.names.issuperset(names_in(text)):
            return -1
        self[text] = pattern = self.letters.pattern(self._variables.encode(literal(text)))
        return pattern

    def _spell(self, order: Names) -> list[Statement]:
        in_order = Variables((), order)
        plain = map(self._variables.decode, self.letters.statements)
        triples = (in_order.encode(statement) for statement in plain)
        # The side that has the earliest name, which is the lowest bit, comes first.
        sides = ((x, y, z) if x & -x < y & -y else (y, x, z) for x, y, z in triples)
        return [_member(*(tuple(in_order.spell(part)) for part in parts)) for parts in sides]

    def members(self, closed: int, order: Names) -> Iterator[Statement]:
        """Each is written with its names in the order given."""
        return map(self._statements(order).__getitem__, self.letters.members(closed))

    def _hash_of(self, closed: int) -> int:
        return hash(frozenset(self.members(closed, tuple(self._variables.names))))


alphabet_of = lru_cache(maxsize=32)(Alphabet)
