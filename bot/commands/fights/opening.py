"""/combate abrir opens a fight. Scenes, duels and the example start through `begin` too."""

import asyncio
from copy import deepcopy
from typing import Annotated

from bot.commands.fights import saved_encounters
from bot.commands.suggestions import DEADLINES
from bot.dispatch.context import Context
from bot.dispatch.declarations import Commands
from bot.dispatch.options import Option, options_of
from bot.dispatch.questions import Choose
from bot.dispatch.registry import Step, refuse_other_games_options
from bot.dispatch.write_path import new_seed
from bot.storage import fights, servers
from bot.storage.database import Tx, lock, wait_lending_connection
from bot.storage.documents import ServerRules
from bot.storage.fights import Record
from bot.views.card import Button, Card, Link
from bot.views.durations import read_deadline
from rules.dice.verifiable import commitment
from rules.refusal import Refusal
from rules.systems import TITLES
from rules.table import scenes
from rules.table.encounters import settings, stage
from rules.table.events import Opened
from rules.table.fight import AnyFight
from rules.table.move import Value
from rules.table.system import AnyPlay, Play
from rules.text.names import clean_name

MAX_OPEN_FIGHTS = 500
ENTRY = {"livre": "livre", "aprovar": "você admite cada personagem"}
commands = Commands()


Game = Annotated[str | None, Option("Sistema de regras", TITLES)]
Deadline = Annotated[
    str | None, Option("Prazo por resposta: 12h, 2d, sem prazo", suggest=DEADLINES)
]
Entry = Annotated[str | None, Option("Quem entra (padrão: livre)", ENTRY)]


def shared_settings(name: str | None, deadline: str | None, entry: str | None) -> dict[str, object]:
    """Return the fight's fields for those of these options that were given."""
    given: dict[str, object] = {}
    if name is not None:
        given["name"] = clean_name(name)
    if deadline is not None:
        given["deadline"] = read_deadline(deadline)
    if entry is not None:
        given["gated"] = entry == "aprovar"
    return given


async def server_if_allowed(context: Context, tx: Tx) -> ServerRules:
    """Return the server's rules, or refuse a caller whom they do not let open fights."""
    server = await context.server(tx)
    if not context.caller.may_open_fights(server):
        raise Refusal("Neste servidor, só abre combates e cenas quem tem o cargo de narração.")
    return server


@commands.command(
    "combate abrir", "Abre um combate, com você narrando; numa cena, prepara o próximo"
)
async def open_fight(
    context: Context,
    sistema: Game = None,
    nome: Annotated[str | None, Option("Nome do combate")] = None,
    prazo: Deadline = None,
    narrar: Annotated[bool | None, Option("Segurar cada rodada até você narrar?")] = None,
    encontro: Annotated[
        str | None, Option("Um encontro de /combate salvar", suggest=saved_encounters.suggest)
    ] = None,
    entrada: Entry = None,
    **own: Value,
) -> Card:
    """Open a fight or, in the caller's own scene, prepare its next one.

    `own` has the options that the games add.
    """

    def prepare(play: AnyPlay) -> None:
        scenes.prepare(play, given, saved, context.caller.id)

    async with context.journal.writing(context.request.channel_id) as tx:
        scene = await _own_scene(context, tx)
        if scene:
            server = await context.server(tx)
            if sistema not in (None, scene.system.key):
                raise Refusal(f"Esta cena é de {scene.system.title}, e os combates dela também.")
            system_key = scene.system.key
        else:
            server = await server_if_allowed(context, tx)
            system_key = sistema or server.system
        saved = None
        if encontro is not None:
            saved = await saved_encounters.load(context, tx, encontro, sistema)
            system_key = saved.system
        game = context.registry.games[system_key]
        refuse_other_games_options(game.system, own, options_of(game.opening))
        given = dict(game.opening(**own))
        if saved and given.keys() & game.system.terrain:
            raise Refusal("O encontro já traz o seu tabuleiro. Tire a opção “tabuleiro”.")
        given |= shared_settings(nome, prazo, entrada)
        if narrar is not None:
            given["narrated"] = narrar
        if scene:
            return await context.writer(tx, scene).apply(prepare)
        usual = {"name": "Combate", "deadline": server.deadline}
        fields = settings(game.system, saved) if saved else usual
        fight = game.new_fight(narrators=[context.caller.id], **(fields | given))
        return await _begin_with_encounter(context, tx, fight, saved)


async def _own_scene(context: Context, tx: Tx) -> Record | None:
    """Return the channel's scene, if the caller narrates it and it is between fights."""
    record = await fights.open_in(tx, context.request.channel_id, context.recent)
    if record and record.fight.between_fights and context.caller.id in record.fight.narrators:
        return record
    return None


async def _begin_with_encounter(
    context: Context, tx: Tx, fight: AnyFight, saved: AnyFight | None
) -> Card:
    """Begin the fight, with the NPCs of the saved encounter if there is one."""

    def bring_in(play: AnyPlay) -> None:
        play.fight.combatants = rehearsal.fight.combatants
        play.fight.serials = rehearsal.fight.serials
        play.events += rehearsal.events

    system = context.registry.games[fight.system].system
    # Long formulas are worked out on a copy before the server is locked. That throws no die.
    fight.house = await servers.house(tx, context.request.guild_id, system)
    rehearsal = Play(system, deepcopy(fight), lambda faces: 1)
    if saved:
        await wait_lending_connection(
            tx, asyncio.to_thread(stage, rehearsal, saved, context.caller.id)
        )
    await lock(tx, context.request.guild_id)
    return await begin(context, tx, fight, bring_in, fight.house)


async def begin(
    context: Context, tx: Tx, fight: AnyFight, first: Step, house: object = None
) -> Card:
    """Store a new fight, and apply `first` as its first entry, which no undo goes back past.

    The fight takes the server's house rules, unless `house` gives others.
    """

    def open_it(play: AnyPlay) -> None:
        play.emit(Opened(commitment(seed)))
        first(play)

    request = context.request
    await require_free_channel(tx, request.channel_id)
    await require_room(tx, request.guild_id)
    system = context.registry.games[fight.system].system
    fight.house = house or await servers.house(tx, request.guild_id, system)
    seed = new_seed()
    record = await fights.create(tx, request.guild_id, request.channel_id, fight, seed)
    return await context.writer(tx, record).apply(open_it, undoable=0)


async def require_free_channel(tx: Tx, channel_id: int) -> None:
    """Refuse if the channel has an open scene or fight, and say how to get it out of the way."""
    record = await fights.open_in(tx, channel_id)
    if record is None:
        return
    fight = record.fight
    if fight.scene:
        way = "encerra o combate dela" if fight.round else "pode começar um combate nela"
        raise Refusal(
            f"Este canal já tem uma cena aberta: {fight.name}. Use outro canal ou tópico. "
            f"Quem a narra {way}, ou a fecha com /cena encerrar."
        )
    if fight.is_an_example:
        stop = Button("Encerrar o exemplo", Link("combate encerrar", fight=record.id))
        raise Choose("Este canal tem um exemplo em andamento. Encerre-o antes.", [[stop]])
    way = "espere o fim dele" if fight.duel else "feche este com /combate encerrar"
    raise Refusal(
        f"Este canal já tem um combate aberto: {fight.name}. Use outro canal ou tópico, ou {way}."
    )


async def require_room(tx: Tx, guild_id: int) -> None:
    """Refuse if the server has as many open fights as it may."""
    if await fights.count_open(tx, guild_id) >= MAX_OPEN_FIGHTS:
        raise Refusal(
            f"Este servidor já tem {MAX_OPEN_FIGHTS} combates abertos, que é o limite. "
            "Encerre algum com /combate encerrar."
        )
