"""Each normal form is worked out in numbers, and compared with the expression that it came from.

INDEP_FORMS sets how many are tried for each factorization.
"""

import os
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest
from kernel.building import ask
from oracle.worlds import World, free
from soundness.newer import FUNCTIONS, expression

from indep import CertificateError, InputError
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Primed
from indep.kernel.core.schema import write
from indep.kernel.sums.normal_form import TableEntry
from indep.kernel.sums.tables import Factored, _by_premise

FORMS = int(os.environ.get("INDEP_FORMS", "60"))
STATES = {"X": "01", "Y": "012", "Z": "01"}
SCOPES = {"f": "XY", "g": "YZ", "h": "X", "K": ""}


def gibbs(rng):
    """P(X, Y, Z) = f(X, Y) g(Y, Z) / K, with no zero."""
    values = {
        name: {cell: Fraction(rng.randint(1, 50)) for cell in product(*map(STATES.get, scope))}
        for name, scope in SCOPES.items()
    }
    cells = product(*STATES.values())
    weights = {cell: values["f"][cell[:2]] * values["g"][cell[1:]] for cell in cells}
    values["K"][()] = sum(weights.values())
    return World(STATES, [(list(STATES), weights)], values)


def worked_out(algebra, world, terms, at):
    def atom(number):
        kind, head, body = algebra.atoms[number]
        if kind == "divisor":
            return worked_out(algebra, world, body, at)
        if kind == "sum":
            cells = product(*(STATES[name] for name, _ in head))
            inside = (at | dict(zip(head, cell, strict=True)) for cell in cells)
            return sum(worked_out(algebra, world, [(body, 1)], labels) for labels in inside)
        cell = {label[0]: label[1] if isinstance(label[1], str) else at[label] for label in body}
        if head.name is not None:
            return world.functions[head.name][tuple(cell.values())]
        given = {name: cell[name] for name in head.scope[: -head.children]}
        return world.chance(cell.items(), given.items())

    return sum(
        times * prod(Fraction(atom(a)) ** p for a, p in monomial) for monomial, times in terms
    )


def by_blocks(*blocks):
    return lambda: Factored(
        [TableEntry(None, tuple(scope), count) for scope, count in blocks], Budget()
    )


def by_premise(text):
    return lambda: _by_premise(ask(text, FUNCTIONS).claim, Budget())


FACTORIZATIONS = {
    "chain": by_blocks(("X", 1), ("XY", 1), ("YZ", 1)),
    "pair": by_blocks(("YZ", 2), ("YX", 1)),
    "constant": by_premise("P(X, Y, Z) = f(X, Y) g(Y, Z) / K"),
    "proportion": by_premise("P(X, Y, Z) ∝ f(X, Y) g(Y, Z)"),
}


@pytest.mark.parametrize("name", FACTORIZATIONS)
def test_a_normal_form_has_the_value_of_its_expression(name):
    rng, checks = Random(name), 0
    world = gibbs(rng)
    for _ in range(FORMS):
        algebra = FACTORIZATIONS[name]()
        try:
            node = ask(f"{expression(rng, True, rng.randint(2, 4))} = 1", FUNCTIONS).claim.left
            form = algebra.value(node, {})
        except (CertificateError, InputError):
            continue
        at = {slot: rng.choice(STATES[slot[0]]) for slot in sorted(free(write(node)))}
        labels = {(name, Primed(k) if k else None): state for (name, k), state in at.items()}
        if (value := world.value(write(node), at)) is not None:
            with suppress(ZeroDivisionError):  # a masked factor, which the rule looks at itself
                assert worked_out(algebra, world, form.items(), labels) == value, node
                checks += 1
    print(f"\n{name}: {checks} real checks")
    assert checks > FORMS / 2
