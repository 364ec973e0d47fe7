"""Files that the user opened. Their bytes come as base64, and are read as from a disk."""

import base64
import re
import warnings
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeVar

from indep.kernel.core.errors import InputError

if TYPE_CHECKING:
    from indep.formats.storage import AnyModel

Read = TypeVar("Read")


def read_opened(name: str, data: str, reader: Callable[[Path], Read]) -> Read:
    """Only the end of its name is kept, which tells its format and can lead to no other file."""
    try:
        content = base64.b64decode(data, validate=True)
    except ValueError:
        raise InputError("the link's copy of the file is cut short; open the file again") from None
    with TemporaryDirectory() as folder:
        path = Path(folder, "file" + re.sub(r"[^\w.]", "_", name[-40:]))
        path.write_bytes(content)
        try:
            return reader(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None


@lru_cache(maxsize=2)
def opened_model(name: str, data: str, symbolic: bool = False) -> tuple["AnyModel", list[str]]:
    """With what its reader warned of."""
    from indep.formats.storage import load_discrete

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", UserWarning)
        model = read_opened(name, data, lambda path: load_discrete(path, symbolic=symbolic))
    return model, list(dict.fromkeys(str(warning.message) for warning in caught))
