"""Inequalities beside densities, and claims that have no continuous variable in them."""

from collections.abc import Iterator

from indep.kernel.core.language import Inequality, events_in
from indep.kernel.densities.rules import Discrete, Dominated, denies_logarithm, discrete_part
from indep.search.core.scheduler import DECIDES, PROVES, Cost, Finding, Job, Quota, Search, proved


def _is_discrete(job: Job) -> bool:
    claim, continuous = job.question.claim, job.question.setting.continuous
    is_discrete = bool(continuous) and continuous.isdisjoint(dict(events_in(claim)))
    return is_discrete and not denies_logarithm(claim)


def _by_discrete_part(job: Job) -> Iterator[Finding]:
    child = job.child(discrete_part(job.question), wanted=DECIDES, most=job.quota.cost)
    if proof := child.solve().rule:
        yield proved(Discrete(proof))


DISCRETE_PART = Search(
    "the discrete variables alone",
    _is_discrete,
    (Quota(Cost.QUICK), Quota(Cost.LONG)),
    _by_discrete_part,
    PROVES,
)
DOMINATED = Search(
    "the comparison of a term with its sum",
    lambda job: job.question.setting.continuous and isinstance(job.question.claim, Inequality),
    Cost.INSTANT,
    lambda _: [proved(Dominated(), guess=True)],
    PROVES,
)
