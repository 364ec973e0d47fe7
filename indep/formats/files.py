"""Text from and to the disk."""

import gzip
import os
import re
import secrets
import shutil
import zlib
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from indep.kernel.core.errors import InputError
from indep.text.names import printable

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 100_000_000

_BLOCK = 1 << 20
# Latin-1 takes any bytes, so names in some other code page stay distinct, if misspelled.
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
_GZIP = b"\x1f\x8b"
_BINARY = {
    b"PK\x03\x04": "a zip archive, such as an Excel workbook or a Word document",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook or Word document",
    b"PAR1": "Parquet",
    b"\x93NUMPY": "a numpy array",
    b"RDX": "R data",
    b"X\n\0\0": "R data",
}
# What systems, archivers and editors leave beside a person's files.
_CLUTTER = re.compile(
    r"\..*|desktop\.ini|(?:eh)?thumbs(?:_vista)?\.db|\$recycle\.bin|system volume information"
    r"|.*zone\.identifier|__macosx|icon\r|~\$.*|.*~|#.*#",
    re.I,
)


def as_path(path: FilePath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a file name, not {type(path).__name__}")
    return Path(os.path.expanduser(path))


def in_file(path: FilePath, cause: object) -> InputError:
    return InputError(f"{printable(str(path))}: {cause}")


def files_in(folder: Path) -> list[Path]:
    """The files at any depth that a person put there. A link to a folder is listed, not entered."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if (path.is_symlink() or not path.is_dir())
        and not any(map(_CLUTTER.fullmatch, path.relative_to(folder).parts))
    ]


def read_text(path: FilePath) -> str:
    """A file's text with plain line ends. It may be gzipped, and UTF-8, UTF-16 or Windows-1252."""
    return decode(read_bytes(path), path)


def read_bytes(path: FilePath) -> bytes:
    source = as_path(path)
    try:
        with source.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
            blocks = iter(partial(stream.read, _BLOCK), b"")
            data = b"".join(islice(blocks, MAX_FILE_BYTES // _BLOCK + 1))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise in_file(path, f"the gzip data is damaged or cut short ({error})") from None
    except (OSError, ValueError) as error:
        raise in_file(path, f"cannot read it: {_reason(error)}") from None
    if len(data) > MAX_FILE_BYTES:
        cause = f"the file is past the limit of {MAX_FILE_BYTES:,} bytes after decompression"
        raise in_file(path, cause)
    return data


def decode(data: bytes, path: FilePath) -> str:
    from bs4.dammit import UnicodeDammit

    if not data:
        return ""
    for signature, name in _BINARY.items():
        if data.startswith(signature) and b"\0" in data:
            raise in_file(
                path, f"this is not a text file, but {name}; save it as CSV or plain text"
            )
    text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""
    if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
        raise in_file(path, "this is not a text file; save it as plain text, in UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_whole(path: FilePath, text: str) -> None:
    """Write UTF-8, gzipped under a .gz name. If that fails, the old file stays as it was."""
    target = as_path(path)
    try:
        data = text.encode()
        if target.suffix.lower() == ".gz":
            data = gzip.compress(data, mtime=0)
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # a pipe or a device must be written to, never replaced
        else:
            _replace(Path(os.path.realpath(target)), data)
    except (OSError, ValueError) as error:
        raise in_file(path, f"cannot write it: {_reason(error)}") from None


def _replace(target: Path, data: bytes) -> None:
    if target.exists():
        os.close(os.open(target, os.O_WRONLY))  # replacing a file would ignore its permissions
    draft = target.with_name(f".indep-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as stream:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
