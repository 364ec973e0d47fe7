"""A model at a glance: its factorization, its size and some of its independences."""

from collections.abc import Sequence
from math import prod

from indep.explain.factor.products import in_reading_order, table_name
from indep.kernel.core.language import Independence
from indep.kernel.core.model import Model
from indep.render.blocks import WIDTH, Block, Formulas, Row, Text, formulas
from indep.render.figures import counted
from indep.text.graph_text import graph_of
from indep.text.names import listing
from indep.text.printing.notation import applied, listed, math, words
from indep.text.printing.printer import printed

_MOST_FACTORS = 60

_LISTS = {
    "local": "The local independences, one for each variable",
    "pairwise": "The pairwise independences",
    "minimal": "Implied independences, one for each minimal separator of each missing edge",
    "all": "All implied independences between two variables",
}


def summary(model: Model, parameters: int | None) -> list[Block]:
    graph = graph_of(model)
    variables = counted(len(graph.nodes), "variable")
    if model.kind == "table":
        outcomes = counted(len(model.factors[0].rows or ()), "possible outcome")
        return [Text("A joint table of ", listed(model.states, 12), f", with {outcomes}.")]
    edges = counted(len(graph.arrows) + len(graph.lines) + len(graph.bidirected), "edge")
    hidden = f" Hidden: {listing(sorted(graph.hidden), 12)}." if graph.hidden else ""
    kind = "Bayesian" if model.directed else "Markov"
    factors = [table_name(model, factor) for factor in in_reading_order(model)[:_MOST_FACTORS]]
    if len(model.factors) > _MOST_FACTORS:
        factors.append(math("... ", words(f"({len(model.factors) - _MOST_FACTORS:,} more)")))
    lines = [math(applied("P", listed(model.states, 8)), " =", "" if model.directed else " (1/Z)")]
    for factor in factors:
        if len(f"{lines[-1]}{factor}") > WIDTH - 4:
            lines.append(math("   "))
        lines[-1] = math(lines[-1], " ", factor)
    size = "A hidden variable has any number of states, so the parameters have no count."
    if parameters is not None:
        joint = prod(len(states or ()) for states in model.states.values()) - 1
        subject = "With its entries untied it has" if model.symbols else "It has"
        size = f"{subject} {counted(parameters, 'free parameter')}; "
        size += f"a full joint table has {counted(joint, 'parameter').rsplit(' ', 1)[0]}."
    opening = f"A {kind} network with {variables} and {edges}.{hidden} It factorizes as"
    return [Text(opening), formulas(lines), Text(size)]


def overview(
    model: Model, parameters: int | None, kind: str, statements: Sequence[Independence], more: bool
) -> list[Block]:
    blocks = summary(model, parameters)
    if not statements and not more:
        # Given entries may have independences that the graph does not show.
        of_graph = model.fixed and model.kind != "table"
        subject = "Its graph implies" if of_graph else "It has"
        return [*blocks, Text(f"{subject} no independences.")]
    title = "Its independences between two variables" if model.kind == "table" else _LISTS[kind]
    rows = [Row(printed(statement)) for statement in statements]
    if more:
        rows.append(Row(math("..."), ("there are more; raise --most to see them",)))
    return [*blocks, Text(f"{title}:"), Formulas(rows)]
