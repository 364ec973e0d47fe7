"""Rules that need no trust, and the way from a certificate as plain data to a judgement.

A derived rule only proposes a proof of its own goal, which the kernel then checks. A fault here can
reject a good certificate, or explain one badly, but cannot make a false claim pass.
"""

from indep.derived.back_door import BackDoor
from indep.derived.definition import Definition
from indep.derived.hedge import Hedge
from indep.kernel.causal.parities import Circuits
from indep.kernel.causal.truncation import Formula
from indep.kernel.core import schema
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.question import Question, Witness
from indep.kernel.core.rule import DerivedRule, Rule
from indep.kernel.judgement import Judgement, Status
from indep.kernel.rules import RULES

DERIVED_RULES: tuple[type[DerivedRule], ...] = (Definition, BackDoor, Hedge)
# The kinds that a certificate may have. Two primitives stand only in expansions.
SAVED_RULES: tuple[type[Rule], ...] = (
    *(rule for rule in RULES if rule not in (Formula, Circuits)),
    *DERIVED_RULES,
)
_READABLE = frozenset(SAVED_RULES)


def read_rule(certificate: object) -> Rule:
    """The proof that this plain data spells. It is not checked yet."""
    rule: Rule = schema.read(Rule, certificate, _READABLE)
    return rule


def judge(
    question: Question,
    status: Status,
    certificate: object = None,
    instance: Witness | None = None,
    budget: Budget | None = None,
) -> Judgement:
    """Read a certificate, and have the kernel check that it gives the question this status."""
    if status in ("proved", "refuted"):
        return Judgement(question, status, read_rule(certificate), instance, budget)
    require(certificate is None, "the status has no certificate")
    return Judgement(question, status, None, instance, budget)
