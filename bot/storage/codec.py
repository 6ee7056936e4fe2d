"""Documents as compressed JSON, each stored beside the number of its format."""

import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from rules.events import Event
from rules.refusal import Refusal

FORMAT = 1
T = TypeVar("T")
Tagged = tuple[str, dict[str, Any]]


adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def pack(document: object) -> bytes:
    return zlib.compress(adapter(type(document)).dump_json(document), 1)


def unpack(kind: type[T], data: bytes, stored_format: int) -> T:
    if stored_format > FORMAT:
        raise Refusal("Isto foi salvo por uma versão mais nova do bot. Peça para atualizá-lo.")
    document: T = adapter(kind).validate_json(zlib.decompress(data))
    return document


def to_plain(document: object) -> Any:
    return adapter(type(document)).dump_python(document, mode="json")


def from_plain(kind: type[T], plain: Any) -> T:
    document: T = adapter(kind).validate_python(plain)
    return document


def tag(event: Event) -> Tagged:
    return type(event).__name__, to_plain(event)


def untag(tagged: Tagged) -> Event:
    return from_plain(Event.types[tagged[0]], tagged[1])
