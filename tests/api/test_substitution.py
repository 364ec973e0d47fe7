"""`subs` and `do` change what they name, and lose nothing else."""

import json
import warnings
from random import Random

import pytest
import sympy
from sympy import Eq, Rational, exp

from indep import BayesNet, Distribution, InputError, MarkovNet, load, save, verify

PAIR = BayesNet("A -> B")
THREE = BayesNet("A -> B", states={"A": 3})
a, b0, b1 = PAIR.symbols
p, q, t, J = sympy.symbols("p q t J")
HALF, QUARTER = Rational(1, 2), Rational(1, 4)


def test_each_kind_of_key_names_the_same_change():
    wanted = PAIR.with_cpts({"A": [0.25, 0.75]})
    for changes in (
        {a: 0.25},
        {a: sympy.Float(0.25)},
        {1 - a: "3/4"},
        {"P(A=0)": QUARTER},
        {"P(A=1)": 0.75},
        {"P(A=0)": 0.25, "P(A=1)": 0.75},
        {"P(A)": [0.25, 0.75]},
        {"P(A)": {1: 0.75, 0: 0.25}},
    ):
        assert PAIR.subs(changes) == wanted, changes


def test_symbols_are_replaced_at_once_and_may_tie_tables():
    assert PAIR.subs({b0: b1, b1: b0}).cpt("B")["A=0"] == [b1, 1 - b1]
    tied = PAIR.subs({"P(B=0 | A=0)": a})
    assert tied.symbols == (a, b1) and tied.prob("P(A=0, B=0)") == a**2
    assert tied.subs({a: HALF}).prob("P(A=0, B=0)") == QUARTER
    assert PAIR.subs({b0: b1}).check("A _||_ B")


def test_the_rest_of_a_row_keeps_its_proportions_or_its_symbols():
    numeric = THREE.subs({"P(A)": [0.2, 0.2, 0.6]})
    varied = numeric.subs({"P(A=0)": t})
    assert list(varied.cpt("A").values()) == [t, (1 - t) / 4, 3 * (1 - t) / 4]
    assert varied.subs({t: 0.2}) == varied.subs({"P(A=0)": 0.2}) == numeric
    first, second = THREE.symbols[:2]
    assert list(THREE.subs({"P(A=2)": t}).cpt("A").values()) == [first, 1 - first - t, t]
    assert THREE.subs({"P(A=0)": HALF}) == THREE.subs({first: HALF})
    assert first not in THREE.subs({"P(A=0)": HALF}).symbols
    assert THREE.subs({"P(A=0)": HALF}).check(second <= HALF)


@pytest.mark.parametrize(
    ("net", "changes", "cause"),
    [
        (PAIR, {b1: 2}, "table of B, row A=1: the entry -1 is negative"),
        (PAIR, {"P(B=1 | A=0)": 1.5}, "table of B, row A=0: .* more than 1"),
        (PAIR, {"P(B=1 | A=0)": -0.5}, "table of B, row A=0: .* negative"),
        (PAIR, {"P(B | A=0)": [0.5, 0.6]}, "table of B, row A=0: the row sums to 1.1"),
        (PAIR, {"P(B | A=0)": [t, t]}, "table of B, row A=0: the row sums to 2"),
        (PAIR, {"P(A=0)": 0.7, "P(A=1)": 0.7}, "table of A: the row sums to 1.4"),
        (PAIR, {"P(A)": [1]}, "length 1"),
        (PAIR, {"P(A)": [1, 0], "P(A=1)": 0}, "another key"),
        (PAIR, {a: 0.5, 1 - a: 0.5}, "two keys"),
        (PAIR, {a: 0.5, "P(A=1)": 0.25}, "another key"),
        (PAIR, {t: 1}, "no symbol of this model"),
        (PAIR, {"t": 1}, "no symbol of this model"),
        (PAIR, {a * b0: 1}, "not one symbol"),
        (PAIR, {3: 1}, "a key is"),
        (PAIR, {a: "t"}, "not a number"),
        (PAIR, {a: sympy.sqrt(t)}, "cannot be computed exactly"),
        (PAIR, [(a, 1)], "takes a dict"),
        (THREE.subs({"P(A)": [1, 0, 0]}), {"P(A=0)": 0.5}, "give the whole row"),
        (PAIR.subs({a: p / q}), {p: 0, q: 0}, "table of A: .*divides by zero"),
        (PAIR.subs({a: 1 / sympy.Symbol("n", integer=True)}), {"n": 1.5}, "n is integer"),
        (MarkovNet("A", factors={("A",): [p, 0]}), {p: 0}, "would be zero"),
    ],
)
def test_a_bad_substitution_is_refused_with_the_place(net, changes, cause):
    with pytest.raises(InputError, match=cause):
        net.subs(changes)


def test_a_row_of_bare_symbols_still_sums_to_one():
    net = PAIR.with_cpts({"A": [p, q], "B": {"A=0": [q, 1 - q], "A=1": [p, 1 - p]}})
    assert net.subs({p: 0.25}).cpt("B")["A=0"] == [3 * QUARTER, QUARTER]
    assert net.subs({q: t / 2}).prob("P(A=0)") == 1 - t / 2
    for changed in (net.do({"A": 0}), net.subs({"P(A)": [0.5, 0.5]})):
        assert changed.check(Eq(p + q, 1))
        assert changed.subs({p: 0.25}).symbols == ()
        with pytest.raises(InputError, match="must sum to 1"):
            changed.subs({p: 0.25, q: 0.25})


def test_a_symbol_keeps_its_range_when_the_row_that_gave_it_goes(tmp_path):
    net = PAIR.with_cpts({"A": [2 * p, 1 - 2 * p], "B": {"A=0": [p, 1 - p], "A=1": [p, 1 - p]}})
    for changed in (net.do({"A": 1}), net.subs({"P(A=0)": 0.5}), net.subs({"P(A=0)": p})):
        save(changed, tmp_path / "net.json")
        for same in (changed, load(tmp_path / "net.json"), changed.moralize()):
            verdict = same.check("P(B=0) <= 0.5")
            assert verify(json.loads(json.dumps(verdict.to_dict()))).status == "proved"
        assert changed.check("P(B=0) < 0.5").parameters == {"p": HALF}
        assert changed.subs({p: t / 2}).check(t <= 1)
        assert changed.symbolic().symbols[0] == a and changed.identify("P(B | do(A))")
        with pytest.raises(InputError, match="negative"):
            changed.subs({p: 0.75})


def test_what_was_assumed_of_a_symbol_holds_of_its_value():
    net = MarkovNet("A -- B")
    weight = net.symbols[0]
    assert net.subs({weight: t}).check(t > 0)
    with pytest.raises(InputError, match="is positive"):
        net.subs({weight: 0})
    assert net.subs({"phi(A=0, B=0)": 0}).prob("P(A=0, B=0)") == 0
    ising = MarkovNet("A", factors={("A",): [exp(2 * J), 1]})
    for changes in ({J: sympy.log(2)}, {exp(J): 2}, {"J": sympy.log(2)}):
        assert ising.subs(changes).prob("P(A=0)") == Rational(4, 5)


def test_an_entry_of_a_joint_table_is_a_probability():
    table = Distribution(["X", "Y"], {(0, 0): 1, (0, 1): 2, (1, 1): 1})
    assert table.subs({"P(X=1, Y=0)": 0.5}).prob("P(X=0, Y=1)") == QUARTER
    assert Distribution(["X"], {0: p, 1: 1}).subs({p: 3}).prob("P(X=1)") == QUARTER


def test_hidden_variables_stay():
    net = BayesNet("U -> A -> B; U -> B; B <-> C; C <-> D", hidden=["U"], states={"U": 3})
    changed = net.subs({"P(A=0 | U=2)": 0.5})
    assert changed.symbolic() == net and changed.do({"A": 0}).states["U"] == ("0", "1", "2")
    wanted = BayesNet("A; B; C <-> D; U", hidden=["U"], states={"U": 3})
    assert net.do("A=0, B=1").symbolic() == wanted


def random_network(random, least=0):
    net = BayesNet("A -> B -> D; A -> C -> D -> E", states={"B": 3})
    rows = {}
    for name in net.variables:
        table = net.cpt(name)
        for cell in dict.fromkeys(cell[:-1] for cell in table):
            weights = [random.randint(least, 3) for _ in net.states[name][1:]] + [1]
            given = ", ".join(map("=".join, zip(table.variables, cell, strict=False)))
            key = f"P({name} | {given})" if given else f"P({name})"
            rows[key] = [Rational(weight, sum(weights)) for weight in weights]
    return net.subs(rows)


@pytest.mark.parametrize("seed", range(5))
def test_a_few_symbols_among_numbers_agree_with_the_numbers(seed):
    net = random_network(Random(seed), least=seed % 2)
    net = net.subs({"P(B=0 | A=1)": t, "P(D | B=2, C=1)": [p * t, 1 - p * t]})
    point = {t: Rational(2, 7), p: Rational(3, 11)}
    queries = ["P(A | E=1)", "P(B, E)", "P(D=1 | E) / P(A=1) + t"]
    for query in [*queries, "P(E | do(C=1), A=1)"] if seed % 2 else queries:
        wanted = net.subs(point).prob(query.replace("+ t", "+ 2/7"))
        assert {c: v.subs(point) for c, v in net.prob(query).items()} == dict(wanted)


def test_do_agrees_with_the_word_in_a_formula():
    net = random_network(Random(0))
    assert dict(net.do({"B": 2}).prob("P(A, E)")) == dict(net.prob("P(A, E | do(B=2))"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"U": 0}, "hidden"), ({"A": 2}, "unknown state"), ({"Z": 0}, "unknown"), ("A", "a state")],
)
def test_a_bad_intervention_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        BayesNet("U [hidden] -> A").do(settings)


def test_one_entry_of_alarm_changes_and_the_rest_stays(networks):
    with warnings.catch_warnings(action="ignore"):
        alarm = load(networks / "bif" / "alarm.bif")
    entry, query = "P(HR=LOW | CATECHOL=HIGH)", "P(HYPOVOLEMIA=TRUE | BP=LOW, HRBP=HIGH)"
    varied = alarm.subs({entry: t})
    assert varied.symbols == (t,) and varied.subs({t: alarm.symbol(entry)}) == alarm
    assert varied.prob(query).subs(t, alarm.symbol(entry)) == alarm.prob(query)
    assert varied.check(abs(varied.prob(query).diff(t)) <= 100).status == "proved"
