"""What the tests of the rules about sizes share."""

from dataclasses import replace

from kernel.goals import question

from indep.kernel.core.language import Each, Probability
from indep.kernel.core.sizes import Index
from indep.kernel.sizes.positions import at_general_position

CHAIN = "model X_{i-1} -> X_i for i = 2..N"
DAG, FACTORIZES = "dag X_{1:N}", "P(X_{1:N}) = prod_{i=1}^N P(X_i | pa(X_i))"
N, T, ONE, TWO = Index("N"), Index("t"), Index("", 1), Index("", 2)


def at_position(*lines):
    goal = question(*lines)
    while isinstance(goal.claim, Each):
        goal = at_general_position(goal)
    return goal


def with_setting(goal, **changes):
    return replace(goal, setting=replace(goal.setting, **changes))


def with_sizes(goal, **changes):
    return with_setting(goal, sizes=replace(goal.setting.sizes, **changes))


def chance(events, given=""):
    return Probability(*(tuple((name, None) for name in part.split()) for part in (events, given)))


def number(index, values):
    return values.get(index.letter, 0) + index.offset
