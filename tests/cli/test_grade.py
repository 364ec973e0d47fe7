"""`indep grade`."""

import csv
import json
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest
from support.command import assert_refused, run

from indep import verify
from indep.cli import grading
from indep.cli.exits import INTERRUPTED

GOOD = "X _||_ Y by decomposition\n"
BAD = "X _||_ Y by weak union\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class").mkdir()
    hand_in({"task": "assume a: X _||_ Y, W\ngoal X _||_ Y\n", "good": GOOD, "bad": BAD})


def hand_in(files):
    for name, text in files.items():
        with open(name, "wb") as file:
            file.write(text.encode() if isinstance(text, str) else text)


def sheet(*arguments):
    rows = csv.DictReader(run("grade", "task", *arguments, "--csv").stdout.splitlines())
    return {os.path.basename(row["file"]): row for row in rows}


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["good"], 0, "good: accepted"),
        (["good", "bad"], 1, "2 submissions: 1 accepted, 1 rejected"),
        (["good", "--timeout", 0], 3, "good: unknown"),
        (["bad", "missing"], 1, "1 rejected, 1 unknown"),
    ],
)
def test_exit_codes(arguments, code, words):
    result = run("grade", "task", *arguments)
    assert result.exit_code == code and words in result.stdout


def test_the_teachers_errors_come_before_any_grading():
    assert_refused(run("grade", "good", "good", "bad"), "good, line 1")
    assert_refused(run("grade", "task", "class"), "holds no submission")
    assert_refused(run("grade", "task", "good", "--csv", "--json"), "choose one")
    assert_refused(run("grade", "task", "good", "--timeout", -1), "timeout")


def test_json_has_one_object_for_each_and_verify_rechecks_it():
    lines = run("grade", "task", "good", "bad", "missing", "--json").stdout.splitlines()
    outcomes = [
        (record["file"], record["accepted"], verify(record).accepted)
        for record in map(json.loads, lines)
    ]
    assert outcomes == [("good", True, True), ("bad", False, False), ("missing", False, False)]


def test_every_submission_gets_a_row_from_the_pool():
    odd = {"empty": "", "picture": b"\x89PNG\0\xff\xfe", "huge": GOOD * 20_000, "deep": "(=" * 9000}
    good = {f"good{n}": GOOD for n in range(5)} | {"notepad": GOOD.encode("utf-16")}
    hand_in({f"class/{name}": text for name, text in (odd | good | {".hidden": BAD}).items()})
    rows = sheet("class")
    wanted = dict.fromkeys(odd, "unknown") | {"empty": "rejected"} | dict.fromkeys(good, "accepted")
    assert {name: row["result"] for name, row in rows.items()} == wanted
    assert all(rows[name]["why"] for name in odd)


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_are_not_opened():
    os.symlink("../good", "class/link")
    os.symlink("..", "class/up")
    os.mkfifo("class/pipe")
    assert ["not a plain file" in row["why"] for row in sheet("class").values()] == [True] * 3


def test_a_slow_submission_costs_only_its_own_timeout():
    hand_in({"slow": "P(X, Y) = P(X | Y) P(Y)\n" * 4000 + GOOD})
    rows = sheet("slow", "good", "--timeout", 0.3)
    assert [row["result"] for row in rows.values()] == ["unknown", "accepted"]


def test_a_fault_on_one_submission_leaves_the_others(monkeypatch):
    real = grading.grade_one
    monkeypatch.setattr(
        grading,
        "grade_one",
        lambda *arguments: 1 / 0 if arguments[1].name == "bad" else real(*arguments),
    )
    rows = sheet("bad", "good")
    assert [row["result"] for row in rows.values()] == ["unknown", "accepted"]
    assert "ZeroDivisionError" in rows["bad"]["why"]


def test_no_cell_of_the_sheet_is_a_formula():
    hand_in({"=1+1": GOOD, "@x": GOOD})
    assert list(sheet("=1+1", "@x")) == ["'=1+1", "'@x"]


@pytest.mark.parametrize(("name", "score", "status"), [("good", 1, "passed"), ("bad", 0, "failed")])
def test_gradescope(name, score, status):
    results = json.loads(run("grade", "task", name, "--gradescope").stdout)
    (test,) = results["tests"]
    assert (results["score"], test["score"], test["status"]) == (score, score, status)
    assert test["max_score"] == 1 and "X _||_ Y" in test["output"]
    assert test["output_format"] == test["name_format"] == "text"  # so nothing is read as HTML


@pytest.mark.skipif(sys.platform != "linux", reason="needs a terminal and process groups")
def test_a_terminal_shows_progress_and_ctrl_c_ends_the_pool():
    hand_in({f"class/{n}": "P(X, Y) = P(X | Y) P(Y)\n" * 1000 for n in range(40)})
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "indep", "grade", "task", "class"]
    process = subprocess.Popen(
        command,
        stderr=terminal,
        start_new_session=True,
        env=os.environ | {"TERM": "xterm"},
        # A shell has its background jobs ignore the signal, and a child would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    with open(screen, "rb", buffering=0) as reader:
        shown = b""
        while shown.count(b"grading") < 3:
            shown += reader.read(4096)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == INTERRUPTED
        with pytest.raises(OSError):  # the end comes once no worker holds the terminal
            while True:
                shown += reader.read(4096)
    assert b"interrupted" in shown and b"Traceback" not in shown


@pytest.mark.parametrize(("answers", "score"), [([GOOD] * 3, 1), ([BAD, GOOD], 1), ([BAD] * 2, 0)])
def test_gradescope_gives_one_point_however_many_files(answers, score):
    hand_in({f"class/{number}": text for number, text in enumerate(answers)})
    results = json.loads(run("grade", "task", "class", "--gradescope").stdout)
    assert results["score"] == sum(test["score"] for test in results["tests"]) == score
    assert sum(test["max_score"] for test in results["tests"]) == 1


def test_what_systems_leave_in_a_folder_is_not_graded():
    os.mkdir("class/__MACOSX")
    clutter = ["Desktop.ini", "Thumbs.db", "__MACOSX/a.proof", "._a.proof", "~$a.docx", "a.proof~"]
    hand_in({f"class/{name}": b"\0" for name in clutter})
    hand_in({"class/a.proof": "assume a: X _||_ Y, W\nhave b: X _||_ Y\n"})
    assert list(sheet("class")) == ["a.proof"]
    assert run("proof", "class").exit_code == 0


def test_the_sheet_that_is_being_written_is_not_graded():
    hand_in({"class/a": GOOD})
    with open("class/marks.csv", "w") as marks:
        command = [sys.executable, "-m", "indep", "grade", "task", "class", "--csv"]
        assert subprocess.run(command, stdout=marks).returncode == 0


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="workers need the patch")
@pytest.mark.parametrize(("deaths", "result"), [(1, "accepted"), (99, "unknown")])
def test_a_killed_worker_costs_at_most_its_own_submission(monkeypatch, deaths, result):
    real = grading.grade_one

    def dying(task, path, timeout):
        if path.name == "3" and len(os.listdir("deaths")) < deaths:
            hand_in({f"deaths/{os.getpid()}": ""})
            os.kill(os.getpid(), signal.SIGKILL)
        return real(task, path, timeout)

    os.mkdir("deaths")
    monkeypatch.setattr(grading, "grade_one", dying)
    hand_in({f"class/{number}": GOOD for number in range(10)})
    results = [row["result"] for row in sheet("class").values()]
    assert results == ["accepted"] * 3 + [result] + ["accepted"] * 6
    assert os.listdir("deaths")


def test_an_exercise_that_nobody_could_pass_is_refused_and_marks_nobody_wrong():
    exercise = "model X <- Z -> Y\ngoal P(X,Y|Z) = P(X|Z) P(Y|Z)\nallow algebra"
    hand_in({"task": exercise, "class/a": GOOD, "class/b": BAD})
    assert [row["result"] for row in sheet("class").values()] == ["unknown", "unknown"]
    assert "allow factorization" in sheet("class")["a"]["why"]
    assert run("grade", "task", "class", "--csv").exit_code == 2
