"""Backpacks in a fight. It holds a copy of each account, and notes what it has spent of them."""

from typing import Any

from rules.accounts import Account, Change
from rules.events import ThingUsed
from rules.fight import Combatant, F
from rules.names import fold
from rules.refusal import Refusal
from rules.system import Play, System


def restock(
    system: System[F], fight: F, combatant: Combatant, account: Account, server_house: Any
) -> None:
    """`server_house` has the catalogue for whatever the fight's own lacks."""
    if account.rests > combatant.account.rests and not fight.round:
        system.rest(fight, combatant)
    if fight.friendly:  # what it spends never reaches the account
        account = account.without((thing, 1) for thing in combatant.spent)
    combatant.account = account
    system.restock(fight, combatant, server_house)


def why_lacking(combatant: Combatant, thing: str) -> str | None:
    if combatant.account.count(thing):
        return None
    more = "mais " if fold(thing) in map(fold, combatant.spent) else ""
    return f"{combatant.name} não tem {more}{thing} na mochila."


def spend(combatant: Combatant, thing: str) -> None:
    combatant.spent += (combatant.account.spelt(thing),)
    combatant.account = combatant.account.changed(Change("coisa", -1, thing))


def take_back(combatant: Combatant, thing: str) -> None:
    place = max(n for n, each in enumerate(combatant.spent) if fold(each) == fold(thing))
    combatant.spent = combatant.spent[:place] + combatant.spent[place + 1 :]
    combatant.account = combatant.account.changed(Change("coisa", 1, thing))


def use(play: Play[F], combatant: Combatant, thing: str) -> None:
    """For one that is only a name in this game. What it does is in the story."""
    if reason := why_lacking(combatant, thing):
        raise Refusal(reason)
    spend(combatant, thing)
    play.emit(ThingUsed(combatant.id, thing))
