import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.support.bot_process import skip_ahead
from tests.support.loopback import eventually, is_private, words


@pytest.mark.database
async def test_ten_presses_at_once_count_once(discord, bot):
    await discord.duel()
    attack = await discord.ask("ana: /ataque alvo:bia vezes:2")
    presses = [await discord.deliver(discord.press("bia", attack, "Esquivar")) for _ in range(10)]
    await eventually(lambda: all(press.answer.done() for press in presses))
    assert sum(not is_private(press.answer.result()) for press in presses) == 1
    assert (await discord.export())["combatentes"][1]["acoes"] == 4


@pytest.mark.database
async def test_players_racing_their_deadlines_count_once(discord, bot, tmp_path):
    attacks = []
    for channel in range(1, 13):
        await discord.duel(channel=channel)
        attacks.append(await discord.ask("ana: /ataque alvo:bia", channel=channel))
    await discord.panels(12)
    skip_ahead(tmp_path, 2 * 24 * 3600 + 60)
    presses = []
    for attack in attacks:  # spread over a sweep, so that some come before it and some after
        presses.append(await discord.deliver(discord.press("bia", attack, "Esquivar")))
        await asyncio.sleep(0.06)
    await eventually(lambda: all(press.answer.done() for press in presses))
    for channel, press in enumerate(presses, 1):
        bia = (await discord.export(channel=channel))["combatentes"][1]
        assert bia["pv"] == (85 if is_private(press.answer.result()) else 90)


async def test_a_locked_database_is_a_deferred_refusal_and_then_recovers(discord, bot, tmp_path):
    await discord.duel()
    await discord.panels()
    with closing(sqlite3.connect(tmp_path / "test.db")) as holder:
        holder.execute("BEGIN IMMEDIATE")
        attack = await discord.fire("ana: /ataque alvo:bia")
        await eventually(attack.answer.done)
    assert attack.deferred and "ocupado" in words(attack.answer.result())
    assert not is_private(await discord.ask("ana: /ataque alvo:bia"))
