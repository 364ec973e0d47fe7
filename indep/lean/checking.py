"""Run Lean on the files that were just written."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from indep.kernel.core.errors import InputError
from indep.lean.project import VERSION, imports_of

_MOST_AT_ONCE = 3  # few files are independent of each other, and each run needs much memory
_ACCEPTED = "'checked' depends on axioms: [propext, Classical.choice, Quot.sound]"


def find_lean() -> str:
    program = shutil.which("lean")
    if program is None:
        raise InputError(
            "there is no `lean` on the path; install Lean as https://lean-lang.org/install says"
        )
    return os.path.abspath(program)


def objection(program: str, folder: Path, modules: Mapping[str, str]) -> str | None:
    """What Lean says against the export, or None if it proves the claim from the standard axioms.

    All is compiled afresh and elsewhere, since Lean believes a compiled file that it imports.
    """
    runs: dict[str, Future[tuple[int, str]]] = {}

    def compile_(module: str, compiled: str) -> tuple[int, str]:
        for imported in imports_of(modules[module]):
            if runs[imported].result()[0] != 0:
                return runs[imported].result()
        target = os.path.join(compiled, f"{module}.olean")
        return _run([program, "-o", target, f"{module}.lean"], folder, compiled)

    processors = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    pool = ThreadPoolExecutor(min(processors, _MOST_AT_ONCE))
    with TemporaryDirectory(prefix="indep-lean-") as compiled, pool:
        for module in modules:  # each comes after its imports, so none waits for a later one
            runs[module] = pool.submit(compile_, module, compiled)
        status, output = runs["Check"].result()
        if status == 0 and output == _ACCEPTED:
            return None
        version = _run([program, "--version"], folder, compiled)[1]
    cause = output if status else f"it did not list the standard axioms. {output}"
    advice = "" if VERSION in version else f"\nThe files are for Lean {VERSION}, not: {version}"
    return (cause or f"it ended with code {status}") + advice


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
