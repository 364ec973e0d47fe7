"""The conditions of a claim against its meaning, which `worlds` computes without the package."""

import os
from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from random import Random

import pytest
from kernel.building import FAIR, PAIR, P, Q, ask, bayes, markov, one_minus, rejected, table
from kernel.signs.test_conditions import is_true
from oracle.worlds import World
from soundness import newer

from indep import CertificateError, InputError, LimitError
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Inequality, Parameter, negation
from indep.kernel.core.schema import write
from indep.kernel.polynomials.rational import SymbolicJoint
from indep.kernel.signs.conditions import NONNEGATIVE, TRUE, Signed
from indep.kernel.signs.parametrizations import of_blocks, of_model

TRIALS = int(os.environ.get("INDEP_TRIALS", "100"))
STATEMENTS = ("X _||_ Y", "X _||_ Y | Z", "X _||_ Z | Y=0", "X _||_ Y, Z", "Y _||_ Z | X")


def _claim(rng, depth):
    if depth and rng.random() < 0.3:
        claim = f"({_claim(rng, depth - 1)} {rng.choice(('and', 'or'))} {_claim(rng, depth - 1)})"
    elif rng.random() < 0.25:
        claim = rng.choice(STATEMENTS)
    else:
        left = newer.expression(rng, True, 1)
        right = rng.choice((newer.disguised(rng, left, True), newer.leaf(rng, True), "0", "1/2"))
        claim = f"{left} {rng.choice(('=', '=', '<', '<=', '>', '>=', '!='))} {right}"
    return "not " * (rng.random() < 0.3) + claim


def _world(rng, setting, states):
    entries = (1, 1, 2, *[0] * rng.choice((0, 2, 6)) * (setting.family == "any"))
    cells = list(product(*states.values()))
    weights = {cell: rng.choice(entries) for cell in cells} | {rng.choice(cells): 1}
    functions = {
        name: {
            cell: Fraction(rng.choice((0, 1, 2) if scope else (1, 2)))
            for cell in product(*map(states.get, scope))
        }
        for name, scope in setting.functions.items()
    }
    return World(states, [(list(states), {c: w for c, w in weights.items() if w})], functions)


def _lumpings(space, name, real):
    """Each way to say which real state, if any, each state that is kept apart stands for."""
    lumped = space.lumped.get(name)
    if lumped is None:
        return [{state: state for state in real}]
    named = [state for state in lumped.single if state in real]
    others, rest = [s for s in lumped.single if s not in named], space.model.states[name][-1]
    pool = [*(state for state in real if state not in named), *[None] * len(others)]
    ways = (
        dict(zip((*named, *chosen), (*named, *others), strict=True))
        for chosen in dict.fromkeys(permutations(pool, len(others)))
    )
    lumpings = ({state: way.get(state, rest) for state in real} for way in ways)
    return [renaming for renaming in lumpings if set(lumped.sure) <= set(renaming.values())]


def _values(space, setting, world, lumping):
    """The polynomials at the point that is this distribution, with its states lumped."""
    weights = Counter()
    for cell in world.margin(tuple(lumping)):
        lumped = tuple(
            renaming[state] for renaming, state in zip(lumping.values(), cell, strict=True)
        )
        weights[lumped] += world.chance(zip(lumping, cell, strict=True))
    cells, point = list(product(*map(space.model.states.get, lumping))), []
    real = {name: {new: old for old, new in renaming.items()} for name, renaming in lumping.items()}
    for owner, cell in space.ring.labels:
        if isinstance(owner, str):
            pairs = zip(setting.functions[owner], cell, strict=True)
            value = world.functions[owner].get(tuple(real[n].get(s) for n, s in pairs), 0)
        else:
            value = weights[cells[int(cell[-1])]]
        point.append(space.ring.number(value.numerator, value.denominator))
    return [polynomial(*point or [0]) for polynomial in space.polynomials]


@pytest.mark.parametrize("headers", [["binary X, Y, Z"], ["binary Y, Z"], ["binary Z"]])
def test_what_holds_meets_its_conditions(headers):
    """With all states declared, nothing else does."""
    rng, checks = Random(str(headers)), 0
    for _ in range(TRIALS):
        try:
            goal = ask(_claim(rng, 1), [*headers, *newer.FUNCTIONS], positive=rng.random() < 0.25)
            names = tuple(dict(goal.events))
            claim = rng.choice((goal.claim, negation(goal.claim)))
            space = of_blocks(goal, [claim], ((names, ()),) * bool(names), Budget(work=100_000))
            condition = space.condition(claim, True)
        except (CertificateError, InputError, LimitError):
            continue
        for _ in range(3):
            states = {n: goal.setting.states.get(n) or "012"[: rng.randint(1, 3)] for n in "XYZ"}
            world = _world(
                rng, goal.setting, {name: list(listed) for name, listed in states.items()}
            )
            ways = product(*(_lumpings(space, name, states[name]) for name in names))
            lumpings = (dict(zip(names, way, strict=True)) for way in ways)
            points = (_values(space, goal.setting, world, lumping) for lumping in lumpings)
            if (holds := world.holds(write(claim))) or not space.lumped:
                met = any(
                    all(is_true(c, point) for c in (condition, *space.facts)) for point in points
                )
                assert met == holds, claim
                checks += 1
    print(f"\n{headers}: {checks} real checks")
    assert checks > TRIALS / 2


R = ("symbol", "r")


def true_at(claim, point, model=PAIR, given=""):
    """Whether a claim's condition holds, and all the facts, at some values of the generators."""
    goal = ask(claim, given, model=model)
    space = of_model(goal, [goal.claim], Budget())
    condition, numbers = space.condition(goal.claim, True), map(Fraction, point.split())
    at = [space.ring.number(n.numerator, n.denominator) for n in numbers]
    values = [polynomial(*at) for polynomial in space.polynomials]
    return is_true(condition, values), all(is_true(fact, values) for fact in space.facts)


# A is 0 with chance 1/2. Then B is 0 with chance 1/4, and else never.
@pytest.mark.parametrize(
    ("claim", "true"),
    [
        ("P(B=0 | A=0) = 1/4", True),
        ("P(B=0 | A=0) = 1/8", False),
        ("P(A=0 | B=0) = 1", True),
        ("P(B=1, A=0, A=1) = 0", True),
        ("P(B=0 | A=1, B=0) = 7", True),
        ("P(A=1, B=0) P(B=0 | A=1, B=0) = 0", True),
        ("P(A=1, B=0) P(B=0 | A=1, B=0) != 0", False),
        ("P(A=0) P(B=0 | A=1, B=0) = 7", True),
        ("P(A=1, B=0) P(B=0 | A=0, A=1) = 7", False),
        ("P(B=0) / 0 = 7", True),
        ("P(B=0) / P(A=1, B=0) + 1 = 7", True),
        ("P(B=0) - P(B=0) < 1/2", True),
        ("P(B=0) - P(B=0) > 1/2", False),
        ("P(B=0) - P(B=0) < 0", False),
        ("1 / (P(B=0) - 1) < 0", True),
        ("A _||_ B", False),
    ],
)
def test_a_condition_at_one_point(claim, true):
    tables = bayes(table("A", P, one_minus(P)), table("AB", Q, one_minus(Q), R, one_minus(R)))
    order = SymbolicJoint(tables, "AB", Budget()).ring.labels
    point = " ".join({"p": "1/2", "q": "1/4", "r": "0"}[name] for name in order)
    assert true_at(f"0 P(A=0, B=0) = 0 and {claim}", point, tables) == (true, True)


def test_an_independence_holds_at_each_state_of_its_condition():
    model = markov(table("ABC", 1, 1, 1, 1, 1, 1, 1, P))
    assert [true_at("A _||_ B | C", p, model)[0] for p in "12"] == [True, False]


def test_a_constant_is_positive_and_a_function_not_negative():
    for claim, values in (("K = K", "-1 0 1"), ("f(A=0) = 1", "-1 0 1")):
        given = "constant K" if "K" in claim else "function f(A)"
        rest = "" if "K" in claim else " 1"
        facts = [true_at(claim, v + rest, bayes(FAIR), given)[1] for v in values.split()]
        assert facts == [False, "K" not in claim, True]


def test_the_tables_bound_a_symbol_that_stands_alone():
    claim, coin = Inequality(Parameter("p"), Fraction(1), "<="), table("B", P, one_minus(P))
    for model in (bayes("A", coin, A=None), markov(coin), bayes(coin, symbols={"p": ("real",)})):
        assert [true_at(claim, p, model) for p in "12"] == [(True, True), (False, False)]
    below = bayes(FAIR, table("AB", P, one_minus(P), Q, one_minus(Q)))
    assert true_at(claim, "2 0", below) == (False, False)
    assert true_at(claim, "2", bayes("A", "AB", table("BC", P, one_minus(P), 1, 0), A=None))[1]
    with rejected("have no symbols"):
        of_blocks(ask(claim, model=below), [claim], (), Budget())


def test_an_entry_has_no_zero_denominator():
    model = markov(table("A", 1, ("^", P, -2)))
    assert [true_at("1 = 1", p, model)[1] for p in "01"] == [False, True]


def test_the_states_that_are_kept_apart():
    def lumps(*claims, positive=False):
        goal = ask(claims[0], claims[1:], positive=positive)
        space = of_blocks(goal, [goal.claim, *goal.premises], ((("A", "B"), ()),), Budget())
        return space.lumped["A"], space.model.states["A"]

    assert lumps("1 = 1 and not P(A) = P(B)") == ((("s1",), ("s1",)), ("s1", "s2"))
    assert lumps("P(A) = P(B)") == (((), ()), ("s1",))
    assert lumps("not P(A) = P(A=a')") == ((("s1",), ("s1", "s2")), ("s1", "s2", "s3"))
    named = ("s1", "s2")
    assert lumps("not (P(A) = P(A=s1) and P(A=s2) = 1)") == (
        (named, (*named, "s3")),
        (*named, "s3", "s4"),
    )


@pytest.mark.parametrize(
    ("claim", "holds", "count"),
    [("A _||_ B", True, 9), ("A _||_ B", False, 4), ("P(A) = P(B)", False, 4)],
)
def test_the_rest_is_a_state_only_of_an_independence_that_holds(claim, holds, count):
    goal = ask(claim, "P(A=0, B=0) = P(A=1, B=1)")
    space = of_blocks(goal, [goal.claim, *goal.premises], ((("A", "B"), ()),), Budget())
    assert len(space.condition(goal.claim, holds).parts) == count


def test_an_outcome_is_positive_only_if_each_of_its_states_is_sure():
    goal = ask("P(A=0, B=0) = 1", positive=True)
    space = of_blocks(goal, [goal.claim], ((("A", "B"), ()),), Budget())
    assert [fact.allowed for fact in space.facts if fact != TRUE] == [{1}, *[{0, 1}] * 3]


def test_a_sum_is_over_no_lumped_variable():
    goal = ask("sum_{A, B} P(A, B) = 1", "binary A")
    with rejected("over any number of states"):
        of_blocks(goal, [goal.claim], ((("A", "B"), ()),), Budget()).condition(goal.claim, True)


def test_each_variable_has_fixed_states():
    with rejected("no fixed states"):
        true_at("A _||_ B", "", bayes("A", "B", B=None))


def test_an_empty_product_is_one():
    space = of_model(ask("1 = 1", model=PAIR), [], Budget())
    assert not space.product_of([]) - 1 and not space.sum_of([])


def test_a_condition_is_known_not_to_be_negative():
    goal = ask("P(A=0 | B=0) = 1", model=PAIR)
    space = of_model(goal, [goal.claim], Budget())
    space.condition(goal.claim, True)
    below = space.number(space.probability([("B", "0")], {}).top)
    assert Signed((below,), NONNEGATIVE) in space.facts
