"""A resolved clash: the dice, the sums, and the rule that decided it."""

from bot.games.forum.words import GRADES
from bot.views.markup import bold, escape, number, signed
from rules.dice.expression import Number
from rules.forum.events import Resolved, Total, Verdict
from rules.forum.state import ForumFight
from rules.names import listing, shorten

MOST_FACES = 12
TESTS = {"defesa": "Defesa", "esquiva": "Esquiva", "revidar": "Revide", "aceitar": "CA"}
# {a} is the attack, and {b} what it met.
RULES = {
    ("defesa", "critical"): "{a} > 2 × {b}",
    ("defesa", "full"): "{a} > 1,5 × {b}",
    ("defesa", "partial"): "{a} > {b}",
    ("defesa", "none"): "{a} ≤ {b}",
    ("defesa", "counter"): "2 × {a} < {b}",
    ("esquiva", "critical"): "{a} > 2 × {b}",
    ("esquiva", "full"): "{a} > {b}",
    ("esquiva", "partial"): "{a} = {b}",
    ("esquiva", "none"): "{a} < {b}",
    ("esquiva", "counter"): "2 × {a} < {b}",
    ("aceitar", "critical"): "{a} > 3 × {b}",
    ("aceitar", "full"): "{a} > {b}",
    ("aceitar", "none"): "{a} ≤ {b}",
    ("revidar", "critical"): "{a} > 2 × {b}",
    ("revidar", "full"): "{a} > {b}",
    ("revidar", "tie"): "{a} = {b}",
}


def arithmetic(total: Total) -> str:
    dice = number(total.die)
    if total.faces and total.faces != (total.die,):
        faces = ", ".join(map(number, total.faces[:MOST_FACES]))
        if len(total.faces) > MOST_FACES:
            faces += ", …"
        dice += f" \\[{faces}\\]"
    if total.total is None:
        return f"🎲 {dice} no dado (o total é segredo)"
    bonuses = "".join(
        f" {signed(amount)[0]} {abs(amount)} ({escape(shorten(name, 30))})"
        for name, amount in total.bonuses
    )
    return f"🎲 {dice} + {total.attribute}{bonuses} = **{number(total.total)}**"


def result(event: Resolved, fight: ForumFight) -> str:
    attackers = listing(bold(fight[strike.fighter].name) for strike in event.strikes)
    targets = listing(bold(fight[verdict.target].name) for verdict in event.verdicts)
    title = "Contra-ataque" if event.counter else f"Ataque #{event.clash}"
    lines = [f"\n⚔️ **{title}** · {attackers} → {targets}"]
    for strike in event.strikes:
        whose = f" de {escape(fight[strike.fighter].name)}" if len(event.strikes) > 1 else ""
        dropped = " (o menor: descartado)" if strike.fighter == event.discarded else ""
        lines.append(f"Ataque{whose}: {arithmetic(strike)}{dropped}")
    summed = any(verdict.hits is None for verdict in event.verdicts)
    if len(event.strikes) > 1 and summed and event.attack is not None:
        lines.append(f"Ataque somado: **{number(event.attack)}**")
    for verdict in event.verdicts:
        lines += [_opposition(event, verdict, fight), _outcome(event, verdict, fight)]
    return "\n".join(lines)


def _opposition(event: Resolved, verdict: Verdict, fight: ForumFight) -> str:
    whose = f"{TESTS[verdict.reaction]} de {escape(fight[verdict.target].name)}"
    met = "em segredo" if verdict.opposition is None else f"**{number(verdict.opposition)}**"
    if verdict.roll:
        together = f"\nDefesa somada, só com o maior bônus: {met}" if verdict.allies else ""
        return f"{whose}: {arithmetic(verdict.roll)}{together}"
    sheet = fight[verdict.target].sheet
    half = "metade da " if event.surprise else ""
    if verdict.opposition is None:
        return f"{whose}, de surpresa: {met}" if event.surprise else f"{whose}: {met}"
    if event.kind == "mental":
        return f"{whose}: {half}Resistência Mental {sheet.mental_resistance} = {met}"
    return (
        f"{whose}: {half}Resistência {sheet.natural_resistance} + armadura {sheet.armour} = {met}"
    )


def _named(name: str, value: Number | None) -> str:
    return name if value is None else f"{name} {number(value)}"


def _outcome(event: Resolved, verdict: Verdict, fight: ForumFight) -> str:
    if verdict.hits == ():
        rule = "a Esquiva superou todos os ataques"
    elif verdict.hits:
        hitters = listing(escape(fight[each].name) for each in verdict.hits)
        rule = f"a Esquiva não superou o primeiro destes, e todos acertam: {hitters}"
    else:
        a, b = _named("Ataque", event.attack), _named(TESTS[verdict.reaction], verdict.opposition)
        if verdict.victim != verdict.target:
            a, b = b, a
        rule = RULES[verdict.reaction, verdict.grade].format(a=a, b=b)
    line = f"{GRADES[verdict.grade]}: {rule}"
    if verdict.grade in ("none", "counter") or verdict.victim is None:
        return line
    victim = escape(fight[verdict.victim].name)
    return f"{line}\nDano em {victim}: {_damage_sum(verdict)}**{verdict.damage}**"


def _damage_sum(verdict: Verdict) -> str:
    full = verdict.full
    less = verdict.reduction
    if full is None or verdict.grade == "full":
        return ""
    if verdict.grade == "critical":
        return f"{full} × 1,5 = "
    if verdict.grade == "partial":
        return f"{full} − {less} ({TESTS[verdict.reaction]}) = "
    return "danos iguais, vence a iniciativa: " if full == less else f"{full} − {less} = "
