"""Run Lean on the files that were just written."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from indep.kernel.core.errors import InputError
from indep.lean.project import VERSION

_ACCEPTED = "'checked' depends on axioms: [propext, Classical.choice, Quot.sound]"


def find_lean() -> str:
    program = shutil.which("lean")
    if program is None:
        raise InputError(
            "there is no `lean` on the path; install Lean as https://lean-lang.org/install says"
        )
    return os.path.abspath(program)


def objection(program: str, folder: Path, modules: Iterable[str]) -> str | None:
    """What Lean says against the export, or None if it proves the claim from the standard axioms.

    All is compiled afresh and elsewhere, since Lean believes a compiled file that it imports.
    """
    with TemporaryDirectory(prefix="indep-lean-") as compiled:
        for module in modules:
            command = [program, "-o", os.path.join(compiled, f"{module}.olean"), f"{module}.lean"]
            status, output = _run(command, folder, compiled)
            if status != 0:
                version = _run([program, "--version"], folder, compiled)[1]
                advice = (
                    ""
                    if VERSION in version
                    else f"\nThe files are for Lean {VERSION}. This is: {version}"
                )
                return f"{module}.lean ended with code {status}:\n{output}{advice}"
    return None if output == _ACCEPTED else f"it did not list the standard axioms:\n{output}"


def _run(command: list[str], folder: Path, compiled: str) -> tuple[int, str]:
    """In the folder, where the installer's `lean` finds the version that the files ask for."""
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "LEAN_PATH": compiled},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise InputError(f"cannot run {command[0]}: {error.strerror}") from None
    return result.returncode, (result.stdout + (result.stderr if result.returncode else "")).strip()
