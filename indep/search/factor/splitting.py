"""The lecture-hall proof: sum out what can be summed, then split the tables into two groups."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from indep.derived.definition import Definition
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Equation, Independence, Names
from indep.kernel.core.model import Factor, Model, ancestors
from indep.kernel.factor.factor import kept_by_depth
from indep.search.core.scheduler import (
    EVERY_FAMILY,
    PROVES,
    Cost,
    Finding,
    Job,
    Proof,
    Search,
    proved,
)

_FEW_TABLES = 100  # a proof that would list more is first sought around one side of the claim
_MOST_TABLES_AROUND = 40


def factor_proof(model: Model, claim: Independence) -> Proof | None:
    """A split P(x,y,z) = f(x,z) g(y,z) of the model's tables, if they have one."""
    # A variable outside the claim that stands only in its own table sums to 1. Taking away such
    # tables until none is left keeps just those that the claim's tables mention, and so on up.
    kept = ancestors(model.parents, claim.x + claim.y + claim.given) if model.directed else None
    unplaced = set(model.factors if kept is None else map(model.tables.__getitem__, kept))
    left, right, holding = list(claim.x), set(claim.y), model.factors_of
    met = {*claim.x, *claim.given}
    for name in left:
        for table in holding[name]:
            if table in unplaced:
                unplaced.remove(table)
                for other in table.scope:
                    if other not in met:
                        if other in right:
                            return None
                        met.add(other)
                        left.append(other)
    return {"kind": "factor", "left": left} | ({} if kept is None else {"kept": list(kept)})


def _around(model: Model, claim: Independence, side: Names) -> list[str] | None:
    """The group of one side, or more, if it has few tables."""
    kept, left, met = kept_by_depth(model, claim), list(side), {*side, *claim.given}
    room = _MOST_TABLES_AROUND
    for name in left:
        if (room := room - len(model.factors_of[name])) < 0:
            return None
        for table in filter(kept, model.factors_of[name]):
            left += [other for other in table.scope if other not in met]
            met.update(table.scope)
    return left


def _share_a_table(model: Model, claim: Independence) -> bool:
    """Whether it is plain, from a table of the first set, that there is no split."""
    if model.directed:
        tables: Iterable[Factor] = map(model.tables.__getitem__, claim.x)
    else:
        tables = (table for name in claim.x for table in model.factors_of[name])
    other = set(claim.y)
    return not all(other.isdisjoint(table.scope) for table in tables)


def _factor(job: Job) -> Iterator[Finding]:
    claim, model = job.question.claim, job.question.model
    if not (model and isinstance(claim, Independence)) or _share_a_table(model, claim):
        return
    least = len(model.factors)
    if model.directed:
        least = max(map(model.depths.__getitem__, claim.x + claim.y + claim.given), default=0)
    if least > _FEW_TABLES:
        for around, side, other in (("x", claim.x, claim.y), ("y", claim.y, claim.x)):
            if (left := _around(model, claim, side)) and set(other).isdisjoint(left):
                yield proved({"kind": "factor", "left": left, "around": around})
    if proof := factor_proof(model, claim):
        yield proved(proof)


def _definition(job: Job) -> Iterator[Finding]:
    for flipped in (False, True):
        with suppress(CertificateError):
            Definition(flipped).expand(job.question, job.budget)
            yield proved({"kind": "definition", "flipped": flipped})


def on_a_model(*kinds: type) -> Callable[[Job], bool]:
    return lambda job: job.question.model is not None and isinstance(job.question.claim, kinds)


FACTOR = Search(
    "the factor method",
    on_a_model(Independence),
    Cost.INSTANT,
    _factor,
    PROVES,
    "factor",
    families=EVERY_FAMILY,
)
DEFINITION = Search(
    "the factor method", on_a_model(Equation), Cost.INSTANT, _definition, PROVES, "factor"
)
