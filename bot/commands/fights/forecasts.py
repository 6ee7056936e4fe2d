"""/chances works out odds, and /simular plays a fight many times over.

Both are private, and neither touches the fight or its dice.
"""

import asyncio
from contextlib import suppress
from typing import Annotated

from bot.commands.dice.saved_rolls import roll_names
from bot.commands.fights.npcs import with_the_staged
from bot.commands.suggestions import TARGETS, ActorOption
from bot.dispatch.binding import bind_typed
from bot.dispatch.context import Context
from bot.dispatch.declarations import Commands
from bot.dispatch.options import Option, options_of
from bot.dispatch.questions import amended, asking_which
from bot.dispatch.registry import refuse_other_games_options
from bot.views import forecast_text as views
from bot.views.card import Card
from bot.workers import pool
from bot.workers.simulating import simulated
from rules.dice.notation import parse
from rules.refusal import Refusal
from rules.table.move import Value
from rules.table.secrecy import Sight
from rules.table.simulation import Tally

FIGHTS = 1000
SECONDS = 45
QUICK_WORK = 20_000  # This much takes a few milliseconds, and so is not worth a process.
commands = Commands()


@commands.command("chances", "Chances exatas de uma rolagem, ou do seu ataque ou reação")
async def chances(
    context: Context,
    dados: Annotated[str | None, Option("Uma rolagem, como 2d6+3>=10", suggest=roll_names)] = None,
    alvo: Annotated[str | None, Option("Quem você atacaria", suggest=TARGETS)] = None,
    como: ActorOption = None,
    **own: Value,
) -> Card:
    """Show the odds of a roll, or of a move in the fight.

    `own` has the options that a game adds.
    """
    with context.slots.take("conta", context.caller.id):
        if dados is not None:
            if alvo or own:
                raise Refusal("Use dados para uma rolagem, ou as outras opções para o combate.")
            return await _of_a_roll(context, dados, como)
        record = await context.find_fight()
        if record is None or record.fight.closed:
            raise Refusal("Não há combate aberto aqui. Para uma rolagem: /chances dados:2d6+3.")
        sight = Sight.of(record.system, record.fight, context.caller.id)
        game = context.game(record)
        refuse_other_games_options(game.system, own, options_of(game.odds))
        text = await game.odds(sight, alvo, como, **own)
    return Card(text, "Chances", tone="notice", private=True)


async def _of_a_roll(context: Context, typed: str, como: str | None) -> Card:
    """Work out a roll's odds in a thread if that is quick, and otherwise in a worker process."""
    request = context.request
    async with context.database.transaction() as tx:
        record = await context.fight_to_read(tx)
        with asking_which(lambda reading: amended(context.move, dados=reading)):
            bound = await bind_typed(tx, request.guild_id, context.caller.id, record, typed, como)
    expression = parse(bound.notation)
    with suppress(Refusal):  # The worker gives the reason, if it refuses too.
        return await asyncio.to_thread(views.dice_odds, expression, bound.scope, QUICK_WORK)
    return await pool.compute(views.dice_odds, expression, bound.scope)


@commands.command("simular", "Joga o combate mil vezes para medir o equilíbrio (quem narra)")
async def simulation(context: Context) -> Card:
    async def report(so_far: Tally) -> None:
        await context.request.progress(views.simulation_so_far(fight, so_far, FIGHTS))

    record = await context.fight()
    context.caller.require_narrator(record.fight)
    fight = await with_the_staged(context, record)
    if len(fight.sides_standing) < 2:
        raise Refusal("Para simular é preciso haver combatentes de pé em dois lados ou mais.")
    async with context.slots.simulating(context.caller.id):
        tally = await simulated(record.system, fight, FIGHTS, SECONDS, report)
    if not tally.fights:
        raise Refusal(
            f"Em {SECONDS} segundos, nenhuma simulação chegou ao fim. Tente com menos gente."
        )
    return views.simulation(fight, tally, FIGHTS)
