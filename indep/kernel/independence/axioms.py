"""Derivations in the graphoid axioms, and arguments inside a context."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations, product

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require, require_of_setting
from indep.kernel.core.language import Independence, Names, Triple, nodes_in
from indep.kernel.core.question import Question, Setting, Trait, pick
from indep.kernel.core.rule import ANY_FAMILY, WITH_DENSITIES, Outcome, Rule, expect_type
from indep.kernel.independence.supports import can_intersect, nonzero_in

# The conclusion is x _||_ y | z. Each input is (a, b, c), for a _||_ b | c, and every a is x.
AXIOMS: dict[str, tuple[int, Callable[..., bool]]] = {
    "symmetry": (1, lambda y, z, b, c: b == y and c == z),
    "decomposition": (1, lambda y, z, b, c: b >= y and c == z),
    "weak_union": (1, lambda y, z, b, c: b >= y and c | (b - y) == z),
    "contraction": (2, lambda y, z, b, c, b2, c2: b | b2 == y and c == z and c2 == z | b),
    "intersection": (2, lambda y, z, b, c, b2, c2: b | b2 == y and c == z | b2 and c2 == z | b),
}
GAUSSIAN_AXIOMS = AXIOMS | {
    "composition": (2, lambda y, z, b, c, b2, c2: b | b2 == y and c == z == c2)
}


def _readings(statement: Independence) -> Iterator[tuple[frozenset[str], ...]]:
    """Its three sets, with the two sides in either order."""
    x, y, z = frozenset(statement.x), frozenset(statement.y), frozenset(statement.z)
    yield from ((x, y, z), (y, x, z))


def is_instance(rule: str, inputs: Sequence[Independence], conclusion: Independence) -> bool:
    """Up to symmetry and the order of the inputs.

    Intersection is sound only with few enough zeros, and composition only for Gaussians.
    """
    if rule not in GAUSSIAN_AXIOMS or len(inputs) != GAUSSIAN_AXIOMS[rule][0]:
        return False
    if any(set(given.context) != set(conclusion.context) for given in inputs):
        return False
    _, fits = GAUSSIAN_AXIOMS[rule]
    return any(
        all(a == x for a, _, _ in read)
        and fits(y, z, *(part for _, b, c in read for part in (b, c)))
        for ordered in permutations(inputs)
        for (x, y, z), *read in product(*map(_readings, (conclusion, *ordered)))
    )


@dataclass(frozen=True)
class Axiom:
    rule: str
    from_: tuple[int, ...] = field(metadata={"key": "from"})  # numbers of premises, then steps
    claim: Triple


@dataclass(frozen=True)
class Axioms(Rule):
    """The claim is the last of some steps, each an axiom applied to premises and earlier steps.

    Symmetry, decomposition, weak union and contraction hold in every distribution, and so also in
    the one given a context, which all statements of a step must share. Intersection holds if there
    is a positive density, as for a Gaussian; with zeros, only if `can_intersect` finds enough in
    the premises. Composition holds for Gaussians, where an independence is a block of zeros in a
    partial covariance matrix.

    Of densities, the four axioms hold almost everywhere, by the same sums and products. So does
    intersection where the density is positive almost everywhere; no premise stands in for that.

    It shows the premises, and after them the statement of each step.
    """

    name, allows = "axioms", ANY_FAMILY | Trait.DENSITIES
    steps: tuple[Axiom, ...]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(goal.claim, Independence, "the last step is not the claim")
        facts = list(goal.premises)
        for number, step in enumerate(self.steps, 1):
            budget.spend(10 + sum(map(len, step.claim)) + len(step.from_))
            complaint = f"step {number} must cite independences"
            inputs = [
                expect_type(pick(facts, n, "fact"), Independence, complaint) for n in step.from_
            ]
            require(goal.gaussian or step.rule != "composition", "composition needs Gaussians")
            derived = Independence(*step.claim, claim.context)
            facts.append(derived)
            fits = is_instance(step.rule, inputs, derived)
            require(fits, f"step {number} is no instance of its rule")
            if step.rule == "intersection" and not (goal.positive or goal.gaussian):
                require_of_setting(not goal.setting.continuous, "intersection needs positivity")
                budget.spend(20 * sum(1 for fact in goal.premises for _ in nodes_in(fact)))
                nonzero = list(nonzero_in(goal.premises))
                enough = can_intersect(inputs[0], inputs[1], nonzero, budget)
                require(enough, "intersection needs positivity")
        require(self.steps and facts[-1] == claim, "the last step is not the claim")
        return Outcome(details=tuple(facts))


def within(question: Question, fixed: Sequence[str]) -> Question:
    """The question about the law given part of the claim's context. Its rest is set free.

    A premise speaks of that law if it names each fixed variable (by weak union, it may as well
    be given) and its own context is part of what is fixed.
    """
    claim = expect_type(question.claim, Independence, "only an independence has a context")
    require(dict(claim.context).keys() >= set(fixed), "what is fixed is not in the context")
    context = {(name, dict(claim.context)[name]) for name in fixed}

    def inside(*parts: Sequence[str]) -> Independence:
        x, y, z = (tuple(name for name in part if name not in fixed) for part in parts)
        return Independence(x, y, z)

    premises = tuple(
        inside(premise.x, premise.y, premise.z)
        for premise in question.premises
        if isinstance(premise, Independence)
        if set(premise.context) <= context
        and set(fixed) <= {*premise.x, *premise.y, *premise.given}
    )
    setting = Setting(question.setting.family, continuous=question.setting.continuous)
    return Question(inside(claim.x, claim.y, claim.given), premises, setting)


@dataclass(frozen=True)
class Context(Rule):
    """An independence holds if it follows, without a model, in the law given part of its context.

    If that part is impossible, the claim says 0 = 0. If not, the conditional law is a distribution
    of the same family, and meets the premises that `within` keeps. The rest of the context becomes
    given variables, which claims more. Only a discrete variable has a named state, so the law given
    a context has a density if the whole has, in the same variables.
    """

    name, allows = "context", WITH_DENSITIES
    fixed: Names
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        budget.spend(len(goal.premises) * (1 + len(self.fixed)))
        return Outcome([(within(goal, self.fixed), self.proof)])
