"""Every conversion, and every save and load, keeps every verdict or refuses."""

import copy
import json
import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import networkx
import pytest
import sympy

from indep import (
    BayesNet,
    CertificateError,
    Distribution,
    GraphClass,
    InputError,
    MarkovNet,
    convert,
    export,
    load,
    save,
    verify,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*(rounded|missed a sum)")

p, q, r, s = sympy.symbols("p q r s")
THIRD = Fraction(1, 3)

CLAIMS = [
    "A _||_ B",
    "A _||_ C",
    "A _||_ C | B",
    "A _||_ B or B _||_ C or not A _||_ C",  # true of a chain if B has two states
    "P(A=1) = 1/2",
    "P(A=1) <= 1/2",
    "P(B=1 | A=1) = 1/3",
    "E[B] >= 1",
    "U _||_ A",
    "P(B | do(A)) = P(B | A)",
    "P(B | do(U)) = P(B | U)",
    "identifiable: P(B | do(A))",
    "factorizes: A -> B -> C",
]


def numbers(net, rng):
    """Rows whose decimals seldom end."""
    tables = {}
    for name in net.variables:
        parents = list(net.graph.pred[name])
        tables[name] = {}
        for cell in product(*(net.states[parent] for parent in parents)):
            weights = [rng.choice((1, 1, 2, 4)) for _ in net.states[name]]
            key = ", ".join(map("=".join, zip(parents, cell, strict=True)))
            tables[name][key] = [Fraction(weight, sum(weights)) for weight in weights]
    return net.with_cpts(tables)


def mag(tmp_path, text):
    (tmp_path / "mag.dagitty").write_text(f"mag {{ {text} }}")
    return load(tmp_path / "mag.dagitty")


def independent_in_thirds():
    shares = {"A": (1, 2), "B": (2, 1), "C": (3, 4)}
    cells = product((0, 1), repeat=3)
    return Distribution(["A", "B", "C"], {
        (a, b, c): shares["A"][a] * shares["B"][b] * shares["C"][c] for a, b, c in cells
    })  # fmt: skip


CHAIN, FORK = "A -> B -> C", "A <- U [hidden] -> C; B"
MODELS = {
    "free": lambda *_: BayesNet(CHAIN),
    "three states": lambda *_: BayesNet(CHAIN, states={"B": 3}),
    "states from 1": lambda *_: BayesNet(CHAIN, states={"B": [1, 2]}),
    "bidirected": lambda *_: BayesNet("A -> B; A <-> B; B <-> C"),
    "hidden of one state": lambda *_: BayesNet(FORK, states={"U": 1}),
    "mag": lambda _, folder: mag(folder, CHAIN),
    "mag with numbers": lambda rng, folder: numbers(mag(folder, CHAIN), rng),
    "numbers": lambda rng, _: numbers(BayesNet(CHAIN, states={"B": [1, 2, 3]}), rng),
    "hidden with numbers": lambda rng, _: numbers(BayesNet(FORK, states={"U": 2}), rng),
    "cancelling thirds": lambda *_: BayesNet(CHAIN, states={"B": 3}).with_cpts(
        {
            "A": [0.5, 0.5],
            "B": {"A=0": [THIRD] * 3, "A=1": ["1/7", "5/7", "1/7"]},
            "C": {"B=0": [1, 0], "B=1": [0.5, 0.5], "B=2": [0, 1]},
        }
    ),
    "bare rows": lambda *_: BayesNet(CHAIN).with_cpts(
        {"A": [0.5, 0.5], "B": {"A=0": [p, q], "A=1": [r, s]}}
    ),
    "undirected": lambda *_: MarkovNet("A -- B -- C", states={"B": 3}),
    "undirected and hidden": lambda *_: MarkovNet("A -- U [hidden] -- C; B", states={"U": 1}),
    "weights": lambda *_: MarkovNet("A -- U [hidden]; B; C", states={"U": 2}).with_factors(
        {
            ("A", "U"): {(0, 0): THIRD, (0, 1): 2 * THIRD, (1, 0): 1, (1, 1): 0},
            ("B",): [2, 1],
            ("C",): [Fraction(1, 7**30), 1],
        }
    ),
    "table": lambda *_: independent_in_thirds(),
    "marginal of symbols": lambda *_: Distribution(
        ["A", "B", "Z"], {(0, 0, 0): 1, (0, 0, 1): p, (1, 1, 0): 1}
    ).marginal("A", "B"),
}


def through_file(suffix):
    def there_and_back(model, folder):
        save(model, folder / f"model.{suffix}")
        return load(folder / f"model.{suffix}")

    return there_and_back


def through_library(library, **options):
    def there_and_back(model, _):
        pytest.importorskip(library)
        exported = export(model, library, **options)
        if library != "numpy":
            return convert(exported)
        names = [name for name in model.variables if name not in getattr(model, "hidden", ())]
        return convert(exported, variables=names, states={n: model.states[n] for n in names})

    return there_and_back


def method(name, *arguments):
    def call(model, _):
        if not hasattr(model, name):
            raise InputError(f"there is no {name}")
        return getattr(model, name)(*arguments)

    return call


OF_THE_GRAPH = {suffix: through_file(suffix) for suffix in ("dot", "dagitty", "graph", "txt")}
OF_THE_GRAPH |= {"networkx": through_library("networkx"), "symbolic": method("symbolic")}
OF_THE_GRAPH["attribute"] = lambda model, _: convert(getattr(model, "graph", None))
CONVERSIONS = {
    **{suffix: through_file(suffix) for suffix in ("json", "bif", "uai", "csv")},
    **{library: through_library(library) for library in ("pgmpy", "pyagrum", "pandas")},
    "numpy": through_library("numpy", exact=True),
    "pickle": lambda model, _: pickle.loads(pickle.dumps(model)),
    "deepcopy": lambda model, _: copy.deepcopy(model),
    "moralize": method("moralize"),
    "marginal": method("marginal", "A", "B"),
    **OF_THE_GRAPH,
}


def statuses(model):
    def status(claim):
        try:
            return model.check(claim, timeout=20).status
        except InputError:
            return "refused"

    return {claim: status(claim) for claim in CLAIMS}


@pytest.mark.parametrize("name", MODELS)
def test_a_conversion_keeps_every_verdict_or_refuses(name, tmp_path):
    model = MODELS[name](random.Random(0), tmp_path)
    whole = statuses(model)
    bare = statuses(model.symbolic()) if hasattr(model, "symbolic") else None
    kept = Counter()
    for way, conversion in CONVERSIONS.items():
        try:
            converted = conversion(model, tmp_path)
        except InputError:
            continue
        expected = bare if way in OF_THE_GRAPH else whole
        for claim, status in statuses(converted).items():
            if status == "refused" or "unknown" in (status, expected[claim]):
                continue
            assert status == expected[claim], (way, claim)
            kept[way] += 1
    assert min(kept["json"], kept["pickle"]) == sum(
        map(("proved", "refuted").count, whole.values())
    )
    assert len(kept) >= 4


@pytest.mark.parametrize("name", MODELS)
def test_what_a_file_holds_comes_back_equal(name, tmp_path):
    model = MODELS[name](random.Random(1), tmp_path)
    assert through_file("json")(model, tmp_path) == model
    for way in OF_THE_GRAPH.values() if hasattr(model, "symbolic") else ():
        if model.graph.edges:
            assert way(model, tmp_path) == model.symbolic()
    if isinstance(model, BayesNet) and "numbers" in name:
        assert through_file("bif")(model, tmp_path) == model


@pytest.mark.parametrize("seed", range(12))
def test_a_marginal_or_a_condition_keeps_the_range_of_the_symbols(seed):
    rng = random.Random(seed)
    formulas = [p, 1 - p, 2 * p - 1, 1 - 2 * p + q, q, p * q, 1 - q, 1, 2, p + 1]
    cells = list(product((0, 1), repeat=2))
    weights = dict(zip(cells, [1, *rng.sample(formulas, 3)], strict=True))
    table = Distribution(["A", "Z"], weights)
    pairs = [(table.marginal("A"), "P(A=1)"), (table.condition("Z=0"), "P(A=1 | Z=0)")]
    decided = 0
    for (smaller, chance), sign, bound in product(pairs, ("<=", ">="), ("1/3", "1/2", "2/3")):
        verdict = smaller.check(f"P(A=1) {sign} {bound}", timeout=20)
        expected = table.check(f"{chance} {sign} {bound}", timeout=20).status
        if "unknown" not in (verdict.status, expected):
            assert verify(verdict.to_dict()).status == expected
            decided += 1
    assert decided >= 10


def test_a_counterexample_outside_the_range_is_rejected():
    weights = {(0, 0): 1, (0, 1): p, (1, 0): 1}
    narrow = Distribution(["A", "Z"], weights).marginal("A")
    assert narrow.check("P(A=0) >= 1/2").status == "proved"
    saved = Distribution(["A"], {(0,): 1 + p, (1,): 1}).check("P(A=0) >= 1/2").to_dict()
    assert verify(saved).parameters["p"] < 0
    saved["model"]["admissible"] = [[["symbol", "p"]]]
    with pytest.raises(CertificateError, match="outside their range"):
        verify(saved)
    saved["model"]["admissible"] = [[["symbol", "other"]]]
    with pytest.raises(CertificateError, match="no known symbol"):
        verify(saved)


def test_a_moral_graph_keeps_the_sum_of_a_row_of_symbols():
    rows = {"A": [0.5, 0.5], "B": {"A=0": [p, q], "A=1": [r, s]}}
    net = BayesNet("A -> B").with_cpts(rows)
    moral = net.moralize()
    assert moral.prob("P(A=0)") == Fraction(1, 2)
    assert moral.check("P(B=1 | A=0) = q").status == "proved"
    values = moral.check("A _||_ B").parameters
    assert values["p"] + values["q"] == values["r"] + values["s"] == 1
    assert moral.with_factors({("A",): [1, 3]}).prob("P(A=0)") == Fraction(1, 4)
    assert moral.symbolic() == MarkovNet("A -- B")
    loose = MarkovNet("A", factors={("A",): [p, q]}).check("p + q = 1").to_dict()
    loose["model"]["admissible"] = [[["symbol", "p"], ["symbol", "q"]]]
    with pytest.raises(CertificateError, match="outside their range"):
        verify(loose)
    directed = net.check("A _||_ B").to_dict()
    directed["model"]["admissible"] = [[["+", "-2", ["symbol", "p"]]]]
    with pytest.raises(CertificateError, match="outside their range"):
        verify(directed)


def test_tables_that_cannot_be_written_out_are_not_swapped_for_free_factors():
    net = BayesNet("A <-> B <-> C")
    with pytest.raises(InputError, match=r"any number of states.*tables=False"):
        net.moralize()
    assert not net.moralize(tables=False).separated("A", "C")


def test_networkx_separates_what_we_do():
    net = BayesNet("A <-> B -> C <-> D; U [hidden] -> {A D}")
    for x, y in combinations("ABCD", 2):
        rest = set("ABCD") - {x, y}
        for given in (set(), rest, {min(rest)}, {max(rest)}):
            assert networkx.is_d_separator(net.graph, x, y, given) == net.separated(x, y, given)
    assert BayesNet(net.graph) == net


def test_a_mag_is_saved_as_one(tmp_path):
    model = mag(tmp_path, "X -> Y")
    assert model != BayesNet("X -> Y")
    save(model, tmp_path / "out.dagitty")
    assert (tmp_path / "out.dagitty").read_text().startswith("mag {")
    graph_class = GraphClass("A @-> C <-@ B")
    assert pickle.loads(pickle.dumps(graph_class)) == graph_class


def test_an_edited_row_is_not_put_back(tmp_path):
    rows = {"A": [THIRD, 2 * THIRD], "B": {"A=0": ["1/7", "6/7"], "A=1": [0.5, 0.5]}}
    path = tmp_path / "m.bif"
    save(BayesNet("A -> B").with_cpts(rows), path)
    edited = path.read_text().replace("0.33333333333333333, 0.66666666666666667", "0.25, 0.75")
    path.write_bytes(edited.replace("\n", "\r\n").encode("utf-16"))
    assert load(path).prob("P(A=0, B=0)") == Fraction(1, 28)
    assert load(path, symbolic=True) == BayesNet("A -> B")


@pytest.mark.parametrize("note", ["{", "{'states': 3}", "{'states': {'A': []}}", "{'new': 1}"])
def test_a_damaged_note_is_refused(tmp_path, note):
    (tmp_path / "m.graph").write_text(f'A -> B\n# indep="{note}"\n')
    with pytest.raises(InputError, match=r"damaged|states are missing"):
        load(tmp_path / "m.graph")


def test_awkward_states_survive_in_the_note(tmp_path):
    model = BayesNet("A -> B", states={"A": ["it's", 'a "b"', "\\", "\n}", "雨"]})
    for way in OF_THE_GRAPH.values():
        assert way(model, tmp_path) == model
    assert json.dumps(export(model, "networkx").graph)  # text, so that networkx can write it


def test_other_programs_pass_over_the_note(tmp_path):
    readwrite, gum = pytest.importorskip("pgmpy.readwrite"), pytest.importorskip("pyagrum")
    model = BayesNet("U [hidden] -> A", states={"U": 2}).with_cpts(
        {"U": [THIRD, 2 * THIRD], "A": {"U=0": [0.25, 0.75], "U=1": [0.5, 0.5]}}
    )
    for suffix in ("bif", "uai"):
        save(model, tmp_path / f"m.{suffix}")
        assert "indep=" in (tmp_path / f"m.{suffix}").read_text()
        assert gum.loadBN(str(tmp_path / f"m.{suffix}")).sizeArcs() == 1
    network = readwrite.BIFReader(str(tmp_path / "m.bif")).get_model()
    assert network.get_cpds("U").values[0] == pytest.approx(1 / 3)
    save(model.moralize(), tmp_path / "m.uai")
    assert len(readwrite.UAIReader(str(tmp_path / "m.uai")).get_model().factors) == 2
