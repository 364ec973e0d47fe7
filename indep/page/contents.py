"""Every file of a site, by its path."""

import gzip
import hashlib
import io
import json
import re
import tarfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import indep
from indep.page import runtime
from indep.page.examples import sample_certificates
from indep.page.runtime import Pin

Files = dict[str, bytes]

_PACKAGE = Path(indep.__file__).parent
_LICENCE = re.compile(r"(?i)(?:^|/)(?:licen[cs]es/|[^/]*(?:licen[cs]e|copying|notice)[^/]*$)")
_NEVER_RUN = re.compile(r"/(?:tests|benchmarks|include)/|\.(?:pyi|pxd|pyx|a)$")
_NOT_ON_THE_PAGE = ("cli", "lean")  # the command, and what needs a Lean to be of use
# Some servers do not know .mjs as JavaScript.
_OF_PYODIDE = {
    "pyodide.js": "pyodide.mjs",
    "pyodide.asm.js": "pyodide.asm.mjs",
    **{name: name for name in ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")},
}
_OF_HIGHS = {"highs.js": "build/highs.mjs", "highs.wasm": "build/highs.wasm"}


def contents(fetched: Mapping[Pin, bytes], exercises: Sequence[Mapping[str, Any]]) -> Files:
    """A runtime file has its version or its hash in its path, so no browser keeps an old one."""
    packages = {pin: _members(pin, data) for pin, data in fetched.items()}
    files = {path.name: path.read_bytes() for path in sorted(_PACKAGE.glob("page/static/*.*"))}
    places = {}
    for pin, names in ((runtime.PYODIDE, _OF_PYODIDE), (runtime.HIGHS, _OF_HIGHS)):
        places[pin.name] = folder = f"runtime/{pin.name}-{pin.version}/"
        files |= {folder + name: packages[pin][source] for name, source in names.items()}
    for name, pins in runtime.ARCHIVES.items():
        members = {path: data for pin in pins for path, data in packages[pin].items()}
        if name == "indep":
            members.update(_package_files())
        packed = _archive(members)
        places[name] = f"runtime/{name}-{hashlib.sha256(packed).hexdigest()[:12]}.tgz"
        files[places[name]] = packed
    sizes = {path: len(data) for path, data in files.items() if path.startswith("runtime/")}
    course = {"exercises": exercises, "certificates": sample_certificates()}
    files["runtime.json"] = json.dumps({"places": places, "sizes": sizes}, indent=1).encode()
    files["course.json"] = json.dumps(course).encode()
    return files | dict(_licences(packages))


def _members(pin: Pin, data: bytes) -> Files:
    if pin.registry == "PyPI":
        with zipfile.ZipFile(io.BytesIO(data)) as wheel:
            return {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/")}
    with tarfile.open(fileobj=io.BytesIO(data)) as package:
        streams = ((member.name, package.extractfile(member)) for member in package)
        return {name.partition("/")[2]: stream.read() for name, stream in streams if stream}


def _package_files() -> Iterator[tuple[str, bytes]]:
    for path in sorted(_PACKAGE.rglob("*")):
        is_run = path.relative_to(_PACKAGE).parts[0] not in _NOT_ON_THE_PAGE
        if is_run and path.suffix in (".py", ".lark", ".json"):
            yield path.relative_to(_PACKAGE.parent).as_posix(), path.read_bytes()


def _archive(files: Files) -> bytes:
    """Without tests, and compressed as a whole, it is about half the size of a wheel."""
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, data in files.items():
            if not _NEVER_RUN.search(name):
                member = tarfile.TarInfo(name)
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return gzip.compress(stream.getvalue(), 6, mtime=0)


def _licences(packages: Mapping[Pin, Files]) -> Iterator[tuple[str, bytes]]:
    index = ["This site holds the following software of others, each under its own licence.\n"]
    for pin in (pin for pin in runtime.PINS if pin != runtime.LICENCES):
        texts = {name: data for name, data in packages[pin].items() if _LICENCE.search(name)}
        for name in runtime.UNSTATED_LICENCES.get(pin, ()):
            stated = json.loads(packages[runtime.LICENCES][f"licenses/{name}.json"])
            texts[name] = stated["licenseText"].encode()
        path = f"licenses/{pin.name}.txt"
        sections = (b"==== %b\n\n%b" % (name.encode(), text) for name, text in texts.items())
        yield path, b"\n\n".join(sections)
        index += [f"{pin.name} {pin.version}\n  Licence: {pin.licence}"]
        index += [f"  Its text: {path}\n  Source: {pin.source}\n"]
    yield "licenses.txt", "\n".join(index).encode()
