"""What a pure function of the dice gave before, so that a simulation works each case out once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rules.dice.source import Dice

T = TypeVar("T")
MOST_RESULTS = 20_000
MOST_DICE = 8  # past this, the same faces hardly come again


@dataclass
class Memory:
    # By a key and the faces so far: the size of the next die, or else 0 and the result.
    known: dict[Hashable, dict[tuple[int, ...], tuple[int, Any]]] = field(default_factory=dict)
    results: int = 0

    def recall(self, key: Hashable, dice: Dice, work: Callable[[Dice], T]) -> T:
        """It throws just the dice that `work` would."""
        steps = self.known.get(key, {})
        faces: tuple[int, ...] = ()
        while step := steps.get(faces):
            size, result = step
            if not size:
                remembered: T = result
                return remembered
            faces += (dice(size),)
        thrown: list[tuple[int, int]] = []

        def watched(size: int) -> int:
            face = faces[len(thrown)] if len(thrown) < len(faces) else dice(size)
            thrown.append((size, face))
            return face

        found = work(watched)
        if self.results < MOST_RESULTS and len(thrown) <= MOST_DICE:
            self.results += 1
            self.known[key] = steps
            path = tuple(face for _, face in thrown)
            steps |= {path[:n]: (size, None) for n, (size, _) in enumerate(thrown)}
            steps[path] = 0, found
        return found
