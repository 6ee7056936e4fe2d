"""Exact odds of a clash: every throw of the dice, judged as in play."""

import itertools
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod

from rules.dice.notation import parse
from rules.dice.odds import odds
from rules.forum.events import Grade
from rules.forum.judging import judge
from rules.forum.moves import legal_reactions
from rules.forum.state import Answer, Boost, Clash, ForumFight, Reaction
from rules.refusal import Refusal

MAX_THROWS = 50_000


@dataclass(frozen=True)
class ReactionOdds:
    reaction: Reaction
    outcomes: dict[tuple[Grade, bool], Fraction]  # by grade, and whether the attacker is hit
    damage_taken: Fraction
    damage_returned: Fraction


def clash_odds(
    fight: ForumFight, clash: Clash, target: int, boosts: dict[Reaction, Boost] | None = None
) -> list[ReactionOdds]:
    """For each reaction open to the target. Allies who already chose to defend count with it."""
    fighter = fight[target]
    boosts = boosts or {}
    if clash.surprise or not fighter.actions:
        reactions: list[Reaction] = ["aceitar"]
    else:
        reactions = legal_reactions(fighter, clash)
    return [_odds(fight, clash, target, Answer(r, boosts.get(r, Boost()))) for r in reactions]


def defending_with(clash: Clash, target: int) -> dict[int, Answer | None]:
    together = len(clash.strikes) > 1 and clash.kind != "area"
    return {
        other: answer
        for other, answer in clash.answers.items()
        if together and other != target and answer and answer.reaction == "defesa"
    }


def _odds(fight: ForumFight, clash: Clash, target: int, answer: Answer) -> ReactionOdds:
    allies = defending_with(clash, target) if answer.reaction == "defesa" else {}
    trial = replace(clash, answers={target: answer, **allies})
    weights = odds(parse(fight.house.die)).weights
    dice = len(clash.strikes) + len(allies) + (answer.reaction != "aceitar")
    if len(weights) ** dice > MAX_THROWS:
        raise Refusal("Esse confronto tem combinações de dados demais para uma conta exata.")
    outcomes = Counter[tuple[Grade, bool]]()
    damage = Counter[bool]()
    for values in itertools.product(weights, repeat=dice):
        throws = iter([((), value) for value in values])
        verdict = judge(fight, trial, throws.__next__).verdicts[0]
        weight = prod(weights[value] for value in values)
        returned = verdict.victim != target
        outcomes[verdict.grade, returned] += weight
        damage[returned] += weight * verdict.damage
    every = outcomes.total()
    return ReactionOdds(
        answer.reaction,
        {outcome: Fraction(weight, every) for outcome, weight in outcomes.items()},
        Fraction(damage[False], every),
        Fraction(damage[True], every),
    )
