"""`Books` holds a server's catalogue and its words for XP and coins, and makes entries in accounts.

Every command that shows or changes an account starts by reading it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from bot.dispatch.inquiry import Inquiry
from bot.sheet_files.form import AnyForm
from bot.storage import ledger, servers
from bot.storage.database import Tx
from bot.storage.documents import Payment
from bot.storage.sheet_changes import Stamp
from bot.storage.sheets import StoredSheet
from bot.values import thing_lists
from bot.values.thing_lists import Counted
from bot.views.accounts import amount_of, in_markup
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from rules.table.accounts import BALANCES, MAX_THING_NAME, Account, Change, Labels, NotEnough, Ware
from rules.text.folding import fold, words_of
from rules.text.names import clean_name, matching
from rules.text.near_misses import near_misses
from rules.text.plurals import is_same_or_plural

# The refusal of an overdraft says these words before the amount needed, by the kind of entry.
TAKES = {"compra": "isso custa", "desfeita": "desfazer tiraria"}
# What was paid may have been spent, sold or given away before staff press Desfazer.
AFTER_A_FAILED_UNDO = (
    " Veja aonde foi o resto em /ficha ver, e tire o que couber com números negativos em "
    "/recompensa."
)
TYPO_LIKENESS = 0.85  # A text this similar to a name, from 0 to 1, may be a typo for it.


def _is_the_plural(typed: str, name: str) -> bool:
    """Say whether each typed word is that word of the name, or its plural."""
    pairs = zip_longest(words_of(typed), words_of(name), fillvalue="")
    return all(is_same_or_plural(many, one) for many, one in pairs)


def new_doubt(form: AnyForm, before: object, after: object) -> str | None:
    """Return the first warning that a change in its account brings to a sheet, if there is any."""
    known = form.doubts(before)
    return next((doubt for doubt in form.doubts(after) if doubt not in known), None)


@dataclass(frozen=True)
class Books:
    labels: Labels  # These are the server's words for XP and coins.
    catalogue: dict[str, Ware]  # Its keys are the folded names.
    houses: Mapping[str, Any]  # These are the server's rules for each game.

    @classmethod
    async def of(cls, inquiry: Inquiry, tx: Tx) -> "Books":
        """Read the server's current rules."""
        return cls.under(await servers.houses(tx, inquiry.request.guild_id))

    @classmethod
    def under(cls, houses: Mapping[str, Any]) -> "Books":
        """Return the books for each game's rules. One catalogue serves the characters of all."""
        labels = {str(kind): label for kind, label in BALANCES.items()}
        catalogue = {}
        for key, system in SYSTEMS.items():
            labels |= system.inventory.balance_labels(houses[key])
            for ware in system.inventory.wares(houses[key]):
                catalogue[fold(ware.name)] = ware
        return cls(labels, catalogue, houses)

    @property
    def wares(self) -> list[Ware]:
        """Return what may be offered or suggested. What is only for NPCs takes its exact name."""
        return [ware for ware in self.catalogue.values() if not ware.is_for_npcs]

    @property
    def for_sale(self) -> list[Ware]:
        return [ware for ware in self.wares if ware.price is not None]

    @property
    def buys_back(self) -> bool:
        return any(ware.resale is not None for ware in self.wares)

    def resale(self, thing: str) -> int | None:
        """Return what the shop pays for one such thing, or None if it does not buy it."""
        ware = self.ware(thing)
        return ware.resale if ware else None

    def ware(self, thing: str) -> Ware | None:
        """Return the catalogue's entry of exactly this name, if it has one."""
        return self.catalogue.get(fold(thing))

    def weapons_of(self, stored: StoredSheet, account: Account) -> list[str]:
        """Return the weapons in the account and on the sheet, as last approved if it ever was."""
        if not stored.is_readable:
            return []
        sheet = (stored.approved or stored).sheet
        return SYSTEMS[stored.system].inventory.weapons(self.houses[stored.system], sheet, account)

    def wielded(self, stored: StoredSheet, account: Account) -> str | None:
        """Return the weapon that was picked, while the character has it and may use it."""
        if not account.wielded:
            return None
        inventory = SYSTEMS[stored.system].inventory
        for weapon in self.weapons_of(stored, account):
            if fold(weapon) == fold(account.wielded):
                sheet = inventory.with_account((stored.approved or stored).sheet, account)
                if not inventory.why_barred(self.houses[stored.system], sheet, weapon):
                    return weapon
        return None

    def alike(self, typed: str) -> list[str]:
        """Return the catalogue's names that the text may be a part of, or the plural of."""
        return matching(typed, (each.name for each in self.wares))

    def near(self, typed: str) -> list[str]:
        """Return the names that are `alike`, or else those that the text may be a typo for."""
        close = near_misses(fold(typed), [fold(each.name) for each in self.wares], TYPO_LIKENESS)
        return self.alike(typed) or [self.catalogue[key].name for key in close]

    def unlisted(self, payments: Iterable[Payment]) -> list[str]:
        """Return the things that these payments give and the catalogue lacks."""
        names = []
        for payment in payments:
            for change in payment.changes:
                if change.thing and change.amount > 0 and not self.ware(change.thing):
                    names.append(change.thing)
        return list(dict.fromkeys(names))

    def means_coins(self, typed: str) -> bool:
        return fold(typed) in ("moedas", "moeda", fold(self.labels["moedas"]))

    def means_xp(self, typed: str) -> bool:
        return fold(typed) in ("xp", fold(self.labels["xp"]))

    def in_words(self, change: Change) -> str:
        """Return the amount as markup."""
        return in_markup(change, self.labels)

    def things_in(self, text: str, held: Iterable[str] = ()) -> list[Counted]:
        """Read a typed list of things and their amounts.

        A name that is in the catalogue, or among those `held`, is never split.
        """
        known = self.catalogue.keys() | set(map(fold, held))
        listed = thing_lists.read(text, lambda name: fold(name) in known)
        return [Counted(self._spelt(name), amount) for name, amount in listed]

    def _spelt(self, typed: str) -> str:
        """Return a thing's name as the catalogue spells it, where that has it or its singular."""
        if ware := self.ware(typed):
            return ware.name
        name = clean_name(typed, "O nome do item", MAX_THING_NAME)
        if self.means_coins(name) or self.means_xp(name):
            raise Refusal(f"{name} não é um item: XP e moedas vão à parte.")
        for candidate in self.alike(name):
            if _is_the_plural(name, candidate):
                return candidate
        return name

    async def enter(
        self,
        tx: Tx,
        sheet_id: int,
        whose: str,
        changes: Sequence[Change],
        by: Stamp,
        reason: str = "",
    ) -> Account:
        """Make the entries of one account, as `add` does."""
        batch = await ledger.Batch.of(tx, [sheet_id])
        account = self.add(batch, sheet_id, whose, changes, by, reason)
        await batch.save(tx)
        return account

    def add(
        self,
        batch: ledger.Batch,
        sheet_id: int,
        whose: str,
        changes: Sequence[Change],
        by: Stamp,
        reason: str = "",
        *,
        rests: bool = False,
    ) -> Account:
        """Add the entries, or refuse in the server's own words. `whose` names the character."""
        try:
            account = batch.add(sheet_id, changes, by, reason, rests=rests)
        except NotEnough as short:
            has = amount_of(short.change._replace(amount=short.held), self.labels)
            needs = amount_of(-short.change, self.labels)
            takes = TAKES.get(by.how, "isso tiraria")
            advice = AFTER_A_FAILED_UNDO if by.how == "desfeita" else ""
            raise Refusal(f"{whose} tem {has}, e {takes} {needs}. Nada mudou.{advice}") from None
        account.require_within_limits(whose)
        return account
