"""Whatever is public stays. A line may be added to public_names.txt, but never taken away."""

import inspect
import re
from pathlib import Path

import typer

import indep
import indep.strategies
from indep.cli.commands import app

HERE = Path(__file__).parent


def signature(function):
    bare = inspect.signature(function).replace(return_annotation=inspect.Signature.empty)
    parameters = [p.replace(annotation=p.empty) for p in bare.parameters.values()]
    return str(bare.replace(parameters=[p for p in parameters if p.name != "self"]))


def members(kind):
    bases = [base for base in kind.__mro__ if base.__module__.startswith("indep")]
    names = {name for base in bases for name in vars(base)}
    # An attribute that only the constructor sets is known to the class by its annotation.
    names.update(name for base in bases for name in inspect.get_annotations(base))
    for name in sorted(name for name in names if not name.startswith("_")):
        member = getattr(kind, name, None)
        yield f"{kind.__name__}.{name}{signature(member) if callable(member) else ''}"


def returned_types():
    """Classes that users get back, and never need to import."""
    net, report = indep.BayesNet("A -> B"), indep.check_proof("have a: P(A) = P(A)")
    values = (net.cpt("A"), next(net.paths("A", "B")), net.essential_graph(), report, *report.steps)
    values += (indep.implies([], "A _||_ B", gaussian=True).counterexample,)
    document = indep.proofread("$P(A) = P(A)$")
    values += (document, *document.formulas)
    values += (indep.grade("goal P(A) = P(A)", ""),)
    return [*map(type, values), type(indep.closure([])), type(indep.construct([], "A _||_ B"))]


def surface():
    for module, prefix in ((indep, ""), (indep.strategies, "strategies.")):
        for name in module.__all__:
            value = getattr(module, name)
            made = name in ("BayesNet", "Distribution", "MarkovNet") or not inspect.isclass(value)
            yield f"{prefix}{name}{signature(value) if made else ''}"
            yield from members(value) if inspect.isclass(value) else ()
    for kind in returned_types():
        yield from members(kind)
    for name, command in typer.main.get_command(app).commands.items():
        options = (option for parameter in command.params for option in parameter.opts)
        yield from (f"indep {name} {option}" for option in options if option.startswith("--"))


def test_the_public_names_and_signatures():
    assert list(surface()) == (HERE / "public_names.txt").read_text().splitlines()


def test_the_reference_has_each_of_them():
    text = "".join(
        (HERE.parent / "docs" / name).read_text("utf-8")
        for name in ("reference.md", "experiments.md")
    )
    code = re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))
    # A parameter, such as the x of `separated(x, y)`, does not document an attribute of its name.
    documented = {name for span in code for name in re.findall(r"(?:^|\.)(\w+)", span)} | set(
        re.findall(r"--[\w-]+", text)
    )
    names = {line.split("(")[0].split(".")[-1].split()[-1] for line in surface()}
    assert not names - documented
