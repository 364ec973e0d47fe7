"""A Bayesian network's own factorization, as a derived rule."""

from dataclasses import dataclass

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Equation, Probability, Product, events_in
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import DISCRETE, DerivedRule, Rule, expect_type, model_of
from indep.kernel.sums.tables import Tables


@dataclass(frozen=True)
class Definition(DerivedRule):
    """P(S) is the product of P(v | parents) over a set S that holds its own parents.

    The kernel checks the equation by `tables`, in which each conditional is a table's entry. Its
    form is tested here because the explanation says that this is the network's factorization.
    """

    name, needs, allows = "definition", Trait.MODEL, DISCRETE
    flipped: bool  # the product is on the left

    def expand(self, goal: Question, budget: Budget) -> Rule:
        claim, model = expect_type(goal.claim, Equation, "the claim is no equation"), model_of(goal)
        require(model.directed, "the definition gives an equation in a Bayesian network")
        left, right = (claim.right, claim.left) if self.flipped else (claim.left, claim.right)
        joint = expect_type(left, Probability, "the equation is not a factorization")
        tables = expect_type(right, Product, "the equation is not a factorization")
        plain = all(state is None for _, state in events_in(claim))
        require(plain and not joint.given and not tables.divisors, "the factorization is not plain")
        names = {name for name, _ in joint.events}
        remaining = set(names)
        for factor in tables.factors:
            table = expect_type(factor, Probability, "a factor is not the table of one variable")
            require(len(table.events) == 1, "a factor is not the table of one variable")
            child, given = table.events[0][0], {name for name, _ in table.given}
            is_table = child in remaining and given == set(model.parents[child])
            require(is_table and given <= names, "a factor is not a table of the model")
            remaining.remove(child)
        require(not remaining, "a table is left out")
        return Tables()
