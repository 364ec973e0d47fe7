"""The lecture-hall proof: sum out what can be summed, then split the tables into two groups."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from indep.derived.definition import Definition
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Equation, Independence, Names
from indep.kernel.core.model import Factor, Model, ancestors
from indep.kernel.factor.factor import Factorization, kept_by_depth
from indep.search.core.scheduler import (
    EVERY_FAMILY,
    PROVES,
    Cost,
    Finding,
    Job,
    Search,
    proved,
)
from indep.search.core.walk import walk

_FEW_TABLES = 100  # a proof that would list more is first sought around one side of the claim
_MOST_TABLES_AROUND = 40


def factor_proof(model: Model, claim: Independence) -> Factorization | None:
    """A split P(x,y,z) = f(x,z) g(y,z) of the model's tables, if they have one."""
    kept, unplaced = None, set[Factor]()
    if model.directed:
        # A variable outside the claim that stands only in its own table sums to 1. Taking away such
        # tables until none is left keeps just those that the claim's tables mention, and so on up.
        kept = tuple(ancestors(model.parents, claim.x + claim.y + claim.given))
        unplaced.update(map(model.tables.__getitem__, kept))
    else:
        unplaced.update(model.factors)
    factors_of = model.factors_of

    def tied_to(name: str) -> list[str]:
        tied: list[str] = []
        for table in factors_of[name]:
            if table in unplaced:
                unplaced.remove(table)
                tied += table.scope
        return tied

    left = walk(claim.x, tied_to, avoiding=claim.given, goals=set(claim.y))
    return Factorization(tuple(left.nodes), kept) if left.goal is None else None


def _group_around(model: Model, claim: Independence, side: Names) -> Names | None:
    """The group of one side, or more, if it has few tables."""
    is_kept, room = kept_by_depth(model, claim), _MOST_TABLES_AROUND

    def tied_to(name: str) -> list[str]:
        nonlocal room
        room -= len(model.factors_of[name])
        if room < 0:
            return []
        return [other for table in filter(is_kept, model.factors_of[name]) for other in table.scope]

    group = walk(side, tied_to, avoiding=claim.given)
    return tuple(group.nodes) if room >= 0 else None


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
    fewest_tables = len(model.factors)
    if model.directed:
        asked = claim.x + claim.y + claim.given
        fewest_tables = max(map(model.depths.__getitem__, asked), default=0)
    if fewest_tables > _FEW_TABLES:
        group = _group_around(model, claim, claim.x)
        if group and set(claim.y).isdisjoint(group):
            yield proved(Factorization(group, around="x"))
        group = _group_around(model, claim, claim.y)
        if group and set(claim.x).isdisjoint(group):
            yield proved(Factorization(group, around="y"))
    if proof := factor_proof(model, claim):
        yield proved(proof)


def _definition(job: Job) -> Iterator[Finding]:
    for rule in (Definition(flipped=False), Definition(flipped=True)):
        with suppress(CertificateError):
            rule.expand(job.question, job.budget)
            yield proved(rule)


def on_a_model(*kinds: type) -> Callable[[Job], bool]:
    """The test that a job has a model, and a claim of one of these kinds."""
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
