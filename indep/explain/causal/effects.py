"""What to say of a causal effect: its formula, its hedge, or the path that stays open."""

from typing import Any

from indep.explain.core.outline import Writer
from indep.explain.sums.normal_forms import normal_form
from indep.graphs.adjustment import attempted_adjustment
from indep.kernel.causal.interventions import sets_of
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Equation, Identifiable, events_in, free_names, negation
from indep.kernel.core.question import Question
from indep.kernel.core.rule import model_of
from indep.render.blocks import Block, Formulas, Row, Text, formulas
from indep.text.graph_text import graph_of
from indep.text.printing.notation import Math, abridged, exactly, joined, listed, math, named, words
from indep.text.printing.printer import printed

_LONGEST = 600  # pieces
_MOST_NAMED = 12
_MOST_BITS = 24


def _formula(step: Derivation) -> list[Block]:
    claim = step.goal.claim
    if not isinstance(claim, Identifiable):
        return []
    whole = abridged(printed(Equation(claim.query, step.details)), _LONGEST)
    blocks: list[Block] = [formulas([whole])]
    asked = dict(events_in(claim))
    if spare := [n for n in free_names(step.details) if isinstance(n, str) and n not in asked]:
        blocks.append(Text("Its value is the same at each state of ", listed(spare, 8), "."))
    return blocks


def _back_door(step: Derivation) -> list[Block]:
    if adjusted := step.rule.adjusted:
        names = listed(adjusted, _MOST_NAMED)
        reason = Text("Adjusting for ", names, " closes each back door, and takes no descendant.")
    else:
        reason = Text("No back door is open, so there is nothing to adjust for.")
    return [reason, *_formula(step)]


def _districts(step: Derivation) -> list[Block]:
    count = len(step.rule.routes)
    return [
        Text(
            f"The truncated factorization has a factor for each district: here {count:,}. Each is "
            "found from the observed distribution, by summing out variables that have no child "
            "left, and by splitting off those that no hidden cause joins to it."
        ),
        *_formula(step),
    ]


def _truncation(step: Derivation) -> list[Block]:
    used = joined("; ", (printed(step.goal.premises[n]) for n, _ in step.rule.added), 6)
    lead = "Write each probability in the model's tables, without those that a do cuts out, and "
    if used:
        return [Text(lead + "take the sums. The sides then differ as those of ", used, " do.")]
    return [
        Text(lead + "take the sums. Then both sides come to"),
        formulas([normal_form(*step.details)]),
        Text("This holds for any number of states."),
    ]


def _equations(circuit: Any, visible: Any) -> dict[Math, Math]:
    """Each bit, with what it is the parity of. Bits are numbered where a variable has several."""
    totals, seen, bits = dict[str, int](), dict[str, int](), []
    for gate in circuit:
        totals[gate.variable] = totals.get(gate.variable, 0) + 1
    for name, _, _ in circuit:
        seen[name] = seen.get(name, 0) + 1
        variable = named(name) if name in visible else math("(", words(name), ")")
        bits.append(math(variable, f"[{seen[name]}]") if totals[name] > 1 else variable)
    coins = {"none": [], "fair": [words("coin")], "noisy": [words("noise")]}
    return {
        bit: joined(" + ", [*(bits[n] for n in gate.inputs), *coins[gate.coin]], 8) or math("0")
        for bit, gate in zip(bits, circuit, strict=True)
    }


def _parities(step: Derivation) -> list[Block]:
    rule, claim = step.rule, negation(step.goal.claim)
    query = claim.query if isinstance(claim, Identifiable) else None
    x = sets_of(query)[1] if query else ()
    blocks: list[Block] = [
        Text(
            *("There is a hedge: {", listed(rule.hedge, _MOST_NAMED), "} and its part {"),
            *(listed(rule.roots, _MOST_NAMED), "}. Hidden causes join each of the two sets, and "),
            "arrows lead from the rest of the first into the second.",
            "" if set(x) & set(rule.hedge) else " A given variable in it may as well be set.",
        ),
        Text(
            "These two networks have the same observed distribution, which has no zero. Sums are "
            "modulo 2, each coin is fair, each noise is 1 with probability 1/4, and each other "
            "variable is a coin."
        ),
    ]
    nodes = graph_of(model_of(step.goal)).nodes
    for place, circuit in (("first", rule.first), ("second", rule.second)):
        lines = (math(bit, " = ", parity) for bit, parity in _equations(circuit, nodes).items())
        blocks += [Text(f"The {place}:"), formulas(lines, _MOST_BITS)]
    rows = [
        Row(math("= ", exactly(value)), (f"in the {place}",), printed(query) if query else Math())
        for place, value in zip(("first", "second"), step.details, strict=True)
    ]
    return [*blocks, Text("With each bit of the query at 0, the answers differ:"), Formulas(rows)]


def wrong_adjustment(question: Question) -> list[Block]:
    """Why the adjustment that a refuted claim makes is not valid."""
    tried = attempted_adjustment(model_of(question), question.claim)
    if tried is None:
        return []
    criterion, blocks = tried.criterion, list[Block]()
    if barred := [name for name in tried.adjusted if name in criterion.forbidden]:
        cause = ", which lies on a causal path to the outcome, or below one."
        blocks.append(Text("It adjusts for ", listed(barred, _MOST_NAMED), cause))
    if open_path := criterion.open_path(tried.adjusted):
        path, visible = open_path.path, graph_of(model_of(question)).nodes
        steps = [
            math("<->" if before not in visible else arrow, " ", named(name))
            for before, arrow, name in zip(path.nodes, path.arrows, path.nodes[1:], strict=False)
            if name in visible
        ]
        line = math(named(path.nodes[0]), " ", joined(" ", steps, _MOST_NAMED))
        blocks += [Text("This path is not causal, and stays open:"), formulas([line])]
    return blocks


WRITERS: dict[str, Writer] = {
    "back_door": _back_door,
    "districts": _districts,
    "parities": _parities,
    "truncation": _truncation,
    "observational": lambda step: [step.parts[0]],
}
