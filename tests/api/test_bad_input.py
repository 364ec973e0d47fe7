"""Bad input raises InputError, which names the place and the cause."""

import networkx
import pytest

from indep import BayesNet, Distribution, InputError, MarkovNet

NET = BayesNet("Rain -> Wet <- Sprinkler")
MRF = MarkovNet("A -- B -- C")
TABLE = Distribution(["X", "Y"], {(0, 0): 1, (0, 1): 1, (1, 1): 2}, states={"X": 3})
ROWS = {f"Rain={r}, Sprinkler={s}": [0.5, 0.5] for r in "01" for s in "01"}
SAME, DIFFERENT = ({(0, 0): k, (0, 1): 1 - k, (1, 0): 1 - k, (1, 1): k} for k in (1, 0))


def wet(rows):
    return NET.with_cpts({"Wet": rows})


def triangle(*tables):
    pairs = [("A", "B"), ("B", "C"), ("A", "C")]
    return MarkovNet(pairs, factors=dict(zip(pairs, tables, strict=True)))


CASES = [
    (lambda: BayesNet("A -> B -> C -> A"), "cycle: A -> B -> C -> A"),
    (lambda: BayesNet("A -> A"), "A -> A"),
    (lambda: BayesNet("A -> B -- C"), "mixes directed and undirected"),
    (lambda: MarkovNet("A -> B -- C"), "mixes directed and undirected"),
    (lambda: BayesNet("A -- B"), "MarkovNet"),
    (lambda: MarkovNet(networkx.DiGraph([(1, 2)])), "BayesNet"),
    (lambda: BayesNet(""), "empty"),
    (lambda: BayesNet(None), "not NoneType"),
    (lambda: BayesNet([("A", "B", "C")]), "an edge is a pair"),
    (lambda: BayesNet([(1, "A"), ("1", "B")]), "1 stands more than once"),
    (lambda: BayesNet("A", states={"A": 0}), "at least one state"),
    (lambda: BayesNet("A", states={"A": ["x", "x"]}), "x stands more than once"),
    (lambda: BayesNet("A", states={"A": 10**9}), "limit"),
    (lambda: BayesNet("Rain", states={"rain": 3}), "did you mean Rain"),
    (lambda: BayesNet("Rain", hidden=["Rian"]), "did you mean Rain"),
    (lambda: NET.check("Rain _||_ Sprinkle"), "did you mean Sprinkler"),
    (lambda: NET.separated("Rain", "Sprinkler", "wet"), "did you mean Wet"),
    (lambda: NET.check("Rain _||_ Sprinkler | Wet=yes"), "unknown state yes of Wet"),
    (lambda: NET.check("Rain, Wet _||_ Wet"), "Wet stands on both sides"),
    (lambda: NET.check(None), "a claim is text"),
    (lambda: NET.check("Rain _||_ Wet", method="poly"), "polynomial"),
    (lambda: NET.check("Rain _||_ Wet", timeout=-1), "timeout"),
    (lambda: NET.check("Rain _||_ Wet", timeout="soon"), "timeout"),
    (lambda: NET.independencies("mini"), "did you mean minimal"),
    (lambda: NET.independencies(["all"]), "kind"),
    (lambda: wet([[0.5, 0.5]] * 4), "keyed by name"),
    (lambda: wet({(0, 0): [0.5, 0.5]}), "does not name its variables"),
    (lambda: wet(dict(list(ROWS.items())[1:])), "no row for Rain=0, Sprinkler=0"),
    (lambda: wet(ROWS | {"Sprinkler=0, Rain=0": [1, 0]}), "two rows"),
    (lambda: wet(ROWS | {"Rain=0": [1, 0]}), "should have the form"),
    (lambda: wet(ROWS | {"Rain=2, Sprinkler=0": [1, 0]}), "unknown state 2 of Rain"),
    (lambda: wet(ROWS | {"Rain=1, Sprinkler=0": [0.5, 0.4]}), "row Rain=1, Sprinkler=0.* 0.9"),
    (lambda: NET.with_cpts({"Rain": [0.5, 0.5011]}), "Rain.* sums to"),
    (lambda: NET.with_cpts({"Rain": [0.2, 0.3, 0.5]}), "length 3, for 2 states"),
    (lambda: NET.with_cpts({"Rain": [-0.5, 1.5]}), "negative"),
    (lambda: NET.with_cpts({"Rain": [float("nan"), 1]}), "not a number"),
    (lambda: NET.with_cpts({"Rain": ["p", "1 - p"]}), "not a number"),
    (lambda: NET.with_cpts({"Rain": ["1/0", 1]}), "divides by zero"),
    (lambda: NET.with_cpts({"Rain": [1, 0]}).prob("P(Wet=1 | Rain=1)"), "undefined"),
    (lambda: NET.with_cpts({"Rain": [0.5, 0.5]}).prob("P(Rain=1) P(Wet=1|Wet=0,Wet=1)"), "undef"),
    (lambda: MRF.with_factors({("A", "C"): SAME}), "needs the edge A -- C"),
    (lambda: MRF.with_factors({("A", "B"): {(0, 0): 1}}), "no entry for A=0, B=1"),
    (lambda: MRF.with_factors({("A", "B"): SAME | {(0, 1): -1}}), "negative"),
    (lambda: MRF.with_factors({"A": [0, 0]}), "all weights .* zero"),
    (lambda: triangle(SAME, SAME, DIFFERENT), "rule out every outcome"),
    (lambda: Distribution(["X"], {0: 1, 1: -1}), "negative"),
    (lambda: Distribution(["X"], {0: 1, 1: -(10**5000)}), "negative"),
    (lambda: Distribution(["X"], {0: 0, 1: 0}), "all weights are zero"),
    (lambda: Distribution(["X"], {0: 1, "0": 1}), "listed twice"),
    (lambda: Distribution(["X", "X"], {(0, 0): 1}), "X stands more than once"),
    (lambda: Distribution(["X", "Y"], {(0,): 1}), "one state for each"),
    (lambda: Distribution(["X"], {2: 1}, states={"X": 2}), "unknown state 2"),
    (lambda: TABLE.condition("X=2"), "probability zero"),
    (lambda: TABLE.condition("X"), "needs a state"),
    (lambda: TABLE.minimal_imap(["X"]), "no permutation.* leaves out Y"),
    (lambda: TABLE.minimal_imap(["X", "Y", "X"]), "permutation"),
    (lambda: TABLE.perfect_map("BayesNet"), "the class BayesNet or MarkovNet"),
    (lambda: TABLE.factorizes(MRF), "different variables"),
    (lambda: TABLE.factorizes(TABLE), "not Distribution"),
    (lambda: NET.is_imap(TABLE), "different variables"),
    (lambda: NET.is_imap("X -> Y"), "not str"),
    (lambda: NET.equivalent(MRF), "different variables"),
]


@pytest.mark.parametrize(("attempt", "message"), CASES, ids=[message for _, message in CASES])
def test_the_cause_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
