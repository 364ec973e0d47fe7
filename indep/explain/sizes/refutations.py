"""Where a claim about every size fails: the size, the graph, and the claim written out there."""

from indep.explain.core.outline import stating
from indep.kernel.core.rule import expect_type
from indep.kernel.judgement import Judgement
from indep.kernel.sizes.written_out import AtSize
from indep.render.blocks import Block, Text
from indep.text.graph_text import Graph, graph_of
from indep.text.printing.graphs import printed_graph
from indep.text.printing.notation import abridged, exactly, joined, math, named
from indep.text.printing.printer import printed

_LONGEST_LINE = 300  # pieces


def graph_at_size(judgement: Judgement, at_size: Judgement) -> list[Block]:
    """The model written out there, or the DAG that was chosen."""
    size, model = expect_type(judgement.rule, AtSize, "there is no size"), at_size.question.model
    if size.parents is not None:
        arrows = [(parent, child) for child, above in size.parents.items() for parent in above]
        graph = Graph(dict.fromkeys(size.parents), dict.fromkeys(arrows))
    elif model is not None:
        graph = graph_of(model)
    else:
        return []
    if not (graph.arrows or graph.lines or graph.bidirected):
        return [Text("The graph has no edges.")]
    return stating("The graph is", formula=abridged(printed_graph(graph), _LONGEST_LINE))


def failing_size(judgement: Judgement, at_size: Judgement) -> list[Block]:
    size = expect_type(judgement.rule, AtSize, "there is no size")
    values = (math(named(letter), " = ", exactly(value)) for letter, value in size.values.items())
    claim = abridged(printed(at_size.question.claim), _LONGEST_LINE)
    return [
        Text("It fails at ", joined(", ", values), ". No failure was found at a smaller size."),
        *graph_at_size(judgement, at_size),
        *stating("At that size the claim is", formula=claim),
    ]
