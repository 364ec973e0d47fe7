"""The answer to a question. One that is proved or refuted exists only if the kernel agreed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import product
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, cast

from indep.api.conditions import conditions
from indep.api.deciding import decide_as_meant
from indep.api.follow_ups import contradict, has_no_instance, needed_premises, true_value
from indep.api.frozen import Frozen
from indep.api.kinds import from_data, from_matrix
from indep.api.progress import terminal_progress
from indep.api.statement import Statement, as_statement
from indep.api.table import Table
from indep.explain.core.opening import opening
from indep.explain.core.remarks import remarks_on_failure
from indep.explain.core.scope import scope_of
from indep.explain.refutations import argument, failing_statement
from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import CertificateError, InputError, LimitError
from indep.kernel.core.language import Equation, Identifiable, Independence, Node, intervenes
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question
from indep.kernel.core.rule import model_of
from indep.kernel.core.schema import write
from indep.kernel.core.wellformed import has_information
from indep.kernel.judgement import Judgement, Status
from indep.kernel.tables.instances import joint_of
from indep.kernel.wellformed import check_question
from indep.models.circuits import tables_of
from indep.models.linear import vanishing_minors
from indep.models.symbols import to_sympy
from indep.models.witnesses import instance_model, on_all_variables
from indep.render.blocks import Block, Text, as_text
from indep.render.display import Displayed, draw
from indep.saved.records import FORMAT, READING, SavedVerdict, Trees
from indep.saved.size_limit import padded
from indep.search.core.connectives import CONTRADICTORY
from indep.search.core.scheduler import Answer
from indep.search.vacuity import remarks_on_vacuity, why_vacuous
from indep.text.notation import Math
from indep.text.printer import printed
from indep.text.reading import with_hints
from indep.text.spelling import headers_of, spelling

if TYPE_CHECKING:
    from indep.api import BayesNet, Covariance, Distribution, MarkovNet
    from indep.render.picture.scene import Scene


class Verdict(Frozen, Displayed):
    """Proved with a proof, refuted with a counterexample, or unknown with what was tried.

    Print it to see why. It is true if proved and false if refuted; an unknown one is neither.
    """

    _judgement: Judgement
    _notes: tuple[str, ...]

    _searching: bool
    _timeout: float | None

    def __init__(self, answer: Answer, budget: Budget, searching: bool = False) -> None:
        """With `searching`, its remarks may rest on further questions, asked when first needed."""
        found, notes = answer
        if not searching:
            notes += tuple(remarks_on_vacuity(found, budget))
        self.__dict__.update(
            _judgement=found, _notes=notes, _searching=searching, _timeout=budget.timeout
        )

    def __getstate__(self) -> dict[str, Any]:
        return {key: vars(self)[key] for key in ("_judgement", "_notes", "_searching", "_timeout")}

    @property
    def _question(self) -> Question:
        return self._judgement.question

    @property
    def _scope(self) -> str:
        return scope_of(self._question.setting, self._question.claim)

    def __bool__(self) -> bool:
        if self.status == "unknown":
            raise ValueError(f"{self.claim} is unknown, so neither true nor false; test .status")
        return self.status == "proved"

    @property
    def status(self) -> Status:
        return self._judgement.status

    @cached_property
    def _spelled(self) -> Callable[[Node], Math]:
        question, setting = self._question, self._question.setting
        return spelling([question.claim, *question.premises], setting.declared, setting.functions)

    @property
    def claim(self) -> str:
        """As it was read, with each abbreviation written out."""
        return str(self._spelled(self._question.claim))

    @property
    def premises(self) -> tuple[str, ...]:
        """The lines that declare states and functions come first."""
        question = self._question
        return tuple(
            map(
                str,
                (
                    *headers_of(question.setting, self._spelled),
                    *map(self._spelled, question.premises),
                ),
            )
        )

    @cached_property
    def used_premises(self) -> tuple[str, ...]:
        """The premises that this proof needs. Another proof may need others, or fewer."""
        if self.status != "proved":
            raise InputError(f"only a proof uses premises, and this verdict is {self.status}")
        return tuple(str(self._spelled(own)) for own in needed_premises(self._judgement))

    @property
    def certificate(self) -> Mapping[str, Any] | None:
        """The plain data that the kernel checked."""
        return cast(Mapping[str, Any] | None, self._judgement.certificate)

    @property
    def rules(self) -> tuple[str, ...]:
        """The names of the kernel's rules that the certificate uses."""
        derivation = self._judgement.derivation
        return tuple(sorted(derivation.rules())) if derivation else ()

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Remarks; for an unknown verdict, what was tried and which limit stopped it."""
        notes = self._notes
        if self._judgement.instance is not None:
            notes += tuple(remarks_on_failure(self._question, self._judgement.instance))
        question = self._question
        doubtful = self._searching and self.status == "proved" and CONTRADICTORY not in notes
        if doubtful and contradict(question.premises, question.setting, self._timeout):
            notes = (CONTRADICTORY, *notes)
        return tuple(dict.fromkeys(notes))

    @cached_property
    def _true_value(self) -> list[Block]:
        return true_value(self._judgement, self._timeout) if self._searching else []

    @cached_property
    def counterexample(self) -> BayesNet | MarkovNet | Distribution | Covariance | None:
        """A model with numbers, or a covariance matrix, in which the claim fails."""
        if isinstance(found := self._judgement.witness, Gaussian):
            return from_matrix(on_all_variables(self._question, found))
        instance = self._judgement.instance
        return None if instance is None else from_data(instance_model(self._question, instance))

    @cached_property
    def formula(self) -> str | None:
        """For an effect that is identified, what it equals in the observed distribution."""
        claim, step = self._question.claim, self._judgement.derivation
        if self.status != "proved" or step is None or not isinstance(claim, Identifiable):
            return None
        return str(printed(step.details))

    @cached_property
    def _witnesses(self) -> tuple[Instance, ...]:
        claim, step = self._question.claim, self._judgement.derivation
        if self.status != "refuted" or step is None or not isinstance(claim, Identifiable):
            return ()
        circuits = step.rule.first, step.rule.second
        return tuple(tables_of(own, model_of(self._question), claim.query) for own in circuits)

    @cached_property
    def witnesses(self) -> tuple[BayesNet, ...] | None:
        """For an effect that is not identifiable, two networks with the same positive observed
        distribution and different answers. Raises LimitError if their tables are too large.
        """
        found = (from_data(instance_model(self._question, own)) for own in self._witnesses)
        return cast("tuple[BayesNet, ...]", tuple(found)) or None

    def _identification(self) -> tuple[str | None, tuple[Instance, ...] | None]:
        """As saved. Where tables are too large, the certificate alone has the witnesses."""
        try:
            return self.formula, self._witnesses or None
        except LimitError:
            return None, None

    @property
    def parameters(self) -> Mapping[str, Fraction]:
        """The values that the counterexample gives to the user's symbols."""
        instance = self._judgement.instance
        return MappingProxyType(instance.parameters if instance else {})

    @property
    def functions(self) -> Mapping[str, Any]:
        """The counterexample's value for each constant, and its table for each function."""
        instance, declared = self._judgement.instance, self._question.setting
        joint = joint_of(declared, instance, Budget()) if instance else None
        found: dict[str, Any] = {}
        for name, table in joint.functions.items() if joint else ():
            every = product(*(joint.states[own] for own in table.scope)) if joint else ()
            values = {c: to_sympy((table.rows or {}).get(c, Fraction(0)), {}) for c in every}
            found[name] = Table(table.scope, values) if table.scope else values[()]
        return MappingProxyType(found)

    @property
    def statement(self) -> Statement | None:
        """For a refuted claim about a graph, the statement that shows it, if one does."""
        found = failing_statement(self._judgement)
        return as_statement(found) if found else None

    @property
    def conditions(self) -> list[Any]:
        """Factored sympy polynomials in the model's symbols; the claim holds where all vanish."""
        claim, model = self.statement or self._question.claim, self._question.model
        if self.status == "proved":
            return []
        if (
            model is None
            or not isinstance(claim, Independence | Equation)
            or has_information(claim)
        ):
            raise InputError("only an independence or an equation on a model has conditions")
        if self._question.gaussian and isinstance(claim, Independence):
            return vanishing_minors(model, claim, Budget())
        try:
            return conditions(model, claim, Budget())
        except CertificateError as error:
            raise InputError(f"there are no conditions: {error}") from None

    def to_dict(self) -> dict[str, Any]:
        """Self-contained JSON data, which `verify` checks again."""
        question = self._question
        saved = SavedVerdict(
            FORMAT,
            self.status,
            self.claim,
            self.premises,
            question.positive,
            question.setting.matrix or question.model,
            Trees(
                question.claim,
                question.premises,
                question.setting.states,
                question.setting.functions,
            ),
            self._judgement.derivation and self._judgement.derivation.rule,
            self._judgement.witness,
            self.notes,
            (question.setting.causal and not intervenes(question.claim, *question.premises))
            or None,
            *self._identification(),
            gaussian=question.gaussian or None,
            scope=self._scope,
            reading=READING,
        )
        return padded(write(saved), self._judgement.effort)

    def _argument(self) -> list[Block]:
        return argument(self._judgement) + self._true_value

    def _blocks(self) -> list[Block]:
        return [
            *opening(self._question, self.status, self._spelled),
            *self._argument(),
            *map(Text, self.notes),
        ]

    def _scene(self) -> Scene | None:
        from indep.explain.graphs.drawing import effect_scene, verdict_scene

        if self._question.setting.causal and self.status == "refuted":
            scene = effect_scene(self._question, self._judgement.derivation)
            return scene or verdict_scene(self._question, self.status, self.statement)
        return verdict_scene(self._question, self.status, self.statement)

    def to_svg(self) -> str:
        """A picture of the graph, with the active path or the variables that block each path."""
        scene = self._scene()
        if scene is None:
            raise InputError("there is no graph to draw: this verdict is not about a network")
        return draw(scene)

    def __str__(self) -> str:
        return as_text(self._blocks())

    def __repr__(self) -> str:
        return f"<Verdict {self.status}: {self.claim}>"


def ask(question: Question, budget: Budget, method: str | None = None, *remarks: str) -> Verdict:
    """A claim that could not fail, for want of a value, is refused."""
    verdict = seek_counterexample(question, budget, method, *remarks)
    if verdict.status != "refuted" and (cause := why_vacuous(question, budget)):
        raise InputError(cause)
    if verdict.status != "refuted" and has_no_instance(question.setting, budget.timeout):
        raise InputError(
            "no values of the symbols make every entry of the model's tables non-negative, so it "
            "would satisfy any claim; correct the entries, or the symbols' assumptions"
        )
    return verdict


def seek_counterexample(
    question: Question, budget: Budget, method: str | None = None, *remarks: str
) -> Verdict:
    with with_hints(question.setting):
        check_question(question, Budget())
    with terminal_progress(question.model is None) as progress:
        judgement, notes = decide_as_meant(question, budget, method, progress)
    return Verdict(Answer(judgement, notes + remarks), budget, searching=True)
