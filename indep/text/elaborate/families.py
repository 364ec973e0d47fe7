"""Sums, products and `for all` with no ends, which run over the members of a family."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import cast

from indep.kernel.core.model import Model
from indep.text.conventions import family_key, numbered
from indep.text.syntax import tree

Families = Mapping[str, Sequence[int]]


def families_among(names: Iterable[str]) -> dict[str, list[int]]:
    numbers = defaultdict(set)
    for name in names:
        if parts := numbered(name):
            numbers[family_key(parts[0])].add(parts[1])
    return {key: sorted(members) for key, members in numbers.items()}


def uses_letter(root: object, letter: str) -> bool:
    """Whether it stands there as an index, a state or a number, and is not bound anew."""
    for node in tree.walk(root, tree.Ranged, tree.Over):
        match node:
            case tree.Label(text=text) if text.lstrip("0123456789") == letter:
                return True
            case tree.Name(quoted=False) if node.text == letter:
                return True
            case tree.Ranged(span=span, body=body):
                if uses_letter([span.first, span.last], letter):
                    return True
                if span.counter != letter and uses_letter(body, letter):
                    return True
            case tree.Over(binders=binders, body=body, excluded=excluded):
                if letter != bare_binder(binders) and uses_letter(
                    [binders, body, excluded], letter
                ):
                    return True
    return False


def bare_binder(binders: tree.Group) -> str | None:
    match binders.entries:
        case (tree.Name(quoted=False, subscripts=()) as name,):
            return name.stem
    return None


def indexed_by(root: object, letter: str) -> list[tree.Name]:
    """The variables that have this letter in a subscript. States and functions do not count."""
    names = []
    for node in tree.walk(root, tree.Stated, tree.Call, tree.Name):
        match node:
            case tree.Stated(name=name):
                names += indexed_by(name, letter)
            case tree.Call(arguments=arguments):
                names += indexed_by(arguments, letter)
            case tree.Name() if uses_letter(node.subscripts, letter):
                names.append(node)
    return names


def span_of(letter: str, body: tree.Node, families: Families) -> tree.Span | None:
    """The range of the families that this letter indexes; None if they have no numbered member."""
    names = indexed_by(body, letter)
    ranges = {tuple(families.get(family_key(name.stem), ())) for name in names}
    if not any(ranges):
        return None
    numbers, at = max(ranges, key=len), names[0].at
    has_gap = len(numbers) <= numbers[-1] - numbers[0]
    is_shifted = any(isinstance(node, tree.IndexSum) for node in tree.walk(names, tree.IndexRange))
    if len(ranges) > 1 or len(numbers) < 2 or has_gap or is_shifted:
        raise at.error(
            f"it is not plain where {letter} starts and ends; "
            f"write both, as in \\sum_{{{letter}=1}}^{{3}} or `for {letter} = 1..3`"
        )
    first, last = (tree.Label(at, str(number)) for number in (numbers[0], numbers[-1]))
    return tree.Span(at, letter, first, last)


def with_ends(over: tree.Over, families: Families, model: Model | None) -> tree.Expression | None:
    """The same sum or product with its range, or None if it is one over states."""
    letter = bare_binder(over.binders)
    span = span_of(letter, over.body, families) if letter else None
    if span is not None:
        return _ranged(over, span)
    if over.operator == "sum" and over.excluded is None:
        return None
    has_relatives = any(isinstance(node, tree.Relatives) for node in tree.walk(over.body))
    if letter is None or model is None or not has_relatives or over.excluded is not None:
        raise over.at.error(
            rf"a {over.operator} needs its two ends, as in \{over.operator[:4]}_{{i=1}}^{{5}}"
        )
    stems = {name.stem.lower() for name in indexed_by(over.body, letter)}
    if len(stems) > 1:
        raise over.at.error("a product over all the model's variables has one name for them")
    visible = (name for name in model.states if not (name in model.hidden and "<->" in name))
    return tree.Factors(over.at, tuple((1, _put(name, letter, over.body)) for name in visible))


def _ranged(over: tree.Over, span: tree.Span) -> tree.Expression:
    at = over.at
    if over.excluded is None:
        return tree.Ranged(at, over.operator, span, over.body)
    before, after = (
        tree.IndexSum(at, ((1, over.excluded), (sign, tree.Label(at, "1")))) for sign in (-1, 1)
    )
    spans = replace(span, last=before), replace(span, first=after)
    parts = tuple((1, tree.Ranged(at, over.operator, part, over.body)) for part in spans)
    return tree.Terms(at, parts) if over.operator == "sum" else tree.Factors(at, parts)


def _put(variable: str, letter: str, body: tree.Expression) -> tree.Expression:
    """With that variable in the place of X_i, or of the letter itself."""

    def replacement(node: tree.Node) -> tree.Node | None:
        if isinstance(node, tree.Name) and not node.quoted and letter in (node.label, node.text):
            return tree.Name(node.at, variable, quoted=True)
        return None

    return cast(tree.Expression, tree.replaced(body, replacement))


def split_for_all(node: tree.ForAll, families: Families) -> tuple[list[tree.Span], tree.Group]:
    """The ranges of those of its names that are indices, and the other names."""
    spans, others = [], []
    for entry in node.names.entries:
        letter = bare_binder(tree.Group(entry.at, (entry,)))
        if letter is None or not indexed_by(node.claim, letter):
            others.append(entry)
        elif span := span_of(letter, node.claim, families):
            spans.append(span)
        else:
            raise entry.at.error(f"the index {letter} needs a range, as in `for {letter} = 1..5`")
    return spans, replace(node.names, entries=tuple(others))
