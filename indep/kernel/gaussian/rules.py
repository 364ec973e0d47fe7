"""What holds only for Gaussians. Composition is among the axioms."""

from dataclasses import dataclass, field

from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import require
from indep.kernel.core.language import Claim, Independence, Names, Or
from indep.kernel.core.question import Question, Trait, pick
from indep.kernel.core.rule import Outcome, Rule, expect_type
from indep.kernel.gaussian.instances import holds


def is_weak_transitivity(first: Claim, second: Claim, claim: Claim) -> bool:
    """Whether they are x _||_ y | z and x _||_ y | z, k, and x _||_ k | z or y _||_ k | z."""
    if not (isinstance(first, Independence) and isinstance(second, Independence)):
        return False
    short, long = sorted((first, second), key=lambda statement: len(statement.z))
    k = tuple(set(long.z) - set(short.z))
    if len(k) != 1 or k[0] in short.x + short.y or not isinstance(claim, Or):
        return False
    wanted = {Independence(side, k, short.z) for side in (short.x, short.y)}
    fits = not short.context and long == Independence(short.x, short.y, short.z + k)
    return fits and wanted == set(claim.parts)


@dataclass(frozen=True)
class WeakTransitivity(Rule):
    """Given z, one more given variable k takes Cov(x, k) Cov(k, y) / Var(k) from Cov(x, y).

    If that is zero before and after, a column times a row is zero, so one of the two is.
    """

    name, needs, allows = "weak_transitivity", Trait.GAUSSIAN, Trait.MODEL | Trait.INSTANCE
    from_: tuple[int, int] = field(metadata={"key": "from"})

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        first, second = (pick(goal.premises, number) for number in self.from_)
        require(is_weak_transitivity(first, second, goal.claim), "it is not weak transitivity")
        return Outcome()


@dataclass(frozen=True)
class Minors(Rule):
    """In one matrix, a claim can simply be computed."""

    name, needs, allows = "minors", Trait.GAUSSIAN | Trait.INSTANCE, Trait.MODEL

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        own = goal.setting.instance or goal.setting.matrix
        matrix = expect_type(own, Gaussian, "there is no matrix")
        require(holds(matrix, goal.claim, budget), "the minors of the matrix say otherwise")
        return Outcome()


def signs_clash(whole: int | None, rest: int | None, first: int | None, second: int | None) -> bool:
    """Whether no numbers of these signs have whole = rest + first * second. None is any sign."""
    product = 0 if 0 in (first, second) else first and second and first * second
    if whole is None or rest is None or product is None or rest * product < 0:
        return False
    return whole != (rest or product)


@dataclass(frozen=True)
class SignStep:
    """A split on the sign of Cov(a, b | given); or with `third`, a relation that ends a case."""

    a: str
    b: str
    given: Names
    third: tuple[str, bool, bool] | None  # c, and whether each factor is also given b or a


def _pair(a: str, b: str, *given: str) -> Independence:
    require(len({a, b, *given}) == len(given) + 2, "a partial covariance names a variable twice")
    return Independence((a,), (b,), given)


@dataclass(frozen=True)
class Orientation(Rule):
    """If the claim fails, the partial covariances can have no signs.

    Up to positive factors, (a b | K) = (a b | K, c) + (a c | K) (b c | K), and so too with b given
    in the first factor, or a in the second. The steps walk a tree of cases: 0, then positive, then
    negative. The last is left out if negating a or b leads to it and changes no sign so far.
    """

    name, needs, allows = "orientation", Trait.GAUSSIAN, Trait.MODEL | Trait.INSTANCE
    steps: tuple[SignStep, ...]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(goal.claim, Independence, "the claim is not an independence")
        require(len(claim.x) == len(claim.y) == 1, "the claim is not about two single variables")
        budget.spend(len(goal.premises))
        zeros = {premise for premise in goal.premises if isinstance(premise, Independence)}
        cases = [{claim: 1}]  # each with the signs that it has chosen
        for step in self.steps:
            require(cases, "a step comes after the last case")
            signs, a, b, given = cases.pop(), step.a, step.b, step.given
            budget.spend(10 + 4 * len(given) + len(signs))
            pair = _pair(a, b, *given)
            if step.third is None:
                require(pair not in signs, "a sign is chosen twice")
                signed = {name for own, sign in signs.items() if sign for name in own.x + own.y}
                cases += [signs | {pair: s} for s in ((-1, 1, 0) if {a, b} <= signed else (1, 0))]
                continue
            c, with_b, with_a = step.third
            factors = _pair(a, c, *given, *[b] * with_b), _pair(b, c, *given, *[a] * with_a)
            terms = (pair, _pair(a, b, *given, c), *factors)
            clash = signs_clash(*(0 if own in zeros else signs.get(own) for own in terms))
            require(clash, "the signs of a case do not clash")
        require(not cases, "a case is left open")
        return Outcome()
