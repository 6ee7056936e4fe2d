"""The odds beside each choice of a draft, in one line. A hidden sheet gives none."""

from fractions import Fraction
from functools import lru_cache
from math import prod

from bot.games.forum.words import HEALTH
from bot.views.markup import number, percent, signed
from bot.views.odds import rounded
from rules.dice.expression import Number
from rules.dice.notation import parse
from rules.dice.odds import odds
from rules.forum.judging import TEST_OF, full_damage, total
from rules.forum.moves import legal_reactions
from rules.forum.odds import ReactionOdds, clash_odds, defending_with
from rules.forum.state import Answer, Boost, Clash, Fighter, ForumFight, Reaction, Strike
from rules.secrecy import Sight

# A menu has 25 lines and must open at once. Past these, /chances has the time.
MOST_FACE_COMBINATIONS = 1296
MOST_THROWS = 400


@lru_cache(maxsize=64)
def _die_values(notation: str) -> tuple[Number, ...]:
    expression = parse(notation)
    explodes = any(term.explodes_from for term in expression.terms)
    if explodes or prod(t.faces**t.size for t in expression.terms) > MOST_FACE_COMBINATIONS:
        return ()
    return tuple(odds(expression).weights)


def _own_total(fight: ForumFight, fighter: Fighter, test: str, boost: Boost) -> str:
    values = _die_values(fight.house.die)
    if not values:
        without_die = total(fighter, test, boost, ((), 0)).total or 0
        return f"{test} {fight.house.die} {signed(int(without_die))}"
    low, high = (total(fighter, test, boost, ((), values[end])).total or 0 for end in (0, -1))
    return f"{test} {number(low)}" if low == high else f"{test} de {number(low)} a {number(high)}"


def reactions(
    sight: Sight[ForumFight], clash: Clash, target: int, boosts: dict[Reaction, Boost]
) -> list[ReactionOdds]:
    involved = [target, *defending_with(clash, target), *(s.fighter for s in clash.strikes)]
    values = _die_values(sight.fight.house.die)
    if not values or len(values) ** len(involved) > MOST_THROWS or sight.hidden & set(involved):
        return []
    return clash_odds(sight.fight, clash, target, boosts)


def _hurts(found: ReactionOdds) -> Fraction:
    harmless = ("none", "counter")
    chances = (
        p for (grade, back), p in found.outcomes.items() if not back and grade not in harmless
    )
    return sum(chances, Fraction(0))


def _cost(boost: Boost) -> str:
    return f" · {boost.cost} PM" if boost.cost else ""


def reacting(sight: Sight[ForumFight], clash: Clash, fighter: Fighter, answer: Answer) -> str:
    options = reactions(sight, clash, fighter.id, {answer.reaction: answer.boost})
    if found := next((each for each in options if each.reaction == answer.reaction), None):
        text = f"{percent(_hurts(found))} de levar dano, {rounded(found.damage_taken)} em média"
        if answer.reaction == "revidar":
            text += f"; causa {rounded(found.damage_returned)}"
    elif answer.reaction == "aceitar":
        text = "não rola, e não gasta ação"
    else:
        text = _own_total(sight.fight, fighter, TEST_OF[answer.reaction], answer.boost)
    return text + _cost(answer.boost)


def attacking(sight: Sight[ForumFight], fighter: Fighter, target: Fighter, boost: Boost) -> str:
    kind = (boost.power and boost.power.kind) or "fisico"
    dodgeable = bool(boost.power and boost.power.dodgeable)
    clash = Clash(
        id=0,
        strikes=[Strike(fighter.id, boost)],
        answers={target.id: None},
        kind=kind,
        dodgeable=dodgeable,
    )
    if options := reactions(sight, clash, target.id, {}):
        guards = [each for each in options if each.reaction != "revidar"]
        best = min(guards, key=lambda each: each.damage_taken)
        text = f"{percent(_hurts(best))} de ferir, {rounded(best.damage_taken)} de dano em média"
    else:
        reach = _own_total(sight.fight, fighter, "ataque", boost)
        text = f"{reach}, dano {full_damage(fighter, boost)}"
    state = HEALTH[target.pv] if target.id in sight.hidden else f"com {target.pv} PV"
    return f"{text}{_cost(boost)} · alvo {state}"


def own_totals(fight: ForumFight, fighter: Fighter, clash: Clash) -> str:
    tests = [each for each in legal_reactions(fighter, clash) if each in ("defesa", "esquiva")]
    totals = (_own_total(fight, fighter, test, Boost()) for test in tests)
    return f"Sua {'; '.join(totals)}." if tests else "Sem um poder, só dá para aceitar."
