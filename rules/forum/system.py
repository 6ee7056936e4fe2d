from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

from rules.dice.expression import Number, Scope
from rules.fight import Demand
from rules.forum import ahead, events, moves, queue
from rules.forum.judging import throw, total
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

    def enlist(self, fight: ForumFight, **identity: Any) -> Fighter:
        sheet = identity["sheet"]
        npc = identity["sheet_id"] is None
        posture = ForumPosture("melhor" if npc else "perguntar")
        return Fighter(**identity, posture=posture, pv=sheet.pv, pm=sheet.pm, actions=fight.tempo)

    def start(self, play: ForumPlay) -> None:
        fight = play.fight
        totals = [
            total(fighter, "iniciativa", Boost(), throw(fight.house.initiative_die, play.dice))
            for fighter in fight.combatants
        ]
        totals.sort(key=lambda each: -(each.total or 0))
        fight.combatants = [fight[each.fighter] for each in totals]
        play.emit(events.InitiativeRolled(tuple(totals)))

    def begin_round(self, play: ForumPlay) -> None:
        for fighter in play.fight.combatants:
            fighter.actions = play.fight.tempo
            fighter.posted = False
            fighter.counters = ()

    def open_round(self, play: ForumPlay) -> None:
        ahead.open_round(play)

    def gauge(self, combatant: Fighter) -> int:
        return combatant.pv

    def scope_of_sheet(self, sheet: ForumSheet, house: ForumHouse) -> Scope:
        fields = {"pv": "pv", "pm": "pm", "iniciativa": "initiative"} | SHEET_FIELDS
        return Scope({name: getattr(sheet, field) for name, field in fields.items()})

    def scope_of(self, fight: ForumFight, combatant: Fighter) -> Scope:
        now: dict[str, Number] = {"pv_atual": combatant.pv, "pm_atual": combatant.pm}
        return Scope(self.scope_of_sheet(combatant.sheet, fight.house).values | now)

    def settle(self, play: ForumPlay) -> bool:
        return queue.settle(play)

    def demands(self, fight: ForumFight) -> list[Demand]:
        owners = {c.id: c.owner for c in fight.combatants}
        waiting = [
            Demand(owners[who], kind, who, clash.id)
            for clash in fight.clashes
            for kind, asked in (("join", clash.invited), ("react", clash.asking))
            for who in asked
        ]
        posts = (c for c in fight.combatants if not c.posted and c.standing)
        return waiting + [Demand(c.owner, "post", c.id, fight.round) for c in posts]

    def silence(self, play: ForumPlay, silent: set[int]) -> None:
        fight = play.fight
        for clash in fight.clashes:
            for ally in [fight[a] for a in clash.invited if a in silent]:
                moves.decline(play, ally, clash)
        queue.answer_unasked(play)
        for clash in fight.clashes:
            for target in [fight[t] for t in clash.asking if t in silent]:
                moves.react(play, target, clash, Answer("aceitar"), "silence")
        for fighter in fight.standing:
            if fighter.id in silent and not fighter.posted:
                moves.end_post(play, fighter)

    def hurt(self, play: ForumPlay, combatant: Fighter, amount: int, cause: str) -> None:
        queue.hurt(play, combatant, amount, cause)

    def adjust(
        self, play: ForumPlay, combatant: Fighter, field: str, change: Callable[[int], int]
    ) -> tuple[int, int]:
        on_sheet = field in SHEET_FIELDS
        name = (OWN_FIELDS | SHEET_FIELDS)[field]
        before = getattr(combatant.sheet if on_sheet else combatant, name)
        most = MAX_TEMPO if field == "acoes" else MAX_VALUE
        after = require_range(f"O valor de {FIELD_NAMES[field]}", change(before), 0, most)
        if on_sheet:
            changes: dict[str, Any] = {name: after}
            combatant.sheet = replace(combatant.sheet, **changes)
        else:
            setattr(combatant, name, after)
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
            seen.sheet = ForumSheet(pv=UNHURT)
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
            reserved = fighter.actions <= fighter.posture.reserve
            best = None if reserved else queue.ordered_reaction(fighter, clash, "melhor")
            moves.react(play, fighter, clash, Answer(best or "aceitar"))

    def _autopost(self, play: ForumPlay, fighter: Fighter) -> None:
        fight = play.fight
        foes = [c for c in fight.standing if c.side != fighter.side]
        if fighter.openings:
            queue.counter_attack(play, fighter, fighter.openings[0], Boost())
        elif fighter.actions > fight.tempo // 2:
            moves.attack(play, fighter, [foes[play.dice(len(foes)) - 1]], moves.Attack())
        else:
            moves.end_post(play, fighter)


FORUM = Forum()
