"""Reading a fight's record back, and a server's whole data."""

import asyncio
import io
import json
import zipfile
from collections.abc import Callable
from itertools import groupby
from urllib.parse import quote

from bot.commanding.registry import Registry
from bot.storage import fights, rolls, servers, sheets
from bot.storage.database import AnyRow, Database
from bot.storage.documents import to_plain
from bot.storage.fights import Record
from bot.views.chronicle import as_json, as_text
from bot.views.chronicle.passages import Chronicle
from bot.views.presenter import AnyPresenter
from rules.fight import Person

BATCH = 200  # the connection is let go between batches, and only one batch is in memory


def _html(chronicle: Chronicle) -> str:
    from bot.views.chronicle.as_html import page  # Jinja loads only when it is used

    return page(chronicle)


FORMATS: dict[str, tuple[str, Callable[[Chronicle], str]]] = {
    "markdown": ("md", as_text.markdown),
    "html": ("html", _html),
    "json": ("json", as_json.document),
}


async def chronicle(
    database: Database,
    presenter: AnyPresenter,
    record: Record,
    viewer: Person | None,
    numbers: range | None = None,
) -> Chronicle:
    """With no viewer it has every secret but the seed, for those who answer for the server."""
    result = Chronicle(
        presenter, record, viewer, narrator=viewer in (None, *record.fight.narrators)
    )
    numbers = numbers or range(1, record.revision + 1)

    def add(rows: list[AnyRow]) -> None:
        for row in rows:
            result.add(fights.unpack_entry(record, row))

    for first in numbers[::BATCH]:
        async with database.transaction() as tx:
            rows = await fights.read_packed(
                tx, record.id, first, min(first + BATCH - 1, numbers[-1])
            )
        await asyncio.to_thread(add, rows)
    return result


def zipped(name: str, data: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


async def server_archive(database: Database, registry: Registry, guild_id: int) -> bytes:
    from bot.sheets.exporting import export

    async with database.transaction() as tx:
        rules = await servers.load(tx, guild_id)
        fight_ids = await fights.ids_in(tx, guild_id)
        stored = await sheets.owned(tx, guild_id, None)
        rolled = await rolls.in_server(tx, guild_id)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("regras.json", json.dumps(to_plain(rules), ensure_ascii=False))
        archive.writestr("rolagens.json", json.dumps(list(map(vars, rolled)), ensure_ascii=False))
        for owner, own in groupby(sorted(stored, key=lambda s: s.owner), lambda s: s.owner):
            for file in await asyncio.to_thread(export, registry.forms, list(own), "json"):
                archive.writestr(f"fichas/{quote(owner, safe='')}-{file.name}", file.data)
        for fight_id in fight_ids:
            async with database.transaction() as tx:
                record = await fights.by_id(tx, fight_id)
            if record:
                text = await asyncio.to_thread(
                    as_json.document,
                    await chronicle(database, registry.presenters[record.system.key], record, None),
                )
                name = f"combates/{fight_id}-canal-{record.channel_id}.json"
                await asyncio.to_thread(archive.writestr, name, text)
    return buffer.getvalue()
