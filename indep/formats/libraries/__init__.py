"""Models from and to other libraries' objects. Each library is imported only when it is used."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any

from indep.api import BayesNet, Covariance, Distribution, MarkovNet
from indep.api.arguments import switch
from indep.formats.libraries import agrum, arrays, covariances, frames, network_x, pgmpy
from indep.formats.storage import AnyModel, model_data, restored
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.models import remainder
from indep.models.states import StateChoices
from indep.text.names import unknown_name

_EXPORTS: dict[str, Callable[[Any, Model, bool], Any]] = {
    "networkx": network_x.to_networkx,
    "pgmpy": pgmpy.to_pgmpy,
    "pyagrum": agrum.to_pyagrum,
    "pandas": frames.to_pandas,
    "numpy": arrays.to_numpy,
}
_OPTIONS = {"numpy": ("variables", "states"), "pandas": ("weight",), "networkx": ("states",)}


def convert(
    source: Any,
    *,
    variables: Iterable[Any] | None = None,
    states: StateChoices | None = None,
    weight: Any = None,
    gaussian: bool | None = None,
) -> AnyModel | Covariance:
    """A model from an object of networkx, pgmpy, pyAgrum, pandas or numpy.

    An array of weights needs `variables`, one for each axis. An array or a networkx graph may
    have `states`. `weight` names a data frame's column of probabilities or counts.

    With `gaussian` it is a covariance matrix. By default these are: a sympy matrix, a square array
    with a name for each of three or more rows, and a frame whose rows are named as its columns.
    """
    if gaussian is None:
        gaussian = (
            states is None and weight is None and covariances.is_covariance(source, variables)
        )
    if switch("gaussian", gaussian):
        if states is not None or weight is not None:
            raise InputError("states= and weight= do not apply to a covariance matrix")
        return covariances.from_matrix(source, variables)
    if isinstance(source, BayesNet | MarkovNet | Distribution):
        library = "indep"
    else:  # the nearest class decides, since pgmpy's models are networkx graphs too
        origins = (kind.__module__.partition(".")[0].lower() for kind in type(source).__mro__)
        library = next((origin for origin in origins if origin in _EXPORTS), "")
    if not library:
        raise InputError(
            f"cannot convert a {type(source).__name__}; expected an object of "
            f"{', '.join(_EXPORTS)}. For a file, use load"
        )
    for option, value in {"variables": variables, "states": states, "weight": weight}.items():
        if value is not None and option not in _OPTIONS.get(library, ()):
            raise InputError(f"{option}= does not apply to a {type(source).__name__}")
    readers: dict[str, Callable[[], AnyModel]] = {
        "indep": lambda: source,
        "networkx": lambda: network_x.from_networkx(source, states),
        "pgmpy": lambda: pgmpy.from_pgmpy(source),
        "pyagrum": lambda: agrum.from_pyagrum(source),
        "pandas": lambda: frames.from_pandas(source, weight),
        "numpy": lambda: arrays.from_numpy(source, variables, states),
    }
    model = readers[library]()
    note = _note_on(source, library)
    if note is None:
        return model
    kept = remainder.parse(note)
    return restored(model, kept if states is None else replace(kept, states=None))


def _note_on(source: Any, library: str) -> str | None:
    """What `export` left on the object, in the place that its library has for remarks."""
    if library == "pyagrum" and hasattr(source, "properties"):
        return source.property(remainder.KEY) if remainder.KEY in source.properties() else None
    place = {"networkx": "graph", "pgmpy": "graph", "pandas": "attrs"}.get(library)
    if place is None:
        return None
    remarks: Mapping[str, str] = getattr(source, place, None) or vars(source)
    return remarks.get(remainder.KEY)


def export(model: AnyModel, library: str, *, exact: bool = False) -> Any:
    """The model as an object of "networkx", "pgmpy", "pyagrum", "pandas" or "numpy".

    pandas and numpy get the joint table of the observed variables. Numbers become floats, with a
    warning if any is rounded; with `exact=True` those two get Fractions instead.
    """
    data, name = model_data(model), str(library).lower()
    if name not in _EXPORTS:
        raise unknown_name("library", str(library), _EXPORTS)
    if exact and name not in ("pandas", "numpy"):
        raise InputError(f"exact=True is for pandas and numpy; {name} cannot hold fractions")
    try:
        module = import_module(name)
    except ImportError as error:
        raise ImportError(f"this export needs {name}: pip install {name}", name=name) from error
    return _EXPORTS[name](module, data, exact)
