"""Prove an equation: reshape its terms until they cancel in pairs."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product
from typing import Any, NamedTuple

from indep.kernel.calculus.moves import Calculus, bring_in
from indep.kernel.calculus.terms import Expander, Term, conditional
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import SURE, Atom
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Claim, Equation, free_names
from indep.kernel.core.numbers import write_number
from indep.kernel.core.question import Question
from indep.kernel.core.schema import write
from indep.search.calculus.candidates import Prover, Relations, ordered
from indep.search.calculus.moves import ALL_STATEMENTS, LAWS_ONLY, PREMISES, Draft, Grounds, Moves
from indep.search.calculus.restatements import restatements
from indep.search.core.scheduler import Proof

_MOST_NEW_SUMS = 3
_MOST_PIECES_TO_EXPAND = 8


class Shape(NamedTuple):
    """A refinement of a term, with the moves that lead to it."""

    moves: tuple[Draft, ...]
    term: Term


def prove_equation(question: Question, budget: Budget, oracle: Prover) -> Proof | None:
    """A certificate from the laws of probability, the premises and the oracle's statements."""
    relations = Relations(question, oracle, budget)
    for goal, steps in restatements(question, budget):
        prover = _Prover(goal, relations, budget)
        if (proof := prover.prove()) is not None:
            proof = prover.with_lemmas(proof)
            for step in reversed(steps):
                proof = {**step, "proof": proof}
            return proof
    return None


class _Prover:
    def __init__(self, question: Question, relations: Relations, budget: Budget) -> None:
        self.question, self.relations, self.budget = question, relations, budget
        self.calculus = Calculus(question, budget)
        self.moves = Moves(self.calculus, relations)
        self.facts: dict[Claim, int] = {}  # the lemmas used, each with its number as a premise
        self.sums: dict[tuple[Term, Atom, int], tuple[list[Draft], Term] | None] = {}

    def prove(self) -> Proof | None:
        if isinstance(claim := self.question.claim, Equation) and claim.left == claim.right:
            return {"kind": "premise"}
        divisors = []

        def simplify(terms: list[Term]) -> list[Term]:
            script: list[Any] = []
            for place, term in enumerate(terms):
                self._commit(
                    script, terms, place, self._summed(Shape((), term), ALL_STATEMENTS)[-1]
                )
            divisors.append(script + self._cancel(terms))
            return terms

        try:
            terms = Expander(simplify, self.budget).terms(self.calculus.difference, {})
        except CertificateError:
            return None
        moves = self._cancel(terms)
        if any(term.coefficient for term in terms):
            return None
        return {"kind": "equation", "divisors": divisors, "moves": moves}

    def with_lemmas(self, proof: Proof) -> Proof:
        count = len(self.relations.question.premises)
        lemmas = [
            {"claim": write(s), "proof": own, "sees": count}
            for s, own in filter(None, map(self.relations.lemmas.get, self.facts))
        ]
        return {"kind": "lemmas", "lemmas": lemmas, "proof": proof} if lemmas else proof

    def _cancel(self, terms: list[Term]) -> list[Any]:
        """Merge equal terms in place, the cheapest reasons first."""
        script: list[Any] = []
        for quota, expand in (
            (LAWS_ONLY, False),
            (PREMISES, False),
            (ALL_STATEMENTS, False),
            (ALL_STATEMENTS, True),
        ):
            for first, second in combinations(range(len(terms)), 2):
                self.budget.spend()
                if not (terms[first].coefficient and terms[second].coefficient):
                    continue
                for one, other in self._pairs(terms[first], terms[second], quota, expand):
                    if (reasons := self.moves.merge(one.term, other.term, quota)) is not None:
                        self._commit(script, terms, first, one)
                        self._commit(script, terms, second, other)
                        script.append(["merge", first, second, self._write_reasons(reasons)])
                        total = one.term.coefficient + other.term.coefficient
                        terms[first] = one.term._replace(coefficient=Fraction(0))
                        terms[second] = other.term._replace(coefficient=total)
                        break
        return script

    def _pairs(
        self, one: Term, other: Term, quota: int, expand: bool
    ) -> Iterator[tuple[Shape, ...]]:
        """Shapes of two terms that might match: as they stand, with sums taken or with new sums."""
        starts = Shape((), one), Shape((), other)
        if not expand:
            yield starts
        plain = [self._summed(start, quota) for start in starts]
        if not expand:
            yield from (pair for pair in product(*plain) if pair != starts)
            return
        model = self.question.model
        hidden = sorted(model.hidden) if model else []
        bound = sorted({name for shapes in plain for name, _ in shapes[-1].term.bound})
        # A variable that only one side of a premise has can be summed out of that premise.
        lopsided = (
            name
            for premise in self.question.premises
            if isinstance(premise, Equation)
            for name in sorted(
                set(free_names(premise.left)) ^ set(free_names(premise.right)), key=str
            )
            if isinstance(name, str) and name not in free_names(self.question.claim)
        )
        for name in list(dict.fromkeys([*bound, *hidden, *lopsided]))[:_MOST_NEW_SUMS]:
            yield from product(*([*shapes, *self._expanded(shapes[-1], name)] for shapes in plain))
        free = (slot for premise in self.question.premises for slot in free_names(premise))
        primed = sorted({slot[0] for slot in free if not isinstance(slot, str)})[:_MOST_NEW_SUMS]
        for names in (own for size in range(len(primed)) for own in combinations(primed, size + 1)):
            yield from product(*(list(self._with_second_states(s[-1], names)) for s in plain))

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
                grown, moves = unit, list[Draft]([("refine", unit.pieces, [])])
                for name, place in zip(names, chosen, strict=True):
                    grown = bring_in(grown, place, frozenset([(name, -1)]))
                    moves.append(("expand", place, (name, -1)))
                with suppress(CertificateError):
                    self.calculus.check_refines(term.pieces, unit.pieces, [])
                    yield Shape((*shape.moves, *moves), grown)

    def _summed(self, shape: Shape, quota: int, keep: Atom = frozenset()) -> list[Shape]:
        """The shape, and what it becomes as one sum after another is taken."""
        shapes = [shape]
        while found := next(self._sums(shapes[-1].term, quota, keep), None):
            shapes.append(Shape((*shapes[-1].moves, *found[0]), found[1]))
        return shapes

    def _sums(self, term: Term, quota: int, keep: Atom) -> Iterator[tuple[list[Draft], Term]]:
        for level, event in product(range(quota + 1), ordered(term.bound - keep)):
            key = term, frozenset([event]), level
            if key not in self.sums:
                self.budget.spend(100 + 10 * len(term.pieces))
                self.sums[key] = self.moves.take_sum(*key)
            if found := self.sums[key]:
                yield found

    def _expanded(self, shape: Shape, name: str) -> Iterator[Shape]:
        """With a sum over one more variable, and then the other sums taken if they now can be."""
        term = shape.term
        if name in dict(term.bound):
            return
        index = frozenset([(name, -1)])
        unit = term._replace(pieces=(*term.pieces, conditional(SURE)))
        moves: tuple[Draft, Draft] = (
            ("refine", unit.pieces, []),
            ("expand", len(term.pieces), *index),
        )
        yield Shape((*shape.moves, *moves), bring_in(unit, len(term.pieces), index))
        for place, piece in enumerate(term.pieces[:_MOST_PIECES_TO_EXPAND]):
            if piece.up == piece.top and name not in dict(piece.top):
                wider = Shape(
                    (*shape.moves, ("expand", place, *index)), bring_in(term, place, index)
                )
                shapes = self._summed(wider, ALL_STATEMENTS, index)
                yield from shapes
                yield from self._summed(shapes[-1], ALL_STATEMENTS)[1:]

    def _commit(self, script: list[Any], terms: list[Term], place: int, shape: Shape) -> None:
        terms[place] = shape.term
        for name, *details in shape.moves:
            if name == "refine":
                pieces = [list(map(_write_atom, piece)) for piece in details[0]]
                details = [pieces, self._write_reasons(details[1])]
            else:
                details[-1] = write(details[-1])
            script.append([name, place, *details])

    def _write_reasons(self, reasons: Grounds) -> list[Any]:
        premises = self.question.premises
        written = []
        for candidate, power in reasons:
            own = (index for index, premise in enumerate(premises) if premise is candidate.fact)
            if (number := next(own, None)) is None:
                number = self.facts.setdefault(candidate.fact, len(premises) + len(self.facts))
            written.append([number, list(map(_write_atom, candidate.at)), write_number(power)])
        return written


def _write_atom(atom: Atom) -> list[list[Any]]:
    return list(map(write, ordered(atom)))
