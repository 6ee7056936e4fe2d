"""Remakes the README's pictures: the real bot, in simcord's imitation of the Discord client.

It needs `simcord[screenshot]` and a Chromium on PATH. Run `python -m scripts.screenshots`.
"""

import asyncio
import shutil
import tempfile
from datetime import UTC, datetime
from functools import partialmethod
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserType

from tests.support.lines import REGISTRY, parse
from tests.support.simulated import simulated_server

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
FORUM = REGISTRY.games["forum"].sample.setup
CRONICAS = REGISTRY.games["cronicas"].sample.setup
SCENES = {
    "forum": (
        FORUM.replace("sistema:forum", "sistema:forum resolucao:imediata"),
        "mestre: /ataque como:Salteador 1 alvo:Bento descricao:O salteador salta da amurada.",
        "iara: /ataque alvo:Salteador 2 poder:Flecha descricao:Iara solta a corda.",
    ),
    "cronicas": (CRONICAS, "bento: /ataque alvo:Gigante", "mestre: /ataque alvo:Bento"),
}


async def shoot(name: str, script: str, folder: Path) -> None:
    async with simulated_server(f"sqlite:///{folder}/{name}.db", folder) as server:
        for line in script.splitlines():
            who, command, given = parse(line)
            options = REGISTRY.commands[command].options
            values = {name: options[name].read(value) for name, value in given.items()}
            result = await server.slash(who, command, **values)
        async with server.env.preview(
            server.channel,
            viewers=[server["bento"]],
            locale="pt-BR",
            presentation_time=datetime.now(UTC),
        ) as preview:
            await preview.screenshot(
                PICTURES / f"{name}.png", target=result, viewport=(430, 1400), allow_incomplete=True
            )


async def main() -> None:
    browser: Any = BrowserType
    browser.launch = partialmethod(browser.launch, executable_path=shutil.which("chromium"))
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in SCENES.items():
            await shoot(name, "\n".join(lines), Path(folder))


if __name__ == "__main__":
    asyncio.run(main())
