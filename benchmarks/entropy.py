"""Information inequalities, timed beside PSITIP: `python benchmarks/entropy.py [fresh|tuning]`.

It needs psitip 1.1.7 with OR-Tools. Both programs start from text, and each has run once before
it is timed. Ours includes the kernel's check. Of a false claim ours gives a counterexample, and
PSITIP says only that it found no proof. Times are processor time, the best of five taken in turns.
"""

import gc
import sys
from functools import partial
from statistics import geometric_mean

from entropy_cases import FRESH, TUNING, Case
from measuring import best_of_each, expect

from indep import implies

SETS = {"fresh": FRESH, "tuning": TUNING}


def by_indep(case: Case) -> str:
    return implies(case.premises, case.claim).status


def by_psitip(case: Case) -> bool:
    import psitip

    given = [psitip.Region.parse(premise) for premise in case.premises]
    claim = psitip.Region.parse(case.claim)
    if case.copy:
        with psitip.copylem(2, 1).assumed():
            return bool(claim)
    return bool(psitip.alland(given).implies(claim) if given else claim)


def speedup(case: Case) -> float:
    expect(by_indep(case), "proved" if case.holds else "refuted")
    expect(by_psitip(case), case.holds)
    ours, theirs = best_of_each(partial(by_indep, case), partial(by_psitip, case), runs=5)
    print(
        f"{case.name}: indep {1000 * ours:.2f} ms, PSITIP {1000 * theirs:.2f} ms, "
        f"{theirs / ours:.1f} times as fast",
        flush=True,
    )
    return theirs / ours


def main(which: str = "fresh") -> None:
    import psitip

    psitip.PsiOpts.setting(solver="ortools.GLOP")
    gc.freeze()  # or collecting before each run takes far longer than the runs
    speedups = [(case, speedup(case)) for case in SETS[which]]
    gc.unfreeze()
    for kind, wanted in (("true", {True}), ("false", {False}), ("all", {True, False})):
        ratios = [ratio for case, ratio in speedups if case.holds in wanted]
        print(
            f"{kind}, {len(ratios)} claims: {geometric_mean(ratios):.1f} times as fast in the "
            f"geometric mean, from {min(ratios):.1f} to {max(ratios):.0f}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
