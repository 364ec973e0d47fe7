"""What went wrong in a false step: small changes that would make it true, each proved."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, islice, product

from indep.checker import laws
from indep.checker.moves import splits, tidy
from indep.checker.uninterpreted import Uninterpreted, chances_in
from indep.graphs.paths import describe
from indep.graphs.separation import separation_of
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import (
    Claim,
    Equation,
    Event,
    Expression,
    Independence,
    Inequality,
    Probability,
    Product,
    Sign,
    Sum,
    event_of,
    events_in,
    free_names,
    has_logarithm,
    nodes_in,
    operands,
    parameters_in,
    rebuilt,
    slot_of,
)
from indep.kernel.core.question import Question
from indep.kernel.graphs.separation import elementary
from indep.kernel.judgement import Judgement
from indep.kernel.tables.evaluate import holds
from indep.kernel.tables.instances import joint_of
from indep.proofs.edits import MOST_VARIABLES, Edit, anywhere, is_small, may_be_true
from indep.search.core.scheduler import PROVES, REFUTES, Cost, Job, Plan
from indep.search.registry import SEARCHES
from indep.text.names import listing
from indep.text.printing.printer import events_of, slots_of, write_claim

_WORK, _WORK_ON_A_PROOF = 6_000_000, 400_000
_OPPOSITE: dict[str, Sign] = {"=": "!=", "<": ">", "<=": ">", ">": "<", ">=": "<", "!=": "<"}


def repairs(refuted: Judgement, clock: Budget) -> list[str]:
    """A change to the step, and an independence that it silently uses, where either is found."""
    remarks: list[str] = []
    question = refuted.question
    if is_small(question.claim) and not question.setting.causal and refuted.at_size is None:
        repairer = _Repairer(refuted, clock)
        for search in (repairer.changes, repairer.independences):
            repairer.budget = repairer.joint.budget = clock.renewed(_WORK)
            with suppress(LimitError, CertificateError):
                remarks += islice(search(), 1)
    return remarks


def _this_is_true(claim: Claim) -> str:
    return f"This is true: {write_claim(claim)}."


def _pulled_out(node: Expression) -> Iterator[Edit]:
    """Put back into a sum the factors and divisors that depend on what it sums over."""
    if not isinstance(node, Product):
        return
    for summation in (factor for factor in node.factors if isinstance(factor, Sum)):
        above, below = _tied_to(summation, node.factors), _tied_to(summation, node.divisors)
        if not above and not below:
            continue
        mended = Sum(summation.names, Product((*above, summation.body), below))
        factors = tuple(mended if f is summation else f for f in node.factors if f not in above)
        divisors = tuple(divisor for divisor in node.divisors if divisor not in below)
        first = (*above, *below)[0]
        bound = slots_of(slot for slot in summation.names if slot in free_names(first))
        cause = f"{write_claim(first)} depends on {bound}, so it cannot be pulled out of the "
        yield Product(factors, divisors), f"{cause}sum over {bound}"


def _tied_to(summation: Sum, parts: Iterable[Expression]) -> tuple[Expression, ...]:
    others = (part for part in parts if part is not summation)
    return tuple(part for part in others if not set(summation.names).isdisjoint(free_names(part)))


def _swapped(node: Expression) -> Iterator[Edit]:
    if isinstance(node, Probability):
        for part, rest in splits(node.given):
            new = Probability(tuple(part), (*node.events, *rest))
            yield new, f"The conditional is swapped: {write_claim(node)} is not {write_claim(new)}"


class _Repairer:
    """It tries the usual mistakes in reverse on one refuted step."""

    def __init__(self, refuted: Judgement, budget: Budget) -> None:
        assert refuted.instance is not None
        self.question, self.claim, self.budget = refuted.question, refuted.question.claim, budget
        self.joint = joint_of(self.question.setting, refuted.instance, Budget())
        self.mended: Equation | None = None  # by the change that was found
        self.events = list(dict.fromkeys(events_in(self.claim)))
        others = (name for name, _ in self.question.events if name not in dict(self.events))
        self.names = [*dict(self.events), *dict.fromkeys(others)]
        observed = self.question.model.observed if self.question.model else ()
        self.names += [name for name in observed if name not in self.names]
        del self.names[MOST_VARIABLES:]

    def _is_proved(self, question: Question) -> bool:
        return self._status(question, PROVES) == "proved"

    def _status(self, question: Question, wanted: frozenset[str]) -> str:
        budget = self.budget.renewed(_WORK_ON_A_PROOF)
        answer = Job(question, budget, Plan(SEARCHES, wanted, Cost.QUICK)).solve()
        self.budget.spend(budget.spent + 5_000)
        return answer.status

    def _is_true(self, claim: Claim) -> bool:
        is_likely = may_be_true(claim, self.question.setting, self.joint)
        return is_likely and self._is_proved(self.question.about(claim))

    def changes(self) -> Iterator[str]:
        claim = self.claim
        if isinstance(claim, Independence):
            yield from self._changed_conditions(claim)
        if not isinstance(claim, Equation) or has_logarithm(claim):
            return
        yield from self._factorization(claim)
        editors = (
            _pulled_out,
            self._lost_since_the_left,
            self._lost_condition,
            _swapped,
            self._lost_factor,
            self._spare_part,
        )
        # The left side is more often what was asked for, so the mistake is sought on the right.
        for side, editor in product(("right", "left"), (*editors, self._lost_throughout)):
            for new, cause in anywhere(getattr(claim, side), editor):
                edited = tidy(new)
                sides = (edited, claim.right) if side == "left" else (claim.left, edited)
                mended = Equation(*sides)
                if not self._is_true(mended):
                    continue
                one_sided = any(chances_in(claim.right)) != any(chances_in(claim.left))
                if one_sided and not any(chances_in(edited)):
                    continue  # all that was claimed has been taken away
                self.mended = mended
                trivial = Uninterpreted(self.budget).same(mended.left, mended.right)
                yield f"{cause}." if trivial else f"{cause}. {_this_is_true(mended)}"

    def _factorization(self, claim: Equation) -> Iterator[str]:
        for side, other in ((claim.left, claim.right), (claim.right, claim.left)):
            written = set(chances_in(other))
            if len(written) < 2:
                continue
            rewrites = laws.factorization(chances_in(side), self.question.setting, self.budget)
            for old, new in rewrites:
                right = Equation(old, new)
                differs = old not in written and not written.issuperset(chances_in(new))
                if differs and self._is_true(right):
                    self.mended = right
                    yield f"That is not the model's factorization, which is {write_claim(right)}."

    def _lost_condition(self, node: Expression) -> Iterator[Edit]:
        if isinstance(node, Probability):
            absent = [event for event in self.events if event[0] not in dict(events_in(node))]
            for part, _ in splits(absent):
                new = Probability(node.events, (*node.given, *part))
                if len(dict(part)) == len(part):
                    change = f"{write_claim(node)} should be {write_claim(new)}"
                    yield new, f"The condition {events_of(part)} is dropped: {change}"

    def _lost_since_the_left(self, node: Expression) -> Iterator[Edit]:
        """The left side is the line before, so a term that it has is the likeliest to be meant."""
        before, after = map(chances_in, operands(self.claim))
        for new, cause in self._lost_condition(node):
            if chances_in(new)[0] in before and chances_in(new)[0] not in after:
                yield new, cause

    def _lost_throughout(self, node: Expression) -> Iterator[Edit]:
        for event in self.events if isinstance(node, Product) else ():
            cause = f"The condition {events_of([event])} is dropped from several factors"
            yield _given_throughout(node, event), cause

    def _lost_factor(self, node: Expression) -> Iterator[Edit]:
        if any(node is side for side in operands(self.claim)):
            free = map(event_of, free_names(node))
            sums = [tuple(map(slot_of, part)) for part, _ in splits(free)]
            lacks = "The normaliser is dropped: it lacks the division by"
            for slots in sums:
                yield Sum(slots, node), f"The sum over {slots_of(slots)} is dropped"
            for term in self._factors():
                yield Product((node,), (term,)), f"{lacks} {write_claim(term)}"
            for slots in sums:
                yield (
                    Product((node,), (Sum(slots, node),)),
                    f"{lacks} its sum over {slots_of(slots)}",
                )
            for term in self._factors():
                yield Product((node, term)), f"The factor {write_claim(term)} is dropped"
        if isinstance(node, Sum):
            for term in (
                term for term in self._factors() if set(node.names) & set(free_names(term))
            ):
                cause = f"The sum lacks the weight {write_claim(term)}"
                yield Sum(node.names, Product((node.body, term))), cause

    def _factors(self) -> Iterator[Probability]:
        for events, rest in splits(self.events):
            for given in chain([[]], (part for part, _ in splits(rest))):
                if len(dict(events + given)) == len(events + given):
                    yield Probability(tuple(events), tuple(given))

    def _spare_part(self, node: Expression) -> Iterator[Edit]:
        if isinstance(node, Probability):
            for part, rest in splits(node.given):
                new = Probability(node.events, tuple(rest))
                yield new, f"{write_claim(node)} should not be conditioned on {events_of(part)}"
        if isinstance(node, Product):
            for place, term in enumerate(node.factors):
                others = node.factors[:place] + node.factors[place + 1 :]
                yield (
                    Product(others, node.divisors),
                    f"The factor {write_claim(term)} does not belong",
                )
                yield (
                    Product(others, (*node.divisors, term)),
                    f"{write_claim(term)} should divide, and not multiply",
                )
            for place, term in enumerate(node.divisors):
                others = node.divisors[:place] + node.divisors[place + 1 :]
                yield (
                    Product(node.factors, others),
                    f"The division by {write_claim(term)} does not belong",
                )
                for new in self._factors():
                    yield (
                        Product(node.factors, (*others, new)),
                        f"The normaliser should be {write_claim(new)}, and not {write_claim(term)}",
                    )

    def _changed_conditions(self, claim: Independence) -> Iterator[str]:
        absent = [name for name in self.names if name not in claim.x + claim.y + claim.given]
        for size in (1, 2):
            for part in combinations(absent, size):
                new = replace(claim, z=claim.z + part)
                if self._is_true(new):
                    yield f"The condition {listing(part)} is dropped. {_this_is_true(new)}"
            for part in combinations(claim.z, size):
                new = replace(claim, z=tuple(name for name in claim.z if name not in part))
                if self._is_true(new):
                    yield f"Conditioning on {listing(part)} breaks it. {_this_is_true(new)}"

    def independences(self) -> Iterator[str]:
        claim = self.claim
        if isinstance(claim, Independence) or has_logarithm(claim):
            return
        present, names = chances_in(claim), list(dict(self.events))
        changed = set(present) ^ set(chances_in(self.mended)) if self.mended else set()
        near = list(laws.suspected(sorted(changed, key=str), self.budget))
        if self.mended and not near and any(isinstance(node, Sum) for node in nodes_in(claim)):
            return  # the mistake is about a sum, and an independence would only hide it
        wider = elementary(names, self.budget) if len(names) <= 4 else ()
        others = [*laws.suspected(present, self.budget), *wider]
        others.sort(key=lambda other: (len(other.x + other.y), -len(other.z)))
        for statement in dict.fromkeys(near + others):
            if not holds(self.joint, statement) and self._would_give(statement):
                # Only an equation is reached by a manipulation that could hide one.
                use = "silently uses" if isinstance(claim, Equation) else "would follow from"
                yield f"It {use} {write_claim(statement)}, {self._why_not(statement)}."

    def _would_give(self, statement: Independence) -> bool:
        """Whether the step follows from it, with assumptions that are shown to hold beside it.

        Beside one that it contradicts, it would give any step at all. So it would if it left the
        step undefined.
        """
        premises, setting = self.question.premises, self.question.setting
        whole = Question(self.claim, (*premises, statement), setting)
        if not self._is_proved(whole):
            return False
        if self._is_satisfiable(whole):
            return True
        if parameters_in(self.claim):
            return False
        plain = tuple(premise for premise in premises if not parameters_in(premise))
        subsets = [(), plain, *(combinations(plain, len(plain) - 1) if plain else ())]
        states = {name: states for name, states in setting.declared.items() if states}
        free = replace(setting.without_model(), states=states)
        smaller = (
            Question(self.claim, (*kept, statement), free) for kept in dict.fromkeys(subsets)
        )
        return any(self._is_proved(asked) and self._is_satisfiable(asked) for asked in smaller)

    def _is_satisfiable(self, question: Question) -> bool:
        """Whether a distribution is known that meets the premises and gives the step a value."""
        fixed = question.model is not None and question.model.fixed
        if not fixed and all(isinstance(premise, Independence) for premise in question.premises):
            return True  # make all the variables independent
        # Whatever refutes the opposite of the step has a state at which the step is defined.
        opposite: Claim = Equation(Fraction(0), Fraction(1))
        claim = question.claim
        if isinstance(claim, Equation | Inequality):
            sign = _OPPOSITE[claim.sign if isinstance(claim, Inequality) else "="]
            opposite = Inequality(claim.left, claim.right, sign)
        return self._status(question.about(opposite), REFUTES) == "refuted"

    def _why_not(self, statement: Independence) -> str:
        model = self.question.model
        if model is not None and model.kind != "table":
            graph = separation_of(model)
            if path := graph.active_path(statement.x, statement.y, statement.z, graph.constants):
                described = str(describe(graph, path.nodes, statement.z)).removesuffix(": active")
                return f"but the path {described} is open"
        return "which does not follow from the assumptions"


def _given_throughout(node: Expression, event: Event) -> Expression:
    if isinstance(node, Probability) and event[0] not in dict(events_in(node)):
        return Probability(node.events, (*node.given, event))
    return rebuilt(node, lambda operand: _given_throughout(operand, event))
