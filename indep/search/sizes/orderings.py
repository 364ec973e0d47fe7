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
from indep.kernel.sizes.members import Members, Relatives, Stretch, members_of, single
from indep.kernel.sizes.rewriting import names_in, substituted, times, variable_or_stem
from indep.kernel.sizes.written_out import sizes_of
from indep.search.sizes.divisions import parts_in
from indep.search.sizes.partials import fresh_letter

_MOST_CHOICES = 4


class Guess(NamedTuple):
    factorization: Claim
    needs: list[AtMost]  # that the members which come before the products exist


class _Local(NamedTuple):
    """A premise that gives the parents of some members, up to one end of their families."""

    product: Indexed
    left_out: dict[str, Stretch]  # by stem, the members at the other end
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
        choices.setdefault(frozenset(local.left_out), []).append(local)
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
            rests = [_left_out(members_of(name, sizes), fact.span, sizes) for name in children]
            left_out = {rest.stem: rest for rest in rests if rest is not None}
            if left_out and len(left_out) == len(children):
                table: Expression = Probability(_events(children), _events(parents))
                table = substituted(table, {written: Index(counter)}, sizes)
                names = {variable_or_stem(name, sizes) for name in names_in(part)}
                yield _Local(Indexed("product", Span(counter, first, last), table), left_out, names)


def _left_out(child: Members | None, span: Span, sizes: Sizes) -> Stretch | None:
    """The rest of its family, if the child runs up to the last member or down to the first."""
    if not (isinstance(child, Stretch) and child.is_single and child.first.letter == span.counter):
        return None
    first, last = sizes.families[child.stem]
    start, end = span.first.plus(child.first.offset), span.last.plus(child.first.offset)
    if end == last:
        return Stretch(child.stem, first, start.plus(-1))
    return Stretch(child.stem, end.plus(1), last) if start == first else None


def _completed(chosen: Sequence[_Local], counter: str, sizes: Sizes) -> Iterator[Guess]:
    """A family that no premise gives parents comes first as a whole, or depends on all the past."""
    families = sizes.families
    left_out = {stem: rest for local in chosen for stem, rest in local.left_out.items()}
    names = sorted(set().union(*(local.names for local in chosen)))
    scalars = [name for name in names if name not in families]
    others = [stem for stem in families if stem in names and stem not in left_out]
    whole = {stem: Stretch(stem, *families[stem]) for stem in (*left_out, *others)}
    early = list(left_out.values())
    needs = [(whole[rest.stem].first, rest.first) for rest in early]
    needs += [(rest.last, whole[rest.stem].last) for rest in early]
    opening = _events([*scalars, *(part for part in early if part.first != part.last.plus(1))])
    products: list[Expression] = [local.product for local in chosen]

    given = _events([whole[stem] for stem in others])
    explained = _events([*scalars, *(whole[stem] for stem in left_out)])
    first = [Probability(opening, given)] if opening else []
    yield Guess(Equation(Probability(explained, given), times([*first, *products])), needs)

    first = [Probability(opening)] if opening else []
    for lag in (0, -1) if others else ():
        free: list[Expression] = []
        for place, stem in enumerate(others):
            reach = dict.fromkeys(left_out, lag) | dict.fromkeys(others, -1)
            reach |= dict.fromkeys(others[:place], 0)
            past = [Stretch(s, families[s][0], Index(counter, k)) for s, k in reach.items()]
            table = Probability(_events([single(stem, Index(counter))]), _events([*scalars, *past]))
            free.append(Indexed("product", Span(counter, *families[stem]), table))
        joint = Probability(explained + given)
        yield Guess(Equation(joint, times([*first, *products, *free])), needs)
