"""Definitions that are known by their shape, though one side is beyond the language."""

import re
from collections import Counter
from collections.abc import Callable

from indep.kernel.core.errors import InputError
from indep.proofreading.claims import Claimed, has_probability
from indep.proofreading.notation import FIXED
from indep.proofreading.plainer import plainer
from indep.text.syntax import tree
from indep.text.syntax.claims import parse_claim_text, parse_expression_text
from indep.text.syntax.macros import MACROS

_EQUALS = re.compile(r"=|:=|[≡≔≜∝]|\\(?:equiv|triangleq|coloneqq?|doteq|defeq|propto)")
_COMMAND = re.compile(r"\\([a-zA-Z]+)")
_USUAL_COMMANDS = {
    *MACROS,
    *("frac", "exp", "log", "ln", "sqrt", "binom", "choose", "det", "top", "int", "infty"),
    *("hat", "tilde", "max", "min", "begin", "end", "mathbbm", "Vert", "partial", "sim", "arg"),
}


def laid_down_unread(claimed: Claimed, defines_name: bool, has_model: bool) -> str:
    """Why a formula that could not be put to the kernel is an assumption all the same, if it is."""
    if not _is_whole(claimed.text):
        return ""
    if defines_name:
        return f"It defines {claimed.left}."
    if not claimed.relation:
        claim = _parsed(parse_claim_text, claimed.left)
        is_statement = isinstance(claim, tree.Statement | tree.Denial) and not has_model
        return (
            "It lays down an independence among sets that the text defines." if is_statement else ""
        )
    if not _EQUALS.fullmatch(claimed.relation):
        return ""
    left, right = (_parsed(parse_expression_text, side) for side in (claimed.left, claimed.right))
    is_lone = isinstance(left, tree.Chance)
    if is_lone and not has_probability(claimed.right) and re.search("[A-Za-z]", claimed.right):
        return f"It gives a formula for {claimed.left}, which is taken on trust."
    if left and right and (name := _function_used_once([left, right])):
        return f"It is a definition or a factorization, which lays down what {name} may be."
    if is_lone and isinstance(right, tree.Over) and right.operator == "product" and not has_model:
        return "It lays down a factorization, which is taken on trust."
    return ""


def _parsed(parse: Callable[[str], tree.Node], latex: str) -> tree.Node | None:
    try:
        return parse(plainer(latex))
    except InputError:
        return None


def _function_used_once(sides: list[tree.Node]) -> str:
    """Such a formula is no law, since the function could be doubled. Nor can it be a slip."""
    nodes = list(tree.walk(sides))
    chances = [node for node in nodes if isinstance(node, tree.Chance)]
    names = [
        (node.name.stem.rstrip("_^"), node.name.subscripts)
        for node in nodes
        if isinstance(node, tree.Call) and node.arguments and not FIXED.fullmatch(node.name.text)
    ]
    if len({(chance.letter, chance.parameter) for chance in chances}) > 1:
        names += [
            (f"{chance.letter}_{chance.parameter}", ()) for chance in chances if chance.parameter
        ]
    return next((name for (name, _), count in Counter(names).items() if count == 1), "")


def _is_whole(latex: str) -> bool:
    is_balanced = all(latex.count(a) == latex.count(b) for a, b in ("()", "{}", "[]"))
    return is_balanced and _USUAL_COMMANDS.issuperset(_COMMAND.findall(latex))
