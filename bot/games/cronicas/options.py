"""From what was typed or picked to a piece's weapon or virtue."""

from bot.commanding import lookup
from rules.cronicas.state import Piece
from rules.names import find_one


def virtue_named(piece: Piece, typed: str | None) -> str | None:
    own = list({virtue.name: virtue for virtue in piece.sheet.virtues}.values())
    return find_one(typed, own, f"em {piece.name} uma virtude").name if typed else None


def weapon_named(piece: Piece, typed: str | None) -> int | None:
    weapons = piece.sheet.arsenal
    return (
        weapons.index(lookup.numbered(typed, weapons, f"em {piece.name} uma arma"))
        if typed
        else None
    )
