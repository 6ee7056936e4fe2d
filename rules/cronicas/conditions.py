"""The source's own words for the modifiers that a sheet can hold for good."""

from rules.cronicas.sheet import CronicasSheet
from rules.names import fold

# By the modifier's key. Each is written folded.
WORDS = {
    "condicao_ruim": "condicao ruim, abalado, abalada, abalados, cansado, cansada, cansados",
    "condicao_pessima": "condicao pessima, amedrontado, amedrontada, amedrontados, "
    "exausto, exausta, exaustos",
    "inexperiente": "sem experiencia, sem experiencia de combate, "
    "sem experiencia real de combate, inexperiente",
    "municao": "municao limitada",
    "visibilidade_leve": "visibilidade levemente comprometida",
    "visibilidade": "visibilidade comprometida",
}
KEYS = {word: key for key, words in WORDS.items() for word in words.split(", ")}


def key_of(typed: str) -> str | None:
    return KEYS.get(fold(typed))


def lasting(sheet: CronicasSheet) -> set[str]:
    """They are listed among its virtues and weaknesses."""
    return {key for virtue in sheet.virtues if (key := key_of(virtue.name))}
