"""Gaussian independence: `python benchmarks/gaussian.py [four | fresh [SEED [COUNT]] | speed]`."""

import sys
from collections import Counter
from functools import partial
from itertools import combinations
from random import Random
from statistics import median
from time import process_time

from measuring import best_seconds, expect

from indep import BayesNet, MarkovNet, Statement, closure, construct, implies


def elementary(names: str) -> list[Statement]:
    return [
        Statement((a,), (b,), given)
        for a, b in combinations(names, 2)
        for size in range(len(names) - 1)
        for given in combinations([n for n in names if n not in (a, b)], size)
    ]


def gaussoids() -> list[frozenset[Statement]]:
    """The closed sets in which each weak transitivity has one of its conclusions."""
    every = elementary("ABCD")
    pending = [(frozenset(), [], 0)]  # each closed set is reached once, by its first generators
    for closed, generators, start in pending:
        for place in (n for n in range(start, len(every)) if every[n] not in closed):
            more = [*generators, every[place]]
            larger = frozenset(every).intersection(closure(more, gaussian=True))
            if (larger - closed).isdisjoint(every[:place]):
                pending.append((larger, more, place + 1))
    return [
        closed
        for closed, _, _ in pending
        if all(
            Statement(statement.x, (k,), rest) in closed
            or Statement(statement.y, (k,), rest) in closed
            for statement in closed
            for k in statement.z
            if Statement(statement.x, statement.y, rest := tuple(n for n in statement.z if n != k))
            in closed
        )
    ]


def four() -> None:
    every, structures, tally = elementary("ABCD"), gaussoids(), Counter()
    print(f"{len(structures)} gaussoids", flush=True)
    for holding in structures:
        failing = [statement for statement in every if statement not in holding]
        built = construct(holding, failing or ["not A _||_ B"], gaussian=True)
        tally[built.status] += 1
        for statement in every if built else ():
            wanted = "proved" if statement in holding else "refuted"
            expect(implies(holding, statement, gaussian=True).status, wanted)
            tally["statements"] += 1
    print(dict(tally))


def question(random: Random) -> tuple[list[Statement], Statement]:
    """4 to 10 premises, or to 20 on six variables, and a claim about the pair of one of them."""
    every = elementary(random.choice(("ABCDE", "ABCDEF")))
    premises = random.sample(every, random.randint(4, 10 if len(every) == 80 else 20))
    near = [
        statement
        for statement in every
        if any((statement.x, statement.y) == (p.x, p.y) for p in premises)
    ]
    return premises, random.choice(
        [statement for statement in near if statement not in premises] or every
    )


def fresh(seed: str = "0", count: str = "1000") -> None:
    random, tally, times = Random(seed), Counter(), []
    for _ in range(int(count)):
        premises, claim = question(random)
        start = process_time()
        verdict = implies(premises, claim, gaussian=True)
        times.append(process_time() - start)
        tally[verdict.status] += 1
        tally.update(set(verdict.rules) & {"weak_transitivity", "inequality", "orientation"})
        if verdict.status == "unknown":
            print("unknown:", "; ".join(verdict.premises), "=>", verdict.claim, flush=True)
    print(f"{dict(tally)}; median {median(times):.4f} s, longest {max(times):.1f} s")


def speed() -> None:
    cycle = [f"X{n} _||_ X{(n + 1) % 30} | X{(n + 2) % 30}" for n in range(30)]
    expect(implies(cycle, "X0 _||_ X1", gaussian=True).status, "proved")
    seconds = best_seconds(lambda: implies(cycle, "X0 _||_ X1", gaussian=True), 3)
    print(f"Sullivant's cycle on 30 variables: {seconds:.3f} s")
    for kind, edge in ((BayesNet, "->"), (MarkovNet, "--")):
        for given, status in ((True, "proved"), (False, "refuted")):
            times = []
            for size in (1000, 4000):
                net = kind(f"X_i {edge} X_{{i+1}} for i = 1..{size - 1}")
                first, second, *_, last = net.variables
                claim = Statement((first,), (last,), (second,) if given else ())
                expect(net.check(claim, gaussian=True).status, status)
                times.append(best_seconds(partial(net.check, claim, gaussian=True), 3))
            ratio = times[1] / times[0]
            print(
                f"chain {edge}, {status}: {times[0]:.3f} s; {ratio:.1f} times that on 4,000 nodes"
            )


if __name__ == "__main__":
    part, *arguments = sys.argv[1:] or ["speed"]
    {"four": four, "fresh": fresh, "speed": speed}[part](*arguments)
