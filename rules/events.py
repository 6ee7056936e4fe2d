"""What can happen in any fight. Field names are a stored format."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from rules.fight import Effect, Person


class _Descendants:
    """As a class attribute, every class that derives from its owner, by name."""

    def __get__(self, instance: object, owner: type["Event"]) -> dict[str, type["Event"]]:
        found: dict[str, type[Event]] = {}
        for child in owner.__subclasses__():
            found |= {child.__name__: child, **child.types}
        return found


@dataclass(frozen=True)
class Event:
    types: ClassVar[_Descendants] = _Descendants()

    def veiled(self, hidden: frozenset[int]) -> Self:
        """The event without what it would tell of these combatants' sheets."""
        return self


@dataclass(frozen=True)
class Secret(Event):
    """Seen by its owner and the narrators alone."""

    owner: Person


@dataclass(frozen=True)
class Opened(Event):
    commitment: str


@dataclass(frozen=True)
class Closed(Event):
    seed: str


@dataclass(frozen=True)
class Undone(Event):
    entry: int
    command: str
    commitment: str | None  # of the new seed, when this reopens the fight


@dataclass(frozen=True)
class Joined(Event):
    combatants: tuple[int, ...]


@dataclass(frozen=True)
class Left(Event):
    name: str


@dataclass(frozen=True)
class Prose(Event):
    speaker: str
    text: str


@dataclass(frozen=True)
class RoundBegan(Event):
    round: int


@dataclass(frozen=True)
class RoundHeld(Event):
    round: int


@dataclass(frozen=True)
class Decided(Event):
    side: str | None


@dataclass(frozen=True)
class Paused(Event):
    by_silence: bool


@dataclass(frozen=True)
class Resumed(Event):
    pass


@dataclass(frozen=True)
class Hurried(Event):
    pass


@dataclass(frozen=True)
class DeadlineSet(Event):
    seconds: int | None


@dataclass(frozen=True)
class NarrationSet(Event):
    holds: bool


@dataclass(frozen=True)
class NarratorsChanged(Event):
    narrators: tuple[Person, ...]


@dataclass(frozen=True)
class Reminded(Event):
    person: Person
    due: float


@dataclass(frozen=True)
class TimeGiven(Event):
    person: Person
    due: float


@dataclass(frozen=True)
class Missed(Event):
    person: Person
    now_absent: bool


@dataclass(frozen=True)
class Skipped(Event):
    person: Person


@dataclass(frozen=True)
class Adjusted(Event):
    combatant: int
    field: str
    change: tuple[str, str] | None
    from_sheet: bool = True

    def veiled(self, hidden: frozenset[int]) -> Self:
        return replace(self, change=None) if self.from_sheet and self.combatant in hidden else self


@dataclass(frozen=True)
class PostureSet(Secret):
    combatant: int


@dataclass(frozen=True)
class EffectBegan(Event):
    combatant: int
    effect: Effect
    last_round: int


@dataclass(frozen=True)
class EffectEnded(Event):
    combatant: int
    name: str


@dataclass(frozen=True)
class FreeRoll(Event):
    notation: str
    faces: tuple[int, ...]
    revealed: bool = False  # it was rolled in secret, earlier


@dataclass(frozen=True)
class SecretRoll(Secret):
    notation: str
    faces: tuple[int, ...]


# Each event is stored under its tag, which stays the same whatever its class is called.
TAGS: dict[str, type[Event]] = {
    "Opened": Opened,
    "Closed": Closed,
    "Undone": Undone,
    "Joined": Joined,
    "Left": Left,
    "Prose": Prose,
    "RoundBegan": RoundBegan,
    "RoundHeld": RoundHeld,
    "Decided": Decided,
    "Paused": Paused,
    "Resumed": Resumed,
    "Hurried": Hurried,
    "DeadlineSet": DeadlineSet,
    "NarrationSet": NarrationSet,
    "NarratorsChanged": NarratorsChanged,
    "Reminded": Reminded,
    "TimeGiven": TimeGiven,
    "Missed": Missed,
    "Skipped": Skipped,
    "Adjusted": Adjusted,
    "PostureSet": PostureSet,
    "EffectBegan": EffectBegan,
    "EffectEnded": EffectEnded,
    "FreeRoll": FreeRoll,
    "SecretRoll": SecretRoll,
}
