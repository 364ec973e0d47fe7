"""The polynomial method: compute both sides in the entries of the tables."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from indep.inference.packed import with_packing
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Applied,
    Equation,
    Independence,
    Inequality,
    Node,
    Not,
    Or,
    Proportional,
    events_in,
    has_logarithm,
    nodes_in,
)
from indep.kernel.core.model import Model, ancestors
from indep.kernel.core.rule import model_of
from indep.kernel.polynomials.identity import Identity, never_zero
from indep.kernel.polynomials.rational import SymbolicJoint, joint_for
from indep.kernel.tables.evaluate import Assignment, compare_all
from indep.search.calculus.deduction import Deduction
from indep.search.core.connectives import denied_statement
from indep.search.core.scheduler import PROVES, Cost, Finding, Job, Search, proved, undecided
from indep.search.factor.splitting import on_a_model
from indep.search.instances.cells import failing_cell
from indep.search.instances.parameters import Parameters

_MOST_NAMES_TO_MEASURE = 20


def differences(
    model: Model, claim: Independence | Equation, budget: Budget, shifted: bool = False
) -> Iterator[tuple[Assignment, Any]]:
    """Each cell whose two sides differ, with the difference: a rational function or a number."""
    for comparison in compare_all(with_packing(joint_for(model, claim, budget, shifted)), claim):
        if difference := comparison.left - comparison.right:
            yield comparison.cell, difference


def has_fixed_states(model: Model, node: Node) -> bool:
    """Whether all that the claim depends on can be computed."""
    names = ancestors(model.parents, dict(events_in(node))) if model.directed else model.states
    return all(model.states[name] for name in names)


def _is_too_deep(model: Model, claim: Node, work: int) -> bool:
    """Each ancestor that is summed out of free tables at least doubles the number of terms."""
    named = dict(events_in(claim))
    if not model.directed or len(model.states) - len(named) <= work.bit_length():
        return False
    for name in islice(named, _MOST_NAMES_TO_MEASURE):
        above = ancestors(model.parents, [name])
        summed = [n for n in above if n not in named and len(model.states[n] or ()) > 1]
        if len(summed) > work.bit_length() and all(model.tables[n].rows is None for n in above):
            return True
    return False


def _polynomial(job: Job) -> Iterator[Finding]:
    claim, model = job.question.claim, model_of(job.question)
    if any(isinstance(node, Applied) for node in nodes_in(claim)):
        yield undecided("does not apply: the claim has a declared function")
    elif not has_fixed_states(model, claim):
        yield undecided("does not apply: a variable has any number of states")
    elif _is_too_deep(model, claim, job.budget.work):
        yield undecided(f"would pass the work limit of {job.budget.work:,} steps")
    elif denied := denied_statement(claim):
        for cell in _failing_cells(job, model, denied):
            yield proved(Identity(cell))
    elif not isinstance(claim, Independence | Equation) or has_logarithm(claim):
        if not isinstance(joint_for(model, claim, job.budget), SymbolicJoint):
            yield proved(Identity(), guess=True)
    elif isinstance(claim, Equation) and model.symbols:
        point = Parameters(model, job.budget, Random(0)).next_point(inside=True) or {}
        yield proved(Identity(inside=point), guess=True)

        def identity(statement: Independence) -> Identity | None:
            if not has_fixed_states(model, statement):
                return None
            return None if any(differences(model, statement, job.budget)) else Identity()

        # The laws of probability know their way round zeros; let them ask for identities.
        yield from Deduction(job.child(job.question), identity).quickly()
    else:
        yield proved(Identity(), guess=True)


def _failing_cells(job: Job, model: Model, denied: Independence) -> Iterator[Assignment]:
    """Cells at which an independence fails for all values of the symbols."""
    joint = joint_for(model, denied, job.budget)
    if isinstance(joint, SymbolicJoint):
        for cell, difference in differences(model, denied, job.budget, shifted=True):
            if never_zero(model, difference):
                yield dict(cell)
    else:
        failing = failing_cell(with_packing(joint), denied, Random(0))
        if failing is not None:
            yield failing


POLYNOMIAL = Search(
    "the polynomial method",
    on_a_model(Independence, Equation, Inequality, Proportional, Not, Or),
    Cost.MODERATE,
    _polynomial,
    PROVES,
    "polynomial",
)
