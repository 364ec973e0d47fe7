"""Remarks on readings that the user may not have intended."""

from collections.abc import Iterator
from difflib import get_close_matches
from fractions import Fraction
from unicodedata import normalize

from indep.kernel.core.language import Equation, Independence, Not, Probability, events_in
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question
from indep.text.names import listing, quote, run_together
from indep.text.printer import write_claim


def remarks_on_failure(question: Question, instance: Instance) -> Iterator[str]:
    """Where a counterexample probably turns on a reading that the user did not intend."""
    claim, model = question.claim, question.model
    events = question.events
    spellings: dict[str, str] = {}
    for name, _ in events if model is None else ():
        if (twin := spellings.setdefault(name.casefold(), name)) != name:
            yield f"{quote(twin)} and {quote(name)} are different variables, as case matters."
            break
    names = dict(events)
    for name in names if model is None and len(names) < 1000 else ():
        plain = normalize("NFKC", name)
        parts = list(plain) if names.keys() >= set(plain) else run_together(plain)
        if parts[1:] and any(part in names for part in parts):
            yield f"{quote(name)} is one variable. For several, write {listing(parts)}."
        elif (other := f"{plain[0]}_{plain[1:]}") in names:
            yield f"{quote(name)} and {quote(other)} are different variables."
    for name in (
        name for name in names if model is None and name.rstrip("'") in names.keys() - {name}
    ):
        first = name.rstrip("'")
        yield (
            f"{name} is another variable than {first}. "
            f"For a second state of it, write {first.lower()}'. "
            f"For its complement, declare `event {first}` and write ¬{first}."
        )
        break
    states: dict[str, set[str]] = {}
    for name, state in events:
        states.setdefault(name, set()).update((state,) if isinstance(state, str) else ())
    for name, named in states.items():
        extra = [state for state in instance.states.get(name, ()) if state not in named]
        if len(named) > 1 and extra and not question.setting.declared.get(name):
            yield (
                f"This uses a further state, {quote(name)}={quote(extra[0])}: here a variable has "
                f"any number of states. To cover them all, write sum_{quote(name)}."
            )
            break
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
                for name in (name for name, state in events if state is None):
                    yield (
                        f"Read {write_claim(premise)} as true at every state of {quote(name)}. "
                        f"For one state, name it, or declare `event {quote(name)}`."
                    )
                    return
