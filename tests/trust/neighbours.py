"""A saved verdict's question moved a little, while its evidence stays. It ignores indep."""

import json

from oracle.instances import is_causal, reals_of, variables
from trust.claims import Claims, denial
from trust.reals import neighbours as of_reals
from trust.sizes import neighbours as of_sizes


def _graph(data):
    """The model, unless it is a covariance matrix."""
    return data["model"] if "states" in (data["model"] or ()) else None


def _claims(rng, data):
    known = data["question"]["states"] | (_graph(data) or {"states": {}})["states"]
    states = {name: known.get(name) for name in [*variables(data), *known] if "<->" not in name}
    if len(states) < 2:
        states |= dict.fromkeys("XY")
    uses = {"contexts", "primes"} if not data.get("gaussian") and rng.random() < 0.4 else set()
    return Claims(rng, states, uses | {"do"} if is_causal(data) else uses)


def positivity(rng, data):
    if data.pop("observed_positive", None) is None:
        data["positive"] = not data["positive"]


def family(rng, data):
    """Gaussian for discrete, and back."""
    if data.pop("gaussian", None):
        data["positive"] = rng.random() < 0.5
        return
    data |= {"gaussian": True, "positive": False}
    data["question"]["states"] = {}
    if model := _graph(data):
        model |= {"states": dict.fromkeys(model["states"]), "symbols": {}}
        model["factors"] = [factor | {"rows": None} for factor in model["factors"]]


def _resize(rng, data, name, model):
    declared, instance = data["question"]["states"], data["counterexample"] or {}
    old = model["states"][name] if model else declared.get(name)
    sizes = (
        [[*old, "more"], [*old, "more"], old[:-1], None] if old else [["0"], ["0", "1"], [*"012"]]
    )
    new = rng.choice(sizes) or None
    if model:
        model["states"][name] = new
    if declared.pop(name, None) or not model:
        declared |= {name: new} if new else {}
    if new and name in instance.get("states", ()) and rng.random() < 0.7:
        instance["states"][name] = new


def states(rng, data):
    """A state added or taken away, or the states fixed or freed."""
    if names := list(variables(data)):
        model = _graph(data)
        _resize(rng, data, rng.choice(list(model["states"]) if model else names), model)


def hidden_size(rng, data):
    graphs = (_graph(data), data["question"]["claim"].get("graph"))
    if choices := [(name, graph) for graph in graphs if graph for name in graph["hidden"]]:
        _resize(rng, data, *rng.choice(choices))


def model(rng, data):
    """An edge, a table, an assumption or the whole model."""
    graphs = list(filter(None, (_graph(data), data["question"]["claim"].get("graph"))))
    if not graphs:
        return
    graph, roll = rng.choice(graphs), rng.random()
    factor, name = rng.choice(graph["factors"]), rng.choice(list(graph["states"]))
    if roll < 0.06:
        data["model"] = None
    elif roll < 0.14:
        graph["kind"] = "markov" if graph["kind"] == "bayes" else "bayes"
    elif roll < 0.22:
        graph["hidden"] = sorted({*graph["hidden"]} ^ {name})
    elif roll < 0.4 and graph["symbols"]:
        graph["symbols"][rng.choice(list(graph["symbols"]))] = rng.choice(([], ["nonzero"]))
    elif factor["rows"] is None:
        *above, last = factor["scope"]
        factor["scope"] = [*(sorted({*above} ^ {name} - {last})), last]
    elif roll < 0.7:
        factor["rows"], text = None, json.dumps(graph["factors"])
        graph["symbols"] = {n: known for n, known in graph["symbols"].items() if f'"{n}"' in text}
    else:  # two states change places in some rows, which still sum to 1
        cell, pair = rng.choice(factor["rows"])[0][:-1], graph["states"][factor["scope"][-1]] or []
        swap = dict(zip(pair[:2], pair[1::-1], strict=False))
        for row in (row for row, _ in factor["rows"] if row[:-1] == cell):
            row[-1] = swap.get(row[-1], row[-1])


def claim(rng, data):
    trees = data["question"]
    if "relation" in trees["claim"]:
        trees["claim"]["relation"] = rng.choice(
            ("imap", "minimal_imap", "factorizes", "equivalent")
        )
    elif rng.random() < 0.05:
        trees["claim"] = denial(trees["claim"])
    else:
        trees["claim"] = _claims(rng, data).near_miss(trees["claim"])


def premise(rng, data):
    premises, claims = data["question"]["premises"], _claims(rng, data)
    place, roll = rng.randrange(len(premises) or 1), rng.random()
    if not premises or roll < 0.05:
        premises.insert(place, claims.statement())
    elif roll < 0.2:
        del premises[place]
    elif roll < 0.3:  # the others keep their numbers
        premises[place] = {"kind": "equation", "left": "1", "right": "1"}
    else:
        premises[place] = (
            denial(premises[place]) if roll < 0.35 else claims.near_miss(premises[place])
        )


MOVES = {positivity: 2, family: 2, states: 3, hidden_size: 4, model: 6, claim: 8, premise: 5}
EVERY_MOVE = MOVES | of_reals.MOVES | of_sizes.MOVES


def subjects_of(data):
    """Of those with moves of their own, the ones that a saved verdict or report has."""
    trees = data.get("question") or data  # a report has these fields at its top
    text = json.dumps(trees.get("lines") or data.get("question"))
    present = {
        "sizes": trees.get("sizes"),
        "densities": trees.get("continuous"),
        "logarithms and means": '"logarithm"' in text or '"numeric"' in text,
    }
    return [subject for subject in present if present[subject]]


def moves_for(data):
    """Any verdict may be passed off as one about densities."""
    if "question" not in data:
        return {}
    moves = MOVES | (of_reals.MOVES if reals_of(data["question"]) else {of_reals.kind: 1})
    return moves | of_sizes.MOVES if data["question"].get("sizes") else moves
