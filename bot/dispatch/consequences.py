"""Applies what a move changes outside its fight: the items it spent, and the wounds it leaves.

It also makes final the steps that its characters have now played with.

The write path calls `prepare` before it saves the move, and `follow` after, in one transaction.
"""

from contextlib import suppress
from functools import partial

from bot.dispatch import kept_text
from bot.storage import accounts, deleted_sheets, ledger, pictures, sheets
from bot.storage.codec import Damaged
from bot.storage.database import Tx, lock_before_writing
from bot.storage.fights import Entry, Record
from bot.storage.followups import Owner
from bot.storage.sheet_changes import Stamp
from rules.refusal import Refusal
from rules.table import backpacks, events, growth, rests
from rules.table.accounts import EMPTY, Change, NotEnough
from rules.table.fight import AnyFight


async def prepare(tx: Tx, before: Record, entry: Entry) -> None:
    """Take the server's lock, if the move changes accounts or sheets, before any row is locked."""
    opens_or_closes = before.fight.closed != entry.fight.closed
    if opens_or_closes or backpacks.changes_between(before.fight, entry.fight) or _played(entry):
        await lock_before_writing(tx, before.guild_id)


async def follow(tx: Tx, before: Record, entry: Entry) -> None:
    """Update the accounts, the sheets and the drafts that the saved move touches."""
    action = entry.action
    stamp = Stamp(action.id, action.person, action.at, "combate")
    for sheet_id, change in backpacks.changes_between(before.fight, entry.fight):
        await _enter_in_ledger(tx, before, sheet_id, change, stamp)
    if played := _played(entry):
        await accounts.make_steps_final(tx, played)
    for event in action.events:
        if isinstance(event, events.Closed):
            await _carry_over(tx, before, entry.fight, stamp, reverse=False)
        elif isinstance(event, events.Undone) and before.fight.closed:
            await _carry_over(tx, before, before.fight, stamp, reverse=True)
    await kept_text.follow(tx, before, entry)
    await pictures.attach(tx, _pictures_in(before, entry), before.id)


def _played(entry: Entry) -> list[int]:
    return growth.played_with(entry.fight, entry.action.events, entry.action.person)


def _pictures_in(record: Record, entry: Entry) -> set[str]:
    """Return the keys of the pictures that the entry publishes, or keeps with a secret order."""
    posts = [event for event in entry.action.events if isinstance(event, events.Prose)]
    if entry.action.command == "post":
        posts += record.system.secrets.unspoken(entry.fight)
    return {post.picture for post in posts if post.picture}


def outdates_accounts(before: AnyFight, entry: Entry) -> bool:
    """Say whether the next move must read the fight again, to get its characters' accounts anew.

    It must after a character comes or goes, after the rounds end, after the last open test, after
    a step becomes final, and after an undo. It also must after something is spent in a friendly
    duel, which changes a backpack but no account.
    """
    after = entry.fight
    rounds_ended = before.round > 0 and after.round == 0
    if before.characters != after.characters or rounds_ended:
        return True
    if (before.skill_checks and not after.skill_checks) or _played(entry):
        return True
    if after.friendly and backpacks.spent_by_sheet(before) != backpacks.spent_by_sheet(after):
        return True
    return any(isinstance(event, events.Undone) for event in entry.action.events)


async def _enter_in_ledger(
    tx: Tx, record: Record, sheet_id: int, change: Change, stamp: Stamp
) -> None:
    """Record that an item was used or given back. Refuse if the account no longer has it."""
    how: ledger.How = "uso" if change.amount < 0 else "devolução"
    try:
        await ledger.enter(tx, sheet_id, [change], stamp._replace(how=how), record.fight.name)
    except NotEnough:
        names = [c.name for c in record.fight.combatants if c.sheet_id == sheet_id]
        whose = f" de {names[0]}" if names else ""
        raise Refusal(f"Isso gastaria {change.thing}, que já não está na mochila{whose}.") from None


async def _carry_over(
    tx: Tx, record: Record, closed: AnyFight, stamp: Stamp, *, reverse: bool
) -> None:
    """Put on each player's sheet what the fight left or, on reopening it, take that back."""
    if closed.friendly:
        return
    system = record.system
    players = {c.sheet_id: c for c in closed.combatants if c.sheet_id}
    stored = {each.id: each for each in await sheets.for_update(tx, players)}
    account_rows = {row.sheet_id: row for row in await accounts.of_sheets(tx, players)}
    for sheet_id, player in players.items():
        with suppress(Damaged):  # One bad sheet must not keep the fight from closing.
            account = accounts.in_row(account_rows[sheet_id]) if sheet_id in account_rows else EMPTY
            combatant = rests.as_it_leaves(system, closed, player.id, account)
            change = partial(system.wounds.carry_over, combatant=combatant, reverse=reverse)
            if sheet_id in stored:
                await sheets.change_both_versions(tx, stored[sheet_id], change, stamp)
            else:
                owner = Owner(record.guild_id, player.owner)
                await deleted_sheets.change_both_versions(tx, owner, sheet_id, change)
