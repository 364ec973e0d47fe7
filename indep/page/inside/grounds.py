"""All that a saved result rests on, for a reader who has not seen its question.

An explanation shows what a reader needs to follow it. A certificate's sender chose the model, so
here nothing is left out for being dull.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import prod
from typing import Any

from indep.api.table import table_of
from indep.api.verdict import Verdict
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.question import Setting
from indep.proofs.grades import Grade
from indep.proofs.report import ProofReport
from indep.render.blocks import Block, Grid, Text, formulas
from indep.render.figures import approximate
from indep.render.grids import grid
from indep.text.graph_text import graph_of
from indep.text.printing.graphs import write_graph
from indep.text.printing.notation import Math, exactly, named
from indep.text.printing.printer import printed

_MOST_ENTRIES = 20_000  # in all tables together


def grounds(result: Verdict | ProofReport) -> list[Block]:
    """The premises are not among them, since the sentence on a result has each in full."""
    if isinstance(result, Verdict):
        question = result._question
        return list(_setting(question.setting, {name for name, _ in question.events}))
    blocks: list[Block] = []
    if isinstance(result, Grade):
        task = result._exercise.task
        blocks += [Text("The exercise's goal is"), formulas([printed(task.goal)])]
        blocks.append(Text(f"It allows: {', '.join(task.allow) or 'no named reason'}."))
        if task.steps:
            blocks.append(Text(f"A line may stand for up to {task.steps} uses."))
    return [*blocks, *_setting(result._setting, set())]


def _setting(setting: Setting, mentioned: set[str]) -> Iterator[Block]:
    if setting.matrix is not None:
        yield from _matrix(setting.matrix)
    model = setting.model
    if model is None:
        return
    if model.kind != "table":
        yield Text(f"The graph is {write_graph(graph_of(model))}.")
    if states := named_states(model):
        yield Text(f"The states are {'; '.join(f'{name}: {listed}' for name, listed in states)}.")
    if model.symbols:
        limits = (
            f"{name} ({', '.join(kinds)})" if kinds else name
            for name, kinds in model.symbols.items()
        )
        yield Text(f"The symbols are {', '.join(limits)}.")
    if model.admissible:
        yield Text("Rows of the model that this one was made from also limit the symbols.")
    yield from _tables(model, mentioned)


def named_states(model: Model) -> list[tuple[str, str]]:
    """Each variable whose states are other than 0 and 1, with those states."""
    return [
        (name, ", ".join(states))
        for name, states in model.states.items()
        if states and states != ("0", "1")
    ]


def _tables(model: Model, mentioned: set[str]) -> Iterator[Block]:
    """Those of the question's variables come first."""
    if not model.fixed:
        return
    room, shown = _MOST_ENTRIES, list[Block]()
    for factor in sorted(model.fixed, key=lambda factor: mentioned.isdisjoint(factor.scope)):
        size = len(factor.rows or ())
        if not factor.numeric:
            size = prod(len(model.states[name] or ()) for name in factor.scope)
        if size <= room:
            room -= size
            shown.append(_table(model, factor))
    if too_large := len(model.fixed) - len(shown):
        yield Text(
            f"{too_large:,} of its {len(model.fixed):,} tables are too large to show. "
            "The verdict may rest on them, so compare the file with a model that you trust."
        )
    if shown:
        yield Text("The model's own tables, in which an entry that is not listed is 0:")
        yield from shown


def _table(model: Model, factor: Factor) -> Grid:
    if not factor.numeric:
        return table_of(model, factor)._grid("weight", _MOST_ENTRIES)
    rows: Any = factor.rows
    return grid(
        factor.scope, rows, conditional=model.directed, label="weight", most=len(rows), show=_exact
    )


def _exact(value: Fraction) -> str | Math:
    """As a decimal only if that is exact, since rounding could hide an edit."""
    decimal = approximate(value, 20)
    return decimal if "e" not in decimal and Fraction(decimal) == value else exactly(value)


def _matrix(gaussian: Gaussian) -> Iterator[Block]:
    names = gaussian.variables
    if gaussian.covariance is None:
        entries = gaussian.precision or ()
        yield Text("The nonzero entries of the inverse of the covariance matrix, up to symmetry:")
        yield Grid(["row", "column", "entry"], [[a, b, exactly(v)] for a, b, v in entries])
    else:
        rows = zip(names, gaussian.covariance, strict=True)
        yield Text("The whole covariance matrix:")
        yield Grid(["", *names], [[named(name), *map(exactly, row)] for name, row in rows])
