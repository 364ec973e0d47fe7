"""What the frozen reader of format 1 gives, as today's claims and scripts."""

import re
from typing import cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Claim, GraphClaim, GraphRelation
from indep.kernel.core.question import Setting, family_of
from indep.saved.first_claims import Drawing, read_claim, read_graph
from indep.saved.first_proofs import read_proof
from indep.text.graph_text import Graph, open_model
from indep.text.proof_files.scripts import Loader, Script, checked

_GRAPH_CLAIM = re.compile(r"\s*(imap|minimal_imap|factorizes|equivalent)\s*:")


def first_claim(text: str) -> Claim:
    if word := _GRAPH_CLAIM.match(text):
        graph = _graph(read_graph(text[word.end() :]))
        return GraphClaim(cast(GraphRelation, word[1]), graph.bare_model())
    return read_claim(text)


def first_script(text: str, load: Loader, clock: Budget) -> Script:
    proof = read_proof(text, clock)
    source = _graph(proof.model) if isinstance(proof.model, Drawing) else proof.model
    model = None
    if source is not None:
        model = load(source) if isinstance(source, str) else open_model(source, clock)
    return checked(Script(source, proof.entries, Setting(family_of(proof.positive), model), ()))


def _graph(drawing: Drawing) -> Graph:
    if not drawing.nodes:
        raise InputError("the graph is empty")
    graph = Graph(dict.fromkeys(drawing.nodes), hidden=set(drawing.hidden))
    for edge in drawing.edges:
        graph.add_edge(*edge)
    return graph
