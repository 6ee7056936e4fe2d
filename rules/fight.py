"""What every fight holds, whatever its system. Field names are a stored format."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

Person = str  # a Discord user id, or a name in the terminal
EffectKind = Literal["bonus", "penalidade", "dano", "cura", "atordoado", "pm"]
Tactic = Literal["manual", "ao_acaso", "mais_fraco", "mais_proximo"]
DEFAULT_DEADLINE = 48 * 3600
MISSES_TO_BE_ABSENT = 2
_SHARED = frozenset({int, bool, str, tuple, type(None)})


class Mutable:
    """Copied for every move. Frozen values and tuples are shared, not copied."""

    def __deepcopy__(self, memo: object) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = {name: _copied(value) for name, value in self.__dict__.items()}
        return twin


def _copied(value: object) -> object:
    if type(value) in _SHARED:  # most values are, and this is the quickest way to know
        return value
    if isinstance(value, Mutable):
        return value.__deepcopy__(None)
    if type(value) is list:
        return [_copied(each) for each in value]
    if type(value) is dict:
        return {key: _copied(each) for key, each in value.items()}
    if isinstance(value, list | dict | set):
        return deepcopy(value)
    return value


@dataclass(frozen=True)
class Effect:
    name: str
    kind: EffectKind
    amount: int
    rounds: int  # still to run, the current one included
    tests: tuple[str, ...] = ()  # empty means every test
    late: bool = False  # it came after its victim's post, so the current round does not count

    @property
    def helpful(self) -> bool:
        return self.kind in ("bonus", "cura", "pm")

    def modifier(self, test: str) -> int:
        applies = test in self.tests or (not self.tests and test != "dano")
        if not applies:
            return 0
        return {"bonus": self.amount, "penalidade": -self.amount}.get(self.kind, 0)


@dataclass(frozen=True)
class Clock:
    since: float
    due: float
    remind_at: float | None


class Blow(NamedTuple):
    """All that one combatant did to another in a round."""

    attacker: int
    victim: int
    hits: int
    misses: int
    damage: int


@dataclass(kw_only=True)
class Combatant(Mutable):
    id: int
    name: str
    side: str
    owner: Person
    sheet_id: int | None  # NPCs are copies, tied to no sheet
    sheet: Any
    posture: Any
    hidden: bool = False
    left: bool = False
    effects: tuple[Effect, ...] = ()
    model: int | None = None  # the sheet that an NPC was copied from, for its portrait
    # It has asked to come in, and until it is admitted counts as having left.
    asking: Literal["first", "again"] | None = None

    @property
    def npc(self) -> bool:
        return self.sheet_id is None

    @property
    def down(self) -> bool:
        raise NotImplementedError

    @property
    def standing(self) -> bool:
        return not (self.left or self.down)


C = TypeVar("C", bound=Combatant)


@dataclass(kw_only=True)
class Fight(Mutable, Generic[C]):
    system: ClassVar[str]

    name: str
    narrators: list[Person]
    combatants: list[C] = field(default_factory=list)
    round: int = 0  # 0 until the initiative
    closed: bool = False
    contested: bool = False
    decided: bool = False
    narrated: bool = False
    held: bool = False
    paused: Literal["narrator", "silence"] | None = None
    deadline: int | None = DEFAULT_DEADLINE
    clocks: dict[Person, Clock] = field(default_factory=dict)
    misses: dict[Person, int] = field(default_factory=dict)
    heard: bool = False  # whether anybody has acted in this round
    serials: dict[str, int] = field(default_factory=dict)
    house: Any = None  # the server's rules when it opened; they never change
    narrator_names: dict[Person, str] = field(default_factory=dict)  # of those who have acted
    opening: bool = False  # the posts left ready for this round have yet to be made
    # For the round's summary: who struck whom, and how those standing began it.
    blows: tuple[Blow, ...] = ()
    began_with: dict[int, int] = field(default_factory=dict)
    gated: bool = False  # the narrator admits each entrant
    duel: bool = False  # it has no narrator, and closes by itself

    def __getitem__(self, combatant_id: int) -> C:
        for combatant in self.combatants:
            if combatant.id == combatant_id:
                return combatant
        raise KeyError(combatant_id)

    @property
    def present(self) -> list[C]:
        return [c for c in self.combatants if not c.left]

    @property
    def in_order(self) -> list[C]:
        return self.present

    @property
    def standing(self) -> list[C]:
        return [c for c in self.combatants if c.standing]

    @property
    def sides_standing(self) -> list[str]:
        return list({c.side: None for c in self.combatants if c.standing})

    @property
    def moment(self) -> str:
        """Changes whenever a button such as Passar would come to mean something else."""
        return str(self.round)

    def is_absent(self, person: Person) -> bool:
        return self.misses.get(person, 0) >= MISSES_TO_BE_ABSENT

    def next_id(self, kind: str) -> int:
        self.serials[kind] = self.serials.get(kind, 0) + 1
        return self.serials[kind]


AnyFight = Fight[Any]
F = TypeVar("F", bound=AnyFight)


class Demand(NamedTuple):
    """One thing that the fight is waiting for. Without a combatant, it is the narrator's."""

    person: Person
    kind: str
    combatant: int | None = None
    ref: int = 0
    timed: bool = True
