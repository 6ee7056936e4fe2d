"""Opening, starting, looking at, closing and taking back."""

from dataclasses import replace
from typing import Annotated

from bot.commanding.commands import Commands, Description
from bot.commanding.context import Context
from bot.commanding.options import Option, options_of
from bot.commanding.registry import refuse_foreign
from bot.commanding.voice import narrate
from bot.commanding.write_path import DAMAGED, new_seed
from bot.commands.suggestions import DEADLINES
from bot.storage import fights, servers
from bot.storage.database import Tx, lock
from bot.storage.fights import Record
from bot.views import panel
from bot.views.card import Card
from bot.views.durations import read_deadline
from rules import engine, rounds
from rules.dice.verifiable import commitment
from rules.events import Opened, Undone
from rules.move import Value
from rules.names import clean_name
from rules.prose import give_back
from rules.refusal import Refusal
from rules.secrecy import Sight
from rules.system import AnyPlay
from rules.systems import TITLES

MAX_OPEN_FIGHTS = 500
MOST_PENDING = 100
commands = Commands(groups={"combate": "Abrir, conduzir e encerrar combates"})


@commands.command("combate abrir", "Abre um combate neste canal, com você narrando")
async def open_fight(
    context: Context,
    sistema: Annotated[str | None, Option("Sistema de regras", TITLES)] = None,
    nome: Annotated[str, Option("Nome do combate")] = "Combate",
    prazo: Annotated[
        str | None, Option("Prazo por resposta: 12h, 2d, sem prazo", suggest=DEADLINES)
    ] = None,
    narrar: Annotated[bool, Option("Segurar cada rodada até você narrar?")] = False,
    **own: Value,
) -> Card:
    request = context.request
    caller = context.caller
    async with context.journal.writing(request.channel_id) as tx:
        await lock(tx, request.guild_id)
        server = await servers.load(tx, request.guild_id)
        last = await fights.latest(tx, request.channel_id)
        if server.narrator_role not in (None, *caller.roles) and not caller.manages_server:
            raise Refusal("Neste servidor, só abre combates quem tem o cargo de narração.")
        if last and not last.fight.closed:
            raise Refusal(
                f"Este canal já tem um combate aberto: {last.fight.name}. Use outro canal ou "
                "tópico, ou feche este com /combate encerrar."
            )
        await _require_room(tx, request.guild_id)
        game = context.registry.games[sistema or server.system]
        system = game.system
        refuse_foreign(system, own, options_of(game.opening))
        fight = system.fight_type(
            name=clean_name(nome),
            narrators=[caller.id],
            narrated=narrar,
            deadline=server.deadline if prazo is None else read_deadline(prazo),
            house=await servers.house(tx, request.guild_id, system),
            **game.opening(**own),
        )
        seed = new_seed()
        record = await fights.create(tx, request.guild_id, request.channel_id, fight, seed)
        writer = context.writer(tx, record)
        return await writer.apply(lambda play: play.emit(Opened(commitment(seed))))


async def _require_room(tx: Tx, guild_id: int) -> None:
    if await fights.count_open(tx, guild_id) >= MAX_OPEN_FIGHTS:
        raise Refusal(
            f"Este servidor já tem {MAX_OPEN_FIGHTS} combates abertos, que é o limite. "
            "Encerre algum com /combate encerrar."
        )


@commands.command("iniciativa", "Começa o combate; depois disso, mostra a ordem")
async def initiative(context: Context, descricao: Description = "") -> Card:
    def start(play: AnyPlay) -> None:
        context.caller.require_narrator(play.fight)
        narrate(play, context.caller, descricao)
        rounds.start(play)

    async with context.writing() as writer:
        if writer.record.fight.round:
            return _status(context, writer.record)
        return await writer.apply(start)


@commands.command("combate status", "Mostra o combate e os botões de tudo o que espera por você")
async def status(context: Context) -> Card:
    return _status(context, await context.fight(or_closed=True))


def _status(context: Context, record: Record) -> Card:
    card = panel.status(context.game(record).presenter, record, context.caller.id)
    if record.damaged and not record.fight.closed:
        return replace(card, lead=f"⚠️ {DAMAGED} Este é o último estado bom:", rows=())
    return card


@commands.command("pendencias", "Lista os combates deste servidor que esperam por você")
async def pendencies(context: Context) -> Card:
    async with context.database.transaction() as tx:
        records, total = await fights.awaiting(
            tx, context.request.guild_id, context.caller.id, MOST_PENDING
        )
    return panel.pendencies(context.registry.presenters, records, total, context.caller.id)


@commands.command("combate encerrar", "Encerra o combate; /combate desfazer o reabre")
async def close(context: Context, descricao: Description = "") -> Card:
    def finish(play: AnyPlay) -> None:
        narrate(play, context.caller, descricao)
        rounds.close(play, writer.record.seeds[-1])

    async with context.writing() as writer:
        context.caller.require_narrator(writer.record.fight, or_manager=True)
        return await writer.apply(finish, mends=True)


@commands.command("combate desfazer", "Desfaz a última ação; pode repetir")
async def undo(context: Context) -> Card:
    def take_back(play: AnyPlay) -> None:
        unspoken = play.system.unspoken(play.fight)
        engine.rewind(play, earlier.fight)
        channel = Sight(play.system, play.fight)
        command = channel.command(undone.action.command, undone.action.events)
        play.emit(Undone(undone.number, command, reopened))
        for prose in unspoken:
            if prose not in play.system.unspoken(play.fight):
                give_back(play, prose)

    def mend(play: AnyPlay) -> None:
        engine.rewind(play, play.fight)
        play.emit(Undone(record.revision, "dano", None))

    async with context.writing(or_closed=True) as writer:
        record = writer.record
        reopened = None
        context.caller.require_narrator(record.fight, or_manager=record.fight.closed)
        if record.damaged and not record.fight.closed:
            return await writer.apply(mend, settles=False, undoable=record.undoable, mends=True)
        if not record.undoable:
            raise Refusal("Não há mais nada para desfazer neste combate.")
        earlier, undone = await fights.read(writer.tx, record, record.undoable - 1, record.undoable)
        if record.fight.closed:
            await _require_room(writer.tx, record.guild_id)
            record.seeds.append(new_seed())  # the last one is public now
            reopened = commitment(record.seeds[-1])
        return await writer.apply(take_back, settles=False, undoable=earlier.undoable)
