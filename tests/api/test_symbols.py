"""The sympy side of a model: its symbols, and what is computed from them and handed back."""

import json
import pickle
from fractions import Fraction

import numpy
import pytest
import sympy
from sympy import Abs, Eq, Rational, Symbol

from indep import BayesNet, Distribution, InputError, LimitError, MarkovNet, Statement, verify

PAIR = BayesNet("A -> B")
a, b0, b1 = PAIR.symbols
p, q, J = sympy.symbols("p q J")


def test_there_is_a_symbol_for_each_free_parameter():
    net = BayesNet("C -> S -> W; C -> R -> W", states={"S": 3})
    assert len(set(net.symbols)) == net.parameter_count()
    assert set(net.symbols) == net.prob("P(C=0, S=2, R=1, W=1)").free_symbols.union(
        *(value.free_symbols for value in net.joint().values())
    )
    assert PAIR.with_cpts({"A": [0.5, 0.5], "B": PAIR.cpt("B")}).symbols == (b0, b1)
    assert MarkovNet("A", factors={("A",): [sympy.exp(J), 1]}).symbols == (J,)
    with pytest.raises(InputError, match="any number of states"):
        _ = BayesNet("A <-> B").symbols


def test_an_entry_is_named_in_any_notation():
    assert PAIR.symbol("P(B=0 | A=1)") == PAIR.symbol(r"p(B = 0 \mid A = 1)") == b1
    assert PAIR.symbol("P(A=1)") == 1 - a
    assert MarkovNet("A -- B").symbol("phi(B=1, A=0)").name == "phi(A=0,B=1)"
    assert Distribution(["X"], {0: 1, 1: 3}).symbol("P(X=1)") == Rational(3, 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("P(B=0)", r"the table of B is P\(B \| A\)"),
        ("P(A=0 | B=0)", "no entry of a table"),
        ("P(B=0 | A)", "needs a state for A"),
        ("P(B | A=0)", "a row"),
        ("P(B=2 | A=0)", "unknown state"),
        ("2 P(A=0)", "not one entry"),
        ("phi(A=0)", "no entry"),
        (a, "an entry is text"),
    ],
)
def test_what_is_no_entry_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        PAIR.symbol(text)


def test_values_read_as_a_person_writes_them():
    assert PAIR.prob("P(A=1, B=1)") == PAIR.joint()[1, 1] == (1 - a) * (1 - b1)
    assert PAIR.prob("P(A=1 | B=0)") == (1 - a) * b1 / (a * b0 + (1 - a) * b1)


@pytest.mark.parametrize(
    "net",
    [
        BayesNet("A -> B -> C; A -> C", states={"A": 3}),
        BayesNet("A -> C <- B").with_cpts({"A": [p, q], "B": [q, 1 - q]}),
        MarkovNet("A -- B -- C"),
    ],
)
def test_the_joint_sums_to_the_probabilities(net):
    point = {s: Rational(1, 3 + n) for n, s in enumerate(net.symbols)}
    joint = numpy.array(net.joint())
    others = tuple(n for n, name in enumerate(net.variables) if name != "C")
    for value, wanted in zip(joint.sum(axis=others), net.prob("P(C)").values(), strict=True):
        assert value.subs(point) == wanted.subs(point)


def test_tables_are_arrays_with_an_axis_for_each_variable():
    net = BayesNet("A -> B", states={"B": 3})
    assert numpy.array(net.prob("P(B, A)")).shape == (3, 2)
    assert sympy.Matrix(net.cpt("B"))[1, 2] == net.symbol("P(B=2 | A=1)")
    sparse = Distribution(["X", "Y"], {(1, 1): 1, (0, 1): 2, (0, 0): 1}).table()
    assert numpy.array(sparse, dtype=float).tolist() == [[0.25, 0.5], [0, 0.25]]
    assert sympy.Matrix(sparse)[0, 0] == Rational(1, 4)


def test_symbols_with_subscripts_typeset_and_stay_plain_symbols():
    net = BayesNet("X_1 -> X_2")
    first = net.symbols[0]
    assert sympy.latex(1 - first) == "1 - P(X_{1}{=}0)"
    plain = Symbol("P(X_1=0)", nonnegative=True)
    assert plain == first == pickle.loads(pickle.dumps(first)) and plain - first == 0
    assert first != Symbol("P(X_1=0)")
    posterior = net.prob("P(X_1=0 | X_2=0)")
    assert sympy.lambdify(net.symbols, posterior)(0.5, 0.75, 0.25) == 0.75
    assert sympy.solve(net.prob("P(X_1=1)") - Rational(1, 4), first) == [Rational(3, 4)]


def test_a_covariance_matrix_is_indexed_by_names():
    matrix = BayesNet("A -> B -> C").covariance()
    assert matrix["C", "A"] == matrix[2, 0] == pickle.loads(pickle.dumps(matrix))["C", "A"]
    assert sympy.expand(matrix[["A", "B"], ["C", "B"]].det()) == 0
    assert matrix.subs(matrix["A", "A"], 2)["A", "A"] == 2
    assert matrix == sympy.Matrix(matrix.tolist()) and type(matrix * 2) is sympy.Matrix
    with pytest.raises(InputError, match="unknown variable"):
        matrix["A", "D"]


def test_a_statement_is_parsed():
    assert Statement.parse("A ⊥ B, C | D, W=1") == Statement("A", ["B", "C"], "D", {"W": 1})
    with pytest.raises(InputError, match="not one independence"):
        Statement.parse("A _||_ B or A _||_ C")


SLOPE = PAIR.prob("P(B=0)").diff(a)


@pytest.mark.parametrize(
    ("relation", "status"),
    [
        (SLOPE <= 1, "proved"),
        (SLOPE < 1, "refuted"),
        (Abs(SLOPE) <= 1, "proved"),
        (Abs(SLOPE) <= Rational(1, 2), "refuted"),
        (abs(3 * SLOPE / (1 + a) ** 2) <= 3, "proved"),
        (abs(-3 * SLOPE / (2 - a)) < 3, "refuted"),
        (Abs(SLOPE) >= SLOPE, "proved"),
        (Abs(SLOPE) > Rational(1, 2), "refuted"),
        (a * (1 - a) / 3 <= Rational(1, 12), "proved"),
        (-(a**2) * Rational(2, 3) >= -Rational(1, 2), "refuted"),
        (1 / a**2 >= 1, "proved"),
        (Eq((a + b0) ** 2, a**2 + 2 * a * b0 + b0**2), "proved"),
        (sympy.Ne(a, b0), "refuted"),
        (sympy.Implies(b0 > b1, SLOPE > 0), "proved"),
        (sympy.Implies(b0 >= b1, SLOPE > 0), "refuted"),
        (sympy.Equivalent(b0 > b1, SLOPE > 0), "proved"),
        ((a < b0) | (a > b0), "refuted"),
        (~((a > b0) & (b0 > 1 - b1) & (a + b1 < 1)), "proved"),
    ],
    ids=str,
)
def test_a_relation_gets_a_verdict_that_saves_and_reads_back(relation, status):
    verdict = PAIR.check(relation)
    assert verdict.status == verify(json.loads(json.dumps(verdict.to_dict()))).status == status
    assert PAIR.check(verdict.claim).status == pickle.loads(pickle.dumps(verdict)).status == status
    assert "all variables be uniform" not in str(verdict) and verdict.to_latex()
    if status == "refuted":
        point = {s: verdict.parameters.get(s.name, Fraction(0)) for s in PAIR.symbols}
        assert relation.subs(point) is sympy.false


def test_a_relation_may_be_a_premise():
    assert PAIR.check("A _||_ B", assume=[Eq(b0, b1)])
    assert PAIR.check(SLOPE > 0, assume=["P(B=0 | A=0) > P(B=0 | A=1)"])


def test_a_relation_that_sympy_settled_says_so():
    assert "already reduced" in str(PAIR.check(a >= 0))
    assert PAIR.check(a < 0).status == "refuted"


def test_names_are_never_run_or_taken_for_constants():
    e, i, code = Symbol("E"), Symbol("I"), Symbol("1/0")
    net = PAIR.with_cpts({"A": [e, 1 - e], "B": {"A=0": [i, 1 - i], "A=1": [code, 1 - code]}})
    assert net.check(e * i * code <= 1)
    assert net.subs({"E": "1/4", "1/0": 1}).prob("P(B=0)") == i / 4 + Rational(3, 4)


@pytest.mark.parametrize(
    ("relation", "cause"),
    [
        (a <= 0.5, r"float 0.5 .* sympy.Rational\('0.5'\)"),
        (sympy.log(a) <= 0, "cannot be computed exactly"),
        (sympy.sqrt(a) <= 1, "cannot be computed exactly"),
        (a <= sympy.pi, "cannot be computed exactly"),
        (a <= sympy.E, "cannot be computed exactly"),
        (sympy.exp(J) >= a, "no symbol of this model"),
        (sympy.exp(a) >= a, "cannot be honoured"),
        (-Abs(SLOPE) * (a - b0) <= 2, "one whole side"),
        (Abs(SLOPE) + a <= 2, "one whole side"),
        (sympy.Derivative(a**2, a) <= 2, "doit"),
        (a <= p, "p is no symbol of this model"),
        (Symbol("P(A=0)") <= 1, "other assumptions"),
        (sympy.Dummy("P(A=0)", nonnegative=True) <= 1, "cannot be honoured"),
        (a - b0, "no relation"),
        (a == b0, "sympy.Eq"),
        (sympy.Le(a**300_000, 1, evaluate=False), "past the limit"),
    ],
    ids=str,
)
def test_a_relation_with_no_exact_translation_is_refused(relation, cause):
    with pytest.raises(InputError, match=cause):
        PAIR.check(relation)


def test_residuals_of_an_equation_vanish_where_it_holds_or_has_no_value():
    residuals = PAIR.residuals("P(A | B) = P(A)")
    assert residuals.variables == ("A", "B")
    assert sympy.factor(residuals["A=0, B=0"]) == sympy.factor(a * (1 - a) * (b0 - b1))
    assert sympy.factor(PAIR.residuals("P(B=0) / P(A=0) = 1")[()]).subs(a, 0) == 0
    masked = PAIR.residuals("P(B=0) = 2 sum_A P(B=0 | A) P(A)")[()]
    assert masked.subs(a, 0) == -b1


def test_residuals_know_interventions_and_quotients():
    net = BayesNet("Z -> X -> Y; Z -> Y").with_cpts({"Z": [p / (p + q), q / (p + q)]})
    adjusted = net.residuals("P(Y | do(X)) = sum_Z P(Y | X, Z) P(Z)")
    assert {residual.expand() for residual in adjusted.values()} == {0}
    assert net.residuals("P(Y | do(X)) = P(Y | X)")[0, 0].expand() != 0


def test_residuals_refuse_other_claims_and_honour_the_timeout():
    for claim in ("P(A) <= 1", "H(A) = 0", "not A _||_ B"):
        with pytest.raises(InputError, match="one independence"):
            PAIR.residuals(claim)
    with pytest.raises(InputError, match="any number of states"):
        BayesNet("A <-> B").residuals("A _||_ B")
    with pytest.raises(LimitError, match="timeout"):
        PAIR.residuals("A _||_ B", timeout=0)
