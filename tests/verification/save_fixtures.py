"""Add to fixtures/format2.jsonl each answer that it lacks. What is there is never written again.

cd tests && python -m verification.save_fixtures
"""

import json
from pathlib import Path

import sympy
from support import corpus

from indep import BayesNet, Distribution, GraphClass, check_proof, convert, grade, implies

FILE = Path(__file__).parents[1] / "fixtures" / "format2.jsonl"
EXAMPLES = Path(__file__).parents[2] / "examples"


def saved():
    lines = FILE.read_text("utf-8").splitlines() if FILE.exists() else ()
    return dict(map(json.loads, lines))


def chain(length):
    return BayesNet(f"X_i -> X_{{i+1}} for i = 1..{length - 1}")


def _causal():
    adjusted, front = BayesNet("Z -> X -> Y; Z -> Y"), BayesNet("X -> M -> Y; X <-> Y")
    return {
        "back_door": adjusted.identify("P(Y | do(X))"),
        "front_door": front.identify("P(Y | do(X))"),
        "hedge": BayesNet("X -> Y; X <-> Y").identify("P(Y | do(X))"),
        "adjustment": adjusted.check("P(Y | do(X)) = sum_Z P(Y | X, Z) P(Z)"),
        "no_adjustment": adjusted.check("P(Y | do(X)) = P(Y | X)"),
        "do_report": check_proof(EXAMPLES / "proofs" / "front_door.proof"),
        "beside_a_do": BayesNet("X -> M -> Y").check("P(M | do(X)) = P(M | X) and X _||_ Y | M"),
    }


def _gaussian():
    def ask(premises, claim):
        return implies(premises.split(";"), claim, gaussian=True)

    matrix = convert(sympy.Matrix([[4, 2, 1], [2, 4, 2], [1, 2, 4]]), variables=list("XYZ"))
    return {
        "weak_transitivity": ask("A _||_ B; A _||_ B | C", "A _||_ C or B _||_ C"),
        "orientation": ask(
            "D _||_ E | A; A _||_ B; B _||_ E; A _||_ E | B, C, D; A _||_ E | C; C _||_ D | B",
            "D _||_ E",
        ),
        "covariance": ask("A _||_ B", "A _||_ B | C"),
        "one_matrix": matrix.check("X _||_ Z | Y"),
        "precision": BayesNet("X_i -> X_{i+1} for i = 1..41").check("X_1 _||_ X_42", gaussian=True),
        "gaussian_report": check_proof(
            "gaussian\nassume a: A _||_ B\nassume b: A _||_ C\nhave c: A _||_ B, C by composition"
        ),
    }


def _every_size():
    markov = "X_i _||_ X_{1:i-2} | X_{i-1} for i = 3..N"
    return {
        "chain_rule": implies([markov], "P(X_{1:N}) = P(X_1) prod_{i=2}^N P(X_i | X_{i-1})"),
        "entropies_of_any_number": implies([], "H(X_{1:N}) <= sum_{i=1}^N H(X_i)"),
        "template": implies(["model X_t -- X_{t+1}"], "X_{t+1} _||_ X_{1:t-1} | X_t"),
        "at_one_size": implies(["dag X_{1:N}"], "P(X_{1:N}) = prod_i P(X_i | pa(X_i))"),
        "termwise": implies(
            [markov], "prod_{i=2}^N P(X_i | X_{1:i-1}) = prod_{i=2}^N P(X_i | X_{i-1})"
        ),
        "induction": implies(["H(X_i) <= H(X_{i+1}) for i = 1..N-1"], "H(X_1) <= H(X_N)"),
        "blanket": implies(
            ["dag X_{1:N}", "P(X_{1:N}) = prod_i P(X_i | pa(X_i))"], "X_i _||_ X_{-i} | mb(X_i)"
        ),
        "any_dag_report": check_proof(
            EXAMPLES / "proofs" / "every_size" / "imap_to_factorization.proof"
        ),
    }


def _densities():
    sample = "model T -> X_i for i = 1..N"
    return {
        "integral": implies([], r"p(x) = \int p(x|z) p(z) dz"),
        "on_boxes": implies(["continuous X"], "p(x) <= 1"),
        "dominated": implies(["continuous X"], "p(x, y) <= p(x)"),
        "discrete_part": implies(["continuous X"], "P(A) + P(B) <= 2"),
        "entropy_in_nats": implies([], r"H(X) = -\sum_x p(x) \ln p(x)"),
        "entropy_at_a_state": implies(["X _||_ Y"], "H(X | y) = H(X)"),
        "divergence": implies([], r"D(p(x|y) \| p(x)) >= 0"),
        "log_premise": implies(["log P(A, B) = log P(A) + log P(B)"], "A _||_ B"),
        "two_classes": implies(["continuous X", "binary C"], "P(C=0 | x) + P(C=1 | x) = 1"),
        "log_of_a_sum": implies([], r"\log \sum_h p(u, h) = \sum_h \log p(u, h)"),
        "variance": implies([], "Var(X) >= 0"),
        "uncorrelated": implies(["Cov(X, Y) = 0"], "X _||_ Y"),
        "log_likelihood": implies([sample], r"\log p(x_{1:N}|t) = \sum_{i=1}^N \log p(x_i|t)"),
        "density_report": check_proof("model a -> b\nhave c: p(b) = ∫ p(b|a) p(a) da\n"),
    }


def _others():
    exercise = "model X -> Z -> Y\ngoal X _||_ Y | Z"
    twins = Distribution(["A", "B"], {(0, 0): 1, (1, 1): 1})
    return {
        "accepted": grade(exercise, "X _||_ Y | Z by d_separation\n"),
        "rejected": grade(exercise, "X _||_ Y\n"),
        "unreadable": grade(exercise, "X _||_\n"),
        "table_as_answer": grade("goal X _||_ Y", "counterexample\nX,Y,count\n0,0,1\n1,1,1\n"),
        "hidden_cause": twins.check("factorizes: A <-> B"),
        "class": GraphClass("A @-> C <-@ B; C -> D").check("A _||_ D | C"),
        "parents": implies(["model A -> C <- B"], "pa(C) = {A}"),
        "further_state": implies([], """P(X) = P(X="X"') or P(Y) = P(X="X"')"""),
        "events": implies(["event A, B", "P(A | B) > P(A)", "P(B) > 0"], "P(B | A) > P(B)"),
        "moments": implies(["binary X, Y", "Cov(X, Y) = 0"], "X _||_ Y"),
        "around_one_side": chain(110).check("X_110 _||_ X_108 | X_109"),
        "by_summing_out": BayesNet("X_{i+1} -> X_i for i = 1..14").is_imap(chain(15)),
        "unknown": implies(["A _||_ B"], "A _||_ C", timeout=0),
    }


if __name__ == "__main__":
    reports = {f"{name}_report": report for name, report in corpus.reports().items()}
    answers = corpus.verdicts() | reports | _causal() | _gaussian() | _every_size() | _others()
    answers |= _densities()
    known = saved()
    with FILE.open("a", encoding="utf-8") as stream:
        for name in (name for name in answers if name not in known):
            data = answers[name].to_dict()
            data |= {"file": Path(data["file"]).name} if "file" in data else {}
            print(json.dumps([name, data], separators=(",", ":")), file=stream)
