"""The answer to a question. One that is proved or refuted exists only if the kernel agreed."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import product
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Protocol, cast

from indep import api
from indep.api.frozen import Frozen
from indep.api.statement import Statement, as_statement
from indep.api.table import Table
from indep.api.undefined import remarks_on_vacuity
from indep.explain.core.needs import needed_premises
from indep.explain.core.opening import opening
from indep.explain.core.remarks import remarks_on_failure
from indep.explain.core.scope import scope_of
from indep.explain.refutations import argument, failing_statement
from indep.explain.sizes.members import with_members_set
from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import CertificateError, InputError, LimitError
from indep.kernel.core.language import (
    Claim,
    Equation,
    Identifiable,
    Independence,
    Node,
    has_logarithm,
    intervenes,
)
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.rule import model_of
from indep.kernel.core.schema import write
from indep.kernel.judgement import Judgement, Status
from indep.kernel.sizes.written_out import AtSize
from indep.kernel.tables.instances import joint_of
from indep.models.circuits import tables_of
from indep.models.linear import vanishing_minors
from indep.models.symbols import to_sympy
from indep.models.witnesses import instance_model, on_all_variables
from indep.render.blocks import Block, Text, as_text
from indep.render.display import Displayed, draw
from indep.saved.records import FORMAT, READING, SavedVerdict, Trees
from indep.saved.size_limit import padded
from indep.text.printing.notation import Math
from indep.text.printing.printer import printed
from indep.text.printing.spelling import headers_of, spelling_in

if TYPE_CHECKING:
    from indep.api import BayesNet, Covariance, Distribution, MarkovNet
    from indep.render.picture.scene import Scene


class FollowUps(Protocol):
    """Further questions that an answer raises. They take searches, so `verify` asks none."""

    def contradict(self, premises: tuple[Claim, ...], setting: Setting) -> bool:
        """Whether it is proved that nothing in the setting meets them all."""

    def warnings(self, judgement: Judgement, notes: tuple[str, ...]) -> tuple[str, ...]:
        """What a reader should be told first, unless the notes have it."""

    def rounding(self, judgement: Judgement) -> list[Block]:
        """For a false claim, that it fails only by rounding, if it does."""

    def true_value(self, judgement: Judgement) -> list[Block]:
        """For a false claim about a number, what the premises say of that number."""


class Verdict(Frozen, Displayed):
    """Proved with a proof, refuted with a counterexample, or unknown with what was tried.

    Print it to see why. It is true if proved and false if refuted; an unknown one is neither.
    """

    _judgement: Judgement
    _notes: tuple[str, ...]
    _follow_ups: FollowUps | None

    def __init__(
        self,
        judgement: Judgement,
        budget: Budget,
        notes: tuple[str, ...] = (),
        follow_ups: FollowUps | None = None,
    ) -> None:
        """Whoever asked gives the `follow_ups`, which are asked when a remark first needs them."""
        if follow_ups is None:
            notes += tuple(remarks_on_vacuity(judgement, budget))
        self.__dict__.update(_judgement=judgement, _notes=notes, _follow_ups=follow_ups)

    def __getstate__(self) -> dict[str, Any]:
        return {key: vars(self)[key] for key in ("_judgement", "_notes", "_follow_ups")}

    @property
    def _question(self) -> Question:
        return self._judgement.question

    @property
    def _finite(self) -> Judgement:
        """The one that the counterexample belongs to."""
        return self._judgement.at_size or self._judgement

    @property
    def sizes(self) -> dict[str, int]:
        """Where a claim about every size is refuted, such as {"N": 3}; otherwise empty."""
        rule, sizes = self._judgement.rule, self._question.setting.sizes
        if not isinstance(rule, AtSize) or sizes is None:
            return {}
        return {letter: rule.values[letter] for letter in sizes.letters}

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
        return spelling_in(setting, [question.claim, *question.premises])

    @property
    def claim(self) -> str:
        """As it was read, with each abbreviation written out."""
        return str(self._spelled(self._question.claim))

    @property
    def premises(self) -> tuple[str, ...]:
        """The lines that declare states and functions come first."""
        headers = headers_of(self._question.setting, self._spelled)
        stated = map(self._spelled, self._question.premises)
        return tuple(map(str, (*headers, *stated)))

    @cached_property
    def used_premises(self) -> tuple[str, ...]:
        """The premises that this proof needs. Another proof may need others, or fewer."""
        if self.status != "proved":
            raise InputError(f"only a proof uses premises, and this verdict is {self.status}")
        needed = needed_premises(self._question, self._judgement.rule)
        return tuple(str(self._spelled(self._question.premises[index])) for index in needed)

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
            notes += tuple(remarks_on_failure(self._finite.question, self._judgement.instance))
        if self._follow_ups is not None:
            notes = self._follow_ups.warnings(self._judgement, notes) + notes
        return tuple(dict.fromkeys(notes))

    @cached_property
    def _rounding(self) -> list[Block]:
        return self._follow_ups.rounding(self._finite) if self._follow_ups else []

    @cached_property
    def _true_value(self) -> list[Block]:
        return self._follow_ups.true_value(self._finite) if self._follow_ups else []

    @cached_property
    def counterexample(self) -> BayesNet | MarkovNet | Distribution | Covariance | None:
        """A model with numbers, or a covariance matrix, in which the claim fails."""
        witness = self._judgement.witness
        if witness is None:
            return None
        if isinstance(witness, Gaussian):
            return api.Covariance(on_all_variables(self._question, witness))
        return api.from_data(instance_model(self._finite.question, witness))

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
        return tuple(
            tables_of(circuit, model_of(self._question), claim.query) for circuit in circuits
        )

    @cached_property
    def witnesses(self) -> tuple[BayesNet, ...] | None:
        """For an effect that is not identifiable, two networks with the same positive observed
        distribution and different answers. Raises LimitError if their tables are too large.
        """
        networks = (
            api.from_data(instance_model(self._question, instance)) for instance in self._witnesses
        )
        return cast("tuple[BayesNet, ...]", tuple(networks)) or None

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
        instance = self._judgement.instance
        if instance is None:
            return MappingProxyType({})
        joint = joint_of(self._finite.question.setting, instance, Budget())
        functions: dict[str, Any] = {}
        for name, table in joint.functions.items():
            rows = table.rows or {}
            cells = product(*(joint.states[variable] for variable in table.scope))
            values = {cell: to_sympy(rows.get(cell, Fraction(0)), {}) for cell in cells}
            functions[name] = Table(table.scope, values) if table.scope else values[()]
        return MappingProxyType(functions)

    @property
    def statement(self) -> Statement | None:
        """For a refuted claim about a graph, the statement that shows it, if one does."""
        failing = failing_statement(self._judgement)
        return as_statement(failing) if failing else None

    @property
    def conditions(self) -> list[Any]:
        """Factored sympy polynomials in the model's symbols; the claim holds where all vanish."""
        claim, model = self.statement or self._question.claim, self._question.model
        if self.status == "proved":
            return []
        if model is None or not isinstance(claim, Independence | Equation) or has_logarithm(claim):
            raise InputError("only an independence or an equation on a model has conditions")
        if self._question.gaussian and isinstance(claim, Independence):
            return vanishing_minors(model, claim, Budget())
        try:
            return api.vanishing_polynomials(model, claim, Budget())
        except CertificateError as error:
            raise InputError(f"there are no conditions: {error}") from None

    def to_dict(self) -> dict[str, Any]:
        """Self-contained JSON data, which `verify` checks again."""
        question = self._question
        has_no_do = not intervenes(question.claim, *question.premises)
        formula, witnesses = self._identification()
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
                question.setting.sizes,
                question.setting.continuous or None,
                question.setting.nats or None,
            ),
            self._judgement.derivation and self._judgement.derivation.rule,
            self._judgement.witness,
            self.notes,
            observed_positive=(question.setting.causal and has_no_do) or None,
            formula=formula,
            witnesses=witnesses,
            gaussian=question.gaussian or None,
            scope=self._scope,
            reading=READING,
        )
        return padded(write(saved), self._judgement.effort)

    def _argument(self) -> list[Block]:
        blocks = self._rounding + argument(self._judgement) + self._true_value
        return with_members_set(blocks, self._question.setting.sizes)

    def _blocks(self) -> list[Block]:
        asked = opening(self._question, self.status, self._spelled)
        return [*asked, *self._argument(), *map(Text, self.notes)]

    def _scene(self) -> Scene | None:
        from indep.explain.graphs.drawing import effect_scene, verdict_scene

        if self._question.setting.causal and self.status == "refuted":
            scene = effect_scene(self._question, self._judgement.derivation)
            return scene or verdict_scene(self._question, self.status, self.statement)
        return verdict_scene(self._finite.question, self.status, self.statement)

    def to_svg(self) -> str:
        """A picture of the graph, with the active path or the variables that block each path."""
        scene = self._scene()
        if scene is None:
            raise InputError("there is no graph to draw: this verdict is not about a network")
        return draw(scene)

    def to_lean(self, folder: str | os.PathLike[str]) -> None:
        """Write the question and its proof as Lean 4 files, or raise InputError with the cause."""
        from indep.lean.project import write_project
        from indep.lean.theorems import of_verdict

        write_project(of_verdict(self._judgement), folder)

    def __str__(self) -> str:
        return as_text(self._blocks())

    def __repr__(self) -> str:
        return f"<Verdict {self.status}: {self.claim}>"
