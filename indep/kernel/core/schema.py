"""JSON to the kernel's data and back. The type annotations are the schema, and it is strict.

A dataclass is an object with a key for each field. A node of the language, or a rule, also has its
"kind", and leaves out a field that is None. A tuple is a list, a number is text, and a table whose
keys are not text is a list of pairs.

Saved names never change. A node declares its `_saved_kind`, and a rule its `name`. A field is saved
under its own name unless it declares a "key" in its metadata, as one that is renamed must.
"""

from collections.abc import Callable, Mapping
from dataclasses import Field, fields, is_dataclass
from fractions import Fraction
from functools import cache, lru_cache
from inspect import isabstract
from types import NoneType, UnionType
from typing import Any, Literal, NoReturn, Union, get_args, get_origin, get_type_hints

from indep.kernel.core.errors import CertificateError, InputError, OversizeError
from indep.kernel.core.model import Entry, Factor, ReadOnly
from indep.kernel.core.numbers import read_number, write_number

MAX_NESTING = 40  # of a formula in a table

Reader = Callable[[Any], Any]
Rules = frozenset[type]  # the classes that may stand where an annotation says `Rule`

_short_number = lru_cache(maxsize=4096)(read_number)


class MalformedError(CertificateError):
    """Data does not fit the schema. Its arguments are how, and perhaps under which key."""

    def __str__(self) -> str:
        complaint, *keys = self.args
        place = "".join(f' in "{key}"' for key in keys)
        return f"the certificate is malformed{place}: {complaint}"[:300]


@cache
def kind_of(cls: Any) -> str | None:
    is_rule = hasattr(cls, "apply")
    return getattr(cls, "name" if is_rule else "_saved_kind", None)


def key_of(field: Field[Any]) -> str:
    return str(field.metadata.get("key", field.name))


def _optional(field: Field[Any], kind: str | None) -> bool:
    return field.default is None and bool(kind or field.metadata.get("optional"))


def write(value: Any) -> Any:
    """As plain data. What is plain already stays as it is, so the two may be mixed."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, tuple | list):
        return [item if type(item) is str else write(item) for item in value]
    if isinstance(value, Fraction):
        return write_number(value)
    if isinstance(value, frozenset):
        return sorted(map(write, value), key=str)
    if isinstance(value, Mapping):
        if all(isinstance(key, str) for key in value):
            return {key: write(item) for key, item in value.items()}
        return write(tuple(value.items()))
    kind = kind_of(value.__class__)
    data: dict[str, Any] = {"kind": kind} if kind else {}
    for member in fields(value):
        content = getattr(value, member.name)
        if content is not None or not _optional(member, kind):
            no_rows = isinstance(value, Factor) and content == {}  # rows are a list, even if empty
            data[key_of(member)] = [] if no_rows else write(content)
    return data


def read(annotation: Any, data: Any, rules: Rules = frozenset()) -> Any:
    """A value of the annotated type, or else MalformedError. Only these `rules` can be read."""
    try:
        return _reader(annotation, rules)(data)
    except RecursionError:
        raise OversizeError("the certificate nests deeper than Python's recursion limit") from None


def _refuse(data: Any, wanted: object) -> NoReturn:
    actual = repr(data)[:60] if isinstance(data, str | float | NoneType) else type(data).__name__
    raise MalformedError(f"expected {wanted}, not {actual}")


def _exactly(kind: type, data: Any) -> Any:
    return data if type(data) is kind else _refuse(data, kind.__name__)


def _number(data: Any) -> Fraction:
    is_short = len(_exactly(str, data)) < 40  # tables repeat a few short numbers many times
    try:
        return _short_number(data) if is_short else read_number(data)
    except OversizeError:
        raise
    except InputError as error:
        raise CertificateError(str(error)) from None


def _entry(data: Any, depth: int = 0) -> Entry:
    if depth > MAX_NESTING:
        raise CertificateError(f"a table entry nests deeper than the limit of {MAX_NESTING}")
    match data:
        case str():
            return _number(data)
        case list(["symbol", str(name)]):
            return "symbol", name
        case list(["^", base, power]):
            return "^", _entry(base, depth + 1), _exactly(int, power)
        case list(["+" | "*" as operator, *parts]) if parts:
            return operator, *(_entry(part, depth + 1) for part in parts)
    _refuse(data, "a number or a formula")


@cache
def _reader(annotation: Any, rules: Rules) -> Reader:
    origin, parts = get_origin(annotation), get_args(annotation)
    if annotation is Any:
        return lambda data: data
    if annotation in (str, int, bool, NoneType):
        return lambda data: _exactly(annotation, data)
    if annotation in (Fraction, Entry):
        return _number if annotation is Fraction else _entry
    if origin is Literal:
        return lambda data: data if type(data) is str and data in parts else _refuse(data, parts)
    if origin in (Union, UnionType):
        return _one_of(parts, rules)
    if isabstract(annotation):
        return _one_of((annotation,), rules)
    if is_dataclass(annotation):
        return _record(annotation, rules)
    if origin is frozenset or ... in parts:
        return _many(origin, parts[0], rules)
    if origin is Mapping:
        return _table(parts[0], parts[1], rules)
    if origin is tuple:
        return _row(tuple, parts, rules)
    return _row(annotation._make, tuple(get_type_hints(annotation).values()), rules)


def _many(collect: Any, item: Any, rules: Rules) -> Reader:
    def many(data: Any) -> Any:
        if item is str and set(map(type, _exactly(list, data))) <= {str}:
            return collect(data)
        return collect(map(_reader(item, rules), _exactly(list, data)))

    return many


def _row(collect: Any, items: tuple[Any, ...], rules: Rules) -> Reader:
    readers = [_reader(item, rules) for item in items]

    def row(data: Any) -> Any:
        if len(_exactly(list, data)) != len(readers):
            _refuse(data, f"a list of {len(readers)}")
        return collect([reader(item) for reader, item in zip(readers, data, strict=True)])

    return row


def _table(key: Any, value: Any, rules: Rules) -> Reader:
    pair = _row(tuple, (key, value), rules)

    def table(data: Any) -> Any:
        pairs = map(list, _exactly(dict, data).items()) if key is str else _exactly(list, data)
        rows = ReadOnly(map(pair, pairs))
        return rows if len(rows) == len(data) else _refuse(data, "each row once")

    return table


def _record(cls: Any, rules: Rules) -> Reader:
    types, kind = get_type_hints(cls), kind_of(cls)
    field_names = {key_of(member): member.name for member in fields(cls)}
    needed = {key_of(member) for member in fields(cls) if not _optional(member, kind)}

    def record(data: Any) -> Any:
        given = dict(_exactly(dict, data))
        wrong_kind = kind and given.pop("kind", None) != kind
        if wrong_kind or not needed <= given.keys() <= field_names.keys():
            wrong_keys = sorted(
                map(str, (given.keys() - field_names.keys()) | (needed - given.keys()))
            )
            raise MalformedError(f"missing or unknown keys {wrong_keys}")
        arguments = {}
        for key, content in given.items():
            name = field_names[key]
            try:
                arguments[name] = _reader(types[name], rules)(content)
            except MalformedError as error:
                has_key = len(error.args) > 1  # the innermost key says most
                raise error if has_key else MalformedError(*error.args, key) from None
        return cls(**arguments)

    return record


def _by_shape(members: list[Any]) -> tuple[dict[object, Any], dict[str, Any]]:
    """The members of a union by JSON type, alone or paired with a kind or a first word.

    A second record with no kind cannot be told that way, and is listed apart, by its first key.
    """
    by_shape: dict[object, Any] = {}
    by_first_key: dict[str, Any] = {}
    for member in members:
        origin, parts = get_origin(member), get_args(member)
        if origin is tuple and get_origin(parts[0]) is Literal:
            by_shape[list, *get_args(parts[0])] = member
        elif hasattr(member, "__dataclass_fields__"):
            if kind := kind_of(member):
                by_shape[dict, kind] = member
            elif dict in by_shape:
                by_first_key[key_of(fields(member)[0])] = member
            else:
                by_shape[dict] = member
        elif origin is Mapping:
            by_shape[dict if parts[0] is str else list] = member
        elif origin is Literal or member is Fraction:
            by_shape[str] = member
        else:
            by_shape[list if origin or issubclass(member, tuple) else member] = member
    return by_shape, by_first_key


def _one_of(members: tuple[Any, ...], rules: Rules) -> Reader:
    """The members differ in their "kind", in the word that heads their list, or in JSON type."""
    concrete: list[Any] = []
    for member in members:
        concrete += rules if isabstract(member) else [member]
    by_shape, by_first_key = _by_shape(concrete)

    def one_of(data: Any) -> Any:
        shape, tag = type(data), None
        if shape is dict:
            for key, record in by_first_key.items():
                if key in data:
                    return _reader(record, rules)(data)
            tag = data.get("kind")
        elif shape is list and data:
            tag = data[0]
        tagged = by_shape.get((shape, tag)) if type(tag) is str else None
        if member := tagged or by_shape.get(shape):
            return _reader(member, rules)(data)
        _refuse(tag or data, "a known kind")

    return one_of
