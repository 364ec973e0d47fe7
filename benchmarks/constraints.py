"""On each graph of four variables with hidden causes, `constraints` against the Jacobian's rank."""

import sys
from collections import Counter
from pathlib import Path

sys.path.pop(0)  # oracle.py here would hide the package of that name
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from oracle import dimensions

from indep import BayesNet


def main():
    counts = Counter()
    for arrows, confounded in dimensions.mixed_graphs("ABCD"):
        graph = "ABCD", arrows, confounded
        net = BayesNet(dimensions.as_text(*graph))
        equations = list(net.constraints())
        wanted = dimensions.independence_model(*graph)
        # Larger hidden causes can only raise the rank, so they are tried only where it falls short.
        falls_short = all(dimensions.hidden_model(*graph, size) < wanted for size in (2, 3, 5))
        counts["graphs"] += 1
        counts["with a constraint"] += bool(equations)
        counts.update(f"equations {net.check(equation).status}" for equation in equations)
        if falls_short != bool(equations):
            counts["disagreements"] += 1
            print(net, equations)
    print(dict(counts))


if __name__ == "__main__":
    main()
