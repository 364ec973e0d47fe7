"""What a question with `do` must be like, and what it ranges over.

It ranges over the instances whose observed distribution has no zero. A network with numbers alone
has one instance, and the question is about that, zeros or not.
"""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from indep.kernel.budget import Budget
from indep.kernel.errors import IllFormedError, well_formed
from indep.kernel.joint import Joint
from indep.kernel.language import Identifiable, Intervention, Names, events_in
from indep.kernel.model import Factor, Model
from indep.kernel.question import Question, Setting


class Ancestral(Model):
    """A network with the edges of a MAG or a PAG, whose arrows may be confounded."""


def sets_of(query: Intervention) -> tuple[Names, Names, Names]:
    """The outcomes, the variables that are set, and those that are seen."""
    y, x, w = (tuple(name for name, _ in part) for part in (query.events, query.do, query.given))
    return y, x, w


def has_numbers_alone(model: Model) -> bool:
    return all(factor.numeric for factor in model.factors)


def observed_positive(
    states: Mapping[str, Any], tables: Sequence[Factor], hidden: Collection[str], budget: Budget
) -> bool:
    """Whether the zeros of these tables leave each observed outcome possible."""
    with_zeros = [table for table in tables if not table.is_full(states)]
    if any(set(table.scope).isdisjoint(hidden) for table in with_zeros):
        return False
    supports = [
        Factor(table.scope, dict.fromkeys(table.rows or (), Fraction(1))) for table in with_zeros
    ]
    seen = sorted({name for table in with_zeros for name in table.scope if name not in hidden})
    possible = Joint(states, supports, False, budget).weights(seen, {}).rows
    return len(possible) == prod(len(states[name]) for name in seen)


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


def check_causal(question: Question, budget: Budget) -> None:
    """Identification is about a bare graph. Any other question must range over some instance."""
    model, claim = network_of(question.setting), question.claim
    if isinstance(claim, Identifiable):
        alone = question.setting == Setting(model=model, causal=True) and not question.premises
        well_formed(alone and not model.fixed, "identification is about a graph, and stands alone")
        names = [name for name, _ in events_in(claim)]
        well_formed(len(set(names)) == len(names), "the query names a variable twice")
        if hidden := [name for name in names if name in model.hidden]:
            raise IllFormedError(f"{hidden[0]!r} is hidden; a query is about observed variables")
    elif not has_numbers_alone(model):
        well_formed(
            observed_positive(model.states, model.fixed, model.hidden, budget),
            "do(...) is about observed distributions with no zero, and the fixed entries force "
            "one; give numbers for every table, or use symbolic()",
        )
