"""What a question costs by default, beside its best single search; and how soon one is given up.

Run with `python benchmarks/scheduling.py`. Times are CPU seconds, with the kernel's check.
"""

import json
import sys
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from time import process_time

from implication_cases import fresh_cases
from measuring import best_seconds

from indep import BayesNet, InputError, implies
from indep.kernel.core.budget import Budget
from indep.search.core.scheduler import Job, Plan
from indep.search.registry import SEARCHES, decide

TESTS = Path(__file__).parent.parent / "tests"
NOTICED = 0.1  # seconds; nobody waits for less


class OneSearch(Job):
    """Only `search` has turns. The smaller questions that it asks still have all the searches."""

    search = None

    def _turns_at(self, cost):
        return (turn for turn in super()._turns_at(cost) if turn.search is self.search)


def covariance(first, second):
    return f"(P({first}=1, {second}=1) - P({first}=1) P({second}=1))"


def chain(length):
    return BayesNet(pairwise(f"X{number}" for number in range(length)))


def minors():
    sys.path.append(str(TESTS))
    from support.minors import TREE, vanishing_minor

    for claim in vanishing_minor(3), vanishing_minor(4), vanishing_minor(3, "AC", "BD"):
        yield partial(BayesNet(**TREE).check, claim)


def book_formulas():
    for case in json.loads((TESTS / "cases" / "lecture_formulas.json").read_text("utf-8")):
        yield partial(implies, case["premises"], case["claim"])


def implications():
    for _, _, premises, claim in islice(fresh_cases(5, False), 100):
        yield partial(implies, premises, claim)


def seconds_alone(question, search, timeout):
    job = OneSearch(question, Budget(timeout), Plan(SEARCHES))
    job.search = search
    start = process_time()
    return process_time() - start if job.solve().status != "unknown" else float("inf")


def against_the_best_search(title, calls):
    times, ratios = [], []
    for call in calls:
        try:
            verdict = call(timeout=5)
        except InputError:
            continue
        if verdict.status == "unknown":
            continue
        question = verdict._question
        times.append(best_seconds(lambda question=question: decide(question, Budget()), 2))
        if times[-1] >= NOTICED or title == "minors":
            best = times[-1]
            for search in SEARCHES:
                best = min(best, seconds_alone(question, search, 2 * best))
            ratios.append(times[-1] / best)
    shown = ", ".join(f"{ratio:.1f}" for ratio in sorted(ratios)) or "none"
    print(
        f"{title}: {len(times)} decided, median {median(times):.3f} s, longest {max(times):.2f} s;"
        f" ratios to the best search of the slow ones: {shown}"
    )


def too_large():
    for size in 20, 40, 100:
        names = [f"X{number}" for number in range(size)]
        middle, last, events = names[size // 2], names[-1], [f"{name}=1" for name in names]
        product = f"{covariance('X0', middle)} {covariance(middle, last)}"
        through = f"{covariance('X0', last)} P({middle}=0) P({middle}=1) = {product}"
        yield f"covariances on a chain of {size}", partial(chain(size).check, through)
        singles = " + ".join(f"P({event})" for event in events)
        bonferroni = f"P({', '.join(events)}) >= {singles} - {size - 1}"
        yield f"Bonferroni's inequality for {size} events", partial(implies, [], bonferroni)


def main():
    against_the_best_search("minors", minors())
    against_the_best_search("formulas from lectures", book_formulas())
    against_the_best_search("implications", implications())
    for title, call in too_large():
        start = process_time()
        print(f"{title}: {call().status} after {process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
