"""The examples in the README, the manual and the docstrings run, and print what they show."""

import doctest
import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import pytest
from support.command import run

import indep

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    with_blocks = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", with_blocks, ids=lambda page: page.name)


@pages_with("pycon")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=OPTIONS).run(examples)
    assert result.attempted and not result.failed


@pages_with("console")
def test_commands(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for example in "".join(blocks(page, "console")).split("$ indep ")[1:]:
        line, _, shown = example.partition("\n")
        printed = run(*shlex.split(line)).output
        assert doctest.OutputChecker().check_output(shown, printed, OPTIONS), printed


@pages_with("proof")
def test_proofs(page):
    assert {indep.check_proof(text).status for text in blocks(page, "proof")} == {"valid"}


def test_docstrings():
    names = [module.name for module in pkgutil.walk_packages(indep.__path__, "indep.")]
    finder, runner = doctest.DocTestFinder(), doctest.DocTestRunner(optionflags=OPTIONS)
    docstrings = [each for name in names for each in finder.find(importlib.import_module(name))]
    # To run even a docstring without examples, doctest looks at every source file on the disk.
    results = [runner.run(docstring) for docstring in docstrings if docstring.examples]
    assert sum(r.attempted for r in results) > 5 and not any(r.failed for r in results)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for name, part in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists() and (not part or part in anchors(target)), (
                page.name,
                name,
                part,
            )
    assert all(f"(docs/{page.name})" in PAGES[0].read_text("utf-8") for page in PAGES[1:])
