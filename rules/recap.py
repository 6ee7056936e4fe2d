"""What a round came to: who hit whom, what changed and who fell."""

from rules.events import Change, RoundEnded
from rules.fight import AnyFight, Blow, F
from rules.system import Play


def begin(play: Play[F]) -> None:
    fight = play.fight
    fight.blows = ()
    fight.began_with = {c.id: play.system.gauge(c) for c in fight.standing}


def note_blow(fight: AnyFight, attacker: int, victim: int, damage: int) -> None:
    """No damage is a miss."""
    blows = {blow[:2]: blow for blow in fight.blows}
    so_far = blows.get((attacker, victim), Blow(attacker, victim, hits=0, misses=0, damage=0))
    if damage:
        blows[attacker, victim] = so_far._replace(
            hits=so_far.hits + 1, damage=so_far.damage + damage
        )
    else:
        blows[attacker, victim] = so_far._replace(misses=so_far.misses + 1)
    fight.blows = tuple(blows.values())


def tell(play: Play[F], *, even_if_empty: bool) -> None:
    fight = play.fight
    system = play.system
    struck = {blow.victim for blow in fight.blows if blow.hits}
    changes = []
    for combatant in fight.present:
        before = fight.began_with.get(combatant.id)  # None: it came in later
        after = system.gauge(combatant)
        changed = before is not None and (before != after or combatant.down)
        if changed or combatant.id in struck:
            level = system.gauge(system.veil(combatant, sheet=True))
            changes.append(Change(combatant.id, before, after, level, combatant.down))
    if fight.blows or changes or even_if_empty:
        play.emit(RoundEnded(fight.round, fight.blows, tuple(changes)))
    begin(play)
