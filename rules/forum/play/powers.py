"""What a power is good for, and whether it is ready.

Each `why_…` function returns the refusal for a player to read, or None if there is none.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rules.forum.bars import PV
from rules.forum.model import DAMAGE, Power
from rules.forum.play import sheet_values, summons, users_numbers
from rules.forum.play.outcomes.move_bar import MoveBar
from rules.forum.play.outcomes.outcome import of_kind
from rules.forum.play.outcomes.remove import Remove
from rules.forum.play.outcomes.summon import Summon
from rules.forum.rulefile.formula import Amount, FormulaFailed
from rules.forum.rulefile.power_compiler import amended
from rules.forum.rulefile.ruleset import ATTACKING, TAKING, ReactionRule, Ruleset
from rules.forum.state import Boost, Fighter, ForumFight, Use
from rules.table import backpacks
from rules.text.lists import listing

NO_ROLL = "Quem aceita o golpe não rola nada, então não há onde pôr poder ou bônus."


def in_play(fighter: Fighter, boost: Boost) -> tuple[Power, ...]:
    """Return the powers that the boost names, and the fighter's passives that are on."""
    return (*boost.powers, *fighter.passives)


def armed(fighter: Fighter, boost: Boost) -> Boost:
    """Give the wielded weapon, or the first, to a plain or `com_arma` blow that names none."""
    weapons = fighter.sheet.weapons
    if not weapons or boost.weapon:
        return boost
    if boost.power and not any(power.with_weapon for power in boost.powers):
        return boost
    return _with_weapon(boost, weapons[0])


@lru_cache(maxsize=256)
def _with_weapon(boost: Boost, weapon: Power) -> Boost:
    """Return the boost with the weapon. Sharing one saves working its properties out again."""
    return replace(boost, weapon=weapon)


def strikes_an_area(fighter: Fighter, boost: Boost) -> bool:
    """Say whether the fighter's blow may have several targets, even with no allies."""
    return armed(fighter, boost).attack_kind == "area"


def ready(fight: ForumFight, fighter: Fighter, boost: Boost) -> Boost:
    """Return the boost as the fighter would strike with it now: armed, and with plain numbers."""
    return users_numbers.of_boost(fight, fighter, armed(fighter, boost))


def fields(fighter: Fighter, boost: Boost) -> dict[str, Amount]:
    """Return the fields of [golpe] that are set: by a power, else the weapon, else a passive."""
    found: dict[str, Amount] = {}
    for power in (*fighter.passives, *reversed(boost.powers)):
        found.update(power.fields)
    return found


def blocks_bullets(fighter: Fighter, boost: Boost) -> bool:
    if fighter.sheet.blocks_bullets:
        return True
    return any(power.blocks_bullets for power in in_play(fighter, boost))


def strikes(power: Power) -> bool:
    """Say whether some part of the power works only with an attack or a reaction."""
    shapes_the_blow = power.drain or power.fields or power.weapon or power.with_weapon
    shapes_the_blow = shapes_the_blow or has_blows(power)
    return bool(power.bonus or power.changes_damage or power.on_hit or shapes_the_blow)


def has_blows(power: Power) -> bool:
    """Say whether one use of it may make several attacks."""
    return any(key == "golpes" for key, _ in power.spec.long_keys.numbers)


def helps(power: Power) -> bool:
    """Say whether the power does something by being used, with no blow."""
    return bool(power.on_use)


def without_gifts(power: Power) -> Power:
    """Return the power with nothing that it does by being used."""
    if not power.on_use:
        return power
    spec = power.spec
    harmful = spec.effect if spec.effect and not spec.effect.helpful else None
    return amended(power, healing=0, effect=harmful, long_keys=replace(spec.long_keys, use={}))


def only_heals(power: Power) -> bool:
    """Say whether all that using the power does is to move PV."""
    match power.on_use:
        case (MoveBar(bar=bar),):
            return bar == PV
    return False


def only_summons(rules: Ruleset, power: Power) -> bool:
    """Say whether using the power only summons, and lays the condition that sustains that."""
    kept = summons.sustaining(rules, power.on_use)
    others = [each for each in power.on_use if not isinstance(each, Summon)]
    return len(others) < len(power.on_use) and len(others) == (1 if kept else 0)


def moves_a_bar(power: Power) -> bool:
    """Say whether using the power moves some bar."""
    return bool(of_kind(MoveBar, power.on_use))


def bars_restored(power: Power) -> list[str]:
    """Return the bars that using the power is meant to fill."""
    return [move.bar for move in of_kind(MoveBar, power.on_use) if move.restores]


def is_only_told(power: Power) -> bool:
    """Say whether the power is only narrated, and has no effect under the rules."""
    return not (strikes(power) or helps(power) or power.kind or power.blocks_bullets)


def what_counts(rules: Ruleset) -> str:
    """Return a sentence that names the tests in which a bonus changes something."""
    if not rules.live_selectors:
        return f"Em {rules.name} nenhum bônus muda o resultado."
    names = []
    for key in rules.live_selectors:
        names.append(
            f"{key} ({rules.reactions[key].noun})" if key == TAKING else rules.spelt_test(key)
        )
    return f"Em {rules.name}, um bônus conta em {listing(names, 'ou')}."


def what_works(rules: Ruleset) -> str:
    """Return `what_counts`, followed by the names of the file's conditions."""
    if not rules.conditions:
        return what_counts(rules)
    names = listing((condition.name for condition in rules.conditions.values()), "ou")
    return f"{what_counts(rules)} Há também as condições: {names}."


def _changes_something(rules: Ruleset, power: Power) -> bool:
    """Say whether any part of the power can change a result under this file."""
    if power.bonus and rules.counts_a_bonus_in(power.tests):
        return True
    if power.changes_damage and rules.counts_a_bonus_in((DAMAGE,)):
        return True
    if power.drain or power.fields or power.weapon or power.kind or power.blocks_bullets:
        return True
    if power.with_weapon and not (power.bonus or power.changes_damage):
        return True
    if power.condition.changes or power.condition.each_round or has_blows(power):
        return True
    return not all(outcome.is_idle(rules) for outcome in power.on_hit + power.on_use)


def why_idle(rules: Ruleset, power: Power) -> str | None:
    """Say why the power could change nothing under this file, whatever it is used for."""
    if power.fault:
        return power.fault
    if power.text or power.carried:  # It is at least told, whatever the file makes of the rest.
        return None
    if power.is_undefined:
        lacking = f", e o catálogo de {rules.name} não o tem" if rules.catalogue else ""
        return f"{power.name} é só um nome{lacking}. Dê-lhe um texto ou um efeito em /ficha poder."
    if _changes_something(rules, power) or is_only_told(power):
        return None
    return f"{power.name} não mudaria nada. {what_counts(rules)}"


def why_useless(rules: Ruleset, power: Power, action: str) -> str | None:
    """Say why the power cannot go with an action.

    `action` is a reaction's key, "ataque", "juntar" or "contra-ataque".
    """
    if reason := _why_never_used(rules, power):
        return reason
    if PV in bars_restored(power) and not strikes(power):
        return f"{power.name} é uma cura: use /usar, ou [usar {power.name}] num post."
    reaction = rules.reactions.get(action)
    if has_blows(power) and not power.weapon and (reaction or action == "juntar"):
        return f"{power.name} dá vários golpes, e só vale num ataque seu."
    if reaction and _sets_a_field_of(reaction, power):
        return None
    selectors = reaction.selectors if reaction else ATTACKING
    if set(power.tests).isdisjoint(selectors):
        if action == TAKING:
            return NO_ROLL
        test = rules.spelt_test(action) if reaction else "ataque"
        return f"{power.name} vale para {rules.tests_in_words(power.tests)}, não para {test}."
    if not _adds_to(action, reaction, power):
        return f"{power.name} não mudaria nada em {action}. Confira o poder em /ficha ver."
    return None


def _sets_a_field_of(reaction: ReactionRule, power: Power) -> bool:
    """Say whether the reaction reads one of the power's fields."""
    return any(f"resposta.{key}" in reaction.names for key, _ in power.fields)


def _adds_to(action: str, reaction: ReactionRule | None, power: Power) -> bool:
    """Say whether the power adds anything to an action in which it may be used."""
    if power.bonus or helps(power) or is_only_told(power):
        return True
    deals_damage = reaction is None or reaction.strikes_back
    if deals_damage and strikes(power):
        return True
    if reaction:
        return power.blocks_bullets and "bloqueia_balas" in reaction.names
    return power.kind is not None and action in ("ataque", "contra-ataque")


def why_not_alone(rules: Ruleset, power: Power) -> str | None:
    """Say why the power cannot be used as an action of its own."""
    if reason := _why_never_used(rules, power):
        return reason
    is_for_the_story = (power.text or power.carried) and is_only_told(power)
    if helps(power) or is_for_the_story:
        return None
    return f"{power.name} vai junto com outra ação, como em [ataque Ogro com {power.name}]."


def _why_never_used(rules: Ruleset, power: Power) -> str | None:
    if power.passive:
        return f"{power.name} é um poder passivo: já conta sozinho, sem ser usado."
    return why_idle(rules, power)


def is_first_aid(rules: Ruleset, power: Power) -> bool:
    """Say whether using the power ends the condition of [queda], and moves no PV."""
    if rules.fall is None or any(each.bar == PV for each in of_kind(MoveBar, power.on_use)):
        return False
    return any(rules.fall.condition in each.removed for each in of_kind(Remove, power.on_use))


def stabilises(rules: Ruleset, power: Power, target: Fighter) -> bool:
    """Say whether the power is first aid, and the target is dying."""
    return target.is_dying(rules) and is_first_aid(rules, power)


def works_on_the_fallen(rules: Ruleset, power: Power, target: Fighter) -> bool:
    return power.revives or stabilises(rules, power, target)


def reaches(fight: ForumFight, power: Power | None, target: Fighter) -> bool:
    """Say whether the power can be used on the target.

    It reaches the fallen if it works on them, or if a power that raises them is on its way.
    """
    if target.can_be_targeted:
        return True
    if power is None or target.left or target.is_dead:
        return False
    if works_on_the_fallen(fight.rules, power, target):
        return True
    return any(use.power.revives and target.id in use.targets for use in fight.uses)


def uses_left(fighter: Fighter, power: Power) -> int | None:
    """Return how many more times the power can be used, or None if there is no limit."""
    if power.is_spent:
        return fighter.backpack.count(power.name)
    if not power.gate.uses:
        return None
    used = sum(use.power == power.name for use in fighter.used)
    return max(0, power.gate.uses - used)  # A formula may have come to less since those uses.


def ready_in(fighter: Fighter, power: Power) -> int:
    """Return the first round in which the power has recharged.

    One that costs no action is used once a round.
    """
    if power.cost.actions and not power.gate.cooldown:
        return 0
    rounds = [use.round for use in fighter.used if use.power == power.name and use.round]
    return max(rounds) + power.gate.cooldown + 1 if rounds else 0


def is_once_at_ease(power: Power) -> bool:
    """Say whether the power works only once between two fights.

    There are no rounds then, and no actions to pay, so nothing else would limit it.
    """
    if power.item:
        return False
    is_free = not (power.cost.bars or power.gate.uses or is_only_told(power))
    return is_free or power.gate.cooldown > 0


def why_not_ready(fight: ForumFight, fighter: Fighter, power: Power) -> str | None:
    """Say why the power cannot be used just now, as when it is used up or recharging."""
    power = users_numbers.of_power(fight, fighter, power)
    if reason := _why_not_for_this_user(fight, fighter, power):
        return reason
    if power.carried and (reason := backpacks.why_lacking(fighter, power.name)):
        return reason
    if not fighter.used:
        return None
    if fight.between_fights and is_once_at_ease(power) and Use(power.name, 0) in fighter.used:
        return f"Fora de combate, {power.name} vale uma vez. Volta quando uma luta começar."
    if uses_left(fighter, power) == 0:
        return f"Acabaram os usos de {power.name} neste combate."
    ready = ready_in(fighter, power)
    if ready <= fight.round:
        return None
    if power.gate.cooldown:
        return f"{power.name} precisa recarregar, e volta na rodada {ready}."
    return f"{power.name} não gasta ação, e por isso vale uma vez por rodada."


def _why_not_for_this_user(fight: ForumFight, user: Fighter, power: Power) -> str | None:
    """Say which of the power's formulas, worked out for its user, keeps it from being used."""
    if power.number_formulas and power.fault:
        return power.fault
    if power.degree > power.degrees:
        return f"Para {user.name}, {power.name} vai até o grau {power.degrees}."
    if power.number_formulas and power.has_no_uses:
        return f"{user.name} não tem usos de {power.name}."
    return None if power.reads_its_target else why_shut(fight, user, power, user)


def why_shut(fight: ForumFight, user: Fighter, power: Power, target: Fighter) -> str | None:
    """Say why the power's `quando` does not let it be used on this target now."""
    if not power.gate.when:
        return None
    rules = fight.rules
    values = sheet_values.current(fight, user)
    values.update({f"alvo.{key}": 0 for key in rules.conditions})
    values.update({f"alvo.{each.condition}": each.level for each in target.effects})
    formula = rules.lexicon.formula(power.gate.when, power.name)
    try:
        if formula.value(values):
            return None
    except FormulaFailed as failure:
        return str(failure)
    against = f" contra {target.name}" if power.reads_its_target else ""
    return f"{power.name} não vale agora{against}. Veja em /ficha ver quando ele vale."


def why_not_against(
    fight: ForumFight, user: Fighter, boost: Boost, targets: Sequence[Fighter]
) -> str | None:
    """Say why one of the boost's powers cannot be used on one of these targets."""
    for power in boost.powers:
        if power.reads_its_target:
            for target in targets:
                if reason := why_shut(fight, user, power, target):
                    return reason
    return None
