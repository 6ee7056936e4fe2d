import asyncio

import pytest

from tests.support.bot_process import skip_ahead
from tests.support.loopback import GUILD, eventually

pytestmark = pytest.mark.database
BLOW = "mestre: /combate ajustar alvo:bia campo:pv valor:-1"


async def start_together(discord, bots):
    await asyncio.gather(*(bot.launch() for bot in bots))
    await eventually(lambda: discord.logins == 2)
    assert sum(bot.log.read_text().count("Banco de dados atualizado") for bot in bots) == 1


async def test_two_processes_on_one_server_lose_no_update_and_fire_each_deadline_once(
    discord, new_bot, tmp_path
):
    await start_together(discord, [new_bot(), new_bot()])
    await discord.duel(only_to=0)
    alternately = [await discord.fire(BLOW, only_to=number % 2) for number in range(20)]
    to_both = [await discord.fire(BLOW) for _ in range(10)]
    await asyncio.wait_for(asyncio.gather(*(each.answer for each in alternately)), 60)
    await eventually(lambda: all(each.acknowledged for each in to_both))
    await discord.panels()
    skip_ahead(tmp_path, 2 * 24 * 3600 + 60)
    await eventually(lambda: any("venceu" in said for said in discord.said_in(1)))
    export = await discord.export(only_to=0)
    assert export["combatentes"][1]["pv"] == 70
    assert [entry["comando"] for entry in export["registro"]].count("prazo") == 1
    assert sum("venceu" in said for said in discord.said_in(1)) == 1


async def test_shards_split_the_servers_and_their_deadlines(discord, new_bot, tmp_path):
    even, odd = (new_bot(SHARD_COUNT="2", SHARD_IDS=shard) for shard in "01")
    await start_together(discord, [even, odd])
    await discord.duel(channel=1, guild=GUILD)
    await discord.duel(channel=2, guild=GUILD + (1 << 22))
    await discord.panels(2)
    await odd.stop()
    skip_ahead(tmp_path, 2 * 24 * 3600)
    await eventually(lambda: any("venceu" in said for said in discord.said_in(1)))
    await odd.start()
    await eventually(lambda: any("fora do ar" in said for said in discord.said_in(2)))
    assert not any("venceu" in said for said in discord.said_in(2))
