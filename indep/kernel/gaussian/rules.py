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
    """From x _||_ y | z and x _||_ y | z, k, for one variable k: x _||_ k | z or y _||_ k | z.

    Given z, conditioning a Gaussian on k takes Cov(x, k) Cov(k, y) / Var(k) from Cov(x, y). If that
    is zero before and after, a column times a row is zero, so one of the two is.
    """

    name, needs, allows = "weak_transitivity", Trait.GAUSSIAN, Trait.MODEL | Trait.INSTANCE
    from_: tuple[int, int] = field(metadata={"key": "from"})

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        first, second = (pick(goal.premises, number) for number in self.from_)
        require(is_weak_transitivity(first, second, goal.claim), "it is not weak transitivity")
        return Outcome()


@dataclass(frozen=True)
class Minors(Rule):
    """The claim holds in the one Gaussian that the goal ranges over, by exact computation.

    There x _||_ y | z means that the covariance of x and y given z is zero.
    """

    name, needs, allows = "minors", Trait.GAUSSIAN | Trait.INSTANCE, Trait.MODEL

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        witness = goal.setting.instance or goal.setting.matrix
        matrix = expect_type(witness, Gaussian, "there is no matrix")
        require(holds(matrix, goal.claim, budget), "the minors of the matrix say otherwise")
        return Outcome()


def signs_clash(whole: int | None, rest: int | None, first: int | None, second: int | None) -> bool:
    """Whether no numbers of these signs have whole = rest + first * second. None is any sign."""
    if whole is None or rest is None:
        return False
    if first == 0 or second == 0:
        return whole != rest
    if first is None or second is None:
        return False
    product = first * second
    return rest in (0, product) and whole != product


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
    """x _||_ y | z holds if, were it to fail, the partial covariances could have no signs.

    Write (a b | K) for Cov(a, b | K), which is zero just if a _||_ b | K. Up to positive factors,
    (a b | K) = (a b | K, c) + (a c | K) (b c | K), and so too with b given in the first factor, or
    a in the second. Negating a variable keeps every independence, so the claim's covariance may be
    taken as positive. The steps walk a tree of cases: 0, then positive, then negative. The last is
    left out if negating a or b leads to it and changes no sign so far. Each case must end in signs
    that break the relation.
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
            signs = cases.pop()
            budget.spend(10 + 4 * len(step.given) + len(signs))
            if step.third is None:
                cases += _split(signs, _pair(step.a, step.b, *step.given))
            else:
                terms = _relation(step, *step.third)
                clash = signs_clash(*(0 if term in zeros else signs.get(term) for term in terms))
                require(clash, "the signs of a case do not clash")
        require(not cases, "a case is left open")
        return Outcome()


def _split(signs: dict[Independence, int], pair: Independence) -> list[dict[Independence, int]]:
    """The cases for the sign of one more covariance, with the first to be taken last."""
    require(pair not in signs, "a sign is chosen twice")
    oriented = {name for other, sign in signs.items() if sign for name in other.x + other.y}
    choices = (-1, 1, 0) if oriented.issuperset(pair.x + pair.y) else (1, 0)
    return [signs | {pair: sign} for sign in choices]


def _relation(step: SignStep, c: str, with_b: bool, with_a: bool) -> list[Independence]:
    """The four covariances in whole = rest + first * second."""
    a, b, given = step.a, step.b, step.given
    first = _pair(a, c, *given, b) if with_b else _pair(a, c, *given)
    second = _pair(b, c, *given, a) if with_a else _pair(b, c, *given)
    return [_pair(a, b, *given), _pair(a, b, *given, c), first, second]
