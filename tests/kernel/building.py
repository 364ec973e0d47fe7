"""Short ways to write the kernel's data by hand. Variables have one letter and two states."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod
from unittest.mock import patch

import pytest
from oracle import definitions

from indep import derived
from indep.kernel.core.budget import MAX_WORK, Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Claim, GraphClaim, Identifiable, Independence, intervenes
from indep.kernel.core.model import Factor, Instance, Model
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.schema import read, write
from indep.text.elaborate.declarations import Declarations
from indep.text.elaborate.inferring import Inference
from indep.text.graph_text import parse_graph
from indep.text.printing.spelling import headers_of, spelling
from indep.text.reading import parse_claim, read_question

BINARY, TERNARY = ("0", "1"), ("0", "1", "2")
PREMISE = {"kind": "premise"}
P, Q = ("symbol", "p"), ("symbol", "q")

# Where a certificate has lists of names, a test may write "AB" for ["A", "B"]. A list here is any
# number of its item, and a tuple has one shape for each place.
_NAMES = [None]
_SHAPES = {
    **dict.fromkeys(("left", "kept", "over", "fixed", "order", "edge", "scope"), _NAMES),
    **dict.fromkeys(("variables", "outcome", "adjusted", "hedge", "roots"), _NAMES),
    **dict.fromkeys(("statement", "claim", "cliques"), (_TRIPLE := [_NAMES])),
    **dict.fromkeys(("equal", "finite", "blocks"), (_TRIPLES := [_TRIPLE])),
    **dict.fromkeys(("premises", "terms", "averaged"), (_ROWS := [(None, _TRIPLE)])),
    **dict.fromkeys(("independent", "monotone"), _ROWS),
    "factored": [(None, _TRIPLES)],
    "binomial": [(_NAMES, None)],
    "powers": [[(_NAMES, None)]],
}


def spelled(data, shape=None):
    """Strict JSON from the short spelling."""
    if isinstance(data, dict):
        return {key: spelled(value, _SHAPES.get(key)) for key, value in data.items()}
    if not isinstance(data, list | tuple | frozenset) and not (shape and isinstance(data, str)):
        return data
    shapes = shape if isinstance(shape, tuple) else (shape or [None]) * len(data)
    return list(map(spelled, data, shapes))


def rejected(complaint):
    return pytest.raises(CertificateError, match=complaint)


def tree(claim):
    """The JSON of a claim. A dict may hold text in place of its parts."""
    if isinstance(claim, list):
        return list(map(tree, claim))
    if isinstance(claim, dict):
        return claim | {key: tree(claim[key]) for key in ("parts", "denied") if key in claim}
    with at_each_state():
        return write(parse_claim(claim))


def at_each_state():
    """The kernel is tested on what the text says, so no number makes a name an event."""
    return patch.object(Inference, "read_events", lambda _: None)


def parse_expression(text, *headers):
    lines = [("", line) for line in headers]
    return read_question(lines, [("", text)], Declarations(), expression=True)[1][0]


def graph(text):
    """Free tables, with any numbers of states."""
    return parse_graph(text).bare_model()


def effect(query):
    return Identifiable(parse_expression(query))


def ask(claim, given="", *, model=None, positive=False, **more):
    """Header lines, such as `function f(A)`, may stand among the premises."""
    texts = given.split(";") if isinstance(given, str) else given
    stated, asked = ([("", _claim(text)) for text in part if text] for part in (texts, [claim]))
    with at_each_state():
        premises, (claim,), reading = read_question(stated, asked, Declarations())
    setting = reading.setting
    derived_fields = {
        "family": "positive" if positive else "any",
        "causal": intervenes(claim, *premises),
    }
    model = graph(model) if isinstance(model, str) else model
    return Question(claim, tuple(premises), replace(setting, model=model, **derived_fields | more))


def _claim(claim):
    return read(Claim, tree(claim)) if isinstance(claim, dict) else claim


def judge(claim, status, proof=None, witness=None, given="", budget=None, **setting):
    return derived.judge(ask(claim, given, **setting), status, spelled(proof), witness, budget)


def prove(claim, proof, given="", work=MAX_WORK, **setting):
    """The steps that checking took."""
    judge(claim, "proved", proof, None, given, budget := Budget(work=work), **setting)
    return budget.spent


def refute(claim, witness, given="", proof=None, **setting):
    """The derivation."""
    proof = proof or {"kind": "counterexample"}
    return judge(claim, "refuted", proof, witness, given, **setting).derivation


def document(claim, status, proof, witness=None, given="", *, model=None, positive=False):
    """A saved verdict, true or not. The model and the counterexample may be JSON already."""
    question = ask(claim, given)
    data = evidence(status, proof, witness, model=model, positive=positive)
    return data | stated(question.claim, question.premises, question.setting)


def evidence(status, proof, witness=None, *, model=None, positive=False):
    """The part of a saved verdict that `stated` lacks."""
    data = {"format": 2, "status": status, "positive": positive, "notes": []}
    data |= {"model": write(model), "certificate": spelled(proof), "counterexample": write(witness)}
    return data


def stated(claim, premises, setting=None):
    """The part of a saved verdict that has the question, as text and as trees."""
    setting = setting or Setting()
    printed, headers = spelling([claim, *premises], setting.states), headers_of(setting)
    return {
        "claim": str(printed(claim)),
        "premises": list(map(str, [*headers, *map(printed, premises)])),
        "question": trees_of(claim, premises, setting),
    }


def trees_of(claim, premises, setting):
    declared = {"states": setting.states, "functions": setting.functions}
    return write({"claim": claim, "premises": premises} | declared)


def about(relation, graph):
    """A claim about a model's graph, in which only hidden variables keep their states."""
    states = {
        name: listed if name in graph.hidden else None for name, listed in graph.states.items()
    }
    return GraphClaim(relation, replace(graph, states=states))


def statements(names):
    """Every statement with two nonempty sides, once up to symmetry."""
    statements = {}
    for roles in product(range(4), repeat=len(names)):
        x, y, z = (tuple(n for n, r in zip(names, roles, strict=True) if r == k) for k in range(3))
        if x and y:
            statements[Independence(x, y, z)] = None
    return list(statements)


def one_minus(entry):
    return ("+", Fraction(1), ("*", Fraction(-1), entry))


def table(scope, *entries, **states):
    """Entries in the order of counting, the last variable fastest."""
    cells = product(*(states.get(name, BINARY) for name in scope))
    values = (entry if isinstance(entry, tuple) else Fraction(entry) for entry in entries)
    return Factor(tuple(scope), {c: v for c, v in zip(cells, values, strict=True) if v})


def outcomes(scope, listed):
    """Weight 1 for each time that a cell such as `011` is listed."""
    cells = listed.split()
    return Factor(tuple(scope), {tuple(cell): Fraction(cells.count(cell)) for cell in cells})


def _states(factors, states):
    return {name: BINARY for factor in factors for name in factor.scope} | states


def _model(kind, *tables, hidden="", symbols=None, **states):
    """A string among the tables is the scope of a free one."""
    factors = tuple(Factor(tuple(t)) if isinstance(t, str) else t for t in tables)
    symbols = {name: () for factor in factors for name in factor.symbols} | (symbols or {})
    return Model(kind, _states(factors, states), factors, frozenset(hidden), symbols)


def bayes(*tables, **options):
    return _model("bayes", *tables, **options)


def markov(*tables, **options):
    return _model("markov", *tables, **options)


def model_of(graph):
    """Free tables on a networkx graph."""
    if graph.is_directed():
        return bayes(*("".join([*graph.pred[name], name]) for name in graph))
    return markov(*graph, *map("".join, graph.edges))


def instance(*factors, parameters=None, **states):
    values = {name: Fraction(value) for name, value in (parameters or {}).items()}
    return Instance(_states(factors, states), factors, values)


def enumerated(states, factors):
    """The normalised product of numeric factors, outcome by outcome."""

    def weight(cell):
        at = dict(zip(states, cell, strict=True))
        return prod(f.rows.get(tuple(at[name] for name in f.scope), 0) for f in factors)

    return definitions.Joint(states, {cell: weight(cell) for cell in product(*states.values())})


def atom(text):
    """`A B=1 C#0` has A at its free state, B at state 1, and C at summation index 0."""

    def value(rest):
        return None if not rest else rest[1:] if rest[0] == "=" else int(rest[1:])

    return frozenset((word[0], value(word[1:])) for word in text.split())


def atoms(text):
    return [atom(part) for part in text.split("/")]


CHAIN, COLLIDER, PAIR = bayes("A", "AB", "BC"), bayes("A", "B", "ABC"), bayes("A", "AB")
PATH, CYCLE = markov("AB", "BC"), markov("AB", "BC", "CD", "DA")
CONFOUNDED = bayes("U", "UA", "UB", "C", hidden="U")
SMALL = [*definitions.all_dags("ABC"), *definitions.all_undirected_graphs("ABC")]
COPY, NOISY = table("AB", 1, 0, 0, 1), table("AB", "2/3", "1/3", "1/3", "2/3")
FAIR, PARITY = table("A", "1/2", "1/2"), outcomes("ABC", "000 011 101 110")
COIN, TIED = table("A", P, one_minus(P)), table("AB", P, one_minus(P), "1/3", "2/3")
# Moussouris: globally Markov for the 4-cycle, but no product over its edges.
MOUSSOURIS = outcomes("ABCD", "0000 1000 1100 1110 0001 0011 0111 1111")
