"""The floats that pick a small counterexample agree with the kernel's exact entropies."""

from itertools import islice

import pytest

from indep.kernel.core.budget import Budget
from indep.kernel.core.question import Question
from indep.kernel.tables.evaluate import holds
from indep.kernel.tables.instances import admit
from indep.search.core.scheduler import Job, Plan
from indep.search.tables.entropy_codes import SMALL
from indep.text.reading import parse_claim


def guesses(premises, claim):
    question = Question(parse_claim(claim), tuple(map(parse_claim, premises)))
    findings = Job(question, Budget(), Plan([SMALL])).findings()
    return question, [finding.instance for finding in islice(findings, 8)]


@pytest.mark.parametrize(
    ("premises", "claim", "outcomes"),
    [
        ([], "I(X;Y) <= I(X;Y|Z)", 2),
        ([], "I(X;Y|Z) <= I(X;Y)", 4),
        ([], "H(X) < 2", 4),
        (["I(X;Y) > 0"], "H(X|Y) = 0", 3),
        (["I(A;B) = 0", "H(C|A,B) = 0"], "H(C|A) + H(U,V) <= H(C|A,B) + H(U) + H(V)", 2),
        ([], "I(C;D|E) <= I(C;D|A,E) + I(C;D|B,E) + I(A;B|E)", 4),
    ],
)
def test_each_guess_is_a_counterexample_and_the_first_is_small(premises, claim, outcomes):
    question, instances = guesses(premises, claim)
    assert len(instances[0].factors[0].rows) == outcomes
    for instance in instances:
        assert not holds(admit(question, instance, Budget()), question.claim)


def test_rounding_makes_no_guess_against_a_bound_that_is_tight():
    assert guesses([], "H(A,B,C,D) = H(A) + H(B|A) + H(C|A,B) + H(D|A,B,C)")[1] == []
