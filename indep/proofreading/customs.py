"""What a text may lay down, though it is false where all the variables are independent.

Each rule here only spares a formula from being called a slip. None proves anything.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Addition,
    Applied,
    Claim,
    Comparing,
    Equation,
    Event,
    Expression,
    Independence,
    Inequality,
    Information,
    Node,
    Not,
    Primed,
    Probability,
    Product,
    Sign,
    Sum,
    conjuncts,
    events_in,
    free_names,
    nodes_in,
    numeric_variables,
    rebuilt,
)
from indep.kernel.core.question import Question
from indep.proofreading import trials
from indep.proofreading.arithmetic import value_of
from indep.proofreading.asking import proof_of
from indep.search.core.scheduler import Cost
from indep.text.names import listing

_CONVERSE: dict[str, Sign] = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<="}
_UNIFORM = re.compile(r"uniform|\bflat\b|equally (?:likely|probable)|equiprobable|\bfair\b", re.I)
_CONTAINED = re.compile(r"\\su[bp]set|[⊂⊆⊃⊇]|\bsubset\b|contained in", re.IGNORECASE)
_MOST_EXCLUSIVE = 7


class Custom(NamedTuple):
    why: str
    is_fact: bool = True  # it says just what it was read as, so later lines may rest on it
    is_number: bool = False  # it is a slip after all if nothing can have that value
    is_about_events: bool = False  # it takes them to be disjoint


PUTS_IN_NUMBERS = Custom("It puts in numbers, and so lays them down.")


def custom_for(question: Question, prose: str, clock: Budget) -> Custom | None:
    """For a finite question. Each part that is false under independence must be excused."""
    generic = trials.independent(trials.states_in(question))
    customs = [
        next(_customs(question.about(part), prose, clock), None)
        for part in conjuncts(question.claim)
        if constrains_functions(part) or not trials.holds_in(question, generic, clock, part)
    ]
    return customs[0] if customs and all(customs) else None


def is_number(claim: Claim) -> bool:
    """Whether it sets a number against one probability, mean or entropy, or against named ones."""
    if not isinstance(claim, Equation | Inequality):
        return False
    for side, other in ((claim.left, claim.right), (claim.right, claim.left)):
        if _is_numeral(other) and not _is_numeral(side):
            return other != 1 or not _is_total(side) or isinstance(claim, Inequality)
    return False


def is_impossible_number(question: Question, may_be_density: bool, clock: Budget) -> bool:
    """For a number that fails: whether it is out of range, or the side can have only one value."""
    claim = question.claim
    if not isinstance(claim, Equation):
        return False
    side, number = (
        (claim.left, claim.right) if _is_numeral(claim.right) else (claim.right, claim.left)
    )
    value = value_of(number)
    if value is None:
        return False
    if isinstance(side, Probability | Information):
        return value < 0 or (value > 1 and isinstance(side, Probability) and not may_be_density)
    return (
        value != 1
        and proof_of(question.about(Equation(side, Fraction(1))), clock, Cost.QUICK) is not None
    )


def _is_numeral(node: Node) -> bool:
    return not any(events_in(node)) and not _functions(node)


def _is_total(side: Expression) -> bool:
    """That probabilities add up to 1 is offered as a law, and is seldom a given number."""
    parts = list(nodes_in(side))
    has_bar = any(isinstance(part, Probability) and part.given for part in parts)
    if isinstance(side, Sum):
        return all(isinstance(part, Probability | Sum | Product) for part in parts)
    return has_bar and not isinstance(side, Probability) and not _has_numbers(side)


def _has_numbers(node: Node) -> bool:
    return any(isinstance(part, Fraction) for part in nodes_in(node))


def _is_given_number(node: Node) -> bool:
    """Such as 0.3 or 1/6. A whole number may be part of a law."""
    if isinstance(node, Product):
        return any(isinstance(divisor, Fraction) and divisor != 1 for divisor in node.divisors)
    return isinstance(node, Fraction) and node.denominator > 1


def _functions(node: Node) -> set[str]:
    return {part.name for part in nodes_in(node) if isinstance(part, Applied)}


def _customs(question: Question, prose: str, clock: Budget) -> Iterator[Custom]:
    claim = question.claim
    if any(_is_dependence(part) for part in nodes_in(claim)) and not _is_connected(claim):
        yield Custom("It lays down a dependence.", is_fact=False)
    if not isinstance(claim, Comparing):
        if _is_connected(claim):
            yield from _of_connected(question, prose, clock)
        return
    yield from _with_exclusive_cases(question, clock)
    if is_number(claim):
        kind = "a bound" if isinstance(claim, Inequality) else "a number"
        yield Custom(f"It lays down {kind}.", is_number=True)
    elif any(map(_is_given_number, nodes_in(claim))):
        yield PUTS_IN_NUMBERS
    if constrains_functions(claim):
        names = listing(sorted(_functions(claim)))
        yield Custom(f"It is a definition or a factorization, which lays down what {names} may be.")
    if isinstance(claim, Inequality) and not _converse_is_a_law(question, claim, clock):
        yield Custom("It lays down a side condition.")
    if why := _stands_for(claim):
        yield Custom(why, is_fact=False)
    if isinstance(claim, Equation) and _is_one_law(claim):
        why = "It lays down how its variables compare, as when two of them have one law."
        yield Custom(why, is_fact=not free_names(claim))
    yield from _in_other_distributions(question, prose, clock)
    if _CONTAINED.search(prose) and not any(isinstance(n, Sum) for n in nodes_in(claim)):
        yield Custom("The text has just said that one event lies within another.", is_fact=False)


def _is_connected(claim: Claim) -> bool:
    return not isinstance(
        claim.denied if isinstance(claim, Not) else claim, Independence | Comparing
    )


def _is_dependence(node: Node) -> bool:
    return isinstance(node, Not) or (isinstance(node, Inequality) and node.sign == "!=")


def _of_connected(question: Question, prose: str, clock: Budget) -> Iterator[Custom]:
    """An implication is excused if one of its parts would be, or if it only denies."""
    parts = [n for n in nodes_in(question.claim) if isinstance(n, Independence | Comparing)]
    generic = trials.independent(trials.states_in(question))
    failing = [part for part in parts if not trials.holds_in(question, generic, clock, part)]
    if not failing:
        yield Custom("It lays down a dependence.", is_fact=False)
    for part in failing:
        for custom in _customs(question.about(part), prose, clock):
            yield Custom(custom.why, is_fact=False)


def constrains_functions(claim: Claim) -> bool:
    """Where the same functions stand on both sides, they are meant to be any."""
    calls = [part for part in nodes_in(claim) if isinstance(part, Applied)]
    if not calls or not isinstance(claim, Comparing):
        return False
    is_lone = isinstance(claim.left, Applied) or isinstance(claim.right, Applied)
    # Outside a mean a constant is a normaliser, which may change from line to line.
    has_constant = not all(call.arguments for call in calls) and not numeric_variables(claim)
    return is_lone or has_constant or _functions(claim.left) != _functions(claim.right)


def _converse_is_a_law(question: Question, claim: Inequality, clock: Budget) -> bool:
    converse = replace(claim, sign=_CONVERSE[claim.sign])
    return proof_of(question.about(converse), clock) is not None


def _stem(name: str) -> str:
    return re.split("[_^']", name)[0].lower()


def _stands_for(claim: Comparing) -> str:
    """A name such as D or x may be all of x_1, x_2 and so on."""
    sides = [{name for name, _ in events_in(side)} for side in (claim.left, claim.right)]
    free = {name for name, _ in events_in(claim, free=True)}
    for name in sorted(sides[0] | sides[1]):
        parts = sorted(n for n in sides[0] | sides[1] if n.lower().startswith(f"{name.lower()}_"))
        if parts:
            return f"It rests on how {name} is made of {listing(parts, 4)}."
    for side, other in ((claim.left, claim.right), (claim.right, claim.left)):
        here, there = ({name for name, _ in events_in(part)} for part in (side, other))
        wholes, members = (here - there) & free, (there - here) & free
        is_apart = here.isdisjoint(there) and _lone(side) and not _lone(other) and there <= free
        if wholes and members and (len(members) > len(wholes) or is_apart):
            return f"It takes {listing(sorted(wholes))} to stand for {listing(sorted(members), 4)}."
    return ""


def _lone(side: Expression) -> Probability | Information | None:
    """The one probability or entropy among numbers."""
    parts = [part for part in nodes_in(side) if isinstance(part, Probability | Information | Sum)]
    return parts[0] if len(parts) == 1 and not isinstance(parts[0], Sum) else None


def _is_one_law(claim: Equation) -> bool:
    left, right = _lone(claim.left), _lone(claim.right)
    if isinstance(left, Information) and isinstance(right, Information):
        return not (set(left.x) & set(right.z) and set(right.x) & set(left.z))  # unless swapped
    if not (isinstance(left, Probability) and isinstance(right, Probability)):
        return _relates_moments(claim)
    fronts, backs = dict(left.events), dict(left.given)
    if fronts.keys() & dict(right.given) and backs.keys() & dict(right.events):
        return False  # the conditional is swapped
    is_crossed = fronts.keys() & dict(right.given) or backs.keys() & dict(right.events)
    if is_crossed and len(left.given) != len(right.given):
        return False
    if len(left.events) != len(right.events) or set(left.events) == set(right.events):
        return False
    is_alike = sorted(map(_stem, fronts)) == sorted(map(_stem, dict(right.events)))
    if claim.left != left or claim.right != right:  # as in P(A) = 1 - P(B)
        is_a_law = fronts.keys() == dict(right.events).keys() and any(
            isinstance(node, Addition) for node in nodes_in(claim)
        )
        return set(left.given) == set(right.given) and not is_a_law
    return is_alike or len(left.given) == len(right.given)


def _relates_moments(claim: Equation) -> bool:
    """As in E[X] = E[Y]: the sides are about different variables."""
    left, right = ({name for name, _ in events_in(side)} for side in (claim.left, claim.right))
    is_apart = left != right if numeric_variables(claim) else left.isdisjoint(right)
    return bool(left and right) and is_apart and not free_names(claim)


def _with_exclusive_cases(question: Question, clock: Budget) -> Iterator[Custom]:
    states, named = trials.states_in(question), trials.states_in(question, spare=False)
    if named != states and trials.holds_in(question, trials.independent(named), clock):
        listed = listing([name for name in states if states[name] != named[name]])
        if numeric_variables(question.claim):
            yield Custom(f"It takes {listed} to be 0 or 1.", is_fact=False)
        else:
            yield Custom(f"It takes the states of {listed} that it names to be all there are.")
    yield from _with_exclusive_events(question, states, clock)


def _in_other_distributions(question: Question, prose: str, clock: Budget) -> Iterator[Custom]:
    named = trials.states_in(question, spare=False)
    is_named = not free_names(question.claim) and not question.setting.states
    has_bar = any(probability.given for probability in _probabilities(question.claim))
    if (
        is_named
        and not has_bar
        and trials.holds_in(question, trials.independent(named, _stem), clock)
    ):
        yield Custom("It takes variables of one family to be independent, with one law.")
    if _UNIFORM.search(prose) and trials.holds_in(question, trials.uniform(named), clock):
        yield Custom("It rests on a uniform distribution, of which the text speaks.", is_fact=False)


def _with_exclusive_events(
    question: Question, states: trials.States, clock: Budget
) -> Iterator[Custom]:
    """As in P(A) = P(A | B_1) P(B_1) + P(A | B_2) P(B_2), where the text has a partition."""
    claim = question.claim
    if not isinstance(claim, Comparing):
        return
    differing: set[str] = set()
    for addition in (node for node in nodes_in(claim) if isinstance(node, Addition)):
        terms = [{name for name, _ in events_in(term)} for _, term in addition.terms]
        differing |= set.union(*terms) - set.intersection(*terms)
    summed = {slot for node in nodes_in(claim) if isinstance(node, Sum) for slot in node.names}
    free = set(free_names(claim))
    candidates = sorted(name for name in differing - summed if len(states[name]) == 2)
    largest = len(candidates) if len(candidates) <= _MOST_EXCLUSIVE else 1
    families = {tuple(n for n in candidates if _stem(n) == _stem(name)) for name in candidates}
    subsets = (part for size in range(largest, 1, -1) for part in combinations(candidates, size))
    for names in dict.fromkeys([*sorted(f for f in families if len(f) > 1), *subsets]):
        occurs = {name: _occurring(claim, name, states[name]) for name in names}
        fixed = replace(claim, left=_at(claim.left, occurs), right=_at(claim.right, occurs))
        if any(len(set(occurs.items()) & set(events_in(p))) > 1 for p in _probabilities(fixed)):
            continue  # nobody writes P(A, B) of disjoint events
        for is_exhaustive in (False, True):
            if trials.holds_in(
                question, trials.exclusive(states, occurs, is_exhaustive), clock, fixed
            ):
                kind = "events of which exactly one occurs" if is_exhaustive else "disjoint events"
                yield Custom(
                    f"It takes {listing(names, 5)} to be {kind}.",
                    free.isdisjoint(names),
                    is_about_events=True,
                )
                return


def _occurring(claim: Claim, name: str, states: tuple[str, ...]) -> str:
    named = [s for other, s in events_in(claim) if other == name and isinstance(s, str)]
    return named[0] if len(set(named)) == 1 else states[-1]


def _probabilities(claim: Claim) -> Iterator[Probability]:
    return (node for node in nodes_in(claim) if isinstance(node, Probability))


def _at(node: Expression, states: dict[str, str]) -> Expression:
    def fixed(events: tuple[Event, ...]) -> tuple[Event, ...]:
        return tuple((name, state or states.get(name)) for name, state in events)

    if isinstance(node, Probability):
        return Probability(fixed(node.events), fixed(node.given))
    return rebuilt(node, lambda operand: _at(operand, states))


def doubt_about(claim: Claim) -> str:
    """Why its names may not be the variables that they were read as, if that is so."""
    for probability in _probabilities(claim):
        events = probability.events + probability.given
        for name, state in events:
            if isinstance(state, Primed) and (name, None) in events:
                return f"{name}' may be a second state of {name}, or another variable"
    names = {name for name, _ in events_in(claim)}
    for name in sorted(names):
        if name.endswith("'") and name.rstrip("'") in names:
            return f"{name} may be the complement of {name.rstrip(chr(39))}, or another variable"
        stem, _, index = name.partition("_")
        numbered = (other for other in names if re.fullmatch(rf"{re.escape(stem)}_[0-9]+", other))
        if index and not index.isdecimal() and any(numbered):
            return f"{name} may be one of the numbered {stem}, or another variable"
    return ""
