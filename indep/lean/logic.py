"""Proof terms for `and`, `or` and `not`, and for an independence that is written another way."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from indep.kernel.core.language import And, Claim, Independence, Not, Or, conjuncts, negation
from indep.lean.names import Names

DECIDE = "(by decide +kernel)"  # unlike `native_decide`, this adds no axiom


class Fact(NamedTuple):
    """The term proves the claim just as it is spelled. It is a name, or stands in brackets."""

    claim: Claim
    term: str


@dataclass(frozen=True)
class Scope:
    """What is known at one place in a proof, of the distribution that has this name."""

    names: Names
    distribution: str = "d"
    facts: Mapping[Claim, Fact] = field(default_factory=dict)
    positive: str = "positive"  # the term for that hypothesis, if there is one
    counter: Iterator[int] = field(default_factory=count)

    def fresh(self, stem: str = "h") -> str:
        return f"{stem}{next(self.counter)}"

    def proposition(self, claim: Claim) -> str:
        return self.names.proposition(claim, self.distribution)

    def knowing(self, *facts: Fact) -> Scope:
        return replace(self, facts={**self.facts, **{fact.claim: fact for fact in facts}})

    def named(self, fact: Fact) -> tuple[str, Fact]:
        """A line that gives the fact a name, and the fact by that name."""
        name = self.fresh()
        line = f"have {name} : {self.proposition(fact.claim)} := {fact.term};\n  "
        return line, Fact(fact.claim, name)

    def known(self, claim: Claim) -> Fact:
        return self.restated(self.facts[claim], claim)

    def deny(self, claim: Claim, contradiction: Callable[[Fact], str]) -> Fact:
        """The negation of a claim, from a proof of `False` that may use the claim."""
        name = self.fresh()
        function = f"fun {name} : {self.proposition(claim)} => {contradiction(Fact(claim, name))}"
        if isinstance(claim, Not):
            return Fact(claim.denied, f"(Classical.byContradiction {function})")
        return Fact(Not(claim), f"({function})")

    def by_contradiction(self, claim: Claim, contradiction: Callable[[Fact], str]) -> Fact:
        return self.deny(negation(claim), contradiction)

    def clash(self, first: Fact, second: Fact) -> str:
        """A proof of `False` from a claim and its negation, in either order."""
        fact, denial = (second, first) if isinstance(first.claim, Not) else (first, second)
        return f"(absurd {self.restated(fact, negation(denial.claim)).term} {denial.term} : False)"

    def conjuncts(self, fact: Fact) -> list[Fact]:
        claim = fact.claim
        if isinstance(claim, And):
            last = len(claim.parts) - 1
            paths = [".2" * place + (".1" if place < last else "") for place in range(last + 1)]
            return [
                Fact(part, f"({fact.term}{path})")
                for part, path in zip(claim.parts, paths, strict=True)
            ]
        if isinstance(claim, Not) and isinstance(claim.denied, Or):
            return [
                self._denied_alternative(fact.term, claim.denied, place)
                for place in range(len(claim.denied.parts))
            ]
        return [fact]

    def _denied_alternative(self, denial: str, denied: Or, place: int) -> Fact:
        def contradiction(part: Fact) -> str:
            term = f"(Or.inl {part.term})" if place + 1 < len(denied.parts) else part.term
            return f"({denial} {'(Or.inr ' * place}{term}{')' * place})"

        return self.deny(denied.parts[place], contradiction)

    def conjunction(self, claim: Claim, parts: Sequence[Fact]) -> Fact:
        """The claim, from a fact for each of its conjuncts."""
        parts = [self.restated(*pair) for pair in zip(parts, conjuncts(claim), strict=True)]
        if isinstance(claim, And):
            terms = ", ".join(part.term for part in parts)
            return Fact(claim, f"(⟨{terms}⟩ : {self.proposition(claim)})")
        if isinstance(claim, Not) and isinstance(claim.denied, Or):
            *others, term = (self._refutation_of(part) for part in parts)
            for other in reversed(others):
                term = f"(not_or_intro {other} {term})"
            return Fact(claim, term)
        return parts[0]

    def _refutation_of(self, denial: Fact) -> str:
        """A term for ¬p, from a fact for the negation of p, in which a double `not` is gone."""
        return denial.term if isinstance(denial.claim, Not) else f"(not_not_intro {denial.term})"

    def restated(self, fact: Fact, claim: Claim) -> Fact:
        """The fact as a claim that equals it but for the order of sides and names."""
        if self.proposition(fact.claim) == self.proposition(claim):
            return Fact(claim, fact.term)
        if isinstance(claim, Independence) and isinstance(fact.claim, Independence):
            return self._restated_independence(fact.claim, fact.term, claim)
        if isinstance(claim, And):
            return self.conjunction(claim, self.conjuncts(fact))
        if isinstance(claim, Or):
            return self.by_contradiction(
                claim,
                lambda denial: self.clash(
                    fact, self.conjunction(negation(fact.claim), self.conjuncts(denial))
                ),
            )
        if isinstance(claim, Not):
            return self.deny(claim.denied, lambda denied: self.clash(denied, fact))
        return Fact(claim, fact.term)

    def _restated_independence(self, stated: Independence, term: str, claim: Independence) -> Fact:
        """Here the claim may also fix the states of variables that were given."""
        kind = lemmas_of(stated)
        if (set(stated.x), set(stated.y)) != (set(claim.x), set(claim.y)):
            term = f"({kind}.symmetry {term})"
        sets = self.names.sets(claim)
        if not claim.context:
            return Fact(claim, f"({kind}.as {term} {sets} {DECIDE})")
        if not stated.context:
            term = f"(Dist.Indep.everywhere {term})"
        context = self.names.context(claim.context)
        return Fact(claim, f"(Dist.IndepIn.as {term} {sets} {context} {DECIDE})")


def lemmas_of(statement: Independence) -> str:
    """The namespace of the lemmas about it."""
    return "Dist.IndepIn" if statement.context else "Dist.Indep"
