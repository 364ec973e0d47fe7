"""Varied questions in the language of the first release, asked through its public names only.

`ask(seed)` gives the same question under every release, so two releases can be compared.
"""

from fractions import Fraction
from itertools import combinations, product
from random import Random

import sympy
from trust.traps import trap

from indep import BayesNet, Distribution, MarkovNet, check_proof, construct, implies

TIMEOUT = 4
RULES = ("symmetry", "decomposition", "weak_union", "contraction", "intersection")


def _perhaps_fixed(rng, name, share):
    state = rng.choice(("=0", "=1"))
    return name + state if rng.random() < share else name


def statement(rng, names, contexts=0.1):
    x, y, *rest = rng.sample(list(names), len(names))
    parts = [[x], [y], [], []]
    for name in rest:
        parts[rng.choices(range(4), (1, 1, 4, 4))[0]].append(name)
    given = [_perhaps_fixed(rng, name, contexts) for name in parts[2]]
    bar = f" | {', '.join(given)}" if given else ""
    return f"{', '.join(parts[0])} _||_ {', '.join(parts[1])}{bar}"


def logical(rng, names):
    count = rng.choices((1, 2, 3), (12, 2, 1))[0]
    return " or ".join(
        ("not " if rng.random() < 0.15 else "") + statement(rng, names) for _ in range(count)
    )


def probability(events, given=()):
    return f"P({', '.join(events)}{' | ' if given else ''}{', '.join(given)})"


def equation(rng, names):
    x, y, *rest = order = rng.sample(list(names), len(names))
    z = [name for name in rest if rng.random() < 0.5]
    match rng.randrange(5):
        case 0:
            return f"{probability([x], [y, *z])} = {probability([x], z)}"
        case 1:
            tables = (
                probability([name], [p for p in order[:place] if rng.random() < 0.75])
                for place, name in enumerate(order)
            )
            return f"{probability(order)} = {' '.join(tables)}"
        case 2:
            inner = probability([x], [y, *z[1:]])
            return f"{probability([x], z)} = sum_{y} {inner} {probability([y], z)}"
        case 3:
            joint = f"{probability([x])} {probability([y], [x])}"
            joint += "".join(f" {probability([name], [x])}" for name in z)
            return f"{probability([x], [y, *z])} = {joint} / (sum_{x} {joint})"
    return f"{probability([f'{x}=0'], [f'{y}=1'])} + {probability([f'{x}=1'], z)} = 1"


def graph(rng, names, sign="->", density=0.5):
    order = rng.sample(list(names), len(names))
    edges = [f"{a} {sign} {b}" for a, b in combinations(order, 2) if rng.random() < density]
    return "; ".join([*names, *(edges or [f"{order[0]} {sign} {order[1]}"])])


def _row(rng, symbols):
    first = rng.choice([0, 1, Fraction(1, 2), Fraction(1, 2), Fraction(1, 4), *symbols])
    return [first, 1 - first]


def with_tables(rng, net, symbols):
    tables = {}
    for name in net.variables:
        parents = list(net.graph.pred[name])
        if rng.random() < (0.7 if symbols else 1):
            keys = (
                ", ".join(map("=".join, zip(parents, cell, strict=True)))
                for cell in product("01", repeat=len(parents))
            )
            tables[name] = {key: _row(rng, symbols) for key in keys}
    return net.with_cpts(tables)


def model(rng, names):
    match rng.choices(range(7), (4, 2, 3, 2, 1, 2, 1))[0]:
        case 0:
            return BayesNet(graph(rng, names), states={names[0]: rng.choice((2, 2, 3))})
        case 1:
            return MarkovNet(graph(rng, names, "--"))
        case 2:
            return with_tables(rng, BayesNet(graph(rng, names)), ())
        case 3:
            return with_tables(rng, BayesNet(graph(rng, names)), sympy.symbols("p q"))
        case 4:
            return BayesNet(f"{graph(rng, names, density=0.3)}; {names[0]} <-> {names[-1]}")
        case 5:
            cells = list(product("01", repeat=len(names)))
            chosen = rng.sample(cells, rng.choice((2, 4, 6, len(cells))))
            weights = {cell: rng.choice((1, 1, 1, 2)) for cell in chosen}
            return Distribution(list(names), weights, states=2)
    return BayesNet(graph(rng, [*names, "U"]), hidden=["U"])


def on_a_model(rng):
    names = "ABCDE"[: rng.choice((3, 3, 4, 4, 5))]
    claim = rng.choices((statement, logical, equation), (3, 2, 2))[0]
    names = names[:4] if claim is not statement else names
    method = rng.choices((None, "factor", "polynomial"), (8, 1, 1))[0]
    return model(rng, names).check(claim(rng, names), method=method, timeout=TIMEOUT)


def about_a_graph(rng):
    names = "ABCD"[: rng.choice((3, 3, 4))]
    source, sign = model(rng, names), rng.choice(("->", "->", "--"))
    relations = ["imap", "minimal_imap", "factorizes"]
    relation = rng.choice(
        relations if isinstance(source, Distribution) else [*relations, "equivalent"]
    )
    text = graph(rng, names, sign, rng.choice((0.5, 0.8)))
    if sign == "->" and rng.random() < 0.1:
        text += f"; {names[0]} <-> {names[1]}"
    return source.check(f"{relation}: {text}", timeout=TIMEOUT)


def from_statements(rng):
    names = "ABCDE"[: rng.choice((3, 4, 4, 4, 5))]
    kind = logical if rng.random() < 0.3 else statement
    premises = [kind(rng, names) for _ in range(rng.randint(1, 2 * len(names) - 2))]
    positive = rng.random() < 0.25 and len(names) < 5
    if rng.random() < 0.1:
        fails = [statement(rng, names, 0) for _ in range(2)]
        return construct(premises, fails, positive=positive, timeout=TIMEOUT).verdict
    return implies(premises, kind(rng, names), positive=positive, timeout=TIMEOUT)


def from_equations(rng):
    if rng.random() < 0.5:
        premises, claim = trap(rng)
    else:
        kinds = (statement, equation)
        premises = [rng.choice(kinds)(rng, "XYZ") for _ in range(rng.randint(0, 2))]
        claim = rng.choices(kinds, (1, 3))[0](rng, "XYZ")
    return implies(premises, claim, positive=rng.random() < 0.2, timeout=TIMEOUT)


def written_proof(rng):
    names = "ABCD"[: rng.choice((3, 3, 4))]
    drawn = graph(rng, names, rng.choice(("->", "->", "--")))
    lines = [f"model {drawn}"] if rng.random() < 0.5 else []
    labels = ["model"] * len(lines)
    if rng.random() < 0.2:
        lines.append("positive")
    for label in "ab"[: rng.randint(1 - len(labels), 2)]:
        lines.append(f"assume {label}: {statement(rng, names, 0)}")
        labels.append(label)
    for label in "cde"[: rng.randint(1, 3)]:
        cited = ", ".join(rng.sample(labels, min(len(labels), rng.randint(1, 2))))
        claim = rng.choice((statement, equation))(rng, names)
        by = rng.choice(("", "", f"  by {cited}"))
        if "_||_" in claim and "model" not in cited and rng.random() < 0.3:
            by = f"  by {rng.choice(RULES)} {cited}"
        elif " = " in claim and rng.random() < 0.4:
            left, right = claim.split(" = ")
            claim = f"{left}\n  = ({left}) P({names[0]}) / P({names[0]})\n  = {right}"
        lines.append(f"have {label}: {claim}{by}")
        labels.append(label)
    return check_proof("\n".join(lines), timeout=TIMEOUT)


def ask(seed):
    """A verdict or a proof report."""
    rng = Random(seed)
    kinds = (on_a_model, from_statements, from_equations, about_a_graph, written_proof)
    return rng.choices(kinds, (36, 30, 14, 14, 6))[0](rng)


def statuses(saved):
    """The status of a saved verdict, or those of a saved report's steps."""
    return [step["status"] for step in saved.get("steps", [saved])]
