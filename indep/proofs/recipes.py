"""Two proofs that are built as a textbook builds them, where a search would take too long."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from indep.checker import laws
from indep.checker.given_numbers import values_of, with_numbers
from indep.checker.moves import (
    absent_from,
    expansions,
    splits,
    tidy,
    total_probability,
    with_sums_done,
    written_out,
)
from indep.checker.proof_state import MODEL, Use
from indep.checker.reasons import FACT, REASONS
from indep.checker.uninterpreted import Uninterpreted, canonical_probability, chances_in, put
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Claim,
    Equation,
    Expression,
    Independence,
    Probability,
    Product,
    Sum,
    conjuncts,
    events_in,
)
from indep.kernel.core.question import Setting
from indep.kernel.graphs.separation import is_blocked

_DEEPEST = 4  # probabilities that are each computed from the next


class Single(NamedTuple):
    """A step that is one use of a reason."""

    label: str
    claim: Claim
    use: Use
    link: bool = False  # of a chain, whose links share a label


def _chain(label: str, first: Expression, moves: Sequence[tuple[Expression, Use]]) -> list[Single]:
    lefts = [first, *(right for right, _ in moves)]
    return [
        Single(label, Equation(left, right), use, link=True)
        for left, (right, use) in zip(lefts, moves, strict=False)
        if left != right
    ]


def _marginal(names: Sequence[str]) -> Probability:
    return canonical_probability((name, None) for name in names)


def _summed(names: Sequence[str], body: Expression) -> Expression:
    return Sum(tuple(names), body) if names else body


def by_factorization(
    claim: Independence, setting: Setting, fresh: Iterator[str], budget: Budget
) -> list[Single]:
    """P(x, y, z) P(z) = P(x, z) P(y, z), with each marginal summed from the network's tables."""
    model = setting.model
    if model is None or not model.directed or claim.context or not is_blocked(model, claim, budget):
        return []
    summing, named = Use("marginalize", ()), claim.x + claim.y + claim.z
    whole, joint = _marginal(list(model.states)), _marginal(named)
    others = [name for name in model.states if name not in named]
    ((_, tables),) = laws.factorization([whole], setting, budget)
    value = with_sums_done(_summed(others, tables))
    first = next(fresh)
    moves = [
        (_summed(others, whole), summing),
        (_summed(others, tables), Use("factorization", (MODEL,))),
        (value, summing),
    ]
    steps = _chain(first, joint, moves)
    sums: dict[Expression, Expression] = {joint: value}
    x, y, z = claim.x, claim.y, claim.z
    for kept, lost in ((x + z, y), (y + z, x), (z, x + y)):
        marginal = _marginal(kept) if kept else Fraction(1)
        sums[marginal] = Sum(lost, value)
        moves = [(Sum(lost, joint), summing), (sums[marginal], Use(FACT, (first,)))]
        if kept:
            steps += _chain(next(fresh), marginal, moves)
        else:  # a chain cannot begin with a lone number
            backwards = [(Sum(lost, joint), Use(FACT, (first,))), (marginal, summing)]
            steps += _chain(next(fresh), sums[marginal], backwards)
    return steps + _products_agree(sums, next(fresh))


def _products_agree(sums: Mapping[Expression, Expression], label: str) -> list[Single]:
    """`sums` has P(x, y, z), P(x, z), P(y, z) and P(z), each with its sum of tables.

    No link cites its fact: where a table is undefined, it takes the model to see that it holds.
    """
    joint, xz, yz, z = sums
    products = [(sums[joint], z), (sums[joint], sums[z]), (xz, sums[yz]), (xz, yz)]
    moves = [(tidy(Product(factors)), Use(FACT, ())) for factors in products]
    return _chain(label, tidy(Product((joint, z))), moves)


class Calculation:
    """A probability from the given numbers: by one law, from others that can be worked out."""

    def __init__(
        self,
        facts: Mapping[str, Claim],
        setting: Setting,
        rules: Collection[str],
        fresh: Iterator[str],
        budget: Budget,
    ) -> None:
        self.facts, self.setting, self.rules = dict(facts), setting, rules
        self.fresh, self.budget = fresh, budget
        stated = (name for fact in facts.values() for name, _ in events_in(fact))
        self.names = list(
            dict.fromkeys([*stated, *(setting.model.states if setting.model else ())])
        )
        self._failed: set[tuple[Probability, int]] = set()

    def steps_to(self, claim: Claim) -> list[Single]:
        """Each probability in it is worked out, and then the claim is arithmetic."""
        terms, steps = chances_in(claim), list[Single]()
        if not terms or not all(isinstance(s, str) for t in terms for _, s in events_in(t)):
            return []
        for term in terms:
            plans = (self._plan(term, depth) for depth in range(_DEEPEST + 1))
            if (plan := next((plan for plan in plans if plan is not None), None)) is None:
                return []
            for wanted, formula, use in plan:
                steps += self._worked_out(wanted, formula, use)
        if claim in self.facts.values():
            return steps
        _, labels = with_numbers(claim, self.facts, self.setting.declared, self.budget)
        return [*steps, Single(next(self.fresh), claim, Use(FACT, labels))]

    def _is_known(self, term: Probability) -> bool:
        return term in values_of([term], self.facts, self.setting.declared, self.budget)

    def _plan(
        self, term: Probability, depth: int
    ) -> list[tuple[Probability, Expression, Use]] | None:
        if self._is_known(term):
            return []
        if depth == 0 or (term, depth) in self._failed:
            return None
        for formula, use in self._formulas(term):
            self.budget.spend(200)
            plan: list[tuple[Probability, Expression, Use]] = []
            for part in chances_in(formula):
                if (steps := self._plan(part, depth - 1)) is None:
                    break
                plan += steps
            else:
                return [*plan, (term, formula, use)]
        self._failed.add((term, depth))
        return None

    def _formulas(self, term: Probability) -> Iterator[tuple[Expression, Use]]:
        for label, fact in self.facts.items():
            for part in (part for part in conjuncts(fact) if isinstance(part, Independence)):
                for _, new in laws.of_independence(part, [term]):
                    yield new, Use(FACT, (label,))
        by_law = [(rule, new) for rule, new in expansions(term, []) if rule in self.rules]
        by_law.sort(key=lambda expansion: expansion[0] != "bayes")
        for _, rest in splits(term.given) if "d_separation" in self.rules else ():
            pair = term, canonical_probability(term.events, rest)
            separated = laws.d_separation(pair, self.setting, self.budget)
            by_law += [("d_separation", new) for old, new in separated if old == term]
        if "factorization" in self.rules:
            tables = laws.factorization([term], self.setting, self.budget)
            by_law += [("factorization", new) for _, new in tables]
        for rule, formula in by_law:
            yield formula, Use(rule, (MODEL,) if REASONS[rule].of_model else ())
        for name, _ in absent_from(term, self.names) if "marginalize" in self.rules else ():
            joint = Sum((name,), canonical_probability([*term.events, (name, None)], term.given))
            for total in (total_probability(term, [(name, None)]), joint):
                if not isinstance(listed := written_out(total, self.setting.declared), Sum):
                    yield listed, Use("marginalize", ())

    def _worked_out(self, term: Probability, formula: Expression, use: Use) -> list[Single]:
        if self._is_known(term):
            return []
        values = values_of(chances_in(formula), self.facts, self.setting.declared, self.budget)
        filled, labels = formula, list[str]()
        for part in chances_in(formula):
            filled, labels = put(filled, part, values[part].number), [*labels, *values[part].labels]
        number = sum(Uninterpreted(self.budget).value(filled, {}).values(), Fraction(0))
        moves = [(formula, use), (filled, Use(FACT, tuple(dict.fromkeys(labels))))]
        label = next(self.fresh)
        self.facts[label] = Equation(term, number)
        return _chain(label, term, [*moves, (number, Use(FACT, ()))])
