"""Each stated limit, and each costly certificate, under a cap on memory and processor time.

python benchmarks/limits.py [certificates] [input] [computing] [files]
"""

import json
import os
import resource
import sys
import tempfile
from functools import partial
from pathlib import Path

import sympy

import indep
from indep import BayesNet, Distribution, InputError, LimitError, MarkovNet, implies

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from formats.test_limits import PAST
from trust.costly import COSTLY, MANY_CLIQUES, listed

MEMORY, SECONDS = 3 * 2**30, 60
p = sympy.Symbol("p")


def chain(count, **options):
    return BayesNet(f"X_i -> X_{{i+1}} for i = 1..{count - 1}", **options)


def entry(value):
    return Distribution(["X", "Y"], {(0, 0): value, (1, 1): 1}).check("X _||_ Y")


def loaded(suffix, content):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"model.{suffix}")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return indep.load(path)


def certificate(make):
    data = make()
    print(f"{len(json.dumps(data, separators=(',', ':'))):5} bytes", end="  ", flush=True)
    return indep.verify(data)


PARTS = {
    "certificates": {name: partial(certificate, case) for name, case in COSTLY.items()},
    "input": {
        "brackets": lambda: implies([], "(" * 10**5 + "P(A)" + ")" * 10**5 + " = 1"),
        "abbreviations": lambda: implies(["let a = b", "let b = a"], "a = 1"),
        "expansion": lambda: implies([], "X_i _||_ Y for i = 1..999999999"),
        "doubling": lambda: implies(
            ["let a_0 = P(A)", "let a_i = a_{i-1} + a_{i-1} for i = 1..30"], "a_30 = 1"
        ),
        "depth": lambda: implies([], "not (A _||_ B and " * 200 + "A _||_ B" + ")" * 200),
        "power": lambda: implies([], "((P(A)^1000)^1000)^1000 = 1"),
        "digits": lambda: implies([], "P(A) = " + "1" * 10**6),
        "exponent": lambda: implies([], "P(A) = 1e100000000"),
        "power in an entry": lambda: entry(p**10**9),
        "states": lambda: implies(["states X: 100001"], "X _||_ Y"),
        "edges": lambda: BayesNet("{X_{1:1500}} -> {Y_{1:1500}}"),
        "cliques": lambda: MarkovNet(f"{MANY_CLIQUES}; X_i -- {{{listed(24)}}} for i = 1..90"),
        "submission": lambda: indep.grade("goal P(A) = P(A)", "P(A) = P(A)\n" * 10**5),
    },
    "computing": {
        "work on polynomials": lambda: chain(30).check("X_1 _||_ X_30 | X_9", method="polynomial"),
        "work on cells": lambda: implies([], f"sum_{{{listed(24)}}} P({listed(24)}) = 2"),
        "work on order": lambda: implies(
            ["binary X_{1:14}", "P(X_i=1 | X_{i+1}=1) > P(X_i=1) for i = 1..13"],
            "P(X_1=1 | X_14=1) < 2 P(X_{1:14})",
        ),
        "table": lambda: BayesNet("{X_{1:40}} -> Y").cpt("Y"),
        "symbols": lambda: BayesNet("{X_{1:13}} -> Y").prob("P(Y=1)"),
        "degree": lambda: entry((p**1000 + 1) ** 1000),
        "hidden map": lambda: BayesNet("X_i <-> X_{i+1} for i = 1..19").is_imap(
            BayesNet("X_{2i-1} -> X_{2i} for i = 1..10")
        ),
        "entropies": lambda: implies(
            [], "2 H(X_{1:14}) <= H(X_{1:9}) + H(X_{5:14}) + H(X_{1:4}, X_{10:14})"
        ),
    },
    "files": {name: partial(loaded, *case[:2]) for name, case in PAST.items()},
}


def outcome(job):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    try:
        answer = job()
    except (InputError, LimitError, indep.CertificateError) as error:
        return f"{type(error).__name__}: {str(error).splitlines()[0][-70:]}"
    return getattr(answer, "status", type(answer).__name__)


def main(parts):
    failed = 0
    for part in parts or PARTS:
        for name, job in PARTS[part].items():
            print(f"{name:32}", end="", flush=True)
            if not (child := os.fork()):
                print(outcome(job), end="", flush=True)
                os._exit(0)
            _, code, used = os.wait4(child, 0)
            seconds, failed = used.ru_utime + used.ru_stime, failed + bool(code)
            print(f"{' FAILED' if code else ''}  {seconds:.1f} s, {used.ru_maxrss // 1024} MiB")
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
