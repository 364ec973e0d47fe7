"""What a verdict or a proof file comes to in Lean: statements, each with its proof."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from indep.checker.proof_state import Steps
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import And, Claim
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question, Setting
from indep.kernel.judgement import Judgement
from indep.lean.names import comment
from indep.lean.proofs import EXPORTED_RULES, Step, proof_of
from indep.lean.refusals import NotExportableError, require_stateable
from indep.lean.statement import Statement
from indep.lean.witness import refutation_of


class Theorem(NamedTuple):
    """Lean text that defines `Claim`, and text that proves it as `proof`."""

    statement: str
    proof: str


def proved(question: Question, steps: Sequence[Step]) -> Theorem:
    statement = Statement(question, holds=True)
    return Theorem(statement.text(), f"theorem proof : Claim := {proof_of(statement, steps)}")


def refuted(question: Question, instance: Instance) -> Theorem:
    statement = Statement(question, holds=False, parameters=instance.parameters)
    definitions, term = refutation_of(statement, instance)
    return Theorem(statement.text(), "\n".join([*definitions, f"theorem proof : Claim := {term}"]))


def of_verdict(judgement: Judgement) -> Theorem:
    if judgement.rule is None:
        raise InputError("an unknown verdict has no proof or counterexample to export to Lean")
    with _refusing("this verdict", [judgement]):
        _require_exportable(judgement)
        if judgement.instance is not None:
            return refuted(judgement.question, judgement.instance)
        return proved(judgement.question, [(judgement.question, judgement.rule)])


def of_proof_file(setting: Setting, assumptions: tuple[Claim, ...], steps: Steps) -> Theorem:
    """The proved steps follow from the assumptions, and each other step has a counterexample."""
    theorems, proofs = {}, []
    for place, (line, status, evidence) in enumerate(steps, 1):
        judgement = evidence.proof if status == "proved" else evidence.refutation or evidence.gap
        if judgement is None:
            raise InputError(
                f"line {line.line} cannot be exported to Lean: it is {status}, "
                "with no proof or counterexample"
            )
        with _refusing(f"line {line.line}", [judgement]):
            _require_exportable(judgement)
            if judgement.instance is None:
                proofs.append(judgement)
                continue
            statement, proof = refuted(judgement.question, judgement.instance)
        source = "the assumptions" if evidence.refutation else "what it cites"
        title = comment(f"Line {line.line} does not follow from {source}.")
        theorems[f"Step{place}"] = Theorem(f"{title}\n{statement}", proof)
    if proofs:
        claims = tuple(judgement.question.claim for judgement in proofs)
        question = Question(And(claims) if len(claims) > 1 else claims[0], assumptions, setting)
        with _refusing("this proof", proofs):
            whole = proved(question, [(step.question, step.rule) for step in proofs if step.rule])
        theorems = {"Proved": whole} | theorems
    return theorems["Proved"] if list(theorems) == ["Proved"] else _together(theorems)


def in_namespace(name: str, text: str) -> str:
    return f"namespace {name}\n{text}\nend {name}\n"


def _together(theorems: dict[str, Theorem]) -> Theorem:
    statements = [in_namespace(name, theorem.statement) for name, theorem in theorems.items()]
    proofs = [in_namespace(name, theorem.proof) for name, theorem in theorems.items()]
    statements.append("def Claim : Prop := " + " ∧ ".join(f"{name}.Claim" for name in theorems))
    terms = ", ".join(f"{name}.proof" for name in theorems)
    proofs.append(f"theorem proof : Claim := {f'⟨{terms}⟩' if len(theorems) > 1 else terms}")
    return Theorem("\n".join(statements), "\n".join(proofs))


def _rules_of(judgement: Judgement) -> set[str]:
    return judgement.derivation.rules() if judgement.derivation else set()


def _require_exportable(judgement: Judgement) -> None:
    """The rules of a refutation do not matter, since Lean computes in the counterexample itself."""
    lacking = sorted(_rules_of(judgement) - EXPORTED_RULES)
    if judgement.status == "proved" and lacking:
        rules = f"rules {', '.join(lacking)} have" if len(lacking) > 1 else f"rule {lacking[0]} has"
        raise NotExportableError(f"the {rules} no proof in Lean")
    require_stateable(judgement.question)


@contextmanager
def _refusing(subject: str, judgements: Iterable[Judgement]) -> Iterator[None]:
    """Each refusal says what is refused, and names its rules."""
    try:
        yield
    except NotExportableError as cause:
        rules = ", ".join(sorted(set().union(*map(_rules_of, judgements))))
        raise InputError(
            f"{subject} cannot be exported to Lean: {cause} (rules: {rules})"
        ) from None
