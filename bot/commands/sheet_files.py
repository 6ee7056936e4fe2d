"""Sheets to and from files. The spreadsheet libraries load when they are first used."""

import asyncio
from typing import Annotated

from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commanding.request import Upload
from bot.commands.sheets import as_files, require_room
from bot.sheets.form import MAX_FILE, Forms
from bot.storage import sheets
from bot.views.card import Card
from bot.views.markup import bold, count, escape
from rules.names import listing, shorten
from rules.refusal import Refusal

FORMATS = {"csv": "CSV", "xlsx": "Excel (XLSX)", "json": "JSON"}
MOST_DOUBTS = 5
commands = Commands()


def _doubts(forms: Forms, saved: list[sheets.NamedSheet]) -> list[str]:
    lines = [
        f"⚠️ {bold(shorten(each.name, 50))}: {escape(doubt)}"
        for each in saved
        for doubt in forms[each.system].doubts(each.sheet)
    ]
    if rest := lines[MOST_DOUBTS:]:
        lines[MOST_DOUBTS:] = [f"… e mais {count(len(rest), 'aviso')}, que `/ficha ver` mostra."]
    return lines


@commands.command("ficha importar", "Cria ou atualiza várias fichas a partir de um arquivo")
async def import_sheets(
    context: Context, arquivo: Annotated[Upload, Option("CSV, XLSX ou JSON, de até 1 MB")]
) -> Card:
    from bot.sheets import importing, reading

    forms = context.registry.forms
    if arquivo.size > MAX_FILE:
        raise Refusal("O arquivo passa do limite de 1 MB. Divida as fichas em dois ou mais.")
    with context.slots.take("importação", context.caller.id):
        rows = await asyncio.to_thread(reading.read, await arquivo.read(), forms.columns)
        owned = await context.own_sheets()
        done = await asyncio.to_thread(importing.plan, forms, rows, owned)
    async with context.changing_server() as tx:
        await sheets.require_unchanged(tx, context.request.guild_id, context.caller.id, owned)
        require_room(owned, len(done.new))
        await sheets.add(tx, context.request.guild_id, context.caller.id, done.new)
        for sheet_id, changed in done.changed.items():
            await sheets.save(tx, sheet_id, changed.name, changed.sheet)
    groups = {
        "Fichas criadas": [each.name for each in done.new],
        "Fichas atualizadas": [each.name for each in done.changed.values()],
        "Já estavam iguais": done.unchanged,
        "⚠️ Vieram só com o nome, e ficaram com os valores padrão": done.bare,
        "⚠️ Colunas ignoradas": list(done.ignored),
    }
    lines = [
        f"**{title} ({len(names)}):** {escape(listing(shorten(name, 50) for name in names))}"
        for title, names in groups.items()
        if names
    ]
    saved = [*done.new, *done.changed.values()]
    lines += await asyncio.to_thread(_doubts, forms, saved)
    return Card("\n".join(lines), "Importação concluída", tone="good", private=True)


@commands.command("ficha exportar", "Baixa as suas fichas; se não há nenhuma, um modelo em branco")
async def export_sheets(
    context: Context, formato: Annotated[str, Option("Formato (padrão: CSV)", FORMATS)] = "csv"
) -> Card:
    owned = await context.own_sheets()
    what = count(len(owned), "ficha") if owned else "Um modelo em branco"
    lead = f"📄 {what}. Depois de editar, envie com `/ficha importar`."
    return Card(lead=lead, files=await as_files(context, owned, formato), private=True)
