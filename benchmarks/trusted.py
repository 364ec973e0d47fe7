"""Count the lines of the kernel that `verify` enters, for each kind of saved verdict.

    PYTHONPATH=. python benchmarks/trusted.py

It counts the `indep` that is first on the path, so another checkout can be measured on the same
verdicts, those of tests/fixtures/format2.jsonl. A verdict's kind is the first rule of its proof.
Each figure is a median over the verdicts of a kind, and includes comments and blank lines.

A saved file also trusts the code that reads it, and a report the code that judges its steps. So
the last two columns count indep/saved and indep/checker as well.
"""

import ast
import json
import sys
from collections import defaultdict
from functools import cache
from inspect import CO_OPTIMIZED
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from types import CodeType, FrameType

import indep
from indep import verify

FIXTURES = Path(__file__).resolve().parents[1] / "tests" / "fixtures" / "format2.jsonl"
PACKAGE = Path(indep.__file__).resolve().parent
KERNEL, WITH_READERS = ("kernel",), ("kernel", "saved", "checker")
IDENTIFICATION = ("back_door", "districts")

Entered = set[tuple[Path, int]]  # each function by its file and its first line


def functions_entered(saved: dict) -> Entered:
    codes: set[CodeType] = set()

    def note(frame: FrameType, *_: object) -> None:
        codes.add(frame.f_code)

    sys.settrace(note)
    try:
        verify(saved)
    finally:
        sys.settrace(None)
    functions = (code for code in codes if code.co_flags & CO_OPTIMIZED)  # no module or class body
    return {(Path(code.co_filename).resolve(), code.co_firstlineno) for code in functions}


@cache
def spans(path: Path) -> dict[int, range]:
    """The lines of each function in a file, by its first, which may be a decorator's."""
    by_first_line = {}
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.FunctionDef):
            first = min(part.lineno for part in (node, *node.decorator_list))
            by_first_line[first] = range(first, node.end_lineno + 1)
    return by_first_line


def length(path: Path) -> int:
    return len(path.read_text().splitlines())


def count(entered: Entered, folders: tuple[str, ...]) -> tuple[int, int]:
    """The lines in the files that were entered, and in the functions."""
    lines_of = defaultdict(set)
    for path, first in entered:
        if any(path.is_relative_to(PACKAGE / folder) for folder in folders):
            lines_of[path].update(spans(path).get(first, ()))
    return sum(map(length, lines_of)), sum(map(len, lines_of.values()))


def kinds_of(saved: dict) -> list[str]:
    """The rows of the table in which it counts."""
    if "steps" in saved:
        return ["proof report with do" if "do(" in saved["text"] else "proof report"]
    if saved["certificate"] is None:
        return []
    kind = saved["certificate"]["kind"]
    return ["identification" if kind in IDENTIFICATION else kind, "all verdicts"]


def main() -> None:
    documents = [json.loads(line)[1] for line in FIXTURES.read_text().splitlines()]
    # A fresh process for each, or the caches that one fills would hide functions from the next.
    with get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        traces = pool.map(functions_entered, documents, chunksize=1)
    rows = defaultdict(list)
    for saved, entered in zip(documents, traces, strict=True):
        for kind in kinds_of(saved):
            rows[kind].append((*count(entered, KERNEL), *count(entered, WITH_READERS)))
    print(f"The kernel has {sum(map(length, (PACKAGE / 'kernel').rglob('*.py'))):,} lines.\n")
    print("| Kind | Saved | In files | In functions | Files, with readers | Functions, likewise |")
    print("|---|--:|--:|--:|--:|--:|")
    for kind, counts in sorted(rows.items()):
        medians = (f"{median(column):,.0f}" for column in zip(*counts, strict=True))
        print(f"| {kind} | {len(counts)} | {' | '.join(medians)} |")


if __name__ == "__main__":
    main()
