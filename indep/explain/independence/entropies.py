"""Proofs from statements alone: by the axioms, or by adding up informations."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, cast

from indep.explain.core.outline import Outline, Writer
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Independence
from indep.kernel.independence.inequality import Bound, bound_of
from indep.render.blocks import Block, Formulas, Prose, Row, Text
from indep.text.printing.notation import Math, applied, exactly, joined, listed, math, named, words
from indep.text.printing.printer import events_of, information_of, printed

_MOST_STEPS = 24
_MOST_TERMS = 20
_MOST_NAMES = 8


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


def weighted(weight: Fraction, formula: Math, *reason: str | Math) -> Row:
    size = math(exactly(abs(weight)), " ") if abs(weight) != 1 else ""
    return Row(math("    - " if weight < 0 else "    + ", size, formula), reason)


def _side(bound: Bound, letter: str = "I") -> Math:
    """The sum that the bound compares with 0."""
    rows = [weighted(weight, information(parts, letter)) for weight, parts in bound.terms]
    if bound.constant:
        sign = Fraction(1 if bound.constant > 0 else -1)
        rows.append(weighted(sign, exactly(abs(bound.constant))))
    whole = joined(" ", (Math(row.right[1:]) for row in rows), 12)
    return Math(whole[2:]) if str(whole).startswith("+") else whole


def _identity(
    step: Derivation, rows: list[Row], letter: str = "I", about: Independence | None = None
) -> Formulas:
    rule, bound = step.rule, cast(Bound, bound_of(about or step.goal.claim))
    known = [weighted(w, information(p, letter), "known to be 0") for w, p in rule.premises]
    for weight, source in getattr(rule, "given", None) or ():
        if isinstance(source, str):
            most = (len(step.goal.setting.declared[source] or ()) - 1).bit_length()
            inner, reason = (
                math(information(([source], [source], [])), " - ", exactly(most)),
                "by its states",
            )
        else:
            inner, reason = _side(cast(Bound, bound_of(step.goal.premises[source]))), "by a premise"
        known.append(weighted(weight, math("[", inner, "]"), f"at most 0, {reason}"))
    terms = [weighted(-w, information(t), "at most 0") for w, t in getattr(rule, "terms", ())]
    head = Row(
        math(
            _side(bound, letter), " <=" if bound.constant or getattr(rule, "given", None) else " ="
        )
    )
    return _shortened([head, *(known + rows + terms or [Row(math("    0"))])], _MOST_TERMS, "terms")


def _conclusion(step: Derivation) -> Text:
    if isinstance(step.goal.claim, Independence):
        return Text("So this information is at most 0, hence 0, which is the independence.")
    strict = cast(Bound, bound_of(step.goal.claim)).sign == "<"
    return Text(f"So it is {'below' if strict else 'at most'} 0, which is the claim.")


def inequality(step: Derivation) -> list[Block]:
    meaning = math("I(x; y | z) = H(x,z) + H(y,z) - H(x,y,z) - H(z)")
    reading = " and H half the logarithm of a principal minor" if step.goal.gaussian else ""
    return [
        Text("With ", meaning, reading, ", the entropies cancel in"),
        _identity(step, []),
        _conclusion(step),
    ]


def logarithms(step: Derivation) -> list[Block]:
    claim = cast(Independence, step.goal.claim)
    meaning = math("L(x; y | z) = ", words("log"), " P(x,y,z) P(z) / (P(x,z) P(y,z))")
    free = "terms that do not depend on "
    return [
        Text("No probability is 0, so let ", meaning, ". Then"),
        _identity(step, [], "L"),
        Text(f"plus {free}", _names(claim.x), f" and {free}", _names(claim.y), "."),
        Text("So the marginal is a product of two such factors, which is the independence."),
    ]


def _divergence(names: Sequence[str]) -> Math:
    return math(words("KL"), "(", _names(names) or "{}", ")")


def copy(step: Derivation) -> list[Block]:
    rule = step.rule
    copied, copies = list(rule.copy), list(rule.copy.values())
    old, new, same = _names(copied), _names(copies), math("P' = P")
    law = applied("P", old, _names(rule.over))
    blocks: list[Block] = [
        Text(
            *("Draw ", new, " from ", law, ", independently of all else. Let ", math("P'")),
            *(" have ", new, " for ", old, ". Let KL(S) be its divergence from ", math("P")),
            *(" on S, and let ", math("H'"), " and ", math("I'"), " be taken under it."),
        ),
        Text(same, " on ", _names([*copied, *rule.over]), ", and on sets without ", old, "."),
    ]
    for triples, what in ((rule.equal, same), (rule.finite, "KL is finite")):
        for x, y, z in triples:
            reason = _statement(Independence(x, y, z))
            blocks.append(Text(what, " on ", _names(x + y + z), ", by ", reason, "."))
    rows = [
        weighted(weight, information((copies, others, rule.over)), "0, as drawn")
        for weight, (others,) in rule.independent
    ]
    for weight, (x, y, z) in rule.averaged:
        first, second, whole, given = map(_divergence, (x + z, y + z, x + y + z, z))
        signs = math(first, " + ", second, " - ", whole, " - ", given)
        sides: tuple[str | Math, ...] = information((x, y, z), "I'"), " + ", signs
        rows.append(
            weighted(weight, math("[", *sides, "]"), "0, a premise averaged under ", math("P'"))
        )
    for weight, split in rule.factored:
        names = [name for part in split[0] for name in part]
        by = joined("; ", (_statement(Independence(*premise)) for premise in split))
        sides = (
            applied("H'", _names(names)),
            " + ",
            _divergence(names),
            " - ",
            applied("H", _names(names)),
        )
        rows.append(
            weighted(weight, math("[", *sides, "]"), "0: by ", by, ", P factors where ", same)
        )
    for weight, (smaller, more) in rule.monotone:
        formula = math("[", _divergence(smaller + more), " - ", _divergence(smaller), "]")
        rows.append(weighted(-weight, formula, "at most 0"))
    blocks.append(Text("Entropies and divergences cancel in"))
    if rule.twins is None:
        return [*blocks, _identity(step, rows), _conclusion(step)]
    copy_independent = Independence(tuple(copied), tuple(copies), rule.twins)
    square = Text(
        *(
            "So ",
            _statement(copy_independent),
            ". Both are drawn from ",
            law,
            ", so the mean of its square ",
        ),
        *("is the square of its mean, ", applied("P", old, _names(rule.twins)), ". "),
        "With no variance it equals that mean, which is the independence.",
    )
    return [*blocks, _identity(step, rows, about=copy_independent), square]


def context(step: Derivation) -> Outline:
    (rest,), claim = step.parts, step.goal.claim
    events = claim.context if isinstance(claim, Independence) else ()
    where: Prose = ()
    if fixed := events_of(event for event in events if event[0] in step.rule.fixed):
        where += " in the distribution given ", fixed
    if free := listed(name for name, _ in events if name not in step.rule.fixed):
        where += " at every state of ", free
    return [Text(printed(rest.goal.claim), " holds", *where, "."), rest]


WRITERS: dict[str, Writer] = {
    "axioms": axioms,
    "context": context,
    "inequality": inequality,
    "logarithms": logarithms,
    "copy": copy,
}
