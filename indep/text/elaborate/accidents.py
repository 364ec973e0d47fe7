"""Names that would become a new variable or distribution by accident."""

from collections.abc import Iterable
from itertools import combinations

from indep.text.conventions import DISTRIBUTIONS, LIKE_NOTHING, indicated
from indep.text.elaborate.calls import undeclared
from indep.text.elaborate.context import Context
from indep.text.elaborate.usage import NameUsage, unprimed
from indep.text.names import in_quotes, listing, lowered, quote
from indep.text.syntax.macros import NO_INDICATORS


def check_names(context: Context) -> None:
    _check_one_distribution(context)
    _check_inclusions(context)
    if context.declarations.model is not None:  # it says which names there are
        return
    usage = context.usage
    _check_no_cross_entropy(context)
    _check_no_indicator(context)
    _check_variants(context)
    for name, at in usage.numerals.items():
        if not (context.resolver.is_variable(name) or name in usage.with_state):
            cause = f"{name} is a number, and no variable; write X={name} for a state"
            usage.refuse(at, f"{cause}, or {in_quotes(name)} for a variable of that name")
    has_letters = any(name not in usage.numerals for name in usage.mentions)
    for name, at in usage.sole_conditions.items():
        is_lone = usage.mentions[name] == 1 and name not in context.declared
        if name in LIKE_NOTHING and is_lone and has_letters:
            usage.refuse(at, f"write ∅ if nothing is given, or {in_quotes(name)} for a variable")


def _check_no_cross_entropy(context: Context) -> None:
    usage = context.usage
    names = usage.letters_in_entropies.keys() - usage.quoted - context.declared.keys()
    if names == usage.mentions.keys() == {"p"}:
        usage.refuse(
            usage.letters_in_entropies["p"],
            "p looks like a number or a distribution; write H(X), with `binary X` for a coin, "
            'or "p" for a variable',
        )
    if len(names) > 1 and {name.lower() for name in usage.mentions} == DISTRIBUTIONS:
        name = min(names)
        usage.refuse(
            usage.letters_in_entropies[name],
            f"{name} looks like a distribution; write a cross entropy as -sum_x p(x) log q(x), "
            f"or {in_quotes(name)} for a variable",
        )


def _check_no_indicator(context: Context) -> None:
    usage = context.usage
    for name, at in usage.numeric_at.items():
        event = indicated(name)
        is_settled = (
            name in usage.quoted_numbers or name in usage.quoted or name in context.declared
        )
        if event in usage.mentions and not is_settled:
            usage.refuse(
                at, f"{NO_INDICATORS}; for a variable of this name write {in_quotes(name)}"
            )


def _check_inclusions(context: Context) -> None:
    """A ⊆ B is read of events, but books also write it of sets of variables and of σ-fields."""
    usage = context.usage
    for names, at in usage.inclusions:
        as_events = usage.in_probabilities | context.declarations.events.keys()
        as_sets = usage.whole | usage.given_in_means | usage.variables.difference(context.declared)
        if as_events.isdisjoint(names) and not as_sets.isdisjoint(names):
            usage.refuse(
                at,
                "these could be events, or sets of variables; add the line "
                f"`event {listing(names)}`, or for sets write A ⊆ B as H(A | B) = 0",
            )


def _check_variants(context: Context) -> None:
    """Beside y, the name ỹ is another variable if the two share a probability or a statement."""
    usage = context.usage
    for name, written in usage.variants.items():
        letter = written.variant_of
        plain = [other for other in usage.mentions if lowered(other) == lowered(letter)]
        marked = [other for other in usage.mentions if lowered(other) == lowered(name)]
        if plain and not usage.stand_together(plain, marked):
            usage.refuse(
                written.at,
                f"this could be a second state of {quote(plain[0])}, or another variable; "
                f"write {lowered(letter)}' for the first, or {letter}_new for the second",
            )


def _check_one_distribution(context: Context) -> None:
    """What is laid down of one letter is never used of another."""
    usage = context.usage
    for (letter, _), chance in usage.letters.items():
        if letter == "f" and chance.function and not usage.has_density_f:
            cause = undeclared(context, chance.function, chance.function.name.text)
            usage.refuse(chance.at, f"{cause}, or write p for a density")
    if len(usage.letters) < 2 or _are_parts_of_one_distribution(usage):
        return
    pair = sorted(usage.letters, key=lambda letter: letter != ("P", ""))[:2]
    first, second = (f"{letter}_{parameter}" if parameter else letter for letter, parameter in pair)
    fix = f"write {first} for both if they are the same"
    if second in ("q", "Q", "pi"):
        fix += f", or add the line `function {second}`"
    if second in ("q", "Q") and (usage.has_entropy or usage.has_mean):
        fix += "; for two, say which each entropy and mean is of, as in E_{p(x)}[...]"
    cause = f"{first} and {second} may be two distributions, and a question is about one; {fix}"
    usage.refuse(usage.letters[pair[1]].at, cause)


def _are_parts_of_one_distribution(usage: NameUsage) -> bool:
    """As P(A | X=x) and f_X(x) are, or in one line the prior π(θ) and the likelihood f(x | θ)."""
    letters = {letter for letter, _ in usage.letters}
    if any(parameter for _, parameter in usage.letters) or not letters <= {"P", "f", "pi"}:
        return False
    if "f" not in usage.unnamed_letters and "pi" not in letters:
        has_both = _stems(usage.outcomes["P"]) & _stems(usage.outcomes["f"])
        return not has_both  # P(X=x) is not the density f_X(x)
    return all(
        usage.lines_of[first] & usage.lines_of[second]
        and _stems(usage.outcomes[first]).isdisjoint(_stems(usage.outcomes[second]))
        for first, second in combinations(letters, 2)
    )


def _stems(names: Iterable[str]) -> set[str]:
    return {unprimed(name).partition("_")[0].lower() for name in names}
