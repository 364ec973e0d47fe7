"""Questions for implication.py, made without any search for their answers.

Neither the axioms nor one shared coin decide a fresh one. Of every five, two are planted, and so
true; one is a planted one with a premise changed; and two are drawn at random.
"""

import json
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from random import Random

from indep import Statement
from indep.kernel.core.budget import Budget
from indep.search.core.quota import StepQuota
from indep.search.independence.coins import shared_coin
from indep.search.independence.elementary import ElementaryClosure
from indep.search.independence.triples import Frame, Triple, bits, elementary, places, support

CASES = Path(__file__).parents[1] / "tests" / "cases"
PREMISE_COUNTS = {5: (5, 7, 9, 12), 6: (10, 16, 22, 30), 7: (25, 40, 60)}  # as in the stored cases
KINDS = "planted", "random", "changed", "planted", "random"
_ON_FIVE = (
    ("AB|C AB|D CD AB|E AE|B BE|A", "AB"),  # Makarychev, Makarychev, Romashchenko, Vereshchagin
    ("AB|C AC|D AD|E AE|B", "AC|B"),  # Studený's cycle
)


def spelled(triple: Triple) -> Statement:
    return Statement(*(tuple("ABCDEFGHI"[place] for place in places(part)) for part in triple))


def _read(text: str) -> Triple:
    a, b, *given = (1 << "ABCDE".index(letter) for letter in text if letter.isalpha())
    return a, b, sum(given)


def _rules() -> list[list[Triple]]:
    """Each with its conclusion first. Those on five letters come up one time in four."""
    four = json.loads((CASES / "four_variables.json").read_text())["rules"]
    stated = [[rule["claim"], *rule["premises"]] for rule in four]
    stated += [[claim, *premises.split()] for premises, claim in _ON_FIVE] * 6
    return [list(map(_read, rule)) for rule in stated]


def _premises_for(goal: Triple, rule: list[Triple], size: int, random: Random) -> list[Triple]:
    """Those of an instance of the rule that ends in the goal, with sets for letters; or none."""
    (a, b, given), *premises = rule
    letters = [1 << n for n in range(max(map(support, rule)).bit_length())]
    blocks = dict.fromkeys([*letters, 0], 0)  # under 0, what is given throughout
    blocks[a], blocks[b] = random.sample(goal[:2], 2)
    free = list(bits((1 << size) - 1 ^ support(goal)))
    for variables, roles in (
        (list(bits(goal[2])), list(bits(given))),
        (free, [letter for letter in letters if not letter & (a | b | given)]),
    ):
        if len(variables) < len(roles):
            return []
        random.shuffle(variables)
        for place, variable in enumerate(variables):
            if place < len(roles):
                blocks[roles[place]] |= variable
            elif roles and random.random() < 0.3:
                blocks[random.choice(roles)] |= variable
            elif variable & goal[2]:
                blocks[0] |= variable
    frame = Frame(tuple(blocks[letter] for letter in letters), blocks[0])
    return list(map(frame.lift_triple, premises))


def _planted(size: int, rules: list[list[Triple]], random: Random) -> list[Triple]:
    """A claim, and premises that give it by one to three rules, among up to four idle ones."""
    every = elementary((1 << size) - 1)
    given = random.randrange(size - 1)
    claim = random.choice([triple for triple in every if triple[2].bit_count() == given])
    premises, depth = [claim], random.choice((1, 2, 2, 3, 3))
    while depth:
        goal = random.choice(premises)
        if needed := _premises_for(goal, random.choice(rules), size, random):
            premises.remove(goal)
            premises, depth = premises + needed, depth - 1
    premises = list(dict.fromkeys(premises + random.sample(every, random.randrange(5))))
    return [claim, *random.sample(premises, len(premises))]


def _is_easy(claim: Triple, premises: list[Triple], positive: bool) -> bool:
    quota = StepQuota(Budget(), 10**9)
    closed = ElementaryClosure(premises, positive, quota)
    return claim in closed or shared_coin(premises, claim, quota) is not None


def fresh_cases(
    seed: int, positive: bool = False
) -> Iterator[tuple[str, int, list[Statement], Statement]]:
    """The kind, the number of variables, the premises and the claim, without end."""
    random, rules = Random(seed), _rules()
    for kind, size in zip(cycle(KINDS), cycle(PREMISE_COUNTS)):
        every = elementary((1 << size) - 1)
        while True:
            if kind == "random":
                claim, *premises = random.sample(every, 1 + random.choice(PREMISE_COUNTS[size]))
            else:
                claim, *premises = _planted(size, rules, random)
            if kind == "changed":
                x, y, z = premises[0]
                premises[0] = x, y, z ^ random.choice(list(bits((1 << size) - 1 ^ x ^ y)) or [0])
            if not _is_easy(claim, premises, positive):
                yield kind, size, list(map(spelled, premises)), spelled(claim)
                break


def _lines(text: str, rank: int) -> Callable[[int], int]:
    """The rank function of a paving matroid, from the sets that have one less than full rank."""
    flats = [sum(1 << int(point) for point in flat) for flat in text.split()]
    return lambda s: min(s.bit_count(), rank - any(not s & ~flat for flat in flats))


MATROIDS = {
    "U(2,6)": (6, _lines("", 2)),
    "U(3,6)": (6, _lines("", 3)),
    "Fano": (7, _lines("012 034 056 135 146 236 245", 3)),
    "non-Fano": (7, _lines("012 034 056 135 146 236", 3)),
    "Vamos": (8, _lines("0123 0145 0167 2345 2367", 4)),
    "U(2,8)": (8, _lines("", 2)),
    "U(3,8)": (8, _lines("", 3)),
    "whirl": (6, _lines("012 234 450", 3)),
    "Pappus": (9, _lines("012 345 678 046 136 057 237 158 248", 3)),
}


def structure(size: int, rank: Callable[[int], int]) -> tuple[list[Statement], list[Statement]]:
    """The elementary statements that hold, and those that fail."""
    holds, fails = [], []
    for a, b, z in elementary((1 << size) - 1):
        modular = rank(a | z) + rank(b | z) == rank(a | b | z) + rank(z)
        (holds if modular else fails).append(spelled((a, b, z)))
    return holds, fails


def chained_cases(
    seed: int, idle: int, more: int
) -> Iterator[tuple[list[Statement], Statement, bool]]:
    """The stored true cases, renamed, among `idle` random premises with `more` variables."""
    random = Random(seed)
    for case in json.loads((CASES / "true_implications.json").read_text()):
        names = [f"V{number}" for number in random.sample(range(100), 7 + more)]
        new = dict(zip("ABCDEFG", names, strict=False))
        stated = []
        for text in (case["claim"], *case["premises"]):
            parts = text.replace("_||_", "|").split("|")
            stated.append(Statement(*([new[c] for c in part if c in new] for part in parts)))
        claim, *premises = stated
        for _ in range(idle):
            a, b, *given = random.sample(names, random.randint(2, 5))
            premises.append(Statement(a, b, given))
        yield random.sample(premises, len(premises)), claim, case["positive"]
