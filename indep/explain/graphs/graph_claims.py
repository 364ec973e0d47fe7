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

_ALL_OF_THEM = "all the independences of the graph"
# For each basis: what its statements say, and why they are enough.
_BASES = {
    "ordered": (
        "In a suitable order, each variable is independent of the earlier ones given its earlier "
        "neighbours in the graph:",
        "By the chain rule, the distribution then factorizes over the graph, and has "
        f"{_ALL_OF_THEM}.",
    ),
    "pairwise": (
        "Any two variables that are not adjacent are independent given all the others:",
        "There is no zero, so by the Hammersley-Clifford theorem the distribution factorizes over "
        f"the graph, and has {_ALL_OF_THEM}.",
    ),
    "global": (
        "Each connected set is independent of the rest given its boundary:",
        f"These statements imply {_ALL_OF_THEM}.",
    ),
    "elementary": (
        "Each statement that the graph implies about two observed variables holds:",
        f"These statements imply {_ALL_OF_THEM} among the observed variables.",
    ),
}


def _edge(edge: Sequence[str]) -> Prose:
    return "the edge between ", named(edge[0]), " and ", named(edge[1])


def _graph(step: Derivation) -> Model:
    return cast(GraphClaim, step.goal.claim).graph


def _markov(step: Derivation) -> list[Block]:
    statements = dict.fromkeys(part.goal.claim for part in step.parts)
    if not statements:
        return [Text("The graph implies no independence, so every distribution fits it.")]
    lead, ending = _BASES[step.rule.basis]
    return [Text(lead), formulas(map(printed, statements), _MOST_LINES), Text(ending)]


def _subgraph(step: Derivation) -> list[Block]:
    ending = "so the distribution factorizes over the graph."
    if step.rule.order is not None:
        return [
            Text(
                "Sum out the variables one at a time, children first. The factors that contain "
                f"each one involve only it and its parents in the graph, {ending}"
            )
        ]
    part = "one variable and its parents in" if _graph(step).directed else "one clique of"
    return [Text(f"Each factor of the model involves only {part} the graph, {ending}")]


def _potentials(step: Derivation) -> list[Block]:
    lead = (
        "The certificate has potentials whose product is the probability of each possible outcome. "
        "At each other outcome the marginal of some clique is 0, and its potential can be 0 too. "
        "So the distribution is"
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
        Text(
            "The graphs have the same skeleton, and the same v-structures: colliders whose parents "
            "are not adjacent."
        )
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
            "This outcome is impossible, so the factor of some clique would have to be 0 there. "
            "But on each clique it agrees with some possible outcome, so no factor can be 0:"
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
