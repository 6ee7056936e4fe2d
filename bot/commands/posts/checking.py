"""This module reads a post's text, and checks its moves one by one on a copy of the fight."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.commands.posts.shared_plan import SharedPlan
from bot.dispatch import lookup
from bot.dispatch.posting import AnyPosting, Planned, made_by
from bot.reading.brackets import MAX_ACTIONS, BadBracket, Bracket, Reading, blaming, read_post
from bot.reading.clauses import Language, Reader
from bot.reading.evidence.names import Gear
from bot.reading.secret_brackets import has_secret
from bot.reading.tokens import Names
from bot.views.markup import bold, count, escape
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from rules.table import skill_checks
from rules.table.fight import AnyFight, Combatant, Person
from rules.table.move import Move, Value
from rules.table.system import AnyPlay
from rules.text.folding import fold
from rules.text.names import shorten

MOST_LISTED = 12


def read(
    posting: AnyPosting,
    fight: AnyFight,
    person: Person,
    text: str,
    saved: Mapping[str, str] | None = None,
) -> Reading:
    """Find the text's brackets and what they mean. `saved` has the author's saved rolls."""
    language = posting.language(fight)
    names = _names_known_to(person, posting, fight, language, saved or {})
    return read_post(text, Reader(language, names))


def _names_known_to(
    person: Person,
    posting: AnyPosting,
    fight: AnyFight,
    language: Language,
    saved: Mapping[str, str],
) -> Names:
    """Return the names that a bracket may hold.

    Weapons, powers and things come only from the sheets that the author may see.
    """
    own = lookup.controlled(fight, person)
    visible = [*fight.present, *own] if person in fight.narrators else own
    own_ids = {c.id for c in own}
    sides = {c.side for c in own}
    rivals = [c for c in fight.targetable if c.side not in sides]
    unsummoned = lookup.unsummoned(fight.present)
    owners = Counter(c.owner for c in unsummoned)
    awaited = _awaited_checks(fight, own, language)
    return Names(
        narrates=person in fight.narrators,
        awaited=awaited,
        tested=SYSTEMS[fight.system].checks.names(fight) if fight.between_fights else awaited,
        combatants=[c.name for c in fight.present],
        gear={each.name: each.meanings for each in gear_of(visible, posting, fight)},
        saved=saved,
        own=[c.name for c in own],
        foes=[c.name for c in rivals or fight.targetable if c.id not in own_ids],
        people={c.owner: c.name for c in unsummoned if owners[c.owner] == 1},
    )


def _awaited_checks(fight: AnyFight, own: Sequence[Combatant], language: Language) -> list[str]:
    """Return the names of the open tests that a bracket answers just by naming them."""
    asked: list[str] = []
    for combatant in own:
        asked += [each.name for each in skill_checks.open_for(fight, combatant)]
    if fight.between_fights:
        return asked
    # In a fight, `[esquiva]` answers an attack, whatever test is open.
    is_a_verb = Reader(language, Names()).saying
    return [name for name in asked if not is_a_verb(fold(name))]


def gear_of(combatants: Sequence[Combatant], posting: AnyPosting, fight: AnyFight) -> list[Gear]:
    """Return what these combatants' backpacks and sheets hold, each name once."""
    things: dict[str, Gear] = {}
    on_sheets: dict[str, Gear] = {}
    for combatant in combatants:
        things |= {name: Gear(name, ["usar"]) for name in combatant.backpack.things}
    one_for_each_sheet = {id(each.sheet): each for each in combatants}  # Copies of an NPC share it.
    for combatant in one_for_each_sheet.values():
        on_sheets |= {each.name: each for each in posting.gear(fight, combatant)}
    return list((things | on_sheets).values())


def listed(planned: Sequence[Planned], *, named: bool = False) -> list[str]:
    """Return a numbered line for each action.

    It names the actor if told to, or if there are several.
    """
    named = named or len({each.actor.id for each in planned}) > 1
    lines = []
    for number, each in enumerate(planned[:MOST_LISTED], 1):
        whose = f"{bold(shorten(each.actor.name, 30))}: " if named else ""
        lines.append(f"`{number}` {whose}{escape(shorten(each.label, 90))}")
    if len(planned) > MOST_LISTED:
        lines.append(f"… e mais {count(len(planned) - MOST_LISTED, 'ação', 'ações')}.")
    return lines


class CheckedPart(NamedTuple):
    """This is one combatant's share of a move, with what the plan made of it."""

    move: Move
    planned: Planned


@dataclass
class Checked:
    """A post's moves are added to this one at a time, and the first illegal one is refused."""

    posting: AnyPosting
    play: AnyPlay
    parts: list[CheckedPart] = field(default_factory=list)
    secret: set[Bracket] = field(default_factory=set)  # The published prose leaves these out.

    def __post_init__(self) -> None:
        self.plan = SharedPlan(self.posting, self.play)

    def add(self, move: Move) -> list[Planned]:
        """Check one more move, and return what it does for each combatant that makes it."""
        try:
            planned = self.plan.add(move)
        except lookup.SeveralCouldAct as several:
            raise Refusal(
                f"{several.question} Comece o colchete pelo nome, como em "
                f"[{several.example}: passar]."
            ) from None
        self.parts += [CheckedPart(made_by(move, each.actor), each) for each in planned]
        if sum(part.planned.times for part in self.parts) > MAX_ACTIONS:
            raise Refusal(
                f"Um post tem no máximo {MAX_ACTIONS} ações, somando combatentes e repetições."
            )
        return planned

    def add_brackets(self, reading: Reading, como: str | None) -> None:
        """Check the moves in a post's brackets. `como` acts wherever a bracket names nobody."""
        for bracket in reading.brackets:
            if bracket.fault:
                raise BadBracket(bracket, bracket.fault)
        actions = self._with_actors(reading.actions, como)
        if not self.posting.written_order_counts:
            # The game plays moves in the order of their slots. Those with no slot go first.
            actions.sort(key=lambda action: self.posting.slots.get(action[1].name, -1))
        for bracket, move in actions:
            with blaming(bracket):
                if _is_secret(bracket, move, self.add(move)):
                    self.secret.add(bracket)
        if any(part.planned.secret for part in self.parts):
            self.secret.update(bracket for bracket in reading.brackets if bracket.is_read)

    def _with_actors(
        self, actions: Sequence[tuple[Bracket, Move]], como: str | None
    ) -> list[tuple[Bracket, Move]]:
        """Return the actions with the option `como` filled in, where the post tells who acts."""
        own = lookup.controlled(self.play.fight, self.play.actor)
        everybody = "todos" if len(lookup.unsummoned(own)) > 1 else None
        named = []
        last_named = None
        for bracket, move in actions:
            last_named = move.options.get("como") or last_named
            actor = move.options.get("como") or como
            if not actor and len(own) > 1:
                actor = _implied_actor(move, last_named, everybody)
            if actor:
                move = Move(move.name, {**move.options, "como": actor})
            named.append((bracket, move))
        return named


def _implied_actor(move: Move, last_named: Value | None, everybody: str | None) -> Value | None:
    """Return who makes a move that names nobody, for an author with several combatants.

    A name holds until the next one, but `[passar]` is for `everybody`. That is None where the
    others are summoned creatures, so that the move is the one character's.
    """
    if move.name == "passar":
        return everybody
    if move.options.get("ataque") == "todos" and not last_named:
        return everybody
    return last_named


def _is_secret(bracket: Bracket, move: Move, planned: Sequence[Planned]) -> bool:
    """Say whether showing the bracket would tell a secret, such as a hidden NPC's bonus."""
    if any(each.secret for each in planned):
        return True
    has_a_number = "bonus" in move.options or "grau" in move.options
    if has_a_number and any(each.actor.hidden for each in planned):
        return True
    return "secreto" in move.options or has_secret(bracket.text)
