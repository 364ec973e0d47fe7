"""Equations as identities in the tables of some factorization."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from indep.kernel.core.language import (
    Equation,
    Independence,
    Proportional,
    events_in,
    has_logarithm,
)
from indep.kernel.core.logic import Premise
from indep.kernel.core.rule import Rule
from indep.kernel.sums.rewriting import Blocks, Unfolding, ordered_statements
from indep.kernel.sums.tables import Tables
from indep.search.calculus.candidates import Prover
from indep.search.calculus.deduction import Deduction, is_factorization
from indep.search.core.scheduler import PROVES, Cost, Finding, Job, Search, proved

_MOST_TO_PERMUTE = 5
_MOST_VARIABLES = 40
_MOST_ORDERS = 24


def _factorizations(job: Job) -> Iterator[Tables]:
    """Blocks that the premises allow, each with its proof: one table, then sparse networks."""
    question, deduction = job.question, job.shared(Deduction)
    stated = [p for p in deduction.question.premises if isinstance(p, Independence)]
    names = tuple(dict(events_in(question.claim)))
    if question.model is None:
        yield Tables(blocks=((names, ()),), proofs=(Premise(),))
    if question.model is None and question.setting.continuous and len(names) < _MOST_TO_PERMUTE:
        # Densities may need an order in which their conditionals are the tables themselves.
        for order in permutations(names):
            chain = tuple(((name,), order[:place]) for place, name in enumerate(order))
            yield Tables(blocks=chain, proofs=(Premise(),) * len(chain))
    if not stated:
        return
    near = (
        name for p in stated if not set(names).isdisjoint(p.x + p.y) for name in p.x + p.y + p.z
    )
    wider = tuple(dict.fromkeys([*names, *near]))
    seen = set()
    for pool in dict.fromkeys([names, wider]):
        for blocks in _sparsest_networks(pool, stated, deduction.lemma):
            key = frozenset((name, frozenset(above)) for name, above in blocks)
            proofs = proofs_of_blocks(blocks, deduction.lemma)
            if key not in seen and proofs is not None:
                seen.add(key)
                yield Tables(blocks=blocks, proofs=proofs)


def _sparsest_networks(
    names: Sequence[str], stated: list[Independence], lemma: Prover
) -> list[Blocks]:
    if len(names) > _MOST_VARIABLES:
        return []
    times_given = Counter(name for premise in stated for name in premise.z)
    start = sorted(names, key=lambda name: -times_given[name])
    orders: Iterable[Sequence[str]] = [start, names, names[::-1], sorted(names)]
    if len(names) <= _MOST_TO_PERMUTE:
        orders = permutations(start)
    networks = [sparse_network(order, lemma) for order in orders]
    networks.sort(key=lambda blocks: sum(len(parents) for _, parents in blocks))
    return networks[:_MOST_ORDERS]


def proofs_of_blocks(blocks: Blocks, lemma: Prover) -> tuple[Rule, ...] | None:
    """That each block is independent of the earlier ones given its parents, if all are proved."""
    proofs = [lemma(s) if s.y else Premise() for s in ordered_statements(blocks)]
    return tuple(filter(None, proofs)) if all(proofs) else None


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


def _in_premises(job: Job) -> list[Tables]:
    """A proof in the functions of each premise that is a factorization."""
    premises = enumerate(job.question.premises)
    return [Tables(premise=number) for number, premise in premises if is_factorization(premise)]


def by_tables(job: Job) -> Iterator[Finding]:
    for proof in _in_premises(job):
        yield proved(proof, guess=True)
    if job.question.model:
        yield proved(Tables(), guess=True)
    for proof in _factorizations(job):
        yield proved(job.shared(Deduction).wrap(proof), guess=True)


def _by_unfolding(job: Job) -> Iterator[Finding]:
    for proof in _in_premises(job):
        yield proved(Unfolding(proof), guess=True)


def _is_equation(job: Job) -> bool:
    claim = job.question.claim
    return isinstance(claim, Equation | Proportional) and not has_logarithm(claim)


_NAME = "the algebra of tables"
TABLES = Search(_NAME, _is_equation, Cost.QUICK, by_tables, PROVES, "tables")
INDEPENDENCE = Search(
    _NAME,
    lambda job: isinstance(job.question.claim, Independence) and _in_premises(job),
    Cost.QUICK,
    _by_unfolding,
    PROVES,
    "tables",
)
