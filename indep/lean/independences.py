"""Proof terms for the rules about independences: the axioms, contexts and Shannon's."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations, product
from math import lcm

from indep.kernel.core.language import Claim, Independence, Names, Not, Triple
from indep.kernel.core.question import Question, pick
from indep.kernel.core.rule import expect_type
from indep.kernel.independence.axioms import AXIOMS, Axioms
from indep.kernel.independence.inequality import Shannon
from indep.lean.logic import DECIDE, Fact, Scope, lemmas_of
from indep.lean.names import listed
from indep.lean.refusals import NotExportableError

Events = tuple[tuple[str, str], ...]


def independence(claim: Claim) -> Independence:
    return expect_type(claim, Independence, "the rule is for independences")


def _readings(statement: Independence) -> Iterator[Independence]:
    yield statement
    yield replace(statement, x=statement.y, y=statement.x)


def _without(names: Names, others: Sequence[str]) -> Names:
    return tuple(name for name in names if name not in others)


def _weakened(scope: Scope, fact: Fact, y: Names, z: Names) -> Fact:
    """By decomposition and weak union: of its second side, `y` stays and `z` is given."""
    stated, group = independence(fact.claim), scope.names.group
    term = f"({lemmas_of(stated)}.weaken {fact.term} {group(y)} {group(z)} {DECIDE})"
    return Fact(replace(stated, y=y, z=z), term)


def in_context(
    scope: Scope, claim: Independence, context: Events, prove: Callable[[Scope, Independence], Fact]
) -> Fact:
    """The claim, from a proof in the distribution given part of its context."""
    fixed, names = list(dict(context)), scope.names
    inside = Independence(claim.x, claim.y, _without(claim.given, fixed))
    if not context:
        return scope.restated(prove(scope, inside), claim)
    distribution, given = scope.fresh("d"), scope.fresh("given")
    others = names.group(_without(names.variables, fixed))
    positive = f"(Dist.Given.positive {given} {scope.positive} {others} {DECIDE})"
    inner = replace(scope, distribution=distribution, facts={}, positive=positive)
    inner = inner.knowing(*_facts_given(scope, context, given))
    arguments = f"(d := {scope.distribution}) {names.sets(inside)} {names.context(context)}"
    proof = f"fun {distribution} {given} =>\n  {prove(inner, inside).term}"
    term = f"(Dist.in_context {arguments} {DECIDE} {proof})"
    return scope.restated(Fact(replace(inside, context=context), term), claim)


def _facts_given(scope: Scope, context: Events, given: str) -> Iterator[Fact]:
    """What the known independences say of the distribution given the context."""
    fixed = list(dict(context))
    for claim, fact in scope.facts.items():
        if not isinstance(claim, Independence) or not set(claim.context) <= set(context):
            continue
        if not set(fixed) <= {*claim.x, *claim.y, *claim.given}:
            continue
        for _ in "xy":  # a fixed variable on either side may as well be given
            stated = independence(fact.claim)
            if moved := tuple(name for name in stated.x if name in fixed):
                turned = scope.restated(fact, replace(stated, x=stated.y, y=stated.x))
                fact = _weakened(scope, turned, _without(stated.x, fixed), stated.z + moved)
            elif moved := tuple(name for name in stated.y if name in fixed):
                fact = _weakened(scope, fact, _without(stated.y, fixed), stated.z + moved)
        stated = independence(fact.claim)
        inside = Independence(stated.x, stated.y, _without(stated.z, fixed))
        narrowed = scope.restated(fact, replace(inside, context=context))
        yield Fact(inside, f"(Dist.Given.indep {given} {narrowed.term} {DECIDE})")


def by_axioms(scope: Scope, goal: Question, rule: Axioms) -> Fact:
    """All the steps share the claim's context, so they are taken in the distribution given it."""
    if not goal.positive and any(step.rule == "intersection" for step in rule.steps):
        raise NotExportableError("it uses intersection where there may be zeros")

    def take_steps(scope: Scope, claim: Independence) -> Fact:
        statements, lines = list(goal.premises), []
        for step in rule.steps:
            cited = (independence(pick(statements, number)) for number in step.from_)
            inputs = [replace(statement, context=()) for statement in cited]
            statements.append(conclusion := Independence(*step.claim))
            line, fact = scope.named(_axiom(scope, step.rule, inputs, conclusion))
            scope = scope.knowing(fact)
            lines.append(line)
        return Fact(claim, f"({''.join(lines)}{scope.known(claim).term})")

    claim = independence(goal.claim)
    return in_context(scope, claim, claim.context, take_steps)


def _axiom(scope: Scope, name: str, inputs: Sequence[Independence], claim: Independence) -> Fact:
    """A certificate does not say in which order to read the inputs and their sides."""
    _, fits = AXIOMS[name]
    for ordered in permutations(inputs):
        for wanted, *read in product(*map(_readings, (claim, *ordered))):
            sets = (
                set(part) for statement in (wanted, *read) for part in (statement.y, statement.z)
            )
            if all(set(statement.x) == set(wanted.x) for statement in read) and fits(*sets):
                return scope.restated(_applied(scope, name, read, wanted), claim)
    raise NotExportableError(f"a step is no instance of {name}")


def _applied(scope: Scope, name: str, inputs: Sequence[Independence], wanted: Independence) -> Fact:
    x, z = wanted.x, wanted.z
    if name == "symmetry":
        return scope.known(wanted)
    if name in ("decomposition", "weak_union"):
        return _weakened(scope, scope.known(inputs[0]), wanted.y, z)
    y, w = inputs[0].y, inputs[1].y
    first = scope.known(Independence(x, y, z if name == "contraction" else w + z))
    second = scope.known(Independence(x, w, y + z))
    group = scope.names.group
    sets = f"(X := {group(x)}) (Y := {group(y)}) (W := {group(w)}) (Z := {group(z)})"
    term = f"Dist.Indep.{name} {sets} {first.term} {second.term}"
    if name == "intersection":
        term += f" {scope.positive} {DECIDE}"
    conclusion = Independence(x, y + w, z)
    return Fact(conclusion, f"({term} : {scope.proposition(conclusion)})")


def by_shannon(scope: Scope, goal: Question, rule: Shannon) -> Fact:
    """The weighted informations add up to zero, and those of negative weight are zero."""
    weights = [*((-weight, triple) for weight, triple in rule.premises), *rule.terms]
    dependences = []
    for weight, source in rule.given or ():
        premise = None if isinstance(source, str) else pick(goal.premises, source)
        if isinstance(premise, Independence):
            weights.append((-weight, _triple(premise)))
        elif isinstance(premise, Not):
            dependences.append((weight, independence(premise.denied)))
        else:
            raise NotExportableError("it uses a bound on an entropy")
    if not isinstance(goal.claim, Not):
        weights += [(weight, _triple(denied)) for weight, denied in dependences]
        return _vanishing(scope, independence(goal.claim), Fraction(1), weights)
    dependences.sort(key=lambda pair: pair[0])
    weight, denied = dependences.pop()
    weights += [(weight, _triple(other)) for weight, other in dependences]

    def contradiction(supposed: Fact) -> str:
        terms = [*weights, (Fraction(-1), _triple(independence(supposed.claim)))]
        holding = _vanishing(scope.knowing(supposed), denied, weight, terms)
        return scope.clash(holding, scope.known(Not(denied)))

    return scope.deny(goal.claim.denied, contradiction)


def _triple(statement: Independence) -> Triple:
    return statement.x, statement.y, statement.z


def _vanishing(
    scope: Scope, claim: Independence, weight: Fraction, others: list[tuple[Fraction, Triple]]
) -> Fact:
    scale = lcm(weight.denominator, *(other.denominator for other, _ in others))
    whole = [(int(other * scale), triple) for other, triple in others]
    whole.append((int(weight * scale) - 1, _triple(claim)))  # the lemma counts the claim once
    terms = [(times, triple) for times, triple in whole if times > 0]
    given = [(-times, triple) for times, triple in whole if times < 0]

    def written(rows: list[tuple[int, Triple]]) -> str:
        group = scope.names.group
        return listed(f"({times}, {', '.join(map(group, triple))})" for times, triple in rows)

    facts = "(List.forall_mem_nil _)"
    for _, triple in reversed(given):
        facts = (
            f"(List.forall_mem_cons.2 ⟨{scope.known(Independence(*triple)).term},\n    {facts}⟩)"
        )
    arguments = f"(d := {scope.distribution}) {scope.names.sets(claim)}"
    lines = "\n    ".join([arguments, written(terms), written(given), facts])
    return Fact(claim, f"(Dist.shannon {lines} {DECIDE})")
