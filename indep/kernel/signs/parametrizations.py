"""Tables whose entries, as they vary, give every distribution that a question ranges over."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from itertools import count, islice, product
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
    if isinstance(claim, Not):
        yield from _witnessed(claim.denied, not holds)
    elif isinstance(claim, And | Or):
        for part in claim.parts:
            yield from _witnessed(part, holds)
    elif not holds:
        yield from (event_of(slot)[0] for slot in free_names(claim))


def _lumps(claims: Sequence[Claim], names: Sequence[str]) -> dict[str, tuple[Lumped, Names]]:
    """Keep apart the named states, and those at which something fails. The claims all hold."""
    counts = Counter(name for claim in claims for name in _witnessed(claim, True))
    mentioned = defaultdict(list)
    for name, state in dict.fromkeys(event for claim in claims for event in events_in(claim)):
        mentioned[name].append(state)
    lumps = {}
    for name in names:
        named = tuple(state for state in mentioned[name] if isinstance(state, str))
        *witnesses, all_others = islice(_unused_names("s", 1, set(named)), counts[name] + 1)
        single = (*named, *witnesses)
        lumps[name] = Lumped(named or single[:1], single), (*single, all_others)
    return lumps


def _unused_names(prefix: str, start: int, taken: Container[str]) -> Iterator[str]:
    names = (f"{prefix}{number}" for number in count(start))
    return (name for name in names if name not in taken)


def of_model(goal: Question, claims: Sequence[Claim], budget: Budget) -> Translation:
    """The model's own tables, which need fixed states."""
    model = model_of(goal)

    def is_positive(table: Factor, _: Cell) -> bool:
        return goal.positive or (table.rows is None and not model.directed)

    return Translation(model, claims, {}, is_positive, budget)


def of_blocks(
    goal: Question, claims: Sequence[Claim], blocks: Blocks, budget: Budget
) -> Translation:
    """A table for each block given its parents, if the blocks' ordered statements hold.

    A block is a variable of its own, whose state fixes those of its members. A variable with any
    number of states has most of them lumped into one. That keeps each statement in which it is
    not given, so it may be given in none.
    """
    names, declared = [name for members, _ in blocks for name in members], goal.setting.declared
    asked = (name for claim in claims for name, _ in events_in(claim))
    require(set(names).issuperset(asked), "a variable is in no block")
    lumps = _lumps(claims, [name for name in names if not declared.get(name)])
    lumped = {name: lump for name, (lump, _) in lumps.items()}
    statements = ordered_statements(blocks)
    given = (name for statement in statements if statement.y for name in statement.z)
    require(lumps.keys().isdisjoint(given), "a parent has any number of states")
    states = {name: declared.get(name) or lumps[name][1] for name in names}

    def surely_exists(name: str, state: str) -> bool:
        return name not in lumped or state in lumped[name].sure

    factors, sure_states = [], {}
    for (members, parents), block in zip(blocks, _unused_names("block ", 0, states), strict=False):
        budget.spend(50 * len(members) * prod(len(states[name]) for name in members))
        outcomes = product(*(states[name] for name in members))
        cells = {str(number): cell for number, cell in enumerate(outcomes)}
        states[block] = tuple(cells)
        table = Factor((*parents, block))
        factors.append(table)
        for place, name in enumerate(members):
            rows: dict[Cell, Fraction] = {
                (state, cell[place]): Fraction(1) for state, cell in cells.items()
            }
            factors.append(Factor((block, name), rows))
        sure_states[table] = {
            state for state, cell in cells.items() if all(map(surely_exists, members, cell))
        }

    def is_positive(table: Factor, cell: Cell) -> bool:
        return goal.positive and cell[-1] in sure_states.get(table, ())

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
    responses = prod(len(states[s[-1]]) ** size for s, size in zip(scopes, sizes, strict=True))
    budget.spend(responses * sum(n * (50 + len(s)) for s, n in zip(scopes, sizes, strict=True)))
    for table in model.factors:  # the new model checks each again
        budget.spend((20 + len(table.scope)) * (1 + len(table.rows or ())))
    budget.spend(sum(len(listed or ()) for listed in model.states.values()) // 8)
    places = [(s, row) for s in scopes for row in product(*(states[name] for name in s[:-1]))]
    rows: dict[Names, dict[Cell, Fraction]] = {scope: {} for scope in scopes}
    for number, response in enumerate(product(*(states[scope[-1]] for scope, _ in places))):
        for (scope, row), state in zip(places, response, strict=True):
            rows[scope][str(number), *row, state] = Fraction(1)
    kept = (table for table in model.factors if source not in table.scope)
    responding = (Factor((source, *scope), cells) for scope, cells in rows.items())
    factors = (Factor((source,)), *kept, *responding)
    all_states = {**model.states, source: tuple(map(str, range(responses)))}
    return Model("bayes", all_states, factors, model.hidden, model.symbols)
