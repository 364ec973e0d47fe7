"""What other tools' attributes say about a node or an edge, in DOT, GML, GraphML or networkx."""

import re
from collections.abc import Mapping
from typing import Any

from indep.kernel.core.errors import InputError

SIGNS = {
    **dict.fromkeys(("->", "-->", "directed"), "->"),
    **dict.fromkeys(("<-", "<--"), "<-"),
    **dict.fromkeys(("<->", "bidirected"), "<->"),
    **dict.fromkeys(("--", "---", "undirected"), "--"),
}
CIRCLED = ("o->", "<-o", "o-o", "o--", "--o", "@->", "<-@", "@-@", "@--", "--@")

# Keys and the names of edges are compared in lower case, with no space, hyphen or underscore.
_SIGN_KEYS = ("edgetype", "type", "edge", "e", "direction", "edgekind")
_END_KEYS = (("sourceendpoint", "endpoint1"), ("targetendpoint", "endpoint2"))
_STATED = {
    **SIGNS,
    **{sign: sign.replace("o", "@") for sign in CIRCLED},
    "-": "--",
    "<-->": "<->",
    "o-": "@--",
    "-o": "--@",
    "o>": "@->",
    "<o": "<-@",
    "bidirectional": "<->",
    "nondirected": "@-@",
    "semiundirected": "@--",
    **dict.fromkeys(("semidirected", "partiallydirected", "partiallyoriented"), "@->"),
}
_LIKE_A_SIGN = re.compile(r"[-<>o@*x=.]*[-<>+][-<>o@*x=.]*|.*(?:directed|directional|circle).*")
_END_MARKS = {
    **dict.fromkeys(("arrow", "arrowhead", "head", "target", ">", "<"), ">"),
    **dict.fromkeys(("line", "tail", "none", "source", "-"), "-"),
    **dict.fromkeys(("circle", "o", "@"), "@"),
}

_TRUE, _FALSE = ("true", "yes", "1", "1.0", "t", "y"), ("false", "no", "0", "0.0", "f", "n")
_HIDING = {"hidden": True, "latent": True, "latents": True, "unobserved": True, "observed": False}
_NODE_TYPE_KEYS = ("type", "nodetype")
_ENDS = {"forward": (0, 1), "back": (1, 0), "both": (1, 1), "none": (0, 0)}
_DRAWN_KEYS = ("dir", "directed", "arrowhead", "arrowtail", "style")
_KNOWN_KEYS = {*_SIGN_KEYS, *_END_KEYS[0], *_END_KEYS[1], *_DRAWN_KEYS, *_HIDING, *_NODE_TYPE_KEYS}


def _joined(word: str) -> str:
    return re.sub(r"[-_ ]", "", word.lower())


def has_meaning(key: str) -> bool:
    """Whether an attribute of this name can change the graph."""
    return _joined(key) in _KNOWN_KEYS


def _plain(attributes: Mapping[Any, Any]) -> dict[str, str]:
    """pydot leaves the quotation marks on a value."""
    items = ((key, value) for key, value in attributes.items() if value is not None)
    return {_joined(str(key)): str(value).strip('" ').lower() for key, value in items}


def is_hidden(attributes: Mapping[Any, Any]) -> bool:
    hidden = False
    for key, value in _plain(attributes).items():
        if key in _HIDING and value not in ("", "nan"):
            if value not in _TRUE + _FALSE:
                raise InputError(f"the mark {key}={value[:40]!r} is neither true nor false")
            hidden |= (value in _TRUE) == _HIDING[key]
        elif key in _NODE_TYPE_KEYS:
            hidden |= _HIDING.get(value, False)
    return hidden


def sign_of(attributes: Mapping[Any, Any], directed: bool) -> str:
    """An edge is of the type that it states, or else what Graphviz would draw. @ is a circle."""
    marks = _plain(attributes)
    if marks.get("directed") in _TRUE + _FALSE:
        directed = marks["directed"] in _TRUE
    stated = {_stated_sign(key, marks[key]) for key in _SIGN_KEYS if key in marks}
    signs = sorted(filter(None, stated | {_sign_of_ends(marks, directed)}))
    if len(signs) > 1:
        raise InputError(f"an edge is marked both {signs[0]} and {signs[1]}; keep one mark")
    return signs[0] if signs else _drawn_sign(marks, directed)


def _stated_sign(key: str, value: str) -> str | None:
    """None for a type such as "causal", which says nothing of arrowheads."""
    if value in ("+", "-") and key != "edgetype":  # an effect's sign; an edgeType of - is a line
        return None
    sign = _STATED.get(value) or _STATED.get(_joined(value))
    if sign is None and _LIKE_A_SIGN.fullmatch(value[:40]):
        raise InputError(f"{key}={value[:40]!r} is no known kind of edge; write ->, <-> or --")
    return sign


def _sign_of_ends(marks: Mapping[str, str], directed: bool) -> str | None:
    first, second = (next((marks[k] for k in keys if marks.get(k)), "") for keys in _END_KEYS)
    if not (first or second):
        return None
    first, second = first or "line", second or ("arrow" if directed else "line")
    for end in (first, second):
        if end not in _END_MARKS:
            raise InputError(
                f"the end of an edge is an arrow, a line or a circle, not {end[:40]!r}"
            )
    return sign_of_marks(_END_MARKS[first], _END_MARKS[second])


def _drawn_sign(marks: Mapping[str, str], directed: bool) -> str:
    direction = marks.get("dir") or ("forward" if directed else "none")
    if direction not in _ENDS:
        raise InputError(f"dir is forward, back, both or none, not {direction[:40]!r}")
    tail, head = (
        marks.get(key, "normal") if drawn else "none"
        for key, drawn in zip(("arrowtail", "arrowhead"), _ENDS[direction], strict=True)
    )
    return sign_of_shapes(tail, head)


def sign_of_shapes(first: str, second: str) -> str:
    """The edge that Graphviz or yEd draws with these shapes at its ends."""

    def mark(shape: str) -> str:
        if shape == "none":
            return "-"
        return "@" if shape == "odot" or shape.endswith("circle") else ">"

    return sign_of_marks(mark(first), mark(second))


def sign_of_marks(first: str, second: str) -> str:
    """The edge with these marks at its ends: > for an arrowhead, - for a tail, @ for a circle."""
    sign = f"{first.replace('>', '<')}-{second}"
    return SIGNS.get(sign, sign)
