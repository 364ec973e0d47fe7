"""Two sets of information inequalities, of the kinds that textbooks and papers state.

Both were written and model-labelled before the searches were tuned. `TUNING` was then profiled.
`FRESH` is for reporting only: tune nothing on it.
"""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple


class Case(NamedTuple):
    name: str
    premises: list[str]
    claim: str
    holds: bool = True
    copy: bool = False  # it needs the copy step, and each program must find what to copy


def row(numbers: Iterable[int]) -> str:
    return ",".join(f"X{n}" for n in numbers)


def chain(size: int) -> list[str]:
    return [f"I({row(range(1, n))};X{n + 1}|X{n}) = 0" for n in range(2, size)]


def independent(size: int) -> list[str]:
    return [f"I({row(range(1, n))};X{n}) = 0" for n in range(2, size + 1)]


def entropies(sets: Iterable[Iterable[int]]) -> str:
    return " + ".join(f"H({row(numbers)})" for numbers in sets)


def han(size: int) -> str:
    every = range(1, size + 1)
    return f"{size - 1} H({row(every)}) <= {entropies(combinations(every, size - 1))}"


def memoryless(uses: int) -> list[str]:
    """Each output Yn depends on the other inputs and outputs only through its own input Xn."""
    every = range(1, uses + 1)
    others = {n: ",".join(f"X{m},Y{m}" for m in every if m != n) for n in every}
    return [f"I(Y{n};{others[n]}|X{n}) = 0" for n in every]


INGLETON = "I(C;D) <= I(C;D|A) + I(C;D|B) + I(A;B)"
MARKOV = ["I(X;Z|Y) = 0"]

TUNING = [
    Case("conditioning", [], "H(X|Y,Z) <= H(X|Y)"),
    Case("chain rule for information", [], "I(X;Y,Z) = I(X;Y) + I(X;Z|Y)"),
    Case("independence bound", [], "H(X1,X2,X3,X4) <= H(X1) + H(X2) + H(X3) + H(X4)"),
    Case("triangle of conditional entropies", [], "H(X|Z) <= H(X|Y) + H(Y|Z)"),
    Case("side information", [], "I(X;Y|Z) <= I(X;Y) + H(Z)"),
    Case("Han, 5 variables", [], han(5)),
    Case("Han, 8 variables", [], han(8)),
    Case(
        "Shearer on a 6-cycle",
        [],
        f"2 H({row(range(6))}) <= {entropies([n, (n + 1) % 6] for n in range(6))}",
    ),
    Case(
        "Csiszár's sum, 2 letters",
        [],
        "I(X2;Y1|U) = I(Y1;X2,U) - I(Y1;U)",
    ),
    Case("data processing", chain(4), "I(X1;X4) <= I(X2;X3)"),
    Case("data processing, 8 variables", chain(8), "I(X1;X8) <= I(X4;X5)"),
    Case("conditioning in a chain", MARKOV, "I(X;Y|Z) <= I(X;Y)"),
    Case("crossing in a chain", chain(4), "I(X1;X3) + I(X2;X4) <= I(X1;X4) + I(X2;X3)"),
    Case("entropy of a chain", chain(5), "H(X5|X1,X2,X3,X4) = H(X5|X4)"),
    Case("perfect secrecy", ["I(M;C) = 0", "H(M|C,K) = 0"], "H(M) <= H(K)"),
    Case("function of a variable", ["I(X;Y|Z) = 0", "H(U|X) = 0"], "I(U;Y|Z) <= 0"),
    Case("independent inputs", ["I(X;Z) = 0"], "I(X;Y) <= I(X;Y|Z)"),
    Case(
        "memoryless channel, 2 uses",
        memoryless(2),
        "I(X1,X2;Y1,Y2) <= I(X1;Y1) + I(X2;Y2)",
    ),
    Case(
        "independent sources, 4",
        independent(4),
        "I(X1;Y) + I(X2;Y) + I(X3;Y) + I(X4;Y) <= I(X1,X2,X3,X4;Y)",
    ),
    Case(
        "threshold scheme, 2 of 3",
        [*(f"H(S|{pair}) = 0" for pair in ("A,B", "A,C", "B,C"))]
        + [f"I(S;{share}) = 0" for share in "ABC"],
        "3 H(S) <= H(A) + H(B) + H(C)",
    ),
    Case(
        "butterfly network",
        ["H(U,V|X,Y) = 0", "H(W|U,V) = 0", "H(Y|U,W) = 0", "H(X|V,W) = 0", "H(U|X) = 0"],
        "H(Y|X) <= H(W)",
    ),
    Case(
        "degraded broadcast channel",
        ["I(U;Y,Z|X) = 0", "I(U,X;Z|Y) = 0"],
        "I(X;Y|U) + I(U;Z) <= I(X;Y)",
    ),
    Case("Zhang and Yeung", [], f"{INGLETON} + I(C;D|A) + I(C;A|D) + I(D;A|C)", copy=True),
    Case("Makarychev and others", [], f"{INGLETON} + I(C;D|E) + I(C;E|D) + I(D;E|C)", copy=True),
    Case("conditioning lowers information", [], "I(X;Y|Z) <= I(X;Y)", False),
    Case("information is superadditive", [], "I(X;Y) + I(X;Z) <= I(X;Y,Z)", False),
    Case("Ingleton", [], INGLETON, False),
    Case("data processing backwards", chain(4), "I(X2;X3) <= I(X1;X4)", False),
    Case(
        "pairwise independence is mutual",
        ["I(X;Y) = 0", "I(X;Z) = 0", "I(Y;Z) = 0"],
        "H(X,Y,Z) = H(X) + H(Y) + H(Z)",
        False,
    ),
    Case("Han, too strong", [], han(5).replace("4 H", "5 H"), False),
    Case("a chain forgets nothing", chain(6), "I(X1;X3) <= I(X1;X6)", False),
    Case(
        "any channel is memoryless",
        ["I(X1;X2) = 0"],
        "I(X1,X2;Y1,Y2) <= I(X1;Y1) + I(X2;Y2)",
        False,
    ),
]

FRESH = [
    Case("more variables tell more", [], "I(X;Z) <= I(X,Y;Z)"),
    Case("chain rule for entropy", [], "H(A,B,C,D) = H(A) + H(B|A) + H(C|A,B) + H(D|A,B,C)"),
    Case("submodularity", [], "H(X,Y,Z) - H(X,Y) <= H(X,Z) - H(X)"),
    Case("interaction is symmetric", [], "I(X;Y) - I(X;Y|Z) = I(Y;Z) - I(Y;Z|X)"),
    Case(
        "Rokhlin's distance",
        [],
        "H(X|Z) + H(Z|X) <= H(X|Y) + H(Y|X) + H(Y|Z) + H(Z|Y)",
    ),
    Case("common information", [], "H(W) <= H(W|X) + H(W|Y) + I(X;Y)"),
    Case(
        "Han, pairs against triples of 4",
        [],
        f"{entropies(combinations(range(1, 5), 3))} <= {entropies(combinations(range(1, 5), 2))}",
    ),
    Case(
        "Shearer on the Fano plane",
        [],
        f"3 H({row(range(7))}) <= {entropies([n, (n + 1) % 7, (n + 3) % 7] for n in range(7))}",
    ),
    Case(
        "erasure entropy, 5 variables",
        [],
        " + ".join(f"H(X{n}|{row(m for m in range(1, 6) if m != n)})" for n in range(1, 6))
        + " <= H(X1,X2,X3,X4,X5)",
    ),
    Case(
        "Csiszár's sum, 3 letters",
        [],
        "I(X2,X3;Y1) + I(X3;Y2|Y1) = I(Y1;X2|X3) + I(Y1,Y2;X3)",
    ),
    Case("bottleneck", MARKOV, "I(X;Z) <= H(Y)"),
    Case("equivocation grows", chain(5), "H(X1|X3) <= H(X1|X5)"),
    Case(
        "a chain's total information",
        chain(6),
        "I(X1,X2,X3;X4,X5,X6) = I(X3;X4)",
    ),
    Case("sufficient statistic", ["H(T|X) = 0", "I(W;X|T) = 0"], "I(W;T) = I(W;X)"),
    Case("imperfect secrecy", ["H(X|Y,Z) = 0"], "H(X) - H(Z) <= I(X;Y)"),
    Case(
        "entropy of a sum",
        ["I(X;Y) = 0", "H(Z|X,Y) = 0", "H(X|Y,Z) = 0", "H(Y|X,Z) = 0"],
        "H(X) <= H(Z)",
    ),
    Case(
        "memoryless channel, 4 uses",
        memoryless(4),
        "I(X1,X2,X3,X4;Y1,Y2,Y3,Y4) <= I(X1;Y1) + I(X2;Y2) + I(X3;Y3) + I(X4;Y4)",
    ),
    Case(
        "multiple access",
        ["I(X1;X2|Q) = 0", "I(Q;Y|X1,X2) = 0"],
        "I(X1,X2;Y|Q) <= I(X1;Y|X2,Q) + I(X2;Y|X1,Q)",
    ),
    Case(
        "degraded wiretap channel",
        ["I(U;Y,Z|X) = 0", "I(U,X;Z|Y) = 0"],
        "I(U;Y) - I(U;Z) <= I(X;Y) - I(X;Z)",
    ),
    Case(
        "secret sharing on a path",
        [*(f"H(S|{pair}) = 0" for pair in ("A,B", "B,C", "C,D"))]
        + [f"I(S;{pair}) = 0" for pair in ("A,C", "A,D", "B,D")],
        "3 H(S) <= H(B) + H(C)",
    ),
    Case(
        "caching, 2 files and 2 users",
        ["I(A;B) = 0", "H(A|Z1,X1) = 0", "H(B|Z1,X2) = 0", "H(B|Z2,X1) = 0", "H(A|Z2,X2) = 0"],
        "2 H(A) + H(B) <= H(Z1) + H(Z2) + H(X1) + H(X2)",
    ),
    Case(
        "Ingleton with a common part",
        ["H(W|C) = 0", "H(W|D) = 0", "H(W) = I(C;D)"],
        INGLETON,
    ),
    Case(
        "Zhang and Yeung, as first stated",
        [],
        "2 I(Z;U) <= I(X;Y) + I(X;Z,U) + 3 I(Z;U|X) + I(Z;U|Y)",
        copy=True,
    ),
    Case("conditioning raises information", [], "I(X;Y) <= I(X;Y|Z)", False),
    Case("information is subadditive", [], "I(X,Y;Z) <= I(X;Z) + I(Y;Z)", False),
    Case("information is transitive", [], "I(X;Y) + I(Y;Z) <= I(X;Z) + H(Y|X,Z)", False),
    Case(
        "Shearer with a variable covered once",
        [],
        "2 H(X1,X2,X3,X4,X5) <= H(X1,X2) + H(X2,X3) + H(X3,X4) + H(X4,X5) + H(X1,X3)",
        False,
    ),
    Case("a chain given its end", chain(4), "I(X1;X2) <= I(X1;X2|X4)", False),
    Case("a key as long as the cipher", ["I(M;C) = 0", "H(M|C,K) = 0"], "H(C) <= H(K)", False),
    Case(
        "a memoryless channel adds up",
        memoryless(3),
        "I(X1,X2,X3;Y1,Y2,Y3) = I(X1;Y1) + I(X2;Y2) + I(X3;Y3)",
        False,
    ),
    Case(
        "intersection with zeros",
        ["I(X;Y|Z) = 0", "I(X;Z|Y) = 0"],
        "H(X) <= H(X|Y,Z)",
        False,
    ),
]
