"""Explanations of verdicts about graphs."""

from collections.abc import Sequence
from typing import Any, cast

from indep.explain.core.outline import Outline, Writer
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import GraphClaim, Independence
from indep.kernel.core.model import Model
from indep.kernel.core.rule import model_of
from indep.render.blocks import Block, Prose, Row, Text, formulas, some
from indep.render.figures import number_style
from indep.render.grids import grid
from indep.text.printing.notation import Math, applied, joined, listed, math, named, one
from indep.text.printing.printer import events_of, printed

_MOST_LINES = 12

_WHY_ENOUGH = {
    "ordered": "Along an order of the variables, each is independent of the earlier ones given "
    "its earlier neighbours. By the chain rule that is a factorization over the graph, and it "
    "gives all the graph's independences",
    "pairwise": "Each two unjoined variables are independent given all the others. With no zeros "
    "that gives a factorization (Hammersley and Clifford), and so all the graph's independences",
    "global": "Each connected set is independent of the rest given its boundary, which gives all "
    "the graph's independences",
    "elementary": "Each statement that the graph implies about two observed variables holds",
}


def _edge(edge: Sequence[str]) -> Prose:
    return "the edge between ", named(edge[0]), " and ", named(edge[1])


def _graph(step: Derivation) -> Model:
    return cast(GraphClaim, step.goal.claim).graph


def _markov(step: Derivation) -> list[Block]:
    rows = [Row(printed(s), ("holds",)) for s in dict.fromkeys(p.goal.claim for p in step.parts)]
    if not rows:
        return [Text("The graph implies no independence, so every distribution fits it.")]
    return [Text(_WHY_ENOUGH[step.rule.basis] + ":"), some(rows, _MOST_LINES)]


def _subgraph(step: Derivation) -> list[Block]:
    if step.rule.order is not None:
        return [
            Text(
                "Sum out the variables one at a time, children first. The factors that hold each "
                "lie within its family in the graph, so that the chain rule gives the graph's "
                "factorization."
            )
        ]
    part = "family" if _graph(step).directed else "clique"
    return [Text(f"Each factor of the model lies within a {part} of the graph.")]


def _potentials(step: Derivation) -> list[Block]:
    lead = (
        "At each impossible outcome some clique's marginal is zero, and the certificate has "
        "potentials that give the weight of each possible one:"
    )
    cliques = (applied("phi", listed(clique)) for clique in step.rule.cliques)
    return [Text(lead), formulas([joined(" ", cliques, _MOST_LINES)])]


def _minimal(step: Derivation) -> Outline:
    whole = step.parts[-1]
    rows = [
        Row(printed(Independence(*needed.proof.statement)), ("without ", *_edge(needed.edge)))
        for needed in step.rule.edges
    ]
    lead = Text("Without any one edge, the graph would imply a statement that fails:")
    return [whole, lead, some(rows, _MOST_LINES)] if rows else [whole]


def _equivalent(step: Derivation) -> list[Block]:
    if _graph(step).hidden or model_of(step.goal).hidden:
        return [Text("The two graphs separate the same observed variables by the same sets.")]
    return [
        Text("The graphs have the same edges, and the same colliders between unjoined parents.")
    ]


def _statement(step: Derivation) -> list[Block]:
    if step.rule.name == "separation":
        lead = "The graph implies this statement, which fails:"
    elif step.details:
        lead = "The graph in the claim implies this statement, and the model's graph does not:"
    else:
        lead = "The model's graph implies this statement, and the graph in the claim does not:"
    return [Text(lead), formulas([printed(Independence(*step.rule.statement))])]


def _unfactorable(step: Derivation) -> list[Block]:
    def probability(cell: Sequence[str], power: int = 1) -> Math:
        whole = applied("P", events_of(zip(step.rule.variables, cell, strict=True)))
        return math(whole, one("power", str(power))) if power > 1 else whole

    if step.rule.outcome is not None:
        lead = (
            "This outcome is impossible, so some clique's factor would have to be zero at it. But "
            "each clique's part of it occurs in a possible outcome, so none can be:"
        )
        return [Text(lead), formulas([math(probability(step.rule.outcome), " = 0")])]
    sides = (
        joined(" ", (probability(c, sign * n) for c, n in step.rule.binomial if sign * n > 0))
        for sign in (1, -1)
    )
    return [
        Text("Any factorization makes these two products equal, but they differ:"),
        formulas(sides),
    ]


def _realisation(step: Derivation) -> list[Block]:
    tables: Any = step.rule.instance.factors
    grids = (
        grid(t.scope, t.rows, conditional=True, most=_MOST_LINES, show=number_style(t.rows))
        for t in tables[:_MOST_LINES]
    )
    return [Text("These tables on the graph give exactly this distribution:"), *grids]


def _constraint(step: Derivation) -> Outline:
    lead = Text("Whatever tables the graph has, this holds:")
    return [lead, formulas([printed(step.rule.claim)]), step.parts[0]]


WRITERS: dict[str, Writer] = {
    "constraint": _constraint,
    "markov": _markov,
    "subgraph": _subgraph,
    "potentials": _potentials,
    "realisation": _realisation,
    "minimal": _minimal,
    "equivalent": _equivalent,
    "separation": _statement,
    "difference": _statement,
    "redundant": lambda s: [Text("The graph is still an I-map without ", *_edge(s.rule.edge), ".")],
    "unfactorable": _unfactorable,
}
