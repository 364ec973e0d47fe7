"""A Gaussian question as independences that hold, and others of which one must follow."""

from collections.abc import Iterable, Iterator

from indep.kernel.core.language import Independence, alternatives, events_in, negation
from indep.kernel.core.question import Question
from indep.search.core.connectives import denied_statement
from indep.search.core.scheduler import Proof
from indep.search.independence.goal import number_premises
from indep.search.independence.triples import Triple, Variables, bits, ordered


class Problem:
    """A dependence in the claim is one more premise, and one among the premises one more goal.

    Unlike discrete ones, counterexamples to the goals do not combine: one must fail them all.
    """

    def __init__(self, question: Question, more: Iterable[str] = ()) -> None:
        parts = alternatives(question.claim)
        dependences = {n: own for n, own in enumerate(map(denied_statement, parts)) if own}
        # With a dependence in the claim, all of it is supposed to fail, and a premise contradicted.
        self.supposed = list(range(len(parts))) if dependences else []
        self.stated = (*question.premises, *(negation(parts[n]) for n in self.supposed))
        goals: list[tuple[Independence, Proof]] = [
            (own, {"kind": "contradiction", "supposed": [], "premise": number})
            for number, own in enumerate(map(denied_statement, self.stated))
            if own
        ]
        for index, part in enumerate(parts):
            if isinstance(part, Independence) and not dependences:
                choice = {"kind": "alternative", "supposed": [], "index": index}
                goals.append((part, choice if parts[1:] else {}))
        names = (name for own in (*question.premises, question.claim) for name, _ in events_in(own))
        self.variables = Variables([], [*names, *more])
        self.everything = (1 << len(self.variables.names)) - 1
        self.numbers = number_premises(self.stated, self.variables)
        self.premises = list(self.numbers)
        self.goals: dict[Triple, Proof] = {}  # each with the step from it to the claim
        for goal, step in goals:
            self.goals.setdefault(self.variables.encode(goal), step)

    def concluding(self, goal: Triple, proof: Proof) -> Proof:
        return self.goals[goal] | {"proof": proof} if self.goals[goal] else proof

    def supposing(self, proof: Proof) -> Proof:
        """The whole proof, from one with `stated` as premises that reaches a goal in each case."""
        if not self.supposed:
            return proof
        if proof["kind"] == "contradiction":
            return proof | {"supposed": self.supposed}
        return {"kind": "alternative", "supposed": self.supposed, "index": 0, "proof": proof}


def pairs(triple: Triple) -> Iterator[Triple]:
    """For Gaussians, a statement is those about its single variables, under one condition."""
    x, y, z = triple
    return (ordered(a, b, z) for a in bits(x) for b in bits(y))
