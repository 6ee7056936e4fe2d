"""How many heavy commands may run at once."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from rules.refusal import Refusal

MOST_AT_ONCE = {"simulação": 2, "conta": 4, "importação": 4, "exportação": 2, "imagem": 2}


class Slots:
    def __init__(self) -> None:
        self._running: dict[str, str] = {}  # the kind, by person
        self._small_exports = asyncio.Lock()

    @contextmanager
    def take(self, kind: str, person: str) -> Iterator[None]:
        """One for a person, and a few of each kind for everybody."""
        if earlier := self._running.get(person):
            raise Refusal(f"Sua {earlier} anterior ainda não terminou. Espere por ela.")
        if list(self._running.values()).count(kind) >= MOST_AT_ONCE[kind]:
            raise Refusal(
                f"Só faço {MOST_AT_ONCE[kind]} dessas de cada vez, e estão todas em andamento. "
                "Tente de novo em instantes."
            )
        self._running[person] = kind
        try:
            yield
        finally:
            del self._running[person]

    @asynccontextmanager
    async def exporting(self, person: str, *, large: bool) -> AsyncIterator[None]:
        """A small export is never refused: it waits for the other small ones."""
        if large:
            with self.take("exportação", person):
                yield
        else:
            async with self._small_exports:
                yield
