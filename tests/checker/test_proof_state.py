import pytest
from kernel.building import NOISY, PAIR, PREMISE, ask, instance, judge, parse_claim, rejected

from indep.checker.proof_state import Evidence, Line, ProofState, Task
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.logic import Premise, is_given
from indep.kernel.core.question import Setting
from indep.kernel.judgement import Judgement

AB, OTHER = "A _||_ B", "A _||_ C"


def line(role, label, claim=AB, cites=None, rule=None, number=1):
    return Line(role, number, label, parse_claim(claim), rule, cites and tuple(cites.split()))


def proved(uses, claim=AB, given=AB, **setting):
    return Evidence(judge(claim, "proved", PREMISE, given=given, **setting), tuple(uses.split()))


def refutation(given):
    return judge(AB, "refuted", {"kind": "counterexample"}, instance(NOISY), given)


def walk(lines, *evidence, setting=None):
    state, pending = ProofState(lines, setting or Setting()), iter(evidence)
    statuses = [status for _, status, _ in state.walk(lambda _: next(pending))]
    return " ".join([*statuses, state.status])


GIVEN = line("assume", "a")


@pytest.mark.parametrize("label", ["a", "model"])
def test_a_label_is_used_once(label):
    with rejected("used twice"):
        ProofState([GIVEN, line("step", label)], Setting())


def test_a_proved_step_becomes_a_fact():
    lines = [GIVEN, line("step", "b", cites="a"), line("step", "c")]
    assert walk(lines, proved("a"), proved("b")) == "proved proved valid"


@pytest.mark.parametrize(
    ("lines", "evidence"),
    [
        ([line("step", "b")], [proved("b")]),
        ([line("step", "b"), GIVEN], [proved("a")]),
        ([line("step", "b"), line("step", "c")], [Evidence(), proved("b")]),
        ([GIVEN, line("step", "b")], [proved("a model")]),
        ([GIVEN, line("assume", "c"), line("step", "b", cites="c")], [proved("a")]),
        ([GIVEN, line("step", "b", cites="a nothing")], [proved("a")]),
        ([GIVEN, line("step", "b", cites="a", rule="contraction")], [proved("a")]),
        ([GIVEN, line("link", "b"), line("link", "b", number=2)], [proved("a"), proved("b:1")]),
        (
            [GIVEN, line("link", "b"), line("ends", "b"), line("ends", "c")],
            [proved("a"), proved("b:1"), proved("b:1")],
        ),
    ],
)
def test_what_a_step_may_not_use(lines, evidence):
    with rejected("uses what it may not"):
        walk(lines, *evidence)


@pytest.mark.parametrize(
    "evidence",
    [
        proved("a"),
        proved("a", OTHER, OTHER),
        Evidence(refutation(OTHER), ("a",)),
        Evidence(refutation=refutation("")),
        Evidence(gap=refutation("")),
    ],
)
def test_evidence_answers_the_question_of_its_line(evidence):
    with rejected("line 1 is not"):
        walk([line("assume", "a", OTHER), line("step", "b")], evidence)


@pytest.mark.parametrize("setting", [{"positive": True}, {"model": PAIR}])
def test_evidence_from_a_narrower_setting_does_not_count(setting):
    with rejected("is not proved"):
        walk([GIVEN, line("step", "b")], proved("a", **setting))


def test_the_model_is_used_only_where_it_is_cited():
    lines, setting = [GIVEN, line("step", "b")], Setting(model=PAIR)
    assert walk(lines, proved("a model", model=PAIR), setting=setting) == "proved valid"
    with rejected("is not proved"):
        walk(lines, proved("a", model=PAIR), setting=setting)


def test_the_statuses_of_steps_and_of_the_proof():
    header, first, second = line("assume", "a", OTHER), line("step", "b"), line("step", "c")
    waiting, nothing = line("step", "c", cites="b"), Evidence()
    refuted, gap = Evidence(refutation=refutation(OTHER)), Evidence(gap=refutation(OTHER))
    assert walk([header, first], gap) == "unjustified invalid"
    assert walk([header, first, waiting], nothing, nothing) == "unknown unjustified unknown"
    assert walk([header, first, waiting], refuted, nothing) == "refuted unjustified invalid"
    assert walk([header, first, second], refuted, nothing) == "refuted unknown invalid"


def test_a_named_rule_must_fit():
    header = [line("assume", "a", "A _||_ B | C"), line("assume", "b", "A _||_ C | B")]
    lines = [*header, line("step", "c", "A _||_ B, C", "a b", "intersection")]
    assert walk(lines, Evidence()) == "unjustified invalid"
    assert walk(lines, Evidence(), setting=Setting("positive")) == "unknown unknown"
    lines = [
        line("assume", "a", "not A _||_ B"),
        line("step", "b", "not B _||_ A", "a", "symmetry"),
    ]
    assert walk(lines, Evidence()) == "unknown unknown"


def graded(lines, goal=None, allow="", **setting):
    """The state and the statuses, if each step that is given by what it may use is proved."""
    task = goal and Task(ask(goal).claim, tuple(allow.split()))
    state = ProofState(lines, ask("1 = 1", **setting).setting, task)

    def examine(step):
        uses = (*state.cited_facts(step), *(state.links if step.role == "ends" else ()))
        question = state.question(step, uses)
        if state.is_miscited(step) or not is_given(question):
            return Evidence()
        return Evidence(Judgement(question, "proved", Premise()), uses)

    return state, " ".join([*(status for _, status, _ in state.walk(examine)), state.status])


def use(step, facts="", allow=None, **setting):
    """The reason of one step, from facts that are labelled a, b and so on."""
    given = [
        line("assume", *fact) for fact in zip("abcd", filter(None, facts.split(";")), strict=False)
    ]
    state, _ = graded([*given, step], allow and "1 = 1", allow or "", **setting)
    use = state.use_of(step)
    assert use is None or state.cited_facts(step) == list(use.labels)
    return use and " ".join([use.rule, *use.labels])


WHOLE, CHAIN = "A _||_ B, C", {"model": "A -> C -> B"}


@pytest.mark.parametrize(
    ("claim", "cites", "rule", "facts", "setting", "wanted"),
    [
        (AB, None, "decomposition", f"{WHOLE}; D _||_ E", {}, "decomposition a"),
        (AB, None, "decomposition", f"{WHOLE}; {WHOLE}, D", {}, "decomposition b"),
        ("1 = 1", None, "fact", "1 = 1", {}, None),  # a fact is sought by its variables
        (AB, "b", "decomposition", f"{WHOLE}; D _||_ E", {}, None),
        (AB, "a b", "decomposition", f"{WHOLE}; {WHOLE}", {}, None),
        (AB, "a model", "decomposition", WHOLE, CHAIN, None),
        (WHOLE, None, "contraction", f"{AB}; A _||_ C | B", {}, "contraction b a"),
        (WHOLE, "a z", "contraction", AB, {}, None),
        (WHOLE, "a b", "composition", f"{AB}; {OTHER}", {}, None),
        (WHOLE, "a b", "composition", f"{AB}; {OTHER}", {"family": "gaussian"}, "composition a b"),
        ("A _||_ B | C", None, "d_separation", "", CHAIN, "d_separation model"),
        ("A _||_ B | C", "model", "d_separation", "", CHAIN, "d_separation model"),
        ("A _||_ B | C", "a", "d_separation", AB, CHAIN, None),
        ("P(A) = P(A) P(A)", None, "factorization", "", {}, None),
        (AB, None, None, WHOLE, {"allow": "decomposition"}, "decomposition a"),
        (AB, None, None, AB, {"allow": "bayes"}, "fact a"),
        (AB, None, None, WHOLE, {"allow": "weak_union"}, None),
        (AB, None, "decomposition", WHOLE, {"allow": "weak_union"}, None),
    ],
)
def test_the_one_use_that_gives_a_step(claim, cites, rule, facts, setting, wanted):
    assert use(line("step", "s", claim, cites, rule), facts, **setting) == wanted


def test_the_laws_see_what_is_set():
    step = Line("step", 1, "s", ask("P(B | do(A)) = P(B | A)").claim, "rule_2")
    assert use(step, model="A -> B", causal=True) == "rule_2 model"
    state = ProofState([step], ask(step.claim, model="A -> B").setting)
    assert state.fits_rule(step, "rule_2", []) and not state.fits_rule(step, "rule_2", ["z"])
    with pytest.raises(LimitError):
        state.fits_rule(step, "rule_2", [], Budget(work=1))
    with pytest.raises(LimitError, match="timeout"):
        ProofState([step], state.setting, None, Budget(0)).use_of(step)


def test_a_step_of_an_exercise_brings_in_no_do():
    assert graded([], "P(B | do(A)) = P(B)", model=PAIR, causal=True)[1] == "invalid"
    with rejected("the exercise has no do"):
        graded([], AB, model=PAIR, causal=True)


def test_each_reason_is_known():
    with rejected("a reason is unknown"):
        graded([GIVEN, line("step", "b", rule="magic")])


def test_only_the_label_of_the_model_cites_it():
    assert graded([line("step", "b", "1 = 1", "z")], model=PAIR)[1] == "unjustified invalid"


FIRST, RATIO = "P(A | B) = P(C)", "P(A, B) / P(B)"


@pytest.mark.parametrize(
    ("last", "claim", "cites", "wanted"),
    [
        ("P(C) = P(A | B)", f"P(C) = {RATIO}", None, ("definition", ("s",))),
        (FIRST, f"{RATIO} = P(C)", None, ("definition", ("s",))),
        (FIRST, f"{RATIO} = P(C)", "s", ("definition", ("s",))),
        (FIRST, "P(A | B) = 2 P(D)", "s b", ("fact", ("s", "b"))),
        (FIRST, "P(A | B) = 2 P(D)", None, ("fact", ("s", "b"))),
        (FIRST, f"{RATIO} = P(C)", "b", None),
        (FIRST, f"{RATIO} = P(E)", None, None),
        (FIRST, f"P(E) = {RATIO}", None, None),
        (FIRST, f"{RATIO} <= P(C)", None, None),
        ("P(A | B) <= P(C)", f"{RATIO} = P(C)", None, None),
    ],
)
def test_in_an_exercise_a_step_may_go_on_from_the_last(last, claim, cites, wanted):
    header = [line("assume", "a", last), line("assume", "b", "P(C) = 2 P(D)")]
    step = line("step", "t", claim, cites)
    state, _ = graded([*header, line("step", "s", last, "a"), step], "1 = 1", "definition")
    assert state.use_of(step) == wanted


@pytest.mark.parametrize(
    ("role", "cites", "goal"),
    [("step", "a", None), ("assume", None, "1 = 1"), ("step", "z", "1 = 1")],
)
def test_it_goes_on_only_from_a_proved_step_of_an_exercise(role, cites, goal):
    step = line("step", "t", f"{RATIO} = P(C)", rule="definition")
    lines = [line("assume", "a", FIRST), line(role, "s", FIRST, cites), step]
    assert graded(lines, goal, "definition")[0].use_of(step) is None


@pytest.mark.parametrize(
    ("goal", "claim", "reached"),
    [
        (AB, "B _||_ A", True),
        (AB, OTHER, False),
        (AB, "P(A) = 1", False),
        ("P(A) = 1", AB, False),
        (f"{AB} and {OTHER}", AB, False),
        (AB, f"{OTHER} and {AB}", True),
        ("P(A) P(B) = 1", "1 = P(B) P(A)", True),
        ("P(A) = P(B)", "P(A) = P(C)", False),
        ("P(A) = P(B)", "P(A) - P(B) = 0", False),
        ("P(A) <= P(B)", "P(B) >= P(A)", True),
        ("P(A) <= P(B)", "P(B) <= P(A)", False),
        ("P(A) < P(B)", "P(A) <= P(B)", False),
        ("P(A) = 1", "P(A) / 0 = 1", False),
    ],
)
def test_a_step_is_the_goal_but_for_the_form_of_its_sides(goal, claim, reached):
    state, statuses = graded([line("assume", "a", claim), line("step", "s", claim)], goal)
    assert (state.reached, statuses) == (reached, "proved valid" if reached else "proved invalid")


def test_the_goal_is_not_sought_in_an_invalid_proof_or_in_one_with_none():
    assert graded([line("step", "s")], OTHER)[0].reached
    state, _ = graded([GIVEN, line("step", "s")])
    assert state.reached and state.reaches_goal([])


def test_a_goal_that_is_too_dear_to_compare_is_unknown(monkeypatch):
    monkeypatch.setattr("indep.checker.goals._WORK", 15)
    lines = [line("assume", "a", "P(A) = 1"), line("step", "s", "P(A) = 1", "a")]
    assert graded(lines, "P(A) = 1")[1] == "proved unknown"


def test_the_ends_of_a_chain_use_its_proved_links_and_need_no_reason():
    links = [line("link", "c", cites="a"), line("link", "c", OTHER), line("link", "c", cites="a")]
    state = ProofState([GIVEN, *links, line("ends", "c", cites="a z", rule="bayes")], Setting())
    pending, held = iter([proved("a"), Evidence(), proved("a"), proved("c:1")]), []

    def examine(_):
        held.append(list(state.links))
        return next(pending)

    assert state.walk(examine)[-1][1] == "proved"
    assert held == [[], ["c:1"], ["c:1"], ["c:1", "c:1:1"]] and list(state.facts) == ["a", "c"]


def test_each_use_is_allowed():
    both, header = f"{AB}; {AB}", [GIVEN, line("assume", "b")]
    with rejected("uses what it may not"):
        walk([*header, line("step", "c", cites="a")], proved("a b", given=both))
    with rejected("uses what it may not"):  # its reason takes the latest fact that fits
        walk([*header, line("step", "c", rule="symmetry")], proved("a"))
    assert walk([*header, line("step", "c", cites="a b")], proved("a b", given=both))


def test_a_reason_that_could_not_be_tested_leaves_its_step_unknown():
    stopped = Evidence(open=True)
    assert walk([line("step", "b", rule="bayes")], stopped) == "unknown unknown"
    assert walk([line("step", "b", cites="z")], stopped) == "unjustified invalid"


def test_a_step_waits_on_an_undecided_one_that_it_could_have_used():
    first, nothing = line("step", "b"), Evidence()
    for second, examine, wanted in (
        (line("step", "c", rule="symmetry"), nothing, "unjustified unknown"),
        (line("step", "c", cites="z", rule="symmetry"), nothing, "unjustified invalid"),
        (line("step", "c"), Evidence(gap=refutation("")), "unjustified invalid"),
        (line("step", "c", cites="b"), Evidence(refutation=refutation("")), "refuted invalid"),
    ):
        assert walk([first, second], nothing, examine) == f"unknown {wanted}"


def test_a_chain_is_undecided_until_its_ends_are_proved():
    true, nothing, after = proved("", "1 = 1", ""), Evidence(), line("step", "d", rule="symmetry")
    links = [line("link", "c"), line("link", "c", "1 = 1")]
    assert walk([*links, after], nothing, true, nothing).endswith("unjustified unknown")
    lines = [*links, line("ends", "c", "1 = 1"), after]
    assert walk(lines, nothing, true, true, nothing).endswith("unjustified invalid")


def test_a_step_with_no_reason_may_use_every_fact():
    step = line("step", "s")
    assert graded([GIVEN, line("assume", "b", OTHER), step])[0].cited_facts(step) == ["a", "b", "s"]


def test_a_goal_may_have_a_do():
    goal, other = "P(B | do(A)) = P(B)", "P(B | A) = P(B)"
    state, _ = graded([], goal, model=PAIR, causal=True)
    assert [state.reaches_goal([ask(text).claim]) for text in (goal, other)] == [True, False]


def test_no_timeout_stops_an_axiom_from_being_read_off_its_facts():
    step, state = (
        line("step", "s", cites="a", rule="symmetry"),
        ProofState([], Setting(), None, Budget(0)),
    )
    state.facts["a"] = GIVEN.claim
    assert state.use_of(step) == ("symmetry", ("a",))
