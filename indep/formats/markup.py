"""XML, by the standard library alone, so that a browser can read it too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn, cast
from xml.etree import ElementTree
from xml.etree.ElementTree import TreeBuilder
from xml.parsers import expat

from indep.formats.syntax import at_line, check_depth
from indep.text.names import printable

# JavaBayes wrote <?XML ...?> and aGrUM <!- ... ->, which are not XML but hold nothing we need.
_NOT_XML = re.compile(rb"<\?XML\s[^<>]*\?>|<!-\s[^<>]*[^-<>]->")
_LATE_DECLARATION = re.compile(rb"\A(\xef\xbb\xbf)?(\s++)(<\?xml\s[^<>]*\?>)")
_ENCODING = re.compile(rb"""<\?xml\s[^<>]*?\bencoding\s*+=\s*+["']([\w.:-]++)""")
_CUSTOM_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[\w.:-]++;")


class _Located(ElementTree.Element):
    line: int


@dataclass(frozen=True)
class Element:
    """An ElementTree element, with its tags and attributes in capitals and without namespaces."""

    raw: Any

    @property
    def tag(self) -> str:
        return str(re.split("[}:]", self.raw.tag)[-1].upper())

    @property
    def line(self) -> int:
        return int(self.raw.line)

    @property
    def attributes(self) -> dict[str, str]:
        return {key.upper(): value.strip() for key, value in self.raw.items()}

    @property
    def children(self) -> Iterator["Element"]:
        return map(Element, self.raw)

    @property
    def text(self) -> str:
        child = next(self.children, None)
        if child is not None:
            raise at_line(child.line, f"<{self.tag}> holds <{child.tag}> where text belongs")
        return str(self.raw.text or "").strip()

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def one(self, tag: str) -> "Element":
        matching = self.all(tag)
        if len(matching) != 1:
            raise at_line(self.line, f"<{self.tag}> needs exactly one <{tag}>, not {len(matching)}")
        return matching[0]

    def words(self, tag: str) -> tuple[str, ...]:
        return tuple(self.one(tag).text.split()) if self.all(tag) else ()


def parse_xml(data: bytes, root_tag: str, format: str) -> Element:
    """Nothing that the file points to is fetched, and no entity of its own is expanded."""
    data = _NOT_XML.sub(lambda match: re.sub(rb"[^\r\n]", b" ", match[0]), data)
    top = Element(_tree(_decoded(_LATE_DECLARATION.sub(rb"\1\3\2", data))))
    if top.tag != root_tag:
        cause = f"this XML is not {format}: it begins with <{top.tag}>, not <{root_tag}>"
        raise at_line(top.line, cause)
    return top


def _decoded(data: bytes) -> str:
    """Expat itself knows no encoding of several bytes but Unicode's."""
    from bs4.dammit import EncodingDetector

    data, marked = EncodingDetector.strip_byte_order_mark(data)
    declared = _ENCODING.match(data)
    encoding = marked or (declared[1].decode() if declared else "utf-8")
    try:
        return data.decode(encoding).encode().decode()  # which refuses half a surrogate pair
    except (LookupError, ValueError) as error:
        raise at_line(
            data.count(b"\n", 0, getattr(error, "start", 0)) + 1,
            f"malformed XML: it is not in {printable(encoding[:40])}; "
            "save the file in the encoding that its first line declares, or else UTF-8",
        ) from None


def _tree(text: str) -> Any:
    """Through expat itself, since ElementTree forgets line numbers."""
    parser, builder, depth = expat.ParserCreate(namespace_separator="}"), TreeBuilder(_Located), 0

    def qualified(name: str) -> str:
        return "{" + name if "}" in name else name

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        check_depth(depth, parser.CurrentLineNumber)
        made = builder.start(qualified(tag), {qualified(k): v for k, v in attributes.items()})
        cast(_Located, made).line = parser.CurrentLineNumber

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(qualified(tag))

    def refuse_entity(*_: object) -> NoReturn:
        raise at_line(parser.CurrentLineNumber, "XML entities of a file's own are not read")

    def on_outside_declarations() -> int:
        """They might declare an entity, which expat would then drop in silence."""
        return refuse_entity() if _CUSTOM_ENTITY.search(text) else 1

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse_entity
    parser.NotStandaloneHandler = on_outside_declarations
    parser.buffer_text = parser.specified_attributes = True
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise at_line(error.lineno, f"malformed XML: {expat.ErrorString(error.code)}") from None
    return builder.close()
