"""A text with several readings gets a verdict only where they agree, and each fix works."""

import re
from collections import Counter
from random import Random

import pytest

from indep import BayesNet, InputError, check_proof, construct, grade, implies

# Each with what its advice replaces, where that is no line to add and no ending.
AMBIGUOUS = [
    (["P(X) = 1/2", "P(Y | X) = 1/2"], "X _||_ Y", None),
    (["P(X) = 1/3"], "sum_X P(X) P(X) = 1/3", None),
    (["P(X=x) = 1/2", "P(X=x | Y) = P(X=x)"], "X _||_ Y", "X=x"),
    (["X _||_ Y | Z=z"], "X _||_ Y | Z", "Z=z"),
    (["P(X=x_i | Y) = P(X=x_i)"], "X _||_ Y", "X=x_i"),
    ([], r"P(A) = \sum_{i=1}^{3} P(A | B_i) P(B_i)", None),
    (["AB _||_ C", "A _||_ D", "B _||_ D"], "A _||_ C and B _||_ C and AB _||_ C", "AB"),
    (["P(A) = 0.3", "P(A') > 0"], "P(A') > P(A) + 0.3", "A'"),
    (["X1 _||_ Y", "X1 _||_ Z", "X_1 _||_ W"], "X_1 _||_ Y", "X1"),
]


def followed(advice, lines, replaced):
    """Do just what the advice says."""
    for how, text in re.findall(r"(add the line|end [\w ]+ with|write) `([^`]+)`", advice):
        if how == "add the line":
            lines = [text, *lines]
        elif how == "write":
            lines = [line.replace(replaced, text) for line in lines]
        else:
            lines = [f"{lines[0]} {text}", *lines[1:]]
    return lines


@pytest.mark.parametrize(("premises", "claim", "replaced"), AMBIGUOUS)
def test_the_advice_for_each_reading_gives_that_reading(premises, claim, replaced):
    with pytest.raises(InputError, match="readings, with different answers") as raised:
        implies(premises, claim)
    readings = re.findall(r"^  (\w+) where .*; for that, (.*)$", str(raised.value), re.MULTILINE)
    assert {"proved", "refuted"} <= {status for status, _ in readings}
    for status, advice in readings:
        *lines, last = followed(advice, [*premises, claim], replaced)
        assert implies(lines, last).status == status, advice


def test_readings_that_agree_give_a_verdict_that_prints_one_of_them():
    verdict = implies(["P(A) = 1/2"], "P(A) < 0.5 or P(A) >= 1/2")
    assert verdict.premises == ("states A: 2", "P(A=1) = 1 / 2")
    assert implies(verdict.premises, verdict.claim).status == verdict.status == "proved"


def test_a_reading_that_makes_one_premise_impossible_is_dropped():
    verdict = implies(["binary A, B", "P(A) = 1/4"], "A _||_ B")
    assert (verdict.status, verdict.premises[-1]) == ("refuted", "P(A=1) = 1 / 4")


def test_the_reading_with_fewer_lone_names_is_kept():
    assert implies([], "I(X; YZ) = I(X; Y) + I(X; Z | Y)").claim.startswith("I(X; Y, Z)")


@pytest.mark.parametrize("header", ["binary AB", "model AB; A; C"])
def test_declarations_and_the_model_settle_a_reading(header):
    assert implies([header], "AB _||_ C | A", timeout=0).claim == "AB _||_ C | A"


def test_quotes_settle_a_reading():
    assert implies([], '"AB" _||_ C | A', timeout=0).claim == '"AB" _||_ C | A'
    assert implies(['P("X") = 1/2'], "H(X) = 1", timeout=0).premises[-1].endswith("for all X")


def test_every_verb_refuses_readings_that_differ():
    premises, claim = ["P(X) = 1/2", "P(Y | X) = 1/2"], "X _||_ Y"
    assumed = "".join(f"assume a{n}: {premise}\n" for n, premise in enumerate(premises))
    net = BayesNet("X_1 -> X_2; Y").with_cpts({"Y": ["1/2", "1/2"]})
    for ask in (
        lambda: BayesNet("X -> Y").check(claim, assume=premises),
        lambda: construct(premises, claim),
        lambda: check_proof(f"{assumed}have c: {claim}"),
        lambda: grade(f"{assumed}goal {claim}", claim),
        lambda: net.prob(r"\prod_{i=1}^{2} P(X_i=1) P(Y=1)"),
    ):
        with pytest.raises(InputError, match="readings, with different answers"):
            ask()


PROVED = [
    (["P(A, B, C) = P(A) P(B) P(C)"], "P(A, B) = P(A) P(B)"),
    (["P(A=a | B=b) = P(A=a)"], "A _||_ B"),
    (["p(a, b | c) = p(a | c) p(b | c)"], "A _||_ B | C"),
    (["A _||_ B | C"], "P(A | B, C) = P(A | C)"),
    (["P(A | B, C) = P(A)"], "P(A | B) = P(A)"),
    (["P(A) = 0.3", "P(B | A) = 0.9"], "P(A, B) = 0.27"),
    (["A _||_ BC"], "A _||_ B"),
    ([], "P(A) = sum_b P(A | b) P(b)"),
]
TRUE_LINES = [
    "P({X}={x}) >= 0",
    "P({X}={x} | {Y}={y}) <= 1",
    "sum_{x} P({X}={x} | {Y}={y}) = 1",
    "P({X}={x}, {Y}={y}) - P({Y}={y}, {X}={x}) = 0",
    "P({X}={x}) + P({X}=other) <= 1",
    "P({X} ∩ {Y} ∩ {Z}) <= P({X})",
    "P({X}) + P({X}^c) = 1",
    "P({x} ∨ ¬{x}) = 1",
    "P({x}, {X}) >= 0",
    "P({x} = 1) <= 1",
    "{x} _||_ {{}} | {y}",
    "P({X}{Y}) <= 1",
    "P({X}_1, {X}_2) <= P({X}_1)",
    "P(+{x}) + P(-{x}) = 1",
]


def true_line(random):
    names = random.sample("ABC", 3)
    letters = dict(zip("XYZxyz", names + [name.lower() for name in names], strict=True))
    return random.choice(TRUE_LINES).format(**letters)


def status_or_refused(ask):
    try:
        return ask()
    except InputError:
        return "refused"


def test_a_true_line_never_turns_a_proved_one_into_a_refuted_one():
    random, tally = Random(0), Counter()
    for premises, claim in PROVED:
        assert implies(premises, claim)
        assumed = "".join(f"assume a{n}: {premise}\n" for n, premise in enumerate(premises))
        for _ in range(6):
            line = true_line(random)
            assert implies([], line), line
            proof = f"{assumed}have c: {claim}\nhave t: {line}"
            statuses = (
                status_or_refused(lambda: implies([*premises, line], claim).status),  # noqa: B023
                status_or_refused(lambda: check_proof(proof).steps[0].status),  # noqa: B023
            )
            assert "refuted" not in statuses, (premises, line, claim)
            tally.update(statuses)
    assert tally["proved"] > 70 and tally["refused"] > 0, tally


def test_a_line_that_would_turn_a_verdict_is_named():
    with pytest.raises(InputError, match="proved without premise 2, and refuted with it"):
        implies(["P(A, B, C) = P(A) P(B) P(C)", "P(A ∩ B ∩ C) <= 1"], "P(A, B) = P(A) P(B)")


@pytest.mark.parametrize("line", ["P(A ∩ B) = P(B ∩ A)", "P(A=a) = P(A=a)", "a _||_ {} | b"])
def test_no_submission_changes_how_its_exercise_is_read(line):
    exercise = "assume given: P(A=a, B=b) = P(A=a) P(B=b)\ngoal A _||_ B"
    steps = grade(exercise, f"{line}\nA _||_ B").steps
    assert (steps[-1].claim, steps[-1].status) == ("A _||_ B", "proved")


# The text; the advice; the text as someone who follows it would write it; and what was meant.
ADVICE = [
    (r"P(A \midd B) = P(A)", r"did you mean \mid?", r"P(A \mid B) = P(A)", "P(A | B) = P(A)"),
    ("P(X=1,2) > 0", "X ∈ {1, 2}", "states X: 3\nP(X ∈ {1, 2}) > 0", "P(X=1) + P(X=2) > 0"),
    ("P(X=Y) > 0", "`states X, Y: 3`", "states X, Y: 1\nP(X=Y) > 0", "P(X=0, Y=0) > 0"),
    ("P(X=Y) > 0", 'write "Y"', 'P(X="Y") > 0', 'P(X="Y") > 0'),
    ("P(A)2 <= P(A)", "write ^2", "P(A)^2 <= P(A)", "P(A) P(A) <= P(A)"),
    ("P(A) = P(A) (2)", "write *", "P(A) = P(A) * (2)", "P(A) = P(A) * 2"),
    ("P(1) > 0", "X=1", "P(X=1) > 0", "P(X=1) > 0"),
    ("X _||_ Y | Ø", "write ∅", "X _||_ Y | ∅", "X _||_ Y"),
    ("P(A, B) ∝ g(A, B)", "`function g`", "function g\nP(A, B) ∝ g(A, B)", "P(A, B) ∝ g(A, B)"),
    ("p(x) = q(x)", "`function q`", "function q\np(x) = q(x)", "P(x) = q(x)"),
    ("P(A | B) = P(A, B) / Z", "write ∝", "P(A | B) ∝ P(A, B)", "P(A | B) ∝ P(A, B)"),
    ("states X: a\nX _||_ Y", "{a}", "states X: {a}\nX _||_ Y", "X _||_ Y"),
    ("states X: 3\nP(X) = 0.3\n1 = 1", "X=2", "states X: 3\nP(X=2) = 0.3\n1 = 1", "1 = 1"),
    (
        r"\prod_{i=1}^{2} P(X) > 0",
        "as in X_i",
        r"\prod_{i=1}^{2} P(X_i) > 0",
        "P(X_1) P(X_2) > 0",
    ),
    (
        "X is independent of Y and Z",
        "X _||_ Y, Z for the first",
        "X _||_ Y, Z",
        "X _||_ Y, Z",
    ),
]


@pytest.mark.parametrize(("text", "advice", "mended", "meaning"), ADVICE)
def test_advice_leads_to_the_question_that_was_meant(text, advice, mended, meaning):
    *premises, claim = text.split("\n")
    with pytest.raises(InputError, match=re.escape(advice)):
        implies(premises, claim)
    *premises, claim = mended.split("\n")
    assert implies(premises, claim, timeout=0).claim == meaning


def test_a_suggested_command_is_always_another_one_that_is_known():
    from indep.text.syntax.macros import MACROS

    random, suggestions = Random(0), 0
    for name in MACROS:
        place = random.randrange(len(name))
        for typed in (name, name[:place] + name[place] + name[place:]):
            try:
                implies([], rf"P(\{typed}{{A}}) >= 0", timeout=0)
            except InputError as error:
                if meant := re.search(r"did you mean \\(\w+)", str(error)):
                    suggestions += 1
                    assert typed not in MACROS and meant[1] in (*MACROS, "frac")
    assert suggestions > 100
