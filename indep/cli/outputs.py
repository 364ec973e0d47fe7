"""The one guard on the files that a command writes."""

import os
import re
import warnings
from collections.abc import Iterable

from indep.formats import load
from indep.formats.files import as_path, in_file, read_text
from indep.kernel.core.errors import InputError

# Pictures and our own reports cannot be loaded, and are known by their first and last lines. A
# paper that holds a picture is none.
_PICTURES = {
    "html": re.compile(r'<!DOCTYPE html>.{,100}<meta name="generator" content="indep .*', re.S),
    "svg": re.compile(r"(?:\s++|<[?!][^>]*+>)*+<svg[\s>].*", re.S),
    "tikz": re.compile(r"(?:\s++|%[^\n]*+)*+\\begin\{tikzpicture\}.*\\end\{tikzpicture\}\s*", re.S),
}


def check_output(target: str, format: str, inputs: Iterable[str | None]) -> None:
    """An output may replace only a file of its own format, which the command does not read."""
    path = as_path(target)
    if not os.path.isfile(path):
        return
    for source in map(as_path, filter(None, inputs)):
        if os.path.isfile(source) and os.path.samefile(source, path):
            raise in_file(target, "this command reads that file; name another one to write")
    if os.path.getsize(path) and not _is_of_format(target, format):
        cause = f"it is there already, and cannot be read as {format}"
        raise in_file(target, f"{cause}; name another file, or delete this one first")


def _is_of_format(path: str, format: str) -> bool:
    try:
        if format in _PICTURES:
            return _PICTURES[format].fullmatch(read_text(path)) is not None
        with warnings.catch_warnings(action="ignore"):
            load(path, format=format)
    except InputError:
        return False
    return True


def picture_files(svg: str | None, count: int, inputs: list[str | None]) -> list[str]:
    """The file that --svg names; for several pictures, that name with -1, -2 and so on."""
    if svg is None:
        return []
    stem, suffix = os.path.splitext(svg)
    if suffix.lower() not in (".svg", "") or not os.path.basename(stem):
        raise InputError(f"--svg {svg!r} should name an SVG file, such as graph.svg")
    digits = len(str(count))
    numbered = [f"{stem}-{number:0{digits}}{suffix}" for number in range(1, count + 1)]
    files = [svg] if count == 1 else numbered
    for file in files:
        check_output(file, "svg", inputs)
    return files
