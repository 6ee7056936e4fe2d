"""Alvos: from the lowest Agilidade up, each names an Alvo or only defends."""

from dataclasses import replace
from typing import Literal

from rules.cronicas import rolls
from rules.cronicas.events import Declared, OrderFailed, OrderKept
from rules.cronicas.placement import CronicasPlay
from rules.cronicas.state import CronicasFight, Piece, RoundOrder, Turn
from rules.events import Prose
from rules.names import listing
from rules.refusal import Refusal


def weapon_for(piece: Piece, target: Piece, chosen: int | None = None) -> int | None:
    """The weapon asked for, else the one in hand, else the first that reaches."""
    weapons = piece.sheet.weapons
    distance = piece.at.distance(target.at)
    candidates = [piece.weapon_index, *range(len(weapons))] if chosen is None else [chosen]
    return next((index for index in candidates if weapons[index].reaches(distance)), None)


def legal_targets(fight: CronicasFight, piece: Piece, weapon: int | None = None) -> list[Piece]:
    return [c for c in fight.opponents(piece) if weapon_for(piece, c, weapon) is not None]


def nearest_target(fight: CronicasFight, piece: Piece) -> Piece | None:
    return min(legal_targets(fight, piece), key=lambda c: piece.at.spread(c.at), default=None)


def next_to_declare(fight: CronicasFight) -> Piece | None:
    return next((c for c in fight.in_order if c.standing and not c.turn.declared), None)


def why_not_declare(fight: CronicasFight, piece: Piece, order: RoundOrder) -> str | None:
    turn = piece.turn
    if turn.declared and order.target != turn.target:
        said = f"tem {fight[turn.target].name} como Alvo" if turn.target else "só se defende"
        return f"{piece.name} já {said} nesta rodada.{_out_of_reach(fight, piece, order)}"
    if order.guard == "escudo" and not piece.sheet.shield:
        return f"{piece.name} não tem escudo. Use /esquiva."
    return _out_of_reach(fight, piece, order).strip() or None


def _out_of_reach(fight: CronicasFight, piece: Piece, order: RoundOrder) -> str:
    if order.target is None or _holds(fight, piece, order):
        return ""
    target = fight[order.target]
    if target.side == piece.side or not target.standing:
        cause = f"{target.name} não é um oponente de pé."
    else:
        distance = piece.at.distance(target.at)
        cause = f"{target.name} está a {distance} m de {piece.name}, fora do Alcance da arma."
    others = listing(c.name for c in legal_targets(fight, piece, order.weapon))
    return f" {cause} Alvos possíveis: {others or 'nenhum'}."


def declare(play: CronicasPlay, piece: Piece, order: RoundOrder) -> None:
    """An order given before its turn is kept secret. A later one may add to it, but no more."""
    fight = play.fight
    turn = piece.turn
    if reason := why_not_declare(fight, piece, order):
        raise Refusal(reason)
    if order == turn.order:
        raise Refusal(f"Essa ordem de {piece.name} já está registrada.")
    if order.target is not None and order.virtue:
        target = fight[order.target]
        armed = replace(piece, weapon_index=weapon_for(piece, target, order.weapon) or 0)
        rolls.require_virtue(fight, armed, target, order.virtue)
    if order.ela:
        rolls.require_ela(piece)
    turn.order = order
    if turn.declared or next_to_declare(fight) is piece:
        _take_effect(play, piece, order, "chose")
    else:
        play.emit(OrderKept(piece.owner, piece.id))


def settle(play: CronicasPlay) -> bool:
    fight = play.fight
    for piece in fight.standing:
        if piece.turn.target is not None and not fight[piece.turn.target].standing:
            piece.turn.declared = False
            piece.turn.target = None
    while waiting := next_to_declare(fight):
        if not _declare_unasked(play, waiting):
            return False
    return True


def _declare_unasked(play: CronicasPlay, piece: Piece) -> bool:
    fight = play.fight
    order = piece.turn.order
    legal = [c.id for c in legal_targets(fight, piece)]
    if piece.intercepted in legal:
        forced = RoundOrder(piece.intercepted)
        agrees = order is not None and order.target == forced.target and _holds(fight, piece, order)
        _take_effect(play, piece, order if order and agrees else forced, "intercepted")
    elif order and _holds(fight, piece, order):
        _take_effect(play, piece, order, "chose")
    else:
        if order:
            piece.turn.order = None
            play.emit(OrderFailed(piece.id))
        if not legal:
            _take_effect(play, piece, RoundOrder(), "no target")
    return piece.turn.declared


def _holds(fight: CronicasFight, piece: Piece, order: RoundOrder) -> bool:
    return order.target is None or fight[order.target] in legal_targets(fight, piece, order.weapon)


def silence(play: CronicasPlay, silent: set[int]) -> None:
    fight = play.fight
    for piece in fight.in_order:
        order = piece.turn.order
        if piece.id not in silent or piece.turn.declared or (order and _holds(fight, piece, order)):
            continue
        kept = any(c.id == piece.last_target for c in legal_targets(fight, piece))
        piece.turn.order = RoundOrder(piece.last_target if kept else None)


def withdraw(play: CronicasPlay, piece: Piece) -> None:
    """Its owner can take a declaration back until an opponent has declared after it."""
    queue = play.fight.in_order
    later = (c for c in queue[queue.index(piece) + 1 :] if c.side != piece.side)
    if piece.turn.declared and any(c.turn.declared for c in later) and not play.by_narrator:
        raise Refusal(f"Um oponente já declarou depois de {piece.name}. Só quem narra cancela.")
    piece.turn = Turn()


def _take_effect(
    play: CronicasPlay,
    piece: Piece,
    order: RoundOrder,
    why: Literal["chose", "no target", "intercepted"],
) -> None:
    turn = piece.turn
    turn.order = replace(order, prose="")
    turn.declared = True
    turn.target = order.target
    if order.target is not None:
        piece.last_target = order.target
        piece.weapon_index = weapon_for(piece, play.fight[order.target], order.weapon) or 0
    if order.prose:
        play.emit(Prose(piece.name, order.prose))
    play.emit(Declared(piece.id, order.target, piece.weapon.name, order.guard, why))
