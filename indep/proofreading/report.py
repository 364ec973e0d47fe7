"""What proofreading gives: the formulas of a document, each with its status."""

from collections.abc import Iterable

from indep.api.frozen import Frozen
from indep.proofreading.formula import Formula, tally
from indep.proofreading.html import page_of
from indep.render.blocks import Block, Text
from indep.render.display import Displayed


class DocumentReport(Frozen, Displayed):
    """Print it to see the refuted formulas, and a tally."""

    formulas: tuple[Formula, ...]
    warnings: tuple[str, ...]  # such as a file that could not be input

    def __init__(self, formulas: Iterable[Formula], warnings: Iterable[str] = ()) -> None:
        self.__dict__.update(formulas=tuple(formulas), warnings=tuple(warnings))

    @property
    def _refuted(self) -> list[Formula]:
        return [formula for formula in self.formulas if formula.status == "refuted"]

    def to_html(self) -> str:
        """One page that needs no other file, with each formula and its evidence."""
        return page_of(self.formulas, self.warnings)

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = [Text(f"warning: {warning}") for warning in self.warnings]
        for formula in self._refuted:
            blocks += [Text(f"{formula._place}: refuted: {formula.text}"), Text(formula.why)]
            blocks += formula._evidence()
        return [*blocks, Text(tally(self.formulas))]

    def __str__(self) -> str:
        warnings = (f"warning: {warning}" for warning in self.warnings)
        return "\n\n".join([*warnings, *map(str, self._refuted), tally(self.formulas)])

    def __repr__(self) -> str:
        return f"<DocumentReport: {tally(self.formulas)}>"
