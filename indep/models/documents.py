"""Tables in JSON as people may edit them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from indep.kernel.core.model import Cell
from indep.kernel.core.schema import read


def without_zeros(data: object) -> dict[str, Any]:
    """A model or a counterexample whose tables may list zeros, which the kernel's do not."""
    found = dict(read(Mapping[str, Any], data))
    found["factors"] = [
        dict(own) for own in read(tuple[Mapping[str, Any], ...], found.get("factors"))
    ]
    for factor in (factor for factor in found["factors"] if factor.get("rows") is not None):
        rows = read(Mapping[Cell, Any], factor["rows"]).items()
        factor["rows"] = [
            [list(c), v] for c, v in rows if not isinstance(v, str) or read(Fraction, v)
        ]
    return found
