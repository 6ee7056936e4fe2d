"""Sheets to and from files and pasted text. The spreadsheet libraries load when first used."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

from bot.commanding import lookup
from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commanding.request import Upload
from bot.commands.sheets import as_files, require_room
from bot.commands.suggestions import SheetName
from bot.sheets.differences import is_as_approved
from bot.sheets.form import MAX_FILE, AnyForm, Forms
from bot.sheets.sources import Cell, Reading
from bot.storage import portraits, servers, sheet_changes, sheets
from bot.storage.sheets import StoredSheet
from bot.views.card import Button, Card, Form, Link
from bot.views.markup import count
from rules.names import listing
from rules.refusal import Refusal
from rules.systems import TITLES

FORMATS = {"csv": "CSV", "xlsx": "Excel (XLSX)", "json": "JSON"}
commands = Commands()


@commands.command("ficha importar", "Cria ou atualiza várias fichas a partir de um arquivo")
async def import_sheets(
    context: Context,
    arquivo: Annotated[Upload, Option("CSV, XLSX, ODS, JSON ou TXT, de até 1 MB")],
    sistema: Annotated[str | None, Option("O jogo, se as colunas não dizem", TITLES)] = None,
) -> Card:
    def read(forms: Forms) -> Reading:
        from bot.sheets.reading import read_file

        return read_file(data, forms.titles)

    if arquivo.size > MAX_FILE:
        raise Refusal("O arquivo passa do limite de 1 MB. Divida as fichas em dois ou mais.")
    with context.slots.take("importação", context.caller.id):
        data = await arquivo.read()
        return await _take_in(context, await context.own_sheets(), read, sistema)


@commands.command("ficha colar", "Cria ou muda uma ficha a partir de texto, como o de um fórum")
async def paste(
    context: Context,
    texto: Annotated[
        str | None, Option("Nome: Iara; PV: 40. Em branco, abre um formulário")
    ] = None,
    sistema: Annotated[
        str | None, Option("O jogo (padrão: o da ficha, ou o daqui)", TITLES)
    ] = None,
    nome: SheetName = None,
) -> Card:
    def read(forms: Forms) -> Reading:
        from bot.sheets.reading import read_text

        reading = read_text(texto or "", forms.titles)
        if len(reading.sources) == 1 and (only := reading.sources[0]).cells:
            # A line on its own may be the name of somebody else, whose values these are.
            for_current = nome or not reading.unused
            if current and for_current:
                only.cells.setdefault("nome", Cell("Nome", current.name))
            only.is_sheet = True
        return reading

    owned = await context.own_sheets()
    usual = sistema or await _usual_system(context)
    current = lookup.sheet(owned, nome, sistema) if nome else _current(owned, sistema, usual)
    if texto is None:
        system = current.system if current else usual
        form = (await context.forms())[system]
        text = _as_text(form, current)
        link = Link("ficha colar", {"texto": "", "sistema": system})
        return Card(
            form=Form(f"Ficha de {form.title}"[:45], "Um valor por linha", link, text), private=True
        )
    return await _take_in(
        context, owned, read, current.system if current and nome else sistema, usual
    )


async def _usual_system(context: Context) -> str:
    record = await context.find_fight()
    if record and not record.fight.closed:
        return record.system.key
    async with context.database.transaction() as tx:
        return (await servers.load(tx, context.request.guild_id)).system


def _current(owned: list[StoredSheet], said: str | None, usual: str) -> StoredSheet | None:
    for system in usual, said:
        with suppress(Refusal):
            return lookup.sheet(owned, None, system)
    return None


def _as_text(form: AnyForm, stored: StoredSheet | None) -> str:
    values = form.values(stored.sheet if stored else form.build({}))
    lines = (f"{form.label(c)}: {form.written(c, values.get(c, ''))}" for c in form.options)
    return "\n".join([f"Nome: {stored.name if stored else ''}", *lines])


async def _take_in(
    context: Context,
    owned: list[StoredSheet],
    read: Callable[[Forms], Reading],
    system: str | None,
    usual: str | None = None,
) -> Card:
    def understand() -> tuple[list[sheets.NamedSheet], dict[StoredSheet, sheets.NamedSheet], str]:
        from bot.sheets import importing, report

        done = importing.plan(forms, read(forms), owned, system, usual)
        new = [each.named for each in done.sheets if not each.old]
        changed = {each.old: each.named for each in done.sheets if each.old and each.changes}
        return new, changed, report.report(forms, done)

    forms = await context.forms()
    guild_id = context.request.guild_id
    new, changed, text = await asyncio.to_thread(understand)
    async with context.changing_server() as tx:
        await sheets.require_unchanged(tx, guild_id, context.caller.id, owned)
        require_room(owned, len(new))
        needs = await context.needs_approval(tx)
        await sheets.add(tx, guild_id, context.caller.id, new, context.stamp, waits=needs)
        for old, each in changed.items():
            waits = needs and not is_as_approved(forms[old.system], old, each.name, each.sheet)
            await sheets.save(tx, old, each.name, each.sheet, context.stamp, waits=waits)
    if needs and (new or changed):
        text += "\n⏳ O que é novo ou mudou só vale depois da aprovação da staff."
    undo = Button("Desfazer", Link("ficha desfazer", {"acao": context.request.id}))
    rows = [[undo]] if new or changed else []
    return Card(text, "Confira o que eu li", rows=rows, tone="good", private=True)


@commands.command("ficha desfazer", "", typed=False)
async def undo_import(context: Context, acao: Annotated[str, Option("")]) -> Card:
    guild_id = context.request.guild_id
    forms = await context.forms()
    async with context.changing_server() as tx:
        ids = [each.id for each in await sheets.owned(tx, guild_id, context.caller.id)]
        owned = {each.id: each for each in await sheets.for_update(tx, ids)}
        needs = await context.needs_approval(tx)
        changes = [each for each in await sheet_changes.made_by(tx, acao) if each.sheet_id in owned]
        created = [each.sheet_id for each in changes if each.name is None]
        pictured = await portraits.of_sheets(tx, created)
        if not changes:
            raise Refusal("Já não há o que desfazer dessa importação.")
        if since := [
            owned[c.sheet_id].name for c in changes if not c.is_latest or c.sheet_id in pictured
        ]:
            raise Refusal(
                f"Depois dessa importação houve mudança em {listing(since)}, e desfazer a "
                "perderia. Use /ficha colar ou /ficha apagar."
            )
        await sheets.remove(tx, created)
        for change in changes:
            if change.name is not None:
                stored = owned[change.sheet_id]
                before = change.sheet(stored.system)
                back = is_as_approved(forms[stored.system], stored, change.name, before)
                waits = needs and not back
                await sheets.save(tx, stored, change.name, before, context.stamp, waits=waits)
    done = [f"apaguei {count(len(created), 'ficha nova', 'fichas novas')}"] if created else []
    if restored := len(changes) - len(created):
        done.append(f"voltei atrás em {count(restored, 'ficha mudada', 'fichas mudadas')}")
    return Card(lead=f"↩️ Importação desfeita: {listing(done)}.", private=True, replaces=True)


@commands.command("ficha exportar", "Baixa as suas fichas; se não há nenhuma, um modelo em branco")
async def export_sheets(
    context: Context, formato: Annotated[str, Option("Formato (padrão: CSV)", FORMATS)] = "csv"
) -> Card:
    owned = await context.own_sheets()
    what = count(len(owned), "ficha") if owned else "Um modelo em branco"
    lead = f"📄 {what}. Depois de editar, envie com `/ficha importar`."
    return Card(lead=lead, files=await as_files(context, owned, formato), private=True)
