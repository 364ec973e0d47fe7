"""The oracle: whether a saved verdict or report is true. It ignores certificates and indep.

A counterexample is recomputed in full. A proved claim is tried on exact instances that meet its
premises; if none is found, it is untested. Only the trees are read, and they may be the
generator's own. A claim about every size is tried at several, and refuted at the one that it names.
"""

import json
import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from graphlib import TopologicalSorter
from itertools import combinations
from math import prod
from random import Random
from typing import NamedTuple

import networkx
from oracle import definitions, mixtures, sizes
from oracle.densities import NoExactIntegralError, on_boxes
from oracle.instances import (
    fixed_tables,
    instances,
    is_causal,
    is_in_family,
    matrix_of,
    parents_of,
    reals_of,
    rows_sum_to_one,
    variables,
)
from oracle.worlds import World, free, has, intervenes, named, nodes, value_of

# The most instances on which a proved claim is tried.
MOST_FOR_ARITHMETIC, MOST_FOR_INDEPENDENCES = 12, 40
# The largest size that is tried, and the most variables at which a distribution is made for it.
LARGEST_SIZE, MOST_VARIABLES = 6, 7


class Finding(NamedTuple):
    truth: str  # "true", "false" or "untested"
    checks: int = 0  # the instances that might have objected
    world: object = None  # a sound counterexample


def truth(data):
    if data["format"] == 1 and "steps" not in data:
        data = data | _trees_of(data["claim"], data["premises"])
    return _truth_of_report(data) if "steps" in data else examine(data).truth


def examine(data, start=0, also=(), typed=False):
    """A proved claim is tried on `also`, and on some instances from the place `start` on.

    In a saved tree, what is undefined holds. In a question that was `typed`, it is neither true nor
    false.
    """
    if data["status"] == "unknown" or data["question"] is None:
        return Finding("untested")
    claim, proved = data["question"]["claim"], data["status"] == "proved"
    if claim["kind"] == "identifiable":
        return _identification(data)
    if "graph" in claim:
        return _about_a_graph(data)
    try:
        if data["question"].get("sizes"):
            return _at_small_sizes(data, start, typed) if proved else _at_its_size(data, typed)
        return _on_instances(data, start, also, typed) if proved else _recomputed(data, typed)
    except NoExactIntegralError:
        return Finding("untested")


def _meets(world, data, typed):
    return not typed or all(value_of(world, p) > 0 for p in data["question"]["premises"])


def _breaks(world, data, typed):
    claim = data["question"]["claim"]
    return value_of(world, claim) < 0 if typed else not world.holds(claim)


def _recomputed(data, typed):
    world = counterexample(data)
    sound = world and _meets(world, data, typed) and _breaks(world, data, typed)
    return Finding("true", 1, world) if sound else Finding("false")


def _on_instances(data, start, also, typed):
    claim = data["question"]["claim"]
    most = MOST_FOR_ARITHMETIC if "left" in json.dumps(claim) else MOST_FOR_INDEPENDENCES
    pool = instances(data, None if start else most)
    start %= len(pool) or 1
    pool = (pool[start:] + pool[:start])[:most] + list(also)
    pool = [world for world in pool if _meets(world, data, typed)]
    return _finding(not any(_breaks(world, data, typed) for world in pool), len(pool))


def _at_its_size(data, typed):
    ranges, evidence = data["question"]["sizes"], data["certificate"]
    if evidence["kind"] != "at_size" or not sizes.allows(ranges, evidence["values"]):
        return Finding("false")
    size = sizes.OneSize(ranges, evidence["values"], evidence["parents"])
    if not size.has_its_dag():
        return Finding("false")
    return _recomputed(size.question(data), typed)._replace(world=None)  # it fits no other size


def _at_small_sizes(data, start, typed):
    ranges, checks, rng = data["question"]["sizes"], 0, Random(start % 4)
    every = sizes.small_values(ranges, LARGEST_SIZE)
    for values in rng.sample(every, min(len(every), 2 * LARGEST_SIZE)):
        size = sizes.OneSize(ranges, values)
        names = size.family(ranges["dag"]) if ranges["dag"] else None
        for _ in range(min(len(names), 3) if names else 1):
            size.parents = None if names is None else sizes.some_dag(rng, names)
            with suppress(sizes.MeaninglessError):
                finding = _at_one_size(size, size.question(data), typed)
                if finding.truth == "false":
                    return finding
                checks += finding.checks
    return _finding(True, checks)


def _at_one_size(size, data, typed):
    """Separation decides an independence on a graph with free tables, however large it is."""
    trees, checks = data["question"], 0
    premises, claimed = (
        [node for node in nodes(part) if node["kind"] != "and"]
        for part in (trees["premises"], trees["claim"])
    )
    plain = all(node["kind"] == "independence" for node in premises + claimed)
    plain = plain and not trees["states"] and not any(n["context"] for n in premises + claimed)
    if not plain and sum(map(len, size.families.values())) > MOST_VARIABLES:
        return Finding("untested")
    for model in [data["model"]] if data["model"] else sizes.likely_models(size, trees):
        if plain and all(map(is_separated := sizes.separation_in(model), premises)):
            return _finding(all(map(is_separated, claimed)), 1)
        if (count := len(model["states"])) > MOST_VARIABLES:
            break
        pool = instances(data | {"model": model}, 6 if count < 4 else 2)
        stride = 1 if count < 5 or has(trees["claim"], "not") else 2 * count - 7
        for world in (world for world in pool if _meets(world, data, typed)):
            if _breaks(world.sampled(stride), data, typed):
                return Finding("false")
            checks += 1
        if checks:
            break
    return _finding(True, checks)


def _finding(right, checks):
    if not checks:
        return Finding("untested", checks)
    return Finding("true" if right else "false", checks)


def counterexample(data):
    """Its distribution, if it is in the setting and meets the premises."""
    instance, trees = data["counterexample"], data["question"]
    if not instance or bool(data.get("gaussian")) != ("variables" in instance):
        return None
    world = _gaussian(data, instance) if data.get("gaussian") else _discrete(data, instance)
    return world if world and all(map(world.holds, trees["premises"])) else None


def _gaussian(data, instance):
    world, model = matrix_of(instance), data["model"]
    if not world.is_definite():
        return None
    if model is None or "variables" in model:
        return world if model is None or matrix_of(model).rows == world.rows else None
    if model["kind"] == "bayes":
        parents = parents_of(model)
        order = list(TopologicalSorter(parents).static_order())
        pairs = [(b, a, parents[b]) for a, b in combinations(order, 2) if a not in parents[b]]
    else:
        names, scopes = model["states"], [set(factor["scope"]) for factor in model["factors"]]
        apart = [p for p in combinations(names, 2) if not any(scope >= {*p} for scope in scopes)]
        pairs = [(a, b, [n for n in names if n not in (a, b)]) for a, b in apart]
    return None if any(world.minor((a, *z), (b, *z)) for a, b, z in pairs) else world


def _table(factor):
    return factor["scope"], {tuple(cell): Fraction(value) for cell, value in factor["rows"]}


def _unordered(table):
    scope, rows = table
    return {frozenset(zip(scope, cell, strict=True)): value for cell, value in rows.items()}


def _discrete(data, instance):
    model, trees, mentioned = data["model"], data["question"], variables(data)
    declared = trees["states"] | {n: s for n, s in (model["states"] if model else {}).items() if s}
    states = dict.fromkeys(model["states"] if model else mentioned, ["0", "1"])  # noqa: RUF024
    states |= declared | instance["states"]
    factors = list(map(_table, instance["factors"]))
    functions = {name: _table(table) for name, table in (instance.get("functions") or {}).items()}
    parameters = {name: Fraction(value) for name, value in instance.get("parameters", {}).items()}
    world = World(states, factors, {n: rows for n, (_, rows) in functions.items()}, parameters)
    fits = (
        all(labels and len(set(labels)) == len(labels) for labels in states.values())
        and all(labels.issubset(states[name]) for name, labels in mentioned.items())
        and all(sorted(states[name]) == sorted(labels) for name, labels in declared.items())
        and {name: scope for name, (scope, _) in functions.items()} == trees["functions"]
        and all(scope or rows for scope, rows in functions.values())
        and all(
            value > 0
            and len(cell) == len(scope)
            and all(s in states[n] for n, s in zip(scope, cell, strict=True))
            for scope, rows in (*factors, *functions.values())
            for cell, value in rows.items()
        )
        and (model is None or _fits_the_model(world, model))
        and is_in_family(world, data, is_causal(data))
    )
    if fits and (reals := reals_of(trees)):
        return on_boxes(world, instance.get("widths") or {}, *reals)
    return world if fits else None


def _fits_the_model(world, model):
    states, rest = world.states, list(world.factors)
    if (
        world.parameters.keys() != model["symbols"].keys()
        or states.keys() != model["states"].keys()
    ):
        return False
    if (fixed := fixed_tables(model, states, world.parameters)) is None:
        return False
    directed = model["kind"] == "bayes"
    for table in fixed:
        same = (
            factor for factor in rest if factor == table or _unordered(factor) == _unordered(table)
        )
        same = (factor for factor in same if not directed or factor[0][-1] == table[0][-1])
        if (match := next(same, None)) is None:
            return False
        rest.remove(match)
    free = [factor["scope"] for factor in model["factors"] if factor["rows"] is None]
    if not directed:
        return all(
            any({*scope} <= {*host} for host in free)
            and len(rows) == prod(len(states[name]) for name in scope)
            for scope, rows in rest
        )
    families = {scope[-1]: set(scope) for scope in free}
    return all(
        families.pop(scope[-1], set()) >= {*scope} and rows_sum_to_one(scope, rows, states)
        for scope, rows in rest
    )


def _identification(data):
    """It is about the graph alone, with any numbers of states."""
    model, trees = data["model"], data["question"]
    bare = [{"scope": factor["scope"], "rows": None} for factor in model["factors"]]
    model = model | {"states": dict.fromkeys(model["states"]), "factors": bare, "symbols": {}}
    data, query = data | {"model": model}, trees["claim"]["query"]
    if data["status"] == "proved":
        if '"' in data.get("formula", ""):  # quoted names are not read here
            return Finding("untested")
        if not data.get("formula") or intervenes(formula := definitions.tree(data["formula"])):
            return Finding("false")
        if not named(formula).keys() <= model["states"].keys() - model["hidden"]:
            return Finding("false")
        claim = {"kind": "equation", "left": query, "right": formula}
        return examine(data | {"question": trees | {"claim": claim}})
    pair = [
        counterexample(data | {"counterexample": witness}) for witness in data.get("witnesses", ())
    ]
    if len(pair) != 2 or None in pair:
        return Finding("false")
    (first, second), seen = pair, tuple(n for n in model["states"] if n not in model["hidden"])
    shares = [{c: Fraction(w, o.margin(())[()]) for c, w in o.margin(seen).items()} for o in pair]
    cells = first.cells(sorted(free(query)))
    differ = (first.value(query, at) != second.value(query, at) for at in cells)
    return _finding(shares[0] == shares[1] and any(differ), 1)


@lru_cache(maxsize=2000)
def _graph_of(text):
    model = json.loads(text)
    graph = networkx.DiGraph() if model["kind"] == "bayes" else networkx.Graph()
    graph.add_nodes_from(model["states"])
    for scope in (factor["scope"] for factor in model["factors"]):
        pairs = combinations(scope, 2)
        graph.add_edges_from(p for p in pairs if not graph.is_directed() or p[1] == scope[-1])
    return graph, tuple(sorted(model["states"].keys() - set(model.get("hidden", ()))))


_separations = lru_cache(maxsize=2000)(definitions.separations)


def _is_imap(graph, observed, world):
    return all(world.independent(*triple) for triple in _separations(graph, observed))


def _maps(claim, world):
    """None where the hidden variables are too many to tell."""
    graph, observed = _graph_of(json.dumps(claim["graph"]))
    if not (imap := _is_imap(graph, observed, world)) or claim["relation"] != "factorizes":
        return imap
    joint = definitions.Joint(
        {name: world.states[name] for name in observed}, world.margin(observed)
    )
    if not (hidden := [name for name in graph if name not in observed]):
        return definitions.factorizes(joint, graph)
    size = len(claim["graph"]["states"][hidden[0]] or ())
    if len(hidden) > 1 or not graph.is_directed() or graph.pred[hidden[0]] or size > 1:
        return None
    return mixtures.factorizes(joint, graph, hidden[0], bool(size))


def _about_a_graph(data):
    claim, proved = data["question"]["claim"], data["status"] == "proved"
    graph, observed = _graph_of(json.dumps(claim["graph"]))
    if not proved and data["counterexample"] and claim["relation"] != "equivalent":
        maps = not (world := counterexample(data)) or _maps(claim, world)
        return _finding(not maps, maps is not None)
    if claim["relation"] == "equivalent":
        model_graph, _ = _graph_of(json.dumps(data["model"]))
        return _finding(
            (_separations(graph, observed) == _separations(model_graph, observed)) == proved, 1
        )
    pool = instances(data)
    if not proved and claim["relation"] != "minimal_imap":
        return Finding("false")
    if proved and False in (maps := [_maps(claim, world) for world in pool]):
        return Finding("false", len(pool))
    if claim["relation"] != "minimal_imap":
        return _finding(True, maps.count(True))
    smaller = (networkx.restricted_view(graph, [], [edge]) for edge in graph.edges)
    needless = any(
        all(_is_imap(subgraph, observed, world) for world in pool) for subgraph in smaller
    )
    return _finding(needless != proved, len(pool))


def _trees_of(claim, premises):
    """From the text of format 1, as far as each variable is one capital letter."""
    words = r"=\w+|\b(not|or)\b|sum_|_\|\|_|^\w+:|\[hidden\]|\b[A-Z]\b"
    for text in (claim, *premises):
        rest = re.sub(words, " ", text.replace("sum_", " "))
        if re.search(r"[^-+*/=|,;.(){}<>\d\s]|P\([^A-Z]", rest):
            return {"question": None}
    trees = {"claim": definitions.tree(claim), "premises": list(map(definitions.tree, premises))}
    return {"question": trees | {"states": {}, "functions": {}}}


def steps_of(report):
    """Each step as a verdict of its own, under all the header lines."""
    lines = report["lines"]
    premises = [line["claim"] for line in lines if line["role"] == "assume"]
    trees = {"premises": premises, "states": report["states"], "functions": report["functions"]}
    trees |= {key: report.get(key) for key in ("sizes", "continuous", "nats")}
    asked = [line for line in lines if line["role"] != "assume"]
    asked.sort(key=lambda line: (line["line"], line["role"] != "ends"))
    header = {key: report.get(key) for key in ("positive", "gaussian", "model")}
    header["variables"] = report.get("variables", ())
    header["observed_positive"] = intervenes([line["claim"] for line in lines])
    return [
        step | header | {"question": trees | {"claim": line["claim"]}}
        for line, step in zip(asked, report["steps"], strict=True)
    ]


def _steps_of_format_1(report):
    text = re.sub("#.*", "", report["text"])
    premises, model = re.findall(r"(?m)^assume \w+: (.*)", text), None
    for line in re.findall(r"(?m)^model (.*)", text):
        model = definitions.tree(f"imap: {line}")["graph"]
        further = sorted(set(re.findall(r"[A-Z](?!\()", " ".join(premises))) - {*model["states"]})
        for name in further if model["kind"] == "bayes" else ():  # it may depend on all
            model["states"][name] = None
            model["factors"].append({"scope": list(model["states"]), "rows": None})
    header = {"positive": "positive" in text.split("\n"), "model": model}
    if len(report["steps"]) != len(re.findall(r"(?m)^(?:have| +=)", text)):
        return None
    return [step | header | _trees_of(step["claim"], premises) for step in report["steps"]]


def _truth_of_report(data):
    """Each proved or refuted step is so under the header lines; only proved steps make it valid."""
    steps = _steps_of_format_1(data) if data["format"] == 1 else steps_of(data)
    valid = {step["status"] for step in data["steps"]} == {"proved"}
    if steps is None or valid != (data["status"] == "valid"):
        return "false"
    truths = {examine(step).truth for step in steps if step["status"] in ("proved", "refuted")}
    if "false" in truths:
        return "false"
    return "true" if "true" in truths else "untested"
