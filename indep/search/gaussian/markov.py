"""What a graph says of its linear models, as statements."""

from collections.abc import Iterator
from functools import partial
from graphlib import TopologicalSorter

from indep.kernel.core.model import Model, ancestors
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.kernel.graphs.separation import edges
from indep.search.core.quota import StepQuota
from indep.search.factor.splitting import factor_proof
from indep.search.gaussian.problem import Problem
from indep.search.independence.derivation import AxiomUse, Spelling
from indep.search.independence.triples import Triple, bits, elementary, ordered, union

_MOST_TO_LIST = 8  # variables, among which every statement is tried


def relevant(question: Question) -> list[str]:
    """The variables of the model that bear on the question."""
    if (model := question.model) is None:
        return []
    return list(ancestors(model.parents, dict(question.events)) if model.directed else model.states)


def defining(model: Model, problem: Problem) -> list[Triple]:
    """A matrix on the problem's variables is a linear model exactly if these hold."""
    bit, statements = problem.variables.bit, []
    if not model.directed:
        joined = edges(model)
        apart = ((a, b) for a in bit for b in bit if a < b and frozenset((a, b)) not in joined)
        return [ordered(bit[a], bit[b], problem.everything ^ bit[a] ^ bit[b]) for a, b in apart]
    earlier = 0
    for name in TopologicalSorter({name: model.parents[name] for name in bit}).static_order():
        parents = union(bit[parent] for parent in model.parents[name])
        statements += [ordered(other, bit[name], parents) for other in bits(earlier & ~parents)]
        earlier |= bit[name]
    return statements


def lemmas(question: Question, problem: Problem, quota: StepQuota) -> Iterator[AxiomUse]:
    """The statements near the question that the factor method proves."""
    if (model := question.model) is None:
        return
    variables = problem.variables
    asked = union(variables.bit[name] for name, _ in question.events)
    observed = asked | union(variables.bit[n] for n in variables.names if n not in model.hidden)
    among = next((names for names in (observed, asked) if names.bit_count() <= _MOST_TO_LIST), 0)
    for triple in dict.fromkeys([*problem.goals, *elementary(among)]):
        quota.spend(1 + len(variables.names) // 8)
        if all(triple[:2]) and (proof := factor_proof(model, variables.decode(triple))):
            yield AxiomUse(triple, (), partial(_as_written, proof))


def _as_written(proof: Rule, _: Spelling) -> Rule:
    return proof
