"""Equations that are identities once each probability is written in a factorization's tables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import filterfalse
from typing import assert_never

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import (
    SURE,
    is_bounded,
    is_defined,
    masked_by_zero,
    required,
    top,
    unbound,
)
from indep.kernel.core.errors import CertificateError, require, require_of_setting
from indep.kernel.core.integrals import converges
from indep.kernel.core.language import (
    Addition,
    Applied,
    Claim,
    Equation,
    Event,
    Expression,
    Independence,
    Indexed,
    Information,
    Intervention,
    Logarithm,
    Numeric,
    Parameter,
    Probability,
    Product,
    Proportional,
    Sum,
    event_of,
    events_in,
    free_names,
    is_constant,
    nodes_in,
)
from indep.kernel.core.model import Model, ancestors
from indep.kernel.core.question import Question, pick
from indep.kernel.core.rule import WITH_DENSITIES, Outcome, Rule, expect_type, model_of
from indep.kernel.core.wellformed import check_node
from indep.kernel.sums.normal_form import (
    ONE,
    Algebra,
    Label,
    Laurent,
    Monomial,
    TableEntry,
    product_of,
    raised,
)
from indep.kernel.sums.rewriting import Blocks, ordered_statements


class Factored(Algebra):
    """A joint distribution that is proportional to a product of tables.

    If it is `causal`, the tables are a network's, and an intervention leaves some of them out.
    """

    def __init__(self, tables: Sequence[TableEntry], budget: Budget, causal: bool = False) -> None:
        super().__init__(budget)
        budget.spend(len(tables) // 4)
        self.tables, self.causal = tables, causal
        self.table_of = {
            name: table for table in tables for name in table.scope[table.first_child :]
        }
        self.scope_of = {name: table.scope for name, table in self.table_of.items()}
        self.directed = all(table.children for table in tables)
        self.variables = {name for table in tables for name in table.scope}
        self._solved: tuple[int, Laurent] | None = None  # an atom, and its value in the others

    def weight(self, at: Mapping[str, Label]) -> Monomial:
        """The sum of the product over all other variables.

        Conditional tables of variables that are no ancestors of these sum to 1, and are left out.
        """
        require(self.variables.issuperset(at), "a variable is outside the factorization")
        names: Collection[str] = self.variables
        tables: Collection[TableEntry] = self.tables
        if self.directed:
            names = ancestors(self.scope_of, at)
            tables = dict.fromkeys(self.table_of[name] for name in names)
        summed = {name: self.fresh(name) for name in names if name not in at}
        labels = {**at, **summed}
        entries = product_of((self.entry(table, labels), 1) for table in tables)
        return self.total(summed.values(), entries)

    def normalise(self, scale: Laurent) -> None:
        """The product times `scale` sums to 1, which fixes one constant or one sum."""
        ((whole, times),) = self.multiply([scale, {self.weight({}): Fraction(1)}]).items()
        # Each sum has the power 1. A constant comes before those, as its entry was made first.
        atom, power = min((atom, power) for atom, power in whole if abs(power) == 1)
        self._solved = atom, {raised(whole - {(atom, power)}, -power): times**-power}

    def _reduced(self, monomial: Monomial, times: Fraction) -> Laurent:
        """With its value in place of the atom that `normalise` fixed."""
        if self._solved is None:
            return {monomial: times}
        atom, value = self._solved
        power = dict(monomial).get(atom)
        if not power:
            return {monomial: times}
        self.budget.spend(abs(power))
        copies = [value if power > 0 else self.inverse(value)] * abs(power)
        return self.multiply([{monomial - {(atom, power)}: times}, *copies])

    def marginal(self, labels: Sequence[Label]) -> Laurent:
        """Up to a constant, which cancels since each probability is a ratio of two of these."""
        at = {label[0]: label for label in labels}
        if len(at) < len(set(labels)):
            # Two named states exclude each other. Any other two values may or may not be equal.
            named = {label for label in labels if isinstance(label[1], str)}
            require(len(dict(named)) < len(named), "a probability has two values of one variable")
            return {}
        return self._reduced(self.weight(at), Fraction(1))

    def _conditional(self, events: list[Label], given: list[Label]) -> Laurent:
        """The ratio of two marginals. Of a variable given just its parents, that is its entry,
        which spares a network's own factorization from work in the square of its size.
        """
        if self.directed and len(events) == 1 and (table := self.table_of.get(events[0][0])):
            at = {label[0]: label for label in events + given}
            distinct = len(at) == len(events + given)
            if distinct and table.children == 1 and at.keys() == set(table.scope):
                return {frozenset([(self.entry(table, at), 1)]): Fraction(1)}
        return self.multiply([self.marginal(events + given), self.inverse(self.marginal(given))])

    def _intervened(self, node: Intervention, bound: Mapping[Event, Label]) -> Laurent:
        """A variable that is set gets a table of its own, with no parent, and is then given."""
        require(self.causal, "a factorization knows no intervention")
        before = self.table_of, self.scope_of
        self.budget.spend(len(self.table_of) // 2)
        self.table_of = self.table_of | {name: TableEntry("do", (name,), 1) for name, _ in node.do}
        self.scope_of = self.scope_of | {name: (name,) for name, _ in node.do}
        try:
            return self.value(Probability(node.events, node.do + node.given), bound)
        finally:
            self.table_of, self.scope_of = before

    def value(self, node: Expression, bound: Mapping[Event, Label]) -> Laurent:
        """The normal form. `bound` has the label of each event that an outer sum ranges over."""
        match node:
            case Fraction():
                return self.add([(ONE, node)])
            case Probability(events, given):
                return self._conditional(
                    [bound.get(event, event) for event in events],
                    [bound.get(event, event) for event in given],
                )
            case Intervention():
                return self._intervened(node, bound)
            case Applied(name, arguments):
                at = {event[0]: bound.get(event, event) for event in arguments}
                entry = self.entry(TableEntry(name, tuple(at)), at)
                return self._reduced(frozenset([(entry, 1)]), Fraction(1))
            case Parameter():
                raise CertificateError("whole tables have no symbols")
            case Numeric(slot):
                label = bound.get(event_of(slot), event_of(slot))
                entry = self.entry(TableEntry(Numeric, (label[0],)), {label[0]: label})
                return {frozenset([(entry, 1)]): Fraction(1)}
            case Information() | Logarithm():
                raise CertificateError("an entropy or a logarithm is no rational function")
            case Sum(slots, body):
                summed = {event: self.fresh(event[0]) for event in map(event_of, slots)}
                return self.combination(
                    (1, self._reduced(self.total(summed.values(), monomial), times))
                    for monomial, times in self.value(body, {**bound, **summed}).items()
                )
            case Addition(terms):
                return self.combination((sign, self.value(term, bound)) for sign, term in terms)
            case Product(factors, divisors):
                inverses = [self.inverse(self.value(divisor, bound)) for divisor in divisors]
                values = [self.value(factor, bound) for factor in factors]
                return self.multiply(values + inverses)
            case Indexed():
                raise CertificateError("a range of any length has no one value")
        assert_never(node)


def _by_premise(premise: Claim, budget: Budget) -> Factored:
    """P(S | G) is, or is proportional to, a product of functions and probabilities over constants.

    Then P(S, G) is a product of those, each taken as a table, and one more table over G. Where the
    premise is undefined, the outcome is impossible, and some table can be taken as zero.
    """
    complaint = "the premise is no factorization"
    if not isinstance(premise, Equation | Proportional):
        raise CertificateError(complaint)
    turned = isinstance(premise, Equation) and not isinstance(premise.left, Probability)
    left, right = (premise.right, premise.left) if turned else (premise.left, premise.right)
    joint = expect_type(left, Probability, complaint)
    product = right if isinstance(right, Product) else Product((right,))
    names = tuple(name for name, _ in joint.events)
    given = tuple(name for name, _ in joint.given)
    variables = set(names + given)
    require(all(state is None for _, state in events_in(premise)), complaint)
    require(len(variables) == len(names + given), complaint)
    require(set(free_names(premise)) == variables, complaint)
    require(not isinstance(premise, Proportional) or set(premise.names) >= set(names), complaint)
    require(all(map(is_constant, product.divisors)), complaint)

    tables = [TableEntry(None, given)] if given else []
    for number, factor in enumerate(filterfalse(is_constant, product.factors)):
        require(isinstance(factor, Applied | Probability), complaint)
        name = factor.name if isinstance(factor, Applied) else number
        tables.append(TableEntry(name, tuple(dict(events_in(factor)))))
    factored = Factored(tables, budget)
    factored.directed, factored.variables = False, variables  # even if there is no table
    if isinstance(premise, Equation) and not given:
        scale = Product((Fraction(1), *filter(is_constant, product.factors)), product.divisors)
        factored.normalise(factored.value(scale, {}))
    return factored


def by_model(model: Model, budget: Budget, causal: bool = False) -> Factored:
    children = 1 if model.directed else 0
    tables = [TableEntry(factor, factor.scope, children) for factor in model.factors]
    return Factored(tables, budget, causal)


@dataclass(frozen=True)
class Tables(Rule):
    """An equation or a proportionality holds if it is an identity in a factorization's tables.

    The factorization is a premise's, or that of `blocks` by the chain rule, or else the model's.
    The two sides agree where no table has a zero. Such tables come arbitrarily close to any others,
    and where a side is defined it is the limit of its values nearby, provided that each factor that
    a zero may mask is bounded. It shows the algebra and the normal form of the left side.

    A state that stands as a number is one more table, of any sign. For densities, see
    `_check_densities`.
    """

    name, allows = "tables", WITH_DENSITIES
    premise: int | None = None
    blocks: Blocks | None = None
    proofs: tuple[Rule, ...] | None = None  # that each block is independent of the earlier ones

    def _factored(self, goal: Question, statements: list[Independence], budget: Budget) -> Factored:
        require(self.premise is None or self.blocks is None, "there are two factorizations")
        if self.premise is not None:
            return _by_premise(pick(goal.premises, self.premise), budget)
        if self.blocks is None:
            return by_model(model_of(goal), budget)
        require(all(statement.x for statement in statements), "a block is empty")
        for statement in statements:
            check_node(statement, goal.setting)
        tables = [TableEntry(None, parents + names, len(names)) for names, parents in self.blocks]
        return Factored(tables, budget)

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim, blocks, proofs = goal.claim, self.blocks or (), self.proofs or ()
        budget.spend(len(blocks) * sum(len(names) for names, _ in blocks))
        statements = ordered_statements(blocks)
        require(len(statements) == len(proofs), "each block needs one proof")
        factored = self._factored(goal, statements, budget)
        if not isinstance(claim, Equation | Proportional):
            raise CertificateError("the claim is no equation")
        masked = masked_by_zero(claim, budget, goal.positive)
        require(all(map(is_bounded, masked)), "a zero factor may hide a division by zero")
        if goal.setting.continuous:
            _check_densities(goal, claim, masked, factored, by_premise=self.premise is not None)
        left, right = factored.value(claim.left, {}), factored.value(claim.right, {})
        ratio = None
        if isinstance(claim, Proportional):
            ratio = factored.multiply([right, factored.inverse(left)])
            _check_ratio(factored, claim, ratio)
        else:
            difference = factored.combination([(1, left), (-1, right)])
            require(not factored.cleared(difference), "the two sides differ in the tables")
        subgoals = zip(map(goal.about, statements), proofs, strict=True)
        return Outcome(subgoals, (factored, left, right, ratio))


def _check_densities(
    goal: Question,
    claim: Equation | Proportional,
    masked: list[Expression],
    factored: Factored,
    by_premise: bool,
) -> None:
    """Where the claim is defined its integrals converge absolutely, and so may be reordered.

    Only a masked factor can have the algebra divide by zero. No limit is needed if each is defined
    after all, or has a normal form with no divisor, which then extends it to all states.

    Otherwise mix each conditional table with a part t of a positive one. A conditional density is
    then an average of finitely many that are free of t, and so is at most their sum. If `converges`
    accepts the sides, it accepts each product of those too, so the limit in t passes through the
    integrals (dominated convergence).
    """
    model, continuous = goal.model, goal.setting.continuous
    has_potentials = model is not None and not model.directed and not model.fixed
    if has_potentials and not by_premise:  # which are positive
        masked = masked_by_zero(claim, factored.budget, positive=True)
    bound = [slot for node in nodes_in(claim) if isinstance(node, Sum) for slot in node.names]
    known = unbound(required(claim.left) + required(claim.right), bound)

    def extends(factor: Expression) -> bool:
        for node in nodes_in(factor):
            if isinstance(node, Product) and not all(map(is_constant, node.divisors)):
                return False
            if isinstance(node, Probability) and not is_defined(node, known, False, budget):
                powers = (power for monomial in factored.value(node, {}) for _, power in monomial)
                if min(powers, default=0) < 0:
                    return False
        return True

    budget = factored.budget
    if all(is_defined(f, known, goal.positive, budget) or extends(f) for f in masked):
        return
    dominated = all(converges(side, continuous) for side in (claim.left, claim.right))
    require_of_setting(factored.directed and dominated, "a zero density may hide a division")


def _check_ratio(factored: Factored, claim: Proportional, ratio: Laurent) -> None:
    """The ratio of the sides is positive, and the same at each state of the claim's variables.

    So it is if each of its atoms is a constant, or a factor of a marginal over other variables
    that is positive wherever the sides are defined.
    """
    varying = set(map(event_of, claim.names))
    require(len(ratio) == 1 and min(ratio.values()) > 0, "the ratio is not one positive product")
    possible = [event - varying for event in required(claim.left) + required(claim.right)]
    probabilities = [node for node in nodes_in(claim.right) if isinstance(node, Probability)]
    mentioned = [*map(top, probabilities), *(frozenset(node.given) for node in probabilities)]
    events = {SURE, *possible, *(part & event for part in mentioned for event in possible)}
    marginals = (factored.weight({label[0]: label for label in event}) for event in events)
    positive = {atom for marginal in marginals for atom, _ in marginal}
    (monomial,) = ratio
    for atom, _ in monomial:
        constant = factored.atoms[atom].kind == "entry" and not factored.labels[atom]
        require(constant or atom in positive, "the factor may vary, or be zero")
