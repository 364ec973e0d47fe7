"""Adjustment sets against the adjustment formula itself, on random exact models."""

from collections import Counter
from itertools import chain, combinations, islice
from random import Random

import pytest
from oracle.interventions import World, random_graph, random_query, written

from indep import BayesNet, InputError


def adjusts(world, y, x, z):
    def events(names):
        return [[name, None] for name in names]

    def chance(asked, given):
        return {"kind": "probability", "events": events(asked), "given": events(given)}

    body = {"kind": "product", "factors": [chance(y, [*x, *z]), chance(z, [])], "divisors": []}
    effect = chance(y, []) | {"do": events(x)}
    return world.meets({"left": effect, "right": {"kind": "sum", "names": z, "body": body}}, y + x)


def test_the_listed_sets_are_just_those_whose_formula_holds():
    rng, tally = Random(1), Counter()
    for _ in range(40):
        text, observed = random_graph(rng, 5, rng.choice((0, 1)), 0.45, 0.1)
        net, (y, x, _) = BayesNet(text), random_query(rng, observed)
        model = net.identify(written(y, x)).to_dict()["model"]
        worlds = [World.random(model, rng) for _ in range(2)]
        rest = [name for name in observed if name not in x + y]
        every = list(chain(*(combinations(rest, size) for size in range(len(rest) + 1))))
        valid = {frozenset(z) for z in every if all(adjusts(world, y, x, z) for world in worlds)}
        assert Counter(net.adjustment_sets(x, y, kind="all")) == Counter(valid), (text, x, y)
        least = [z for z in valid if not any(other < z for other in valid)]
        assert Counter(net.adjustment_sets(x, y)) == Counter(least), (text, x, y)
        tally.update(valid=len(valid), invalid=len(every) - len(valid))
    assert min(tally.values()) > 40


@pytest.mark.parametrize("kind", ["minimal", "all"])
def test_the_first_of_very_many_sets_come_at_once(kind):
    net = BayesNet("X -> Y\nX <- A_i -> B_i -> Y for i = 1..40")
    assert len(set(islice(net.adjustment_sets("X", "Y", kind), 20))) == 20


def test_no_set_differs_from_the_empty_set():
    assert list(BayesNet("X -> Y").adjustment_sets("X", "Y")) == [frozenset()]
    assert list(BayesNet("X -> Y; X <-> Y").adjustment_sets("X", "Y")) == []


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        ("X -> Y; X <-> Z; Z <-> Y", "X <-> Z <-> Y"),
        ("X -> Y; Z -> X; X <- A -> Y", "X <- A -> Y"),
        ("X -> Z -> Y", "adjusts for Z"),
        ("X -> Y; Z; X <- A -> Y\nV_i -> {X Y V_{i+1}} for i = 1..200", "stays open"),
    ],
)
def test_a_wrong_adjustment_is_refuted_with_its_cause(graph, cause):
    verdict = BayesNet(graph).check("P(Y | do(X)) = sum_Z P(Z) P(Y | X, Z)")
    assert verdict.status == "refuted" and cause in str(verdict) and "<svg" in verdict.to_svg()


@pytest.mark.parametrize("arguments", [("X", "X"), ("X", "U"), ([], "Y"), ("X", "Y", "some")])
def test_bad_arguments_are_refused_at_the_call(arguments):
    with pytest.raises(InputError):
        BayesNet("X -> Y; U [hidden] -> Y").adjustment_sets(*arguments)
