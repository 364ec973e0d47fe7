"""The command about causal effects: identify."""

from itertools import islice
from typing import Annotated, cast

import typer

from indep.api import BayesNet, GraphClass, data_of
from indep.cli.exits import PROVED, REFUTED
from indep.cli.outputs import picture_files
from indep.cli.running import AsJson, Latex, Timeout, exit_code, writer
from indep.cli.with_models import Format, ModelArgument, read_model
from indep.formats.files import write_whole
from indep.formats.roles import marked_effect
from indep.kernel.causal.interventions import sets_of
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Intervention
from indep.kernel.core.settings import Ancestral
from indep.text.graph_text import Graph
from indep.text.names import listing, printable
from indep.text.printing.printer import write_claim
from indep.text.reading import read_query


def identify(
    model: ModelArgument,
    query: Annotated[
        str | None,
        typer.Argument(metavar="QUERY", help="By default, a dagitty file's exposure and outcome."),
    ] = None,
    adjust: Annotated[
        bool, typer.Option("--adjust", help="List the minimal adjustment sets instead.")
    ] = False,
    most: Annotated[int, typer.Option(min=1, max=10**9, help="List at most this many.")] = 40,
    as_json: AsJson = False,
    latex: Latex = False,
    svg: Annotated[str | None, typer.Option(metavar="FILE", help="Draw the verdict.")] = None,
    timeout: Timeout = None,
    format: Format = None,
) -> int:
    """Find a formula for a causal effect, or two networks that show that there is none.

    \b
    Examples:
      indep identify "X -> M -> Y; X <-> Y" "P(Y | do(X))"
      indep identify study.dagitty --adjust
    """
    write = writer(as_json, as_proof=False, latex=latex)
    if adjust and (as_json or latex or svg):
        raise InputError("--adjust prints a plain list; leave out --json, --latex and --svg")
    pictures = picture_files(svg, 1, [model])
    net = read_model(model, symbolic=True, format=format, states=None)
    is_class = adjust and isinstance(net, GraphClass)
    if not is_class and not (data_of(net).directed and isinstance(net, BayesNet)):
        raise InputError("do(...) needs arrows, and this model has none; give a directed graph")
    if query is None:
        causes, outcomes = (tuple((name, None) for name in names) for names in marked_effect(model))
        query = write_claim(Intervention(outcomes, causes))
    if adjust:
        return _list_sets(cast(BayesNet | GraphClass, net), query, most)
    verdict = cast(BayesNet, net).identify(query, timeout=timeout)
    for picture in pictures:
        write_whole(picture, verdict.to_svg())
    write(verdict)
    return exit_code([verdict.status])


def _list_sets(net: BayesNet | GraphClass, query: str, most: int) -> int:
    # The reader wants one DAG. Of a class it needs only the names.
    is_dag = isinstance(net, BayesNet) and not isinstance(data_of(net), Ancestral)
    dag = net if is_dag else BayesNet(Graph(dict.fromkeys(net.variables)))
    y, x, given = sets_of(read_query(query, data_of(cast(BayesNet, dag)))[0])
    if given:
        raise InputError("--adjust is for a query with no condition but do(...)")
    adjustment_sets = list(islice(net.adjustment_sets(x, y), most + 1))
    if not adjustment_sets:
        print("No adjustment set is valid.")
        return REFUTED
    for names in adjustment_sets[:most]:
        print(printable(f"{{{listing(sorted(names))}}}"))
    if len(adjustment_sets) > most:
        print("There are more; raise --most.")
    return PROVED
