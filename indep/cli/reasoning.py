"""The commands that need no model: implies, proof and verify."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

import indep
from indep.api.arguments import numbered, text_without_model
from indep.cli.exits import BAD_INPUT, PROVED, REFUTED, UNKNOWN
from indep.cli.running import (
    AsJson,
    AsProof,
    Gaussian,
    Latex,
    Positive,
    Timeout,
    complain,
    exit_code,
    read_input,
    writer,
)
from indep.formats.files import files_in, in_file
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError
from indep.text.names import printable
from indep.verification.files import has_unchecked_mark, saved_objects, sentence_on


def implies(
    premises: Annotated[list[str] | None, typer.Argument(metavar="PREMISE")] = None,
    *,
    then: Annotated[
        list[str], typer.Option(metavar="CLAIM", help="A conclusion; may be repeated.")
    ],
    positive: Positive = False,
    gaussian: Gaussian = False,
    as_json: AsJson = False,
    as_proof: AsProof = False,
    latex: Latex = False,
    timeout: Timeout = None,
) -> int:
    """Decide whether premises imply a claim in every distribution.

    \b
    Examples:
      indep implies "X _||_ Y | Z" "X _||_ Z" --then "X _||_ Y"
      indep implies "X _||_ Y | Z" "X _||_ Z | Y" --then "X _||_ Y, Z" --positive
      indep implies "P(X,Y,Z) = P(X) P(Y) P(Z|X,Y)" --then "X _||_ Y"
    """
    write = writer(as_json, as_proof, latex)
    for claim in then:  # all are read before any is decided
        text_without_model(
            numbered(premises or [], "premise"),
            [("--then", claim)],
            positive,
            None,
            gaussian,
            Budget(timeout),
        ).readings()
    statuses: list[str] = []
    for claim in then:
        verdict = indep.implies(
            premises or [], claim, positive=positive, gaussian=gaussian, timeout=timeout
        )
        write(verdict)
        statuses.append(verdict.status)
    return exit_code(statuses)


def proof(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", readable=False, help="Proof files, or folders of them."),
    ],
    as_json: AsJson = False,
    latex: Latex = False,
    timeout: Timeout = None,
) -> int:
    """Check written proofs line by line.

    With several files, only the steps that are not proved are shown, and a summary follows. A
    file that cannot be read does not stop the others, and makes the exit code 2.

    \b
    Examples:
      indep proof chain.proof
      indep proof homework/
    """
    if as_json and latex:
        raise InputError("choose one of --json and --latex")
    paths = [path for file in files for path in _proof_files(file)]
    statuses = []
    for path in paths:
        try:
            checked = indep.check_proof(path, timeout=timeout)
        except InputError as error:
            complain(error)
            statuses.append("unreadable")
            continue
        if as_json:
            print(json.dumps(checked.to_dict()))
        else:
            print(checked.to_latex() if latex else checked._as_text(with_proved=len(paths) == 1))
        statuses.append(checked.status)
    if len(paths) > 1 and not (as_json or latex):
        tally = (
            f"{statuses.count(status)} {status}"
            for status in ("valid", "invalid", "unknown", "unreadable")
            if status in statuses
        )
        print(f"\n{len(paths)} proofs: {', '.join(tally)}")
    return BAD_INPUT if "unreadable" in statuses else exit_code(statuses)


def _proof_files(path: Path) -> list[Path]:
    if not os.path.isdir(path):
        return [path]
    proofs = [file for file in files_in(path) if file.suffix.lower() == ".proof"]
    if not proofs:
        raise in_file(path, "this folder holds no .proof file")
    return proofs


def verify(
    file: Annotated[str, typer.Argument(metavar="FILE", help="What --json printed; - for stdin.")],
    timeout: Timeout = None,
    rules: Annotated[bool, typer.Option("--rules", help="Name the rules that were used.")] = False,
    patient: Annotated[
        bool, typer.Option("--patient", help="Allow more work than a file's size warrants.")
    ] = False,
) -> int:
    """Recheck saved certificates with the kernel alone.

    The exit code is 0 if all are valid, whether they prove or refute; 1 if one is not; and 3 if
    one only records an unknown, or is a grade whose mark could not be checked.

    \b
    Example:
      indep check "X -> Y" "X _||_ Y" --json > verdict.json
      indep verify verdict.json
    """
    codes = set()
    text = read_input(file)
    for saved in list(saved_objects(text, file)):
        try:
            answer = indep.verify(saved, timeout=timeout, patient=patient)
        except InputError:
            raise
        except CertificateError as error:
            print(f"invalid certificate: {printable(str(error))}")
            codes.add(REFUTED)
            continue
        print(sentence_on(answer))
        if rules:
            print(f"rules: {', '.join(answer.rules) or 'none'}")
        is_open = answer.status == "unknown" or has_unchecked_mark(answer)
        codes.add(UNKNOWN if is_open else PROVED)
    return REFUTED if REFUTED in codes else max(codes, default=PROVED)
