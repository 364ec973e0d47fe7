"""A claim about every size, as one finite question about blocks of variables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import is_defined
from indep.kernel.core.errors import require
from indep.kernel.core.language import (
    Applied,
    Claim,
    Each,
    Equation,
    Probability,
    Product,
    conjuncts,
    events_in,
    nodes_in,
)
from indep.kernel.core.model import Model
from indep.kernel.core.question import Question, Trait, pick
from indep.kernel.core.rule import Outcome, Rule, expect_type
from indep.kernel.core.sizes import Index, Sizes, Template
from indep.kernel.core.wellformed import check_node, has_information
from indep.kernel.sizes.cutting import Block, Cutting
from indep.kernel.sizes.factorizations import Factorized, factorized
from indep.kernel.sizes.graphs import condensed, field, network
from indep.kernel.sizes.members import Relatives, members_of, single
from indep.kernel.sizes.order import Order, between, order_of
from indep.kernel.sizes.positions import AT_EACH_SIZE
from indep.kernel.sizes.rewriting import (
    in_variables,
    names_in,
    substituted,
    unrolled,
)
from indep.kernel.sizes.wellformed import check_indices, check_letters_of
from indep.kernel.sizes.written_out import sizes_of

_FUNCTIONS = ("f", "g")


class Use(NamedTuple):
    """A fact, with a value for the counter of each range that is taken off it."""

    fact: int
    at: tuple[Index, ...] = ()


@dataclass(frozen=True)
class Division:
    """What goes into the finite question. The facts are the conjuncts of the premises, in order."""

    uses: tuple[Use, ...] = ()
    cuts: tuple[Index, ...] = ()  # beyond those that the names need
    factorization: int | None = None  # the fact that gives the model, in the template's place
    around: Index | None = None  # of the DAG: only what the tables of this member's blanket give


class Divided(NamedTuple):
    question: Question
    blocks: Sequence[Block]
    used: Sequence[Claim]  # the facts at their positions, before they are cut
    centre: Index | None


@dataclass(frozen=True)
class Blocks(Rule):
    """The goal holds if it does with one variable in the place of each block of a family.

    Fix the sizes, the DAG and a distribution. The members of a block form one variable with
    finitely many states: a single state if it is empty. Each name is a union of blocks, also where
    positions coincide, so each probability, sum and entropy keeps its value and its zeros. The
    finite question ranges over any numbers of states, so it covers this distribution, if that meets
    its premises and its model. The premises are the goal's, at positions inside their ranges.

    Directed: multiply the tables of all the blocks on a common cycle of the quotient. Since the
    variables have no cycle, that is a conditional distribution of those blocks given their other
    parents, which `condensed` allows. Undirected: a clique of variables lies in a clique of blocks.
    An edge that passes over a block is found like any other, so nothing supposes a block inhabited.
    With `around`, the tables that hold the centre have only its blanket, and the others lack it.

    A block of continuous variables is a vector, with the product of their measures. No rule on
    densities supposes more of a range than that it is such a measure, except to take it as a
    number.

    A block has no fixed number of states and is no real number, so neither fixed states in a family
    nor Gaussians are allowed. Nor is `do`: a quotient has the distribution, but not its mechanisms.
    """

    name, needs, allows = "blocks", Trait.SIZES, AT_EACH_SIZE
    division: Division
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        divided = divide(goal, self.division, budget)
        return Outcome([(divided.question, self.proof)], divided)


def facts_of(goal: Question) -> list[Claim]:
    return [fact for premise in goal.premises for fact in conjuncts(premise)]


def fact_at(fact: Claim, values: Sequence[Index], sizes: Sizes, order: Order) -> Claim:
    """A range with no counter takes any index that is inside it."""
    check_indices(values, sizes.free)
    known: dict[str, Index] = {}
    for value in values:
        each = expect_type(fact, Each, "the premise has no range left")
        counter, first, last = each.span
        low, high = (
            known[e.letter].plus(e.offset) if e.letter in known else e for e in (first, last)
        )
        inside = all(order.shows(*pair) for pair in between(low, value, high))
        require(inside, "a premise is used outside its range")
        fact, known = each.claim, {**known, counter: value} if counter else known
    return substituted(fact, known, sizes)


def lines_to_cut(goal: Question, division: Division, budget: Budget) -> list[Claim]:
    """The claim and then the facts that are used, with each range of fixed length written out."""
    sizes, facts = sizes_of(goal), facts_of(goal)
    order = order_of(sizes)
    used = [fact_at(pick(facts, number), at, sizes, order) for number, at in division.uses]
    return [unrolled(line, order, sizes, budget) for line in (goal.claim, *used)]


def names_to_cut(lines: Sequence[Claim], division: Division, sizes: Sizes) -> list[str]:
    names = [name for line in lines for name in names_in(line)]
    if division.around is not None:
        stem = expect_type(sizes.dag, str, "there is no DAG")
        names.append(str(Relatives("mb", stem, division.around)))
    return list(dict.fromkeys(names))


def divide(goal: Question, division: Division, budget: Budget) -> Divided:
    check_letters_of(goal, budget)
    sizes, setting = sizes_of(goal), goal.setting
    order = order_of(sizes)
    require(order.possible, "no size is left in this case")
    check_indices([*division.cuts, division.around or Index("")], sizes.free)
    lines = lines_to_cut(goal, division, budget)
    for name, state in (event for line in lines for event in events_in(line)):
        require(not (isinstance(state, str) and members_of(name, sizes)), "a block has no states")
    names = names_to_cut(lines, division, sizes)
    cutting = Cutting(names, division.cuts, sizes, order, budget)
    claim, *premises = (in_variables(line, cutting.variables, budget) for line in lines)
    others = [name for name in names if members_of(name, sizes) is None]
    others += [*setting.states, *(name for scope in setting.functions.values() for name in scope)]

    continuous = setting.continuous.difference(sizes.families).union(
        block.name for block in cutting.blocks if block.stretch.stem in setting.continuous
    )
    setting, factors = replace(setting, sizes=None, continuous=continuous), None
    if division.factorization is not None:
        factors = factorized(pick(facts_of(goal), division.factorization), sizes, order, budget)
    if division.around is not None:
        require(factors is not None and factors.edges is None, "the DAG has no factorization")
        require(setting.functions.keys().isdisjoint(_FUNCTIONS), "a function's name is taken")
        scopes = dict(zip(_FUNCTIONS, _scopes_around(division.around, cutting), strict=True))
        premises.append(_product_of(scopes))
        setting = replace(setting, functions={**setting.functions, **scopes})
    elif factors is not None:
        setting = replace(setting, model=_model_of_factors(factors, cutting, others, goal))
    elif sizes.template is not None:
        setting = replace(setting, model=_model_of_template(cutting, goal))
    question = Question(claim, tuple(premises), setting)
    for line in (claim, *premises):
        check_node(line, setting)
        _check_no_entropy_masks(line, question, budget)
    return Divided(question, cutting.blocks, lines[1:], cutting.centre)


def _check_no_entropy_masks(line: Claim, question: Question, budget: Budget) -> None:
    """Written out, the entropy of no variables is the number 0. That of a block masks nothing."""
    for node in nodes_in(line):
        if isinstance(node, Product) and any(map(has_information, node.factors)):
            others = filterfalse(has_information, node.factors)
            defined = all(is_defined(factor, [], question.positive, budget) for factor in others)
            require(defined, "an entropy that is zero may mask another factor")


def _model_of_template(cutting: Cutting, goal: Question) -> Model | None:
    template = expect_type(cutting.sizes.template, Template, "there is no template")
    states = goal.setting.states
    names = [*template.others, *(block.name for block in cutting.blocks)]
    edges = list(cutting.quotient(template.edges))
    if template.directed:
        return network(names, condensed(names, edges, cutting.budget), states)
    return field(names, edges, states, cutting.budget)


def _model_of_factors(
    factors: Factorized, cutting: Cutting, others: Sequence[str], goal: Question
) -> Model | None:
    """What the factorization leaves out comes last, and may depend on everything."""
    scalars = sorted(factors.covered - cutting.sizes.families.keys())
    covered = scalars + [b.name for b in cutting.blocks if b.stretch.stem in factors.covered]
    names = list(dict.fromkeys([*covered, *others, *(block.name for block in cutting.blocks)]))
    quotient = (
        cutting.quotient_of_any_dag() if factors.edges is None else cutting.quotient(factors.edges)
    )
    edges = [*quotient]
    for place in range(len(covered), len(names)):
        edges += [(earlier, names[place]) for earlier in names[:place]]
    return network(names, condensed(names, edges, cutting.budget), goal.setting.states)


def _scopes_around(centre: Index, cutting: Cutting) -> list[tuple[str, ...]]:
    stem = str(cutting.sizes.dag)
    itself = cutting.variables(str(single(stem, centre)))
    blanket = cutting.variables(str(Relatives("mb", stem, centre)))
    rest = [b.name for b in cutting.blocks if b.stretch.stem == stem and b.name not in itself]
    require(rest, "the DAG has one variable")  # a function of nothing would have to be positive
    return [(*itself, *blanket), tuple(rest)]


def _product_of(scopes: dict[str, tuple[str, ...]]) -> Claim:
    events = {function: tuple((name, None) for name in scope) for function, scope in scopes.items()}
    whole = tuple(dict.fromkeys(event for scope in events.values() for event in scope))
    return Equation(Probability(whole), Product(tuple(map(Applied, events, events.values()))))
