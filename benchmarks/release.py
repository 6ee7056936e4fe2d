"""Heavy commands and disk beside an earlier release: `python -m benchmarks.release CHECKOUT`.

That checkout needs its own `scripts/setup`.
"""

import asyncio
import sqlite3
import sys
import tempfile
from contextlib import AsyncExitStack, closing
from pathlib import Path
from statistics import median

from benchmarks.scale import ROUND, timed
from tests.support.bot_process import BotProcess
from tests.support.loopback import LoopbackDiscord, eventually, is_private, words

SHEETS = {
    "forum": ("pv:100 ataque:5 defesa:4 esquiva:3 dano:12", "pv:50 ataque:3 defesa:2 esquiva:3"),
    "cronicas": ("ataque:5 esquiva:4", "ataque:3"),
}


async def three_against_six(discord: LoopbackDiscord, system: str, channel: int) -> None:
    hero, foe = SHEETS[system]
    lines = [f"mestre: /combate abrir sistema:{system}"]
    for name in "ABC":
        lines += (
            f"ana: /ficha criar {system} nome:{name} {hero}",
            f"ana: /combate entrar personagem:{name}",
        )
    lines += (
        f"mestre: /ficha criar {system} nome:Orc {foe}",
        "mestre: /combate npc ficha:Orc quantidade:6",
    )
    await discord.ask(*lines, channel=channel)


async def until_said(discord: LoopbackDiscord, line: str, channel: int, text: str) -> None:
    """A slow command's first answer is only its progress."""
    seen = len(discord.messages)
    await discord.fire(line, channel)
    await eventually(lambda: any(text in words(m) for m in [*discord.messages.values()][seen:]), 90)


async def disk_per_action(discord: LoopbackDiscord, file: Path) -> float:
    def size() -> int:
        with closing(sqlite3.connect(file)) as database:
            return int(database.execute("PRAGMA page_count").fetchone()[0]) * 4096

    await discord.duel(1_000_000, channel=9)
    guards = (
        "mestre: /ficha criar forum nome:Guarda",
        "mestre: /combate npc ficha:Guarda quantidade:6",
    )
    await discord.ask(*guards, channel=9)
    before = size()
    for line in [*ROUND, "mestre: /passar como:todos"] * 200:
        assert not is_private(await discord.ask(line, channel=9))
    return (size() - before) / 1000


def report(name: str, times: list[list[float]]) -> None:
    now, then = map(median, zip(*times, strict=True))
    print(f"{name}: {now * 1e3:.0f} ms, then {then * 1e3:.0f} ms, {then / now:.1f}x as fast")


async def main(checkout: Path) -> None:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        both = [await stack.enter_async_context(LoopbackDiscord()) for _ in range(2)]
        files = [folder / "now.db", folder / "then.db"]
        now = BotProcess(both[0], folder, f"sqlite:///{files[0]}")
        then = BotProcess(both[1], folder, f"sqlite:///{files[1]}", PYTHONPATH=str(checkout))
        then.python = str(checkout / ".venv/bin/python")
        for bot in now, then:
            stack.push_async_callback((await bot.start()).stop)
        ours, theirs = [await disk_per_action(*each) for each in zip(both, files, strict=True)]
        print(f"disk per action: {ours:.0f} bytes, then {theirs:.0f}, {ours / theirs:.2f}x")
        odds = [[await timed(d.ask("ana: /chances dados:2d6")) for d in both] for _ in range(21)]
        report("/chances dados:2d6, the first", odds[:1])
        report("/chances dados:2d6", odds[1:])
        for channel, system in enumerate(SHEETS, 1):
            for discord in both:
                await three_against_six(discord, system, channel)
            simulating = "mestre: /simular", channel, "Quem mais cai"
            times = [[await timed(until_said(d, *simulating)) for d in both] for _ in range(3)]
            report(f"/simular, {system}, the first", times[:1])
            report(f"/simular, {system}", times)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]).resolve()))
