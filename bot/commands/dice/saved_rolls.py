"""A person may save a roll under a name. This module keeps, suggests, lists and removes those."""

import re
from typing import Annotated

from bot.commands import restoring
from bot.commands.suggestions import completions, other_option, sheet_names
from bot.dispatch import binding, lookup
from bot.dispatch.context import Context
from bot.dispatch.declarations import Commands
from bot.dispatch.inquiry import Inquiry
from bot.dispatch.options import Option
from bot.storage import saved_rolls
from bot.storage.database import Tx, lock
from bot.storage.fights import Record
from bot.storage.saved_rolls import MAX_SAVED, SavedRoll
from bot.views.card import Card, Choice, Link, Row, menus
from bot.views.markup import bold, count, escape
from rules.dice.naming import MOST_WORDS, is_name
from rules.refusal import Refusal
from rules.text.folding import key_of
from rules.text.names import clean_name, find_one, shorten

MAX_NAME = 30
# This finds the name, perhaps still empty, that is being typed at the end of a roll.
LAST_NAME = re.compile(r"(?:^|(?<=[-+*/(;<>=]))\s*([^\W\d][\w ]*)?$")
commands = Commands()


async def keep(
    context: Context, tx: Tx, record: Record | None, typed: str, notation: str
) -> tuple[str, list[Row]]:
    """Save a roll.

    Return a note in markup, and the button that brings back a roll that it replaced.
    """
    guild_id = context.request.guild_id
    person = context.caller.id
    name = clean_name(typed, "O nome da rolagem", MAX_NAME)
    key = key_of(name)
    if not (is_name(key) and re.fullmatch(rf"\w+(?:[ -]\w+){{0,{MOST_WORDS - 1}}}", name)):
        raise Refusal(
            f"“{name}” não serve de nome. Use até {MOST_WORDS} palavras, começando por letra, "
            "sem sinais e sem parecer um dado, como espadada."
        )
    sources = await binding.sources(tx, guild_id, person, record)
    if any(key in source.scope.values for source in sources):
        raise Refusal(f"“{name}” já é um valor da sua ficha. Dê outro nome, como “meu {name}”.")
    await lock(tx, guild_id)
    saved = await saved_rolls.notations(tx, guild_id, person)
    if key not in saved and len(saved) >= MAX_SAVED:
        raise Refusal(f"O limite é de {MAX_SAVED} rolagens salvas. Apague alguma em /rolagens.")
    earlier = await saved_rolls.save(tx, guild_id, SavedRoll(person, key, name, notation))
    replaced = f", no lugar de {escape(shorten(saved[key], 100))}" if key in saved else ""
    note = f"💾 Salva como {bold(name)}{replaced}. As suas estão em `/rolagens`."
    return note, await restoring.offer(context, tx, earlier, "Desfazer a troca")


async def _own(inquiry: Inquiry) -> list[SavedRoll]:
    async with inquiry.database.transaction() as tx:
        return await saved_rolls.owned(tx, inquiry.request.guild_id, inquiry.caller.id)


async def roll_names(inquiry: Inquiry, typed: str) -> list[str]:
    """Complete the last name in a roll, from the saved rolls and the sheet's values.

    What was typed comes first, since a phone sends whichever offer is tapped.
    """
    as_typed = [typed] if typed.strip() else []
    last = LAST_NAME.search(typed[:100])
    if last is None:
        return as_typed
    names = [each.name for each in await _own(inquiry)]
    if as_typed:
        request = inquiry.request
        async with inquiry.database.transaction() as tx:
            record = await inquiry.fight_to_read(tx)
            sources = await binding.sources(
                tx, request.guild_id, inquiry.caller.id, record, other_option(inquiry, "como")
            )
        values: list[str] = []
        for source in sources:
            values += source.scope.values
        names += dict.fromkeys(values)
    head = typed[: last.start(1)] if last[1] else typed
    return as_typed + [head + name for name in completions(names, last[1] or "")]


async def whose(inquiry: Inquiry, typed: str) -> list[str]:
    """Offer the caller's combatants in the open fight, or else their sheets."""
    record = await inquiry.find_fight()
    fight = record.fight if record and not record.fight.closed else None
    own = lookup.controlled(fight, inquiry.caller.id) if fight else []
    if own:
        return completions((combatant.name for combatant in own), typed)
    return await sheet_names(inquiry, typed)


async def _saved_names(inquiry: Inquiry, typed: str) -> list[str]:
    return completions((each.name for each in await _own(inquiry)), typed)


@commands.command("rolagens", "Mostra as suas rolagens salvas, ou apaga uma")
async def list_saved(
    context: Context,
    apagar: Annotated[str | None, Option("Qual apagar", suggest=_saved_names)] = None,
) -> Card:
    lead = ""
    rows: list[Row] = []
    if apagar is not None:
        doomed = find_one(apagar, await _own(context), "rolagem salva sua")
        async with context.changing_server() as tx:
            removed = await saved_rolls.remove(tx, context.request.guild_id, doomed)
            rows = await restoring.offer(context, tx, removed)
        lead = f"🗑️ Apaguei {bold(doomed.name)}, que era {escape(shorten(doomed.notation, 700))}."
    saved = await _own(context)
    lines = [f"{bold(each.name)}: {escape(shorten(each.notation, 80))}" for each in saved]
    choices = [Choice.of(each.name, each.name) for each in saved]
    return Card(
        "\n".join(lines) or "Para guardar uma, use a opção `salvar` de `/rolar`.",
        count(len(saved), "rolagem salva", "rolagens salvas"),
        lead,
        rows=[*menus("Apagar…", Link("rolagens", {"apagar": ""}), choices), *rows],
        private=True,
        replaces=bool(context.request.link),
    )
