from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import fields, replace
from itertools import takewhile
from typing import Any

from rules.dice.expression import Number, Scope
from rules.dice.source import Dice
from rules.fight import Demand, Effect
from rules.forum import aftermath, ahead, events, moves, policy, queue, sheets
from rules.forum.contest import Roller, Side
from rules.forum.house.compiling import compiled
from rules.forum.house.formula import FormulaFailed
from rules.forum.judging import bonuses, clash_thrower
from rules.forum.moves import ForumPlay
from rules.forum.state import (
    MAX_TEMPO,
    MAX_VALUE,
    UNHURT,
    Answer,
    Boost,
    Fighter,
    ForumFight,
    ForumHouse,
    ForumPosture,
    ForumSheet,
    LoadedHouse,
)
from rules.refusal import Refusal, require_range
from rules.system import System

SHEET_FIELDS = {
    "ataque": "attack",
    "defesa": "defence",
    "esquiva": "dodge",
    "dano": "damage",
    "resistencia_natural": "natural_resistance",
    "resistencia_mental": "mental_resistance",
    "armadura": "armour",
}
OWN_FIELDS = {"pv": "pv", "pm": "pm", "acoes": "actions"}
FIELD_NAMES = {
    "pv": "PV",
    "pm": "PM",
    "acoes": "Ações",
    "ataque": "Ataque",
    "defesa": "Defesa",
    "esquiva": "Esquiva",
    "dano": "Dano",
    "resistencia_natural": "Resistência Natural",
    "resistencia_mental": "Resistência Mental",
    "armadura": "Armadura",
}
NO_ORDERS = ForumPosture()
UNKNOWN = sheets.holding(ForumSheet(), {"pv": UNHURT})


class Forum(System[ForumFight]):
    key = ForumFight.system
    title = "Fórum"
    fight_type = ForumFight
    sheet_type = ForumSheet
    house_type = ForumHouse
    adjustable = (*OWN_FIELDS, *SHEET_FIELDS)
    effect_tests = ("ataque", "defesa", "esquiva", "dano")
    effect_kinds = (*System.effect_kinds, "atordoado", "pm")
    scenery = ("tempo", "tempo_given", "immediate")
    event_tags = events.TAGS
    field_names = FIELD_NAMES

    def rule_file(self, house: ForumHouse) -> str:
        return house.file

    def with_rule_file(self, house: ForumHouse, text: str) -> ForumHouse:
        stored = {field.name: getattr(house, field.name) for field in fields(ForumHouse)}
        return LoadedHouse(**stored, loaded=compiled(text))

    def enlist(self, fight: ForumFight, **identity: Any) -> Fighter:
        sheet = identity["sheet"] = sheets.for_fight(fight.rules, identity["sheet"])
        npc = identity["sheet_id"] is None
        tempo = sheets.own_tempo(fight, sheet)
        lasting = fight.house.lasting and not npc
        pv = sheet.pv - sheet.pv_lost if lasting else sheet.pv
        pm = max(0, sheet.pm - sheet.pm_spent) if lasting else sheet.pm
        if pv <= 0:
            raise Refusal(
                f"{identity['name']} caiu num combate anterior, e ainda não se recuperou. "
                "Use /ficha descansar."
            )
        return Fighter(
            **identity,
            posture=ForumPosture("melhor", saving=True) if npc else NO_ORDERS,
            came_with=(pv, pm) if lasting else None,
            pv=pv,
            pm=pm,
            actions=tempo or fight.tempo,
            tempo=tempo,
        )

    def start(self, play: ForumPlay) -> None:
        fight = play.fight
        totals = [_initiative(play, fighter) for fighter in fight.present]
        totals.sort(key=lambda each: -(each.total or 0))
        waiting = [c for c in fight.combatants if c.left]
        fight.combatants = [fight[each.fighter] for each in totals] + waiting
        play.emit(events.InitiativeRolled(tuple(totals)))

    def begin_round(self, play: ForumPlay) -> None:
        for fighter in play.fight.combatants:
            fighter.actions = play.fight.tempo_of(fighter)
            fighter.posted = False
            fighter.counters = ()
        moves.stun(play)

    def open_round(self, play: ForumPlay) -> None:
        ahead.open_round(play)

    def gauge(self, combatant: Fighter) -> int:
        return combatant.pv

    def scope_of_sheet(self, sheet: ForumSheet, house: ForumHouse) -> Scope:
        try:
            return Scope(sheets.values(house.rules, sheet), house.rules.tables)
        except FormulaFailed:
            return Scope(dict(sheets.attributes(house.rules, sheet)), house.rules.tables)

    def scope_of(self, fight: ForumFight, combatant: Fighter) -> Scope:
        now: dict[str, Number] = {"pv_atual": combatant.pv, "pm_atual": combatant.pm}
        return Scope(
            self.scope_of_sheet(combatant.sheet, fight.house).values | now, fight.rules.tables
        )

    def settle(self, play: ForumPlay) -> bool:
        over = queue.settle(play)
        while ahead.take_turn(play):
            over = queue.settle(play)
        return over

    def demands(self, fight: ForumFight) -> list[Demand]:
        return list(_demands(fight))

    def first_demand(self, fight: ForumFight) -> Demand:
        return next(_demands(fight))

    def silence(self, play: ForumPlay, silent: set[int]) -> None:
        fight = play.fight
        posting = [c for c in fight.standing if not c.posted]
        if turn := fight.turn:  # those further down have not had theirs yet
            posting = list(takewhile(lambda c: c.owner == turn.owner and not c.ahead, posting))
        for clash in fight.clashes:
            for ally in [fight[a] for a in clash.invited if a in silent]:
                moves.decline(play, ally, clash)
        queue.answer_unasked(play)
        for clash in fight.clashes:
            for target in [fight[t] for t in clash.asking if t in silent]:
                moves.react(play, target, clash, Answer("aceitar"), "silence")
        for fighter in posting:
            if fighter.id in silent and not fighter.posted:
                moves.end_post(play, fighter)

    def hurt(self, play: ForumPlay, combatant: Fighter, amount: int, cause: str) -> None:
        aftermath.hurt(play, combatant, amount, cause)

    def has_acted(self, combatant: Fighter) -> bool:
        return combatant.posted

    def innate_effects(self, combatant: Fighter) -> list[Effect]:
        """Healing of the unhurt would be a line about nothing, round after round."""
        gifts = (power.gift for power in combatant.sheet.passives if power.gift)
        return [gift for gift in gifts if gift.kind == "pm" or combatant.pv < combatant.sheet.pv]

    def apply_effect(self, play: ForumPlay, combatant: Fighter, effect: Effect) -> None:
        if effect.kind == "pm":
            aftermath.regain_pm(play, combatant, effect)
        else:
            super().apply_effect(play, combatant, effect)

    def fields(self, fight: ForumFight) -> Mapping[str, str]:
        rules = fight.rules
        labels = {key: rules.label(key) for key in (*OWN_FIELDS, *rules.attributes)}
        return labels | {"ordem": "ordem"}

    def adjust(
        self, play: ForumPlay, combatant: Fighter, field: str, change: Callable[[int], int]
    ) -> tuple[int, int]:
        fight = play.fight
        if field == "ordem":
            return _move_in_order(fight, combatant, change)
        if field == "acoes" and combatant.stunned:
            raise Refusal(f"{combatant.name} está sob atordoamento. Tire-o antes, com /efeito.")
        what = f"O valor de {fight.rules.label(field)}"
        if field in OWN_FIELDS:
            before = getattr(combatant, OWN_FIELDS[field])
            most = MAX_TEMPO if field == "acoes" else MAX_VALUE
            after = require_range(what, max(0, change(before)), 0, most)
            setattr(combatant, OWN_FIELDS[field], after)
        else:
            before = sheets.attributes(fight.rules, combatant.sheet)[field]
            after = max(0, change(before)) if fight.rules.shipped else change(before)
            require_range(what, after, 0 if fight.rules.shipped else -MAX_VALUE, MAX_VALUE)
            sheet = sheets.holding(combatant.sheet, sheets.held(combatant.sheet) | {field: after})
            combatant.sheet = sheets.for_fight(fight.rules, sheet)
            combatant.tempo = sheets.own_tempo(fight, sheet)
        if not combatant.actions and not combatant.posted:
            moves.end_post(play, combatant)
        elif field == "acoes" and after > before and combatant.posted and not fight.held:
            combatant.posted = False
            play.emit(events.PostReopened(combatant.id))
        return before, after

    def veil(self, combatant: Fighter, *, sheet: bool) -> Fighter:
        has_orders = combatant.posture != NO_ORDERS or combatant.ahead or combatant.counters
        if not (sheet or has_orders):
            return combatant
        seen = copy(combatant)
        seen.posture = NO_ORDERS
        seen.ahead = ()
        seen.counters = ()
        if sheet:
            seen.sheet = UNKNOWN
            seen.tempo = 0
            seen.used = ()
            seen.pv = combatant.health
            seen.pm = 0
        return seen

    def autoplay(self, play: ForumPlay, demand: Demand) -> None:
        policy.meet(play, demand)

    def carry_over(self, sheet: ForumSheet, combatant: Fighter, *, reverse: bool) -> ForumSheet:
        """As differences, because other fights may have changed the sheet meanwhile."""
        if combatant.came_with is None:
            return sheet
        sign = -1 if reverse else 1
        pv, pm = combatant.came_with
        lost = sheet.pv_lost + sign * (pv - min(combatant.pv, combatant.sheet.pv))
        spent = sheet.pm_spent + sign * (pm - min(combatant.pm, combatant.sheet.pm))
        lost, spent = (min(max(0, each), MAX_VALUE) for each in (lost, spent))
        return replace(sheet, pv_lost=lost, pm_spent=spent)

    def rested(self, sheet: ForumSheet) -> ForumSheet:
        return replace(sheet, pv_lost=0, pm_spent=0)

    def restage(self, fight: ForumFight, npc: Fighter, saved: Fighter) -> None:
        if saved.posture.reaction in ("perguntar", "melhor", *fight.rules.reactions):
            npc.posture = saved.posture


def _demands(fight: ForumFight) -> Iterator[Demand]:
    for clash in fight.clashes:
        for who in clash.invited or clash.asking:
            yield Demand(fight[who].owner, "join" if clash.invited else "react", who, clash.id)
    for fighter in fight.combatants:
        if not fighter.posted and fighter.standing:
            yield Demand(fighter.owner, "post", fighter.id, fight.round)
            if fight.rules.fixed_order:
                return


def _move_in_order(
    fight: ForumFight, fighter: Fighter, change: Callable[[int], int]
) -> tuple[int, int]:
    if not fight.round:
        raise Refusal("A ordem só existe depois de /iniciativa.")
    order = fight.present
    before = order.index(fighter) + 1
    after = require_range("O lugar na ordem", change(before), 1, len(order))
    place = fight.rank(order[after - 1].id)
    fight.combatants.remove(fighter)
    fight.combatants.insert(place, fighter)
    return before, after


def _initiative(play: ForumPlay, fighter: Fighter) -> events.Total:
    """One whose formula fails gets 0, and the fight starts all the same."""

    def rolled(dice: Dice) -> events.Total:
        rules = play.fight.rules
        passives = bonuses(fighter, "iniciativa", Boost())
        side = Side(fighter.id, sheets.values(rules, fighter.sheet), passives)
        thrower = clash_thrower(play.fight, dice, 1)
        return Roller(side, rules.initiative, rules.damage, thrower).record()

    try:
        return play.throwing(lambda: fighter.id, rolled)
    except FormulaFailed as failure:
        play.emit(events.RuleFailed((fighter.id,), failure.where, failure.cause))
        return events.Total(fighter.id, (), 0, 0, (), 0)


FORUM = Forum()
