"""The functions that "for some" names, and where a premise thereby declares them."""

from collections.abc import Iterator, Sequence

from indep.text.elaborate.declarations import Declarations, Definition
from indep.text.names import spelled_out
from indep.text.syntax import tree

_SHAPE = (
    "`for some` follows one probability that equals a product of those functions, each once, "
    "as in p(x, y, z) = f(x, z) g(y, z) for some f, g"
)


def spelling_of(name: tree.Name) -> str:
    return spelled_out(name.text.removesuffix("."))


def _call(node: tree.Node) -> tree.Call | None:
    if isinstance(node, tree.Chance):
        return node.function
    return node if isinstance(node, tree.Call) else None


def _calls_in(root: object) -> Iterator[tree.Call]:
    """Those that no `for some` binds."""
    return (node for node in tree.walk(root, tree.ForSome) if isinstance(node, tree.Call))


def factors_of(node: tree.ForSome) -> tuple[tree.Chance, list[tree.Call]]:
    """The probability, and the functions and constants of the product."""
    chain, listed = node.claim, sorted(map(spelling_of, node.functions))
    link, *further = chain.links
    first = chain.first
    is_turned = not (
        isinstance(first, tree.Chance) and (first.letter == "P" or first.names_variables)
    )
    chance, product = (link.right, chain.first) if is_turned else (chain.first, link.right)
    is_plain = link.relation == "=" or (link.relation == "∝" and not link.free_of and not is_turned)
    if further or not is_plain or not isinstance(chance, tree.Chance):
        raise node.at.error(_SHAPE)
    factors = list(_factors(product, 1))
    functions = [spelling_of(factor.name) for factor in factors if factor.arguments is not None]
    every = {spelling_of(factor.name) for factor in factors}
    if len(set(functions)) < len(functions) or not set(functions) <= set(listed) <= every:
        raise node.at.error(_SHAPE)
    return chance, factors


def _factors(node: tree.Expression, power: int) -> Iterator[tree.Call]:
    if isinstance(node, tree.Bracketed):
        yield from _factors(node.inner, power)
    elif isinstance(node, tree.Factors):
        for exponent, factor in node.factors:
            yield from _factors(factor, power * exponent)
    elif not (isinstance(node, tree.Number) and node.digits.strip("0.")):
        call = _call(node)
        if call is None or (power < 0 and call.arguments is not None):
            raise node.at.error(_SHAPE)
        yield call


def declare_witnesses(
    declarations: Declarations, lines: Sequence[tuple[object, bool]]
) -> set[tree.ForSome]:
    """The premises that are read as plain equations, whose functions are now declared.

    Each line comes with whether it is a premise. Two functions that nothing else uses are better
    read as the independence that they give.
    """
    plain: set[tree.ForSome] = set()
    taken: set[str] = set()
    for place, (node, is_premise) in enumerate(lines):
        if not isinstance(node, tree.ForSome):
            continue
        names = set(map(spelling_of, node.functions))
        others = [line for line, _ in (lines if is_premise else lines[place:])]
        uses = [call for call in _calls_in(others) if spelling_of(call.name) in names]
        if uses and (not is_premise or names & taken):
            raise uses[0].at.error(
                "`for some` has named this function for one line only; rename it"
            )
        if is_premise and (uses or len(names) > 2) and not names & taken:
            plain.add(node)
            taken |= names
            _declare(declarations, node, names)
    return plain


def _declare(declarations: Declarations, node: tree.ForSome, names: set[str]) -> None:
    definitions = declarations.definitions = dict(declarations.definitions)
    for call in _calls_in(node.claim):
        if spelling_of(call.name) in names:
            parameters = call.arguments or tree.Group(call.at)
            name = declarations.expansion.name(call.name, {})
            definitions.setdefault(name, Definition(parameters, {}, None))
