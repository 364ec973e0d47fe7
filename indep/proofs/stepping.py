"""A claim in steps that are each one use of a reason: for model answers, and for hints."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from heapq import heappop, heappush
from itertools import combinations, count
from typing import NamedTuple

from indep.checker import laws
from indep.checker.proof_state import MODEL, Use
from indep.checker.reasons import FACT, REASONS
from indep.checker.uninterpreted import Uninterpreted, canonical_probability, chances_in, put
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import (
    Claim,
    Equation,
    Event,
    Expression,
    Independence,
    Probability,
    Product,
    Sum,
    events_in,
    intervenes,
    nodes_in,
    rebuilt,
    slot_of,
)
from indep.kernel.core.question import Question, Setting, family_of
from indep.kernel.graphs.separation import is_blocked
from indep.kernel.independence.axioms import Axioms
from indep.kernel.sums.rewriting import defining_equation
from indep.search.independence.axiom_closure import closure_of

_WORK = 4_000_000
_MOST_EVENTS = 5

Move = tuple[Expression, Use]


class Single(NamedTuple):
    label: str
    claim: Claim
    use: Use
    link: bool = False  # of a chain, whose links share a label


def single_steps(
    claim: Claim,
    facts: Mapping[str, Claim],
    setting: Setting,
    rules: Collection[str],
    clock: Budget,
    patience: int = 1,
) -> list[Single] | None:
    """None if a short search finds no way."""
    if intervenes(claim, *facts.values()):
        return None
    budget = clock.renewed(_WORK * patience)
    fresh = (label for number in count(1) if (label := f"s{number}") not in facts)
    with suppress(LimitError, CertificateError):
        if isinstance(claim, Independence):
            if (
                "d_separation" in rules
                and setting.model
                and is_blocked(setting.model, claim, budget)
            ):
                return [Single(next(fresh), claim, Use("d_separation", (MODEL,)))]
            if found := _by_axioms(claim, facts, setting, rules, budget, fresh):
                return found
            if setting.family == "gaussian":  # it has no equations
                return None
            links = single_steps(defining_equation(claim), facts, setting, rules, clock, patience)
            if links and claim.x and claim.y:
                label = next(own for own in fresh if own != links[0].label)
                return [
                    *links,
                    Single(
                        label,
                        claim,
                        Use("definition" if "definition" in rules else FACT, (links[0].label,)),
                    ),
                ]
        elif isinstance(claim, Equation):
            label = next(fresh)
            chain = _Chain(claim, facts, setting, rules, budget).find()
            return [Single(label, own, use, True) for own, use in chain] or None
    return None


def _by_axioms(
    claim: Independence,
    facts: Mapping[str, Claim],
    setting: Setting,
    rules: Collection[str],
    budget: Budget,
    fresh: Iterator[str],
) -> list[Single]:
    family = family_of("intersection" in rules and setting.family != "any")
    closed = closure_of(Question(claim, tuple(facts.values()), Setting(family)))
    proof = closed.prove(claim, budget) if closed and not claim.context else None
    labels, steps = list(facts), []
    for step in proof.steps if isinstance(proof, Axioms) else ():
        labels.append(next(fresh))
        use = Use(step.rule, tuple(labels[number] for number in step.from_))
        steps.append(Single(labels[-1], Independence(*step.claim), use))
    return steps if all(own.use.rule in rules for own in steps) else []


def tidy(node: Expression) -> Expression:
    """With products flattened and cancelled, and the sums within a product's sum joined to it."""
    node = rebuilt(node, tidy)
    if (
        isinstance(node, Sum)
        and isinstance(node.body, Sum)
        and set(node.names).isdisjoint(node.body.names)
    ):
        return Sum(node.names + node.body.names, node.body.body)
    if not isinstance(node, Product):
        return node
    sides: tuple[list[Expression], list[Expression]] = [], []
    for place, part in enumerate((node.factors, node.divisors)):
        for own in part:
            whole = own if isinstance(own, Product) else Product((own,))
            sides[place].extend(factor for factor in whole.factors if factor != 1)
            sides[1 - place].extend(whole.divisors)
    above, below = sides
    for divisor in list(below):
        same = [own for own in above if own == divisor or _same_chance(own, divisor)]
        if same:
            above.remove(same[0])
            below.remove(divisor)
    if not below and len(above) < 2:
        return above[0] if above else Fraction(1)
    return Product(tuple(above) or (Fraction(1),), tuple(below))


def _same_chance(first: Expression, second: Expression) -> bool:
    both = isinstance(first, Probability) and isinstance(second, Probability)
    return both and chances_in(first) == chances_in(second)


def splits(events: Iterable[Event]) -> Iterator[tuple[list[Event], list[Event]]]:
    """Each part that is not empty, with the rest."""
    every = list(events)
    sizes = range(1, len(every) + 1) if len(every) <= _MOST_EVENTS else (1, len(every))
    for part in (own for size in sizes for own in combinations(every, size)):
        yield list(part), [event for event in every if event not in part]


class _Chain:
    """From both ends, shortest first, until two expressions differ only by rearranging."""

    def __init__(
        self,
        claim: Equation,
        facts: Mapping[str, Claim],
        setting: Setting,
        rules: Collection[str],
        budget: Budget,
    ) -> None:
        self.claim, self.setting, self.rules, self.budget = claim, setting, rules, budget
        self.facts = dict(list(facts.items())[-12:])
        self.algebra, model = Uninterpreted(budget), setting.model
        named = (name for own in (claim, *self.facts.values()) for name, _ in events_in(own))
        self.names = list(dict.fromkeys([*named, *(model.states if model else ())]))

    def find(self) -> list[tuple[Equation, Use]]:
        ends = self.claim.left, self.claim.right
        if self.algebra.same(*ends):
            return [(self.claim, Use("algebra", ()))] * ("algebra" in self.rules)
        paths: list[dict[object, list[Move]]] = [
            {self._key(own): [(own, Use("", ()))]} for own in ends
        ]
        order = count()
        queue = [(0, next(order), side, path) for side in (0, 1) for path in paths[side].values()]
        while queue:
            _, _, side, path = heappop(queue)
            for move in self._moves(path[-1][0]):
                with suppress(CertificateError):  # a divisor is formally zero
                    if (key := self._key(move[0])) in paths[side]:
                        continue
                    paths[side][key] = longer = [*path, move]
                    if key in paths[1 - side]:
                        links = self._joined(paths[0][key], paths[1][key])
                        if all(self._is_one_use(*link) for link in links):
                            return links
                    size = sum(
                        2 + len(own.events + own.given)
                        for own in nodes_in(move[0])
                        if isinstance(own, Probability)
                    )
                    heappush(queue, (size + 5 * len(longer), next(order), side, longer))
        return []

    def _is_one_use(self, link: Equation, use: Use) -> bool:
        """A move may not show in the link, if what it brought in has cancelled."""
        facts = tuple(self.facts[label] for label in use.labels if label != MODEL)
        return REASONS[use.rule].fits(Question(link, facts, self.setting), self.budget)

    def _key(self, node: Expression) -> object:
        self.budget.spend(300)
        return frozenset(self.algebra.value(node, {}).items())

    def _joined(self, forward: list[Move], backward: list[Move]) -> list[tuple[Equation, Use]]:
        middles = [own for own, _ in forward + backward[-2::-1]][1:-1]
        lines = [self.claim.left, *middles, self.claim.right]
        uses = [use for _, use in forward[1:] + backward[:0:-1]]
        return [(Equation(*pair), use) for *pair, use in zip(lines, lines[1:], uses, strict=False)]

    def _moves(self, node: Expression) -> Iterator[Move]:
        present = chances_in(node)
        for label, fact in self.facts.items():
            found = list(laws.of_fact(fact, present, self.budget))
            yield from ((tidy(put(node, *own)), Use(FACT, (label,))) for own in found)
        for rule, (old, new) in self._expansions(node, present):
            if rule in self.rules:
                yield tidy(put(node, old, new)), Use(rule, (MODEL,) * REASONS[rule].of_model)

    def _expansions(
        self, node: Expression, present: list[Probability]
    ) -> Iterator[tuple[str, tuple[Expression, Expression]]]:
        yield from (
            ("factorization", own) for own in laws.factorization(present, self.setting, self.budget)
        )
        model = self.setting.model if "d_separation" in self.rules else None
        for own in present:
            pairs = [
                (own, canonical_probability(own.events, rest)) for _, rest in splits(own.given)
            ]
            pairs += [
                (own, canonical_probability(part, own.given))
                for part, rest in splits(own.events)
                if rest
            ]
            for pair in pairs if model else ():
                found = laws.d_separation(pair, self.setting, self.budget)
                yield from (("d_separation", rewrite) for rewrite in found if rewrite.old == own)
        for own in present:
            x, given = list(own.events), list(own.given)
            for y, rest in splits(given):
                ratio = Product(
                    (canonical_probability(x + y, rest),), (canonical_probability(y, rest),)
                )
                yield "definition" if "definition" in self.rules else "product_rule", (own, ratio)
                turned = Product(
                    (canonical_probability(y, x + rest), canonical_probability(x, rest)),
                    (canonical_probability(y, rest),),
                )
                yield "bayes", (own, turned)
            for y, rest in (pair for pair in splits(x) if pair[1]):
                yield (
                    "product_rule",
                    (
                        own,
                        Product(
                            (
                                canonical_probability(y, given),
                                canonical_probability(rest, y + given),
                            )
                        ),
                    ),
                )
            absent = [(name, None) for name in self.names if name not in dict(x + given)]
            for y, _ in splits(absent) if absent else ():
                yield (
                    "marginalize",
                    (own, Sum(tuple(map(slot_of, y)), canonical_probability(x + y, given))),
                )
        for whole in (own for own in nodes_in(node) if isinstance(own, Sum)):
            yield from (("marginalize", (whole, own)) for own in _summed_out(whole))


def _summed_out(whole: Sum) -> Iterator[Expression]:
    """A variable that stands in one factor only, and there before the bar."""
    body = whole.body if isinstance(whole.body, Product) else Product((whole.body,))
    for slot in whole.names:
        holders = [
            own
            for own in body.factors + body.divisors
            if slot
            in map(slot_of, (e for e in events_in(own, free=True) if not isinstance(e[1], str)))
        ]
        own = holders[0] if len(holders) == 1 and holders[0] in body.factors else None
        if isinstance(own, Probability) and slot not in map(slot_of, own.given):
            left = [event for event in own.events if slot_of(event) != slot]
            smaller = canonical_probability(left, own.given) if left else Fraction(1)
            inner = Product(tuple(smaller if f is own else f for f in body.factors), body.divisors)
            names = tuple(name for name in whole.names if name != slot)
            yield Sum(names, inner) if names else inner
