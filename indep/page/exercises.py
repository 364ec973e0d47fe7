"""Exercises as the page holds them: what to show at once, and all that grading needs."""

import base64
import csv
import gzip
import hashlib
import io
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from indep.explain.graphs.drawing import network_scene
from indep.formats.files import files_in, in_file, read_bytes
from indep.graphs.separation import Separation
from indep.page.examples import SAMPLE_EXERCISES
from indep.page.remarks import title_and_hints
from indep.proofs.conclusions import question_of
from indep.proofs.grades import Grade
from indep.proofs.grading import read_exercise
from indep.render.blocks import Block, Text, formulas
from indep.render.display import draw
from indep.render.html import as_html
from indep.text.names import printable
from indep.text.printing.printer import printed
from indep.text.proof_files.exercises import Exercise
from indep.text.proof_files.lines import without_comment

_NUMBER = re.compile(r"\d+")


def read_exercises(given: Sequence[Path]) -> list[dict[str, Any]]:
    """Files, or the .exercise files of folders. With none, a few samples."""
    if not given:
        samples = SAMPLE_EXERCISES.items()
        return [_entry(title, title, read_exercise(text), Path()) for title, text in samples]
    paths = {Path(os.path.abspath(path)): path for argument in given for path in _files(argument)}
    entries = []
    for path in _in_order(list(paths)):
        name, place = _name(path, paths, 1), _name(path, paths, 2)
        entries.append(_entry(name, place, read_exercise(paths[path]), paths[path].parent))
    return entries


def _in_order(paths: list[Path]) -> list[Path]:
    """As they were given, but those that differ only in numbers go by them: ex2 before ex10."""
    patterns = [_NUMBER.sub("", str(path)) for path in paths]

    def position(path: Path) -> tuple[int, list[int]]:
        numbers = list(map(int, _NUMBER.findall(str(path))))
        return patterns.index(_NUMBER.sub("", str(path))), numbers

    return sorted(paths, key=position)


def _name(path: Path, paths: Collection[Path], fewest_parts: int) -> str:
    """The shortest end of its path that no other exercise shares, as in week2/ex1."""
    parts = path.with_suffix("").parts
    others = [other.with_suffix("").parts for other in paths if other != path]
    if parts in others:  # they differ only in their suffixes
        parts, others = path.parts, [other.parts for other in paths if other != path]
    length = fewest_parts
    while any(other[-length:] == parts[-length:] for other in others):
        length += 1
    return printable("/".join(parts[-length:]))


def _files(path: Path) -> list[Path]:
    """Answers may lie beside the exercises, and must not be published."""
    if not os.path.isdir(path):
        return [path]
    exercises = [file for file in files_in(path) if file.suffix.lower() == ".exercise"]
    if not exercises:
        raise in_file(path, "this folder holds no .exercise file")
    return sorted(exercises, key=lambda file: _NUMBER.sub(lambda n: n[0].zfill(20), str(file)))


def _entry(name: str, place: str, exercise: Exercise, folder: Path) -> dict[str, Any]:
    """Students' drafts go by `place` and `problem`, so that a rebuilt site does not mix them up."""
    title, hints = title_and_hints(exercise)
    lines = exercise.text.splitlines()[exercise.first_line - 1 :]
    problem = "".join("".join(line[: len(without_comment(line))].split()) for line in lines)
    file, model = exercise.script.model, exercise.script.setting.model
    data = gzip.compress(read_bytes(folder / file), mtime=0) if isinstance(file, str) else b""
    drawn = model is not None and model.kind != "table"
    return {
        "name": name,
        "place": _digest(place),
        "problem": _digest(problem),
        "text": exercise.text,
        "data": base64.b64encode(data).decode(),
        "statement": as_html([*title, *_statement(exercise)]),
        "hints": as_html(hints) if hints else "",
        "table": _empty_table(exercise),
        "picture": draw(network_scene(Separation(model))) if model and drawn else "",
        "reasons": exercise.task.allow,
    }


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _statement(exercise: Exercise) -> list[Block]:
    goal: list[Block] = [Text("The goal is"), formulas([printed(exercise.task.goal)])]
    if steps := exercise.task.steps:
        goal.append(Text(f"A line with no named reason may stand for up to {steps} uses."))
    return [*Grade("", "", exercise)._granted(), *goal]


def _empty_table(exercise: Exercise) -> str:
    """The start of an answer that is a counterexample. A Gaussian exercise takes no table."""
    question = question_of(exercise)
    if question.gaussian:
        return ""
    declared = question.setting.declared
    names = list(dict.fromkeys([*declared, *(name for name, _ in question.events)]))
    if question.setting.sizes:
        return "counterexample\n# Choose a size: a column for each variable.\nX_1,X_2,probability\n"
    first_states = [(declared.get(name) or ("0",))[0] for name in names]
    rows = io.StringIO()
    csv.writer(rows, lineterminator="\n").writerows([[*names, "probability"], [*first_states, "1"]])
    return "counterexample\n# An outcome with no row has probability 0.\n" + rows.getvalue()
