"""Names as people type them: in any letter case, without accents, in lists or by a prefix."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol, TypeVar

from rules.refusal import Refusal

MAX_NAME = 80
ID_REFERENCE = re.compile(r"#([0-9]{1,9})")
MOST_LISTED = 10
NOT_CHARACTERS = "\ufffe\uffff"  # no XML, and so no XLSX, can hold them


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


@lru_cache(maxsize=2048)
def fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split()).casefold()


def size(text: str) -> int:
    """Length as the stricter of Discord's counts has it, where an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clean_name(typed: str, what: str = "O nome", most: int = MAX_NAME) -> str:
    """One line of visible text. Control and direction marks would garble what follows them."""
    kept = (
        c
        for c in unicodedata.normalize("NFC", typed)
        if c.isspace() or c == "\u200d" or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
        if c not in NOT_CHARACTERS
    )
    name = " ".join("".join(kept).split())
    if not fold(name):
        raise Refusal(f"{what} não pode ficar em branco.")
    if (length := size(name)) > most:
        raise Refusal(f"{what} tem {length} caracteres, e o limite é {most}.")
    if ID_REFERENCE.fullmatch(name):
        raise Refusal(f"{what} não pode ser só # e um número. Acrescente uma palavra.")
    return name


def shorten(text: str, most: int) -> str:
    """Keeps the end too, which tells `Goblin 1` from `Goblin 12`."""
    return text if len(text) <= most else f"{text[: most - 4]}…{text[-3:]}"


def listing(names: Iterable[str], last: str = "e", most: int = MOST_LISTED) -> str:
    items = list(names)
    if len(items) > most + 1:
        items[most:] = [f"mais {len(items) - most}"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def find_one(typed: str, items: Sequence[N], what: str) -> N:
    """The whole name, else the only one that starts with the text, else the only one with it."""
    key = fold(typed)
    for matches in (str.__eq__, str.startswith, _has_word):
        found = [item for item in items if key and matches(fold(item.name), key)]
        if len(found) == 1:
            return found[0]
        if found:
            candidates = listing((item.name for item in found), "ou")
            raise Refusal(f"“{shorten(typed, 100)}” pode ser {candidates}. Escreva o nome inteiro.")
    known = f" Opções: {listing(item.name for item in items)}." if items else ""
    raise Refusal(f"Não encontrei {what} com o nome “{shorten(typed, 100)}”.{known}")


def _has_word(name: str, key: str) -> bool:
    return f" {key}" in name


def find_many(typed: str, items: Sequence[N], what: str) -> list[N]:
    """A comma-separated list. A name may hold commas or ` e `, and `Goblin*` is every Goblin."""
    by_name = {fold(item.name): item for item in items}
    widest = 1 + max((name.count(",") for name in by_name), default=0)
    parts = typed.split(",")
    found = dict[str, N]()
    while parts:
        widths = range(min(widest, len(parts)), 0, -1)
        width = next((w for w in widths if fold(",".join(parts[:w])) in by_name), 1)
        part = ",".join(parts[:width]).strip()
        del parts[:width]
        start = fold(part.removesuffix("*"))
        if " e " in part and not any(_has_word(f" {name}", start) for name in by_name):
            parts[:0] = part.split(" e ")
        elif part.endswith("*") and fold(part) not in by_name:
            group = {key: item for key, item in by_name.items() if key.startswith(fold(part[:-1]))}
            if not group:
                raise Refusal(f"Não encontrei {what} começando com “{shorten(part[:-1], 100)}”.")
            found |= group
        elif part:
            item = find_one(part, items, what)
            found[fold(item.name)] = item
    return list(found.values()) or [find_one(typed, items, what)]
