"""A proof for every size, as a book gives it: past, present and future; base and step."""

from collections import Counter
from collections.abc import Iterator, Sequence

from indep.explain.core.outline import Outline, Writer
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Claim, Comparing, Each, Expression
from indep.kernel.core.model import Model
from indep.kernel.core.rule import expect_type
from indep.kernel.core.sizes import Index
from indep.kernel.sizes.blocks import Divided, facts_of
from indep.kernel.sizes.cutting import CENTRE, Block
from indep.kernel.sizes.members import single
from indep.kernel.sizes.order import Order, order_of
from indep.kernel.sizes.rewriting import says_nothing, substituted
from indep.kernel.sizes.telescoping import terms_of
from indep.kernel.sizes.written_out import sizes_of
from indep.render import blocks as shown
from indep.render.blocks import Formulas, Row, Text, formulas
from indep.text.graph_text import graph_of
from indep.text.printing.graphs import printed_graph
from indep.text.printing.notation import Math, joined, listed, math, named
from indep.text.printing.printer import printed
from indep.text.printing.ranges import printed_bound, printed_index, printed_span

_KINDS = {
    "parent": "parents",
    "ancestor": "further ancestors",
    "earlier": "other predecessors",
    "child": "children",
    "descendant": "further descendants",
    "later": "later non-descendants",
}


def position(step: Derivation) -> Outline:
    (rest,), span = step.parts, expect_type(step.goal.claim, Each, "there is no range").span
    if not span.counter:
        return [Text("Let ", printed_bound(span.first, span.last), "."), rest]
    if step.rule.earlier is None:
        return [Text("Take any ", printed_span(span), "."), rest]
    lead = (
        "By induction. Take any ",
        printed_span(span),
        ", and suppose the claim for each smaller ",
    )
    return [Text(*lead, named(span.counter), ". In the base case that supposes nothing."), rest]


def compare(step: Derivation) -> Outline:
    low, high = step.rule.low, step.rule.high
    first, second = step.parts
    return [
        Text("Case ", printed_bound(low, high), "."),
        first,
        Text("Case ", printed_bound(high.plus(1), low), "."),
        second,
    ]


def blocks(step: Derivation) -> Outline:
    divided: Divided = step.details
    (finite,), division = step.parts, step.rule.division
    if says_nothing(divided.question.claim):
        return [Text("There a range is empty, so there is nothing to show.")]
    if finite.rule.name == "premise" and not divided.used:
        return [finite]
    outline: list[shown.Block | Derivation] = []
    rows = list(_legend(divided, order_of(sizes_of(step.goal))))
    if len(rows) > 1 and any(not block.stretch.is_single for block in divided.blocks):
        lead = "Take each of these as one variable. An empty one is a constant."
        outline += [Text(lead), Formulas(rows)]
    if used := [fact for fact in divided.used if not says_nothing(fact)]:
        outline += [Text("The premises give:"), formulas(map(printed, used), 8)]
    model = divided.question.model
    if division.around is not None:
        centre = named(str(single(str(sizes_of(step.goal).dag), division.around)))
        lead = "In the factorization, the tables that hold "
        outline.append(
            Text(lead, centre, " have only its blanket. Call their product f, and the rest g:")
        )
        outline.append(formulas([printed(divided.question.premises[-1])]))
    elif model is not None and division.factorization is not None:
        factorization = printed(facts_of(step.goal)[division.factorization])
        outline += [Text("By ", factorization, ", they factorize over:"), *_graph(model)]
    elif model is not None:
        outline += [Text("At every size they factorize over this graph:"), *_graph(model)]
    return [
        *outline,
        Text("So it is enough to show ", printed(divided.question.claim), "."),
        finite,
    ]


def _graph(model: Model) -> list[shown.Block]:
    graph = graph_of(model)
    sign, edges = (" -> ", graph.arrows) if model.directed else (" -- ", graph.lines)
    heads: dict[str, list[str]] = {}
    for tail, head in edges:
        heads.setdefault(tail, []).append(head)
    lines = [math(named(tail), sign, listed(after)) for tail, after in heads.items()]
    return [formulas(lines or [printed_graph(graph)], 16)]


def _legend(divided: Divided, order: Order) -> Iterator[Row]:
    groups: dict[tuple[Index, frozenset[str]], list[Block]] = {}
    for block in divided.blocks:
        groups.setdefault((block.stretch.first, block.kinds), []).append(block)
    moving = [
        b.stretch.first for b in divided.blocks if b.stretch.is_single and b.stretch.first.letter
    ]
    for members in groups.values():
        names = joined(", ", (named(block.name) for block in members))
        block = members[0]
        if divided.centre is not None and block.kinds and CENTRE not in block.kinds:
            yield Row(names, _relation(block, divided.centre))
        else:
            yield Row(names, _time(block, moving, order))


def _time(block: Block, moving: Sequence[Index], order: Order) -> tuple[str | Math, ...]:
    """The present is the position that has no offset, or else the last that is named."""
    stretch = block.stretch
    if not moving or CENTRE in block.kinds:
        return ()
    plain = [index for index in moving if not index.offset] or moving[-1:]
    now = plain[len(plain) // 2]
    if stretch.first == stretch.last == now:
        return ("the present",)
    if stretch.first == stretch.last == now.plus(1):
        return ("the next step",)
    if stretch.first == stretch.last == now.plus(-1):
        return ("the step before",)
    return ("the past" if order.shows(stretch.last, now) else "the future",)


def _relation(block: Block, centre: Index) -> tuple[str | Math, ...]:
    kinds, whose = block.kinds, named(str(single(block.stretch.stem, centre)))
    words = [word for kind, word in _KINDS.items() if kind in kinds]
    spouses = [kind for kind in kinds if "spouse" in kind]
    if block.name == str(block.stretch):
        return "the predecessors of " if "parent" in kinds else "the successors of ", whose
    if not words:
        return "other parents of the children of ", whose, ", among ", named(str(block.stretch))
    outside = (
        ", outside its blanket" if not spouses and kinds.isdisjoint({"parent", "child"}) else ""
    )
    return f"the {' and '.join(words)} of ", whose, outside


def _induction(counter: str, base: Derivation, general: Derivation) -> Outline:
    stated = _at_each_step(general)
    return [
        Text("Base: ", printed(base.goal.claim), "."),
        *([] if _cancels(base) else [base]),
        Text("Step, at each ", named(counter), ": ", printed(stated), "."),
        general,
    ]


def telescope(step: Derivation) -> Outline:
    (base, general, rest), how = step.parts, step.rule.telescoping
    counter, way = how.run.span.counter, "down" if how.run.downward else "up"
    lead = "By induction on ", named(counter), f", the factors {way} to ", named(counter)
    outline = [
        Text(*lead, " multiply to ", printed(how.partial), "."),
        *_induction(counter, base, general),
    ]
    at_end = math(named(counter), " = ", printed_index(how.run.end))
    if _cancels(rest):
        return [*outline, Text("At ", at_end, " that is the claim.")]
    return [
        *outline,
        Text("With ", at_end, ", what is left to show is ", printed(rest.goal.claim), "."),
        rest,
    ]


def termwise(step: Derivation) -> Outline:
    base, general = step.parts
    lead = Text("The other factors: ", printed(base.goal.claim), ".")
    others: Outline = [] if _cancels(base) else [lead, base]
    stated = printed(_at_each_step(general))
    return [Text("The products agree factor by factor: ", stated, "."), general, *others]


def summation(step: Derivation) -> Outline:
    (general, rest), run, partial = step.parts, step.rule.run, step.rule.partial
    counter, stated = named(run.span.counter), printed(_at_each_step(general))
    if partial == 0:
        outline: Outline = [Text("Term by term, at each ", counter, ": ", stated, "."), general]
    else:
        start = substituted(partial, {run.span.counter: run.before_start}, sizes_of(step.goal))
        outline = [
            Text("By induction on ", counter, ", follow ", printed(partial), "."),
            Text("Base: it starts from ", printed(start), "."),
            Text("Step, at each ", counter, ": ", stated, "."),
            general,
        ]
    total = Text("Adding up the steps, what is left to show is ", printed(rest.goal.claim), ".")
    return [*outline, total] if _cancels(rest) else [*outline, total, rest]


def _cancels(step: Derivation) -> bool:
    """Whether the same terms stand on both sides, once what is empty is left out."""
    claim = (step.parts[0] if step.rule.name == "blocks" else step).goal.claim
    if not isinstance(claim, Comparing):
        return False
    signs: Counter[Expression] = Counter()
    for sign, term in terms_of(claim.left) + terms_of(claim.right, -1):
        signs[term] += sign
    return all(term == 0 or not count for term, count in signs.items())


def _at_each_step(step: Derivation) -> Claim:
    return expect_type(step.goal.claim, Each, "there is no step").claim


def log_products(step: Derivation) -> Outline:
    (rest,) = step.parts
    lead = Text("A sum of logarithms is the logarithm of a product, so the claim is:")
    return [lead, formulas([printed(rest.goal.claim)]), rest]


WRITERS: dict[str, Writer] = {
    "log_products": log_products,
    "position": position,
    "compare": compare,
    "blocks": blocks,
    "telescope": telescope,
    "termwise": termwise,
    "summation": summation,
    "at_size": lambda step: step.parts,
}
