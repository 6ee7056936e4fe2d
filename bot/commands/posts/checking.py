"""From a post's text and picked moves to a plan that has been checked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.commanding import lookup
from bot.commanding.posting import AnyPosting, Planned, by
from bot.inputs.bracket_words import Names
from bot.inputs.brackets import MAX_ACTIONS, Bracket, Reading, blaming, read_post
from rules.fight import AnyFight, Person
from rules.move import Move
from rules.refusal import Refusal
from rules.system import AnyPlay


def read(posting: AnyPosting, fight: AnyFight, person: Person, text: str) -> Reading:
    """Only the sheets that the author may see lend their names to the reading."""
    known = [c for c in fight.present if c.owner == person or person in fight.narrators]
    gear = (name for combatant in known for name in posting.gear(combatant))
    return read_post(text, posting.verbs, Names((c.name for c in fight.present), gear))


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
                if any(each.secret or each.actor.hidden for each in self.add(move)):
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
