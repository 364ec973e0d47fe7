"""What the tests of models ask of every verdict."""

import json

import networkx
from oracle import definitions

from indep import Statement, verify
from indep.api import data_of
from indep.kernel.core.schema import write


def audited(verdict):
    """The status, once the verdict has printed, survived JSON, and been recomputed by brute force.

    The model must be small enough to enumerate.
    """
    data = json.loads(json.dumps(verdict.to_dict()))
    assert verify(data).status == verdict.status
    assert str(verdict).lower().startswith(verdict.status)
    about_a_graph = ":" in verdict.claim
    if data["counterexample"] is not None:
        joint = definitions.counterexample(data)
        if verdict.statement is not None or not about_a_graph:
            assert not joint.holds(str(verdict.statement or verdict.claim))
    else:
        assert verdict.status != "refuted" or about_a_graph
    return verdict.status


def decided(truth):
    return "proved" if truth else "refuted"


def json_of(model):
    return write(data_of(model))


def joint_of(model):
    """The brute-force joint of a model with numbers."""
    return definitions.joint(json_of(model))


def statement(triple):
    return Statement(*map(tuple, triple))


def triples(statements):
    """Elementary statements in the form that `definitions.elementary` gives them."""
    return {(*sorted((s.x, s.y)), tuple(sorted(s.z))) for s in statements}


def with_hidden_parents(network):
    """The networkx graph, with a parent in place of each bidirected edge."""
    return networkx.DiGraph(network.graph)
