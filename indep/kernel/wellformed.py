"""The one test that a model or a question is well formed, for constructors and `verify` alike."""

from collections.abc import Mapping
from fractions import Fraction
from weakref import WeakSet

from indep.kernel.causal.interventions import check_causal
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import IllFormedError, LimitError, OversizeError, well_formed
from indep.kernel.core.language import GraphClaim, Identifiable, Primed
from indep.kernel.core.model import (
    ASSUMPTIONS,
    Model,
    symbols_in,
)
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.wellformed import (
    MAX_STATES,
    UnknownNameError,
    check_node,
)
from indep.kernel.gaussian.instances import check_gaussian_setting
from indep.kernel.polynomials.entries import WORK_ON_ENTRIES, check_formula, check_formulas, is_zero
from indep.kernel.sizes.wellformed import check_sizes
from indep.kernel.tables.joint import NoOutcomeError
from indep.kernel.tables.zeros import possible_cells

_WORK_TO_SEEK_A_POSSIBLE_OUTCOME = 1_000_000

# The models that have passed `check_model`, so that each step of a proof need not pay for it again.
# A model is frozen and is listed by identity, and only that test adds one. Its work is charged to
# no question, so no answer depends on what was asked before.
_well_formed_models: WeakSet[Model] = WeakSet()


def check_question(question: Question, budget: Budget) -> None:
    claim, model, setting = question.claim, question.model, question.setting
    well_formed(setting.instance is None, "a question has no instance")
    if setting.sizes is not None:
        check_sizes(question, budget)
    if model is not None:
        check_model(model, budget)
    check_gaussian_setting(setting, budget)
    _check_declarations(setting)
    _check_continuous(setting)
    if setting.causal:
        check_causal(question, budget)
    if isinstance(claim, GraphClaim) and not question.gaussian:
        _check_graph_claim(question, claim)
        return
    if isinstance(claim, Identifiable):
        check_node(claim.query, setting)
    else:
        for statement in (claim, *question.premises):
            check_node(statement, setting)
    _check_primes(question)


def _check_continuous(setting: Setting) -> None:
    if setting.causal:
        well_formed(not setting.continuous, "do(...) is asked of discrete variables only")
        well_formed(not setting.nats, "beside do(...), entropies are in bits; write log for ln")
    for name in sorted(setting.continuous):
        well_formed(setting.family != "gaussian", "Gaussians are continuous; leave out that line")
        if setting.model is not None and name not in setting.declared:
            raise UnknownNameError(name)
        well_formed(not setting.declared.get(name), f"{name!r} is continuous, and has no states")


def _check_graph_claim(question: Question, claim: GraphClaim) -> None:
    model, graph = question.model, claim.graph
    if model is None or question.premises or question.setting != Setting(model=model):
        raise IllFormedError("a claim about a graph needs a model, and stands alone")
    bare = not graph.fixed and not any(graph.states[name] for name in graph.observed)
    well_formed(bare and graph.kind != "table", "the graph of a claim has tables or states")
    unshared = ", ".join(map(repr, sorted(set(graph.observed) ^ set(model.observed))[:8]))
    well_formed(not unshared, f"the two models have different variables: only one has {unshared}")
    tabular = claim.relation == "equivalent" and model.kind == "table"
    well_formed(not tabular, "a Distribution has no graph to compare; use perfect_map")


def _check_primes(question: Question) -> None:
    """A primed value prints as x', which must not also be a name."""
    primed = [(name, state) for name, state in question.events if isinstance(state, Primed)]
    taken = {part for event in question.events for part in event} if primed else set()
    for name, state in primed:
        text = name.lower() + "'" * state.primes
        clash = text in taken or text in (question.setting.declared.get(name) or ())
        well_formed(not clash, f"{text!r} is both a name and a further state of {name!r}")


def _check_declarations(setting: Setting) -> None:
    for name, states in setting.states.items():
        well_formed(
            0 < len(set(states)) == len(states) <= MAX_STATES, "states are missing or repeated"
        )
        well_formed(setting.declared.get(name) == states, f"the model gives {name!r} other states")
    for function, scope in setting.functions.items():
        taken = (scope and function in ("P", "H", "I")) or function.startswith(("sum_", "prod_"))
        well_formed(not taken, f"{function!r} is part of the notation; rename that function")
        well_formed(len(set(scope)) == len(scope), "a function names a variable twice")
        unknown = [name for name in scope if name not in setting.declared]
        if setting.model and unknown:
            raise UnknownNameError(unknown[0])


def check_model(model: Model, clock: Budget) -> None:
    """What `Model` itself leaves unchecked, since it costs more or a claim's graph may lack it."""
    if model in _well_formed_models:
        return
    well_formed(model.states, "the model has no variables")
    in_tables = {name for factor in model.factors for name in factor.scope}
    for name, states in model.states.items():
        well_formed(name in in_tables, f"{name!r} is in no table")
        if len(states or ()) > MAX_STATES:
            raise OversizeError(f"{name!r} has more than the limit of {MAX_STATES:,} states")
    single = len(model.factors) == len(model.fixed) == 1 and not model.hidden
    well_formed(single or model.kind != "table", "a joint table is one fixed factor, none hidden")
    _check_symbols(model.symbols)
    budget = clock.renewed(WORK_ON_ENTRIES)
    _check_entries(model, budget)
    if not model.directed and not _has_outcome(model, budget):
        raise NoOutcomeError
    if not clock.expired:  # or else the timeout may have cut the last test short
        _well_formed_models.add(model)


def _check_entries(model: Model, budget: Budget) -> None:
    """The formulas in the tables, and those that bound the symbols."""
    for entry in model.bounds:
        symbols = set(symbols_in(entry))
        well_formed(symbols and symbols <= model.symbols.keys(), "a bound is on no known symbol")
    for entry in model.bounds:
        check_formula(entry, budget, model.solved)
    for factor in model.fixed:
        if not factor.numeric:
            check_formulas(factor, model, budget)
    for name in model.solved:
        well_formed("above_one" not in model.symbols[name], "a row does not sum to 1")


def _check_symbols(symbols: Mapping[str, tuple[str, ...]]) -> None:
    for name, assumptions in symbols.items():
        well_formed(ASSUMPTIONS.keys() >= set(assumptions), "a symbol has an unknown assumption")
        met = (all(ASSUMPTIONS[word](Fraction(n)) for word in assumptions) for n in (-1, 0, 2))
        well_formed(any(met), "the assumptions of a symbol contradict each other")
        exponential = name.startswith("exp(") and name.endswith(")") and "positive" in assumptions
        well_formed(
            exponential or not {"exp", "above_one"} & set(assumptions), "a symbol is no exp()"
        )
        both = f"exp({name})" in symbols
        well_formed(not both, f"{name!r} may stand inside exp() or outside it, but not both")


def _has_outcome(model: Model, budget: Budget) -> bool:
    """Whether the zeros of the factors leave some outcome. True too if that takes long to tell."""
    if model.kind == "table" and model.symbols:
        return not is_zero(("+", *(model.factors[0].rows or {}).values()), budget)
    with_zeros = [factor for factor in model.fixed if not factor.is_full(model.states)]
    if len(with_zeros) < 2:
        return True
    try:
        trial = budget.renewed(_WORK_TO_SEEK_A_POSSIBLE_OUTCOME)
        return bool(possible_cells(model.states, with_zeros, (), trial))
    except LimitError:
        return True
