"""Covariance matrices from sympy, numpy and pandas."""

from collections.abc import Iterable, Sized
from fractions import Fraction
from typing import Any

from indep.api import Covariance
from indep.kernel.core.budget import check_size
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import IllFormedError, InputError, LimitError
from indep.models.entries import exact
from indep.models.states import read_names, refuse_repeats
from indep.text.names import quote

_NO_EDGE = ("0", "0.0", "False", "nan", "")


def _library(source: object) -> str:
    origins = (kind.__module__.partition(".")[0] for kind in type(source).__mro__)
    return next((origin for origin in origins if origin in ("sympy", "numpy", "pandas")), "")


def is_covariance(source: Any, variables: object) -> bool:
    """Whether it can be nothing else. A 2 by 2 array with two names is also a table of weights."""
    library, shape = _library(source), list(getattr(source, "shape", ()))
    if not library or len(shape) != 2:
        return isinstance(source, Covariance)
    if library == "pandas":
        labels = list(source.columns)
        named = list(source.index) == labels != [] and all(isinstance(n, str) for n in labels)
        # An adjacency matrix is named so too, and has nothing on its diagonal.
        return named and any(str(source.iat[n, n]) not in _NO_EDGE for n in range(len(labels)))
    named = isinstance(variables, Sized) and len(read_names(variables)) == shape[0] != 2
    return library == "sympy" or (shape[0] == shape[1] and named)


def from_matrix(source: Any, variables: Iterable[Any] | None) -> Covariance:
    if isinstance(source, Covariance) and variables is None:
        return source
    library, shape = _library(source), list(getattr(source, "shape", ()))
    if not library or len(shape) != 2 or not shape[0] == shape[1] > 0:
        raise InputError("a covariance matrix is a square matrix of sympy, numpy or pandas")
    if library == "pandas":
        if variables is not None:
            raise InputError("variables= does not apply to a DataFrame, which has its own names")
        if list(source.index) not in (list(source.columns), list(range(shape[0]))):
            raise InputError("the rows of a covariance matrix are named as its columns, in order")
        variables = list(source.columns)
    if variables is None or isinstance(variables, set | frozenset):
        raise InputError('a covariance matrix needs a name for each row: variables=["X", "Y"]')
    names = tuple(read_names(variables))
    refuse_repeats(names, "the variables")
    if len(names) != shape[0]:
        raise InputError(f"the matrix has {shape[0]} rows, but variables= has {len(names)} names")
    cells = source.iat if library == "pandas" else source
    try:
        check_size(len(names) ** 2)
        rows = [
            [_entry(cells[i, j], a, b) for j, b in enumerate(names)] for i, a in enumerate(names)
        ]
        return Covariance(Gaussian(names, tuple(map(tuple, rows))))
    except LimitError as limit:
        raise InputError(f"checking that the matrix is positive definite met {limit}") from None
    except IllFormedError as error:
        fix = "if that is rounding, pass (M + M.T) / 2"
        if "definite" in str(error):
            fix = "each variable needs a positive variance, also given all the others"
        raise InputError(f"{error}; {fix}") from None


def _entry(value: Any, row: str, column: str) -> Fraction:
    try:
        if getattr(value, "is_Float", False):  # sympy prints trailing zeros, but no other digits
            value = str(value)
        elif hasattr(value, "is_Rational") and not value.is_Rational:
            raise InputError("it is not a rational number; put in numbers with .subs")
        return exact(value)
    except InputError as error:
        raise InputError(f"the entry at {quote(row)} and {quote(column)}: {error}") from None
