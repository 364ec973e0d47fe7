"""What is one use of a reason, apart from whether it is true: formal.py, laws.py and reasons.py."""

import pytest
from kernel.building import ask

from indep.checker.do_calculus import _conditions, with_marks
from indep.checker.proof_state import Line, ProofState
from indep.checker.reasons import REASONS
from indep.checker.uninterpreted import MARK
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import Probability, events_in, intervenes
from indep.kernel.core.question import Question
from indep.text.proof_files.scripts import proof_text

CHAIN = "model X -> Z -> Y"

# A reason, header lines, a claim that is one use of it, and claims that are not.
STEPS = [
    ("algebra", "", "P(A, B) / P(B) = (1 / P(B)) P(B, A)", ["P(A | B) P(B) = P(A, B)"]),
    ("algebra", "", "P(A) = P(A)", ["sum_A P(A) = 1", "P(A) / (P(B) - P(B)) = 1", "A _||_ B"]),
    (
        "algebra",
        "",
        "P(A) + P(B) >= P(A)",
        ["P(A) >= P(A) + P(B) / 2", "P(A) + P(B) <= P(A)", "P(A) >= P(B)"],
    ),
    ("algebra", "", "P(A) + 1 > 0", ["P(A) > 0", "P(A) != 0", "P(A) < P(A)", "P(A) != 1"]),
    ("algebra", "positive", "P(A) > 0", ["P(A) > P(A)", "P(A) < 0"]),
    ("algebra", "", "P(A | B) ∝ P(A | B) P(B)", ["P(A | B) ∝ P(A | B) P(A)"]),
    ("algebra", "", "I(A; B) = I(B; A)", ["I(A; B) = H(A) - H(A | B)"]),
    ("algebra", "assume a: P(A) = 2 P(B)", "P(B) = P(A) / 2", ["P(B) = P(A)", "P(A) <= 2 P(B)"]),
    ("fact", "assume a: P(A) = P(B)", "P(A) P(C) = P(B) P(C)", ["P(C) = P(C)", "P(A) = P(C)"]),
    ("fact", "assume a: P(A=0) = 1/2", "2 P(A=0) = 1", ["2 P(A=1) = 1", "2 P(A) = 1"]),
    ("fact", "assume a: A _||_ B, C", "P(A | B, C) = P(A)", ["P(A | B) = P(A)", "A _||_ B"]),
    ("fact", "assume a: A _||_ B | C=1", "P(A | B, C=1) = P(A | C=1)", ["P(A | B, C) = P(A | C)"]),
    ("definition", "", "P(A | B, C) = P(A, B | C) / P(B | C)", ["P(A | B) = P(A, B) / P(A)"]),
    (
        "definition",
        "assume a: P(A, B) / P(B) = P(A)",
        "A _||_ B",
        ["P(A) P(B) = P(A, B)", "A _||_ C"],
    ),
    ("product_rule", "", "P(A, B, C) = P(A) P(B | A) P(C | A, B)", ["P(A, B) = P(A) P(B)"]),
    ("product_rule", "", "P(A, B) = P(B) P(A | B)", ["P(A) P(B | A) = P(B) P(A | B)"]),
    ("bayes", "", "P(A | B) = P(B | A) P(A) / P(B)", ["P(A | B) = P(A, B) / P(B)"]),
    ("marginalize", "", "P(A) = sum_B P(A, B)", ["P(A) = sum_B P(A | B) P(B)", "P(A) = P(A)"]),
    ("marginalize", "", "sum_A P(A | B) = 1", ["sum_B P(A | B) = 1", "sum_{A, B} P(A) P(B) = 1"]),
    ("marginalize", "binary A", "P(A=0) + P(A=1) = 1", ["P(B=0) + P(B=1) = 1"]),
    ("marginalize", "", "P(A, B) <= P(A)", ["P(A, B) >= P(A)", "P(A, B) <= P(A | B) P(B) P(C)"]),
    ("marginalize", "", "P(A | B) <= 1", ["P(A | B) >= 1", "P(A | B) < 1"]),
    ("factorization", CHAIN, "P(X, Y, Z) = P(X) P(Z | X) P(Y | Z)", ["P(X, Z) = P(X) P(Z | X)"]),
    ("d_separation", CHAIN, "P(Y | X, Z) = P(Y | Z)", ["P(Y | X) = P(Y)", "X _||_ Y"]),
    ("symmetry", "assume a: not (A _||_ B)", "not (B _||_ A)", ["not (A _||_ C)", "A _||_ B"]),
    (
        "rule_1",
        "model X -> Y; Z -> X",
        "P(Y | do(X), Z) = P(Y | do(X))",
        [
            "P(Y | do(X), Z) = P(Y | X)",
            "P(Y | Z) = P(Y)",
            "P(Y | do(X), Z) = P(Z | do(X))",
            "P(Y | do(X, Z)) = P(Y | do(X))",
            "P(Y | do(X), Z) = P(Y)",
        ],
    ),
    (
        "rule_2",
        CHAIN,
        "P(Y | do(X)) = P(Y | X)",
        [
            "P(X | do(Y)) = P(X | Y)",
            "P(X | do(Y)) = P(X)",
            "P(Y=0 | do(X)) = P(Y=1 | X)",
            "P(Y | do(X=0)) = P(Y | X=1)",
            "P(Y | do(X), Z) = P(Y | X)",
        ],
    ),
    (
        "rule_3",
        CHAIN,
        "P(X | do(Y)) = P(X)",
        [
            "P(Y | do(X)) = P(Y)",
            "P(Y | do(X)) = P(Y | X)",
            "P(X | do(Y), Z) = P(X)",
            "P(X | do(Y=0)) = P(X | do(Y=1))",
        ],
    ),
    (
        "algebra",
        "",
        "P(A | B) = P(A | B)",
        ["P(A | B) = P(A | C)", "P(A) = P(A) and P(A) = 1", "P(A) = P(A) and A _||_ B"],
    ),
    ("algebra", "", "P(A) + 1 != 0", ["P(A) ∝_{A} P(A) (P(B) + P(A))"]),
    (
        "algebra",
        "assume a: P(A) <= P(B) and P(C) = 1",
        "P(A) - P(B) <= 0",
        ["P(A) <= P(B) + 1", "P(A) <= P(A)", "P(A) / 0 <= 1"],
    ),
    ("algebra", "assume a: P(A) = P(B)", "2 P(B) = 2 P(A)", ["P(A) = P(A)"]),
    ("fact", "assume a: P(A) + P(B) = 1 and P(C) = 1", "P(A) = 1 - P(B)", ["P(A) = 1"]),
    ("fact", "assume a: P(A | B) <= P(A)", "P(A) - P(A | B) >= 0", ["A _||_ B"]),
    ("definition", "assume a: A _||_ B", "P(A | B) = P(A)", ["A _||_ C"]),
    ("definition", "", "P(A | B) = P(A, B) / P(B)", ["P(A | B) P(A, B) = P(A, B) P(A | B)"]),
    (
        "marginalize",
        "",
        "sum_A P(A) = 1",
        ["sum_A P(A) = sum_A P(A)", "1 - P(A) + P(A) = 1", "P(A) = 1 - P(A) + 0"],
    ),
    ("d_separation", CHAIN, "X _||_ Y | Z", []),
    ("d_separation", CHAIN, "P(X, Y | Z) = P(X | Z) P(Y | Z)", []),
    (
        "symmetry",
        "assume a: A _||_ B and P(A) = 1 and C _||_ D",
        "B _||_ A and D _||_ C",
        ["B _||_ A and A _||_ C", "P(A) = 1"],
    ),
    ("contraction", "assume a: A _||_ B and A _||_ D\nassume b: A _||_ C | B", "A _||_ B, C", []),
    (
        "weak_transitivity",
        "gaussian\nassume a: A _||_ B and A _||_ D\nassume b: A _||_ B | C",
        "A _||_ C or B _||_ C",
        ["A _||_ D or B _||_ D"],
    ),
    ("contraction", "assume a: A _||_ B and A _||_ C | B", "A _||_ B, C", ["A _||_ C"]),
]


def script_of(header, claim):
    return proof_text(f"{header}\nhave s: {claim}", load=None).readings()[0].content


def fits(reason, header, claim, budget=None):
    script = script_of(header, claim)
    *facts, step = (with_marks(entry.claim) for entry in script.entries)
    return REASONS[reason].fits(Question(step, tuple(facts), script.setting), budget or Budget())


@pytest.mark.parametrize(("reason", "header", "one_use", "others"), STEPS)
def test_one_use_and_its_near_misses(reason, header, one_use, others):
    assert fits(reason, header, one_use)
    assert [claim for claim in others if fits(reason, header, claim)] == []


@pytest.mark.parametrize(("reason", "header", "one_use", "_"), STEPS)
def test_the_work_is_paid_for(reason, header, one_use, _):
    with pytest.raises(LimitError):
        fits(reason, header, one_use, Budget().renewed(1))


def test_a_ledger_refuses_an_unknown_reason():
    script = script_of("", "P(A) = P(A)")
    with pytest.raises(CertificateError, match="a reason is unknown"):
        ProofState([Line("step", 1, "s", script.entries[0].claim, "magic")], script.setting)


@pytest.mark.parametrize(
    ("rule", "model", "claim", "one_use"),
    [
        (1, "Z -> X -> Y; X <-> Y", "P(Y | do(X), Z) = P(Y | do(X))", True),
        (1, "Z -> W -> Y; X", "P(Y | do(X), Z, W) = P(Y | do(X), W)", True),
        (1, "Z -> W -> Y; X", "P(Y | do(X), Z) = P(Y | do(X))", False),
        (1, "X -> Y; X -> Z", "P(Y | do(X), Z) = P(Y | do(X))", True),
        (1, "X; Y; Z; W", "P(Y | do(X), Z) = P(Y | do(X), W)", False),
        (1, "X; Y; Z", "P(Y | do(X), Y=0, Z) = P(Y | do(X), Y=0)", False),
        (1, "X; Y; Z", "P(Y | do(X), Z) = P(Y)", False),
        (3, "X -> Z -> W; X -> Y", "P(Y | do(X, Z), W) = P(Y | do(X), W)", True),
        (2, "W -> Z -> Y; W -> Y", "P(Y | do(Z), W) = P(Y | Z, W)", True),
        (2, "X -> Z -> Y; X -> Y", "P(Y | do(X, Z)) = P(Y | do(X), Z)", True),
        (2, "X <-> Z; Z -> Y; X <-> Y", "P(Y | do(X, Z)) = P(Y | do(X), Z)", True),
        (2, "X <-> Z; Z -> Y; X <-> Y", "P(Y | do(Z), X) = P(Y | X, Z)", False),
        (2, "X; Y; Z", "P(Y | do(X)) = P(Y | do(Z), X)", False),
        (3, "Z -> X -> Y", "P(Y | do(X, Z)) = P(Y | do(X))", True),
        (3, "Z -> W -> Y", "P(Y | do(Z), W) = P(Y | W)", True),
        (3, "Z <-> Y; W", "P(Y | do(Z), W) = P(Y | W)", True),
        (3, "Z <-> Y; Z -> W", "P(Y | do(Z), W) = P(Y | W)", False),
        (3, "Z <-> Y; Z -> X -> W", "P(Y | do(X, Z), W) = P(Y | do(X), W)", True),
        (3, "Z -> X; Y -> X; Z -> W", "P(Y | do(X, Z), W) = P(Y | do(X), W)", True),
    ],
)
def test_the_graph_of_each_of_pearls_rules(rule, model, claim, one_use):
    assert fits(f"rule_{rule}", f"model {model}", claim) == one_use


def test_pearls_rules_are_for_a_causal_question():
    assert not fits("rule_1", CHAIN, "P(Y | X, Z) = P(Y | Z)")


def test_marks_reach_into_connectives():
    marked = with_marks(ask("not P(Y | do(X)) = 1 or (X _||_ Y and 1 < P(X | do(Y)))").claim)
    assert not intervenes(marked) and {(MARK, "X"), (MARK, "Y")} < set(events_in(marked))


@pytest.mark.parametrize(
    ("reason", "fact", "claim", "one_use"),
    [
        ("definition", "A _||_ B", "B _||_ A", True),
        ("algebra", "P(A) = P(A)", "P(A) = P(A)", True),
        ("algebra", "P(A) = P(A)", "P(B) = P(B)", False),
        ("decomposition", "not A _||_ B", "not A _||_ B", False),
        ("composition", "A _||_ B", "A _||_ B", False),
        ("d_separation", "", "A _||_ B", False),
    ],
)
def test_steps_that_need_no_work(reason, fact, claim, one_use):
    assert REASONS[reason].fits(ask(claim, fact), Budget()) == one_use


def test_what_each_reason_cites():
    def named(test):
        return {name for name, reason in REASONS.items() if test(reason)}

    laws = {"product_rule", "bayes", "marginalize"}
    of_model = {"factorization", "d_separation", "rule_1", "rule_2", "rule_3"}
    gaussian = {"composition", "weak_transitivity"}
    assert (
        named(lambda reason: reason.of_model) == of_model
        and named(lambda reason: reason.gaussian) == gaussian
    )
    for counts, names in (
        ((0,), laws | of_model),
        ((0, 1), {"algebra", "definition"}),
        ((1,), {"fact", "symmetry", "decomposition", "weak_union"}),
        ((2, 1), {"contraction", "intersection"} | gaussian),
    ):
        assert {name for name, reason in REASONS.items() if reason.facts == counts} == names


def test_a_state_is_not_taken_for_a_mark():
    seen = {("X", None), ("Z", "X")}
    assert _conditions(Probability((("Y", None),), tuple(seen))) == (set(), seen)
