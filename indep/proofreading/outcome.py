"""What is decided of one formula, and what it leaves for later lines."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from indep.kernel.judgement import Judgement
from indep.proofreading.facts import Fact
from indep.proofreading.formula import Remark, Status


class Outcome(NamedTuple):
    status: Status
    remark: str | Callable[[], Remark]
    judgement: Judgement | None = None
    fact: Fact | None = None  # for later lines
    is_about_events: bool = False  # it assumes that they are disjoint
    cited: Sequence[Fact] = ()


UNDECIDED = Outcome("unknown", "No proof and no counterexample was found in a short search.")
