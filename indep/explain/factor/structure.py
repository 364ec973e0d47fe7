"""Proofs from the structure inside tables: which table gave what."""

from typing import cast

from indep.explain.core.outline import Outline, Writer, the_first_few
from indep.explain.factor.products import table_name
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Independence
from indep.kernel.core.model import Model
from indep.kernel.core.rule import model_of
from indep.kernel.factor.structure import Narrowing
from indep.render.blocks import Text, formulas
from indep.text.printing.notation import applied, joined, listed, math, named
from indep.text.printing.printer import events_of, printed

_MOST_FACTS = 12


def _narrowing(model: Model, narrowing: Narrowing) -> Text:
    opening = "The zeros of ", table_name(model, narrowing.table)
    if not narrowing.states:
        return Text(*opening, " then leave no outcome, so both sides of the claim are 0.")
    if narrowing.fixed and len(narrowing.states) > 1:
        return Text(*opening, " make ", named(narrowing.name), " a function of what is given.")
    states = [s for s in model.states[narrowing.name] or () if s in narrowing.states]
    possible = events_of([(narrowing.name, state) for state in states], 6)
    return Text(*opening, " leave only ", possible, ".")


def structure(step: Derivation) -> Outline:
    claim, model = cast(Independence, step.goal.claim), model_of(step.goal)
    (narrowings, known, products), left = step.details, set(step.rule.left)
    facts = [_narrowing(model, narrowing) for narrowing in narrowings]
    where = (" at ", events_of(claim.context, 6)) if claim.context else ()
    opening = Text("Use the entries of the tables", *where, ".")
    if narrowings and not narrowings[-1].states:
        return [opening, *_shortened(facts[:-1]), facts[-1]]
    ignored: dict[str, list[str]] = {}
    for child, parent in step.rule.ignored:
        ignored.setdefault(child, []).append(parent)
    for child, parents in ignored.items():
        table = table_name(model, model.tables[child])
        facts.append(Text(table, " does not depend on ", listed(parents, 6), "."))
    for factor in products:
        scope = [n for n in factor.scope if n not in ignored.get(factor.scope[-1], ())]
        first, second = (
            listed([name for name in scope if name not in known and (name in left) == side], 6)
            for side in (True, False)
        )
        table = table_name(model, factor)
        facts.append(Text(table, " is a factor in ", first, " times a factor in ", second, "."))
    whole = applied("P", listed(claim.x + claim.y + claim.given, 8))
    parts = (
        applied(name, listed(side + claim.given, 8))
        for name, side in (("f", claim.x), ("g", claim.y))
    )
    summed = len(step.rule.kept or model.states) < len(model.states)
    start = "Some tables sum to 1, and the rest" if summed else "The tables"
    return [
        opening,
        *_shortened(facts),
        Text(f"{start} now fall into two groups that share only what is given, so"),
        formulas([math(whole, " = ", joined(" ", parts))]),
        Text("A product of that form is the independence."),
    ]


def _shortened(facts: list[Text]) -> Outline:
    return the_first_few([[fact] for fact in facts], "fact", _MOST_FACTS)


def coarsening(step: Derivation) -> Outline:
    model, smaller = model_of(step.goal), model_of(step.parts[0].goal)
    fresh = [name for name, table in smaller.tables.items() if table is not model.tables[name]]
    opening = "Sum out all but ", listed(step.rule.kept, 12)
    if not fresh:
        return [Text(*opening, "."), step.parts[0]]
    remainder = ". That leaves a new table for ", listed(fresh, 8), ", with any entries."
    return [Text(*opening, *remainder), step.parts[0]]


def each_state(step: Derivation) -> Outline:
    cases: list[Outline] = [
        [Text(f"Case {number}: ", printed(part.goal.claim), "."), part]
        for number, part in enumerate(step.parts, 1)
    ]
    return the_first_few(cases, "case")


WRITERS: dict[str, Writer] = {
    "structure": structure,
    "each_state": each_state,
    "coarsening": coarsening,
}
