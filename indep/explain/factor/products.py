"""An independence proved by splitting the product of a model's whole tables in two."""

from collections.abc import Iterable, Sequence
from graphlib import TopologicalSorter
from itertools import accumulate, takewhile
from typing import cast

from indep.explain.core.outline import Writer, saying
from indep.explain.densities.integrals import continuous_in
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Independence
from indep.kernel.core.model import Factor, Model, ancestors
from indep.kernel.core.rule import model_of
from indep.render.blocks import Block, Formulas, Row, Text, formulas
from indep.text.printing.notation import Math, applied, joined, listed, math, named, summed, words
from indep.text.printing.printer import events_of

_MOST_FACTORS = 9
_WIDTH_OF_NAMES, _WIDTH_OF_TABLES = 18, 64
_OF_A_DENSITY = "factor", "integrate"
_WITH_TABLES = "Proof, for any numbers in the tables and any number of states:"
_WITH_DENSITIES = "Proof, for any densities:"


def in_reading_order(model: Model) -> list[Factor]:
    """The factors, parents before children."""
    if not model.directed:
        return list(model.factors)
    return [model.tables[name] for name in TopologicalSorter(model.parents).static_order()]


def table_name(model: Model, factor: Factor) -> Math:
    if not model.directed:
        return applied("phi", listed(factor.scope, 8))
    return applied("P", named(factor.scope[-1]), listed(factor.scope[:-1], 8))


def _fitting(pieces: Iterable[Math], width: int) -> int:
    """How many of the first pieces fit in a width; at least one."""
    ends = accumulate(len(str(piece)) + 2 for piece in pieces)
    return max(1, sum(1 for _ in takewhile(lambda end: end <= width, ends)))


def _sum(model: Model, names: Sequence[str], factors: Sequence[Factor]) -> Math:
    bound = listed(names, _fitting(map(named, names), _WIDTH_OF_NAMES) + 1)
    tables = [table_name(model, factor) for factor in factors[: 2 * _MOST_FACTORS]]
    count = _fitting(tables, _WIDTH_OF_TABLES)
    if count + 1 < len(factors):
        tables[count:] = [math("... ", words(f"({len(factors) - count:,} more tables)"))]
    return summed(bound, joined(" ", tables) or math("1"))


def factor(step: Derivation) -> list[Block]:
    claim, model = cast(Independence, step.goal.claim), model_of(step.goal)
    if not (claim.x and claim.y):
        return [Text("One side is empty, so it always holds.")]
    asked, left = {*claim.x, *claim.y, *claim.given}, set(step.rule.left)
    kept = set(step.rule.kept or model.states)
    if step.rule.around:
        kept = set(ancestors(model.parents, asked)) if model.directed else kept
        left = kept - left - set(claim.given) if step.rule.around == "y" else left & kept
    continuous = continuous_in(step)
    all_factors = in_reading_order(model)
    factors = [factor for factor in all_factors if factor.scope[-1] in kept]
    others = [name for name in model.states if name not in asked]
    normaliser = "" if model.directed else "(1/Z) "
    whole = applied("P", listed(claim.x + claim.y + claim.given, 8))
    rows = [
        Row(math("= ", normaliser, _sum(model, others, all_factors)), ("the factorization",), whole)
    ]
    others = [name for name in others if name in kept]
    if summed_out := [name for name in model.states if name not in kept]:
        several = len(summed_out) > 1
        noun, verb = ("table", "sum") if continuous.isdisjoint(summed_out) else _OF_A_DENSITY
        start, end = (f"{noun}s", f"{verb} to 1, children first")
        if not several:
            start, end = noun, f"{verb}s to 1"
        reason = f"the {start} of ", listed(summed_out, 4), f" {end}"
        rows.append(Row(math("= ", _sum(model, others, factors)), reason))
    f, g = (
        applied("f", listed(claim.x + claim.given, 8)),
        applied("g", listed(claim.y + claim.given, 8)),
    )
    shared = ("only ", listed(claim.given, 6)) if claim.given else ("no variable",)
    rows.append(Row(math("= ", f, " ", g), ("two groups that share ", *shared)))
    first, second = (
        _sum(
            model,
            [name for name in others if (name in left) == side],
            [factor for factor in factors if left.isdisjoint(factor.scope) != side],
        )
        for side in (True, False)
    )
    given = events_of([*((name, None) for name in claim.z), *claim.context], 6)
    x, y = listed(claim.x, 6), listed(claim.y, 6)
    both, one, other = (applied("P", side, given) for side in (math(x, ", ", y), x, y))
    verb = "Summing" if continuous.isdisjoint(claim.x + claim.y) else "Integrating"
    return [
        Text(_WITH_DENSITIES if continuous else _WITH_TABLES),
        Formulas(rows),
        Text("where"),
        Formulas([Row(math("= ", first), (), f), Row(math("= ", normaliser, second), (), g)]),
        Text(f"A product of that form is the independence. {verb} it over each set in turn gives"),
        formulas([math(both, " = ", one, " ", other)]),
    ]


WRITERS: dict[str, Writer] = {
    "factor": factor,
    "definition": saying(
        "This is the network's own factorization: each factor is one of its tables."
    ),
}
