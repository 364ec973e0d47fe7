"""The one test that a model or a question is well formed, for constructors and `verify` alike."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from weakref import WeakSet

from indep.kernel.causal.interventions import check_causal
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import IllFormedError, LimitError, OversizeError, well_formed
from indep.kernel.core.language import GraphClaim, Identifiable, Primed
from indep.kernel.core.model import (
    ASSUMPTIONS,
    Factor,
    Model,
    symbols_in,
)
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.wellformed import (
    MAX_STATES,
    UnknownNameError,
    check_node,
)
from indep.kernel.gaussian import instances as gaussians
from indep.kernel.polynomials.entries import WORK_ON_ENTRIES, check_formula, check_formulas, is_zero
from indep.kernel.tables.joint import Joint, NoOutcomeError

_WORK_TO_SEEK_A_POSSIBLE_OUTCOME = 1_000_000
_passed: WeakSet[Model] = WeakSet()


def check_question(question: Question, budget: Budget) -> None:
    claim, model = question.claim, question.model
    well_formed(question.setting.instance is None, "a question has no instance")
    if model is not None:
        check_model(model, budget)
    gaussians.check_setting(question.setting, budget)
    _check_declarations(question.setting)
    if question.setting.causal:
        check_causal(question, budget)
    if isinstance(claim, Identifiable):
        check_node(claim.query, question.setting)
        _check_primes(question)
        return
    if question.gaussian or not isinstance(claim, GraphClaim):
        for own in (claim, *question.premises):
            check_node(own, question.setting)
        _check_primes(question)
        return
    if model is None or question.premises or question.setting != Setting(model=model):
        raise IllFormedError("a claim about a graph needs a model, and stands alone")
    graph = claim.graph
    bare = not graph.fixed and not any(graph.states[name] for name in graph.observed)
    well_formed(bare and graph.kind != "table", "the graph of a claim has tables or states")
    odd = ", ".join(map(repr, sorted(set(graph.observed) ^ set(model.observed))[:8]))
    well_formed(not odd, f"the two models have different variables: only one has {odd}")
    tabular = claim.relation == "equivalent" and model.kind == "table"
    well_formed(not tabular, "a Distribution has no graph to compare; use perfect_map")


def _check_primes(question: Question) -> None:
    """A primed value prints as x', which must not also be a name."""
    primed = [(name, own) for name, own in question.events if isinstance(own, Primed)]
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
        for name in (name for name in scope if setting.model and name not in setting.declared):
            raise UnknownNameError(name)


def check_model(model: Model, clock: Budget) -> None:
    """What `Model` itself leaves unchecked, since it costs more or a claim's graph may lack it."""
    if model in _passed:
        return
    well_formed(model.states, "the model has no variables")
    held = {name for factor in model.factors for name in factor.scope}
    for name, states in model.states.items():
        well_formed(name in held, f"{name!r} is in no table")
        if len(states or ()) > MAX_STATES:
            raise OversizeError(f"{name!r} has more than the limit of {MAX_STATES:,} states")
    single = len(model.factors) == len(model.fixed) == 1 and not model.hidden
    well_formed(single or model.kind != "table", "a joint table is one fixed factor, none hidden")
    _check_symbols(model.symbols)
    budget = clock.renewed(WORK_ON_ENTRIES)
    well_formed(not (model.directed and model.admissible), "conditional tables bound their symbols")
    named = (set(symbols_in(entry)) for entry in model.bounds)
    well_formed(
        all(n and n <= model.symbols.keys() for n in named), "a bound is on no known symbol"
    )
    for entry in model.bounds:
        check_formula(entry, budget, model.solved)
    for factor in (factor for factor in model.fixed if not factor.numeric):
        check_formulas(factor, model, budget)
    for name in model.solved:
        well_formed("above_one" not in model.symbols[name], "a row does not sum to 1")
    if not model.directed and not _has_outcome(model, budget):
        raise NoOutcomeError
    _passed.add(model)


def _check_symbols(symbols: Mapping[str, tuple[str, ...]]) -> None:
    for name, known in symbols.items():
        well_formed(ASSUMPTIONS.keys() >= set(known), "a symbol has an unknown assumption")
        met = (all(ASSUMPTIONS[word](Fraction(n)) for word in known) for n in (-1, 0, 2))
        well_formed(any(met), "the assumptions of a symbol contradict each other")
        exponential = name.startswith("exp(") and name.endswith(")") and "positive" in known
        well_formed(exponential or not {"exp", "above_one"} & set(known), "a symbol is no exp()")
        both = f"exp({name})" in symbols
        well_formed(not both, f"{name!r} may stand inside exp() or outside it, but not both")


def _has_outcome(model: Model, budget: Budget) -> bool:
    """Whether the zeros of the factors leave some outcome, as far as a short search can tell."""
    if model.kind == "table" and model.symbols:
        return not is_zero(("+", *(model.factors[0].rows or {}).values()), budget)
    gaps = [factor for factor in model.fixed if not factor.is_full(model.states)]
    supports = [Factor(f.scope, dict.fromkeys(f.rows or (), Fraction(1))) for f in gaps]
    with suppress(LimitError):
        budget = budget.renewed(_WORK_TO_SEEK_A_POSSIBLE_OUTCOME)
        return not gaps[1:] or bool(Joint(model.states, supports, False, budget).partition())
    return True
