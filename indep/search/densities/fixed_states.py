"""Equations of densities that name each state of a discrete variable, as with two classes."""

from collections.abc import Iterator
from functools import partial

from indep.kernel.core.language import Equation, events_in
from indep.kernel.densities.rules import Exhaustion
from indep.search.calculus.wrappers import Wrapper, restated
from indep.search.core.scheduler import PROVES, Cost, Finding, Job, Search, proved
from indep.search.sums.factored import by_tables

_MOST_VARIABLES = 3
_MOST_STATES = 8


def _with_named_states(job: Job) -> list[str]:
    claim, setting = job.question.claim, job.question.setting
    if not (setting.continuous and isinstance(claim, Equation)):
        return []
    named = dict.fromkeys(name for name, state in events_in(claim) if isinstance(state, str))
    return [name for name in named if 1 < len(setting.declared.get(name) or ()) <= _MOST_STATES]


def _run(job: Job) -> Iterator[Finding]:
    for variable in _with_named_states(job)[:_MOST_VARIABLES]:
        step: Wrapper = partial(Exhaustion, variable)
        if goal := restated(job.question, step, job.budget):
            for finding in by_tables(job.child(goal)):
                assert finding.certificate is not None
                yield proved(step(finding.certificate), guess=True)


EXHAUSTION = Search("the sum over fixed states", _with_named_states, Cost.QUICK, _run, PROVES)
