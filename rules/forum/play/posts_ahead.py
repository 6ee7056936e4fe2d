"""Does a fighter's deeds, and acts for those who left a post ahead of time or have a tactic.

They act when a round opens or, under a fixed order, when their turn comes.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rules.forum.analysis import tactics
from rules.forum.events import AheadWithdrawn
from rules.forum.play import moves, powers, prices, queue, retargeting
from rules.forum.play.moves import ForumPlay
from rules.forum.state import CounterOrder, Deed, Fighter, ForumFight
from rules.refusal import Refusal
from rules.table.events import Lapsed

Declaration = Callable[[], None]  # Call it right after the check, to make the move.
PASSING = Deed("attack", (), times=0)  # Kept ahead, this only ends the post.


def do(play: ForumPlay, fighter_id: int, deed: Deed) -> None:
    """Make the attack or use the power, as many times as the deed says."""
    for _ in range(deed.times):
        declare = _declaration_of(play, fighter_id, deed)
        declare()


def _declaration_of(play: ForumPlay, fighter_id: int, deed: Deed) -> Declaration:
    """Refuse the deed, or return the declaration that does it once. Nothing is changed yet."""
    fight = play.fight
    fighter = fight[fighter_id]
    targets = [fight[each] for each in deed.targets]
    if deed.kind == "power" and deed.boost.power:
        moves.check_use(play, fighter, deed.boost.power, targets)
        return partial(moves.declare_use, play, fighter, deed.boost.power, targets)
    allies = [fight[each] for each in deed.allies]
    clash = moves.checked_attack(play, fighter, targets, deed.boost, allies)
    return partial(moves.declare, play, clash, targets[0])


def actions_for(fighter: Fighter, deed: Deed) -> int:
    """Return how many actions it takes to do the deed once."""
    if deed.kind == "power":
        return prices.of_use(deed.boost).actions
    return prices.of_attack(powers.armed(fighter, deed.boost)).actions


def reachable(fight: ForumFight, deed: Deed) -> tuple[int, ...]:
    """Return the deed's targets that it can still reach."""
    power = deed.boost.power if deed.kind == "power" else None
    return tuple(each for each in deed.targets if powers.reaches(fight, power, fight[each]))


def declarations_of(play: ForumPlay, fighter_id: int, deeds: Sequence[Deed]) -> list[Declaration]:
    """Return a declaration for each of these posted deeds, or refuse unless all can be done.

    Several are tried on a copy, since each depends on those before it.
    """
    play = queue.vetted(play)
    if len(deeds) == 1 and deeds[0].times == 1:
        return [_declaration_of(play, fighter_id, deeds[0])]
    if any(deed.times for deed in deeds):
        dry_run = play.rehearsal()
        for deed in deeds:
            do(dry_run, fighter_id, deed)
    return [partial(do, play, fighter_id, deed) for deed in deeds]


def withdraw(play: ForumPlay, fighter: Fighter) -> None:
    fighter.ahead = ()
    play.emit(AheadWithdrawn(fighter.id))


def open_round(play: ForumPlay) -> None:
    """Let everybody act who left a post ahead or has a tactic, unless the order is fixed.

    Nothing settles meanwhile, so each post finds the actions that the round began with.
    """
    play.system.effects.drop_dependents(play)  # A summoner may have left during a pause.
    if not play.fight.rules.fixed_order:
        for fighter in play.fight.combatants:
            _act_unasked(play, fighter)


def take_turn(play: ForumPlay) -> bool:
    """Act for whoever's turn has come within the round. Say whether that ended its post."""
    fighter = play.fight.turn or _late_creature(play.fight)
    if fighter is None or play.fight.paused:
        return False
    _act_unasked(play, fighter)
    return fighter.posted


def _late_creature(fight: ForumFight) -> Fighter | None:
    """Return a summoned creature whose post is open in mid-round, as when it has been raised."""
    if fight.stage == "playing":
        for fighter in fight.combatants:
            is_on_its_own = fighter.summoning and fighter.posture.tactic != "manual"
            if is_on_its_own and not fighter.posted and fighter.can_act:
                return fighter
    return None


def _act_unasked(play: ForumPlay, fighter: Fighter) -> None:
    # If a stun ended its post and has been lifted since, its deeds wait for the next round.
    if fighter.posted and not fighter.stunned:
        return
    deeds = fighter.ahead
    fighter.ahead = ()
    if deeds and fighter.can_act:
        _declare(play, fighter, deeds)
        if not fighter.summoning:  # Nobody is awaited for a creature whose deeds have lapsed.
            return
    if fighter.posture.tactic != "manual" and not moves.why_not_attack(fighter):
        _follow_tactic(play, fighter)


def _declare(play: ForumPlay, fighter: Fighter, deeds: Sequence[Deed]) -> None:
    """Declare all the deeds that were left ahead, or none if any has become impossible."""
    play.fight.heard = True
    play.fight.misses.pop(fighter.owner, None)
    redirected = [retargeting.redirect_deed(play.fight, fighter, deed) for deed in deeds]
    try:
        declarations = declarations_of(play, fighter.id, [deed for deed, _ in redirected])
    except Refusal as cause:
        play.emit(Lapsed(fighter.id, "ahead", moves.lapse_key(cause)))
        return
    with _posting(play, fighter):
        for (_, change_of_target), declare in zip(redirected, declarations, strict=True):
            if change_of_target:
                play.emit(change_of_target)
            declare()


def _follow_tactic(play: ForumPlay, fighter: Fighter) -> None:
    fighter.counters = tuple(CounterOrder() for _ in fighter.counter_chances)
    queue.counter_as_ordered(play, fighter)
    has_foes = any(c.side != fighter.side for c in play.fight.targetable)
    # Nobody waits for a summoned creature, even when it has nobody to attack.
    if (has_foes or fighter.summoning) and not moves.why_not_attack(fighter):
        with _posting(play, fighter):
            tactics.act(queue.vetted(play), fighter, fighter.posture.tactic)


@contextmanager
def _posting(play: ForumPlay, fighter: Fighter) -> Iterator[None]:
    """End the fighter's post after the block, and let none of its counter-attacks lapse.

    Its owner is not here to take them.
    """
    counter_chances = fighter.counter_chances
    fighter.counter_chances = ()
    yield
    if not fighter.posted:
        moves.end_post(play, fighter)
    fighter.counter_chances = counter_chances
