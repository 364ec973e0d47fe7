"""Where a claim about every size fails: the size, the graph, and the claim written out there."""

from indep.explain.core.outline import stating
from indep.kernel.core.rule import expect_type
from indep.kernel.judgement import Judgement
from indep.kernel.sizes.written_out import AtSize
from indep.render.blocks import Block, Text, formulas
from indep.text.graph_text import Graph, graph_of
from indep.text.printing.graphs import printed_graph
from indep.text.printing.notation import abridged, exactly, joined, math, named
from indep.text.printing.printer import printed

_LONGEST_LINE = 300  # pieces


def failing_size(judgement: Judgement, at_size: Judgement) -> list[Block]:
    size, question = expect_type(judgement.rule, AtSize, "there is no size"), at_size.question
    values = (math(named(letter), " = ", exactly(value)) for letter, value in size.values.items())
    graph = None if question.model is None else graph_of(question.model)
    if size.parents is not None:
        arrows = [(parent, child) for child, above in size.parents.items() for parent in above]
        graph = Graph(dict.fromkeys(size.parents), dict.fromkeys(arrows))
    lead = "It fails at ", joined(", ", values), ", the smallest size at which a failure was found"
    blocks: list[Block] = [Text(*lead, ".")]
    if graph is not None and not (graph.arrows or graph.lines or graph.bidirected):
        blocks = [Text(*lead, ", on the graph with no edges.")]
    elif graph is not None:
        drawn = formulas([abridged(printed_graph(graph), _LONGEST_LINE)])
        blocks = [Text(*lead, ", on this graph:"), drawn]
    claim = abridged(printed(question.claim), _LONGEST_LINE)
    return [*blocks, *stating("At that size the claim is", formula=claim)]
