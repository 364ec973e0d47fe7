"""Take the logarithms out of a comparison, group by group, and ask the other searches the rest."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import prod

from indep.kernel.calculus.terms import conditional, exponents
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import Atom
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    Addition,
    Claim,
    Equation,
    Expression,
    Inequality,
    Logarithm,
    Probability,
    Product,
    nodes_in,
    writes_logarithm,
)
from indep.kernel.core.logic import Premise, is_given
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.kernel.core.wellformed import check_node, has_information
from indep.kernel.logarithms.rules import (
    Entropy,
    Gathering,
    Gibbs,
    Group,
    Surprisal,
    comparison_of,
    gathered,
)
from indep.kernel.logarithms.terms import LogTerm, logarithms_of, product_of, without
from indep.kernel.tables.evaluate import evaluate
from indep.kernel.tables.joint import Joint
from indep.kernel.tables.logpolynomial import LogPolynomial
from indep.search.calculus.candidates import ordered
from indep.search.calculus.vectors import size_then_text
from indep.search.core.scheduler import DECIDES, PROVES, Cost, Finding, Job, Quota, Search, proved

Step = Gathering | Gibbs | Entropy | Surprisal

_MOST_STEPS = 80
_MOST_FIRST_TERMS = 4


class LogarithmProver:
    """`plainly` proves a goal that has no logarithm."""

    def __init__(self, plainly: Callable[[Question], Rule | None], budget: Budget) -> None:
        self._plainly, self.budget = plainly, budget
        self._known: dict[Claim, Rule | None] = {}
        self._steps_left = _MOST_STEPS

    def prove(self, goal: Question) -> Rule | None:
        """Each goal has the premises and the setting of the first."""
        if is_given(goal):
            return Premise()
        if goal.claim not in self._known:
            self._known[goal.claim] = None
            with suppress(CertificateError):
                check_node(goal.claim, goal.setting)
                method = self._in_steps if writes_logarithm(goal.claim) else self._plainly
                self._known[goal.claim] = method(goal)
        return self._known[goal.claim]

    def _in_steps(self, goal: Question) -> Rule | None:
        for step in self._steps(goal):
            self._steps_left -= 1
            if self._steps_left < 0:
                return None
            try:
                claims = step.claims(goal, self.budget)
            except CertificateError:
                continue
            if all(self.prove(goal.about(claim)) for claim in claims):
                return replace(step, proofs=tuple(filter(None, map(self._known_proof, claims))))
        return None

    def _known_proof(self, claim: Claim) -> Rule | None:
        return self._known.get(claim, Premise())

    def _steps(self, goal: Question) -> Iterator[Step]:
        claim = comparison_of(goal)
        terms = logarithms_of(claim, self.budget)
        if has_information(claim):
            yield from self._entropy(goal, terms)
        widest = sorted(range(len(terms)), key=lambda number: -len(terms[number].bound))
        groups = (self._group(goal, terms, first) for first in widest)
        seen: set[frozenset[int]] = set()
        for group in groups:
            members = frozenset(number for number, _ in group.terms)
            if members not in seen and len(seen) < _MOST_FIRST_TERMS:
                seen.add(members)
                yield from self._with_group(goal, group)
        if has_information(claim):
            yield from (Surprisal(by_state, ()) for by_state in (False, True))
        else:
            yield from self._entropy(goal, terms)

    def _entropy(self, goal: Question, terms: list[LogTerm]) -> Iterator[Step]:
        """The first term that is an entropy. The order does not matter."""
        for number, term in enumerate(terms):
            step = Entropy(number, _number_in(term.weight), ())
            with suppress(CertificateError):
                if self.prove(goal.about(step.claims(goal, self.budget)[0])):
                    yield step
                    return

    def _group(self, goal: Question, terms: list[LogTerm], first: int) -> Group:
        """The first term, with each other whose weight is a multiple of its."""
        members, unit = [(first, Fraction(1))], _number_in(terms[first].weight)
        for number, term in enumerate(terms):
            member = number, _number_in(term.weight) / unit
            with suppress(CertificateError):
                pair = gathered(goal, Group((members[0], member)), self.budget)
                if self.prove(goal.about(pair.conditions[1])):
                    members.append(member)
        return Group(tuple(members))

    def _with_group(self, goal: Question, group: Group) -> Iterator[Step]:
        claim = comparison_of(goal)
        rest = without(claim, [number for number, _ in group.terms])
        bits = _arithmetic(Addition(((1, rest.left), (-1, rest.right))), self.budget)
        if bits is None:  # the group itself may be a number, as log 2 is
            bits = self._value_of(goal, group)
        for chosen in [replace(group, bits=bits), group] if bits else [group]:
            yield Gathering(chosen, False, ())
            if isinstance(claim, Inequality):
                yield from self._gibbs(goal, chosen, claim.sign)
                yield Gathering(chosen, True, ())

    def _value_of(self, goal: Question, group: Group) -> Fraction | None:
        """Minus the value of the group, if that is a fraction."""
        terms = logarithms_of(comparison_of(goal), self.budget)
        chosen = (terms[number] for number, _ in group.terms)
        total = Addition(tuple((-t.sign, product_of([t.weight, t.logarithm])) for t in chosen))
        return _arithmetic(total, self.budget)

    def _gibbs(self, goal: Question, group: Group, sign: str) -> Iterator[Step]:
        """The other weight is what is left once the first has cancelled."""
        try:
            whole = gathered(goal, group, self.budget)
        except CertificateError:
            return
        up, down = (whole.above, whole.below) if sign == "<=" else (whole.below, whole.above)
        powers = Counter(_powers(whole.weight, 1))
        powers.update(_powers(up, 1))
        powers.update(_powers(down, -1))
        if whole.bound:
            others = product_of((+powers).elements(), (-powers).elements()), _conditionals(powers)
            yield from (Gibbs(group, other, ()) for other in dict.fromkeys(others) if other)


def _conditionals(powers: Counter[Expression]) -> Expression | None:
    """The same product with no divisor, if each marginal below is part of one above."""
    if not all(isinstance(factor, Probability) for factor in powers if factor != 1):
        return None
    above, below = (
        [
            conditional(frozenset(p.events), frozenset(p.given))
            for p in side.elements()
            if isinstance(p, Probability)
        ]
        for side in (+powers, -powers)
    )
    marginals = Counter({atom: int(power) for atom, power in exponents(above, below).items()})
    conditions = sorted((-marginals).elements(), key=size_then_text, reverse=True)
    factors = []
    for atom in sorted((+marginals).elements(), key=size_then_text):
        given: Atom = next((part for part in conditions if part < atom), frozenset())
        if given:
            conditions.remove(given)
        factors.append(Probability(tuple(ordered(atom - given)), tuple(ordered(given))))
    return None if conditions else product_of(factors)


def _powers(node: Expression, power: int) -> Counter[Expression]:
    if not isinstance(node, Product):
        return Counter({node: power})
    powers: Counter[Expression] = Counter()
    for sign, parts in ((1, node.factors), (-1, node.divisors)):
        for part in parts:
            powers.update(_powers(part, sign * power))
    return powers


def _number_in(weight: Expression) -> Fraction:
    """The product of its numbers, or 1 in the place of 0."""
    numbers = ((part, power) for part, power in _powers(weight, 1).items())
    return prod(
        (n**power for n, power in numbers if isinstance(n, Fraction) and n), start=Fraction(1)
    )


def _arithmetic(node: Expression, budget: Budget) -> Fraction | None:
    if not all(isinstance(p, Fraction | Addition | Product | Logarithm) for p in nodes_in(node)):
        return None
    if (value := evaluate(Joint({}, (), False, budget), node, {}, {})) is None:
        return None
    terms = LogPolynomial.of(value).in_lowest_terms(budget).terms
    return None if any(terms) else sum(terms.values(), Fraction(0))


def _applies(job: Job) -> bool:
    claim = job.question.claim
    return isinstance(claim, Equation | Inequality) and writes_logarithm(claim)


def _run(job: Job) -> Iterator[Finding]:
    def plainly(goal: Question) -> Rule | None:
        return job.child(goal, wanted=DECIDES, most=job.quota.cost, only=None).solve().rule

    if proof := LogarithmProver(plainly, job.budget).prove(job.question):
        yield proved(proof)


_TURNS = Quota(Cost.QUICK), Quota(Cost.MODERATE)
LOGARITHMS = Search("the laws of logarithms", _applies, _TURNS, _run, PROVES)
