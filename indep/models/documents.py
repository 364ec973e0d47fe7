"""Tables in JSON as people may edit them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from indep.kernel.core.model import Cell
from indep.kernel.core.schema import read


def without_zeros(data: object) -> dict[str, Any]:
    """A model or a counterexample whose tables may list zeros, which the kernel's do not."""
    document = dict(read(Mapping[str, Any], data))
    factors = [
        dict(factor) for factor in read(tuple[Mapping[str, Any], ...], document.get("factors"))
    ]
    for factor in factors:
        if factor.get("rows") is not None:
            rows = read(Mapping[Cell, Any], factor["rows"])
            factor["rows"] = [
                [list(cell), entry] for cell, entry in rows.items() if not _is_zero(entry)
            ]
    return {**document, "factors": factors}


def _is_zero(saved_entry: object) -> bool:
    return isinstance(saved_entry, str) and read(Fraction, saved_entry) == 0
