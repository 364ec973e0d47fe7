"""The questions whose answers differential.py records, in parts that can be run one at a time.

Each part yields pairs of a name and a call. The name says what is asked, so that two checkouts
are compared on just the questions that they share.
"""

import json
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from implication_cases import MATROIDS, chained_cases, fresh_cases, structure
from measuring import network

from indep import BayesNet, check_proof, construct, grade, implies

ROOT = Path(__file__).parent.parent
TIMEOUT = 4  # on the clock of differential.py, which counts work
LONG_TIMEOUT = 60


def _cases(name):
    return json.loads((ROOT / "tests" / "cases" / f"{name}.json").read_text("utf-8"))


def _asking(function, *arguments, timeout=TIMEOUT, **options):
    name = f"{function.__name__}{arguments} {options}"
    return name, partial(function, *arguments, **options, timeout=timeout)


def seeded():
    from support.questions import ask

    for seed in range(1000):
        yield f"seed {seed}", partial(ask, seed)


def scenes():
    from trust.scenes import Scene

    for seed in range(300):
        for _, (function, arguments, options) in Scene(seed).questions(4):
            name, call = _asking(function, *arguments, timeout=1, **options)
            yield f"scene {seed}: {name}", call


def proofs():
    from support import classroom

    for path in sorted(ROOT.glob("[et]*/**/*.proof")):
        yield _asking(check_proof, path.read_text("utf-8"))
    for case in _cases("notation") + _cases("fixed_states"):
        yield _asking(check_proof, case["proof"])
    for exercise, _, submission in classroom.CASES:
        yield _asking(grade, exercise + "\n", submission + "\n")


def causal():
    for verb, file, key in ("identify", "identify", "query"), ("check", "do_equations", "claim"):
        for case in _cases(file):
            name, call = _asking(getattr(BayesNet(case["graph"]), verb), case[key])
            yield f"{case['graph']}: {name}", call


def gaussian():
    for case in _cases("gaussian"):
        yield _asking(implies, case["premises"], case["claim"], gaussian=True)


def implications():
    ask = partial(_asking, implies, timeout=LONG_TIMEOUT)
    for premises, claim, positive in chained_cases(0, idle=0, more=0):
        yield ask(premises, claim, positive=positive)
    for positive, count in (False, 200), (True, 30):
        for _, _, premises, claim in islice(fresh_cases(1, positive), count):
            yield ask(premises, claim, positive=positive)
    for name in ("U(2,6)", "U(3,6)", "Fano", "non-Fano", "Vamos"):
        holds, fails = structure(*MATROIDS[name])
        yield name, lambda holds=holds, fails=fails: construct(holds, fails).verdict


def networks():
    for name in ("alarm", "insurance", "hepar2", "andes", "pigs", "munin"):
        for symbolic in (False, True):
            net, random = network(name, symbolic=symbolic), Random(name)
            for _ in range(15):
                x, y, *given = (
                    f'"{v}"' for v in random.sample(net.variables, random.randint(2, 5))
                )
                claim = f"{x} _||_ {y} | {', '.join(given)}".removesuffix(" | ")
                yield f"{name}, {symbolic=}: {claim}", partial(net.check, claim)


def damaged():
    from text.test_damaged_text import damaged as damage

    random = Random(0)
    for case in _cases("lecture_formulas"):
        for _ in range(5):
            yield _asking(implies, case["premises"], damage(case["claim"], random), timeout=0)


PARTS = seeded, scenes, proofs, causal, gaussian, implications, networks, damaged
