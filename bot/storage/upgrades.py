"""How a document stored in one format becomes one of the next. It is done on reading."""

from collections.abc import Callable

from bot.storage.documents import Action, Json
from bot.storage.first_notation import respelt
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


def _row_of(verdict: Json) -> int:
    """In `rules/forum/house/forum.toml`, whose rows therefore keep their places."""
    grade = verdict["grade"]
    if verdict["reaction"] == "aceitar":
        return ["critical", "full", "none"].index(grade)
    if verdict["reaction"] != "revidar":
        return ["critical", "full", "partial", "counter", "none"].index(grade)
    back = verdict["victim"] != verdict["target"]
    if grade == "tie":
        return (6 if verdict["full"] == verdict["reduction"] else 4) + int(back)
    return ["critical", "full"].index(grade) + (2 if back else 0)


def _results_stay_as_they_were(action: Json) -> Json:
    for tag, event in action["events"]:
        for verdict in event["verdicts"] if tag == "Resolved" else ():
            verdict["row"] = _row_of(verdict) if verdict["hits"] is None else None
        rolls = event.get("rolls", ()) if tag == "Prose" else ()
        for roll in [event] if tag in ("FreeRoll", "SecretRoll") else rolls:
            roll["notation"] = respelt(roll["notation"])
    return action


def _house_dice_keep_their_meaning(fight: Json) -> Json:
    for die in "die", "initiative_die":
        fight["house"][die] = respelt(fight["house"][die])
    return fight


# By the format that is left behind. A document that only gained fields with defaults needs none.
UPGRADES: dict[int, dict[type, Upgrade]] = {
    1: {SYSTEMS["cronicas"].fight_type: _prose_leaves_the_order},
    2: {
        Action: _results_stay_as_they_were,
        SYSTEMS["forum"].fight_type: _house_dice_keep_their_meaning,
    },
}
