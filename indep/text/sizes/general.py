"""Whether a text asks about every size, and each way in which it can be read so."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from indep.kernel.core.errors import InputError, OversizeError
from indep.text.elaborate.ambiguity import likeliest
from indep.text.elaborate.choices import Option, each_reading
from indep.text.elaborate.declarations import Declarations
from indep.text.elaborate.passes import Reading
from indep.text.sizes.lines import General, Header, Stated
from indep.text.sizes.sized_text import SizedText, only_there
from indep.text.sizes.states import shows_states
from indep.text.syntax import tree

Content = TypeVar("Content")
# Without one of these no graph has a size or a position, so a large one is parsed only once.
_MAY_HAVE_LETTER = re.compile(r"[_^]\s*[{(]|\bfor\b|\\forall|∀|\.\.|dots|[…⋯]")


# The readings for every size; and if the text can also be one finite question, that one's options.
Ways = tuple[list[General], tuple[Option, ...] | None]


_MEMBERS = Option(
    "each index of a sum names another variable",
    "name them all in some line, as in P(X_{1:N}) >= 0",
)


def read_in_general(
    headers: Sequence[Header], lines: Sequence[Stated], declarations: Declarations
) -> Ways:
    """`declarations` has only what the caller gave as arguments, and is left as it is."""
    is_file = any(h.keyword == "model" and h.text.strip().startswith('"') for h in headers)
    has_one_size = declarations.model is not None or is_file or not declarations.allows_sizes
    if has_one_size or not lines or not _may_be_general(headers, lines):
        return [], ()
    text = SizedText(headers, lines, declarations)
    if not text.is_general and not text.has_positions:
        return [], ()
    if shows_states([line.node for line in lines]) and (finite := text.as_sums_over_states()):
        return [finite], None
    try:
        readings = each_reading(text.read)
    except OversizeError:
        raise
    except InputError:
        if text.is_general:
            raise
        return [], ()  # X_{t+1} is then a name like any other
    if finite := text.as_sums_over_states():
        return [*(r._replace(options=(*r.options, _MEMBERS)) for r in readings), finite], None
    if text.is_general or text.graph or not text.shared:
        return readings, None
    return [r for r in readings if only_there(text.shared) not in r.options], (
        only_there(text.shared),
    )


def all_readings(
    ways: Ways,
    read: Callable[[General | None], list[Reading[Content]]],
) -> list[Reading[Content]]:
    """`read` runs both passes; given None, on the text as one finite question."""
    generals, finite = ways
    if not generals:
        return read(None)
    readings, errors = [], []
    for general in generals if finite is None else (None, *generals):
        options, notes = (general.options, general.notes) if general else (finite or (), ())
        try:
            readings += [
                replace(r, options=r.options + options, notes=r.notes + notes, is_likely=True)
                for r in likeliest(read(general))
            ]
        except OversizeError:
            raise
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings


def _may_be_general(headers: Sequence[Header], lines: Sequence[Stated]) -> bool:
    if any(header.keyword == "dag" for header in headers):
        return True
    if any(h.keyword in ("model", "let") and _MAY_HAVE_LETTER.search(h.text) for h in headers):
        return True
    kinds = tree.Span, tree.IndexRange, tree.IndexSum, tree.Row, tree.Dots, tree.Others
    return any(isinstance(node, kinds) for node in tree.walk([line.node for line in lines]))
