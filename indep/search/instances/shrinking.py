"""A counterexample made small enough for a blackboard: by states, outcomes, then denominators."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import lcm
from random import Random
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import (
    GraphClaim,
    Identifiable,
    Independence,
    Intervention,
    Probability,
    nodes_in,
)
from indep.kernel.core.model import Factor, Instance
from indep.kernel.core.question import Question
from indep.kernel.core.wellformed import has_information
from indep.kernel.judgement import Judgement
from indep.kernel.tables.instances import admit
from indep.search.core.connectives import is_logical
from indep.search.instances.cells import failure
from indep.search.instances.rebuilding import refuted_again
from indep.search.instances.smaller import Changes, numbers_in

_WORK = 120_000
_FEWEST_TRIES = 12  # a counterexample that costs more than this share of the work is left alone
_MOST_TABLES, _MOST_ENTRIES = 200, 1500
_FEW_OUTCOMES = 4
_FEW_OUTCOMES_OF_A_CODE = 16
# Halves, thirds and quarters are all as easy to read, and so are the weights 1 and 2.
_SMALL_DENOMINATOR, _SMALL_WEIGHT = 4, 2


class _Size(NamedTuple):
    """Of what is printed, which is factor by factor and without the uniform variables."""

    states: int  # past two for each variable
    constants: int  # a claim about the chances of a constant fails for a reason beside the point
    outcomes: int
    denominators: int
    oddities: int  # states that are not numbered, and potentials that are not whole


def is_worth_shrinking(refutation: Judgement) -> bool:
    """Decided with no look at the model's own tables, so that a large question pays nothing."""
    question, instance, model = refutation.question, refutation.instance, refutation.question.model
    if instance is None or isinstance(question.claim, GraphClaim | Identifiable):
        return False
    if refutation.effort * _FEWEST_TRIES > _WORK or len(instance.factors) > _MOST_TABLES:
        return False
    if model is None:
        # The searches among independences give their smallest table first.
        has_no_formula = all(map(is_logical, (question.claim, *question.premises)))
        has_been_shrunk = has_no_formula or _is_code(question, instance)
    else:
        # Copies and parities along a shortest path.
        is_plain = isinstance(question.claim, Independence) and not question.premises
        has_been_shrunk = is_plain and not model.fixed and not question.setting.causal
    chosen = _chosen_tables(question, instance)
    return not has_been_shrunk and 0 < sum(len(t.rows or ()) for t in chosen) <= _MOST_ENTRIES


def _is_code(question: Question, instance: Instance) -> bool:
    """A few equally likely rows of bits, which is how a book refutes a claim about entropies."""
    weights = [weight for table in instance.factors for weight in numbers_in(table).values()]
    is_even = len(weights) <= _FEW_OUTCOMES_OF_A_CODE and len(set(weights)) == 1
    is_binary = all(len(states) <= 2 for states in instance.states.values())
    return is_even and is_binary and has_information(question.claim)


def shrunk(
    refutation: Judgement, meant: Question, others: Iterable[Instance], clock: Budget
) -> Judgement:
    """The same refutation, or one with smaller tables, which also refutes the question `meant`.

    That one says where comparisons must have a value. Without it, the smallest table would often
    meet a premise only by leaving it undefined. `others` are counterexamples to start from instead,
    and are drawn only if this one has many states or long fractions.
    """
    best = refutation.instance
    assert best is not None
    with suppress(LimitError):
        for smaller in _ever_smaller(meant, best, others, clock.renewed(_WORK)):
            best = smaller
    if best is not refutation.instance:
        with suppress(LimitError):
            return refuted_again(refutation, best, clock.renewed())
    return refutation


def _ever_smaller(
    question: Question, instance: Instance, others: Iterable[Instance], budget: Budget
) -> Iterator[Instance]:
    subjects = _subjects(question)
    size, tried = _size(question, instance, subjects), set[Hashable]()
    if size.outcomes <= _FEW_OUTCOMES and not any(size._replace(outcomes=0)):
        return

    def is_better(candidate: Instance) -> bool:
        tables = _chosen_tables(question, candidate)
        budget.spend(10 + 2 * sum(len(table.rows or ()) for table in tables))
        if (
            _size(question, candidate, subjects) >= size
            or (key := _key(candidate, tables)) in tried
        ):
            return False
        tried.add(key)
        return _refutes(question, candidate, budget)

    is_ugly = size.states or size.denominators > _SMALL_DENOMINATOR
    if is_ugly and (other := next(filter(is_better, others), None)):
        instance, size = other, _size(question, other, subjects)
        yield instance
    stages, before = Changes(question, subjects, budget).stages(), None
    while instance is not before:
        before = instance
        for stage in stages:
            while smaller := next(filter(is_better, stage(instance)), None):
                instance, size = smaller, _size(question, smaller, subjects)
                yield instance


def _refutes(question: Question, instance: Instance, budget: Budget) -> bool:
    with suppress(CertificateError):
        return failure(admit(question, instance, budget), question.claim, Random(0)) is not None
    return False


def _key(instance: Instance, tables: Iterable[Factor]) -> Hashable:
    contents = ((table.scope, *numbers_in(table).items()) for table in tables)
    return *instance.states.items(), *contents


def _free_tables(question: Question, instance: Instance) -> Sequence[Factor]:
    """All but the model's own."""
    return instance.factors[len(question.model.fixed) if question.model else 0 :]


def _chosen_tables(question: Question, instance: Instance) -> list[Factor]:
    return [*_free_tables(question, instance), *(instance.functions or {}).values()]


def _subjects(question: Question) -> list[str]:
    """The variables whose chances the claim speaks of, as against those that are only given."""
    names: list[str] = []
    for node in nodes_in(question.claim):
        if isinstance(node, Probability | Intervention):
            names += [name for name, _ in node.events]
        elif isinstance(node, Independence):
            names += [*node.x, *node.y]
    return [name for name in dict.fromkeys(names) if name not in question.setting.continuous]


def _size(question: Question, instance: Instance, subjects: list[str]) -> _Size:
    model, declared = question.model, question.setting.declared
    open_states = [states for name, states in instance.states.items() if not declared.get(name)]
    tables = [list(numbers_in(table).values()) for table in _chosen_tables(question, instance)]
    if model is None and len(instance.factors) == 1:  # its weights are printed as probabilities
        total = sum(tables[0])
        tables[0] = [weight / total for weight in tables[0]]
    are_potentials = model is not None and not model.directed
    small = _SMALL_WEIGHT if are_potentials else _SMALL_DENOMINATOR
    oddities = sum(state[:1].isalpha() for states in open_states for state in states)
    if are_potentials:
        oddities += sum(weight.denominator > 1 for table in tables for weight in table)
    return _Size(
        sum(max(len(states) - 2, 0) for states in open_states),
        sum(_is_constant(name, question, instance) for name in subjects),
        sum(map(len, tables)),
        sum(max(_denominator(table) - small, 0) for table in tables),
        oddities,
    )


def _is_constant(name: str, question: Question, instance: Instance) -> bool:
    """As far as one table shows it."""
    is_directed = question.model is not None and question.model.directed
    for table in _free_tables(question, instance):
        if name in (table.scope[-1:] if is_directed else table.scope):
            place = table.scope.index(name)
            if len({cell[place] for cell in numbers_in(table)}) == 1:
                return True
    return len(instance.states.get(name, ())) == 1


def _denominator(numbers: Iterable[Fraction]) -> int:
    """Their common one; or of whole weights, the largest."""
    pairs = [number.as_integer_ratio() for number in numbers]
    return max([lcm(*(below for _, below in pairs)), *(above for above, _ in pairs)])
