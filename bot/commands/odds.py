"""/chances and /simular. Both are private, and neither touches the fight or its dice."""

import secrets
from collections.abc import Awaitable
from contextlib import aclosing
from typing import Annotated, Any

from bot import jobs
from bot.commands.suggestions import TARGETS, As
from bot.core import workers
from bot.core.call import Call
from bot.core.options import Option
from bot.core.registry import SystemParts, command
from bot.views import odds as views
from bot.views.card import Card
from rules.dice.notation import parse
from rules.refusal import Refusal
from rules.secrecy import Sight
from rules.simulation import Tally, simulate

FIGHTS = 1000
SECONDS = 45
PROGRESS_EVERY = 2
# Each is given only what the asker may see, and answers in markup.
fight_odds = SystemParts[Awaitable[str]]("chances")


@command("chances", "Chances exatas de uma rolagem, ou do seu ataque ou reação")
async def chances(
    call: Call,
    dados: Annotated[str | None, Option("Uma rolagem, como 2d6+3>=10")] = None,
    alvo: Annotated[str | None, Option("Quem você atacaria", suggest=TARGETS)] = None,
    como: As = None,
    **own: Any,
) -> Card:
    with call.workers.slot("conta", call.caller.id):
        if dados is not None:
            if alvo or como or own:
                raise Refusal("Use dados para uma rolagem, ou as outras opções para o combate.")
            expression = parse(dados)
            return await workers.compute(views.dice_odds, expression)
        record = await call.find_fight()
        if record is None or record.fight.closed:
            raise Refusal("Não há combate aberto aqui. Para uma rolagem: /chances dados:2d6+3.")
        sight = Sight.of(record.system, record.fight, call.caller.id)
        text = await fight_odds.run(record.system, sight, alvo, como, **own)
    return Card(text, "Chances", tone="notice", private=True)


@command("simular", "Joga o combate mil vezes para medir o equilíbrio (quem narra)")
async def simulation(call: Call) -> Card:
    record = await call.fight()
    tally = Tally()
    call.require_narrator(record.fight)
    if len(record.fight.sides_standing) < 2:
        raise Refusal("Para simular é preciso haver combatentes de pé em dois lados ou mais.")
    job = simulate, record.system, record.fight, FIGHTS, secrets.randbits(64)
    with call.workers.slot("simulação", call.caller.id):
        async with aclosing(workers.stream(SECONDS, jobs.sampled, PROGRESS_EVERY, *job)) as tallies:
            async for tally in tallies:
                if tally.fights < FIGHTS:
                    await call.request.progress(f"⏳ Simulando: {tally.fights} de {FIGHTS}…")
    if not tally.fights:
        raise Refusal(
            f"Em {SECONDS} segundos, nenhuma simulação chegou ao fim. Tente com menos gente."
        )
    return views.simulation(record.fight, tally, FIGHTS)
