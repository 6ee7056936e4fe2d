"""A post in Fórum: checked on a copy with no dice, then played, so that no die can refuse it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from rules.forum.events import CounterChanceLapsed, PostedAhead, Resolved
from rules.forum.play import end_of_round, moves, posts_ahead, queue, retargeting
from rules.forum.play.moves import ForumPlay
from rules.forum.state import (
    Answer,
    Boost,
    Clash,
    CounterChance,
    CounterOrder,
    Deed,
    Fighter,
    ForumFight,
)
from rules.refusal import Refusal
from rules.table import effects, engine, rounds
from rules.table.events import Event, Lapsed

Act = Callable[[ForumPlay, Fighter], None]
Intent = Act | CounterOrder | Deed


class Post:
    """A post being put together. Each method tries one thing on a copy and notes it, or refuses.

    `perform` then plays all that was noted.

    A slash command makes a `single` post, which has one action. That is never kept for later, and
    its attack does not end the fighter's post. No die is thrown before it, so it needs no copy:
    `dry_run` is then the real fight.
    """

    def __init__(self, play: ForumPlay, *, single: bool = False) -> None:
        self.single = single
        self.dry_run = play if single else play.rehearsal()
        self.actions: list[list[tuple[int, Intent]]] = []  # Each intent has its fighter's id.
        self.kept: dict[int, tuple[Deed, ...]] = {}  # These deeds wait for a later turn.
        self.ending: set[int] = set()  # These fighters end their posts by acting in this one.

    @property
    def fight(self) -> ForumFight:
        return self.dry_run.fight

    def next_action(self) -> None:
        """Start another action. The fight settles between one action and the next."""
        rounds.require_started(self.dry_run, or_between_fights=True)
        self.actions.append([])

    def fork(self) -> "Post":
        """Return a copy of this post, on which more can be tried."""
        twin = Post(self.dry_run)
        twin.actions = [list(action) for action in self.actions]
        twin.kept = dict(self.kept)
        return twin

    def why_not_act(self, fighter: Fighter) -> str | None:
        """Say why a command cannot attack now. A post always can, by keeping it for later."""
        is_now = self.single and not self.fight.between_fights
        return moves.why_not_now(self.fight, fighter) if is_now else None

    def is_ahead(self, fighter: Fighter) -> bool:
        """Say whether an attack would be kept for the fighter's next turn, and not made now.

        If this very post spent the fighter's last action on a deed, a further one is refused
        instead.
        """
        if self.single or self.fight.between_fights:
            return False
        if fighter.id in self.kept or self.fight.held:
            return True
        if not fighter.posted:
            return self.fight.turn not in (None, fighter)
        return not self._spent_by_attacking(fighter)

    def when(self, fighter: Fighter) -> str:
        """Return the words for when the fighter's next attack would happen."""
        if not self.is_ahead(fighter):
            return "nesta rodada"
        return "na próxima rodada" if fighter.posted or self.fight.held else "na sua vez"

    def _spent_by_attacking(self, fighter: Fighter) -> bool:
        """Say whether the last thing that this post had the fighter do was a deed."""
        for action in reversed(self.actions):
            for who, intent in reversed(action):
                if who == fighter.id and not isinstance(intent, CounterOrder):
                    return isinstance(intent, Deed)
        return False

    def spare_actions(self, fighter: Fighter) -> int:
        """Return how many actions the fighter would have for its next deed."""
        return self.at_next_deed(fighter).fight[fighter.id].actions

    def now(self, fighter: Fighter, act: Act) -> None:
        """Try the act on the copy now, and note it, so that it runs on the fight later."""
        act(self.dry_run, fighter)
        if not self.single:
            self.actions[-1].append((fighter.id, act))

    def react(self, fighter: Fighter, clash: Clash, answer: Answer) -> None:
        self.now(fighter, partial(_react, clash.id, answer))

    def react_to_all(
        self, fighter: Fighter, clashes: Sequence[Clash], answer: Answer
    ) -> tuple[list[Clash], int]:
        """Meet as many clashes as the fighter can pay for, and take the blows of the rest.

        Those that this reaction cannot meet stay open. Return the clashes that it meets, and how
        many it takes.
        """
        legal = [
            clash
            for clash in clashes
            if not moves.why_not_react(self.fight, fighter, clash, answer.reaction, answer.boost)
        ]
        met: list[Clash] = []
        for clash in legal or clashes:
            if met and not moves.affords(self.fight, fighter, answer):
                answer = Answer(answer.reaction)
            if met and not moves.affords(self.fight, fighter, answer):
                self.react(fighter, clash, Answer("aceitar"))
                continue
            self.react(fighter, clash, answer)
            met.append(clash)
        return met, len(legal) - len(met)

    def answer_invitation(self, fighter: Fighter, clash: Clash, boost: Boost | None) -> None:
        self.now(fighter, partial(_answer_invitation, clash.id, boost))

    def chances_to_counter(self, fighter: Fighter) -> list[CounterChance]:
        """Return the fighter's chances and, for a post, those that attacks on it may yet give."""
        chances = list(fighter.counter_chances)
        if not self.single:
            for clash in self.fight.clashes:
                if fighter.id in clash.answers:
                    chances.append(CounterChance(clash.id, clash.opener))
        return chances

    def counter(self, fighter: Fighter, order: CounterOrder) -> None:
        """Note an order to counter-attack. Only its boost is checked: dice give the chance."""
        moves.check_boost(self.dry_run, fighter, order.boost, "contra-ataque")
        self.actions[-1].append((fighter.id, order))

    def end(self, fighter: Fighter) -> None:
        self.now(fighter, _end_post)

    def do(self, fighter: Fighter, deed: Deed) -> None:
        """Note an attack or the use of a power, for now or for the fighter's next turn."""
        if self.fight.between_fights:
            self._do_between_fights(fighter, deed)
            return
        later = self.at_next_deed(fighter)
        then = later.fight[fighter.id]
        if then.stunned:
            raise Refusal(moves.why_not_attack(then))
        cost = posts_ahead.actions_for(then, deed)
        if deed.times * cost > then.actions:
            left = _actions_left(then.actions)
            price = f" Isso custa {cost}." if cost > 1 else ""
            raise Refusal(f"{left} para {fighter.name} {self.when(fighter)}.{price}")
        posts_ahead.do(later, fighter.id, deed)
        if later is not self.dry_run:
            self.kept[fighter.id] = (*self.kept.get(fighter.id, ()), deed)
        elif not self.single:
            self.actions[-1].append((fighter.id, deed))
            if cost:
                self.ending.add(fighter.id)

    def _do_between_fights(self, fighter: Fighter, deed: Deed) -> None:
        """Note a deed between fights, where it takes no action and ends no post.

        Each repeat lands before the next is paid for.
        """
        once = replace(deed, times=1)
        for repeat in range(deed.times):
            if repeat:
                self.next_action()
            self.now(fighter, lambda play, who: posts_ahead.do(play, who.id, once))

    def at_next_deed(self, fighter: Fighter) -> ForumPlay:
        """Return the fight as a further attack would find it, as far as that can be known."""
        if not self.is_ahead(fighter):
            return self.dry_run
        later = self.dry_run.rehearsal()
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
            posts_ahead.do(later, fighter.id, each)
        return later

    def perform(self, play: ForumPlay) -> None:
        """Play all that was noted on the real fight, with its dice."""
        if self.actions:
            rounds.require_started(play, or_between_fights=True)
        fighters: set[int] = set()
        for action in self.actions:
            fighters.update(who for who, _ in action)
        older = {
            who: play.fight[who].counter_chances for who in fighters if not play.fight[who].posted
        }
        actions = list(self.actions)
        if self.ending:
            actions.append([(who, _end_post) for who in sorted(self.ending)])
        engine.in_sequence([partial(_perform, action) for action in actions])(play)
        if fighters or not self.single:
            rounds.settle(play)
        play.acted.clear()
        for who in sorted(fighters):
            _lapse_counter_attacks(play, play.fight[who], older.get(who, ()))
        for who, deeds in self.kept.items():
            _keep_ahead(play, play.fight[who], deeds)


def _actions_left(actions: int) -> str:
    if actions == 0:
        return "Não sobra nenhuma ação"
    return "Sobra só 1 ação" if actions == 1 else f"Sobram só {actions} ações"


def _keep_ahead(play: ForumPlay, fighter: Fighter, deeds: tuple[Deed, ...]) -> None:
    """Keep these deeds for the fighter's next turn, in the place of any that it had kept."""
    if not fighter.can_act:
        play.emit(Lapsed(fighter.id, "attack", "out"))
        return
    if fighter.ahead:
        posts_ahead.withdraw(play, fighter)
    fighter.ahead = deeds
    play.emit(PostedAhead(fighter.id))


def _perform(action: list[tuple[int, Intent]], play: ForumPlay) -> None:
    """Play the intents of one action on the real fight."""
    for who, intent in action:
        fighter = play.fight[who]
        if isinstance(intent, CounterOrder):
            fighter.counters += (intent,)
            queue.counter_as_ordered(play, fighter)
            continue
        with _counter_chances_set_aside(fighter):
            if isinstance(intent, Deed):
                _do(play, fighter, intent)
            else:
                _act_or_lapse(play, fighter, intent)


def _end_round_for(play: ForumPlay, fighter: Fighter) -> None:
    """Guess what the round's end will do to the fighter, on a copy of the fight.

    Only what helps is counted, since a fall is no reason to refuse a post. Dice show their lowest,
    and a condition that may end by itself is taken to.
    """
    play = replace(play, dice=lambda faces: 1)
    rules = play.fight.rules
    before = dict(fighter.bars)
    fighter.effects = tuple(each for each in fighter.effects if not rules.condition(each).ends)
    running = [each for each in fighter.effects if each.helpful or each.condition]
    end_of_round.end_round_for(play, fighter, running)
    fighter.bars = {bar: max(level, before[bar]) for bar, level in fighter.bars.items()}
    fighter.effects = effects.next_round(fighter)
    play.system.effects.refresh(play, fighter)


@contextmanager
def _counter_chances_set_aside(fighter: Fighter) -> Iterator[None]:
    """Keep the fighter's chances safe, since spending its last action would let them lapse."""
    counter_chances = fighter.counter_chances
    fighter.counter_chances = ()
    yield
    fighter.counter_chances = counter_chances


def _act_or_lapse(play: ForumPlay, fighter: Fighter, act: Act) -> None:
    """Run the act, or tell that it lapsed. It passed on the copy, so only dice can stop it."""
    try:
        act(play, fighter)
    except Refusal as cause:
        play.emit(Lapsed(fighter.id, "action", moves.lapse_key(cause)))


def _react(number: int, answer: Answer, play: ForumPlay, fighter: Fighter) -> None:
    """React to that clash, if it still waits. One that is gone has had its own line already."""
    for clash in play.fight.clashes:
        if clash.id == number and fighter.id in clash.asking:
            moves.react(play, fighter, clash, answer)


def _answer_invitation(number: int, boost: Boost | None, play: ForumPlay, fighter: Fighter) -> None:
    """Join that clash with the boost, or decline it if there is none.

    A fighter that cannot join declines too, or the others would wait for it.
    """
    for clash in play.fight.clashes:
        if clash.id != number or fighter.id not in clash.invited:
            continue
        try:
            if boost:
                moves.join(play, fighter, clash, boost)
        finally:
            if fighter.id in clash.invited:
                moves.decline(play, fighter, clash)


def _end_post(play: ForumPlay, fighter: Fighter) -> None:
    if not moves.why_not_attack(fighter):
        moves.end_post(play, fighter)


def _do(play: ForumPlay, fighter: Fighter, deed: Deed) -> None:
    """Do the deed, or tell that it lapsed. Targets that have fallen are left out or replaced."""
    deed, change_of_target = retargeting.redirect_deed(play.fight, fighter, deed)
    deed = replace(deed, targets=posts_ahead.reachable(play.fight, deed) or deed.targets)
    try:
        [declare] = posts_ahead.declarations_of(play, fighter.id, [deed])
    except Refusal as cause:
        play.emit(Lapsed(fighter.id, deed.kind, moves.lapse_key(cause)))
        return
    if change_of_target:
        play.emit(change_of_target)
    declare()
    if posts_ahead.actions_for(fighter, deed):
        play.acted.add(fighter.id)


def _lapse_counter_attacks(
    play: ForumPlay, fighter: Fighter, older: tuple[CounterChance, ...]
) -> None:
    """Drop the chances and the orders to counter-attack that the fighter can no longer use.

    If its post has ended, it loses the `older` chances, which it had before this post. Its orders
    go once no open clash that it has answered can give it a chance.
    """
    earned = tuple(chance for chance in fighter.counter_chances if chance not in older)
    if fighter.posted and earned != fighter.counter_chances:
        fighter.counter_chances = earned
        play.emit(CounterChanceLapsed(fighter.id))
    may_yet_earn = any(clash.answers.get(fighter.id) for clash in play.fight.clashes)
    if fighter.counters and not may_yet_earn:
        fighter.counters = ()
        if not any(_is_counter_by(event, fighter) for event in play.events):
            play.emit(Lapsed(fighter.id, "counter", "no opening"))


def _is_counter_by(event: Event, fighter: Fighter) -> bool:
    return isinstance(event, Resolved) and event.counter and event.opener == fighter.id
