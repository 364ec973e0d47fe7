"""A sympy matrix whose rows and columns are variables."""

from collections.abc import Callable, Sequence
from typing import Any

import sympy

from indep.models.states import read_names


class NamedMatrix(sympy.Matrix):  # type: ignore[misc]
    """Also indexed by names, as ["A", "B"], or by lists of them, which give a block.

    `subs` keeps the names. What else is computed from it is a plain matrix.
    """

    _names: tuple[str, ...]

    @classmethod
    def of(cls, names: Sequence[str], rows: Any) -> "NamedMatrix":
        matrix: NamedMatrix = super()._fromrep(sympy.Matrix(rows)._rep)
        matrix._names = tuple(names)
        return matrix

    @classmethod
    def _fromrep(cls, rep: Any) -> Any:
        return sympy.Matrix._fromrep(rep)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return NamedMatrix.of, (self._names, self.tolist())

    def applyfunc(self, f: Callable[[Any], Any]) -> "NamedMatrix":
        return NamedMatrix.of(self._names, super().applyfunc(f))

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            key = key, slice(None)
        if isinstance(key, tuple):
            key = tuple(map(self._position, key))
        return super().__getitem__(key)

    def _position(self, index: Any) -> Any:
        if isinstance(index, str):
            return self._names.index(read_names([index], self._names)[0])
        return list(map(self._position, index)) if isinstance(index, list | tuple) else index
