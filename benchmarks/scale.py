"""Time and memory at ten times the size: chains of 10,000 and 100,000 nodes, and long proofs."""

import json
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from time import process_time

from measuring import best_seconds

from indep import BayesNet, MarkovNet, check_proof, verify


def chain(size, directed):
    """Read a chain's text, prove a claim and refute one, print both and verify their JSON."""
    start = process_time()
    text = (" -> " if directed else " -- ").join(f"X{index}" for index in range(size))
    net = (BayesNet if directed else MarkovNet)(text)
    ends = f"X0 _||_ X{size - 1}"
    for claim, status in ((f"{ends} | X{size // 2}", "proved"), (ends, "refuted")):
        verdict = net.check(claim)
        str(verdict)
        if verify(json.loads(json.dumps(verdict.to_dict()))).status != status:
            raise RuntimeError(f"{claim} is not {status}: {verdict.notes}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return process_time() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


def chains():
    for directed in (True, False):
        # A process for each size, so that its peak memory is its own.
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            small, large = pool.map(chain, (10_000, 100_000), (directed, directed))
        print(
            f"{'directed' if directed else 'undirected'} chain of 100,000: "
            f"{large[0]:.0f} s and {large[1]:.0f} MiB, "
            f"{large[0] / small[0]:.1f} and {large[1] / small[1]:.1f} times 10,000"
        )


def proof_text(steps, cited):
    """Rounds of five steps, each with new variables: two axioms, and an equation in three lines."""
    lines = []
    for n in range(steps // 5):
        x, y, w, z = (f"{letter}{n}" for letter in "XYWZ")
        reasons = (f"decomposition a{n}", f"weak_union a{n}", f"b{n}")
        by = {reason: f"   by {reason}" if cited else "" for reason in reasons}
        lines += [
            f"assume a{n}: {x} _||_ {y}, {w} | {z}",
            f"have b{n}: {x} _||_ {y} | {z}{by[f'decomposition a{n}']}",
            f"have c{n}: {x} _||_ {y} | {w}, {z}{by[f'weak_union a{n}']}",
            f"have d{n}: P({x} | {y})",
            f"  = sum_{z} P({x} | {y}, {z}) P({z} | {y})",
            f"  = sum_{z} P({x} | {z}) P({z} | {y}){by[f'b{n}']}",
        ]
    return "\n".join(lines)


def proofs():
    def seconds(text):
        if check_proof(text).status != "valid":
            raise RuntimeError("the proof is not accepted")
        return best_seconds(lambda: check_proof(text), 3)

    for cited in (True, False):
        short, long = (seconds(proof_text(steps, cited)) for steps in (100, 1000))
        print(
            f"proof of 1,000 steps, {'with' if cited else 'without'} citations: {long:.2f} s, "
            f"{long / short:.1f} times 100 steps"
        )


def main():
    proofs()
    chains()


if __name__ == "__main__":
    main()
