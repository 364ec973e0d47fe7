"""Many exports in one run of Lean, since to compile the lemmas takes longer than to check one."""

import json
import os
import re
import subprocess
from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

from indep.lean import project
from indep.lean.statement import NO_LIMITS
from indep.lean.theorems import Theorem, in_namespace

STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
LEMMAS = ("Context", "Factorization", "Shannon", "Witness")


class Result(NamedTuple):
    accepted: bool
    well_stated: bool  # Lean had nothing against the statement
    messages: str


class Lean:
    """Compiles the lemmas into the folder, unless they are there as they are now."""

    def __init__(self, program, folder):
        self.program, self.folder = program, Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        everything = Theorem(
            "", " ".join(use for uses in project._NEEDED_FOR.values() for use in uses)
        )
        is_stale = False
        for module, text in project.modules_of(everything).items():
            source, compiled = self.folder / f"{module}.lean", self.folder / f"{module}.olean"
            if module in ("Claim", "Proof", "Check"):
                continue
            if is_stale or not compiled.exists() or source.read_text("utf-8") != text:
                is_stale = True
                source.write_text(text, "utf-8")
                finished = self.run("-o", compiled.name, source.name)
                assert (finished.returncode, finished.stdout) == (0, ""), finished.stdout

    def run(self, *arguments):
        return subprocess.run(
            [self.program, *arguments],
            cwd=self.folder,
            env=os.environ | {"LEAN_PATH": str(self.folder)},
            capture_output=True,
            encoding="utf-8",
        )

    def results(self, theorems):
        """A theorem is accepted if it draws no error, and rests on the standard axioms alone."""
        lines = [*(f"import {module}" for module in LEMMAS), *NO_LIMITS.split("\n")]
        starts = []  # of each statement, and of each proof
        for number, (statement, proof) in enumerate(theorems):
            for text in (
                statement,
                f"{proof}\ntheorem checked : Claim := proof\n#print axioms checked",
            ):
                starts.append(len(lines) + 1)
                lines += in_namespace(f"Export{number}", text).split("\n")
        (self.folder / "Batch.lean").write_text("\n".join(lines), "utf-8")
        finished = self.run("--json", "-DmaxErrors=0", "Batch.lean")
        assert finished.returncode in (0, 1), finished.stderr
        said = [[] for _ in starts]
        for message in map(json.loads, filter(None, finished.stdout.split("\n"))):
            assert message["pos"]["line"] >= starts[0], message
            said[bisect_right(starts, message["pos"]["line"]) - 1].append(message)
        return list(map(_result, said[::2], said[1::2]))


def _result(on_statement, on_proof):
    text = "\n".join(message["data"] for message in on_statement + on_proof)
    listed = re.search(
        r"\.checked' (?:does not depend on any axioms|depends on axioms: \[(.*?)\])",
        text,
        re.DOTALL,
    )
    is_standard = (
        listed is not None and set(re.findall(r"[\w.]+", listed[1] or "")) <= STANDARD_AXIOMS
    )
    has_error = any(message["severity"] == "error" for message in on_statement + on_proof)
    return Result(is_standard and not has_error, not on_statement, text)
