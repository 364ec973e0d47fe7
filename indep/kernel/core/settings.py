"""What may be said of Gaussians, and what with `do`."""

from indep.kernel.core.errors import IllFormedError, well_formed
from indep.kernel.core.language import (
    And,
    GraphClaim,
    Independence,
    Intervention,
    Node,
    Not,
    Or,
    nodes_in,
)
from indep.kernel.core.model import Model
from indep.kernel.core.question import Setting


class Ancestral(Model):
    """A network with the edges of a MAG or a PAG, whose arrows may be confounded."""


def network_of(setting: Setting) -> Model:
    """The model, which must be one DAG for `do` to have a meaning."""
    model = setting.model
    if model is None:
        raise IllFormedError("do(...) needs a model; give a directed graph, as in `model X -> Y`")
    if not model.directed:
        kind = "a joint table" if model.kind == "table" else "an undirected model"
        raise IllFormedError(f"do(...) needs arrows, and {kind} has none; use a BayesNet")
    if isinstance(model, Ancestral):
        raise IllFormedError("the members of a MAG or a PAG may differ on do(...); give one DAG")
    return model


def check_intervention(node: Intervention, setting: Setting) -> None:
    model, intervened = network_of(setting), [name for name, _ in node.do]
    well_formed(setting.causal and node.events and intervened, "a claim cannot be written")
    others = [name for name, _ in node.events + node.given]
    for name in intervened:
        well_formed(name not in model.hidden, f"{name!r} is hidden, so do(...) cannot set it")
        once = intervened.count(name) == 1 and name not in others
        well_formed(once, f"{name!r} is set by do(...), and so cannot stand again in that P(...)")


NO_STATES = "Gaussian variables are real numbers, with no states, events or tables"


def check_gaussian_claim(root: Node) -> None:
    for node in nodes_in(root):
        well_formed(
            not isinstance(node, GraphClaim), "a claim about a graph cannot be asked of Gaussians"
        )
        well_formed(
            isinstance(node, Independence | Not | Or | And),
            f"{NO_STATES}, so P(...), entropies and equations cannot be asked of them; "
            "write independences, joined by and, or and not",
        )
        if isinstance(node, Independence):
            well_formed(not node.context, f"{NO_STATES}; condition on the variable, with no value")
