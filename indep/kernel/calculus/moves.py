"""Equations by the laws of probability, for any number of states, zeros included."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from indep.kernel.calculus.relations import Relation, relation
from indep.kernel.calculus.terms import Expander, Piece, Term, exponents
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import SURE, Atom, Entailment, Possible, Value, required
from indep.kernel.core.errors import require, require_of_setting
from indep.kernel.core.integrals import has_further_state, is_off_diagonal
from indep.kernel.core.language import Addition, Equation
from indep.kernel.core.question import Question, pick
from indep.kernel.core.rule import WITH_DENSITIES, Outcome, Rule, expect_type

Pieces = Sequence[Piece]
Uses = Sequence[tuple[Relation, Fraction]]  # each relation with the power to which it is used


Index = tuple[str, Value]
Reasons = tuple[tuple[int, tuple[Atom, ...], Fraction], ...]  # a premise, where, and its power
Move = (  # each names its term by number
    tuple[Literal["sum"], int, Index]
    | tuple[Literal["expand"], int, int, Index]
    | tuple[Literal["refine"], int, tuple[Piece, ...], Reasons]
    | tuple[Literal["merge"], int, int, Reasons]
)


def renamed(term: Term, like: Term) -> Pieces:
    """The pieces of a term, with the summation indices of another."""
    ours, theirs = sorted(term.bound), sorted(like.bound)
    require([name for name, _ in ours] == [name for name, _ in theirs], "the sums differ")
    new = dict(zip(ours, theirs, strict=True))
    return [Piece(*(frozenset(new.get(e, e) for e in atom) for atom in p)) for p in term.pieces]


def sum_out(term: Term, index: Atom) -> Term:
    """The marginals of a variable's states add up to the marginal without it."""
    holding = [piece for piece in term.pieces if index <= piece.top]
    require(
        len(index) == 1 and index <= term.bound and len(holding) == 1, "this sum cannot be taken"
    )
    (piece,) = holding
    require(
        piece.up == piece.top and index.isdisjoint(piece.needs | piece.down),
        "the index stands in a condition or a divisor",
    )
    summed = piece._replace(top=piece.top - index, up=piece.up - index)
    pieces = tuple(summed if other is piece else other for other in term.pieces)
    return Term(term.coefficient, term.bound - index, pieces)


def bring_in(term: Term, place: int, index: Atom) -> Term:
    """The reverse: one marginal becomes a sum over a new index."""
    pieces, piece = list(term.pieces), pick(term.pieces, place, "piece")
    # The sums of the claim, some of which may enclose this term, are numbered from zero up.
    negative = len(index) == 1 and all(isinstance(value, int) and value < 0 for _, value in index)
    fresh = negative and index.isdisjoint(term.bound)
    require(fresh and piece.up == piece.top, "this sum cannot be brought in")
    pieces[place] = piece._replace(top=piece.top | index, up=piece.up | index)
    return Term(term.coefficient, term.bound | index, tuple(pieces))


class Calculus:
    """The moves, at a state where both sides of the claim are defined."""

    def __init__(self, question: Question, budget: Budget) -> None:
        claim = expect_type(question.claim, Equation, "the claim is not an equation")
        self.question, self.budget = question, budget
        self.difference = Addition(((1, claim.left), (-1, claim.right)))
        self.known = required(self.difference)

    def possible(self, atoms: Sequence[Atom], rules: Sequence[Entailment]) -> Possible:
        return Possible([*self.known, *atoms], rules, self.question.positive, self.budget)

    def _same_where_nonzero(self, first: Pieces, second: Pieces, uses: Uses) -> None:
        """Where no piece is zero, the quotient of the two products is a product of relations."""
        rules = [rule for used, _ in uses for rule in used.rules]
        possible = self.possible([piece.top for piece in (*first, *second)], rules)
        powers = exponents(first, second)
        for used, power in uses:
            if not power:
                continue
            require(all(map(possible.has, used.atoms)), "a relation is used where it may be 0 = 0")
            for atom, exponent in used.powers.items():
                powers[atom] = powers.get(atom, Fraction(0)) - power * exponent
        require(not any(powers.values()), "the relations do not make the products equal")

    def _no_zero_piece(self, pieces: Pieces, atoms: list[Atom], rules: list[Entailment]) -> None:
        """If the atoms are possible, then so is each piece's top, or that piece is undefined."""
        sure = self.possible(atoms, rules)
        for piece in pieces:
            if sure.has(piece.top):
                continue
            supposed = self.possible([*sure.atoms, piece.needs], rules)
            require(supposed.has(piece.top), "one product may be zero where the other is not")

    def check_equal(self, first: Pieces, second: Pieces, uses: Uses) -> None:
        """Two defined products are zero together, and otherwise equal."""
        rules = [rule for used, _ in uses for rule in used.rules]
        for one, other in ((first, second), (second, first)):
            self._no_zero_piece(other, [piece.top for piece in one], rules)
        self._same_where_nonzero(first, second, uses)

    def check_refines(self, old: Pieces, new: Pieces, uses: Uses) -> None:
        """If the old is nonzero, so is the new. If the new has no zero piece, nor has the old."""
        events = SURE.union(*(piece.top for piece in old))
        within = all(p.needs | p.up | p.down <= p.top <= events for p in new)
        require(within, "a new piece is misshapen or has new events")
        rules = [rule for used, _ in uses for rule in used.rules]
        nonzero = self.possible([piece.top for piece in old], rules)
        require(all(nonzero.has(piece.top) for piece in new), "the new product may be zero")
        self._no_zero_piece(old, [], rules + [([piece.needs], piece.top) for piece in new])
        self._same_where_nonzero(old, new, uses)

    def _check_off_diagonal(self, atoms: Sequence[Atom]) -> None:
        apart = all(is_off_diagonal(atom, self.question.setting.continuous) for atom in atoms)
        require_of_setting(apart, "a density has two values of one variable")

    def _uses(self, reasons: Reasons) -> Uses:
        premises, continuous = self.question.premises, self.question.setting.continuous
        for number, at, _ in reasons if continuous else ():
            self._check_off_diagonal([SURE.union(*at)])
            single = not has_further_state(pick(premises, number), continuous)
            require_of_setting(single, "the premise has two values of a continuous variable")
        return [(relation(pick(premises, n), at, self.budget), power) for n, at, power in reasons]

    def _moved(self, terms: list[Term], move: Move) -> Term:
        term = pick(terms, move[1], "term")
        self.budget.spend(10 + 5 * len(term.pieces))
        if move[0] == "sum":
            return sum_out(term, frozenset(move[2:]))
        if move[0] == "expand":
            return bring_in(term, move[2], frozenset(move[3:]))
        if move[0] == "refine":
            self.check_refines(term.pieces, move[2], self._uses(move[3]))
            return term._replace(pieces=move[2])
        other = pick(terms, move[2], "term")
        require(move[1] != move[2], "a term is merged with itself")
        self.check_equal(renamed(term, other), other.pieces, self._uses(move[3]))
        terms[move[2]] = other._replace(coefficient=other.coefficient + term.coefficient)
        return term._replace(coefficient=Fraction(0))

    def run(self, terms: list[Term], moves: Sequence[Move]) -> Iterator[Term]:
        """Change the terms in place. After each move, give the term that it named."""
        for move in moves:
            terms[move[1]] = self._moved(terms, move)
            if self.question.setting.continuous:
                self._check_off_diagonal([piece.top for piece in terms[move[1]].pieces])
            yield terms[move[1]]


@dataclass(frozen=True)
class Cancellation(Rule):
    """An equation holds if its left side minus its right, multiplied out, cancels term by term.

    Fix a state where both sides are defined. Each move keeps the terms defined there, and keeps
    their total. It sums an index out of a marginal or brings one in, which is the law of total
    probability; or refines a product; or merges two equal ones. The last two may use premises, as
    relations between marginals, where those are shown not to be 0 = 0.

    Of densities the same holds at almost every state. Where the claim is defined each term is
    finite, and no piece is negative, so its integrals may be taken in any order (Tonelli). Each
    move is right outside a null set, and there are finitely many. A diagonal is such a set, so no
    marginal may have two values of a continuous variable, and no premise that has two is used.

    `divisors` has the moves for each divisor that is no plain product, in reading order. The rule
    shows the terms at the start, and the result of each of the `moves`.
    """

    name, allows = "equation", WITH_DENSITIES
    divisors: tuple[tuple[Move, ...], ...]
    moves: tuple[Move, ...]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        calculus, scripts = Calculus(goal, budget), list(self.divisors)

        def simplify(terms: list[Term]) -> list[Term]:
            require(scripts, "a divisor has no moves")
            list(calculus.run(terms, scripts.pop(0)))
            return terms

        terms = Expander(simplify, budget).terms(calculus.difference, {})
        at_start = tuple(terms)
        after_each_move = tuple(calculus.run(terms, self.moves))
        require(not any(term.coefficient for term in terms), "some terms do not cancel")
        return Outcome(details=(at_start, after_each_move))
