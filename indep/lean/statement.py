"""A question as a proposition. Lean cannot tell whether this is what was asked, so it is plain.

A proof and a refutation get the same `Question`, but for a model's fixed tables. No exported rule
reads their entries, so a proof is stated for all tables. A refutation has their numbers.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from indep.explain.core.scope import scope_of
from indep.kernel.core.budget import Budget
from indep.kernel.core.model import Model
from indep.kernel.core.question import Question
from indep.kernel.tables.instances import instantiate
from indep.lean.names import Names, comment, listed
from indep.lean.refusals import require_stateable
from indep.lean.tables import Table, numbered
from indep.text.names import listing
from indep.text.printing.spelling import headers_of, spelling

NO_LIMITS = """\
set_option maxRecDepth 100000
set_option maxHeartbeats 0
set_option linter.unusedVariables false"""
_LONGEST_PLAIN_LIST = 50  # a longer one needs a deeper recursion than Lean allows by default


class Statement:
    """`parameters` are the values of the model's symbols in a refutation."""

    def __init__(
        self, question: Question, holds: bool, parameters: Mapping[str, Fraction] | None = None
    ) -> None:
        require_stateable(question)
        self.question, self.holds, self.parameters = question, holds, parameters or {}
        self.names, model = Names(question), question.model
        self.fixed: list[Table] = []
        self.potentials: list[tuple[str, ...]] = []
        if model is None:
            return
        if not holds:
            factors = [instantiate(factor, self.parameters, Budget()) for factor in model.fixed]
            self.fixed = numbered(factors, self.names.states)
        if not model.directed:
            free = (factor for factor in model.factors if holds or factor.rows is None)
            self.potentials = list(dict.fromkeys(factor.scope for factor in free))

    @property
    def _is_widened(self) -> bool:
        return self.holds and self.question.model is not None and bool(self.question.model.fixed)

    @property
    def tables(self) -> str:
        return "tables" if self.fixed else "[]"

    def setting(self) -> dict[str, str]:
        """The hypotheses that come before the premises, by the names that they have in a proof."""
        hypotheses, model = {}, self.question.model
        if model is not None and model.directed:
            hypotheses["model"] = f"d.BayesNet graph {self.tables}"
        elif model is not None:
            allowed = "(0 ≤ ·)" if self._is_widened else "(0 < ·)"
            hypotheses["model"] = f"d.MarkovNet variables potentials {allowed} {self.tables}"
        if self.question.positive:
            hypotheses["positive"] = "d.Positive variables"
        for place, count in enumerate(self._counts_of_states()):
            hypotheses[f"states{place}"] = count
        return hypotheses

    def _counts_of_states(self) -> Iterator[str]:
        if self._is_widened:
            return
        names, having = self.names, defaultdict(list)
        for name in names.variables:
            if count := len(names.states(name)):  # to name a state is to say that it exists
                having["=" if names.declared.get(name) else "≥", count].append(name)
        for (sign, count), group in sorted(having.items()):
            whose = "variables" if len(group) == len(names.variables) else names.group(group)
            yield f"(∀ v ∈ {whose}, d.states v {sign} {count})"

    def text(self) -> str:
        names, question = self.names, self.question
        stated = map(names.proposition, (*question.premises, question.claim))
        implication = " →\n  ".join([*self.setting().values(), *stated])
        in_tables = dict.fromkeys(name for table in self.fixed for name in table.scope)
        verdict = "Question K" if self.holds else "¬Question K"
        return "\n".join(
            [
                *map(comment, self._in_our_notation()),
                "",
                *self._options(),
                *names.definitions(in_tables),
                *self._model_definitions(),
                "",
                "def Question (K : Type) [OrderedField K] : Prop := ∀ d : Dist K,",
                f"  {implication}",
                "",
                f"def Claim : Prop := ∀ (K : Type) [OrderedField K], {verdict}",
            ]
        )

    def _options(self) -> list[str]:
        lengths = [len(self.names.variables), len(self.potentials), len(self.question.premises)]
        is_long = max(*lengths, sum(len(table.rows) for table in self.fixed)) > _LONGEST_PLAIN_LIST
        return [NO_LIMITS] if is_long else []

    def _model_definitions(self) -> Iterator[str]:
        names, model = self.names, self.question.model
        if model is None or not model.directed:
            yield f"def variables : List Nat := {names.group(names.variables)}"
        if model is None:
            return
        tables = [table.written(names) for table in self.fixed]
        if model.directed:
            yield comment("Each variable, with its parents.")
            yield _list_of("graph", "Nat × List Nat", names.families(dict(model.parents)))
            yield "noncomputable def variables : List Nat := graph.map (·.1)"
            children = (names.variable(table.scope[-1]) for table in self.fixed)
            tables = [f"({child}, {table})" for child, table in zip(children, tables, strict=True)]
        else:
            yield _list_of("potentials", "List Nat", list(map(names.group, self.potentials)))
        if tables:
            yield _list_of("tables", "Nat × Table" if model.directed else "Table", tables)

    def _in_our_notation(self) -> Iterator[str]:
        question, setting = self.question, self.question.setting
        spelled = spelling([question.claim, *question.premises], setting.declared)
        yield f"Asked of {scope_of(setting, question.claim)}."
        for line in (*headers_of(setting, spelled), *map(spelled, question.premises)):
            yield f"Given: {line}"
        yield f"{'Proved' if self.holds else 'Refuted'}: {spelled(question.claim)}"
        if question.model is not None:
            yield from self._remarks_on(question.model)

    def _remarks_on(self, model: Model) -> Iterator[str]:
        if model.hidden:
            hidden = listing(
                [name for name in model.states if name in model.hidden], len(model.hidden)
            )
            yield f"Hidden: {hidden}. Below they are variables like the others."
        if self._is_widened:
            yield "It is stated for any states and any tables, the model's own among them."
        elif not self.holds:
            for symbol, assumptions in model.symbols.items():
                what = f"exp({symbol})" if "exp" in assumptions else symbol
                yield f"The tables are the model's at {what} = {self.parameters[symbol]}."


def _list_of(name: str, kind: str, entries: Sequence[str]) -> str:
    """One entry a line, if there are more than a few."""
    head, flat = f"noncomputable def {name} : List ({kind}) :=", listed(entries)
    return f"{head} {flat}" if len(flat) < 50 else head + " [\n  " + ",\n  ".join(entries) + "]"
