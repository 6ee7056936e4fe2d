"""/ficha ver shows a sheet.

People see their own, the bestiary's, their summons, and those in a fight that they narrate. Staff
see any, except the hidden NPCs that they play against.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from bot.commands.books import Books
from bot.commands.reviews import why_it_waits
from bot.commands.sheets.cards import about_a_draft, controls, own_sheet_card, sheet_card
from bot.commands.suggestions import completions, other_option
from bot.dispatch import lookup
from bot.dispatch.context import Context
from bot.dispatch.declarations import Commands
from bot.dispatch.inquiry import Inquiry
from bot.dispatch.options import Option
from bot.dispatch.request import PersonId
from bot.sheet_files.differences import differences
from bot.sheet_files.form import AnyForm
from bot.storage import ledger, sheet_changes, sheets
from bot.storage.codec import Damaged
from bot.storage.database import Tx
from bot.storage.fights import Record
from bot.storage.sheet_changes import SheetChange
from bot.storage.sheets import NamedSheet, StoredSheet
from bot.views import accounts
from bot.views.card import Card, given
from bot.views.markup import clip, count, escape, mention, relative
from rules.refusal import Refusal
from rules.table.fight import Combatant, Person
from rules.text.folding import fold
from rules.text.lists import listing
from rules.text.names import ID_REFERENCE, find_one

MOST_CHANGES = 10
NO_SHEETS = "Não há ficha dessa pessoa para mostrar."
ONLY_STAFF = "Só a staff vê as fichas dos outros. Quem narra vê as do seu combate."
STAFF_WHO_PLAY = "As fichas ocultas de um combate em que você joga ficam de fora até ele acabar."
# These changes are told in words. Any other is told by the command that made it.
HOW = {
    "combate": "o fim de um combate",
    "aprovada": "aprovou",
    "recusada": "recusou",
    sheet_changes.PAID_REST: "deu um descanso",
    sheet_changes.UNDONE_REST: "desfez um descanso",
}
commands = Commands()


async def _stored(inquiry: Inquiry, tx: Tx, player: Person | None) -> list[StoredSheet]:
    """Return the player's sheets that the caller may see.

    With no player, it is their own and the bestiary.
    """
    guild_id = inquiry.request.guild_id
    if player is None:
        owned = await sheets.owned(tx, guild_id, inquiry.caller.id)
        return lookup.with_bestiary(owned, await inquiry.bestiary(tx))
    if player != inquiry.caller.id and not await inquiry.is_staff(tx):
        return []
    return await inquiry.readable(tx, await sheets.owned(tx, guild_id, player))


def _readable_in_fight(
    inquiry: Inquiry, record: Record | None, player: Person | None
) -> list[Combatant]:
    """Return that player's combatants in the open fight, or everybody's, for a narrator.

    Anybody else gets only the creatures that they have summoned.
    """
    if record is None or record.fight.closed:
        return []
    there = [c for c in record.fight.combatants if not c.left or c.asking]
    if inquiry.caller.id not in record.fight.narrators:
        there = [c for c in there if c.summoning and c.owner == inquiry.caller.id and not c.hidden]
    return [c for c in there if player in (None, c.owner)]


async def _names(inquiry: Inquiry, typed: str) -> list[str]:
    player = other_option(inquiry, "jogador")
    async with inquiry.database.transaction() as tx:
        stored = lookup.labelled(await _stored(inquiry, tx, player))
        fighting = _readable_in_fight(inquiry, await inquiry.fight_to_read(tx), player)
    return completions([*(each.name for each in stored), *(c.name for c in fighting)], typed)


@commands.command("ficha ver", "Mostra uma ficha sua, do bestiário ou do combate que você narra")
async def show(
    context: Context,
    nome: Annotated[
        str | None, Option("Qual ficha (padrão: a que você usa)", suggest=_names)
    ] = None,
    jogador: Annotated[PersonId | None, Option("De quem (staff, ou quem narra)")] = None,
) -> Card:
    async with context.database.transaction() as tx:
        record = await context.fight_to_read(tx)
        whose: Person | None = jogador
        if nome is None and jogador is None:  # It means their own, so the bestiary is not read.
            whose = context.caller.id
        stored = await _stored(context, tx, whose)
        staff = await context.is_staff(tx)
        fighting = _readable_in_fight(context, record, jogador)
        try:
            if jogador not in (None, context.caller.id) and not (stored or fighting):
                raise Refusal(NO_SHEETS if staff else ONLY_STAFF)
            found = _meant(context.caller.id, stored, fighting, nome, jogador)
        except Refusal as cause:
            if staff and await context.off_limits(tx):
                raise Refusal(f"{cause} {STAFF_WHO_PLAY}") from None
            raise
        if isinstance(found, StoredSheet):
            adjusted = [c for c in fighting if c.name == found.name and c.current_sheet != c.sheet]
            if not adjusted:
                return await _stored_card(context, tx, found, staff=staff)
            found = adjusted[0]  # Its narrator is checking a correction that only the fight has.
    assert record
    form = context.game(record).form.under(record.fight.house)
    if found.npc:  # Only whoever plays it gets here, and its powers are in their menus.
        form = form.revealing(an_npc=True)
    return sheet_card(
        context, form, "A cópia que está neste combate:", found.name, found.current_sheet
    )


def _meant(
    caller: Person,
    stored: list[StoredSheet],
    fighting: list[Combatant],
    typed: str | None,
    player: Person | None,
) -> StoredSheet | Combatant:
    """Return the stored sheet or the combatant that is meant.

    Where both have one name, it is the sheet, unless that is a stranger's.
    """
    if ID_REFERENCE.fullmatch(typed or ""):
        return lookup.sheet(stored, typed)
    own = [each for each in stored if each.owner == (player or caller)]
    is_about_the_caller = player in (None, caller)
    if typed is None and not is_about_the_caller:
        return _only_one_of(own, fighting)
    if typed is None or (own == stored and not fighting and is_about_the_caller):
        return lookup.sheet(own, typed)
    taken = {fold(each.name) for each in own}
    fighting = [c for c in fighting if fold(c.name) not in taken]
    shadowed = {fold(c.name) for c in fighting}
    named = lookup.labelled([each for each in stored if fold(each.name) not in shadowed])
    candidates: list[lookup.Labelled | Combatant] = [*named, *fighting]
    found = find_one(typed, candidates, "ficha")
    return found if isinstance(found, Combatant) else found.stored


def _only_one_of(theirs: list[StoredSheet], fighting: list[Combatant]) -> StoredSheet | Combatant:
    """Return another person's sheet in use, their only sheet, or their only combatant."""
    in_use = [each for each in theirs if each.in_use]
    options: Sequence[StoredSheet | Combatant] = in_use or theirs or fighting
    if len(options) > 1:
        raise Refusal(f"Diga qual ficha: {listing((each.name for each in options), 'ou')}.")
    return options[0]


@commands.command("ficha catalogo", "", typed=False)
async def from_the_catalogue(
    context: Context,
    ficha: Annotated[str, Option("")],
    jogador: Annotated[PersonId | None, Option("")] = None,
    nome: Annotated[str, Option("")] = "",
    pagina: Annotated[int, Option("")] = 0,
) -> Card:
    """Take the part that was picked in Pegar do catálogo…, or else turn that menu's page."""
    async with context.database.transaction() as tx:
        stored = lookup.sheet(await _stored(context, tx, jogador), ficha)
        if not nome:
            staff = await context.is_staff(tx)
            card = await _stored_card(context, tx, stored, staff=staff, page=pagina)
            return replace(card, replaces=True)
    form = (await context.forms())[stored.system]
    if nome not in form.on_offer():
        raise Refusal(f"{nome} saiu do catálogo. Veja o de agora em /ficha ver.")
    options = given(ficha=ficha, jogador=jogador, nome=nome)
    return await context.run_as(form.part_command, options)


async def _stored_card(
    context: Context, tx: Tx, stored: StoredSheet, *, staff: bool, page: int = 0
) -> Card:
    """Return a stored sheet's card.

    Its owner and staff also get its review, its account and its controls. Staff always get its
    changes, and the owner only once somebody else has edited it.
    """
    forms = await context.forms_in(tx)
    form = forms[stored.system]
    if stored.owner != context.caller.id and not staff:
        approved = lookup.for_an_npc(stored)
        return sheet_card(context, form, "Do bestiário:", approved.name, approved.sheet)
    lead = "" if stored.owner == context.caller.id else f"De {mention(stored.owner)}:"
    card = await own_sheet_card(context, tx, form, lead, stored)
    lines = [card.body, *_review(form, stored)]
    if stored.account.entries:
        labels = Books.under({game: each.house for game, each in forms.items()}).labels
        lines.append(accounts.summary(stored.account, labels))
        entries = await ledger.latest(tx, stored.id, MOST_CHANGES) if staff else []
        lines += (accounts.entry_line(each, labels, stored.owner) for each in entries)
    changes = await sheet_changes.of_sheet(tx, stored.id)
    was_edited_by_others = any(
        each.by.person != stored.owner and each.by.how not in HOW for each in changes
    )
    if changes and (staff or was_edited_by_others):
        with suppress(Damaged):
            lines += ["\n**Mudanças**", *_history(form, stored, changes)]
    card.body = "\n".join(lines)
    card.rows = await controls(context, tx, form, stored, page=page)
    return card


def _review(form: AnyForm, stored: StoredSheet) -> list[str]:
    """Return the lines on a version that waits for staff, or that they refused."""
    if not stored.review:
        return []
    if stored.review == "draft":
        return ["", about_a_draft(stored)]
    lines = ["\n⏳ **Espera a aprovação da staff.**"]
    if stored.review == "refused":
        reason = f" Motivo: {escape(stored.reason)}" if stored.reason else ""
        lines = [f"\n🚫 **A staff recusou esta versão.**{reason}"]
    if why := why_it_waits(form, stored.sheet):
        lines.append(why)
    if (
        stored.approved
        and stored.differs_from_approved
        and not form.unpriced(stored.approved.sheet)
    ):
        lines.append("Nos combates vale a última aprovada, sem estas mudanças:")
        now = NamedSheet(stored.system, stored.name, stored.sheet)
        lines += differences(form, stored.approved, now)
    return lines


def _history(form: AnyForm, stored: StoredSheet, changes: list[SheetChange]) -> list[str]:
    """Return a line for each of the latest changes.

    Each change holds the sheet as it was before, so the walk goes back from today's.
    """
    after = NamedSheet(stored.system, stored.name, stored.sheet)
    lines = []
    for change in changes[:MOST_CHANGES]:
        by = change.by
        told = ["ficha criada"]
        if change.name is not None:
            before = NamedSheet(stored.system, change.name, change.sheet(stored.system))
            told = differences(form, before, after)
            after = before
        who = f"{mention(by.person)}, " if by.person and by.how != "combate" else ""
        how = HOW.get(by.how, f"`/{by.how}`")
        what = f": {clip(' · '.join(told), 300)}" if told else ""
        lines.append(f"{relative(by.at)}, {who}{how}{what}")
    older = len(changes) - MOST_CHANGES
    if older > 0:
        lines.append(f"-# Há mais {count(older, 'mudança')}, em `/servidor exportar`.")
    return lines
