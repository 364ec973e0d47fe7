"""One small network in each format, and plain views of models to compare."""

from fractions import Fraction
from itertools import product
from math import prod

from indep import BayesNet, Distribution
from indep.api import GraphClass, data_of, drawing_of
from indep.formats.edges import signed_edges

# No two rows agree and the parents differ in size, so any transposition shows.
GARDEN = BayesNet(
    "Föhn -> Wet <- Sky",
    states={"Föhn": ["on", "off"], "Sky": ["clear", "grey", "black"], "Wet": ["yes", "no"]},
).with_cpts(
    {
        "Föhn": [0.25, 0.75],
        "Sky": [0.5, 0.3, 0.2],
        "Wet": {
            "Föhn=on, Sky=clear": [0, 1],
            "Föhn=on, Sky=grey": [0.2, 0.8],
            "Föhn=on, Sky=black": [0.3, 0.7],
            "Föhn=off, Sky=clear": [0.4, 0.6],
            "Föhn=off, Sky=grey": [0.55, 0.45],
            "Föhn=off, Sky=black": [0.9, 0.1],
        },
    }
)

BIF = """network garden {
}
variable Föhn {
  type discrete [ 2 ] { on, off };
}
variable Sky {
  type discrete [ 3 ] { clear, grey, black };
}
variable Wet {
  type discrete [ 2 ] { yes, no };
}
probability ( Föhn ) {
  table 0.25, 0.75;
}
probability ( Sky ) {
  table 0.5, 0.3, 0.2;
}
probability ( Wet | Föhn, Sky ) {
  (on, clear) 0, 1;
  (off, clear) 0.4, 0.6;
  (on, grey) 0.2, 0.8;
  (off, grey) 0.55, 0.45;
  (on, black) 0.3, 0.7;
  (off, black) 0.9, 0.1;
}
"""

JAVABAYES = """// the other dialect
network "garden" { property "see http://example.org; or not" ; }
variable "Föhn" { type discrete[2] { "on" "off" }; property "position = (1, 2)" ; }
variable "Sky" { /* three */ type discrete[3] { "clear" "grey" "black" }; }
variable "Wet" { type discrete[2] { "yes" "no" }; }
probability ( "Föhn" ) { table 0.25 0.75 ; }
probability ( "Sky" ) { default 0.5 0.3 0.2 ; }
probability ( "Wet" "Föhn" "Sky" ) { table 0 .2 .3 .4 .55 .9  1 .8 .7 .6 .45 1e-1 ; }
"""

XMLBIF = """<?xml version="1.0" encoding="UTF-8"?>
<BIF VERSION="0.3"><NETWORK><NAME>garden</NAME>
<VARIABLE TYPE="nature"><NAME>Föhn</NAME><OUTCOME>on</OUTCOME><OUTCOME>off</OUTCOME></VARIABLE>
<VARIABLE TYPE="nature"><NAME>Sky</NAME>
  <OUTCOME>clear</OUTCOME><OUTCOME>grey</OUTCOME><OUTCOME>black</OUTCOME></VARIABLE>
<VARIABLE TYPE="nature"><NAME>Wet</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<DEFINITION><FOR>Föhn</FOR><TABLE>0.25 0.75</TABLE></DEFINITION>
<DEFINITION><FOR>Sky</FOR><TABLE>0.5 0.3 0.2</TABLE></DEFINITION>
<DEFINITION><FOR>Wet</FOR><GIVEN>Föhn</GIVEN><GIVEN>Sky</GIVEN>
  <TABLE>0 1 0.2 0.8 0.3 0.7 0.4 0.6 0.55 0.45 0.9 0.1</TABLE></DEFINITION>
</NETWORK></BIF>
"""

OLD_XMLBIF = (
    XMLBIF.replace('<?xml version="1.0" encoding="UTF-8"?>', '<?XML VERSION="1.0"?>')
    .replace(' VERSION="0.3"', "")
    .replace("OUTCOME", "VALUE")
    .replace("DEFINITION", "PROBABILITY")
    .replace("0 1 0.2 0.8 0.3 0.7 0.4 0.6 0.55 0.45 0.9", "0 .2 .3 .4 .55 .9 1 .8 .7 .6 .45")
)

NET = """net { note = "50% \\"sure\\"; {}"; }
node Föhn { states = ("on" "off"); }
discrete node Sky { label = ""; states = ("clear" "grey" "black"); }
node Wet { states = (yes no); }
potential (Föhn |) { data = (0.25 0.75); experience = (7); }
potential (Sky) { data = (0.5 0.3 0.2); }
potential (Wet | Föhn Sky) {
  data = (((0 1) (0.2 0.8) (0.3 0.7))  % Föhn=on
          ((0.4 0.6) (0.55 0.45) (0.9 0.1)));
}
"""

UAI = """BAYES
3
2 3 2
3
1 0
3 0 1 2
1 1

2
0.25 0.75
12
0 1 0.2 0.8 0.3 0.7 0.4 0.6 0.55 0.45 0.9 0.1
3
0.5 0.3 0.2
"""

MARKOV_UAI = "c a comment\nMARKOV\n3\n2 3 2\n2\n2 1 0 # reversed\n0\n\n6\n1 2 3 4 0 6\n1\n7\n"
DOT = 'digraph garden {\n  rankdir=LR;\n  "Föhn" -> Wet [color=red];\n  {Sky} -> Wet\n}\n'
DAGITTY = 'dag {\nbb="0,0,1,1"\n"Föhn" [exposure,pos="1,2"]\n"Föhn" -> Wet <- {Sky}\n}\n'
BNLEARN = "[Föhn][Sky][Wet|Föhn:Sky]\n"
GRAPH = "# a garden\nFöhn -> Wet\nSky -> Wet\n"
CSV = "Föhn,Wet,probability\non,yes,0.125\non,no,0.375\noff,yes,0.3\noff,no,0.2\n"

TABLE = Distribution(
    ["Föhn", "Wet"],
    {("on", "yes"): 0.125, ("on", "no"): 0.375, ("off", "yes"): 0.3, ("off", "no"): 0.2},
)

WITH_TABLES = [("bif", BIF), ("bif", JAVABAYES), ("xml", XMLBIF), ("xml", OLD_XMLBIF), ("net", NET)]
GRAPHS = [("dot", DOT), ("dagitty", DAGITTY), ("bnlearn", BNLEARN), ("graph", GRAPH)]
EVERY = [*WITH_TABLES, *GRAPHS, ("uai", UAI), ("uai", MARKOV_UAI), ("csv", CSV)]


def entries(model):
    """Each nonzero entry, keyed so that the order of variables and states does not matter."""
    return {
        (factor.scope[-1] if data_of(model).directed else None, frozenset(named)): value
        for factor in data_of(model).factors
        for cell, value in factor.rows.items()
        for named in [zip(factor.scope, cell, strict=True)]
    }


def outcomes(model):
    """The joint distribution by brute force."""
    data = data_of(model)
    weights = {}
    for cell in product(*data.states.values()):
        at = dict(zip(data.states, cell, strict=True))
        weight = prod(f.rows.get(tuple(at[name] for name in f.scope), 0) for f in data.factors)
        if weight:
            weights[frozenset(at.items())] = weight
    total = sum(weights.values())
    return {cell: Fraction(weight) / total for cell, weight in weights.items()}


def shape(model):
    """The kind, nodes, edges, bidirected pairs and hidden nodes."""
    graph = model.graph
    edges = set(graph.edges) if graph.is_directed() else set(map(frozenset, graph.edges))
    unnamed = set(graph) - set(model.variables)
    bidirected = {frozenset(graph[parent]) for parent in unnamed}
    edges = {edge for edge in edges if unnamed.isdisjoint(edge)}
    return type(model), set(model.variables), edges, bidirected, set(model.hidden)


def size_of(model):
    """How many variables and edges it has, with <-> as one edge."""
    if isinstance(model, GraphClass):  # as a file with selected variables loads
        drawing = drawing_of(model)
        return len(drawing.nodes), len(signed_edges(drawing)) + len(drawing.circled)
    _, variables, edges, bidirected, _ = shape(model)
    return len(variables), len(edges) + len(bidirected)
