"""Proofs by the copy step, which reaches past Shannon's inequalities."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, compress, count

from indep.kernel.core.budget import Budget
from indep.kernel.core.rule import Rule
from indep.kernel.independence.independent_copy import Copy
from indep.search.core.linear import Form, combination, form
from indep.search.independence.derivation import AxiomUse, Spelling
from indep.search.independence.shannon import Aim, aim_at, forced, information, nonzero, write_terms
from indep.search.independence.triples import (
    Triple,
    bits,
    elementary,
    ordered,
    readings,
    subsets,
    support,
    union,
)

_WORTH_OF_A_TIE = 30  # averaged premises: more than a sparse question has, less than a dense one


class _CopiedLaw:
    """What is known of the law P' in which some variables are replaced by their copies."""

    def __init__(
        self, premises: Sequence[Triple], copied: int, over: int, everything: int, positive: bool
    ) -> None:
        self.copied, self.shift = copied, everything.bit_length()
        self.copy = copied << self.shift
        self.equal = {*subsets(everything ^ copied), *subsets(copied | over)}
        stated = {reading for premise in premises for reading in readings(premise)}
        kept = [
            (x, y, z)
            for premise in premises
            for x, y, z in readings(premise)
            if not (x & ~copied or y & copied)
            if not over & ~z or (not z & copied and (over & ~z, y, z) in stated)
        ]
        self.equal_by = _grow(self.equal, kept)
        self.helpers = [(over & ~z, y, z) for _, y, z in self.equal_by if over & ~z]
        self.finite = set(subsets(everything) if positive else self.equal)
        self.finite_by = _grow(self.finite, premises)
        unequal = self.finite - self.equal
        self.averaged = [premise for premise in premises if support(premise) in unequal]

    def entropy(self, names: int) -> int:
        unprimed = names & ~self.copy | names >> self.shift
        return unprimed if not names & self.copied and unprimed in self.equal else names

    def primed_entropy(self, names: int) -> int:
        return self.entropy(names & ~self.copied | (names & self.copied) << self.shift)

    def split(self, names: int, premises: Sequence[Triple]) -> list[Triple]:
        """Premises on exactly these variables that split log P into terms on which P' = P."""
        used, pieces = [], {names}
        for x, y, _ in (premise for premise in premises if support(premise) == names):
            if any(piece & x and piece & y for piece in pieces - self.equal):
                used.append((x, y, names ^ x ^ y))
                pieces = {piece & ~side for piece in pieces for side in (x, y)}
        return used if pieces <= self.equal else []

    def between_copy_and_original(self, given: int) -> Form:
        return information((self.copied, self.copy, given), self.entropy)

    def divergence(self, names: int) -> Hashable:
        return None if names in self.equal else ("D", names)

    def spelling(self, outer: Spelling) -> tuple[Spelling, dict[str, str]]:
        """Names for the copies too, with as many primes as make them new."""
        names = outer.names(self.copied)
        marks = ("'" * length for length in count(1))
        mark = next(m for m in marks if not any(name + m in outer.taken for name in names))
        copies = {name: name + mark for name in names}

        def spell(letters: int) -> tuple[str, ...]:
            primed = tuple(copies[name] for name in outer.names(letters >> self.shift))
            return outer.names(letters & ~self.copy) + primed

        return replace(outer, spell=spell), copies


def _grow(known: set[int], premises: Sequence[Triple]) -> list[Triple]:
    """Add the subsets of xyz wherever xz and yz are known; return the premises that did it."""
    used: list[Triple] = []
    while True:
        for x, y, z in premises:
            if x | z in known and y | z in known and x | y | z not in known:
                used.append((x, y, z))
                known.update(subsets(x | y | z))
                break
        else:
            return used


class _Programme:
    """The forms that are 0, and those that are at most 0, over the variables and the copy."""

    def __init__(
        self,
        premises: Sequence[Triple],
        copied: int,
        over: int,
        everything: int,
        positive: bool,
        terms: Sequence[Triple] = (),
    ) -> None:
        self.law = law = _CopiedLaw(premises, copied, over, everything, positive)
        unequal, extended = sorted(law.finite - law.equal), everything | law.copy
        self.steps = [(s ^ v, v, 0) for s in unequal for v in bits(s)]
        self.terms = terms or elementary(extended) + [(v, v, extended ^ v) for v in bits(extended)]
        splits = {names: law.split(names, premises) for names in unequal} if positive else {}
        self.splits = {names: used for names, used in splits.items() if used}
        entropy, divergence = law.primed_entropy, law.divergence
        self.signed: list[Form] = [{None: 1}]  # a divergence of zero may be left over
        self.signed += map(information, premises)
        self.signed += [
            form([*information(p, entropy).items(), *information(p, divergence).items()])
            for p in law.averaged
        ]
        self.signed += [form([(entropy(s), 1), (divergence(s), 1), (s, -1)]) for s in self.splits]
        self.signed.append(information((law.copy, everything ^ over, over), law.entropy))
        self.unsigned = [information(term, law.entropy, -1) for term in self.terms]
        self.unsigned += [
            form([(divergence(s | v), -1), (divergence(s), 1)]) for s, v, _ in self.steps
        ]


def promising_copies(
    premises: Sequence[Triple], everything: int, positive: bool
) -> Iterator[tuple[int, int, int]]:
    """Each variable to copy over a set, after a score: the premises that it lets be averaged.

    A set scores more if intersection fails in it, and is left out if a larger gives the same copy.
    """
    stated = {reading for premise in premises for reading in readings(premise)}
    for copied in bits(everything):
        for over in subsets(everything ^ copied):
            if not any((copied, v, over) in stated for v in bits(everything ^ copied ^ over)):
                law = _CopiedLaw(premises, copied, over, everything, positive)
                idle = [v for v in bits(over) if (copied, v, over ^ v) in stated]
                tied = any(
                    (copied, v, over ^ v ^ w) not in stated for v, w in combinations(idle, 2)
                )
                bonus = _WORTH_OF_A_TIE if tied else 0
                yield len(law.averaged) + bonus, copied, over


def lemmas_by_copy(
    premises: Sequence[Triple],
    candidates: Sequence[Triple],
    copied: int,
    over: int,
    everything: int,
    positive: bool,
    budget: Budget,
) -> Iterator[tuple[Triple, partial[AxiomUse | None]]]:
    """What this copy seems to prove, each with the call that justifies it.

    A part of `over` that makes the copy independent of its original screens off the rest of `over`.
    """
    programme = _Programme(premises, copied, over, everything, positive)
    parts = list(subsets(over))[:-1]
    lemmas = [(candidate, False) for candidate in candidates] + [
        ((copied, over ^ u, u), True) for u in parts
    ]
    forms = [*map(information, candidates), *map(programme.law.between_copy_and_original, parts)]
    is_forced = forced(forms, programme.signed, programme.unsigned, budget)
    for lemma, screening in compress(lemmas, is_forced):
        arguments = premises, lemma, copied, over, positive, budget, everything
        yield ordered(*lemma), partial(prove_by_copy, *arguments, screening=screening)


def prove_by_copy(
    premises: Sequence[Triple],
    goal: Triple | Aim,
    copied: int,
    over: int,
    positive: bool,
    budget: Budget,
    also: int = 0,
    terms: Sequence[Triple] = (),
    screening: bool = False,
) -> AxiomUse | None:
    """One linear programme, over the variables and a copy of some of them.

    It may use all of Shannon's inequalities, unless some `terms` are given. With `screening`, it
    shows the copy independent of its original, given the goal's condition, which implies the goal.
    """
    aim, claim = aim_at(goal)
    everything = union(map(support, (claim, *premises))) | also
    programme = _Programme(premises, copied, over, everything, positive, terms)
    law = programme.law
    target = law.between_copy_and_original(claim[2]) if screening else aim.target
    solution = combination(target, programme.signed, programme.unsigned + aim.columns, budget)
    if solution is None:
        return None
    weights = iter(solution[1:])
    used, under_copy = nonzero(weights, premises), nonzero(weights, law.averaged)
    factored = nonzero(weights, list(programme.splits.values()))
    fresh = nonzero(weights, [everything ^ over])
    dropped, monotone = nonzero(weights, programme.terms), nonzero(weights, programme.steps)
    sources = aim.weighted_sources(weights)

    def write(outer: Spelling) -> Rule:
        spelling, copies = law.spelling(outer)
        names, given, statement = spelling.names, spelling.given, spelling.statement
        return Copy(
            copy=copies,
            over=given(over),
            equal=tuple(map(statement, law.equal_by)),
            finite=tuple(map(statement, law.finite_by)),
            premises=write_terms(used, spelling),
            averaged=write_terms(under_copy, spelling),
            independent=tuple((weight, (names(others),)) for weight, others in fresh),
            factored=tuple((weight, tuple(map(statement, split))) for weight, split in factored),
            monotone=tuple((weight, (given(s), names(v))) for weight, (s, v, _) in monotone),
            terms=write_terms(dropped, spelling),
            given=sources,
            twins=given(claim[2]) if screening else None,
        )

    uses = [
        *law.equal_by,
        *law.helpers,
        *law.finite_by,
        *(triple for _, triple in used + under_copy),
    ]
    uses += [triple for _, split in factored for triple in split]
    return AxiomUse(claim, tuple(dict.fromkeys(uses)), write)
