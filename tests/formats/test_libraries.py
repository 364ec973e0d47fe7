"""Conversions, against the real libraries."""

import sys
from fractions import Fraction

import networkx
import pytest
from formats.samples import GARDEN, TABLE, entries, outcomes, shape

from indep import BayesNet, Distribution, InputError, MarkovNet, convert, export, load, save

WET = {"Föhn": "off", "Sky": "grey"}
FIELD = MarkovNet("A -- B -- C", states={"B": 3}).with_factors(
    {
        ("A", "B"): {(a, b): 1 + a + 2 * b for a in range(2) for b in range(3)},
        ("C", "B"): {(c, b): 5 * c + b for c in range(2) for b in range(3)},
    }
)
ASCII = BayesNet("A -> C <- B", states={"B": 3}).with_cpts(
    {
        "A": [0.25, 0.75],
        "B": [0.5, 0.25, 0.25],
        "C": {
            f"A={a}, B={b}": [(3 * a + b) / 8, 1 - (3 * a + b) / 8]
            for a in (0, 1)
            for b in (0, 1, 2)
        },
    }
)


@pytest.fixture
def numpy():
    return pytest.importorskip("numpy")


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


@pytest.fixture
def pgmpy():
    for part in ("models", "inference", "readwrite"):
        pytest.importorskip(f"pgmpy.{part}")
    return sys.modules["pgmpy"]


@pytest.fixture
def gum():
    return pytest.importorskip("pyagrum")


@pytest.mark.parametrize("model", [BayesNet("U [hidden] -> A <-> B; C"), MarkovNet("A -- B; C")])
def test_networkx(model):
    graph = export(model, "networkx")
    assert convert(graph) == model
    graph.add_node("new")
    assert "new" not in model.graph


def test_networkx_with_states():
    assert convert(networkx.path_graph(2), states=3) == MarkovNet("0 -- 1", states=3)


def test_numpy(numpy):
    array = export(GARDEN, "numpy")
    at = [GARDEN.states[name].index({**WET, "Wet": "yes"}[name]) for name in GARDEN.variables]
    assert array[tuple(at)] == pytest.approx(0.75 * 0.3 * 0.55)
    read = convert(array, variables=GARDEN.variables, states=GARDEN.states)
    assert outcomes(read) == outcomes(GARDEN)


def test_a_float32_is_the_decimal_that_it_prints_as(numpy):
    array = numpy.outer([1, 9], [3, 7]).astype("float32") / 100
    assert convert(array, variables=["X", "Y"]).check("X _||_ Y").status == "proved"


@pytest.mark.parametrize("library", ["numpy", "pandas"])
def test_floats_warn_of_rounding_and_fractions_need_not(library, recwarn):
    pytest.importorskip(library)
    model = Distribution(["X"], {(0,): 1, (1,): 2})
    options = {"variables": ["X"]} if library == "numpy" else {}
    assert outcomes(convert(export(model, library, exact=True), **options)) == outcomes(model)
    assert not recwarn
    with pytest.warns(UserWarning, match="2 entries were rounded"):
        export(model, library)


def test_bad_arrays(numpy):
    for array, options, message in [
        ([[1, 2]], {}, "a name for each axis"),
        ([[1, 2]], {"variables": ["X"]}, "2 axes"),
        ([1, 2], {"variables": ["X"], "states": 3}, "its axis has 2"),
        ([1, float("nan")], {"variables": ["X"]}, "not a number"),
        ([1, -2], {"variables": ["X"]}, "negative"),
        ([1, 2], {"variables": ["X"], "weight": "w"}, "weight= does not apply"),
    ]:
        with pytest.raises(InputError, match=message):
            convert(numpy.array(array), **options)


def test_pandas(pandas):
    frame = export(TABLE, "pandas")
    assert list(frame.columns) == ["Föhn", "Wet", "probability"]
    assert convert(frame) == TABLE
    assert convert(frame.iloc[::-1].rename(columns={"probability": "w"}), weight="w") == TABLE
    observed = frame.loc[frame.index.repeat([5, 15, 12, 8]), ["Föhn", "Wet"]]
    observed = observed.astype(str).reset_index(drop=True)
    crossed = pandas.crosstab(observed["Föhn"], observed["Wet"])
    for source in (observed, observed.value_counts(), crossed, frame.set_index(["Föhn", "Wet"])):
        assert outcomes(convert(source)) == outcomes(TABLE)


def test_bad_frames(pandas):
    frame = pandas.DataFrame({"A": ["x", "y"], "B": ["u", None]}, index=[7, 8])
    for source, options, message in [
        (frame, {}, "row 8: B has no value"),
        (frame.astype("category"), {}, "row 8: B has no value"),
        (frame, {"weight": "b"}, "unknown column b"),
        (frame["A"], {}, "named index"),
    ]:
        with pytest.raises(InputError, match=message):
            convert(source, **options)


def test_pgmpy_infers_what_we_do(pgmpy):
    network = export(GARDEN, "pgmpy")
    assert network.check_model()
    answer = pgmpy.inference.VariableElimination(network).query(["Wet"], WET, show_progress=False)
    assert answer.get_value(Wet="yes") == pytest.approx(0.55)
    assert convert(network) == GARDEN


def test_pgmpy_markov_networks_factors_and_bare_graphs(pgmpy):
    field = export(FIELD, "pgmpy")
    assert field.get_partition_function() == float(FIELD.partition_function())
    assert convert(field) == FIELD
    assert convert(export(TABLE, "pgmpy")) == TABLE
    for bare in (BayesNet("U [hidden] -> A <-> B"), MarkovNet("A -- B; C")):
        assert shape(convert(export(bare, "pgmpy"))) == shape(bare)
    field.add_edge("A", "C")
    assert outcomes(convert(field)) == outcomes(FIELD)
    assert convert(field).graph.has_edge("A", "C")


def test_pgmpy_tables_are_matched_by_state_name(pgmpy):
    table = pgmpy.factors.discrete.TabularCPD
    network = pgmpy.models.DiscreteBayesianNetwork([(1, 2)])
    network.add_cpds(
        table(2, 2, [[0.1, 0.4], [0.9, 0.6]], [1], [2], {1: ["b", "a"], 2: [True, False]}),
        table(1, 2, [[0.5], [0.5]], state_names={1: ["a", "b"]}),
    )
    assert convert(network).prob("P(2=True | 1=a)") == Fraction(2, 5)
    network.remove_edge(1, 2)
    with pytest.raises(InputError, match="not over its parents"):
        convert(network)


def test_pgmpy_graphs_of_other_kinds_are_not_taken_for_dags(pgmpy):
    for source in (pgmpy.base.PDAG([("A", "B")]), pgmpy.models.LinearGaussianBayesianNetwork()):
        with pytest.raises(InputError, match=f"{type(source).__name__} is not modelled"):
            convert(source)


def test_pyagrum_infers_what_we_do(gum):
    network = export(GARDEN, "pyagrum")
    assert gum.getPosterior(network, target="Wet", evs=WET)[0] == pytest.approx(0.55)
    assert convert(network) == GARDEN


def test_pyagrum_markov_networks_and_tensors(gum):
    field = export(FIELD, "pyagrum")
    assert field.factor({"B", "C"})[{"B": "2", "C": "1"}] == 7
    assert outcomes(convert(field)) == outcomes(FIELD)
    assert outcomes(convert(field.factor({"A", "B"})))[
        frozenset({("A", "1"), ("B", "2")})
    ] == Fraction(6, 21)
    assert outcomes(convert(export(TABLE, "pyagrum"))) == outcomes(TABLE)


def test_pgmpy_and_we_read_each_others_files(pgmpy, tmp_path):
    save(ASCII, tmp_path / "ours.bif")
    network = pgmpy.readwrite.BIFReader(str(tmp_path / "ours.bif")).get_model()
    assert entries(convert(network)) == entries(ASCII)
    for kind in ("BIF", "XMLBIF", "NET"):
        (tmp_path / "theirs").write_text(str(getattr(pgmpy.readwrite, f"{kind}Writer")(network)))
        assert entries(load(tmp_path / "theirs", format=kind)) == entries(ASCII)


def test_pyagrum_and_we_read_each_others_files(gum, tmp_path):
    save(ASCII, tmp_path / "ours.bif")
    network = gum.loadBN(str(tmp_path / "ours.bif"))
    assert entries(convert(network)) == entries(ASCII)
    for suffix in ("bif", "bifxml", "net", "xdsl"):
        gum.saveBN(network, str(tmp_path / f"theirs.{suffix}"))
        assert entries(load(tmp_path / f"theirs.{suffix}")) == entries(ASCII)


def test_what_cannot_be_converted(monkeypatch):
    with pytest.raises(InputError, match="For a file, use load"):
        convert("alarm.bif")
    with pytest.raises(InputError, match="did you mean pgmpy"):
        export(GARDEN, "pgmp")
    monkeypatch.setitem(sys.modules, "pyagrum", None)
    with pytest.raises(ImportError, match="pip install pyagrum"):
        export(GARDEN, "pyagrum")
