"""Tables whose entries, as they vary, give every distribution that a question ranges over."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, product
from math import prod

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import And, Claim, Names, Not, Or, event_of, events_in, free_names
from indep.kernel.core.model import Cell, Factor, Model
from indep.kernel.core.question import Question
from indep.kernel.core.rule import model_of
from indep.kernel.signs.sign_conditions import Lumped, Translation
from indep.kernel.sums.rewriting import Blocks, ordered_statements


def _witnessed(claim: Claim, holds: bool) -> Iterator[str]:
    """A variable for each state that it takes to show that the claim holds, or that it fails."""
    if isinstance(claim, Not | And | Or):
        for part in [claim.denied] if isinstance(claim, Not) else claim.parts:
            yield from _witnessed(part, holds != isinstance(claim, Not))
    elif not holds:
        yield from (event_of(slot)[0] for slot in free_names(claim))


def _lumps(claims: Sequence[Claim], names: Sequence[str]) -> dict[str, tuple[Lumped, Names]]:
    """Keep apart the named states, and those at which something fails. The claims all hold."""
    counts = Counter(name for claim in claims for name in _witnessed(claim, True))
    mentioned = defaultdict(list)
    for name, state in dict.fromkeys(event for claim in claims for event in events_in(claim)):
        mentioned[name].append(state)
    found = {}
    for name in names:
        named = tuple(state for state in mentioned[name] if isinstance(state, str))
        taken = {*named}
        new = (
            state
            for n in range(1, 3 + counts[name] + len(named))
            if (state := f"s{n}") not in taken
        )
        single = named + tuple(next(new) for _ in range(counts[name]))
        found[name] = Lumped(named or single[:1], single), (*single, next(new))
    return found


def of_model(goal: Question, claims: Sequence[Claim], budget: Budget) -> Translation:
    model = model_of(goal)

    def is_positive(table: Factor, _: Cell) -> bool:
        return goal.positive or (table.rows is None and not model.directed)

    return Translation(model, claims, {}, is_positive, budget)


def of_blocks(
    goal: Question, claims: Sequence[Claim], blocks: Blocks, budget: Budget
) -> Translation:
    """A table for each block given its parents, if the blocks' ordered statements hold.

    A block is a variable of its own, whose state fixes those of its members.
    """
    names, declared = [name for own, _ in blocks for name in own], goal.setting.declared
    asked = (name for claim in claims for name, _ in events_in(claim))
    require(set(names).issuperset(asked), "a variable is in no block")
    lumps = _lumps(claims, [name for name in names if not declared.get(name)])
    given = (name for own in ordered_statements(blocks) if own.y for name in own.z)
    require(lumps.keys().isdisjoint(given), "a parent has any number of states")
    states = {name: declared.get(name) or lumps[name][1] for name in names}
    factors, sure = [], {}
    unused = (name for number in count() if (name := f"block {number}") not in states)
    for (own, parents), block in zip(blocks, unused, strict=False):
        budget.spend(50 * len(own) * prod(len(states[name]) for name in own))
        cells = dict(enumerate(product(*(states[name] for name in own))))
        states[block] = tuple(map(str, cells))
        factors.append(table := Factor((*parents, block)))
        for place, name in enumerate(own):
            rows: dict[Cell, Fraction] = {(str(n), c[place]): Fraction(1) for n, c in cells.items()}
            factors.append(Factor((block, name), rows))
        sure[table] = {
            str(n)
            for n, cell in cells.items()
            if all(v not in lumps or s in lumps[v][0].sure for v, s in zip(own, cell, strict=True))
        }

    def is_positive(table: Factor, cell: Cell) -> bool:
        return goal.positive and cell[-1] in sure.get(table, ())

    lumped = {name: own for name, (own, _) in lumps.items()}
    return Translation(Model("bayes", states, tuple(factors)), claims, lumped, is_positive, budget)


def with_responses(model: Model, source: str, budget: Budget) -> Model:
    """The source's state says how each of its children responds to its other parents.

    Draw the chance in each row of a child's table beforehand, and count it as part of the source.
    So this model gives the other variables every distribution that the first one does.
    """
    require(model.directed and model.parents.get(source) == (), "the source is no root")
    children = [table for table in model.factors_of[source] if table.scope[-1] != source]
    scopes = [tuple(name for name in table.scope if name != source) for table in children]
    states = {name: model.states[name] or () for scope in scopes for name in scope}
    require(all(states.values()), "a variable has any number of states")
    sizes = [prod(len(states[name]) for name in scope[:-1]) for scope in scopes]
    budget.spend(1000 * sum(sizes))
    ways = prod(len(states[s[-1]]) ** size for s, size in zip(scopes, sizes, strict=True))
    budget.spend(ways * sum(n * (50 + len(s)) for s, n in zip(scopes, sizes, strict=True)))
    for table in model.factors:  # the new model checks each again
        budget.spend((20 + len(table.scope)) * (1 + len(table.rows or ())))
    budget.spend(sum(len(own or ()) for own in model.states.values()) // 8)
    places = [(s, row) for s in scopes for row in product(*(states[name] for name in s[:-1]))]
    rows: dict[Names, dict[Cell, Fraction]] = {scope: {} for scope in scopes}
    for number, response in enumerate(product(*(states[scope[-1]] for scope, _ in places))):
        for (scope, row), state in zip(places, response, strict=True):
            rows[scope][str(number), *row, state] = Fraction(1)
    kept = (table for table in model.factors if source not in table.scope)
    factors = (Factor((source,)), *kept, *(Factor((source, *s), own) for s, own in rows.items()))
    every = {**model.states, source: tuple(map(str, range(ways)))}
    return Model("bayes", every, factors, model.hidden, model.symbols)
