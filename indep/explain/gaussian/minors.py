"""A covariance matrix, and the conditional covariances that decide statements in it."""

from collections.abc import Sequence
from fractions import Fraction

from indep.explain.core.outline import Writer
from indep.kernel.core.budget import Budget
from indep.kernel.core.check import Derivation
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.language import Claim, Independence, nodes_in
from indep.kernel.core.rule import expect_type
from indep.kernel.gaussian.matrices import dependent_pair, eliminate
from indep.render.blocks import Block, Grid, Row, Text, formulas, some
from indep.render.figures import counted
from indep.text.printing.notation import Math, abridged, exactly, listed, math, named, words
from indep.text.printing.printer import printed

_MOST_COLUMNS = 12
_MOST_ROWS = 12


def matrix(gaussian: Gaussian, lead: str) -> list[Block]:
    names = gaussian.variables
    if gaussian.covariance is None:
        entries = gaussian.precision or ()
        rows = [[named(a), named(b), exactly(value)] for a, b, value in entries[:_MOST_ROWS]]
        inverse = f"{lead}, whose inverse has {len(entries):,} nonzero entries up to symmetry"
        cut = f" (the first {_MOST_ROWS})" if len(entries) > _MOST_ROWS else ""
        return [Text(f"{inverse}{cut}:"), Grid(["row", "column", "entry"], rows)]
    kept = list(range(len(names)))
    if len(kept) > _MOST_COLUMNS:
        kept = [n for n in kept if sum(map(bool, gaussian.covariance[n])) > 1][:_MOST_COLUMNS]
        lead += f" (on {len(kept)} of its {len(names):,} variables)"
    rows = [[named(names[i]), *(exactly(gaussian.covariance[i][j]) for j in kept)] for i in kept]
    if not rows:
        return [Text(f"{lead}: all the variables are independent.")]
    return [Text(f"{lead}:"), Grid(["", *(named(names[n]) for n in kept)], rows)]


def _covariance_given(gaussian: Gaussian, a: str, b: str, given: list[str]) -> Fraction:
    budget = Budget()
    rows, kept = gaussian.rows(budget), {a, b, *given}
    rows = {n: {m: v for m, v in rows[n].items() if m in kept} for n in kept}
    for name in given:
        eliminate(rows, name, budget)
    return rows[a][b]


def _covariance(x: Sequence[str], y: Sequence[str], given: Sequence[str]) -> Math:
    first, second = (listed(s) if len(s) == 1 else math("(", listed(s, 6), ")") for s in (x, y))
    condition = (" | ", listed(given, 8)) if given else ()
    return math(words("Cov"), "(", first, ", ", second, *condition, ")")


def _reason(gaussian: Gaussian, statement: Independence) -> Row:
    formula = abridged(printed(statement), 100)
    pair = dependent_pair(gaussian, statement, Budget())
    if pair is None:
        zero = math(_covariance(statement.x, statement.y, statement.z), " = 0")
        return Row(formula, ("holds, since ", zero))
    value = math("!= 0")
    if gaussian.covariance is not None:
        given = [name for name in statement.z if name in gaussian.variables]
        value = math("= ", exactly(_covariance_given(gaussian, *pair, given)))
    covariance = _covariance(pair[:1], pair[1:], statement.z)
    return Row(formula, ("fails, since ", math(covariance, " ", value)))


def minors(gaussian: Gaussian, claim: Claim) -> list[Block]:
    stated = (node for node in nodes_in(claim) if isinstance(node, Independence))
    statements = dict.fromkeys(node for node in stated if node.x and node.y)
    if not statements:
        return []
    rows = [_reason(gaussian, statement) for statement in list(statements)[:_MOST_ROWS]]
    lead = Text("For Gaussians, an independence means that the conditional covariance is 0:")
    return [lead, some(rows, _MOST_ROWS, total=len(statements))]


def computed(step: Derivation) -> list[Block]:
    gaussian = step.goal.setting.matrix
    return (
        []
        if gaussian is None
        else [*matrix(gaussian, "The covariance matrix"), *minors(gaussian, step.goal.claim)]
    )


def weak_transitivity(step: Derivation) -> list[Block]:
    first, second = (printed(step.goal.premises[number]) for number in step.rule.from_)
    return [Text("It follows by weak transitivity from ", first, " and ", second, ".")]


def orientation(step: Derivation) -> list[Block]:
    claim = expect_type(step.goal.claim, Independence, "the claim is not an independence")
    supposed = math(_covariance(claim.x, claim.y, claim.z), " != 0")
    whole, rest, first, second = (
        _covariance(a, b, given)
        for a, b, given in (("a", "b", "K"), ("a", "b", "Kc"), ("a", "c", "K"), ("b", "c", "K"))
    )
    ends = counted(sum(case.third is not None for case in step.rule.steps), "case")
    return [
        Text(
            "Suppose ", supposed, ". Up to a positive factor in each term, any Gaussian satisfies"
        ),
        formulas([math(whole, " = ", rest, " + ", first, " ", second)]),
        Text(
            *("and so it does with ", named("b"), " also given in ", first, ", or ", named("a")),
            *(" in ", second, f". The signs of the conditional covariances allow {ends}, which "),
            "the certificate lists. Each contradicts one of these relations.",
        ),
    ]


WRITERS: dict[str, Writer] = {
    "weak_transitivity": weak_transitivity,
    "orientation": orientation,
    "minors": computed,
}
