"""Which tables to write a question in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations
from math import prod
from typing import NamedTuple

from indep.kernel.core.language import (
    Claim,
    GraphClaim,
    Independence,
    Names,
    Probability,
    Proportional,
    Sum,
    event_of,
    events_in,
    nodes_in,
    parameters_in,
)
from indep.kernel.core.model import Model, ancestors
from indep.kernel.core.question import Question
from indep.kernel.core.schema import write
from indep.kernel.core.wellformed import has_information
from indep.kernel.signs.rules import responding, with_any_states
from indep.kernel.sums.rewriting import Blocks, ordered_statements
from indep.search.calculus.deduction import Deduction
from indep.search.core.connectives import GIVEN
from indep.search.core.scheduler import Job, Proof
from indep.search.sums.factored import sparse_network

MAX_ENTRIES = 300
_MOST_ORDERS = 120
_MOST_NETWORKS = 3
_FEW_STATES = 4
_MOST_VARIABLES = 12


class Choice(NamedTuple):
    question: Question  # the one that is translated
    premises: tuple[int, ...]
    blocks: Blocks | None = None
    proofs: list[Proof | None] | None = None
    source: str | None = None  # a root that stands for its children's responses
    proves: bool = True  # false if the question was given states of our choosing
    unfixed: Names | None = None  # variables whose many states were forgotten

    def proof(self, tree: Proof) -> Proof:
        own = {"kind": "signs", "premises": list(self.premises), **tree}
        if self.blocks is not None:
            own |= {"blocks": write(self.blocks), "proofs": self.proofs}
        own |= {"unfixed": list(self.unfixed)} if self.unfixed else {}
        return {"kind": "responses", "source": self.source, "proof": own} if self.source else own


def is_polynomial(claim: Claim) -> bool:
    other = any(isinstance(node, Proportional | GraphClaim) for node in nodes_in(claim))
    return not other and not has_information(claim)


def _names(claims: Sequence[Claim]) -> list[str]:
    return list(dict(event for claim in claims for event in events_in(claim)))


def _sums_are_finite(question: Question, claim: Claim) -> bool:
    sums = (node for node in nodes_in(claim) if isinstance(node, Sum))
    return all(question.setting.declared.get(event_of(s)[0]) for own in sums for s in own.names)


def choices(job: Job) -> Iterator[Choice]:
    question, model = job.question, job.question.model
    usable = tuple(n for n, premise in enumerate(question.premises) if is_polynomial(premise))
    names = _names([question.claim, *(question.premises[n] for n in usable)])
    involved = names
    if model is not None:
        involved = list(ancestors(model.parents, names) if model.directed else model.states)
    unfixed = [name for name in involved if not question.setting.declared.get(name)]
    if model is not None:
        roots = [n for n in involved if model.directed and not model.parents[n] and n not in names]
        for root in [n for n in roots if unfixed == [n] or (not unfixed and n in model.hidden)][:1]:
            if count_responses(model, root) <= MAX_ENTRIES and not question.setting.functions:
                yield Choice(responding(question, root, job.budget), usable, source=root)
        if not unfixed:
            yield Choice(question, usable)
    many = tuple(n for n in names if len(question.setting.declared.get(n) or ()) > _FEW_STATES)
    symbolic = any(map(parameters_in, (question.claim, *question.premises)))
    wider = with_any_states(question, many)
    if many and not symbolic and _sums_are_finite(wider, question.claim):
        finite = tuple(n for n in usable if _sums_are_finite(wider, question.premises[n]))
        yield from (own._replace(unfixed=many) for own in _with_blocks(job, wider, finite, True))
    if (model is None or unfixed) and not symbolic and _sums_are_finite(question, question.claim):
        finite = tuple(n for n in usable if _sums_are_finite(question, question.premises[n]))
        yield from _with_blocks(job, question, finite, True)
    for count in (2, 3, 1) if unfixed and "refuted" in job.plan.wanted else ():
        narrower = _with_states(question, unfixed, count)
        if model is None:
            yield from _with_blocks(job, narrower, usable, False)
        else:
            yield Choice(narrower, usable, proves=False)


def count_responses(model: Model, root: str) -> int:
    sizes = {name: len(states or ()) or MAX_ENTRIES for name, states in model.states.items()}
    scopes = [[n for n in t.scope if n != root] for t in model.factors_of[root] if t.scope[1:]]
    return prod(sizes[s[-1]] ** min(64, prod(sizes[n] for n in s[:-1])) for s in scopes)


def _with_states(question: Question, names: list[str], count: int) -> Question:
    states = {}
    for name in names:
        named = {s: None for own, s in question.events if own == name and isinstance(s, str)}
        every = named | dict.fromkeys(map(str, range(count + len(named))))
        states[name] = tuple(sorted(islice(every, max(count, len(named) + (count > 2)))))
    setting, model = question.setting, question.model
    if model is None:
        return replace(question, setting=replace(setting, states={**setting.states, **states}))
    model = replace(model, states={**model.states, **states})
    return replace(question, setting=replace(setting, model=model))


def _with_blocks(
    job: Job, question: Question, usable: tuple[int, ...], proves: bool
) -> Iterator[Choice]:
    """Networks whose entries are what the question speaks of, and one table of all outcomes."""
    declared, lemma = question.setting.declared, job.shared(Deduction).lemma
    claims = [question.claim, *(question.premises[n] for n in usable)]
    if prod(len(declared.get(name) or "01") for name in _names(claims)) > MAX_ENTRIES:
        own = set(_names(claims[:1]))
        near = own.union(*(n for c in claims if not own.isdisjoint(n := _names([c]))))
        if len(_names(claims)) > _MOST_VARIABLES:
            kept = near if len(near) <= _MOST_VARIABLES else own
            usable = tuple(n for n in usable if kept.issuperset(_names([question.premises[n]])))
            claims = [question.claim, *(question.premises[n] for n in usable)]
    if len(names := _names(claims)) > _MOST_VARIABLES:
        return
    nodes = [node for claim in claims for node in nodes_in(claim)]
    spoken = [
        ({name for name, _ in own.events}, {name for name, _ in own.given})
        for own in nodes
        if isinstance(own, Probability)
    ]
    stated = job.shared(Deduction).question.premises
    sparse = question.model is not None or any(isinstance(p, Independence) for p in stated)

    def network(order: Sequence[str]) -> Blocks:
        job.budget.spend(40 * len(order) ** 2 + 10 * len(spoken))
        full = [((name,), tuple(order[:place])) for place, name in enumerate(order)]
        found = sparse_network(order, lemma) if sparse else full
        pairs = zip(found, full, strict=True)
        return tuple(own if all(map(declared.get, own[1])) else whole for own, whole in pairs)

    def entries(blocks: Blocks) -> int:
        def count(own: Sequence[str]) -> int:
            return prod(len(declared.get(name) or "01") for name in own)

        return sum((count(own) - 1) * count(parents) for own, parents in blocks)

    def misses(blocks: Blocks) -> int:
        """How far the question's probabilities are from being entries."""
        parents = {own[0]: above for own, above in blocks}
        count = 0
        for own, given in spoken:
            turned = own & ancestors(parents, given).keys()
            if turned or not all(given >= set(parents[name]) for name in own):
                count += len(ancestors(parents, own | given).keys() - own - given) + 2 * len(turned)
        return count

    depth = {name: sum(len(given) for own, given in spoken if name in own) for name in names}
    if question.model is not None and question.model.directed:
        depth = {name: len(ancestors(question.model.parents, [name])) for name in names}
    orders = islice(
        permutations(sorted(names, key=depth.__getitem__)), _MOST_ORDERS if len(names) < 7 else 2
    )
    networks = {frozenset((n, frozenset(p)) for n, p in own): own for own in map(network, orders)}
    best = sorted(networks.values(), key=lambda own: (entries(own), misses(own)))[:_MOST_NETWORKS]
    cells: Blocks = ((tuple(names), ()),) if names else ()
    for blocks in dict.fromkeys([best[0], _merged(best[0]), cells, *best[1:]]):
        if entries(blocks) <= MAX_ENTRIES:
            proofs = [lemma(s) if s.y else GIVEN for s in ordered_statements(blocks)]
            if all(proofs):
                yield Choice(question, usable, blocks, proofs, proves=proves)


def _merged(blocks: Blocks) -> Blocks:
    """A block joins the one before, if its parents are that block and that block's parents."""
    merged = list(blocks[:1])
    for names, parents in blocks[1:]:
        before, above = merged[-1]
        if set(parents) == {*before, *above}:
            merged[-1] = before + names, above
        else:
            merged.append((names, parents))
    return tuple(merged)
