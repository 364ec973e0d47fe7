"""A Gaussian question as independences that hold, and others of which one must follow."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from indep.kernel.core.language import Independence, alternatives, events_in, negation
from indep.kernel.core.logic import Alternative, Contradiction
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.search.core.connectives import denied_statement
from indep.search.independence.goal import number_premises
from indep.search.independence.triples import Triple, Variables, bits, ordered


class Problem:
    """A dependence in the claim is one more premise, and one among the premises one more goal.

    Unlike discrete ones, counterexamples to the goals do not combine: one must fail them all.
    """

    def __init__(self, question: Question, more: Iterable[str] = ()) -> None:
        parts = alternatives(question.claim)
        has_dependence = any(map(denied_statement, parts))
        # With a dependence in the claim, all of it is supposed to fail, and a premise contradicted.
        self.supposed = tuple(range(len(parts))) if has_dependence else ()
        self.stated = (*question.premises, *(negation(parts[n]) for n in self.supposed))
        claims = (*question.premises, question.claim)
        names = (name for claim in claims for name, _ in events_in(claim))
        self.variables = Variables([], [*names, *more])
        self.everything = (1 << len(self.variables.names)) - 1
        self.numbers = number_premises(self.stated, self.variables)
        self.premises = list(self.numbers)
        # Each with the step from it to the claim, unless it is the claim.
        self.goals: dict[Triple, Callable[[Rule], Rule] | None] = {}
        encode = self.variables.encode
        for number, denied in enumerate(map(denied_statement, self.stated)):
            if denied:
                self.goals.setdefault(encode(denied), partial(Contradiction, (), number))
        for index, part in enumerate(parts):
            if isinstance(part, Independence) and not has_dependence:
                step = partial(Alternative, (), index) if len(parts) > 1 else None
                self.goals.setdefault(encode(part), step)

    def concluding(self, goal: Triple, proof: Rule) -> Rule:
        step = self.goals[goal]
        return step(proof) if step else proof

    def supposing(self, proof: Rule) -> Rule:
        """The whole proof, from one with `stated` as premises that reaches a goal in each case."""
        if not self.supposed:
            return proof
        if isinstance(proof, Contradiction):
            return replace(proof, supposed=self.supposed)
        return Alternative(self.supposed, 0, proof)


def pairs(triple: Triple) -> Iterator[Triple]:
    """For Gaussians, a statement is those about its single variables, under one condition."""
    x, y, z = triple
    return (ordered(a, b, z) for a in bits(x) for b in bits(y))
