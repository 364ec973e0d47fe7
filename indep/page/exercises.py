"""Exercises as the page holds them: what to show at once, and all that grading needs."""

import base64
import gzip
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from indep.explain.graphs.drawing import network_scene
from indep.formats.files import files_in, in_file, read_bytes
from indep.graphs.separation import Separation
from indep.page.examples import SAMPLE_EXERCISES
from indep.proofs.grades import Grade
from indep.proofs.grading import read_exercise
from indep.render.blocks import Block, Text, formulas
from indep.render.display import draw
from indep.render.html import as_html
from indep.text.names import printable
from indep.text.printing.printer import printed
from indep.text.proof_files.exercises import Exercise


def read_exercises(given: Sequence[Path]) -> list[dict[str, Any]]:
    """Files, or the .exercise files of folders. With none, a few samples."""
    if not given:
        return [
            _entry(title, read_exercise(text), Path()) for title, text in SAMPLE_EXERCISES.items()
        ]
    paths = {os.path.abspath(path): path for argument in given for path in _files(argument)}
    entries: dict[str, dict[str, Any]] = {}
    for path in paths.values():
        name = stem = printable(path.stem)
        suffixes = count(2)
        while name in entries:
            name = f"{stem}-{next(suffixes)}"
        entries[name] = _entry(name, read_exercise(path), path.parent)
    return list(entries.values())


def _files(path: Path) -> list[Path]:
    """Answers may lie beside the exercises, and must not be published."""
    if not os.path.isdir(path):
        return [path]
    exercises = [file for file in files_in(path) if file.suffix.lower() == ".exercise"]
    if not exercises:
        raise in_file(path, "this folder holds no .exercise file")
    return exercises


def _entry(name: str, exercise: Exercise, folder: Path) -> dict[str, Any]:
    file, model = exercise.script.model, exercise.script.setting.model
    data = gzip.compress(read_bytes(folder / file), mtime=0) if isinstance(file, str) else b""
    drawn = model is not None and model.kind != "table"
    return {
        "name": name,
        "text": exercise.text,
        "data": base64.b64encode(data).decode(),
        "statement": as_html(_statement(exercise)),
        "picture": draw(network_scene(Separation(model))) if model and drawn else "",
        "reasons": exercise.task.allow,
    }


def _statement(exercise: Exercise) -> list[Block]:
    lines = exercise.text.split("\n")[: exercise.first_line - 1]
    comments = (line.lstrip("# \t\ufeff") for line in lines)
    title = [Text(comment) for comment in comments if comment]
    goal: list[Block] = [Text("The goal is"), formulas([printed(exercise.task.goal)])]
    return [*title, *Grade("", "", exercise)._granted(), *goal]
