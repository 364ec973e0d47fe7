"""Inequalities between means, where one side exceeds the other by a square or the mean of one."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from indep.kernel.core.language import (
    Addition,
    Expression,
    Inequality,
    Probability,
    Product,
    Sum,
    nodes_in,
    numeric_variables,
    slot_of,
)
from indep.kernel.core.logic import Premise, is_given
from indep.kernel.densities.squares import Squares
from indep.kernel.logarithms.terms import product_of
from indep.search.calculus.wrappers import Wrapper, restated
from indep.search.core.scheduler import PROVES, Cost, Finding, Job, Search, proved
from indep.search.sums.factored import by_tables

_MOST_EXCESSES = 24


def _mean_square(value: Expression, centre: Expression, chance: Probability) -> Expression:
    deviation = Addition(((1, value), (-1, centre)))
    return Sum(tuple(map(slot_of, chance.events)), Product((deviation, deviation, chance)))


def _excesses(claim: Inequality) -> Iterator[Expression]:
    """For each mean in the claim: itself, its square, and the variances that go with it."""
    for mean in nodes_in(claim):
        if not (isinstance(mean, Sum) and isinstance(mean.body, Product)):
            continue
        *factors, chance = mean.body.factors
        if not (factors and isinstance(chance, Probability)):
            continue
        yield mean
        yield Product((mean, mean))
        if any(isinstance(state, str) for _, state in chance.events):
            continue
        value = product_of(factors, mean.body.divisors)
        yield _mean_square(value, mean, chance)
        if chance.given and not any(isinstance(state, str) for _, state in chance.given):
            # The two parts of the law of total variance.
            joint = Probability(chance.events + chance.given)
            overall = Sum(tuple(map(slot_of, joint.events)), product_of([value, joint]))
            yield _mean_square(value, mean, joint)
            yield _mean_square(mean, overall, Probability(chance.given))


def _compares_means(job: Job) -> bool:
    claim = job.question.claim
    is_weak = isinstance(claim, Inequality) and claim.sign in ("<=", ">=")
    return is_weak and not job.question.setting.continuous and bool(numeric_variables(claim))


def _run(job: Job) -> Iterator[Finding]:
    claim = job.question.claim
    assert isinstance(claim, Inequality)
    for excess in islice(dict.fromkeys(_excesses(claim)), _MOST_EXCESSES):
        step: Wrapper = partial(Squares, excess)
        if goal := restated(job.question, step, job.budget):
            if is_given(goal):
                yield proved(step(Premise()))
            for finding in by_tables(job.child(goal)):
                assert finding.certificate is not None
                yield proved(step(finding.certificate), guess=True)


SQUARES = Search("completing the square", _compares_means, Cost.QUICK, _run, PROVES)
