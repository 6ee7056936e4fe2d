"""What goes with the prose of some entries, and is stored apart from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.storage import portraits
from bot.storage.corrections import Corrections
from bot.storage.database import Tx
from bot.storage.fights import Entry
from rules.events import Prose


@dataclass
class Voices:
    portraits: dict[int, bytes] = field(default_factory=dict)
    corrections: Corrections = field(default_factory=dict)


async def of_entry(tx: Tx, entry: Entry) -> Voices:
    """For an entry that has yet to be announced, and so has no corrections."""
    return Voices(await portraits.of_sheets(tx, portrait_ids([entry])))


def portrait_ids(entries: Iterable[Entry]) -> set[int]:
    events = (event for entry in entries for event in entry.action.events)
    return {event.portrait for event in events if isinstance(event, Prose) and event.portrait}
