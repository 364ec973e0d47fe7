"""The model of a question, and its picture, whose nodes can be clicked."""

import base64
from contextlib import suppress
from functools import lru_cache
from typing import Any

from indep.api import BayesNet, Distribution, GraphClass, MarkovNet, data_of, from_graph
from indep.explain.graphs.drawing import class_scene
from indep.explain.overview import summary
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Independence
from indep.page.inside.grounds import named_states
from indep.page.inside.opened import opened_model
from indep.page.inside.replies import Reply, located_error
from indep.render.blocks import Block, Text
from indep.render.display import draw
from indep.render.html import as_html
from indep.render.picture.scene import Scene
from indep.text.graph_text import parse_graph
from indep.text.names import quote
from indep.text.reading import parse_claim

Source = BayesNet | MarkovNet | Distribution | GraphClass


@lru_cache(maxsize=2)
def model_of(
    graph: str = "", file: str = "", data: str = "", symbolic: bool = False
) -> tuple[Source, list[str]]:
    """From a file, or from graph text, or from another tool's text; with any warnings."""
    if file:
        return opened_model(file, data, symbolic)
    try:
        drawn = parse_graph(graph, mixed=True)
    except InputError:
        from indep.formats.detect import announced_format

        if not (format := announced_format(graph)):
            raise
        name, data = f"text.{format}", base64.b64encode(graph.encode()).decode()
        try:
            return opened_model(name, data)
        except InputError as error:
            raise InputError(str(error).removeprefix(f"{name}: ")) from None
    return GraphClass(drawn) if drawn.mixed else from_graph(drawn), []


def describe_model(model: dict[str, Any], claim: str) -> Reply:
    """Names are given as a claim spells them. `nodes` are those of the picture, in its order."""
    try:
        source, warnings = model_of(**model)
    except InputError as error:
        message = str(error)
        if "has no value here" in message:
            message += "\nFor every size, start from premises, and write `model` before the graph."
        return Reply({"error": located_error(message, "graph", model.get("graph", ""))})
    roles = _roles(claim, source)
    nodes, picture, html = _overview((), **model)
    if nodes and len(nodes) < len(source.variables) and roles:
        nodes, picture, html = _overview(tuple(roles), **model)
    return Reply(
        {
            "variables": list(map(quote, source.variables)),
            "nodes": list(map(quote, nodes)),
            "roles": [[quote(name), *role] for name, role in roles.items()],
            "picture": picture,
            "html": html,
            "warnings": warnings,
            "states": [] if isinstance(source, GraphClass) else named_states(data_of(source)),
        }
    )


def _roles(claim: str, source: Source) -> dict[str, tuple[str, str]]:
    """Where the claim is one independence, each variable's part in it and its text there."""
    roles: dict[str, tuple[str, str]] = {}
    with suppress(InputError):
        if isinstance(parsed := parse_claim(claim), Independence):
            for role, names in (("x", parsed.x), ("y", parsed.y), ("given", parsed.z)):
                roles |= {name: (role, quote(name)) for name in names}
            roles |= {n: ("given", f"{quote(n)}={quote(state)}") for n, state in parsed.context}
    known = set(source.variables)
    return {name: role for name, role in roles.items() if name in known}


@lru_cache(maxsize=4)
def _overview(around: tuple[str, ...], **model: Any) -> tuple[list[str], str, str]:
    """The nodes that are drawn, the picture and a summary. Typing a claim must not redraw it."""
    source, _ = model_of(**model)
    blocks: list[Block]
    scene: Scene | None
    if isinstance(source, GraphClass) and source.kind == "graph":
        scene = source._member._scene(around)
        blocks = [Text(note) for note in source._notes()]
    elif isinstance(source, GraphClass):
        scene = class_scene(source._drawn)
        blocks = [Text(f"A {source.kind.upper()}: a class of graphs that agree on independences.")]
    elif isinstance(source, Distribution):
        scene, blocks = None, summary(data_of(source), None)
    else:
        scene, blocks = source._scene(around), summary(data_of(source), source.parameter_count())
    nodes = [node.label for node in scene.nodes] if scene else []
    return nodes, draw(scene) if scene else "", as_html(blocks)
