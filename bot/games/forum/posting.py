from collections.abc import Iterable

from bot.commanding.posting import Posting
from bot.games.forum import menus
from bot.games.forum.plan import ForumPlan
from bot.games.forum.verbs import VERBS, own_verbs
from rules.forum.state import Fighter, ForumFight


def _gear(combatant: Fighter) -> Iterable[str]:
    return (power.name for power in combatant.sheet.powers)


POSTING = Posting[ForumFight, Fighter](
    verbs=VERBS,
    own_verbs=own_verbs,
    gear=_gear,
    plan=ForumPlan,
    written_order_counts=True,
    slots=menus.SLOTS,
    main_slot=menus.DEED,
    threats=menus.threats,
    questions=menus.questions,
    postures=menus.postures,
    with_pick=menus.with_pick,
)
