"""A counterexample that is given as P(H=1) = 1/2, P(X=1 | H=0) = 0.1 and so on, multiplied out."""

import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import prod
from typing import NamedTuple

from indep.proofs.homework.formulas import CHANCE
from indep.proofs.homework.layouts import LISTED, Rows, number_in, states_in

_STATES = ("0", "1")
_MOST_VARIABLES = 8
_OPERAND_ENDS = re.compile(r"= ?\d\) ?(?:[-+/·×]|cdot)? ?$")


class _Conditional(NamedTuple):
    line: int
    parents: tuple[str, ...]
    chances_of_one: dict[tuple[str, ...], Fraction]  # by the states of the parents


def multiplied_out(lines: list[str], names: Collection[str]) -> Rows:
    """The joint table, if each of the variables has the states 0 and 1 and a whole conditional."""
    tables = _conditionals(lines, names)
    if len(tables) > _MOST_VARIABLES or not _is_network(tables, names):
        return []
    line = min(table.line for table in tables.values())
    rows = [(line, [*tables, "probability"])]
    for cell in product(_STATES, repeat=len(tables)):
        outcome = dict(zip(tables, cell, strict=True))
        weight = prod(_chance(name, table, outcome) for name, table in tables.items())
        rows.append((line, [*cell, str(weight)]))
    return rows


def _conditionals(lines: list[str], names: Collection[str]) -> dict[str, _Conditional]:
    """What is first said of a variable gives its parents. Its other chances are worked out."""
    tables: dict[str, _Conditional] = {}
    for number, asked, given, value in stated_chances(lines, names):
        if len(asked) != 1:
            continue
        if value > 1 or not {*asked.values(), *given.values()} <= set(_STATES):
            return {}
        ((name, state),) = asked.items()
        table = tables.setdefault(name, _Conditional(number, tuple(given), {}))
        if given.keys() == set(table.parents):
            row = tuple(given[parent] for parent in table.parents)
            of_one = value if state == "1" else 1 - value
            if table.chances_of_one.setdefault(row, of_one) != of_one:
                return {}
    return tables


def stated_chances(
    lines: list[str], names: Collection[str]
) -> Iterator[tuple[int, dict[str, str], dict[str, str], Fraction]]:
    """The line, the states before and after the bar, and the number, of each P(...) = number."""
    for number, line in enumerate(lines, 1):
        for equation in LISTED.finditer(line):
            value = number_in(equation["weight"])
            is_operand = _OPERAND_ENDS.search(line[: equation.start()][-9:])
            for chance in list(CHANCE.finditer(equation[0]))[1 if is_operand else 0 :]:
                left, bar, right = chance["events"].partition("|")
                asked, given = states_in(left.strip(), names), states_in(right.strip(), names)
                if value is not None and asked and (given or not bar):
                    yield number, asked, given, value


def _is_network(tables: dict[str, _Conditional], names: Collection[str]) -> bool:
    parents = {name: table.parents for name, table in tables.items()}
    try:
        order = list(TopologicalSorter(parents).static_order())
    except CycleError:
        return False
    is_whole = all(len(t.chances_of_one) == 2 ** len(t.parents) for t in tables.values())
    return is_whole and len(order) == len(tables) == len(names) > 0


def _chance(name: str, table: _Conditional, outcome: dict[str, str]) -> Fraction:
    of_one = table.chances_of_one[tuple(outcome[parent] for parent in table.parents)]
    return of_one if outcome[name] == "1" else 1 - of_one
