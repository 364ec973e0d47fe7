"""A variable is named for what it holds."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
VAGUE = {"own", "found"}
MENTION = re.compile(rf"\b({'|'.join(VAGUE)})\b")  # a file without one need not be parsed


def bound_name(node):
    """The name of a variable, parameter or attribute that this node sets, if it sets one."""
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.Attribute(attr=name, ctx=ast.Store()):
            return name
        case ast.arg(arg=name) | ast.alias(asname=name) | ast.ExceptHandler(name=name):
            return name
        case ast.MatchAs(name=name) | ast.MatchStar(name=name) | ast.MatchMapping(rest=name):
            return name
    return None


@pytest.mark.parametrize("folder", ["indep", "tests", "benchmarks", "examples"])
def test_no_variable_has_a_vague_name(folder):
    paths = sorted((ROOT / folder).rglob("*.py"))
    assert paths
    places = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in paths
        if MENTION.search(source := path.read_text("utf-8"))
        for node in ast.walk(ast.parse(source))
        if bound_name(node) in VAGUE
    ]
    assert not places
