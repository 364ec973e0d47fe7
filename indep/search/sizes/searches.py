"""The two searches that see a question about every size. Each asks finite ones of the others."""

from collections.abc import Iterator

from indep.kernel.sizes.written_out import sizes_of
from indep.search.core.scheduler import PROVES, REFUTES, Cost, Finding, Job, Quota, Search, proved
from indep.search.sizes.prover import Prover
from indep.search.sizes.small_sizes import SmallSizes

_TURNS = (Quota(Cost.QUICK), Quota(Cost.MODERATE), Quota(Cost.LONG))


def _has_sizes(job: Job) -> bool:
    return job.question.setting.sizes is not None


def _by_blocks(job: Job) -> Iterator[Finding]:
    """Little is spent on a claim that plainly fails at a small size. A DAG has many blocks."""
    is_costly = job.quota.cost > Cost.QUICK or sizes_of(job.question).dag is not None
    quickly = SmallSizes(job).search(Cost.QUICK) if is_costly else ()
    if any(finding.status == "refuted" for finding in quickly):
        return
    proof = Prover(job, job.quota.cost).prove(job.question)
    if proof is not None:
        yield proved(proof)


def _at_small_sizes(job: Job) -> Iterator[Finding]:
    return SmallSizes(job).search(job.quota.cost)


BLOCKS = Search(
    "induction, and grouping the variables", _has_sizes, _TURNS, _by_blocks, PROVES, sizes=True
)
SMALL_SIZES = Search(
    "writing out small sizes", _has_sizes, _TURNS, _at_small_sizes, REFUTES, sizes=True
)
