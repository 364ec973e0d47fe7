"""A covariance matrix, and the minors that decide statements in it."""

from fractions import Fraction

from indep.explain.core.outline import Writer
from indep.kernel.core.budget import Budget
from indep.kernel.core.check import Derivation
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.language import Claim, Independence, nodes_in
from indep.kernel.gaussian.matrices import dependent_pair, eliminate
from indep.render.blocks import Block, Grid, Row, Text, some
from indep.text.printing.notation import abridged, exactly, joined, math, named
from indep.text.printing.printer import printed

_MOST_COLUMNS = 12
_MOST_ROWS = 12


def matrix(gaussian: Gaussian, lead: str) -> list[Block]:
    names = gaussian.variables
    if gaussian.covariance is None:
        entries = gaussian.precision or ()
        rows = [[named(a), named(b), exactly(value)] for a, b, value in entries[:_MOST_ROWS]]
        words = f"{lead}, whose inverse has {len(entries):,} nonzero entries up to symmetry"
        cut = f" (the first {_MOST_ROWS})" if len(entries) > _MOST_ROWS else ""
        return [Text(f"{words}{cut}:"), Grid(["row", "column", "entry"], rows)]
    kept = list(range(len(names)))
    if len(kept) > _MOST_COLUMNS:
        kept = [n for n in kept if sum(map(bool, gaussian.covariance[n])) > 1][:_MOST_COLUMNS]
        lead += f" (on {len(kept)} of its {len(names):,} variables)"
    rows = [[named(names[i]), *(exactly(gaussian.covariance[i][j]) for j in kept)] for i in kept]
    if not rows:
        return [Text(f"{lead}: all the variables are independent.")]
    return [Text(f"{lead}:"), Grid(["", *(named(names[n]) for n in kept)], rows)]


def _minor(gaussian: Gaussian, a: str, b: str, given: list[str]) -> Fraction:
    """The product of the pivots of the given variables, and the covariance that they leave."""
    budget, product = Budget(), Fraction(1)
    rows, kept = gaussian.rows(budget), {a, b, *given}
    rows = {n: {m: v for m, v in rows[n].items() if m in kept} for n in kept}
    for name in given:
        product *= eliminate(rows, name, budget)[0]
    return product * rows[a][b]


def _reason(gaussian: Gaussian, statement: Independence) -> Row:
    formula = abridged(printed(statement), 100)
    pair = dependent_pair(gaussian, statement, Budget())
    if pair is None:
        return Row(formula, ("holds: each of its minors is 0",))
    given = [name for name in statement.z if name in gaussian.variables]
    rows, columns = (joined(", ", map(named, (name, *given)), 8) for name in pair)
    value = "not 0" if gaussian.covariance is None else exactly(_minor(gaussian, *pair, given))
    return Row(
        formula, ("fails: the minor with rows ", rows, " and columns ", columns, " is ", value)
    )


def minors(gaussian: Gaussian, claim: Claim) -> Block:
    statements = dict.fromkeys(node for node in nodes_in(claim) if isinstance(node, Independence))
    rows = [_reason(gaussian, statement) for statement in list(statements)[:_MOST_ROWS]]
    return some(rows, _MOST_ROWS, total=len(statements))


def computed(step: Derivation) -> list[Block]:
    gaussian = step.goal.setting.matrix
    return (
        []
        if gaussian is None
        else [*matrix(gaussian, "The covariance matrix"), minors(gaussian, step.goal.claim)]
    )


def weak_transitivity(step: Derivation) -> list[Block]:
    first, second = (printed(step.goal.premises[number]) for number in step.rule.from_)
    return [Text("This is weak transitivity, from ", first, " and ", second, ".")]


def orientation(step: Derivation) -> list[Block]:
    ends = sum(case.third is not None for case in step.rule.steps)
    return [
        Text(
            "Suppose not, and split on the signs of partial covariances. Up to positive factors, ",
            math("Cov(a,b | K) = Cov(a,b | K,c) + Cov(a,c | K) Cov(b,c | K)"),
            ", also with b given in the first factor or a in the second. ",
            f"In each of {ends:,} cases the signs break one such relation.",
        )
    ]


WRITERS: dict[str, Writer] = {
    "weak_transitivity": weak_transitivity,
    "orientation": orientation,
    "minors": computed,
}
