from collections import Counter

from bot.games.forum.words import REACTIONS
from bot.views.markup import bold, escape, number, percent
from bot.views.odds import rounded
from rules.dice.expression import Number
from rules.dice.notation import parse
from rules.dice.odds import Odds, odds
from rules.forum.events import Grade
from rules.forum.judging import TEST_OF, total
from rules.forum.moves import legal_reactions
from rules.forum.odds import ReactionOdds
from rules.forum.state import Boost, Clash, ForumFight, Reaction
from rules.names import listing

OUTCOMES: dict[tuple[Grade, bool], str] = {
    ("critical", False): "crítico",
    ("full", False): "dano completo",
    ("partial", False): "dano parcial",
    ("tie", False): "empate, e o alvo sofre",
    ("none", False): "sem dano",
    ("counter", False): "abre contra-ataque",
    ("tie", True): "empate, e quem atacou sofre",
    ("full", True): "o revide acerta",
    ("critical", True): "o revide é crítico",
}


def _heading(fight: ForumFight, clash: Clash, target: int) -> str:
    attackers = listing(bold(fight[strike.fighter].name) for strike in clash.strikes)
    return f"⚔️ {attackers} → {bold(fight[target].name)}"


def table(fight: ForumFight, clash: Clash, target: int, found: list[ReactionOdds]) -> str:
    lines = [_heading(fight, clash, target)]
    for each in found:
        chances = each.outcomes
        damage = f"**{rounded(each.damage_taken)}**"
        if each.reaction == "revidar":
            damage += f"; em {escape(fight[clash.opener].name)}, {rounded(each.damage_returned)}"
        lines += [
            f"\n**{REACTIONS[each.reaction]}** · dano esperado: {damage}",
            " · ".join(
                f"{words} {percent(chances[k])}" for k, words in OUTCOMES.items() if k in chances
            ),
        ]
    return "\n".join(lines)


def own_totals(fight: ForumFight, clash: Clash, target: int, boosts: dict[Reaction, Boost]) -> str:
    """Against a hidden sheet, the odds would give its numbers away. One's own side does not."""
    fighter = fight[clash.opener]
    tests = [("Ataque", "ataque", clash.strikes[0].boost)]
    if boosts:
        fighter = fight[target]
        legal = [each for each in legal_reactions(fighter, clash) if each in boosts]
        tests = [(REACTIONS[each], TEST_OF[each], boosts[each]) for each in legal]
    lines = [
        _heading(fight, clash, target),
        "Há uma ficha oculta no confronto, então só mostro o seu lado:",
    ]
    die = odds(parse(fight.house.die)).weights
    for title, test, boost in tests:
        totals: Counter[Number] = Counter()
        for value, weight in die.items():
            totals[total(fighter, test, boost, ((), value)).total or 0] += weight
        reach = f"de {number(min(totals))} a {number(max(totals))}"
        lines.append(f"**{title}**: {reach}, com média {rounded(Odds(totals).mean)}")
    return "\n".join(lines)
