"""The search for linear codes that break a linear claim about entropies."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from random import Random

from indep.kernel.core.model import Factor, Instance, Model, ancestors
from indep.search.core.scheduler import REFUTES, Cost, Finding, Job, Search
from indep.search.independence.entropy_bounds import EntropyProgramme, halves, is_entropic
from indep.search.tables.distributions import guesses

_PARITY_NETWORKS = 24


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
    for half in halves(job.question.claim):
        for instance in islice(EntropyProgramme(job, half).codes(), 8):
            yield from guesses(job, [instance])


def _applies(job: Job) -> bool:
    model = job.question.model
    return is_entropic(job.question) and (model is None or (model.directed and not model.fixed))


CODES = Search("linear codes", _applies, Cost.MODERATE, _counterexamples, REFUTES)
