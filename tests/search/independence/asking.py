"""Questions put straight to the scheduler."""

from indep.kernel.core.budget import Budget
from indep.kernel.core.question import Question, Setting
from indep.search.core.scheduler import PROVES, Cost, Job, Plan
from indep.search.registry import SEARCHES
from indep.text.reading import parse_claim


def question(premises, claim, positive=False):
    setting = Setting("positive" if positive else "any")
    return Question(parse_claim(claim), tuple(map(parse_claim, premises)), setting)


def prove(asked, most=Cost.MODERATE):
    """A certificate that the kernel has accepted, or None."""
    return Job(asked, Budget(), Plan(SEARCHES, PROVES, most)).solve().judgement.certificate
