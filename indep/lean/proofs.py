"""A certificate as a proof term. It need not have been checked, since Lean checks the term."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from indep.derived.definition import Definition
from indep.kernel.core import logic
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Equation,
    Independence,
    alternatives,
    conjuncts,
    negation,
)
from indep.kernel.core.model import ancestors
from indep.kernel.core.question import Question, pick
from indep.kernel.core.rule import Rule, model_of
from indep.kernel.factor.factor import Factorization
from indep.kernel.independence.axioms import Axioms, Context, within
from indep.kernel.independence.inequality import Shannon
from indep.lean.independences import by_axioms, by_shannon, in_context, independence
from indep.lean.logic import DECIDE, Fact, Scope
from indep.lean.names import listed
from indep.lean.refusals import NotExportableError, conditionals_of
from indep.lean.statement import Statement

Step = tuple[Question, Rule]


def proof_of(statement: Statement, steps: Sequence[Step]) -> str:
    """Each step may use the premises and the earlier steps. They give all parts of the claim."""
    question, scope = statement.question, Scope(statement.names)
    premises = [Fact(premise, scope.fresh("premise")) for premise in question.premises]
    lines, scope = _after(scope.knowing(*premises), steps)
    if question.claim in scope.facts:
        conclusion = scope.known(question.claim)
    else:
        parts = [scope.known(part) for part in conjuncts(question.claim)]
        conclusion = scope.conjunction(question.claim, parts)
    hypotheses = " ".join([*statement.setting(), *(premise.term for premise in premises)])
    return f"fun K _ d {hypotheses} =>\n  {lines}{conclusion.term}"


def _after(scope: Scope, steps: Sequence[Step]) -> tuple[str, Scope]:
    """The lines that prove and name each step, and the scope that knows them."""
    lines = []
    for goal, rule in steps:
        line, fact = scope.named(_prove(scope, goal, rule))
        scope = scope.knowing(fact)
        lines.append(line)
    return "".join(lines), scope


def _prove(scope: Scope, goal: Question, rule: Rule) -> Fact:
    if type(rule) not in _WRITERS:
        raise NotExportableError(f"the rule {rule.name} has no proof in Lean")
    return _WRITERS[type(rule)](scope, goal, rule)


def _premise(scope: Scope, goal: Question, _: logic.Premise) -> Fact:
    claim = goal.claim
    if isinstance(claim, Independence) and not (claim.x and claim.y):
        empty = Independence(claim.x + claim.y, (), claim.given)
        sets = f"{scope.names.group(empty.x)} {scope.names.group(empty.z)}"
        term = f"(Dist.Indep.empty (d := {scope.distribution}) {sets})"
        return scope.restated(Fact(empty, term), claim)
    wordings = (
        [claim, Equation(claim.right, claim.left)] if isinstance(claim, Equation) else [claim]
    )
    for premise in map(scope.facts.__getitem__, goal.premises):
        for fact in (premise, *scope.conjuncts(premise)):
            if fact.claim in wordings:
                return scope.restated(fact, claim)
    raise NotExportableError("an equation holds by its form alone")


def _lemmas(scope: Scope, goal: Question, rule: logic.Lemmas) -> Fact:
    premises, steps = goal.premises, []
    for lemma in rule.lemmas:
        steps.append((Question(lemma.claim, premises[: lemma.sees], goal.setting), lemma.proof))
        premises += (lemma.claim,)
    lines, scope = _after(scope, steps)
    conclusion = _prove(scope, replace(goal, premises=premises), rule.proof)
    return Fact(goal.claim, f"({lines}{conclusion.term})")


def _alternative(scope: Scope, goal: Question, rule: logic.Alternative) -> Fact:
    def contradiction(denial: Fact) -> str:
        failures, chosen = scope.conjuncts(denial), pick(alternatives(goal.claim), rule.index)
        subgoal = logic.supposing(goal, rule.supposed, Budget()).about(chosen)
        holding = _prove(scope.knowing(*failures), subgoal, rule.proof)
        return scope.clash(holding, failures[rule.index])

    return scope.by_contradiction(goal.claim, contradiction)


def _contradiction(scope: Scope, goal: Question, rule: logic.Contradiction) -> Fact:
    def contradiction(denial: Fact) -> str:
        inner = scope.knowing(*scope.conjuncts(denial))
        supposed = logic.supposing(goal, rule.supposed, Budget())
        premise = pick(supposed.premises, rule.premise)
        failing = _prove(inner, supposed.about(negation(premise)), rule.proof)
        return scope.clash(failing, inner.known(premise))

    return scope.by_contradiction(goal.claim, contradiction)


def _cases(scope: Scope, goal: Question, rule: logic.Cases) -> Fact:
    """If the claim failed, so would each alternative of the premise."""
    premise = pick(goal.premises, rule.premise)

    def ruled_out(denial: Fact, case: Question, proof: Rule) -> Fact:
        return scope.deny(
            case.premises[rule.premise],
            lambda supposed: scope.clash(_prove(scope.knowing(supposed), case, proof), denial),
        )

    def contradiction(denial: Fact) -> str:
        cases = zip(logic.cases(goal, rule.premise), rule.proofs, strict=True)
        failures = [ruled_out(denial, case, proof) for case, proof in cases]
        return scope.clash(scope.known(premise), scope.conjunction(negation(premise), failures))

    return scope.by_contradiction(goal.claim, contradiction)


def _parts(scope: Scope, goal: Question, rule: logic.Parts) -> Fact:
    parts = zip(conjuncts(goal.claim), rule.proofs, strict=True)
    facts = [_prove(scope, goal.about(part), proof) for part, proof in parts]
    return scope.conjunction(goal.claim, facts)


def _context(scope: Scope, goal: Question, rule: Context) -> Fact:
    claim, subgoal = independence(goal.claim), within(goal, rule.fixed)
    context = tuple(event for event in claim.context if event[0] in rule.fixed)
    return in_context(scope, claim, context, lambda inner, _: _prove(inner, subgoal, rule.proof))


def _factor(scope: Scope, goal: Question, rule: Factorization) -> Fact:
    claim, model, names = independence(goal.claim), model_of(goal), scope.names
    x, y = (claim.y, claim.x) if rule.around == "y" else (claim.x, claim.y)
    split, left = Independence(x, y, claim.given), f"(Nat.testBit {names.bits(rule.left)})"
    if model.directed:
        kept = ancestors(model.parents, x + y + split.z) if rule.around else rule.kept or ()
        groups = f"{len(names.variables)} (Nat.testBit {names.bits(kept)}) {left}"
        term = f"(Dist.BayesNet.factor model {names.sets(split)} {groups} {DECIDE})"
    else:
        term = f"(Dist.MarkovNet.factor model {names.sets(split)} {left} {DECIDE})"
    return scope.restated(Fact(split, term), claim)


def _definition(scope: Scope, goal: Question, _: Definition) -> Fact:
    parents, names = conditionals_of(goal.claim), scope.names
    kept = f"{len(names.variables)} (Nat.testBit {names.bits(parents)})"
    families = listed(names.families(parents))
    return Fact(goal.claim, f"(Dist.BayesNet.factorizes model {families} {kept} {DECIDE})")


_WRITERS: dict[type[Rule], Callable[[Scope, Question, Any], Fact]] = {
    logic.Premise: _premise,
    logic.Lemmas: _lemmas,
    logic.Alternative: _alternative,
    logic.Contradiction: _contradiction,
    logic.Cases: _cases,
    logic.Parts: _parts,
    Axioms: by_axioms,
    Context: _context,
    Shannon: by_shannon,
    Factorization: _factor,
    Definition: _definition,
}
EXPORTED_RULES = frozenset(rule.name for rule in _WRITERS)
