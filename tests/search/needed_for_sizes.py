"""For each search about every size, a question that needs it."""

from indep import implies
from indep.search.sizes import searches


def asking(claim):
    return lambda: implies(["model X_t -> X_{t+1}"], claim, timeout=5)._question


NEEDED = {
    searches.BLOCKS: asking("X_{t+1} _||_ X_{1:t-1} | X_t"),
    searches.SMALL_SIZES: asking("X_{t+1} _||_ X_{t-1}"),
}
