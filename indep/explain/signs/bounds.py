"""A comparison shown directly: one identity, and then the signs of its terms."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, islice, product

from indep.explain.signs.laws import BAYES, TOTAL, reason_for
from indep.explain.signs.solving import as_product, as_sum
from indep.explain.signs.terms import Quantity, Term, as_number, chain, relation_of
from indep.explain.signs.vocabulary import NOT_NEGATIVE, Vocabulary, has_divisor, is_fixed
from indep.kernel.core.language import Addition, Expression, Not, Product, nodes_in
from indep.kernel.signs.conditions import NONNEGATIVE, ZERO, Signs
from indep.kernel.tables.evaluate import SIGNS
from indep.render.blocks import Block, Formulas, Prose, Row, Text
from indep.text.printing.notation import Math, joined, math

_MOST_CANDIDATES = 400
_MOST_TERMS = 16
_FEW_PREMISES = 3
_ONE = Fraction(1)


def comparison(vocabulary: Vocabulary) -> list[Block]:
    """Nothing, unless an identity of a few terms shows the claim."""
    first, second, allowed = vocabulary.claim
    left, right = vocabulary.quantity(first), vocabulary.quantity(second)
    if _may_jump(first) or _may_jump(second):
        return []
    if isinstance(vocabulary.step.goal.claim, Not):  # a denial also says that both have a value
        has_value = vocabulary.is_defined(Term(_ONE, (left, right)))
        if not has_value or has_divisor(first) or has_divisor(second):
            return []
    if not left.value - right.value:
        return _identity(left, right, second, vocabulary) if 0 in allowed else []
    if as_number(left.value) is not None and not left.probabilities:
        left, right, allowed = right, left, Signs(-sign for sign in allowed)
    if terms := _signed_terms(left, right, allowed, vocabulary):
        return [_chain(left, right, terms, vocabulary)]
    if allowed == ZERO:
        at_most = _signed_terms(left, right, Signs(SIGNS["<="]), vocabulary)
        if at_most and (at_least := _signed_terms(left, right, NONNEGATIVE, vocabulary)):
            chains = [_chain(left, right, terms, vocabulary) for terms in (at_most, at_least)]
            return [chains[0], Text("And the other way round:"), chains[1]]
    return []


def _may_jump(side: Expression) -> bool:
    """A zero beside an undefined quotient makes a product 0, which its formula may not say."""
    products = (node for node in nodes_in(side) if isinstance(node, Product))
    return any(len(node.factors) > 1 and any(map(has_divisor, node.factors)) for node in products)


def _identity(
    left: Quantity, right: Quantity, side: Expression, vocabulary: Vocabulary
) -> list[Block]:
    """The two sides are equal with no premise: name the law, and show what each adds up to."""
    law = reason_for(left, _as_terms(side, vocabulary), vocabulary)
    if law[0] in (BAYES, TOTAL):
        return [Text("This is ", *law, ".")]
    marginals = vocabulary.marginals
    finest = max((len(q.probabilities[0].events) for q in marginals), default=0)
    outcomes = [Term(_ONE, (q,)) for q in marginals if len(q.probabilities[0].events) == finest]
    terms = as_sum(left.value, [*outcomes, *(term.scaled(-1) for term in outcomes)], vocabulary)
    lead, total = ("The two sides are equal by ", *law, "."), vocabulary.written(terms or [])
    says_more = as_number(left.value) is None and total not in (left.shown, right.shown)
    if not (terms and says_more) or len(terms) > _MOST_TERMS // 2:
        return [Text(*lead)]
    return [Text(*lead, " Split into outcomes, each is"), Formulas([Row(total)])]


def _as_terms(side: Expression, vocabulary: Vocabulary) -> list[Term]:
    """The user's own sum of products, so that its law can be recognized."""
    terms = []
    for sign, part in side.terms if isinstance(side, Addition) else [(1, side)]:
        whole = part if isinstance(part, Product) else Product((part,))
        above, below = (tuple(map(vocabulary.quantity, p)) for p in (whole.factors, whole.divisors))
        terms.append(Term(sign * _ONE, above, below))
    return terms


def _signed_terms(
    left: Quantity, right: Quantity, allowed: Signs, vocabulary: Vocabulary
) -> list[Term] | None:
    """Terms that add up to left minus right, and whose signs give it one of the allowed."""
    for terms in _attempts(left, right, allowed, vocabulary):
        is_usable = terms and len(terms) <= _MOST_TERMS and all(map(vocabulary.is_defined, terms))
        if terms and is_usable and _signs_of_sum(terms) <= allowed:
            return terms if 0 not in allowed else list(map(_weakened, terms))
    return None


def _weakened(term: Term) -> Term:
    """A claim that allows equality needs no word on why a probability is positive."""
    above = (q._replace(signs=NONNEGATIVE) if q.is_probability else q for q in term.above)
    return term._replace(above=tuple(above))


def _attempts(
    left: Quantity, right: Quantity, allowed: Signs, vocabulary: Vocabulary
) -> Iterator[list[Term] | None]:
    """The plainest first: a sum of premises and probabilities, one product, a sum of products."""
    difference = left.value - right.value

    def sums(candidates: list[Term]) -> Iterator[list[Term] | None]:
        if len(candidates) > _MOST_CANDIDATES:
            return
        both = [
            term.scaled(sign)
            for term in filter(vocabulary.is_defined, candidates)
            for sign in (1, -1)
        ]
        for sign in sorted(allowed - ZERO) or [0]:
            usable = [term for term in both if term.signs <= {0, sign}]
            yield as_sum(difference, usable, vocabulary, 0 not in allowed)

    # That the left side is positive may not be given as its own reason.
    probabilities = [
        probability
        for probability in (*vocabulary.marginals, *vocabulary.conditionals)
        if probability.shown != left.shown
        or 0 in probability.signs
        or vocabulary.step.goal.positive
    ]
    vocabulary.budget.spend(30 * len(probabilities) * len(vocabulary.premises))
    weighted = [Term(_ONE, pair) for pair in product(probabilities, _worth_weighting(vocabulary))]
    alone = (*vocabulary.premises, *probabilities, *vocabulary.other_factors)
    plain = [Term(_ONE), *(Term(_ONE, (q,)) for q in alone), *filter(_weighs_a_condition, weighted)]
    yield from sums(plain)
    factored = as_product(difference, vocabulary)
    if factored and [factor.shown for factor in factored.above] != [left.shown]:
        yield [factored]
    leaves = left.probabilities + right.probabilities
    conditions = dict.fromkeys(leaf.given for leaf in leaves if leaf.given and is_fixed(leaf.given))
    for candidates in (plain, plain + weighted):
        if candidates is not plain:
            yield from sums(candidates)
        for divisor in map(vocabulary.probability, conditions):
            yield from sums([term._replace(below=(divisor,)) for term in candidates])
    pairs = combinations_with_replacement(probabilities, 2)
    yield from sums(
        [*plain, *weighted, *(Term(_ONE, pair) for pair in islice(pairs, _MOST_CANDIDATES))]
    )


def _worth_weighting(vocabulary: Vocabulary) -> list[Quantity]:
    """Among several premises, those like P(A) > 0 only say that a condition is possible."""
    return [
        premise
        for premise in vocabulary.premises
        if len(vocabulary.premises) <= _FEW_PREMISES
        or not (
            premise.sides[0].is_probability
            and not premise.sides[1].value
            and 0 not in premise.signs
        )
    ]


def _weighs_a_condition(term: Term) -> bool:
    """As in the law of total probability, the weight is that of what the premise is given."""
    (weight,), premise = term.above[0].probabilities, term.above[1]
    return not weight.given and any({*weight.events} <= {*p.given} for p in premise.probabilities)


def _signs_of_sum(terms: Sequence[Term]) -> Signs:
    """No two of them have opposite signs."""
    each = [term.signs for term in terms]
    return Signs().union(*each) - (ZERO if any(0 not in signs for signs in each) else set())


def _chain(left: Quantity, right: Quantity, terms: list[Term], vocabulary: Vocabulary) -> Formulas:
    lines = _by_replacing(left, right, terms, vocabulary)
    if lines is None:
        left = vocabulary.difference(left, right)
        turned = [_turned(term, vocabulary) for term in terms]
        lines = [
            ("=", vocabulary.written(turned), ("by ", *reason_for(left, terms, vocabulary))),
            (relation_of(_signs_of_sum(terms)), math("0"), _why(terms, vocabulary)),
        ]
    rows, previous = [], left.shown
    for relation, formula, reason in lines:
        if relation != "=" or _in_any_order(formula) != _in_any_order(previous):
            is_premise = len(reason) == 2 and f"{previous} {relation} {formula}" == str(reason[1])
            rows.append(Row(math(relation, " ", formula), ("a premise",) if is_premise else reason))
            previous = formula
    return chain(left.shown, rows)


def _turned(term: Term, vocabulary: Vocabulary) -> Term:
    """A book writes P(A) (1 - x), and not -P(A) (x - 1)."""
    if term.times > 0 or not term.above or not term.above[-1].sides:
        return term
    first, second = term.above[-1].sides
    if not second.value:
        return term
    return Term(-term.times, (*term.above[:-1], vocabulary.difference(second, first)), term.below)


def _in_any_order(formula: Math) -> list[str]:
    return sorted(re.findall(r"P\([^)]*\)|[^\s()]+", str(formula)))


def _by_replacing(
    left: Quantity, right: Quantity, terms: list[Term], vocabulary: Vocabulary
) -> list[tuple[str, Math, Prose]] | None:
    """Write the left side in terms of the premises, and then put in their other sides."""
    before, after, dropped = [], [], []
    for term in terms:
        premises = [factor for factor in term.above if factor.sides]
        if len(premises) > 1:
            return None
        if premises:
            others = tuple(factor for factor in term.above if not factor.sides)
            old, new = premises[0].sides
            if term.times < 0 and as_number(new.value) is None:
                old, new, term = new, old, term.scaled(-1)
            before.append(term._replace(above=(old, *others)))
            after.append(term._replace(above=(new, *others)))
        elif term.above or term.below:
            dropped.append(term)
    rest = left.value - vocabulary.value(before + dropped)
    kept = []
    if as_number(rest) is None:
        kept, rest = [Term(_ONE, (right._replace(is_sum=False),))], rest - right.value
    if (constant := as_number(rest)) is None or (kept and any(term.below for term in terms)):
        return None
    number = [Term(constant)] if constant else []
    bound, steps = (
        vocabulary.value([*kept, *after, *number]),
        [t for t in terms if t.above or t.below],
    )
    slack = as_number(bound - right.value)
    if slack is None or (slack and as_number(bound) is None):
        return None
    expanded = [*kept, *before, *number, *dropped]
    in_premises = str(vocabulary.written(before))
    sides = (left, right) if kept else (left,)
    if len(expanded) > 1 and any(str(side.shown) in in_premises for side in sides):
        return None  # it would explain a side by itself
    lines = [("=", vocabulary.written(expanded), ("by ", *reason_for(left, expanded, vocabulary)))]
    if steps:
        replaced = [term for term in (*kept, *after, *number) if vocabulary.value([term])]
        lines.append(
            (
                relation_of(_signs_of_sum(steps)),
                vocabulary.written(replaced),
                _why(steps, vocabulary),
            )
        )
    if not slack:
        needs_law = any(q.probabilities for term in after for q in term.above)
        why = ("by ", *reason_for(right, [*kept, *after, *number], vocabulary)) if needs_law else ()
        return [*lines, ("=", right.shown, why)]
    value = vocabulary.numeral(as_number(bound) or Fraction(0))
    return [*lines, ("=", value, ()), (">" if slack > 0 else "<", right.shown, ())]


def _why(terms: Sequence[Term], vocabulary: Vocabulary) -> Prose:
    """The premises that are used, and then why the other factors have their signs."""
    premises = [q for term in terms for q in term.above if q.sides]
    others = [q for term in terms if term.signs != ZERO for q in term.above if not q.sides]
    strict = next((term for term in terms if 0 not in term.signs), Term(_ONE))
    positive = {q.shown: None for q in strict.above + strict.below if q.is_probability}
    is_assumed = bool(positive) and vocabulary.step.goal.positive
    facts: list[Prose] = []
    if is_assumed:
        facts.append(("every outcome has a positive probability",))
    elif positive:
        facts.append((math(joined(" ", positive), " > 0"),))
    facts += dict.fromkeys(q.reason for q in others if q.shown not in positive)
    only_weights = all(any(q.sides for q in term.above) for term in terms)
    if is_assumed or only_weights:
        facts = [fact for fact in facts if fact != NOT_NEGATIVE]
    since = [part for fact in facts for part in (" and ", *fact)][1:]
    if not premises:
        return ("as ", *since) if since else ()
    cited = joined("; ", dict.fromkeys(math(*premise.reason) for premise in premises), 5)
    return ("by ", cited, *((", and as ", *since) if since else ()))
