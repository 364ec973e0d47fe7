"""Load and save models, in the format that a file's name or content shows."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, cast

from indep.api import (
    BayesNet,
    Covariance,
    Distribution,
    GraphClass,
    MarkovNet,
    data_of,
    drawing_of,
    from_data,
    from_drawing,
    from_graph,
)
from indep.formats import (
    attributed,
    bif,
    bnlearn,
    covariance_text,
    dagitty,
    delimited,
    dot,
    dsc,
    formulas,
    hugin,
    native,
    netica,
    tetrad,
    uai,
    xdsl,
    xmlbif,
)
from indep.formats.detect import announced_format, detect_format, foreign_format
from indep.formats.files import (
    MAX_FILE_BYTES,
    FilePath,
    as_path,
    decode,
    in_file,
    read_bytes,
    write_whole,
)
from indep.formats.limits import check_length
from indep.formats.sheets import pass_format
from indep.formats.writing import as_written, repeating_part
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model, States
from indep.models import remainder
from indep.text.graph_text import Graph
from indep.text.names import printable, unknown_name

AnyModel = BayesNet | MarkovNet | Distribution

READERS: dict[str, Callable[[Any, bool], Graph | Model | Gaussian]] = {
    "bif": bif.read_bif,
    "xmlbif": xmlbif.read_xmlbif,
    "net": hugin.read_net,
    "uai": uai.read_uai,
    "dagitty": dagitty.read_dagitty,
    "dot": dot.read_dot,
    "bnlearn": bnlearn.read_bnlearn,
    "graph": native.read_graph_text,
    "csv": delimited.read_any_csv,
    "json": native.read_json,
    "xdsl": xdsl.read_xdsl,
    "dne": netica.read_dne,
    "dsc": dsc.read_dsc,
    "tetrad": tetrad.read_tetrad,
    "gml": attributed.read_gml,
    "graphml": attributed.read_graphml,
    "formulas": formulas.read_formulas,
    "adjacency": delimited.read_adjacency_csv,
    "edges": delimited.read_edges_csv,
    "observations": delimited.read_observations_csv,
    "counts": delimited.read_counts_csv,
    "crosstab": delimited.read_crosstab_csv,
    "covariance": covariance_text.read_covariance,
}
_XML = ("xmlbif", "xdsl", "graphml")  # their readers take bytes
_DELIMITED = ("csv", "adjacency", "edges", "observations", "counts", "crosstab", "covariance")
WRITERS: dict[str, Callable[[Model], str]] = {
    "json": native.write_json,
    "bif": bif.write_bif,
    "uai": uai.write_uai,
    "dot": dot.write_dot,
    "dagitty": dagitty.write_dagitty,
    "graph": native.write_graph_text,
    "csv": delimited.write_csv,
    "tikz": native.write_tikz,
}
# How a line begins that other programs pass over. dagitty has no comments, but takes any option.
_REMARKS = {"bif": "// ", "uai": "# ", "dot": "// ", "graph": "# ", "dagitty": ""}
# A .txt file is read by its content, and written as graph text.
SUFFIXES = {f".{name}": name for name in READERS | WRITERS} | {
    ".dnet": "dne",
    ".tex": "tikz",
    ".xml": "xmlbif",
    ".bifxml": "xmlbif",
    ".xbif": "xmlbif",
    ".xml03": "xmlbif",
    ".hugin": "net",
    ".gv": "dot",
    ".dag": "dagitty",
    ".tsv": "csv",
    ".txt": "graph",
}


def load(
    path: FilePath, *, format: str | None = None, symbolic: bool = False
) -> AnyModel | Covariance:
    """Read a network, a Distribution or a covariance matrix from a file, which may be gzipped.

    The suffix chooses the format, or for .txt the content. `format` overrides it with a name from
    docs/formats.md, such as "bif", "xdsl", "dagitty" or "adjacency". With `symbolic=True` only the
    graph and the states are read, even where the tables are faulty.
    """
    chosen = None if format is None else _known(format, READERS)
    data = read_bytes(path)
    text = decode(data, path)
    if not text.strip():
        raise in_file(path, "the file is empty")
    if chosen is None:
        chosen = _choose(path, text)
    try:
        check_length(text, by_line=chosen in _DELIMITED)
        text, kept = remainder.split_off(text) if chosen in _REMARKS else (text, None)
        read = READERS[chosen](data if chosen in _XML else text, symbolic)
        if isinstance(read, Gaussian):
            return Covariance(read)
        model = as_model(read, symbolic)
        return restored(model, kept) if kept else model
    except InputError as error:
        other = announced_format(text)
        hint = f"\nThis looks like {other}: name the file .{other}, or {pass_format(str(other))}."
        raise in_file(path, f"{error}{hint if other not in (None, chosen) else ''}") from None


def load_discrete(path: FilePath, *, format: str | None = None, symbolic: bool = False) -> AnyModel:
    """For callers that have no use for a covariance matrix."""
    model = load(path, format=format, symbolic=symbolic)
    if isinstance(model, Covariance):
        cause = "it is a covariance matrix, and a graph or a table is needed here"
        raise in_file(path, f"{cause}; `indep check` decides its independences")
    return model


def _choose(path: FilePath, text: str) -> str:
    if foreign := foreign_format(text):
        fix = "write the graph as text such as A -> B, or save it as DOT, BIF or CSV"
        raise in_file(path, f"cannot read {foreign}, which this looks like; {fix}")
    suffix = _suffix(path)
    if suffix == ".txt":
        return detect_format(text)
    chosen = SUFFIXES.get(suffix)
    # Weka names its XML .bif, any XML may be .xml, and Tetrad and dagitty text is saved as .graph.
    if chosen in (None, "bif", "xmlbif", "graph"):
        announced = announced_format(text)
        fitting = ("tetrad", "dagitty") if chosen == "graph" else _XML
        chosen = announced if chosen is None or announced in fitting else chosen
    if chosen == "csv" and announced_format(text) == "covariance":
        return "covariance"
    if chosen not in READERS:
        raise _unknown_suffix(path, READERS)
    return chosen


def as_model(read: Graph | Model, symbolic: bool = False) -> AnyModel:
    if isinstance(read, Graph) and read.kind is not None:
        return cast(AnyModel, from_drawing(read))  # a class refuses what needs one graph
    if isinstance(read, Graph):
        return from_graph(read)
    model = from_data(read)
    if not symbolic:
        return model
    if isinstance(model, Distribution):
        raise InputError("a table of outcomes has no graph to read symbolically")
    return model.symbolic()


def restored(model: AnyModel, kept: remainder.Remainder) -> AnyModel:
    if not isinstance(model, AnyModel):  # the graph was edited into a class, which has no states
        return model
    return from_data(remainder.restore(data_of(model), kept))


def save(model: AnyModel | GraphClass, path: FilePath, *, format: str | None = None) -> None:
    """Write a model or a counterexample, in the format of the suffix unless `format` names one.

    "json" holds everything. "bif" and "uai" hold numbers, and "csv" the joint table; "dot",
    "dagitty" and "graph" hold the graph and the states, and "tikz" a picture. A .gz name
    compresses. If the write fails, an old file stays whole.
    """
    chosen = written_format(path, format)
    data = model if isinstance(model, GraphClass) else model_data(model)
    try:
        if not isinstance(data, GraphClass):
            text = _with_remainder(WRITERS[chosen](data), data, chosen)
        elif chosen == "dagitty":
            text = dagitty.write_class(drawing_of(data), data.kind)
        else:
            raise InputError(f"{chosen} holds no class of graphs or selection; save it as .dagitty")
        check_length(text, by_line=chosen == "csv")  # what is saved must load again
    except InputError as error:
        raise in_file(path, error) from None
    if len(text.encode(errors="replace")) > MAX_FILE_BYTES:
        raise in_file(path, f"the file would be past the limit of {MAX_FILE_BYTES:,} bytes")
    write_whole(path, text)


def written_format(path: FilePath, format: str | None) -> str:
    chosen = SUFFIXES.get(_suffix(path)) if format is None else _known(format, WRITERS)
    if chosen not in WRITERS:
        raise _unknown_suffix(path, WRITERS)
    return chosen


def _with_remainder(text: str, model: Model, format: str) -> str:
    """Add the line from which `load` puts back what the format has no place for."""
    if format not in _REMARKS:
        return text
    if format in ("bif", "uai"):
        written, names = _numbered(model) if format == "uai" else (model, None)
        kept = remainder.of_tables(as_written(written), lambda value: repeating_part(value) > 1)
        kept = replace(kept, names=names)
    else:
        kept = remainder.of_graph(model)
    if format == "dagitty":  # it says `mag` itself, and its options stand inside the braces
        kept = replace(kept, mag=None)
        return text.removesuffix("}\n") + kept.line() + "\n}\n" if kept else text
    return f"{text}{_REMARKS[format]}{kept.line()}\n" if kept else text


def _numbered(model: Model) -> tuple[Model, States | None]:
    """The model as UAI names it; and its names, if one is a number that would mean another."""
    numbers = uai.uai_numbers(model)
    names = {name: model.states[name] or () for name in numbers}
    states = {numbers[name]: tuple(map(str, range(len(names[name])))) for name in names}
    moved = any(
        label.isdecimal() and label != str(place)
        for labels in (names, *names.values())
        for place, label in enumerate(labels)
    )
    return remainder.renamed(model, numbers, states), names if moved else None


def model_data(model: object) -> Model:
    if not isinstance(model, AnyModel):
        is_verdict = hasattr(model, "counterexample")
        hint = "; a verdict has .counterexample and .to_dict()" if is_verdict else ""
        kinds = "a BayesNet, a MarkovNet or a Distribution"
        raise InputError(f"expected {kinds}, not {type(model).__name__}{hint}")
    return data_of(model)


def _suffix(path: FilePath) -> str:
    _, point, ending = as_path(path).name.lower().removesuffix(".gz").rpartition(".")
    return point + ending if point else ""


def _known(format: object, formats: Collection[str]) -> str:
    name = str(format).lower().lstrip(".")
    name = SUFFIXES.get(f".{name}", name)
    if name not in formats:
        raise unknown_name("format", str(format), formats)
    return name


def _unknown_suffix(path: FilePath, formats: Collection[str]) -> InputError:
    suffixes = ", ".join(f".{name}" for name in formats)
    given = f"the suffix {printable(_suffix(path))}" if _suffix(path) else "a name with no suffix"
    verb = "read" if formats is READERS else "write"
    return in_file(path, f"cannot {verb} a model under {given}; use one of {suffixes}, or format=")
