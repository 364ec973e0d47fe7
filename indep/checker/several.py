"""Whether a step is a few uses of the allowed reasons, as `steps N` permits.

The search keeps the most promising rewritings after each use. It is the same on every run, so that
`verify` finds the same uses again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain, product
from typing import NamedTuple

from indep.checker import laws
from indep.checker.do_calculus import uses_of
from indep.checker.given_numbers import on_each_side, rewritten, values_of, with_numbers
from indep.checker.moves import (
    absent_from,
    bayes_in_full,
    expansions,
    splits,
    tidy,
    total_probability,
    totals,
    with_sums_done,
    written_out,
)
from indep.checker.reasons import FACT, is_rearranging
from indep.checker.uninterpreted import MARK, canonical_probability, chances_in
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Claim,
    Comparing,
    Equation,
    Independence,
    Node,
    Probability,
    Product,
    conjuncts,
    events_in,
    nodes_in,
    operands,
)
from indep.kernel.core.question import Question, Setting
from indep.kernel.independence.axioms import GAUSSIAN_AXIOMS, is_instance

MOST_USES = 10
_KEPT = 10  # rewritings by each of two measures, for each number of uses
_KEPT_FOR_FACTS = 100
_MOST_FACTS = 24
_MOST_STATEMENTS = 300
_MOST_NAMES = 8


class Uses(NamedTuple):
    rules: tuple[str, ...] = ()  # one for each use
    labels: tuple[str, ...] = ()

    def then(self, other: "Uses") -> "Uses":
        return Uses(self.rules + other.rules, tuple(dict.fromkeys(self.labels + other.labels)))


@dataclass
class Several:
    """`last_use` finds the one use that a claim is, if it is one."""

    facts: Mapping[str, Claim]
    rules: Collection[str]
    setting: Setting
    budget: Budget
    last_use: Callable[[Claim], Uses | None]

    def ways_to(self, claim: Claim, most: int) -> Iterator[Uses]:
        self.facts = dict(list(self.facts.items())[-_MOST_FACTS:])
        derived = derived_statements(self.facts, self.rules, most, self.budget)
        if isinstance(claim, Independence) and claim in derived:
            yield derived[claim]
        stated = (name for fact in (claim, *self.facts.values()) for name, _ in events_in(fact))
        in_model = self.setting.model.states if self.setting.model else ()
        names = [name for name in dict.fromkeys([*stated, *in_model]) if name != MARK]
        familiar = self._familiar_terms()

        @cache
        def weight(term: Probability) -> int:
            if term in values_of([term], self.facts, self.setting.declared, self.budget):
                return 0
            return familiar.get(_variables(term), 4)

        waiting: defaultdict[int, dict[Claim, Uses]] = defaultdict(dict)
        waiting[0][claim], seen = Uses(), {claim}
        for count in range(most):
            ranked = sorted(waiting[count], key=lambda left: _distance(left, weight))
            best = list(dict.fromkeys([*ranked[:_KEPT], *sorted(ranked, key=_imbalance)[:_KEPT]]))
            for remaining in best:
                uses = waiting[count][remaining]
                if is_rearranging(Question(remaining, (), self.setting), self.budget):
                    yield uses
                elif count and (last := self.last_use(remaining)):
                    yield uses.then(last)
            for remaining in dict.fromkeys([*best, *ranked[:_KEPT_FOR_FACTS]]):
                if count + 1 == most:
                    break
                moves = self._by_facts(remaining, derived)
                if remaining in best:
                    moves = chain(moves, self._by_rules(remaining, names[:_MOST_NAMES]))
                for changed, more in moves:
                    self.budget.spend(100)
                    uses = waiting[count][remaining].then(more)
                    may_end = len(uses.rules) <= most and not _unmatched(changed)
                    if may_end and is_rearranging(Question(changed, (), self.setting), self.budget):
                        yield uses
                    if (
                        len(uses.rules) < most
                        and (changed := on_each_side(changed, tidy)) not in seen
                    ):
                        seen.add(changed)
                        waiting[len(uses.rules)][changed] = uses

    def _familiar_terms(self) -> dict[frozenset[str], int]:
        """By their variables: 1 for a probability that a fact gives, 2 for one that it holds."""
        parts = [part for fact in self.facts.values() for part in conjuncts(fact)]
        held = [_variables(term) for term in chances_in(*parts)]
        sides = (side for part in parts for side in operands(part))
        given = [_variables(side) for side in sides if isinstance(side, Probability)]
        given += [frozenset(dict(events_in(s))) for s in parts if isinstance(s, Independence)]
        if (model := self.setting.model) is not None:
            given.append(frozenset(model.states))
            held += [frozenset(factor.scope) for factor in model.factors]
        return dict.fromkeys(held, 2) | dict.fromkeys(given, 1)

    def _by_facts(
        self, claim: Claim, derived: Mapping[Independence, Uses]
    ) -> Iterator[tuple[Claim, Uses]]:
        """These moves are few, so they are tried on many rewritings."""
        if isinstance(claim, Independence) and self.setting.family != "gaussian":
            yield from ((equation, Uses((FACT,))) for equation in _equations_of(claim))
            return
        filled, labels = with_numbers(claim, self.facts, self.setting.declared, self.budget)
        if labels:
            yield filled, Uses((FACT,), labels)
        present = chances_in(claim)
        for label, fact in self.facts.items():
            for part in conjuncts(fact):
                for rewrite in laws.of_fact(part, present, self.budget):
                    yield rewritten(claim, rewrite), Uses((FACT,), (label,))
        for statement, uses in derived.items():
            for rewrite in laws.of_independence(statement, present):
                yield rewritten(claim, rewrite), uses.then(Uses((FACT,)))
        if "factorization" in self.rules:
            for rewrite in laws.factorization(present, self.setting, self.budget):
                yield rewritten(claim, rewrite), Uses(("factorization",))

    def _by_rules(self, claim: Claim, names: list[str]) -> Iterator[tuple[Claim, Uses]]:
        if "marginalize" in self.rules:
            yield on_each_side(claim, with_sums_done), Uses(("marginalize",))
        if {"bayes", "marginalize"} <= set(self.rules):
            for term in chances_in(claim):
                for rewrite in bayes_in_full(term, self.setting.declared):
                    yield rewritten(claim, rewrite), Uses(("bayes", "marginalize"))
        for rule, rewrite in self._by_laws(chances_in(claim), names):
            if rule in self.rules:
                yield rewritten(claim, rewrite), Uses((rule,))

    def _by_laws(
        self, present: list[Probability], names: list[str]
    ) -> Iterator[tuple[str, laws.Rewrite]]:
        """First those whose terms all stand in the claim, and then those that bring in new ones."""
        setting, budget = self.setting, self.budget
        for rule, law in laws.LAWS.items():
            if rule in self.rules:
                yield from ((rule, rewrite) for rewrite in law(present, setting, budget))
        for number in (1, 2, 3):
            for rewrite in uses_of(number, present, setting, budget):
                yield f"rule_{number}", rewrite
        yield from (("marginalize", rewrite) for rewrite in totals(present, setting.declared))
        has_states = any(isinstance(state, str) for t in present for _, state in events_in(t))
        for term in present:
            for rule, expanded in expansions(term, names):
                is_replaced = rule == "definition" and rule not in self.rules
                yield "product_rule" if is_replaced else rule, laws.Rewrite(term, expanded)
            for over in absent_from(term, names):
                total = total_probability(term, [over])
                listed = written_out(total, setting.declared) if has_states else total
                yield "marginalize", laws.Rewrite(term, listed)
            for _, rest in splits(term.given) if "d_separation" in self.rules else ():
                pair = term, canonical_probability(term.events, rest)
                yield from (("d_separation", r) for r in laws.d_separation(pair, setting, budget))


def _variables(term: Probability) -> frozenset[str]:
    return frozenset(name for name, _ in term.events + term.given if name != MARK)


def _unmatched(claim: Claim) -> set[Probability]:
    comparisons = (part for part in conjuncts(claim) if isinstance(part, Comparing))
    sides = (set(chances_in(c.left)) ^ set(chances_in(c.right)) for c in comparisons)
    return set[Probability]().union(*sides)


def _distance(claim: Claim, weight: Callable[[Probability], int]) -> tuple[int, int, int]:
    """A guess at how far it is from mere rearranging: the terms that stand on one side only."""
    unmatched = _unmatched(claim)
    return sum(map(weight, unmatched)), len(unmatched), sum(1 for _ in nodes_in(claim))


def _imbalance(claim: Claim) -> int:
    """Another guess: the marginals that do not cancel, once each conditional is a ratio."""
    powers: Counter[frozenset[object]] = Counter()
    pending: list[tuple[Node, int]] = [(claim, 1)]
    while pending:
        node, sign = pending.pop()
        if isinstance(node, Probability):
            powers[frozenset(node.events + node.given)] += sign
            powers[frozenset(node.given)] -= sign
        elif isinstance(node, Comparing):
            pending += [(node.left, sign), (node.right, -sign)]
        elif isinstance(node, Product):
            pending += [(f, sign) for f in node.factors] + [(d, -sign) for d in node.divisors]
        else:
            pending += [(operand, sign) for operand in operands(node)]
    return sum(1 for events, power in powers.items() if events and power)


def _equations_of(statement: Independence) -> Iterator[Equation]:
    x, y, z = ([(name, None) for name in part] for part in (statement.x, statement.y, statement.z))
    given = [*z, *statement.context]
    shapes = (x + y, given), (x, y + given), (y, x + given), (x + y + given, ())
    terms = [canonical_probability(*shape) for shape in shapes]
    return (Equation(*rewrite) for rewrite in laws.of_independence(statement, terms))


def derived_statements(
    facts: Mapping[str, Claim], rules: Collection[str], most: int, budget: Budget
) -> dict[Independence, Uses]:
    """The independences that up to `most` uses of the allowed axioms give."""
    known = {
        part: Uses((), (label,))
        for label, fact in facts.items()
        for part in conjuncts(fact)
        if isinstance(part, Independence)
    }
    axioms = [rule for rule in GAUSSIAN_AXIOMS if rule in rules]
    for count in range(most if axioms else 0):
        by_count = [[s for s in known if len(known[s].rules) == n] for n in range(count + 1)]
        choices: list[tuple[Independence, ...]] = [(s,) for s in by_count[count]]
        for first in range(count // 2 + 1):
            budget.spend(5 * len(by_count[first]) * len(by_count[count - first]))
            choices += product(by_count[first], by_count[count - first])
        for inputs in choices:
            for statement in _candidates(inputs) if len(known) < _MOST_STATEMENTS else ():
                budget.spend(100)
                fitting = (rule for rule in axioms if is_instance(rule, inputs, statement))
                if statement not in known and (rule := next(fitting, None)):
                    uses = known[inputs[0]].then(known[inputs[1]] if len(inputs) > 1 else Uses())
                    known[statement] = uses.then(Uses((rule,)))
    return {statement: uses for statement, uses in known.items() if uses.rules}


def _candidates(inputs: tuple[Independence, ...]) -> Iterator[Independence]:
    """All that one axiom might give from these."""
    first, last = inputs[0], inputs[-1]
    for x, y in ((first.x, first.y), (first.y, first.x)):
        if len(inputs) == 1:
            for part, rest in splits((name, None) for name in y):
                kept, moved = tuple(dict(part)), tuple(dict(rest))
                yield Independence(x, kept, first.z, first.context)
                yield Independence(x, kept, first.z + moved, first.context)
            continue
        for same, other in ((last.x, last.y), (last.y, last.x)):
            if set(same) == set(x) and set(other).isdisjoint(y) and first.context == last.context:
                z = tuple(name for name in first.z if name in last.z)
                yield Independence(x, y + other, z, first.context)
