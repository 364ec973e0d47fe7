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
    Numeric,
    Probability,
    Proportional,
    Sum,
    event_of,
    events_in,
    has_logarithm,
    nodes_in,
    parameters_in,
)
from indep.kernel.core.model import Model, ancestors
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.kernel.signs.rules import PolynomialSigns, Responses, responding, with_any_states
from indep.kernel.sums.rewriting import Blocks
from indep.search.calculus.deduction import Deduction
from indep.search.core.scheduler import Job
from indep.search.instances.fillings import states_with
from indep.search.signs.tree import Argument
from indep.search.sums.factored import proofs_of_blocks, sparse_network

MAX_ENTRIES = 300
_MOST_ORDERS = 120
_MOST_NETWORKS = 3
_FEW_STATES = 4
_MOST_VARIABLES = 12


class Choice(NamedTuple):
    """One way to write the question as conditions on polynomials."""

    question: Question  # the one that is translated
    premises: tuple[int, ...]
    blocks: Blocks | None = None
    proofs: tuple[Rule, ...] | None = None
    source: str | None = None  # a root that stands for its children's responses
    proves: bool = True  # false if the question was given states of our choosing
    unfixed: Names | None = None  # variables whose many states were forgotten

    def proof(self, argument: Argument) -> Rule:
        signs = PolynomialSigns(self.premises, *argument, self.blocks, self.proofs, self.unfixed)
        return Responses(self.source, signs) if self.source else signs


def is_polynomial(claim: Claim) -> bool:
    other = any(isinstance(node, Proportional | GraphClaim | Numeric) for node in nodes_in(claim))
    return not other and not has_logarithm(claim)


def _names(claims: Sequence[Claim]) -> list[str]:
    return list(dict(event for claim in claims for event in events_in(claim)))


def _sums_are_finite(question: Question, claim: Claim) -> bool:
    sums = (node for node in nodes_in(claim) if isinstance(node, Sum))
    return all(question.setting.declared.get(event_of(s)[0]) for total in sums for s in total.names)


def choices(job: Job) -> Iterator[Choice]:
    question, model = job.question, job.question.model
    usable = tuple(n for n, premise in enumerate(question.premises) if is_polynomial(premise))
    names = _names([question.claim, *(question.premises[n] for n in usable)])
    involved = names
    if model is not None:
        involved = list(ancestors(model.parents, names) if model.directed else model.states)
    unfixed = [name for name in involved if not question.setting.declared.get(name)]
    if model is not None:
        root = _responding_root(model, [name for name in involved if name not in names], unfixed)
        if root and count_responses(model, root) <= MAX_ENTRIES and not question.setting.functions:
            yield Choice(responding(question, root, job.budget), usable, source=root)
        if not unfixed:
            yield Choice(question, usable)
    if not any(map(parameters_in, (question.claim, *question.premises))):
        many = tuple(n for n in names if len(question.setting.declared.get(n) or ()) > _FEW_STATES)
        if many:
            for choice in _for_any_states(job, with_any_states(question, many), usable):
                yield choice._replace(unfixed=many)
        if model is None or unfixed:
            yield from _for_any_states(job, question, usable)
    if unfixed and "refuted" in job.plan.wanted:
        for count in (2, 3, 1):
            narrower = _with_states(question, unfixed, count)
            if model is None:
                yield from _with_blocks(job, narrower, usable, proves=False)
            else:
                yield Choice(narrower, usable, proves=False)


def _responding_root(model: Model, unnamed: list[str], unfixed: list[str]) -> str | None:
    """A root that is the one variable with any number of states, or else a hidden one."""
    if model.directed:
        for name in unnamed:
            if not model.parents[name] and (
                unfixed == [name] or (not unfixed and name in model.hidden)
            ):
                return name
    return None


def _for_any_states(job: Job, question: Question, usable: tuple[int, ...]) -> Iterator[Choice]:
    """A sum over any number of states is no polynomial, so a premise with one is left out."""
    if _sums_are_finite(question, question.claim):
        finite = tuple(n for n in usable if _sums_are_finite(question, question.premises[n]))
        yield from _with_blocks(job, question, finite, proves=True)


def count_responses(model: Model, root: str) -> int:
    sizes = {name: len(states or ()) or MAX_ENTRIES for name, states in model.states.items()}
    scopes = [[n for n in t.scope if n != root] for t in model.factors_of[root] if len(t.scope) > 1]
    return prod(sizes[s[-1]] ** min(64, prod(sizes[n] for n in s[:-1])) for s in scopes)


def _with_states(question: Question, names: list[str], count: int) -> Question:
    states = {}
    for name in names:
        named = {s: None for n, s in question.events if n == name and isinstance(s, str)}
        states[name] = states_with(named, count)
    setting, model = question.setting, question.model
    if model is None:
        return replace(question, setting=replace(setting, states={**setting.states, **states}))
    model = replace(model, states={**model.states, **states})
    return replace(question, setting=replace(setting, model=model))


def _claims(question: Question, premises: tuple[int, ...]) -> list[Claim]:
    return [question.claim, *(question.premises[number] for number in premises)]


def _outcomes(question: Question, names: Sequence[str]) -> int:
    """A variable with any number of states counts as two: one state, and the rest."""
    return prod(len(question.setting.declared.get(name) or ()) or 2 for name in names)


def _entries(question: Question, blocks: Blocks) -> int:
    return sum(
        (_outcomes(question, names) - 1) * _outcomes(question, parents) for names, parents in blocks
    )


def _near_the_claim(question: Question, usable: tuple[int, ...]) -> tuple[int, ...]:
    """Where the premises have too many variables, those within the claim's or just around them."""
    claims = _claims(question, usable)
    names = _names(claims)
    if len(names) <= _MOST_VARIABLES or _outcomes(question, names) <= MAX_ENTRIES:
        return usable
    asked, each = set(_names([question.claim])), [_names([claim]) for claim in claims]
    near = asked.union(*(mentioned for mentioned in each if not asked.isdisjoint(mentioned)))
    kept = near if len(near) <= _MOST_VARIABLES else asked
    return tuple(n for n in usable if kept.issuperset(_names([question.premises[n]])))


def _with_blocks(
    job: Job, question: Question, usable: tuple[int, ...], proves: bool
) -> Iterator[Choice]:
    """Networks whose entries are what the question speaks of, and one table of all outcomes."""
    lemma = job.shared(Deduction).lemma
    usable = _near_the_claim(question, usable)
    claims = _claims(question, usable)
    names = tuple(_names(claims))
    if len(names) > _MOST_VARIABLES:
        return
    best, *others = _best_networks(job, question, claims)
    one_table: Blocks = ((names, ()),) if names else ()
    for blocks in dict.fromkeys([best, _merged(best), one_table, *others]):
        if _entries(question, blocks) <= MAX_ENTRIES:
            proofs = proofs_of_blocks(blocks, lemma)
            if proofs is not None:
                yield Choice(question, usable, blocks, proofs, proves=proves)


def _best_networks(job: Job, question: Question, claims: list[Claim]) -> list[Blocks]:
    """Those with the fewest entries, and among them the closest to the question's words."""
    deduction, model, names = job.shared(Deduction), question.model, _names(claims)
    spoken = [
        ({name for name, _ in node.events}, {name for name, _ in node.given})
        for claim in claims
        for node in nodes_in(claim)
        if isinstance(node, Probability)
    ]
    stated = deduction.question.premises
    sparse = model is not None or any(isinstance(premise, Independence) for premise in stated)

    def network(order: Sequence[str]) -> Blocks:
        job.budget.spend(40 * len(order) ** 2 + 10 * len(spoken))
        full = tuple(((name,), tuple(order[:place])) for place, name in enumerate(order))
        if not sparse:
            return full
        pairs = zip(sparse_network(order, deduction.lemma), full, strict=True)
        declared = question.setting.declared
        return tuple(block if all(map(declared.get, block[1])) else whole for block, whole in pairs)

    def distance(blocks: Blocks) -> int:
        """How far the question's probabilities are from being entries."""
        parents = {name: above for (name,), above in blocks}
        count = 0
        for asked, given in spoken:
            turned = asked & ancestors(parents, given).keys()
            if turned or not all(given >= set(parents[name]) for name in asked):
                summed = ancestors(parents, asked | given).keys() - asked - given
                count += len(summed) + 2 * len(turned)
        return count

    if model is not None and model.directed:
        depth = {name: len(ancestors(model.parents, [name])) for name in names}
    else:
        depth = {
            name: sum(len(given) for asked, given in spoken if name in asked) for name in names
        }
    orders = permutations(sorted(names, key=depth.__getitem__))
    networks = {
        frozenset((block, frozenset(parents)) for block, parents in blocks): blocks
        for blocks in map(network, islice(orders, _MOST_ORDERS if len(names) < 7 else 2))
    }
    ranked = sorted(networks.values(), key=lambda b: (_entries(question, b), distance(b)))
    return ranked[:_MOST_NETWORKS]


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
