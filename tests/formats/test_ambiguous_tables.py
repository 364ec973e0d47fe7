"""A table with two readings is refused, and each way to choose one works."""

import re
from fractions import Fraction

import pytest
from support.command import assert_refused, run

from indep import InputError, convert, load

pytestmark = pytest.mark.filterwarnings("ignore:this was read as a two-way", "ignore:in the column")

LONG = "A,B,Freq\nx,p,1\nx,q,2\ny,p,3\ny,q,1\n"
LEVELS = "A,B\n2,2\n" + "0,0\n0,1\n1,0\n1,1\n" * 2
# The text, the cause, and under each format that is advised a probability with its value.
CASES = {
    "small counts": (
        "A,B,cases\n0,0,3\n0,1,1\n1,0,1\n1,1,3\n",
        "cases could be weights or a variable",
        {"counts": ("P(A=0, B=0)", "3/8"), "observations": ("P(cases=3)", "1/2")},
    ),
    "counts that are states elsewhere": (
        "A,B,people\n1,1,2\n1,2,1\n2,1,1\n2,2,2\n",
        "people could be weights or a variable",
        {"counts": ("P(A=1, B=1)", "1/3"), "observations": ("P(A=1, B=1)", "1/4")},
    ),
    "a sum": (
        "A,B,S\n0,0,0\n0,1,1\n1,0,1\n1,1,2\n",
        "S could be weights or a variable",
        {"counts": ("P(A=1)", "3/4"), "observations": ("P(S=1)", "1/2")},
    ),
    "state counts": (LEVELS, "number of states", {"observations": ("P(A=2)", "1/9")}),
    "margins": (
        LONG + "x,Sum,3\ny,Sum,4\n",
        "Sum could be a state, or a total",
        {"counts": ("P(B=Sum)", "1/2")},
    ),
    "a row of totals": (
        "A,B\n0,1\n0,1\n1,1\nTotal,3\n",
        "looks like a total",
        {"observations": ("P(A=Total)", "1/4")},
    ),
    "shares beside counts": (
        "A,prop,count\nx,0.25,1\ny,0.75,3\n",
        "prop could be a variable",
        {"counts": ("P(A=x)", "1/4")},
    ),
    "two-way": (
        "A,u,v\nx,1,2\ny,3,1\n",
        "could be variables, or states of one",
        {
            "crosstab": ("P(A=x)", "3/7"),
            "observations": ("P(A=x)", "1/2"),
            "counts": ("P(A=x)", "2/3"),
        },
    ),
    "a word among numbers": (
        "A,B\ny,refused\nx,0\nx,1\n",
        "could be data, or the header",
        {"observations": ("P(A=y)", "1/3")},
    ),
}


@pytest.mark.parametrize(("text", "cause", "readings"), CASES.values(), ids=CASES)
def test_each_advised_format_gives_its_reading(tmp_path, text, cause, readings):
    path = tmp_path / "t.csv"
    path.write_text(text)
    with pytest.raises(InputError, match=cause) as refusal:
        load(path)
    assert re.findall(r'format="(\w+)"', str(refusal.value)) == list(readings)
    refused = run("show", path)
    assert_refused(refused, cause)
    assert re.findall(r"--format (\w+)", refused.stderr) == list(readings)
    for format, (expression, value) in readings.items():
        assert load(path, format=format).prob(expression) == Fraction(value)
        assert run("prob", path, expression, "--format", format).stdout.split()[0] == value


@pytest.mark.parametrize("name", [name for name in CASES if name != "a word among numbers"])
def test_each_advised_edit_gives_its_reading_in_a_file_and_a_frame(read, tmp_path, name):
    pandas = pytest.importorskip("pandas")
    text, cause, readings = CASES[name]
    header, *rows = text.splitlines()
    edited = {
        "observations": [f"{header},count", *(f"{row},1" for row in rows)],
        "counts": [header.rpartition(",")[0] + ",count (as listed)", *rows],
        "crosstab": [header.replace("A", "A\\B"), *rows],
    }
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=cause) as refusal:
        convert(pandas.read_csv(tmp_path / "t.csv"))
    assert "format" not in str(refusal.value)
    for format, (expression, value) in readings.items():
        model = read("\n".join(edited[format]), "csv")
        assert model.prob(expression) == Fraction(value)
        assert convert(pandas.read_csv(tmp_path / "model.csv")) == model
