"""pa(X) and its kin on a model, with the cause where there is no such set."""

from indep.kernel.core.errors import InputError
from indep.kernel.core.kinship import has_relatives, is_unnamed, named_relatives, relatives_in
from indep.kernel.core.language import Names
from indep.kernel.core.model import Model
from indep.text.names import unknown_name
from indep.text.syntax import tree


def relatives(model: Model | None, kinship: tree.Kinship, names: Names) -> list[str]:
    if kinship == "pred":
        raise InputError("only a `dag` numbers its variables; list the predecessors instead")
    if model is None or not has_relatives(model, kinship):
        kind = "a model" if kinship in ("ne", "mb") else "a directed model"
        raise InputError(f"{kinship}(...) needs {kind}; list the variables instead")
    for name in names:
        if name not in model.states:
            raise unknown_name("variable", name, model.states)
    if kinship not in ("pa", "mb", "ne"):
        return named_relatives(model, kinship, names)
    related = relatives_in(model, kinship, names)
    if any(is_unnamed(model, name) for name in related):
        raise InputError(
            f"{kinship}(...) would hold the unnamed parent of a <-> edge; give it a name"
        )
    return related
