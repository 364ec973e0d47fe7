"""Sheets that are no plain list of outcomes: graphs, two-way tables, margins and row numbers."""

import pytest
from formats.samples import outcomes

from indep import BayesNet, Distribution, InputError, MarkovNet, convert

pytestmark = pytest.mark.filterwarnings("error")

CHAIN = BayesNet("A -> B -> C")
COUNTS = {("x", "p"): 1, ("x", "q"): 2, ("y", "p"): 3, ("y", "q"): 1}
TABLE = Distribution(["a", "b"], COUNTS)
LONG = "a,b,Freq\nx,p,1\nx,q,2\ny,p,3\ny,q,1\n"


def as_people_save(text):
    yield text
    yield from (text.replace(",", separator) for separator in ";\t")
    yield "Survey of May\n\n" + text.replace("\n", "\r\n,,\r\n")


@pytest.mark.parametrize(
    "text",
    [
        '"","A","B","C"\n"A",0,1,0\n"B",0,0,1\n"C",0,0,0\n',
        ",A,B,C\na,0,1,0\nb,0,0,1\nc,0,0,0\n",
        "node,A,B,C\nC,0,0,0\nA,0,1.0,0\nB,0,0,1.0\n",
        "A,B,C\nA,0,1,0\nB,0,0,1\nC,0,0,0\n",
        ",A,B,C\nA,,1,\nB,,,1\nC,,,\n",
        ",A,B,C\nA,FALSE,TRUE,FALSE\nB,FALSE,FALSE,TRUE\nC,FALSE,FALSE,FALSE\n",
        "from\\to,A,B,C\nA,0,1,0\nB,0,0,1\nC,0,0,0\n",
    ],
)
def test_a_matrix_with_named_rows_is_a_graph(read, text):
    for saved in as_people_save(text):
        assert read(saved, "csv") == read(saved, "csv", format="adjacency") == CHAIN


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("adjacency", "A,B,C\n0,1,0\n0,0,1\n0,0,0\n"),
        ("adjacency", ",A,B,C\n0,0,1,0\n1,0,0,1\n2,0,0,0\n"),
        ("edges", "from,to\nA,B\nB,C\n"),
        ("edges", "Target,Source\nB,A\nC,B\n"),
        ("edges", '"","from","to"\n"1","A","B"\n"2","B","C"\n'),
        ("edges", "A,B\nB,C\n"),
    ],
)
def test_a_graph_that_could_be_data_needs_its_format(read, format, text):
    for saved in as_people_save(text):
        with pytest.raises(InputError, match=f'format="{format}"'):
            read(saved, "csv")
        assert isinstance(read(saved, "csv", format="observations"), Distribution)
        assert read(saved, "csv", format=format) == CHAIN


@pytest.mark.parametrize(
    "text",
    [
        "from,edge,to\nA,-->,B\nC,<--,B\n",
        "ID,Variable 1,Dependency,Variable 2\n1,A,->,B\n2,B,->,C\n",
        "Variable 2,Dependency,Variable 1,ID\nB,->,A,1\nC,->,B,2\n",
        "A,->,B\nB,->,C\n",
    ],
)
def test_a_column_of_arrows_shows_a_list_of_edges(read, text):
    for saved in as_people_save(text):
        assert read(saved, "csv") == read(saved, "csv", format="edges") == CHAIN
    assert read(text, "txt") == CHAIN


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("0,1,2\n0,1,0\n0,0,1\n0,0,0\n", "0 -> 1 -> 2"),
        (",0,1,2\n0,0,1,0\n1,0,0,1\n2,0,0,0\n", "0 -> 1 -> 2"),
        ("1,2,3\n1,0,1,0\n2,0,0,1\n3,0,0,0\n", "1 -> 2 -> 3"),
    ],
)
def test_a_matrix_may_number_its_columns(read, text, graph):
    for saved in as_people_save(text):
        assert read(saved, "csv") == read(saved, "adjacency") == BayesNet(graph)


@pytest.mark.parametrize("suffix", ["csv", "txt", "adjacency"])
@pytest.mark.parametrize("separator", ",\t ")
@pytest.mark.parametrize("digits", ["", ".000e+00"])
def test_a_bare_matrix_gets_names(read, suffix, separator, digits):
    rows = (separator.join(bit + digits for bit in row) for row in ("010", "001", "000"))
    with pytest.warns(UserWarning, match="X1 to X3"):
        assert read("\n".join(rows) + "\n\n", suffix) == BayesNet("X1 -> X2 -> X3")


def test_edges_of_other_kinds(read):
    assert read(",A,B\nA,0,1\nB,1,0\n", "csv") == MarkovNet("A -- B")
    with pytest.warns(UserWarning, match="a node with no edge: C"):
        assert read("from,to,type\nA,B,<->\nC,,\n", "edges") == BayesNet("A <-> B; C")
    assert read("from,to,weight\nA,B,0.5\nB,C,2\n", "edges") == CHAIN
    assert read("ID,Variable 1,Dependency,Variable 2\n1,A,-,B\n", "edges") == MarkovNet("A -- B")


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("csv", ",A,B\nA,0,2\nB,3,0\n", "line 2: an adjacency matrix holds 0 and 1"),
        ("csv", ",A,B,C\nA,0,1,0\nB,1,0,1\nC,0,0,0\n", "line 3: .* mixes"),
        ("adjacency", "A,B\n0,1\n0,0\n1,1\n", "is square"),
        ("adjacency", ",A,B\nX,0,1\nY,0,0\n", "names of its columns"),
        ("csv", "a\\b,p,q\nx,1,2\ny,3,n/a\n", "line 3: under q, .* not a number"),
        ("edges", "from,to\nA,B\nb,C\n", "one node or two"),
        ("edges", "from,to,weight\nA,B,1\nB,C,0\n", "weight may say that a row is no edge"),
        ("edges", "from,to,strength\nA,B,0.9\nB,C,0.01\n", "strength may say"),
        ("csv", "a\\b,p,q,Total\nx,1,2,3\ny,3,1,5\n", "Total are not the sums"),
        ("csv", "a\\b,p,q,Alle\nx,1,2,3\ny,3,1,4\nAlle,4,3,7\n", "name them Total"),
        ("csv", ",A,B,C\nA,0,yes,0\nB,0,0,1\nC,0,0,0\n", "data or a graph"),
        ("csv", "A,B\n0,1\n1,1\nA,B\n0,0\n", "line 4: this row repeats the header"),
        ("edges", "from,to,type\nA,B,->\nC,,->\n", "line 3: this edge lacks an end"),
        ("edges", "u,v\nA,B\n", "a header or an edge"),
        ("edges", "from,to,type\nA,B,o->\n", "line 2: .* not modelled"),
        ("csv", "a\\b,p,q\nx,0.2,0.8\ny,0.5,0.5\n", "each row sums to the whole"),
        ("csv", "a\\b,p,q\nx,20%,50%\ny,80%,50%\n", "each column sums to the whole"),
        ("csv", "a\\b,p,q\nx,1,2\ny,3,\n", "line 3: q has no value"),
    ],
)
def test_an_unclear_sheet_is_refused(read, suffix, text, message):
    with pytest.raises(InputError, match=message):
        read(text, suffix)


@pytest.mark.parametrize(
    "text",
    [
        "a\\b,p,q\nx,1,2\ny,3,1\n",
        "a / b,p,q\nx,10,20\ny,30,10\n",
        ",b,\na,p,q\nx,1,2\ny,3,1\n",
        "b,p,q\na,,\nx,1,2\ny,3,1\n",
        "rownames,a,b,Freq\n1,x,p,1\n2,x,q,2\n3,y,p,3\n7,y,q,1\n",
        ",Unnamed: 0,a,b,Freq\n0,0,x,p,1\n1,1,x,q,2\n2,2,y,p,3\n3,3,y,q,1\n",
        "a\\b,p,q,Total\nx,1,2,3\ny,3,1,4\nTotal,4,3,7\n",
        "a\\b,p,q,Total\nx,1,2,3\ny,3,1,4\n",
        "ID,a,b,count\n1,x,p,1\n2,x,q,2\n3,y,p,3\n4,y,q,1\n",
    ],
)
def test_labels_and_titles_that_leave_no_doubt(read, text):
    for saved in as_people_save(text):
        assert outcomes(read(saved, "csv")) == outcomes(TABLE)


@pytest.mark.parametrize(
    ("text", "names", "states"),
    [
        (",p,q\nx,1,2\ny,3,1\n", ("row", "column"), "xp"),
        ('"p" "q"\n"x" 1 2\n"y" 3 1\n', ("row", "column"), "xp"),
        (",0,1\n0,1,2\n1,3,1\n", ("row", "column"), "00"),
        ("a,0,1\n0,1,2\n1,3,1\n", ("a", "column"), "00"),
    ],
)
def test_a_two_way_table_that_lacks_a_name(read, text, names, states):
    with pytest.warns(UserWarning, match="two-way table"):
        model = read(text, "csv")
    assert model.variables == names
    assert 7 * model.prob(f"P({names[0]}={states[0]}, {names[1]}={states[1]})") == 1


@pytest.mark.parametrize(
    "text",
    [
        LONG + "x,Total,5\ny,Total,4\n",
        "die,even,count\n1,no,1\n2,yes,1\n3,no,1\n4,yes,1\n",
        "case,b,count\n1,no,1\n2,yes,1\n3,no,1\n",
        "a,p1,q1\nx,1,0\ny,0,1\n",
        "X,Y,Z\n" + "".join(f"{x},{y},{(x + y) % 3}\n" for x in range(3) for y in range(3)),
        "parent,child\ntall,tall\ntall,short\nshort,short\n",
        "A,B\nx,u\ny,v\ny,v\n",
    ],
)
def test_the_plain_layout_is_read_as_it_stands(read, text):
    header, *rows = (line.split(",") for line in text.splitlines())
    columns = zip(header, zip(*rows, strict=True), strict=True)
    states = {name: set(column) for name, column in columns if name not in ("count", "Freq")}
    assert {name: set(seen) for name, seen in read(text, "csv").states.items()} == states


@pytest.mark.parametrize(
    "text",
    ["X,Y,p\nsun,1,0.5\nrain,2,0.5\n", "X,Y,P\n0,1,1/2\n1,2,1/2\n", "X,Y,Z\n0,0,0\n1,1,1\n"],
)
def test_two_plain_outcomes_are_no_two_way_table(read, text):
    assert read(text, "csv").variables[:2] == ("X", "Y")


def test_states_that_only_look_like_totals_stay(read):
    text = "a,b,count\nall,p,1\nsome,p,2\nnone,p,4\nall,q,2\nsome,q,2\nnone,q,1\n"
    assert read(text, "csv").states["a"] == ("all", "some", "none")
    # In this table the last state of each variable is the sum of the others, by chance.
    for labels in ("012", "abc"):
        weights = dict(zip(labels, (1, 1, 2), strict=True))
        rows = "".join(f"{i},{j},{weights[i] * weights[j]}\n" for i in labels for j in labels)
        assert read("a,b,count\n" + rows, "csv").states["a"] == tuple(labels)


def test_frames_are_read_like_files():
    pandas, networkx = pytest.importorskip("pandas"), pytest.importorskip("networkx")
    frame = pandas.DataFrame([c for c, n in COUNTS.items() for _ in range(n)], columns=["a", "b"])
    for name in ("All", "Total"):
        crossed = pandas.crosstab(frame.a, frame.b, margins=True, margins_name=name)
        assert outcomes(convert(crossed)) == outcomes(TABLE)
    with pytest.raises(InputError, match="name them Total"):
        convert(pandas.crosstab(frame.a, frame.b, margins=True, margins_name="Zusammen"))
    assert convert(networkx.to_pandas_adjacency(CHAIN.graph)) == CHAIN
    edges = networkx.to_pandas_edgelist(CHAIN.graph)
    with pytest.raises(InputError, match='list of edges, put a column of "->" between'):
        convert(edges)
    edges.insert(1, "sign", "->")
    assert convert(edges) == CHAIN


@pytest.mark.parametrize("gap", ["NA", "#N/A", "NaN", "?"])
def test_a_row_with_a_missing_number_is_not_the_header(read, gap):
    with pytest.warns(UserWarning, match="not as a missing value"):
        table = read(f"A,B\nx,1\ny,{gap}\nx,0\nx,1\n", "csv")
    assert table.variables == ("A", "B")
    assert table.prob("4 P(A=y)") == 1


def test_a_conditional_table_is_no_joint_one(read):
    with pytest.raises(InputError, match="conditional table"):
        read("A,B,P(B|A)\n0,0,1\n1,1,1\n", "csv")
    assert read("A,P(A|C=1)\n0,0.5\n1,0.5\n", "csv").variables == ("A",)


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C\nA,1,0.5,0.25\nB,0.5,1,0.5\nC,0.25,0.5,1\n",
        '"";"A";"B"\n"A";2,5;-0,5\n"B";-0,5;1\n',
        '"A" "B"\n"A" 4 -2\n"B" -2 4\n',
    ],
)
def test_a_covariance_matrix_is_no_two_way_table(read, text):
    with pytest.raises(InputError, match="covariances or correlations"):
        read(text, "csv")
    assert read(text, "csv", format="covariance").check("A _||_ B").status == "refuted"


@pytest.mark.parametrize("cells", [(0.4, 0.1), (40, 10), (37.5, 12.5)])
def test_symmetric_counts_and_shares_are_a_two_way_table(read, cells):
    same, other = cells
    with pytest.warns(UserWarning, match="two-way table"):
        table = read(f",u,v\nu,{same},{other}\nv,{other},{same}\n", "csv")
    assert float(table.prob("P(row=u | column=u)")) == pytest.approx(same / (same + other))


@pytest.mark.parametrize(
    "text", [',u,v\nu,"1,250",30.0\nv,30.0,"2,100"\n', ";u;v\nu;1.250;30,0\nv;30,0;2.100\n"]
)
def test_symmetric_counts_may_have_marks_for_thousands(read, text):
    with pytest.warns(UserWarning, match="two-way table"):
        assert str(read(text, "csv").prob("P(row=u)")) == "128/341"


def test_an_ambiguous_mark_in_a_symmetric_table_is_named(read):
    with pytest.raises(InputError, match=r"line 2: .* decimals or thousands"):
        read(',u,v\nu,"1,250",30\nv,30,"2,100"\n', "csv")
