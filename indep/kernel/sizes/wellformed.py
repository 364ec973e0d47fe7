"""That a question about every size means something at each size."""

import re
from collections.abc import Collection, Iterable
from math import inf

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import OversizeError, well_formed
from indep.kernel.core.language import (
    Applied,
    Each,
    Indexed,
    Node,
    Proportional,
    Sum,
    event_of,
    events_in,
    numeric_variables,
    operands,
)
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.rule import expect_type
from indep.kernel.core.sizes import Index, Sizes, Span, Template
from indep.kernel.core.wellformed import UnknownNameError, check_node
from indep.kernel.sizes.graphs import is_acyclic
from indep.kernel.sizes.members import (
    LETTER,
    Relatives,
    indices_of,
    members_of,
    simple_parts,
    single,
    spelled_by,
)
from indep.kernel.sizes.order import Order, order_of, within
from indep.kernel.sizes.written_out import sizes_of

MAX_LETTERS = 12  # that are free, or that count ranges one inside another
MAX_OFFSET = 1_000_000

_ONE_SIZE = "give the size a number"


def check_sizes(question: Question, budget: Budget) -> None:
    sizes, setting = sizes_of(question), question.setting
    well_formed(not question.gaussian, f"Gaussians cannot be asked of every size; {_ONE_SIZE}")
    well_formed(not setting.causal, f"do(...) cannot be asked of every size; {_ONE_SIZE}")
    well_formed(setting.model is None, "a model of one size cannot be asked of every size")
    check_ranges(sizes, budget)
    for name in (
        *setting.states,
        *(name for scope in setting.functions.values() for name in scope),
    ):
        well_formed(
            members_of(name, sizes) is None,
            f"{name} is in a family of any size, so it has no fixed states and no functions; "
            f"leave those out, or {_ONE_SIZE}",
        )
        _check_name(name, (), order_of(sizes), sizes)
    for name in setting.continuous.difference(sizes.families):
        well_formed(members_of(name, sizes) is None, "a family is continuous only as a whole")
        _check_name(name, (), order_of(sizes), sizes)
    for line in (question.claim, *question.premises):
        check_line(line, setting, budget)


def check_ranges(sizes: Sizes, budget: Budget) -> None:
    """Of the letters, the families and the edges."""
    _check_spelling(sizes.free)
    well_formed(len(set(sizes.free)) == len(sizes.free), "a letter is listed twice")
    budget.spend(200 * (len(sizes.conditions) + len(sizes.families)))
    check_indices((index for pair in sizes.conditions for index in pair), sizes.free)
    order = order_of(sizes)
    bounded = (order.most(Index(""), Index(letter)) < inf for letter in sizes.positions)
    well_formed(order.possible, "no size is left at which all the variables exist")
    well_formed(all(bounded), "a position has no least value")
    well_formed(sizes.families, "there is no family of variables")
    for stem, (first, last) in sizes.families.items():
        member = single(stem, Index("", 1))
        well_formed(spelled_by(str(member)) == member, "a family has no proper stem")
        check_indices((first, last), sizes.letters)
        well_formed(order.shows(Index("", 0), first), f"{stem}{{{first}}} has a negative index")
        well_formed(order.shows(first, last.plus(1)), f"{stem}{{{first}:{last}}} runs backwards")
    if sizes.dag is not None:
        well_formed(sizes.dag in sizes.families, "the DAG is on no family")
        well_formed(sizes.template is None, "`dag` is any graph and `model` is one; keep just one")
    if sizes.template is not None:
        _check_template(sizes.template, sizes, budget)


def _check_spelling(letters: Collection[str]) -> None:
    if len(letters) > MAX_LETTERS:
        raise OversizeError(f"there are more than the limit of {MAX_LETTERS} index letters")
    well_formed(all(re.fullmatch(LETTER, letter) for letter in letters), "an index is no letter")


def check_indices(indices: Iterable[Index], letters: Collection[str]) -> None:
    for letter, offset in indices:
        well_formed(
            not letter or letter in letters,
            f"{letter} has no value here; add a range, as in `for {letter} = 1..N`",
        )
        if abs(offset) > MAX_OFFSET:
            raise OversizeError(f"a number in an index is past the limit of {MAX_OFFSET:,}")


def _check_template(template: Template, sizes: Sizes, budget: Budget) -> None:
    others = template.others
    alone = len(set(others)) == len(others) and not any(members_of(n, sizes) for n in others)
    well_formed(alone, "the model lists a variable twice")
    for name in others:
        _check_not_like_member(name, sizes)
    for edges in template.edges:
        budget.spend(500 * (1 + len(edges.spans)))
        letters = sizes.letters
        for counter, first, last in edges.spans:
            check_indices((first, last), letters)
            letters += (counter,)
            _check_spelling(letters)
        for name in (edges.tail, edges.head):
            members = members_of(name, sizes)
            well_formed(members is not None or name in others, "an edge has an unknown variable")
            check_indices(indices_of(members) if members else (), letters)
    well_formed(
        not template.directed or is_acyclic(template.edges, order_of(sizes), sizes, budget),
        "the graph may have a cycle; on a loop among families, "
        "let all arrows run to later indices, or all to earlier ones",
    )


def check_line(line: Node, setting: Setting, budget: Budget) -> None:
    sizes = expect_type(setting.sizes, Sizes, "the question has no sizes")
    check_node(line, setting)
    check_members(line, sizes, budget)


def check_members(line: Node, sizes: Sizes, budget: Budget) -> None:
    """Each letter of a claim has a value, and each variable that it names exists."""
    for name, state in events_in(line):
        well_formed(
            not isinstance(state, str) or members_of(name, sizes) is None,
            f"{name} is in a family of any size, so none of its states can be named; "
            f"say it of all its states, or {_ONE_SIZE}",
        )
    for name in numeric_variables(line):
        well_formed(members_of(name, sizes) is None, f"{name} is no one number; {_ONE_SIZE}")
    _check_within(line, sizes.free, order_of(sizes), sizes, budget)


def check_letters_of(goal: Question, budget: Budget) -> None:
    """Each free letter is the setting's. The door sees to that, but a lemma does not pass it."""
    sizes = sizes_of(goal)
    _check_spelling(sizes.free)
    budget.spend(200 * len(sizes.conditions))
    pending: list[tuple[Node, tuple[str, ...]]] = [
        (line, sizes.free) for line in (goal.claim, *goal.premises)
    ]
    while pending:
        node, letters = pending.pop()
        if isinstance(node, Each | Indexed):
            check_indices((node.span.first, node.span.last), letters)
            letters += (node.span.counter,)
            _check_spelling([letter for letter in letters if letter])
        for name in _names_held(node):
            budget.spend(10)
            members = members_of(name, sizes)
            check_indices(indices_of(members) if members else (), letters)
            _check_not_like_member(name, sizes)
            _check_argument(node, name, sizes)
        pending += ((operand, letters) for operand in operands(node))


def _check_not_like_member(name: str, sizes: Sizes) -> None:
    """Blocks are named after their family, so no other variable may be."""
    if members_of(name, sizes) is None:
        for stem in sizes.families:
            like = f"{name!r} is named like a member of a family of any size; rename it"
            well_formed(not name.startswith(stem), like)


def _check_argument(node: Node, name: str, sizes: Sizes) -> None:
    """A function may stand at other variables than its own, but not at members of a family."""
    if isinstance(node, Applied):
        complaint = f"{name} is in a family of any size, so it has no functions; {_ONE_SIZE}"
        well_formed(members_of(name, sizes) is None, complaint)


def _check_within(
    node: Node, letters: tuple[str, ...], order: Order, sizes: Sizes, budget: Budget
) -> None:
    budget.spend(100)
    if isinstance(node, Each | Indexed):
        letters, order = _inside(node.span, letters, order)
    for name in _names_held(node):
        budget.spend(100)
        _check_name(name, letters, order, sizes)
        _check_argument(node, name, sizes)
    for operand in operands(node):
        _check_within(operand, letters, order, sizes, budget)


def _inside(span: Span, letters: tuple[str, ...], order: Order) -> tuple[tuple[str, ...], Order]:
    check_indices((span.first, span.last), letters)
    if span.counter:
        taken = f"{span.counter} counts a range and has another use there; give it another letter"
        well_formed(span.counter not in letters, taken)
        letters += (span.counter,)
        _check_spelling(letters)
    return letters, order.given(*within(span))


def _names_held(node: Node) -> list[str]:
    """By the node itself, and not by its operands."""
    if isinstance(node, Sum | Proportional):
        return [event_of(slot)[0] for slot in node.names]
    return [] if operands(node) else [name for name, _ in events_in(node)]


def _check_name(name: str, letters: Collection[str], order: Order, sizes: Sizes) -> None:
    members = members_of(name, sizes)
    if members is None:
        _check_not_like_member(name, sizes)
        if sizes.template is not None and name not in sizes.template.others:
            raise UnknownNameError(name)
        return
    check_indices(indices_of(members), letters)
    first, last = sizes.families[members.stem]
    for part in simple_parts(members):
        if isinstance(part, Relatives):
            well_formed(part.stem == sizes.dag, f"{part} needs a line `dag {part.stem}{{1:N}}`")
            part = single(part.stem, part.centre)
        inhabited = order.given((part.first, part.last))
        well_formed(
            inhabited.shows(first, part.first) and inhabited.shows(part.last, last),
            f"the index is out of range: {part} can fall outside "
            f"{part.stem}{{{first}:{last}}}; shorten its range",
        )
