"""BIF, XMLBIF, NET and UAI."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from formats.samples import (
    BIF,
    GARDEN,
    JAVABAYES,
    MARKOV_UAI,
    NET,
    OLD_XMLBIF,
    UAI,
    WITH_TABLES,
    XMLBIF,
    entries,
)

from indep import BayesNet, InputError, MarkovNet
from indep.api import data_of

FIELD = json.loads((Path(__file__).parents[1] / "cases" / "field.json").read_text())["cases"]
READER_CASES = [c for c in FIELD if c["kind"] == "reader" and "format" in c["input"]]


@pytest.mark.parametrize(("suffix", "text"), WITH_TABLES)
def test_each_format_gives_the_same_network(read, suffix, text):
    assert read(text, suffix) == GARDEN
    assert read(text, suffix, symbolic=True) == GARDEN.symbolic()


@pytest.mark.parametrize("case", READER_CASES, ids=lambda case: case["input"]["format"])
def test_field_case(read, case):
    model, answer = read(case["input"]["text"], case["input"]["format"]), case["answer"]
    if "edges" in answer:
        assert set(model.graph.edges) == set(map(tuple, answer["edges"]))
        assert set(model.graph) == set(answer.get("nodes", ())).union(*answer["edges"])
        return
    child = answer["variable"]
    for label, row in answer["rows"].items():
        given = list(zip(answer["parents"], label.split(","), strict=True))
        for state, value in zip(model.states[child], row.split(), strict=True):
            assert entries(model)[child, frozenset([*given, (child, state)])] == Fraction(value)


def test_field_rows_are_summed_exactly(read, recwarn):
    [sums] = [c["answer"] for c in FIELD if c["kind"] == "reader" and "rows" in c["input"]]
    for row, answer in sums.items():
        recwarn.clear()
        model = read(BIF.replace("0.5, 0.3, 0.2", row), "bif")
        total = Fraction(answer["exact_sum"])
        assert model.prob("P(Sky=clear)") == Fraction(row.split()[0]) / total
        assert len(recwarn) == (total != 1)


def test_one_warning_counts_repeated_rounded_rows(read):
    text = BIF.replace("0.4, 0.6", "0.4, 0.5999").replace("0.2, 0.8", "0.4, 0.5999")
    with pytest.warns(UserWarning, match="2 rows") as caught:
        read(text, "bif")
    assert len(caught) == 1


@pytest.mark.parametrize(
    "text",
    [
        BIF.replace("(on, clear) 0, 1;", "default 0, 1;"),
        BIF.replace("(off, black) 0.9, 0.1;", "default 9/10 1/10;"),
        BIF.replace("(on, grey) 0.2, 0.8;", "property lacks its semicolon\n(on, grey) 0.2, 0.8;"),
        BIF.replace("(on, grey)", "property over\n two lines;\n(on,\n grey) /* a;\n} */"),
        re.sub("network|variable|probability|type|discrete|table", lambda m: m[0].upper(), BIF),
        BIF[BIF.index("probability") :] + BIF[: BIF.index("probability")],
        "".join(BIF.split("\n")),
    ],
)
def test_other_spellings_of_bif(read, text):
    assert read(text, "bif") == GARDEN


@pytest.mark.parametrize("state", ["<5", ">=7.5", "12+", "a/b", "4_5", "-2", "very dark", "(1_2]"])
def test_bare_state_names_in_bif(read, state):
    model = read(BIF.replace("black", state), "bif")
    assert model.states["Sky"] == ("clear", "grey", state)
    assert model.prob(f'P(Wet=yes | Föhn=off, Sky="{state}")') == Fraction(9, 10)


def test_xmlbif_under_the_suffix_bif(read):
    assert read(XMLBIF, "bif") == GARDEN


def test_old_xmlbif_has_labelled_and_default_rows(read):
    rows = (
        "<DEFAULT><TABLE>0.1 0.9</TABLE></DEFAULT>"
        "<ENTRY><VALUE>off</VALUE><VALUE>grey</VALUE><TABLE>0.3 0.7</TABLE></ENTRY>"
    )
    model = read(re.sub("<TABLE>0 .*</TABLE>", rows, OLD_XMLBIF), "xml")
    assert model.prob("P(Wet=yes | Föhn=off, Sky=grey)") == Fraction(3, 10)
    assert model.prob("P(Wet=yes | Föhn=on, Sky=grey)") == Fraction(1, 10)


def test_net_may_be_flat_or_wrapped_in_a_class(read):
    flat = re.sub(r"data = ([^;]*)", lambda m: f"data = ({re.sub('[()]', ' ', m[1])})", NET)
    assert read(flat, "net") == GARDEN
    body = NET[NET.index("node F") :]
    assert read(f"class garden {{ inputs = (); node_size = (8 4); {body} }}", "net") == GARDEN


@pytest.mark.parametrize(
    ("attributes", "states"),
    [
        ("subtype = interval; state_values = (0 1 2.5 inf);", ("0 - 1", "1 - 2.5", "2.5 - inf")),
        ("subtype = number; state_values = (1 2 4);", ("1", "2", "4")),
        ("", ("0", "1", "2")),
    ],
)
def test_blank_labels_in_net(read, attributes, states):
    text = NET.replace('("clear" "grey" "black");', f'("" "" ""); {attributes}')
    assert read(text, "net").states["Sky"] == states


def test_uai_runs_the_last_variable_fastest(read):
    model = read(UAI, "uai")
    assert isinstance(model, BayesNet)
    assert model.prob("P(2=0 | 0=0, 1=2)") == Fraction(3, 10)
    assert model.prob("P(2=0 | 0=1, 1=0)") == Fraction(4, 10)


def test_markov_uai_with_a_constant_factor_and_a_lone_variable(read):
    model = read(MARKOV_UAI, "uai")
    assert isinstance(model, MarkovNet)
    assert model.prob("P(1=1, 0=0, 2=1)") == Fraction(3, 32)
    assert read(MARKOV_UAI, "uai", symbolic=True) == MarkovNet("0 -- 1; 2", states={"1": 3})


@pytest.mark.parametrize("row", ["0.199, 0.799", "0.198, 0.792", "0.202, 0.808"])
def test_a_published_row_may_miss_by_a_hundredth(read, row):
    first, second = map(Fraction, row.split(","))
    with pytest.warns(UserWarning, match="divided by its sum"):
        model = read(BIF.replace("0.2, 0.8", row), "bif")
    assert model.cpt("Wet")["on", "grey", "yes"] == first / (first + second)


TABLE_FAULTS = [
    ("bif", BIF, "  (on, grey) 0.2, 0.8;\n", "", r"line 18: .*Föhn=on, Sky=grey\) is missing"),
    ("bif", BIF, "(on, grey)", "(off, grey)", "line 22: .* is given twice"),
    ("bif", BIF, "(on, grey)", "(on, gray)", "line 21: .*did you mean grey"),
    ("bif", BIF, "(on, grey)", "(on)", "line 21: .* 1 states for 2 parents"),
    ("bif", BIF, "(on, grey)", "(on, grey", r"line 21: expected \)"),
    ("bif", BIF, "0.2, 0.8;", "0.2, 0.8", "line 21: expected ;"),
    ("bif", BIF, "0.2, 0.8", "0.2, 0.7", "line 21: .* sums to 0.9"),
    ("bif", BIF, "0.2, 0.8", "0.2, 0.789", "line 21: .* sums to 0.989"),
    ("bif", BIF, "0.2, 0.8", "0, 0", "line 21: .* sums to 0"),
    ("bif", BIF, "0.2, 0.8", "0,2 0,8", "line 21: .* 4 numbers for 2 states"),
    ("bif", BIF, "0.2, 0.8", "-0.2, 1.2", "line 21: .* is negative"),
    ("bif", BIF, "0.2, 0.8", "0.2, nan", "line 21: .* not a number"),
    ("bif", BIF, "0.2, 0.8", "0.2, 0_8", "line 21: .* not a number"),
    ("bif", BIF, "(on, grey)", "property function max; (on, grey)", "line 21: .*noisy-max"),
    ("bif", BIF, "(on, grey)", "default 1 0; default", "line 21: .* second default"),
    ("bif", BIF, "0.1;\n}", "0.1;\n}\nprobability (Sky) {}", "line 26: .* table on line 15"),
    ("bif", JAVABAYES, " 1e-1", "", "line 8: .* 11 numbers, not 12"),
    ("xml", XMLBIF, "<TABLE>0.25 0.75</TABLE>", "", r"line 7: .*P\(Föhn\) is missing"),
    ("xml", XMLBIF, "DEFINITION", "PROBABILITY", "line 9: .* in doubt"),
    ("net", NET, "data = (0.25 0.75);", "", "line 5: .* has no data"),
    ("net", NET, "data = (0.25 0.75);", "model_data = (if (a == b, 1, 0));", "model_data"),
    ("net", NET, "(0.2 0.8) (0.3 0.7))", "(0.2 0.8)) ((0.3 0.7))", "line 8: the brackets"),
    ("net", NET, "0.1)));", "0.1));", "line 8: .* leaves a bracket open"),
    ("net", NET, "0.1)));", "0.1))));", "line 8: .* never opened"),
    ("uai", UAI, "12\n", "11\n", "line 11: .* 12 entries, but the file says 11"),
    ("uai", UAI, " 0.3 0.2\n", "", "line 14: the file ends too soon"),
    ("uai", UAI, "0.3 0.2\n", "0.3 0.2\n4", "line 15: '4' stands after the last table"),
    ("uai", MARKOV_UAI, "1 2 3 4 0 6", "0 0 0 0 0 0", "line 9: .* all zeros"),
    ("uai", MARKOV_UAI, "1 2 3 4 0 6", "1 2 3 4 0 -6", "line 9: .* negative"),
]


@pytest.mark.parametrize(("suffix", "text", "old", "new", "message"), TABLE_FAULTS)
def test_a_faulty_table_is_named_and_the_graph_still_loads(read, suffix, text, old, new, message):
    with pytest.raises(InputError, match=rf"(?s)model\.{suffix}: .*{message}.*--symbolic"):
        read(text.replace(old, new), suffix)
    assert read(text.replace(old, new), suffix, symbolic=True) == read(text, suffix, symbolic=True)


def test_a_file_cut_short_is_not_silently_a_smaller_graph(read):
    text = BIF[: BIF.index("probability ( Wet")]
    with pytest.raises(InputError, match="line 9: Wet has no table"):
        read(text, "bif")
    with pytest.warns(UserWarning, match="no table for Wet"):
        assert data_of(read(text, "bif", symbolic=True)).parents["Wet"] == ()


UNMODELLED = [
    ("bif", BIF, "discrete [ 3 ] { clear, grey, black }", "continuous", "line 7: .*'continuous'"),
    ("xml", XMLBIF, '"nature"><NAME>Sky', '"decision"><NAME>Sky', "line 4: Sky .*'decision'"),
    ("net", NET, "discrete node", "continuous node", "line 3: 'continuous node Sky' is not"),
    ("net", NET, "discrete node", "decision", "line 3: 'decision Sky' is not"),
    ("net", NET, "discrete node", "utility", "line 3: 'utility Sky' is not"),
]


@pytest.mark.parametrize(("suffix", "text", "old", "new", "message"), UNMODELLED)
def test_a_node_that_is_not_modelled_does_not_hide_the_graph(read, suffix, text, old, new, message):
    with pytest.raises(InputError, match=rf"(?s){message}.*--symbolic"):
        read(text.replace(old, new), suffix)
    graph = read(text.replace(old, new), suffix, symbolic=True).graph
    assert set(graph.edges) == {("Föhn", "Wet"), ("Sky", "Wet")}


GRAPH_FAULTS = [
    ("bif", BIF, "Wet | Föhn, Sky", "Wet | Föhn, Ski", "line 18: .*did you mean Sky"),
    ("bif", BIF, "Wet | Föhn, Sky", "Wet | Sky, Sky", "line 18: .* names Sky twice"),
    ("bif", BIF, "Wet | Föhn, Sky", "Wet, Föhn | Sky", "line 18: .* exactly one variable"),
    ("bif", BIF, "( Sky )", "( Sky | Wet )", "cycle: (Sky -> Wet -> Sky|Wet -> Sky -> Wet)"),
    ("bif", BIF, "0.1;\n}", "0.1;\n}\nprobability (Sky | Föhn) {}", "line 26: .* other parents"),
    ("bif", BIF, "variable Sky", "variable Wet", "line 9: Wet was already declared on line 6"),
    ("bif", BIF, "[ 3 ]", "[ 4 ]", "line 7: Sky lists 3 states"),
    ("bif", BIF, "grey, black", "grey, grey", "line 6: Sky has the state grey twice"),
    ("bif", BIF, "variable Sky", "/* variable Sky", "line 6, column 1: .* never closed"),
    ("bif", BIF, "variable Sky", "network b {} variable Sky", "line 6: .* second network"),
    ("bif", BIF, "0.1;\n}", "0.1;", "line 24, .* ends too soon"),
    ("bif", BIF, "variable Sky", "varible Sky", "line 6, column 1: expected .*variable"),
    ("xml", XMLBIF, "<GIVEN>Sky</GIVEN>", "<PARENT>Sky</PARENT>", "line 9: <PARENT> does not"),
    ("xml", XMLBIF, "<GIVEN>Sky</GIVEN>", "<GIVEN>Sky</FOR>", "line 9: .*mismatched tag"),
    ("xml", XMLBIF, "<FOR>Sky</FOR>", "", "line 8: .* exactly one <FOR>"),
    ("xml", XMLBIF, "BIF", "pmml", "line 2: this XML is not XMLBIF"),
    ("xml", XMLBIF, "<BIF ", '<!DOCTYPE BIF [<!ENTITY a "b">]><BIF ', "line 2: XML entities"),
    ("xml", XMLBIF, "<BIF ", '<!DOCTYPE BIF SYSTEM "d"><BIF a="&b;" ', "line 2: XML entities"),
    ("net", NET, "(Wet | Föhn Sky)", "(Wet Föhn | Sky)", "line 7: .* exactly one node"),
    ("net", NET, 'label = "";', 'label = ""', "line 3: expected ;"),
    ("uai", UAI, "BAYES", "BAYS", "line 1: expected BAYES or MARKOV"),
    ("uai", UAI, "3 0 1 2", "3 1 2 3", "line 6: there is no variable 3"),
    ("uai", UAI, "2 3 2", "2 0 2", "line 3: 1 has no states"),
    ("uai", UAI, "2 3 2", "2 ² 2", "line 3: expected the number of states"),
]


@pytest.mark.parametrize(("suffix", "text", "old", "new", "message"), GRAPH_FAULTS)
@pytest.mark.parametrize("symbolic", [False, True])
def test_a_malformed_file_is_refused(read, suffix, text, old, new, message, symbolic):
    with pytest.raises(InputError, match=message) as caught:
        read(text.replace(old, new), suffix, symbolic=symbolic)
    assert "--symbolic" not in str(caught.value)


def test_markov_factors_that_rule_out_everything(read):
    with pytest.raises(InputError, match="rule out every outcome"):
        read("MARKOV 1 2 2 1 0 1 0  2 1 0  2 0 1", "uai")
