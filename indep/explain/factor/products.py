"""Proofs on a model's tables: whole, or entry by entry."""

from collections.abc import Iterable, Sequence
from graphlib import TopologicalSorter
from itertools import accumulate, takewhile
from typing import cast

from indep.explain.tables.differences import two_numbers
from indep.explain.tables.values import computed_values
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Equation, Independence, Not, Probability, Product, negation
from indep.kernel.core.model import Factor, Model, ancestors
from indep.kernel.core.rule import model_of
from indep.kernel.core.wellformed import has_information
from indep.render.blocks import Block, Formulas, Row, Text, formulas
from indep.render.figures import counted
from indep.text.notation import Math, applied, joined, listed, math, named, summed, words
from indep.text.printer import events_of, printed

_MOST_FACTORS = 9
_WIDTH_OF_NAMES, _WIDTH_OF_TABLES = 18, 64
_WITH_TABLES = "Proof, for any numbers in the tables and any number of states:"
_WITH_DENSITIES = (
    "Proof, for any weights. Read each table as a density, and each sum as an integral:"
)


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
    shown = [table_name(model, factor) for factor in factors[: 2 * _MOST_FACTORS]]
    if (count := _fitting(shown, _WIDTH_OF_TABLES)) + 1 < len(factors):
        shown[count:] = [math("... ", words(f"({len(factors) - count:,} more tables)"))]
    return summed(bound, joined(" ", shown) or math("1"))


def factor(step: Derivation) -> list[Block]:
    claim, model = cast(Independence, step.goal.claim), model_of(step.goal)
    if not (claim.x and claim.y):
        return [Text("One side is empty, so it always holds.")]
    asked, left = {*claim.x, *claim.y, *claim.given}, set(step.rule.left)
    kept = set(step.rule.kept or model.states)
    if step.rule.around:
        kept = set(ancestors(model.parents, asked)) if model.directed else kept
        left = kept - left - set(claim.given) if step.rule.around == "y" else left & kept
    every = in_reading_order(model)
    factors = [factor for factor in every if factor.scope[-1] in kept]
    others = [name for name in model.states if name not in asked]
    over = "" if model.directed else "(1/Z) "
    whole = applied("P", listed(claim.x + claim.y + claim.given, 8))
    rows = [Row(math("= ", over, _sum(model, others, every)), ("the factorization",), whole)]
    others = [name for name in others if name in kept]
    if gone := [name for name in model.states if name not in kept]:
        start, end = ("tables", "sum to 1, children first") if gone[1:] else ("table", "sums to 1")
        reason = f"the {start} of ", listed(gone, 4), f" {end}"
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
    return [
        Text(_WITH_DENSITIES if step.goal.gaussian else _WITH_TABLES),
        Formulas(rows),
        Text("where"),
        Formulas([Row(math("= ", first), (), f), Row(math("= ", over, second), (), g)]),
        Text("A product of that form is the independence. Summing it over each set in turn gives"),
        formulas([math(both, " = ", one, " ", other)]),
    ]


def polynomial(step: Derivation) -> list[Block]:
    claim, (count, _, difference) = step.goal.claim, step.details
    if difference is not None:
        return two_numbers(step.goal, negation(claim), difference, "changes a probability:")
    if values := computed_values(step.goal):
        return values
    if step.rule.cell is None and not (
        isinstance(claim, Independence | Equation) and not has_information(claim)
    ):
        return [
            Text(
                "It is computed exactly from the model's numbers, wherever both sides are defined."
            )
        ]
    if isinstance(claim, Not):
        ending = (
            " the two sides of the independence differ by a polynomial that no admissible values"
            " can make zero."
        )
        return [Text("At ", events_of(step.rule.cell.items()), ending)]
    how = "Computed exactly from the tables, the two sides are the same number at every state"
    if count:
        symbols = counted(count, "symbol")
        how = f"Expanded in the {symbols} of the tables, the two sides are identical at every state"
    if not isinstance(claim, Independence):
        return [Text(f"{how} at which both are defined.")]
    x, y, given = (tuple((n, None) for n in part) for part in (claim.x, claim.y, claim.z))
    left, right = (
        Product(tuple(Probability(e) for own in side if (e := own + given + claim.context)))
        for side in ((x + y, ()), (x, y))
    )
    return [Text(f"{how}:"), formulas([printed(Equation(left, right))])]
