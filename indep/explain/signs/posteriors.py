"""A probability that numbers among the premises fix, worked out as a textbook would."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import (
    Applied,
    Equation,
    Expression,
    Inequality,
    Names,
    Parameter,
    Probability,
    events_in,
    free_names,
    nodes_in,
)
from indep.kernel.core.model import ancestors
from indep.kernel.tables.evaluate import evaluate
from indep.kernel.tables.joint import Joint
from indep.render.blocks import Block, Formulas, Row, Text
from indep.render.figures import number_style, valued
from indep.text.printing.notation import Math, joined, math
from indep.text.printing.printer import printed

_MOST_TERMS = 8

Key = tuple[tuple[str, str], frozenset[tuple[str, str]]]  # a state, and those of its parents


def posterior(step: Derivation) -> list[Block]:
    """Nothing, unless the claim compares a probability with a number and the entries are given."""
    claim, goal = step.goal.claim, step.goal
    if step.rule.name != "signs" or not isinstance(claim, Equation | Inequality):
        return []
    asked, number = claim.left, claim.right
    if not isinstance(asked, Probability):
        asked, number = number, asked
    if not isinstance(asked, Probability) or free_names(claim) or any(events_in(number)):
        return []
    if step.rule.blocks is not None:
        parents = {members[0]: above for members, above in step.rule.blocks if len(members) == 1}
    else:
        parents = dict(goal.model.parents) if goal.model and goal.model.directed else {}
    names, states = ancestors(parents, dict(events_in(asked))), goal.setting.declared
    if not all(name in parents and states.get(name) for name in names):
        return []
    family = {name: (states[name] or (), parents[name]) for name in names}
    if prod(len(family[n][0]) for n in names if n not in dict(asked.given)) > _MOST_TERMS:
        return []
    stated = _stated_entries(step)
    values = _completed(stated, family)
    if entry := _one_entry(asked, values, stated):
        return entry
    sums = [list(_products(family, asked.events + asked.given))]
    if asked.given:
        sums.append(list(_products(family, asked.given)))
    if not all(key in values for terms in sums for term in terms for key in term):
        return []
    totals = [sum(prod(values[key] for key in term) for term in terms) for terms in sums]
    if not totals[-1] or not all(sums):
        return []
    show = number_style(values)
    in_entries = _ratio([[joined(" ", map(_named, term)) for term in terms] for terms in sums])
    numbers = _ratio(
        [[joined(" * ", (show(values[k]) for k in t)) for t in terms] for terms in sums]
    )
    value = valued(Fraction(totals[0]) / (totals[1] if asked.given else 1))
    if asked.given:
        law = "Bayes' rule"
    else:
        law = "the chain rule" if len(sums[0]) == 1 else "the law of total probability"
    return [Text(f"By {law}, with the numbers put in:"), _chain(asked, in_entries, numbers, value)]


def _chain(asked: Probability, in_entries: Math, numbers: Math, value: Math) -> Formulas:
    rows = [Row(math("= ", in_entries), (), printed(asked)), Row(math("= ", numbers)), Row(value)]
    return Formulas(rows)


def _one_entry(
    asked: Probability, values: Mapping[Key, Fraction], stated: Mapping[Key, Fraction]
) -> list[Block]:
    """Nothing, unless what is asked is itself an entry: a stated one, or the last of its row."""
    key = cast(Key, (asked.events[0], frozenset(asked.given)))
    if len(asked.events) > 1 or key not in values:
        return []
    if key in stated:
        return [Text("A premise gives ", printed(asked), " ", valued(values[key]), ".")]
    others = {k: value for k, value in stated.items() if (k[0][0], k[1]) == (key[0][0], key[1])}
    show = number_style(others)
    in_entries = joined(" - ", [math("1"), *map(_named, others)])
    numbers = joined(" - ", [math("1"), *map(show, others.values())])
    lead = Text("The probabilities of a variable's states add up to 1:")
    return [lead, _chain(asked, in_entries, numbers, math("= ", show(values[key])))]


def _as_number(expression: Expression) -> Any:
    """Its value if it is mere arithmetic, and otherwise None."""
    has_unknowns = any(isinstance(node, Applied | Parameter) for node in nodes_in(expression))
    if has_unknowns or any(events_in(expression)):
        return None
    return evaluate(Joint({}, (), False, Budget()), expression, {}, {})


def _stated_entries(step: Derivation) -> dict[Key, Fraction]:
    """The table entries that the premises give."""
    values: dict[Key, Fraction] = {}
    for premise in (step.goal.premises[number] for number in step.rule.premises):
        if not isinstance(premise, Equation) or free_names(premise):
            continue
        for entry, other in ((premise.left, premise.right), (premise.right, premise.left)):
            number = _as_number(other)
            if isinstance(entry, Probability) and len(entry.events) == 1 and number is not None:
                values[cast(Key, (entry.events[0], frozenset(entry.given)))] = number
    return values


def _completed(
    stated: Mapping[Key, Fraction], family: Mapping[str, tuple[Names, Names]]
) -> dict[Key, Fraction]:
    """With the last entry of each row that lacks just one."""
    values = dict(stated)
    for (name, _), given in stated:
        row = [((name, state), given) for state in family.get(name, ((), ()))[0]]
        missing = [key for key in row if key not in values]
        if len(missing) == 1:
            values[missing[0]] = 1 - sum((values[key] for key in row if key in values), Fraction(0))
    return values


def _products(family: Mapping[str, tuple[Names, Names]], events: Any) -> Iterator[list[Key]]:
    """The entries of each outcome that has these events, the children's first."""
    order = sorted(family, key=lambda n: -len(ancestors({m: family[m][1] for m in family}, [n])))
    ranges = (
        [s for s in family[n][0][::-1] if all(n != e[0] or s == e[1] for e in events)]
        for n in order
    )
    for cell in product(*ranges):
        at = dict(zip(order, cell, strict=True))
        yield [((n, at[n]), frozenset((p, at[p]) for p in family[n][1])) for n in order]


def _named(key: Key) -> Math:
    return printed(Probability((key[0],), tuple(sorted(key[1]))))


def _ratio(sums: Sequence[Sequence[Math]]) -> Math:
    if len(sums) == 1:
        return joined(" + ", sums[0])
    above, below = (joined(" + ", terms) for terms in sums)
    return math(math("(", above, ")") if len(sums[0]) > 1 else above, " / (", below, ")")
