"""What to say of a causal effect: its formula, its hedge, or the path that stays open."""

from typing import Any

from indep.explain.core.outline import Writer
from indep.explain.sums.normal_forms import normal_form
from indep.graphs.adjustment import attempted_adjustment
from indep.kernel.causal.districts import Projection
from indep.kernel.causal.identification import query_of
from indep.kernel.causal.interventions import sets_of
from indep.kernel.core.budget import Budget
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
    blocks: list[Block] = [Text("This gives"), formulas([whole])]
    asked = dict(events_in(claim))
    if spare := [n for n in free_names(step.details) if isinstance(n, str) and n not in asked]:
        blocks.append(Text("Its value is the same at each state of ", listed(spare, 8), "."))
    return blocks


def _back_door(step: Derivation) -> list[Block]:
    claim, adjusted = step.goal.claim, step.rule.adjusted
    outcomes, set_ones, given = sets_of(query_of(step.goal))
    in_formula = dict(events_in(claim.right if isinstance(claim, Equation) else step.details))
    treatments = listed([name for name in set_ones if name in in_formula], _MOST_NAMED)
    blocks: list[Block] = []
    if idle := listed([name for name in set_ones if name not in in_formula], _MOST_NAMED):
        avoiding = (" that avoids ", treatments) if treatments else ()
        path = "no directed path", *avoiding, " leads from there to "
        affected = listed(outcomes + given, _MOST_NAMED)
        blocks.append(Text("Setting ", idle, " changes nothing, since ", *path, affected, "."))
    paths = " back-door path from ", treatments, " to ", listed(outcomes, _MOST_NAMED)
    if treatments and adjusted:
        covariates = math("{", listed(adjusted + given, _MOST_NAMED), "}")
        criterion = " meets the back-door criterion: it blocks every", *paths
        descent = ", and contains no descendant of ", treatments, "."
        blocks.append(Text("The set ", covariates, *criterion, *descent))
    elif treatments:
        condition = (" given ", listed(given, _MOST_NAMED)) if given else ()
        blocks.append(Text("No", *paths, " is open", *condition, ", so no adjustment is needed."))
    return [*blocks, *_formula(step)]


def _districts(step: Derivation) -> list[Block]:
    query = query_of(step.goal)
    outcomes, _, given = sets_of(query)
    needed = Projection(model_of(step.goal), outcomes + given, Budget()).needed(query)
    districts = joined(", ", (math("{", listed(names, 6), "}") for names in needed), 8)
    return [
        Text(
            "By the truncated factorization, the effect is made of one factor for each district, a "
            "set of variables that hidden causes connect. Here it needs ",
            districts,
            ". Each such factor can be computed from the observed distribution, by summing out "
            "variables that are not its ancestors and by dividing out the other districts.",
        ),
        *_formula(step),
    ]


def _truncation(step: Derivation) -> list[Block]:
    used = joined("; ", (printed(step.goal.premises[n]) for n, _ in step.rule.added), 6)
    lead = (
        "Write each probability by the truncated factorization, which leaves out the tables of the "
        "variables that are set, and carry out the sums. "
    )
    if used:
        return [Text(lead + "The claim then follows from ", used, ".")]
    return [
        Text(lead + "For any number of states, both sides come to"),
        formulas([normal_form(*step.details)]),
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
            *("The sets {", listed(rule.hedge, _MOST_NAMED), "} and {"),
            *(listed(rule.roots, _MOST_NAMED), "} form a hedge: hidden causes connect each, and "),
            "directed paths lead from the rest of the first into the second.",
            "" if set(x) & set(rule.hedge) else " A given variable in the first acts as if set.",
        ),
        Text(
            "These two networks have the same observed distribution, which has no zero. Sums are "
            "modulo 2, and hidden variables stand in brackets. Each coin is a new fair bit, as is "
            "each variable that is not listed, and each noise is 1 with probability 1/4."
        ),
    ]
    nodes = graph_of(model_of(step.goal)).nodes
    for place, circuit in (("first", rule.first), ("second", rule.second)):
        lines = (math(bit, " = ", parity) for bit, parity in _equations(circuit, nodes).items())
        blocks += [Text(f"The {place} network:"), formulas(lines, _MOST_BITS)]
    rows = [
        Row(math("= ", exactly(value)), (f"in the {place}",), printed(query) if query else Math())
        for place, value in zip(("first", "second"), step.details, strict=True)
    ]
    return [*blocks, Text("With all its variables at 0, the effect differs:"), Formulas(rows)]


def wrong_adjustment(question: Question) -> list[Block]:
    """Why the adjustment that a refuted claim makes is not valid."""
    tried = attempted_adjustment(model_of(question), question.claim)
    if tried is None:
        return []
    criterion, blocks = tried.criterion, list[Block]()
    if barred := [name for name in tried.adjusted if name in criterion.forbidden]:
        cause = (
            ", but a valid adjustment has nothing that is on a causal path or descends from one."
        )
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
