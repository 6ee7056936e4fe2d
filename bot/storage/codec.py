"""Documents as compressed JSON, each stored beside the number of its format."""

import json
import zlib
from typing import TypeVar

from bot.storage.documents import adapter
from bot.storage.upgrades import UPGRADES
from rules.refusal import Refusal

FORMAT = 2
T = TypeVar("T")


def pack(document: object) -> bytes:
    return zlib.compress(adapter(type(document)).dump_json(document), 1)


def unpack(kind: type[T], data: bytes, stored_format: int) -> T:
    """An unknown key is an error: passing over it would turn a saved value into a default."""
    if stored_format > FORMAT:
        raise Refusal("Isto foi salvo por uma versão mais nova do bot. Peça para atualizá-lo.")
    text: bytes | str = zlib.decompress(data)
    for older in range(stored_format, FORMAT):
        if upgrade := UPGRADES[older].get(kind):
            text = json.dumps(upgrade(json.loads(text)))
    document: T = adapter(kind).validate_json(text, extra="forbid")
    return document
