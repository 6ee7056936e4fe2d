"""How a document stored in one format becomes one of the next. It is done on reading."""

from collections.abc import Callable

from bot.storage.documents import Json
from rules.systems import SYSTEMS

Upgrade = Callable[[Json], Json]


def _prose_leaves_the_order(fight: Json) -> Json:
    for piece in fight["combatants"]:
        order = piece["turn"]["order"]
        if order and (text := order.pop("prose")):
            piece["turn"]["held"] = {
                "speaker": piece["name"],
                "text": text,
                "author": piece["owner"],
            }
    return fight


# By the format that is left behind. A document that only gained fields with defaults needs none.
UPGRADES: dict[int, dict[type, Upgrade]] = {
    1: {SYSTEMS["cronicas"].fight_type: _prose_leaves_the_order},
}
