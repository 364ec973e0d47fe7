"""Check that a distribution is an instance of the setting, and meets the premises."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, require, require_of_setting
from indep.kernel.core.language import (
    Applied,
    Comparing,
    free_names,
    nodes_in,
    writes_logarithm,
)
from indep.kernel.core.model import (
    ASSUMPTIONS,
    Factor,
    Instance,
    Model,
    States,
    is_bare,
    value_of,
)
from indep.kernel.core.question import Question, Setting
from indep.kernel.tables.boxes import check_numbers
from indep.kernel.tables.evaluate import assignments, evaluate, holds
from indep.kernel.tables.joint import Joint
from indep.kernel.tables.zeros import observed_positive


class _States(dict[str, tuple[str, ...]]):
    """The instance's states, else the model's, else two."""

    def __init__(self, states: States, declared: Mapping[str, tuple[str, ...] | None]) -> None:
        super().__init__(states)
        self.declared = declared

    def __missing__(self, name: str) -> tuple[str, ...]:
        return self.declared.get(name) or ("0", "1")


def instantiate(factor: Factor, parameters: Mapping[str, Fraction], budget: Budget) -> Factor:
    """A fixed table at the given values of its symbols."""
    if factor.numeric:
        return factor
    require(parameters.keys() >= set(factor.symbols), "a symbol has no value")
    try:
        rows = {cell: value_of(v, parameters, budget) for cell, v in (factor.rows or {}).items()}
    except ZeroDivisionError:
        raise CertificateError("the parameters make a table divide by zero") from None
    return Factor(factor.scope, {cell: value for cell, value in rows.items() if value})


def complete(
    model: Model,
    free: Sequence[Factor],
    states: States,
    parameters: Mapping[str, Fraction],
    budget: Budget,
) -> Instance:
    """The instance with these free tables and parameters, and states where they are open."""
    factors = (*(instantiate(factor, parameters, budget) for factor in model.fixed), *free)
    known = _States(states, model.states)
    in_tables = {name: known[name] for factor in factors for name in factor.scope}
    return Instance(in_tables | dict(states), factors, parameters)


def joint_of(setting: Setting, instance: Instance, budget: Budget) -> Joint:
    directed = setting.model is not None and setting.model.directed
    joint = Joint(_States(instance.states, setting.declared), instance.factors, directed, budget)
    joint.functions, joint.parameters = instance.functions or {}, instance.parameters
    widths = instance.widths or {}
    joint.widths = {name: widths.get(name, Fraction(1)) for name in setting.continuous}
    joint.nats = setting.nats
    return joint


def admit(question: Question, instance: Instance, budget: Budget) -> Joint:
    """The instance's distribution, once it is seen to fit the setting and meet the premises."""
    model, setting = question.model, question.setting
    symbols = model.symbols if model else {}
    require(instance.parameters.keys() == symbols.keys(), "the parameters are not the symbols")
    _check_states(setting, instance, budget)
    require(all(f.numeric and f.scope for f in instance.factors), "a table is not of numbers")
    joint = joint_of(setting, instance, budget)
    validated = set(model.fixed if model else ())
    for factor in instance.factors:
        if factor not in validated:
            budget.spend(len(factor.rows or ()))
            factor.validate(instance.states, joint.table_of if joint.directed else None)
    if model is not None:
        _check_parameters(model, instance.parameters, budget)
        _check_tables(model, instance, budget)
    _check_functions(setting, joint)
    _check_shared_states(question, joint)
    check_numbers(question, instance, joint)
    named = (
        state in joint.states[name] for name, state in question.events if isinstance(state, str)
    )
    require(all(named), "the counterexample lacks a state that the question names")
    _check_zeros(question, joint, budget)
    require(all(holds(joint, p) for p in question.premises), "the counterexample fails a premise")
    _check_logarithms_of_premises(question, joint)
    return joint


def _check_logarithms_of_premises(question: Question, joint: Joint) -> None:
    """Whoever supposes that two logarithms agree does not allow just one of them to be infinite."""
    nodes = (node for premise in question.premises for node in nodes_in(premise))
    for comparison in (node for node in nodes if isinstance(node, Comparing)):
        if writes_logarithm(comparison):
            for at in assignments(joint, free_names(comparison)):
                sides = comparison.left, comparison.right
                left, right = (evaluate(joint, side, at, {}) for side in sides)
                alike = (left is None) == (right is None)
                require_of_setting(alike, "just one side of a premise with a logarithm has a value")


def _check_shared_states(question: Question, joint: Joint) -> None:
    """Variables that take one place in a function have the same states."""
    functions = question.setting.functions
    claims = (question.claim, *question.premises) if functions else ()
    for node in (node for claim in claims for node in nodes_in(claim)):
        if isinstance(node, Applied):
            for first, (second, _) in zip(functions[node.name], node.arguments, strict=True):
                same = set(joint.states[first]) == set(joint.states[second])
                same = same and joint.widths.get(first) == joint.widths.get(second)
                require_of_setting(same, "variables in one place of a function differ in states")


def _check_states(setting: Setting, instance: Instance, budget: Budget) -> None:
    for name, states in instance.states.items():
        budget.spend(1 + len(states) // 8)
        require(states and len(set(states)) == len(states), "states are missing or repeated")
        known = setting.model is None or name in setting.declared
        fits = known and setting.declared.get(name) in (None, states)
        require(fits, "the states are not the model's")


def _check_zeros(question: Question, joint: Joint, budget: Budget) -> None:
    """It is a distribution, and has no zero where the setting allows none."""
    if question.positive or not joint.directed:
        positive = all(factor.is_full(joint.states) for factor in joint.factors)
        require(positive or not question.positive, "the counterexample has a zero")
        require(positive or joint.partition(), "all weights are zero")
    model = question.model
    if question.setting.causal and model is not None and not model.numeric:
        positive = observed_positive(joint.states, joint.factors, model.hidden, budget)
        require(positive, "the counterexample's observed distribution has a zero")


def _check_functions(setting: Setting, joint: Joint) -> None:
    scopes = {name: table.scope for name, table in joint.functions.items()}
    require(scopes == setting.functions, "the functions are not those that are declared")
    for table in joint.functions.values():
        rows: Any = table.rows
        require(table.numeric and (rows or table.scope), "a function or a constant has no value")
        for cell, value in rows.items():
            pairs = zip(table.scope, cell, strict=False)
            known = all(state in joint.states[name] for name, state in pairs)
            fits = known and len(cell) == len(table.scope) and value > 0
            require(fits, "a function has a bad row")


def _check_parameters(model: Model, parameters: Mapping[str, Fraction], budget: Budget) -> None:
    for name, assumptions in model.symbols.items():
        value = parameters[name]
        require(all(ASSUMPTIONS[a](value) for a in assumptions), "a symbol breaks its assumptions")
    for row in model.admissible or ():
        try:
            values = [value_of(entry, parameters, budget) for entry in row]
        except ZeroDivisionError:
            raise CertificateError("the parameters make a table divide by zero") from None
        inside = all(value >= 0 for value in values) and (sum(values) == 1 or not is_bare(row))
        require(inside, "the parameters are outside their range")


def _check_tables(model: Model, instance: Instance, budget: Budget) -> None:
    """The model's fixed tables come first, in order. Each of the rest fills in a free table."""
    count = len(model.fixed)
    require(len(instance.factors) >= count, "the counterexample lacks a table of the model")
    for fixed, given in zip(model.fixed, instance.factors, strict=False):
        wanted = instantiate(fixed, instance.parameters, budget)
        same = given is wanted or (given.scope, given.rows) == (wanted.scope, wanted.rows)
        require(same, "the counterexample changes a table of the model")
    if model.directed:
        children = {factor.scope[-1] for factor in instance.factors}
        require(len(children) == len(instance.factors), "a variable has two tables")
    for factor in instance.factors[count:]:
        if model.directed:
            fits = set(factor.scope[:-1]) <= set(model.parents[factor.scope[-1]])
        else:
            hosts = min((model.factors_of[name] for name in factor.scope), key=len)
            fits = factor.is_full(instance.states) and any(
                host.rows is None and set(factor.scope) <= set(host.scope) for host in hosts
            )
        require(fits, "a table of the counterexample does not fit the graph")
