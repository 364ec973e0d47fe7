"""Files of format 1, which every later release must read. Add to them, but never rewrite one."""

import json

import pytest
from support.checking import audited
from support.corpus import FORMAT1, kinds_in, released_answers
from support.questions import ask, statuses
from sympy import Rational, Symbol

from indep import BayesNet, CertificateError, Distribution, MarkovNet, load, verify

# The status and claim of each verdict. Its name starts with a kind of certificate that it holds.
VERDICTS = {
    "premise": ("proved", "Y _||_ X | Z"),
    "alternative": ("proved", "Y _||_ Z or X _||_ Z"),
    "contradiction": ("proved", "not X _||_ Y, Z"),
    "contradiction_by_alternative": ("proved", "not X _||_ Z | Y or X _||_ Z"),
    "lemmas": ("proved", "P(Z | X, Y) = P(Z | Y)"),
    "axioms": ("proved", "X _||_ Y, Z"),
    "context": ("proved", "X _||_ Y | Z=1"),
    "cases": ("proved", "X _||_ Y"),
    "inequality": ("proved", "A _||_ B | D"),
    "logarithms": ("proved", "A _||_ B"),
    "copy": ("proved", "C _||_ D"),
    "copy_equal": ("proved", "A _||_ D"),
    "copy_factored": ("proved", "A _||_ B | D"),
    "factor": ("proved", "X _||_ Z | Y"),
    "factor_undirected": ("proved", "A _||_ C | B, D"),
    "definition": ("proved", "P(X, Y, Z) = P(X) P(Y | X) P(Z | Y)"),
    "polynomial": ("proved", "X _||_ Z | Y"),
    "polynomial_dependence": ("proved", "not X _||_ Y"),
    "polynomial_inside": ("proved", "P(X=0 | Y=0) P(Y=0) = P(X=0, Y=0)"),
    "equation": ("proved", "P(Z | X) = sum_Y P(Z | Y) P(Y | X)"),
    "equation_divisor": ("proved", "P(X | Y) = P(Y | X) P(X) / (sum_X P(Y | X) P(X))"),
    "ordering": ("proved", "X _||_ Z | Y"),
    "substitution": ("proved", "P(X) - P(Y) = P(Z)"),
    "multiple": ("proved", "P(X | Y) = sum_Z P(X | Z) P(Z | Y)"),
    "crossing": (
        "proved",
        "P(X=0 | Y) / (P(X=0 | Y) + P(X=1 | Y)) = P(X=0, Y) / (P(X=0, Y) + P(X=1, Y))",
    ),
    "unfolding": ("proved", "X _||_ Y"),
    "markov_ordered": ("proved", "imap: Z -> Y; Y -> X"),
    "markov_pairwise": ("proved", "factorizes: A -- B; A -- D; B -- C; C -- D"),
    "markov_global": ("proved", "imap: A -- B; A -- D; B -- C; C -- D"),
    "markov_elementary": ("proved", "imap: U -> X; U -> Y; Y -> Z; U [hidden]"),
    "subgraph": ("proved", "imap: X -> Y; Y -> Z; X -> Z"),
    "potentials": ("proved", "factorizes: A -- B; A -- D; B -- C; C -- D"),
    "equivalent": ("proved", "equivalent: Y -> X; Y -> Z"),
    "minimal": ("proved", "minimal_imap: Z -> Y; Y -> X"),
    "counterexample": ("refuted", "X _||_ Y, Z"),
    "counterexample_in_model": ("refuted", "X _||_ Y | Z"),
    "counterexample_parameters": ("refuted", "X _||_ Y"),
    "denial": ("refuted", "not X _||_ Z | Y"),
    "separation": ("refuted", "imap: X -> Y; Z -> Y"),
    "unfactorable_zero": ("refuted", "factorizes: A -- B; A -- D; B -- C; C -- D"),
    "unfactorable_binomial": ("refuted", "factorizes: A -- B; A -- D; B -- C; C -- D"),
    "difference": ("refuted", "equivalent: X -> Y; Z -> Y"),
    "redundant": ("refuted", "minimal_imap: X -> Y; Y -> Z; X -> Z"),
}
REPORTS = {
    "valid": {2: "proved", 3: "proved", 4: "proved", 5: "proved"},
    "invalid": {3: "unjustified", 4: "refuted", 5: "unjustified", 6: "refuted"},
}


def saved(folder, name):
    return json.loads((FORMAT1 / folder / f"{name}.json").read_text())


def test_every_kind_of_certificate_has_a_fixture():
    """The first release had thirty, and its saved answers have no other."""
    kinds = {name.split("_")[0] for name in VERDICTS}
    assert len(kinds) == 30 and kinds == kinds_in([data for _, data in released_answers()])


def test_every_fixture_is_read():
    def names(folder):
        return {path.stem for path in (FORMAT1 / folder).iterdir()}

    assert names("verdicts") == {*VERDICTS, "unknown"}
    assert names("reports") == set(REPORTS)
    assert names("models") == {"numbers", "tied", "hidden", "markov", "markov_numbers", "table"}


@pytest.mark.parametrize("name", VERDICTS)
def test_a_saved_verdict(name):
    data = saved("verdicts", name)
    assert data["format"] == 1
    assert name.split("_")[0] in kinds_in(data)
    verdict = verify(data)
    assert (audited(verdict), verdict.claim) == VERDICTS[name]
    assert list(verdict.premises) == data["premises"]
    with pytest.raises(CertificateError):
        verify(data | {"status": "refuted" if verdict else "proved"})


def test_an_unknown_verdict_stays_unknown():
    verdict = verify(saved("verdicts", "unknown"))
    assert (verdict.status, verdict.claim) == ("unknown", "X _||_ Y")


@pytest.mark.parametrize("status", REPORTS)
def test_a_saved_report(status):
    report = verify(saved("reports", status))
    assert report.status == status
    assert {step.line: step.status for step in report.steps} == REPORTS[status]


def model(name, kind):
    loaded = load(FORMAT1 / "models" / f"{name}.json")
    assert type(loaded) is kind
    return loaded


def test_the_model_numbers():
    network = model("numbers", BayesNet)
    assert list(network.graph.edges) == [("Rain", "Wet")]
    assert network.prob("P(Rain=yes | Wet=damp)") == Rational(5, 9)
    assert network.prob("P(Rain=no, Wet=soaked)") == 0


def test_the_model_tied():
    network, w = model("tied", BayesNet), Symbol("w", positive=True)
    assert network.prob("P(X=1)").equals(w / (1 + w))
    assert network.prob("P(Y=0)") == Symbol("p")
    assert network.check("X _||_ Y").status == "proved"


def test_the_model_hidden():
    assert model("hidden", BayesNet) == BayesNet("U -> X; U -> Y; Y <-> Z", hidden=["U"])


def test_the_model_markov():
    assert model("markov", MarkovNet) == MarkovNet("A -- B -- C -- D -- A")


def test_the_model_markov_numbers():
    assert model("markov_numbers", MarkovNet).prob("P(X=1 | Y=0)") == Rational(1, 5)


def test_the_model_table():
    weights = {(0, 0): 8, (0, 1): 32, (1, 0): 12, (1, 1): 48}
    assert model("table", Distribution) == Distribution(["X", "Y"], weights)


@pytest.mark.parametrize("part", range(4))
def test_thousands_of_saved_answers_verify(part):
    chosen = released_answers()[part::4]
    assert len(chosen) > 1000
    for _, data in chosen:
        assert data["format"] == 1
        assert statuses(verify(data).to_dict()) == statuses(data)


def test_questions_keep_their_answers():
    for seed, data in released_answers()[40:120]:
        for old, new in zip(statuses(data), statuses(ask(seed).to_dict()), strict=True):
            assert old in (new, "unknown"), seed
