"""Markov networks, perfect maps, lazy lists and equivalence classes at size.

Run with `python benchmarks/maps.py`; INDEP_NETWORKS names the folder that has bif/munin.bif.gz.
Times are CPU seconds; only their ratios mean much.
"""

import gc
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, islice, permutations, product
from random import Random
from time import process_time
from typing import TypeVar

from measuring import expect, network

from indep import BayesNet, Distribution, MarkovNet

Result = TypeVar("Result")

SIDES = (10, 25, 50, 100)


def timed(work: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    gc.collect()
    start = process_time()
    return work(*arguments), process_time() - start


def grids() -> None:
    print("Opposite corners of a symbolic grid, given a column (proved) or all of it but one")
    first: dict[str, float] = {}
    for side in SIDES:
        steps = list(product(range(side), range(side - 1)))
        across = [(f"v{i}_{j}", f"v{i}_{j + 1}") for i, j in steps]
        net = MarkovNet(across + [(f"v{j}_{i}", f"v{j + 1}_{i}") for i, j in steps])
        column, line = [f"v{i}_{side // 2}" for i in range(side)], f"  {side:3} by {side:3}"
        for status, given in (("proved", column), ("refuted", column[1:])):
            claim = f"v{side - 1}_0 _||_ v{side - 1}_{side - 1} | {', '.join(given)}"
            verdict, time = min((timed(net.check, claim) for _ in range(3)), key=lambda run: run[1])
            expect(verdict.status, status)
            ratio = time / side**2 / first.setdefault(status, time / side**2)
            line += f"   {status} {time:7.4f} s, a node {ratio:4.2f} times the first"
        print(line)


def random_network(size: int) -> BayesNet:
    """Up to three parents a variable, and entries varied enough to add no independence."""
    random = Random(0)
    parents = {i: random.sample(range(i), min(i, random.randint(1, 3))) for i in range(size)}
    tables: dict[int, dict[str, list[Fraction]]] = {child: {} for child in parents}
    for child, above in parents.items():
        for cell in product((0, 1), repeat=len(above)):
            entry = Fraction(random.randint(1, 9999), 10_000)
            key = ", ".join(f"{name}={state}" for name, state in zip(above, cell, strict=True))
            tables[child][key] = [entry, 1 - entry]
    return BayesNet((p, child) for child, above in parents.items() for p in above).with_cpts(tables)


def perfect_map() -> None:
    net = random_network(10)
    joint = Distribution(net.variables, net.prob(f"P({', '.join(net.variables)})"))
    perfect, time = timed(joint.perfect_map, BayesNet)
    expect(perfect and perfect.essential_graph(), net.essential_graph())
    print(
        f"perfect_map recovers the class of a network with 10 variables and "
        f"{len(net.graph.edges)} edges from its joint table: {time:.2f} s"
    )


def lazy_list() -> None:
    net = network("munin", symbolic=True)
    listed, time = timed(list, islice(net.independencies("minimal"), 1000))
    expect(len(listed), 1000)
    size = len(net.variables)
    missing = size * (size - 1) // 2 - len(net.graph.edges)
    reached = len({(statement.x, statement.y) for statement in listed})
    print(
        f"The first 1,000 minimal independences of munin: {time:.2f} s, "
        f"for {reached:,} of its {missing:,} missing edges"
    )


def all_dags(names: str) -> Iterator[BayesNet]:
    """Each DAG has all its arrows along some order."""
    edge_sets = {
        frozenset(edges)
        for order in permutations(names)
        for pairs in [list(combinations(order, 2))]
        for count in range(len(pairs) + 1)
        for edges in combinations(pairs, count)
    }
    return (BayesNet("; ".join([*names, *map(" -> ".join, edges)])) for edges in edge_sets)


def classes() -> None:
    essentials, time = timed(lambda: [net.essential_graph() for net in all_dags("ABCDE")])
    expect(len(set(essentials)), 8782)
    print(
        f"The {len(essentials):,} DAGs on five nodes fall into {len(set(essentials)):,} classes: "
        f"{time:.1f} s"
    )


def main() -> None:
    grids()
    perfect_map()
    classes()
    lazy_list()


if __name__ == "__main__":
    main()
