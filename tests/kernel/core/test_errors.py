import ast
from pathlib import Path

import pytest
from kernel.building import rejected

import indep.kernel
from indep.kernel.core.errors import InputError, require, well_formed


@pytest.mark.parametrize("condition", [False, None, 0, (), ""])
def test_whatever_is_false_fails_a_guard(condition):
    require([condition], "not raised")
    with rejected("^the complaint$"):
        require(condition, "the complaint")


def test_no_guard_is_an_assert():
    sources = list(Path(indep.kernel.__file__).parent.rglob("*.py"))
    assert sources
    for source in sources:
        nodes = ast.walk(ast.parse(source.read_text()))
        assert not any(isinstance(node, ast.Assert) for node in nodes), source.name


def test_what_is_ill_formed_is_both_bad_input_and_a_bad_certificate():
    well_formed(True, "not raised")
    with rejected("^the complaint$") as caught:
        well_formed((), "the complaint")
    assert isinstance(caught.value, InputError)
