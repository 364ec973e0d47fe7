import pickle
from fractions import Fraction

import pytest
from kernel.building import (
    BINARY,
    COIN,
    FAIR,
    NOISY,
    TERNARY,
    P,
    Q,
    bayes,
    instance,
    markov,
    one_minus,
    outcomes,
    rejected,
    table,
)

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.model import ASSUMPTIONS, Factor, Model, ancestors, is_bare, value_of

ONE = Fraction(1)


@pytest.mark.parametrize(
    ("build", "complaint"),
    [
        (lambda: markov("AB", hidden="C"), "unknown variable is hidden"),
        (lambda: markov("AB", A=()), "missing or repeated"),
        (lambda: markov("AB", A=("0", "0")), "missing or repeated"),
        (lambda: markov(""), "scope is empty"),
        (lambda: markov("ABA"), "has a repeat"),
        (lambda: Model("markov", {"A": BINARY}, (Factor(("A", "B")),)), "unknown variable"),
        (lambda: markov(table("AB", 1, 1, 1, 1), A=None), "needs fixed states"),
        (lambda: markov(table("A", 0, 0)), "empty or misshapen"),
        (lambda: markov(Factor(("A",), {("0",): ONE, ("0", "1"): ONE})), "misshapen"),
        (lambda: markov(table("A", 1, 1, 1, A=TERNARY)), "unknown state"),
        (lambda: markov(table("A", P, -1)), "not positive"),
        (lambda: markov(Factor(("A",), {("0",): ONE, ("1",): Fraction(0)})), "not positive"),
        (lambda: bayes(table("A", "1/2", "1/3")), "does not sum to 1"),
        (lambda: bayes("A", table("AB", 1, 0, 1, 1)), "does not sum to 1"),
        (lambda: bayes("A", table("AB", "1/2", "1/2", 0, 0)), "does not sum to 1"),
        (lambda: bayes("A", table("AB", "1/2", "1/4", "1/2", "3/4")), "does not sum to 1"),
        (lambda: bayes("AB"), "exactly one table"),
        (lambda: bayes("A", "AB", "B"), "exactly one table"),
        (lambda: bayes("AB", "B"), "exactly one table"),
        (lambda: bayes("AB", "BC", "CA"), "has a cycle"),
    ],
)
def test_malformed_models(build, complaint):
    with rejected(complaint):
        build()


def test_a_well_formed_model():
    tied, numeric = table("A", P, one_minus(P)), table("AB", 1, 0, 0, 0, "1/3", "2/3", B=TERNARY)
    model = bayes(tied, numeric, "ABC", hidden="B", B=TERNARY, C=None)
    assert model.observed == ("A", "C")
    assert model.parents == {"A": (), "B": ("A",), "C": ("A", "B")}
    assert model.fixed == (tied, numeric)
    assert model.factors_of["B"] == (numeric, model.factors[2])
    assert [factor.numeric for factor in model.factors] == [False, True, False]
    assert [factor.symbols for factor in model.factors] == [("p",), (), ()]
    assert markov("AB", hidden="AB").observed == ()
    assert len({model, model}) == 1


def test_integers_over_the_common_denominator():
    assert table("A", "3/4", "5/6").integers == ({("0",): 9, ("1",): 10}, 12)


def test_the_limit_on_a_common_denominator(monkeypatch):
    monkeypatch.setattr("indep.kernel.core.model.MAX_TABLE_BITS", 20_000)
    assert table("A", "1/31", "1/33").integers[1] == 1023
    with pytest.raises(LimitError, match="limit of 20,000 bits"):
        table("A", "1/32", "1/33").integers  # noqa: B018


def test_full_tables():
    states = {"A": BINARY, "B": BINARY}
    assert table("AB", 1, 2, P, 4).is_full(states)
    assert not table("AB", 1, 2, 0, 4).is_full(states)
    assert not Factor(("A",)).is_full(states)
    assert table("AB", *[1] * 6, B=TERNARY).is_full(states | {"B": TERNARY})


@pytest.mark.parametrize(
    ("assumption", "allowed"),
    [
        ("positive", "1/2 1 3/2 2"),
        ("exp", "1/2 1 3/2 2"),
        ("negative", "-1 -1/2"),
        ("nonnegative", "0 1/2 1 3/2 2"),
        ("nonpositive", "-1 -1/2 0"),
        ("nonzero", "-1 -1/2 1/2 1 3/2 2"),
        ("integer", "-1 0 1 2"),
        ("above_one", "3/2 2"),
        ("real", "-1 -1/2 0 1/2 1 3/2 2"),
    ],
)
def test_assumptions(assumption, allowed):
    values = (Fraction(halves, 2) for halves in range(-2, 5))
    assert list(map(str, filter(ASSUMPTIONS[assumption], values))) == allowed.split()


def test_ancestors():
    parents = {"B": "A", "C": "A", "D": "BC", "E": "D"}
    assert sorted(ancestors(parents, "D")) == list("ABCD")
    assert sorted(ancestors(parents, "BF")) == list("ABF")


def test_each_ancestor_is_visited_once():
    visited = []

    class Parents(dict):
        def get(self, name, default):
            visited.append(name)
            return super().get(name, default)

    ancestors(Parents(B="A", C="A", D="BC"), "D")
    assert sorted(visited) == list("ABCD")


def test_the_value_of_an_entry():
    entry = ("+", ("*", Fraction(3), P, Q), ("^", one_minus(P), -2))
    p, q = Fraction(1, 3), Fraction(5, 7)
    assert value_of(entry, {"p": p, "q": q}, Budget()) == 3 * p * q + (1 - p) ** -2
    assert table("A", entry, 1).symbols == ("p", "q")


@pytest.mark.parametrize(
    "entry",
    [("^", P, 10**5), ("^", P, -(10**5)), ("+", *[P] * 1000), ("*", P, Fraction(1, 2**10_000))],
)
def test_large_entries_are_paid_for(entry):
    with pytest.raises(LimitError):
        value_of(entry, {"p": Fraction(3)}, Budget(work=500))


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows.__setitem__("x", 1),
        lambda rows: rows.__delitem__(next(iter(rows))),
        lambda rows: rows.__ior__({}),
        lambda rows: rows.clear(),
        lambda rows: rows.pop("x", None),
        lambda rows: rows.popitem(),
        lambda rows: rows.setdefault("x"),
        lambda rows: rows.update(),
    ],
)
def test_every_table_is_read_only_even_after_pickling(change):
    pair = bayes(COIN, NOISY), instance(NOISY, parameters={"p": 1})
    for model, witness in (pair, pickle.loads(pickle.dumps(pair))):
        tables = [model.states, model.symbols, model.parents, model.tables, model.factors_of]
        tables += [witness.states, witness.parameters, witness.factors[0].rows]
        for rows in (*tables, witness.factors[0].integers[0]):
            with pytest.raises(TypeError, match="read-only"):
                change(rows)


def test_a_table_does_not_follow_the_dict_that_it_was_made_from():
    rows = {("0",): ONE}
    factor = Factor(("A",), rows)
    rows.clear()
    assert factor.rows == {("0",): ONE}


def test_only_a_long_table_may_leave_out_rows_and_only_those_of_impossible_parents(monkeypatch):
    short = table("AB", 1, 0, 0, 0)
    with rejected("does not sum to 1"):
        bayes(table("A", 1, 0), short)
    monkeypatch.setattr("indep.kernel.core.model.MAX_LISTED_ROWS", 1)
    assert bayes(table("A", 1, 0), short)
    for parent in ("A", FAIR, COIN, table("A", 0, 1)):
        with rejected("does not sum to 1"):
            bayes(parent, short)


def _bare_rows(rows):
    """A table with these rows of symbols, each as long as the longest."""
    cells = {
        (str(n), str(k)): ("symbol", s) for n, row in enumerate(rows) for k, s in enumerate(row)
    }
    sizes = {"A": len(rows), "B": max(map(len, rows))}
    states = {name: tuple(map(str, range(count))) for name, count in sizes.items()}
    return bayes("A", Factor(("A", "B"), cells), **states)


def test_rows_of_bare_symbols_are_solved_together():
    solved = _bare_rows(["pq", "rp", "qp", "stq"]).solved
    free = {name: Fraction(1, n) for n, name in enumerate("pqrst", 5) if name not in solved}
    p, q, r, s, t = (value_of(solved.get(n, ("symbol", n)), free, Budget()) for n in "pqrst")
    assert len(free) == 2 and p + q == r + p == s + t + q == 1
    with rejected("cannot all sum to 1"):
        assert _bare_rows(["pq", "rs", "pqrs"]).solved


def test_solving_rows_of_bare_symbols_has_a_limit(monkeypatch):
    monkeypatch.setattr("indep.kernel.core.model.WORK_ON_BARE_ROWS", 100_000)
    assert len(_bare_rows([(f"p{n}", f"q{n}") for n in range(1000)]).solved) == 1000
    with pytest.raises(LimitError):
        assert _bare_rows([(f"p{n + 1}", f"p{n}") for n in range(1000)]).solved


def test_what_each_assumption_allows():
    values = [Fraction(n, 2) for n in range(-2, 4)]  # from -1 to 3/2
    allowed = {word: "".join("-+"[test(v)] for v in values) for word, test in ASSUMPTIONS.items()}
    assert allowed == dict.fromkeys(("complex", "finite", "real", "rational"), "++++++") | {
        "positive": "---+++",
        "exp": "---+++",
        "negative": "++----",
        "nonnegative": "--++++",
        "nonpositive": "+++---",
        "nonzero": "++-+++",
        "integer": "+-+-+-",
        "above_one": "-----+",
    }


def test_a_long_table_lists_each_row_whose_parents_are_all_possible(monkeypatch):
    monkeypatch.setattr("indep.kernel.core.model.MAX_LISTED_ROWS", 4)

    def listing(rows):
        last = outcomes("ABC", rows)
        return bayes(table("A", 1, 0), table("B", "1/2", "1/2", 0, B=TERNARY), last, B=TERNARY)

    assert listing("000 010") and listing("000 010 100 020")
    for rows in ("000", "000 110", "000 020"):
        with rejected("does not sum to 1"):
            listing(rows)
    monkeypatch.setattr("indep.kernel.core.model.MAX_LISTED_ROWS", 6)
    with rejected("does not sum to 1"):
        listing("000 010")


def test_a_conditional_table_has_a_child():
    with rejected("a scope is empty"):
        bayes("A", "")


def test_a_zero_does_not_stop_a_row_from_being_bare():
    assert is_bare([P, Fraction(0), Q]) and not is_bare([P, Fraction(1), Q])


def test_rows_that_overlap_are_solved_together():
    """p + q = q + r = p + r = 1, in the last of which one symbol counts twice."""
    solved = _bare_rows(["pq", "qr", "pr"]).solved
    assert {value_of(solved[name], {}, Budget()) for name in "pqr"} == {Fraction(1, 2)}


def test_the_parent_of_a_long_table_may_have_no_table_or_a_misshapen_one(monkeypatch):
    monkeypatch.setattr("indep.kernel.core.model.MAX_LISTED_ROWS", 1)
    short = table("AB", 1, 0, 0, 0)
    for tables in ({}, {"A": Factor(("A",), {(): Fraction(1)} | FAIR.rows)}):
        with rejected("does not sum to 1"):
            short.validate(dict.fromkeys("AB", BINARY), tables)


def test_a_depth_is_that_of_the_longest_path():
    assert bayes("A", "AB", "BC", "ACD", "E").depths == {"A": 0, "B": 1, "C": 2, "D": 3, "E": 0}


def test_each_state_of_a_table_is_known():
    with rejected("unknown state"):
        markov(outcomes("AB", "02"))


def test_a_cycle_below_a_root():
    with rejected("has a cycle"):
        bayes("A", "ACB", "BC")
