"""/regras sistema: a server's own rule file."""

import asyncio
from dataclasses import replace
from typing import Annotated

from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commanding.request import Upload
from bot.commands.house_rules import require_setter
from bot.games.forum.rules_text import cautions, in_words
from bot.inputs.text_file import as_text
from bot.storage import rule_files, servers, sheets
from bot.storage.sheets import StoredSheet
from bot.views.card import Card, File
from bot.views.markup import bold, count, escape
from rules.dice.naming import key_of
from rules.forum.house import examples
from rules.forum.house.document import MAX_FILE
from rules.forum.house.models import MODELS, model
from rules.forum.house.ruleset import Ruleset, digest
from rules.forum.sheets import held
from rules.forum.system import FORUM
from rules.names import listing, shorten
from rules.refusal import Refusal

MOST_SHEETS = 8
commands = Commands()


@commands.command(
    "regras sistema", "Troca as regras de Fórum pelas do seu fórum, ou baixa as atuais"
)
async def house_system(
    context: Context,
    arquivo: Annotated[Upload | None, Option("Um arquivo de regras (gerenciar servidor)")] = None,
    modelo: Annotated[str | None, Option("Um sistema pronto (gerenciar servidor)", MODELS)] = None,
) -> Card:
    if not (arquivo or modelo):
        return await _current(context)
    require_setter(context)
    if arquivo and modelo:
        raise Refusal("Envie um arquivo ou escolha um modelo, mas não os dois.")
    _require_small(arquivo.size if arquivo else 0)
    with context.slots.take("importação", context.caller.id):
        data = await arquivo.read() if arquivo else model(modelo or "").encode()
        rules = await asyncio.to_thread(read, data)
        return await _adopt(context, rules)


def _require_small(size: int) -> None:
    if size > MAX_FILE:
        raise Refusal(f"O arquivo passa do limite de {MAX_FILE // 1024} KB.")


def read(data: bytes) -> Ruleset:
    _require_small(len(data))
    text = as_text(data, "Um arquivo de regras é texto simples, como o do Bloco de Notas.")
    return examples.load("\n".join([*text.splitlines(), ""]))


async def _current(context: Context) -> Card:
    async with context.database.transaction() as tx:
        rules: Ruleset = (await servers.house(tx, context.request.guild_id, FORUM)).rules
    lead = "📄 As regras daqui. Para mudá-las, edite o arquivo e envie-o na opção `arquivo`."
    return Card(
        in_words(rules), rules.name, lead, files=[_file(rules)], tone="notice", private=True
    )


def _file(rules: Ruleset) -> File:
    name = key_of(rules.name).encode("ascii", "ignore").decode().strip("_") or "regras"
    return File(f"{name}.toml", rules.text.encode())


async def _adopt(context: Context, rules: Ruleset) -> Card:
    """Private, since it names sheets, and one may be of an NPC that is yet to appear."""
    guild_id = context.request.guild_id
    file = "" if rules.text == model("forum") else digest(rules.text)
    async with context.database.transaction() as tx:
        stored = await sheets.owned(tx, guild_id, None)
    lacking = await asyncio.to_thread(_lacking, rules, stored)
    async with context.changing_server() as tx:
        server = await servers.load(tx, guild_id)
        server.set_house(FORUM, replace(server.house(FORUM), file=file))
        await servers.save(tx, guild_id, server)
        await rule_files.make_current(tx, guild_id, file, rules.text)
        rules = (await servers.house(tx, guild_id, FORUM)).rules
    lead = (
        f"✅ Os próximos combates de Fórum usam {bold(rules.name)}; os já abertos seguem como "
        "estavam. Todos veem estas regras em `/regras sistema`."
    )
    return Card(
        "\n".join([*cautions(rules), *lacking, in_words(rules)]),
        rules.name,
        lead,
        files=[_file(rules)] if "modelo" in context.request.options else [],
        tone="good",
        private=True,
    )


def _lacking(rules: Ruleset, stored: list[StoredSheet]) -> list[str]:
    gaps = [
        (each.name, missing)
        for each in stored
        if each.system == FORUM.key and each.is_readable
        if (missing := [key for key in rules.attributes if key not in held(each.sheet)])
    ]
    if not gaps:
        return []
    lines = [f"**{count(len(gaps), 'ficha vai', 'fichas vão')} usar valores padrão**, por não ter:"]
    for name, missing in gaps[:MOST_SHEETS]:
        lines.append(
            f"{bold(shorten(name, 30))}: {escape(listing(map(rules.label, missing), most=6))}"
        )
    if rest := gaps[MOST_SHEETS:]:
        lines.append(f"… e {escape(listing((shorten(name, 30) for name, _ in rest), most=12))}.")
    return [*lines, "-# Cada pessoa completa a sua com `/ficha colar`. Nenhum valor se perdeu.", ""]


def check_file(data: bytes) -> str:
    """For the command line: markup."""
    rules = read(data)
    verdict = f"{bold(rules.name)}: o arquivo está certo."
    return "\n".join([verdict, *cautions(rules), "", in_words(rules)])
