"""Powers that are not of all that stands before them: E[XY^2], and E(X - c)^2."""

from dataclasses import replace

from indep.text.elaborate.choices import Option
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.reals import factors_here, factors_in_name
from indep.text.syntax import tree

_OF_THE_MEAN = Option("the power is of the mean", "write it as in (E[X + Y])^2")
_IN_THE_MEAN = Option("the power is inside the mean", "write it as in E[(X + Y)^2]")


def with_power_moved(context: Context, node: tree.Power, scope: Scope) -> tree.Expression | None:
    """None if the power is of its whole base."""
    match node.base:
        case tree.Call(arguments=None, name=name) if not name.quoted:
            *first, last = factors_here(context, context.naming.single(name, scope.indices), scope)
            if first:
                factors: list[tree.Expression] = [_number(node, part) for part in first]
                factors.append(replace(node, base=_number(node, last)))
                return tree.Factors(node.at, tuple((1, factor) for factor in factors))
        case tree.Moment(kind="E", parts=(body,), given=None) as mean:
            if _is_power_inside(context, body):
                return replace(mean, parts=(replace(node, base=tree.Bracketed(body.at, body)),))
    return None


def _number(beside: tree.Node, name: str) -> tree.Call:
    return tree.Call(beside.at, tree.Name(beside.at, name))


def _is_power_inside(context: Context, body: tree.Expression) -> bool:
    """Many books let one pair of brackets serve both the mean and the power.

    The other means of the question may show that this writer does not.
    """
    raised = context.usage.raised_in_means
    match body:
        case tree.Terms(terms=((1, value), (-1, centre))) if _is_mean_of(value, centre):
            return True  # or it would be a long way to write 0
        case tree.Terms():
            is_doubtful = tree.Bracketed not in raised
        case tree.Factors() | tree.Moment():
            is_doubtful = not raised
        case tree.Call(arguments=None, name=name):
            is_doubtful = not raised and len(factors_in_name(context, name.text)) > 1
        case _:
            return False
    return is_doubtful and bool(context.choices.pick(_OF_THE_MEAN, _IN_THE_MEAN))


def _is_mean_of(value: tree.Expression, centre: tree.Expression) -> bool:
    if isinstance(centre, tree.Bracketed):
        centre = centre.inner
    return isinstance(centre, tree.Moment) and (centre.kind, centre.parts) == ("E", (value,))
