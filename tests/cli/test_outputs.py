"""What a command writes: over no file that matters, and in UTF-8."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.command import assert_refused, run

STUDY = "dag { X [exposure] Y [outcome] X -> Y }"
FILES = {
    "study.dagitty": STUDY,
    "study": STUDY,
    "study.svg": STUDY,
    "claims": "X _||_ Y",
    "Makefile": "all:\n",
    "many-2": "notes",
    "notes.txt": "Ask about (2), and why it fails.",
    "verdict.json": '{"status": "proved"}',
    "paper.tex": "\\documentclass{article}\n\\begin{tikzpicture}\\end{tikzpicture}\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("identify study.dagitty --svg study.dagitty", "should name an SVG file"),
        ("identify study --svg ./study", "reads that file"),
        ("show study.svg --svg study.svg", "reads that file"),
        ("show study --svg Makefile", "cannot be read as svg"),
        ("check study --claims claims --svg claims", "reads that file"),
        ("check study P(X)=P(X) P(Y)=P(Y) --svg many", "cannot be read as svg"),
        ("convert study.dagitty study.dagitty", "reads that file"),
        ("convert study study.dagitty --to dot", "cannot be read as dot"),
        ("convert study notes.txt", "cannot be read as graph"),
        ("convert study verdict.json", "cannot be read as json"),
        ("convert study paper.tex", "cannot be read as tikz"),
    ],
)
def test_no_input_and_no_file_of_another_kind_is_replaced(command, cause):
    assert_refused(run(*command.split()), cause)
    assert {path.name: path.read_text() for path in Path().iterdir()} == FILES


def test_an_input_is_known_under_another_name():
    os.link("study.dagitty", "same.dagitty")
    assert_refused(run("convert", "study.dagitty", "same.dagitty"), "reads that file")


@pytest.mark.parametrize("name", ["a.svg", "a.tex", "a.json.gz", "a.dot", "a.txt", "a.dagitty"])
def test_an_earlier_output_is_replaced(name):
    written = []
    for graph in ("A -> B", "A -> C"):
        arguments = ("show", graph, "--svg") if name == "a.svg" else ("convert", graph)
        assert run(*arguments, name).exit_code == 0
        written.append(Path(name).read_bytes())
    assert written[0] != written[1]


def test_pipes_carry_utf_8_under_any_code_page():
    def piped(*arguments, stdin=None):
        command = [sys.executable, "-m", "indep", *arguments]
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run(command, input=stdin, capture_output=True, env=environment)

    claim = "é _||_ 雨"
    made = piped("check", "é; 雨", "--claims", "-", stdin=claim.encode("utf-16"))
    assert made.returncode == 0 and claim in made.stdout.decode()
    assert "雪" in piped("check", "é; 雨", "é _||_ 雪").stderr.decode()
