"""sympy numbers that still print when they pass Python's limit of 4,300 digits."""

from fractions import Fraction
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from indep.kernel.core.numbers import bit_length, write_number
from indep.models.foreign_numbers import as_fraction

_PRINTABLE_BITS = 14_000


def _text(number: Any) -> str:
    return write_number(as_fraction(number))


def _latex(number: Any) -> str:
    top, bottom = write_number(abs(int(number.p))), write_number(int(number.q))
    return ("- " if number.p < 0 else "") + (
        top if bottom == "1" else rf"\frac{{{top}}}{{{bottom}}}"
    )


class _Long:
    __slots__ = ()

    def _sympystr(self, printer: object) -> str:
        return _text(self)

    def _latex(self, printer: object) -> str:
        return _latex(self)

    _sympyrepr = _sympystr


class LongRational(_Long, sympy.Rational):  # type: ignore[misc]
    __slots__ = ()

    def __hash__(self) -> int:
        return hash(sympy.Rational(self.p, self.q))


class LongInteger(_Long, sympy.Integer):  # type: ignore[misc]
    __slots__ = ()


def rational(value: Fraction) -> Any:
    if bit_length(value) <= _PRINTABLE_BITS:
        return sympy.Rational.from_coprime_ints(value.numerator, value.denominator)
    if value.denominator == 1:
        return LongInteger(value.numerator)
    return LongRational(value.numerator, value.denominator)


def _with_the_whole_first(terms: list[Any]) -> list[Any]:
    """What is left of a row reads 1 - p - q, where sympy would write -p - q + 1."""
    *others, last = terms
    is_remainder = last.is_Rational and last > 0
    if is_remainder and all(term.could_extract_minus_sign() for term in others):
        return [last, *others]
    return terms


# sympy's arithmetic gives back its own classes, so a coefficient needs a printer of ours.
class _TextPrinter(StrPrinter):  # type: ignore[misc]
    def _print_Rational(self, number: Any) -> str:
        return _text(number)

    _print_Integer = _print_Rational

    def _as_ordered_terms(self, expr: Any, order: Any = None) -> list[Any]:
        return _with_the_whole_first(super()._as_ordered_terms(expr, order))


class _LatexPrinter(LatexPrinter):  # type: ignore[misc]
    def _print_Rational(self, number: Any) -> str:
        long = max(abs(int(number.p)), int(number.q)).bit_length() > _PRINTABLE_BITS
        return _latex(number) if long else str(super()._print_Rational(number))

    def _as_ordered_terms(self, expr: Any, order: Any = None) -> list[Any]:
        return _with_the_whole_first(super()._as_ordered_terms(expr, order))


def value_text(value: Any) -> str:
    return str(_TextPrinter({"order": None}).doprint(value))


def value_latex(value: Any, **settings: Any) -> str:
    return str(_LatexPrinter(settings).doprint(value))
