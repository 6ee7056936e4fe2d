"""Alvos: from the lowest Agilidade up, each names an Alvo or only defends."""

from dataclasses import replace
from typing import Literal

from rules.cronicas import favours, rolls
from rules.cronicas.events import Declared, OrderFailed, OrderKept
from rules.cronicas.placement import CronicasPlay
from rules.cronicas.state import CronicasFight, Piece, RoundOrder, Turn
from rules.events import Lapsed, Prose
from rules.names import listing
from rules.prose import give_back, speak
from rules.refusal import Refusal


def weapon_for(piece: Piece, target: Piece, chosen: int | None = None) -> int | None:
    """The weapon asked for, else the one in hand, else the first that reaches."""
    weapons = piece.sheet.weapons
    distance = piece.at.distance(target.at)
    candidates = [piece.weapon_index, *range(len(weapons))] if chosen is None else [chosen]
    return next((index for index in candidates if weapons[index].reaches(distance)), None)


def legal_targets(fight: CronicasFight, piece: Piece, weapon: int | None = None) -> list[Piece]:
    return [c for c in fight.opponents(piece) if weapon_for(piece, c, weapon) is not None]


def has_target(fight: CronicasFight, piece: Piece) -> bool:
    return any(weapon_for(piece, foe) is not None for foe in fight.opponents(piece))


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
    return why_not_aim(fight, piece, order)


def why_not_aim(fight: CronicasFight, piece: Piece, order: RoundOrder) -> str | None:
    return _out_of_reach(fight, piece, order).strip() or None


def require_virtue(fight: CronicasFight, piece: Piece, order: RoundOrder, virtue: str) -> None:
    """With the weapon that the order would put in its hand."""
    target = fight[order.target] if order.target else None
    weapon = weapon_for(piece, target, order.weapon) if target else None
    rolls.require_virtue(fight, replace(piece, weapon_index=weapon or 0), target, virtue)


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
    prose = order.prose
    order = replace(order, prose="")
    if order == turn.order and not prose:
        raise Refusal(f"Essa ordem de {piece.name} já está registrada.")
    if order.target is not None and order.virtue:
        require_virtue(fight, piece, order, order.virtue)
    if order.ela:
        rolls.require_ela(piece)
    if prose:
        hold(play, piece, Prose(piece.name, prose, play.actor, piece.sheet_id or piece.model))
    turn.order = order
    turn.unheard = False
    if turn.declared or next_to_declare(fight) is piece:
        _take_effect(play, piece, order, "chose")
    else:
        play.emit(OrderKept(piece.owner, piece.id))


def hold(play: CronicasPlay, piece: Piece, prose: Prose) -> None:
    """The prose would tell the order, so it waits with it."""
    if piece.turn.held:
        give_back(play, piece.turn.held)
    piece.turn.held = prose


def release(play: CronicasPlay, piece: Piece) -> None:
    if piece.turn.held:
        speak(play, piece.turn.held)
        piece.turn.held = None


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
    if order and order.whole and not _holds(fight, piece, order):
        release(play, piece)
        play.emit(Lapsed(piece.id, "target", "target gone"))
        order = replace(order, target=unsaid_target(play, piece), weapon=None)
    if piece.intercepted in legal:
        _take_effect(play, piece, _against_the_intercepted(fight, piece, order), "intercepted")
    elif order and _holds(fight, piece, order):
        _take_effect(play, piece, order, "chose" if legal or not order.whole else "no target")
    else:
        if order:
            piece.turn.order = None
            release(play, piece)
            play.emit(OrderFailed(piece.id))
        if not legal:
            _take_effect(play, piece, RoundOrder(), "no target")
    piece.turn.unheard = piece.turn.declared and order is None
    return piece.turn.declared


def _against_the_intercepted(
    fight: CronicasFight, piece: Piece, order: RoundOrder | None
) -> RoundOrder:
    if order and order.target == piece.intercepted and _holds(fight, piece, order):
        return order
    if order and order.whole:
        return replace(order, target=piece.intercepted, guard=None, weapon=None)
    return RoundOrder(piece.intercepted)


def unsaid_target(play: CronicasPlay, piece: Piece) -> int | None:
    """For a post that names no Alvo: its tactic's, else the last one if that is still legal."""
    legal = legal_targets(play.fight, piece)
    if not legal:
        return None
    match piece.posture.tactic:
        case "ao_acaso":
            return legal[play.dice(len(legal)) - 1].id
        case "mais_fraco":
            return min(legal, key=lambda foe: (-len(foe.wounds), piece.at.spread(foe.at))).id
        case "mais_proximo":
            return min(legal, key=lambda foe: piece.at.spread(foe.at)).id
    return next((foe.id for foe in legal if foe.id == piece.last_target), None)


def _holds(fight: CronicasFight, piece: Piece, order: RoundOrder) -> bool:
    return order.target is None or fight[order.target] in legal_targets(fight, piece, order.weapon)


def silence(play: CronicasPlay, silent: set[int]) -> None:
    fight = play.fight
    for piece in fight.in_order:
        order = piece.turn.order
        stands = order and (order.whole or _holds(fight, piece, order))
        if piece.id not in silent or piece.turn.declared or stands:
            continue
        kept = any(c.id == piece.last_target for c in legal_targets(fight, piece))
        piece.turn.order = RoundOrder(piece.last_target if kept else None)


def withdraw(play: CronicasPlay, piece: Piece) -> None:
    """Its owner can take a declaration back until an opponent has declared after it."""
    queue = play.fight.in_order
    later = (c for c in queue[queue.index(piece) + 1 :] if c.side != piece.side)
    if piece.turn.declared and any(c.turn.declared for c in later) and not play.by_narrator:
        raise Refusal(f"Um oponente já declarou depois de {piece.name}. Só quem narra cancela.")
    piece.turn = Turn(held=piece.turn.held)


def _take_effect(
    play: CronicasPlay,
    piece: Piece,
    order: RoundOrder,
    why: Literal["chose", "no target", "intercepted"],
) -> None:
    turn = piece.turn
    turn.order = replace(order, lends=())
    turn.declared = True
    turn.target = order.target
    if order.target is not None:
        piece.last_target = order.target
        piece.weapon_index = weapon_for(piece, play.fight[order.target], order.weapon) or 0
    release(play, piece)
    play.emit(Declared(piece.id, order.target, piece.weapon.name, order.guard, why))
    favours.lend_as_posted(play, piece, order.lends)
