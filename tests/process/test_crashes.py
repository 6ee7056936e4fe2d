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
from tests.support.loopback import WRITE, eventually, is_private, words

KILLS = int(os.environ.get("KILLS", "4"))
CHANNELS, PV = range(1, 9), 1_000_000
ROUNDS = [
    ("ana", "command", "/ataque alvo:bia"),
    ("bia", "message", "[aceitar]"),
    ("ana", "command", "/passar"),
    ("bia", "post", "[passar]"),
    ("ana", "draft", "[ataque bia]"),
    ("ana", "post", "[ataque bia]"),  # left ahead
    ("bia", "draft", "[aceitar todos] [passar]"),
    ("bia", "message", "[aceitar todos] [passar]"),
]


class Load:
    """Plays one channel flat out. Each action carries a mark, which its announcement shows."""

    def __init__(self, discord, channel):
        self.discord, self.channel = discord, channel
        self.script, self.sent, self.written = itertools.cycle(ROUNDS), {}, None

    async def send(self, interaction):
        with suppress(ConnectionError):
            await self.discord.deliver(interaction)
        return await asyncio.shield(interaction.answer)

    async def play(self):
        discord, channel = self.discord, self.channel
        for who, way, action in self.script:
            mark = f"marca{len(self.sent)}x"
            text = f"{action} [1d1 {mark}]"
            self.written = None
            if way == "draft":
                draft = await self.send(discord.submit(who, WRITE, text, channel))
                self.written = who, mark
                interaction = discord.press(who, draft, "Publicar")
            elif way == "message":
                interaction = discord.message(who, text, channel)
            else:
                line = f'/post texto:"{text}"' if way == "post" else f"{action} descricao:{mark}"
                interaction = discord.interaction(f"{who}: {line}", channel)
            self.sent[mark] = interaction
            await self.send(interaction)

    async def check_the_draft(self):
        """Writing that was acknowledged is in the draft or in the fight, and never in both."""
        if self.written:
            who, mark = self.written
            draft = await self.discord.answered(
                self.discord.submit(who, "1:::rascunho:", "", self.channel)
            )
            latest = await self.discord.ask(f"{who}: /combate historico", channel=self.channel)
            assert (mark in words(draft)) != (mark in words(latest))
        return bool(self.written)


@pytest.mark.database
async def test_kills_under_load_lose_nothing_and_half_apply_nothing(discord, bot):
    def sent():
        return sum(len(load.sent) for load in loads)

    random, loads = Random(1), [Load(discord, channel) for channel in CHANNELS]
    answered = unanswered = drafts = messages = 0
    for channel in CHANNELS:
        await discord.duel(PV, channel=channel)
    for _ in range(KILLS):
        players = [asyncio.create_task(load.play()) for load in loads]
        warm = sent() + 3 * len(loads)  # a bot that has just started is slow at first
        await eventually(lambda enough=warm: sent() > enough)
        await asyncio.sleep(random.uniform(0, 0.4))
        await bot.stop()
        for player in players:
            assert player.cancel(), player.exception()
        await bot.start()
        drafts += sum([await load.check_the_draft() for load in loads])

    for load in loads:
        await discord.ask("mestre: /combate encerrar", channel=load.channel)
        export = await discord.export(channel=load.channel)
        saved = {entry["id"].removeprefix("m") for entry in export["registro"]}
        for mark, interaction in load.sent.items():
            if interaction.answer.done():
                answer = interaction.answer.result()
                accepted = not (is_private(answer) or words(answer).startswith("⚠️"))
                assert (interaction.payload["id"] in saved) == accepted
                answered += accepted
            elif interaction.payload["id"] in saved:
                await eventually(
                    lambda c=load.channel, m=mark: any(m in said for said in discord.said_in(c))
                )
                unanswered += 1
        blows = sum(entry["texto"].count("Dano em bia") for entry in export["registro"])
        assert export["combatentes"][1]["pv"] == PV - 15 * blows
        assert verify(json.dumps(export))
        messages += sum(entry["id"].startswith("m") for entry in export["registro"])
    print(
        f"\n{KILLS} kills: {answered} answered actions kept, {unanswered} announced afterwards, "
        f"{drafts} drafts caught on their way out, {messages} ordinary messages played"
    )
    assert answered > KILLS and messages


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
