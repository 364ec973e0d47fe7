"""A tree that the door accepts prints as text that means the same, or that is refused.

INDEP_TREES sets how many are tried.
"""

import os
from collections import Counter
from random import Random

import pytest
from kernel.building import ask, stated
from oracle import worlds
from oracle.instances import instances

from indep import CertificateError, InputError, verify
from indep.kernel.core.question import Setting
from indep.kernel.core.schema import read
from indep.saved.records import Trees

TREES = int(os.environ.get("INDEP_TREES", "150"))
# Names that could be taken for values or keywords. Those known to clash have a test of their own.
VARIABLES = (("X", "Y"), ("x", "y"), ("Ab", "AB"), ("H", "I"), ("P", "and"))
FUNCTIONS = ("f", "f", "g", "X", "x", "y", "sum", "not", "x'")
STATES = ("0", "1", "X", "low", "a b")


class Grower:
    def __init__(self, rng):
        self.rng, self.names = rng, rng.choice((VARIABLES[0], rng.choice(VARIABLES)))
        self.state = rng.choice(("0", rng.choice(STATES)))
        self.functions = {rng.choice(FUNCTIONS): self.some(0) for _ in range(rng.randrange(3))}

    def some(self, least):
        return self.rng.sample(self.names, self.rng.randint(least, 2))

    def events(self, names):
        return [[name, self.rng.choice((None, None, None, self.state, [1]))] for name in names]

    def slots(self):
        return [self.rng.choice((name, name, [name, [1]])) for name in self.some(1)]

    def expression(self, depth, entropies):
        rng = self.rng

        def several(least):
            return [self.expression(depth - 1, entropies) for _ in range(rng.randint(least, 2))]

        match rng.randrange(7 if depth else 4):
            case 0:
                return rng.choice(("0", "1", "2", "-1", "1/3", "-1/2", "1/4"))
            case 1 | 2 | 3 if entropies:
                return {
                    "kind": "information",
                    "x": self.some(1),
                    "y": self.some(1),
                    "z": self.some(0),
                }
            case 1 if self.functions:
                name, scope = rng.choice(list(self.functions.items()))
                return {"kind": "applied", "name": name, "arguments": self.events(scope)}
            case 1 | 2 | 3:
                events, given = self.events(self.some(1)), self.events(self.some(0)[:1])
                return {"kind": "probability", "events": events, "given": given}
            case 4:
                return {"kind": "product", "factors": several(1), "divisors": several(0)[:1]}
            case 5:
                return {"kind": "addition", "terms": [[rng.choice((1, -1)), t] for t in several(1)]}
        return {"kind": "sum", "names": self.slots(), "body": self.expression(depth - 1, entropies)}

    def claim(self, depth=1):
        rng, entropies = self.rng, self.rng.random() < 0.15
        sides = {side: self.expression(rng.randrange(3), entropies) for side in ("left", "right")}
        match rng.randrange(6 if depth else 4):
            case 0 | 1:
                return {"kind": "equation"} | sides
            case 2:
                return {"kind": "inequality", "sign": rng.choice(("<", ">=", "!="))} | sides
            case 3:
                slots = sorted(worlds.free(list(sides.values())))
                names = [[n, [k]] if k else n for n, k in slots if rng.random() < 0.7]
                return {"kind": "proportional", "names": names} | sides
            case 4:
                return {"kind": "not", "denied": self.claim(0)}
        return {"kind": rng.choice(("and", "or")), "parts": [self.claim(0), self.claim(0)]}


def values(world, claim):
    """Finer than whether it holds, since a random claim seldom does."""
    if claim["kind"] == "independence":
        return world.holds(claim)
    if "left" not in claim:
        return claim["kind"], [values(world, p) for p in claim.get("parts") or [claim["denied"]]]
    if any(node["kind"] == "information" for node in worlds.nodes(claim)):
        return world.holds(claim)
    return (
        claim["kind"],
        claim.get("sign"),
        sorted(map(str, claim.get("names", ()))),
        [*world.sides(claim)],
    )


def unknown(trees):
    """A saved verdict with no evidence, so that only the door and the printer see it."""
    asked = read(Trees, trees)
    data = {"format": 2, "status": "unknown", "positive": False, "notes": []}
    data |= dict.fromkeys(("model", "certificate", "counterexample"))
    return data | stated(asked.claim, (), Setting(states=asked.states, functions=asked.functions))


def read_back(trees):
    try:
        verdict = verify(data := unknown(trees))
    except (CertificateError, InputError):
        return "ill formed"
    try:
        question = ask(verdict.claim, verdict.premises)
    except InputError:
        return "refused"
    again = stated(question.claim, (), question.setting)["question"]
    if again == trees:
        return "same"
    try:
        same = all(
            values(world, trees["claim"]) == values(world, again["claim"])
            for world in instances(data, 5)
        )
    except KeyError:  # the text has another variable or function
        same = False
    return "same" if same else f"{verdict.premises} {verdict.claim} differs"


def grown(rng):
    grower = Grower(rng)
    states = {grower.names[0]: sorted({"0", "1", grower.state})} if rng.random() < 0.2 else {}
    return {
        "claim": grower.claim(),
        "premises": [],
        "states": states,
        "functions": grower.functions,
    }


def test_random_trees_read_back():
    rng = Random(0)
    tally = Counter(read_back(grown(rng)) for _ in range(TREES))
    print(dict(tally))
    assert tally.keys() <= {"same", "refused", "ill formed"}
    assert tally["same"] > TREES / 4


def chance(*events):
    return {"kind": "probability", "events": list(events), "given": []}


def equation(left, right, **declared):
    claim = {"kind": "equation", "left": left, "right": right}
    return {"claim": claim, "premises": [], "states": {}, "functions": {}} | declared


@pytest.mark.parametrize(
    "trees",
    [
        equation(chance(["X", [1]]), chance(["X", "x'"]), states={"X": ["0", "x'"]}),
        equation(chance(["X", [1]]), chance(["X", "x'"])),
        equation(chance(["X", [1]]), chance(["X", None], ["x'", None])),
    ],
)
def test_a_prime_is_not_taken_for_a_name(trees):
    assert read_back(trees) in ("same", "refused", "ill formed")


@pytest.mark.parametrize("name", ["P", "H", "sum_X"])
def test_a_function_does_not_print_as_other_notation(name):
    applied = {"kind": "applied", "name": name, "arguments": [["X", None]]}
    trees = equation(applied, chance(["X", None]), functions={name: ["X"]})
    assert read_back(trees) in ("same", "ill formed")
