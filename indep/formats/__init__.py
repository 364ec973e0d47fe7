"""Other tools' files and libraries, in and out."""

from typing import TYPE_CHECKING

from indep.lazy import lazy_names

if TYPE_CHECKING:
    from indep.formats.libraries import convert, export
    from indep.formats.storage import SUFFIXES, load, save

__all__ = ["SUFFIXES", "convert", "export", "load", "save"]

__getattr__ = lazy_names(
    __name__, {"libraries": ["convert", "export"], "storage": ["SUFFIXES", "load", "save"]}
)
