"""Prove an equation: reshape its terms until they cancel in pairs."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product
from typing import NamedTuple

from indep.kernel.calculus.moves import Calculus, Cancellation, Move, Reasons, bring_in
from indep.kernel.calculus.terms import Expander, Term, conditional
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import SURE, Atom
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Claim, Equation, free_names
from indep.kernel.core.logic import Premise
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.search.calculus.candidates import Prover, Relations, ordered
from indep.search.calculus.moves import Draft, Expand, Grounds, Moves, Refine, Sources, TakeSum
from indep.search.calculus.restatements import restatements
from indep.search.calculus.wrappers import with_lemmas, wrapped

_MOST_NEW_SUMS = 3
_MOST_PIECES_TO_EXPAND = 8


class Shape(NamedTuple):
    """A refinement of a term, with the moves that lead to it."""

    moves: tuple[Draft, ...]
    term: Term


def prove_equation(question: Question, budget: Budget, oracle: Prover) -> Rule | None:
    """A certificate from the laws of probability, the premises and the oracle's statements."""
    relations = Relations(question, oracle, budget)
    for goal, steps in restatements(question, budget):
        prover = _Prover(goal, relations, budget)
        if proof := prover.prove():
            return wrapped(steps, prover.with_used_lemmas(proof))
    return None


class _Prover:
    """One attempt, on one restatement of the equation."""

    def __init__(self, question: Question, relations: Relations, budget: Budget) -> None:
        self.question, self.relations, self.budget = question, relations, budget
        self.calculus = Calculus(question, budget)
        self.moves = Moves(self.calculus, relations)
        self.facts: dict[Claim, int] = {}  # the lemmas used, each with its number as a premise
        self.sums: dict[tuple[Term, Atom, Sources], tuple[list[Draft], Term] | None] = {}

    def prove(self) -> Rule | None:
        claim = self.question.claim
        if isinstance(claim, Equation) and claim.left == claim.right:
            return Premise()
        divisors = []

        def simplify(terms: list[Term]) -> list[Term]:
            script: list[Move] = []
            for place, term in enumerate(terms):
                summed = self._summed(Shape((), term), Sources.ALL_STATEMENTS)[-1]
                self._commit(script, terms, place, summed)
            divisors.append((*script, *self._cancel(terms)))
            return terms

        try:
            terms = Expander(simplify, self.budget).terms(self.calculus.difference, {})
        except CertificateError:
            return None
        moves = self._cancel(terms)
        if any(term.coefficient for term in terms):
            return None
        return Cancellation(tuple(divisors), tuple(moves))

    def with_used_lemmas(self, proof: Rule) -> Rule:
        lemmas = dict(filter(None, map(self.relations.lemmas.get, self.facts)))
        return with_lemmas(lemmas, proof, sees=len(self.relations.question.premises))

    def _cancel(self, terms: list[Term]) -> list[Move]:
        """Merge equal terms in place, the cheapest reasons first."""
        script: list[Move] = []
        for sources, expand in (
            (Sources.LAWS_ONLY, False),
            (Sources.PREMISES, False),
            (Sources.ALL_STATEMENTS, False),
            (Sources.ALL_STATEMENTS, True),
        ):
            for first, second in combinations(range(len(terms)), 2):
                self.budget.spend()
                if not (terms[first].coefficient and terms[second].coefficient):
                    continue
                for one, other in self._pairs(terms[first], terms[second], sources, expand):
                    grounds = self.moves.merge(one.term, other.term, sources)
                    if grounds is not None:
                        self._commit(script, terms, first, one)
                        self._commit(script, terms, second, other)
                        script.append(("merge", first, second, self._numbered(grounds)))
                        total = one.term.coefficient + other.term.coefficient
                        terms[first] = one.term._replace(coefficient=Fraction(0))
                        terms[second] = other.term._replace(coefficient=total)
                        break
        return script

    def _pairs(
        self, one: Term, other: Term, sources: Sources, expand: bool
    ) -> Iterator[tuple[Shape, ...]]:
        """Shapes of two terms that might match: as they stand, with sums taken or with new sums."""
        starts = Shape((), one), Shape((), other)
        if not expand:
            yield starts
            summed = [self._summed(start, sources) for start in starts]
            yield from (pair for pair in product(*summed) if pair != starts)
            return
        summed = [self._summed(start, sources) for start in starts]
        for name in self._names_to_sum([shapes[-1].term for shapes in summed]):
            yield from product(*([*shapes, *self._expanded(shapes[-1], name)] for shapes in summed))
        free = (slot for premise in self.question.premises for slot in free_names(premise))
        primed = sorted({slot[0] for slot in free if not isinstance(slot, str)})[:_MOST_NEW_SUMS]
        for size in range(1, len(primed) + 1):
            for names in combinations(primed, size):
                yield from product(*(list(self._with_second_states(s[-1], names)) for s in summed))

    def _names_to_sum(self, terms: list[Term]) -> list[str]:
        """The variables over which a new sum is likeliest to help."""
        names = sorted({name for term in terms for name, _ in term.bound})
        if self.question.model:
            names += sorted(self.question.model.hidden)
        # A variable that only one side of a premise has can be summed out of that premise.
        asked = free_names(self.question.claim)
        for premise in self.question.premises:
            if isinstance(premise, Equation):
                one_sided = set(free_names(premise.left)) ^ set(free_names(premise.right))
                names += sorted(n for n in one_sided if isinstance(n, str) and n not in asked)
        return list(dict.fromkeys(names))[:_MOST_NEW_SUMS]

    def _with_second_states(self, shape: Shape, names: tuple[str, ...]) -> Iterator[Shape]:
        """With a sum over a further state of each variable, in some piece or in a new one."""
        term = shape.term
        if term.bound or len(term.pieces) > _MOST_PIECES_TO_EXPAND:
            return
        for given in dict.fromkeys([*(piece.needs for piece in term.pieces), SURE]):
            unit = term._replace(pieces=(*term.pieces, conditional(given, given)))
            places = [
                [n for n, p in enumerate(unit.pieces) if p.up == p.top and name not in dict(p.top)]
                for name in names
            ]
            for chosen in islice(product(*places), 16):
                grown, moves = unit, list[Draft]([Refine(unit.pieces, [])])
                for name, place in zip(names, chosen, strict=True):
                    grown = bring_in(grown, place, frozenset([(name, -1)]))
                    moves.append(Expand(place, (name, -1)))
                with suppress(CertificateError):
                    self.calculus.check_refines(term.pieces, unit.pieces, [])
                    yield Shape((*shape.moves, *moves), grown)

    def _summed(self, shape: Shape, sources: Sources, keep: Atom = frozenset()) -> list[Shape]:
        """The shape, and what it becomes as one sum after another is taken."""
        shapes = [shape]
        while step := next(self._sums(shapes[-1].term, sources, keep), None):
            moves, term = step
            shapes.append(Shape((*shapes[-1].moves, *moves), term))
        return shapes

    def _sums(self, term: Term, sources: Sources, keep: Atom) -> Iterator[tuple[list[Draft], Term]]:
        levels = [level for level in Sources if level <= sources]
        for level, event in product(levels, ordered(term.bound - keep)):
            key = term, frozenset([event]), level
            if key not in self.sums:
                self.budget.spend(100 + 10 * len(term.pieces))
                self.sums[key] = self.moves.take_sum(*key)
            if step := self.sums[key]:
                yield step

    def _expanded(self, shape: Shape, name: str) -> Iterator[Shape]:
        """With a sum over one more variable, and then the other sums taken if they now can be."""
        term = shape.term
        if name in dict(term.bound):
            return
        index = frozenset([(name, -1)])
        unit = term._replace(pieces=(*term.pieces, conditional(SURE)))
        moves = Refine(unit.pieces, []), Expand(len(term.pieces), *index)
        yield Shape((*shape.moves, *moves), bring_in(unit, len(term.pieces), index))
        for place, piece in enumerate(term.pieces[:_MOST_PIECES_TO_EXPAND]):
            if piece.up == piece.top and name not in dict(piece.top):
                wider = Shape((*shape.moves, Expand(place, *index)), bring_in(term, place, index))
                shapes = self._summed(wider, Sources.ALL_STATEMENTS, index)
                yield from shapes
                yield from self._summed(shapes[-1], Sources.ALL_STATEMENTS)[1:]

    def _commit(self, script: list[Move], terms: list[Term], place: int, shape: Shape) -> None:
        """Give a term this shape, and add to the script the moves that lead to it."""
        terms[place] = shape.term
        for move in shape.moves:
            match move:
                case TakeSum(index):
                    script.append(("sum", place, index))
                case Expand(piece, index):
                    script.append(("expand", place, piece, index))
                case Refine(pieces, grounds):
                    script.append(("refine", place, pieces, self._numbered(grounds)))

    def _numbered(self, grounds: Grounds) -> Reasons:
        return tuple((self._number_of(used.fact), used.at, power) for used, power in grounds)

    def _number_of(self, fact: Claim) -> int:
        """A lemma is numbered after the premises. By `is`, as a mirror image is equal too."""
        premises = self.question.premises
        for number, premise in enumerate(premises):
            if premise is fact:
                return number
        return self.facts.setdefault(fact, len(premises) + len(self.facts))
