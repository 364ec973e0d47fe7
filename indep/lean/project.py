"""The files of an export, which are also a project for Lean's build tool."""

import os
import re
from collections.abc import Mapping
from graphlib import TopologicalSorter
from importlib.resources import files
from pathlib import Path

from indep.kernel.core.errors import InputError
from indep.lean.statement import NO_LIMITS
from indep.lean.theorems import Theorem
from indep.text.names import printable

VERSION = "4.33.0"  # the lemmas rest on `grind`, which changes from one version to the next
_MARK = "From indep."  # at the start of each file that we may write over

# The files of lemmas, each with the names by which a proof can be seen to need it.
_NEEDED_FOR = {
    "Axioms": ("Dist.Indep.weaken", "Dist.Indep.contraction", "Dist.Indep.intersection"),
    "Context": ("Dist.IndepIn.", "Dist.in_context"),
    "Factor": ("Dist.BayesNet.factor ", "Dist.MarkovNet.factor "),
    "Factorization": ("Dist.BayesNet.factorizes",),
    "Shannon": ("Dist.shannon",),
    "Witness": ("Dist.exists_",),
}


def library(module: str) -> str:
    return (files("indep.lean") / "library" / f"{module}.lean").read_text(encoding="utf-8")


def imports_of(text: str) -> list[str]:
    return re.findall(r"^import (\w+)$", text, re.MULTILINE)


def modules_of(theorem: Theorem) -> dict[str, str]:
    """The text of each module, after those that it imports. `Check` is the last."""
    lemmas = [
        module for module, uses in _NEEDED_FOR.items() if any(use in theorem.proof for use in uses)
    ]
    imports = "".join(f"import {module}\n" for module in ("Claim", "Basic", *lemmas))
    texts = {
        "Claim": f"-- {_MARK} Read this against your question; Spec.lean defines its terms.\n"
        f"import Spec\n\n{theorem.statement}\n",
        "Proof": f"-- {_MARK} Not trusted: Lean checks it.\n"
        f"{imports}{NO_LIMITS}\n\n{theorem.proof}\n",
    }
    imported: dict[str, list[str]] = {}
    pending = ["Check"]
    for module in pending:
        if module not in imported:
            texts[module] = texts.get(module) or library(module)
            imported[module] = imports_of(texts[module])
            pending += imported[module]
    return {module: texts[module] for module in TopologicalSorter(imported).static_order()}


def write_project(theorem: Theorem, folder: str | os.PathLike[str]) -> None:
    """Nothing is written over but the files of an earlier export."""
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise InputError(f"expected the path of a folder, not {folder!r}")
    path, modules = Path(folder), modules_of(theorem)
    roots = ", ".join(f'"{module}"' for module in modules)
    contents = {f"{module}.lean": text for module, text in modules.items()} | {
        "lakefile.toml": f'# {_MARK} `lake build` checks the claim.\nname = "claim"\n'
        f'defaultTargets = ["Check"]\n\n[[lean_lib]]\nname = "Check"\nroots = [{roots}]\n',
        "lean-toolchain": f"leanprover/lean4:v{VERSION}\n",
    }
    try:
        _require_free(path, contents)
        path.mkdir(parents=True, exist_ok=True)
        for name, text in contents.items():
            (path / name).write_text(text, encoding="utf-8", newline="\n")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"{printable(str(path))}: cannot write the files there: {cause}") from None


def _is_ours(file: Path) -> bool:
    starts = f"-- {_MARK}".encode(), f"# {_MARK}".encode()
    return file.is_file() and not file.is_symlink() and file.read_bytes().startswith(starts)


def _require_free(folder: Path, contents: Mapping[str, str]) -> None:
    for name in contents:
        marked = "lakefile.toml" if name == "lean-toolchain" else name  # that has no comments
        is_link = (folder / name).is_symlink()
        if is_link or ((folder / name).exists() and not _is_ours(folder / marked)):
            raise InputError(
                f"{printable(str(folder / name))}: this file is not from an earlier export, and "
                "would be lost; name a new or empty folder"
            )
