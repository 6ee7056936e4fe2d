"""Standing orders: how a target answers without being asked."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

from rules.dice.expression import Number
from rules.forum.analysis import appraisal
from rules.forum.analysis.clash_odds import THROWS_IN_A_SIMULATION, ReactionOdds, reaction_odds
from rules.forum.events import Reacted, Why
from rules.forum.play import judging, modifiers, moves, powers, prices
from rules.forum.play.moves import ForumPlay
from rules.forum.rulefile.formula import FormulaFailed
from rules.forum.rulefile.ruleset import TAKING, Reaction
from rules.forum.state import PLAIN, Answer, Boost, Clash, Fighter, ForumFight, Order

THROWS_IN_A_MOVE = 4000
MOST_THROWS = 1000
FEWEST_THROWS = 8
ANSWERS_TO_HALVE = 5  # Each time a move has made this many answers, the next get half the throws.


class Unasked(NamedTuple):
    """A reaction that is made for a target, and the reason why it was not asked."""

    reaction: Reaction
    why: Why


def ordered_reaction(
    play: ForumPlay, fighter: Fighter, clash: Clash, order: Order
) -> Reaction | None:
    """Return the reaction that a standing order makes, or None if it makes none here."""
    fight = play.fight
    if order == "perguntar":
        return None
    if order != "melhor":
        return None if moves.why_not_react(fight, fighter, clash, order) else order
    if fight.rules.best:
        return _highest_total(fight, fighter, clash)
    return _least_harmful(play, fighter, clash)


def _highest_total(fight: ForumFight, fighter: Fighter, clash: Clash) -> Reaction:
    """Return the reaction of `melhor` with the highest total before dice and effects.

    Of equals, the first is taken.
    """

    def total(reaction: Reaction) -> Number:
        rule = fight.rules.reactions[reaction]
        bonus = sum(each.value for each in modifiers.selected(passives, rule.selectors))
        try:
            return rule.test.total.value(values) + bonus
        except FormulaFailed:
            return bonus

    try:
        own = judging.defender(fight, clash, fighter.id, Answer(TAKING)).values
    except FormulaFailed:  # The clash will be cancelled.
        return TAKING
    values = defaultdict(int, own)  # The die, and whatever counts its faces, are 0.
    passives = list(modifiers.of_powers(fighter, powers.ready(fight, fighter, PLAIN)))
    for reaction in sorted(fight.rules.best, key=total, reverse=True):
        is_legal = not moves.why_not_react(fight, fighter, clash, reaction)
        if is_legal and _can_spare(fight, fighter, reaction):
            return reaction
    return TAKING


def _likeness(fighter: Fighter) -> tuple[object, ...]:
    """Return a key that is the same for fighters whose odds are the same."""
    values = sorted(fighter.current_sheet.values.items())
    return (*values, fighter.effects, *fighter.changed.items())


def _throws_for_an_answer(play: ForumPlay) -> int:
    """Return how many throws the odds of one answer may try.

    The odds are worked out inside a move, so a crowd, or the end of a long post, gets rougher ones.
    """
    if play.memory:
        return THROWS_IN_A_SIMULATION
    fight = play.fight
    rules = fight.rules
    waiting = sum(len(each.answers) for each in fight.clashes) or 1
    earlier = sum(isinstance(each, Reacted) and each.why == "posture" for each in play.events)
    # Unless a clash reads bars, the order or fields, pairs that are alike share cached odds.
    if not (rules.bars_read or rules.by_order or rules.fields):
        pairs = len({_likeness(fighter) for fighter in fight.combatants}) ** 2
        waiting = min(waiting, pairs)
        earlier = min(earlier, pairs)
    share = min(MOST_THROWS, THROWS_IN_A_MOVE // waiting)
    halvings = earlier // ANSWERS_TO_HALVE
    return max(FEWEST_THROWS, share >> halvings)


def _least_harmful(play: ForumPlay, fighter: Fighter, clash: Clash) -> Reaction:
    """Return the reaction that is expected to lose the least. Of equals, the cheapest is taken."""
    fight = play.fight
    legal = moves.legal_reactions(fight, fighter, clash)
    spared = [reaction for reaction in legal if _can_spare(fight, fighter, reaction)]
    if len(spared) < 2:
        return spared[0] if spared else TAKING

    def ranking(found: ReactionOdds) -> tuple[object, ...]:
        rule = fight.rules.reactions[found.reaction]
        return appraisal.harm(fighter, found), rule.cost, len(rule.bars), -found.damage_returned

    throws = _throws_for_an_answer(play)
    options = (reaction_odds(fight, clash, fighter.id, Answer(each), throws) for each in spared)
    return min(options, key=ranking).reaction


def _spare(fight: ForumFight, fighter: Fighter) -> int:
    """Return what it may spend on reacting. An NPC with no orders keeps half for its post."""
    if fighter.posture.saving and not fighter.posted and not fight.rules.reactions_a_round:
        return max(0, fighter.actions - (fight.tempo_of(fighter) + 1) // 2)
    return prices.means_to_react(fight.rules, fighter)


def _can_spare(fight: ForumFight, fighter: Fighter, reaction: Reaction) -> bool:
    if fight.rules.reactions[reaction].cost > _spare(fight, fighter):
        return False
    return moves.affords(fight, fighter, Answer(reaction))


def unasked_answer(play: ForumPlay, target: Fighter, clash: Clash) -> Unasked | None:
    """Return the reaction to make for the target, or None if its player must be asked."""
    fight = play.fight
    if only := moves.forced(fight, target, clash):
        return Unasked(only, "only")
    if why := _why_it_can_only_take_it(play, target, clash):
        return Unasked(TAKING, why)
    reaction = ordered_reaction(play, target, clash, target.posture.reaction)
    if reaction is None or not moves.affords(fight, target, Answer(reaction)):
        return None
    cost = fight.rules.reactions[reaction].cost
    if cost and prices.means_to_react(fight.rules, target) - cost < target.posture.reserve:
        return None
    return Unasked(reaction, "posture")


def _why_it_can_only_take_it(play: ForumPlay, target: Fighter, clash: Clash) -> Why | None:
    """Return why the target has no choice but to take the blow, or None if it has one."""
    fight = play.fight
    cheapest = fight.rules.cheapest_reaction
    if target.impeded("reagir"):
        return "only" if cheapest is None else "spent"
    if _may_soften_it(play, target):
        return None
    if cheapest is None:
        return "only"
    if cheapest > prices.means_to_react(fight.rules, target):
        return "spent"
    if cheapest > _spare(fight, target):
        return "saving"
    return None if _has_a_choice(fight, target, clash) else "only"


def _may_soften_it(play: ForumPlay, target: Fighter) -> bool:
    """Say whether it has a power to take the blow with, which leaves it something to decide."""
    for power in target.sheet.powers:
        if TAKING in power.tests and not (power.passive or power.weapon):
            check = partial(moves.check_boost, play, target, Boost(power), TAKING, anew=True)
            if moves.passes(check):
                return True
    return False


def _has_a_choice(fight: ForumFight, target: Fighter, clash: Clash) -> bool:
    """Say whether it can do more than take the blow. A power may make a reaction legal."""
    boosts = [PLAIN]
    for power in target.sheet.powers:
        if (power.blocks_bullets or power.fields) and not power.passive:
            boosts.append(Boost(power))
    for reaction in fight.rules.choices:
        for boost in boosts:
            is_legal = not moves.why_not_react(fight, target, clash, reaction, boost)
            if is_legal and moves.affords(fight, target, Answer(reaction, boost)):
                return True
    return False
