"""A sum of logarithms over an index."""

from dataclasses import dataclass, replace

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Expression,
    Indexed,
    Logarithm,
    Product,
    is_constant,
    nodes_in,
    rebuilt,
)
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import Outcome, Rule
from indep.kernel.logarithms.rules import comparison_of
from indep.kernel.sizes.order import Order, order_of
from indep.kernel.sizes.positions import AT_EACH_SIZE
from indep.kernel.sizes.rewriting import plus
from indep.kernel.sizes.telescoping import terms_of
from indep.kernel.sizes.written_out import sizes_of


def with_products(goal: Question, budget: Budget) -> Question:
    claim, sizes = comparison_of(goal), sizes_of(goal)
    counters = {node.span.counter for node in nodes_in(claim) if isinstance(node, Indexed)}
    # In a lemma a counter may be spelled like a letter, and what is known of that is not of it.
    order = order_of(sizes) if counters.isdisjoint(sizes.free) else Order()

    def change(node: Expression, may_mask: bool = False) -> Expression:
        budget.spend(20)
        is_product = isinstance(node, Indexed) and node.operator == "product"
        if isinstance(node, Product):
            is_product = sum(not is_constant(factor) for factor in node.factors) > 1
        node = rebuilt(node, lambda operand: change(operand, may_mask or is_product))
        if not (isinstance(node, Indexed) and node.operator == "sum"):
            return node
        if may_mask and not order.shows(node.span.first, node.span.last):
            return node
        terms = terms_of(node.body)
        logarithms = [
            (sign, Logarithm(Indexed("product", node.span, term.argument), term.natural))
            for sign, term in terms
            if isinstance(term, Logarithm)
        ]
        return plus(logarithms) if len(logarithms) == len(terms) else node

    return goal.about(replace(claim, left=change(claim.left), right=change(claim.right)))


@dataclass(frozen=True)
class LogProducts(Rule):
    """A comparison holds if it does with each sum of log a(i) written as the log of a product.

    Where the sum has a value each a(i) is positive, so their product is, and the two are equal. An
    empty sum is log 1; but it is a zero that masks other factors, and log 1 is not, so beside those
    a sum that may be empty stays. The logarithm is no larger in size than the terms together, so an
    integral round it still converges. No rule for one size can do this, as the number of terms is
    not fixed.
    """

    name, needs, allows = "log_products", Trait.SIZES, AT_EACH_SIZE
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        return Outcome([(with_products(goal, budget), self.proof)])
