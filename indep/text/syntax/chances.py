"""A probability, under each of the letters and subscripts that books give it."""

import re
from contextlib import suppress
from dataclasses import replace

from indep.kernel.core.errors import InputError
from indep.text.names import run_together, spelled_out
from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.entries import Within, read_entries
from indep.text.syntax.indexed import name_from_text, read_name

_USUAL = re.compile(r"(?:Prob|Pr|P|p|ℙ)\s*(?=[(\[{])")
# These may be declared as functions too.
_OTHER = re.compile(
    r"(?P<letter>Pr|pi|[PpℙqQπf])"
    r"(?:_(?:(?P<bare>\w+)|\{(?P<braced>(?:[^{}]|\{[^{}]*\}){1,200})\}))?\s*(?=[(\[])"
)
_LETTERS = {"Pr": "P", "p": "P", "ℙ": "P", "π": "pi"}
_PARAMETERS = re.compile(r";((?:[^()\[\]|]|\([^()]*\)){1,200})")


def read_chance(cursor: Cursor) -> tree.Chance | None:
    """If no probability can stand here, nothing is taken."""
    at, start = cursor.place, cursor.token
    if cursor.take_pattern(_USUAL):
        return replace(_conditional(cursor, "P"), at=at)
    if not (head := cursor.sees_pattern(_OTHER)):
        return None
    function = None
    with suppress(InputError):
        name = read_name(cursor)
        with cursor.nested(cursor.take("(", "[") or cursor.expect("(")):
            function = tree.Call(at, name, read_entries(cursor, Within.ARGUMENTS))
    cursor.token = start
    cursor.take_pattern(_OTHER)
    letter = _LETTERS.get(head["letter"], head["letter"])
    try:
        chance = replace(_conditional(cursor, letter), at=at, function=function)
    except InputError:
        if letter == "P":
            raise
        cursor.token = start  # a constant, and then a bracket
        return None
    below = "".join((head["bare"] or head["braced"] or "").split())
    if below and (with_states := _with_variables(chance, below)):
        return replace(with_states, names_variables=True)
    return replace(chance, parameter=spelled_out(below) + chance.parameter)


def _conditional(cursor: Cursor, letter: str) -> tree.Chance:
    at, given, parameter = cursor.place, None, ""
    with cursor.nested(cursor.advance()):
        events = read_entries(cursor, Within.EVENTS)
        if cursor.take("|", "given"):
            given = read_entries(cursor, Within.CONDITIONS)
        if cursor.sees(";"):
            parameter = _parameter(cursor)
        if cursor.sees("|"):
            raise cursor.place.error("a probability has one bar; join the conditions with a comma")
    return tree.Chance(at, letter, events, given, parameter)


def _parameter(cursor: Cursor) -> str:
    at, written = cursor.place, cursor.take_pattern(_PARAMETERS)
    parameter = spelled_out("".join(written[1].split())) if written else ""
    if not parameter or re.fullmatch(r"[A-Z](?:_?\w)?(?:=.*)?(?:,.*)?", parameter):
        raise at.error(
            "a semicolon stands before parameters, as in p(x; θ); for a joint, write a comma"
        )
    return re.sub("[{}]", "", parameter)


def _with_variables(chance: tree.Chance, below: str) -> tree.Chance | None:
    """p_{Y|X}(y | x) as P(Y=y | X=x), if the subscript names a variable for each argument."""
    front, _, back = re.sub("[{}]", "", below).replace("∣", "|").partition("|")
    events = _paired(front, chance.events)
    if events is None:
        return None
    if not back:
        return replace(chance, events=events)
    if chance.given is None:  # as in p_{X|Y=y}(x)
        stated = [condition.partition("=") for condition in back.split(",")]
        if not all(name and state for name, _, state in stated):
            return None
        at = chance.at
        conditions = (
            tree.Stated(at, name_from_text(at, name), "=", name_from_text(at, state))
            for name, _, state in stated
        )
        return replace(chance, events=events, given=tree.Group(at, tuple(conditions)))
    given = _paired(back, chance.given)
    return None if given is None else replace(chance, events=events, given=given)


def _paired(written: str, arguments: tree.Group) -> tree.Group | None:
    variables = written.split(",")
    if len(variables) != len(arguments.entries):
        variables = run_together(written)
    if len(variables) != len(arguments.entries):
        return None
    entries: list[tree.Entry] = []
    for variable, state in zip(variables, arguments.entries, strict=True):
        if not isinstance(state, tree.Name):
            return None
        if variable == state.text:
            entries.append(state)
        elif re.fullmatch(r"[A-Z]\w*", variable) and not state.text[:1].isupper():
            entries.append(tree.Stated(state.at, name_from_text(state.at, variable), "=", state))
        else:
            return None
    return replace(arguments, entries=tuple(entries))
