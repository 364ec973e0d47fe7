"""The command that lets Lean check a saved result."""

from pathlib import Path
from typing import Annotated

import typer

import indep
from indep.api.verdict import Verdict
from indep.cli.exits import PROVED, REFUTED
from indep.cli.running import complain, read_input
from indep.formats.files import in_file
from indep.kernel.core.errors import CertificateError, InputError
from indep.proofs.grades import Grade
from indep.proofs.report import ProofReport
from indep.text.names import printable
from indep.verification.files import saved_objects


def lean(
    saved: Annotated[
        str, typer.Argument(metavar="SAVED", help="What --json printed; - for stdin.")
    ],
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Where to write Lean's files.")],
    check: Annotated[bool, typer.Option("--check", help="Run the `lean` on the path.")] = False,
) -> int:
    """Export a saved verdict or proof report to Lean 4.

    Claim.lean states the question, and Spec.lean defines its terms. With --check, the exit code is
    0 only if Lean accepts the proof with its standard axioms alone, and 1 if Lean rejects it.

    \b
    Example:
      indep check "X -> Z <- Y" "X _||_ Y" --json > verdict.json
      indep lean verdict.json collider --check
    """
    from indep.lean import checking, project, theorems

    records = list(saved_objects(read_input(saved), saved))
    if len(records) > 1:
        raise in_file(saved, f"it holds {len(records)} results; save each in a file of its own")
    result = _verified(records[0], saved)
    if isinstance(result, Verdict):
        theorem = theorems.of_verdict(result._judgement)
    else:
        lines = result._script.entries
        assumptions = tuple(line.claim for line in lines if line.role == "assume")
        in_order = sorted(result.steps, key=lambda step: lines.index(step._entry))
        evidence = [(step._entry, step.status, step._evidence) for step in in_order]
        theorem = theorems.of_proof_file(result._setting, assumptions, evidence)
    project.write_project(theorem, folder)
    claim = printable(str(Path(folder, "Claim.lean")))
    print(
        f"Wrote {claim}, with its proof. Read it, and Spec.lean, against your question.", flush=True
    )
    if not check:
        return PROVED
    objection = checking.objection(checking.find_lean(), Path(folder), project.modules_of(theorem))
    if objection is not None:
        complain(objection, "Lean does not accept it")
        return REFUTED
    print("Lean accepts it, with its standard axioms alone.")
    return PROVED


def _verified(record: dict[str, object], file: str) -> Verdict | ProofReport:
    try:
        result = indep.verify(record)
    except InputError:
        raise
    except CertificateError as error:
        raise in_file(file, f"its certificate is invalid, so it is not exported: {error}") from None
    if isinstance(result, Grade):
        raise in_file(file, "a grade cannot be exported to Lean; save `indep proof --json`")
    if not isinstance(result, Verdict | ProofReport):
        raise in_file(file, "only a verdict or a proof report can be exported to Lean")
    return result
