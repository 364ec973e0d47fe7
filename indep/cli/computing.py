"""The commands that make something: prob, convert, closure and construct."""

import json
from collections.abc import Mapping
from itertools import islice
from typing import Annotated, Any

import typer

import indep
from indep.api.table import Table
from indep.cli.exits import PROVED, REFUTED, UNKNOWN
from indep.cli.outputs import check_output
from indep.cli.running import Gaussian, Positive, Timeout
from indep.cli.with_models import Format, ModelArgument, States, Symbolic, read_model
from indep.formats.storage import written_format
from indep.kernel.core.budget import Budget
from indep.models.foreign_numbers import as_fraction
from indep.render.blocks import Grid, as_text
from indep.render.figures import approximate

PlainJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def prob(
    model: ModelArgument,
    expression: Annotated[str, typer.Argument(metavar="EXPRESSION", help='As "P(A=1 | B=0)".')],
    assume: Annotated[
        list[str] | None,
        typer.Option(metavar="LINE", help='A header line, such as "event A"; may be repeated.'),
    ] = None,
    symbolic: Symbolic = False,
    as_json: PlainJson = False,
    timeout: Timeout = None,
    format: Format = None,
    states: States = None,
) -> int:
    """Compute an expression exactly, with a decimal beside it.

    \b
    Examples:
      indep prob asia.bif "P(lung=yes | smoke=yes)"
      indep prob "A -> B" "P(A | B)" --json
    """
    loaded = read_model(model, symbolic, format, states)
    value = loaded.prob(expression, assume=assume or (), timeout=timeout)
    if as_json:
        print(json.dumps({"expression": expression, **_as_json(value)}))
    elif isinstance(value, Table):
        print(as_text([_as_grid(value)]))
    else:
        exact, decimal = _written(value)
        print(exact if decimal in (None, exact) else f"{exact} ({decimal})")
    return PROVED


def _as_json(value: Any) -> Mapping[str, object]:
    if not isinstance(value, Table):
        return _fields(value)
    rows = [{"states": cell, **_fields(entry)} for cell, entry in value.items()]
    return {"variables": value.variables, "rows": rows}


def _as_grid(table: Table) -> Grid:
    """It has a column of decimals if any entry is a number."""
    rows = [(cell, *_written(entry)) for cell, entry in table.items()]
    if not any(decimal for _, _, decimal in rows):
        return Grid([*table.variables, "value"], [[*cell, exact] for cell, exact, _ in rows])
    return Grid(
        [*table.variables, "value", "decimal"],
        [[*cell, exact, decimal or ""] for cell, exact, decimal in rows],
    )


def _written(value: Any) -> tuple[str, str | None]:
    """The exact value, and its decimal if it is a number."""
    import sympy

    from indep.models.rationals import value_text

    if value is sympy.nan:
        return "undefined", None
    if not value.is_number:
        return value_text(value), None
    near = value if value.is_Rational else sympy.Rational(value.evalf(30))
    return value_text(value), approximate(as_fraction(near))


def _fields(value: Any) -> dict[str, str | None]:
    exact, decimal = _written(value)
    return {"value": None if exact == "undefined" else exact, "decimal": decimal}


def convert(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A file, or graph text.")],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="The file to write.")],
    to: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write this format, whatever the suffix.")
    ] = None,
    symbolic: Symbolic = False,
    format: Format = None,
    states: States = None,
) -> int:
    """Save a model in another format.

    \b
    Examples:
      indep convert benefits.xdsl benefits.bif
      indep convert sachs.csv sachs.dagitty --format adjacency
      indep convert "A -> B <- C" collider.tikz
    """
    check_output(target, written_format(target, to), [source])
    indep.save(read_model(source, symbolic, format, states), target, format=to)
    return PROVED


def closure(
    statements: Annotated[list[str], typer.Argument(metavar="STATEMENT...")],
    positive: Positive = False,
    gaussian: Gaussian = False,
    elementary: Annotated[
        bool, typer.Option("--elementary", help="Only statements about two single variables.")
    ] = False,
    most: Annotated[
        int | None, typer.Option(min=0, max=10**9, help="List at most this many.")
    ] = None,
    as_json: PlainJson = False,
    timeout: Timeout = None,
) -> int:
    """List what the semigraphoid axioms give, or with --positive the graphoid axioms.

    \b
    Example:
      indep closure "A _||_ B | C" "A _||_ C" --elementary
    """
    closed = indep.closure(statements, positive=positive, gaussian=gaussian, timeout=timeout)
    members = closed.elementary() if elementary else iter(closed)
    budget = Budget(timeout)
    listed = []
    for member in islice(members, most):
        budget.spend(0)
        if as_json:
            listed.append(str(member))
        else:
            print(member)
    complete = next(members, None) is None
    if as_json:
        print(json.dumps({"statements": listed, "complete": complete}))
    elif not complete:
        print("...")
    return PROVED


def construct(
    holding: Annotated[list[str] | None, typer.Argument(metavar="STATEMENT...")] = None,
    *,
    holds: Annotated[
        list[str] | None,
        typer.Option(metavar="STATEMENT", help="What is to hold, like the arguments."),
    ] = None,
    fails: Annotated[
        list[str] | None,
        typer.Option(metavar="STATEMENT", help="What is to fail; may be repeated."),
    ] = None,
    positive: Positive = False,
    gaussian: Gaussian = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the verdict, which is refuted if one is found.")
    ] = False,
    timeout: Timeout = None,
) -> int:
    """Find one distribution in which some statements hold and others fail.

    The exit code is 0 if one is found, 1 if there is none, and 3 if that is unknown.

    \b
    Example:
      indep construct "A _||_ B" "A _||_ C" --fails "A _||_ B, C"
    """
    wanted = [*(holding or ()), *(holds or ())]
    made = indep.construct(
        wanted, fails or [], positive=positive, gaussian=gaussian, timeout=timeout
    )
    print(json.dumps(made.verdict.to_dict()) if as_json else made)
    return {"found": PROVED, "impossible": REFUTED, "unknown": UNKNOWN}[made.status]
