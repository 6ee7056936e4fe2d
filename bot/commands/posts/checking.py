"""From a post's text and picked moves to a plan that has been checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.commanding import lookup
from bot.commanding.posting import AnyPosting, Planned, by
from bot.commanding.request import Caller
from bot.commanding.voice import in_voice, speakers
from bot.commands.posts.rolls import rolls_of
from bot.inputs.bracket_words import Names
from bot.inputs.brackets import MAX_ACTIONS, Bracket, Reading, blaming, read_post
from bot.views.markup import bold, count, escape
from rules import rounds
from rules.fight import AnyFight, Person
from rules.move import Move
from rules.names import shorten
from rules.refusal import Refusal
from rules.system import AnyPlay

MOST_LISTED = 12


def read(
    posting: AnyPosting,
    fight: AnyFight,
    person: Person,
    text: str,
    saved: Mapping[str, str] | None = None,
) -> Reading:
    """Only the sheets that the author may see lend their names to the reading."""
    known = [c for c in fight.present if c.owner == person or person in fight.narrators]
    gear = (name for combatant in known for name in posting.gear(combatant))
    verbs = {**posting.verbs, **posting.own_verbs(fight)}
    return read_post(text, verbs, Names((c.name for c in fight.present), gear, saved))


def near_miss(reading: Reading) -> str:
    return (
        f"Li {shorten(reading.near_misses[0], 60)} como texto. Uma ação começa pelo verbo, ou pelo "
        "nome de quem age e dois-pontos; uma rolagem, pelos dados. Veja /ajuda."
    )


def listed(planned: Sequence[Planned], *, named: bool = False) -> list[str]:
    named = named or len({each.actor.id for each in planned}) > 1
    lines = []
    for number, each in enumerate(planned[:MOST_LISTED], 1):
        whose = f"{bold(shorten(each.actor.name, 30))}: " if named else ""
        lines.append(f"`{number}` {whose}{escape(shorten(each.label, 90))}")
    if len(planned) > MOST_LISTED:
        lines.append(f"… e mais {count(len(planned) - MOST_LISTED, 'ação', 'ações')}.")
    return lines


@dataclass
class Checked:
    posting: AnyPosting
    play: AnyPlay
    parts: list[tuple[Move, Planned]] = field(default_factory=list)  # each for one combatant
    secret: set[Bracket] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.plan = self.posting.plan(self.play)

    def add(self, move: Move) -> list[Planned]:
        try:
            planned = self.plan.add(move)
        except lookup.SeveralCouldAct as several:
            raise Refusal(
                f"{several.question} Comece o colchete pelo nome, como em "
                f"[{several.example}: passar]."
            ) from None
        self.parts += ((by(move, each.actor), each) for each in planned)
        if len(self.parts) > MAX_ACTIONS:
            raise Refusal(f"Um post tem no máximo {MAX_ACTIONS} ações, somando os combatentes.")
        return planned

    def add_brackets(self, reading: Reading, como: str | None) -> None:
        actions = self._with_actors(reading.actions, como)
        if not self.posting.written_order_counts:
            actions.sort(key=lambda action: self.posting.slots[action[1].name])
        for bracket, move in actions:
            with blaming(bracket.text):
                has_number = "bonus" in move.options
                if any(
                    each.secret or (has_number and each.actor.hidden) for each in self.add(move)
                ):
                    self.secret.add(bracket)

    def _with_actors(
        self, actions: Sequence[tuple[Bracket, Move]], como: str | None
    ) -> list[tuple[Bracket, Move]]:
        """For somebody with several combatants, a name holds until the next; `[passar]` is all."""
        several = len(lookup.controlled(self.play.fight, self.play.actor)) > 1
        named = []
        latest = None
        for bracket, move in actions:
            latest = move.options.get("como") or (latest if several else None)
            for_all = move.name == "passar" or (
                move.options.get("ataque") == "todos" and not latest
            )
            unsaid = "todos" if for_all and several else latest
            if actor := move.options.get("como") or como or unsaid:
                move = Move(move.name, {**move.options, "como": actor})
            named.append((bracket, move))
        return named


@dataclass
class PostStep:
    """A post as the write path takes it."""

    posting: AnyPosting
    caller: Caller
    reading: Reading
    como: str | None = None
    picked: Sequence[Move] = ()
    in_channel: bool = False
    made: list[Move] = field(default_factory=list)  # afterwards, its moves, one combatant each
    planned: list[Planned] = field(default_factory=list)

    def __call__(self, play: AnyPlay) -> None:
        checked = Checked(self.posting, play)
        for move in self.picked:
            checked.add(move)
        checked.add_brackets(self.reading, self.como)
        self.made = [move for move, _ in checked.parts]
        self.planned = [planned for _, planned in checked.parts]
        speaking = [planned.actor for planned in self.planned]
        if self.como or not speaking:
            speaking = speakers(play.fight, self.caller, self.como)
        prose = in_voice(self.caller, speaking, self.reading.prose(checked.secret))
        rolls = rolls_of(play, self.caller.id, self.reading, self.como)
        checked.plan.perform(play, replace(prose, rolls=rolls, in_channel=self.in_channel))
        if all(combatant.npc for combatant in speaking):
            rounds.release(play)
