"""Further questions that an answer raises. Each is put to the kernel like any other."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from random import Random

from indep.api.counterexamples import simplified
from indep.api.presuppositions import presupposed
from indep.api.rounding import remark_on_rounding
from indep.explain.refutations import tables_of
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError, LimitError
from indep.kernel.core.language import (
    Addition,
    Claim,
    Equation,
    Expression,
    Independence,
    Inequality,
    Not,
    Or,
    Parameter,
    Product,
    conjuncts,
    events_in,
    free_names,
    has_logarithm,
)
from indep.kernel.core.question import Question, Setting
from indep.kernel.judgement import Judgement
from indep.kernel.tables.evaluate import evaluate
from indep.kernel.tables.instances import joint_of
from indep.kernel.wellformed import check_question
from indep.render.blocks import Block, Text
from indep.render.figures import valued
from indep.search.core.connectives import CONTRADICTORY
from indep.search.core.scheduler import DECIDES, PROVES, Cost, Job, Plan
from indep.search.instances.parameters import Parameters
from indep.search.registry import SEARCHES
from indep.text.printing.notation import abridged
from indep.text.printing.printer import printed

_WORK = 3_000_000


@dataclass(frozen=True)
class SearchingFollowUps:
    """The `FollowUps` of an answer that was asked for just now. Each has the timeout anew."""

    timeout: float | None

    def contradict(self, premises: tuple[Claim, ...], setting: Setting) -> bool:
        return contradict(premises, setting, self.timeout)

    def warnings(self, judgement: Judgement, notes: tuple[str, ...]) -> tuple[str, ...]:
        if judgement.status != "proved" or CONTRADICTORY in notes:
            return ()
        question = judgement.question
        return (CONTRADICTORY,) if self.contradict(question.premises, question.setting) else ()

    def rounding(self, judgement: Judgement) -> list[Block]:
        if judgement.status != "refuted":
            return []
        return remark_on_rounding(judgement.question, partial(is_proved, timeout=self.timeout))

    def true_value(self, judgement: Judgement) -> list[Block]:
        return _true_value(judgement, self.timeout)


def _answer(question: Question, wanted: frozenset[str], timeout: float | None) -> Judgement:
    plan = Plan(SEARCHES, wanted, Cost.MODERATE)
    return Job(presupposed(question), Budget(timeout, _WORK), plan).solve().judgement


def status_of(question: Question, timeout: float | None) -> str:
    """As far as a short search can tell."""
    return _answer(question, DECIDES, timeout).status


def is_proved(question: Question, timeout: float | None) -> bool:
    """And not just because its premises contradict each other."""
    try:
        check_question(question, Budget())
    except InputError:
        return False
    if status_of(question, timeout) != "proved":
        return False
    return not contradict(question.premises, question.setting, timeout)


def falsehood(setting: Setting) -> Claim:
    """A claim that fails in every instance."""
    if setting.family == "gaussian":
        return Not(Independence((), ()))
    return Equation(Fraction(0), Fraction(1))


def contradict(premises: tuple[Claim, ...], setting: Setting, timeout: float | None) -> bool:
    """Whether it is proved that nothing in the setting meets them all."""
    fixed = setting.model is not None and setting.model.fixed
    if not premises or (not fixed and all(isinstance(claim, Independence) for claim in premises)):
        return False
    absurd = Question(falsehood(setting), premises, setting)
    return _answer(absurd, PROVES, timeout).status == "proved"


def has_no_instance(setting: Setting, timeout: float | None) -> bool:
    """Whether it is proved that each value of the model's symbols makes some entry negative."""
    model = setting.model
    if model is None or not model.symbols:
        return False
    with suppress(LimitError):
        walk = Parameters(model, Budget(timeout, _WORK), Random(0))
        if walk.next_point(inside=False, move=False):
            return False
    # Naming a symbol brings in each table that bounds it.
    symbols = [Parameter(name) for name in model.symbols]
    absurd = Or((Equation(Fraction(0), Fraction(1)), *(Inequality(s, s, "!=") for s in symbols)))
    return _answer(Question(absurd, (), Setting(model=model)), PROVES, timeout).status == "proved"


def _compared_with_a_number(claim: Claim) -> Expression | None:
    first = conjuncts(claim)[0]
    if not isinstance(first, Equation | Inequality) or free_names(first) or has_logarithm(first):
        return None
    sides = [side for side in (first.left, first.right) if any(events_in(side))]
    return sides[0] if len(sides) == 1 else None


def _true_value(refuted: Judgement, timeout: float | None) -> list[Block]:
    """For a false claim about a number: what the number is, or that the premises leave it open."""
    question, asked = refuted.question, _compared_with_a_number(refuted.question.claim)

    def value(judgement: Judgement) -> Fraction | None:
        if judgement.instance is None or asked is None:
            return None
        joint = joint_of(question.setting, judgement.instance, Budget())
        number: Fraction | None = evaluate(joint, asked, {}, {})
        return number

    if asked is None or not question.premises or (first := value(refuted)) is None:
        return []
    second = _answer(question.about(Equation(asked, as_expression(first))), DECIDES, timeout)
    quantity = abridged(printed(asked), 100)
    if second.status == "proved":
        return [Text("The premises fix the value: ", quantity, " ", valued(first), ".")]
    second = simplified(second, Budget(timeout))
    if (other := value(second)) is None:
        return []
    lead = "The premises leave the value open. In a second distribution that meets them, "
    return [Text(lead, quantity, " ", valued(other), "."), *tables_of(second)]


def as_expression(number: Fraction) -> Expression:
    size = Product((Fraction(abs(number.numerator)),), (Fraction(number.denominator),))
    return Addition(((-1, size),)) if number < 0 else size
