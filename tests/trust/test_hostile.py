"""Certificates built by hand to mislead, or to cost far more than their size."""

from fractions import Fraction

import pytest
from kernel.building import (
    PAIR,
    about,
    ask,
    document,
    instance,
    judge,
    markov,
    parse_claim,
    parse_expression,
    prove,
    stated,
    table,
)
from support import corpus

from indep import BayesNet, CertificateError, InputError, LimitError, implies, verify
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import OversizeError
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.schema import read, write
from indep.kernel.polynomials.rational import SymbolicJoint

COMPUTE = {"kind": "counterexample"}
PREMISE, POLYNOMIAL = {"kind": "premise"}, {"kind": "polynomial"}
NO_MOVES = {"kind": "equation", "divisors": [], "moves": []}
SUBSTITUTION = {"kind": "substitution", "premise": 0, "side": 0, "flipped": False}
MULTIPLE = {"kind": "multiple", "premise": 0, "times": "0", "above": [], "below": []}
P = ["symbol", "p"]


def saved(name, **changes):
    """A verdict of the corpus. The trees follow the text."""
    return with_trees(corpus.verdicts()[name].to_dict() | changes)


def with_trees(data):
    question = ask(data["claim"], data["premises"])
    data.pop("scope", None)  # so that a forgery gets as far as the kernel's own guards
    return data | stated(question.claim, question.premises, question.setting)


def nested(wrapper, depth, proof=PREMISE):
    for _ in range(depth):
        proof = wrapper | {"proof": proof}
    return proof


def with_entry(entry):
    """A table on X and Y, with a formula in p, q and r."""
    rows = [[["0", "0"], entry], [["1", "1"], "1"]]
    factors, symbols = [{"scope": ["X", "Y"], "rows": rows}], {name: [] for name in "pqr"}
    return saved("table")["model"] | {"factors": factors, "symbols": symbols}


def geometric(name, power):
    """The two factors of (s^power - 1) / (s - 1), which is long in lowest terms."""
    symbol = ["symbol", name]
    return ["+", ["^", symbol, power], "-1"], ["^", ["+", symbol, "-1"], -1]


def text(sign, word, times):
    return f" {sign} ".join([word] * times)


# A verdict of the corpus, a path into its JSON, and what is put there.
CORRUPTIONS = {
    "premise": ("symmetry", "premises/0", "X _||_ Y"),
    "alternative": ("alternative", "certificate/index", 0),
    "contradiction": ("contrapositive", "premises/0", "X _||_ Y"),
    "lemmas": ("naive_bayes", "certificate/lemmas/0/sees", 0),
    "cases": ("cases", "premises/0", "X _||_ Y, Z or X _||_ Y, W or X _||_ W"),
    "context": ("context_given", "premises/0", "X _||_ Y | Z=0"),
    "axioms": ("intersection", "positive", False),
    "inequality": ("shannon", "certificate/terms/0/0", "2"),
    "logarithms": ("logarithms", "positive", False),
    "copy": ("copy", "certificate/finite", []),
    "equation": ("cancelling", "positive", False),
    "ordering": ("ordering", "premises/0", "P(X, Y, Z) = P(X) P(Y | X) P(Z | X)"),
    "substitution": ("substitution", "certificate/flipped", True),
    "multiple": ("multiple", "certificate/below", [[["Z", None]]]),
    "crossing": ("two_states", "claim", "P(X=0 | Y) / (P(X=0 | Y) + P(X=1 | Y)) = P(X=0, Y)"),
    "unfolding": ("unfolding", "claim", "X _||_ Y | Z"),
    "factor": ("collider", "claim", "X _||_ Y | Z"),
    "definition": ("chain_factorization", "claim", "P(X, Y, Z) = P(X) P(Y | X) P(Z | X)"),
    "polynomial": ("tied_rescue", "certificate/inside/p", "1"),
    "tables": ("full_conditional", "premises/2", "P(X, Y, Z) ∝ f(X, Y) g(Y, Z) P(X | Z)"),
    "order": ("chain_rule_of_entropy", "claim", "H(X, Y) = H(X) + H(Y)"),
    "summed": ("summed", "certificate/times", []),
    "markov": ("global_basis", "claim", "factorizes: A -- B; A -- D; B -- C; C -- D"),
    "subgraph": ("subgraph", "claim", "imap: X -> Y; X -> Z"),
    "potentials": ("potentials", "certificate/bases/0", "5"),
    "equivalent": ("equivalent", "claim", "equivalent: X -> Y; Z -> Y"),
    "minimal": ("minimal", "certificate/edges/0/proof/statement", [["X"], ["Z"], ["Y"]]),
    "counterexample": ("intersection_with_zeros", "positive", True),
    "separation": ("no_imap", "claim", "imap: X -> Y; Y -> Z"),
    "unfactorable": ("binomial", "certificate/binomial/0/1", 2),
    "difference": ("not_equivalent", "certificate/statement", [["X"], ["Y"], []]),
    "redundant": ("not_minimal", "certificate/edge", ["X", "Y"]),
}


@pytest.mark.parametrize("kind", CORRUPTIONS)
def test_one_change_spoils_a_genuine_certificate(kind):
    name, path, value = CORRUPTIONS[kind]
    holder = data = saved(name)
    assert verify(data).certificate["kind"] == kind
    *above, last = (int(key) if key.isdigit() else key for key in path.split("/"))
    for key in above:
        holder = holder[key]
    holder[last] = value
    with pytest.raises(CertificateError) as caught:
        verify(with_trees(data))
    assert "malformed" not in str(caught.value)


@pytest.mark.parametrize("change", [{"claim": "X _||_ Y"}, {"premises": []}])
def test_the_text_of_a_verdict_is_what_its_trees_say(change):
    with pytest.raises(CertificateError, match="not what its tree says"):
        verify(saved("weak_union") | change)


def test_the_text_of_a_report_is_what_its_trees_say():
    data = corpus.saved(corpus.reports())["positive"]
    for old, new in (("positive", "#"), ("P(X | Y) = P(X)", "P(X | Y) = P(Y)")):
        with pytest.raises(CertificateError, match="not what its trees say"):
            verify(data | {"text": data["text"].replace(old, new)})
    data["steps"][0]["claim"] = "Y _||_ Z"
    with pytest.raises(CertificateError, match="another claim"):
        verify(data)


def test_a_tree_does_not_mean_something_else_than_its_text():
    first, quotient, right = (write(parse_expression(e)) for e in ("P(B)", "P(A) / P(B)", "P(A)"))
    factors = [first, {"kind": "addition", "terms": [[1, quotient]]}]
    left = {"kind": "product", "factors": factors, "divisors": []}
    claim = {"kind": "equation", "left": left, "right": right}
    data = document(claim, "refuted", COMPUTE, instance(table("B", 1, 0)))
    assert implies([], data["claim"]).status == "proved"
    with pytest.raises(CertificateError):
        verify(data)


@pytest.mark.parametrize("version", [1, 2])
def test_an_ordering_brings_in_no_variable_that_the_model_lacks(version):
    inner = {"kind": "contradiction", "supposed": [], "premise": 1, "proof": POLYNOMIAL}
    proof = {"kind": "ordering", "premise": 0, "blocks": [["Q", ""]], "proof": inner}
    data = document("A _||_ B", "proved", proof, None, "1 = 1", model=PAIR) | {"format": version}
    if version == 1:
        del data["question"]
    with pytest.raises(CertificateError):
        verify(data)


def test_contradictory_premises_do_not_make_two_graphs_equivalent():
    proof = {"kind": "contradiction", "supposed": [], "premise": 1, "proof": PREMISE}
    premises = ["X _||_ Y", "not X _||_ Y"]
    with pytest.raises(CertificateError):
        verify(saved("not_equivalent", status="proved", premises=premises, certificate=proof))


@pytest.mark.parametrize(
    ("row", "claim"),
    [
        ([["+", "1"], ["+", "1"]], "P(X=0) + P(X=1) = 2"),
        ([P, ["+", "2", ["*", "-1", P]]], "P(X=0) + P(X=1) = 2"),
        ([["+", "2"], ["+", "-1"]], "P(X=0) = 2"),
    ],
)
def test_a_formula_does_not_hide_a_row_that_is_no_distribution(row, claim):
    data = saved("tied", claim=claim, certificate=POLYNOMIAL)
    data["model"]["factors"][0]["rows"] = [[["0"], row[0]], [["1"], row[1]]]
    with pytest.raises(CertificateError):
        verify(data)


@pytest.mark.parametrize("divisor", ["1 - P(X=0) - P(X=1)", "sum_X 1 - 2"])
def test_an_equation_that_is_defined_with_three_states_is_not_called_vacuous(divisor):
    verdict = implies([], f"1 / ({divisor}) = 1 / ({divisor})")
    assert verdict.status == "proved" and "nowhere defined" not in str(verdict)


@pytest.mark.parametrize(
    ("name", "key", "extra"),
    [
        ("minimal", "edges", {"edge": ["X", "Y"], "instance": write(instance()), "proof": PREMISE}),
        ("binomial", "binomial", [["1", "1", "1", "1"], 2.0]),
    ],
)
def test_no_row_is_printed_unchecked(name, key, extra):
    data = saved(name)
    data["certificate"][key].insert(0, extra)
    with pytest.raises(CertificateError):
        verify(data)


def test_no_step_is_printed_in_another_context_than_its_own():
    premises = ["X _||_ Y, Z | C=1", "A _||_ B | C=0"]
    data = saved("weak_union", premises=premises, claim="X _||_ Y | Z, C=1")
    assert verify(data).status == "proved"
    stray = {"rule": "symmetry", "from": [1], "claim": [["B"], ["A"], []]}
    data["certificate"]["steps"].insert(0, stray)
    with pytest.raises(CertificateError):
        verify(data)


def test_no_parameter_is_printed_that_the_model_lacks():
    data = saved("mirrored")
    data["counterexample"]["parameters"]["q"] = "7"
    with pytest.raises(CertificateError):
        verify(data)


def test_a_proof_of_an_imap_cannot_be_wrapped():
    data = saved("minimal")
    inner = data["certificate"]["proof"]
    data["certificate"]["proof"] = nested(
        {"kind": "alternative", "supposed": [], "index": 0}, 1, inner
    )
    with pytest.raises(CertificateError, match="does not allow graph"):
        verify(data)


def test_an_unknown_basis_is_refused():
    data = saved("global_basis")
    data["certificate"]["basis"] = "anything"
    with pytest.raises(CertificateError):
        verify(data)


def test_a_number_with_two_points_is_not_a_product():
    with pytest.raises(InputError):
        BayesNet("X -> Y").check("P(X=0) = 0.5.5")


@pytest.mark.parametrize("depth", [190, 340])
@pytest.mark.parametrize(
    ("claim", "wrapper"),
    [("X _||_ Y", {"kind": "context", "fixed": []}), ("P(X) = P(X)", MULTIPLE)],
)
def test_a_deep_proof_is_past_a_limit_or_prints(claim, wrapper, depth):
    data = saved("symmetry", claim=claim, premises=[claim], certificate=nested(wrapper, depth))
    try:
        verdict = verify(data)
    except InputError as error:
        assert "limit" in str(error)
    else:
        assert str(verdict).startswith("proved")


# Each is a small version of a hang or a crash: quick even if its work goes uncounted.
COSTLY = {
    "dense quotient": (
        "X _||_ Y",
        [],
        with_entry(["*", *geometric("p", 200_000)]),
        POLYNOMIAL,
    ),
    "long coefficients": ("X _||_ Y", [], with_entry(["^", ["*", "1e9999", P], 40]), POLYNOMIAL),
    "long numbers put in": (
        "P(X) = 1",
        ["P(X) = P(X) P(X) * 1e9999"],
        None,
        nested(SUBSTITUTION, 6, NO_MOVES),
    ),
    "many pieces": (
        f"({text('+', 'P(X)', 20)}) ({text('+', 'P(X)', 20)}) sum_Y {text('*', 'P(Y)', 500)} = 1",
        [],
        None,
        NO_MOVES,
    ),
}


@pytest.mark.parametrize("name", COSTLY)
def test_the_work_of_a_proof_is_counted(name):
    claim, premises, model, proof = COSTLY[name]
    with pytest.raises((LimitError, OversizeError)):
        prove(claim, proof, premises, 1_000_000, model=read(Model | None, model))


def test_a_short_formula_is_not_cancelled_into_a_long_one():
    parts = [part for name in "pqr" for part in geometric(name, 120)]
    model = read(Model, with_entry(["*", *parts]))
    rows, _ = SymbolicJoint(model, ["X"], Budget()).entries(model.factors[0])
    assert len(rows["0", "0"].top) < 1000


def test_long_numbers_under_a_sum_are_counted():
    claim = "sum_{A, B, C, D, E, F, G} 1e9999 * 1e9999 * 1e9999 = 1"
    with pytest.raises(LimitError):
        judge(claim, "refuted", COMPUTE, instance(), budget=Budget(work=100_000))


def test_a_product_of_long_probabilities_is_counted():
    """With 100 factors it takes many seconds, and no timeout stops it."""
    witness = instance(table("A", Fraction(10**9999), 7))
    with pytest.raises(LimitError):
        judge("P(A=0) " * 8 + "= 2", "refuted", COMPUTE, witness, budget=Budget(work=50_000))


@pytest.mark.parametrize("kind", ["subgraph", "markov"])
def test_the_pairs_of_a_wide_factor_are_counted(kind):
    """The time is quadratic in the width for the first, and cubic for the second."""
    names = [f"V{number}" for number in range(100)]
    model, ordered = (
        markov(Factor(tuple(names))),
        {"basis": "ordered", "order": names, "proofs": []},
    )
    proof, work = (ordered, 20_000) if kind == "markov" else ({}, 1000)
    with pytest.raises(LimitError):
        prove(about("imap", model), proof | {"kind": kind}, work=work, model=model)


def test_each_walk_over_a_growing_claim_is_counted():
    with pytest.raises(LimitError):
        prove("P(X) = 1", nested(MULTIPLE, 30), f"P(X) = {text('+', '1', 300)}", 50_000)


def test_each_pass_over_the_model_is_counted():
    model = markov(*(Factor((f"V{number}",)) for number in range(500)))
    lemmas = [{"claim": write(parse_claim("{} _||_ {}")), "proof": POLYNOMIAL, "sees": 0}] * 500
    proof = {"kind": "lemmas", "lemmas": lemmas, "proof": PREMISE}
    with pytest.raises(LimitError):
        prove("{} _||_ V0", proof, work=20_000, model=model)


def test_long_numbers_in_an_entry_or_a_claim_are_past_a_limit():
    witness = saved("chain_is_active")["counterexample"] | {
        "parameters": dict.fromkeys("pqr", "1e9999")
    }
    witness |= {"states": {"X": ["0", "1"]}, "factors": [{"scope": ["X"], "rows": [[["0"], "1"]]}]}
    entry = saved("mirrored", model=with_entry(["*", *[P] * 200]), counterexample=witness)
    product = {"kind": "product", "factors": ["1e9999"] * 200, "divisors": []}
    claim = saved("bayes_rule", certificate=NO_MOVES)
    claim["question"]["claim"]["left"] = product
    for data in (entry, claim):
        with pytest.raises(InputError, match="limit"):
            verify(data)


CANCELS = {"kind": "inequality", "premises": [], "terms": []}


@pytest.mark.parametrize(
    ("premise", "claim", "inner"),
    [
        ("H(X) = 2", "2 H(Y) = H(Y)", {"kind": "order", "proofs": [CANCELS] * 2}),
        ("H(X) - H(Z) = 2", "H(Y) / 2 = H(Y)", {"kind": "order", "proofs": [CANCELS] * 2}),
        ("H(X) = 2", "2 H(Y) = H(Y)", POLYNOMIAL),
    ],
)
def test_entropies_are_not_multiplied_by_putting_one_for_a_number(premise, claim, inner):
    model = markov(
        table("X", 1, 1, 1, 1, X=tuple("0123")), table("Y", 1, 1), table("Z", 1, 0), X=tuple("0123")
    )
    proof = SUBSTITUTION | {"flipped": True, "proof": inner}
    with pytest.raises(CertificateError, match="entropies may only be added"):
        verify(document(claim, "proved", proof, None, [premise], model=model))


def test_the_pairs_of_many_blocks_are_counted():
    blocks = [[[f"V{number}"], []] for number in range(500)]
    with pytest.raises(LimitError):
        prove("1 = 1", {"kind": "tables", "blocks": blocks}, work=20_000)


def test_each_use_of_a_long_bound_is_counted():
    proof = CANCELS | {"given": [["0", 0]] * 150}
    with pytest.raises(LimitError):
        prove("H(A) <= H(A)", proof, [f"H(A) <= {text('+', '0', 150)}"], work=15_000)


def test_each_addition_to_a_long_entropy_is_counted():
    states = tuple(map(str, range(200)))
    witness = instance(table("A", *range(1, 201), A=states), A=states)
    with pytest.raises(LimitError):
        judge(
            f"H(A) + {text('+', '0', 200)} < 0",
            "refuted",
            COMPUTE,
            witness,
            "",
            Budget(work=80_000),
        )


def test_a_function_that_is_zero_everywhere_is_saved():
    witness = write(instance(table("X", 1, 1))) | {"functions": {"f": {"scope": ["X"], "rows": []}}}
    verdict = verify(document("f(X) > 0", "refuted", COMPUTE, witness, "function f(X)"))
    assert verify(verdict.to_dict()).status == "refuted"
