"""For each search about densities, logarithms and means, a question that needs it."""

from indep import implies
from indep.search.densities import fixed_states, inequalities, means, squares
from indep.search.logarithms import gathering, premises


def asking(*lines):
    return lambda: implies(lines[:-1], lines[-1], timeout=5)._question


NEEDED = {
    gathering.LOGARITHMS: asking("log P(A, B) = log P(A | B) + log P(B)"),
    premises.PREMISES: asking("log P(A, B) = log P(A) + log P(B)", "A _||_ B"),
    fixed_states.EXHAUSTION: asking("continuous X", "binary C", "P(C=0 | x) + P(C=1 | x) = 1"),
    inequalities.DOMINATED: asking("continuous X", "p(x, y) <= p(x)"),
    inequalities.DISCRETE_PART: asking("continuous X", "P(A) + P(B) <= 2"),
    means.IDENTITIES: asking("Var(X) = E[Var(X | Y)] + Var(E[X | Y])"),
    squares.SQUARES: asking("Var(X) >= 0"),
    means.PREMISES: asking("Cov(X, Y) = 0", "Var(X + Y) = Var(X) + Var(Y)"),
    means.UNCORRELATED: asking("Cov(X, Y) = 0", "X _||_ Y"),
}
