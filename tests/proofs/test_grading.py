"""Exercises: honest submissions are accepted, cheats are not, and a saved grade is rechecked."""

import json
import pickle
import re
from pathlib import Path

import pytest
from proofs.mistakes import MISTAKES
from support.classroom import CASES

from indep import (
    BayesNet,
    CertificateError,
    InputError,
    check_proof,
    grade,
    implies,
    save,
    verify,
    write_proof,
)
from indep.proofs import stepping

ROOT = Path(__file__).parents[2]
EXERCISES = sorted((ROOT / "examples" / "exercises").glob("*.exercise"))
GIVEN = [
    pytest.param(case["exercise"], answer["text"], answer["accept"], id=answer["id"])
    for case in json.loads((ROOT / "tests" / "cases" / "grading.json").read_text("utf-8"))
    for answer in case["submissions"]
]
STATUS = {"accept": "valid", "reject": "invalid", "unknown": "unknown"}

HEADER = "assume a: X _||_ Y, W | Z\n"
EXERCISE = HEADER + "goal X _||_ Y | Z\nallow decomposition, weak_union\n"
ANSWER = "have s: X _||_ Y | Z by decomposition a\n"
CHAIN = "model X -> Z -> Y\ngoal P(X, Y | Z) = P(X | Z) P(Y | Z)\n"
CHAIN += "allow definition, factorization, bayes, algebra\n"
FALSE_GOAL = "assume a: X _||_ Y | Z\ngoal X _||_ Y"
TABLE = "counterexample\nX,Y,Z,p\n0,0,0,1/2\n1,1,1,1/2\n"


def saved(report):
    return json.loads(json.dumps(report.to_dict()))


@pytest.mark.parametrize(("exercise", "text", "accept"), GIVEN)
def test_the_cases(exercise, text, accept):
    graded = grade(exercise, text)
    assert (graded.accepted, bool(graded.why)) == (accept, not accept)
    assert graded.status != "unknown" and verify(saved(graded)).accepted == accept


@pytest.mark.parametrize(("exercise", "title", "text"), CASES, ids=[case[1] for case in CASES])
def test_the_classroom(exercise, title, text, monkeypatch):
    monkeypatch.setattr(stepping, "_WORK", 20_000)  # only hints depend on it
    graded = grade(exercise, text)
    assert graded.status == STATUS[title.split()[0]], graded.why
    assert verify(saved(graded)).status == graded.status


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda path: path.stem)
def test_each_example_has_a_model_answer(exercise):
    graded = grade(exercise, exercise.with_suffix(".answer"))
    assert graded.accepted, graded.why


@pytest.mark.parametrize(("header", "step", "words"), MISTAKES)
def test_a_mistake_is_explained(header, step, words):
    (checked,) = check_proof(f"{header}have s: {step}").steps
    assert checked.status == "refuted" and words in checked.reason


@pytest.mark.parametrize(
    ("exercise", "text", "words"),
    [
        (EXERCISE, "assume b: X _||_ Y\n" + ANSWER, "adds or changes an assumption"),
        (EXERCISE, "goal X _||_ W | Z\n" + ANSWER, "changes the goal"),
        (EXERCISE, "allow algebra\n" + ANSWER, "`allow` line"),
        (EXERCISE, "binary X\n" + ANSWER, "`binary` line"),
        (EXERCISE, "X _||_ W | Z", "goal is not reached"),
        (EXERCISE, "have s: X _||_ Y | Z by s", "circular"),
        (EXERCISE, "X _||_ Y | Z by weak_union a", "right reason is `by decomposition a`"),
        (EXERCISE, "X _||_ Y | Z by contraction", "does not allow contraction"),
        (EXERCISE, ANSWER + "X _||_ Z", "The step is false"),
        (EXERCISE, "", "no steps"),
        (CHAIN, "P(X, Y | Z) = P(X | Z) P(Y | Z)", "before it: `P(X, Y | Z) = "),
        (CHAIN, "P(X, Y | Z) = P(X, Y, Z) = P(X | Z)", "division by P(Z)"),
        (FALSE_GOAL, TABLE.replace("1,1,1", "1,1,0"), "fails the assumption"),
        (FALSE_GOAL, TABLE.replace("1,1,1", "1,0,1"), "the goal holds in the table"),
        (FALSE_GOAL, "counterexample\nX,Y,p\n0,0,1/2\n1,1,1/2", "no column for Z"),
        (FALSE_GOAL, "X _||_ Y\n" + TABLE, "not both"),
    ],
    ids=lambda value: value[-30:],
)
def test_the_report_says_what_is_wrong(exercise, text, words):
    graded = grade(exercise, text)
    assert (
        graded.status == "invalid"
        and words in graded.why
        and words in " ".join(str(graded).split())
    )


def test_a_submission_opens_no_file(tmp_path, monkeypatch):
    save(BayesNet("X -> Z -> Y; W"), tmp_path / "net.json")
    monkeypatch.chdir(tmp_path)
    opened = []
    monkeypatch.setattr("indep.formats.load", opened.append)
    for exercise in (EXERCISE, CHAIN):
        for line in ('model "net.json"', 'Model: "net.json"', "model net.json"):
            assert "`model` line" in grade(exercise, f"{line}\n{ANSWER}").why
    assert not opened


@pytest.mark.parametrize(
    ("exercise", "words"),
    [
        (HEADER, "one `goal` line"),
        (EXERCISE + "goal X _||_ W", "one `goal` line"),
        (EXERCISE + ANSWER, "has no steps"),
        (EXERCISE + "allow magic", "unknown reason magic"),
        (EXERCISE + "assume b: not (X _||_ Y | Z)", "contradict"),
    ],
)
def test_a_faulty_exercise_is_the_teachers_error(exercise, words):
    with pytest.raises(InputError, match=words):
        grade(exercise, ANSWER)


def test_the_model_file_of_an_exercise_is_found_beside_it(tmp_path):
    save(BayesNet("X -> Z -> Y"), tmp_path / "net.json")
    (exercise := tmp_path / "task").write_text('model "net.json"\ngoal X _||_ Y | Z')
    assert verify(saved(grade(exercise, 'model "net.json"\nX _||_ Y | Z by model'))).accepted
    assert "`model` line" in grade(exercise, 'model "other.json"\nX _||_ Y | Z').why


@pytest.mark.parametrize(
    "text", ["X_i _||_ Y for i = 1..300000", "model X_i -> Y for i = 1..300000\nX _||_ Y"]
)
def test_reading_counts_against_the_timeout(text):
    graded = grade(CHAIN, text, timeout=0.05)
    assert "stopped at the timeout" in graded.why and verify(saved(graded)).status == "unknown"


def test_a_grade_prints_and_pickles():
    for graded in (grade(EXERCISE, ANSWER), grade(FALSE_GOAL, TABLE), grade(EXERCISE, "<b>=")):
        assert str(pickle.loads(pickle.dumps(graded))) == str(graded)
        assert graded.to_latex() and "<b>=" not in graded._repr_html_()


def test_write_proof_keeps_to_the_allowed_reasons():
    verdict = BayesNet("X -> Z -> Y").check("P(X, Y | Z) = P(X | Z) P(Y | Z)")
    assert grade(CHAIN, write_proof(verdict, allow="definition, factorization, bayes")).accepted
    with pytest.raises(InputError, match="by these reasons"):
        write_proof(implies(["X _||_ Y, W"], "X _||_ Y"), allow=["weak_union"])


def changed(key, old, new):
    return lambda data: data.update({key: data[key].replace(old, new)})


def accepted(data):
    data.update(status="valid", accepted=True, why="")


@pytest.mark.parametrize(
    ("exercise", "text", "forge"),
    [
        (EXERCISE, ANSWER, lambda data: data.update(accepted=False)),
        (EXERCISE, ANSWER, lambda data: data.pop("accepted")),
        (EXERCISE, ANSWER, lambda data: data.update(steps=[])),
        (EXERCISE, ANSWER, changed("exercise", "decomposition, ", "")),
        (EXERCISE, ANSWER, changed("exercise", "goal X _||_ Y", "goal X _||_ W")),
        (EXERCISE, ANSWER, changed("exercise", "Y, W", "W")),
        (EXERCISE, ANSWER, changed("exercise", "goal", "gaol")),
        (EXERCISE, ANSWER, changed("text", "decomposition", "weak_union")),
        (EXERCISE, ANSWER, changed("text", "have", "positive\nhave")),
        (EXERCISE, "X _||_ W | Z", accepted),
        (EXERCISE, "X _||_ Y | Z by weak_union", accepted),
        (EXERCISE, "", accepted),
        (FALSE_GOAL, TABLE, changed("text", "1,1,1", "1,1,0")),
        (FALSE_GOAL, TABLE.replace("1,1,1", "1,1,0"), accepted),
    ],
)
def test_a_forged_grade_is_rejected(exercise, text, forge):
    data = saved(grade(exercise, text))
    forge(data)
    with pytest.raises(CertificateError):
        verify(data)


def test_a_true_certificate_does_not_make_a_giant_step_one_use():
    step = "have s: P(X, Y | Z) = P(X | Z) P(Y | Z) by model"
    data = saved(grade(CHAIN + "allow d_separation", step))
    assert verify(data).accepted
    stricter = saved(grade(CHAIN, step))["task"]
    with pytest.raises(CertificateError, match="uses what it may not"):
        verify(data | {"exercise": CHAIN, "task": stricter})
    with pytest.raises(CertificateError, match="not what its trees say"):
        verify(data | {"exercise": CHAIN})


def test_a_step_is_proved_from_no_more_than_its_reason_takes():
    data = saved(grade(HEADER + "goal P(X) = P(X)", "P(X) = P(X)"))
    data["steps"][0]["uses"] = ["a"]
    with pytest.raises(CertificateError, match="uses what it may not"):
        verify(data)


@pytest.mark.parametrize("label", ["bayes", "def", "def.1", "product", "algebra", "chain_rule"])
def test_a_label_wins_over_a_reason(label):
    text = f"assume {label}: X _||_ Y, W | Z\nhave s: P(X | Y, Z) = P(X | Z) by {label}"
    assert check_proof(text).status == "valid"


def test_two_labels_win_over_a_reason_of_two_words():
    text = "assume chain: A _||_ B\nassume rule: A _||_ C | B\nhave s: A _||_ C by chain rule"
    assert check_proof(text).status == "valid"


@pytest.mark.parametrize("step", ["P(X) = P(X) by algebra", "X _||_ Y | Z by decomposition"])
def test_format_1_has_no_named_reason_but_the_axioms_with_their_labels(step):
    data = saved(check_proof(f"{HEADER}have s: {step}"))
    assert verify(data).status == "valid"
    old = {"format": 1} | {key: data[key] for key in ("status", "file", "text", "model", "steps")}
    for forged in (old, data | {"reading": "released"}):
        with pytest.raises(CertificateError, match="format 1 has no such reason"):
            verify(forged)


FORK = "model A <- B -> C\ngoal A _||_ C | B\nallow definition, factorization, algebra"
LINKS = "P(A,C|B) = P(A,B,C)/P(B){}\n= P(B)P(A|B)P(C|B)/P(B)\n= P(A|B)P(C|B)\n"


@pytest.mark.parametrize(
    "text",
    [
        *(LINKS.format("") + f"{lead} A ⊥ C | B" for lead in ("∴", "=>", "•", "b)", r"\implies")),
        *(LINKS.format("") + f"A ⊥ C | B{end}" for end in (", as required.", "\n\\qed")),
        *(
            LINKS.format(reason) + "A ⊥ C | B"
            for reason in ("  (definition)", " // definition", ", using the definition")
        ),
        "\\begin{align*}\n" + LINKS.format("") + "\\end{align*}\nA ⊥ C | B",
        "(1) " + LINKS.format("") + "(2) P(A|B)P(C|B) = P(A,C|B) from (1)\nA ⊥ C | B",
    ],
)
def test_the_marks_of_a_handwritten_proof_are_read(text):
    assert grade(FORK, text).why == ""


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("- P(A,C|B) = - P(A,B,C)/P(B)", "a bullet or a minus"),
        (LINKS.format(" (factorization)"), "not one use of factorization"),
        ("class/a.txt", "pathlib.Path"),
        ("A,B,C,p\n0,0,0,1", "the goal holds in the table"),
        ("not A _||_ C | B", "hand in the line `counterexample`"),
        ("counterexample\nA,B,C,p\n0,0,0,1/2\n1,0,1,1/2", r"it fails [AC] _\|\|_ [AC] \| B"),
    ],
)
def test_a_sloppy_answer_is_told_its_fix(text, why):
    assert re.search(why, grade(FORK, text).why)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_fault_in_a_table_has_its_line_in_the_file(end):
    text = "Name\n\n" + TABLE.replace("\n", "\n\n", 1).replace("1,1,1,1/2", "1,1,1,half")
    assert "line 7: " in grade(FALSE_GOAL, text.replace("\n", end)).why


def test_a_table_may_be_markdown_and_have_remarks():
    rows = "| X | Y | Z | P |\n|---|---|---|---|\n|0|0|0|0.5| # all off\n|1|1|1|0.5|\n"
    assert grade(FALSE_GOAL, f"counterexample\n{rows}So they are dependent.").accepted


def test_an_unreadable_line_is_shown_under_its_cause(tmp_path):
    graded = grade(FORK, "P(A) = P(B")
    assert "\n" not in graded.why
    assert "\n  P(A) = P(B\n" in str(graded)
    (file := tmp_path / "a.txt").write_text("{\\rtf1 P(A) = P(A)}")
    assert grade(FORK, file).why.startswith("this is not a text file")


@pytest.mark.parametrize(
    ("line", "word"), [("Prove A _||_ B", "goal"), ("given: A _||_ B", "assume")]
)
def test_a_word_from_a_problem_sheet_is_told_its_keyword(line, word):
    with pytest.raises(InputError, match=f"line 2: .* write `{word}`"):
        grade(f"binary A\n{line}\ngoal A _||_ B", "")
