"""The modifiers and odds beside each choice of a draft, in one line."""

from dataclasses import replace

from bot.games.cronicas.story import balance
from bot.views.markup import count, percent, signed
from rules.cronicas import rolls
from rules.cronicas.geometry import Square
from rules.cronicas.odds import exchange_odds, supposing
from rules.cronicas.state import CronicasFight, Piece, RoundOrder
from rules.names import shorten


def attacking(fight: CronicasFight, hidden: bool, piece: Piece, foe: Piece, weapon: int) -> str:
    """A hidden sheet's modifiers and odds are not told."""
    fight = supposing(fight, piece.id, foe.id)
    piece = fight[piece.id]
    piece.weapon_index = weapon
    distance = piece.at.distance(foe.at)
    roll = rolls.planned(fight, piece, ela=False)
    if hidden:
        off = ", Alcance ruim" if piece.weapon.manejo and distance != piece.weapon.ideal else ""
        dice = count(replace(roll, modifiers=()).pool, "dado")
        return f"a {distance} m{off} · {dice}, antes dos modificadores"
    wounds = exchange_odds(fight, piece, ela=False).wounds or 0
    text = f"{percent(wounds)} de ferir · {count(roll.pool, 'dado')}"
    if roll.penalty:
        text += f", {balance(roll)}"
    return text + "".join(f" · {signed(each.value)} {each.name}" for each in roll.modifiers)


def defending(fight: CronicasFight, piece: Piece, order: RoundOrder) -> str:
    guarding = replace(piece, turn=replace(piece.turn, order=order, target=None))
    return f"{count(rolls.planned(fight, guarding, ela=False).pool, 'dado')}; não fere ninguém"


def standing_on(fight: CronicasFight, piece: Piece, square: Square) -> str:
    foe = min(fight.opponents(piece), key=lambda c: square.spread(c.at))
    distance = square.distance(foe.at)
    text = f"a {distance} m de {shorten(foe.name, 30)}"
    if not piece.weapon.reaches(distance):
        text += " · fora do Alcance"
    elif piece.weapon.manejo:
        text += " · Alcance ideal" if distance == piece.weapon.ideal else " · Alcance ruim"
    return f"{text} · terreno elevado" if square in fight.raised else text
