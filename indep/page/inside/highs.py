"""What indep uses of highspy, on npm's build of the same solver."""

import json
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

HighsModelStatus = SimpleNamespace(kOptimal=7)

_solve: Callable[[str], str]


def install(solve: Callable[[str], str]) -> None:
    """`solve` takes a model and options as JSON, and gives the status and the values."""
    global _solve
    _solve = solve
    sys.modules["highspy"] = sys.modules[__name__]


class HighsLp:
    def __init__(self) -> None:
        self.a_matrix_ = SimpleNamespace()


class Highs:
    def __init__(self) -> None:
        self._options: dict[str, object] = {}

    def setOptionValue(self, name: str, value: object) -> None:
        if name != "threads":  # this build has none, and refuses the option
            self._options[name] = value

    def passModel(self, given: Any) -> None:
        size, matrix = {"numCols": given.num_col_, "numRows": given.num_row_}, given.a_matrix_
        entries = {"starts": matrix.start_, "indices": matrix.index_, "values": matrix.value_}
        self._model = size | {
            "colCost": _finite(given.col_cost_),
            "colLower": _finite(given.col_lower_),
            "colUpper": _finite(given.col_upper_),
            "rowLower": _finite(given.row_lower_),
            "rowUpper": _finite(given.row_upper_),
            "matrix": size | entries | {"format": "csc"},
        }

    def run(self) -> None:
        self._status, self._values = json.loads(_solve(json.dumps([self._model, self._options])))

    def resetGlobalScheduler(self, blocking: bool) -> None:
        """This build has no threads."""

    def getModelStatus(self) -> int:
        return int(self._status)

    def getSolution(self) -> SimpleNamespace:
        return SimpleNamespace(col_value=list(map(float, self._values)))


def _finite(numbers: Any) -> list[float]:
    """JSON has no infinity, and HiGHS takes anything past 1e20 for it."""
    return [max(-1e30, min(1e30, float(number))) for number in numbers]
