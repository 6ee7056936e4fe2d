"""A fight's entries as one viewer may read them."""

from dataclasses import dataclass, field

from bot.storage.fights import Entry, Record
from bot.views import story
from bot.views.card import Picture
from bot.views.presenter import AnyPresenter
from rules import events
from rules.fight import AnyFight, Person
from rules.move import Move
from rules.secrecy import AnySight, Sight


@dataclass(kw_only=True)
class Passage:
    number: int
    action_id: str
    at: float
    round: int
    author: str
    command: str
    moves: list[Move]  # only for their author and the narrators
    blocks: list[tuple[bool, str]]  # markup, and whether it is somebody's prose
    seed: int
    first_die: int
    dice: list[tuple[int, int]]
    picture: Picture | None
    health: dict[int, float]  # only of those whose health it changed
    undone: bool = False

    @property
    def markup(self) -> str:
        return "\n".join(text for _, text in self.blocks).strip()


@dataclass
class Chronicle:
    presenter: AnyPresenter
    record: Record
    viewer: Person | None
    narrator: bool
    passages: list[Passage] = field(default_factory=list)
    names: dict[Person, str] = field(default_factory=dict)
    _health: dict[int, float] = field(default_factory=dict)
    _round: int = 0

    @property
    def sight(self) -> AnySight:
        return self._sight_of(self.record.fight)

    def _sight_of(self, fight: AnyFight) -> AnySight:
        return Sight(self.record.system, fight, self.viewer, self.narrator)

    def name_of(self, person: Person) -> str:
        return self.names.get(person, person)

    def add(self, entry: Entry) -> None:
        action = entry.action
        sight = self._sight_of(entry.fight)
        presenter = self.presenter
        seen = sight.events(action.events)
        if action.person:
            self.names[action.person] = action.person_name
        for undo in (event for event in seen if isinstance(event, events.Undone)):
            if self.passages and (index := undo.entry - self.passages[0].number) >= 0:
                self.passages[index].undone = True
        health = {c.id: presenter.health(c) for c in sight.fight.combatants}
        changed = {who: value for who, value in health.items() if self._health.get(who) != value}
        told = (
            (isinstance(event, events.Prose), story.describe(presenter, event, sight))
            for event in seen
        )
        # Once the seed is out, a secret roll's dice are anybody's to compute, and to check.
        dice = action.dice if seen or self.record.fight.closed else []
        self.passages.append(
            Passage(
                number=entry.number,
                action_id=action.id,
                at=action.at,
                round=self._round or entry.fight.round,
                author=action.person_name,
                command=sight.command(action.command, action.events),
                moves=action.moves if self.narrator or action.person == self.viewer else [],
                blocks=[(prose, text) for prose, text in told if text],
                seed=action.seed,
                first_die=action.first_die,
                dice=dice,
                picture=presenter.picture(sight.fight) if action.illustrated else None,
                health=changed,
            )
        )
        self._health = health
        self._round = entry.fight.round
