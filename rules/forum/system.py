from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import fields
from itertools import takewhile
from typing import Any

from rules.dice.expression import Number, Scope
from rules.fight import Demand
from rules.forum import ahead, events, moves, queue, sheets
from rules.forum.contest import Roller, Side
from rules.forum.house.compiling import compiled
from rules.forum.house.formula import FormulaFailed
from rules.forum.judging import clash_thrower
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
from rules.refusal import require_range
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
        return Fighter(
            **identity,
            posture=ForumPosture("melhor" if npc else "perguntar"),
            pv=sheet.pv,
            pm=sheet.pm,
            actions=tempo or fight.tempo,
            tempo=tempo,
        )

    def start(self, play: ForumPlay) -> None:
        fight = play.fight
        totals = [_initiative(play, fighter) for fighter in fight.combatants]
        totals.sort(key=lambda each: -(each.total or 0))
        fight.combatants = [fight[each.fighter] for each in totals]
        play.emit(events.InitiativeRolled(tuple(totals)))

    def begin_round(self, play: ForumPlay) -> None:
        for fighter in play.fight.combatants:
            fighter.actions = play.fight.tempo_of(fighter)
            fighter.posted = False
            fighter.counters = ()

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
        owners = {c.id: c.owner for c in fight.combatants}
        waiting = [
            Demand(owners[who], kind, who, clash.id)
            for clash in fight.clashes
            for kind, asked in (("join", clash.invited), ("react", clash.asking))
            for who in asked
        ]
        posts = [c for c in fight.combatants if not c.posted and c.standing]
        if fight.rules.fixed_order:
            del posts[1:]
        return waiting + [Demand(c.owner, "post", c.id, fight.round) for c in posts]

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
        queue.hurt(play, combatant, amount, cause)

    def fields(self, fight: ForumFight) -> Mapping[str, str]:
        rules = fight.rules
        return {key: rules.label(key) for key in (*OWN_FIELDS, *rules.attributes)}

    def adjust(
        self, play: ForumPlay, combatant: Fighter, field: str, change: Callable[[int], int]
    ) -> tuple[int, int]:
        fight = play.fight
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
            seen.pv = combatant.health
            seen.pm = 0
        return seen

    def autoplay(self, play: ForumPlay, demand: Demand) -> None:
        """Reacts by the standing order or the better attribute; attacks with half its actions."""
        fight = play.fight
        fighter = fight[demand.combatant or 0]
        if demand.kind == "post":
            self._autopost(play, fighter)
            return
        clash = next(clash for clash in fight.clashes if clash.id == demand.ref)
        if demand.kind == "join":
            moves.join(play, fighter, clash, Boost())
        else:
            best = queue.ordered_reaction(fighter, clash, "melhor", fight) or "aceitar"
            affords = fighter.actions - moves.cost_of(fight, best) >= fighter.posture.reserve
            moves.react(play, fighter, clash, Answer(best if affords else "aceitar"))

    def _autopost(self, play: ForumPlay, fighter: Fighter) -> None:
        """All in one go, or an attack that is cancelled and refunded would be made for ever."""
        fight = play.fight
        if fighter.openings:
            queue.counter_attack(play, fighter, fighter.openings[0], Boost())
            return
        foes = [c for c in fight.standing if c.side != fighter.side]
        kept = fight.tempo_of(fighter) // 2 if fight.rules.reactions_cost else 0
        for _ in range(min(fighter.actions - kept, moves.room_for_attacks(fight))):
            moves.attack(play, fighter, [foes[play.dice(len(foes)) - 1]], moves.Attack())
        if not fighter.posted:
            moves.end_post(play, fighter)


def _initiative(play: ForumPlay, fighter: Fighter) -> events.Total:
    """One whose formula fails gets 0, and the fight starts all the same."""
    rules = play.fight.rules
    side = Side(fighter.id, sheets.values(rules, fighter.sheet))
    try:
        thrower = clash_thrower(play.fight, play.dice, 1)
        return Roller(side, rules.initiative, rules.damage, thrower).record()
    except FormulaFailed as failure:
        play.emit(events.RuleFailed((fighter.id,), failure.where, failure.cause))
        return events.Total(fighter.id, (), 0, 0, (), 0)


FORUM = Forum()
