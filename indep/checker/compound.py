"""What a teacher counts as one use, though it is several of a law or of a fact.

That is total probability, a sum over several variables, putting in the given numbers, and doing one
thing to both sides of a fact. After those come the usual moves of two or three uses.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product

from indep.checker import laws
from indep.checker.given_numbers import on_each_side, rewritten, with_numbers
from indep.checker.goals import value_in
from indep.checker.moves import (
    absent_from,
    bayes_in_full,
    tidy,
    totals,
    with_sums_done,
    written_out,
)
from indep.checker.reasons import (
    REASONS,
    holds_after_one,
    is_its_equation,
    is_rearranging,
    restates,
)
from indep.checker.uninterpreted import canonical_probability, chances_in
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Addition,
    And,
    Claim,
    Equation,
    Expression,
    Independence,
    Inequality,
    Probability,
    Product,
    Proportional,
    Sum,
    conjuncts,
    events_in,
    free_names,
    nodes_in,
    operands,
    rebuilt,
    slot_of,
)
from indep.kernel.core.question import Question, Setting

_MOST_CHOICES = 200


def is_summing(step: Question, budget: Budget) -> bool:
    """Total probability, or any number of sums carried out or written out."""
    if is_rearranging(step, budget):
        return False
    declared, present = step.setting.declared, chances_in(step.claim)
    budget.spend(20 * len(present) ** 2)
    done = on_each_side(step.claim, with_sums_done)
    listed = on_each_side(step.claim, lambda side: written_out(side, declared))
    return (
        holds_after_one(step, totals(present, declared), budget)
        or is_rearranging(step.about(done), budget)
        or is_rearranging(step.about(listed), budget)
    )


def is_total_probability(step: Question, budget: Budget) -> bool:
    """Unlike a plain sum, it changes the conditions, and so has the product rule in it."""
    return len({term.given for term in chances_in(step.claim)}) > 1 and is_summing(step, budget)


def is_bayes_in_full(step: Question, budget: Budget) -> bool:
    terms, declared = chances_in(step.claim), step.setting.declared
    return any(holds_after_one(step, bayes_in_full(term, declared), budget) for term in terms)


def numbers_used(
    claim: Claim, facts: Mapping[str, Claim], setting: Setting, budget: Budget
) -> tuple[str, ...] | None:
    """The labels of the numbers that leave only arithmetic, if some do."""
    filled, labels = with_numbers(claim, facts, setting.declared, budget)
    is_sum = bool(labels) or not chances_in(claim)
    return labels if is_sum and is_rearranging(Question(filled, (), setting), budget) else None


def sums_both_sides(claim: Claim, fact: Claim, budget: Budget) -> bool:
    """Whether the claim is the fact, summed over the variables that the claim has lost."""
    if not isinstance(fact, Equation):
        return False
    lost = tuple(slot for slot in free_names(fact) if slot not in free_names(claim))
    if not lost:
        return False
    summed = on_each_side(fact, lambda side: with_sums_done(Sum(lost, side)))
    return restates(on_each_side(claim, with_sums_done), summed, budget)


def scales_both_sides(claim: Claim, fact: Claim, setting: Setting, budget: Budget) -> bool:
    """Whether it is the fact times or over the probability of a condition, each side simplified."""
    if not (isinstance(claim, Equation) and isinstance(fact, Equation)):
        return False
    if set(free_names(claim)) != set(free_names(fact)):
        return False

    def is_simplified(side: Expression, scaled: Expression) -> bool:
        link = Question(Equation(side, scaled), (), setting)
        return is_rearranging(link, budget) or REASONS["product_rule"].fits(link, budget)

    pairings = [(fact.left, fact.right), (fact.right, fact.left)]
    return any(
        is_simplified(claim.left, Product((left, scale)))
        and is_simplified(claim.right, Product((right, scale)))
        for scale, (left, right) in product(_scales(claim, fact), pairings)
    )


def _scales(claim: Equation, fact: Equation) -> Iterator[Expression]:
    for given in dict.fromkeys(term.given for term in chances_in(claim, fact) if term.given):
        condition = canonical_probability(given)
        yield condition
        yield Product((Fraction(1),), (condition,))


def above_and_below(claim: Claim) -> list[Equation]:
    """From a / b = c / d, the claims a = c and b = d. A conditional is a fraction too."""
    if not isinstance(claim, Equation):
        return []
    left, right = _as_fraction(claim.left), _as_fraction(claim.right)
    return [Equation(*pair) for pair in zip(left, right, strict=True)] if left and right else []


def side_by_side(claim: Claim, fact: Claim) -> Iterator[tuple[Equation, Equation]]:
    """What it takes to pass from a = b to c = d: that a = c and b = d, or the other way round."""
    if isinstance(claim, Equation) and isinstance(fact, Equation):
        yield Equation(fact.left, claim.left), Equation(fact.right, claim.right)
        yield Equation(fact.left, claim.right), Equation(fact.right, claim.left)


def _as_fraction(side: Expression) -> tuple[Expression, Expression] | None:
    if isinstance(side, Probability) and side.given:
        return canonical_probability(side.events + side.given), canonical_probability(side.given)
    if isinstance(side, Product) and side.divisors:
        return tidy(Product(side.factors)), tidy(Product(side.divisors))
    if isinstance(side, Sum) and isinstance(side.body, Product) and side.body.divisors:
        above, below = tidy(Product(side.body.factors)), tidy(Product(side.body.divisors))
        if set(side.names).isdisjoint(free_names(below)):
            return Sum(side.names, above), below
    return None


def sums_tables(step: Question, budget: Budget) -> bool:
    """On A -> B -> C, P(C | A) is the sum over B of P(B | A) P(C | B), as P(A) cancels."""
    step = step.about(on_each_side(step.claim, with_sums_done))
    rewrites = []
    for term in (term for term in chances_in(step.claim) if term.given):
        if any(isinstance(state, str) for _, state in term.events):
            continue  # no sum ranges over a named state
        absent = absent_from(term, list(step.model.states) if step.model else [])
        joint = canonical_probability([*term.events, *term.given, *absent])
        for _, tables in laws.factorization([joint], step.setting, budget) if absent else ():
            above = with_sums_done(Sum(tuple(map(slot_of, absent)), tables))
            below = with_sums_done(Sum(tuple(map(slot_of, [*term.events, *absent])), tables))
            if any(isinstance(node, Sum) for node in nodes_in(above)):
                rewrites.append(laws.Rewrite(term, Product((above,), (below,))))
    return holds_after_one(step, rewrites, budget)


def shows_independence(fact: Claim, claim: Claim, budget: Budget) -> bool:
    """Whether the claim is X ⊥ Y | Z or its equation, and the fact shows it by its form.

    P(X | Y, Z) may be free of Y, or the joint may have no factor that holds both X and Y.
    """
    if not isinstance(fact, Equation | Proportional):
        return False
    if isinstance(claim, Independence):
        return _separates(fact, claim)
    return any(
        _separates(fact, statement) and is_its_equation(statement, claim, budget)
        for statement in laws.suspected(chances_in(claim), budget)
    )


def _separates(fact: Equation | Proportional, statement: Independence) -> bool:
    x, y = set(statement.x), set(statement.y)
    whole = {(name, None) for name in (*x, *y, *statement.z)}
    for term, other in ((fact.left, fact.right), (fact.right, fact.left)):
        if isinstance(term, Probability) and {*term.events, *term.given} == whole:
            other = tidy(other)
            factors = other.factors + other.divisors if isinstance(other, Product) else (other,)
            scopes = [set(dict(events_in(factor, free=True))) for factor in factors]
            if all(x.isdisjoint(s) or y.isdisjoint(s) for s in (*scopes, set(dict(term.given)))):
                return not statement.context and set().union(*scopes) <= set(dict(whole))
    return False


def solves(claim: Claim, fact: Claim, setting: Setting, budget: Budget) -> bool:
    """Whether the claim gives the one unknown of the fact, as a probability is got from odds."""
    if not isinstance(fact, Equation) or (value := value_in(claim)) is None:
        return False
    unknown, number = value

    def fits(tried: Expression) -> bool:
        return bool(numbers_used(fact, {"tried": Equation(unknown, tried)}, setting, budget))

    # A fact that another number would fit as well does not give this one.
    return fits(number) and not fits(Addition(((1, number), (1, Fraction(1, 997)))))


def normalises(claim: Claim, fact: Claim, budget: Budget) -> bool:
    """Whether it is a = b / sum b, and the fact is a ∝ b."""
    if not (isinstance(claim, Equation) and isinstance(fact, Proportional)):
        return False
    normalised = Product((fact.right,), (Sum(fact.names, fact.right),))
    return restates(claim, Equation(fact.left, normalised), budget)


def defines_each(step: Question, budget: Budget) -> bool:
    """Whether one side is the other with each conditional written as its ratio, uncancelled."""
    if not isinstance(step.claim, Equation):
        return False
    ratios = on_each_side(step.claim, _as_ratios)
    left, right = (set(chances_in(side)) for side in operands(ratios))
    is_shown = any(not any(t.given for t in chances_in(side)) for side in operands(step.claim))
    return is_shown and left == right and is_rearranging(step.about(ratios), budget)


def _as_ratios(node: Expression) -> Expression:
    if isinstance(node, Probability) and (fraction := _as_fraction(node)):
        return Product((fraction[0],), (fraction[1],))
    return rebuilt(node, _as_ratios)


def ratio_of_facts(step: Question, facts: Mapping[str, Claim], budget: Budget) -> tuple[str, ...]:
    """The labels of a numerator and a denominator, worked out before, that give a conditional."""

    def values(marginal: Expression) -> Iterator[tuple[str, Expression]]:
        for label, fact in facts.items():
            rewrites = laws.of_fact(fact, chances_in(marginal), budget)
            yield from ((label, new) for old, new in rewrites if old == marginal)

    for term in chances_in(step.claim):
        parts = _as_fraction(term)
        for (first, above), (second, below) in product(*map(values, parts)) if parts else ():
            if holds_after_one(step, [laws.Rewrite(term, Product((above,), (below,)))], budget):
                return first, second
    return ()


def equations_put_in(
    step: Question, facts: Mapping[str, Claim], budget: Budget
) -> Iterator[tuple[str, ...]]:
    """The labels of equations, each for one of its probabilities, that leave only rearranging."""
    present = chances_in(step.claim)
    choices: dict[Expression, list[tuple[str, laws.Rewrite] | None]] = {t: [] for t in present}
    for label, fact in reversed(list(facts.items())):
        if isinstance(fact, Equation) and isinstance(fact.left, Probability):
            for rewrite in laws.of_fact(fact, present, budget):
                if rewrite.old in choices:
                    choices[rewrite.old].append((label, rewrite))
    for choice in islice(product(*([*ways, None] for ways in choices.values())), _MOST_CHOICES):
        claim, chosen = step.claim, list(filter(None, choice))
        for _, rewrite in chosen:
            claim = rewritten(claim, rewrite)
        if chosen and is_rearranging(step.about(claim), budget):
            yield tuple(dict.fromkeys(label for label, _ in chosen))


def is_in_potentials(fact: Claim) -> bool:
    """Whether it gives one probability by products and sums of functions alone."""
    if not (isinstance(fact, Equation) and isinstance(fact.left, Probability)):
        return False
    has_others = any(isinstance(node, Probability | Addition) for node in nodes_in(fact.right))
    return any(events_in(fact.right)) and not has_others


def link_from(last: Equation, claim: Claim) -> Claim | None:
    """b = c, for a = c after a = b."""
    links: list[Claim] = []
    for part in conjuncts(claim):  # a rounded value is two inequalities
        if isinstance(part, Equation | Inequality) and part.left == last.left:
            links.append(replace(part, left=last.right))
        elif isinstance(part, Equation) and part.right == last.right:
            links.append(replace(part, right=last.left))
        else:
            return None
    return And(tuple(links)) if len(links) > 1 else links[0]
