"""A claim about every size, with each run of variables taken as one: past, present and future."""

from collections.abc import Iterator, Sequence

from indep.explain.core.needs import is_evident, needed_premises
from indep.explain.core.outline import Outline, stating
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Claim
from indep.kernel.core.model import Model
from indep.kernel.core.sizes import Index, Sizes
from indep.kernel.sizes.blocks import Divided, facts_of
from indep.kernel.sizes.cutting import CENTRE, KINDS
from indep.kernel.sizes.cutting import Block as Group
from indep.kernel.sizes.members import Relatives, members_of, simple_parts, single
from indep.kernel.sizes.order import order_of
from indep.kernel.sizes.rewriting import names_in, says_nothing
from indep.kernel.sizes.written_out import sizes_of
from indep.render.blocks import Block, Formulas, Prose, Row, Text, formulas
from indep.text.graph_text import graph_of
from indep.text.printing.graphs import printed_graph
from indep.text.printing.notation import listed, math, named
from indep.text.printing.printer import printed

# A proof by these alone holds in every distribution, so the graph would only distract.
_WITHOUT_A_MODEL = {"premise", "equation", "inequality", "order", "axioms", "ordering", "entropy"}
_RELATIVES = {
    "pa": "parents",
    "ch": "children",
    "ne": "neighbours",
    "mb": "in the Markov blanket",
    "an": "ancestors",
    "de": "descendants",
    "nondescendants": "non-descendants",
    "nd": "non-descendants",
}
_TIMES = {-1: "the step before", 0: "the present", 1: "the next step"}


def blocks(step: Derivation) -> Outline:
    divided: Divided = step.details
    (finite,) = step.parts
    if says_nothing(finite.goal.claim):
        return [Text("Apart from what is given, one side is then empty, so it always holds.")]
    if is_evident(finite.goal.claim):
        return [Text("The two sides are then the same.")]
    needed = needed_premises(finite.goal, finite.rule) if divided.used else []
    facts = list(dict.fromkeys(divided.used[n] for n in needed if n < len(divided.used)))
    if finite.rule.name == "premise" and len(facts) == 1:
        return stating("This is a case of what we know:", formula=printed(facts[0]))
    model = None if finite.rules() <= _WITHOUT_A_MODEL else finite.goal.model
    lines = [finite.goal.claim, *(finite.goal.premises[n] for n in needed)]
    names = {name for line in lines for name in names_in(line)}
    uses_all = model is not None or step.rule.division.around is not None
    groups = [group for group in divided.blocks if uses_all or group.name in names]
    outline: list[Block | Derivation] = [*_legend(step, groups)]
    if len(facts) == 1:
        outline += stating("We know", formula=printed(facts[0]))
    elif facts:
        outline += [Text("We know that"), formulas(map(printed, facts), 8)]
    outline += _factorization(step, model)
    if str(printed(finite.goal.claim)) != str(printed(step.goal.claim)):
        outline += stating("In these terms, the claim is", formula=printed(finite.goal.claim))
    return [*outline, finite]


def _factorization(step: Derivation, model: Model | None) -> list[Block]:
    division = step.rule.division
    if division.around is not None:
        centre = named(str(single(str(sizes_of(step.goal).dag), division.around)))
        lead = Text(
            *("In the factorization, the factors that contain ", centre, " involve only it and "),
            *("its Markov blanket. Call their product ", math("f"), ", and that of the others "),
            *(math("g"), ":"),
        )
        return [lead, formulas([printed(step.details.question.premises[-1])])]
    if model is None:
        return []
    if division.factorization is None:
        return [Text("The distribution factorizes over this graph:"), _edges(model)]
    source = printed(facts_of(step.goal)[division.factorization])
    return [Text("By ", source, ", the distribution factorizes over this graph:"), _edges(model)]


def _edges(model: Model) -> Block:
    graph = graph_of(model)
    sign, edges = (" -> ", graph.arrows) if model.directed else (" -- ", graph.lines)
    heads: dict[str, list[str]] = {}
    for tail, head in edges:
        heads.setdefault(tail, []).append(head)
    lines = [math(named(tail), sign, listed(after)) for tail, after in heads.items()]
    return formulas(lines or [printed_graph(graph)], 16)


def _legend(step: Derivation, groups: Sequence[Group]) -> list[Block]:
    several = [group for group in groups if not group.stretch.is_single]
    if not several:
        return []
    if step.details.centre is not None:
        rows = [Row(named(group.name), _relation(step, group)) for group in several]
    else:
        rows = _times(groups, sizes_of(step.goal))
    if len(rows) > 1:
        lead = "Treat each of these as a single variable, which is a constant if it is empty:"
        return [Text(lead), Formulas(rows)]
    names = listed([group.name for group in several], 8)
    subject = ("each of ", names) if len(several) > 1 else (names,)
    return [Text("Treat ", *subject, " as a single variable, which is a constant if it is empty.")]


def _times(groups: Sequence[Group], sizes: Sizes) -> list[Row]:
    """Nothing, unless there is one position, and each of these words then fits just one group."""
    if len(sizes.positions) != 1 or sizes.template is None:
        return []
    now, order = Index(sizes.positions[0]), order_of(sizes)
    by_start: dict[Index, list[Group]] = {}
    for group in groups:
        by_start.setdefault(group.stretch.first, []).append(group)
    rows = []
    for start, alike in by_start.items():
        stretch = alike[0].stretch
        if stretch.is_single and start.letter == now.letter and start.offset in _TIMES:
            time = _TIMES[start.offset]
        elif order.shows(stretch.last.plus(1), now):
            time = "the past"
        elif order.shows(now.plus(1), start):
            time = "the future"
        else:
            return []
        rows.append(Row(listed(group.name for group in alike), (time,)))
    return rows if len({row.reason for row in rows}) == len(rows) else []


def _relation(step: Derivation, group: Group) -> Prose:
    """Which members of its range a group has, by the relatives that the question names."""
    divided: Divided = step.details
    if group.name == str(group.stretch) or CENTRE in group.kinds or divided.centre is None:
        return ()
    beside = (other.kinds for other in divided.blocks if other.stretch == group.stretch)
    everyone = frozenset[str]().union(*beside)
    kinships = list(_kinships([step.goal.claim, *divided.used], sizes_of(step.goal)))
    tests: dict[str, frozenset[str]] = {}
    for kinship in [*kinships, "mb"] if step.rule.division.around is not None else kinships:
        inside = everyone & KINDS[kinship]
        if inside and inside != everyone:
            words = _RELATIVES[kinship]
            if kinship == "nd" and "parent" in everyone:
                words += " other than parents"
            is_inside = group.kinds <= inside
            tests[words if is_inside else f"not {words}"] = (
                inside if is_inside else everyone - inside
            )
    exact = sorted((words for words, kinds in tests.items() if kinds == group.kinds), key=len)
    centre = named(str(single(group.stretch.stem, divided.centre)))
    relation = " and ".join(exact[:1] or tests)
    return "those of ", named(str(group.stretch)), f" that are {relation} of ", centre


def _kinships(lines: Sequence[Claim], sizes: Sizes) -> Iterator[str]:
    for name in (name for line in lines for name in names_in(line)):
        members = members_of(name, sizes)
        for part in simple_parts(members) if members else ():
            if isinstance(part, Relatives):
                yield part.kinship
