"""Proofs from statements alone: by the axioms, or by adding up informations."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import starmap
from typing import Any, NamedTuple, cast

from indep.explain.core.outline import Outline, Writer
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Claim, Independence
from indep.kernel.independence.independent_copy import Copy
from indep.kernel.independence.inequality import Bound, bound_of
from indep.render.blocks import Block, Formulas, Prose, Row, Text, formulas
from indep.render.figures import counted
from indep.text.printing.notation import (
    Math,
    abridged,
    applied,
    exactly,
    joined,
    listed,
    math,
    named,
    words,
)
from indep.text.printing.printer import events_of, information_of, printed

_MOST_STEPS = 24
_MOST_TERMS = 20
_MOST_NAMES = 8
# What is said of a term, and of its negative.
_SIZES = {"=": ("0", "0"), "<=": ("at most 0", "at least 0"), "<": ("below 0", "above 0")}


def _names(names: Sequence[str]) -> Math:
    return joined(", ", map(named, names), _MOST_NAMES)


def _statement(statement: Independence) -> Math:
    given = joined(", ", filter(None, (_names(statement.z), events_of(statement.context))))
    sides = math(_names(statement.x), " _||_ ", _names(statement.y))
    return math(sides, " | ", given) if given else sides


def _shortened(rows: list[Row], most: int, noun: str) -> Formulas:
    if len(rows) > most:
        rows[most - 6 : -5] = [Row(math("... ", words(f"({len(rows) - most + 1:,} more {noun})")))]
    return Formulas(rows)


def axioms(step: Derivation) -> list[Block]:
    """A premise gets its line just before it is first used."""
    facts: Any = (*step.details[:-1], step.goal.claim)
    line: dict[int, int] = {}  # the line of each fact that has been written
    rows: list[Row] = []

    def write(index: int, reason: str) -> None:
        line[index] = len(rows) + 1
        rows.append(Row(math(words(f"{line[index]}."), " ", _statement(facts[index])), (reason,)))

    for index, axiom in enumerate(step.rule.steps, len(step.goal.premises)):
        for cited in (cited for cited in axiom.from_ if cited not in line):
            write(cited, "known")
        sources = " and ".join(str(line[cited]) for cited in axiom.from_)
        write(index, f"{axiom.rule.replace('_', ' ')} from {sources}")
    return [Text("Proof:"), _shortened(rows, _MOST_STEPS, "steps")]


def information(parts: Sequence[Sequence[str]], letter: str = "I") -> Math:
    x, y, z = map(_names, parts)
    return information_of(x, y, z, letter)


class _Term(NamedTuple):
    """One line of a sum that bounds the claim."""

    weight: Fraction
    formula: Math
    reason: Prose = ()
    sign: str = "="  # how it compares with 0, in the sum that is at most 0


def _signed(weight: Fraction, formula: Math) -> Math:
    size = math(exactly(abs(weight)), " ") if abs(weight) != 1 else ""
    return math("- " if weight < 0 else "+ ", size, formula)


def _side(bound: Bound, sign: int = 1, letter: str = "I") -> Math:
    """The sum that the bound compares with 0, or its negative. What is added comes first."""
    terms = [(sign * weight, information(parts, letter)) for weight, parts in bound.terms]
    if bound.constant:
        terms.append((sign * bound.constant / abs(bound.constant), exactly(abs(bound.constant))))
    terms.sort(key=lambda term: term[0] < 0)
    return _without_plus(joined(" ", starmap(_signed, terms), 12))


def _without_plus(terms: Math) -> Math:
    return Math(terms[2:]) if str(terms).startswith("+") else terms


def _known_bound(step: Derivation, source: int | str) -> tuple[Bound, Prose]:
    if isinstance(source, int):
        premise = step.goal.premises[source]
        return cast(Bound, bound_of(premise)), (", since ", abridged(printed(premise), 60))
    count = len(step.goal.setting.declared[source] or ())
    entropy = Fraction(1), ((source,), (source,), ())
    bound = Bound([entropy], -Fraction((count - 1).bit_length()), "<=")
    return bound, (", since ", named(source), f" has {counted(count, 'state')}")


def _terms(
    step: Derivation, bound: Bound, sign: int, letter: str, further: list[_Term]
) -> list[_Term]:
    """They add up to `sign` times the claim's bound."""
    rule, constant = step.rule, bound.constant
    terms = [
        _Term(
            sign * weight,
            information(parts, letter),
            (", since ", _statement(Independence(*parts))),
        )
        for weight, parts in rule.premises
    ]
    for weight, source in getattr(rule, "given", None) or ():
        known, reason = _known_bound(step, source)
        terms.append(_Term(weight, math("[", _side(known, sign), "]"), reason, known.sign))
        constant -= weight * known.constant
    terms += (term._replace(weight=sign * term.weight) for term in further)
    for weight, parts in getattr(rule, "terms", ()):
        terms.append(_Term(-sign * weight, information(parts), sign="<="))
    if constant:
        terms.append(_Term(Fraction(-sign), exactly(-constant), sign="<"))
    return terms


def _identity(
    step: Derivation, claim: Claim, further: list[_Term], letter: str = "I"
) -> tuple[Math, list[Row]]:
    """An information that should vanish, or a larger side less the smaller, as a sum of terms."""
    bound, sign = cast(Bound, bound_of(claim)), 1 if isinstance(claim, Independence) else -1
    terms = sorted(_terms(step, bound, sign, letter, further), key=lambda term: term.weight < 0)
    rows = [
        Row(
            math("    ", _signed(term.weight, term.formula)),
            (_SIZES[term.sign][sign < 0], *term.reason),
        )
        for term in terms
    ]
    return _side(bound, sign, letter), rows


def _displayed(whole: Math, rows: list[Row]) -> Formulas:
    return _shortened([Row(math(whole, " =")), *rows], _MOST_TERMS, "terms")


def _expanded(whole: Math, rows: list[Row], conclusion: Text) -> list[Block]:
    if not rows:
        return [Text("Written out in joint entropies, the two sides are the same.")]
    lead = "Writing each term in joint entropies shows that"
    if len(rows) > 1:
        return [Text(lead), _displayed(whole, rows), conclusion]
    term, reason = _without_plus(Math(rows[0].right[1:])), rows[0].reason
    if term == whole and reason == ("at least 0",):
        what = "The entropy of a discrete variable" if "H(" in str(term) else "Mutual information"
        return [Text(f"{what} is never negative.")]
    if str(term).strip("[]") == str(whole):
        return [Text("Indeed, ", whole, " is ", *reason, ".")]
    ending = Text("The right side is ", *reason, ". That gives the claim.")
    return [Text(lead), formulas([math(whole, " = ", term)]), ending]


def _conclusion(claim: Claim, whole: Math) -> Text:
    if isinstance(claim, Independence):
        reason = " is at most 0. It is never negative, so it is 0, which is the independence."
        return Text("So ", whole, reason)
    limit = "above" if cast(Bound, bound_of(claim)).sign == "<" else "at least"
    return Text(f"So this sum is {limit} 0, which gives the claim.")


def inequality(step: Derivation) -> list[Block]:
    whole, rows = _identity(step, step.goal.claim, [])
    return _expanded(whole, rows, _conclusion(step.goal.claim, whole))


def equality(step: Derivation) -> list[Block]:
    """An equation takes two inequalities, but one will do for both if all its terms vanish."""
    for half in step.parts if step.rule.name == "order" else ():
        if half.rule.name == "inequality":
            whole, rows = _identity(half, half.goal.claim, [])
            if all(row.reason[0] == "0" for row in rows):
                return _expanded(whole, rows, Text("So this sum is 0, which gives the claim."))
    return []


def logarithms(step: Derivation) -> list[Block]:
    claim = cast(Independence, step.goal.claim)
    meaning = math("L(x; y | z) = log(P(x, y | z) / (P(x | z) P(y | z)))")
    marginal = applied("P", _names(claim.x + claim.y + claim.z))
    return [
        Text("No probability is 0, so we may define ", meaning, ". Then"),
        _displayed(*_identity(step, claim, [], "L")),
        Text(
            *(
                "up to terms that are free of ",
                _names(claim.x),
                " or of ",
                _names(claim.y),
                ". So ",
            ),
            *(marginal, " is a product of a factor that is free of the one and a factor that is "),
            "free of the other, which is the independence.",
        ),
    ]


def _divergence(names: Sequence[str]) -> Math:
    return math(words("KL"), "(", _names(names), ")")


def _copy_terms(rule: Copy) -> Iterator[_Term]:
    for weight, (others,) in rule.independent:
        formula = information((list(rule.copy.values()), others, rule.over))
        yield _Term(weight, formula, (", by how the copy is drawn",))
    for weight, (x, y, z) in rule.averaged:
        added = information((x, y, z), "I'"), _divergence(x + z), _divergence(y + z)
        taken = [_divergence(names) for names in (x + y + z, z) if names]
        formula = math("[", joined(" - ", [joined(" + ", added), *taken]), "]")
        yield _Term(weight, formula, (", since ", _statement(Independence(x, y, z))))
    for weight, split in rule.factored:
        names = [name for part in split[0] for name in part]
        mean = applied("H'", _names(names)), " + ", _divergence(names)
        formula = math("[", *mean, " - ", applied("H", _names(names)), "]")
        facts = joined("; ", (_statement(Independence(*premise)) for premise in split))
        yield _Term(weight, formula, (", since ", facts))
    for weight, (smaller, more) in rule.monotone:
        taken = [_divergence(smaller)] if smaller else []
        formula = math("[", joined(" - ", [_divergence(smaller + more), *taken]), "]")
        yield _Term(-weight, formula, sign="<=")


def _two_distributions(rule: Copy) -> Iterator[Block]:
    old, new = _names(list(rule.copy)), _names(list(rule.copy.values()))
    first, second = math("P"), math("P'")
    law = applied("P", old, _names(rule.over))
    yield Text(
        *("Let ", new, " be a copy of ", old, ", drawn from ", law, " independently of all else. "),
        *(
            "Write ",
            second,
            " for the distribution with ",
            new,
            " in place of ",
            old,
            ". It agrees ",
        ),
        *("with ", first, " on ", _names([*rule.copy, *rule.over]), "."),
    )
    for x, y, z in rule.equal:
        reason = _statement(Independence(x, y, z))
        yield Text("Since ", reason, ", they also agree on ", _names(x + y + z), ".")
    if rule.averaged or rule.factored or rule.monotone:
        yield Text(
            *(
                "Write ",
                math("H'"),
                " and ",
                math("I'"),
                " for entropy and mutual information under ",
            ),
            *(second, ", and ", _divergence(["S"]), " for the Kullback-Leibler divergence of "),
            *(second, " from ", first, " on the variables ", named("S"), "."),
        )
        for x, y, z in rule.finite:
            reason = _statement(Independence(x, y, z))
            yield Text("Since ", reason, ", the divergence ", _divergence(x + y + z), " is finite.")


def copy(step: Derivation) -> list[Block]:
    rule: Copy = step.rule
    claim, copied = step.goal.claim, tuple(rule.copy)
    if rule.twins is not None:
        claim = Independence(copied, tuple(rule.copy.values()), rule.twins)
    whole, rows = _identity(step, claim, list(_copy_terms(rule)))
    blocks = [*_two_distributions(rule), *_expanded(whole, rows, _conclusion(claim, whole))]
    if rule.twins is None:
        return blocks
    law, mean = (applied("P", _names(copied), _names(z)) for z in (rule.over, rule.twins))
    square = Text(
        *("That is, ", printed(claim), ". Both are drawn from ", law, ", so the mean of its "),
        *("square is the square of its mean, ", mean, ". It then has no variance, and equals "),
        "that mean, which is the independence.",
    )
    return [*blocks, square]


def context(step: Derivation) -> Outline:
    (rest,), claim = step.parts, step.goal.claim
    events = claim.context if isinstance(claim, Independence) else ()
    where: Prose = ()
    if fixed := events_of(event for event in events if event[0] in step.rule.fixed):
        where += " in the distribution given ", fixed
    if free := listed(name for name, _ in events if name not in step.rule.fixed):
        where += ", which covers every state of ", free
    return [Text("It is enough to show ", printed(rest.goal.claim), *where, "."), rest]


WRITERS: dict[str, Writer] = {
    "axioms": axioms,
    "context": context,
    "inequality": inequality,
    "logarithms": logarithms,
    "copy": copy,
}
