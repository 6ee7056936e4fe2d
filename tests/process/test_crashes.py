import asyncio
import itertools
import json
import os
import signal
import sqlite3
from contextlib import closing, suppress
from random import Random

import pytest

from bot.cli.verification import verify
from tests.support.loopback import eventually, is_private, words

KILLS = int(os.environ.get("KILLS", "4"))
CHANNELS, PV = range(1, 9), 1_000_000
ROUND = ["ana: /ataque alvo:bia", "bia: /aceitar", "ana: /passar", "bia: /passar"]


@pytest.mark.database
async def test_kills_under_load_lose_nothing_and_half_apply_nothing(discord, bot):
    random, sent, marks = Random(1), {channel: {} for channel in CHANNELS}, itertools.count()

    async def play(channel):
        for line in itertools.cycle(ROUND):
            mark = f"marca{next(marks)}x"
            interaction = sent[channel][mark] = discord.interaction(
                f"{line} descricao:{mark}", channel
            )
            with suppress(ConnectionError):
                await discord.deliver(interaction)
            await asyncio.shield(interaction.answer)

    for channel in CHANNELS:
        await discord.duel(PV, channel=channel)
    for _ in range(KILLS):
        players = [asyncio.create_task(play(channel)) for channel in CHANNELS]
        await asyncio.sleep(random.uniform(0.05, 0.6))
        await bot.stop()
        for player in players:
            player.cancel()
        await bot.start()

    answered = unanswered = 0
    for channel in CHANNELS:
        await discord.ask("mestre: /combate encerrar", channel=channel)
        export = await discord.export(channel=channel)
        saved = {entry["id"] for entry in export["registro"]}
        for mark, interaction in sent[channel].items():
            if interaction.answer.done():
                accepted = not is_private(interaction.answer.result())
                assert (interaction.payload["id"] in saved) == accepted
                answered += accepted
            elif interaction.payload["id"] in saved:
                await eventually(
                    lambda c=channel, m=mark: any(m in said for said in discord.said_in(c))
                )
                unanswered += 1
        blows = sum(
            entry["texto"].count("Dano em bia: 10 × 1,5 = 15") for entry in export["registro"]
        )
        assert export["combatentes"][1]["pv"] == PV - 15 * blows
        assert verify(json.dumps(export))
    print(f"\n{KILLS} kills: {answered} answered actions kept, {unanswered} announced afterwards")
    assert answered > KILLS


async def test_an_event_delivered_again_after_a_crash_counts_once(discord, bot):
    await discord.duel()
    attack = await discord.fire("ana: /ataque alvo:bia")
    await eventually(attack.answer.done)
    await bot.stop()
    await bot.start()
    await discord.deliver(attack)
    await discord.ask("ana: /movimento")
    assert (await discord.export())["combatentes"][0]["acoes"] == 4


async def test_a_slow_command_is_deferred_and_sigterm_lets_it_finish(discord, bot, tmp_path):
    await discord.duel()
    with closing(sqlite3.connect(tmp_path / "test.db")) as holder:
        holder.execute("BEGIN IMMEDIATE")
        attack = await discord.fire("ana: /ataque alvo:bia")
        await eventually(lambda: attack.deferred)
        bot.process.send_signal(signal.SIGTERM)
        await asyncio.sleep(0.3)
        assert "reiniciando" in words(await discord.ask("bia: /passar"))
    assert await asyncio.wait_for(bot.process.wait(), 30) == 0
    assert not is_private(attack.answer.result())


async def test_sigterm_does_not_wait_for_a_discord_that_hangs(discord, bot):
    await discord.duel()
    discord.failures["POST"] = asyncio.Event()
    seen = len(discord.requests)
    await discord.fire("ana: /ataque alvo:bia descricao:último golpe")
    await eventually(lambda: any("callback" in call for call in discord.requests[seen:]))
    assert await bot.stop(signal.SIGTERM) == 0
    discord.failures.clear()
    await bot.start()
    await eventually(lambda: any("último golpe" in said for said in discord.said_in(1)))
