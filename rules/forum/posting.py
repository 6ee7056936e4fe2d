"""A post in Fórum: checked on a copy with no dice, then played, so that no die can refuse it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from rules import effects, engine, rounds
from rules.events import Event, Lapsed
from rules.forum import ahead, moves, powers, queue
from rules.forum.events import OpeningLapsed, PostedAhead, Resolved
from rules.forum.moves import ForumPlay
from rules.forum.state import Answer, Boost, Clash, Counter, Deed, Fighter, ForumFight, Opening
from rules.refusal import Refusal


@dataclass(frozen=True)
class Reaction:
    clash: int
    answer: Answer


@dataclass(frozen=True)
class Invitation:
    clash: int
    boost: Boost | None  # None declines


@dataclass(frozen=True)
class Pass:
    pass


Intent = Reaction | Invitation | Counter | Pass | Deed


class Post:
    """Each method tries one thing on the copy and notes it, or refuses."""

    def __init__(self, play: ForumPlay) -> None:
        self.trial = play.rehearsal()
        self.actions: list[list[tuple[int, Intent]]] = []  # the fight settles between these
        self.kept: dict[int, tuple[Deed, ...]] = {}
        self.ending: set[int] = set()  # whose posts this one ends by acting

    @property
    def fight(self) -> ForumFight:
        return self.trial.fight

    def next_action(self) -> None:
        rounds.require_started(self.trial)
        self.actions.append([])

    def facing(self, fighter: Fighter) -> list[Clash]:
        return [clash for clash in self.fight.clashes if fighter.id in clash.asking]

    def is_ahead(self, fighter: Fighter) -> bool:
        """Whether an attack would be kept. One too many for this round is a fault instead."""
        if fighter.id in self.kept or self.fight.held:
            return True
        if not fighter.posted:
            return self.fight.turn not in (None, fighter)
        return not self._spent_by_attacking(fighter)

    def when(self, fighter: Fighter) -> str:
        if not self.is_ahead(fighter):
            return "nesta rodada"
        return "na próxima rodada" if fighter.posted or self.fight.held else "na sua vez"

    def _spent_by_attacking(self, fighter: Fighter) -> bool:
        own = (intent for action in self.actions for who, intent in action if who == fighter.id)
        last = [intent for intent in own if not isinstance(intent, Counter)][-1:]
        return any(isinstance(intent, Deed) for intent in last)

    def spare(self, fighter: Fighter) -> tuple[int, int]:
        """The actions and PM that a further attack could use."""
        if not self.is_ahead(fighter):
            return fighter.actions, fighter.pm
        later = self.at_next_deed(fighter).fight[fighter.id]
        return later.actions, later.pm

    def react(self, fighter: Fighter, clash: Clash, answer: Answer) -> None:
        moves.react(self.trial, fighter, clash, answer)
        self.actions[-1].append((fighter.id, Reaction(clash.id, answer)))

    def react_to_all(self, fighter: Fighter, clashes: Sequence[Clash], answer: Answer) -> None:
        """As many as its actions and PM allow, and it takes the rest. Those that this reaction
        cannot meet stay open."""
        legal = [
            clash
            for clash in clashes
            if not moves.why_not_react(fighter, clash, answer.reaction, answer.boost, self.fight)
        ]
        for place, clash in enumerate(legal or clashes):
            if place and moves.cost_of(self.fight, answer.reaction) > fighter.actions:
                answer = Answer("aceitar")
            elif place and not powers.affords(self.fight, fighter, answer.boost):
                answer = Answer(answer.reaction)
            self.react(fighter, clash, answer)

    def answer_invitation(self, fighter: Fighter, clash: Clash, boost: Boost | None) -> None:
        if boost is None:
            moves.decline(self.trial, fighter, clash)
        elif reason := moves.why_not_attack(fighter):
            raise Refusal(reason)
        else:
            moves.join(self.trial, fighter, clash, boost)
        self.actions[-1].append((fighter.id, Invitation(clash.id, boost)))

    def counter(self, fighter: Fighter, order: Counter, times: int) -> None:
        moves.check_boost(self.trial, fighter, order.boost, "ataque")
        self.actions[-1] += [(fighter.id, order) for _ in range(times)]

    def end(self, fighter: Fighter) -> None:
        fighter.posted = True
        self.actions[-1].append((fighter.id, Pass()))

    def do(self, fighter: Fighter, deed: Deed) -> None:
        later = self.at_next_deed(fighter)
        then = later.fight[fighter.id]
        if then.stunned:
            raise Refusal(moves.why_not_attack(then))
        actions = then.actions
        if deed.times > actions:
            when = self.when(fighter)
            left = {0: "nenhuma ação", 1: "só 1 ação"}.get(actions, f"só {actions} ações")
            verb = "Não sobra" if not actions else "Sobra" if actions == 1 else "Sobram"
            raise Refusal(f"{verb} {left} para {fighter.name} {when}.")
        ahead.do(later, fighter.id, deed)
        if later is self.trial:
            self.actions[-1].append((fighter.id, deed))
            self.ending.add(fighter.id)
        else:
            self.kept[fighter.id] = (*self.kept.get(fighter.id, ()), deed)

    def at_next_deed(self, fighter: Fighter) -> ForumPlay:
        """The fight as a further attack would find it, as far as that can be known."""
        if not self.is_ahead(fighter):
            return self.trial
        later = self.trial.rehearsal()
        later.fight.clashes = []
        if fighter.posted or self.fight.held:
            if not self.fight.held:
                _end_round_for(later, later.fight[fighter.id])
            later.fight.round += 1
            later.system.begin_round(later)
        if self.fight.rules.fixed_order:
            for earlier in later.fight.combatants[: self.fight.rank(fighter.id)]:
                earlier.posted = True
        for each in self.kept.get(fighter.id, ()):
            ahead.do(later, fighter.id, each)
        return later

    def perform(self, play: ForumPlay) -> None:
        if self.actions:
            rounds.require_started(play)
        fighters = {who for action in self.actions for who, _ in action}
        older = {who: play.fight[who].openings for who in fighters if not play.fight[who].posted}
        ends: list[tuple[int, Intent]] = [(who, Pass()) for who in sorted(self.ending)]
        engine.in_sequence([partial(_perform, action) for action in [*self.actions, ends]])(play)
        rounds.settle(play)
        play.acted.clear()
        for who in sorted(fighters):
            _close(play, play.fight[who], older.get(who, ()))
        for who, deeds in self.kept.items():
            if play.fight[who].standing:
                if play.fight[who].ahead:
                    ahead.withdraw(play, play.fight[who])
                play.fight[who].ahead = deeds
                play.emit(PostedAhead(who))
            else:
                play.emit(Lapsed(who, "attack", "out"))


def _end_round_for(play: ForumPlay, fighter: Fighter) -> None:
    for effect in [*fighter.effects, *play.system.innate_effects(fighter)]:
        if effect.kind == "pm":
            play.system.apply_effect(play, fighter, effect)
    fighter.effects = effects.next_round(fighter)


def _perform(action: list[tuple[int, Intent]], play: ForumPlay) -> None:
    for who, intent in action:
        fighter = play.fight[who]
        if isinstance(intent, Counter):
            fighter.counters += (intent,)
            queue.counter_as_ordered(play, fighter)
        else:
            with _openings_set_aside(fighter):
                _act(play, fighter, intent)


@contextmanager
def _openings_set_aside(fighter: Fighter) -> Iterator[None]:
    """Spending the last action ends the post at once, and would let them lapse too soon."""
    openings = fighter.openings
    fighter.openings = ()
    yield
    fighter.openings = openings


def _act(play: ForumPlay, fighter: Fighter, intent: Intent) -> None:
    match intent:
        case Pass() if not moves.why_not_attack(fighter):
            moves.end_post(play, fighter)
        case Deed():
            _do(play, fighter, intent)
        case Reaction(number, answer):
            # An attack that is gone has had its own line: cancelled, or taken for lack of actions.
            clash = next((c for c in play.fight.clashes if c.id == number), None)
            if clash and fighter.id in clash.asking and _affords(play, fighter, answer.boost):
                try:
                    moves.react(play, fighter, clash, answer)
                except Refusal:  # a house system's `quando` may read what the dice have changed
                    play.emit(Lapsed(fighter.id, "action", "impossible"))
        case Invitation(number, boost):
            clash = next((c for c in play.fight.clashes if c.id == number), None)
            if clash and fighter.id in clash.invited:
                if boost and not fighter.stunned and _affords(play, fighter, boost):
                    moves.join(play, fighter, clash, boost)
                else:
                    moves.decline(play, fighter, clash)


def _affords(play: ForumPlay, fighter: Fighter, boost: Boost) -> bool:
    if boost.cost > fighter.pm:
        play.emit(Lapsed(fighter.id, "reaction", "no pm"))
    return boost.cost <= fighter.pm


def _do(play: ForumPlay, fighter: Fighter, deed: Deed) -> None:
    """Whoever has fallen meanwhile is left out of a blow at several."""
    deed = replace(deed, targets=ahead.reachable(play.fight, deed) or deed.targets)
    if why := ahead.obstacle(play, fighter.id, [deed]):
        play.emit(Lapsed(fighter.id, deed.kind, why))
    else:
        ahead.do(play, fighter.id, deed)
        play.acted.add(fighter.id)


def _close(play: ForumPlay, fighter: Fighter, older: tuple[Opening, ...]) -> None:
    """A counter-attack lapses with the end of a post, but not of the post that earned it."""
    earned = tuple(opening for opening in fighter.openings if opening not in older)
    if fighter.posted and earned != fighter.openings:
        fighter.openings = earned
        play.emit(OpeningLapsed(fighter.id))
    may_yet_earn = any(clash.answers.get(fighter.id) for clash in play.fight.clashes)
    if fighter.counters and not may_yet_earn:
        fighter.counters = ()
        if not any(_is_counter_by(event, fighter) for event in play.events):
            play.emit(Lapsed(fighter.id, "counter", "no opening"))


def _is_counter_by(event: Event, fighter: Fighter) -> bool:
    return isinstance(event, Resolved) and event.counter and event.opener == fighter.id
