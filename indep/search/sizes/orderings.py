"""The factorization that premises for each position may give, as a lemma to be proved."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from indep.kernel.core.language import (
    Claim,
    Each,
    Equation,
    Event,
    Expression,
    Independence,
    Indexed,
    Names,
    Probability,
    conjuncts,
)
from indep.kernel.core.question import Question
from indep.kernel.core.sizes import AtMost, Index, Sizes, Span
from indep.kernel.sizes.blocks import facts_of
from indep.kernel.sizes.members import Relatives, Stretch, members_of, single
from indep.kernel.sizes.rewriting import names_in, substituted, times, variable_or_stem
from indep.kernel.sizes.written_out import sizes_of
from indep.search.sizes.divisions import parts_in
from indep.search.sizes.partials import fresh_letter

_MOST_CHOICES = 4


class Guess(NamedTuple):
    factorization: Claim
    needs: list[AtMost]  # that the members which come before the products exist


class _Local(NamedTuple):
    """A premise that gives the parents of some members, up to the last of their families."""

    product: Indexed
    starts: dict[str, Index]  # by stem, the first member that it covers
    names: set[str]  # the families and the other variables that it is about


def _events(names: Sequence[object]) -> tuple[Event, ...]:
    return tuple((str(name), None) for name in names)


def factorizations(goal: Question) -> Iterator[Guess]:
    sizes = sizes_of(goal)
    facts = [fact for fact in facts_of(goal) if isinstance(fact, Each) and fact.span.counter]
    counter = fresh_letter(sizes.free)
    parts = (part for fact in facts for part in parts_in(fact, sizes))
    if sizes.dag is not None and any(isinstance(part, Relatives) for part in parts):
        stem, (first, last), index = sizes.dag, sizes.families[sizes.dag], Index(counter)
        table = Probability(_events([single(stem, index)]), _events([Relatives("pa", stem, index)]))
        whole = Probability(_events([Stretch(stem, first, last)]))
        yield Guess(Equation(whole, Indexed("product", Span(counter, first, last), table)), [])
        return
    choices: dict[frozenset[str], list[_Local]] = {}
    for local in (local for fact in facts for local in _locals(fact, counter, sizes)):
        choices.setdefault(frozenset(local.starts), []).append(local)
    for chosen in islice(product(*choices.values()), _MOST_CHOICES if choices else 0):
        yield from _completed(chosen, counter, sizes)


def _tables(claim: Claim) -> Iterator[tuple[Names, Names]]:
    """Children and parents that the claim may be about."""
    if isinstance(claim, Independence) and not claim.context:
        yield from ((claim.x, claim.z), (claim.y, claim.z))
    if isinstance(claim, Equation):
        left, right = claim.left, claim.right
        if isinstance(left, Probability) and isinstance(right, Probability):
            for table in sorted((left, right), key=lambda side: len(side.given)):
                yield tuple(dict(table.events)), tuple(dict(table.given))


def _locals(fact: Each, counter: str, sizes: Sizes) -> Iterator[_Local]:
    written, first, last = fact.span
    for part in conjuncts(fact.claim):
        for children, parents in _tables(part):
            starts = {}
            for child in (members_of(name, sizes) for name in children):
                if isinstance(child, Stretch) and child.is_single and child.first.letter == written:
                    shift = child.first.offset
                    if last.plus(shift) == sizes.families[child.stem][1]:
                        starts[child.stem] = first.plus(shift)
            if starts and len(starts) == len(children):
                table: Expression = Probability(_events(children), _events(parents))
                table = substituted(table, {written: Index(counter)}, sizes)
                names = {variable_or_stem(name, sizes) for name in names_in(part)}
                yield _Local(Indexed("product", Span(counter, first, last), table), starts, names)


def _completed(chosen: Sequence[_Local], counter: str, sizes: Sizes) -> Iterator[Guess]:
    """A family that no premise gives parents comes first as a whole, or depends on all the past."""
    families = sizes.families
    starts = {stem: start for local in chosen for stem, start in local.starts.items()}
    names = sorted(set().union(*(local.names for local in chosen)))
    scalars = [name for name in names if name not in families]
    others = [stem for stem in families if stem in names and stem not in starts]
    whole = {stem: Stretch(stem, *families[stem]) for stem in (*starts, *others)}
    needs = [(start, families[stem][1].plus(1)) for stem, start in starts.items()]
    early = [Stretch(stem, families[stem][0], start.plus(-1)) for stem, start in starts.items()]
    opening = _events([*scalars, *(part for part in early if part.first != part.last.plus(1))])
    products: list[Expression] = [local.product for local in chosen]

    given = _events([whole[stem] for stem in others])
    explained = _events([*scalars, *(whole[stem] for stem in starts)])
    first = [Probability(opening, given)] if opening else []
    yield Guess(Equation(Probability(explained, given), times([*first, *products])), needs)

    first = [Probability(opening)] if opening else []
    for lag in (0, -1) if others else ():
        free: list[Expression] = []
        for place, stem in enumerate(others):
            reach = dict.fromkeys(starts, lag) | dict.fromkeys(others, -1)
            reach |= dict.fromkeys(others[:place], 0)
            past = [Stretch(s, families[s][0], Index(counter, k)) for s, k in reach.items()]
            table = Probability(_events([single(stem, Index(counter))]), _events([*scalars, *past]))
            free.append(Indexed("product", Span(counter, *families[stem]), table))
        joint = Probability(explained + given)
        yield Guess(Equation(joint, times([*first, *products, *free])), needs)
