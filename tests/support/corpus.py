"""Small genuine verdicts and proof reports, made by the public API, with every kind of evidence."""

import json
import lzma
from functools import cache
from pathlib import Path

import sympy

from indep import BayesNet, Distribution, MarkovNet, check_proof, implies

FORMAT1 = Path(__file__).parents[1] / "fixtures" / "format1"
INTERSECTION = "X _||_ Y | Z; X _||_ Z | Y"
TWO = "function f(X, Y); function g(Y, Z)"
INSTRUMENT = "Z -> X -> Y; U -> X; U -> Y"
CYCLE = "A -- B -- C -- D -- A"

# Name: the premises, the claim, and whether the distribution has no zero.
IMPLICATIONS = {
    "symmetry": ("X _||_ Y | Z", "Y _||_ X | Z", False),
    "contraction": ("X _||_ Y | Z; X _||_ Z", "X _||_ Y", False),
    "weak_union": ("X _||_ Y, Z", "X _||_ Y | Z", False),
    "intersection": (INTERSECTION, "X _||_ Y, Z", True),
    "intersection_with_zeros": (INTERSECTION, "X _||_ Y, Z", False),
    "composition": ("X _||_ Y; X _||_ Z", "X _||_ Y, Z", True),
    "context": ("X _||_ Y, W | Z", "X _||_ Y | Z=1", False),
    "context_given": ("X _||_ Y | Z=1; X _||_ W | Y, Z=1", "X _||_ W | Z=1", False),
    "other_context": ("X _||_ Y | Z=0", "X _||_ Y | Z=1", False),
    "alternative": ("X _||_ Y, Z", "Y _||_ Z or X _||_ Z", False),
    "neither_alternative": ("X _||_ Y", "Y _||_ Z or X _||_ Z", False),
    "contrapositive": ("not X _||_ Y", "not X _||_ Y, Z", False),
    "cases": ("X _||_ Y, Z or X _||_ Y, W", "X _||_ Y", False),
    "shannon": ("A _||_ B | C; A _||_ C | D; A _||_ D | B", "A _||_ B | D", False),
    "copy": ("A _||_ B; A _||_ B | C; C _||_ D | A; C _||_ D | B", "C _||_ D", False),
    "copy_equal": ("A _||_ B; A _||_ B | C; A _||_ D | C; C _||_ D | A, B", "A _||_ D", True),
    "copy_twins": (
        "A _||_ B | C; B _||_ C | A; A _||_ C | B, D; A _||_ B | D; A _||_ B | E; D _||_ E",
        "A _||_ B",
        False,
    ),
    "copy_factored": ("A _||_ B; A _||_ C; A _||_ B | C, D; C _||_ D | A, B", "A _||_ B | D", True),
    "logarithms": (
        "A _||_ B | C, D; A _||_ B | C; A _||_ B | D; C _||_ D | A, B",
        "A _||_ B",
        True,
    ),
    "bayes_rule": ("", "P(X | Y) = P(Y | X) P(X) / P(Y)", False),
    "total_probability": ("", "P(X) = sum_Y P(X | Y) P(Y)", False),
    "normalising_sum": ("", "P(X | Y) = P(Y | X) P(X) / (sum_X P(Y | X) P(X))", False),
    "false_law": ("", "P(X | Y) = P(Y | X)", False),
    "chapman_kolmogorov": ("X _||_ Z | Y", "P(Z | X) = sum_Y P(Z | Y) P(Y | X)", False),
    "naive_bayes": (
        "X _||_ Y | C",
        "P(C | X, Y) = P(C) P(X | C) P(Y | C) / (sum_C P(C) P(X | C) P(Y | C))",
        False,
    ),
    "two_states": (
        "",
        "P(X=0 | Y) / (P(X=0 | Y) + P(X=1 | Y)) = P(X=0, Y) / (P(X=0, Y) + P(X=1, Y))",
        False,
    ),
    "equation_in_context": ("X _||_ Y | Z=1", "P(X | Y, Z=1) = P(X | Z=1)", False),
    "ordering": ("P(X, Y, Z) = P(X) P(Y | X) P(Z | Y)", "X _||_ Z | Y", False),
    "two_orderings": ("P(X, Y, Z) P(Z) = P(X, Z) P(Y, Z); P(X | Z) = P(X)", "X _||_ Y, Z", False),
    "unfolding": ("P(X, Y) = sum_Z P(X) P(Y, Z)", "X _||_ Y", False),
    "multiple": (
        "P(X, Y) = sum_Z P(X | Z) P(Y, Z)",
        "P(X | Y) = sum_Z P(X | Z) P(Z | Y)",
        False,
    ),
    "equation_from_equation": ("P(X, Y) = P(X) P(Y)", "P(X | Y) P(Y | X) = P(X) P(Y)", False),
    "supposition": ("X _||_ Y", "not X _||_ Z | Y or X _||_ Z", False),
    # These hold only without zeros.
    "cancelling": (INTERSECTION, "P(X | Y) = P(X | Z)", True),
    "rescued_division": ("", "P(Y) (P(X) / P(Y) + 0) = P(X)", True),
    "cancelling_with_zeros": (INTERSECTION, "P(X | Y) = P(X | Z)", False),
    "through_a_middle": ("P(X | Y) = P(X | Y, Z); P(X | Y, Z) = P(X | Z)", "X _||_ Y", True),
    "substitution": ("P(X) = P(Y) + P(Z)", "P(X) - P(Y) = P(Z)", False),
    "primes": ("X _||_ Y", "P(x, y) P(x', y') = P(x, y') P(x', y)", False),
    "conjunction": ("X _||_ Y, Z", "X _||_ Y and X _||_ Z", False),
    "posterior": ("", "P(X | Y) ∝ P(Y | X) P(X)", False),
    "likelihood_alone": ("", "P(X | Y) ∝ P(Y | X)", False),
    "product_of_functions": (f"{TWO}; P(X, Y, Z) ∝ f(X, Y) g(Y, Z)", "X _||_ Z | Y", False),
    "shared_argument": (f"{TWO}; P(X, Y, Z) ∝ f(X, Y) g(Y, Z)", "X _||_ Z", False),
    "full_conditional": (f"{TWO}; P(X, Y, Z) ∝ f(X, Y) g(Y, Z)", "P(X | Y, Z) ∝ f(X, Y)", False),
    "partition_function": (
        "function f(X, Y); constant K; P(X, Y) = f(X, Y) / K",
        "K = sum_{X, Y} f(X, Y)",
        False,
    ),
    "zero_of_a_function": ("function f(X)", "f(X) (1 / f(X) + 0) = 1", True),
    "summed": (
        "function f(X, Y); P(X | Y) = 2 f(X, Y) + 0",
        "P(X=0) = sum_Y P(Y) (2 f(X=0, Y) + 0)",
        False,
    ),
    "data_processing": ("X _||_ Z | Y", "I(X; Z) <= I(X; Y)", False),
    "chain_rule_of_entropy": ("", "H(X, Y) = H(X) + H(Y | X)", False),
    "one_bit": ("binary X", "I(X; Y) <= 1", False),
    "three_states": ("states X: 3", "H(X) <= 1", False),
    "strict": ("H(X) > 1/2", "H(X, Y) > 1/2", False),
    "conditioning": ("", "I(X; Y | Z) <= I(X; Y)", False),
    "no_bound": ("", "P(X | Y) <= P(X)", False),
    "marginal_bound": ("", "P(X, Y) <= P(X)", False),
    "no_zero": ("", "P(X=0 | Y) > 0", True),
    "one_cell": ("binary X, Y; P(X=0, Y=0) = P(X=0) P(Y=0)", "X _||_ Y", False),
}

PROOFS = {
    "rules": """assume a: X _||_ Y, W | Z
have b: X _||_ Y | Z  by decomposition a
have c: X _||_ W | Y, Z  by weak_union a
have d: X _||_ Y, W | Z  by contraction b, c""",
    "chain": """model X -> Y -> Z
have a: X _||_ Z | Y  by model
have b: P(X, Z | Y)
  = P(X | Y) P(Z | X, Y)
  = P(X | Y) P(Z | Y)  by a""",
    "positive": """positive
assume a: X _||_ Y | Z
assume b: X _||_ Z | Y
have c: X _||_ Y, Z  by intersection a, b
have d: P(X | Y) = P(X)  by c""",
    "mistakes": """assume a: X _||_ Y
assume b: X _||_ Z | Y
have c: X _||_ Z  by a
have d: Y _||_ Z
have e: X _||_ Y | Z  by weak_union a
have f: Z _||_ Y  by d""",
}


def _moussouris():
    support = ("0000", "1000", "1100", "1110", "0001", "0011", "0111", "1111")
    return Distribution(list("ABCD"), {tuple(cell): 1 for cell in support})


def _rows(parents, off):
    """A binary table of two parents, from the probability of its first state."""
    first, second = parents
    cells = ((a, b) for a in (0, 1) for b in (0, 1))
    return {f"{first}={a}, {second}={b}": [off(a, b), 1 - off(a, b)] for a, b in cells}


def _gate(off):
    return BayesNet("X -> Z <- Y").with_cpts({"Z": _rows("XY", off)})


def _on_models():
    p, w = sympy.Symbol("p"), sympy.Symbol("w", positive=True)
    chain, collider = BayesNet("X -> Y -> Z"), BayesNet("X -> Z <- Y")
    pair, hidden = BayesNet("X -> Y"), BayesNet("U -> X; U -> Y; Y -> Z", hidden=["U"])
    numbers = pair.with_cpts({"X": [0.5, 0.5], "Y": {"X=0": [1, 0], "X=1": [0.25, 0.75]}})
    tied = pair.with_cpts({"Y": {"X=0": [p, 1 - p], "X=1": [p, 1 - p]}})
    mirrored = pair.with_cpts({"Y": {"X=0": [p, 1 - p], "X=1": [1 - p, p]}})
    product = Distribution(["X", "Y"], {(0, 0): 2, (0, 1): 8, (1, 0): 3, (1, 1): 12})
    coupled = Distribution(["X", "Y"], {(0, 0): 1 + w, (0, 1): 1, (1, 0): 1, (1, 1): 1})
    ising = Distribution(["X", "Y"], {(0, 0): sympy.exp(w), (0, 1): 1, (1, 0): 1, (1, 1): 1})
    instrument = BayesNet(INSTRUMENT, hidden=["U"], states=dict.fromkeys("XYZ", 2))
    bare = pair.with_cpts({"X": [p, sympy.Symbol("q")], "Y": {"X=0": [p, 1 - p], "X=1": [0, 1]}})
    return {
        "instrumental": instrument.check("P(X=0, Y=0 | Z=0) + P(X=0, Y=1 | Z=1) <= 1"),
        "bare_row": bare.check("P(Y=1 | X=0) = P(X=1)"),
        "chain": chain.check("X _||_ Z | Y"),
        "chain_by_polynomials": chain.check("X _||_ Z | Y", method="polynomial"),
        "chain_in_context": chain.check("X _||_ Z | Y=0"),
        "chain_is_active": chain.check("X _||_ Z"),
        "chain_factorization": chain.check("P(X, Y, Z) = P(X) P(Y | X) P(Z | Y)"),
        "chain_equation": chain.check("P(Z | X, Y) = P(Z | Y)"),
        "chain_sum": chain.check("P(Z | X) = sum_Y P(Z | Y) P(Y | X)", method="polynomial"),
        "chain_false_equation": chain.check("P(Z | X) = P(Z)"),
        "chain_denial": chain.check("not X _||_ Z | Y"),
        "collider": collider.check("X _||_ Y"),
        "explaining_away": collider.check("X _||_ Y | Z"),
        "collider_alternatives": collider.check("X _||_ Z or X _||_ Y"),
        "hidden": hidden.check("X _||_ Z | Y"),
        "hidden_is_active": hidden.check("X _||_ Y"),
        "bidirected": BayesNet("X <-> Y; Z -> Y").check("X _||_ Z"),
        "numbers_dependent": numbers.check("not X _||_ Y"),
        "numbers_not_independent": numbers.check("X _||_ Y"),
        "numbers_value": numbers.check("P(X=1 | Y=0) = 0.2"),
        "numbers_entropy": numbers.check("I(X; Y) < H(Y)"),
        "numbers_bound": numbers.check("P(Y=0 | X) >= 0.25"),
        "chain_blanket": chain.check("P(Y | X, Z) ∝ P(Y | X) P(Z | Y)"),
        "tied": tied.check("X _||_ Y"),
        "tied_equation": tied.check("P(Y=0 | X=0) P(X=1) = P(X=1, Y=0)"),
        "tied_rescue": mirrored.check("P(X=0 | Y=0) P(Y=0) = P(X=0, Y=0)", method="polynomial"),
        "exponential": ising.check("not X _||_ Y"),
        "mirrored": mirrored.check("X _||_ Y"),
        "noisy_or": _gate(lambda x, y: (1 - p) ** (x + y) / 2).check("X _||_ Y | Z=0"),
        "or_is_off": _gate(lambda x, y: 1 - (x | y)).check("X _||_ Y | Z=0"),
        "switch": _gate(lambda x, y: p * x * y).check("Y _||_ Z | X=0"),
        "determined": BayesNet("W -> Z; Z -> X; Z -> Y")
        .with_cpts({"Z": {"W=0": [0, 1], "W=1": [1, 0]}})
        .check("X _||_ Y | W"),
        "each_state": BayesNet("X -> Z -> Y; W -> Z; W -> Y")
        .with_cpts({"Z": _rows("WX", lambda w, x: p * w * x)})
        .with_cpts({"Y": _rows("WZ", lambda w, z: p * (1 - w) * z)})
        .check("X _||_ Y | W"),
        "one_time_pad": BayesNet("X -> Z <- Y; W -> X")
        .with_cpts({"Y": [0.5, 0.5], "Z": _rows("XY", lambda x, y: x ^ y)})
        .check("X _||_ Z"),
        "table": product.check("X _||_ Y"),
        "coupled": coupled.check("not X _||_ Y"),
        "cycle": MarkovNet(CYCLE).check("A _||_ C | B, D"),
        "cycle_is_active": MarkovNet(CYCLE).check("A _||_ C | B"),
    }


def _on_graphs():
    chain, cycle, zeros = BayesNet("X -> Y -> Z"), MarkovNet(CYCLE), _moussouris()
    equal = Distribution(list("ABCD"), {(0, 0, 0, 0): 2, (1, 1, 1, 1): 3})
    hidden = BayesNet("U -> X; U -> Y; Y -> Z", hidden=["U"])
    # The four-cycle's quartic relation fails here, and no quadratic one does.
    support = ("0100", "0111", "1001", "1010", "0101", "0110", "1000", "1011")
    quartic = Distribution(list("ABCD"), {tuple(c): 1 + (c == "0100") for c in support})
    instrument = BayesNet(INSTRUMENT, hidden=["U"])
    relayed = Distribution(list("ZXY"), {(0, 0, 0): 2, (1, 1, 1): 2, (0, 1, 0): 1, (1, 0, 1): 0})
    bypassed = Distribution(list("ZXY"), {(0, 0, 0): 3, (1, 0, 1): 3, (1, 1, 1): 1})
    return {
        "realisation": relayed.factorizes(instrument),
        "constraint": bypassed.factorizes(instrument),
        "subgraph": BayesNet("X -> Y -> Z; X -> Z").is_imap(chain),
        "ordered_basis": BayesNet("Z -> Y -> X").is_imap(chain),
        "chordal_basis": BayesNet("X -> Y <- Z")
        .with_cpts({"Y": {f"X={x}, Z={z}": [0.5, 0.5] for x in "01" for z in "01"}})
        .factorizes(MarkovNet("X -- Y -- Z")),
        "pairwise_basis": Distribution(
            list("ABCD"), {tuple(f"{n:04b}"): 1 + (n >= 12) for n in range(16)}
        ).factorizes(cycle),
        "global_basis": cycle.is_imap(zeros),
        "elementary_basis": hidden.is_imap(chain),
        "no_imap": BayesNet("X -> Y <- Z").is_imap(chain),
        "potentials": equal.factorizes(cycle),
        "unexplained_zero": zeros.factorizes(cycle),
        "binomial": quartic.factorizes(cycle),
        "equivalent": chain.equivalent(BayesNet("X <- Y -> Z")),
        "equivalent_with_hidden": chain.equivalent(hidden),
        "equivalent_to_undirected": chain.equivalent(MarkovNet("X -- Y -- Z")),
        "not_equivalent": chain.equivalent(BayesNet("X -> Y <- Z")),
        "minimal": chain.check("minimal_imap: Z -> Y -> X"),
        "not_minimal": chain.check("minimal_imap: X -> Y -> Z; X -> Z"),
    }


@cache
def verdicts():
    """Proved and refuted verdicts by name."""
    implied = {
        name: implies([p for p in premises.split(";") if p], claim, positive=positive)
        for name, (premises, claim, positive) in IMPLICATIONS.items()
    }
    return implied | _on_models() | _on_graphs()


@cache
def reports():
    return {name: check_proof(text) for name, text in PROOFS.items()}


def saved(results):
    """Fresh JSON data of verdicts or reports, by name."""
    return {name: json.loads(json.dumps(result.to_dict())) for name, result in results.items()}


@cache
def released_answers():
    """Each seed of questions.py, or name here, with what the first release saved for it."""
    with lzma.open(FORMAT1 / "answers.jsonl.xz", "rt") as stream:
        return list(map(json.loads, stream))


def released_files():
    """The verdicts and reports of format 1 that have a file each."""
    paths = [*FORMAT1.glob("verdicts/*.json"), *FORMAT1.glob("reports/*.json")]
    return [json.loads(path.read_text()) for path in sorted(paths)]


def kinds_in(data):
    """The kinds of all the certificates in some JSON data, however deep."""
    if isinstance(data, list):
        return set().union(*map(kinds_in, data))
    if not isinstance(data, dict):
        return set()
    inner = kinds_in(
        [value for key, value in data.items() if key not in ("model", "question", "claim")]
    )
    return inner | {data["kind"]} if "kind" in data else inner
