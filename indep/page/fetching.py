"""Pinned files, from the cache or else from PyPI and npm's registry."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from indep.kernel.core.errors import InputError
from indep.page.runtime import PLATFORM, PYTHON, Pin

_PUBLIC_NPM_REGISTRY = "https://registry.npmjs.org"
_MOST_BYTES = 100_000_000


class FetchError(Exception):
    """Why a registry's client gave no file."""


def cache_folder() -> Path:
    if chosen := os.environ.get("INDEP_CACHE"):
        return Path(chosen).expanduser()
    shared = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(shared or Path.home() / ".cache") / "indep"


def fetch(pins: Sequence[Pin], tell: Callable[[str], None]) -> dict[Pin, bytes]:
    """The bytes of each. Those of the cache are checked again, and fetched anew if they differ."""
    cache = cache_folder()
    fetched = {pin: data for pin in pins if (data := _checked(cache, pin))}
    causes = []
    for registry, client in (("npm", _from_npm), ("PyPI", _from_pypi)):
        wanted = [pin for pin in pins if pin.registry == registry and pin not in fetched]
        if not wanted:
            continue
        tell(f"fetching from {registry}: {', '.join(pin.name for pin in wanted)}")
        try:
            causes += _fill_cache(cache, wanted, client)
        except OSError as error:
            raise InputError(
                f"cannot write the cache {cache}: {error.strerror}; "
                "set INDEP_CACHE to another folder"
            ) from None
        fetched |= {pin: data for pin in wanted if (data := _checked(cache, pin))}
    if missing := [f"  {pin.file}, from {pin.registry}" for pin in pins if pin not in fetched]:
        fix = f"See that pip and npm reach their registries, or put these files in {cache}."
        lead = "no site was written, since these files of its runtime are missing:"
        raise InputError("\n".join([lead, *missing, *causes, fix]))
    return fetched


def _fill_cache(
    cache: Path, pins: Sequence[Pin], client: Callable[[Sequence[Pin], Path], None]
) -> list[str]:
    """Download from one registry, keep what has its pinned hash, and return what went wrong."""
    causes = []
    cache.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=cache) as name:
        downloads = Path(name)
        try:
            client(pins, downloads)
        except FetchError as error:
            causes.append(f"{pins[0].registry}: {error}")
        for pin in pins:
            if _checked(downloads, pin):
                (downloads / pin.file).replace(cache / pin.file)
            elif (downloads / pin.file).exists():
                causes.append(f"{pin.file} does not have its pinned hash.")
    return causes


def _checked(folder: Path, pin: Pin) -> bytes | None:
    """The bytes of the pinned file in this folder, if it is there and has its hash."""
    with suppress(OSError):
        data = (folder / pin.file).read_bytes()
        if hashlib.sha256(data).hexdigest() == pin.sha256:
            return data
    return None


def _from_npm(pins: Sequence[Pin], folder: Path) -> None:
    """By the npm program, whose settings then apply; without it, from the public registry."""
    if program := shutil.which("npm"):
        quick = "--fetch-retries=1", "--fetch-retry-mintimeout=1000", "--loglevel=error"
        names = (f"{pin.name}@{pin.version}" for pin in pins)
        _run([program, "pack", "--ignore-scripts", f"--pack-destination={folder}", *quick, *names])
        return
    for pin in pins:
        address = f"{_PUBLIC_NPM_REGISTRY}/{pin.name}/-/{pin.file}"
        try:
            with urlopen(address, timeout=60) as response:
                data = response.read(_MOST_BYTES)
        except (OSError, ValueError, HTTPException) as error:
            fix = "To use another registry, install npm and set it up for that one."
            raise FetchError(_without_passwords(f"{address}: {error}. {fix}")) from None
        (folder / pin.file).write_bytes(data)


def _from_pypi(pins: Sequence[Pin], folder: Path) -> None:
    target = "--only-binary=:all:", f"--platform={PLATFORM}", f"--python-version={PYTHON}"
    listed = folder / "requirements.txt"
    listed.write_text("".join(f"{p.name}=={p.version} --hash=sha256:{p.sha256}\n" for p in pins))
    options = "--quiet", "--no-deps", "--no-input", "--retries=2", "--disable-pip-version-check"
    command = [*_pip(), "download", *options, *target, f"--dest={folder}", "-r", str(listed)]
    # Constraints are about what this machine's Python runs, and none of these is installed.
    _run(command, PIP_CONSTRAINT=os.devnull, PIP_REQUIRE_VIRTUALENV="0")


def _pip() -> list[str]:
    """An environment that uv or pipx made has no pip of its own."""
    if find_spec("pip"):
        return [sys.executable, "-P", "-m", "pip"]
    if (bundle := find_spec("ensurepip")) and bundle.origin:
        for wheel in Path(bundle.origin).parent.glob("_bundled/pip-*.whl"):
            return [sys.executable, str(wheel / "pip")]
    if program := shutil.which("pip3") or shutil.which("pip"):
        return [program]
    raise FetchError("pip is not installed.")


def _run(command: Sequence[str], **variables: str) -> None:
    try:
        done = subprocess.run(
            command,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise FetchError(f"cannot run {command[0]}: {error.strerror}") from None
    if done.returncode:
        lines = [line.strip()[:300] for line in done.stderr.split("\n") if line.strip()]
        # pip says first that it could not connect, and last what it therefore lacks.
        excerpt = lines if len(lines) <= 8 else [*lines[:4], "...", *lines[-3:]]
        raise FetchError(_without_passwords("\n  ".join(["it answered", *excerpt])))


def _without_passwords(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)
