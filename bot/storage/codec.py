"""Documents as compressed JSON, each stored beside the number of its format."""

import json
import zlib
from typing import TypeVar

from bot.storage.documents import adapter
from bot.storage.upgrades import UPGRADES
from rules.refusal import Refusal

FORMAT = 3
T = TypeVar("T")


class Damaged(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "Não consigo ler o que foi salvo: está danificado. Avise quem hospeda o bot, que pode "
            "conferir o banco de dados e restaurar um backup."
        )


def pack(document: object) -> bytes:
    """Defaults are left out, which makes them part of the format."""
    return zlib.compress(adapter(type(document)).dump_json(document, exclude_defaults=True), 1)


def unpack(kind: type[T], data: bytes, stored_format: int) -> T:
    """An unknown key is an error: passing over it would turn a saved value into a default."""
    if stored_format > FORMAT:
        raise Refusal("Isto foi salvo por uma versão mais nova do bot. Peça para atualizá-lo.")
    try:
        text: bytes | str = zlib.decompress(data)
        for older in range(stored_format, FORMAT):
            if upgrade := UPGRADES[older].get(kind):
                text = json.dumps(upgrade(json.loads(text)))
        document: T = adapter(kind).validate_json(text, extra="forbid")
    except (zlib.error, ValueError) as error:
        raise Damaged from error
    return document
