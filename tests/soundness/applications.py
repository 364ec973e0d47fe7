"""Applications of each rule, right and wrong. The kernel sorts them, and brute force checks it.

A generator takes a `Random` and the traits of the setting, and gives a `Case`. To add a rule, add
an entry to GENERATORS. None is enough if a verdict of corpus.py uses the rule.
"""

from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import combinations, product
from random import Random
from typing import Any, NamedTuple

from kernel import building
from kernel.building import PREMISE, P, Q, ask, one_minus, parse_claim, spelled, table, tree
from soundness import algebraic, newer
from support import corpus, planting, questions
from trust.traps import PREMISES, trap

from indep import CertificateError, InputError, verify
from indep.derived import read_rule
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence
from indep.kernel.core.question import Trait
from indep.kernel.core.schema import read, write
from indep.kernel.factor.structure import at_state
from indep.kernel.graphs import maps
from indep.saved.records import SavedVerdict
from indep.text.printing.spelling import headers_of

COMPUTE, POLYNOMIAL = {"kind": "counterexample"}, {"kind": "polynomial"}
NAMES = "XYZ"


class Case(NamedTuple):
    """A goal and its proof. The test supplies a model or an instance where one is lacking."""

    claim: Any
    proof: dict
    premises: tuple = ()
    model: Any = None
    instance: Any = None


@cache
def harvest():
    """Every step of many genuine certificates, by rule."""
    by_rule = defaultdict(list)

    def collect(step):
        goal = step.goal
        states = getattr(goal.model, "states", {})
        small = len(states) < 5 and all(len(labels or ()) < 5 for labels in states.values())
        if small and len({name for name, _ in goal.events}) < 5:
            model, instance = write(goal.model), write(goal.setting.instance)
            premises = (*goal.premises, *map(str, headers_of(goal.setting)))
            case = Case(goal.claim, write(step.rule), premises, model, instance)
            by_rule[step.rule.name].append(case)
        for part in step.parts:
            collect(part)

    released = [verify(data) for _, data in corpus.released_answers()[::12] if "claim" in data]
    for verdict in (*corpus.verdicts().values(), *released):
        if verdict.status != "unknown":
            collect(read(SavedVerdict, verdict.to_dict()).judge(Budget()).derivation)
    return by_rule


def _some(rng, items, chance=0.5):
    return [item for item in items if rng.random() < chance]


def _statement(rng, names=NAMES, contexts=0.2):
    return questions.statement(rng, names, contexts)


def _triple(rng, names):
    statement = parse_claim(_statement(rng, names, 0))
    return statement.x, statement.y, statement.z


def _chance(rng):
    names = [n + rng.choice(("", "", "", "=0")) for n in rng.sample(NAMES, rng.randint(1, 3))]
    cut = rng.randint(1, len(names))
    return questions.probability(names[:cut], names[cut:])


def _equation(rng):
    return rng.choice((questions.equation(rng, NAMES), trap(rng)[1], rng.choice(PREMISES[5:])))


def _formula(rng, atoms, depth=2):
    if not depth or rng.random() < 0.4:
        formula = tree(rng.choice(atoms))
    else:
        parts = [_formula(rng, atoms, depth - 1) for _ in range(2)]
        formula = {"kind": rng.choice(("and", "or")), "parts": parts}
    return {"kind": "not", "denied": formula} if rng.random() < 0.3 else formula


def _inner(traits):
    """In an instance any true goal can be computed, so that only the rule itself is on trial."""
    return COMPUTE if Trait.INSTANCE in traits else PREMISE


def logical(make):
    """Claims and premises over so few atoms that they often meet."""

    def generate(rng, traits):
        atoms = [_statement(rng), rng.choice((_statement(rng), rng.choice(PREMISES)))]
        premises = tuple(_formula(rng, atoms, rng.randint(0, 1)) for _ in range(rng.randint(1, 2)))
        fields = make(rng, _inner(traits), atoms)
        return Case(_formula(rng, atoms, rng.randint(0, 2)), fields, premises)

    return generate


def _premise(rng, inner, atoms):
    return {}


def _lemmas(rng, inner, atoms):
    lemma = {"claim": _formula(rng, atoms, 0), "proof": inner, "sees": rng.choice((None, None, 1))}
    return {"lemmas": [lemma], "proof": PREMISE}


def _alternative(rng, inner, atoms):
    return {"supposed": _some(rng, (0, 1)), "index": rng.randrange(2), "proof": inner}


def _contradiction(rng, inner, atoms):
    return {"supposed": _some(rng, (0, 1)), "premise": rng.randrange(3), "proof": inner}


def _cases(rng, inner, atoms):
    return {"premise": rng.randrange(2), "proofs": [PREMISE] * rng.randint(1, 2)}


def _parts(rng, inner, atoms):
    return {"proofs": [inner] * rng.choice((1, 2, 2))}


def computed(rng, traits):
    if rng.random() < (0.8 if Trait.FUNCTIONS in traits else 0.3):
        claim = "not " * rng.randrange(2) + newer.comparison(rng, Trait.FUNCTIONS in traits)
        return Case(claim, {}, newer.FUNCTIONS)
    atoms = [_statement(rng), _equation(rng)]
    cell = {name: rng.choice("01") for name in _some(rng, NAMES, 0.9)}
    return Case(
        _formula(rng, atoms, 1),
        rng.choice(({}, {}, {"cells": [cell]})),
        tuple(_some(rng, [_statement(rng)])),
    )


def axiom(rng, traits):
    """The shapes that the axioms relate, put together at random."""
    x, y, w, z = rng.sample("ABCD", 4)
    z = rng.choice(("", z))
    shapes = [(x, y + w, z), (x, y, z), (x, w, z), (x, y, z + w), (x, w, z + y)]
    rule, cited = rng.choice(questions.RULES), [0, 1]
    if rule in questions.RULES[:3]:
        claim, given, cited = rng.choice(shapes), [rng.choice(shapes[:2])], [0]
    else:
        claim, given = shapes[0], [rng.choice(shapes[1:4]), shapes[4]]
    first, *rest = (Independence(*map(tuple, triple)) for triple in (claim, *given))
    return Case(first, {"steps": [{"rule": rule, "from": cited, "claim": claim}]}, tuple(rest))


def in_context(rng, traits):
    def given(*choices):
        events = [name + state for name in "CD" if (state := rng.choice(choices)) is not None]
        return f" | {', '.join(events)}" if events else ""

    premise = rng.choice(
        (f"A _||_ B{given(None, '', '=0', '=1')}", "A _||_ B, C", "A, D _||_ B, C")
    )
    fields = {"fixed": _some(rng, "CD"), "proof": PREMISE}
    return Case(f"A _||_ B{given(None, '', '=0', '=0')}", fields, (premise,))


def balanced(terms):
    """The chain rule of information, with each of its three parts in any role and either sign."""

    def generate(rng, traits):
        if terms and rng.random() < 0.7:
            return Case(*newer.bounded(rng, traits))
        x, y, w = rng.sample(NAMES, 3)
        shapes = [(x, y + w, ""), (x, y, ""), (x, w, y), (x, y, w)]
        claim, *others = rng.sample(shapes, 3)
        rows = [(rng.choice(("1", "1", "-1")), triple) for triple in others]
        cut = rng.randint(1, 2) if terms else 2
        first, *rest = (Independence(*map(tuple, t)) for t in (claim, *others[:cut]))
        fields = {"premises": rows[:cut]} | ({"terms": rows[cut:]} if terms else {})
        return Case(first, fields, tuple(rest))

    return generate


def copied(rng, traits):
    """A copy stands for its original, if a premise makes the two laws equal."""
    x, y, z = rng.sample(NAMES, 3)
    over, premise = _some(rng, z), (x, y, "".join(_some(rng, z)))
    fields = {
        key: [] for key in ("finite", "premises", "averaged", "factored", "monotone", "terms")
    }
    fields |= {"copy": {x: "copy"}, "over": over, "independent": [("1", [y])]}
    if rng.random() < 0.4:
        claim, rows, premises = newer.bounded(rng, traits)
        unused = {"copy": {x: rng.choice(("copy", "copy", y))}, "independent": [], "equal": []}
        return Case(claim, fields | rows | unused, premises)
    if rng.random() < 0.4:  # the copy is independent of x given y, and so z is
        twins = rng.choice(([y], [y], [y], []))
        fields |= {"over": [y, z], "twins": twins, "equal": [], "independent": [("1", [x])]}
        fields |= {"premises": [("1", (x, z, y))], "terms": [("1", (x, z, [y, "copy"]))]}
        claim = Independence((x,), *rng.choice([((z,), (y,)), ((z,), (y,)), ((y, z), ())]))
        return Case(claim, fields, (Independence((x,), (z,), (y,)),))
    fields["equal"] = _some(rng, [premise], 0.7)
    claim = Independence((x,), (y,), tuple(over if rng.random() < 0.7 else z))
    return Case(claim, fields, (Independence(*map(tuple, premise)),))


def merged(rng, traits):
    """Two products that school algebra may make equal."""
    first, second = _chance(rng), _chance(rng)
    claim = rng.choice(
        (
            f"{first} {second} / {second} = {first}",
            f"{second} ({first} / {second} + 0) = {first}",
            f"{first} {second} = {_chance(rng)}",
            f"{first} = {second}",
            "P(X | Y) P(Y) = P(X | Z) P(Y)",
        )
    )
    given, reasons = [], []
    for number in range(rng.randint(0, 2)):
        x, y, z = rng.sample(NAMES, 3)
        given.append(Independence((x,), (y,), z := tuple(_some(rng, z))))
        at = [[[name, None] for name in part] for part in (x, y, z)]
        reasons.append([number, at, rng.choice(("1", "-1", "0"))])
    return Case(claim, {"divisors": [], "moves": [["merge", 0, 1, reasons]]}, tuple(given))


def _restated(name, traits, claim, fields, *premises):
    """The goal that the rule leaves is made a premise, unless it can be computed."""
    fields |= {"proof": _inner(traits)}
    if Trait.INSTANCE not in traits:
        goal = ask(claim, premises, positive=Trait.POSITIVE in traits)
        with suppress(CertificateError):
            left, _ = read_rule(spelled(fields | {"kind": name})).apply(goal, Budget())
            premises += tuple(subgoal.claim for subgoal, _ in left)
    return Case(claim, fields, premises)


def substituted(rng, traits):
    premise, flipped = rng.choice(PREMISES[5:]), rng.random() < 0.5
    old, other = premise.split(" = ")[flipped], _chance(rng)
    side = rng.choice((old, f"{other} ({old})", f"sum_Y {old}", f"{other} + {old}"))
    claim = f"{side} = {rng.choice((_chance(rng), *premise.split(' = ')))}"
    fields = {"premise": 0, "side": 0, "flipped": flipped}
    return _restated("substitution", traits, claim, fields, premise)


def subtracted(rng, traits):
    premise, names = rng.choice(PREMISES[5:]), _some(rng, NAMES) or ["X"]
    sign, key = rng.choice((("*", "above"), ("/", "below")))
    sides = (f"({side}) {sign} P({', '.join(names)})" for side in premise.split(" = "))
    fields = {"premise": 0, "times": "1", "above": [], "below": []}
    fields[key] = [[[name, None] for name in names]]
    moves = {
        "kind": "equation",
        "divisors": [],
        "moves": [["merge", 0, 1, []], ["merge", 2, 3, []]],
    }
    fields["proof"] = COMPUTE if Trait.INSTANCE in traits else moves
    claim = rng.choice((" = ".join(sides), f"{_chance(rng)} = {_chance(rng)}"))
    return Case(claim, fields, (premise,))


def crossed(rng, traits):
    a, b, c = (_chance(rng) for _ in range(3))
    sides = (f"{a} / ({b} + {c})", f"{a} / (1 - {b})", f"{a} {c} / {b} / (1 + {c})", a, "1", "0")
    return _restated("crossing", traits, " = ".join(rng.sample(sides, 2)), {})


def unfolded(rng, traits):
    return _restated("unfolding", traits, _statement(rng, NAMES, 0.4), {})


def summed(rng, traits):
    """The claim is the equation that the rule gives."""
    fields, premises = newer.to_be_summed(rng, traits)
    fields, claim = fields | {"kind": "summed", "proof": PREMISE}, "1 = 1"
    with suppress(CertificateError, InputError):
        goal = ask(claim, premises, positive=Trait.POSITIVE in traits)
        ((left, _),) = read_rule(fields).apply(goal, Budget()).subgoals
        claim = left.premises[-1]
    return Case(claim, fields, premises)


def in_order(rng, traits):
    left, right = (newer.expression(rng, Trait.FUNCTIONS in traits, 1) for _ in range(2))
    right = rng.choice((right, left, newer.disguised(rng, left, Trait.FUNCTIONS in traits)))
    signs = rng.sample(("<=", ">=", rng.choice(("<=", ">=", "<", ">", "!="))), 2)
    premises = (*(f"{left} {sign} {right}" for sign in signs), *newer.FUNCTIONS)
    if rng.random() < 0.3:
        fields = {"proofs": [PREMISE], "sign": rng.choice("<>")}
        return Case(f"{left} != {right}", fields, premises[1:])
    return Case(f"{left} = {right}", {"proofs": [_inner(traits)] * 2}, premises)


def in_tables(rng, traits):
    claim, fields, premises = newer.factored(rng, traits)
    return Case(claim, fields, premises, None if fields else rng.choice(_models(NAMES, 0.3)))


def _factorization(rng, order, context=()):
    parents = [_some(rng, order[:place], 0.6) for place in range(len(order))]
    tables = (
        questions.probability([n], [*p, *context]) for n, p in zip(order, parents, strict=True)
    )
    return f"{questions.probability(order, context)} = {' '.join(tables)}", parents


def ordered(rng, traits):
    order = rng.sample(NAMES, rng.choice((2, 3, 3)))
    context = [f"{name}=0" for name in NAMES if name not in order and rng.random() < 0.5]
    premise, parents = _factorization(rng, order, context)
    if rng.random() < 0.4:
        parents = _factorization(rng, order)[1]
    others = [name for name in order[:-1] if name not in parents[-1]] or order[:1]
    given = [name for name in parents[-1] if name not in others] + _some(rng, context, 0.7)
    claim = f"{order[-1]} _||_ {', '.join(others)}{' | ' if given else ''}{', '.join(given)}"
    blocks = list(zip(order, parents, strict=True))
    return Case(claim, {"premise": 0, "blocks": blocks, "proof": PREMISE}, (premise,))


def random_model(rng, names=NAMES, fixed=0.0, density=0.5):
    """Free tables, and with the chance `fixed` tables of numbers or symbols, zeros included."""
    order = rng.sample(list(names), len(names))
    if rng.random() < 0.3:
        scopes = [*order, *map("".join, _some(rng, combinations(order, 2), density))]
        weights = (0, 1, 1, 1, 2, *_some(rng, (P, Q), 0.3))
        factors = [
            table(s, 1, *rng.choices(weights, k=2 ** len(s) - 1)) if rng.random() < fixed else s
            for s in scopes
        ]
        return building.markov(*factors)
    factors, rows = [], [(0, 1), (1, 0), ("1/2", "1/2"), ("1/2", "1/2"), (P, one_minus(P))]
    for place, name in enumerate(order):
        scope = "".join([*_some(rng, order[:place], density), name])
        entries = [entry for row in rng.choices(rows, k=2 ** len(scope) // 2) for entry in row]
        factors.append(table(scope, *entries) if rng.random() < fixed else scope)
    return building.bayes(*factors)


@cache
def _models(names, fixed):
    """Few enough that brute force can keep their instances."""
    rng = Random(0)
    rest = names[3:]
    copies = building.markov(building.outcomes(names, "0" * len(names) + " " + "1" * len(names)))
    fork = building.bayes(names[0], names[:2], names[0] + names[2], *(names[0] + n for n in rest))
    bare = building.bayes(table(names[0], P, Q), table(names[:2], P, Q, Q, P), names[1:3], *rest)
    first = [copies, bare] if fixed else [fork]
    return [*first, *(random_model(rng, names, fixed) for _ in range(9))]


def split(rng, traits):
    model, claim = rng.choice(_models("ABCD", 0)), parse_claim(_statement(rng, "ABCD"))
    named = [*claim.x, *claim.y, *claim.given]
    rest = [name for name in "ABCD" if name not in named]
    if rng.random() < 0.4:
        around = rng.choice("xy")
        left = [*getattr(claim, around), *_some(rng, rest)]
        return Case(claim, {"left": left, "around": around}, model=model)
    kept = named + _some(rng, rest) if model.directed or rng.random() < 0.2 else None
    return Case(claim, {"left": [*claim.x, *_some(rng, rest)], "kept": kept}, model=model)


def _planted(rng, traits):
    kinds = ("free", "product", "repeated") if Trait.POSITIVE in traits else planting.KINDS
    model = planting.network(rng, "ABCD", kinds, undirected=0.15)
    return model, planting.statement(rng, model)


def by_structure(rng, traits):
    model, claim = _planted(rng, traits)
    return Case(claim, planting.certificate(rng, model, claim), model=model)


def state_by_state(rng, traits):
    model, claim = _planted(rng, traits)
    claim = Independence(claim.x, claim.y, claim.given)
    name = rng.choice(claim.z or claim.x)
    cases = [at_state(claim, name, state) for state in model.states[name]] if claim.z else []
    proofs = [planting.certificate(rng, model, case) for case in cases]
    proofs = [proof | {"kind": "structure"} for proof in proofs[: rng.choice((1, 3, 3))]]
    return Case(claim, {"variable": name, "proofs": proofs}, model=model)


def coarsened(rng, traits):
    model, claim = _planted(rng, traits)
    kept = [n for n in model.states if n in claim.x + claim.y + claim.given or rng.random() < 0.3]
    return Case(claim, {"kept": kept, "proof": POLYNOMIAL}, model=model)


def defined(rng, traits):
    model, names = rng.choice(_models(NAMES, 0.3)), _some(rng, NAMES, 0.8) or ["X"]
    tables = (questions.probability([n], _some(rng, model.parents.get(n, ()), 0.9)) for n in names)
    claim = f"{questions.probability(names)} = {' '.join(tables)}"
    return Case(claim, {"flipped": False}, model=model)


def identity(rng, traits):
    model, statement = rng.choice(_models(NAMES, 0.8)), _statement(rng)
    if rng.random() < 0.3:
        return Case(newer.comparison(rng, False), {}, model=rng.choice(_models(NAMES, 1)))
    cell = {name: rng.choice("01") for name in NAMES if name in statement}
    inside = {"inside": dict.fromkeys(model.symbols, "1/3")}
    options = (statement, {}), (f"not {statement}", {"cell": cell}), (trap(rng)[1], inside)
    first, second = _chance(rng), _chance(rng)
    rescued = f"{second} ({first} / {second} + 0) = {first}", inside
    return Case(*rng.choice((*options, rescued)), model=model)


def _denied(claim):
    return {"kind": "not", "denied": claim}


def on_graphs(relations, make, denied=False):
    def generate(rng, traits):
        names = rng.choice((NAMES, NAMES, "ABCD"))
        text = questions.graph(rng, names, rng.choice(("->", "--")), rng.choice((0.3, 0.5, 0.8)))
        if "->" in text and rng.random() < 0.1:
            text += f"; {names[0]} <-> {names[1]}"
        claim, model = (
            f"{rng.choice(relations.split())}: {text}",
            _models(names, rng.choice((0, 1))),
        )
        return Case(_denied(claim) if denied else claim, make(rng, names), model=rng.choice(model))

    return generate


def _bare(rng, names):
    return {}


def _summing(rng, names):
    return {"order": rng.sample(names, len(names))} if rng.random() < 0.6 else {}


def _basis(rng, names):
    basis = rng.choice(("ordered", "pairwise", "global", "elementary"))
    return {"basis": basis, "order": rng.sample(names, len(names)), "proofs": []}


def by_basis(rng, traits):
    case = on_graphs("imap factorizes", _basis)(rng, traits)
    graph, fields = parse_claim(case.claim).graph, case.proof
    with suppress(CertificateError):
        listed = maps.basis(graph, fields["basis"], tuple(fields["order"]), Budget())
        fields["proofs"] = [POLYNOMIAL for _ in listed]
    return case


def _separation(rng, names):
    return {"statement": _triple(rng, names), "proof": COMPUTE}


def _minimal(rng, names):
    def witness(edge):
        instance = write(building.instance(table(edge, "2/3", "1/3", "1/3", "2/3")))
        inner = {"kind": "separation", "statement": [*edge, ""], "proof": COMPUTE}
        return {"edge": edge, "instance": instance, "proof": inner}

    edges = [witness(rng.sample(names, 2)) for _ in range(rng.randrange(2))]
    return {"edges": edges, "proof": {"kind": "subgraph"}}


def _redundant(rng, names):
    return {"edge": rng.sample(names, 2), "proof": {"kind": "subgraph"}}


def _difference(rng, names):
    return {"statement": _triple(rng, names)}


def _table_and_graph(rng):
    weights = table(NAMES, 1, *rng.choices((0, 1, 1, 1, 2), k=7))
    return weights, f"factorizes: {questions.graph(rng, NAMES, '--', 0.7)}"


def with_potentials(rng, traits):
    """A product of powers of 2, perhaps with one weight changed."""
    cliques = rng.sample(("XY", "YZ", "XZ"), 2)
    powers = [{a + b: rng.randrange(2) for a, b in product("01", "01")} for _ in cliques]
    weights = [
        2
        ** sum(exponents[at[a] + at[b]] for (a, b), exponents in zip(cliques, powers, strict=True))
        for at in (dict(zip(NAMES, cell, strict=True)) for cell in product("01", repeat=3))
    ]
    for place in _some(rng, range(1, 8), 0.15):
        weights[place] = rng.choice((0, 0, 3))
    rows = [[(cell, [str(power)]) for cell, power in exponents.items()] for exponents in powers]
    fields = {"cliques": cliques, "bases": ["2"], "powers": rows}
    on_cliques = f"factorizes: {'; '.join(map(' -- '.join, cliques))}"
    return Case(
        rng.choice((on_cliques, _table_and_graph(rng)[1])),
        fields,
        model=building.markov(table(NAMES, *weights)),
    )


def unfactorable(rng, traits):
    (weights, claim), last = _table_and_graph(rng), rng.choice("01")
    odds = [(a + b + last, 1 if a == b else -1) for a, b in product("01", "01")]
    evidence = rng.choice(({"outcome": rng.choices("01", k=3)}, {"binomial": odds}))
    fields = {"variables": rng.sample(NAMES, 3)} | evidence
    return Case(_denied(claim), fields, model=building.markov(weights))


def as_case(make):
    return lambda rng, traits: Case(*make(rng, traits))


# Each rule's own generator, or None. A share of the trials move its genuine uses, if it has any.
GENERATORS = {
    "premise": logical(_premise),
    "lemmas": logical(_lemmas),
    "alternative": logical(_alternative),
    "contradiction": logical(_contradiction),
    "cases": logical(_cases),
    "parts": logical(_parts),
    "counterexample": computed,
    "factor": split,
    "definition": defined,
    "polynomial": identity,
    "structure": by_structure,
    "each_state": state_by_state,
    "coarsening": coarsened,
    "axioms": axiom,
    "context": in_context,
    "inequality": balanced(terms=True),
    "logarithms": balanced(terms=False),
    "copy": copied,
    "equation": merged,
    "substitution": substituted,
    "multiple": subtracted,
    "crossing": crossed,
    "unfolding": unfolded,
    "ordering": ordered,
    "summed": summed,
    "order": in_order,
    "tables": in_tables,
    "signs": as_case(algebraic.by_signs),
    "responses": as_case(algebraic.by_responses),
    "realisation": as_case(algebraic.realised),
    "constraint": as_case(algebraic.constrained),
    "markov": by_basis,
    "subgraph": on_graphs("imap factorizes", _summing),
    "minimal": on_graphs("minimal_imap", _minimal),
    "equivalent": on_graphs("equivalent", _bare),
    "separation": on_graphs("imap minimal_imap factorizes", _separation, denied=True),
    "redundant": on_graphs("minimal_imap", _redundant, denied=True),
    "difference": on_graphs("equivalent", _difference, denied=True),
    "potentials": with_potentials,
    "unfactorable": unfactorable,
}


def _has_headers(case):
    return any(isinstance(premise, str) for premise in case.premises)


def application(name, rng, traits):
    known, generate = harvest()[name], GENERATORS[name]
    known = [case for case in known if Trait.FUNCTIONS in traits or not _has_headers(case)]
    moved = generate is None or (known and rng.random() < 0.3)
    case = rng.choice(known) if moved else generate(rng, traits)
    return case._replace(proof=case.proof | {"kind": name})
