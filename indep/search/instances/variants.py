"""The same tables on other boxes, and with other numbers as their states."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from random import Random

from indep.kernel.core.language import Comparing, nodes_in, numeric_variables
from indep.kernel.core.model import Factor, Instance
from indep.kernel.core.question import Question

# A narrow box has a density above 1, and a wide one an entropy above that of its table.
WIDTHS = Fraction(1, 4), Fraction(4), Fraction(1, 64)
_FEW_ROWS = 2
_NUMBERS = ("-1", "1", "0"), ("2", "-3", "7")


def variants(question: Question, instance: Instance, rng: Random) -> Iterator[Instance]:
    """The instance itself comes first."""
    yield instance
    claims = question.claim, *question.premises
    if numeric := numeric_variables(*claims):
        named = {name for name, state in question.events if isinstance(state, str)}
        for numbers in _NUMBERS:
            yield _renumbered(instance, [name for name in numeric if name not in named], numbers)
    continuous = question.setting.continuous
    if continuous and any(isinstance(node, Comparing) for c in claims for node in nodes_in(c)):
        asked = [name for name in dict(question.events) if name in continuous]
        choices = [dict.fromkeys(asked, width) for width in WIDTHS if asked]
        choices += [{name: WIDTHS[2]} for name in asked[:4] if len(asked) > 1]
        # Plain tables get every choice. The many others take turns.
        size = sum(len(factor.rows or ()) for factor in instance.factors)
        if size > _FEW_ROWS and choices:
            choices = [rng.choice(choices)]
        yield from (replace(instance, widths=widths) for widths in choices)


def _renumbered(instance: Instance, names: Sequence[str], numbers: Sequence[str]) -> Instance:
    new: dict[str, Mapping[str, str]] = {}
    for name in names:
        further = map(str, count(10))
        states = instance.states.get(name, ("0", "1"))
        new[name] = dict(zip(states, [*numbers, *(next(further) for _ in states)], strict=False))

    def renamed(table: Factor) -> Factor:
        if new.keys().isdisjoint(table.scope):
            return table
        rows = {
            tuple(
                new[n][s] if n in new else s for n, s in zip(table.scope, cell, strict=True)
            ): value
            for cell, value in (table.rows or {}).items()
        }
        return Factor(table.scope, rows)

    functions = instance.functions and {
        f: renamed(table) for f, table in instance.functions.items()
    }
    return replace(
        instance,
        states={**instance.states, **{name: tuple(old.values()) for name, old in new.items()}},
        factors=tuple(map(renamed, instance.factors)),
        functions=functions,
    )
