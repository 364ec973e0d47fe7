"""Faults found under stress, each by its whole kind."""

import json
import os
import resource
import signal
import subprocess
import sys
from itertools import count, product
from pathlib import Path
from tempfile import TemporaryDirectory

import highspy
import pytest
import sympy
from support import corpus
from support.command import run
from sympy import Rational

from indep import (
    BayesNet,
    CertificateError,
    Distribution,
    InputError,
    LimitError,
    check_proof,
    implies,
    verify,
)
from indep.kernel.core import budget, check
from indep.kernel.core.errors import FaultError
from indep.kernel.factor import factor
from indep.search.factor import splitting

COMMAND = [sys.executable, "-m", "indep"]
p, q = sympy.symbols("p q")


def test_factorizing_heeds_the_states_of_a_hidden_variable():
    copies = Distribution(["A", "B"], {(state, state): 1 for state in range(3)})
    fork = BayesNet("A <- U [hidden] -> B", states={"U": 2, "A": 3, "B": 3})
    rows = {f"U={i}": [int(i == j) for j in range(3)] for i in range(3)}
    larger = BayesNet("A <- U [hidden] -> B", states=dict.fromkeys("UAB", 3))
    # Both have a table of rank 3, and two hidden states allow at most rank 2.
    for model in (copies, larger.with_cpts({"U": ["1/3"] * 3, "A": rows, "B": rows})):
        assert model.factorizes(fork).status != "proved"


def test_a_saved_counterexample_cannot_untie_a_symbol_from_its_exponential():
    states = {"A": ["0", "1"], "B": ["0", "1"]}

    def factors(*values):
        rows = zip(product("01", repeat=2), values, strict=True)
        return [{"scope": ["A", "B"], "rows": [[list(cell), value] for cell, value in rows]}]

    # J can only be 0, so the table is uniform.
    symbols = {"J": ["nonnegative", "nonpositive"], "exp(J)": ["exp", "positive"]}
    entries = factors(["symbol", "exp(J)"], "1", "1", ["+", "1", ["symbol", "J"]])
    model = {"kind": "table", "states": states, "hidden": [], "factors": entries}
    example = {"states": states, "factors": factors("2", "1", "1", "1")}
    saved = {"format": 1, "status": "refuted", "claim": "A _||_ B", "premises": [], "notes": []}
    saved |= {"positive": False, "certificate": {"kind": "counterexample"}}
    saved["model"] = model | {"symbols": symbols}
    saved["counterexample"] = example | {"parameters": {"J": "0", "exp(J)": "2"}}
    with pytest.raises((CertificateError, InputError)):
        verify(saved)


def test_a_table_is_not_equivalent_to_a_graph():
    uniform = Distribution(["A", "B"], dict.fromkeys(product((0, 1), repeat=2), 1))
    forged = {"claim": "equivalent: A -- B", "certificate": {"kind": "equivalent"}}
    with pytest.raises((CertificateError, InputError)):
        verify(uniform.check("A _||_ B").to_dict() | forged)


def test_saving_leaves_a_read_only_file_alone():
    code = """
import os, sys
from indep import BayesNet, InputError, load, save
old, new, path = BayesNet("A -> B"), BayesNet("A -> C"), sys.argv[1] + "/a.json"
save(old, path)
load(path)  # another user may not be allowed to import what this needs
os.chmod(path, 0o444)
if os.getuid() == 0:  # root may write to any file
    os.setuid(65534)
try:
    save(new, path)
except InputError:
    print(load(path) == old)
"""
    with TemporaryDirectory() as folder:  # only its owner can reach pytest's
        os.chmod(folder, 0o777)
        assert subprocess.check_output([sys.executable, "-c", code, folder]) == b"True\n"


@pytest.mark.parametrize("bug", [TypeError, KeyError, ValueError, ZeroDivisionError])
def test_a_bug_in_a_search_or_in_the_kernel_is_not_swallowed(monkeypatch, bug):
    def crash(*_):
        raise bug("a bug")

    net = BayesNet("A -> B -> C")
    saved = net.check("A _||_ C | B").to_dict()
    for owner, name in ((splitting, "factor_proof"), (factor.Factorization, "apply")):
        with monkeypatch.context() as patched:
            patched.setattr(owner, name, crash)
            with pytest.raises(bug, match="a bug"):
                net.check("A _||_ C | B")
            with pytest.raises(bug, match="a bug"):
                check_proof("model A -> B -> C\nhave a: A _||_ C | B")
    monkeypatch.setattr(factor.Factorization, "apply", crash)
    with pytest.raises(bug, match="a bug"):
        verify(saved)


@pytest.mark.parametrize("wrong", [{"kind": "factor", "left": []}, {"kind": "factor", "left": 3}])
def test_a_proof_that_the_kernel_rejects_is_a_fault_of_ours(monkeypatch, wrong):
    monkeypatch.setattr(splitting, "factor_proof", lambda *_: wrong)
    with pytest.raises(FaultError):
        BayesNet("A -> B -> C").check("A _||_ C | B")
    assert run("check", "A -> B -> C", "A _||_ C | B").exit_code == 4


def test_verify_needs_none_of_the_dependencies():
    saved = corpus.saved(corpus.verdicts())
    code = """
import json, sys
sys.path[:] = [path for path in sys.path if "site-packages" not in path] + [sys.argv[1]]
for name in ("flint", "lark", "sympy", "networkx", "highspy", "rich", "typer", "bs4", "numpy"):
    sys.modules[name] = None
import indep
verdicts = [indep.verify(data) for data in json.load(sys.stdin)]
print(json.dumps([[v.status, v.rules, len(str(v)) > 0] for v in verdicts]))
"""
    root = str(Path(check.__file__).parents[2])
    given = json.dumps(list(saved.values()))
    done = subprocess.run(
        [sys.executable, "-c", code, root], input=given, text=True, capture_output=True
    )
    assert not done.stderr
    expected = [[v.status, list(v.rules), True] for v in corpus.verdicts().values()]
    assert json.loads(done.stdout) == expected


def _closing(*streams):
    return lambda: list(map(os.close, streams))


def _no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)


@pytest.fixture
def buffered(monkeypatch):
    """As for most users, what could not be written is still waiting when Python exits."""
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


TRUE_CLAIM, BAD_CLAIM = ["check", "A; B", "A _||_ B"], ["check", "A", "B _||_"]
COMMANDS = [TRUE_CLAIM, BAD_CLAIM, ["--help"], ["nonsense"], ["verify", "-"]]
# The slow imports are done once. Each fork then runs the command, up to Python's own exit.
RUN_EACH = """
import json, os, sys
import indep.cli.commands

for words in json.loads(sys.argv[1]):
    if os.fork() == 0:
        sys.argv[1:] = words
        indep.cli.main()
    code = os.waitstatus_to_exitcode(os.wait()[1])
    os.write(int(sys.argv[2]), b"%d " % code)
"""


@pytest.mark.parametrize("harm", [_closing(0, 1, 2), _no_room], ids=["closed", "no room"])
def test_only_a_refutation_exits_with_one(buffered, tmp_path, harm):
    reading, writing = os.pipe()
    command = [sys.executable, "-c", RUN_EACH, json.dumps(COMMANDS), str(writing)]
    with (tmp_path / "log").open("w") as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        subprocess.run(command, preexec_fn=harm, pass_fds=[writing], check=True, **streams)
    os.close(writing)
    with open(reading) as pipe:
        codes = pipe.read().split()
    assert len(codes) == len(COMMANDS) and set(codes) <= {"0", "2"}, codes
    assert "Traceback" not in (tmp_path / "log").read_text()


@pytest.mark.parametrize(("stream", "words"), [(1, TRUE_CLAIM), (2, BAD_CLAIM)])
def test_one_closed_stream_is_no_refutation(buffered, stream, words):
    done = subprocess.run([*COMMAND, *words], preexec_fn=_closing(stream), capture_output=True)
    assert done.returncode in (0, 2) and b"Traceback" not in done.stdout + done.stderr


@pytest.mark.parametrize("words", [["--help"], TRUE_CLAIM])
def test_a_closed_pipe_has_its_own_code(buffered, words):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *words], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_during_the_imports_prints_no_traceback():
    code = """
import sys
class Interrupt:
    def find_spec(self, name, *_):
        if name == "typer":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupt())
from indep.cli import main
main()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.fixture
def ticks(monkeypatch):
    """A clock that gains a second each time it is read."""
    clock = count()
    monkeypatch.setattr(budget, "monotonic", lambda: next(clock))
    return clock


def test_no_step_is_searched_after_the_timeout(ticks):
    steps = 300
    text = "model " + "; ".join(f"X{i} -> X{i + 1}" for i in range(steps + 2)) + "\n"
    text += "".join(f"have b{i}: X{i} _||_ X{i + 2} | X{i + 1} by model\n" for i in range(steps))
    report = check_proof(text, timeout=50)
    assert (report.status, report.steps[0].status) == ("unknown", "proved")
    assert "timeout" in report.steps[-1].reason and next(ticks) < 100 + steps


def test_many_alternatives_stop_at_the_timeout(ticks):
    claim = " or ".join(f"A{i} _||_ B{i}" for i in range(400))
    net = BayesNet("; ".join(f"A{i} -> B{i}" for i in range(400)))
    for verdict in (implies([], claim, timeout=50), net.check(claim, timeout=50)):
        assert verdict.status == "unknown" and "timeout" in verdict.notes[-1]
    assert next(ticks) < 300


def test_large_powers_are_not_factored_or_expanded():
    table = Distribution(["A"], {0: p**1000, 1: q**600 + 1})
    assert table.prob("P(A=0)") == p**1000 / (p**1000 + q**600 + 1)
    long = (1 - p - q) ** 5000
    assert BayesNet("A").with_cpts({"A": [long, 1 - long]}).check("1 = 1")
    with pytest.raises(InputError, match="row sums to"):
        BayesNet("A").with_cpts({"A": [long, p]})
    with pytest.raises(LimitError):
        Distribution(["A"], {0: long, 1: 1}).prob("P(A=0)", timeout=0.01)


def test_input_past_a_limit_is_refused_before_it_is_read_whole():
    with pytest.raises(InputError, match="limit"):
        BayesNet("A", states={"A": count()})


@pytest.mark.parametrize(("size", "rows"), [(316, 316**2), (317, 4), (1500, 4)])
def test_a_long_table_leaves_out_only_impossible_parents(size, rows):
    verdict = BayesNet("A -> C <- B", states=size).check("A _||_ B | C")
    saved = verdict.to_dict()
    tables = {table["scope"][-1]: table["rows"] for table in saved["counterexample"]["factors"]}
    assert len(tables["C"]) == rows and len(saved["counterexample"]["states"]["C"]) == size
    if rows == 4:
        assert verify(saved).counterexample.prob("P(A=1 | B=1, C=0)") == 1
        tables["A"][1][0] = ["2"]  # now a row of possible parents is missing
        with pytest.raises(Exception, match="does not sum to 1"):
            verify(saved)


@pytest.mark.parametrize("text", ["1 000", "1\u00a0000", "1\u202f000", "2 3", "1 .5", "1/2 3"])
def test_numbers_side_by_side_are_refused(text):
    with pytest.raises(InputError):
        implies([], f"{text} P(A) = P(A)")


@pytest.mark.parametrize(
    "claim",
    [
        "P(Y | X) = P(Y)",
        "P(X | Y) = P(X)",
        "P(X, Y) / P(X) = P(Y)",
        "P(Y | X) P(X) = P(Y) P(X)",
        "sum_X P(Y=0 | X) = 1",
        "P(Y=0 | X=0) P(Y=1) = 0.25",
    ],
)
def test_conditions_vanish_wherever_an_equation_holds(claim):
    def net(p, q):
        rows = {"X=0": [q, 1 - q], "X=1": ["1/2", "1/2"]}
        return BayesNet("X -> Y").with_cpts({"X": [p, 1 - p], "Y": rows})

    conditions, holding = net(p, q).check(claim).conditions, 0
    for a, b in product([Rational(n, 4) for n in range(5)], repeat=2):
        try:
            holds = net(a, b).check(claim).status == "proved"
        except InputError as error:  # they vanish too where the equation has no value
            assert "nowhere defined" in str(error)
            holds = True
        holding += holds
        assert all(condition.subs({p: a, q: b}) == 0 for condition in conditions) == holds
    assert 0 < holding < 25


def test_conditions_vanish_where_a_symbol_makes_a_condition_impossible():
    def net(p):
        rows = {"X=0": ["1/4", "3/4"], "X=1": ["1/2", "1/2"]}
        return BayesNet("X -> Y").with_cpts({"X": [p, 1 - p], "Y": rows})

    claim = "P(Y | X) = P(Y)"
    assert net(0).check(claim).status == "proved"
    assert {condition.subs(p, 0) for condition in net(p).check(claim).conditions} == {0}


def test_a_linear_programme_leaves_highs_free_for_the_caller():
    cycle = ["A _||_ B | C", "A _||_ C | D", "A _||_ D | E", "A _||_ E | B"]
    assert implies(cycle, "I(A; C | B) + H(A | E) <= H(A)").status == "proved"
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 3)
    solver.addVar(0, 1)
    try:
        assert solver.run() == highspy.HighsStatus.kOk
    finally:
        solver.resetGlobalScheduler(True)
