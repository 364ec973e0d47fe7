"""A posterior as a function of one entry, against the same posterior in numbers."""

from collections import Counter
from random import Random
from time import process_time

import sympy
from measuring import network

import indep

QUERIES = 40


def compare(net, random):
    seconds, t = Counter(), sympy.Symbol("t")

    def timed(part, function, *arguments):
        start = process_time()
        result = function(*arguments)
        seconds[part] += process_time() - start
        return result

    def events(names):
        return ", ".join(f'"{name}"="{random.choice(net.states[name])}"' for name in names)

    for _ in range(QUERIES):
        asked, *seen = random.sample(net.variables, 4)
        child = random.choice([asked, *seen])
        parents = list(net.graph.pred[child])
        entry = f"P({events([child])} | {events(parents)})" if parents else f"P({events([child])})"
        query = f"P({events([asked])} | {events(seen)})"
        try:
            net.prob(query), net.subs({entry: t})
        except indep.InputError:  # impossible evidence, or a row with no other outcome
            continue
        timed("numeric", net.prob, query)
        posterior = timed("prob", timed("subs", net.subs, {entry: t}).prob, query)
        timed("diff", posterior.diff, t)
    return {part: round(spent / seconds["numeric"], 1) for part, spent in seconds.items()}


def main():
    for name in ("alarm", "hepar2", "andes"):
        net = network(name)
        print(name, compare(net, Random(0)))


if __name__ == "__main__":
    main()
