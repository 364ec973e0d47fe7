"""Premises with logarithms, used as equations between products."""

from collections.abc import Iterator
from functools import partial

from indep.kernel.core.language import writes_logarithm
from indep.kernel.logarithms.rules import Exponential
from indep.search.calculus.wrappers import Wrapper, restated, wrapped
from indep.search.core.scheduler import DECIDES, PROVES, Cost, Finding, Job, Search, proved

_METHOD = "exponentials"


def _run(job: Job) -> Iterator[Finding]:
    goal, steps = job.question, list[Wrapper]()
    for number in range(len(job.question.premises)):
        if richer := restated(goal, partial(Exponential, number), job.budget):
            goal = richer
            steps.append(partial(Exponential, number))
    without = job.plan.without | {_METHOD}
    child = job.child(goal, wanted=DECIDES, without=without, most=Cost.QUICK)
    if steps and (proof := child.solve().rule):
        yield proved(wrapped(steps, proof))


PREMISES = Search(
    "the premises without their logarithms",
    lambda job: any(map(writes_logarithm, job.question.premises)),
    Cost.QUICK,
    _run,
    PROVES,
    _METHOD,
)
