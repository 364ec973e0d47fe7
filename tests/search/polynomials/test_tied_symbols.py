"""Tables with the user's own symbols: proved means at every admissible value."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import definitions
from support.checking import audited, json_of
from support.sampling import examples
from sympy import Rational, Symbol, exp

from indep import BayesNet, Distribution, InputError, MarkovNet
from indep.strategies import claims, dags

p, q = Symbol("p"), Symbol("q")
a, t = Symbol("a", positive=True), Symbol("t", real=True)
HALF = Rational(1, 2)
ENTRIES = st.sampled_from([p, q, 1 - p, p * q, p**2, 2 * p, (p + q) / 2, 1 / (1 + a), 0, 1, HALF])
WEIGHTS = st.sampled_from([p, q, 1 - p, p * q, a, p - q, exp(t), exp(-t), 1 / (1 + p), 0, 1, 2])


def channel(first, second, prior=HALF):
    rows = {"X=0": [1 - first, first], "X=1": [1 - second, second]}
    return BayesNet("X -> Y").with_cpts({"X": [1 - prior, prior], "Y": rows})


def ising(coupling):
    pair = {(x, y): exp(coupling if x == y else -coupling) for x, y in product((0, 1), repeat=2)}
    return MarkovNet("A -- B -- C", factors={("A", "B"): pair, ("B", "C"): pair})


@st.composite
def tied_networks(draw):
    net, tables = draw(dags(max_variables=3)), {}
    for name in net.variables:
        parents, tables[name] = list(net.graph.pred[name]), {}
        for cell in product("01", repeat=len(parents)):
            entry = draw(ENTRIES)
            key = ", ".join(map("=".join, zip(parents, cell, strict=True)))
            tables[name][key] = [entry, 1 - entry]
    return net.with_cpts(tables)


@st.composite
def tied_tables(draw):
    weights = {cell: draw(WEIGHTS) for cell in product((0, 1), repeat=3)}
    return Distribution(["A", "B", "C"], weights | {(0, 0, 0): weights[0, 0, 0] or p})


@examples(35)
@given(tied_networks() | tied_tables(), st.data())
def test_what_is_proved_holds_inside_the_range_and_on_its_boundary(model, data):
    claim = data.draw(claims(model))
    status, described = audited(model.check(claim)), json_of(model)
    values = [Fraction(0), Fraction(1, 2), Fraction(1), Fraction(1, 3)]
    for chosen in product(values, repeat=len(described["symbols"])) if status == "proved" else ():
        point = dict(zip(described["symbols"], chosen, strict=True))
        if definitions.admissible(described, point):
            assert definitions.joint(described, point).holds(claim), point


@pytest.mark.parametrize(
    ("model", "claim", "status"),
    [
        (channel(p, p), "X _||_ Y", "proved"),
        (channel(p, p), "not X _||_ Y", "refuted"),
        (channel(p, q), "X _||_ Y", "refuted"),
        (channel(p, q), "not X _||_ Y", "refuted"),
        (channel(p, 1 - p), "P(Y) = 0.5", "proved"),
        (channel(p, 3 * p - Rational(2, 7)), "not X _||_ Y", "refuted"),
        (channel(p, p + Rational(1, 7)), "not X _||_ Y", "proved"),
        (channel(0, a), "not X _||_ Y", "proved"),
        (channel(0, p), "not X _||_ Y", "refuted"),
        (channel(0, 1, prior=p), "not X _||_ Y", "refuted"),
        (channel(p - 1000, HALF), "X _||_ Y", "refuted"),
        (channel((Symbol("n", integer=True) - 50) / 10, HALF), "X _||_ Y", "refuted"),
        (channel(exp(t) / (1 + exp(t)), 1 / (1 + exp(-t))), "X _||_ Y", "proved"),
        (channel(p, q, prior=p**2), "P(X, Y) = P(Y) P(X | Y)", "proved"),
        (channel(p, q, prior=exp(-a)), "P(X, Y) = P(Y) P(X | Y)", "proved"),
        # Only at p = 0 does the zero factor hide a division by zero.
        (channel(HALF, HALF, prior=p), "P(X=1) (1 + P(Y) / P(X=1)) = P(X=1) + P(Y)", "refuted"),
        (ising(t), "A _||_ C | B", "proved"),
        (ising(t), "A _||_ C", "refuted"),
        (ising(t), "not A _||_ C", "refuted"),
        (ising(t), "P(A) = 0.5", "proved"),
        (ising(a), "not A _||_ C", "proved"),
    ],
)
def test_verdicts(model, claim, status):
    assert audited(model.check(claim)) == status


def test_a_nonzero_polynomial_alone_refutes_nothing():
    # An integer probability is 0 or 1, and then X is constant.
    assert audited(channel(0, 1, prior=Symbol("n", integer=True)).check("X _||_ Y")) != "refuted"
    # The entries p and -p leave only p = 0.
    assert audited(channel(p, -p).check("X _||_ Y")) != "refuted"


def test_an_irrational_root_does_not_prove_a_dependence():
    assert audited(channel(p**2, HALF).check("not X _||_ Y")) != "proved"


def test_the_factor_method_does_not_see_ties():
    assert audited(channel(p, p).check("X _||_ Y", method="factor")) == "unknown"


def test_conditions_are_in_the_users_symbols():
    assert channel(p, q).check("X _||_ Y").conditions in ([p - q], [q - p])


def test_a_symbol_of_a_free_table_ties_another_to_it():
    net = BayesNet("X; Y")
    tied = net.with_cpts({"Y": [net.prob("P(X=0)"), net.prob("P(X=1)")]})
    assert audited(net.check("P(X=0) = P(Y=0)")) == "refuted"
    assert audited(tied.check("P(X=0) = P(Y=0)")) == "proved"


def test_maps_of_a_tied_model_use_what_is_proved():
    assert not channel(p, p).perfect_map(BayesNet).graph.edges
    assert list(channel(p, q).minimal_imap(["Y", "X"]).graph.edges) == [("Y", "X")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ([p, 2 * q], r"sums to p \+ 2\*q"),
        ([1 + a, -a], "negative"),
        ([p**HALF, 1 - p**HALF], "cannot be computed exactly"),
        ([Symbol("k", prime=True), 1 - Symbol("k", prime=True)], "assumption"),
        ([p, 1 - Symbol("p", positive=True)], "both named p"),
        ([t * exp(t), 1 - t * exp(t)], "inside exp"),
    ],
)
def test_rows_that_cannot_be_honoured_are_refused(row, cause):
    with pytest.raises(InputError, match=cause):
        BayesNet("X").with_cpts({"X": row})


@pytest.mark.parametrize(
    "weights",
    [
        {0: p, 1: -p},
        {0: (p + 1) ** 2 - p**2 - 2 * p - 1},
        {0: 1, 1: 1 / ((p + 1) ** 2 - p**2 - 2 * p - 1)},
    ],
)
def test_weights_that_never_give_a_distribution_are_bad_input(weights):
    with pytest.raises(InputError):
        Distribution(["X"], weights).prob("P(X=0)")


def test_an_equation_that_needs_a_tie_between_entries_that_are_not_affine():
    t = Symbol("t")
    row = [t**2, 1 - t**2]
    net = BayesNet("X -> Y -> Z").with_cpts({"Y": {"X=0": row, "X=1": row}})
    assert net.check("P(X, Y, Z) = P(X) P(Y) P(Z | Y)").status == "proved"
