"""Modifiers that come from people: the narrator's rulings, and virtues lent to allies."""

from collections.abc import Iterable

from rules.cronicas import virtues
from rules.cronicas.events import ModifierSet, VirtueLent
from rules.cronicas.modifiers import ModifierRule
from rules.cronicas.placement import CronicasPlay
from rules.cronicas.state import Favour, Loan, Piece
from rules.events import Lapsed
from rules.refusal import Refusal


def force(play: CronicasPlay, piece: Piece, rule: ModifierRule, on: bool | None) -> None:
    """None gives the decision back to the board."""
    piece.forced.pop(rule.key, None)
    if on is not None:
        piece.forced[rule.key] = on
    play.emit(ModifierSet(piece.id, rule.name, on))


def lend(play: CronicasPlay, piece: Piece, virtue: str, ally: Piece | None) -> None:
    fight = play.fight
    allies = [c for c in fight.standing if c.side == piece.side and c is not piece]
    if virtues.RULES[virtue].use != "lent":
        raise Refusal(f"{virtue} não é uma virtude que se usa em aliados.")
    if not piece.can_spend(virtue):
        raise Refusal(f"{piece.name} já usou {virtue} hoje. Ela volta com /ficha descansar.")
    if not allies:
        raise Refusal(f"{piece.name} não tem aliados de pé.")
    if virtue == virtues.GRITO:
        if fight.phase not in ("posicionamento", "alvos"):
            raise Refusal(f"{virtue} vale para a rodada inteira: use na fase de Alvos.")
        loan = Loan(virtue, max(fight.round, 1), piece.hidden)
    elif ally in allies or (ally is None and len(allies) == 1):
        loan = Loan(virtue, hidden=piece.hidden)
        allies = [ally] if ally else allies
    else:
        raise Refusal(f"Diga qual aliado de pé recebe {virtue}.")
    virtues.spend(piece, virtue)
    for each in allies:
        each.loans += (loan,)
    play.emit(VirtueLent(piece.id, virtue, tuple(each.id for each in allies)))


def lend_as_posted(play: CronicasPlay, piece: Piece, favours: Iterable[Favour]) -> None:
    for virtue, ally in favours:
        try:
            lend(play, piece, virtue, play.fight[ally] if ally else None)
        except Refusal:
            play.emit(Lapsed(piece.id, "virtue", "impossible"))
