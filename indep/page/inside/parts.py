"""Heavy packages, which the worker fetches when indep first imports one.

A browser cannot wait for a download in the middle of an import. So the request is abandoned, and
run again from its start once the part is there. No search ever sees a part as absent.
"""

import sys
from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from types import FrameType, ModuleType

# For each module, the parts to load. sympy chooses its integers by whether it finds FLINT.
PARTS = {name: (name,) for name in ("networkx", "bs4", "flint", "numpy")} | {
    "sympy": ("flint", "sympy"),
    "highspy": ("highs",),
    "pylatexenc": ("latex",),
    **dict.fromkeys(("markdown_it", "mdit_py_plugins"), ("markdown",)),
}


class PartNeeded(BaseException):
    """It is no ImportError, which the kernel would meet with its slower polynomials."""


class MissingParts(MetaPathFinder):
    """The last finder on `sys.meta_path`, and so asked only for what is not there."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> None:
        # networkx looks for numpy only to see if its argument is an array, and does without.
        if name in PARTS and _importer(sys._getframe(1)).startswith("indep."):
            raise PartNeeded(*PARTS[name])


def _importer(frame: FrameType | None) -> str:
    while frame and "importlib" in frame.f_globals.get("__name__", ""):
        frame = frame.f_back
    return frame.f_globals.get("__name__", "") if frame else ""
