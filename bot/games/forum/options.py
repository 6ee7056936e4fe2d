"""The options of a Fórum move, and what they come to."""

import re
from typing import Annotated

from bot.commanding import lookup
from bot.commanding.inquiry import Inquiry
from bot.commanding.options import Option
from bot.commands.suggestions import from_fight, known_to
from bot.games.forum.words import KINDS
from rules.forum.state import MAX_VALUE, Boost, Clash, Fighter, ForumFight, Kind
from rules.names import fold
from rules.refusal import Refusal


def _powers(fight: ForumFight, inquiry: Inquiry) -> list[str]:
    return [power.name for fighter in known_to(fight, inquiry) for power in fighter.sheet.powers]


def _clashes(fight: ForumFight, inquiry: Inquiry) -> list[str]:
    mine = {fighter.id for fighter in known_to(fight, inquiry)}
    involved = (c for c in fight.clashes if mine & {*c.asking, *c.invited, c.opener})
    return [*(f"#{clash.id} {fight[clash.opener].name}" for clash in involved), "todos"]


PowerName = Annotated[str | None, Option("Um poder da ficha", suggest=from_fight(_powers, "forum"))]
Bonus = Annotated[int, Option("Fórum: bônus declarado", bounds=(-MAX_VALUE, MAX_VALUE))]
Damage = Annotated[int, Option("Fórum: dano extra declarado", bounds=(-MAX_VALUE, MAX_VALUE))]
AttackKind = Annotated[Kind | None, Option("Fórum: tipo do ataque (padrão: físico)", KINDS)]
Which = Annotated[
    str | None,
    Option("Qual ataque: o número, quem atacou, ou todos", suggest=from_fight(_clashes, "forum")),
]


def boost(
    fighter: Fighter, power: str | None, bonus: int = 0, damage: int = 0, pm: int = 0
) -> Boost:
    chosen = (
        lookup.numbered(power, fighter.sheet.powers, f"em {fighter.name} um poder")
        if power
        else None
    )
    return Boost(chosen, bonus, damage, pm)


def means_all(typed: str | None) -> bool:
    return fold(typed or "") in lookup.EVERYONE


def clash_number(typed: str | None) -> int | None:
    match = re.match(r"#([0-9]{1,9})\b|([0-9]{1,9})$", (typed or "").strip())
    return int(match[1] or match[2]) if match else None


def clashes_meant(fight: ForumFight, typed: str | None) -> list[Clash]:
    if typed is None or means_all(typed):
        return list(fight.clashes)
    if (number := clash_number(typed)) is not None:
        if found := [clash for clash in fight.clashes if clash.id == number]:
            return found
        raise Refusal(f"O ataque #{number} não está em aberto. Veja /combate status.")
    openers = {fighter.id for fighter in lookup.combatants(fight, typed)}
    return [clash for clash in fight.clashes if clash.opener in openers]
