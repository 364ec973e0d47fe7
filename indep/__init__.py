"""Exact proofs and counterexamples for independence in graphical models."""

from typing import TYPE_CHECKING

from indep.inference import order as _order
from indep.kernel.tables import elimination as _elimination
from indep.lazy import lazy_names as _lazy_names

if TYPE_CHECKING:
    from indep.api import BayesNet, Distribution, GraphClass, MarkovNet
    from indep.api.closure import closure
    from indep.api.construct import construct
    from indep.api.implies import implies
    from indep.api.statement import Statement
    from indep.api.verdict import Verdict
    from indep.formats import convert, export, load, save
    from indep.kernel.core.errors import CertificateError, InputError, LimitError
    from indep.proofreading.running import proofread
    from indep.proofs import check_proof, grade, write_proof
    from indep.verification import verify

# The kernel does not search for an order of elimination, but checks the one that it is given. This
# runs before any other part of the package, so a certificate costs the same however it is checked.
_elimination.take_orders_from(_order.good_order)

__version__ = "0.2.0"

__all__ = [
    "BayesNet",
    "CertificateError",
    "Distribution",
    "GraphClass",
    "InputError",
    "LimitError",
    "MarkovNet",
    "Statement",
    "Verdict",
    "check_proof",
    "closure",
    "construct",
    "convert",
    "export",
    "grade",
    "implies",
    "load",
    "proofread",
    "save",
    "verify",
    "write_proof",
]

__getattr__ = _lazy_names(
    __name__,
    {
        "api": ["BayesNet", "Distribution", "GraphClass", "MarkovNet"],
        "api.closure": ["closure"],
        "api.construct": ["construct"],
        "api.implies": ["implies"],
        "api.statement": ["Statement"],
        "api.verdict": ["Verdict"],
        "formats": ["convert", "export", "load", "save"],
        "kernel.core.errors": ["CertificateError", "InputError", "LimitError"],
        "proofreading.running": ["proofread"],
        "proofs": ["check_proof", "grade", "write_proof"],
        "verification": ["verify"],
    },
)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
