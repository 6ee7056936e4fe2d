"""Field names are a stored format."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from rules.fight import Combatant, Effect, Fight, Mutable, Tactic
from rules.forum.house.models import shipped
from rules.forum.house.ruleset import MAX_TEMPO as MAX_TEMPO
from rules.forum.house.ruleset import MAX_VALUE as MAX_VALUE
from rules.forum.house.ruleset import Kind as Kind
from rules.forum.house.ruleset import Reaction as Reaction
from rules.forum.house.ruleset import Ruleset

Order = Literal["perguntar", "defesa", "esquiva", "revidar", "aceitar", "melhor"]
UNHURT = 4


@dataclass(frozen=True)
class Power:
    name: str
    bonus: int = 0
    tests: tuple[str, ...] = ("ataque",)
    damage: int = 0
    kind: Kind | None = None
    pm: int = 0
    blocks_bullets: bool = False
    dodgeable: bool = False
    effect: Effect | None = None
    text: str = ""
    passive: bool = False
    uses: int = 0  # in a fight; 0 is any number
    cooldown: int = 0  # whole rounds between two uses
    healing: int = 0
    revives: bool = False
    drain: int = 0  # percent

    @property
    def gift(self) -> Effect | None:
        return self.effect if self.effect and self.effect.helpful else None

    @property
    def harm(self) -> Effect | None:
        return self.effect if self.effect and not self.effect.helpful else None


class Use(NamedTuple):
    """Of a power that has a limit."""

    power: str
    round: int


@dataclass(frozen=True)
class ForumSheet:
    pv: int = 100
    pm: int = 0
    attack: int = 0
    defence: int = 0
    dodge: int = 0
    damage: int = 10
    initiative: int = 0
    natural_resistance: int = 0
    mental_resistance: int = 0
    armour: int = 0
    blocks_bullets: bool = False
    powers: tuple[Power, ...] = ()
    others: tuple[tuple[str, int], ...] = ()  # the attributes of house systems, by name
    # Those above that nobody filled in, and so take a house system's default.
    blank: tuple[str, ...] = field(default=(), compare=False)
    pv_lost: int = 0  # in earlier fights, where the server carries that over
    pm_spent: int = 0

    @cached_property
    def passives(self) -> tuple[Power, ...]:
        return tuple(power for power in self.powers if power.passive)


@dataclass(frozen=True)
class ForumHouse:
    die: str = "1d6"
    initiative_die: str = "1d6"
    strict: bool = False
    lasting: bool = False  # what a fight takes of PV and PM stays on the sheet
    file: str = ""  # the digest of a rule file, which is stored apart

    @cached_property
    def rules(self) -> Ruleset:
        assert not self.file, "its file has not been loaded"
        return shipped(self.die, self.initiative_die)


@dataclass(frozen=True, kw_only=True)
class LoadedHouse(ForumHouse):
    """With its rule file at hand. Only the fields of `ForumHouse` are stored."""

    loaded: Ruleset

    @cached_property
    def rules(self) -> Ruleset:
        return self.loaded


@dataclass(frozen=True)
class ForumPosture:
    reaction: Order = "perguntar"
    reserve: int = 0
    tactic: Tactic = "manual"
    saving: bool = False  # an NPC with no orders keeps half of its actions for its post


@dataclass(frozen=True)
class Boost:
    """What a combatant puts into one test: a power, and numbers that were simply typed."""

    power: Power | None = None
    bonus: int = 0
    damage: int = 0
    pm: int = 0

    @property
    def cost(self) -> int:
        return self.pm + (self.power.pm if self.power else 0)


PLAIN = Boost()


@dataclass(frozen=True)
class Strike:
    fighter: int
    boost: Boost = Boost()


@dataclass(frozen=True)
class Answer:
    reaction: Reaction
    boost: Boost = Boost()
    unasked: bool = False


@dataclass(frozen=True)
class Opening:
    """The right to one counter-attack."""

    id: int
    against: int


@dataclass(frozen=True)
class Counter:
    """An order to take a counter-attack, if one is offered."""

    boost: Boost = Boost()
    against: int | None = None


@dataclass(frozen=True)
class Deed:
    """An attack, or the use of a power, as a post gives it."""

    kind: Literal["attack", "power"]
    targets: tuple[int, ...]
    boost: Boost = Boost()
    times: int = 1
    allies: tuple[int, ...] = ()


@dataclass(kw_only=True)
class Clash(Mutable):
    id: int
    strikes: list[Strike]  # the opener's comes first
    answers: dict[int, Answer | None]  # by target
    invited: list[int] = field(default_factory=list)
    kind: Kind = "fisico"
    surprise: bool = False
    dodgeable: bool = False
    counter: bool = False

    @property
    def opener(self) -> int:
        return self.strikes[0].fighter

    @property
    def asking(self) -> list[int]:
        """The targets who can answer now and have not."""
        return [] if self.invited else [t for t, answer in self.answers.items() if answer is None]

    @property
    def was_faced(self) -> bool:
        """Whether some target chose its answer, which keeps the attacker from cancelling."""
        return any(answer and not answer.unasked for answer in self.answers.values())

    @property
    def answered(self) -> bool:
        return not self.invited and None not in self.answers.values()


@dataclass(kw_only=True)
class Fighter(Combatant):
    sheet: ForumSheet
    posture: ForumPosture
    pv: int
    pm: int
    actions: int
    posted: bool = False
    openings: tuple[Opening, ...] = ()
    ahead: tuple[Deed, ...] = ()  # kept secret, for when the next round opens
    counters: tuple[Counter, ...] = ()
    tempo: int = 0  # its own actions a round, where they are not the fight's
    used: tuple[Use, ...] = ()
    came_with: tuple[int, int] | None = None  # PV and PM, where they carry over

    @property
    def stunned(self) -> bool:
        return bool(self.effects) and any(effect.kind == "atordoado" for effect in self.effects)

    @property
    def down(self) -> bool:
        return self.pv <= 0

    @property
    def standing(self) -> bool:
        return self.pv > 0 and not self.left  # quicker than through `down`

    @property
    def health(self) -> int:
        """0 when out, 4 when unhurt, and in thirds between. It is all that hiding lets through."""
        return UNHURT if self.pv >= self.sheet.pv else -(-3 * self.pv // self.sheet.pv)


@dataclass(kw_only=True)
class ForumFight(Fight[Fighter]):
    system = "forum"

    combatants: list[Fighter] = field(default_factory=list)  # in initiative order
    house: ForumHouse = ForumHouse()
    tempo: int = 5
    immediate: bool = False
    clashes: list[Clash] = field(default_factory=list)
    tempo_given: bool = True  # if not, the rule file's formula may take its place

    @property
    def rules(self) -> Ruleset:
        return self.house.rules

    @property
    def turn(self) -> Fighter | None:
        """Under a fixed order, the only one who may attack."""
        if not self.rules.fixed_order:
            return None
        return next((c for c in self.combatants if c.standing and not c.posted), None)

    def tempo_of(self, fighter: Fighter) -> int:
        return fighter.tempo or self.tempo

    def rank(self, fighter_id: int) -> int:
        return next(n for n, c in enumerate(self.combatants) if c.id == fighter_id)
