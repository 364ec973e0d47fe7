"""Separation and checking beside the peers, and exact checks with real networks' own numbers."""

import random
import resource
import subprocess
import sys
from collections import Counter
from time import process_time

from measuring import best_of_each, network

from indep import BayesNet, verify

# The d-connection search, as a table of moves for ciflypy.
D_CONNECTION = """
EDGES --> <--
SETS X, Z
START <-- AT X
OUTPUT ...

--> | <-- | current in Z
... | ... | current not in Z
"""


def random_queries(names, count, most_given, seed=1):
    rng = random.Random(seed)
    chosen = (rng.sample(list(names), 2 + rng.randint(0, most_given)) for _ in range(count))
    return [(x, y, given) for x, y, *given in chosen]


def claim_text(x, y, given):
    return f"{x} _||_ {y}" + (f" | {', '.join(given)}" if given else "")


def separation():
    import ciflypy

    rng, edges = random.Random(0), set()
    while len(edges) < 2000:
        edges.add(tuple(sorted(rng.sample(range(1000), 2))))
    net = BayesNet("; ".join([*map(str, range(1000)), *(f"{a} -> {b}" for a, b in sorted(edges))]))
    table = ciflypy.Ruletable(D_CONNECTION, table_as_string=True)
    graph = ciflypy.Graph({"-->": sorted(edges)}, table)
    numbered = random_queries(range(1000), 2000, 10)
    named = [(str(x), str(y), list(map(str, given))) for x, y, given in numbered]

    def ours():
        return [net.separated(x, y, given) for x, y, given in named]

    def theirs():
        return [y not in ciflypy.reach(graph, {"X": [x], "Z": z}, table) for x, y, z in numbered]

    if ours() != theirs():
        raise RuntimeError("indep and ciflypy disagree")
    took, peer = best_of_each(ours, theirs)
    print(f"separated, 1,000 nodes: {took / 2e-3:.0f} us a query, {took / peer:.2f} times ciflypy")


def symbolic_munin():
    import networkx

    net = network("munin", symbolic=True)
    queries = random_queries(net.variables, 200, 3)
    claims, graph = [claim_text(*query) for query in queries], networkx.DiGraph(net.graph)
    took, peer = best_of_each(
        lambda: [net.check(claim) for claim in claims],
        lambda: [networkx.is_d_separator(graph, x, y, set(z)) for x, y, z in queries],
    )
    print(f"check, symbolic munin: {took / 0.2:.2f} ms a claim, {took / peer:.2f} times networkx")


def start_up():
    def seconds(*arguments):
        times = []
        for _ in range(9):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
            times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
        return min(times)

    took = seconds("-m", "indep", "check", "C -> S -> W; C -> R -> W", "S _||_ R | C")
    peer = seconds("-c", "import sympy")
    print(f"indep check, whole process: {took:.2f} s, {took / peer:.2f} times importing sympy")


def own_numbers():
    for name in ("alarm", "insurance", "hepar2", "andes", "pigs", "link", "munin"):
        net, statuses, times = network(name), Counter(), []
        for query in random_queries(net.variables, 200, 3):
            start = process_time()
            verdict = net.check(claim_text(*query), timeout=10)
            times.append(process_time() - start)
            statuses[verdict.status] += 1
        verify(verdict.to_dict())
        mean, longest = 1000 * sum(times) / len(times), 1000 * max(times)
        decided = len(times) - statuses["unknown"]
        print(
            f"{name}, own numbers: {decided} of 200 decided; mean {mean:.0f} ms, most {longest:.0f}"
        )


def main():
    separation()
    start_up()
    symbolic_munin()
    own_numbers()


if __name__ == "__main__":
    main()
