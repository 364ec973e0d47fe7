"""Names that would become a new variable or distribution by accident."""

from indep.text.conventions import DISTRIBUTIONS, LIKE_NOTHING, indicated
from indep.text.elaborate.calls import undeclared
from indep.text.elaborate.context import Context
from indep.text.names import in_quotes
from indep.text.syntax.macros import NO_INDICATORS


def check_names(context: Context) -> None:
    _check_one_distribution(context)
    if context.declarations.model is not None:  # it says which names there are
        return
    usage = context.usage
    _check_no_cross_entropy(context)
    _check_no_indicator(context)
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


def _check_one_distribution(context: Context) -> None:
    """What is laid down of one letter is never used of another."""
    usage = context.usage
    for (letter, _), chance in usage.letters.items():
        # Too common a name for a function to be taken for a probability without more ado.
        if letter == "f" and chance.function and letter not in usage.conditioned_letters:
            usage.refuse(chance.at, undeclared(context, chance.function, chance.function.name.text))
    if len(usage.letters) < 2:
        return
    pair = sorted(usage.letters, key=lambda letter: letter != ("P", ""))[:2]
    first, second = (f"{letter}_{parameter}" if parameter else letter for letter, parameter in pair)
    fix = f"write {first} for both if they are the same"
    if second in ("q", "Q", "pi"):
        fix += f", or add the line `function {second}`"
    cause = f"{first} and {second} may be two distributions, and a question is about one; {fix}"
    usage.refuse(usage.letters[pair[1]].at, cause)
