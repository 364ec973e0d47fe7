"""Questions for the page, with the answers that the public interface gives."""

import json
import re
from pathlib import Path

import indep

ROOT = Path(__file__).parents[2]
EXERCISES = ROOT / "examples" / "exercises"
_EXAMPLES = (ROOT / "indep" / "page" / "static" / "examples.js").read_text("utf-8")
CLAIMS, PROOFS, DOCUMENTS = map(json.loads, re.findall(r"= (\{.*?\n\});", _EXAMPLES, re.S))

# Name: the graph or None, the premises, the claim, and the status.
KINDS = {
    "separation": ("X -> Z -> Y", "", "X _||_ Y | Z", "proved"),
    "collider": ("X -> Z <- Y", "", "X _||_ Y | Z=1", "refuted"),
    "markov": ("A -- B -- C -- D -- A", "", "A _||_ C | B", "refuted"),
    "hidden": ("U [hidden] -> {X, Y}; Y -> Z", "", "X _||_ Z | Y", "proved"),
    "equation": ("X -> Y -> Z", "", r"p(z \mid x) = \sum_y p(z \mid y) p(y \mid x)", "proved"),
    "false equation": ("X -> Y -> Z", "", "P(Z | X) = P(Z)", "refuted"),
    "assumption": ("W -> X -> Y -> Z", "X _||_ Y", "W _||_ Z", "proved"),
    "graph claim": ("X -> Z -> Y", "", "equivalent: X -> Z <- Y", "refuted"),
    "effect": ("X -> M -> Y; X <-> Y", "", "identifiable: P(Y | do(X))", "proved"),
    "hedge": ("X -> Y; X <-> Y", "", "identifiable: P(Y | do(X))", "refuted"),
    "intervention": ("Z -> X -> Y; Z -> Y", "", "P(Y | do(X)) = P(Y | X)", "refuted"),
    "linear model": ("X -> Z <- Y", "gaussian", "X _||_ Y | Z", "refuted"),
    "cpdag": ("A -- B -> D <- C", "", "A _||_ C", "proved"),
    "pag": ("A @-> B <-@ C; B -> D", "", "A _||_ D | B", "proved"),
    "axioms": (None, "X _||_ Y | Z\nX _||_ Z", "X _||_ Y", "proved"),
    "zeros": (None, "X _||_ Y | Z\nX _||_ Z | Y", "X _||_ Y, Z", "refuted"),
    "positive": (None, "positive\nX _||_ Y | Z\nX _||_ Z | Y", "X _||_ Y, Z", "proved"),
    "shannon": (None, "A _||_ B | C\nA _||_ C | D\nA _||_ D | B", "A _||_ B | D", "proved"),
    "copy": (None, "A _||_ B\nA _||_ B | C\nC _||_ D | A\nC _||_ D | B", "C _||_ D", "proved"),
    "entropy": (None, "X _||_ Z | Y", "I(X; Z) <= I(X; Y)", "proved"),
    "gaussian": (None, "gaussian\nX _||_ Y\nX _||_ Y | Z", "X _||_ Z or Y _||_ Z", "proved"),
    "binary": (None, "binary Z\nX _||_ Y\nX _||_ Y | Z", "X _||_ Z or Y _||_ Z", "proved"),
    "order": (None, "event A, B\nP(A | B) > P(A)\nP(B) > 0", "P(B | A) > P(B)", "proved"),
    "numbers": (None, "event A, B\nP(A) = 0.3\nP(B | A) = 0.71", "P(A | B) > 0.5", "refuted"),
    "every size": (None, "", r"P(X_{1:N}) = \prod_{i=1}^N P(X_i | X_{1:i-1})", "proved"),
    "some size": (None, "", r"P(X_{1:N}) = \prod_{i=1}^N P(X_i)", "refuted"),
    "density": (None, "continuous X, Y", r"p(x) = \int p(x | y) p(y) dy", "proved"),
    "false density": (None, "continuous X, Y", r"p(x) = \int p(x | y) dy", "refuted"),
    "functions": (
        None,
        "function f(X, Y), g(Y, Z)\nP(X, Y, Z) ∝ f(X, Y) g(Y, Z)",
        "X _||_ Z | Y",
        "proved",
    ),
}


def native_verdict(graph, premises, claim):
    stated = premises.splitlines()
    if graph is None:
        return indep.implies(stated, claim)
    mixed = "@" in graph or ("--" in graph and "->" in graph)
    kind = indep.GraphClass if mixed else indep.MarkovNet if "--" in graph else indep.BayesNet
    return kind(graph).check(claim, assume=stated)
