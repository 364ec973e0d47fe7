"""No file of the package imports itself by way of others.

import-linter compares siblings, and so misses a circle through a package's `__init__.py`.
"""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import indep


def imported_names(node):
    """Those within functions too, but not those that only the type checker reads."""
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")) | ast.expr():
            return
        case ast.Import(names=aliases):
            yield from (alias.name for alias in aliases)
        case ast.ImportFrom(module=module, names=aliases):
            yield from (f"{module}.{alias.name}" for alias in aliases)
    for child in ast.iter_child_nodes(node):
        yield from imported_names(child)


def import_graph(package):
    files = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in package.rglob("*.py")
    }
    graph = {}
    for module, path in files.items():
        names = imported_names(ast.parse(path.read_bytes()))
        graph[module] = {name if name in files else name.rpartition(".")[0] for name in names}
    return graph


def test_no_files_import_each_other_in_a_circle():
    graph = import_graph(Path(indep.__file__).parent)
    assert "indep.cli.commands" in graph["indep.cli"]
    TopologicalSorter(graph).prepare()


def test_a_circle_through_a_package_is_seen(tmp_path):
    (tmp_path / "tool").mkdir()
    (tmp_path / "tool/__init__.py").write_text("CODE = 1\ndef main():\n    import tool.command")
    (tmp_path / "tool/command.py").write_text("from tool import CODE")
    with pytest.raises(CycleError):
        TopologicalSorter(import_graph(tmp_path / "tool")).prepare()
