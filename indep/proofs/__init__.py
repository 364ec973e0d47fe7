"""Written proofs: checking them line by line, and writing them from verdicts."""

from typing import TYPE_CHECKING

from indep.lazy import lazy_names

if TYPE_CHECKING:
    from indep.proofs.checking import check_proof
    from indep.proofs.export import write_proof
    from indep.proofs.grading import grade
    from indep.proofs.report import ProofReport

__all__ = ["ProofReport", "check_proof", "grade", "write_proof"]

__getattr__ = lazy_names(
    __name__,
    {
        "checking": ["check_proof"],
        "export": ["write_proof"],
        "grading": ["grade"],
        "report": ["ProofReport"],
    },
)
