"""Definitions that are known by their shape, though one side is beyond the language."""

import re

from indep.kernel.core.errors import InputError
from indep.proofreading.formulas import Claimed, has_probability
from indep.text.syntax import tree
from indep.text.syntax.claims import parse_expression_text
from indep.text.syntax.macros import MACROS

_EQUALS = re.compile(r"=|:=|[≡≔≜∝]|\\(?:equiv|triangleq|coloneqq?|doteq|defeq|propto)")
_COMMAND = re.compile(r"\\([a-zA-Z]+)")
_USUAL_COMMANDS = {
    *MACROS,
    *("frac", "exp", "log", "ln", "sqrt", "binom", "choose", "det", "top", "int", "infty"),
    *("hat", "tilde", "max", "min", "begin", "end", "mathbbm", "Vert", "partial"),
}


def laid_down_unread(claimed: Claimed, defines_name: bool) -> str:
    """Why a formula that could not be read is an assumption all the same, if it is one."""
    right = claimed.right
    if claimed.first or not _EQUALS.fullmatch(claimed.relation) or not _is_whole(right):
        return ""
    if defines_name:
        return f"It defines {claimed.left}."
    if has_probability(right) or not re.search(r"[A-Za-z]", right):
        return ""
    try:
        left = parse_expression_text(claimed.left)
    except InputError:
        return ""
    if not isinstance(left, tree.Chance):
        return ""
    return f"It gives a formula for {claimed.left}, which is taken on trust."


def _is_whole(latex: str) -> bool:
    is_balanced = all(latex.count(a) == latex.count(b) for a, b in ("()", "{}", "[]"))
    return is_balanced and _USUAL_COMMANDS.issuperset(_COMMAND.findall(latex))
