"""A person's writing and portraits, taken out of a closed fight. Its dice and results stay."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import delete, select, update

from bot.storage import codec, fights, tables
from bot.storage.database import AnyRow, Conflict, Tx, meanwhile
from bot.storage.documents import Action, Json
from rules.dice.notation import without_labels
from rules.events import ROLL_MARK
from rules.fight import Person
from rules.refusal import Refusal
from rules.systems import SYSTEMS

ERASED = "(texto apagado)"
WRITTEN_OPTIONS = ("texto", "descricao", "dados")
_f = tables.fights.c
_e = tables.entries.c
_c = tables.corrections.c


async def closed_fights(tx: Tx, guild_id: int) -> list[AnyRow]:
    """All of them, since an undo may have taken away every other sign that a person was there."""
    query = select(_f.id, _f.channel_id, _f.system, _f.revision)
    return list(
        await tx.execute(query.where(_f.guild_id == guild_id, _f.open_channel_id.is_(None)))
    )


async def erase(tx: Tx, fight: AnyRow, first: int, last: int, person: Person) -> int:
    """Returns how many of these entries had something of the person's."""
    rows = await fights.read_packed(tx, fight.id, first, last)
    kind = SYSTEMS[fight.system].fight_type
    rewriting = asyncio.to_thread(lambda: [_without(person, row, kind) for row in rows])
    rewritten = await meanwhile(tx, rewriting)
    changed = 0
    for row, (values, places) in zip(rows, rewritten, strict=True):
        if places:
            of_entry = delete(tables.corrections).where(
                _c.fight_id == fight.id, _c.number == row.number
            )
            await tx.execute(of_entry.where(_c.place.in_(places)))
        if values:
            its_row = update(tables.entries).where(_e.fight_id == fight.id, _e.number == row.number)
            await tx.execute(its_row.values(values))
            changed += 1
    if await tx.scalar(select(_f.open_channel_id).where(_f.id == fight.id)) is not None:
        raise Conflict  # an undo has reopened it
    return changed


async def erase_roll_labels(tx: Tx, guild_id: int, person: Person) -> None:
    """From the copies that buttons use, of rolls made in a closed fight or in none."""
    rolls = tables.rolls.c
    is_open = select(_f.id).where(_f.id == rolls.fight_id, _f.open_channel_id.is_not(None)).exists()
    theirs = rolls.guild_id == guild_id, rolls.person == person, ~is_open
    for notation in list(await tx.scalars(select(rolls.notation).where(*theirs).distinct())):
        if (bare := _unlabelled(notation)) != notation:
            alike = update(tables.rolls).where(*theirs, rolls.notation == notation)
            await tx.execute(alike.values(notation=bare))


def _unlabelled(notation: str) -> str:
    bars = "||" if notation.startswith("||") else ""
    with suppress(Refusal):
        return bars + without_labels(notation.strip("|")) + bars
    return notation


def _without(person: Person, row: AnyRow, fight_type: type) -> tuple[Json, list[int]]:
    """Returns the row's new values, if any, and the places of the person's prose in its events."""
    try:
        action = codec.upgraded(Action, row.body, row.format)
        state = codec.upgraded(fight_type, row.state, row.format)
    except codec.Damaged:  # no export can read it either, and it must not stop the rest
        return {}, []
    before = repr((action, state))
    places = []
    for place, (tag, event) in enumerate(action["events"]):
        if tag == "Prose" and _author(event, action, state) == person:
            _blank(event)
            places.append(place)
        elif tag == "ProseReturned" and event["owner"] == person:
            event["text"] = ERASED
        elif tag in ("FreeRoll", "SecretRoll") and action["person"] == person:
            event["notation"] = _unlabelled(event["notation"])
    for prose in _held_prose(state):
        if prose.get("author") == person:
            _blank(prose)
    for move in action.get("moves", ()) if action["person"] == person else ():
        options = move.get("options", {})
        options |= {name: "" for name in WRITTEN_OPTIONS if name in options}
    if repr((action, state)) == before:
        return {}, places
    return {"format": codec.FORMAT, "body": codec.pack(action), "state": codec.pack(state)}, places


def _author(prose: Json, action: Json, state: Json) -> object:
    """Format 1 named no author, and told an order's prose in the action that ended the round."""
    if prose.get("author") or prose["speaker"] == action["person_name"]:
        return prose.get("author") or action["person"]
    speakers = (each for each in state.get("combatants", ()) if each["name"] == prose["speaker"])
    return next((each["owner"] for each in speakers), action["person"])


def _held_prose(node: object) -> Iterator[Json]:
    """Wherever in its state a game keeps it."""
    if isinstance(node, dict) and {"speaker", "text"} <= node.keys():
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _held_prose(child)


def _blank(prose: Json) -> None:
    """Its rolls keep a place in the text, behind a spoiler if any of them may have been."""
    prose.pop("portrait", None)
    for roll in prose.get("rolls", ()):
        roll["notation"] = _unlabelled(roll["notation"])
    if text := prose["text"]:
        rolls = " ".join(ROLL_MARK * text.count(ROLL_MARK))
        prose["text"] = f"{ERASED} {f'||{rolls}||' if rolls and '||' in text else rolls}".strip()
