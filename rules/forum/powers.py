"""What a power is good for, and whether it is ready."""

from rules.forum.house.ruleset import Ruleset
from rules.forum.state import Boost, Fighter, ForumFight, Power, Use
from rules.names import listing


def in_play(fighter: Fighter, boost: Boost) -> tuple[Power, ...]:
    """The one that is named, and the passives."""
    return (boost.power, *fighter.sheet.passives) if boost.power else fighter.sheet.passives


def blocks_bullets(fighter: Fighter, boost: Boost) -> bool:
    return fighter.sheet.blocks_bullets or any(p.blocks_bullets for p in in_play(fighter, boost))


def strikes(power: Power) -> bool:
    """Whether some part of it needs a blow."""
    return bool(power.bonus or power.damage or power.drain or power.harm)


def helps(power: Power) -> bool:
    return bool(power.healing or power.gift)


def is_only_told(power: Power) -> bool:
    """All that it does is in the story."""
    return not (strikes(power) or helps(power) or power.kind or power.blocks_bullets)


def why_useless(rules: Ruleset, power: Power, test: str) -> str | None:
    """In an attack, a defence or a dodge."""
    if power.passive:
        return _passive(power)
    if power.healing and not strikes(power):
        return f"{power.name} é uma cura: use /usar, ou [usar {power.name}] num post."
    if test not in power.tests:
        return f"{power.name} vale para {listing(power.tests)}, não para {test}."
    rule = next((rule for key, rule in rules.reactions.items() if key == test), None)
    hits = rule is None or any(row.riposte for row in rule.ladder)
    counts = strikes(power) or power.kind if hits else power.bonus
    blocks = power.blocks_bullets and test == "defesa"
    if not (counts or blocks or helps(power) or is_only_told(power)):
        return f"{power.name} não mudaria nada em {test}. Confira o poder em /ficha ver."
    return None


def why_not_alone(power: Power) -> str | None:
    """As an action of its own."""
    if power.passive:
        return _passive(power)
    if not (helps(power) or (power.text and is_only_told(power))):
        return f"{power.name} vai junto com outra ação, como em [ataque Ogro com {power.name}]."
    return None


def _passive(power: Power) -> str:
    return f"{power.name} é um poder passivo: já conta sozinho, sem ser usado."


def reaches(power: Power | None, target: Fighter) -> bool:
    return target.standing or bool(power and power.revives and not target.left)


def uses_left(fighter: Fighter, power: Power) -> int | None:
    spent = sum(use.power == power.name for use in fighter.used)
    return power.uses - spent if power.uses else None


def ready_in(fighter: Fighter, power: Power) -> int:
    """The first round in which it has recharged."""
    rounds = (use.round + power.cooldown + 1 for use in fighter.used if use.power == power.name)
    return max(rounds, default=0) if power.cooldown else 0


def why_not_ready(fight: ForumFight, fighter: Fighter, power: Power | None) -> str | None:
    if power is None or not fighter.used:
        return None
    if uses_left(fighter, power) == 0:
        return f"Acabaram os usos de {power.name} neste combate."
    if (ready := ready_in(fighter, power)) > fight.round:
        return f"{power.name} precisa recarregar, e volta na rodada {ready}."
    return None


def affords(fight: ForumFight, fighter: Fighter, boost: Boost) -> bool:
    return boost.cost <= fighter.pm and not why_not_ready(fight, fighter, boost.power)


def lasts(fighter: Fighter, power: Power, times: int) -> bool:
    """Whether one that is ready can be used so many times in a round."""
    most = 1 if power.cooldown else uses_left(fighter, power) or times
    return times <= most and times * power.pm <= fighter.pm


def pay(fight: ForumFight, fighter: Fighter, boost: Boost) -> None:
    fighter.pm -= boost.cost
    power = boost.power
    if power and (power.uses or power.cooldown):
        counted = (use for use in fighter.used if power.uses or use.power != power.name)
        fighter.used = (*counted, Use(power.name, fight.round))


def refund(fighter: Fighter, boost: Boost) -> None:
    fighter.pm += boost.cost
    name = boost.power.name if boost.power else None
    if places := [place for place, use in enumerate(fighter.used) if use.power == name]:
        fighter.used = fighter.used[: places[-1]] + fighter.used[places[-1] + 1 :]
