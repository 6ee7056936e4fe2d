"""Rolamentos: everybody who attacks or is attacked rolls once."""

from dataclasses import replace

from rules.cronicas import virtues
from rules.cronicas.events import Briefed, Rolled, RollKept
from rules.cronicas.modifiers import modifiers
from rules.cronicas.placement import CronicasPlay
from rules.cronicas.situation import SURPRISED, Situation
from rules.cronicas.state import CronicasFight, Piece, Roll, RoundOrder
from rules.events import Lapsed
from rules.refusal import Refusal


def planned(fight: CronicasFight, piece: Piece, *, ela: bool, virtue: str | None = None) -> Roll:
    """The piece's test as things stand, before any die is thrown."""
    sheet = piece.sheet
    wounds = len(piece.wounds)
    order = piece.turn.order or RoundOrder()
    if piece.turn.target is not None:
        situation = Situation(fight, piece, fight[piece.turn.target], virtue)
        return Roll("ataque", piece.weapon.dice, wounds, ela, modifiers(situation))
    if order.guard == "escudo" or (order.guard is None and sheet.shield > sheet.dodge):
        return Roll("escudo", sheet.shield, wounds, ela, ())
    return Roll("esquiva", sheet.dodge, wounds, ela, ())


def thrown(play: CronicasPlay, roll: Roll) -> Roll:
    faces = tuple(play.dice(6) for _ in range(roll.pool))
    return replace(roll, faces=faces, hits=sum(face >= play.fight.house.success for face in faces))


def optional_virtues(fight: CronicasFight, piece: Piece) -> list[str]:
    if piece.turn.target is None:
        return []
    return virtues.usable(Situation(fight, piece, fight[piece.turn.target]), "declared")


def yet_to_roll(fight: CronicasFight) -> list[Piece]:
    standing = fight.standing
    named = {piece.turn.target for piece in standing}
    return [
        piece
        for piece in standing
        if not piece.turn.rolled and (piece.turn.target is not None or piece.id in named)
    ]


def require_ela(piece: Piece) -> None:
    if not piece.ela:
        raise Refusal(f"{piece.name} não tem mais Elã.")


def require_unspent(piece: Piece, name: str) -> None:
    if not piece.can_spend(name):
        raise Refusal(f"{piece.name} já usou {name} hoje. Ela volta com /ficha descansar.")


def require_virtue(fight: CronicasFight, piece: Piece, target: Piece | None, name: str) -> None:
    use = virtues.RULES[name].use
    if use != "declared":
        how = {"lent": "é usada com /virtude", "reroll": "é oferecida depois de rolar"}
        raise Refusal(f"{name} {how.get(use, 'vale sozinha, sem precisar declarar')}.")
    require_unspent(piece, name)
    if target is None:
        raise Refusal("Virtudes valem só para ataques, e não para Esquiva ou Escudo.")
    if name not in virtues.usable(Situation(fight, piece, target), "declared"):
        raise Refusal(f"{name} só vale {virtues.RULES[name].when}.")


def roll(play: CronicasPlay, piece: Piece, *, ela: bool, virtue: str | None = None) -> None:
    fight = play.fight
    turn = piece.turn
    if ela:
        require_ela(piece)
    if virtue:
        require_virtue(fight, piece, fight[turn.target] if turn.target else None, virtue)
    piece.roll = thrown(play, planned(fight, piece, ela=ela, virtue=virtue))
    if ela:
        piece.ela -= 1
    if virtue:
        virtues.spend(piece, virtue)
    turn.rolled = True
    turn.order = replace(turn.order or RoundOrder(), virtue=virtue)
    if turn.target is not None:
        piece.loans = tuple(loan for loan in piece.loans if (loan.round or 0) > fight.round)
        turn.may_reroll = piece.sheet.has(virtues.REFLEXOS) and piece.can_spend(virtues.REFLEXOS)
    play.emit(Rolled(piece.id, piece.roll))


def reconsider(play: CronicasPlay, piece: Piece, *, again: bool) -> None:
    piece.turn.may_reroll = False
    if again and piece.roll:
        virtues.spend(piece, virtues.REFLEXOS)
        piece.roll = thrown(play, piece.roll)
        play.emit(Rolled(piece.id, piece.roll, again=True))
    else:
        play.emit(RollKept(piece.id))


def settle(play: CronicasPlay) -> bool:
    fight = play.fight
    for piece in fight.combatants:
        target = piece.turn.target
        if target is not None and not (piece.standing and fight[target].standing):
            piece.turn.target = None
    for piece in sorted(yet_to_roll(fight), key=lambda c: not c.npc):
        _roll_unasked(play, piece)
    waiting = yet_to_roll(fight)
    for piece in waiting:
        if (coming := planned(fight, piece, ela=False)) != piece.turn.briefing:
            piece.turn.briefing = coming
            play.emit(Briefed(piece.id, coming))
    if not waiting:
        _reconsider_as_posted(play)
    if waiting or any(piece.turn.may_reroll for piece in fight.standing):
        return False
    for piece in fight.combatants:
        if piece.turn.rolled:
            piece.forced.pop(SURPRISED, None)
    return True


def _roll_unasked(play: CronicasPlay, piece: Piece) -> None:
    order = piece.turn.order or RoundOrder()
    optional = optional_virtues(play.fight, piece)
    virtue = order.virtue if order.virtue in optional else None
    ela = piece.posture.spends_ela if order.ela is None else order.ela
    ela_settled = ela is not None or not piece.ela
    virtue_settled = virtue or not optional or order.ela is not None
    if order.whole and order.virtue != virtue:
        play.emit(Lapsed(piece.id, "virtue", "impossible"))
    if order.whole and order.ela and not piece.ela:
        play.emit(Lapsed(piece.id, "ela", "impossible"))
    if piece.npc or order.whole or (ela_settled and virtue_settled):
        roll(play, piece, ela=bool(ela and piece.ela), virtue=virtue)


def _reconsider_as_posted(play: CronicasPlay) -> None:
    fight = play.fight
    for piece in fight.standing:
        turn = piece.turn
        if turn.may_reroll and turn.order and turn.order.whole:
            behind = turn.target is not None and piece.successes < fight[turn.target].successes
            if turn.order.rerolls and behind:
                reconsider(play, piece, again=True)
            turn.may_reroll = False


def silence(play: CronicasPlay, silent: set[int]) -> None:
    for piece in yet_to_roll(play.fight):
        if piece.id in silent:
            roll(play, piece, ela=False)
    for piece in play.fight.standing:
        if piece.id in silent:
            piece.turn.may_reroll = False
