"""Remarks on readings that the user may not have intended."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import islice

from indep.kernel.core.language import Independence, Not, events_in
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question
from indep.text.names import listing, quote
from indep.text.printing.printer import write_claim


def remarks_on_failure(question: Question, instance: Instance) -> Iterator[str]:
    """Where a counterexample probably turns on a reading that the user did not intend."""
    if question.model is None:
        names = dict(question.events)
        yield from islice(_differing_in_case(names), 1)
    yield from islice(_further_states(question, instance), 1)
    yield from _dependence_on_a_graph(question)


def _differing_in_case(names: Collection[str]) -> Iterator[str]:
    spellings: dict[str, str] = {}
    for name in names:
        earlier = spellings.setdefault(name.casefold(), name)
        if earlier != name:
            yield f"{quote(earlier)} and {quote(name)} are different variables, as case matters."


def _further_states(question: Question, instance: Instance) -> Iterator[str]:
    """The user named several states of a variable, and probably took them for all."""
    states: dict[str, set[str]] = {}
    for name, state in question.events:
        states.setdefault(name, set()).update((state,) if isinstance(state, str) else ())
    for name, named in states.items():
        extra = [state for state in instance.states.get(name, ()) if state not in named]
        if len(named) > 1 and extra and not question.setting.declared.get(name):
            yield (
                f"This uses a further state, {quote(name)}={quote(extra[0])}: here a variable has "
                f"any number of states. To cover them all, write sum_{quote(name)}."
            )


def _dependence_on_a_graph(question: Question) -> Iterator[str]:
    claim, model = question.claim, question.model
    if (
        isinstance(claim, Not)
        and isinstance(claim.denied, Independence)
        and model is not None
        and not model.fixed
    ):
        yield (
            "A dependence is proved only if it holds for all tables. To ask whether some tables "
            f"give one, check {write_claim(claim.denied)}."
        )


def remarks_on_names(question: Question) -> Iterator[str]:
    """A variable that only the claim names is often a slip of the keyboard."""
    if question.setting.sizes is not None:  # where names that differ may well overlap
        return
    known = dict.fromkeys(name for premise in question.premises for name, _ in events_in(premise))
    new = list(dict.fromkeys(name for name, _ in events_in(question.claim) if name not in known))
    new = [name for name in new if name not in question.setting.declared]
    if known and new:
        folded = {name.casefold(): name for name in known}
        nearest = get_close_matches(new[0].casefold()[:200], folded, n=1)
        hint = f" Is {quote(new[0])} meant to be {quote(folded[nearest[0]])}?" if nearest else ""
        yield f"No premise names {listing(new, 6)}.{hint}"
