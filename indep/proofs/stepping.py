"""A claim in steps that are each one use of a reason: for model answers, and for hints."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count

from indep.checker import laws
from indep.checker.moves import expansions, splits, summed_out, tidy
from indep.checker.proof_state import MODEL, Use
from indep.checker.reasons import FACT, REASONS, is_its_equation
from indep.checker.uninterpreted import Uninterpreted, canonical_probability, chances_in, put
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import (
    Claim,
    Equation,
    Expression,
    Independence,
    Probability,
    Sum,
    events_in,
    intervenes,
    nodes_in,
)
from indep.kernel.core.question import Question, Setting, family_of
from indep.kernel.graphs.separation import is_blocked
from indep.kernel.independence.axioms import Axioms
from indep.kernel.sums.rewriting import defining_equation
from indep.proofs.recipes import Calculation, Single, by_factorization
from indep.search.independence.axiom_closure import closure_of

_WORK = 4_000_000
_FEW_VARIABLES = 4

Move = tuple[Expression, Use]
Expansion = tuple[str, tuple[Expression, Expression]]  # a reason, an old part and its replacement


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
    fresh = (label for number in count(1) if (label := f"s{number}") not in facts)
    # The search finds the shorter proof, but on a larger network it seldom ends in time.
    is_large = setting.model is not None and len(setting.model.states) > _FEW_VARIABLES
    glance = [] if is_large and "d_separation" not in rules else [(_searched, _WORK // 8)]
    ways = [(_calculated, _WORK), *glance, (_from_tables, _WORK), (_searched, _WORK * patience)]
    for way, work in ways:
        with suppress(LimitError, CertificateError):
            budget = clock.renewed(work)
            if steps := way(claim, facts, setting, rules, budget, fresh):
                return _numbered(steps, facts)
    return None


def _numbered(steps: list[Single], facts: Collection[str]) -> list[Single]:
    """From s1 on, whatever labels the ways that failed have taken."""
    fresh = (label for number in count(1) if (label := f"s{number}") not in facts)
    new = dict(zip(dict.fromkeys(step.label for step in steps), fresh, strict=False))
    return [
        Single(new[label], claim, Use(rule, tuple(new.get(n, n) for n in cited)), link)
        for label, claim, (rule, cited), link in steps
    ]


def _calculated(
    claim: Claim,
    facts: Mapping[str, Claim],
    setting: Setting,
    rules: Collection[str],
    budget: Budget,
    fresh: Iterator[str],
) -> list[Single]:
    return Calculation(facts, setting, rules, fresh, budget).steps_to(claim)


def _from_tables(
    claim: Claim,
    facts: Mapping[str, Claim],
    setting: Setting,
    rules: Collection[str],
    budget: Budget,
    fresh: Iterator[str],
) -> list[Single]:
    """For an independence of a Bayesian network, or one of its equations."""
    suspects = laws.suspected(chances_in(claim), budget)
    statements = (s for s in suspects if is_its_equation(s, claim, budget))
    statement = claim if isinstance(claim, Independence) else next(statements, None)
    if statement is None or not {"factorization", "marginalize"} <= set(rules):
        return []
    steps = by_factorization(statement, setting, fresh, budget)
    for last in dict.fromkeys([statement, claim]) if steps else ():
        steps.append(Single(next(fresh), last, _by_definition(steps[-1].label, rules)))
    return steps


def _by_definition(label: str, rules: Collection[str]) -> Use:
    return Use("definition" if "definition" in rules else FACT, (label,))


def _searched(
    claim: Claim,
    facts: Mapping[str, Claim],
    setting: Setting,
    rules: Collection[str],
    budget: Budget,
    fresh: Iterator[str],
) -> list[Single]:
    if isinstance(claim, Equation):
        label, chain = next(fresh), _Chain(claim, facts, setting, rules, budget).find()
        return [Single(label, link, use, link=True) for link, use in chain]
    if not isinstance(claim, Independence):
        return []
    model = setting.model if "d_separation" in rules else None
    if model and is_blocked(model, claim, budget):
        return [Single(next(fresh), claim, Use("d_separation", (MODEL,)))]
    if by_axioms := _by_axioms(claim, facts, setting, rules, budget, fresh):
        return by_axioms
    if setting.family == "gaussian" or not (claim.x and claim.y):  # it has no equations
        return []
    links = _searched(defining_equation(claim), facts, setting, rules, budget, fresh)
    return links and [*links, Single(next(fresh), claim, _by_definition(links[0].label, rules))]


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
    return steps if all(single.use.rule in rules for single in steps) else []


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
        named = (name for stated in (claim, *self.facts.values()) for name, _ in events_in(stated))
        self.names = list(dict.fromkeys([*named, *(model.states if model else ())]))

    def find(self) -> list[tuple[Equation, Use]]:
        ends = self.claim.left, self.claim.right
        if self.algebra.same(*ends):
            return [(self.claim, Use("algebra", ()))] if "algebra" in self.rules else []
        paths: list[dict[object, list[Move]]] = [
            {self._key(end): [(end, Use("", ()))]} for end in ends
        ]
        order = count()
        queue = [(0, next(order), side, path) for side in (0, 1) for path in paths[side].values()]
        while queue:
            _, _, side, path = heappop(queue)
            for move in self._moves(path[-1][0]):
                with suppress(CertificateError):  # a divisor is formally zero
                    key = self._key(move[0])
                    if key in paths[side]:
                        continue
                    paths[side][key] = longer = [*path, move]
                    if key in paths[1 - side]:
                        links = self._joined(paths[0][key], paths[1][key])
                        if all(self._is_one_use(*link) for link in links):
                            return links
                    cost = _size(move[0]) + 5 * len(longer)
                    heappush(queue, (cost, next(order), side, longer))
        return []

    def _is_one_use(self, link: Equation, use: Use) -> bool:
        """A move may not show in the link, if what it brought in has cancelled."""
        facts = tuple(self.facts[label] for label in use.labels if label != MODEL)
        return REASONS[use.rule].fits(Question(link, facts, self.setting), self.budget)

    def _key(self, node: Expression) -> object:
        self.budget.spend(300)
        return frozenset(self.algebra.value(node, {}).items())

    def _joined(self, forward: list[Move], backward: list[Move]) -> list[tuple[Equation, Use]]:
        middles = [expression for expression, _ in forward + backward[-2::-1]][1:-1]
        lines = [self.claim.left, *middles, self.claim.right]
        uses = [use for _, use in forward[1:] + backward[:0:-1]]
        return [(Equation(*pair), use) for *pair, use in zip(lines, lines[1:], uses, strict=False)]

    def _moves(self, node: Expression) -> Iterator[Move]:
        present = chances_in(node)
        for label, fact in self.facts.items():
            rewrites = list(laws.of_fact(fact, present, self.budget))
            yield from ((tidy(put(node, *rewrite)), Use(FACT, (label,))) for rewrite in rewrites)
        for rule, (old, new) in self._expansions(node, present):
            if rule in self.rules:
                labels = (MODEL,) if REASONS[rule].of_model else ()
                yield tidy(put(node, old, new)), Use(rule, labels)

    def _expansions(self, node: Expression, present: list[Probability]) -> Iterator[Expansion]:
        for rewrite in laws.factorization(present, self.setting, self.budget):
            yield "factorization", rewrite
        if "d_separation" in self.rules and self.setting.model:
            for term in present:
                yield from self._by_separation(term)
        for term in present:
            yield from self._by_laws(term)
        for summation in (part for part in nodes_in(node) if isinstance(part, Sum)):
            for smaller in summed_out(summation):
                yield "marginalize", (summation, smaller)

    def _by_separation(self, term: Probability) -> Iterator[Expansion]:
        events, given = term.events, term.given
        smaller = [canonical_probability(events, rest) for _, rest in splits(given)]
        smaller += [canonical_probability(part, given) for part, rest in splits(events) if rest]
        for other in smaller:
            for rewrite in laws.d_separation((term, other), self.setting, self.budget):
                if rewrite.old == term:
                    yield "d_separation", rewrite

    def _by_laws(self, term: Probability) -> Iterator[Expansion]:
        for rule, expanded in expansions(term, self.names):
            is_replaced = rule == "definition" and rule not in self.rules
            yield "product_rule" if is_replaced else rule, (term, expanded)


def _size(expression: Expression) -> int:
    terms = (node for node in nodes_in(expression) if isinstance(node, Probability))
    return sum(2 + len(term.events + term.given) for term in terms)
