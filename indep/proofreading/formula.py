"""One formula of a document, with its status and its evidence."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

from indep.api.frozen import Frozen
from indep.api.verdict import Verdict
from indep.documents.parts import Place
from indep.render.blocks import Block, Text, as_text
from indep.text.names import printable

Status = Literal["proved", "assumed", "refuted", "unknown", "skipped"]
STATUSES: tuple[Status, ...] = get_args(Status)
DENIED_IN_MODEL = "In the model, the independence that it denies fails in general."


class Remark(NamedTuple):
    why: str
    needs: tuple[str, ...] = ()


class Formula(Frozen):
    """One claim of a document, or one link of a chain. `text` has the macros expanded."""

    file: str  # empty for a text
    line: int
    cell: int | None  # in a notebook, counted from 1; `line` is then counted within it
    text: str
    status: Status
    _source: str  # as it was typed
    _remark: str | Remark | Callable[[], Remark]
    _verdict: Callable[[], Verdict] | Verdict | None

    def __init__(
        self,
        place: Place,
        text: str,
        status: Status,
        remark: str | Remark | Callable[[], Remark],
        verdict: Callable[[], Verdict] | Verdict | None,
        source: str = "",
    ) -> None:
        """What is given as a function is worked out when it is first needed."""
        self.__dict__.update(place._asdict(), text=text, status=status)
        self.__dict__.update(_remark=remark, _verdict=verdict, _source=source)

    @property
    def _place(self) -> Place:
        return Place(self.file, self.line, self.cell)

    @cached_property
    def _said(self) -> Remark:
        remark = self._remark() if callable(self._remark) else self._remark
        return Remark(remark) if isinstance(remark, str) else remark

    @property
    def why(self) -> str:
        return self._said.why

    @property
    def needs(self) -> list[str]:
        """Of an assumed formula, weakest independences that together give it."""
        return list(self._said.needs) if self.status == "assumed" else []

    @cached_property
    def verdict(self) -> Verdict | None:
        """The proof or the counterexample. An assumed formula has one that shows it is no law."""
        return self._verdict() if callable(self._verdict) else self._verdict

    @property
    def rules(self) -> tuple[str, ...]:
        """The names of the kernel's rules that its verdict uses."""
        return () if self.verdict is None else self.verdict.rules

    def to_dict(self) -> dict[str, Any]:
        """JSON data, whose verdict `verify` checks again."""
        return {
            **self._place._asdict(),
            "text": self.text,
            "status": self.status,
            "why": self.why,
            "needs": self.needs,
            "verdict": None if self.verdict is None else self.verdict.to_dict(),
        }

    def _evidence(self) -> list[Block]:
        return [] if self.verdict is None else self.verdict._argument()

    def __str__(self) -> str:
        blocks = [Text(self.why), *(self._evidence() if self.status == "refuted" else [])]
        is_as_typed = "".join(self._source.split()).rstrip(".,") in "".join(self.text.split())
        if self.status == "refuted" and not is_as_typed:
            blocks.insert(0, Text(f"Source: {self._source}"))
        details = (f"    {line}".rstrip() for line in as_text(blocks).split("\n"))
        return "\n".join([f"{self._place}: {self.status}: {printable(self.text)}", *details])

    def __repr__(self) -> str:
        return f"<Formula {self._place}, {self.status}: {printable(self.text)}>"


def tally(formulas: Sequence[Formula]) -> str:
    if not formulas:
        return "no formula makes a claim about probability"
    counts = Counter(formula.status for formula in formulas)
    listed = (f"{counts[s]} {s}" for s in STATUSES if counts[s] or s == "refuted")
    return f"{len(formulas)} formula{'' if len(formulas) == 1 else 's'}: {', '.join(listed)}"
