"""Standing orders: how a target answers without being asked."""

from rules.forum import moves
from rules.forum.events import Why
from rules.forum.odds import clash_odds
from rules.forum.state import PLAIN, Boost, Clash, Fighter, ForumFight, Order, Reaction

CHANGING = frozenset({"pv_atual", "pm_atual", "ordem"})
THROWS_IN_A_MOVE = 4000
MOST_THROWS = 1000
FEWEST_THROWS = 8
ANSWERS_TO_HALVE = 5


def ordered_reaction(
    fighter: Fighter, clash: Clash, order: Order, fight: ForumFight | None = None, earlier: int = 0
) -> Reaction | None:
    """With no fight, under Fórum's own rules. `earlier`: the answers that this move has had."""
    if order == "perguntar":
        return None
    if order == "melhor" and fight and not fight.rules.shipped:
        return _least_harmful(fight, fighter, clash, earlier)
    if order != "melhor":
        return None if moves.why_not_react(fighter, clash, order, PLAIN, fight) else order
    best: list[Reaction] = ["defesa", "esquiva"]
    if _dodges_better(fighter):
        best.reverse()
    return best[1] if moves.why_not_react(fighter, clash, best[0], PLAIN, fight) else best[0]


def _dodges_better(fighter: Fighter) -> bool:
    lead = fighter.sheet.dodge - fighter.sheet.defence
    for power in fighter.sheet.passives:
        lead += power.bonus * (("esquiva" in power.tests) - ("defesa" in power.tests))
    return lead > 0


def _throws_for_an_answer(fight: ForumFight, earlier: int) -> int:
    """They run inside a move, so a crowd, or the end of a long post, gets rougher odds."""
    waiting = sum(len(each.answers) for each in fight.clashes) or 1
    if CHANGING.isdisjoint(fight.rules.clash_names):  # then like pairs share their odds
        kinds = len({(c.sheet.others, c.sheet.attack, c.sheet.defence) for c in fight.combatants})
        waiting = min(waiting, kinds**2)
        earlier = min(earlier, kinds**2)
    throws = min(MOST_THROWS, THROWS_IN_A_MOVE // waiting) >> (earlier // ANSWERS_TO_HALVE)
    return max(FEWEST_THROWS, throws)


def _least_harmful(fight: ForumFight, fighter: Fighter, clash: Clash, earlier: int) -> Reaction:
    """Of equals, the cheapest."""
    throws = _throws_for_an_answer(fight, earlier)
    spare = fighter.actions - _saved(fight, fighter)
    options = clash_odds(fight, clash, fighter.id, most_throws=throws)
    best = min(
        (each for each in options if moves.cost_of(fight, each.reaction) <= max(0, spare)),
        key=lambda o: (o.damage_taken, moves.cost_of(fight, o.reaction), -o.damage_returned),
    )
    return best.reaction


def _saved(fight: ForumFight, fighter: Fighter) -> int:
    """The actions that an NPC with no orders keeps for its post."""
    return (
        (fight.tempo_of(fighter) + 1) // 2 if fighter.posture.saving and not fighter.posted else 0
    )


def unasked_answer(
    fight: ForumFight, target: Fighter, clash: Clash, earlier: int = 0
) -> tuple[Reaction, Why] | None:
    cheapest = fight.rules.cheapest_reaction
    if cheapest is None:
        return "aceitar", "only"
    if cheapest > target.actions or target.stunned:
        return "aceitar", "spent"
    if cheapest > max(0, target.actions - _saved(fight, target)):
        return "aceitar", "saving"
    if not fight.rules.shipped and not _has_a_choice(fight, target, clash):
        return "aceitar", "only"
    reaction = ordered_reaction(target, clash, target.posture.reaction, fight, earlier)
    if reaction is None:
        return None
    cost = moves.cost_of(fight, reaction)
    if cost and target.actions - cost < target.posture.reserve:
        return None
    return reaction, "posture"


def _has_a_choice(fight: ForumFight, target: Fighter, clash: Clash) -> bool:
    boosts = [Boost(), *(Boost(power) for power in target.sheet.powers if power.blocks_bullets)]
    return any(
        rule.cost <= target.actions and not moves.why_not_react(target, clash, key, boost, fight)
        for key, rule in fight.rules.reactions.items()
        for boost in boosts
        if key != "aceitar"
    )
