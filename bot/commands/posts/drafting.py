"""The controls of the private draft behind Minha vez."""

import asyncio
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Annotated

from bot.commanding import lookup
from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commands.posts.draft_card import Desk
from bot.commands.posts.publishing import publish, writing_form
from bot.inputs.option_line import read_line
from bot.storage import drafts, saved_rolls
from bot.storage.database import Conflict
from bot.views.card import Card, Link
from rules.move import Move
from rules.refusal import Refusal

Text = Annotated[str | None, Option("")]
commands = Commands()


async def _at_desk(
    context: Context, work: Callable[[Desk], object], show: Callable[[Desk], Card] = Desk.card
) -> Card:
    """The odds in the menus are slow, so they are worked out off the loop and between two
    transactions. What is saved is what the card shows."""
    record = await context.fight()
    caller = context.caller
    if caller.id not in record.fight.narrators and not lookup.controlled(record.fight, caller.id):
        raise Refusal("Você não tem personagem neste combate. Entre com /combate entrar.")
    async with context.database.transaction() as tx:
        stored = await drafts.load(tx, *context.draft_key)
        saved = await saved_rolls.notations(tx, context.request.guild_id, caller.id)

    def render() -> tuple[Desk, Card]:
        desk = Desk(context.game(record), record, caller.id, deepcopy(stored), saved)
        work(desk)
        if desk.draft.moves != stored.moves:
            desk.draft.version += 1
        return desk, show(desk)

    desk, card = await asyncio.to_thread(render)
    if desk.draft != stored:
        async with context.journal.writing(record.channel_id) as tx:
            if await drafts.take(tx, *context.draft_key) != stored:
                raise Conflict
            await drafts.save(tx, *context.draft_key, desk.draft)
    return replace(card, replaces=context.request.command != "rascunho")


def _nothing(desk: Desk) -> None:
    pass


def picked(line: str) -> Move:
    name, _, options = line.partition(" ")
    return Move(name, dict(read_line(options, ())))


def _turned(move: Move) -> tuple[int, int]:
    if move.name != "pagina":
        return 0, 0
    return int(move.options["menu"]), int(move.options["numero"])


def _steer(desk: Desk, move: Move) -> bool:
    """Whether the pick is about the menus themselves."""
    if move.name == "quem":
        desk.draft.actor = int(move.options["id"])
    return move.name in ("quem", "pagina")


@commands.command("rascunho", "", typed=False)
@commands.command("rascunho voltar", "", typed=False)
async def show(context: Context) -> Card:
    return await _at_desk(context, _nothing)


@commands.command("rascunho escolher", "", typed=False)
async def choose(context: Context, jogada: Annotated[str, Option("")]) -> Card:
    move = picked(jogada)

    def work(desk: Desk) -> None:
        if not _steer(desk, move):
            desk.pick(move)

    return await _at_desk(context, work, lambda desk: desk.card(_turned(move)))


@commands.command("rascunho tirar", "", typed=False)
async def take_out(context: Context, todas: Annotated[bool, Option("")] = False) -> Card:
    return await _at_desk(
        context, lambda desk: desk.set_moves([] if todas else desk.draft.moves[:-1])
    )


@commands.command("rascunho posturas", "", typed=False)
async def postures(context: Context, jogada: Text = None) -> Card:
    move = picked(jogada or "")
    if move.name in ("postura", "cancelar"):
        command = context.registry.commands[move.name]
        values, _ = command.read(replace(context.request, options=move.options))
        await context.play([Move(move.name, values)], private=True)
    return await _at_desk(
        context, lambda desk: _steer(desk, move), lambda desk: desk.postures_card(_turned(move))
    )


@commands.command("rascunho escrever", "", typed=False)
async def write(context: Context, texto: Text = None) -> Card:
    """It names no fight: what took an hour to write is saved whatever has happened since."""
    async with context.journal.writing(context.request.channel_id) as tx:
        draft = await drafts.take(tx, *context.draft_key)
        if texto is None:
            link = Link("rascunho escrever", {"texto": ""})
            return Card(form=writing_form(draft, link, required=False), private=True)
        written = replace(draft, prose=texto.strip(), refused=False, version=draft.version + 1)
        await drafts.save(tx, *context.draft_key, written)
    return await _at_desk(context, _nothing)


@commands.command("rascunho publicar", "", typed=False)
async def publish_draft(context: Context, versao: Annotated[int, Option("")]) -> Card:
    async with context.writing() as writer:
        draft = await drafts.take(writer.tx, *context.draft_key)
        if draft.version != versao or draft.fight_id != writer.record.id:
            raise Refusal("Esse rascunho já foi publicado, ou mudou. Toque de novo em Minha vez.")
        card = await publish(context, writer, draft.prose, picked=draft.moves, from_draft=True)
    if card.private:
        return replace(card, replaces=True)
    return replace(card, leaves=Card(lead="✅ Publicado.", private=True))
