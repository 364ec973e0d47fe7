"""The command that grades a class."""

import csv
import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from indep.cli.running import AsJson, exit_code
from indep.cli.workers import in_processes
from indep.formats.files import files_in, in_file
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.proofs.grades import Grade
from indep.proofs.grading import UnanswerableError, grade_one, read_exercise
from indep.text.names import printable

_FEW_SUBMISSIONS = 8  # up to these, starting more processes costs more than it saves
_WORDS = {"valid": "accepted", "invalid": "rejected", "unknown": "unknown"}

_cached_exercise = cache(read_exercise)


class Mark(NamedTuple):
    """What a worker sends back for one submission."""

    file: str
    status: str
    why: str
    report: str  # as text, or as JSON


def grade(
    exercise: Annotated[Path, typer.Argument(metavar="EXERCISE", help="Header lines and a goal.")],
    submissions: Annotated[
        list[Path], typer.Argument(metavar="SUBMISSION", help="Files, or folders of them.")
    ],
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a sheet of marks.")] = False,
    gradescope: Annotated[
        bool, typer.Option("--gradescope", help="Print Gradescope's results.json.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="For each submission; then it is unknown.")
    ] = 20,
) -> int:
    """Grade proofs against an exercise.

    The exit code is 0 if all are accepted, 1 if one is not, and 3 if one is only unknown.

    \b
    Examples:
      indep grade chain.exercise answer.proof
      indep grade chain.exercise class/ --csv > marks.csv
    """
    if [as_json, as_csv, gradescope].count(True) > 1:
        raise InputError("choose one of --json, --csv and --gradescope")
    Budget(timeout)  # a bad timeout or exercise is refused before any submission is read
    _cached_exercise.cache_clear()
    try:
        _cached_exercise(exercise)
    except UnanswerableError as error:
        if as_csv or gradescope:  # whoever collects the marks learns who is left without one
            why = f"It was not graded. {error}"
            names = (printable(str(path)) for path in _all_files(submissions, exercise))
            _write_marks([Mark(name, "unknown", why, why) for name in names], as_csv)
        raise
    paths = _all_files(submissions, exercise)
    work = partial(_mark, exercise, timeout, as_json, len(paths) == 1 or gradescope)
    marks = _marks(work, paths, partial(_mark_of_killed_worker, exercise, as_json))
    if as_csv or gradescope:
        _write_marks(marks, as_csv)
    else:
        print(*(mark.report for mark in marks), sep="\n")
    if len(marks) > 1 and not (as_json or as_csv or gradescope):
        counts = Counter(mark.status for mark in marks)
        tally = ", ".join(f"{counts[key]} {word}" for key, word in _WORDS.items() if counts[key])
        print(f"\n{len(marks)} submissions: {tally}")
    return exit_code(mark.status for mark in marks)


def _write_marks(marks: Sequence[Mark], as_csv: bool) -> None:
    if as_csv:
        _write_sheet(marks)
    else:
        print(json.dumps(_results(marks), indent=2))


def _all_files(submissions: Sequence[Path], exercise: Path) -> list[Path]:
    return [path for given in submissions for path in _files(given, exercise)]


def _files(path: Path, exercise: Path) -> list[Path]:
    if not os.path.isdir(path):
        return [path]
    files = [
        file
        for file in files_in(path)
        if os.path.abspath(file) != os.path.abspath(exercise) and not _is_our_output(file)
    ]
    if not files:
        raise in_file(path, "this folder holds no submission")
    return files


def _is_our_output(path: Path) -> bool:
    """With `> class/marks.csv`, the shell makes that file before the folder is read."""
    with suppress(OSError, ValueError):
        return os.path.samestat(os.lstat(path), os.fstat(sys.stdout.fileno()))
    return False


def _mark(exercise: Path, timeout: float, as_json: bool, with_proved: bool, path: Path) -> Mark:
    name, task = printable(str(path)), _cached_exercise(exercise)
    if os.path.islink(path) or (os.path.exists(path) and not os.path.isfile(path)):
        # A link in an unpacked archive could show any file of the teacher's, and a pipe never ends.
        problem = "it is a link or a device, and not a plain file"
        return _mark_of(path, Grade(name, "", task, problem=problem), as_json, with_proved)
    try:
        return _mark_of(path, grade_one(task, path, timeout), as_json, with_proved)
    except Exception as error:  # the rest of the class still gets its marks
        problem = f"A fault in indep stopped it ({type(error).__name__}); please report this."
        return _mark_of(path, Grade(name, "", task, problem=problem, status="unknown"), as_json)


def _mark_of_killed_worker(exercise: Path, as_json: bool, path: Path) -> Mark:
    problem = "The process that graded it was killed, perhaps for want of memory."
    name, task = printable(str(path)), _cached_exercise(exercise)
    return _mark_of(path, Grade(name, "", task, problem=problem, status="unknown"), as_json)


def _mark_of(path: Path, graded: Grade, as_json: bool, with_proved: bool = False) -> Mark:
    report = json.dumps(graded.to_dict()) if as_json else graded._as_text(with_proved=with_proved)
    return Mark(printable(str(path)), graded.status, graded.why, report)


def _marks(work: partial[Mark], paths: Sequence[Path], lost: partial[Mark]) -> list[Mark]:
    done: Iterable[tuple[int, Mark]] = enumerate(map(work, paths))
    with ExitStack() as stack:
        if len(paths) > _FEW_SUBMISSIONS:
            done = stack.enter_context(closing(in_processes(work, paths, lost)))
        if len(paths) > 1 and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import track

            done = track(done, "grading", len(paths), console=Console(stderr=True), transient=True)
        return [mark for _, mark in sorted(done)]


def _cell(text: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    text = printable(text.partition("\n")[0])
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def _write_sheet(marks: Sequence[Mark]) -> None:
    if sys.platform == "win32" and not all(f"{mark.file}{mark.why}".isascii() for mark in marks):
        sys.stdout.write("\ufeff")  # or Excel takes UTF-8 for the local code page
    sheet = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_ALL)
    sheet.writerow(["file", "accepted", "result", "why"])
    for file, status, why, _ in marks:
        sheet.writerow([_cell(file), str(status == "valid").lower(), _WORDS[status], _cell(why)])


def _results(marks: Sequence[Mark]) -> dict[str, object]:
    """The files are one student's, and the exercise is worth one point, which the best one earns.

    Each file is a test, to show its report. An unknown one is tagged for a person to see.
    """
    best = min(marks, key=lambda mark: ("valid", "unknown", "invalid").index(mark.status))
    tests = [
        {
            "name": mark.file,
            "name_format": "text",
            "score": int(mark is best and mark.status == "valid"),
            "max_score": int(mark is best),
            "status": "passed" if mark.status == "valid" else "failed",
            "output": mark.report,
            "output_format": "text",
            "tags": [_WORDS[mark.status]],
            "visibility": "visible",
        }
        for mark in marks
    ]
    results: dict[str, object] = {"score": int(best.status == "valid"), "tests": tests}
    if best.status == "unknown":
        results["output"] = "This was not marked wrong. It waits for a person to mark it."
    return results
