"""Applications of the rules that write a question in polynomials, and of those on hidden causes.

The search finds each proof through the kernel's own translation, so where that is too strong it
finds a proof of something false. Often it is given an easier question than the one that is judged.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

from kernel.building import (
    PREMISE,
    P,
    Q,
    about,
    ask,
    bayes,
    instance,
    markov,
    one_minus,
    table,
    tree,
)
from soundness import newer
from soundness.newer import NAMES, chance, some

from indep import CertificateError, InputError, LimitError
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Not
from indep.kernel.core.question import Trait
from indep.kernel.core.schema import write
from indep.kernel.signs.rules import responding, translated
from indep.search.signs.tree import Tree

NO_TREE = {"polynomials": [], "identities": [], "branches": [{"steps": [], "split": None}]}
SIGNS = ("=", "<", "<=", ">", ">=", "!=")
INSTRUMENTAL = "P(X=0, Y=0 | Z=0) + P(X=0, Y=1 | Z=1) <= 1"

# Each is true, or would be with no zeros, with two states, or if a lump were a state.
TEMPTING = (
    ("P(X, Y) <= P(X)",),
    ("P(X | Y) <= 1",),
    ("P(X) > 0",),
    ("P(X) < 1",),
    ("P(X=0) < 1",),
    ("P(X=0) + P(X=1) = 1",),
    ("P(X=0) + P(X=1) <= 1",),
    ("P(X=0) + P(X=1) < 1",),
    ("P(X=x) + P(X=x') <= 1",),
    ("P(Y) (P(X) / P(Y) + 0) = P(X)",),
    ("P(Y) P(X | Y) > 0",),
    ("P(X, Y) / P(Y) / P(X | Y) = 1",),
    ("not P(X) < 1/2",),
    ("not P(X) > 1/2",),
    ("not P(X | Y) = 2",),
    ("P(X) <= 1/2 or P(X) >= 1/2",),
    ("P(X=0) >= 1/2", "P(X) >= 1/3", "P(X=1) <= 1/2"),
    ("P(X) = 1/2", "P(X=0) = 1/2"),
    ("P(X) <= 1/2", "P(X=0) = 1/2"),
    ("X _||_ Y", "P(X=0, Y=0) = P(X=0) P(Y=0)"),
    ("X _||_ Y", "P(X=0) = 1"),
    ("P(X=0, Y=0) = P(X=0) P(Y=0)", "X _||_ Y"),
    ("P(X=0) < 1", "not X _||_ Y"),
    ("P(X=0) > 0", "not X _||_ Y"),
    ("P(X=0 | Y=0) = P(X=0)", "X _||_ Y or P(Y=0) = 0"),
)
WITH_FUNCTIONS = (
    ("K P(X) >= 0",),
    ("K h(X) > 0",),
    ("h(X) + K > 0",),
    ("h(X) (1 / h(X) + 0) = 1",),
    ("h(X=0) <= K", "P(X) K = h(X)"),
    ("h(X=0) + h(X=1) = K", "P(X) K = h(X)"),
)
R = ("symbol", "r")
MODELS = (
    bayes("X", "XY", "YZ"),
    bayes("X", "Y", "XYZ"),
    markov("XY", "Z"),
    markov(table("XY", 1, P, 0, Q), "Z"),
    markov(table("XY", P, 1, 1, P), table("Z", 1, 2), symbols={"p": ("positive",)}),
    bayes(table("X", P, one_minus(P)), table("XY", P, one_minus(P), 0, 1), "Z"),
    bayes(table("X", P, Q), table("XY", Q, R, "1/2", "1/2"), "YZ"),
)
CAUSED = (
    bayes("U", "Z", "UZX", "UXY", hidden="U", U=None),
    bayes("U", "Z", "UZX", "UXY"),
    bayes("U", "Z", "UX", "UY", hidden="U", U=None),
    bayes("U", "Z", "ZX", "UXY", hidden="U", U=None),
    bayes("Z", "ZU", "UX", "UY", hidden="U"),
    bayes(table("U", P, Q), table("Z", P, Q), table("UX", 1, 0, Q, P), "UY", hidden="U"),
    bayes(table("U", 1, 0), "Z", table("UX", 1, 0, 0, 1), "UXY"),
)
ABOUT_CAUSES = (
    INSTRUMENTAL,
    INSTRUMENTAL.replace("<=", "<"),
    INSTRUMENTAL.replace("Y=1", "Y=0"),
    "P(X=0, Y=0) <= P(X=0)",
    "P(X=0, Y=0) > 0",
    "P(X | Z) = P(X)",
    "P(Y | X, Z) = P(Y | X)",
    "X _||_ Y",
    "X _||_ Z",
    "P(X=0 | U=0) = 1 or P(X=0 | U=0) = 0",
    "P(U=0) + P(U=1) <= 1",
)


def found_by_search(goal, blocks=None, work=150_000):
    """The fields of a proof from all the premises, or of none."""
    fields = {"kind": "signs", "premises": list(range(len(goal.premises)))}
    if blocks is not None:
        fields |= {"blocks": write(blocks), "proofs": [PREMISE] * len(blocks)}
    with suppress(CertificateError, InputError, LimitError):
        space, sources = translated(goal, fields["premises"], blocks, Budget(work=work))
        if closed := (search := Tree(space, list(sources), False)).grow():
            return fields | write(search.argument(closed)._asdict())
    return fields | NO_TREE


def _random_question(rng, functions):
    def side():
        leaf = newer.leaf(rng, functions, "XY")
        return rng.choice((leaf, leaf, newer.disguised(rng, leaf, functions, "XY"), "0", "1"))

    def atom():
        return ("not " if rng.random() < 0.2 else "") + f"{side()} {rng.choice(SIGNS)} {side()}"

    same = newer.leaf(rng, functions, "XY")
    law = f"{same} {rng.choice(('=', '<='))} {newer.disguised(rng, same, functions, 'XY')}"
    return rng.choice((law, atom(), f"{atom()} or {atom()}")), *some(rng, [atom()], 0.3)


def _blocks(rng, names):
    order = rng.sample(names, len(names))
    whole = tuple(((name,), tuple(order[:place])) for place, name in enumerate(order))
    sparse = tuple((block, tuple(some(rng, above))) for block, above in whole)
    return rng.choice((whole, whole, sparse, ((tuple(order), ()),) if order else ()))


def by_signs(rng, traits):
    functions = Trait.FUNCTIONS in traits
    listed = rng.choice(TEMPTING + WITH_FUNCTIONS * 2 if functions else TEMPTING)
    claim, *premises = listed if rng.random() < 0.6 else _random_question(rng, functions)
    model = rng.choice(MODELS) if Trait.MODEL in traits else None
    if Trait.STATES in traits:
        options = ("binary X", "binary X, Y", *(["states Y: 3"] if model is None else []))
        premises.append(rng.choice(options))
    if functions:
        premises += newer.FUNCTIONS
    positive = Trait.POSITIVE in traits or rng.random() < 0.3
    goal = ask(claim, premises, model=model, positive=positive)
    names = list(dict(goal.events))
    blocks = None if model and rng.random() < 0.7 else _blocks(rng, names)
    if model is None and rng.random() < 0.15:
        states = dict.fromkeys(names, ("0", "1"))
        goal = replace(goal, setting=replace(goal.setting, states=states))
    return claim, found_by_search(goal, blocks), tuple(premises), model


@cache
def _on_responses(claim, model, source, premises=()):
    with suppress(CertificateError):
        return found_by_search(responding(ask(claim, premises, model=model), source, Budget()))
    return PREMISE


def by_responses(rng, traits):
    claim, model, source = rng.choice(ABOUT_CAUSES), rng.choice(CAUSED), rng.choice("UUUUUZ")
    premises = tuple(some(rng, ["P(X=0) = 1"], 0.2))
    proof = _on_responses(claim, model, source, premises)
    proof = rng.choice((proof, proof, proof, {"kind": "polynomial"}))
    return claim, {"source": source, "proof": proof}, premises, model


def _graph(rng):
    """With the model of all its tables. The hidden variable has any number of states, or one."""
    model = rng.choice((CAUSED[0], CAUSED[0], *CAUSED[2:4]))
    return replace(model, states={**model.states, "U": rng.choice((None, None, ("0",)))})


def _row(rng):
    return rng.choice(((1, 0), (0, 1), (1, 0), (0, 1), ("1/3", "2/3")))


def _filled(rng, scope, **states):
    rows = product(*(states.get(name, "01") for name in scope[:-1]))
    return table(scope, *(entry for _ in rows for entry in _row(rng)), **states)


def realised(rng, traits):
    """The numbers are those of the tables, which may be for another graph, or another size."""
    graph = _graph(rng)
    scopes = [factor.scope for factor in rng.choice((graph, graph, CAUSED[0])).factors]
    tables = [_filled(rng, scope) for scope in scopes]
    weights = dict.fromkeys(product("01", repeat=3), Fraction(0))
    for cell in product("01", repeat=4):
        at, weight = dict(zip(f"U{NAMES}", cell, strict=True)), Fraction(1)
        for factor in tables:
            weight *= factor.rows.get(tuple(map(at.get, factor.scope)), 0)
        weights[cell[1:]] += weight
    for cell in some(rng, weights, 0.05):
        weights[cell] += 1
    model = markov(table(NAMES, *weights.values()))
    return about("factorizes", graph), {"instance": write(instance(*tables))}, (), model


def constrained(rng, traits):
    """The claim holds on the graph, or only on another one."""
    graph, (x, y) = _graph(rng), rng.choices("01", k=2)
    first, second = (
        chance([f"X={x}", f"Y={s}"], [f"Z={z}"]) for s, z in (("0", y), ("1", 1 - int(y)))
    )
    claim = rng.choice((f"{first} + {second} <= 1", rng.choice(ABOUT_CAUSES)))
    holds = {"kind": "responses", "source": "U"}
    holds["proof"] = _on_responses(claim, rng.choice((CAUSED[0], *CAUSED[2:4])), "U")
    holds = rng.choice((holds, holds, {"kind": "polynomial"}))
    fields = {"claim": tree(claim), "holds": holds, "fails": {"kind": "counterexample"}}
    weights = [rng.choice((0, 0, 0, 1, 3)) for _ in range(8)]
    weights[4 * int(x) + int(y)] += 2
    weights[4 * int(x) + 3 - int(y)] += rng.choice((0, 2))
    return Not(about("factorizes", graph)), fields, (), markov(table(NAMES, *weights))
