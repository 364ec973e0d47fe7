"""Exact posteriors beside pyAgrum's floats: `python benchmarks/inference.py [NETWORK...]`."""

import gzip
import sys
from graphlib import TopologicalSorter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from measuring import network, network_file

from indep import LimitError

NETWORKS = ("alarm", "hepar2", "andes", "pigs", "munin", "link")
QUERIES = 20


def outcome(model, rng):
    drawn = {}
    for name in TopologicalSorter(model.parents).static_order():
        row, states = tuple(drawn[parent] for parent in model.parents[name]), model.states[name]
        weights = [model.tables[name].rows.get((*row, state), 0) for state in states]
        (drawn[name],) = rng.choices(states, list(map(float, weights)))
    return drawn


def queries(net):
    """One state and five observed ones, all drawn from the network itself."""
    rng = Random(0)
    for _ in range(QUERIES):
        drawn = outcome(net._data, rng)
        yield [(name, drawn[name]) for name in rng.sample(net.variables, 6)]


def exactly(net, events):
    asked, *given = (f'"{name}"="{state}"' for name, state in events)
    try:
        return net.prob(f"P({asked} | {', '.join(given)})")
    except LimitError:
        return None


def in_floats(net, events):
    import pyagrum

    (name, state), *given = events
    engine = pyagrum.LazyPropagation(net)
    engine.setNumberOfThreads(1)
    engine.setEvidence(dict(given))
    engine.addTarget(name)
    return engine.posterior(name)[{name: state}]


def peer(name):
    import pyagrum

    source = network_file(name)
    with TemporaryDirectory() as folder:
        text = (
            gzip.decompress(source.read_bytes()) if source.suffix == ".gz" else source.read_bytes()
        )
        (path := Path(folder, f"{name}.bif")).write_bytes(text)
        return pyagrum.loadBN(str(path))


def main(names=NETWORKS):
    for name in names:
        ours, theirs = network(name), peer(name)
        asked, times, unanswered = list(queries(ours)), [], 0
        exactly(ours, asked[0][:1] + asked[0][1:2]), in_floats(theirs, asked[0])  # imports
        for events in asked:
            start = process_time()
            value = exactly(ours, events)
            middle = process_time()
            near = in_floats(theirs, events)
            times.append((middle - start, process_time() - middle))
            unanswered += value is None
            if value is not None and abs(float(value) - near) > 1e-4:
                raise RuntimeError(f"indep and pyAgrum disagree on {events}")
        mean, other = (1000 * sum(column) / len(times) for column in zip(*times, strict=True))
        print(
            f"prob, {name}: {mean:.1f} ms against {other:.1f}, {mean / other:.2f} times pyAgrum; "
            f"longest {max(times)[0]:.2f} s, {unanswered} unanswered"
        )


if __name__ == "__main__":
    main(sys.argv[1:] or NETWORKS)
