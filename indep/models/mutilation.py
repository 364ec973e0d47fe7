"""The network that an intervention leaves."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.question import Setting
from indep.kernel.core.settings import network_of
from indep.models.admissible import keeping_range
from indep.models.entries import check_cell
from indep.models.states import read_names, refuse_repeats
from indep.text.graph_text import graph_of, unnamed_parent
from indep.text.names import quote
from indep.text.reading import parse_events


def intervened(model: Model, settings: Mapping[Any, Any] | str) -> Model:
    """Each variable that is set has no parents, and one state for sure. The other tables stay."""
    network_of(Setting(model=model))
    states = _read_settings(model, settings)
    # What is left of A <-> B, once A is set, is noise that the free table of B takes in.
    pairs = graph_of(model).bidirected
    gone = {unnamed_parent(*pair) for pair in pairs if not states.keys().isdisjoint(pair)}
    factors = []
    for factor in model.factors:
        child = factor.scope[-1]
        if child in states:
            factors.append(Factor((child,), {(states[child],): Fraction(1)}))
        elif gone.isdisjoint(factor.scope):
            factors.append(factor)
        elif child not in gone:
            factors.append(Factor(tuple(name for name in factor.scope if name not in gone)))
    cut = replace(
        model,
        states={name: listed for name, listed in model.states.items() if name not in gone},
        factors=tuple(factors),
        hidden=model.hidden - gone,
    )
    rows = [tuple(row) for name in states for row in model.tables[name].by_parents().values()]
    return keeping_range(cut, factors, model.symbols, [*(model.admissible or ()), *rows])


def _read_settings(model: Model, settings: Mapping[Any, Any] | str) -> dict[str, str]:
    events: Any = parse_events(settings) if isinstance(settings, str) else None
    events = list(settings.items()) if isinstance(settings, Mapping) else events
    if events is None or any(state is None for _, state in events):
        raise InputError('do takes a state for each variable, as in {"X": 1}')
    names = read_names([name for name, _ in events], model.states)
    refuse_repeats(names, "the variables that are set")
    if hidden := model.hidden.intersection(names):
        raise InputError(f"{quote(min(hidden))} is hidden, so do(...) cannot set it")
    cell = tuple(str(state) for _, state in events)
    check_cell(cell, names, model.states, "do(...)")
    return dict(zip(names, cell, strict=True))
