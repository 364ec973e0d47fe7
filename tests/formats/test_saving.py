"""Write, then read."""

import json
from fractions import Fraction
from itertools import combinations, product

import pytest
import sympy
from formats.samples import GARDEN, TABLE, entries, outcomes, shape
from hypothesis import given, settings
from hypothesis import strategies as st

from indep import BayesNet, Distribution, InputError, MarkovNet, load, save
from indep.api import data_of, from_data
from indep.kernel.core.model import Factor, Model
from indep.text.graph_text import Graph

QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)

AWKWARD = [
    *("table", "default", "property", "variable", "node", "edge", "graph", "dag", "not", "P", "n"),
    *("all", "# a", "weight"),
    *("a b", "a,b", "a;b", "a|b", "(a)", "{a}", "[a]", "a//b", "/*", "#a", "%", "<b>", "a->b"),
    *("=1+1", "-2", "4_5", "0.0", "007", "'", "a\\b", "\\N", "&amp;", "Größe", "雨", "sep=;"),
]
HELD_BY_ALL = st.sampled_from(AWKWARD)
ANY_NAME = HELD_BY_ALL | st.text(st.sampled_from('ab "\\\n\r\t\0\x1b,;\ud800é'), max_size=4)


@st.composite
def numeric_models(draw, names, kinds):
    """Every entry is a multiple of 1/20, so that no format needs to round."""
    variables = draw(st.lists(names, min_size=1, max_size=4, unique=True))
    own_states = st.lists(names, min_size=1, max_size=3, unique=True).map(tuple)
    states = {name: draw(own_states) for name in variables}
    kind, factors = draw(st.sampled_from(kinds)), []
    for index, child in enumerate(variables):
        earlier = draw(st.permutations(variables[:index]))
        parents = earlier if kind == "table" else earlier[: draw(st.integers(0, index))]
        rows = {}
        for cell in product(*(states[parent] for parent in parents)):
            cuts = [0, *sorted(draw(st.integers(0, 20)) for _ in states[child][1:]), 20]
            for state, low, high in zip(states[child], cuts, cuts[1:], strict=False):
                if high > low:
                    rows[*cell, state] = Fraction(high - low, 20)
        factors.append(Factor((*parents, child), rows))
    return from_data(Model(kind, states, tuple(factors[-1:] if kind == "table" else factors)))


@st.composite
def networks(draw, names):
    variables = draw(st.lists(names, min_size=2, max_size=5, unique=True))
    hidden = set(draw(st.lists(st.sampled_from(variables), max_size=2)))
    graph, directed = Graph(dict.fromkeys(variables), hidden=hidden), draw(st.booleans())
    graph.add_edge(variables[0], "->" if directed else "--", variables[1])
    for first, second in combinations(variables, 2):
        for sign in draw(st.sets(st.sampled_from(["->", "<->"] if directed else ["--"]))):
            graph.add_edge(first, sign, second)
    return (BayesNet if directed else MarkovNet)(graph)


@pytest.fixture(scope="module")
def again(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")

    def again(model, suffix):
        save(model, folder / f"model.{suffix}")
        return load(folder / f"model.{suffix}")

    return again


def or_refused(again, model, suffix):
    """The model read back, or None where the writer refused an outlandish name."""
    try:
        return again(model, suffix)
    except InputError as error:
        states = [state for labels in model.states.values() for state in labels or ()]
        assert "cannot hold the name" in str(error)
        assert not {*model.variables, *states} <= set(AWKWARD)
        return None


EITHER = st.sampled_from([HELD_BY_ALL, ANY_NAME])
KINDS = ["bayes", "markov", "table"]


@QUICK
@given(numeric_models(ANY_NAME, KINDS) | networks(ANY_NAME))
def test_json_holds_everything(again, model):
    assert again(model, "json") == model


@QUICK
@given(EITHER.flatmap(lambda names: numeric_models(names, ["bayes"])))
def test_bif(again, model):
    assert or_refused(again, model, "bif") in (model, None)


@QUICK
@given(numeric_models(ANY_NAME, KINDS))
def test_uai_numbers_the_names(again, model):
    number = {
        (name, state): (str(i), str(j))
        for i, (name, states) in enumerate(model.states.items())
        for j, state in enumerate(states)
    }
    expected = {frozenset(map(number.get, cell)): p for cell, p in outcomes(model).items()}
    read = again(model, "uai")
    labels = [*model.states, *(state for states in model.states.values() for state in states)]
    assert outcomes(read) == expected or (
        any(map(str.isdecimal, labels)) and outcomes(read) == outcomes(model)
    )


@QUICK
@given(EITHER.flatmap(lambda names: numeric_models(names, KINDS)))
def test_csv(again, model):
    if read := or_refused(again, model, "csv"):
        assert outcomes(read) == outcomes(model)
        assert read.variables == model.variables


@pytest.mark.parametrize("suffix", ["dot", "dagitty", "graph"])
@QUICK
@given(EITHER.flatmap(lambda names: networks(names.filter(bool))))
def test_graph_formats(again, suffix, model):
    if read := or_refused(again, model, suffix):
        assert shape(read) == shape(model)


def test_uai_keeps_the_names_where_a_number_would_come_to_mean_another(again):
    model = BayesNet("1").with_cpts({"1": [0.5, 0.5]})
    assert again(model, "uai") == model


def test_json_keeps_formulas_assumptions_and_free_tables(again):
    p = sympy.Symbol("p", positive=True)
    model = BayesNet("A -> B <-> C").with_cpts({"A": [p**2, 1 - p**2]})
    assert again(model, "json.gz") == model


@pytest.mark.parametrize("suffix", ["json", "bif", "uai", "csv"])
def test_a_saved_counterexample_still_refutes(again, suffix, recwarn):
    verdict = BayesNet("0 -> 2 <- 1; 2 -> 3", states={"2": 3}).check("0 _||_ 1 | 3")
    assert again(verdict.counterexample, suffix).check("0 _||_ 1 | 3").status == "refuted"


@pytest.mark.parametrize("suffix", ["json", "bif", "uai", "csv"])
def test_numbers_past_4300_digits(again, suffix):
    tiny = Fraction(7**3000, 10**6000)
    model = BayesNet("0").with_cpts({"0": [tiny, 1 - tiny]})
    assert outcomes(again(model, suffix)) == outcomes(model)


@pytest.mark.parametrize("suffix", ["bif", "uai"])
def test_rounding_warns_once_and_keeps_zeros_and_sums(tmp_path, suffix):
    row = ["1/3", 0, Fraction(1, 7**40), Fraction(2, 3) - Fraction(1, 7**40)]
    model = BayesNet("0", states=4).with_cpts({"0": row})
    with pytest.warns(UserWarning, match="3 entries were rounded") as caught:
        save(model, path := tmp_path / f"model.{suffix}")
    assert len(caught) == 1
    assert load(path) == model
    path.write_text(path.read_text().partition("indep=")[0])  # as other programs see it
    read = entries(load(path))
    assert read != entries(model)
    assert read.keys() == entries(model).keys()
    assert all(abs(read[key] / value - 1) < 1e-15 for key, value in entries(model).items())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", ["csv", "uai"])
def test_weights_are_scaled_rather_than_rounded(again, suffix):
    model = Distribution(["0"], {(0,): "1/3", (1,): "1/7"})
    assert outcomes(again(model, suffix)) == outcomes(model)


def test_hidden_variables_are_summed_out_or_stay_hidden(again):
    net = BayesNet("U -> A", hidden=["U"], states={"U": 2})
    model = net.with_cpts({"U": [0.5, 0.5], "A": {"U=0": [0.2, 0.8], "U=1": [0.4, 0.6]}})
    assert again(model, "csv") == Distribution(["A"], {(0,): 0.3, (1,): 0.7})
    assert again(model, "bif") == model


@pytest.mark.parametrize(
    ("model", "name", "message"),
    [
        (GARDEN.symbolic(), "m.bif", "holds only numbers"),
        (GARDEN.symbolic(), "m.csv", "holds only numbers"),
        (GARDEN.moralize(), "m.bif", "only Bayesian networks"),
        (TABLE, "m.dot", "a Distribution has none"),
        (MarkovNet("A; B"), "m.txt", "reads as directed"),
        (Distribution(["count"], {(1,): 1}), "m.csv", "cannot hold the name count"),
        (GARDEN, "m.net", r"cannot write .* \.net; use one of \.json"),
        (GARDEN.check("Föhn _||_ Wet"), "m.json", r"\.counterexample"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, model, name, message):
    with pytest.raises(InputError, match=message):
        save(model, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 1 only"),
        ({"status": "proved"}, "a verdict, not a model"),
        ({"kind": "table"}, "one fixed factor"),
        ({"factors": []}, "exactly one table"),
        ({"states": 3}, "saved model is malformed"),
        ({"kind": "markov", "factors": []}, "is in no table"),
        ({"factors": [{"scope": ["Sky"], "rows": [[["grey"], "1/2"]]}]}, "sum to 1"),
    ],
)
def test_a_damaged_saved_model(read, tmp_path, change, message):
    save(GARDEN, tmp_path / "good.json")
    document = json.loads((tmp_path / "good.json").read_text(encoding="utf-8"))
    assert document["format"] == 1
    assert data_of(read(json.dumps(document), "txt")).kind == "bayes"
    with pytest.raises(InputError, match=message):
        read(json.dumps(document | change), "json")
