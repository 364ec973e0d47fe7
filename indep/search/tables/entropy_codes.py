"""The searches for small distributions and linear codes that break a bound on entropies."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from random import Random

from indep.kernel.core.model import Factor, Instance, Model, ancestors
from indep.search.core.scheduler import REFUTES, Cost, Finding, Job, Search, refuted
from indep.search.independence.entropy_bounds import is_about_entropies, programmes_of
from indep.search.tables.distributions import guesses

_PARITY_NETWORKS = 24
_MOST_GUESSES = 8


def _parities(job: Job, model: Model) -> Iterator[Instance]:
    """Networks in which each variable is a fair coin, or the parity of some of its parents."""
    rng, names = Random(0), list(ancestors(model.parents, dict(job.question.events)))
    states = {name: model.states[name] or ("0", "1") for name in names}
    if any(len(labels) != 2 for labels in states.values()):
        return
    for attempt in range(_PARITY_NETWORKS):
        tables = []
        for name in names:
            parents = [p for p in model.parents[name] if not attempt or rng.random() < 0.75][:3]
            job.budget.spend(50)
            scope = (*parents, name)
            rows = {
                tuple(states[n][bit] for n, bit in zip(scope, cell, strict=True)): (
                    Fraction(1, 1 if parents else 2)
                )
                for cell in product((0, 1), repeat=len(scope))
                if not (parents and sum(cell) % 2)
            }
            tables.append(Factor(scope, rows))
        yield Instance(states, tuple(tables))


def _counterexamples(job: Job) -> Iterator[Finding]:
    if model := job.question.model:
        yield from guesses(job, _parities(job, model))
        return
    for programme in job.shared(programmes_of):
        for instance in islice(programme.codes(), _MOST_GUESSES):
            yield from guesses(job, [instance])


def _applies(job: Job) -> bool:
    model = job.question.model
    return is_about_entropies(job) and (model is None or (model.directed and not model.fixed))


def _small_distributions(job: Job) -> Iterator[Finding]:
    for programme in job.shared(programmes_of):
        for instance in islice(programme.small_distributions(), _MOST_GUESSES):
            yield refuted(instance, guess=True)


def _leaves_states_open(job: Job) -> bool:
    setting = job.question.setting
    return not (setting.model or setting.states or setting.continuous) and is_about_entropies(job)


SMALL = Search(
    "the entropies of small distributions",
    _leaves_states_open,
    Cost.QUICK,
    _small_distributions,
    REFUTES,
    families=("any",),
    paced=True,
)
CODES = Search("linear codes", _applies, Cost.MODERATE, _counterexamples, REFUTES)
