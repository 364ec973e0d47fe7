"""The language as text that reads back the same."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import starmap
from typing import Any, assert_never, cast

from indep.kernel.core.language import (
    Addition,
    And,
    Applied,
    Claim,
    Each,
    Equation,
    Event,
    Expression,
    GraphClaim,
    Identifiable,
    Independence,
    Indexed,
    Inequality,
    Information,
    Integral,
    Intervention,
    Logarithm,
    Node,
    Not,
    Numeric,
    Or,
    Parameter,
    Primed,
    Probability,
    Product,
    Proportional,
    SameSet,
    Slot,
    Sum,
    event_of,
    free_names,
    numeric_variables,
)
from indep.kernel.core.numbers import write_number
from indep.kernel.sizes.rewriting import has_range
from indep.text.conventions import proportional_in
from indep.text.graph_text import graph_of
from indep.text.names import BUILT_IN, KEYWORDS, lowered
from indep.text.printing.graphs import printed_graph
from indep.text.printing.notation import (
    Math,
    applied,
    exactly,
    joined,
    listed,
    math,
    named,
    one,
    summed,
    words,
)
from indep.text.printing.ranges import big_operator, repeated, with_members

_NO_SCALAR = re.compile(
    rf"(?i:(?:{'|'.join(KEYWORDS)})s?|assume)|and|for|iff|implies|(?:\d|sum_|prod_|[ΣΠ]_).*|.*\."
    r"|min|max|E_[pq]|[a-dU-Z](?:E|Var|Cov)"
)


def write_claim(node: Node) -> str:
    text = printed(node)
    return str(with_members(text) if has_range(node) else text)


def write_events(events: Iterable[Event]) -> str:
    return str(events_of(events))


def _value(name: str, primed: Primed) -> Math:
    return math(one("name", lowered(name), named(name)), "'" * primed.primes)


def _scalar(name: str, called: bool = False) -> Math:
    """The name of a function, a constant or a symbol, in quotes if it could begin anything else."""
    taken = (called and name in BUILT_IN) or _NO_SCALAR.fullmatch(name)
    return one("quoted" if taken else "name", name)


def slots_of(slots: Iterable[Slot]) -> Math:
    return joined(", ", (named(s) if isinstance(s, str) else _value(*s) for s in slots))


def events_of(events: Iterable[Event], most: int | None = None) -> Math:
    def event(name: str, state: str | Primed | None) -> Math:
        if state is None:
            return named(name)
        return math(
            named(name), "=", named(state) if isinstance(state, str) else _value(name, state)
        )

    return joined(", ", starmap(event, events), most)


def cell_of(cell: Mapping[Any, str], most: int | None = None) -> Math:
    return joined(", ", (math(slots_of([slot]), "=", named(s)) for slot, s in cell.items()), most)


def information_of(x: Math, y: Math, z: Math, letter: str = "I") -> Math:
    return applied("H", x, z) if x == y else applied(letter, math(x, "; ", y), z)


def printed(node: Node) -> Math:
    match node:
        case Independence(x, y, z, context):
            given = events_of([*((name, None) for name in z), *context])
            sides = listed(x) or "{}", " _||_ ", listed(y) or "{}"
            return math(*sides, *((" | ", given) if given else ()))
        case SameSet(kinship=kinship, of=of, listed=members):
            return math(applied(kinship, listed(of)), " = {", listed(members), "}")
        case Equation(left, right):
            return math(printed(left), " = ", printed(right))
        case Inequality(left, right, sign):
            return math(printed(left), f" {sign} ", printed(right))
        case Proportional(left, right, names):
            default = proportional_in(left, free_names(node))
            usual = default is not None and set(default) == set(names) and bool(names)
            relation = (
                math(" ∝ ")
                if usual
                else math(" ∝", one("sum", "", slots_of(names) or math("{}")), " ")
            )
            return math(printed(left), relation, printed(right))
        case Applied(name, arguments):
            head = _scalar(name, bool(arguments))
            return math(head, "(", events_of(arguments), ")") if arguments else head
        case Parameter(name):
            return _scalar(name)
        case Information(x, y, z):
            return information_of(listed(x), listed(y), listed(z))
        case Not(denied):
            return math(words("not"), " ", _bracketed(denied, Or, And, Each))
        case Or(parts) | And(parts):
            word = words("or" if isinstance(node, Or) else "and")
            inner = (Or,) if isinstance(node, Or) else (Or, And)
            return joined(math(" ", word, " "), (_bracketed(part, Each, *inner) for part in parts))
        case GraphClaim(relation, graph):
            return math(words(f"{relation}:"), " ", printed_graph(graph_of(graph)))
        case Fraction():
            return _decimal(node)
        case Probability(events, conditions):
            return applied("P", events_of(events), events_of(conditions))
        case Intervention(events, do, conditions):
            seen = (", ", events_of(conditions)) if conditions else ()
            return applied("P", events_of(events), math(applied("do", events_of(do)), *seen))
        case Identifiable(query):
            return math(words("identifiable:"), " ", printed(query))
        case Numeric(slot):
            return slots_of([slot])
        case Logarithm(argument, natural):
            return math("ln" if natural else "log", "(", printed(argument), ")")
        case Sum() if mean := _as_mean(node):
            return mean
        case Integral(names, body):
            differentials = (math(" d", slots_of([slot])) for slot in names)
            return math(one("sign", "∫"), " ", _bracketed(body, Addition), *differentials)
        case Sum(names, body):
            return summed(slots_of(names), _bracketed(body, Addition))
        case Indexed(operator, span, body):
            return math(big_operator(operator, span), " ", _bracketed(body, Addition))
        case Each():
            spans, claim = [], cast(Claim, node)
            while isinstance(claim, Each):
                spans.append(claim.span)
                claim = claim.claim
            return repeated(printed(claim), spans)
        case Addition(terms):
            signed = [(" + " if sign > 0 else " - ", _bracketed(t, Addition)) for sign, t in terms]
            lead = "-" if terms[0][0] < 0 else ""
            return math(lead, *[piece for term in signed for piece in term][1:])
        case Product(factors, divisors):
            pieces: list[str | Math] = []
            for index, factor in enumerate(factors):
                last = index == len(factors) - 1 and not divisors
                # After a constant, a bracket would be taken for its arguments.
                named_before = index and _is_scalar(factors[index - 1])
                if index and isinstance(factors[index - 1], Numeric):
                    named_before = isinstance(factor, Addition | Product | Sum) and not _is_mean(
                        factor
                    )
                pieces.append(" * " if isinstance(factor, Fraction) or named_before else " ")
                pieces.append(
                    _bracketed(factor, Addition, Product, *(() if last else (Sum, Indexed)))
                )
            for divisor in divisors:
                pieces += " / ", _bracketed(divisor, Addition, Product, Sum, Indexed)
            return math(*pieces[1:])
    assert_never(node)


def _as_mean(node: Sum) -> Math | None:
    """E[X Y | Z], for the sum that it is read as."""
    slots, body = node.names, node.body
    if isinstance(body, Integral) and not isinstance(node, Integral):
        slots, body = slots + body.names, body.body
    if not isinstance(body, Product) or body.divisors or len(body.factors) < 2:
        return None
    *others, chance = body.factors
    averaged: Expression = others[0] if len(others) == 1 else Product(tuple(others))
    if not isinstance(chance, Probability) or set(chance.events) != set(map(event_of, slots)):
        return None
    random = set(free_names(averaged)).difference(name for name, _ in chance.given)
    is_plain = random == set(slots) and all(isinstance(slot, str) for slot in slots)
    if not is_plain or not numeric_variables(averaged):
        return None
    given = (" | ", events_of(chance.given)) if chance.given else ()
    return math("E[", printed(averaged), *given, "]")


def _is_mean(node: Node) -> bool:
    return isinstance(node, Sum) and _as_mean(node) is not None


def _is_scalar(node: Node) -> bool:
    return isinstance(node, Parameter) or (isinstance(node, Applied) and not node.arguments)


def _bracketed(node: Node, *kinds: type) -> Math:
    is_open = isinstance(node, kinds) and not _is_mean(node)
    return math("(", printed(node), ")") if is_open else printed(node)


def _decimal(number: Fraction) -> Math:
    """A number in a claim was typed as a decimal, so some power of ten clears it."""
    if number < 0:
        return math("(-", _decimal(-number), ")")
    places = number.denominator.bit_length() - 1
    scaled = number * 10**places
    if not places or scaled.denominator != 1:
        exact = exactly(number)
        return math("(", exact, ")") if places else exact
    digits = write_number(scaled).rjust(places + 1, "0")
    return one("number", f"{digits[:-places]}.{digits[-places:].rstrip('0')}")
