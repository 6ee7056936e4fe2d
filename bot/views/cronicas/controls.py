"""Buttons and menus for each decision, with only the legal targets, squares and choices."""

from collections import Counter
from itertools import product

from bot.views.card import MAX_CHOICES, Button, Menu, Row, menus
from bot.views.presenter import ALL_MINE, Offer
from rules.cronicas import movement, results, rolls, targets
from rules.cronicas.geometry import Square
from rules.cronicas.state import Choice, CronicasFight, Piece
from rules.cronicas.virtues import REFLEXOS
from rules.names import fold, shorten

CronicasOffer = Offer[CronicasFight]
PASS_LABELS = {
    "alvos": "Só defender",
    "rolamentos": "Rolar sem gastar",
    "resultados": "Não fazer nada",
    "conclusao": "Ficar",
}
AUTO_LABELS = {
    "alvos": "Atacar o mais próximo",
    "resultados": "Ferir ou acertar o Alcance",
    "conclusao": "Aproximar",
}


def undecided(fight: CronicasFight) -> list[Piece]:
    """Who can give an order in this phase and has not, whether or not its turn has come."""
    match fight.phase:
        case "alvos":
            return [c for c in fight.in_order if c.standing and not c.turn.order]
        case "rolamentos":
            return rolls.yet_to_roll(fight) + [c for c in fight.standing if c.turn.may_reroll]
        case "resultados":
            return [c for c in fight.standing if c.turn.choosing]
        case "conclusao":
            return [
                c for c in movement.movers(fight) if not (c.turn.destination or c.turn.approaches)
            ]
    return []


def controls(offer: CronicasOffer) -> list[Row]:
    fight = offer.fight
    open_to_all = undecided(fight)
    if offer.viewer:
        pieces = [piece for piece in open_to_all if piece.owner == offer.viewer]
    else:
        pieces = [fight[d.combatant] for d in offer.demands if d.combatant]
    if not pieces:
        return []
    rows_for = {"alvos": _target, "rolamentos": _roll, "resultados": _choose, "conclusao": _move}
    in_turn = fight.phase in ("alvos", "conclusao")
    rows = [row for p in pieces[: 1 if in_turn else 4] for row in rows_for[fight.phase](offer, p)]
    counts = Counter(piece.owner for piece in open_to_all)
    if any(counts[piece.owner] > 1 for piece in pieces):
        rows = [*rows[:4], _batch(offer)]
    return rows


def _batch(offer: CronicasOffer) -> Row:
    phase = offer.fight.phase
    passes = offer.link_now("passar", como=ALL_MINE)
    row = [Button(f"Passar todos os meus: {PASS_LABELS[phase].lower()}", passes)]
    if phase in AUTO_LABELS:
        label = f"Todos os meus: {AUTO_LABELS[phase].lower()}"
        row.insert(0, Button(label, offer.link_now("automatico", como=ALL_MINE), "good"))
    return row


def _short(piece: Piece) -> str:
    return shorten(piece.name, 30)


def _target(offer: CronicasOffer, piece: Piece) -> list[Row]:
    fight = offer.fight
    me = f"#{piece.id}"
    weapons = piece.sheet.weapons
    choices = [
        (
            f"{_short(foe)} ({foe.at}, a {piece.at.distance(foe.at)} m)"
            + f" · {shorten(weapon.name, 30)}" * (len(weapons) > 1 and not piece.hidden),
            f"#{foe.id}|#{index}",
        )
        for index, weapon in enumerate(weapons)
        for foe in targets.legal_targets(fight, piece, index)
        if not piece.hidden or targets.weapon_for(piece, foe) == index
    ]
    link = offer.link_now("ataque", como=me, alvo="", arma="")
    guards = [Button("Só Esquiva", offer.link_now("esquiva", como=me))]
    if piece.sheet.shield and not (piece.hidden and offer.viewer is None):
        guards.append(Button("Só Escudo", offer.link_now("escudo", como=me)))
    return [*menus(f"Alvo de {_short(piece)}", link, choices)[:3], guards]


def _roll(offer: CronicasOffer, piece: Piece) -> list[Row]:
    me = f"#{piece.id}"
    name = _short(piece)
    if piece.turn.may_reroll:
        again = offer.link_now("teste", como=me, virtude=fold(REFLEXOS))
        keep = offer.link_now("manter", como=me)
        return [[Button(f"Rolar de novo: {name}", again, "danger"), Button("Manter", keep, "good")]]
    if virtues := rolls.optional_virtues(offer.fight, piece):
        choices = [
            (
                f"Rolar{' com Elã' * ela}{f' · {virtue}' * bool(virtue)}",
                f"{int(ela)}|{virtue and fold(virtue)}",
            )
            for virtue, ela in product(["", *virtues], [False, True][: 1 + bool(piece.ela)])
        ]
        return [
            Menu(f"Teste de {name}", offer.link_now("teste", como=me, ela="", virtude=""), choices)
        ]
    row = [Button(f"Rolar: {name}", offer.link_now("teste", como=me, ela="0"), "good")]
    if piece.ela:
        label = f"Rolar com Elã (tem {piece.ela})"
        row.append(Button(label, offer.link_now("teste", como=me, ela="1"), "notice"))
    return [row]


def _choose(offer: CronicasOffer, piece: Piece) -> list[Row]:
    legal = results.legal_choices(offer.fight, piece)
    legal = legal[max(0, len(legal) - MAX_CHOICES) :]
    choices = [
        (
            _choice_label(offer.fight, piece, choice),
            f"{choice.option}|{choice.square or ''}|{f'#{choice.target}' * bool(choice.target)}",
        )
        for choice in legal
    ]
    link = offer.link_now("escolher", como=f"#{piece.id}", opcao="", casa="", alvo="")
    return [Menu(f"Escolha de {_short(piece)}", link, choices)]


def _choice_label(fight: CronicasFight, piece: Piece, choice: Choice) -> str:
    if choice.target:
        return f"Ferir {_short(fight[choice.target])} de novo"
    if choice.square:
        return f"Mover para {choice.square}{_nearest(fight, piece, choice.square)}"
    if choice.option == "fugir":
        return f"Fugir, {'levando um' if results.flight_wounds(fight, piece) else 'sem'} Ferimento"
    return "Nada"


def _nearest(fight: CronicasFight, piece: Piece, square: Square) -> str:
    foe = min(fight.opponents(piece), key=lambda c: square.distance(c.at))
    return f" · a {square.distance(foe.at)} m de {_short(foe)}"


def _move(offer: CronicasOffer, piece: Piece) -> list[Row]:
    fight = offer.fight
    me = f"#{piece.id}"
    # Who would intercept is not shown: that is an opponent's standing order, and private.
    squares = movement.routes(fight, piece)
    choices = [(f"{square}{_nearest(fight, piece, square)}", str(square)) for square in squares]
    buttons = [
        Button(f"Ficar em {piece.at}", offer.link_now("passar", como=me)),
        Button("Aproximar", offer.link_now("automatico", como=me), "good"),
    ]
    link = offer.link_now("mover", como=me, casa="")
    return [*menus(f"Mover {_short(piece)} para…", link, choices), buttons]
