"""Whether a claim is the goal in another form. That it gives the goal is for the kernel to say."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import cast

from indep.checker.do_calculus import with_marks
from indep.checker.every_size import alike_in_general
from indep.checker.given_numbers import is_arithmetic, on_each_side
from indep.checker.moves import with_sums_done
from indep.checker.powers import powers_of
from indep.checker.reasons import FACT, REASONS, is_its_equation, is_rearranging
from indep.checker.uninterpreted import Uninterpreted, chances_in, put
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    Claim,
    Comparing,
    Equation,
    Expression,
    Inequality,
    Node,
    Probability,
    Product,
    Sign,
    conjuncts,
    events_in,
    nodes_in,
    operands,
)
from indep.kernel.core.model import Model
from indep.kernel.core.question import Question, Setting

_WORK = 5_000_000
_MOST_EQUATIONS = 60
_TABLES_IN_WORKING = 3  # the goal itself may have two, as P(A, B) = P(A) P(B) has
_MIRRORED = str.maketrans("<>", "><")


@dataclass
class Goal:
    claim: Claim
    setting: Setting
    clock: Budget

    def is_among(self, claims: Sequence[Claim], may_join: bool) -> bool:
        """Whether each part is one of these, or is what their equations say when joined up."""
        parts = [part for claim in reversed(claims) for part in conjuncts(claim)]
        joinable = parts if may_join else []
        return all(
            any(self._is_alike(wanted, part) for part in parts)
            or any(self._is_alike(wanted, ends) for ends in self._joined_up(joinable, wanted))
            for wanted in conjuncts(self.claim)
        )

    def resembles(self, claim: Claim) -> bool:
        """Whether a part of it has the form of a part of the goal."""
        pairs = product(conjuncts(self.claim), conjuncts(claim))
        return any(self._is_alike(*pair) for pair in pairs)

    def _joined_up(self, parts: Sequence[Claim], wanted: Claim) -> Iterator[Equation]:
        """a = c from a = b and b = c, as when both sides of the goal are worked out apart."""
        if self.setting.sizes is not None:
            return
        algebra, names = Uninterpreted(self.clock.renewed(_WORK)), dict(events_in(wanted)).keys()
        classes: list[dict[object, Expression]] = []  # of equal sides, each by its value
        for equation in [part for part in parts if isinstance(part, Equation)][:_MOST_EQUATIONS]:
            with suppress(CertificateError):  # a divisor is formally zero
                equal: dict[object, Expression] = {
                    frozenset(algebra.value(side, {}).items()): side
                    for side in (equation.left, equation.right)
                }
                for met in [sides for sides in classes if not equal.keys().isdisjoint(sides)]:
                    classes.remove(met)
                    equal |= met
                classes.append(equal)
        for sides in classes:
            fitting = [side for side in sides.values() if dict(events_in(side)).keys() <= names]
            for left, right in product(fitting, repeat=2):
                if left is not right and dict(events_in(Equation(left, right))).keys() == names:
                    yield Equation(left, right)

    def _is_alike(self, wanted: Claim, claim: Claim) -> bool:
        def is_same(first: Claim, second: Claim) -> bool:
            return has_same_form(first, second, self.clock)

        setting, budget = self.setting, self.clock.renewed(_WORK)
        if setting.sizes is not None:
            return alike_in_general(is_same, Question(wanted, (), setting), claim, budget)
        if is_same(wanted, claim):
            return True
        if setting.causal:
            claim, wanted = with_marks(claim), with_marks(wanted)
        return says_as_much(claim, wanted, setting, budget)


def has_same_form(wanted: Claim, claim: Claim, clock: Budget) -> bool:
    """Whether the two differ at most by rearranging within their sides."""
    if not (isinstance(wanted, Comparing) and isinstance(claim, Comparing)):
        return wanted == claim
    turned = replace(claim, left=claim.right, right=claim.left)
    if isinstance(turned, Inequality):
        turned = replace(turned, sign=cast(Sign, turned.sign.translate(_MIRRORED)))
    algebra = Uninterpreted(clock.renewed(_WORK))
    with suppress(CertificateError):  # a divisor is formally zero
        return any(
            replace(written, left=wanted.left, right=wanted.right) == wanted
            and algebra.same(written.left, wanted.left)
            and algebra.same(written.right, wanted.right)
            for written in (claim, turned)
        )
    return False


def says_as_much(claim: Claim, wanted: Claim, setting: Setting, budget: Budget) -> bool:
    """It is the defining equation of what is wanted, or gives its number more exactly."""
    if is_its_equation(wanted, claim, budget):
        return True
    if not (isinstance(wanted, Inequality) and is_arithmetic(wanted.right)):
        return False
    if isinstance(claim, Inequality) and is_arithmetic(claim.right):
        same = claim.sign[0] == wanted.sign[0] and chances_in(claim) == chances_in(wanted)
        bounds = Inequality(claim.right, wanted.right, wanted.sign)
        return (
            same
            and is_rearranging(Question(Equation(claim.left, wanted.left), (), setting), budget)
            and (
                (claim.right == wanted.right and claim.sign in (wanted.sign, wanted.sign[0]))
                or is_rearranging(Question(bounds, (), setting), budget)
            )
        )
    value = value_in(claim)
    if value is None:
        return False
    filled = on_each_side(wanted, lambda side: put(side, *value))
    return filled != wanted and is_rearranging(Question(filled, (), setting), budget)


def value_in(claim: Claim) -> tuple[Probability, Expression] | None:
    """Its two sides, if it says that a probability is a number."""
    if isinstance(claim, Equation):
        for term, number in ((claim.left, claim.right), (claim.right, claim.left)):
            if isinstance(term, Probability) and is_arithmetic(number):
                return chances_in(term)[0], number
    return None


def leaps_to(
    goal: Claim, claim: Claim, granted: Iterable[Claim], setting: Setting, budget: Budget
) -> bool:
    """Whether no more than rearranging or a definition lies between the claim and the goal.

    A formula with the given numbers in it is not yet the answer: the arithmetic is still to do.
    """
    if (value := value_in(claim)) and shows_working(value[1], granted):
        return False
    return not shows_factorization(goal, claim, setting) and any(
        says_as_much(part, wanted, setting, budget)
        or any(
            REASONS[FACT].fits(Question(first, (second,), setting), budget)
            for first, second in ((wanted, part), (part, wanted))
        )
        for wanted in conjuncts(goal)
        for part in conjuncts(claim)
    )


def ends_in_answer(goal: Claim, claim: Claim, granted: Iterable[Claim]) -> bool:
    """Whether it goes from probabilities to the goal's number, or to one that rounds to it."""
    wanted, given = numbers_in(goal), numbers_in(claim)
    if not (wanted and given and chances_in(claim)) or shows_working(given[0], granted):
        return False
    with suppress(CertificateError):  # it divides by zero
        bounds, values = (list(map(exactly, numbers)) for numbers in (wanted, given))
        return min(bounds) <= max(values) and min(values) <= max(bounds)
    return False


def exactly(number: Expression) -> Fraction:
    """The value of arithmetic. Raises CertificateError if it divides by zero."""
    return sum(Uninterpreted(Budget()).value(number, {}).values(), Fraction())


def numbers_in(claim: Claim) -> list[Expression]:
    """Its right side, if that is a number. A rounded one has two."""
    parts = (part for part in conjuncts(claim) if isinstance(part, Equation | Inequality))
    return [part.right for part in parts if is_arithmetic(part.right)]


def is_goal_in_disguise(
    goal: Claim, claim: Claim, granted: Iterable[Claim], setting: Setting
) -> bool:
    """Whether it is the goal in other conditionals and sums, and hardly shows the model's tables.

    P(X, Y, Z) = P(X | Z) P(Y, Z) is no more an argument for X ⊥ Y | Z than the goal is.
    """
    model, wanted = setting.model, powers_of(goal)
    if not wanted:
        return False
    turned = {names: -power for names, power in wanted.items()}
    if model is None or not model.directed:
        # Here a sum is working; and so are other conditionals, if the goal only restates a fact.
        given = (powers_of(part) for fact in granted for part in conjuncts(fact))
        return powers_of(claim) in (wanted, turned) and all(
            p not in (wanted, turned) for p in given
        )
    is_goal = powers_of(on_each_side(claim, with_sums_done)) in (wanted, turned)
    return is_goal and _tables_in(claim, model) < _TABLES_IN_WORKING


def shows_factorization(goal: Claim, claim: Claim, setting: Setting) -> bool:
    """P(X, Y | Z) = P(Z) P(X | Z) P(Y | Z) / P(Z) is working, though it cancels to the goal."""
    model = setting.model
    if model is None or not model.directed or len(model.parents) < _TABLES_IN_WORKING:
        return False
    return _tables_in(goal, model) < _tables_in(claim, model) == len(model.parents)


def _tables_in(claim: Claim, model: Model) -> int:
    """How many one side multiplies, each once and with nothing else, or they are only padding."""
    tables = {(frozenset([name]), frozenset(parents)) for name, parents in model.parents.items()}
    counts = [0]
    for side in operands(claim):
        terms = [(frozenset(dict(t.events)), frozenset(dict(t.given))) for t in _multiplied(side)]
        if len(terms) == len(tables.intersection(terms)):
            counts.append(len(terms))
    return max(counts)


def _multiplied(node: Node) -> Iterator[Probability]:
    if isinstance(node, Probability):
        yield node
    else:
        for part in node.factors if isinstance(node, Product) else operands(node):
            yield from _multiplied(part)


def is_calculated(claim: Claim, facts: Iterable[Claim], granted: Collection[Claim]) -> bool:
    """Whether its number was worked out in bare arithmetic, whole or as numerator and divisor."""
    value = value_in(claim)
    equations = (fact for fact in facts if isinstance(fact, Equation) and fact.left != fact.right)
    sums = [fact.left for fact in equations if all(map(is_arithmetic, operands(fact)))]
    if value is None or not any(shows_working(number, granted) for number in sums):
        return False
    with suppress(CertificateError):  # it divides by zero
        results, wanted = set(map(exactly, sums)), exactly(value[1])
        return any(wanted * divisor in results for divisor in (results | {Fraction(1)}) - {0})
    return False


def shows_working(number: Expression, granted: Iterable[Claim]) -> bool:
    match number:
        case Product((Fraction(denominator=1),), (Fraction(denominator=1),)):
            return False  # 3/5 is one number, though 3/4 and 2/5 be given
    given = {node for fact in granted for node in nodes_in(fact) if isinstance(node, Fraction)}
    given |= {1 - chance for chance in given}
    shown = Counter(node for node in nodes_in(number) if isinstance(node, Fraction))
    used = (
        chance for chance in given - {Fraction(1)} if shown[chance] and _matters(chance, number)
    )
    return not shown[Fraction(0)] and sum(shown[chance] for chance in used) > 1


def _matters(chance: Fraction, number: Expression) -> bool:
    """In 9/11 + 0.2 - 0.2, the given 0.2 is only padding."""
    with suppress(CertificateError):
        return exactly(put(number, chance, chance + Fraction(1, 997))) != exactly(number)
    return False
