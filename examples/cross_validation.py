"""The premise, on every DAG of three variables: algebra in the tables agrees with d-separation.

sympy expands the residuals, networkx walks the graph, and `check` asks the kernel.
"""

from collections import Counter
from itertools import combinations, product

import networkx
import sympy

from indep import BayesNet, Statement

tally = Counter()
for signs in product((" -> ", " <- ", "; "), repeat=3):
    edges = [sign.join(pair) for sign, pair in zip(signs, ("AB", "BC", "CA"), strict=True)]
    if signs in [(" -> ",) * 3, (" <- ",) * 3]:  # a cycle
        continue
    net = BayesNet("; ".join(edges))
    for (x, y), is_given in product(combinations("ABC", 2), (False, True)):
        given = set("ABC") - {x, y} if is_given else set()
        claim = Statement(x, y, given)
        by_algebra = all(sympy.expand(r) == 0 for r in net.residuals(claim).values())
        by_graph = networkx.is_d_separator(net.graph, x, y, given)
        tally[by_algebra, by_graph, net.check(claim).status] += 1

for (by_algebra, by_graph, status), count in sorted(tally.items()):
    print(f"{count} claims: residuals vanish {by_algebra}, d-separated {by_graph}, {status}")
