"""The real bot told that it has 256 MB, while people send it all the heaviest work at once.

Its memory is the proportional set size of its whole process tree, so this needs Linux.
"""

import asyncio
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.uploads import UPLOADS
from tests.support.bot_process import BotProcess
from tests.support.hostile_files import hostile_files
from tests.support.loopback import PEOPLE, LoopbackDiscord, words

LIMIT = 256
COMMANDS = {"shrink": "ficha retrato", "understand": "ficha importar", "checked": "regras sistema"}


class Gauge:
    def __init__(self, pid):
        self.bot, self.peak = psutil.Process(pid), 0

    def now(self):
        total = 0
        for each in self.bot, *self.bot.children(recursive=True):
            with suppress(psutil.Error):
                total += each.memory_full_info().pss
        return total >> 20

    async def watch(self):
        while True:
            self.peak = max(self.peak, self.now())
            await asyncio.sleep(0.02)


def largest_uploads():
    for make in UPLOADS.values():
        reader, *given = make()
        yield COMMANDS[reader.__name__], given[1].content if len(given) > 1 else given[0]


async def answer(discord, interaction):
    return await asyncio.wait_for((await discord.deliver(interaction)).answer, 600)


async def upload(discord, who, command, data):
    line = f"{who}: /{command}" + f" nome:{who}" * (command == "ficha retrato")
    return await answer(discord, discord.attach(discord.interaction(line), data))


async def one_by_one(discord, who, files):
    return [words(await upload(discord, who, *each)) for each in files]


async def main():
    legal, hostile = list(largest_uploads()), list(hostile_files().values())
    with tempfile.TemporaryDirectory() as folder:
        async with LoopbackDiscord() as discord:
            url = f"sqlite:///{folder}/bot.db"
            bot = await BotProcess(discord, Path(folder), url, MEMORY_MB=str(LIMIT)).start()
            try:
                await discord.duel()
                await discord.ask(*(f"{who}: /ficha criar forum nome:{who}" for who in PEOPLE))
                gauge = Gauge(bot.process.pid)
                print(f"in a fight, with no worker: {gauge.now()} MB")
                watching = asyncio.create_task(gauge.watch())
                answers, *_ = await asyncio.gather(
                    one_by_one(discord, "admin", legal),
                    one_by_one(discord, "ana", hostile),
                    answer(discord, discord.interaction("mestre: /simular")),
                    answer(discord, discord.interaction("bia: /chances dados:100d20")),
                )
                await discord.ask(
                    "admin: /ficha exportar formato:xlsx", "admin: /servidor exportar"
                )
                await discord.ask("mestre: /combate abrir sistema:cronicas tabuleiro:26", channel=2)
                await discord.ask("mestre: /tabuleiro ver inteiro:sim", channel=2)
                watching.cancel()
                print(f"at the peak: {gauge.peak} MB; afterwards: {gauge.now()} MB")
            finally:
                await bot.stop()
    refused = [name for name, said in zip(UPLOADS, answers, strict=True) if "memória" in said]
    print("largest uploads refused for want of room:", ", ".join(refused) or "none")
    assert gauge.peak < LIMIT


if __name__ == "__main__":
    asyncio.run(main())
