"""Distributions in which to try a formula. What holds in them may still be false; what fails is."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Claim,
    Equation,
    Independence,
    event_of,
    free_names,
    numeric_variables,
)
from indep.kernel.core.model import Factor, Instance
from indep.kernel.core.question import Question
from indep.kernel.tables.evaluate import holds, mismatch
from indep.kernel.tables.instances import joint_of
from indep.kernel.tables.joint import Joint

States = dict[str, tuple[str, ...]]

_WORK = 1_500_000
_MOST_CELLS = 256
_FEW_SLOTS, _SAMPLES = 3, 6
_NUMBERS = ("1", "2", "5")  # the states of a variable that stands as a number
_ROUND = [(1, 2), (1, 3), (1, 5), (1, 6), (2, 5), (3, 4), (2, 7), (4, 5)]


def states_in(question: Question, *, spare: bool = True) -> States:
    """With no `spare`, a variable with named states has no others, and a number is 0 or 1."""
    named: dict[str, list[str]] = {}
    for name, state in question.events:
        named.setdefault(name, []).extend([state] if isinstance(state, str) else [])
    for scope in question.setting.functions.values():
        named |= {name: [] for name in scope if name not in named}
    states, numeric = {}, numeric_variables(question.claim)
    for name, listed in named.items():
        if name in numeric and not listed and name not in question.setting.continuous:
            listed = list(_NUMBERS if spare else ("0", "1"))
            states[name] = question.setting.declared.get(name) or tuple(listed)
            continue
        count = max(2, len(listed) + 1 if spare else len(listed))
        others = (str(number) for number in range(2 * count) if str(number) not in listed)
        states[name] = question.setting.declared.get(name) or (*listed, *others)[:count]
    return states


def _marginal(name: str, states: Sequence[str], weights: Sequence[int]) -> Factor:
    total = sum(weights)
    rows: dict[tuple[str, ...], Fraction] = {
        (state,): Fraction(w, total) for state, w in zip(states, weights, strict=True)
    }
    return Factor((name,), rows)


def _random_weights(count: int, seed: str) -> list[int]:
    rng = Random(seed)
    return [rng.randint(10, 999) for _ in range(count)]


def independent(states: States, law_of: Callable[[str], str] = str) -> Instance:
    """With no zero, and no coincidence. Variables have one law if `law_of` gives them one name."""
    factors = (
        _marginal(name, listed, _random_weights(len(listed), law_of(name)))
        for name, listed in states.items()
    )
    return Instance(states, tuple(factors))


def independent_and_round(states: States) -> Instance:
    """To show to a reader."""
    factors = []
    for position, (name, listed) in enumerate(states.items()):
        weights = _ROUND[position % len(_ROUND)] if len(listed) == 2 else range(1, len(listed) + 1)
        factors.append(_marginal(name, listed, weights))
    return Instance(states, tuple(factors))


def uniform(states: States) -> Instance:
    factors = (_marginal(name, listed, [1] * len(listed)) for name, listed in states.items())
    return Instance(states, tuple(factors))


def dependent(states: States) -> Instance | None:
    """One table with no zero, unless it would be large."""
    if not states or prod(map(len, states.values())) > _MOST_CELLS:
        return None
    rng = Random(0)
    weights = {cell: rng.randint(1, 9) for cell in product(*states.values())}
    total = sum(weights.values())
    rows = {cell: Fraction(weight, total) for cell, weight in weights.items()}
    return Instance(states, (Factor(tuple(states), rows),))


def exclusive(states: States, occurs: Mapping[str, str], is_exhaustive: bool) -> Instance:
    """At most one of the events `occurs`, or exactly one. The other variables are independent."""
    fails = {name: next(s for s in states[name] if s != state) for name, state in occurs.items()}
    cells = [tuple({**fails, name: state}.values()) for name, state in occurs.items()]
    if not is_exhaustive:
        cells.append(tuple(fails.values()))
    weights = map(Fraction, _random_weights(len(cells), "exclusive"))
    table = Factor(tuple(occurs), dict(zip(cells, weights, strict=True)))
    others = independent({name: states[name] for name in states if name not in occurs})
    return Instance(states, (table, *others.factors))


def with_functions(question: Question, instance: Instance) -> Instance:
    rng, tables = Random(1), {}
    for name, scope in question.setting.functions.items():
        cells = product(*(instance.states[variable] for variable in scope))
        tables[name] = Factor(scope, {cell: Fraction(rng.randint(2, 9)) for cell in cells})
    return replace(instance, functions=tables) if tables else instance


def _joint(question: Question, instance: Instance, clock: Budget) -> Joint:
    setting = replace(question.setting, model=None, states=instance.states)
    return joint_of(setting, with_functions(question, instance), clock.renewed(_WORK))


def meets_premises(question: Question, instance: Instance, clock: Budget) -> bool:
    """At every state."""
    joint = _joint(question, instance, clock)
    return all(holds(joint, premise) for premise in question.premises)


def holds_in(question: Question, instance: Instance, clock: Budget, *claims: Claim) -> bool:
    """The question's claim, or else those that are given. Its model plays no part."""
    joint = _joint(question, instance, clock)
    return all(_seems_to_hold(joint, claim) for claim in claims or [question.claim])


def _seems_to_hold(joint: Joint, claim: Claim) -> bool:
    """With no zero and no coincidence, an equation that fails does so at nearly every state."""
    if isinstance(claim, Independence) and all(len(f.scope) == 1 for f in joint.factors):
        return True
    slots = free_names(claim) if isinstance(claim, Equation) else ()
    if not isinstance(claim, Equation) or len(slots) <= _FEW_SLOTS:
        return holds(joint, claim)
    rng = Random(0)
    for _ in range(_SAMPLES):
        cell = {slot: rng.choice(joint.states[event_of(slot)[0]]) for slot in slots}
        if mismatch(joint, claim, cell) is not None:
            return False
    return True


def mutual_independence(names: Collection[str]) -> tuple[Independence, ...]:
    listed = tuple(names)
    return tuple(Independence(listed[:end], (listed[end],)) for end in range(1, len(listed)))
