"""Remakes the README's pictures: the real bot, in simcord's imitation of the Discord client.

It needs `simcord[screenshot]` and a Chromium on PATH. Run `python -m scripts.screenshots`.
"""

import asyncio
import io
import shutil
import tempfile
from datetime import UTC, datetime
from functools import partialmethod
from pathlib import Path

from playwright.async_api import BrowserType

from bot.games.cronicas import sprites
from tests.support.lines import REGISTRY, parse
from tests.support.simulated import simulated_server

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
# After the game's sample, whose last post is left out. The picture is of the last line.
SCENES = {
    "forum": """\
mestre: /post texto:Os salteadores saltam da amurada. [Salteador*: ataque Iara]
bento: /post texto:Bento cospe nas mãos e avança. [ataque Salteador 2]
iara: /post texto:A lâmina passa rente à trança. *Agora ou nunca*, pensa Iara, e rola por baixo \
da carroça. [esquiva todos] Quando se levanta, **a corda já está esticada**. \
[ataque Salteador 1 com Flecha de Fogo]""",
    "cronicas": """\
bento: /post texto:Bento corre por baixo do machado. [ataque Gigante] [elã] [se vencer mover d3]
mestre: /post texto:O gigante ri, e o riso faz **tremer as pedras** do morro. [ataque Bento]""",
}


def portrait() -> tuple[str, bytes]:
    buffer = io.BytesIO()
    sprites.token("rainha", 0, 256).save(buffer, "PNG")
    return "iara.png", buffer.getvalue()


async def shoot(system: str, folder: Path) -> None:
    sample = REGISTRY.games[system].sample.setup.splitlines()
    lines = [line for line in sample if ": /" in line] + SCENES[system].splitlines()
    async with simulated_server(f"sqlite:///{folder}/{system}.db", folder) as server:
        for line in lines:
            who, command, given = parse(line)
            options = REGISTRY.commands[command].options
            values = {name: options[name].read(value) for name, value in given.items()}
            result = await server.slash(who, command, **values)
            if (who, command) == ("iara", "ficha criar forum"):
                await server.slash(who, "ficha retrato", arquivo=portrait())
        async with server.env.preview(
            server.channel,
            viewers=[server["bento"]],
            locale="pt-BR",
            presentation_time=datetime.now(UTC),
        ) as preview:
            path = PICTURES / f"{system}.png"
            await preview.screenshot(
                path, target=result, viewport=(390, 1600), allow_incomplete=True
            )


async def main() -> None:
    BrowserType.launch = partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"))
    with tempfile.TemporaryDirectory() as folder:
        for system in SCENES:
            await shoot(system, Path(folder))


if __name__ == "__main__":
    asyncio.run(main())
