"""Whether proved steps, one after another, answer a question.

This knows nothing of labels, citations or reasons, so no policy on steps can admit a false goal.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from typing import assert_never

from indep.kernel.core.language import (
    Addition,
    Applied,
    Claim,
    Equation,
    Expression,
    Indexed,
    Inequality,
    Information,
    Intervention,
    Logarithm,
    Numeric,
    Parameter,
    Probability,
    Product,
    Proportional,
    Sum,
    conjuncts,
)
from indep.kernel.core.question import Question, names_new_state
from indep.kernel.core.schema import write
from indep.kernel.judgement import Judgement

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


def entails(question: Question, steps: Iterable[Judgement]) -> bool:
    """Whether each part of the claim is a premise, or a step that rests on the premises alone.

    A step counts if it is proved in the question's setting, with or without the model, from the
    premises and from earlier steps that count.
    """
    settings = [question.setting, question.setting.without_model()]
    known = {part for premise in question.premises for part in _parts(premise)}
    for step in steps:
        asked = step.question
        if asked.setting not in settings and write(asked.setting) == write(question.setting):
            settings.append(asked.setting)  # the same model, read a second time
        if (
            step.status == "proved"
            and asked.setting in settings
            and not names_new_state(asked.claim, question)
            and all(known.issuperset(_parts(premise)) for premise in asked.premises)
        ):
            known.update(_parts(asked.claim))
    return known.issuperset(_parts(question.claim))


def _parts(claim: Claim) -> Iterator[Hashable]:
    """Each conjunct, in a form that is the same whichever side is written first."""
    for part in conjuncts(claim):
        match part:
            case Equation(left, right):
                yield "=", _bag(map(_unordered, (left, right)))
            case Proportional(left, right, names):
                yield "proportional", _bag(map(_unordered, (left, right))), frozenset(names)
            case Inequality(left, right, sign):
                first, second = _unordered(left), _unordered(right)
                yield frozenset([(first, sign, second), (second, _MIRRORED[sign], first)])
            case _:
                yield part


def _unordered(expression: Expression) -> Hashable:
    """Without the order of terms, factors and events, on which no value depends.

    Nothing is cancelled: `a d / d` says less than `a`, as it is undefined where d is zero.
    """
    match expression:
        case Probability(events, given):
            return "probability", frozenset(events), frozenset(given)
        case Intervention(events, do, given):
            return "intervention", frozenset(events), frozenset(do), frozenset(given)
        case Information(x, y, z):
            return "information", _bag(map(frozenset, (x, y))), frozenset(z)
        case Product(factors, divisors):
            return "product", _bag(map(_unordered, factors)), _bag(map(_unordered, divisors))
        case Addition(terms):
            return "addition", _bag((sign, _unordered(term)) for sign, term in terms)
        case Sum(names, body):
            return "sum", _bag(names), _unordered(body)
        case Indexed(operator, span, body):
            return operator, span, _unordered(body)
        case Logarithm(argument, natural):
            return "logarithm", natural, _unordered(argument)
        case Applied() | Parameter() | Numeric() | Fraction():
            return expression
    assert_never(expression)


def _bag(items: Iterable[Hashable]) -> Hashable:
    return frozenset(Counter(items).items())
