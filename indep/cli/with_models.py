"""The commands about one model: check and show."""

import os
import re
from functools import partial
from itertools import islice
from typing import Annotated, cast

import typer

from indep.api import BayesNet, Covariance, Distribution, GraphClass, MarkovNet, data_of, from_graph
from indep.cli.batches import progress, read_claims
from indep.cli.exits import PROVED
from indep.cli.outputs import picture_files
from indep.cli.running import AsJson, AsProof, Gaussian, Latex, Timeout, exit_code, writer
from indep.explain.overview import overview
from indep.formats import SUFFIXES, load
from indep.formats.files import write_whole
from indep.formats.storage import load_discrete
from indep.kernel.core.errors import InputError
from indep.render.blocks import as_text
from indep.text.graph_text import parse_graph
from indep.text.names import printable, quote
from indep.text.reading import located

ModelArgument = Annotated[
    str, typer.Argument(metavar="MODEL", help='A file, or graph text such as "A -> B <- C".')
]
Symbolic = Annotated[
    bool, typer.Option("--symbolic", help="Forget the file's numbers: ask about all tables.")
]
Format = Annotated[
    str | None,
    typer.Option("--format", metavar="NAME", help="Read the file as this format."),
]
States = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=COUNT", help="States of a variable in graph text; or COUNT for all."
    ),
]

_EDGE_OR_BREAK = re.compile(r"->|<-|\s--|[;\n→←↔]")


def _is_file(source: str, format: str | None, states: list[str] | None) -> bool:
    # One word is far more often a mistyped file name than a graph of one variable.
    word = len(source) > 2 and source.isidentifier()
    named_like_file = word or "/" in source or source.lower().endswith((*SUFFIXES, ".gz"))
    exists = os.path.exists(source) and not (os.path.isdir(source) and source.isidentifier())
    if exists or format or (named_like_file and not _EDGE_OR_BREAK.search(source)):
        if states:
            raise InputError("--states is for graph text; a file has its own states")
        return True
    return False


def _read_model_or_matrix(
    source: str, symbolic: bool, format: str | None, states: list[str] | None
) -> BayesNet | MarkovNet | Distribution | Covariance:
    if _is_file(source, format, states):
        return load(source, format=format, symbolic=symbolic)
    return read_model(source, symbolic, format, states)


def read_model(
    source: str, symbolic: bool, format: str | None, states: list[str] | None
) -> BayesNet | MarkovNet | Distribution:
    if _is_file(source, format, states):
        return load_discrete(source, format=format, symbolic=symbolic)
    if not states and (graph := parse_graph(source, mixed=True)).mixed:
        return cast(BayesNet, GraphClass(graph))  # it refuses what needs one graph
    if states and len(states) == 1 and re.fullmatch("[0-9]{1,9}", states[0]):
        return from_graph(parse_graph(source), int(states[0]))
    counts = {}
    for choice in states or ():
        name, _, count = choice.rpartition("=")
        if not name or not re.fullmatch(r"\s*[0-9]{1,9}\s*", count):
            raise InputError(f"--states {choice!r} should have the form NAME=COUNT, as in B=3")
        counts[name.strip()] = int(count)
    return from_graph(parse_graph(source), counts)


def check(
    model: ModelArgument,
    claims: Annotated[
        list[str] | None, typer.Argument(metavar="CLAIM...", help="Independences or equations.")
    ] = None,
    claims_file: Annotated[
        str | None,
        typer.Option("--claims", metavar="FILE", help="Read claims, one a line; - for stdin."),
    ] = None,
    assume: Annotated[
        list[str] | None,
        typer.Option(metavar="PREMISE", help="A premise or a header line; may be repeated."),
    ] = None,
    symbolic: Symbolic = False,
    gaussian: Gaussian = False,
    as_json: AsJson = False,
    as_proof: AsProof = False,
    latex: Latex = False,
    svg: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Draw the verdict. Several claims get numbered files."),
    ] = None,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="Prove by factor or polynomial only.")
    ] = None,
    timeout: Timeout = None,
    format: Format = None,
    states: States = None,
) -> int:
    """Prove or refute claims about a model.

    \b
    Examples:
      indep check "C -> S -> W; C -> R -> W" "S _||_ R | C" "S _||_ R | C, W"
      indep check "X -- Y -- Z" "P(X,Y,Z) = P(X,Y) P(Z|Y)"
      indep check alarm.bif "HYPOVOLEMIA _||_ LVFAILURE | CVP" --symbolic --json
      indep check asia.bif "tub _||_ smoke | xray" --svg path.svg --latex
      indep check asia.bif --claims homework.txt
    """
    write = writer(as_json, as_proof, latex)
    if not claims and claims_file is None:
        raise InputError('there is no claim; give one such as "A _||_ B | C", or --claims FILE')
    loaded = _read_model_or_matrix(model, symbolic, format, states)
    assume = list(assume or ())
    if gaussian or isinstance(loaded, Covariance):
        assume.append("gaussian")
    if isinstance(loaded, Covariance):
        if method is not None:
            raise InputError("a covariance matrix is decided by its minors; leave out --method")
        decide = partial(loaded.check, assume=assume, timeout=timeout)
        named = BayesNet("; ".join(map(quote, loaded.variables)))
        batch = read_claims(claims or [], claims_file, data_of(named), assume, timeout)
    else:
        decide = partial(loaded.check, assume=assume, method=method, timeout=timeout)
        member = cast(GraphClass, loaded)._member if isinstance(loaded, GraphClass) else loaded
        batch = read_claims(claims or [], claims_file, data_of(member), assume, timeout)
    pictures = _picture_files(svg, loaded, len(batch), [model, claims_file])
    statuses: list[str] = []
    with progress(len(batch), wanted=claims_file is not None) as advance:
        for index, (claim, place) in enumerate(batch):
            with located(place):
                verdict = decide(claim)
            if pictures:
                write_whole(pictures[index], verdict.to_svg())
            write(verdict)
            statuses.append(verdict.status)
            advance(verdict.status)
    return exit_code(statuses)


def _picture_files(
    svg: str | None, model: object, count: int, inputs: list[str | None]
) -> list[str]:
    if svg is not None and isinstance(model, Distribution | Covariance):
        kind = "a joint table" if isinstance(model, Distribution) else "a covariance matrix"
        raise InputError(f"--svg draws a graph, and {kind} has none")
    return picture_files(svg, count, inputs)


def _show_class(graphs: GraphClass, kind: str, most: int) -> None:
    statements = list(islice(graphs.independencies(kind), most + 1))
    print(printable(f"{graphs.kind.upper()}: {graphs}"))
    for statement in statements[:most]:
        print(printable(str(statement)))
    if len(statements) > most:
        print("...")


def show(
    model: ModelArgument,
    kind: Annotated[
        str, typer.Option("--list", metavar="KIND", help="local, pairwise, minimal or all.")
    ] = "minimal",
    most: Annotated[int, typer.Option(min=0, max=10**9, help="List at most this many.")] = 40,
    latex: Latex = False,
    svg: Annotated[str | None, typer.Option(metavar="FILE", help="Draw the graph.")] = None,
    around: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Draw only the variables near this one."),
    ] = None,
    symbolic: Symbolic = False,
    format: Format = None,
    states: States = None,
) -> int:
    """Show a model's factorization, parameter count and implied independences.

    \b
    Examples:
      indep show "C -> S -> W; C -> R -> W"
      indep show asia.bif --list local
      indep show munin.bif --svg part.svg --around DIFFN_TYPE
    """
    if around and svg is None:
        raise InputError("--around chooses what to draw; add --svg FILE")
    loaded = _read_model_or_matrix(model, symbolic, format, states)
    if isinstance(graphs := cast(object, loaded), GraphClass):
        if svg or latex:
            raise InputError("a class of graphs is shown only as text; leave out --svg and --latex")
        _show_class(graphs, kind, most)
        return PROVED
    pictures = _picture_files(svg, loaded, 1, [model])
    if isinstance(loaded, Covariance):
        print(loaded.to_latex() if latex else loaded)
        return PROVED
    if isinstance(loaded, Distribution):
        statements, count = loaded.independencies(), None
    else:
        statements, count = loaded.independencies(kind), loaded.parameter_count()
        if pictures:
            write_whole(pictures[0], loaded.to_svg(around=around or ()))
    listed = list(islice(statements, most + 1))
    blocks = overview(data_of(loaded), count, kind, listed[:most], len(listed) > most)
    if latex:
        from indep.render.latex import as_latex

        print(as_latex(blocks))
    else:
        print(as_text(blocks))
    return PROVED
