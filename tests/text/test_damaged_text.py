"""Whatever is done to a claim, a graph, a proof or an exercise, only InputError comes out.

INDEP_FUZZ sets the number of damaged texts of each kind, for a longer run.
"""

import json
import os
import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from support import classroom

from indep import (
    BayesNet,
    GraphClass,
    InputError,
    LimitError,
    MarkovNet,
    check_proof,
    closure,
    construct,
    grade,
    implies,
    verify,
)

TRIES = int(os.environ.get("INDEP_FUZZ", "120"))
CASES = Path(__file__).parents[1] / "cases"
WORDS = r"""
    by BY have assume model positive gaussian qed not or and for let goal allow do( pa( nd( mb(
    binary states event function constant counterexample sum_ \sum_{i=1}^{2} \prod_{i=0}^{1} E[
    H( I( Var( Cov( _||_ P( -> <-> -- @-> [hidden] symmetry imap: identifiable: 1e9999999 => <=>
    ∝ ∝_ ≈ <= != ¬ ∪ ∩ ∖ ∅ ^c ^2 ^-1 ^0 ... 1..2 _{1:0} _{i+1} _{-1} x' X "X"' \frac \text{
    \mathord{ \texttt{"} \hat \underbrace{ \stackrel{a}{=} \\ \quad \not \mid \{ 0 1 0.5 % ² ٣ İ
    ſ
"""
SCRAPS = [*"\n\r\t\0\x1b \"“”\\#:：=,;|()[]{}/*-.'$&~é⊥\u0338\ufeff\u2028", *WORDS.split(), "\n= "]


def cases(name):
    return json.loads((CASES / f"{name}.json").read_text("utf-8"))


def damaged(text, rng):
    pieces = re.findall(r"\\?\w+|\s+|.", text, re.S)
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        start, source = (rng.randrange(len(pieces) + 1) for _ in "ab")
        scrap = rng.choice(("{}", " {} ")).format(rng.choice(SCRAPS))
        new = rng.choice(([], [scrap], [scrap], pieces[source : source + rng.choice((1, 1, 9))]))
        pieces[start : start + rng.choice((0, 1, 1, 1, 4))] = new
    return "".join(pieces)


def shown(answer):
    """With no time to search, the reading, the printing and the saving are what is tried."""
    assert answer.status in str(answer) and answer.to_latex() and answer._repr_html_()
    assert verify(json.loads(json.dumps(answer.to_dict()))).status == answer.status


def graded(exercise, submission):
    graded = grade(exercise + "\n", submission + "\n", timeout=0.02)
    assert str(graded) and json.dumps(graded.to_dict())


def drawn(text):
    for kind in (GraphClass, MarkovNet if "--" in text else BayesNet)[::-1]:
        assert kind(text).variables


NUMBERS = BayesNet("X -> Y").with_cpts({"X": [0.5, 0.5], "Y": {"X=0": [1, 0], "X=1": [0.2, 0.8]}})
PROOFS = [case["proof"] for case in cases("notation") + cases("fixed_states")]
PROOFS += [path.read_text("utf-8") for path in sorted((CASES / "proofs").glob("*.proof"))]
GRAPHS = ["X_i -> X_{i+1} for i = 1..3", "U [hidden, 2 states] -> {A, B}; B <-> C", "A -- B -- C"]
GRAPHS += [r'X_{1:2} \to "a b"; Lone # note', "A @-> B <-@ C; B -> D"]
VALUES = ["P(X=1 | Y) / sum_y p(y)^2", "H(Y | X) - 2 I(X; Y)", "Cov(X, Y) + E[Y^2 | do(X=1)]"]

# What reads the texts, and the texts that it may be given.
GRAMMARS = {
    "proofs": (
        lambda text: shown(check_proof(text + "\n", timeout=0)),
        [[proof] for proof in PROOFS],
    ),
    "formulas": (
        lambda *lines: shown(implies(lines[1:], lines[0], timeout=0)),
        [[case["claim"], *case["premises"]] for case in cases("lecture_formulas")],
    ),
    "gaussians": (
        lambda *lines: (
            closure(lines[1:], gaussian=True),
            str(construct(lines[1:], lines[0], timeout=0)),
        ),
        [[case["claim"], *case["premises"]] for case in cases("gaussian")[:20]],
    ),
    "interventions": (
        lambda graph, claim: shown(BayesNet(graph).check(claim, timeout=0)),
        [[case["graph"], case["claim"]] for case in cases("do_equations")],
    ),
    "queries": (
        lambda graph, query: shown(BayesNet(graph).identify(query, timeout=1)),
        [[case["graph"], case["query"]] for case in cases("identify")[:40]],
    ),
    "exercises": (graded, [[exercise, text] for exercise, _, text in classroom.CASES]),
    "graphs": (drawn, [[graph] for graph in GRAPHS]),
    "values": (lambda text: str(NUMBERS.prob(text, timeout=1)), [[value] for value in VALUES]),
}


@pytest.mark.parametrize("name", GRAMMARS)
def test_only_input_errors_come_out(name):
    (read, samples), rng, outcomes = GRAMMARS[name], Random(name), Counter()
    for _ in range(TRIES):
        texts = list(rng.choice(samples))
        place = rng.randrange(len(texts))
        texts[place] = damaged(texts[place], rng)
        try:
            read(*texts)
            outcomes["read"] += 1
        except (InputError, LimitError):
            outcomes["refused"] += 1
        except Exception as error:
            error.add_note(repr(texts))
            raise
    assert min(outcomes["refused"], outcomes["read"]) > TRIES / 50, outcomes
