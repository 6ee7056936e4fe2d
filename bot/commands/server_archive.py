"""All that is kept about a server, as one ZIP file."""

import asyncio
import io
import json
import zipfile
from contextlib import suppress
from datetime import UTC, datetime
from itertools import groupby
from urllib.parse import quote

from bot.commanding.registry import Registry
from bot.commands.archive import read_into
from bot.sheets.form import AnyForm
from bot.storage import (
    challenges,
    drafts,
    encounters,
    fights,
    portraits,
    rolls,
    rule_files,
    saved_rolls,
    servers,
    sheet_changes,
    sheets,
)
from bot.storage.codec import Damaged
from bot.storage.database import Database
from bot.storage.documents import Json, to_plain
from bot.storage.sheets import StoredSheet
from bot.views.chronicle import as_json
from bot.views.chronicle.passages import Chronicle


async def _past(database: Database, form: AnyForm, stored: StoredSheet) -> Json:
    """What a sheet's own export leaves out: its standing, and each change with what it replaced."""

    def values(name: str, sheet: object) -> Json:
        return {"nome": name, **form.values(sheet)}

    def written() -> Json:
        past: Json = {"sistema": stored.system, "nome": stored.name, "bestiario": stored.shared}
        with suppress(Damaged):
            if stored.review:
                approved = stored.approved
                past["situacao"] = "recusada" if stored.review == "refused" else "espera aprovação"
                past["motivo"] = stored.reason
                past["aprovada"] = approved and values(approved.name, approved.sheet)
            past["mudancas"] = [
                {
                    "quem": each.by.person,
                    "quando": datetime.fromtimestamp(each.by.at, UTC).isoformat(timespec="seconds"),
                    "como": each.by.how,
                    "antes": each.name and values(each.name, each.sheet(stored.system)),
                }
                for each in reversed(changes)
            ]
        return past

    async with database.transaction() as tx:
        changes = await sheet_changes.of_sheet(tx, stored.id)
    return await asyncio.to_thread(written)


async def server_archive(database: Database, registry: Registry, guild_id: int) -> bytes:
    from bot.sheets.exporting import export

    async with database.transaction() as tx:
        rules = await servers.load(tx, guild_id)
        forms = registry.forms.under(await servers.houses(tx, guild_id))
        systems = await rule_files.in_server(tx, guild_id)
        fight_ids = await fights.ids_in(tx, guild_id)
        stored = await sheets.owned(tx, guild_id, None)
        rolled = await rolls.in_server(tx, guild_id)
        saved = await saved_rolls.owned(tx, guild_id, None)
        unposted = await drafts.in_server(tx, guild_id)
        duels = await challenges.standing(tx, guild_id, now=0)
        prepared = await encounters.listed(tx, guild_id, None)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        documents = {
            "regras.json": to_plain(rules),
            "desafios.json": list(map(vars, duels)),
            "rolagens.json": list(map(to_plain, rolled)),
            "rolagens-salvas.json": [each._asdict() for each in saved],
        }
        for name, document in documents.items():
            archive.writestr(name, json.dumps(document, ensure_ascii=False))
        for digest, text in systems.items():
            archive.writestr(f"sistemas/{digest}.toml", text)
        for channel_id, person, draft in unposted:
            if draft.prose:
                archive.writestr(
                    f"rascunhos/{channel_id}-{quote(person, safe='')}.txt", draft.prose
                )
        for owner, group in groupby(sorted(stored, key=lambda s: s.owner), lambda s: s.owner):
            own = [sheet for sheet in group if sheet.is_readable]
            prefix = quote(owner, safe="")
            for file in await asyncio.to_thread(export, forms, own, "json"):
                archive.writestr(f"fichas/{prefix}-{file.name}", file.data)
            pasts = [await _past(database, forms[sheet.system], sheet) for sheet in own]
            text = await asyncio.to_thread(json.dumps, pasts, ensure_ascii=False)
            archive.writestr(f"mudancas/{prefix}.json", text)
            async with database.transaction() as tx:
                pictures = await portraits.of_sheets(tx, [sheet.id for sheet in own])
            for sheet in (sheet for sheet in own if sheet.id in pictures):
                name = f"retratos/{prefix}-{sheet.system}-{quote(sheet.name, safe='')}.webp"
                archive.writestr(name, pictures[sheet.id])
        for encounter in prepared:
            with suppress(Damaged):
                async with database.transaction() as tx:
                    saved_fight = to_plain(await encounters.load(tx, encounter))
                name = quote(f"{encounter.owner}-{encounter.name}", safe="")
                archive.writestr(f"encontros/{name}.json", json.dumps(saved_fight))
        for fight_id in fight_ids:
            async with database.transaction() as tx:
                record = await fights.by_id(tx, fight_id)
            if record:
                # Whoever answers for the server gets every secret but the seed.
                whole = Chronicle(
                    registry.presenters[record.system.key], record, None, narrator=True
                )
                text = await asyncio.to_thread(as_json.document, await read_into(database, whole))
                name = f"combates/{fight_id}-canal-{record.channel_id}.json"
                await asyncio.to_thread(archive.writestr, name, text)
    return buffer.getvalue()
