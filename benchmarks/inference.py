"""Exact posteriors beside pyAgrum's floats: `python benchmarks/inference.py [NETWORK...]`.

The default seeds are for reporting only. To tune, choose others with `--seeds`.
"""

import gzip
from argparse import ArgumentParser
from graphlib import TopologicalSorter
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from time import process_time

from measuring import network, network_file

NETWORKS = ("alarm", "hepar2", "andes", "pigs", "munin", "link")
SEEDS = (201, 202, 203, 204, 205)
QUERIES = 100


def outcome(model, rng):
    drawn = {}
    for name in TopologicalSorter(model.parents).static_order():
        row, states = tuple(drawn[parent] for parent in model.parents[name]), model.states[name]
        weights = [model.tables[name].rows.get((*row, state), 0) for state in states]
        (drawn[name],) = rng.choices(states, list(map(float, weights)))
    return drawn


def queries(net, seed):
    """One state and five observed ones, all drawn from the network itself."""
    rng = Random(seed)
    for _ in range(QUERIES):
        drawn = outcome(net._data, rng)
        yield [(name, drawn[name]) for name in rng.sample(net.variables, 6)]


def exactly(net, events):
    asked, *given = (f'"{name}"="{state}"' for name, state in events)
    return net.prob(f"P({asked} | {', '.join(given)})")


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


def mean_times(ours, theirs, asked):
    """In milliseconds. The two take turns, so that a busy spell slows them alike."""
    exact_time = float_time = 0
    for events in asked:
        start = process_time()
        value = exactly(ours, events)
        middle = process_time()
        near = in_floats(theirs, events)
        float_time += process_time() - middle
        exact_time += middle - start
        if abs(float(value) - near) > 1e-4:
            raise RuntimeError(f"indep and pyAgrum disagree on {events}")
    return 1000 * exact_time / len(asked), 1000 * float_time / len(asked)


def main(names=NETWORKS, seeds=SEEDS):
    for name in names:
        ours, theirs = network(name), peer(name)
        draws = [list(queries(ours, seed)) for seed in seeds]
        mean_times(ours, theirs, [draws[0][0][:2]])  # imports
        times = [mean_times(ours, theirs, asked) for asked in draws]
        exact, floats = map(mean, zip(*times, strict=True))
        print(
            f"prob, {name}: {exact:.1f} ms against {floats:.1f}, {exact / floats:.2f} times "
            f"pyAgrum; by seed {', '.join(f'{a / b:.2f}' for a, b in times)}",
            flush=True,
        )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=NETWORKS)
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS)
    arguments = parser.parse_args()
    main(arguments.networks, arguments.seeds)
