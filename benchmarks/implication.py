"""Whole sweeps of the implication search, and its speed beside its peers.

python benchmarks/implication.py four        every closed set on four variables, and every rule
python benchmarks/implication.py positive    the share decided on four variables without zeros
python benchmarks/implication.py cases       tests/cases/implications.json
python benchmarks/implication.py chained     the stored true cases, renamed, among idle premises
python benchmarks/implication.py fresh SEED N            N new cases on five to seven variables
python benchmarks/implication.py fresh-positive SEED N
python benchmarks/implication.py matroids    `construct` on whole structures
python benchmarks/implication.py semigraphoids           count them, beside plain Python
python benchmarks/implication.py psitip      needs psitip 1.1.7
python benchmarks/implication.py speed       that, and a closure beside pgmpy 1.1.2

Every verdict goes through the kernel. Times are CPU seconds.
"""

import json
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, permutations
from statistics import median
from time import process_time

from implication_cases import CASES, MATROIDS, chained_cases, fresh_cases, spelled, structure
from measuring import best_seconds, expect

from indep import closure, construct, implies
from indep.search.independence.four_variables import STATEMENTS, pattern
from indep.search.independence.triples import bits, ordered, places
from indep.search.independence.weights import WeightTable

ALL = (1 << len(STATEMENTS)) - 1


def outside(true: int, positive: bool) -> Iterator[str]:
    """The verdict on each elementary statement that is not in a set, given those that are."""
    premises = [spelled(STATEMENTS[place]) for place in places(true)]
    for place in places(ALL ^ true):
        yield implies(premises, spelled(STATEMENTS[place]), positive=positive).status


def four() -> None:
    data = json.loads((CASES / "four_variables.json").read_text())
    closed = {ALL}
    for entry in data["distributions"]:
        for order in permutations(bits(15)):
            true = pattern(
                filter(WeightTable.of(order, entry["weights"].items()).holds, STATEMENTS)
            )
            closed |= {true & other for other in closed}
    rules: Counter[str] = Counter()
    for order in permutations("ABCD"):
        names = str.maketrans("ABCD", "".join(order))
        for rule in data["rules"]:
            premises = [premise.translate(names) for premise in rule["premises"]]
            rules[implies(premises, rule["claim"].translate(names)).status] += 1
    print(f"rules under all permutations: {dict(rules)}", flush=True)
    verdicts = Counter(status for true in closed for status in outside(true, False))
    print(f"statements outside the {len(closed)} closed sets: {dict(verdicts)}")


def positive() -> None:
    from positive_catalogue import graphoid_types, orbit

    verdicts: Counter[str] = Counter()
    sets: Counter[str] = Counter()
    for true in graphoid_types():
        statuses = Counter(outside(true, True))
        verdicts.update({status: count * len(orbit(true)) for status, count in statuses.items()})
        kind = "not closed" if statuses["proved"] else "open" if statuses["unknown"] else "realised"
        sets.update({kind: len(orbit(true)), f"{kind} types": 1})
    print(f"graphoids: {dict(sets)}\nstatements outside them: {dict(verdicts)}")


class OvertimeError(BaseException):
    """Ten seconds of processor time have passed. A timeout would count other programs' too."""


def _interrupt(*_: object) -> None:
    raise OvertimeError


def timed(ask: Callable, *arguments: object, **options: object) -> tuple[str, float]:
    signal.signal(signal.SIGPROF, _interrupt)
    start = process_time()
    signal.setitimer(signal.ITIMER_PROF, 10)
    try:
        status = ask(*arguments, **options).status
    except OvertimeError:
        status = "unknown"
    signal.setitimer(signal.ITIMER_PROF, 0)
    return status, process_time() - start


def tally(questions: Iterable[tuple[object, list, object, bool]]) -> None:
    verdicts: Counter[tuple[object, str]] = Counter()
    times = defaultdict(list)
    for label, premises, claim, positive in questions:
        status, seconds = timed(implies, premises, claim, positive=positive)
        verdicts[label, status] += 1
        times[status].append(seconds)
    print(sorted(verdicts.items()))
    for status, taken in times.items():
        spent = (
            f"median {median(taken):.3f} s, longest {max(taken):.2f} s, {sum(taken):.0f} s in all"
        )
        print(f"{len(taken)} {status}: {spent}", flush=True)


def cases() -> None:
    stored = json.loads((CASES / "implications.json").read_text())["random"]
    tally((case["truth"], case["premises"], case["claim"], False) for case in stored)


def chained() -> None:
    for idle, more in ((0, 0), (4, 0), (6, 2), (12, 6)):
        label = f"{idle} idle premises, {7 + more} names"
        tally((label, *case) for seed in (11, 12, 13) for case in chained_cases(seed, idle, more))


def fresh(seed: str, count: str, positive: bool = False) -> None:
    made = islice(fresh_cases(int(seed), positive), int(count))
    tally((kind, premises, claim, positive) for kind, _, premises, claim in made)


def matroids() -> None:
    for name, matroid in MATROIDS.items():
        holds, fails = ([*map(str, part)] for part in structure(*matroid))
        status, seconds = timed(construct, holds, fails)
        print(f"{name}: {len(holds)} hold, {len(fails)} fail: {status} in {seconds:.1f} s")


def families(size: int) -> dict[str, list[tuple[list[int], list[int], list[int]]]]:
    """Premises by the numbers of their variables, and last the claim."""
    chain = [([n + 1], list(range(n)), [n]) for n in range(1, size - 1)]
    cycle = [([0], [n], [n % (size - 1) + 1]) for n in range(1, size)]
    return {
        "Markov chain": [*chain, ([0], [size - 1], [size // 2])],
        "Studeny's cycle": [*cycle, ([0], [2], [1])],
    }


def text(statement: tuple[list[int], ...]) -> str:
    x, y, z = (", ".join(f"X{n}" for n in part) for part in statement)
    return f"{x} _||_ {y} | {z}"


def by_psitip(statements: list, size: int) -> bool:
    import psitip

    psitip.PsiOpts.setting(solver="ortools.GLOP")
    variables = [psitip.rv(f"X{n}") for n in range(size)]
    *premises, claim = (
        psitip.I(x & y | z) == 0
        for parts in statements
        for x, y, z in [[sum((variables[n] for n in p[1:]), variables[p[0]]) for p in parts]]
    )
    return psitip.alland(premises).implies(claim)


def count_closed(close: Callable, empty: object, every: list, add: Callable) -> int:
    seen, pending = {empty}, [empty]
    for closed in pending:
        for larger in add(closed, every):
            if (closed_set := close(larger)) not in seen:
                seen.add(closed_set)
                pending.append(closed_set)
    return len(seen)


def semigraphoids() -> None:
    """Each script adds each missing statement to each closed set, and closes the result."""
    texts = [str(spelled(triple)) for triple in STATEMENTS]
    number = {triple: place for place, triple in enumerate(STATEMENTS)}
    rules = [
        [
            frozenset(number[ordered(a, *rest)] for rest in pair)
            for pair in (((b, k), (c, k | b)), ((c, k), (b, k | c)))
        ]
        for a, b, c in permutations(bits(15), 3)
        for k in (0, 15 ^ a ^ b ^ c)
    ]
    masks = [[sum(1 << place for place in side) for side in rule] for rule in rules]

    def by_statements(start: frozenset) -> frozenset:
        known, pending = set(start), list(start)
        for pair, k in pending:
            for a, b in permutations(pair):
                for c in {*"ABCD"} - pair:
                    other, given = frozenset((a, c)), k - {c} if c in k else k | {b}
                    if (other, given) in known:
                        for new in (pair, k ^ {c}), (other, given | {b} if c in k else k):
                            if new not in known:
                                known.add(new)
                                pending.append(new)
        return frozenset(known)

    def by_sets(start: frozenset) -> frozenset:
        known, size = set(start), -1
        while size < (size := len(known)):
            for needed, given in rules:
                if needed <= known:
                    known |= given
        return frozenset(known)

    def by_bits(known: int) -> int:
        before = -1
        while before != (before := known):
            for needed, given in masks:
                if known & needed == needed:
                    known |= given
        return known

    def by_membership(start: list) -> frozenset:
        closed = closure(start)
        return frozenset(text for text in texts if text in closed)

    def listed(closed: set, every: list) -> Iterator[list]:
        return ([*closed, more] for more in every if more not in closed)

    def united(closed: set, every: list) -> Iterator[set]:
        return (closed | {more} for more in every if more not in closed)

    def marked(closed: int, every: list) -> Iterator[int]:
        return (closed | more for more in every if not closed & more)

    objects, nothing = list(map(spelled, STATEMENTS)), frozenset()
    pairs = [(frozenset(s.x + s.y), frozenset(s.z)) for s in objects]
    scripts = {
        "plain Python, the axiom on sets of names": (by_statements, nothing, pairs, united),
        "plain Python, a table of rules on sets of numbers": (by_sets, nothing, range(24), united),
        "plain Python, that table on bit masks": (by_bits, 0, list(bits(ALL)), marked),
        "closure([*closed, text])": (closure, closure([]), texts, listed),
        "closure(closed | {statement})": (closure, closure([]), objects, united),
        "frozenset(closure(...))": (lambda s: frozenset(closure(s)), nothing, objects, listed),
        "the 24 texts that are in closure(...)": (by_membership, nothing, texts, listed),
    }
    times = []
    for name, script in scripts.items():
        times.append(best_seconds(lambda s=script: expect(count_closed(*s), 26_424), 1))
        print(f"{name}: {times[-1]:.1f} s, {times[-1] / times[0]:.2f} of the first", flush=True)


def beside_psitip() -> None:
    for size in (10, 100, 1000):
        for name, statements in families(size).items():
            if size > 100 and name == "Markov chain":
                continue
            *premises, claim = map(text, statements)
            ours = best_seconds(
                lambda p=premises, c=claim: expect(implies(p, c).status, "proved"), 3
            )
            print(f"{name}, {size} variables: indep {ours:.4f} s", flush=True)
            if size == 10:
                theirs = best_seconds(lambda s=statements: by_psitip(s, 10), 3)
                print(f"  PSITIP {theirs:.3f} s, {theirs / ours:.0f} times as long", flush=True)


def speed() -> None:
    from pgmpy.independencies import Independencies

    beside_psitip()
    chain = families(7)["Markov chain"][:-1]
    ours = best_seconds(lambda: len([*closure(map(text, chain))]) == 1141, 5)
    print(f"closure of a chain of 7, with every member listed: indep {ours:.4f} s", flush=True)
    stated = Independencies(*([[f"X{n}" for n in part] for part in parts] for parts in chain))
    theirs = best_seconds(lambda: stated.closure().get_assertions(), 1)
    print(f"  pgmpy {theirs:.1f} s, {theirs / ours:.0f} times as long")


if __name__ == "__main__":
    COMMANDS: dict[str, Callable[..., None]] = {
        "four": four,
        "positive": positive,
        "cases": cases,
        "chained": chained,
        "fresh": fresh,
        "fresh-positive": lambda seed, count: fresh(seed, count, True),
        "matroids": matroids,
        "semigraphoids": semigraphoids,
        "psitip": beside_psitip,
        "speed": speed,
    }
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        raise SystemExit(__doc__)
    COMMANDS[sys.argv[1]](*sys.argv[2:])
    print(f"{process_time():.0f} s in all")
