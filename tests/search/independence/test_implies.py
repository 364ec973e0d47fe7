"""The public calls: logic, contexts, size, limits and bad input."""

import io
import sys
from itertools import combinations
from threading import Event

import pytest
from search.independence.asking import prove, question
from search.independence.auditing import audited, cases
from support.processes import under_another_hash_seed

from indep import Distribution, InputError, construct, implies
from indep.api import progress
from indep.kernel.core.budget import Budget
from indep.search.core.scheduler import Cost
from indep.search.registry import decide

CYCLE = ["A _||_ B | C", "A _||_ C | D", "A _||_ D | B"]


def names(numbers):
    return ", ".join(f"X{n}" for n in numbers)


@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize(
    ("premises", "claim", "status"),
    [
        ("", "A _||_ B", "refuted"),
        ("", "A _||_ {} | B", "proved"),
        ("", "not A _||_ B", "refuted"),
        ("", "A _||_ B or not A _||_ B", "proved"),
        ("A _||_ B, C", "B _||_ C or A _||_ C", "proved"),
        ("not A _||_ B", "not A _||_ B, C", "proved"),
        ("not A _||_ B, C", "not A _||_ B", "refuted"),
        ("A _||_ B; not A _||_ B | C", "not A _||_ C | B", "proved"),
        ("A _||_ B; not A _||_ C; not B _||_ C", "not A _||_ B | C", "refuted"),
        ("A _||_ B, C or A _||_ B, D", "A _||_ B", "proved"),
        ("A _||_ B, C or A _||_ D", "A _||_ B", "refuted"),
        ("A _||_ B or A _||_ C; not A _||_ B", "A _||_ C", "proved"),
        ("X _||_ Y | Z", "X _||_ Y | Z=1", "proved"),
        ("X _||_ Y, Z", "X _||_ Y | Z=1", "proved"),
        ("X _||_ Y; X _||_ Z | Y", "X _||_ Y | Z=1", "proved"),
        ("X _||_ Y | Z=1; X _||_ W | Y, Z", "X _||_ W | Z=1", "proved"),
        ("X _||_ Y, W | Z=1", "X _||_ Y | Z=1, W=a", "proved"),
        ("A _||_ B | C, Z=1; A _||_ C | D, Z; A _||_ D | B, Z=1", "A _||_ C | B, Z=1", "proved"),
        ("not X _||_ Y | Z=1", "not X _||_ Y | Z", "proved"),
        ("X _||_ Y | Z=1", "X _||_ Y | Z=0", "refuted"),
        ("X _||_ Y | Z=1", "X _||_ Y", "refuted"),
        ("X _||_ Y", "X _||_ Y | Z=yes", "refuted"),
        ("X _||_ Y | Z=0; X _||_ Y | Z=1", "X _||_ Y | Z", "refuted"),
        ("X _||_ Y | Z=1; X _||_ W | Y", "X _||_ W | Z=1", "refuted"),
    ],
)
def test_logic_and_contexts(premises, claim, status, positive):
    stated = filter(None, premises.split(";"))
    assert audited(implies(stated, claim, positive=positive)) == status


@pytest.mark.parametrize("claim", ["A _||_ D", "A _||_ B | C", "not A _||_ B", "not A _||_ C | B"])
def test_contradictory_premises_are_reported_whatever_the_claim(claim):
    verdict = implies([*CYCLE, "not A _||_ C | B"], claim)
    assert audited(verdict) == "proved"
    assert "contradict each other" in verdict.notes[0]


def test_a_proof_by_contradiction_is_not_blamed_on_the_premises():
    assert implies(["not A _||_ B", "A _||_ C"], "not A _||_ B | C").notes == ()


def test_a_new_variable_in_the_claim_gets_a_remark():
    verdict = implies("Rain _||_ Sprinkler", "Rain _||_ Sprinkeler")
    assert audited(verdict) == "refuted"
    assert verdict.notes == ("No premise names Sprinkeler. Is Sprinkeler meant to be Sprinkler?",)
    assert isinstance(verdict.counterexample, Distribution)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: implies(["A _||_ B", "A _||_ | C"], "A _||_ B"), r"(?s)premise 2: column 8.*\^"),
        (lambda: implies([], "A _||_ A"), "the claim: A stands on both sides"),
        (lambda: implies(None, "A _||_ B"), "the premise: a claim is text"),
        (lambda: implies([], "imap: A -> B"), "needs a model"),
        (lambda: implies([], "A _||_ B", positive="no"), "neither True nor False"),
        (lambda: implies([], "A _||_ B", timeout=-1), "timeout"),
        (lambda: construct(["A _||_ B"], []), "nothing is to fail"),
        (lambda: construct([], ["A _||_"]), "failing statement 1"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_a_chain_and_a_cycle_of_a_hundred_variables():
    chain = [f"X{n + 1} _||_ {names(range(n))} | X{n}" for n in range(1, 99)]
    verdict = implies(chain, "X0 _||_ X99 | X50")
    assert (audited(verdict), verdict.certificate["kind"]) == ("proved", "axioms")
    assert len(str(verdict).splitlines()) < 60
    assert audited(implies(chain, "X0 _||_ X50 | X99")) == "refuted"
    cycle = [f"A _||_ X{n} | X{(n + 1) % 99}" for n in range(99)]
    assert implies(cycle, "A _||_ X1 | X0").certificate["kind"] == "inequality"
    assert audited(implies(cycle[1:], "A _||_ X1 | X0")) == "refuted"


def test_a_dependence_on_many_variables_needs_no_table_at_all():
    assert audited(implies([f"X{n} _||_ Y{n}" for n in range(30)], "not X0 _||_ Y1")) == "refuted"


def test_a_product_too_large_is_not_built():
    held = [f"X0 _||_ X{n}" for n in range(1, 21)] + [f"X0 _||_ Y{n}" for n in range(1, 21)]
    built = construct(held, [f"X0 _||_ X{n}, Y{n}" for n in range(1, 21)], positive=True)
    assert built.status == "unknown"
    assert "outcomes in one counterexample" in built.verdict.notes[-1]


def test_pairwise_gives_global_on_a_long_ring_only_without_zeros():
    ring = range(24)
    pairs = [(a, b) for a, b in combinations(ring, 2) if b - a not in (1, 23)]
    premises = [f"X{a} _||_ X{b} | {names(n for n in ring if n not in (a, b))}" for a, b in pairs]
    assert audited(implies(premises, "X6 _||_ X18 | X0, X12", positive=True)) == "proved"
    assert audited(implies(premises, "X6 _||_ X18 | X0, X12")) == "refuted"


def test_an_unknown_says_what_was_tried_and_what_stopped_it():
    stopped = implies(CYCLE, "A _||_ C | B", timeout=0)
    assert stopped.notes[-1] == "The axioms stopped at the timeout of 0 s."
    premises = [f"X0 _||_ {names(n for n in range(1, 30) if n != b)}" for b in range(1, 30)]
    verdict = implies(premises, f"X0 _||_ {names(range(1, 30))}", positive=True)
    assert verdict.status == "unknown"  # its counterexamples have 2^30 outcomes
    assert "information inequalities" in verdict.notes[0]


def test_ctrl_c_is_not_swallowed():
    def interrupt(name):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        decide(question(CYCLE, "A _||_ C | B"), Budget(), progress=interrupt)


def test_progress_shows_on_a_terminal_only(monkeypatch):
    shown = Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            if "trying linear codes" in text:
                shown.set()
            return len(text)

    monkeypatch.setattr(sys, "stderr", io.StringIO())
    with progress.terminal_progress(True) as report:
        assert report is None
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with progress.terminal_progress(True) as report:
        report("linear codes")
        assert shown.wait(60)


def test_answers_do_not_depend_on_the_hash_seed_or_on_earlier_questions():
    asked = [(case["premises"], case["claim"]) for case in cases("implications")["random"][::6]]
    code = f"import indep\nfor p, c in {asked[::-1]}: print(indep.implies(set(p), c).to_dict())"
    backwards = under_another_hash_seed(code).splitlines()
    assert backwards[::-1] == [str(implies(set(p), claim).to_dict()) for p, claim in asked]


def test_easy_questions_import_nothing_heavy():
    code = (
        "import sys, indep\n"
        "assert indep.implies(['A _||_ C | B', 'A, B _||_ D | C'], 'A _||_ D | B')\n"
        "assert not indep.implies(['A _||_ B'], 'A _||_ B | C')\n"
        "print([m for m in ('highspy', 'numpy', 'sympy', 'flint', 'rich') if m in sys.modules])"
    )
    assert under_another_hash_seed(code).strip() == "[]"


def test_quick_proofs_use_the_axioms_only_and_count_every_premise():
    assert prove(question(CYCLE, "A _||_ C | B"), Cost.QUICK) is None
    assert prove(question(CYCLE, "A _||_ C | B"))["kind"] == "inequality"
    asked = question(["P(A) = P(B)", "A _||_ B | C=1", "A _||_ B, C"], "A _||_ B")
    assert prove(asked, Cost.INSTANT)["steps"][0]["from"] == [2]


@pytest.mark.parametrize(
    ("premise", "claim"), [("not X _||_ Y", "H(X) > 0"), ("H(X) >= 1", "H(X) >= 1/2")]
)
def test_a_bound_that_follows_from_one_premise_uses_it_whole(premise, claim):
    assert implies([premise], claim).to_dict()["certificate"]["given"] == [["1", 0]]
