"""Tables of outcomes."""

import csv
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import prod

import pytest
from formats.samples import CSV, TABLE, outcomes

from indep import Distribution, InputError, load, save

pytestmark = pytest.mark.filterwarnings("error")

SEMICOLONS = CSV.replace(",", ";").replace(".", ",")
OBSERVED = "Föhn,Wet\n" + "on,yes\n" * 5 + "on,no\n" * 15 + "off,yes\n" * 12 + "off,no\n" * 8


def weighted(name, *cells, separator=","):
    lines = [("Föhn", "Wet", name)]
    for line, cell in zip(CSV.splitlines()[1:], cells, strict=True):
        lines.append((*line.split(",")[:2], cell))
    return "\n".join(map(separator.join, lines))


SAME = {
    "clean": CSV,
    "observations": OBSERVED,
    "semicolons and decimal commas": SEMICOLONS,
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", " | "),
    "spaces": CSV.replace(",", "   "),
    "padded": CSV.replace(",", " , "),
    "separator hint": "sep=;\n" + SEMICOLONS,
    "blank rows": "\n,,\n" + CSV.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CSV.splitlines()),
    "title": "Garden survey\n\n" + CSV,
    "padded title": "Garden survey;;\n;;\n" + SEMICOLONS,
    "title with a comma": "Garden survey, May\n" + CSV,
    "title with two commas": "Garden survey, May, north\n" + CSV,
    "title as wide as the observations": "Garden survey, May\n\n" + OBSERVED,
    "title over observations": "Garden survey,\n" + OBSERVED,
    "fenced": f"```csv\n{CSV}```\n",
    "comments": "# made by hand, twice\n" + CSV + "# the end\n",
    "pandas index": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CSV.splitlines())),
    "R row names": "".join(f"{i},{r}\n" if i else r + "\n" for i, r in enumerate(CSV.splitlines())),
    "quoted decimal commas": weighted("P", '"0,125"', '"0,375"', '"0,3"', '"0,2"'),
    "counts": weighted("Count", "5", "15", "12", "8"),
    "repeated counts": weighted("Freq", "5", "15", "12", "3") + "\noff,no,5",
    "n": weighted("n", "5", "15", "12", "8"),
    "fractions": weighted('"P(Föhn, Wet)"', "1/8", "3/8", "3/10", "1/5"),
    "per cent": weighted("prob", "12.5%", "37.5 %", "30%", "20%"),
    "thousands": weighted("count", "500.000", "1.500.000", "1.200.000", "800.000", separator=";"),
    "spaced thousands": weighted("count", "500", "1 500", "1\u202f200", "800"),
    "weights first": "\n".join(",".join(line.split(",")[::-1]) for line in CSV.splitlines()),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_the_same_table_however_it_was_saved(read, text):
    assert outcomes(read(text, "csv")) == outcomes(TABLE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV.replace("off,no,0.2\n", ""), "probability sums to 0.8"),
        (CSV.replace("on,no", "on,"), "line 3: Wet has no value"),
        (CSV.replace(",0.375", ""), "line 3: probability has no value"),
        (CSV.replace("0.375", "0,375"), "line 3: this row has 4 cells"),
        (CSV.replace("0.375", "many"), "line 3: .* not a number"),
        (CSV.replace("0.375", "=3/8"), "line 3: .* not a number"),
        (CSV.replace("0.375", "-0.375"), "line 3: .* negative"),
        (CSV.replace("on,no", '"on,no'), "line 3: malformed CSV"),
        (CSV.replace("Wet", "Föhn"), "two columns are named Föhn"),
        (CSV.replace("Wet", ""), "line 1: column 2 has no name"),
        (CSV + CSV, "line 6: this row repeats the header"),
        (CSV + "Total,Total,1\n", "Total could be a state, or a total"),
        (SEMICOLONS.replace("0,3\n", "0.3\n"), "line 4: .* another decimal mark"),
        (weighted("count", "500", '"1,500"', "120", "800"), "line 3: .* decimals or thousands"),
        (weighted("count", "5", "1.500", "1", "8", separator=";"), "decimals or thousands"),
        (weighted("count", "0", "0", "0", "0"), "all weights are zero"),
        (weighted("Anzahl", "5", "15", "12", "8"), "Anzahl could be weights or a variable"),
        (weighted("N", "0", "1", "1", "0"), "N could be weights or a variable"),
        ("Anzahl,A,B\n9,a,x\n2,a,y\n7,b,x\n", "Anzahl could be weights or a variable"),
        ("A,probability\nx,0,5\ny,0,5\n", "line 2: this row has 3 cells"),
        ("sex,weight\nf,60\nm,80\nf,70\n", "weight could be weights or a variable"),
        ("A,count,probability\na,1,0.25\nb,3,0.75\n", "both count and probability"),
        ("0,1\n1,0\n", "line 1: .* must name the columns"),
        ("yes,no\nno,no\nyes,yes\nno,yes\n", "line 1: this row looks like data"),
        ("a,x,3\na,y,4\nb,x,1\nb,y,1\n", "line 1: this row looks like data"),
        ("A,B\na,x,u,p\na,y,u,q\nb,x,v,p\n", "line 2: this row looks like data"),
        ("A,B\nann,x,u\nbob,y,v\ncy,z,w\n", "line 2: this row has 3 cells"),
        ("A,B,\nx,u,p\ny,v,q\ny,v,q\n", "line 2: this row has 3 cells"),
        ("A,cases\nx,30\ny,5\ny,7\n", "cases could be weights or a variable"),
        ("A,B\n", "no outcome"),
        ("count\n3\n", "no column of states"),
    ],
)
def test_a_faulty_or_ambiguous_table_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "csv")


def test_a_column_of_counts_frees_the_doubtful_names(read):
    model = read("P,N,weight,count\n0,1,70,1\n1,1,80,3\n", "csv")
    assert model.variables == ("P", "N", "weight")
    assert model.prob("P(P=1)") == Fraction(3, 4)


def test_a_truth_table_is_observations(read):
    assert read("X,Y,Z\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n", "csv").prob("P(Z=1)") == Fraction(1, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,B\nx,NA\ny,z\n", "not as a missing value"),
        ("A,B\nyes,x\nYes,x\n", "Yes was read as a state, apart from yes"),
        ("A,B\n1,x\n1.0,x\n", "apart from 1"),
        ("A,B\n1,x\n2,x\nabout 1,x\n", "all the others are numbers"),
    ],
)
def test_a_doubtful_reading_is_warned_of(read, text, message):
    with pytest.warns(UserWarning, match=message):
        read(text, "csv")


def test_a_spreadsheet_would_run_no_cell(tmp_path):
    states = ["=1+1", "+a", "-b", "@c", "'=d", "-2"]
    model = Distribution(["=HYPERLINK(x)"], dict.fromkeys(((state,) for state in states), 1))
    save(model, tmp_path / "t.csv")
    cells = [row[0] for row in csv.reader((tmp_path / "t.csv").read_text().splitlines())]
    assert cells == ["'=HYPERLINK(x)", "'=1+1", "'+a", "'-b", "'@c", "''=d", "-2"]
    assert load(tmp_path / "t.csv") == model


def test_a_sparse_table_keeps_states_that_never_occur(tmp_path):
    names = [f"X{i}" for i in range(20)]
    model = Distribution(names, {(0,) * 20: 1, (1, 0) * 10: 2}, states=3)
    save(model, tmp_path / "t.csv")
    assert load(tmp_path / "t.csv") == model


TRICKY_NAMES = ["A", "0", "id", "rownames", "#", "# a", "p", "n", "share", "from", "to", "a\\b"]
TRICKY_STATES = [
    *[("none", "some", last) for last in ("lots", "all", "All", "Total", "Sum")],
    *[("2", "0", "1"), ("1", "2", "3"), ("1", "1.0", "NA"), ("AA", "Aa", "aa")],
    *[("A", "to", "count"), ("->", "<-", "--"), ("# x", "Total", "sep=;")],
]


@pytest.mark.parametrize("states", TRICKY_STATES, ids="-".join)
@pytest.mark.parametrize("weights", [(1, 2, 3), (1, 1, 2)])
def test_what_was_saved_loads_back_the_same_and_in_silence(tmp_path, states, weights):
    weight = dict(zip(states, weights, strict=True))
    for names in [*combinations(TRICKY_NAMES, 1), *pairwise(TRICKY_NAMES)]:
        cells = product(states, repeat=len(names))
        table = {cell: prod(map(weight.get, cell)) for cell in cells}
        model = Distribution(names, table, states=dict.fromkeys(names, states))
        save(model, tmp_path / "t.csv")
        back = load(tmp_path / "t.csv")
        assert (back.variables, back.states) == (names, model.states)
        assert outcomes(back) == outcomes(model)
