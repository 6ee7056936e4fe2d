"""Opening, starting, looking at, closing and taking back."""

from typing import Annotated, Any

from bot.commands.suggestions import DEADLINES
from bot.core.call import Call
from bot.core.journal import Draft, new_seed
from bot.core.options import Option
from bot.core.registry import Description, SystemParts, command
from bot.storage import fights, servers
from bot.storage.database import Tx, lock
from bot.views import panel
from bot.views.card import Card
from bot.views.durations import read_deadline
from rules import engine, rounds
from rules.dice.verifiable import commitment
from rules.events import Opened, Undone
from rules.names import clean_name
from rules.refusal import Refusal
from rules.system import AnyPlay
from rules.systems import SYSTEMS, TITLES

MAX_OPEN_FIGHTS = 500
MOST_PENDING = 100
opening = SystemParts[dict[str, Any]]("combate abrir")  # each gives fields of the new fight


@command("combate abrir", "Abre um combate neste canal, com você narrando")
async def open_fight(
    call: Call,
    sistema: Annotated[str | None, Option("Sistema de regras", TITLES)] = None,
    nome: Annotated[str, Option("Nome do combate")] = "Combate",
    prazo: Annotated[
        str | None, Option("Prazo por resposta: 12h, 2d, sem prazo", suggest=DEADLINES)
    ] = None,
    narrar: Annotated[bool, Option("Segurar cada rodada até você narrar?")] = False,
    **own: Any,
) -> Card:
    request = call.request
    caller = call.caller
    async with call.journal.writing(request.channel_id) as tx:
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
        system = SYSTEMS[sistema or server.system]
        fight = system.fight_type(
            name=clean_name(nome),
            narrators=[caller.id],
            narrated=narrar,
            deadline=server.deadline if prazo is None else read_deadline(prazo),
            house=server.house(system),
            **opening.run(system, **own),
        )
        seed = new_seed()
        record = await fights.create(tx, request.guild_id, request.channel_id, fight, seed)
        draft = Draft(call.journal, tx, record, call.author)
        return await draft.apply(lambda play: play.emit(Opened(commitment(seed))))


async def _require_room(tx: Tx, guild_id: int) -> None:
    if await fights.count_open(tx, guild_id) >= MAX_OPEN_FIGHTS:
        raise Refusal(
            f"Este servidor já tem {MAX_OPEN_FIGHTS} combates abertos, que é o limite. "
            "Encerre algum com /combate encerrar."
        )


@command("iniciativa", "Começa o combate; depois disso, mostra a ordem")
async def initiative(call: Call, descricao: Description = "") -> Card:
    def start(play: AnyPlay) -> None:
        call.require_narrator(play.fight)
        call.narrate(play, descricao)
        rounds.start(play)

    async with call.drafting() as draft:
        if draft.record.fight.round:
            return panel.status(draft.record, call.caller.id)
        return await draft.apply(start)


@command("combate status", "Mostra o combate e os botões de tudo o que espera por você")
async def status(call: Call) -> Card:
    return panel.status(await call.fight(or_closed=True), call.caller.id)


@command("pendencias", "Lista os combates deste servidor que esperam por você")
async def pendencies(call: Call) -> Card:
    async with call.database.transaction() as tx:
        records, total = await fights.awaiting(
            tx, call.request.guild_id, call.caller.id, MOST_PENDING
        )
    return panel.pendencies(records, total, call.caller.id)


@command("combate encerrar", "Encerra o combate; /combate desfazer o reabre")
async def close(call: Call, descricao: Description = "") -> Card:
    def finish(play: AnyPlay) -> None:
        call.narrate(play, descricao)
        rounds.close(play, draft.record.seeds[-1])

    async with call.drafting() as draft:
        call.require_narrator(draft.record.fight, or_manager=True)
        return await draft.apply(finish)


@command("combate desfazer", "Desfaz a última ação; pode repetir")
async def undo(call: Call) -> Card:
    def take_back(play: AnyPlay) -> None:
        engine.rewind(play, earlier.fight)
        play.emit(Undone(undone.number, undone.action.command, reopened))

    async with call.drafting(or_closed=True) as draft:
        record = draft.record
        reopened = None
        call.require_narrator(record.fight, or_manager=record.fight.closed)
        if not record.undoable:
            raise Refusal("Não há mais nada para desfazer neste combate.")
        earlier, undone = await fights.read(draft.tx, record, record.undoable - 1, record.undoable)
        if record.fight.closed:
            await _require_room(draft.tx, record.guild_id)
            record.seeds.append(new_seed())  # the last one is public now
            reopened = commitment(record.seeds[-1])
        return await draft.apply(take_back, settles=False, undoable=earlier.undoable)
