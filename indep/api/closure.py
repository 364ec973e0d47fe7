"""Everything that the semigraphoid or graphoid axioms give."""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property
from itertools import chain, islice
from typing import Any

from indep.api.arguments import Claims, numbered, read_statements
from indep.api.bit_patterns import NoPatternError, alphabet_of, literal, names_in, texts_of
from indep.api.statement import Statement, as_statement
from indep.api.verdict import Verdict
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError, LimitError
from indep.kernel.core.language import Claim, Independence, Names, conjuncts
from indep.kernel.core.question import Question, Setting, family_of
from indep.kernel.judgement import Judgement
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.gaussian.closure import GaussoidClosure
from indep.search.independence.axiom_closure import AxiomClosure
from indep.search.independence.elementary import ElementaryClosure
from indep.search.independence.goal import number_premises
from indep.search.independence.small_closure import MAX_FEW
from indep.search.independence.triples import Triple, Variables, ordered
from indep.text.printing.printer import write_claim
from indep.text.reading import located, parse_claim

MAX_ELEMENTARY = 300_000
MAX_COUNTED = 3_000_000


class Closure(Set[Statement]):
    """A read-only set of statements, each listed once up to symmetry.

    A statement with an empty side is a member but is not listed. One that is no member may still
    follow from the premises by other means: ask `implies`.
    """

    def __init__(
        self, premises: tuple[Independence, ...], setting: Setting, budget: Budget
    ) -> None:
        self._premises, self._setting = premises, setting
        self._positive = positive = setting.family == "positive"
        self._count: int | None = None
        self._hashed: int | None = None
        try:
            self._closed: AxiomClosure | GaussoidClosure = (
                GaussoidClosure(premises, budget, MAX_ELEMENTARY)
                if setting.family == "gaussian"
                else AxiomClosure(premises, positive, budget, MAX_ELEMENTARY)
            )
        except QuotaError:
            raise LimitError(
                f"the closure is past the limit of {MAX_ELEMENTARY:,} statements about two single "
                "variables; ask implies about one statement instead"
            ) from None

    def __contains__(self, statement: Any) -> bool:
        return _plain(_read(statement), "the statement") in self._closed

    def __iter__(self) -> Iterator[Statement]:
        return self._listed(self._closed.members())

    def _listed(self, triples: Iterable[Triple]) -> Iterator[Statement]:
        """On a few variables, in the order of the tables, however the premises were read."""
        statements, names = map(self._statement, triples), self._closed.variables.names
        if len(names) > MAX_FEW:
            return statements
        encode = Variables((), sorted(names)).encode
        return iter(sorted(statements, key=lambda statement: ordered(*encode(statement))))

    def _statement(self, triple: Triple) -> Statement:
        x, y, z = (tuple(self._closed.variables.spell(side)) for side in triple)
        return as_statement(Independence(x, y, z))

    def __len__(self) -> int:
        if self._count is None:
            self._count = sum(1 for _ in islice(self._closed.members(), MAX_COUNTED + 1))
        if self._count > MAX_COUNTED:
            raise LimitError(f"the closure has more than {MAX_COUNTED:,} members; loop over it")
        return self._count

    def __bool__(self) -> bool:
        return any(self._closed.members())

    def elementary(self) -> Iterator[Statement]:
        """The members about two single variables. Together they imply all the others."""
        if isinstance(self._closed, GaussoidClosure):
            return (member for member in self if len(member.x + member.y) == 2)
        triples = number_premises(self._premises, self._closed.variables)
        closed = ElementaryClosure(triples, self._positive, StepQuota(Budget(), MAX_ELEMENTARY))
        return self._listed(closed.origin)

    def __hash__(self) -> int:
        """That of a frozenset of the members, which is equal to it, unless they are too many."""
        if self._hashed is None:
            try:
                self._hashed = self._hash()
            except LimitError:
                self._hashed = hash(frozenset(self.elementary()))
        return self._hashed

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_hashed": None}  # another process hashes names differently

    @classmethod
    def _from_iterable(cls, statements: Iterable[Any]) -> frozenset[Any]:
        return frozenset(statements)

    def derivation(self, statement: str | Independence, *, timeout: float | None = None) -> Verdict:
        """A member's proof in the named axioms."""
        budget = Budget(timeout)
        claim = _plain(_read(statement), "the statement")
        proof = self._closed.prove(claim, budget)
        if proof is None:
            raise InputError(
                f"{write_claim(claim)} is not in the closure; "
                "implies can look for a stronger proof or a counterexample"
            )
        question = Question(claim, self._premises, self._setting)
        return Verdict(Judgement(question, "proved", proof, None, budget), budget)

    def __repr__(self) -> str:
        axioms = "graphoid" if self._positive else "semigraphoid"
        axioms = "gaussoid" if self._setting.family == "gaussian" else axioms
        count = len(self._premises)
        noun = "statement" if count == 1 else "statements"
        return f"<{axioms} closure of {count:,} {noun}>"


class _SmallClosure(Closure):
    """Of plain statements about a few variables: a bit pattern, until a derivation is wanted."""

    def __init__(self, texts: list[str], positive: bool) -> None:
        self._texts, self._positive = texts, positive
        self._alphabet = alphabet = alphabet_of(frozenset().union(*map(names_in, texts)))
        pattern = 0
        for text in texts:
            pattern |= alphabet[text]
        self._pattern = alphabet.letters.close(pattern, positive)

    def __reduce__(self) -> tuple[Any, ...]:
        return _SmallClosure, (self._texts, self._positive)

    @cached_property
    def _full(self) -> Closure:
        premises = tuple(map(literal, self._texts))
        return Closure(premises, Setting(family_of(self._positive)), Budget())

    def __contains__(self, statement: Any) -> bool:
        try:
            text = statement if type(statement) is str else texts_of((statement,))[0]
            return not self._alphabet[text] & ~self._pattern
        except NoPatternError:
            return statement in self._full

    def __iter__(self) -> Iterator[Statement]:
        return self._alphabet.members(self._pattern, self._order)

    @cached_property
    def _order(self) -> Names:
        order: dict[str, None] = {}
        for text in self._texts:
            order |= dict.fromkeys(names_in(text))
            if len(order) == len(self._alphabet.names):
                break
        return tuple(order)

    def __len__(self) -> int:
        return len(self._alphabet.letters.members(self._pattern))

    def __bool__(self) -> bool:
        return bool(self._pattern)

    def elementary(self) -> Iterator[Statement]:
        return (member for member in self if len(member.x) == 1 == len(member.y))

    def __eq__(self, other: object) -> bool:
        if type(other) is not _SmallClosure:
            return super().__eq__(other)
        return self._pattern == other._pattern and self._alphabet.names == other._alphabet.names

    def __hash__(self) -> int:
        return self._alphabet.hash_of(self._pattern)

    def __or__(self, other: Set[Any]) -> frozenset[Any]:
        return frozenset(chain(self, other)) if isinstance(other, Iterable) else NotImplemented

    def derivation(self, statement: str | Independence, *, timeout: float | None = None) -> Verdict:
        return self._full.derivation(statement, timeout=timeout)

    def __repr__(self) -> str:
        return repr(self._full)


_SmallClosure.__name__ = "Closure"  # the name that users meet in messages


def closure(
    statements: Claims,
    *,
    positive: bool = False,
    gaussian: bool = False,
    timeout: float | None = None,
) -> Closure:
    """What symmetry, decomposition, weak union and contraction give; if `positive`, intersection.

    If `gaussian`, also composition, and what follows in both cases of each weak transitivity.

    >>> "A _||_ D | B" in closure(["A _||_ C | B", "A, B _||_ D | C"])
    True
    """
    if type(statements) is not list and isinstance(statements, Iterator):
        statements = list(statements)
    if timeout is None and gaussian is False and isinstance(positive, bool):
        try:
            if isinstance(statements, (list, tuple, _SmallClosure)):
                return _SmallClosure(texts_of(statements), positive)
            if isinstance(statements, (set, frozenset)):
                return _SmallClosure(sorted(texts_of(statements)), positive)
        except NoPatternError:
            pass
    budget = Budget(timeout)
    stated, setting = read_statements(numbered(statements, "statement"), positive, gaussian, budget)
    if setting.model is not None:
        raise InputError("a closure is of statements alone; pass a network's independencies()")
    each = (part for claim in stated for part in conjuncts(claim))
    premises = tuple(_plain(claim, f"statement {number}") for number, claim in enumerate(each, 1))
    return Closure(premises, Setting(setting.family), budget)


def _read(statement: Any) -> Claim:
    with located("the statement"):
        return parse_claim(statement)


def _plain(claim: Claim, place: str) -> Independence:
    if not isinstance(claim, Independence) or claim.context:
        raise InputError(
            f"{place}: {write_claim(claim)} is not a plain independence, "
            "and a closure holds no others; use implies"
        )
    return claim
