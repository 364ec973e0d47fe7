import pytest
from kernel.building import COPY, PAIR, PREMISE, ask, bayes, instance, parse_claim, rejected, tree

from indep.checker.proof_state import Line, Task
from indep.kernel.core.budget import Budget
from indep.kernel.core.schema import read, write
from indep.saved.records import SavedReport, SavedVerdict, place_in_text

FOUND = {"certificate": {"kind": "counterexample"}, "counterexample": write(instance(COPY))}
VERDICT = {"format": 2, "status": "refuted", "claim": "", "premises": [], "positive": False}
TREES = {"claim": tree("A _||_ B"), "premises": [], "states": {}, "functions": {}}
VERDICT |= {"model": None, "question": TREES, "notes": []} | FOUND


def test_a_saved_verdict_is_judged_by_its_trees():
    assert read(SavedVerdict, VERDICT).judge(Budget()).question == ask("A _||_ B")


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"format": 3}, "format is not 2"),
        ({"format": 2.0}, "malformed"),
        ({"distribution": "gaussian"}, "unknown keys"),
        ({"positive": True}, "has a zero"),
        ({"model": write(bayes("A", "B"))}, "does not fit"),
        ({"question": TREES | {"premises": [tree("1 = 2")]}}, "fails a premise"),
        ({"question": TREES | {"states": {"A": ["0", "1", "2"]}}}, "states are not"),
        ({"question": TREES | {"functions": {"K": []}}}, "not those that are declared"),
    ],
)
def test_every_part_of_a_saved_verdict_counts(changes, complaint):
    with rejected(complaint):
        read(SavedVerdict, VERDICT | changes).judge(Budget())


def line(role, number, claim, cites=None):
    return write(Line(role, number, f"l{number}", parse_claim(claim), None, cites))


def step(status, **evidence):
    blank = dict.fromkeys(("label", "role", "claim", "reason"), "") | {"line": 0, "uses": []}
    blank |= dict.fromkeys(("certificate", "counterexample", "gap"))
    return blank | {"status": status} | evidence


LINES = [line("assume", 1, "A _||_ C"), line("step", 2, "C _||_ A")]
LINES += [line("step", 3, "A _||_ B"), line("step", 4, "B _||_ A", ("l1",))]
STEPS = [step("proved", certificate=PREMISE, uses=["l1"]), step("refuted", **FOUND)]
STEPS += [step("unjustified", gap=FOUND)]
REPORT = {"format": 2, "status": "invalid", "file": "", "text": "", "reading": "current"}
REPORT |= {"positive": False, "model": None, "lines": LINES, "steps": STEPS, "unused": []}
REPORT |= {"states": {}, "functions": {}}


def test_a_saved_report_is_judged_by_its_trees():
    ledger, steps = read(SavedReport, REPORT).judge(Budget())
    assert ledger.status == "invalid"
    assert [status for _, status, _ in steps] == ["proved", "refuted", "unjustified"]


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"format": 1}, "format is not 2"),
        ({"steps": STEPS[:1]}, "not those of the proof"),
        ({"lines": LINES[:1], "steps": []}, "not those of the proof"),
        ({"status": "valid"}, "give the proof another status"),
        ({"steps": [*STEPS[:2], step("unjustified")]}, "a step has another status"),
        ({"steps": [*STEPS[:2], step("unknown", gap=FOUND)]}, "a step has another status"),
        ({"steps": [step("proved", certificate=PREMISE), *STEPS[1:]]}, "not a premise"),
        ({"positive": True}, "has a zero"),
        ({"model": write(PAIR)}, "unknown variable"),
    ],
)
def test_every_part_of_a_saved_report_counts(changes, complaint):
    with rejected(complaint):
        read(SavedReport, REPORT | changes).judge(Budget())


def test_the_family_and_positivity_of_a_saved_verdict():
    def setting(**changes):
        blank = dict.fromkeys(FOUND) | {"status": "unknown"}
        return read(SavedVerdict, VERDICT | blank | changes).judge(Budget()).question.setting

    assert setting(gaussian=True).family == "gaussian"
    assert setting(observed_positive=True, model=write(PAIR)).causal
    with rejected("two families"):
        setting(gaussian=True, positive=True)


def test_an_assumption_that_no_step_uses_is_well_formed_too():
    lines = [line("assume", 1, "A _||_ Z"), line("step", 2, "A _||_ B")]
    report = REPORT | {"lines": lines, "steps": [step("unknown")], "status": "unknown"}
    with rejected("unknown variable"):
        read(SavedReport, report | {"model": write(PAIR)}).judge(Budget())


def test_the_ends_of_a_chain_stand_before_the_links_on_their_line():
    link, ends = (Line(role, 1, "c", parse_claim("1 = 1")) for role in ("link", "ends"))
    assert sorted([link, ends], key=place_in_text) == [ends, link]


@pytest.mark.parametrize(
    ("rule", "cites", "task", "searched"),
    [
        ("symmetry", ("l1",), None, False),
        ("symmetry", None, None, True),
        ("algebra", ("l1",), None, True),
        ("symmetry", ("l1",), Task(parse_claim("A _||_ B"), ()), True),
    ],
)
def test_a_false_reason_may_be_saved_as_unknown_only_if_a_search_could_stop(
    rule, cites, task, searched
):
    lines = [LINES[0], write(Line("step", 2, "s", parse_claim("A _||_ B"), rule, cites))]

    def judged(step_status, status):
        report = REPORT | {"lines": lines, "steps": [step(step_status)], "status": status}
        return read(SavedReport, report).judge(Budget(), task)

    assert judged("unjustified", "invalid")
    if searched:
        assert judged("unknown", "unknown")
    else:
        with rejected("a step has another status"):
            judged("unknown", "unknown")


def test_a_do_in_the_goal_makes_the_report_causal():
    task = Task(ask("P(B | do(A)) = P(B | A)").claim, ())
    lines, steps = [line("step", 1, "A _||_ B")], [step("unjustified")]
    report = REPORT | {"lines": lines, "steps": steps, "model": write(PAIR)}
    assert read(SavedReport, report).judge(Budget(), task)[0].setting.causal
