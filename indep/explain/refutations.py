"""A refutation: the active path, the tables, and the two numbers that should have been equal."""

from collections.abc import Iterable, Iterator
from math import prod
from typing import Any, cast

from indep.explain.causal.effects import wrong_adjustment
from indep.explain.core.outline import stating
from indep.explain.densities.boxes import boxes
from indep.explain.derivations import explain_proof
from indep.explain.gaussian import minors
from indep.explain.graphs.sets import true_set
from indep.explain.sizes.refutations import failing_size
from indep.explain.tables.differences import two_numbers
from indep.graphs.paths import Path, describe
from indep.graphs.separation import separation_of
from indep.kernel.core.budget import Budget
from indep.kernel.core.check import Derivation
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.language import (
    And,
    Applied,
    Claim,
    Comparing,
    GraphClaim,
    Identifiable,
    Independence,
    Not,
    alternatives,
    events_in,
    negation,
    nodes_in,
    parameters_in,
)
from indep.kernel.core.model import Factor, Instance, Model, ancestors
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.kernel.tables.evaluate import holds, mismatch
from indep.kernel.tables.instances import joint_of
from indep.models.states import BINARY
from indep.render.blocks import Block, Formulas, Grid, Prose, Row, Text
from indep.render.figures import number_style
from indep.render.grids import grid
from indep.text.printing.notation import Math, abridged, exactly, joined, listed, math, named, words
from indep.text.printing.printer import printed

PathAndRoutes = tuple[Path, tuple[tuple[str, ...], ...]]

_MOST_TABLES = 7
_MOST_ROWS = 18
_MOST_OUTCOMES = 32
_MOST_STEPS = 14


def failing_statement(judgement: Judgement) -> Independence | None:
    """For a refuted claim about a graph, the statement that shows it, if one does."""
    triple = getattr(judgement.derivation and judgement.derivation.rule, "statement", None)
    return None if triple is None else Independence(*triple)


def argument(judgement: Judgement) -> list[Block]:
    question, step, instance = judgement.question, judgement.derivation, judgement.instance
    if step is None:
        return []
    if judgement.at_size is not None:
        return failing_size(judgement, judgement.at_size) + argument(judgement.at_size)
    broken = step.rule.claim if step.rule.name == "constraint" else None
    claim = failing_statement(judgement) or broken or question.claim
    dependent = None  # the claim that is known to fail, which an active path may explain
    if judgement.status == "proved":
        dependent = negation(claim)
    elif judgement.witness:
        dependent = claim
    path = _active_path(question.model, dependent)
    blocks = [] if path is None else _explain_path(*path)
    if instance is not None and question.setting.causal:
        blocks += wrong_adjustment(question)
    if judgement.status == "proved":
        blocks += explain_proof(step)
    elif isinstance(question.claim, GraphClaim | Identifiable):
        blocks = explain_proof(step) + blocks  # it names the statement that the path is about
    if isinstance(judgement.witness, Gaussian):
        lead = "The" if question.setting.matrix else "Counterexample, the"
        blocks += minors.matrix(judgement.witness, f"{lead} covariance matrix")
        blocks += minors.minors(judgement.witness, claim)
    if instance is None:
        return blocks
    is_arithmetic = not any(events_in(claim)) and not parameters_in(claim)
    if isinstance(question.claim, GraphClaim) or not is_arithmetic:
        blocks += _tables(question, claim, instance, path)
    blocks += boxes(question, instance)
    blocks += _functions(question, instance)
    if isinstance(claim, GraphClaim):
        return blocks
    step = step.parts[-1] if isinstance(question.claim, GraphClaim) else step
    return blocks + _how_it_fails(question, claim, step, instance)


def _how_it_fails(
    question: Question, claim: Claim, step: Derivation, instance: Instance
) -> list[Block]:
    """For each alternative of the claim, the numbers at which it fails in the counterexample."""
    blocks: list[Block] = []
    if step.rule.name == "alternative" and isinstance(claim, And):  # one part is enough
        step, claim = step.parts[0], claim.parts[step.rule.index]
        blocks += stating("This part fails:", formula=abridged(printed(claim), 300))
    elif step.rule.name == "counterexample" and isinstance(claim, And):
        return _failing_part(question, claim, instance)
    parts = alternatives(claim)
    failures = step.details if step.rule.name == "counterexample" else [None] * len(parts)
    for part, failure in zip(parts, failures, strict=True):
        if read_off := true_set(part, question.model):
            blocks += read_off
        elif failure is not None:
            blocks += two_numbers(question, part, failure, states=instance.states)
        elif isinstance(part, Not):
            blocks.append(Text("Here ", printed(part.denied), " holds."))
        else:
            blocks.append(Text("Here ", abridged(printed(part), 300), " fails."))
    return blocks


def _failing_part(question: Question, claim: And, instance: Instance) -> list[Block]:
    """The kernel computed that the whole fails, and kept no record of where."""
    joint = joint_of(question.setting, instance, Budget())
    part = next(part for part in claim.parts if not holds(joint, part))
    blocks = stating("This part fails:", formula=abridged(printed(part), 300))
    if read_off := true_set(part, question.model):
        return blocks + read_off
    failure = mismatch(joint, part) if isinstance(part, Independence | Comparing) else None
    return blocks + (
        two_numbers(question, part, failure, states=instance.states) if failure else []
    )


def tables_of(judgement: Judgement) -> list[Block]:
    """Its distribution, where that is shown for itself and refutes nothing that was asked."""
    question, instance = judgement.question, judgement.instance
    return (
        [
            *_tables(question, question.claim, instance, None, "That distribution"),
            *boxes(question, instance),
            *_functions(question, instance),
        ]
        if instance
        else []
    )


def _functions(question: Question, instance: Instance) -> Iterator[Block]:
    nodes = (node for line in (question.claim, *question.premises) for node in nodes_in(line))
    used = {node.name for node in nodes if isinstance(node, Applied)}
    tables = {name: table for name, table in (instance.functions or {}).items() if name in used}
    constants = [
        math(named(n), " = ", exactly(cast(Any, t.rows)[()]))
        for n, t in tables.items()
        if not t.scope
    ]
    if constants:
        yield Text("Take ", joined(", ", constants, 12), ".")
    if functions := [(name, table) for name, table in tables.items() if table.scope]:
        yield Text("The functions, which are 0 where no row is listed:")
    for name, table in functions[:_MOST_TABLES]:
        rows: Any = table.rows
        yield grid(
            table.scope,
            rows,
            conditional=False,
            label=name,
            most=_MOST_OUTCOMES,
            show=number_style(rows),
        )


def _active_path(model: Model | None, claim: object) -> PathAndRoutes | None:
    """The path behind a failed independence, and the routes from its colliders."""
    if model is None or model.kind == "table" or not isinstance(claim, Independence):
        return None
    graph = separation_of(model)
    path = graph.active_path(claim.x, claim.y, claim.given, graph.constants)
    return path and (describe(graph, path.nodes, set(claim.given)), path.routes)


def _explain_path(path: Path, routes: tuple[tuple[str, ...], ...]) -> list[Block]:
    steps = (
        math(arrow, " ", named(n)) for arrow, n in zip(path.arrows, path.nodes[1:], strict=True)
    )
    rows = [Row(math(named(path.nodes[0]), " ", joined(" ", steps, _MOST_STEPS)))]
    below = {route[0]: route for route in routes}
    for collider in path.colliders[:4]:
        route = below.get(collider, (collider,))
        cause = (named(route[-1]), " below it") if len(route) > 1 else ("it",)
        reason = "this collider is open, because ", *cause, " is given"
        rows.append(Row(joined(" -> ", map(named, route), _MOST_STEPS), reason))
    return [Text("Dependence can flow along this active path:"), Formulas(rows)]


def _tables(
    question: Question,
    claim: Claim,
    instance: Instance,
    path: PathAndRoutes | None,
    title: str = "Counterexample",
) -> Iterator[Block]:
    model = question.model
    directed = model is not None and model.directed
    factors = list(instance.factors)
    if directed:
        factors = _tables_that_matter(question.about(claim), factors, path)
    if instance.parameters:
        values = (math(words(n), " = ", exactly(v)) for n, v in instance.parameters.items())
        yield Text("Take ", joined(", ", values, 12), ".")
    if not factors and instance.factors and instance.parameters:
        return  # the claim is about the symbols alone, and their tables are not uniform
    if not factors:
        states = _on(question, instance, dict(question.events))
        yield Text(f"{title}: let all variables be uniform and independent", *states, ".")
        return
    numeric = model is not None and len(model.fixed) == len(model.factors)
    first_tables = factors[:_MOST_TABLES]
    opening = "The tables that matter" if numeric else title
    if not directed and len(factors) == 1 and (model is None or model.kind == "table"):
        opening = "The distribution" if numeric else opening
    elif not directed:
        opening += ", the normalised product of these factors"
    if len(first_tables) < len(factors):
        opening += f" (the first {len(first_tables)} of {len(factors):,} tables)"
    scopes = (factor.scope[-1:] if directed else factor.scope for factor in instance.factors)
    in_tables = {name for scope in scopes for name in scope}
    everyone = model.states if model else [name for name, _ in events_in(claim)]
    remarks = [] if in_tables.issuperset(everyone) else ["variables without a table are uniform"]
    grids = list(_grids(question, first_tables, hide_impossible=directed and not numeric))
    cells = sum(
        prod(len(instance.states[name]) for name in factor.scope) for factor in first_tables
    )
    shown = 0
    for table, factor in grids:
        # A conditional table has its child's states across the top.
        key_columns = len(factor.scope) - 1 if directed else len(factor.scope)
        shown += len(table.rows) * (len(table.header) - key_columns)
    sparse = not all(factor.is_full(instance.states) for factor in first_tables)
    if sparse and shown < cells and not (numeric and directed):
        remarks.append("states that are not listed have probability 0")
    yield Text(f"{opening}{'; ' if remarks else ''}{', and '.join(remarks)}:")
    yield from (table for table, _ in grids)
    uniform = (name for name in dict(question.events) if name not in in_tables)
    unusual = [name for name in uniform if {*instance.states.get(name, BINARY)} != {*BINARY}]
    if states := _on(question, instance, unusual):  # a reader would take them for fair coins
        yield Text("The others are uniform", *states, ".")


def _on(question: Question, instance: Instance, variables: Iterable[str]) -> Prose:
    """A clause with the states of those variables whose states the question leaves open."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for name in variables:
        if not (question.setting.declared.get(name) or name in question.setting.continuous):
            alike.setdefault(instance.states.get(name, BINARY), []).append(name)
    parts: list[str | Math] = []
    for states, names in alike.items():
        parts += " and " if parts else ", with ", listed(names, 6), " in "
        parts.append(math("{", listed(states, 6), "}"))
    return tuple(parts)


def _tables_that_matter(
    question: Question, factors: list[Factor], path: PathAndRoutes | None
) -> list[Factor]:
    """Those along the active path first, and then those of the question's ancestors."""
    tables = {factor.scope[-1]: factor for factor in factors}
    parents = {name: factor.scope[:-1] for name, factor in tables.items()}
    needed = ancestors(parents, dict(question.events))
    first = [*path[0].nodes, *(name for route in path[1] for name in route)] if path else []
    return [tables[name] for name in dict.fromkeys([*first, *needed]) if name in tables]


def _grids(
    question: Question, factors: list[Factor], hide_impossible: bool
) -> Iterator[tuple[Grid, Factor]]:
    model = question.model
    directed = model is not None and model.directed
    possible = {
        f.scope[-1]: {cell[-1] for cell in f.rows or ()} for f in factors if hide_impossible
    }
    for factor in _parents_first(factors) if directed else factors:
        rows: Any = {
            cell: value
            for cell, value in (factor.rows or {}).items()
            if all(s in possible.get(n, (s,)) for n, s in zip(factor.scope, cell, strict=True))
        }
        alone = not directed and len(factors) == 1 and (model is None or model.kind == "table")
        if alone:
            total = sum(rows.values())
            rows = {cell: value / total for cell, value in rows.items()}
        table = grid(
            factor.scope,
            rows,
            conditional=directed,
            label="probability" if alone else "weight",
            most=_MOST_OUTCOMES if alone else _MOST_ROWS,
            show=number_style(rows),
        )
        yield table, factor


def _parents_first(factors: list[Factor]) -> list[Factor]:
    parents = {factor.scope[-1]: factor.scope[:-1] for factor in factors}
    return sorted(factors, key=lambda factor: len(ancestors(parents, factor.scope)))
