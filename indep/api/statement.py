"""An independence statement that prints."""

from collections.abc import Iterable, Mapping
from typing import Any

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Independence
from indep.models.states import read_names, refuse_repeats
from indep.render.blocks import Block, formulas
from indep.render.display import Displayed
from indep.text.printing.printer import printed, write_claim
from indep.text.reading import parse_claim


class Statement(Independence, Displayed):
    """`x _||_ y | z`. It is accepted wherever the text of a claim is.

    Each part is a name or several, and is kept as a tuple. `context` fixes states, as {"W": 1}.
    """

    def __init__(self, x: Any, y: Any, z: Any = (), context: Any = ()) -> None:
        sides = [read_names(() if part is None else part) for part in (x, y, z)]
        fixed = _read_context(context)
        names = [*(name for side in sides for name in side), *(name for name, _ in fixed)]
        if "" in (x, y, z):
            raise InputError("a variable of the statement has no name; for no variable, pass ()")
        refuse_repeats(names, "the variables of the statement")
        super().__init__(sides[0], sides[1], sides[2], fixed)

    @classmethod
    def parse(cls, text: str) -> "Statement":
        """The statement that a text such as "A _||_ B | C, W=1" makes, in any notation."""
        claim = parse_claim(text)
        if not isinstance(claim, Independence):
            raise InputError(f"{write_claim(claim)} is not one independence, such as A _||_ B | C")
        return as_statement(claim)

    def to_latex(self) -> str:
        """The statement as inline mathematics, between dollar signs."""
        from indep.render.latex import formula

        return f"${formula(printed(self))}$"

    def _repr_latex_(self) -> str:
        return self.to_latex()

    def _blocks(self) -> list[Block]:
        return [formulas([printed(self)])]

    def __str__(self) -> str:
        return write_claim(self)

    def __repr__(self) -> str:
        return f"<{self}>"


def _read_context(context: Any) -> tuple[tuple[str, str], ...]:
    listed = context.items() if isinstance(context, Mapping) else () if context is None else context
    pairs = list(listed) if isinstance(listed, Iterable) else [listed]
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise InputError(f'the context is a dict such as {{"W": 1}}, not {context!r}')
    return tuple((str(name), str(state)) for name, state in pairs)


def as_statement(claim: Independence) -> Statement:
    """Its parts are already sound, and long lists would pay for reading them again."""
    statement = object.__new__(Statement)
    vars(statement).update(x=claim.x, y=claim.y, z=claim.z, context=claim.context)
    return statement
