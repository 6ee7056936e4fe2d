from collections.abc import Iterable

from bot.commanding.posting import Posting
from bot.games.cronicas import menus
from bot.games.cronicas.plan import CronicasPlan
from bot.games.cronicas.verbs import VERBS
from rules.cronicas.state import CronicasFight, Piece


def _gear(combatant: Piece) -> Iterable[str]:
    return [each.name for each in combatant.sheet.arsenal] + [
        each.name for each in combatant.sheet.virtues
    ]


POSTING = Posting[CronicasFight, Piece](
    verbs=VERBS,
    gear=_gear,
    plan=CronicasPlan,
    written_order_counts=False,
    slots=menus.SLOTS,
    main_slot=menus.ALVO,
    threats=menus.threats,
    questions=menus.questions,
    postures=menus.postures,
    with_pick=menus.with_pick,
)
