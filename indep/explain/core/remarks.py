"""Remarks on readings that the user may not have intended."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from fractions import Fraction
from itertools import islice
from unicodedata import normalize

from indep.kernel.core.language import Equation, Independence, Not, Probability, events_in
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question
from indep.text.names import listing, quote, run_together
from indep.text.printer import write_claim

_MOST_NAMES_TO_COMPARE = 1000


def remarks_on_failure(question: Question, instance: Instance) -> Iterator[str]:
    """Where a counterexample probably turns on a reading that the user did not intend."""
    if question.model is None:
        names = dict(question.events)
        yield from islice(_differing_in_case(names), 1)
        if len(names) < _MOST_NAMES_TO_COMPARE:
            yield from _run_together(names)
        yield from islice(_primed(names), 1)
    yield from islice(_further_states(question, instance), 1)
    yield from _dependence_on_a_graph(question)


def _differing_in_case(names: Collection[str]) -> Iterator[str]:
    spellings: dict[str, str] = {}
    for name in names:
        earlier = spellings.setdefault(name.casefold(), name)
        if earlier != name:
            yield f"{quote(earlier)} and {quote(name)} are different variables, as case matters."


def _run_together(names: Collection[str]) -> Iterator[str]:
    """AB beside A and B, or X1 beside X_1."""
    for name in names:
        plain = normalize("NFKC", name)
        parts = list(plain) if all(letter in names for letter in plain) else run_together(plain)
        if len(parts) > 1 and any(part in names for part in parts):
            yield f"{quote(name)} is one variable. For several, write {listing(parts)}."
        elif (other := f"{plain[0]}_{plain[1:]}") in names:
            yield f"{quote(name)} and {quote(other)} are different variables."


def _primed(names: Collection[str]) -> Iterator[str]:
    for name in names:
        first = name.rstrip("'")
        if first != name and first in names:
            yield (
                f"{name} is another variable than {first}. "
                f"For a second state of it, write {first.lower()}'. "
                f"For its complement, declare `event {first}` and write ¬{first}."
            )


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
    known = dict.fromkeys(name for premise in question.premises for name, _ in events_in(premise))
    new = list(dict.fromkeys(name for name, _ in events_in(question.claim) if name not in known))
    new = [name for name in new if name not in question.setting.declared]
    if known and new:
        folded = {name.casefold(): name for name in known}
        nearest = get_close_matches(new[0].casefold()[:200], folded, n=1)
        hint = f" Is {quote(new[0])} meant to be {quote(folded[nearest[0]])}?" if nearest else ""
        yield f"No premise names {listing(new, 6)}.{hint}"


def remarks_on_numbers(question: Question) -> Iterator[str]:
    """P(D) = 0.01 is mostly meant of an event, and seldom of each of a hundred states."""
    for premise in question.premises:
        match premise:
            case Equation(Probability(events), Fraction() as value) if value:
                without_state = [name for name, state in events if state is None]
                if without_state:
                    name = without_state[0]
                    yield (
                        f"Read {write_claim(premise)} as true at every state of {quote(name)}. "
                        f"For one state, name it, or declare `event {quote(name)}`."
                    )
                    return
