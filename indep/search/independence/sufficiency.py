"""Lemmas from a copy, found with no linear programme.

Copy x over a set, and call U sufficient if the copy is independent of all else given U. That set
is sufficient, and so is any part of it that screens x off from the rest of it. If U + b and U + c
are sufficient and b _||_ c | U, then so is U. A sufficient part of the set screens x off in turn.
This is how common information is used in Zhang and Yeung's inequality and its longer relatives.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from indep.kernel.core.budget import Budget
from indep.search.core.quota import StepQuota
from indep.search.independence.copying import prove_by_copy
from indep.search.independence.derivation import AxiomUse
from indep.search.independence.elementary import ElementaryClosure
from indep.search.independence.triples import Triple, ordered, support, union

# Why each set is sufficient: a statement if one is needed, and earlier sets that are.
_Reasons = dict[int, tuple[Triple | None, tuple[int, ...]]]


def sufficient_sets(
    holding: ElementaryClosure, quota: StepQuota
) -> Iterator[tuple[Triple, partial[AxiomUse | None]]]:
    """New statements, each with the call that justifies it."""
    pairs = defaultdict(list)
    for triple in holding.origin:
        pairs[triple[0] | triple[2]].append(triple)
        pairs[triple[1] | triple[2]].append(triple)
    screened = defaultdict(list)
    for x, y, z in holding.members():
        quota.spend()
        screened[x, y | z].append((x, y, z))
        screened[y, x | z].append((y, x, z))
    for (x, over), starts in screened.items():
        least = over
        for _, _, z in starts:
            least &= z
        if (x, over ^ least, least) in starts:
            continue  # one set lies within all the others, and leads to no smaller one
        reasons = _grown(starts, pairs, quota)
        for given in sorted((u for u in reasons if not u & ~over), key=int.bit_count):
            if given != over and (lemma := ordered(x, over ^ given, given)) not in holding:
                yield lemma, partial(_step, x, over, given, reasons, quota.budget)


def _grown(starts: list[Triple], pairs: Mapping[int, list[Triple]], quota: StepQuota) -> _Reasons:
    """Of the larger sets, which are all sufficient, only those that a statement can use."""
    reasons: _Reasons = {}
    pending: list[tuple[int, Triple, tuple[int, ...]]] = [
        (start[2], start, ()) for start in sorted(starts, key=lambda s: s[2].bit_count())
    ]
    for least, statement, earlier in pending:
        if least in reasons:
            continue
        reasons[least] = statement, earlier
        larger = [names for names in pairs if names & least == least and names not in reasons]
        reasons |= dict.fromkeys(larger, (None, (least,)))
        usable = [triple for names in (least, *larger) for triple in pairs.get(names, ())]
        quota.spend(len(pairs) // 4 + len(usable))
        pending += [
            (u, (b, c, u), (u | b, u | c))
            for b, c, u in usable
            if u not in reasons and u | b in reasons and u | c in reasons
        ]
    return reasons


def _step(x: int, over: int, given: int, reasons: _Reasons, budget: Budget) -> AxiomUse | None:
    """The programme is given just the terms of that argument, so the copy may be of any size."""
    used = [given]
    for known in used:
        used += [names for names in reasons[known][1] if names not in used]
    everything = union([x, over, *used])
    copy, stated, terms = x << everything.bit_length(), [], []
    for known in used:
        statement, earlier = reasons[known]
        if statement is None:
            terms.append((copy, known ^ earlier[0], earlier[0]))
        else:
            stated.append(statement)
        if statement and earlier:
            (b, c, _), whole = statement, support(statement)
            terms += [(b, c, known | copy), (copy, everything ^ whole, whole)]
    return prove_by_copy(
        stated, (x, over ^ given, given), x, over, False, budget, everything, terms
    )
