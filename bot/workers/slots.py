"""How many heavy commands may run at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from rules.refusal import Refusal

MOST_AT_ONCE = {"simulação": 2, "conta": 4, "importação": 4, "exportação": 2, "imagem": 2}


class Slots:
    def __init__(self) -> None:
        self._running: set[tuple[str, str]] = set()

    @contextmanager
    def take(self, kind: str, person: str) -> Iterator[None]:
        """One of each kind for a person, and a few for everybody."""
        if (kind, person) in self._running:
            raise Refusal(f"Sua {kind} anterior ainda não terminou. Espere por ela.")
        if sum(each == kind for each, _ in self._running) >= MOST_AT_ONCE[kind]:
            raise Refusal(
                f"Só faço {MOST_AT_ONCE[kind]} dessas de cada vez, e estão todas em andamento. "
                "Tente de novo em instantes."
            )
        self._running.add((kind, person))
        try:
            yield
        finally:
            self._running.discard((kind, person))
