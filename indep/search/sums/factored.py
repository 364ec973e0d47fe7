"""Equations as identities in the tables of some factorization."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from indep.kernel.core.language import Equation, Independence, Proportional, events_in
from indep.kernel.core.schema import write
from indep.kernel.core.wellformed import has_information
from indep.kernel.sums.rewriting import Blocks, ordered_statements
from indep.search.calculus.candidates import Prover
from indep.search.calculus.deduction import Deduction, is_factorization
from indep.search.core.connectives import GIVEN
from indep.search.core.scheduler import PROVES, Cost, Finding, Job, Proof, Search, proved

_MOST_TO_PERMUTE = 5
_MOST_VARIABLES = 40
_MOST_ORDERS = 24


def factorizations(job: Job) -> Iterator[Proof]:
    """Blocks that the premises allow, each with its proof: one table, then sparse networks."""
    question, lemma = job.question, job.shared(Deduction).lemma
    stated = [p for p in job.shared(Deduction).question.premises if isinstance(p, Independence)]
    names = list(dict(events_in(question.claim)))
    if question.model is None:
        yield {"blocks": [[names, []]], "proofs": [GIVEN]}
    near = (
        name for p in stated if not set(names).isdisjoint(p.x + p.y) for name in p.x + p.y + p.z
    )
    wider = list(dict.fromkeys([*names, *near]))
    seen = set()
    for pool in [names, wider][: 1 + (wider != names)] if stated else ():
        given = Counter(name for p in stated for name in p.z)
        start = sorted(pool, key=lambda name: -given[name])
        few = len(pool) <= _MOST_TO_PERMUTE
        orders = permutations(start) if few else [start, pool, pool[::-1], sorted(pool)]
        found = [sparse_network(order, lemma) for order in orders if len(pool) <= _MOST_VARIABLES]
        for blocks in sorted(found, key=lambda own: sum(len(above) for _, above in own))[
            :_MOST_ORDERS
        ]:
            key = frozenset((name, frozenset(above)) for name, above in blocks)
            proofs = [lemma(s) if s.y else GIVEN for s in ordered_statements(blocks)]
            if key not in seen and all(proofs):
                seen.add(key)
                yield {"blocks": write(blocks), "proofs": proofs}


def sparse_network(order: Sequence[str], lemma: Prover) -> Blocks:
    """By contraction, dropping one parent at a time keeps a name independent of those dropped."""
    blocks = []
    for place, name in enumerate(order):
        parents = tuple(order[:place])
        for candidate in order[:place]:
            fewer = tuple(parent for parent in parents if parent != candidate)
            parents = fewer if lemma(Independence((name,), (candidate,), fewer)) else parents
        blocks.append(((name,), parents))
    return tuple(blocks)


def _premises(job: Job) -> list[Proof]:
    numbers = (n for n, premise in enumerate(job.question.premises) if is_factorization(premise))
    return [{"kind": "tables", "premise": number} for number in numbers]


def _by_tables(job: Job) -> Iterator[Finding]:
    for proof in _premises(job) + [{"kind": "tables"}] * bool(job.question.model):
        yield proved(proof, guess=True)
    for source in factorizations(job):
        yield proved(job.shared(Deduction).wrap({"kind": "tables", **source}), guess=True)


def _is_equation(job: Job) -> bool:
    claim = job.question.claim
    return isinstance(claim, Equation | Proportional) and not has_information(claim)


_NAME = "the algebra of tables"
TABLES = Search(_NAME, _is_equation, Cost.QUICK, _by_tables, PROVES, "tables")
INDEPENDENCE = Search(
    _NAME,
    lambda job: isinstance(job.question.claim, Independence) and _premises(job),
    Cost.QUICK,
    lambda job: (proved({"kind": "unfolding", "proof": p}, guess=True) for p in _premises(job)),
    PROVES,
    "tables",
)
